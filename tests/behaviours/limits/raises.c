// expect: RTE
// says: terminated
#include <signal.h>
int main(void) { raise(SIGTERM); }
