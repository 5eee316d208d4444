#include <stdio.h>
#include <string.h>

char now[1000], top[1000];

int main(int argc, char **argv) {
    if (argc == 1) {
        fprintf(stderr, "Usage: longest FILE [OUTPUT]\n");
        return 2;
    }
    if (strcmp(argv[1], "-") && !freopen(argv[1], "r", stdin)) {
        fprintf(stderr, "longest: cannot open %s\n", argv[1]);
        return 0;
    }
    while (fgets(now, 1000, stdin))
        if (strlen(now) > strlen(top)) strcpy(top, now);
    printf("%s", top);
    return 0;
}
