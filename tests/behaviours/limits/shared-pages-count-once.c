// expect: AC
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
    touch(45);
    if (fork() == 0) { usleep(100000); _exit(0); }
    wait(0);
    if (vfork() == 0) { usleep(100000); _exit(0); }
    for (int i = 0; i < 30; i++)
        if (system("true")) return 1;
    puts("ok");
}
