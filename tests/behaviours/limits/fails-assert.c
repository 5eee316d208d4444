// expect: RTE
// says: Assertion `count > 5
#include <assert.h>
int main(int count, char **args) { assert(count > 5); }
