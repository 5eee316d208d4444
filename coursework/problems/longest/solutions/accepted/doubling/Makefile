CFLAGS = -std=c11 -Wall -Wextra

longest: longest.c
	$(CC) $(CFLAGS) -o $@ longest.c
