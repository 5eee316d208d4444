// expect: TLE
// manifest: time_limit = "200ms"
#include <pthread.h>
#include <stdio.h>
#include <time.h>
static void spin(long ms) {
    struct timespec used;
    do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    while (used.tv_sec * 1000 + used.tv_nsec / 1000000 < ms);
}
static void *work(void *unused) { spin(160); return unused; }
int main(void) {
    pthread_t other;
    pthread_create(&other, 0, work, 0);
    work(0);
    pthread_join(other, 0);
    puts("ok");
}
