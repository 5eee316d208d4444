#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) { fputs("usage: longest FILE [OUTPUT]\n", stderr); return 2; }
    FILE *f = argv[1][0] == '-' ? stdin : fopen(argv[1], "r");
    if (!f) { fprintf(stderr, "longest: cannot open %s\n", argv[1]); return 1; }
    char buf[5000], *keep = strdup("");
    while (fgets(buf, sizeof buf, f))
        if (strlen(buf) > strlen(keep)) keep = strdup(buf);
    fputs(keep, argc == 3 ? fopen(argv[2], "w") : stdout);
    free(keep);
}
