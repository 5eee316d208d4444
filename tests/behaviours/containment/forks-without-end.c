// expect: RTE
// says: more than 256 processes
#include <sys/prctl.h>
#include <unistd.h>
int main(void) {
    prctl(PR_SET_NAME, "@MARK@");
    for (int i = 0; i < 2; i++) fork();
    for (int i = 0; i < 120 && fork() != 0; i++) {}
    sleep(20);
}
