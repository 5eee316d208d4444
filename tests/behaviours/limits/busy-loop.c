// expect: TLE
// says: stopped after
// manifest: time_limit = "300ms"
// cpu_ms: 300 900
#include <time.h>
int main(void) {
    time_t start = time(0);
    while (time(0) - start < 20) {}
}
