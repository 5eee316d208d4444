// Checks no bounds, so fire travels through floor that an earlier, larger maze left in the array.
#include <stdio.h>

enum { WIDTH = 1002 };
static const int STEP[] = {-WIDTH, WIDTH, -1, 1};
static char grid[WIDTH * WIDTH];
static int rows, cols, queue[WIDTH * WIDTH], minute[WIDTH * WIDTH];

static int escape(void) {
    int head = 0, tail = 0;
    for (const char *source = "FJ"; *source; source++)
        for (int r = 1; r <= rows; r++)
            for (int at = r * WIDTH + 1; at <= r * WIDTH + cols; at++)
                if (grid[at] == *source) minute[at] = 0, queue[tail++] = at;
    while (head < tail) {
        int at = queue[head++], r = at / WIDTH, c = at % WIDTH;
        if (grid[at] == 'J' && (r == 1 || r == rows || c == 1 || c == cols)) return minute[at] + 1;
        for (int d = 0; d < 4; d++) {
            int next = at + STEP[d];
            if (grid[next] != '.') continue;
            grid[next] = grid[at];
            minute[next] = minute[at] + 1;
            queue[tail++] = next;
        }
    }
    return 0;
}

int main(void) {
    int cases;
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &rows, &cols);
        for (int r = 1; r <= rows; r++) scanf("%s", &grid[r * WIDTH + 1]);
        int minutes = escape();
        if (minutes) printf("%d\n", minutes);
        else puts("IMPOSSIBLE");
    }
}
