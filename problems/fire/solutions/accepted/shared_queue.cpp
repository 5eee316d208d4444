// One search for the fires and Joe. The fires are queued first, so they win ties.
#include <iostream>
#include <queue>
#include <string>
#include <vector>

struct Entry {
    int r, c, minute;
};

static int escape(std::vector<std::string> &grid) {
    const int DR[] = {-1, 1, 0, 0}, DC[] = {0, 0, -1, 1};
    int rows = grid.size(), cols = grid[0].size();
    std::queue<Entry> queue;
    for (char source : {'F', 'J'})
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++)
                if (grid[r][c] == source) queue.push({r, c, 0});
    for (; !queue.empty(); queue.pop()) {
        auto [r, c, minute] = queue.front();
        for (int d = 0; d < 4; d++) {
            int y = r + DR[d], x = c + DC[d];
            if (y < 0 || y >= rows || x < 0 || x >= cols) {
                if (grid[r][c] == 'J') return minute + 1;
            } else if (grid[y][x] == '.') {
                grid[y][x] = grid[r][c];
                queue.push({y, x, minute + 1});
            }
        }
    }
    return 0;
}

int main() {
    int cases, rows, cols;
    std::cin >> cases;
    while (cases--) {
        std::cin >> rows >> cols;
        std::vector<std::string> grid(rows);
        for (auto &row : grid) std::cin >> row;
        if (int minutes = escape(grid)) std::cout << minutes << '\n';
        else std::cout << "IMPOSSIBLE\n";
    }
}
