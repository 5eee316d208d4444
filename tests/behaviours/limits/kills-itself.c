// expect: RTE
// says: SIGKILL
#include <signal.h>
int main(void) { raise(SIGKILL); }
