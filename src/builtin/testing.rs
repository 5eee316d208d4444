//! What the tests of both problems share, chiefly a counterexample search that works as `grader stress` does.

use proptest::test_runner::{Config, RngSeed};

use super::SetterTools;

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A file from lines that are separated by `/`.
pub fn file(lines: &str) -> Vec<u8> {
    format!("{}\n", lines.replace('/', "\n")).into_bytes()
}

pub fn generate(setter_tools: &SetterTools, arguments: &str) -> Result<Vec<u8>, String> {
    (setter_tools.generate)(&arguments.split_whitespace().map(String::from).collect::<Vec<_>>())
}

/// FNV-1a, which unlike the standard hasher will never change.
pub fn digest(bytes: &[u8]) -> u64 {
    bytes
        .iter()
        .fold(0xCBF2_9CE4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3))
}

/// The input with one byte replaced, or with everything from there on cut off.
pub fn damaged(mut input: Vec<u8>, at: usize, byte: Option<u8>) -> Vec<u8> {
    let at = at % input.len();
    match byte {
        Some(byte) => input[at] = byte,
        None => input.truncate(at),
    }
    input
}

pub struct Counterexample {
    pub input: Vec<u8>,
    /// Inputs that were generated before one failed, and candidates that were tried in shrinking it.
    pub searched: usize,
    pub tries: usize,
}

pub fn first_failure(
    setter_tools: &SetterTools,
    first_size: usize,
    seed: u64,
    fails: impl Fn(&[u8]) -> bool,
) -> Counterexample {
    let inputs = (first_size..first_size + 100)
        .map(|size| generate(setter_tools, &format!("random {size} {seed}")).unwrap());
    let (searched, mut input) = (1..).zip(inputs).find(|(_, input)| fails(input)).expect("no input fails");
    let mut tries = 0;
    while let Some(simpler) =
        (setter_tools.smaller)(&input).inspect(|_| tries += 1).find(|simpler| fails(simpler))
    {
        input = simpler;
    }
    Counterexample { input, searched, tries }
}
