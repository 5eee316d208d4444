//! Linking C and C++ with gold, which takes half the time of the usual linker, where that gives the same program.

use std::sync::Arc;

use super::Engine;
use crate::digest::Digest;
use crate::language::{FAST_LINKER, Recipe, SourceBuild, Toolchain};

/// It uses what a linker must set up in a static program: threads, their own variables, constructors, the functions
/// that the C library picks by processor, and exceptions.
const TRIAL: &str = r#"
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
static __thread volatile double angle = 1;
static char word[8];
__attribute__((constructor)) static void fill(void) { snprintf(word, sizeof word, "hel%s", "lo"); }
static void *turn(void *same) { angle = 0; return same; }
int main(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, turn, NULL) || pthread_join(thread, NULL)) return 1;
#ifdef __cplusplus
    try { throw 0; } catch (int) {}
#endif
    return sin(angle) < 0.8 || strlen(word) != 5 || puts(word) < 0;
}
"#;

impl Engine {
    /// A course's own command is run as it is written, and so is one with the memory checks.
    pub(super) fn links_fast(&self, recipe: &Recipe) -> bool {
        let Recipe::Sources(SourceBuild { input, options, .. }) = recipe else { return false };
        let toolchain = &input.toolchain;
        options.is_empty()
            && toolchain.has_fast_linker
            && *self
                .toolchains
                .slot(&toolchain.language)
                .links_fast
                .get_or_init(|| self.try_linker(toolchain))
    }

    fn try_linker(&self, toolchain: &Arc<Toolchain>) -> bool {
        let journal = self.cache.journal(toolchain.identity);
        let key = Digest::of(&("links fast", self.host()));
        journal.get(key).unwrap_or_else(|| {
            let trial = SourceBuild::of_text(toolchain, TRIAL).with_option(FAST_LINKER);
            let works = self.run_hello(trial).is_ok();
            journal.put(key, &works);
            works
        })
    }
}

/// Whether a linker has had its say in a compiler's output. Hints and remedies know the usual linker's words.
pub(super) fn mentions_linker(output: &str) -> bool {
    ["ld.gold", "collect2", "linker command", ".o:", ".o)"].iter().any(|sign| output.contains(sign))
}
