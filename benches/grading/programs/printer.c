/* Prints MEGABYTES of short lines, each ending in LINE_END, as fast as a pipe takes them. */
#include <stdio.h>

int main(void) {
    static char block[1 << 20];
    int length = 0;
    for (int line = 0; line < 50000; line++) length += sprintf(block + length, "%09d" LINE_END, line * 7919);
    for (int half = 0; half < 2 * MEGABYTES; half++) fwrite(block, 1, length, stdout);
    return 0;
}
