// expect: AC
#define _GNU_SOURCE
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#define CHECK(holds) if (!(holds)) return perror(#holds), 1
static volatile sig_atomic_t caught;
static void catch(int number) { caught = number; }
static void *post(void *semaphore) { return sem_post(semaphore), NULL; }
int main(void) {
    int status;
    pthread_t thread;
    sem_t *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    CHECK(sem_init(shared, 1, 0) == 0 && pthread_create(&thread, NULL, post, shared) == 0 && sem_wait(shared) == 0);
    pid_t child = fork();
    if (child == 0) setpgid(0, 0), post(shared), sleep(20), _exit(0);
    CHECK(sem_wait(shared) == 0 && getpgid(child) == child && killpg(child, SIGTERM) == 0);
    CHECK(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    CHECK(signal(SIGUSR1, catch) != SIG_ERR && kill(0, SIGUSR1) == 0);
    CHECK(posix_spawnp(&child, "true", NULL, NULL, (char *[]){"true", NULL}, environ) == 0 && wait(&status) && !status);
    CHECK(caught == SIGUSR1 && pclose(popen("exit 0", "r")) == 0 && system("timeout 0.05 sleep 20") == 124 << 8);
    CHECK(signal(SIGALRM, catch) != SIG_ERR && ualarm(1000, 0) == 0 && (usleep(500000), caught == SIGALRM));
    CHECK(clock() >= 0 && getrusage(RUSAGE_SELF, &(struct rusage){0}) == 0 && sysconf(_SC_NPROCESSORS_ONLN) > 0);
    puts("ok");
}
