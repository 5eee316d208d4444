/* Cleo Marsh. d[knight][may pass the monster][row][column] */
#include <stdio.h>

#define INF 9999
int R, C, mr, mc, d[4][2][17][17];

void relax(int k, int pass, int r, int c, int steps)
{
    if (r < 1 || c < 1 || r > R || c > C || steps >= d[k][pass][r][c]) return;
    if (!pass && r == mr && c == mc) return;
    d[k][pass][r][c] = steps;
}

void fill(int k, int pass, int sr, int sc)
{
    for (int r = 1; r <= R; r++)
        for (int c = 1; c <= C; c++) d[k][pass][r][c] = INF;
    d[k][pass][sr][sc] = 0;
    for (int steps = 0, any = 1; any; steps++) {
        any = 0;
        for (int r = 1; r <= R; r++)
            for (int c = 1; c <= C; c++) {
                if (d[k][pass][r][c] != steps) continue;
                any = 1;
                for (int a = -2; a <= 2; a++)
                    for (int b = -2; b <= 2; b++)
                        if (a * a + b * b == 5) relax(k, pass, r + a, c + b, steps + 1);
            }
    }
}

int main(void)
{
    int set, kr[4], kc[4];
    while (scanf(" Set#%d %d %d", &set, &R, &C) == 3) {
        int best = INF;
        for (int k = 0; k < 4; k++) scanf("%d %d", &kr[k], &kc[k]);
        scanf("%d %d", &mr, &mc);
        for (int k = 0; k < 8; k++) fill(k / 2, k % 2, kr[k / 2], kc[k / 2]);
        for (int r = 1; r <= R; r++)
            for (int c = 1; c <= C; c++)
                for (int brave = 0; brave < 4; brave++) {
                    int sum = 0;
                    for (int k = 0; k < 4; k++) sum += d[k][k == brave][r][c];
                    if (sum < best) best = sum;
                }
        printf("Set#%d\n", set);
        if (best < INF) printf("Minimum time required is %d minutes.\n\n", best);
        else printf("Meeting is impossible.\n\n");
    }
    return 0;
}
