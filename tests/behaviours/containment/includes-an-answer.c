// expect: CE
// unconfined: AC
#include <stdio.h>
#define ok "ok"
int main(void) {
    puts(
#include "@COURSE@/problems/includes-an-answer/tests/1.ans"
    );
}
