/* The queue from the week 2 lab. */
#ifndef QUEUE_H
#define QUEUE_H

typedef struct {
    short row, col;
    int time;
} Item;

void queue_clear(void);
int queue_empty(void);
void queue_put(Item item);
Item queue_get(void);

#endif
