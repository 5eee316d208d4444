/* Cleo Marsh. The array has a margin of zeros, so no bounds checks needed. */
#include <stdio.h>

char m[1003][1003];
struct { int r, c, t; } q[1003 * 1003];
int front, back;

void push(int r, int c, int t, char who)
{
    m[r][c] = who;
    q[back].r = r;
    q[back].c = c;
    q[back].t = t;
    back++;
}

int main(void)
{
    int T, R, C;
    scanf("%d", &T);
    while (T--) {
        int jr = 0, jc = 0, ans = 0;
        scanf("%d %d", &R, &C);
        front = back = 0;
        for (int r = 1; r <= R; r++) {
            scanf("%s", m[r] + 1);
            for (int c = 1; c <= C; c++) {
                if (m[r][c] == 'F') push(r, c, 0, 'F');
                if (m[r][c] == 'J') jr = r, jc = c;
            }
        }
        push(jr, jc, 0, 'J');
        for (; front < back; front++) {
            int r = q[front].r, c = q[front].c, t = q[front].t + 1;
            char who = m[r][c];
            if (who == 'J' && (r == 1 || c == 1 || r == R || c == C)) {
                ans = t;
                break;
            }
            if (m[r - 1][c] == '.') push(r - 1, c, t, who);
            if (m[r + 1][c] == '.') push(r + 1, c, t, who);
            if (m[r][c - 1] == '.') push(r, c - 1, t, who);
            if (m[r][c + 1] == '.') push(r, c + 1, t, who);
        }
        if (ans) printf("%d\n", ans);
        else printf("IMPOSSIBLE\n");
    }
    return 0;
}
