// expect: WA
// memory_kib: 500 3072
// cpu_ms: 0 50
int main(void) { return 0; }
