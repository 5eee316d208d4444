//! `prompts`: a program runs at a terminal, and what it asks does not decide its mark.

use crate::handout::assert_check_agrees;
use crate::processes::Account;
use crate::sandbox::levels;
use crate::support::{Course, assert_has, items, marks, message, needs, row, verdicts};

const ASKS: &str = "a = int(input('First: '))\nb = int(input('Second? '))\nprint(a + b)\n";

fn course(prompts: &str) -> Course {
    let course = Course::with_manifest(&format!("prompts = '{prompts}'\n"));
    course.add_test("sum", "sample/1", "1\n2\n", "3\n");
    // The answer is the last line typed, so it could be taken for the echo.
    course.add_test("sum", "secret/zero", "0\n7777", "7777\n");
    course
}

/// They read a line, a token or everything at once, or wait with poll, select or epoll.
#[rustfmt::skip]
const PROGRAMS: &[(&str, &str)] = &[
    ("token.c", r#"#include <stdio.h>
int main(void) { int a, b; printf("a: "); scanf("%d", &a); printf("b: "); scanf("%d", &b); printf("%d\n", a + b); }"#),
    ("secret.c", r#"#include <stdio.h>
#include <termios.h>
int main(void) { int a, b; struct termios t; tcgetattr(0, &t); t.c_lflag &= ~ECHO; printf("a: "); scanf("%d", &a);
  if (tcsetattr(0, TCSAFLUSH, &t)) return 1; printf("pin: "); scanf("%d", &b); printf("%d\n", a + b); }"#),
    ("token.cpp", r#"#include <iostream>
int main() { int sum = 0, n; while (std::cout << "Next: ", std::cin >> n) sum += n; std::cout << sum << "\n"; }"#),
    ("line.py", ASKS),
    ("editor.py", "import readline\nprint('\\x1b[2J\\x1b[1m%d\\x1b[0m' % (int(input('a> ')) + int(input('b> '))))"),
    ("whole.py", "print(sum(map(int, open('/dev/stdin').read().split())))"),
    ("selects.py", "import os, select\ndef ask():\n    print('n: ', end='', flush=True)\n    select.select([0], [], [])\n    return int(os.read(0, 99))\nprint(ask() + ask())"),
    ("polls.py", "import os, select\np = select.poll()\np.register(0, select.POLLIN)\nprint(sum(p.poll() and int(os.read(0, 99)) for _ in 'ab'))"),
    ("Token.java", r#"public class Token { public static void main(String[] args) { var in = new java.util.Scanner(System.in);
  System.out.print("a: "); int a = in.nextInt(); System.out.print("b: "); System.out.println(a + in.nextInt()); } }"#),
    ("line.rs", r#"use std::io::*;
fn ask() -> i32 { print!("n: "); stdout().flush().unwrap(); stdin().lines().next().unwrap().unwrap().parse().unwrap() }
fn main() { let sum = ask() + ask(); println!("{}", sum); }"#),
    ("editor.js", "const lines = require('readline').createInterface({ input: process.stdin, output: process.stdout });
lines.question('a: ', (a) => lines.question('b: ', (b) => { console.log(+a + +b); lines.close(); }));"),
    ("whole.js", "console.log(require('fs').readFileSync('/dev/stdin', 'utf8').split(/\\s+/).reduce((sum, n) => sum + +n, 0));"),
    ("token.go", "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Print(\"a: \"); fmt.Scan(&a); fmt.Print(\"b: \"); fmt.Scan(&b); fmt.Println(a + b) }"),
    ("line.rb", "print 'a: '\na = gets.to_i\nprint 'b: '\nputs a + gets.to_i"),
    ("line.php", "<?php echo 'a: '; $a = fgets(STDIN); echo 'b: '; $b = fgets(STDIN); echo $a + $b, \"\\n\";"),
    ("line", "#!/bin/sh\nprintf 'a: '; read a; printf 'b: '; b=$(head -n 1); echo $((a + b))\n"),
];

#[test]
#[ignore = "needs both sandbox levels, and the toolchains"]
fn every_language_may_prompt_at_both_levels() {
    needs(&["gcc", "g++", "python3", "java", "rustc", "node", "go", "ruby", "php"]);
    let course = course("ignore");
    for (position, (name, source)) in PROGRAMS.iter().enumerate() {
        course.write(&format!("submissions/s{position}/{name}"), source);
    }
    for level in levels() {
        let report = course.grade(&format!("--sandbox {level}"));
        for (position, (name, _)) in PROGRAMS.iter().enumerate() {
            let row = row(&report, &format!("s{position}"), "sum");
            assert_eq!(row["verdict"], "AC", "{name} under {level}: {row}");
        }
    }
}

#[test]
#[ignore = "needs python3"]
fn a_whole_line_is_a_prompt_only_under_ignore_all() {
    for (prompts, of_bo) in [("ignore", "WA:0"), ("ignore_all", "AC:100")] {
        let course = Course::with_manifest(&format!(
            "prompts = '{prompts}'\nreference = 'steps.py'\n[[test]]\nname = 'sample/1'\nstdin = '2'"
        ));
        let draws = |prompt: &str, more: u8| {
            format!(
                "n = int(input('{prompt}'))\nfor i in range(1, n + 1): print(' ' * (n - i + {more}) + '#' * i)"
            )
        };
        course.write("problems/sum/steps.py", draws("Height: ", 0));
        course.write("submissions/ada/sum.py", draws("Rows?", 0));
        course.write("submissions/bo/sum.py", draws("Height?\\n", 0));
        course.write("submissions/cy/sum.py", draws("Height:", 1));
        assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", &format!("bo/sum={of_bo}"), "cy/sum=PE:0"]);
    }
}

#[test]
#[ignore = "needs python3"]
fn feedback_shows_the_exchange_of_a_visible_test_alone() {
    let course = course("ignore");
    course.write("submissions/ada/sum.py", ASKS.replace('+', "*"));
    let report = course.grade("");
    let run = &items(row(&report, "ada", "sum"), "tests")[0];
    assert_eq!(run["detail"]["exchange"], "First: «1»\nSecond? «2»\n2\n");
    let feedback = course.read("report/feedback/ada.txt");
    assert_has(&feedback, &["First: «1»", "Second? «2»"]);
    assert!(!feedback.contains("7777"), "{feedback}");
}

#[test]
#[ignore = "needs python3"]
fn ending_before_the_last_line_is_wrong_unless_the_reference_does() {
    let course = Course::with_manifest("prompts = 'ignore'\n");
    course.add_test("sum", "sample/1", "1\n2\nquit\n", "3\n").add_test(
        "sum",
        "sample/2",
        "1\n2\n\n \n",
        "3\n",
    );
    course.write("submissions/ada/sum.py", ASKS);
    let report = course.grade("");
    assert_eq!(verdicts(&report, "ada"), "WA AC");
    assert_has(message(&report, "ada"), &["1 line of the input still to be typed"]);

    course.write("problems/sum/right.py", ASKS);
    course.write(
        "problems/sum/problem.toml",
        "time_limit = '5s'\nprompts = 'ignore_all'\nreference = 'right.py'",
    );
    course.write("submissions/bo/sum.py", ASKS.replace('+', "-"));
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", "bo/sum=WA:0"]);
    assert_eq!(assert_check_agrees(course, ["problems", "submissions"], "", Account::Ordinary), 4);
}

#[test]
#[ignore = "needs python3"]
fn a_pause_a_long_line_and_control_keys_change_nothing() {
    let course = Course::with_manifest("[[test]]\nname = 'sample/1'\nprompts = 'ignore'");
    course.add_test(
        "sum",
        "sample/1",
        &format!("{}\n\u{3}\u{13}\u{15}\u{7f}é\n", "x".repeat(20_000)),
        "20000\n5\n",
    );
    let source = "import time\ndef ask():\n    print('Wait', end='', flush=True)\n    time.sleep(0.2)\n    \
                  print(len(input(' now: ')))\nask()\nask()";
    course.write("submissions/ada/sum.py", source);
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100"]);
}

#[test]
#[ignore = "needs python3"]
fn the_limits_hold_at_a_terminal() {
    let course = Course::new();
    course
        .write("problems/sum/problem.toml", "time_limit = '0.5s'\noutput_limit = '1MB'\nprompts = 'ignore'");
    course.add_test("sum", "sample/1", "1\n2\n", "3\n");
    course.write("submissions/ada/sum.py", "for _ in range(10**6): print('x' * 99, end='')");
    course.write("submissions/bo/sum.py", "import sys\nfor _ in range(10**6): sys.stdin.readline()");
    course.write("submissions/cy/sum.py", format!("{ASKS}input('Press Enter')"));
    let report = course.grade("");
    assert_eq!(marks(&report), ["ada/sum=OLE:0", "bo/sum=TLE:0", "cy/sum=RTE:0"]);
    assert_has(message(&report, "cy"), &["EOFError"]);
}

#[test]
#[ignore = "needs python3"]
fn the_teacher_is_told_of_the_key_and_where_it_cannot_work() {
    let course = Course::with_manifest("");
    course.add_test("sum", "sample/1", "1\n2\n", "3\n").write("submissions/ada/sum.py", ASKS);
    course.run("grade").exits(0).says(&["`prompts = \"ignore\"`"]);
    course.write("problems/sum/problem.toml", "time_limit = '1s'\nprompts = 'ignore'\ninput_file = 'in.txt'");
    course.run("grade").exits(2).says(&["nothing is typed"]);
}

#[test]
#[ignore = "needs python3"]
fn a_pause_at_the_end_and_colours_in_the_answer_cost_nothing() {
    let course = Course::with_manifest("prompts = 'ignore_all'\n");
    course.add_test("sum", "sample/1", "1\n2\n\n", "\u{1b}[1m3\u{1b}[0m\n");
    course.write("submissions/ada/sum.py", format!("{ASKS}input('Press Enter')"));
    course.write(
        "submissions/bo/sum.py",
        "print('Numbers?')\nprint(sum(map(int, iter(lambda: input('More?\\n'), ''))))",
    );
    course.write("submissions/cy/sum.py", "print(int(input()) + int(input()), end='')\ninput()");
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", "bo/sum=AC:100", "cy/sum=WA:0"]);
    assert_has(&course.read("report/feedback/cy.txt").replace("\n ", ""), &["line break"]);
}

#[test]
#[ignore = "needs python3"]
fn the_teacher_is_warned_of_answers_that_lost_their_results() {
    let course = Course::with_manifest(
        "prompts = 'ignore_all'\nreference = 'menu.py'\n[[test]]\nname = 'a'\nstdin = \"1\\nq\"\n\
         [[test]]\nname = 'b'\nstdin = \"2\\nq\"\nshell = './sum | cat'",
    );
    let menu = "for n in iter(input, 'q'): print(n * 2)\nprint('Bye')";
    course.write("problems/sum/menu.py", menu).write("submissions/ada/sum.py", menu);
    course.run("grade").exits(0).says(&["have a redirection or a pipe"]);
    course
        .write("problems/sum/problem.toml", course.read("problems/sum/problem.toml").replace("shell =", "#"));
    course.run("grade").exits(0).says(&["all have the same answer"]);
}

#[test]
#[ignore = "needs python3"]
fn a_test_that_audit_writes_is_typed_like_those_that_it_came_from() {
    let test = |name, input| format!("[[test]]\nname = '{name}'\nprompts = 'ignore'\nstdin = \"{input}\"\n");
    let course = Course::with_manifest(&format!(
        "reference = 'max.py'\n{}{}",
        test("a", "5\\n2\\n"),
        test("b", "9\\n1\\n")
    ));
    let largest = ASKS.replace("a + b", "max(a, b)");
    course
        .write("problems/sum/max.py", &largest)
        .write("submissions/ada/sum.py", largest.replace("First", "One"));
    course.write("submissions/bo/sum.py", ASKS.replace("a + b", "a"));
    course.run("audit --write");
    let report = course.grade("");
    assert_eq!([verdicts(&report, "ada"), verdicts(&report, "bo")], ["AC AC AC", "AC WA AC"]);
}
