/* Does so many rounds of work as standard input says or, for a negative number, works for so many microseconds.
   It also notes its own CPU time on standard error. */
#include <stdio.h>
#include <time.h>

static unsigned long work(unsigned long state, long rounds) {
    while (rounds-- > 0) state = (state ^ state >> 29) * 6364136223846793005 + 1;
    return state;
}

int main(void) {
    long amount;
    if (scanf("%ld", &amount) != 1) return 1;
    unsigned long state = work(1, amount);
    while (clock() < -amount) state = work(state, 50000);
    fprintf(stderr, "%.3f %lu\n", clock() * 1000.0 / CLOCKS_PER_SEC, state);
    return 0;
}
