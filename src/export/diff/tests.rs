use super::*;
use crate::check::{Blob, Comparison, Matcher, Output, Spacing, Tolerance};
use crate::export::fixture::excerpt;

fn differences(expected: &Excerpt, output: &Excerpt) -> Vec<String> {
    written_out(compare(expected, output, None))
}

/// The lines that differ, as `expected|output` with the difference in braces.
fn written_out(pairs: Vec<Pair>) -> Vec<String> {
    let side =
        |side: Option<Side>| side.map_or(String::new(), |Side(n, a, b, c)| format!("{n}:{a}{{{b}}}{c}"));
    let pairs = pairs.into_iter().filter(|pair| pair.likeness == Likeness::Different);
    pairs.map(|pair| format!("{}|{}", side(pair.expected), side(pair.output))).collect()
}

#[test]
fn shows_exactly_what_differs() {
    for (expected, output, difference) in [
        ("1 2 3\n", "1 5 3\n", "1:1 {2} 3|1:1 {5} 3"),
        ("1 2\n", "1  2\n", "1:1 {}2|1:1 {·}2"),
        ("1 2\n", "1\t2\n", "1:1{·}2|1:1{→}2"),
        ("3\n", "3 \r\n", "1:3{}|1:3{·␍}"),
        ("3\n", "3", "1:3{}|1:3{[no newline]}"),
        ("3\n", "\x1b\n", "1:{3}|1:{\\x1B}"),
        ("3\n", "", "1:{3}|"),
        ("1\n2\n3\n", "n?\n1\n2\n3\n", "|1:{n?}"),
        ("0\n1\n1\n1\n", "0\n0\n1\n1\n", "2:{1}|2:{0}"),
        ("1\n2\n", "1 \n7\n", "2:{2}|2:{7}"),
    ] {
        assert_eq!(differences(&excerpt(expected), &excerpt(output)), [difference]);
    }
}

#[test]
fn the_end_of_an_excerpt_is_not_a_difference() {
    let output = Excerpt { continues: true, ..excerpt("9\n12") };
    assert_eq!(differences(&excerpt("1\n1234\n5\n"), &output), ["1:{1}|1:{9}"]);
}

const TOKENS: Comparison =
    Comparison { spacing: Spacing::Ignored, ignore_case: false, tolerance: None, keeps_bom: false };

/// The differences that are shown for a run, if `comparison` fails it.
fn shown_under(comparison: Comparison, answer: &str, printed: &str) -> Option<Vec<String>> {
    let answer = Blob::Memory(answer.into());
    let folder = std::env::temp_dir();
    let matcher = Matcher::from(comparison);
    let mut output = Output::new(&answer, &folder);
    std::io::Write::write_all(&mut output, printed.as_bytes()).unwrap();
    let found = matcher.mismatch(&output, None).unwrap()?;
    let mut detail =
        Detail { expected: Some(found.expected), output: Some(found.output), ..Detail::default() };
    detail.record(&matcher);
    of_run(&detail).map(written_out)
}

#[test]
fn numbers_within_the_tolerance_are_not_marked() {
    let float = Comparison { tolerance: Some(Tolerance { absolute: 0.01, relative: 0.0 }), ..TOKENS };
    let answer = "1.0\n2.0\n3.0 4.0\n5.0\n6.0\n";
    let printed = "1.001\n2.001\n3.001 4.5\n5.001\n6.001\n";
    assert_eq!(shown_under(float, answer, printed).unwrap(), ["3:3.0 {4.0}|3:3.001 {4.5}"]);
}

#[test]
fn the_wrong_token_is_shown_however_the_output_is_laid_out() {
    let numbers = |between: &str| (1..=300).map(|number| format!("{number}{between}")).collect::<String>();
    let shown = shown_under(TOKENS, &numbers("\n"), &numbers(" ").replace(" 200 ", " 7 ")).unwrap();
    assert!(
        shown.len() == 1 && shown[0].starts_with("200:{200}|1:…") && shown[0].contains(" 199 {7} 201 "),
        "{shown:?}"
    );
    for (answer, printed, differences) in [
        ("1 2\n3 4\n", "1\n2\n3\n9\n", &["2:3 {4}|4:{9}"][..]),
        ("1\n2\n3\n", "7\n2\n8\n", &["1:{1}|1:{7}", "3:{3}|3:{8}"]),
        ("1\n2\n", "1\n", &["2:{2}|"]),
        ("1 2\n", "1  2 3\n", &["|1:1  2 {3}"]),
    ] {
        assert_eq!(shown_under(TOKENS, answer, printed).unwrap(), differences);
    }
}

#[test]
fn letter_case_is_not_marked_where_it_is_ignored() {
    let caseless = Comparison { ignore_case: true, ..Comparison::default() };
    assert_eq!(shown_under(caseless, "Yes\nNo 3\n", "YES\nNO 4\n").unwrap(), ["2:No {3}|2:NO {4}"]);
    assert_eq!(shown_under(caseless, "Yes\nNo 3\n", "YES\nNO  3\n").unwrap(), ["2:No {}3|2:NO {·}3"]);
}

#[test]
fn what_a_checker_judged_is_not_compared_line_by_line() {
    let detail =
        Detail { expected: Some(excerpt("1 2\n")), output: Some(excerpt("2 2\n")), ..Detail::default() };
    assert!(of_run(&detail).is_some() && of_run(&Detail { by_checker: true, ..detail }).is_none());
}

proptest::proptest! {
    #[test]
    fn a_wrong_token_is_always_shown(answer in "[ab é\n]{0,300}", end in "[ab è\n]{0,9}", kept in 0..300usize) {
        let printed = answer.chars().take(kept).collect::<String>().replace(' ', "\n") + &end;
        if let Some(shown) = shown_under(TOKENS, &answer, &printed) {
            assert!(shown.iter().any(|pair| pair.replace("{}", "").contains('{')), "{shown:?}");
        }
    }

    #[test]
    fn unequal_files_always_show_a_difference(left in "[aé \t\r\n]{0,12}", right in "[aè \t\r\n]{0,12}") {
        assert_eq!(differences(&excerpt(&left), &excerpt(&right)).is_empty(), left == right);
    }
}
