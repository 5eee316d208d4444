// expect: AC
// cpu_ms: 100 200
#include <stdio.h>
#include <time.h>
#include <unistd.h>
static void spin(long ms) {
    struct timespec used;
    do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < ms);
}
int main(void) {
    int done[2];
    char byte;
    if (pipe(done)) return 1;
    if (fork() == 0) { spin(100); close(done[1]); sleep(20); _exit(0); }
    close(done[1]);
    if (read(done[0], &byte, 1) == 0) puts("ok");
}
