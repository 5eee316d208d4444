from collections import deque

while True:
    try:
        name = input()
    except EOFError:
        break
    R, C = map(int, input().split())
    k = list(map(int, input().split()))
    monster = tuple(map(int, input().split()))

    reached = {}  # square -> distance of each knight that gets there
    for n in range(4):
        start = (k[2 * n], k[2 * n + 1])
        seen = {start, monster}  # just stay away from the monster
        q = deque([(start, 0)])
        while q:
            (i, j), d = q.popleft()
            reached.setdefault((i, j), []).append(d)
            for di, dj in [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]:
                p = (i + di, j + dj)
                if 1 <= p[0] <= R and 1 <= p[1] <= C and p not in seen:
                    seen.add(p)
                    q.append((p, d + 1))

    totals = [sum(ds) for ds in reached.values() if len(ds) == 4]
    print(name)
    if totals:
        print("Minimum time required is", min(totals), "minutes.")
    else:
        print("Meeting is impossible.")
