# works on everything I tried, a bit slow on big ones
from collections import deque


def solve():
    R, C = map(int, input().split())
    maze = [list(input()) for i in range(R)]
    q = deque()
    for i in range(R):
        for j in range(C):
            if maze[i][j] == "F":
                q.appendleft((i, j, 0, "F"))  # fire goes first
            elif maze[i][j] == "J":
                q.append((i, j, 0, "J"))
    answer = None
    while len(q) > 0 and answer is None:
        i, j, time, who = q.popleft()
        for di, dj in [(0, 1), (1, 0), (0, -1), (-1, 0)]:
            ni = i + di
            nj = j + dj
            if ni < 0 or nj < 0 or ni >= R or nj >= C:
                if who == "J":
                    answer = time + 1
            elif maze[ni][nj] == ".":
                maze[ni][nj] = who
                q.append((ni, nj, time + 1, who))
    if answer is None:
        print("IMPOSSIBLE")
    else:
        print(answer)


t = int(input())
for case in range(t):
    solve()
