// expect: AC
// input_bytes: 50000000
#include <stdio.h>
int main(void) { puts("ok"); }
