best = [[]]
for amount in range(1, int(input()) + 1):
    best.append(min((best[amount - coin] + [coin] for coin in (1, 3, 4) if coin <= amount), key=len))
print(*best[-1])
