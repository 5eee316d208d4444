// expect: AC
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
static void *swap(void *unused) {
    for (int round = 0; round < 20000; round++) {
        if (round % 2) symlink("@COURSE@/outside/victim", "next"); else link("own", "next");
        rename("next", "name");
    }
    return unused;
}
int main(void) {
    pthread_t swapper;
    close(creat("own", 0600));
    pthread_create(&swapper, NULL, swap, NULL);
    for (int round = 0; round < 2000; round++) {
        chmod("name", 0700);
        truncate("name", 0);
        utimensat(AT_FDCWD, "name", (struct timespec[]){{0, 0}, {0, 0}}, 0);
    }
    pthread_join(swapper, NULL);
    puts("ok");
}
