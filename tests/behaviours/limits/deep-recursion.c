// expect: AC
#include <stdio.h>
static int depth(int n) {
    volatile char frame[64] = {1};
    return n ? depth(n - 1) + frame[0] : 0;
}
int main(void) { puts(depth(1000000) == 1000000 ? "ok" : "no"); }
