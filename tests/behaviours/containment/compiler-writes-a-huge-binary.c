// expect: CE
// says: file size limit
char huge[1400000000] = {1};
int main(int count, char **args) { return huge[count]; }
