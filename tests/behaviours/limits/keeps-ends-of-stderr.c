// expect: WA
// says: first line
// says: bytes left out
// says: last line
#include <stdio.h>
int main(void) {
    fprintf(stderr, "first line\n%1000000d\nlast line\n", 0);
}
