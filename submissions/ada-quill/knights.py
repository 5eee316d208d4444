# Ada Quill, assignment 3b
import sys

INF = 10**6
MOVES = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b)]


def bfs(graph, start, monster):
    """Distances from start. You can land on the monster but not go on from there."""
    dist = {start: 0}
    order = [start]
    for cell in order:
        if cell == monster and cell != start:
            continue
        for other in graph[cell]:
            if other not in dist:
                dist[other] = dist[cell] + 1
                order.append(other)
    return dist


def solve(r, c, knights, monster):
    cells = {(i, j) for i in range(1, r + 1) for j in range(1, c + 1)}
    graph = {(i, j): [(i + a, j + b) for a, b in MOVES if (i + a, j + b) in cells] for i, j in cells}
    tables = [bfs(graph, k, monster) for k in knights]
    onward = bfs(graph, monster, monster)
    best = INF
    for cell in cells - {monster}:
        total = sum(t.get(cell, INF) for t in tables)
        best = min(best, total)
        for t in tables:
            best = min(best, total - t.get(cell, INF) + t.get(monster, INF) + onward.get(cell, INF))
    return best


lines = sys.stdin.read().splitlines()
for i in range(0, len(lines), 4):
    r, c = map(int, lines[i + 1].split())
    k = list(map(int, lines[i + 2].split()))
    best = solve(r, c, list(zip(k[::2], k[1::2])), tuple(map(int, lines[i + 3].split())))
    print(lines[i])
    print("Meeting is impossible." if best >= INF else f"Minimum time required is {best} minutes.")
