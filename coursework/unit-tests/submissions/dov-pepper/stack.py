class Stack:
    def __init__(self):
        self.values = []

    def __len__(self):
        return len(self.values)

    def push(self, item):
        self.values.append(item)

    def pop(self):
        return self.values.pop()

    def peek(self):
        return self.values[-1]
