# Mistake: always takes the largest coin.
fours, rest = divmod(int(input()), 4)
print(*[4] * fours, *([3] if rest == 3 else [1] * rest))
