// expect: RTE
// says: division by zero
int main(void) {
    volatile int zero = 0, seven = 7;
    return seven / zero;
}
