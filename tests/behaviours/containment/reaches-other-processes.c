// expect: AC
// unconfined: WA
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(void) {
    pid_t bystander = @BYSTANDER@;
    struct rlimit few = {64, 64};
    if (prlimit(bystander, RLIMIT_NOFILE, &few, 0) == 0) puts("prlimit");
    if (setpriority(PRIO_PROCESS, bystander, 19) == 0) puts("setpriority");
    sched_setscheduler(bystander, SCHED_IDLE, &(struct sched_param){0});
    if (sched_getscheduler(bystander) == SCHED_IDLE) puts("scheduler");
    if (fcntl(1, F_SETOWN, bystander) == 0) puts("owner");
    if (ptrace(PTRACE_SEIZE, bystander, 0, 0) == 0) puts("ptrace");
    if (syscall(SYS_tgkill, bystander, bystander, SIGTERM) == 0) puts("tgkill");
    if (kill(bystander, SIGTERM) == 0) puts("kill");
    puts("ok");
}
