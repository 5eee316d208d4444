// expect: TLE
// says: idle
// manifest: time_limit = "100ms"
#include <unistd.h>
int main(void) {
    for (int i = 0; i < 400 && write(1, "ok\n", 3) > 0; i++) usleep(50000);
}
