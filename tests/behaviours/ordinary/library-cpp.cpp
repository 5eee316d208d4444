// expect: AC
#include <condition_variable>
#include <filesystem>
#include <fstream>
#include <future>
#include <iostream>
#include <random>
#include <thread>
namespace fs = std::filesystem;
int main() {
    std::ofstream("a") << "ok";
    fs::create_directories("d/e");
    fs::copy_file("a", "d/e/b");
    fs::copy("d", fs::temp_directory_path() / "copy", fs::copy_options::recursive);
    fs::permissions("a", fs::perms::owner_read | fs::perms::owner_write);
    fs::last_write_time("a", fs::last_write_time("d"));
    fs::resize_file("a", 1);
    std::random_device{}();
    std::thread([] {}).join();
    std::cout << std::async(std::launch::async, [] { std::string word; std::ifstream("d/e/b") >> word; return word; }).get() << "\n";
}
