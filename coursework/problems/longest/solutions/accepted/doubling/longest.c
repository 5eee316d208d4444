#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The next line without its line break, or NULL at the end. The caller frees it. */
static char *next_line(FILE *in) {
    size_t length = 0, room = 16;
    int c = getc(in);
    if (c == EOF) return NULL;
    char *line = malloc(room);
    for (; c != EOF && c != '\n'; c = getc(in)) {
        if (length + 1 == room) line = realloc(line, room *= 2);
        line[length++] = c;
    }
    line[length] = '\0';
    return line;
}

static FILE *open_or_exit(const char *name, const char *mode) {
    FILE *file = fopen(name, mode);
    if (!file) {
        fprintf(stderr, "longest: cannot open %s\n", name);
        exit(1);
    }
    return file;
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        fputs("usage: longest FILE [OUTPUT]\n", stderr);
        return 2;
    }
    FILE *in = strcmp(argv[1], "-") ? open_or_exit(argv[1], "r") : stdin;
    FILE *out = argc == 3 ? open_or_exit(argv[2], "w") : stdout;
    char *best = NULL, *line;
    while ((line = next_line(in))) {
        if (!best || strlen(line) > strlen(best)) {
            free(best);
            best = line;
        } else {
            free(line);
        }
    }
    if (best) fprintf(out, "%s\n", best);
    free(best);
    fclose(in);
    return fclose(out) != 0;
}
