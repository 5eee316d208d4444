// expect: TLE
// says: idle
// manifest: time_limit = "100ms"
#include <unistd.h>
int main(void) { sleep(20); }
