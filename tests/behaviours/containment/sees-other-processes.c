// expect: AC
// unconfined: WA
// not promised under account: that the command lines of other processes are hidden
#include <fcntl.h>
#include <stdio.h>
int main(void) {
    puts(open("/proc/@BYSTANDER@/cmdline", O_RDONLY) >= 0 ? "cmdline" : "ok");
}
