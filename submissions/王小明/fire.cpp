// 王小明：火和人放在同一個佇列裡做 BFS
#include <cstdio>
#include <queue>
using namespace std;

struct Node {
    int x, y, step;
};
char maze[1001][1001];
const int dir[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};

int bfs(int R, int C) {
    Node joe = {0, 0, 0}, fire = {-1, -1, 0};
    for (int i = 0; i < R; i++)
        for (int j = 0; j < C; j++) {
            if (maze[i][j] == 'J') joe = {i, j, 0};
            if (maze[i][j] == 'F') fire = {i, j, 0};  // 起火點
        }
    queue<Node> q;
    if (fire.x >= 0) q.push(fire);  // 火先走
    q.push(joe);
    while (!q.empty()) {
        Node now = q.front();
        q.pop();
        for (int k = 0; k < 4; k++) {
            int x = now.x + dir[k][0], y = now.y + dir[k][1];
            if (x < 0 || x >= R || y < 0 || y >= C) {
                if (maze[now.x][now.y] == 'J') return now.step + 1;
            } else if (maze[x][y] == '.') {
                maze[x][y] = maze[now.x][now.y];
                q.push({x, y, now.step + 1});
            }
        }
    }
    return -1;
}

int main() {
    int T, R, C;
    scanf("%d", &T);
    while (T--) {
        scanf("%d %d", &R, &C);
        for (int i = 0; i < R; i++) scanf("%s", maze[i]);
        int ans = bfs(R, C);
        if (ans == -1) printf("IMPOSSIBLE\n");
        else printf("%d\n", ans);
    }
    return 0;
}
