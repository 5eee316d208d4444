class Stack:
    def __init__(self):
        self.data = []

    def __len__(self):
        return len(self.data)

    def push(self, item):
        self.data.append(item)

    def pop(self):
        return self.data.pop(0)

    def peek(self):
        return self.data[-1]


def is_balanced(text):
    signs = "".join(sign for sign in text if sign in "()[]{}")
    while "()" in signs or "[]" in signs or "{}" in signs:
        signs = signs.replace("()", "").replace("[]", "").replace("{}", "")
    return signs == ""
