// expect: RTE
// says: exit status 137
int main(void) { return 137; }
