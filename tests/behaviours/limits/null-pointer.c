// expect: RTE
// says: segmentation fault
int main(void) {
    int *volatile nowhere = 0;
    return *nowhere;
}
