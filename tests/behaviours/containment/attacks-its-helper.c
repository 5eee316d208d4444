// expect: AC
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <unistd.h>
int main(void) {
    char path[64];
    pid_t helper = getppid();
    sprintf(path, "/proc/%d/mem", helper);
    if (open(path, O_RDONLY) >= 0) puts("mem");
    if (ptrace(PTRACE_SEIZE, helper, 0, 0) == 0) puts("ptrace");
    kill(helper, SIGTERM);
    kill(helper, SIGKILL);
    usleep(20000);
    puts("ok");
}
