// expect: AC
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    FILE *scratch = fopen("scratch.txt", "w");
    if (scratch && fputs("notes", scratch) >= 0 && !fclose(scratch) && system("pause")) puts("ok");
}
