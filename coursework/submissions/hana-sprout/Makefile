longest: longest.c
    $(CC) longest.c -o longest
