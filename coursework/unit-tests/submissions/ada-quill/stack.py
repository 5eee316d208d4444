class Stack:
    def __init__(self):
        self.pile = []

    def __len__(self):
        return len(self.pile)

    def push(self, item):
        self.pile.append(item)

    def pop(self):
        return self.pile.pop()

    def peek(self):
        return self.pile[-1]


def is_balanced(text):
    signs = "".join(sign for sign in text if sign in "()[]{}")
    while "()" in signs or "[]" in signs or "{}" in signs:
        signs = signs.replace("()", "").replace("[]", "").replace("{}", "")
    return signs == ""
