# Mistake: forgets the remainder.
print(*[4] * (int(input()) // 4))
