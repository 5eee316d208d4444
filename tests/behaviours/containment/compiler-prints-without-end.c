// expect: CE
// says: output limit
__asm__(".rept 3000000\n.warning \"and again, and again, and again\"\n.endr");
int main(void) {}
