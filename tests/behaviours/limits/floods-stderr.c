// expect: AC
#include <stdio.h>
int main(void) {
    static char noise[1 << 20];
    for (int i = 0; i < 100; i++) fwrite(noise, 1, sizeof noise, stderr);
    puts("ok");
}
