#include <stdlib.h>
#include "buffer.h"

/* Reading everything at once saves me from needing getline. */
char *read_all(FILE *file) {
    char *text = NULL;
    size_t size = 0, got;
    do {
        text = realloc(text, size + 101);
        got = fread(text + size, 1, 100, file);
        size += got;
    } while (got > 0);
    text[size] = 0;
    return text;
}
