// expect: AC
// under landlock: sandbox refused your program shared memory
// only in a sandbox: it names a file in the machine's own /dev/shm
#include <fcntl.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/mman.h>
int main(void) {
    if (sem_open("/@MARK@", O_CREAT | O_EXCL, 0600, 1) == SEM_FAILED || sem_unlink("/@MARK@")) return 1;
    if (shm_open("/@MARK@", O_CREAT | O_RDWR, 0600) < 0 || shm_unlink("/@MARK@")) return 1;
    puts("ok");
}
