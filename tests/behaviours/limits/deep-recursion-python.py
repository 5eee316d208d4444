# expect: AC
import sys

sys.setrecursionlimit(2_000_000)


def depth(n):
    return depth(n - 1) + 1 if n else 0


print("ok" if depth(1_000_000 if sys.version_info >= (3, 11) else 100_000) else "no")
