//! What `[memcheck]` counts as a leak, and right programs that the sanitizers alone would blame.

use crate::support::{Course, assert_has, marks, message};

fn course(rest: &str) -> Course {
    Course::with_manifest(&format!(
        "[[test]]\nname = 'sample/1'\nstdout = 'ok'\n[memcheck]\npoints = 20\n{rest}"
    ))
}

fn in_c(body: &str) -> String {
    let headers: String = ["fcntl", "stdio", "stdlib"].map(|name| format!("#include <{name}.h>\n")).concat();
    format!("{headers}void *kept;\nint main(void) {{ puts(\"ok\"); {body} }}\n")
}

#[test]
fn all_leaks_are_every_block_and_every_file() {
    let programs = [
        ("descriptor", "open(\"/dev/null\", O_RDONLY);"),
        ("exits", "void *volatile block = malloc(8); exit(0);"),
        ("global", "kept = malloc(8);"),
        ("stream", "fopen(\"log.txt\", \"w\");"),
        ("tidy", "kept = malloc(8); free(kept); fclose(fopen(\"log.txt\", \"w\")); getchar(); exit(0);"),
    ];
    let grade = |rest: &str| {
        let course = course(rest);
        for (student, body) in programs {
            course.write(&format!("submissions/{student}/sum.c"), in_c(body));
        }
        course.grade("")
    };
    assert!(marks(&grade("")).iter().all(|mark| mark.ends_with("AC:100")));
    let report = grade("leaks = 'all'\n");
    let expected = [
        "descriptor/sum=RTE:80",
        "exits/sum=RTE:80",
        "global/sum=RTE:80",
        "stream/sum=RTE:80",
        "tidy/sum=AC:100",
    ];
    assert_eq!(marks(&report), expected);
    assert_has(message(&report, "global"), &["leak", "sum.c:5"]);
    assert_has(message(&report, "stream"), &["a file that is never closed"]);
}

#[test]
#[ignore = "compiles much C++"]
fn what_the_libraries_keep_is_no_leak_and_a_failed_new_can_be_caught() {
    let source = r#"#include <iostream>
#include <thread>
#include <vector>
std::vector<int> numbers(100);
int main(int count, char **) {
    std::ios::sync_with_stdio(false);
    std::thread([] {}).join();
    try { numbers.resize((1ul << 44) * count); } catch (std::bad_alloc &) { std::cout << "ok"; }
}
"#;
    assert_eq!(
        marks(&course("leaks = 'all'\n").write("submissions/ada/sum.cpp", source).grade("")),
        ["ada/sum=AC:100"]
    );
}

#[test]
fn the_librarys_own_check_of_an_index_names_its_line() {
    let source = "#ifndef __OPTIMIZE__\n#define _GLIBCXX_ASSERTIONS 1\n#endif\n#include <cstdio>\n#include <vector>\n\
        int main(int count, char **) {\n  std::vector<long> few(2);\n  volatile long read = few[count + 1];\n  puts(\"ok\");\n}\n";
    let report = course("").write("submissions/bo/sum.cpp", source).grade("");
    assert_has(message(&report, "bo"), &["index out of bounds", "sum.cpp:8"]);
}

#[test]
fn a_makefile_may_call_the_compiler_by_name() {
    let course = course("[build]\ncommand = 'make'\n");
    let makefiles = [("named", "sum: sum.c\n\tgcc -O2 -s -o sum sum.c\n"), ("set", "CC = gcc\nsum: sum.o\n")];
    for (name, makefile) in makefiles {
        for (kind, body) in [("clean", ""), ("leaks", "for (int n = 0; n < 50; n++) kept = malloc(8);")] {
            course.write(&format!("submissions/{name}-{kind}/Makefile"), makefile);
            course.write(&format!("submissions/{name}-{kind}/sum.c"), in_c(body));
        }
    }
    let expected =
        ["named-clean/sum=AC:100", "named-leaks/sum=RTE:80", "set-clean/sum=AC:100", "set-leaks/sum=RTE:80"];
    assert_eq!(marks(&course.grade("")), expected);
}

#[test]
fn a_makefile_may_ask_for_the_leak_sanitizer() {
    let course = course("[build]\ncommand = 'make'\n");
    for (student, body) in [("clean", ""), ("leaks", "for (int n = 0; n < 50; n++) kept = malloc(8);")] {
        course.write(&format!("submissions/{student}/Makefile"), "CFLAGS = -fsanitize=leak\nsum: sum.c\n");
        course.write(&format!("submissions/{student}/sum.c"), in_c(body));
    }
    assert_eq!(marks(&course.grade("")), ["clean/sum=AC:100", "leaks/sum=RTE:80"]);
}

#[test]
fn a_programs_own_shared_library_is_checked_as_a_part_of_it() {
    let course = course("leaks = 'all'\n[build]\ncommand = 'make'\n");
    let makefile = "sum:\n\tgcc -shared -fPIC -o libown.so own.c\n\tgcc -o sum sum.c -L. -lown\n";
    let library = "#include <stdlib.h>\nstatic void *block;\nvoid keep(void) { block = malloc(8); }\n";
    let destructor = "__attribute__((destructor)) static void end(void) { free(block); }\n";
    for (student, end) in [("frees", destructor), ("keeps", "")] {
        course.write(&format!("submissions/{student}/Makefile"), makefile);
        course.write(&format!("submissions/{student}/own.c"), format!("{library}{end}"));
        course.write(&format!("submissions/{student}/sum.c"), in_c("void keep(void); keep();"));
    }
    let report = course.grade("");
    assert_eq!(marks(&report), ["frees/sum=AC:100", "keeps/sum=RTE:80"]);
    assert_has(message(&report, "keeps"), &["leak", "own.c:3"]);
}

#[test]
fn what_a_static_cpp_library_keeps_is_no_leak() {
    let course = course("leaks = 'all'\n[build]\ncommand = 'g++ -static-libstdc++ -o sum sum.cpp'\n");
    let source = "#include <cstdio>\nint main() { try { throw 1; } catch (int) { std::puts(\"ok\"); } }\n";
    assert_eq!(marks(&course.write("submissions/ada/sum.cpp", source).grade("")), ["ada/sum=AC:100"]);
}
