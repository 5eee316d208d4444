# Juno Pike
import sys


def spread(size, start, blocked):
    dist, layer, steps = {}, {start}, 0
    while layer:
        dist.update(dict.fromkeys(layer, steps))
        layer = {
            (r + a, c + b)
            for r, c in layer
            for a, b in ((1, 2), (2, 1), (1, -2), (2, -1), (-1, 2), (-2, 1), (-1, -2), (-2, -1))
            if 0 < r + a <= size[0] and 0 < c + b <= size[1]
        }
        layer = {p for p in layer if p not in dist and p != blocked}
        steps += 1
    return dist


for text in sys.stdin.read().split("Set#")[1:]:
    number, *values = map(int, text.split())
    size, *knights, monster = zip(values[::2], values[1::2])
    safe = [spread(size, k, monster) for k in knights]
    risky = [spread(size, k, None) for k in knights]
    totals = [
        sum(d[p] for d in safe) - max(a[p] - b[p] for a, b in zip(safe, risky))
        for p in safe[0]
        if all(p in d for d in safe)
    ]
    print(f"Set#{number}")
    if not totals:
        print("Meeting is impossible.")
    else:
        best = min(totals)
        print(f"Minimum time required is {best} {'minute' if best == 1 else 'minutes'}.")
