"""Exits with 0 only if standard input is what the statement allows."""

import sys

count, line = sys.stdin.read().splitlines()
numbers: list[int] = [int(word) for word in line.split(" ")]
assert 1 <= int(count) <= 100_000, "n is out of range"
assert len(numbers) == int(count), "there are not n numbers"
assert all(abs(number) <= 10**9 for number in numbers), "a number is out of range"
