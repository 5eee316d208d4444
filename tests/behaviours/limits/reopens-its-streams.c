// expect: AC
#include <stdio.h>
#include <sys/mman.h>
int main(void) {
    char *mapped = mmap(0, 1, PROT_READ, MAP_SHARED, 0, 0);
    if (!freopen("/dev/stdin", "r", stdin) || !freopen("/dev/stdout", "w", stdout)) return 1;
    if (getchar() == mapped[0]) puts("ok");
}
