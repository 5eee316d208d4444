// One search for the fires and one for Joe, compared on the border.
#include <algorithm>
#include <cstdio>
#include <queue>

const int NEVER = 0x3f3f3f3f, DR[] = {-1, 1, 0, 0}, DC[] = {0, 0, -1, 1};
static char grid[1000][1001];
static int rows, cols, fire[1000][1000], joe[1000][1000];

static void search(char source, int time[][1000]) {
    for (int r = 0; r < rows; r++) std::fill_n(time[r], cols, NEVER);
    std::queue<std::pair<int, int>> queue;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++)
            if (grid[r][c] == source) time[r][c] = 0, queue.push({r, c});
    for (; !queue.empty(); queue.pop()) {
        auto [r, c] = queue.front();
        for (int d = 0; d < 4; d++) {
            int y = r + DR[d], x = c + DC[d];
            if (y < 0 || y >= rows || x < 0 || x >= cols) continue;
            if (grid[y][x] == '#' || time[y][x] != NEVER) continue;
            time[y][x] = time[r][c] + 1;
            queue.push({y, x});
        }
    }
}

int main() {
    int cases;
    std::scanf("%d", &cases);
    while (cases--) {
        std::scanf("%d %d", &rows, &cols);
        for (int r = 0; r < rows; r++) std::scanf("%s", grid[r]);
        search('F', fire);
        search('J', joe);
        int best = NEVER;
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++) {
                bool border = r == 0 || r == rows - 1 || c == 0 || c == cols - 1;
                if (border && joe[r][c] < fire[r][c]) best = std::min(best, joe[r][c] + 1);
            }
        if (best == NEVER) std::puts("IMPOSSIBLE");
        else std::printf("%d\n", best);
    }
}
