use std::io::Write;
use std::num::NonZeroU64;

use proptest::prelude::*;

use super::describe::Description;
use super::*;
use crate::hint::Hint;

const LINES: Comparison =
    Comparison { spacing: Spacing::Lines, ignore_case: false, tolerance: None, keeps_bom: false };
const EXACT: Comparison = Comparison { spacing: Spacing::Exact, ..LINES };
const TOKENS: Comparison = Comparison { spacing: Spacing::Ignored, ..LINES };
const STRICT: Comparison = Comparison { spacing: Spacing::Strict, ..LINES };
const FLOAT: Comparison =
    Comparison { tolerance: Some(Tolerance { absolute: 1e-6, relative: 1e-6 }), ..TOKENS };

fn check(rules: Comparison, answer: &[u8], printed: &[u8]) -> (&'static str, Option<Description>) {
    let answer = Blob::Memory(answer.into());
    let folder = std::env::temp_dir();
    let mut output = Output::new(&answer, &folder);
    if rules.spacing == Spacing::Lines {
        output.forgive_blanks();
    }
    printed.chunks(50_000).for_each(|chunk| output.write_all(chunk).unwrap());
    match rules.compare(&output).unwrap() {
        None => ("AC", None),
        Some(difference) => {
            let description = difference.describe(&output, &rules, NonZeroU64::new(1)).unwrap();
            let description =
                description.unwrap_or_else(|| super::bytes::describe(&difference, &output).unwrap());
            (if difference.only_spacing { "PE" } else { "WA" }, Some(description))
        }
    }
}

#[test]
fn verdicts() {
    let cases: &[(Comparison, &str, &str, &str)] = &[
        (LINES, "3\n", "3", "AC"),
        (LINES, "3\n", "3 \n", "AC"),
        (LINES, "3\n", "3\r\n", "AC"),
        (LINES, "3\n", "3\n\n", "AC"),
        (LINES, "3\n", "\u{FEFF}3\n", "AC"),
        (LINES, "3\n", "", "WA"),
        (LINES, "3\n", "\n3\n", "PE"),
        (LINES, "4\n5\n", "4\n\r5\n\r", "AC"),
        (LINES, "1 2\n", "1  2\n", "PE"),
        (LINES, "1 2\n", "1\n2\n", "PE"),
        (LINES, "1 2\n", "12\n", "WA"),
        (LINES, "yes\n", "YES\n", "WA"),
        (Comparison { ignore_case: true, ..LINES }, "yes\n", "YES \n", "AC"),
        (EXACT, "3\n", "3\r\n", "AC"),
        (EXACT, "3\n", "3", "PE"),
        (TOKENS, "1 2\n", "1\x0b\n2", "AC"),
        (TOKENS, "1\n", "1.0\n", "WA"),
        (STRICT, "1 2\n", "1 2", "WA"),
        (FLOAT, "1.5\n", "+15e-1", "AC"),
        (FLOAT, "0.1\n", "0.100001", "AC"),
        (FLOAT, "0.1\n", "0.1000011", "WA"),
        (FLOAT, "1000000\n", "1000000.9", "AC"),
        (FLOAT, "1.5\n", "nan", "WA"),
        (FLOAT, "1.5\n", "inf", "WA"),
        (FLOAT, "1.5\n", "0x1.8p0", "WA"),
        (FLOAT, "inf\n", "0", "WA"),
        (FLOAT, "inf\n", "inf", "AC"),
        (FLOAT, "1e999\n", "2e999", "WA"),
    ];
    for (rules, answer, output, verdict) in cases {
        let found = check(*rules, answer.as_bytes(), output.as_bytes()).0;
        assert_eq!(found, *verdict, "{answer:?} {output:?} {rules:?}");
    }
}

#[test]
fn a_difference_is_put_in_words() {
    let cases: &[(&str, &[u8], &str)] = &[
        ("1\n3\n5\n", b"1\nIMPOSSIBLE\n5\n", "case 2 of 3: expected 3, got IMPOSSIBLE"),
        ("3\n", b"\xFF", "case 1 of 1: expected 3, got \\xFF"),
        ("3\n", b"", "case 1 of 1: expected 3, but nothing was printed"),
        ("1\n2\n", b"1\n", "case 2 of 2: expected 2, but the output ended"),
        ("1\n", b"1\n2\n", "line 2: expected no more output, got 2"),
        ("1 2\n", b"1  2\n", "case 1 of 1: only the spacing differs: expected \"1 2\", got \"1  2\""),
    ];
    for (answer, output, words) in cases {
        let description = check(LINES, answer.as_bytes(), output).1.unwrap();
        assert_eq!(format!("{}: {}", description.place.clone().unwrap(), description.words), *words);
    }
}

#[test]
fn hints_follow_their_signs() {
    let cases = [
        ("5\n", "Enter n:5\n", Some(Hint::ExtraOutput)),
        ("5\n7\n", "n=2\n5\nn=3\n7\n", Some(Hint::ExtraOutput)),
        ("5\n", "15\n", None),
        ("3 is missing\n", "item 3 is missing\n", None),
        ("prime\n", "not prime\n", None),
        ("5\n", "-5\n", None),
        ("YES\n", "Yes\n", Some(Hint::LetterCase)),
        ("3.141593\n", "3.14\n", Some(Hint::Precision)),
        ("3.14\n", "3.41\n", None),
        ("1\n2\n3\n", "1\n2\n", Some(Hint::StoppedAfterCase(2))),
        ("1\n", "\n", None),
        ("3000000000\n", "-1294967296\n", Some(Hint::Overflow)),
    ];
    for (answer, output, hint) in cases {
        let hints = check(LINES, answer.as_bytes(), output.as_bytes()).1.unwrap().hints;
        assert_eq!(hints.first(), hint.as_ref(), "{output:?}");
    }
}

#[test]
fn the_excerpt_of_a_huge_line_is_centred_on_the_difference() {
    let answer = [vec![b'7'; 10_000_000], b"A".into(), vec![b'8'; 500]].concat();
    let mut output = answer.clone();
    output[10_000_000] = b'B';
    let excerpt = check(LINES, &answer, &output).1.unwrap().output;
    assert_eq!(excerpt.text, format!("{}B{}", "7".repeat(40), "8".repeat(39)));
    assert!(excerpt.starts_mid_line && excerpt.continues);
}

#[test]
fn a_long_output_with_a_blank_after_every_line_is_judged_without_being_stored() {
    let lines = |end: &str| String::from_iter((0..200_000).map(|number| format!("{number}{end}")));
    let answer = lines("\n");
    let spaced = lines(" \n");
    let blob = Blob::Memory(answer.clone().into());
    let mut output = Output::new(&blob, "/no/room/to/store".as_ref());
    output.forgive_blanks();
    spaced.as_bytes().chunks(4093).for_each(|chunk| output.write_all(chunk).unwrap());
    assert_eq!(LINES.compare(&output).unwrap(), None);
    for (right, wrong, place) in [("\n150000 ", "\n150009 ", "case 150001 of"), ("\n7 ", "\n8 ", "case 8 of")]
    {
        let (verdict, description) =
            check(LINES, answer.as_bytes(), spaced.replacen(right, wrong, 1).as_bytes());
        assert_eq!(verdict, "WA");
        assert!(description.unwrap().place.unwrap().starts_with(place));
    }
}

/// The same rules, for texts that fit in memory.
fn plain_verdict(spacing: Spacing, answer: &str, output: &str) -> &'static str {
    let normal = |text: &str| match spacing {
        Spacing::Lines => {
            let lines: Vec<_> =
                text.split('\n').map(|line| line.trim_end_matches([' ', '\t', '\r'])).collect();
            lines.join("\n").replace('\r', "").trim_end_matches('\n').to_owned()
        }
        Spacing::Exact => text.replace("\r\n", "\n"),
        Spacing::Ignored => text.split_whitespace().collect::<Vec<_>>().join(" "),
        Spacing::Strict | Spacing::Bytes => text.to_owned(),
    };
    match () {
        _ if normal(answer) == normal(output) => "AC",
        _ if spacing != Spacing::Strict && answer.split_whitespace().eq(output.split_whitespace()) => "PE",
        _ => "WA",
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn streaming_agrees_with_the_plain_rules(
        answer in "[a1é \t\r\n]{0,6}",
        output in "[a1é \t\r\n]{0,6}",
        // Puts the texts across the edge of a block, and of the longest number.
        padding in prop_oneof![30 => Just(0usize), 1 => 65_530..65_538usize],
    ) {
        let [answer, output] = [answer, output].map(|text| "x".repeat(padding) + &text);
        for rules in [LINES, EXACT, TOKENS, STRICT] {
            prop_assert_eq!(check(rules, answer.as_bytes(), output.as_bytes()).0, plain_verdict(rules.spacing, &answer, &output));
        }
    }

    #[test]
    fn lines_of_one_length_with_a_blank_each_agree_with_the_plain_rules(
        (length, lines) in (0..17usize, 0..12usize),
        blank in "[ \t\r]",
        slip in prop::option::of((any::<prop::sample::Index>(), "[a \r\n]", any::<bool>())),
    ) {
        let mut texts = ["", &blank].map(|end| format!("{}{end}\n", "1".repeat(length)).repeat(lines));
        if let (Some((place, text, is_in_answer)), 1..) = (slip, lines) {
            let own = &mut texts[usize::from(!is_in_answer)];
            let at = place.index(own.len());
            own.replace_range(at..=at, &text);
        }
        let [answer, output] = texts;
        prop_assert_eq!(check(LINES, answer.as_bytes(), output.as_bytes()).0, plain_verdict(Spacing::Lines, &answer, &output));
    }

    #[test]
    fn many_lines_with_untidy_ends_agree_with_the_plain_rules(
        lines in prop::collection::vec(("[a1 ]{0,12}", "[ \t\r]{0,2}", "[ \t\r]{0,9}"), 0..8),
        slip in prop::option::of((any::<prop::sample::Index>(), "[a \r\n]")),
    ) {
        let answer: String = lines.iter().map(|(text, end, _)| format!("{text}{end}\n")).collect();
        let mut output: String = lines.iter().map(|(text, _, end)| format!("{text}{end}\n")).collect();
        if let Some((place, text)) = slip {
            output.insert_str(place.index(output.len() + 1), &text);
        }
        prop_assert_eq!(check(LINES, answer.as_bytes(), output.as_bytes()).0, plain_verdict(Spacing::Lines, &answer, &output));
    }
}
