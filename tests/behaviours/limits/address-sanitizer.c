// expect: AC
// manifest: language.c.compile = "{tool} -fsanitize=address -o main {sources}"
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    free(malloc(100));
    puts("ok");
}
