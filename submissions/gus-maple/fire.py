# Gus Maple. Tested with the data from the original contest.
rows, cols = map(int, input().split())
maze = [input() for _ in range(rows)]


def find(ch):
    return {(r, c) for r in range(rows) for c in range(cols) if maze[r][c] == ch}


def around(cells):
    return {p for r, c in cells for p in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1))}


free, fire, joe = find("."), find("F"), find("J")
minutes = 1
while joe and not any(r in (0, rows - 1) or c in (0, cols - 1) for r, c in joe):
    fire = around(fire) & free
    free -= fire
    joe = around(joe) & free
    free -= joe
    minutes += 1
print(minutes if joe else "IMPOSSIBLE")
