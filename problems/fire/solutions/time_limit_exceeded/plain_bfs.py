# The right algorithm, but a plain search in Python is too slow for millions of squares.
from collections import deque


def escape(grid, rows, cols):
    queue = deque()
    for source in "FJ":
        queue.extend((r, c, 0) for r in range(rows) for c in range(cols) if grid[r][c] == source)
    while queue:
        r, c, minute = queue.popleft()
        for dr, dc in ((-1, 0), (1, 0), (0, -1), (0, 1)):
            y, x = r + dr, c + dc
            if not (0 <= y < rows and 0 <= x < cols):
                if grid[r][c] == "J":
                    return minute + 1
            elif grid[y][x] == ".":
                grid[y][x] = grid[r][c]
                queue.append((y, x, minute + 1))
    return "IMPOSSIBLE"


for _ in range(int(input())):
    rows, cols = map(int, input().split())
    print(escape([list(input()) for _ in range(rows)], rows, cols))
