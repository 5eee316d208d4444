// Gus Maple. My first C++ program, I normally use Java.
#include <algorithm>
#include <cstdio>

struct Cell {
    short row = -1, col = -1;
};

const int INF = 5000;
int rows, cols;

int *search(Cell start, Cell avoid) {
    int n = rows * cols, head = 0, tail = 0;
    int *dist = new int[n];
    Cell *queue = new Cell[2 * n * n];  // not sure how big it gets, this should be enough
    std::fill(dist, dist + n, INF);
    dist[start.row * cols + start.col] = 0;
    queue[tail++] = start;
    while (head < tail) {
        Cell from = queue[head++];
        for (short r = std::max(0, from.row - 2); r < rows && r <= from.row + 2; r++)
            for (short c = std::max(0, from.col - 2); c < cols && c <= from.col + 2; c++) {
                int area = (r - from.row) * (c - from.col);
                if (area * area != 4 || (r == avoid.row && c == avoid.col) || dist[r * cols + c] < INF) continue;
                dist[r * cols + c] = dist[from.row * cols + from.col] + 1;
                queue[tail++] = Cell{r, c};
            }
    }
    return dist;
}

int main() {
    char label[20];
    for (int set = 0; set < 500 && scanf("%19s %d %d", label, &rows, &cols) == 3; set++) {
        Cell piece[5];
        for (Cell &p : piece) {
            scanf("%hd %hd", &p.row, &p.col);
            p.row--;
            p.col--;
        }
        int *careful[4], *careless[4], best = INF;
        for (int k = 0; k < 4; k++) {
            careful[k] = search(piece[k], piece[4]);
            careless[k] = search(piece[k], Cell());
        }
        for (int i = 0; i < rows * cols; i++) {
            int sum = careful[0][i] + careful[1][i] + careful[2][i] + careful[3][i];
            for (int k = 0; k < 4; k++) best = std::min(best, sum - careful[k][i] + careless[k][i]);
        }
        printf("%s\n", label);
        if (best < INF) printf("Minimum time required is %d minutes.\n", best);
        else printf("Meeting is impossible.\n");
    }
}
