// expect: OLE
#include <stdio.h>
#include <sys/stat.h>
int main(void) {
    char name[16];
    for (int i = 0; i < 6000; i++) sprintf(name, "%d", i), mkdir(name, 0700);
    puts("ok");
}
