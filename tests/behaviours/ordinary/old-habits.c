// expect: AC
#ifndef ONLINE_JUDGE
#include "/home/someone/debug.h"
#endif
main() { puts("ok"); return 0; }
