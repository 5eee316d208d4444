class Stack:
    def __init__(self):
        self.shelf = []

    def __len__(self):
        return len(self.shelf)

    def push(self, item):
        self.shelf.append(item)

    def pop(self):
        return self.shelf.pop()

    def peek(self):
        return self.shelf[-1]


def is_balanced(text):
    signs = "".join(sign for sign in text if sign in "()[]{}")
    while "()" in signs or "[]" in signs or "{}" in signs:
        signs = signs.replace("()", "").replace("[]", "").replace("{}", "")
    return signs == ""


print(is_balanced(input("Text? ")))
