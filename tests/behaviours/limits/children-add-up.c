// expect: TLE
// manifest: time_limit = "200ms"
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
static void spin(long ms) {
    struct timespec used;
    do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < ms);
}
int main(void) {
    for (int i = 0; i < 2; i++) {
        if (fork() == 0) { spin(160); _exit(0); }
        wait(0);
    }
    puts("ok");
}
