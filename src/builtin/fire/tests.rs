use proptest::prelude::*;

use super::maze::{FIRE, FLOOR, JOE, Maze, WALL, answer_each, write_input};
use super::shrinker::spread;
use super::simulation::{MISTAKES, play, stale_array};
use super::validator::{read_valid, validate};
use crate::builtin::testing::{damaged, digest, file, first_failure, generate, seeded};
use crate::builtin::{InputError, SetterTools, setter_tools, solver};

fn fire() -> &'static SetterTools {
    setter_tools("fire").unwrap()
}

/// What both solvers say; they must agree.
fn solve(input: &[u8]) -> Result<String, InputError> {
    let [first, second] =
        ["fire/shared-queue", "fire/two-pass"].map(|name| (solver(name).unwrap().solve)(input));
    assert_eq!(first, second);
    first.map(|output| String::from_utf8(output).unwrap())
}

fn answers(input: &[u8], escape: impl FnMut(&Maze) -> Option<u32>) -> String {
    String::from_utf8(answer_each(input, escape).unwrap()).unwrap()
}

fn any_maze() -> impl Strategy<Value = Maze> {
    let square = prop_oneof![12 => Just(FLOOR), 6 => Just(WALL), 1 => Just(FIRE)];
    (1..10_usize, 1..10_usize, prop::collection::vec(square, 81), 0..81_usize).prop_map(
        |(rows, columns, mut squares, joe)| {
            squares.truncate(rows * columns);
            squares[joe % (rows * columns)] = JOE;
            Maze { rows, columns, squares }
        },
    )
}

fn generated() -> impl Strategy<Value = Vec<u8>> {
    (1..20, any::<u64>()).prop_map(|(size, seed)| generate(fire(), &format!("random {size} {seed}")).unwrap())
}

fn complexity(input: &[u8]) -> [usize; 4] {
    let mazes = read_valid(input).unwrap();
    let squares = || mazes.iter().flat_map(|maze| &maze.squares);
    let obstacles = squares().filter(|&&square| square != FLOOR).count();
    [mazes.len(), squares().count(), obstacles, mazes.iter().map(spread).sum()]
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn solvers_match_the_simulation_on_arbitrary_mazes(mazes in prop::collection::vec(any_maze(), 1..8)) {
        let input = write_input(&Vec::from_iter(&mazes));
        prop_assert_eq!(solve(&input)?, answers(&input, |maze| play(maze, None)));
    }

    #[test]
    fn solvers_match_the_simulation_on_close_races(input in generated()) {
        validate(&input)?;
        prop_assert_eq!(solve(&input)?, answers(&input, |maze| play(maze, None)));
    }

    #[test]
    fn damage_is_refused_with_a_line_or_forgiven(input in generated(), at: usize, byte: Option<u8>) {
        let input = damaged(input, at, byte);
        if let Err(error) = solve(&input) {
            prop_assert!((1..=input.split(|&byte| byte == b'\n').count() + 1).contains(&error.line));
            prop_assert!(validate(&input).is_err());
        }
    }

    #[test]
    fn candidates_are_valid_and_simpler(mazes in prop::collection::vec(any_maze(), 1..3)) {
        let input = write_input(&Vec::from_iter(&mazes));
        let before = complexity(&input);
        for candidate in (fire().smaller)(&input) {
            prop_assert!(complexity(&candidate) < before);
        }
    }
}

#[test]
fn edge_rules() {
    for (rule, maze, answer) in [
        ("leaving takes a minute", "1 1/J", "1"),
        ("he may leave a square as it ignites", "1 2/JF", "1"),
        ("he may not enter a square as it ignites", "3 3/###/#J#/#.F", "IMPOSSIBLE"),
        ("fire at his heels never catches up", "3 4/####/#FJ./####", "2"),
        ("there may be no fire", "3 3/###/#J#/#.#", "2"),
        ("all fires spread", "3 3/###/#J./#FF", "IMPOSSIBLE"),
        ("all fires spread", "3 3/###/.J#/F#F", "IMPOSSIBLE"),
        ("fire does not spread diagonally", "3 3/###/#J./#F#", "2"),
        ("walls stop fire", "3 4/####/#J.#/F#.#", "3"),
        ("shut in is not out", "3 3/###/#J#/###", "IMPOSSIBLE"),
    ] {
        assert_eq!(solve(&file(&format!("1/{maze}"))).unwrap(), format!("{answer}\n"), "{rule}");
    }
}

#[test]
fn solvers_forgive_layout_that_the_validator_refuses() {
    for (input, line, complaint) in [
        ("\u{feff}1\n1 1\nJ\n", 1, "byte order mark"),
        ("1\r\n1 1\r\nJ\r\n", 1, "CRLF"),
        ("1\n\n1 1\nJ\n", 2, "blank"),
        ("1\n1 1\nJ\n\n", 4, "blank"),
        ("1\n1 1\nJ", 3, "no line break"),
        ("1\n1 1\nJ \n", 3, "white space"),
        ("1\n1  1\nJ\n", 2, "single spaces"),
        ("1\n1\t1\nJ\n", 2, "single spaces"),
        ("1\n01 1\nJ\n", 2, "leading zero"),
    ] {
        assert_eq!(solve(input.as_bytes()).unwrap(), "1\n", "{input:?}");
        let error = validate(input.as_bytes()).unwrap_err();
        assert!(error.line == line && error.message.contains(complaint), "{input:?}: {error}");
    }
}

#[test]
fn broken_input_is_refused_with_its_line() {
    for (input, message) in [
        ("two", r#"line 1: expected the number of cases, found "two""#),
        ("99999999999999999999999", r#"line 1: "99999999999999999999999" is too large"#),
        ("4000000000/1 1/J", "line 4: expected the numbers of rows and columns, found the end of the input"),
        ("1//1 1 1/J", r#"line 3: expected the numbers of rows and columns, found "1 1 1""#),
        ("1/-1 1/J", r#"line 2: expected the numbers of rows and columns, found "-1""#),
        ("1/0 1/J", "line 2: the number of rows must be from 1 to 1000, not 0"),
        ("1/1 1001/J", "line 2: the number of columns must be from 1 to 1000, not 1001"),
        ("1/2 2/J./.", r#"line 4: expected a row of 2 squares, found 1: ".""#),
        ("1/1 2/J\u{1b}", r#"line 3: column 2 holds "\x1b"; a square is one of # . J F"#),
        ("1/2 1/J/J", "line 4: the maze has a second J"),
        ("1/2 1/./F", "line 2: the maze that starts here has no J"),
        ("1/1 1/J/1 1", r#"line 4: expected the end of the input, found "1 1""#),
    ] {
        assert_eq!(solve(&file(input)).unwrap_err().to_string(), message);
        assert!(validate(&file(input)).is_err(), "{input}");
        assert_eq!((fire().smaller)(&file(input)).count(), 0, "{input}");
    }
}

#[test]
fn the_validator_bounds_the_whole_file() {
    let copies = |count: usize, maze: &str| file(&format!("{count}{}", format!("/{maze}").repeat(count)));
    assert_eq!(validate(&copies(500, "1 1/J")), Ok(()));
    assert_eq!(validate(&copies(501, "1 1/J")).unwrap_err().line, 1);
    assert_eq!(validate(&copies(0, "1 1/J")).unwrap_err().line, 1);
    let largest = format!("1000 1000/J{}{}", ".".repeat(999), format!("/{}", ".".repeat(1000)).repeat(999));
    assert_eq!(validate(&copies(11, &largest)).unwrap_err().line, 2 + 10 * 1001);
}

#[test]
fn every_shape_is_valid_at_awkward_sizes() {
    for shape in ["mixed", "thin", "spiral", "zigzag", "labyrinth", "open", "inferno"] {
        for side in 3..12 {
            let input = generate(fire(), &format!("{shape} {side} 10")).unwrap();
            assert_eq!(validate(&input), Ok(()), "{shape} {side}");
        }
    }
    assert_eq!(validate(&generate(fire(), &format!("random 100 {}", u64::MAX)).unwrap()), Ok(()));
}

#[test]
fn a_zigzag_walks_most_of_the_maze() {
    let minutes: usize = solve(&generate(fire(), "zigzag 200").unwrap()).unwrap().trim().parse().unwrap();
    assert!(minutes > 200 * 200 * 6 / 10, "{minutes}");
}

#[test]
fn bad_arguments_are_explained() {
    for (arguments, message) in [
        ("", "name a shape: random SIZE [SEED], mixed SIDE CASES [SEED], "),
        ("helix 9", r#"there is no shape "helix"; the shapes are: random "#),
        ("spiral", "SIDE is missing; usage: spiral SIDE [CASES] [SEED]"),
        ("spiral 1001", r#"SIDE must be a number from 3 to 1000, not "1001"; usage: "#),
        ("open 9 11", r#"CASES must be a number from 1 to 10, not "11"; usage: "#),
        ("random 0", "SIZE must be a number from 1 to "),
        ("random 1 2 3", r#""3" is one argument too many; usage: "#),
    ] {
        let error = generate(fire(), arguments).unwrap_err();
        assert!(error.starts_with(message), "{error}");
    }
}

/// If one of these changes, so do the tests of every course that uses the generator.
#[test]
fn generated_inputs_never_change() {
    for (arguments, pinned) in [
        ("random 9 1", 0x3101_0E25_40A1_FA03),
        ("mixed 9 20 1", 0xE01A_D156_B96B_6E56),
        ("thin 30 7", 0x2A8C_7A34_1075_E813),
        ("spiral 20 3", 0xAA23_8ECB_CE12_ADAE),
        ("zigzag 20 3", 0xA197_3C51_4033_A166),
        ("labyrinth 20 3", 0xBA9E_36C1_E4D2_060A),
        ("open 20 3", 0x1B92_7FCC_9068_DA41),
        ("inferno 20 3", 0x7EB5_BA66_6263_5B5D),
    ] {
        assert_eq!(digest(&generate(fire(), arguments).unwrap()), pinned, "{arguments}");
    }
}

#[test]
fn each_mistake_shrinks_to_one_tiny_maze() {
    for mistake in MISTAKES {
        // A search in parallel may well come upon a larger input first.
        for (seed, first_size) in (0..12).zip([1, 1, 15].into_iter().cycle()) {
            let fails =
                |input: &[u8]| solve(input).unwrap() != answers(input, |maze| play(maze, Some(mistake)));
            let found = first_failure(fire(), first_size, seed, fails);
            let [cases, squares, ..] = complexity(&found.input);
            let searched = found.searched;
            let tries = found.tries;
            assert!(
                cases == 1 && squares <= 16 && searched <= 36 && tries <= 300,
                "{mistake:?}, seed {seed}: {cases} cases, {squares} squares, {searched} inputs, {tries} tries"
            );
        }
    }
}

#[test]
fn a_fault_that_needs_two_cases_keeps_two() {
    for seed in 0..12 {
        let found =
            first_failure(fire(), 1, seed, |input| solve(input).unwrap() != answers(input, stale_array()));
        let [cases, squares, ..] = complexity(&found.input);
        assert!(
            cases == 2 && squares <= 100 && found.searched <= 48,
            "seed {seed}: {cases} cases, {squares} squares"
        );
    }
}
