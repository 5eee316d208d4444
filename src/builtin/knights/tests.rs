use proptest::prelude::*;

use super::board::{Board, answer_each, write_input};
use super::simulation::{MISTAKES, add_up, play};
use super::solver::fewest_jumps;
use super::validator::{read_valid, validate};
use crate::builtin::testing::{damaged, digest, file, first_failure, generate, seeded};
use crate::builtin::{InputError, SetterTools, setter_tools, solver};

fn knights() -> &'static SetterTools {
    setter_tools("knights").unwrap()
}

fn solve(input: &[u8]) -> Result<String, InputError> {
    (solver("knights").unwrap().solve)(input).map(|output| String::from_utf8(output).unwrap())
}

fn answers(input: &[u8], meet: impl FnMut(&Board) -> Option<u32>) -> String {
    String::from_utf8(answer_each(input, meet).unwrap()).unwrap()
}

fn any_board(most_rows: usize, most_columns: usize) -> impl Strategy<Value = Board> {
    (3..=most_rows, 3..=most_columns)
        .prop_flat_map(|(rows, columns)| {
            let square = (0..rows, 0..columns);
            (1..5_u8, prop::array::uniform4(square.clone()), square).prop_map(
                move |(label, knights, monster)| Board {
                    label: label.to_string(),
                    rows,
                    columns,
                    knights,
                    monster,
                },
            )
        })
        .prop_filter("a knight is on the monster", |board| !board.knights.contains(&board.monster))
}

fn complexity(input: &[u8]) -> [usize; 4] {
    let boards = read_valid(input).unwrap();
    let pieces = boards.iter().flat_map(|board| board.knights.into_iter().chain([board.monster]));
    [
        boards.len(),
        boards.iter().map(|board| board.rows * board.columns).sum(),
        pieces.map(|(row, column)| row + column).sum(),
        boards.iter().map(|board| board.label.parse::<usize>().unwrap()).sum(),
    ]
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn the_solver_matches_the_game_on_small_boards(board in any_board(4, 4)) {
        prop_assert_eq!(fewest_jumps(&board), play(&board));
    }

    #[test]
    fn the_solver_matches_plain_sums_on_any_board(board in any_board(16, 16)) {
        prop_assert_eq!(fewest_jumps(&board), add_up(&board, None));
    }

    #[test]
    fn random_inputs_are_valid(size in prop_oneof![1..60_u64, 1..=u64::MAX], seed: u64) {
        validate(&generate(knights(), &format!("random {size} {seed}")).unwrap())?;
    }

    #[test]
    fn damage_is_refused_with_a_line_or_forgiven(board in any_board(16, 16), at: usize, byte: Option<u8>) {
        let input = damaged(write_input(&[&board]), at, byte);
        if let Err(error) = solve(&input) {
            prop_assert!((1..=5).contains(&error.line));
            prop_assert!(validate(&input).is_err());
        }
    }

    #[test]
    fn candidates_are_valid_and_simpler(boards in prop::collection::vec(any_board(8, 8), 1..3)) {
        let input = write_input(&Vec::from_iter(&boards));
        let before = complexity(&input);
        for candidate in (knights().smaller)(&input) {
            prop_assert!(complexity(&candidate) < before);
        }
    }
}

#[test]
fn edge_rules() {
    for (rule, board, minutes) in [
        ("any one knight may pass the monster", "1 2 1 3 2 3 3 2/1 1", Some(7)),
        ("no meeting on the monster", "1 3 2 3 3 1 3 2/1 1", Some(8)),
        ("a meeting on a starting square", "1 2 1 3 2 1 3 2/1 1", Some(5)),
        ("knights share squares", "1 1 3 1 3 1 3 1/2 3", Some(2)),
        ("already together", "2 2 2 2 2 2 2 2/1 1", Some(0)),
        ("the word stays plural", "1 1 1 1 1 1 2 3/2 2", Some(1)),
        ("the centre has no jumps", "1 1 1 2 1 3 2 2/3 2", None),
    ] {
        let input = file(&format!("Set#3/3 3/{board}"));
        let answer = minutes
            .map_or("Meeting is impossible.".into(), |n| format!("Minimum time required is {n} minutes."));
        assert_eq!(solve(&input).unwrap(), format!("Set#3\n{answer}\n"), "{rule}");
        assert_eq!(answers(&input, play), solve(&input).unwrap(), "{rule}");
    }
}

#[test]
fn the_solver_forgives_layout_that_the_validator_refuses() {
    let input = "\u{feff}Set#07 \r\n\r\n5 5\r\n1 1  1 5\t5 1 4 4\r\n3 3\r\n\r\n".as_bytes();
    assert_eq!(solve(input).unwrap(), "Set#07\nMinimum time required is 6 minutes.\n");
    assert_eq!(validate(input).unwrap_err().line, 1);
}

#[test]
fn broken_input_is_refused_with_its_line() {
    for (input, message) in [
        ("3 3", r#"line 1: expected a label such as Set#1, found "3 3""#),
        ("Set#", r#"line 1: expected a number after Set#, found """#),
        ("Set#1/2 3", "line 2: the number of rows must be from 3 to 16, not 2"),
        ("Set#1/3 17", "line 2: the number of columns must be from 3 to 16, not 17"),
        ("Set#1/3 4/1 1", r#"line 3: expected a row and a column for each of four knights, found "1 1""#),
        ("Set#1/3 4/1 1 1 1 1 1 4 3", "line 3: a row must be from 1 to 3, not 4"),
        ("Set#1/3 4/1 1 1 1 1 1 3 4/1 0", "line 4: a column must be from 1 to 4, not 0"),
        ("Set#1/3 4/1 1 1 1 1 1 3 4/3 4", "line 4: a knight starts on the monster's square"),
        (
            "Set#1/3 4/1 1 1 1 1 1 3 4",
            "line 4: expected the monster's row and column, found the end of the input",
        ),
    ] {
        assert_eq!(solve(&file(input)).unwrap_err().to_string(), message);
        assert_eq!(validate(&file(input)).unwrap_err().to_string(), message);
    }
}

#[test]
fn the_validator_bounds_labels_and_cases() {
    let case = |label: usize| file(&format!("Set#{label}/3 3/1 1 1 1 1 1 1 1/2 2"));
    assert_eq!(validate(&case(9999).repeat(500)), Ok(()));
    assert_eq!(validate(&case(1).repeat(501)).unwrap_err().line, 2001);
    for input in [case(0), case(10_000), Vec::new()] {
        assert_eq!(validate(&input).unwrap_err().line, 1);
    }
}

#[test]
fn every_shape_is_valid_at_its_extremes() {
    for shape in ["mixed", "full", "thin", "far"] {
        for side in [3, 4, 16] {
            let input = generate(knights(), &format!("{shape} {side} 20")).unwrap();
            assert_eq!(validate(&input), Ok(()), "{shape} {side}");
        }
        assert!(generate(knights(), &format!("{shape} 17 1")).unwrap_err().starts_with("SIDE must be"));
    }
}

/// If one of these changes, so do the tests of every course that uses the generator.
#[test]
fn generated_inputs_never_change() {
    for (arguments, pinned) in [
        ("random 9 1", 0xADEA_5752_BFDE_990C),
        ("mixed 9 20 1", 0xBC4C_7BD0_7D28_B04D),
        ("full 16 5", 0x9EC5_6B9B_5918_F29F),
        ("thin 16 5", 0x4126_2CDB_ECBE_0FA3),
        ("far 16 5", 0x2628_B314_8783_AB53),
        ("every-size", 0xD871_A24B_1F77_3287),
    ] {
        assert_eq!(digest(&generate(knights(), arguments).unwrap()), pinned, "{arguments}");
    }
}

fn assert_shrinks_to_one_tiny_board(mistake: &str, wrong: impl Fn(&[u8]) -> String) {
    // A search in parallel may well come upon a larger input first.
    for (seed, first_size) in (0..12).zip([1, 1, 15].into_iter().cycle()) {
        let found = first_failure(knights(), first_size, seed, |input| solve(input).unwrap() != wrong(input));
        let [cases, squares, ..] = complexity(&found.input);
        let searched = found.searched;
        let tries = found.tries;
        assert!(
            cases == 1 && squares <= 16 && searched <= 36 && tries <= 300,
            "{mistake}, seed {seed}: {cases} cases, {squares} squares, {searched} inputs, {tries} tries"
        );
    }
}

#[test]
fn each_mistake_shrinks_to_one_tiny_board() {
    for mistake in MISTAKES {
        let wrong = |input: &[u8]| answers(input, |board| add_up(board, Some(mistake)));
        assert_shrinks_to_one_tiny_board(&format!("{mistake:?}"), wrong);
    }
    assert_shrinks_to_one_tiny_board("singular", |input| {
        solve(input).unwrap().replace(" 1 minutes", " 1 minute")
    });
    assert_shrinks_to_one_tiny_board("recounted", |input| {
        let boards = (1..).zip(read_valid(input).unwrap());
        let boards: Vec<_> =
            boards.map(|(number, board)| Board { label: format!("{number}"), ..board }).collect();
        solve(&write_input(&Vec::from_iter(&boards))).unwrap()
    });
}

#[test]
fn a_fault_that_needs_two_cases_keeps_two() {
    let keeps_its_best = |input: &[u8]| {
        let mut best = None;
        answers(input, |board| {
            best = best.into_iter().chain(fewest_jumps(board)).min();
            best
        })
    };
    for seed in 0..12 {
        let found = first_failure(knights(), 1, seed, |input| solve(input).unwrap() != keeps_its_best(input));
        assert_eq!(complexity(&found.input)[..2], [2, 18], "seed {seed}");
    }
}
