PARTNERS = {")": "(", "]": "[", "}": "{"}


class Stack:
    def __init__(self):
        self.items = []

    def __len__(self):
        return len(self.items)

    def push(self, item):
        self.items.append(item)

    def pop(self):
        return self.items.pop(0)

    def peek(self):
        return self.items[-1]


def is_balanced(text):
    opened = Stack()
    for sign in text:
        if sign in PARTNERS.values():
            opened.push(sign)
        elif sign in PARTNERS and (not opened or opened.pop() != PARTNERS[sign]):
            return False
    return not opened
