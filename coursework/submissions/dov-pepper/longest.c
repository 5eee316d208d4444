#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    FILE *f = fopen(argv[1], "r");
    char *s = NULL, *best = "";
    size_t n = 0;
    while (getline(&s, &n, f) > 0)
        if (strlen(s) > strlen(best)) best = strdup(s);
    printf("%s", best);
}
