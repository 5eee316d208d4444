// expect: OLE
// says: 1 MiB
// manifest: output_limit = 1
#include <stdio.h>
int main(void) {
    for (int i = 0; i < 100000000; i++) puts("ok");
}
