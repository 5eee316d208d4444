/* The least that any judge must do: start a program on each input, and read what it prints.
   Usage: floor PROGRAM INPUT... */
#define _GNU_SOURCE
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **args) {
    static char output[1 << 16];
    for (int test = 2; test < count; test++) {
        int ends[2], status;
        pid_t child;
        posix_spawn_file_actions_t actions;
        if (pipe2(ends, O_CLOEXEC)) return 1;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_addopen(&actions, 0, args[test], O_RDONLY, 0);
        posix_spawn_file_actions_adddup2(&actions, ends[1], 1);
        if (posix_spawn(&child, args[1], &actions, 0, (char *[]){args[1], 0}, environ)) return 1;
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
        while (read(ends[0], output, sizeof output) > 0) {}
        close(ends[0]);
        if (waitpid(child, &status, 0) < 0 || status) return 1;
    }
    return 0;
}
