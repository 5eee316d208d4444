// expect: RTE
// says: aborted
#include <stdlib.h>
int main(void) { abort(); }
