// Two searches for each knight, with the monster's square closed and open; one knight may use the second.
#include <stdio.h>

enum { FAR = 1000 };
static const int DR[] = {-2, -2, -1, -1, 1, 1, 2, 2}, DC[] = {-1, 1, -2, 2, -2, 2, -1, 1};
static int rows, cols;

static int read_square(void) {
    int r, c;
    scanf("%d %d", &r, &c);
    return (r - 1) * cols + c - 1;
}

static void search(int start, int closed, int jumps[256]) {
    int queue[256] = {start}, head = 0, tail = 1;
    for (int at = 0; at < 256; at++) jumps[at] = at == start ? 0 : FAR;
    while (head < tail) {
        int at = queue[head++];
        for (int d = 0; d < 8; d++) {
            int r = at / cols + DR[d], c = at % cols + DC[d], next = r * cols + c;
            if (r < 0 || r >= rows || c < 0 || c >= cols) continue;
            if (next != closed && jumps[next] == FAR) jumps[next] = jumps[at] + 1, queue[tail++] = next;
        }
    }
}

int main(void) {
    char label[32];
    while (scanf("%31s %d %d", label, &rows, &cols) == 3) {
        int knights[4], around[4][256], through[4][256], best = FAR;
        for (int k = 0; k < 4; k++) knights[k] = read_square();
        int monster = read_square();
        for (int k = 0; k < 4; k++) search(knights[k], monster, around[k]);
        for (int k = 0; k < 4; k++) search(knights[k], -1, through[k]);
        for (int at = 0; at < rows * cols; at++)
            for (int daring = 0; daring < 4; daring++) {
                int total = 0;
                for (int k = 0; k < 4; k++) total += k == daring ? through[k][at] : around[k][at];
                if (total < best) best = total;
            }
        puts(label);
        if (best == FAR) puts("Meeting is impossible.");
        else printf("Minimum time required is %d minutes.\n", best);
    }
}
