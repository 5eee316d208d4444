def top(items):
    return items[0]
