// expect: TLE
// says: idle
// manifest: time_limit = "100ms"
#include <unistd.h>
int main(void) {
    if (vfork() == 0) { sleep(20); _exit(0); }
}
