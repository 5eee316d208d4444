#include <stdio.h>

char *read_all(FILE *file);
