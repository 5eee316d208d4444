// Kit Willow
#include <assert.h>
#include <stdio.h>

#define QSIZE 10000

char grid[1000][1001];
int qr[QSIZE], qc[QSIZE], qt[QSIZE], head, tail;

void add(int r, int c, int t) {
    qr[tail] = r;
    qc[tail] = c;
    qt[tail] = t;
    tail = (tail + 1) % QSIZE;
    assert(tail != head); // queue full, shouldn't happen
}

int main() {
    int n, R, C;
    int dr[4] = {1, 0, -1, 0}, dc[4] = {0, 1, 0, -1};
    scanf("%d", &n);
    while (n > 0) {
        n--;
        scanf("%d %d", &R, &C);
        head = tail = 0;
        int joe_r = 0, joe_c = 0, result = -1;
        for (int r = 0; r < R; r++) {
            scanf("%s", grid[r]);
            for (int c = 0; c < C; c++) {
                if (grid[r][c] == 'F') add(r, c, 0);
                if (grid[r][c] == 'J') {
                    joe_r = r;
                    joe_c = c;
                }
            }
        }
        add(joe_r, joe_c, 0);
        while (head != tail && result == -1) {
            int r = qr[head], c = qc[head], t = qt[head];
            head = (head + 1) % QSIZE;
            for (int i = 0; i < 4; i++) {
                int r2 = r + dr[i], c2 = c + dc[i];
                if (r2 < 0 || r2 == R || c2 < 0 || c2 == C) {
                    if (grid[r][c] == 'J') result = t + 1;
                } else if (grid[r2][c2] == '.') {
                    grid[r2][c2] = grid[r][c];
                    add(r2, c2, t + 1);
                }
            }
        }
        if (result == -1) printf("IMPOSSIBLE\n");
        else printf("%d\n", result);
    }
    return 0;
}
