// Ada Quill, assignment 3a
// Each minute the fire moves first and then Joe, so he never steps into a square that is just catching.
#include <iostream>
#include <string>
#include <vector>
using namespace std;

using Cells = vector<pair<int, int>>;

int main() {
    ios::sync_with_stdio(false);
    int T;
    cin >> T;
    while (T--) {
        int R, C;
        cin >> R >> C;
        vector<string> g(R);
        Cells fire, joe;
        for (int i = 0; i < R; i++) {
            cin >> g[i];
            for (int j = 0; j < C; j++) {
                if (g[i][j] == 'F') fire.push_back({i, j});
                if (g[i][j] == 'J') joe.push_back({i, j});
            }
        }
        // returns true if somebody walked off the map
        auto advance = [&](Cells &cells) {
            Cells next;
            bool out = false;
            auto go = [&](int i, int j) {
                if (i < 0 || j < 0 || i >= R || j >= C) out = true;
                else if (g[i][j] == '.') g[i][j] = 'x', next.push_back({i, j});
            };
            for (auto [i, j] : cells) go(i - 1, j), go(i + 1, j), go(i, j - 1), go(i, j + 1);
            cells.swap(next);
            return out;
        };
        int minutes = 0;
        bool escaped = false;
        while (!escaped && !joe.empty()) {
            advance(fire);
            escaped = advance(joe);
            minutes++;
        }
        cout << (escaped ? to_string(minutes) : "IMPOSSIBLE") << "\n";
    }
}
