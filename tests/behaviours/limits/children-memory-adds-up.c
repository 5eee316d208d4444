// expect: MLE
// manifest: memory_limit = 64
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
static char *touch(long mib) {
    char *block = mmap(0, mib << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return memset(block, 1, mib << 20);
}
int main(void) {
    for (int i = 0; i < 2; i++)
        if (fork() == 0) { touch(45); sleep(5); _exit(0); }
    while (wait(0) > 0) {}
    puts("ok");
}
