// Hana Sprout
#include <stdio.h>

#define W 1001
#define DEBUG 1

char map[W * W];
int from[W * W], steps[W * W], todo[W * W];
long debug_lines = 0;

void show_route(int p) {
    // the limit is there because this froze my terminal once
    for (; p != -1 && debug_lines < 8000000; p = from[p], debug_lines++)
        printf("route: %d %d\n", p / W, p % W);
}

int solve(int R, int C) {
    int n = 0;
    for (int pass = 0; pass < 2; pass++)
        for (int r = 0; r < R; r++)
            for (int p = r * W; p < r * W + C; p++)
                if (map[p] == "FJ"[pass]) {
                    from[p] = p;
                    steps[p] = 0;
                    todo[n++] = p;
                }
    for (int i = 0; i < n; i++) {
        int p = todo[i];
        int inside[4] = {p / W > 0, p / W < R - 1, p % W > 0, p % W < C - 1};
        int next[4] = {p - W, p + W, p - 1, p + 1};
        for (int k = 0; k < 4; k++) {
            if (!inside[k] && map[p] == 'J') {
                if (DEBUG) show_route(p);
                return steps[p] + 1;
            }
            if (inside[k] && map[next[k]] == '.') {
                map[next[k]] = map[p];
                from[next[k]] = p;
                steps[next[k]] = steps[p] + 1;
                todo[n++] = next[k];
            }
        }
    }
    return 0;
}

int main() {
    int T, R, C;
    scanf("%d", &T);
    for (int t = 0; t < T; t++) {
        scanf("%d %d", &R, &C);
        for (int r = 0; r < R; r++) scanf("%s", map + r * W);
        int minutes = solve(R, C);
        if (minutes > 0) printf("%d\n", minutes);
        else printf("IMPOSSIBLE\n");
    }
}
