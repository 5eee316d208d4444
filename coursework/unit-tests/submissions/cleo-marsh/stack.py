class Stack:
    def __init__(self):
        self.things = []

    def __len__(self):
        return len(self.things)

    def push(self, item):
        self.things.append(item)

    def pop(self):
        return self.things.pop()

    def peek(self):
        return self.things[-1]


def is_balanced(text):
    signs = "".join(sign for sign in text if sign in "()[]{}")
    while signs:
        signs = signs.replace("()", "").replace("[]", "").replace("{}", "")
    return signs == ""
