def scale(n):
    return n
