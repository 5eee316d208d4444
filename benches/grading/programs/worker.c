/* Does a fixed amount of work, given on standard input. It also notes its own CPU time on standard error. */
#include <stdio.h>
#include <time.h>

int main(void) {
    unsigned long rounds, state = 1;
    if (scanf("%lu", &rounds) != 1) return 1;
    while (rounds--) state = (state ^ state >> 29) * 6364136223846793005 + 1;
    fprintf(stderr, "%.3f %lu\n", clock() * 1000.0 / CLOCKS_PER_SEC, state);
    return 0;
}
