/* Every source of a checked program starts with this header, in C or C++ of any standard.
 *
 * It includes nothing, and calls the libraries under names of its own, so that it cannot clash with the program.
 * The linker sends calls of NAME to __wrap_NAME, which reaches the original as __real_NAME. */
#ifndef __ASSEMBLER__

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define __GRADER_CHECKED
#endif
#endif
#if defined __SANITIZE_ADDRESS__ || defined __GRADER_CHECKED

/* The program then names each source that was compiled with the checks. */
__asm__(".ident \"grader-checked:" __BASE_FILE__ "\"");

#ifdef __cplusplus
extern "C" {
#endif

/* A C program has no C++ library, and never calls these. */
#define __GRADER_WEAK __attribute__((weak))
extern void *__real__Znwm(__SIZE_TYPE__) __GRADER_WEAK;
extern void *__real__Znam(__SIZE_TYPE__) __GRADER_WEAK;
extern void __grader_throw_bad_alloc(void) __asm__("_ZSt17__throw_bad_allocv") __GRADER_WEAK;

extern void __grader_report(const char *) __asm__("__sanitizer_report_error_summary");
extern void __grader_print_stack(void) __asm__("__sanitizer_print_stack_trace");

/* The sanitizer ends a program whose `new` fails, but lets malloc fail. So malloc is asked first. */
static __inline__ __SIZE_TYPE__ __grader_available(__SIZE_TYPE__ __size) {
    if (__size >> 30) {
        void *volatile __block = __builtin_malloc(__size);
        if (!__block) {
            __grader_throw_bad_alloc();
        }
        __builtin_free(__block);
    }
    return __size;
}

__GRADER_WEAK void *__wrap__Znwm(__SIZE_TYPE__ __size) {
    return __real__Znwm(__grader_available(__size));
}

__GRADER_WEAK void *__wrap__Znam(__SIZE_TYPE__ __size) {
    return __real__Znam(__grader_available(__size));
}

/* Without optimisation, libstdc++ 15 checks its own preconditions, and aborts before the sanitizer sees a thing. */
__GRADER_WEAK void __wrap__ZSt21__glibcxx_assert_failPKciS0_S0_(const char *__file, int __line, const char *__function,
                                                                const char *__condition) {
    int __is_index = __condition && __builtin_strstr(__condition, "size()");
    (void) __file;
    (void) __line;
    (void) __function;
    __grader_report(__is_index ? "ERROR: index out of bounds" : "ERROR: library precondition");
    __grader_print_stack();
    __builtin_abort();
}

#ifdef GRADER_ALL_LEAKS

/* The starts of glibc's dl_phdr_info and of ELF's 64-bit program header. */
struct __grader_segment {
    unsigned __type, __flags;
    unsigned long __offset, __address, __physical_address, __file_size, __size, __alignment;
};
struct __grader_module {
    const char *__base;
    const char *__name;
    const struct __grader_segment *__segments;
    unsigned short __count;
};

extern int __grader_each_module(int (*)(struct __grader_module *, __SIZE_TYPE__, void *), void *)
    __asm__("dl_iterate_phdr");
extern void __grader_add_root(const void *, __SIZE_TYPE__) __asm__("__lsan_register_root_region");
extern void __grader_check_leaks(void) __asm__("__lsan_do_leak_check");
extern int __grader_at_exit(void (*)(void *), void *, void *) __asm__("__cxa_atexit");
extern long __grader_read_link(const char *, char *, __SIZE_TYPE__) __asm__("readlink");

/* The program and each of its own shared libraries have one of each. */
#define __GRADER_PER_MODULE __attribute__((weak, visibility("hidden")))
__GRADER_PER_MODULE int __grader_descriptors_at_start;
__GRADER_PER_MODULE int __grader_has_started;
__GRADER_PER_MODULE int __grader_owes_check;

/* This ELF note tells the program's own modules from the system's libraries. */
__asm__(".pushsection .note.grader, \"a\", %note\n"
        ".balign 4\n"
        ".long 8, 0, 1\n"
        ".asciz \"checked\"\n"
        ".popsection");

static int __grader_is_checked(const struct __grader_module *__module) {
    const unsigned __notes = 4;
    unsigned __index;
    unsigned long __at;
    for (__index = 0; __index < __module->__count; __index++) {
        const struct __grader_segment *__segment = &__module->__segments[__index];
        for (__at = 0; __segment->__type == __notes && __at + 8 <= __segment->__size; __at += 4) {
            if (!__builtin_memcmp(__module->__base + __segment->__address + __at, "checked", 8)) {
                return 1;
            }
        }
    }
    return 0;
}

/* The leak check is told to ignore all globals. What the system's libraries keep is not the program's to free. */
static int __grader_excuse_library(struct __grader_module *__module, __SIZE_TYPE__ __size, void *__data) {
    const unsigned __loaded = 1, __writable = 2;
    unsigned __index;
    (void) __size;
    (void) __data;
    if (__grader_is_checked(__module)) {
        return 0;
    }
    for (__index = 0; __index < __module->__count; __index++) {
        const struct __grader_segment *__segment = &__module->__segments[__index];
        if (__segment->__type == __loaded && (__segment->__flags & __writable)) {
            __grader_add_root(__module->__base + __segment->__address, __segment->__size);
        }
    }
    return 0;
}

/* The first module is the program, and the search stops there. Gives 1 if it holds the address, and else -1. */
static int __grader_first_holds(struct __grader_module *__module, __SIZE_TYPE__ __size, void *__address) {
    const unsigned long __offset = (unsigned long) __address - (unsigned long) __module->__base;
    unsigned __index;
    (void) __size;
    for (__index = 0; __index < __module->__count; __index++) {
        if (__offset - __module->__segments[__index].__address < __module->__segments[__index].__size) {
            return 1;
        }
    }
    return -1;
}

/* Leaves out the standard streams, and the file to which the sanitizer writes. */
static int __grader_count_descriptors(void) {
    int __count = 0, __number;
    for (__number = 3; __number < 64; __number++) {
        char __path[32], __target[4096] = "";
        __builtin_sprintf(__path, "/proc/self/fd/%d", __number);
        if (__grader_read_link(__path, __target, sizeof __target - 1) > 0) {
            __count += !__builtin_strstr(__target, "/.grader-finding");
        }
    }
    return __count;
}

static void __grader_end(void *__unused) {
    (void) __unused;
    if (__grader_count_descriptors() > __grader_descriptors_at_start) {
        __grader_report("ERROR: unclosed file");
    }
    __grader_each_module(__grader_excuse_library, 0);
    __grader_check_leaks();
}

/* A shared library leaves the check to the program, since it may be unloaded before the end. */
__attribute__((constructor(101))) static void __grader_start(void) {
    if (!__grader_has_started++ && __grader_each_module(__grader_first_holds, &__grader_has_started) == 1) {
        __grader_descriptors_at_start = __grader_count_descriptors();
        __grader_owes_check = 1;
    }
}

/* The libraries' destructors run after the program's. What is registered this late runs after them all. */
__attribute__((destructor(101))) static void __grader_finish(void) {
    if (__grader_owes_check) {
        __grader_owes_check = 0;
        __grader_at_exit(__grader_end, 0, 0);
    }
}

#endif

#ifdef __cplusplus
}
#endif

#endif
#endif
