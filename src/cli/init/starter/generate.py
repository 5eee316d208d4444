"""Prints an input. The arguments are how many numbers it has, and a seed."""

import random
import sys

size, seed = int(sys.argv[1]), int(sys.argv[2])
random.seed(seed)
print(size)
print(*(random.randint(-(10**9), 10**9) for _ in range(size)))
