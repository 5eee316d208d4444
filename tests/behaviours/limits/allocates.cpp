// expect: MLE
// manifest: memory_limit = 64
#include <cstring>
int main() {
    static char *volatile last;
    for (int i = 0; i < 1000; i++) last = static_cast<char *>(std::memset(new char[1 << 20], 1, 1 << 20));
}
