// UVa 10426, compiles fine with -std=c++11 on my laptop
#include <bits/stdc++.h>
using namespace std;
#define rep(i, n) for (int i = 0; i < (n); i++)

int n, m, x[5], y[5], d[8][20][20];
bool visit[20][20];
int dx[] = {1, 1, 2, 2, -1, -1, -2, -2}, dy[] = {2, -2, 1, -1, 2, -2, 1, -1};

void bfs(int id) {
    memset(visit, 0, sizeof visit);
    rep(i, 20) rep(j, 20) d[id][i][j] = 1e6;
    if (id < 4) visit[x[4]][y[4]] = true;
    queue<array<int, 3>> q;
    q.push({x[id % 4], y[id % 4], 0});
    for (; !q.empty(); q.pop()) {
        int a = q.front()[0], b = q.front()[1], t = q.front()[2];
        if (a < 1 || b < 1 || a > n || b > m || visit[a][b]) continue;
        visit[a][b] = true;
        d[id][a][b] = t;
        rep(k, 8) q.push({a + dx[k], b + dy[k], t + 1});
    }
}

int main() {
    string name;
    while (cin >> name >> n >> m) {
        rep(i, 5) cin >> x[i] >> y[i];
        rep(i, 8) bfs(i);
        int ans = 1e6;
        rep(a, 20) rep(b, 20) rep(k, 4) {
            int sum = 0;
            rep(i, 4) sum += d[i == k ? i + 4 : i][a][b];
            ans = min(ans, sum);
        }
        cout << name << "\n";
        if (ans < 1e6) cout << "Minimum time required is " << ans << " minutes.\n";
        else cout << "Meeting is impossible.\n";
    }
}
