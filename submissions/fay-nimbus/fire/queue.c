#include "queue.h"

/* every square goes in at most once */
static Item items[1000 * 1000];
static int first, last;

void queue_clear(void) { first = last = 0; }
int queue_empty(void) { return first == last; }
void queue_put(Item item) { items[last++] = item; }
Item queue_get(void) { return items[first++]; }
