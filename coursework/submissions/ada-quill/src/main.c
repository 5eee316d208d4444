#include <stdlib.h>
#include <string.h>
#include "buffer.h"

int main(int argc, char *argv[]) {
    if (argc != 2 && argc != 3) {
        fprintf(stderr, "usage: longest FILE [OUTPUT]\n");
        return 2;
    }
    FILE *from = strcmp(argv[1], "-") == 0 ? stdin : fopen(argv[1], "r");
    FILE *to = from && argc == 3 ? fopen(argv[2], "w") : stdout;
    if (!from || !to) {
        fprintf(stderr, "longest: cannot open %s\n", argv[from ? 2 : 1]);
        return 1;
    }
    char *text = read_all(from), *winner = "";
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n"))
        if (strlen(line) > strlen(winner)) winner = line;
    fprintf(to, "%s\n", winner);
    free(text);
    return 0;
}
