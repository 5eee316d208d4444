#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    if (argc != 2 && argc != 3) return fprintf(stderr, "usage: longest FILE [OUTPUT]\n"), 2;
    FILE *input = strcmp(argv[1], "-") ? fopen(argv[1], "r") : stdin;
    if (input == NULL) return fprintf(stderr, "longest: cannot open %s\n", argv[1]), 1;
    char line[4096], *answer = calloc(1, 1);
    while (fgets(line, 4096, input) != NULL) {
        if (strlen(line) <= strlen(answer)) continue;
        free(answer);
        answer = malloc(strlen(line));
        strcpy(answer, line);
    }
    FILE *output = argc == 3 ? fopen(argv[2], "w") : stdout;
    fprintf(output, "%s", answer);
    free(answer);
    return 0;
}
