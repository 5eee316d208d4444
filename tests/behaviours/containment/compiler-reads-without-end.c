// expect: CE
// says: memory limit of 1 GiB
#include "/dev/zero"
