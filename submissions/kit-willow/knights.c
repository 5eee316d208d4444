// Kit Willow
// The monster only wakes up after a knight has left, so it doesn't matter on the way.
#include <stdio.h>

int R, C, dist[17][17], total[17][17];
int dr[8] = {1, 1, -1, -1, 2, 2, -2, -2}, dc[8] = {2, -2, 2, -2, 1, -1, 1, -1};

void walk(int r, int c, int d) {
    if (r < 1 || r > R || c < 1 || c > C || d >= dist[r][c] || d > 12) return;
    dist[r][c] = d;
    for (int i = 0; i < 8; i++) walk(r + dr[i], c + dc[i], d + 1);
}

int main() {
    char set[30];
    while (scanf("%29s %d %d", set, &R, &C) == 3) {
        int a, b, best = 500;
        for (int k = 0; k < 4; k++) {
            scanf("%d %d", &a, &b);
            for (int r = 1; r <= R; r++)
                for (int c = 1; c <= C; c++) dist[r][c] = 500;
            walk(a, b, 0);
            for (int r = 1; r <= R; r++)
                for (int c = 1; c <= C; c++) total[r][c] = (k ? total[r][c] : 0) + dist[r][c];
        }
        scanf("%d %d", &a, &b);
        total[a][b] = 500;
        for (int r = 1; r <= R; r++)
            for (int c = 1; c <= C; c++)
                if (total[r][c] < best) best = total[r][c];
        printf("%s\n", set);
        if (best == 500) printf("Meeting is impossible.\n");
        else printf("Minimum time required is %d minutes.\n", best);
    }
    return 0;
}
