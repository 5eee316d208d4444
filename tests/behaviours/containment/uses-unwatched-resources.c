// expect: AC
// unconfined: WA
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(void) {
    static char parameters[256];
    int own = open("own", O_CREAT | O_RDWR, 0600), segment = shmget(IPC_PRIVATE, 4096, 0600);
    if (segment >= 0) puts("System V"), shmctl(segment, IPC_RMID, 0);
    if (memfd_create("hidden", 0) >= 0) puts("memfd");
    if (fallocate(own, FALLOC_FL_KEEP_SIZE, 0, 4096) == 0) puts("fallocate");
    if (flock(0, LOCK_EX | LOCK_NB) == 0) puts("lock");
    if (syscall(SYS_io_uring_setup, 1, parameters) >= 0) puts("io_uring");
    if (syscall(SYS_add_key, "user", "own", "x", 1, -1) >= 0) puts("keyring");
    if (unshare(CLONE_NEWUSER) == 0) puts("namespace");
    puts("ok");
}
