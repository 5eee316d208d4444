def scale(n):
    return 2 * n
