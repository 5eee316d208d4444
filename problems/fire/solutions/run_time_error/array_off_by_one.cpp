// Counts rows and columns from 1 in an array of 1000 by 1000.
#include <array>
#include <iostream>
#include <queue>
#include <string>

struct Entry {
    int r, c, minute;
};

static std::array<std::array<char, 1000>, 1000> grid;

static int escape(int rows, int cols) {
    const int DR[] = {-1, 1, 0, 0}, DC[] = {0, 0, -1, 1};
    std::queue<Entry> queue;
    for (char source : {'F', 'J'})
        for (int r = 1; r <= rows; r++)
            for (int c = 1; c <= cols; c++)
                if (grid[r][c] == source) queue.push({r, c, 0});
    for (; !queue.empty(); queue.pop()) {
        auto [r, c, minute] = queue.front();
        for (int d = 0; d < 4; d++) {
            int y = r + DR[d], x = c + DC[d];
            if (y < 1 || y > rows || x < 1 || x > cols) {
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
        for (int r = 1; r <= rows; r++) {
            std::string row;
            std::cin >> row;
            for (int c = 1; c <= cols; c++) grid.at(r).at(c) = row[c - 1];
        }
        if (int minutes = escape(rows, cols)) std::cout << minutes << '\n';
        else std::cout << "IMPOSSIBLE\n";
    }
}
