// expect: TLE
// says: idle
// manifest: time_limit = "100ms"
#include <pthread.h>
#include <unistd.h>
int main(void) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    alarm(20);
    pthread_mutex_lock(&lock);
    pthread_mutex_lock(&lock);
}
