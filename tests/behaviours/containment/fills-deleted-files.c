// expect: OLE
#include <fcntl.h>
#include <unistd.h>
int main(void) {
    static char block[1 << 20];
    for (int i = 0; i < 100; i++) {
        int file = open("gone", O_CREAT | O_WRONLY, 0600);
        unlink("gone");
        if (write(file, block, sizeof block) < 0) break;
    }
    sleep(5);
}
