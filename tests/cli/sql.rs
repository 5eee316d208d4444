//! SQL suites: each query gets the mark that its rows deserve, and the later databases stay hidden.

use serde_json::Value;

use crate::support::{Course, assert_has, items, marks, row, verdicts, without_timings};

const MARKER: &str = "8675309";
const SUITE: &str = "reference = 'solutions'\n[[suite]]\nname = 'q'\nframework = 'sql'\n";
const SCHEMA: &str = "CREATE TABLE pets (name TEXT UNIQUE, age INTEGER, kilos REAL, note TEXT);";
const PETS: &str = "INSERT INTO pets VALUES
    ('Ash', 9, 0.1, NULL), ('Bix', 5, 0.2, ''), ('Cob', 5, 0.3, 'x'), ('Dot', 5, 0.6, 'x'), ('Elm', 1, 0.7, 'y');";
const OLD: &str = "SELECT name FROM pets WHERE age > 4";
const COUNT: &str = "SELECT count(*) FROM pets";

fn course(reference: &[&str]) -> Course {
    let course = Course::with_manifest(&format!("{SUITE}files = ['open.sql', 'edge.sql']"));
    let edge = format!("INSERT INTO pets VALUES ('{MARKER}', 4, 1, NULL), ('Zed', 20, 2, 'z');");
    course.write("problems/sum/open.sql", format!("{SCHEMA}{PETS}"));
    course.write("problems/sum/edge.sql", format!("{SCHEMA}{edge}"));
    write_queries(&course, "problems/sum/solutions", reference);
    course
}

fn write_queries(course: &Course, folder: &str, queries: &[&str]) {
    for (number, query) in (1..).zip(queries) {
        course.write(&format!("{folder}/{number}.sql"), query);
    }
}

fn message_of<'a>(report: &'a Value, student: &str, case: usize) -> &'a str {
    items(row(report, student, "sum"), "tests")[case - 1]["message"].as_str().unwrap_or_default()
}

/// Each line has the reference's query, a student's, and its verdict with the start of its message.
#[track_caller]
fn assert_judged(cases: &[(&str, &str, &str)]) -> Course {
    let course = course(&Vec::from_iter(cases.iter().map(|case| case.0)));
    write_queries(&course, "submissions/ada", &Vec::from_iter(cases.iter().map(|case| case.1)));
    let report = course.grade("");
    let verdicts = verdicts(&report, "ada");
    assert_eq!(verdicts.split(' ').count(), cases.len());
    for (index, (verdict, case)) in verdicts.split(' ').zip(cases).enumerate() {
        let judged = format!("{verdict} {}", message_of(&report, "ada", index + 1));
        assert!(judged.starts_with(case.2), "{case:?}\n{judged}");
    }
    course
}

#[test]
fn rows_are_compared_by_value_and_feedback_shows_the_missing_and_the_extra() {
    let course = assert_judged(&[
        (OLD, "SELECT name AS pet FROM pets WHERE age >= 5 ORDER BY name DESC", "AC"),
        (OLD, "SELECT name FROM pets WHERE age < 9", "WA the result has 1 missing row and 1 extra row"),
        (OLD, "SELECT name, age FROM pets WHERE age > 4", "WA the result has 2 columns, and should have 1"),
        ("SELECT age FROM pets", "SELECT DISTINCT age FROM pets", "WA the result has 2 missing rows"),
        ("SELECT age FROM pets", "SELECT age * 1.0 FROM pets", "AC"),
        ("SELECT age FROM pets", "SELECT age || '' FROM pets", "WA"),
        ("SELECT note FROM pets", "SELECT ifnull(note, '') FROM pets", "WA"),
        (
            "SELECT 0.1 + 0.2 + 0.3, 1 UNION SELECT 0.6, 2",
            "SELECT 0.3 + 0.2 + 0.1, 1 UNION SELECT 0.1 + 0.2 + 0.3, 2",
            "AC",
        ),
        ("SELECT 12345678.91", "SELECT 12345678.92", "WA"),
        ("SELECT 9007199254740993", "SELECT 9007199254740992", "WA"),
        ("SELECT x'00ff', 9e999", "SELECT x'00FF', 8e999", "AC"),
        ("SELECT 1 WHERE 0", "SELECT 1, 2 WHERE 0", "WA"),
        ("SELECT 1 WHERE 0", "-- SELECT 1 WHERE 0\n;", "WA the file has no statement"),
        ("SELECT 1 WHERE 0", "", "WA the file has no statement"),
    ]);
    assert_has(&course.read("report/feedback/ada.txt"), &["missing | 'Ash'", "extra   | 'Elm'"]);
}

#[test]
fn order_counts_as_far_as_the_reference_fixes_it() {
    let by_age = "SELECT name FROM pets ORDER BY age DESC -- the oldest first";
    let top = "SELECT name FROM pets ORDER BY age DESC LIMIT 2;";
    let middle = "SELECT name FROM pets ORDER BY age LIMIT 2 OFFSET 1 + 1";
    let listed = "SELECT value FROM json_each('[2, 1]') ORDER BY value";
    assert_judged(&[
        (by_age, "SELECT name FROM pets ORDER BY -age, name", "AC"),
        (by_age, "SELECT name FROM pets ORDER BY -age, name DESC", "AC"),
        (by_age, "SELECT name FROM pets ORDER BY age", "WA the result has the right rows in a wrong order"),
        (top, "SELECT name FROM pets ORDER BY -age, name DESC LIMIT 2", "AC"),
        (top, "SELECT name FROM pets ORDER BY -age, name LIMIT 3", "WA the result has 1 extra row"),
        (top, "SELECT 'Ash' UNION ALL SELECT 'Elm'", "WA the result has 1 missing row and 1 extra row"),
        (middle, "SELECT name FROM pets ORDER BY age, name DESC LIMIT 2, 2", "AC"),
        (middle, "SELECT 'Bix' UNION ALL SELECT 'Bix'", "WA the result has 1 missing row and 1 extra row"),
        (
            "SELECT name FROM pets ORDER BY age LIMIT 1, 1",
            "SELECT max(name) FROM pets WHERE age IN (5, 20)",
            "AC",
        ),
        ("SELECT * FROM (SELECT name FROM pets ORDER BY age)", "SELECT name FROM pets ORDER BY -age", "AC"),
        ("SELECT 'order by', name FROM pets", "SELECT 'order by', name FROM pets ORDER BY name DESC", "AC"),
        ("SELECT 'a' AS x UNION SELECT 'A' ORDER BY x COLLATE NOCASE", "VALUES ('a'), ('A')", "AC"),
        (listed, "VALUES (2), (1)", "WA the result has the right rows in a wrong order"),
    ]);
}

#[test]
fn sort_keys_that_differ_only_by_rounding_error_tie() {
    let from = "FROM (SELECT column1 AS k, column2 AS v \
        FROM (VALUES ('a', 1.1), ('a', 2.2), ('B', 3.3), ('b', 3.3), ('c', 1), ('d', 9e999))) GROUP BY k ORDER BY";
    let query = |order: &str| format!("SELECT k, round(sum(v), 2) AS shown {from} {order}");
    let exact = |order: &str| format!("SELECT k, sum(v) AS total {from} {order}");
    let cases = [
        (query("sum(v) DESC"), query("2 DESC, k"), "AC"),
        (query("sum(v) DESC"), query("sum(v) DESC"), "AC"),
        (query("sum(v) DESC NULLS LAST, k COLLATE BINARY"), query("shown DESC, k"), "AC"),
        (exact("2 DESC LIMIT 2"), query("2 DESC, k LIMIT 2"), "AC"),
        (exact("total"), query("2, k DESC"), "AC"),
        (exact("total"), query("k"), "WA the result has the right rows in a wrong order"),
        (query("shown, k DESC"), query("shown, k"), "WA"),
        (query("sum(v) + (k = 'a') * 1e-9"), query("2, k DESC"), "WA"),
        (query("shown DESC, k"), query("sum(v) DESC, k"), "AC"),
        (query("shown DESC, k LIMIT 2"), query("sum(v) DESC, k LIMIT 2"), "AC"),
        (query("shown DESC, k"), query("sum(v) DESC"), "WA"),
        (exact("total DESC, k"), query("shown DESC, k"), "AC"),
        (exact("total DESC, k"), exact("total DESC, k DESC"), "WA"),
        (exact("total DESC, k"), exact("total DESC"), "WA"),
        (exact("-total"), query("shown DESC, k"), "AC"),
        (query("shown DESC, k"), exact("total * -1.0, k"), "AC"),
    ];
    assert_judged(&Vec::from_iter(cases.iter().map(|(ours, theirs, result)| (&**ours, &**theirs, *result))));
}

#[test]
fn a_union_of_groups_can_be_ordered() {
    let union =
        "SELECT age, count(*) FROM pets GROUP BY age UNION SELECT -age, count(*) FROM pets GROUP BY age";
    let sorted = format!("{union} ORDER BY 1");
    let first = format!("{sorted} LIMIT 2");
    assert_judged(&[
        (&sorted, &sorted, "AC"),
        (&sorted, &format!("{sorted} DESC"), "WA"),
        (&first, &first, "AC"),
        (&first, &format!("SELECT * FROM ({first})"), "AC"),
    ]);
}

#[test]
fn an_order_that_is_right_only_by_chance_is_wrong() {
    let both = "SELECT name FROM pets ORDER BY age DESC, name";
    let top = format!("{both} LIMIT 2");
    let partly = "SELECT name FROM pets ORDER BY age DESC";
    let lacks_key = "WA it needs another sort key";
    assert_judged(&[
        (both, partly, lacks_key),
        (both, "SELECT name FROM pets GROUP BY name ORDER BY max(age) DESC", lacks_key),
        (both, &format!("SELECT * FROM ({partly})"), lacks_key),
        (both, &format!("WITH own AS ({partly}) SELECT * FROM own"), lacks_key),
        (both, &format!("CREATE VIEW own AS {partly}; SELECT * FROM own"), lacks_key),
        (both, &format!("CREATE TEMP VIEW own (x) AS {partly}; SELECT x FROM own"), lacks_key),
        (&top, &format!("{partly} LIMIT 2"), lacks_key),
        (
            "SELECT name FROM pets ORDER BY age = 5 DESC, name LIMIT 1",
            "SELECT name FROM pets ORDER BY age = 5 DESC LIMIT 1",
            lacks_key,
        ),
        ("SELECT name, age FROM pets ORDER BY name", "SELECT name, age FROM pets", lacks_key),
    ]);
}

#[test]
fn an_order_that_comes_from_how_rows_are_stored_is_wrong() {
    let by_kilos = "SELECT kilos FROM pets ORDER BY kilos";
    let both = "SELECT name FROM pets ORDER BY age DESC, name";
    let top = format!("{both} LIMIT 2");
    let ranked = "SELECT name FROM (SELECT *, row_number() OVER (ORDER BY age DESC) AS place FROM pets)";
    let chancy = format!("{ranked} ORDER BY place");
    let joined = "SELECT age, group_concat(name) FROM pets GROUP BY age ORDER BY age LIMIT 2";
    let stored = "WA it relies on how rows are stored";
    assert_judged(&[
        (by_kilos, "SELECT DISTINCT kilos FROM pets", stored),
        (by_kilos, "SELECT kilos FROM pets WHERE age >= (SELECT age FROM pets ORDER BY age LIMIT 1)", stored),
        (by_kilos, "WITH own AS MATERIALIZED (SELECT * FROM pets) SELECT kilos FROM own", stored),
        (both, &chancy, stored),
        (&top, &format!("{ranked} WHERE place <= 2 ORDER BY place"), stored),
        (&top, "SELECT name FROM (SELECT * FROM pets ORDER BY age DESC LIMIT 2) ORDER BY age DESC", stored),
        // A student need be no more careful than the reference.
        (&chancy, &chancy, "AC"),
        (joined, joined, "AC"),
    ]);
}

#[test]
fn a_right_query_stands_where_copies_of_the_tables_cannot_show_anything() {
    let course = Course::with_manifest(&format!("{SUITE}files = ['many.sql']"));
    let script =
        "CREATE TABLE words (word TEXT COLLATE NOCASE); INSERT INTO words VALUES ('a'), ('B'), ('c');
        CREATE TABLE links (id INTEGER PRIMARY KEY);
        WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
        INSERT INTO links SELECT i FROM n;";
    course.write("problems/sum/many.sql", script);
    let first = "SELECT id FROM links ORDER BY id LIMIT 3";
    write_queries(
        &course,
        "problems/sum/solutions",
        &["SELECT word FROM words ORDER BY lower(word)", first, first],
    );
    let needs_index =
        "SELECT id FROM links a WHERE (SELECT max(id) FROM links WHERE id <= a.id) < 4 ORDER BY id";
    let queries =
        ["SELECT word FROM words ORDER BY word", "SELECT id FROM links ORDER BY rowid LIMIT 3", needs_index];
    write_queries(&course, "submissions/ada", &queries);
    assert_eq!(verdicts(&course.grade(""), "ada"), "AC AC AC");
}

#[test]
fn every_way_to_fix_the_order_is_right() {
    let both = "SELECT name, age FROM pets ORDER BY age DESC, name";
    let stored = format!("WITH own AS MATERIALIZED ({both} LIMIT 9) SELECT * FROM own");
    let halves =
        "SELECT name, age FROM pets WHERE age < 5 UNION ALL SELECT name, age FROM pets WHERE age >= 5";
    let ranked = "SELECT name, age, rank() OVER (ORDER BY age DESC, name) AS place FROM pets";
    let joined = "SELECT age, group_concat(name) FROM pets GROUP BY age";
    let any_two = "SELECT name, age FROM pets ORDER BY age DESC LIMIT 2";
    assert_judged(&[
        (both, "SELECT name, age FROM pets ORDER BY -age, name || '' -- done", "AC"),
        (both, "SELECT name, age FROM pets ORDER BY 2 DESC NULLS LAST, 1 LIMIT 99", "AC"),
        (both, &format!("{halves} ORDER BY 2 DESC, name"), "AC"),
        (both, &format!("SELECT * FROM ({both})"), "AC"),
        (both, &stored, "AC"),
        (both, &format!("CREATE VIEW own AS {both}; SELECT * FROM own; DROP VIEW own"), "AC"),
        (both, &format!("CREATE TABLE own AS {both}; SELECT * FROM own"), "AC"),
        (both, &format!("SELECT name, age FROM ({ranked}) ORDER BY place"), "AC"),
        (both, &format!("SELECT name, age FROM pets ORDER BY age; {both}"), "AC"),
        (&format!("{joined} ORDER BY age"), joined, "AC"),
        ("SELECT age FROM pets ORDER BY age, name", "SELECT age FROM pets ORDER BY age", "AC"),
        (&format!("SELECT * FROM ({any_two}) ORDER BY age DESC"), any_two, "AC"),
    ]);
}

#[test]
fn a_change_is_judged_by_the_tables_that_it_leaves() {
    let older = "UPDATE pets SET age = age + 1 WHERE age > 4";
    let view = "CREATE VIEW old AS SELECT name FROM pets WHERE age > 4";
    let stamped = "CREATE TABLE log (at DEFAULT CURRENT_TIMESTAMP); INSERT INTO log DEFAULT VALUES";
    assert_judged(&[
        (older, "BEGIN; UPDATE pets SET age = age + (age > 4); COMMIT; SELECT 1", "AC"),
        (older, "UPDATE pets SET age = age + 1", "WA the table `pets` has 1 missing row and 1 extra row"),
        (older, &format!("BEGIN;\n{older}"), "RTE line 2: the transaction is never committed"),
        (older, &format!("{older};\nCOMMIT;\u{a0}"), "AC"),
        (older, "DROP TABLE pets", "WA the table `pets` is missing"),
        (older, &format!("{older}; CREATE TABLE t (x)"), "WA the table `t` should not be there"),
        (view, "CREATE VIEW Old AS SELECT name FROM pets WHERE age >= 5", "AC"),
        (view, "CREATE VIEW old AS SELECT name FROM pets", "WA the table `old` has 1 extra row"),
        ("DELETE FROM pets WHERE age = 20", "SELECT 1", "WA it is right on open.sql, but not on a hidden"),
        (stamped, "CREATE TABLE log (at); INSERT INTO log VALUES ('2000-01-01 00:00:00')", "AC"),
    ]);
}

#[test]
fn an_error_has_its_line_and_nothing_but_the_database_is_in_reach() {
    assert_judged(&[
        (OLD, "-- one\nSELECT name\nFROM pets\nWHERE (aeg > 4\n AND 1)", "RTE line 4: no such column: aeg"),
        (
            OLD,
            "SELECT 1;\nSELECT name, age,\n  note,\n  , kilos FROM pets",
            "RTE line 4: near \",\": syntax error",
        ),
        (OLD, "SELECT name,\n len(name)\nFROM pets", "RTE line 2: no such function: len"),
        (OLD, "SELECT name\nFROM pets\nWHERE", "RTE line 3: incomplete input"),
        (OLD, "SELECT 1;\nSELECT '\0'", "RTE line 2"),
        (OLD, "ATTACH 'other.db' AS other", "RTE line 1: ATTACH, DETACH and VACUUM are not allowed"),
        (OLD, "VACUUM INTO 'copy.db'", "RTE line 1: ATTACH, DETACH and VACUUM are not allowed"),
        (OLD, "PRAGMA writable_schema = ON", "RTE line 1: PRAGMA writable_schema is not allowed"),
        (
            OLD,
            "DELETE FROM pets WHERE age < 5; SELECT name FROM pets",
            "RTE line 1: this question asks for rows",
        ),
    ]);
}

#[test]
fn a_missing_file_an_endless_query_or_a_drop_costs_that_case_alone() {
    let course = course(&[COUNT; 4]);
    course.write("problems/sum/problem.toml", format!("time_limit = '1s'\n{SUITE}files = ['pets.db']"));
    let script = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.argv[2])";
    let mut python = course.program("python3");
    python.args([
        "-c",
        script,
        "problems/sum/pets.db",
        &format!("PRAGMA journal_mode = WAL; {SCHEMA}{PETS}"),
    ]);
    assert!(python.status().unwrap().success());
    course
        .write("problems/sum/solutions/5.sql", "DELETE FROM pets")
        .write("problems/sum/solutions/6.sql", COUNT);
    // It would end by itself after some minutes.
    let endless =
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1e9) SELECT max(i) FROM n";
    let queries = [COUNT, endless, "DROP TABLE pets", COUNT, "DROP TABLE pets", COUNT];
    write_queries(&course, "submissions/ada", &queries);
    std::fs::remove_file(course.path("submissions/ada/1.sql")).unwrap();
    let report = course.grade("");
    assert_eq!(verdicts(&report, "ada"), "WA TLE RTE AC WA AC");
    assert_eq!(message_of(&report, "ada", 1), "`1.sql` was not handed in");
}

#[test]
fn files_are_read_as_they_were_meant() {
    let accented = "SELECT 'é;\n--', name FROM pets";
    let course = course(&[accented, accented, OLD, OLD]);
    let windows = format!("\u{FEFF}/* one; */\n{accented};\n-- done").replace('\n', "\r\n");
    let several = "PRAGMA foreign_keys = ON; SELECT * FROM pets;; CREATE TABLE t (name);
        CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT 1; END;
        INSERT INTO t SELECT name FROM pets WHERE age > 4; SELECT * FROM t /* never closed";
    course
        .write("submissions/ada/week 3/1.sql", &windows)
        .write(
            "submissions/ada/week 3/2.SQL",
            Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes)),
        )
        .write("submissions/ada/week 3/3 (1).sql", several)
        .write("submissions/ada/week 3/4.sql", OLD)
        .write("submissions/ada/week 3/open.sql", SCHEMA);
    write_queries(&course, "submissions/bo", &[accented, accented, OLD, COUNT]);
    let report = course.grade("");
    assert_eq!(marks(&report), ["ada/sum=AC:100", "bo/sum=WA:75"]);
    let feedback = course.read("report/feedback/bo.txt");
    assert!(!feedback.contains("was graded, not"), "{feedback}");
}

#[test]
fn questions_whose_names_look_like_versions_are_all_graded() {
    let course = course(&[]);
    for name in ["pets.sql", "pets_old.sql", "pets_new.sql", "pets 2.sql"] {
        course
            .write(&format!("problems/sum/solutions/{name}"), OLD)
            .write(&format!("submissions/ada/{name}"), OLD);
    }
    assert_eq!(verdicts(&course.grade(""), "ada"), "AC AC AC AC");
}

#[test]
fn later_databases_and_the_reference_reach_neither_feedback_nor_the_handout() {
    let reference = format!("SELECT name AS n{MARKER} FROM pets WHERE age > 4");
    let fails_later = "SELECT json_extract('{}', iif(age = 4, name, '$.a')) FROM pets";
    let course = course(&[&reference, &reference, "SELECT NULL FROM pets", &reference]);
    write_queries(&course, "submissions/ada", &[OLD, OLD, "SELECT NULL FROM pets", OLD]);
    write_queries(
        &course,
        "submissions/bo",
        &["SELECT name FROM pets WHERE age >= 4", OLD, fails_later, COUNT],
    );
    let report = course.grade("");
    assert_eq!(verdicts(&report, "bo"), "WA AC RTE WA");
    assert_has(message_of(&report, "bo", 3), &["on edge.sql", MARKER]);
    assert_has(&course.read("report/feedback/bo.txt"), &["right on open.sql, but not on a hidden database"]);
    course.run("export feedback-html").exits(0);
    course.run("handout").exits(0);
    for folder in ["report/feedback", "report/export", "report/handout"] {
        for (name, text) in course.texts_below(folder) {
            assert!(
                ![MARKER, "Zed", "edge.sql"].iter().any(|secret| text.contains(secret)),
                "{name}\n{text}"
            );
        }
    }
    assert_has(&course.read("report/handout/open.sql"), &["Ash"]);
    course.run_in("report/handout", "check ../../submissions/ada").exits(0).says(&["on other data"]);
    course.run_in("report/handout", "check ../../submissions/bo").exits(1).says(&["missing | 'Ash'"]);

    let manifest = course.read("problems/sum/problem.toml");
    for secret in ["edge.sql", "solutions"] {
        course.write("problems/sum/problem.toml", format!("starter = '{secret}'\n{manifest}"));
        course.run("handout --out other").exits(2).says(&["nothing was written"]);
    }
}

#[test]
fn a_reference_without_one_answer_leaves_the_mark_unknown() {
    let fails_later = "SELECT json_extract('{}', iif(age = 4, name, '$.a')) FROM pets";
    let reference =
        [OLD, "SELECT random()", "SELECT date('now')", "CREATE INDEX i ON pets (age)", fails_later];
    let course = course(&reference);
    write_queries(&course, "submissions/ada", &reference);
    let report = course.run("grade --json").json();
    assert_eq!(verdicts(&report, "ada"), "AC JE JE JE JE");
    assert_has(message_of(&report, "ada", 2), &["by chance or by the clock"]);
    assert_has(message_of(&report, "ada", 4), &["nothing can be compared"]);
    assert!(!course.read("report/feedback/ada.txt").contains(MARKER));
    course.run("verify --out checked").exits(1);
}

#[test]
fn mistakes_in_the_table_are_named() {
    let course = course(&[OLD]);
    for (rest, words) in [
        ("", "this suite has no database"),
        ("files = ['open.sql']\nrun = 'x'", "sql has no use for `run`"),
        ("files = ['open.sql']\nweights = { 7 = 2 }", "matches no case"),
    ] {
        course.write("problems/sum/problem.toml", format!("time_limit = '5s'\n{SUITE}{rest}"));
        course.run("verify").exits(2).says(&[words]);
    }
}

#[test]
fn a_new_database_or_reference_is_graded_anew_and_shards_agree() {
    let course = course(&[OLD, COUNT]);
    let manifest = course.read("problems/sum/problem.toml");
    course.write("problems/sum/problem.toml", format!("{manifest}\nweights = {{ 2 = 3 }}"));
    write_queries(&course, "submissions/ada", &[OLD, COUNT]);
    write_queries(&course, "submissions/bo", &["SELECT name FROM pets WHERE age >= 4", COUNT]);
    let whole = course.grade("");
    assert_eq!(marks(&whole), ["ada/sum=AC:100", "bo/sum=WA:75"]);
    course.run("grade --shard 1/2 --out one").exits(0);
    course.run("grade --shard 2/2 --out two").exits(0);
    course.run("merge one two --out merged").exits(0);
    assert_eq!(without_timings(course.report("merged"))["results"], without_timings(whole)["results"]);
    course.write("problems/sum/edge.sql", SCHEMA);
    assert_eq!(marks(&course.grade("")), ["ada/sum=AC:100", "bo/sum=AC:100"]);
    course.write("problems/sum/solutions/2.sql", OLD);
    assert_eq!(marks(&course.grade("")), ["ada/sum=WA:25", "bo/sum=WA:25"]);
}

#[test]
fn a_sql_file_stays_data_to_another_problem() {
    let course = course(&[OLD]);
    course.write("problems/echo/problem.toml", "time_limit = '5s'").add_test("echo", "1", "", "kept");
    course
        .write("submissions/ada/sum/1.sql", OLD)
        .write("submissions/ada/echo/main.py", "print(open('echo.sql').read())")
        .write("submissions/ada/echo/echo.sql", "kept")
        .write("submissions/bo/echo/echo.sql", "kept");
    let report = course.grade("");
    assert_eq!(marks(&report)[..2], ["ada/echo=AC:100", "ada/sum=AC:100"]);
    assert_eq!(row(&report, "bo", "echo")["score"], 0);
}

#[test]
fn the_bundled_assignment_shows_each_kind_of_failure() {
    let course = Course::example();
    assert_eq!(
        marks(&course.grade("coursework/sql/problems coursework/sql/submissions")),
        [
            "ada-quill/ferries=AC:100",
            "bo-tinker/ferries=WA:50",
            "cleo-marsh/ferries=WA:25",
            "dov-pepper/ferries=WA:0"
        ]
    );
    course.run("verify coursework/sql/problems --out checked").exits(0);
}

#[test]
fn a_default_of_now_is_the_same_in_every_run() {
    let course = course(&["INSERT INTO log DEFAULT VALUES"]);
    for name in ["open", "edge"] {
        course.write(&format!("problems/sum/{name}.sql"), "CREATE TABLE log (at DEFAULT (datetime('now')));");
    }
    write_queries(&course, "submissions/ada", &["INSERT INTO log VALUES ('2000-01-01 00:00:00')"]);
    assert_eq!(verdicts(&course.grade(""), "ada"), "AC");
}

#[test]
fn a_reference_that_may_mean_two_things_and_a_database_that_is_open_mark_nobody() {
    let course = course(&[&format!("CREATE VIEW old AS {OLD}; SELECT * FROM old")]);
    write_queries(&course, "submissions/ada", &[OLD]);
    assert_has(message_of(&course.run("grade --json").json(), "ada", 1), &["CREATE TEMP"]);
    write_queries(&course, "problems/sum/solutions", &[OLD]);
    course.write("problems/sum/open.sql-wal", "changes");
    assert_has(message_of(&course.run("grade --json").json(), "ada", 1), &["open.sql-wal"]);
}

#[test]
fn a_file_with_a_wrong_name_among_right_ones_is_named() {
    let course = course(&[OLD, COUNT]);
    course.write("submissions/ada/1.sql", OLD).write("submissions/ada/q2.sql", COUNT);
    assert_eq!(verdicts(&course.grade(""), "ada"), "AC WA");
    assert_has(&course.read("report/feedback/ada.txt"), &["q2.sql"]);
}
