longest: longest.c
	$(CC) -Wall longest.c -o longest
