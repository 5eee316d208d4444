// UVa 11624
#include <cstdio>
#include <cstring>
#include <queue>
using namespace std;
#define rep(i, n) for (int i = 0; i < (n); i++)

char s[1005][1005];
int n, m, f[1005][1005], d[1005][1005];
int dx[] = {0, 0, 1, -1}, dy[] = {1, -1, 0, 0};

int bfs(char from, int t[][1005]) {
    queue<pair<int, int>> q;
    rep(i, n) memset(t[i], 0x3f, m * sizeof(int));
    rep(i, n) rep(j, m) if (s[i][j] == from) t[i][j] = 0, q.push({i, j});
    while (!q.empty()) {
        auto [x, y] = q.front();
        q.pop();
        rep(k, 4) {
            int a = x + dx[k], b = y + dy[k], now = t[x][y] + 1;
            if (a < 0 || b < 0 || a >= n || b >= m) {
                if (from == 'J') return now;
            } else if (s[a][b] != '#' && now < t[a][b] && now < f[a][b]) {
                t[a][b] = now;
                q.push({a, b});
            }
        }
    }
    return -1;
}

int main() {
    int tc;
    scanf("%d", &tc);
    while (tc--) {
        scanf("%d%d", &n, &m);
        rep(i, n) scanf("%s", s[i]);
        bfs('F', f);
        int ans = bfs('J', d);
        ans < 0 ? puts("IMPOSSIBLE") : printf("%d\n", ans);
    }
}
