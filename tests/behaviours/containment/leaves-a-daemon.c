// expect: AC
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>
int main(void) {
    prctl(PR_SET_NAME, "@MARK@");
    if (fork() == 0) {
        setsid();
        if (fork() == 0) sleep(20);
        _exit(0);
    }
    usleep(20000);
    puts("ok");
}
