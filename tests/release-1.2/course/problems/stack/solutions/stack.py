def top(items):
    return items[-1] if items else None
