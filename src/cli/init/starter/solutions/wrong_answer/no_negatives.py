# Mistake: drops the minus signs.
input()
print(sum(abs(int(word)) for word in input().split()))
