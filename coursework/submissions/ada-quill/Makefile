CFLAGS += -Wall -O2

longest: src/main.o src/buffer.o
	$(CC) -o $@ $^
