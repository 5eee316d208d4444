// expect: RTE
// says: std::bad_alloc
#include <new>
int main() { throw std::bad_alloc(); }
