class Stack:
    def __init__(self):
        self.cells = []

    def __len__(self):
        return len(self.cells)

    def push(self, item):
        self.cells.append(item)

    def pop(self):
        return self.cells.pop()

    def peek(self):
        return self.cells[-1]


def is_balanced(text):
    signs = "".join(sign for sign in text if sign in "()[]{}")
    while "()" in signs or "[]" in signs or "{}" in signs:
        signs = signs.replace("()", "").replace("[]", "").replace("{}", "")
    return signs == ""
