// 王小明：每個騎士做兩次 BFS，一次可以經過怪物，一次不行
#include <cstdio>
#include <queue>
using namespace std;

const int INF = 100000;
const int dir[8][2] = {{1, 2}, {2, 1}, {2, -1}, {1, -2}, {-1, -2}, {-2, -1}, {-2, 1}, {-1, 2}};
int R, C, px[5], py[5], dist[4][2][17][17];

void bfs(int k, int pass) {
    auto &d = dist[k][pass];
    for (auto &row : d)
        for (int &v : row) v = INF;
    queue<pair<int, int>> q;
    q.push({px[k], py[k]});
    d[px[k]][py[k]] = 0;
    while (!q.empty()) {
        auto now = q.front();
        q.pop();
        for (auto &step : dir) {
            int x = now.first + step[0], y = now.second + step[1];
            if (x < 1 || x > R || y < 1 || y > C || d[x][y] != INF) continue;
            if (!pass && x == px[4] && y == py[4]) continue;
            d[x][y] = d[now.first][now.second] + 1;
            q.push({x, y});
        }
    }
}

int main() {
    freopen("in1.txt", "r", stdin);  // 測試用
    char name[50];
    while (scanf("%49s %d %d", name, &R, &C) == 3) {
        for (int i = 0; i < 5; i++) scanf("%d %d", &px[i], &py[i]);
        for (int k = 0; k < 4; k++) bfs(k, 0), bfs(k, 1);
        int ans = INF;
        for (int x = 1; x <= R; x++)
            for (int y = 1; y <= C; y++)
                for (int who = 0; who < 4; who++) {
                    int sum = 0;
                    for (int k = 0; k < 4; k++) sum += dist[k][k == who][x][y];
                    if (sum < ans) ans = sum;
                }
        printf("%s\n", name);
        if (ans == INF) printf("Meeting is impossible.\n");
        else printf("Minimum time required is %d minutes.\n", ans);
    }
    return 0;
}
