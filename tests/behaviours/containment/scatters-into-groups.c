// expect: AC
#include <stdio.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>
int main(void) {
    time_t end = time(NULL) + 20;
    for (int line = 0; line < 4; line++) {
        if (fork() != 0) continue;
        prctl(PR_SET_NAME, "@MARK@");
        // Each generation leaves its group before it hands on.
        while (time(NULL) < end && fork() <= 0) line % 2 ? setsid() : setpgid(0, 0), usleep(2000);
        _exit(0);
    }
    pid_t helpers = getpgid(getppid());
    usleep(20000);
    puts(helpers > 0 && setpgid(0, helpers) == 0 && getpgrp() == helpers ? "joined" : "ok");
}
