use std::collections::HashSet;

use super::*;

fn stdin(tests: &[&str]) -> Vec<Input> {
    tests.iter().map(|text| Input { args: Vec::new(), text: (*text).into() }).collect()
}

/// The distinct new inputs among 600 draws. `solve` stands for the reference.
fn drawn_with(tests: &[Input], solve: impl Fn(&Input) -> String) -> Vec<Input> {
    let is_keyword = |word: &str| ["push", "pop", "add", "sub"].contains(&word);
    let variations = Variations::of(tests, &is_keyword, &|test, input| solve(input) == solve(&tests[test]));
    let mut rng = Rng::new(&[1]);
    let all = (0..600).filter_map(|_| variations.draw(&mut rng)).map(|varied| varied.input);
    all.unique().filter(|input| !tests.contains(input)).collect()
}

/// For a problem in which every value's place matters.
fn drawn(tests: &[&str]) -> Vec<String> {
    let all = drawn_with(&stdin(tests), |input| input.text.clone());
    assert!(all.len() >= 10, "only {all:?}");
    all.into_iter().map(|input| input.text).collect()
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().map(|word| word.parse().unwrap()).collect()
}

fn rows(text: &str) -> Vec<Vec<i64>> {
    text.lines().map(numbers).collect()
}

#[track_caller]
fn assert_all(inputs: &[String], is_valid: impl Fn(&str) -> bool) {
    assert_eq!(inputs.iter().find(|input| !is_valid(input)), None);
}

#[test]
fn a_line_is_written_as_it_was_read() {
    let values = |text: &str| {
        let line = Line::parse(text);
        assert_eq!(line.to_string(), text);
        line.values.into_iter().map(|value| value.text).join("|")
    };
    assert_eq!(values(" -1\t2.50, 9 - 3 2024-01-05 "), "-1|2.50|9|3|2024|01|05");
    assert_eq!(values("--count=3 -n \"olá was-saw\" a.txt."), "3|olá|was|saw|a.txt");
}

#[test]
fn numbers_share_a_range_only_if_they_can_change_places() {
    let tests = stdin(&["1 5 3\n", "2 9 4\n"]);
    let largest = drawn_with(&tests, |input| format!("{:?}", numbers(&input.text).iter().max()));
    let largest = largest.into_iter().map(|input| input.text).collect_vec();
    assert_all(&largest, |text| numbers(text).iter().all(|number| (1..=9).contains(number)));
    assert!(largest.iter().any(|text| matches!(numbers(text)[..], [a, b, c] if a == b && b > c)));

    let times = drawn(&["23:05\n", "07:59\n", "12:00\n"]);
    assert_all(&times, |text| text.len() == 6 && ("07".."24").contains(&&text[..2]) && &text[3..5] < "60");
}

#[test]
fn a_count_still_counts_what_follows() {
    let on_one_line = drawn(&["3 1.5 2.7 3", "5 6.8 2 1 0 -1"]);
    assert_all(&on_one_line, |text| {
        text[..1] == (text.split(' ').count() - 1).to_string() && !text.ends_with('\n')
    });
    assert!(on_one_line.iter().any(|text| text.starts_with("4 ")));

    let down = drawn(&["2\n50\n7\n", "4\n1\n9\n3\n20\n"]);
    assert_all(&down, |text| numbers(text)[0] == text.lines().count() as i64 - 1);

    let cases = drawn(&["2\n3\n4 1 9\n1\n7\n", "3\n2\n5 5\n4\n8 2 6 1\n2\n1 3\n"]);
    assert_all(&cases, |text| {
        let rows = rows(text);
        rows[0][0] * 2 + 1 == rows.len() as i64
            && rows[1..].chunks(2).all(|case| case[0] == [case[1].len() as i64])
    });
}

#[test]
fn a_number_that_may_count_in_an_unknown_way_stays_with_its_list() {
    let pairs = drawn(&["1\n70 3\n", "3\n10 2 35 4 5 60\n"]);
    assert_all(&pairs, |text| rows(text)[0][0] * 2 == rows(text)[1].len() as i64);
    let gaps = drawn(&["2\n40\n", "4\n10\n90\n30\n"]);
    assert_all(&gaps, |text| numbers(text)[0] == text.lines().count() as i64);
}

#[test]
fn a_grid_keeps_its_size_its_walls_and_its_one_start() {
    let mazes = drawn(&["4 4\n####\n#J.#\n#.F#\n####\n", "3 6\n######\n#F.FJ#\n######\n"]);
    assert_all(&mazes, |text| {
        let (size, grid) = text.split_once('\n').unwrap();
        let is_row =
            |row: &str| row.len() as i64 == numbers(size)[1] && row.starts_with('#') && row.ends_with('#');
        grid.lines().count() as i64 == numbers(size)[0]
            && grid.lines().all(is_row)
            && grid.matches('J').count() == 1
    });
    assert!(mazes.iter().any(|text| text.starts_with("3 5\n")));
    let squares = drawn(&["2 2\n.x\nx.\n", "3 3\n..x\nxx.\n...\n"]);
    assert_all(&squares, |text| {
        text.lines().skip(1).all(|row| text.starts_with(&format!("{0} {0}\n", row.len())))
    });
    for without_size in [["..x\nx..\n", "x.x.\n..x.\nxx..\n"], ["abc\ncab\n", "abba\ncccc\nbaca\n"]] {
        assert_all(&drawn(&without_size), |text| text.lines().map(str::len).all_equal());
    }
}

#[test]
fn order_bounds_and_an_end_marker_stay() {
    let queries = drawn(&["4 2\n1 5 8 20\n1 3\n2 4\n", "6 1\n2 3 7 9 11 30\n3 6\n"]);
    assert_all(&queries, |text| {
        let rows = rows(text);
        rows[1].is_sorted_by(|a, b| a < b)
            && rows[2..].iter().all(|query| query[0] <= query[1] && query[1] <= rows[0][0])
    });
    let ended = drawn(&["50\n31\n80\n0\n", "70\n0\n", "-40\n60\n0\n"]);
    assert_all(&ended, |text| {
        numbers(text).iter().position(|number| *number == 0) == Some(text.lines().count() - 1)
    });
    let orders = drawn(&["3\n2 3 1\n", "5\n1 5 2 4 3\n"]);
    assert_all(&orders, |text| rows(text)[1].iter().copied().sorted().eq(1..=rows(text)[0][0]));
}

#[test]
fn a_sorted_list_is_shuffled_if_the_answer_is_the_same_backwards() {
    let sum = |input: &Input| numbers(&input.text).iter().sum::<i64>().to_string();
    let all = drawn_with(&stdin(&["3\n1 2 3\n"]), sum);
    assert!(["3\n3 1 2\n", "3\n2 2 1\n"].iter().all(|text| all.iter().any(|input| input.text == *text)));
}

#[test]
fn text_keeps_its_characters_its_commands_and_its_brackets() {
    let tests = ["oLa adeus\n", "abccba\n", "Hello world!\n"];
    let letters: HashSet<_> = tests.concat().chars().collect();
    assert_all(&drawn(&tests), |text| {
        text.len() <= 13 && text.chars().all(|letter| letters.contains(&letter))
    });
    assert_all(&drawn(&["101\n", "11000\n", "1\n"]), |text| {
        text.starts_with('1') && text.trim_matches(['0', '1']) == "\n"
    });
    let commands = drawn(&["push 30\npush 70\npop\n", "push 50\npop\n"]);
    assert_all(&commands, |text| {
        text.lines().all(|line| line == "pop" || numbers(&line.replacen("push ", "", 1)).len() == 1)
    });
    assert_all(&drawn(&["(10 + 20) * 30\n", "40 - 50\n"]), |text| {
        text.matches('(').count() == text.matches(')').count()
    });
}

#[test]
fn tables_menus_pairs_and_graphs_keep_what_all_their_tests_have() {
    let tables = drawn(&["name,age\nAnn Lee,200\nBob,310\n", "name,age\nCy,190\nDi Fox,400\nEve,250\n"]);
    assert_all(&tables, |text| {
        text.starts_with("name,age\n") && text.lines().all(|line| line.matches(',').count() == 1)
    });
    let menus = drawn(&["1 50\n2 20\n3\n4\n", "3\n1 10\n1 70\n2 5\n3\n4\n"]);
    assert_all(&menus, |text| {
        text.ends_with("\n4\n") && rows(text).iter().all(|row| (row[0] < 3) == (row.len() == 2))
    });
    let pairs = drawn(&["GATTACA\nGACTATA\n", "ACG\nTTG\n", "AAAAC\nCAAGT\n"]);
    assert_all(&pairs, |text| text.lines().map(str::len).all_equal());
    let stacks = drawn(&["4\nput 30\nput 50\nget\ntop\n", "3\nput 90\ntop\nget\n"]);
    assert_all(&stacks, |text| {
        text.lines().skip(1).all(|line| line.starts_with("put ") || ["get", "top"].contains(&line))
    });
    let graphs = drawn(&["3 2\n1 2\n3 2\n", "5 3\n4 1\n2 5\n1 3\n"]);
    assert_all(&graphs, |text| rows(text)[1..].iter().all(|edge| edge[0] != edge[1]));
    let sums = drawn(&["2\n1 2\n3 4\n5 6\n7 8\n", "3\n1 0 0\n0 1 0\n0 0 1\n9 8 7\n6 5 4\n3 2 1\n"]);
    assert_all(&sums, |text| {
        let size = rows(text)[0][0] as usize;
        rows(text).len() == 2 * size + 1 && rows(text)[1..].iter().all(|row| row.len() == size)
    });
}

#[test]
fn arguments_are_varied_but_options_and_files_are_not() {
    let test = |line: &str| Input { args: line.split(' ').map(String::from).collect(), text: String::new() };
    let all =
        drawn_with(&["-n add 10 a.txt", "-n sub 40 b.txt", "--help"].map(test), |input| input.args.join(" "));
    assert!(all.len() > 20);
    for Input { args, text } in &all {
        let [option, command, number, file] = &args[..] else { panic!("{args:?}") };
        assert!(
            option == "-n" && ["add", "sub"].contains(&&**command) && ["a.txt", "b.txt"].contains(&&**file)
        );
        assert!((10..=40).contains(&numbers(number)[0]) && text.is_empty());
    }
}

#[test]
fn any_tests_can_be_varied_and_made_smaller() {
    let pieces = [
        "0", "1", "2", "3", "-1", "2.5", "007", "ab", "é", " ", " ", "\n", "\n", "\n", "#", ".", "(", "-",
        "\t",
    ];
    for seed in 0..300 {
        let rng = &mut Rng::new(&[seed]);
        let text = |rng: &mut Rng| (0..rng.below(16)).filter_map(|_| rng.pick(&pieces)).collect::<String>();
        let test = |rng: &mut Rng| Input {
            args: Vec::from_iter((seed % 4 == 0).then(|| text(rng))),
            text: text(rng),
        };
        let tests = (0..rng.range(1..=3)).map(|_| test(rng)).collect_vec();
        let variations = Variations::of(&tests, &|_| false, &|_, _| seed % 2 == 0);
        let Some(varied) = (0..10).filter_map(|_| variations.draw(rng)).last() else { continue };
        let is_seen = |letter: char| {
            letter.is_ascii_digit()
                || tests.iter().any(|test| test.text.contains(letter) || test.args.concat().contains(letter))
        };
        assert!(varied.input.text.replace('\n', "").chars().all(is_seen), "{tests:?} {:?}", varied.input);
        if seed % 10 == 0 {
            assert!(
                variations.smaller(&varied, rng).iter().all(|own| own.input.size() < varied.input.size())
            );
        }
    }
}
