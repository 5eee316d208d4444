// expect: RTE
// says: return 0
#include <stdio.h>
int main(void) { puts("ok"); return 1; }
