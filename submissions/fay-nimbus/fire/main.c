/* Fay Nimbus */
#include <stdio.h>

#include "queue.h"

static char maze[1000][1001];
static int rows, cols;

static void put_all(char kind) {
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++)
            if (maze[i][j] == kind) queue_put((Item){i, j, 0});
}

static void spread(Item from, int row, int col) {
    if (row < 0 || row >= rows || col < 0 || col >= cols || maze[row][col] != '.') return;
    maze[row][col] = maze[from.row][from.col];
    queue_put((Item){row, col, from.time + 1});
}

static void solve(void) {
    queue_clear();
    put_all('F');
    put_all('J');
    while (!queue_empty()) {
        Item it = queue_get();
        int edge = it.row == 0 || it.col == 0 || it.row == rows - 1 || it.col == cols - 1;
        if (edge && maze[it.row][it.col] == 'J') {
            printf("%d\n", it.time + 1);
            return;
        }
        spread(it, it.row - 1, it.col);
        spread(it, it.row + 1, it.col);
        spread(it, it.row, it.col - 1);
        spread(it, it.row, it.col + 1);
    }
    puts("IMPOSSIBLE");
}

int main(void) {
    int tests;
    if (scanf("%d", &tests) != 1) return 1;
    while (tests-- > 0 && scanf("%d %d", &rows, &cols) == 2) {
        for (int i = 0; i < rows; i++)
            if (scanf("%1000s", maze[i]) != 1) return 1;
        solve();
    }
    return 0;
}
