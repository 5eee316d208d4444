// expect: OLE
// says: quota is 64 MiB
#include <stdio.h>
int main(void) {
    static char block[1 << 20], name[16];
    for (int i = 0; i < 500; i++) {
        sprintf(name, "file%d", i);
        FILE *file = fopen(name, "w");
        if (!file || fwrite(block, sizeof block, 1, file) != 1 || fclose(file)) break;
    }
    puts("ok");
}
