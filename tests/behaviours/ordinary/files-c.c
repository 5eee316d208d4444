// expect: AC
// tests: 2
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <locale.h>
#include <pwd.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>
#define CHECK(holds) if (!(holds)) return perror(#holds), 1
int main(void) {
    struct stat facts;
    int file = open("a", O_CREAT | O_EXCL | O_RDWR, 0666);
    CHECK(stat("a", &facts) == 0 && (facts.st_mode & 0777) == 0644);
    CHECK(chmod("a", 0640) == 0 && stat("a", &facts) == 0 && (facts.st_mode & 0777) == 0640);
    CHECK(fchmod(file, 0600) == 0 && fchown(file, getuid(), getgid()) == 0 && chown("a", -1, -1) == 0);
    CHECK(chmod("absent", 0600) == -1 && errno == ENOENT);
    CHECK(truncate("a", 10) == 0 && stat("a", &facts) == 0 && facts.st_size == 10);
    CHECK(utimensat(AT_FDCWD, "a", (struct timespec[]){{5, 0}, {6, 0}}, 0) == 0 && !stat("a", &facts) && facts.st_mtime == 6);
    CHECK(futimes(file, (struct timeval[]){{7, 0}, {8, 0}}) == 0 && !stat("a", &facts) && facts.st_mtime == 8);
#ifdef SYS_utime
    CHECK(syscall(SYS_utime, "a", &(struct utimbuf){9, 10}) == 0 && !stat("a", &facts) && facts.st_mtime == 10);
#endif
    CHECK(utime("a", NULL) == 0 && !stat("a", &facts) && facts.st_mtime > 1000);
    CHECK(flock(file, LOCK_EX) == 0 && flock(open("a", O_RDONLY), LOCK_EX | LOCK_NB) == -1 && errno == EWOULDBLOCK);
    CHECK(lockf(file, F_LOCK, 0) == 0 && fsync(file) == 0 && posix_fallocate(file, 0, 4096) == 0);
    char *mapped = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    CHECK(mapped != MAP_FAILED && strcpy(mapped, "x") && msync(mapped, 4096, MS_SYNC) == 0);
    CHECK(link("a", "b") == 0 && symlink("a", "c") == 0 && mkfifo("d", 0600) == 0 && rename("b", "e") == 0);
    CHECK(mkdir("shut", 0700) == 0 && chmod("shut", 0) == 0 && stat("shut", &facts) == 0 && !(facts.st_mode & 0777));
    CHECK(mkdir("full", 0700) == 0 && creat("full/x", 0600) >= 0 && chmod("full", 0500) == 0);
    CHECK(geteuid() == 0 || (close(creat("closed", 0)) == 0 && open("closed", O_RDONLY) == -1));
    CHECK(tmpfile() && getpwuid(getuid()) && getgrgid(getgid()) && setlocale(LC_ALL, ""));
    CHECK(fopen("/proc/self/status", "r") && localtime(&(time_t){0})->tm_hour == 0 && nice(1) >= 0);
    CHECK(sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){0}) == 0);
    sync();
    puts("ok");
}
