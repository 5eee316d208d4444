// Forgets that the left side is a way out.
#include <stdio.h>

static const int DR[] = {-1, 1, 0, 0}, DC[] = {0, 0, -1, 1};
static char grid[1000][1001];
static int rows, cols, queue[1000 * 1000];
static int fire[1000][1000], joe[1000][1000];

static void search(char source, int time[][1000]) {
    int head = 0, tail = 0;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) {
            time[r][c] = -1;
            if (grid[r][c] == source) time[r][c] = 0, queue[tail++] = r * 1000 + c;
        }
    while (head < tail) {
        int at = queue[head++], r = at / 1000, c = at % 1000;
        for (int d = 0; d < 4; d++) {
            int y = r + DR[d], x = c + DC[d];
            if (y < 0 || y >= rows || x < 0 || x >= cols) continue;
            if (grid[y][x] == '#' || time[y][x] != -1) continue;
            time[y][x] = time[r][c] + 1;
            queue[tail++] = y * 1000 + x;
        }
    }
}

int main(void) {
    int cases;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &rows, &cols);
        for (int r = 0; r < rows; r++) scanf("%s", grid[r]);
        search('F', fire);
        search('J', joe);
        int best = -1;
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++) {
                if (r > 0 && r < rows - 1 && c < cols - 1) continue;
                int safe = fire[r][c] == -1 || joe[r][c] < fire[r][c];
                if (joe[r][c] != -1 && safe && (best == -1 || joe[r][c] < best)) best = joe[r][c];
            }
        if (best == -1) puts("IMPOSSIBLE");
        else printf("%d\n", best + 1);
    }
}
