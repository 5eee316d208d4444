// expect: MLE RTE
// manifest: memory_limit = 64
static int depth(int n) {
    volatile char frame[64] = {1};
    return n < 10000000 ? depth(n + 1) + frame[0] : 0;
}
int main(void) { return depth(0) < 0; }
