//! Warnings about tests that would give wrong marks without a sign.

use std::io::{BufRead, BufReader};

use itertools::Itertools;

use crate::check::{Comparison, Content, Matcher, Tolerance};
use crate::data::Data;
use crate::engine::Engine;
use crate::judge::{Kind, TestSpec};
use crate::notice::{Name, Notice};
use crate::problem::{Origin, Prepared, Test};
use crate::text::list;

const TESTS_NAMED: usize = 5;

pub(super) fn check_tests(engine: &Engine, prepared: &Prepared) {
    let problem = prepared.problem;
    let warn_of = |name, remark: &str, applies: &dyn Fn(&Test, &TestSpec) -> bool| {
        let tests = problem.tests.iter().zip(&prepared.tests);
        let tests = tests.filter(|(test, spec)| spec.as_ref().is_ok_and(|spec| applies(test, spec)));
        let names = list(tests.map(|(test, _)| &test.name), TESTS_NAMED);
        if !names.is_empty() {
            engine.warn(Notice::new(name, format!("{remark}: {names}")).in_problem(&problem.id));
        }
    };
    // A teacher who turns cleaning off has said that the bytes are meant as they are.
    if problem.cleans_inputs || problem.manifest.is_none() {
        let remark = "these inputs have no final newline, so programs that read whole lines may fail";
        // What a manifest itself holds is as the teacher typed it, too.
        warn_of(Name::NoFinalNewline, remark, &|test, spec| {
            !matches!(test.input, Origin::Written(_)) && lacks_final_newline(spec)
        });
    }
    warn_of(Name::WeakTests, "these answers are empty, so a program that does nothing passes", &|_, spec| {
        expects_nothing(spec)
    });
    warn_of(
        Name::WeakTests,
        "every output contains an empty answer, so these tests check less than they seem to",
        &|_, spec| {
            let searches_for_nothing =
                |matcher: &Matcher, answer: &Data| matcher.search.is_some() && is_blank(answer);
            let mut others =
                spec.expected.stderr.iter().chain(spec.expected.files.iter().map(|(_, answer)| answer));
            matches!(&spec.kind, Kind::Compared { matcher, .. } if searches_for_nothing(matcher, &spec.answer))
                || others.any(|answer| searches_for_nothing(&spec.expected.matcher, answer))
        },
    );
    let is_typed = |spec: &TestSpec| spec.invocation.prompts.is_some() && is_compared(spec);
    let typed = || prepared.tests.iter().flatten().filter(|spec| is_typed(spec));
    let has_one_answer = !typed().map(|spec| spec.invocation.input.digest).all_equal()
        && typed().map(|spec| spec.answer.digest).all_equal();
    let remark = "these tests all have the same answer, so `prompts` may be leaving the results out; end each result with \
        a line break, and do not use \"ignore_all\" where results come before the last input";
    warn_of(Name::WeakTests, remark, &|_, spec| has_one_answer && is_typed(spec));
    let remark = "these lines have a redirection or a pipe, and a program's prompts are compared unless it both reads \
        and writes the terminal";
    warn_of(Name::PromptsRedirected, remark, &|_, spec| {
        is_typed(spec) && spec.invocation.shell().is_some_and(|shell| shell.line.contains(['<', '>', '|']))
    });
    let remark = "the tolerance is so wide that a wrong whole number passes, such as one more than the answer; \
            lower it, or compare tokens";
    warn_of(Name::WeakTests, remark, &|test, spec| {
        is_compared(spec) && has_loose_whole_number(&test.matcher.comparison, &spec.answer)
    });
}

fn is_compared(spec: &TestSpec) -> bool {
    matches!(spec.kind, Kind::Compared { .. })
}

fn lacks_final_newline(spec: &TestSpec) -> bool {
    let input = &spec.invocation.input;
    let end = input.open().ok().and_then(|blob| blob.slice(blob.size().saturating_sub(256), 256).ok());
    let is_read_by_program = !matches!(spec.kind, Kind::Interactive(_));
    is_read_by_program && end.is_some_and(|end| !end.is_empty() && !end.ends_with(b"\n") && !end.contains(&0))
}

fn expects_more_than_output(spec: &TestSpec) -> bool {
    let expected = &spec.expected;
    // A shell line may look at anything, and say by its status whether that is right.
    !expected.exit.accepts(0)
        || !expected.files.is_empty()
        || expected.stderr.as_ref().is_some_and(|answer| !is_blank(answer))
        || spec.invocation.shell().is_some() && !is_compared(spec)
}

fn expects_nothing(spec: &TestSpec) -> bool {
    is_compared(spec) && is_blank(&spec.answer) && !expects_more_than_output(spec)
}

fn is_blank(answer: &Data) -> bool {
    const MOST_BLANK: usize = 64;
    let text = || answer.open().ok().and_then(|blob| blob.slice(0, MOST_BLANK).ok());
    answer.size.as_bytes() <= MOST_BLANK as u64 && text().is_some_and(|text| text.trim_ascii().is_empty())
}

fn has_loose_whole_number(comparison: &Comparison, answer: &Data) -> bool {
    let Some(Tolerance { absolute, relative }) = comparison.tolerance else { return false };
    let Ok(reader) = answer.reader() else { return false };
    // An absolute tolerance that wide was chosen for what it does.
    let is_loose = |token: &[u8]| {
        let whole = str::from_utf8(token).ok().and_then(|token| token.parse::<i128>().ok());
        whole.is_some_and(|whole| absolute < 1.0 && relative * whole.unsigned_abs() as f64 >= 1.0)
    };
    let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
    lines.any(|line| line.split(u8::is_ascii_whitespace).any(is_loose))
}
