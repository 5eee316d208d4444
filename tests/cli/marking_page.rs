//! The marking page in real browsers, by keyboard alone.

use std::collections::BTreeSet;
use std::fs;

use crate::browser::Browser;
use crate::marking_page_support::{MarkingPage, Served, exported, graded_class, hand_in};
use crate::support::{Course, assert_has};

/// Each student's last line. Ada and Gus hand in the same code, and Cyd, Dee and Eve make the same mistake.
const CLASS: [(&str, &str); 7] = [
    ("ada", "echo $((a + b))"),
    ("ben", "echo $((b + a)) # <img src=x onerror=alert(1)>"),
    ("cyd", "echo $((a - b))"),
    ("dee", "echo $((-b + a))"),
    ("eve", "c=$((a - b)); echo $c"),
    ("fay", "echo $((a * b))"),
    ("gus", "echo $((a + b))"),
];

macro_rules! in_both_browsers {
    ($($name:ident,)*) => {$(
        mod $name {
            #[test]
            #[ignore = "needs Chromium"]
            fn in_chromium() {
                super::$name(super::Browser::blank);
            }

            #[test]
            #[ignore = "needs Firefox"]
            fn in_firefox() {
                super::$name(super::Browser::firefox);
            }
        }
    )*};
}

in_both_browsers! {
    two_markers_mark_a_class,
    an_item_goes_to_a_group_and_is_offered_to_a_late_member,
    every_step_is_undone_and_redone,
    a_conflict_is_shown_and_settled,
    quick_keys_count_in_order_and_a_stopped_command_shows,
    hidden_names_are_nowhere_on_the_page,
    a_message_never_turns_typing_into_keys,
    a_colleagues_words_are_never_overwritten,
    done_keeps_the_zero_of_a_student_who_handed_in_nothing,
}

fn two_markers_mark_a_class(start: fn() -> Browser) {
    let course = graded_class(&CLASS);
    let servers = ["--as ann --share 1/2", "--as bob --share 2/2"]
        .map(|own| Served::start(&course, &format!("-a hw {own}")));
    let [mut ann, mut bob] = servers.each_ref().map(|served| MarkingPage::open(start(), served));

    // Making an item gives it, so each marker takes theirs back.
    ann.new_item("Names say nothing", "-2");
    ann.press("1");
    bob.wait_for("#rubric", "Names say nothing");
    bob.new_item("No comments", "-0.5");
    bob.press("2");
    ann.wait_for("#rubric", "No comments");
    let mut marked = BTreeSet::new();
    for page in [&mut ann, &mut bob] {
        for _ in page.browser.texts("#students a") {
            let student = page.student();
            match student.as_str() {
                "ada" | "fay" => page.press("1 d"),
                "ben" => page.press("2 d"),
                "cyd" => page.press("j j j 1 2 d"),
                _ => page.press("d"),
            }
            assert!(marked.insert(student));
        }
    }
    assert_eq!(marked.len(), CLASS.len());
    let marks = |ada: f64, cyd: &str, fay: f64| {
        let ada = format!("ada 100 {ada}");
        let cyd = format!("cyd {cyd}");
        let fay = format!("fay 0 {fay}");
        [&ada, "ben 100 19.5", &cyd, "dee 33.33 20", "eve 33.33 20", &fay, "gus 100 20"].map(String::from)
    };
    assert_eq!(exported(&course), marks(20.0 - 2.0, &format!("33.33 {}", 20.0 - 2.0 - 0.5), 20.0 - 2.0));

    bob.press("e 1");
    bob.wait_for("#form", "Change the item");
    assert_eq!(bob.browser.texts("#holders a"), ["ada", "cyd", "fay"]);
    bob.browser.enter("-5");
    bob.press("Enter");
    ann.wait_for("#rubric", "−5");
    assert_eq!(exported(&course), marks(20.0 - 5.0, &format!("33.33 {}", 20.0 - 5.0 - 0.5), 20.0 - 5.0));

    let page = if ann.browser.text("#students").contains("cyd") { &mut ann } else { &mut bob };
    page.find("cyd");
    hand_in(&course, "cyd", "echo $((a - b)) > /dev/null\necho $((a + b))");
    course.grade("-a hw");
    page.wait_for("#form", "This student's work has changed");
    page.press("Enter");
    page.wait_for("#banners", "2 lines added, 1 removed");
    assert_eq!(page.browser.texts(".removed"), ["echo $((a - b))"]);
    assert_eq!(exported(&course), marks(15.0, "100 ?", 15.0));
    page.press("y");
    assert_eq!(page.score(), "14.5 of 20");
    page.press("u");
    assert_eq!(page.score(), "? of 20");
    page.press("r");
    drop(servers);
    assert_eq!(exported(&course), marks(15.0, "100 14.5", 15.0));
}

fn on_sum(course: &Course) -> Vec<String> {
    exported(course).iter().map(|row| row.rsplit_once(' ').unwrap().0.to_owned()).collect()
}

fn an_item_goes_to_a_group_and_is_offered_to_a_late_member(start: fn() -> Browser) {
    let course = graded_class(&CLASS[2..6]);
    let served = Served::start(&course, "-a hw");
    let mut page = MarkingPage::open(start(), &served);
    page.press("]");
    assert_has(&page.browser.text("#failure"), &["sample/1", "Expected"]);
    page.press("t");
    assert_has(&page.browser.text("#run"), &["secret/big", "4321"]);
    page.find("eve");
    page.press("g x d");
    assert_has(&page.browser.text("#status"), &["This student is left out"]);
    page.press("n");
    page.browser.reload();
    page.settle();
    assert_eq!(page.browser.texts("#students .out .name"), ["eve"]);
    page.new_item("Subtracts", "40");
    page.press("d");
    assert_eq!(page.student(), "eve");
    assert_eq!(page.browser.text(".offer"), "");
    assert_eq!(on_sum(&course), ["cyd 73.33", "dee 73.33", "eve 33.33", "fay 0"]);

    hand_in(&course, "hal", "echo $((0 + a - b))");
    course.grade("-a hw");
    page.wait_for("#students h3", "4 ×");
    page.find("cyd");
    page.press("g 1 g");
    assert_eq!(on_sum(&course), ["cyd 73.33", "dee 73.33", "eve 33.33", "fay 0", "hal 33.33"]);
    page.find("hal");
    assert_has(&page.browser.text(".offer"), &["Subtracts"]);
    page.press("+");
    assert_eq!(page.score(), "73.33 of 100");
}

fn every_step_is_undone_and_redone(start: fn() -> Browser) {
    let course = graded_class(&[CLASS[0], CLASS[1], CLASS[6]]);
    let served = Served::start(&course, "-a hw");
    let mut page = MarkingPage::open(start(), &served);
    let feedback = || {
        course.run("export feedback -a hw").exits(0);
        course.read("report/hw/export/feedback/gus.txt")
    };
    let mut states = vec![feedback()];
    page.press("s j j Shift+ArrowDown");
    page.new_item("Cramped", "-4");
    states.push(feedback());
    page.press("j");
    page.comment("<b>Quote</b> this");
    assert_eq!(page.browser.texts("#code .annotation"), ["−4 Cramped", "<b>Quote</b> this"]);
    states.push(feedback());
    page.press("d");
    states.push(feedback());
    assert_has(&states[3], &["Cramped", "gus_sum:2-3", "<b>Quote</b> this", "16 of 20"]);
    assert_eq!(page.student(), "ben");
    assert_has(&page.browser.text("#code"), &["<img src=x"]);
    page.browser.press("e 1");
    page.browser.enter("-1");
    page.press("Enter");
    states.push(feedback());
    page.press("e 1 Tab Tab Tab Enter");
    states.push(feedback());
    assert_eq!(exported(&course), ["ada 100 20", "ben 100 ?", "gus 100 20"]);
    assert!(!course.read("marking/hw/rubric.toml").contains("Cramped"));

    page.browser.reload();
    page.settle();
    for state in states.iter().rev().skip(1) {
        page.press("u");
        assert_eq!(feedback(), *state);
    }
    page.press("r r r r");
    assert_eq!(feedback(), states[4]);
    assert_eq!(exported(&course), ["ada 100 19", "ben 100 ?", "gus 100 19"]);
}

fn a_conflict_is_shown_and_settled(start: fn() -> Browser) {
    let course = graded_class(&CLASS[..1]);
    let ann = Served::start(&course, "-a hw --as ann");
    let mut page = MarkingPage::open(start(), &ann);
    page.new_item("Cramped", "-4");
    page.press("d");

    // Bob marks in a clone that lacks Ann's file.
    let clone = graded_class(&CLASS[..1]);
    clone.write("marking/hw/rubric.toml", course.read("marking/hw/rubric.toml"));
    let bob = Served::start(&clone, "-a hw --as bob");
    page.visit(&bob);
    page.press("1 1");
    page.visit(&ann);
    fs::copy(clone.path("marking/hw/bob.jsonl"), course.path("marking/hw/bob.jsonl")).unwrap();

    page.wait_for(".conflict", "ann gave “Cramped”, and bob did not");
    assert_eq!(exported(&course), ["ada 100 ?"]);
    page.press("+");
    assert_eq!(page.browser.text(".conflict"), "");
    assert_eq!(exported(&course), ["ada 100 16"]);
}

fn quick_keys_count_in_order_and_a_stopped_command_shows(start: fn() -> Browser) {
    let course = graded_class(&CLASS[..4]);
    let item = |id: i32| {
        format!("[[item]]\nid = \"{id}\"\npart = \"style\"\ntext = \"Item {id}\"\npoints = -{id}\n")
    };
    course.write("marking/hw/rubric.toml", item(1) + &item(2));
    hand_in(&course, "dee", "echo new");
    let served = Served::start(&course, "-a hw");
    let mut page = MarkingPage::open(start(), &served);
    // No answer can arrive within one script, so the page must still show nothing as done at its end.
    let shown_as_done = page.browser.eval(
        "{ for (const key of '1d121d12u2d') document.dispatchEvent(new KeyboardEvent('keydown', {key}));
           return document.querySelector('#progress').textContent; }",
    );
    assert_eq!(shown_as_done, "0 of 4 done");
    page.settle();
    assert_has(&page.browser.text("#banners"), &["has changed since it was graded", "grader grade -a hw"]);

    page.browser.allow_failed_requests();
    drop(served);
    page.wait_for("#alert", "The command has stopped");
    page.press("d");
    assert_eq!(page.browser.text("#progress"), "3 of 4 done");
    assert_eq!(exported(&course), ["ada 100 19", "ben 100 18", "cyd 33.33 17", "dee ? ?"]);
}

fn hidden_names_are_nowhere_on_the_page(start: fn() -> Browser) {
    let course = graded_class(&[("quill", "echo 1")]);
    course.write("in/zebedee-marsh/zebedee_sum.py", "# By Zebedee Marsh\nprint(1 / 0)\n").grade("-a hw");
    let served = Served::start(&course, "-a hw");
    let mut page = MarkingPage::open(start(), &served);
    page.find("zebedee-marsh");
    assert_eq!(page.browser.texts(".named"), ["print(1 / 0)"]);
    page.press("l");
    page.new_item("Divides by zero", "-1");
    let everything = "(document.documentElement.outerHTML + location.href).toLowerCase()";
    for keys in ["h", "e 1", "Escape ]", "n", "p"] {
        page.press(keys);
        let shown = page.browser.eval(everything).to_string();
        assert!(!shown.contains("zebedee") && !shown.contains("quill"), "after {keys}: {shown}");
    }
    page.press("h");
    assert_has(&page.browser.text("#students"), &["zebedee-marsh", "quill"]);
}

fn a_message_never_turns_typing_into_keys(start: fn() -> Browser) {
    let course = graded_class(&CLASS[..3]);
    let item = |id: &str| format!("[[item]]\nid = '{id}'\npart = 'style'\ntext = '{id}'\npoints = -1\n");
    course.write("marking/hw/rubric.toml", item("names") + &item("docs"));
    let served = Served::start(&course, "-a hw");
    let mut page = MarkingPage::open(start(), &served);
    page.browser.press("c");
    page.browser.enter("Too short");
    hand_in(&course, "ada", "echo $((b + a))");
    course.grade("-a hw");
    page.wait_for("#form", "The class was graded again");
    page.press("Space o d d Enter");
    assert_has(&page.browser.text("#form"), &["This student's work has changed", "Too short odd"]);
    page.press("Space d d Enter");
    assert_eq!(exported(&course), ["ada 100 ?", "ben 100 ?", "cyd 33.33 ?"]);

    course.write("marking/hw/rubric.toml", item("docs"));
    page.wait_for("#form", "The items have other keys now");
}

fn a_colleagues_words_are_never_overwritten(start: fn() -> Browser) {
    let course = graded_class(&CLASS[..1]);
    let servers = ["ann", "bob"].map(|marker| Served::start(&course, &format!("-a hw --as {marker}")));
    let [mut ann, mut bob] = servers.each_ref().map(|served| MarkingPage::open(start(), served));
    ann.comment("First");
    bob.wait_for("#rubric", "First");
    bob.comment(" Bob");
    ann.wait_for("#rubric", "First Bob");
    ann.press("u");
    assert_has(&ann.browser.text("#form"), &["That comment stays"]);

    ann.press("Enter c");
    bob.comment(" again");
    ann.wait_for("#rubric", "again");
    ann.browser.enter(" Ann");
    ann.press("Enter");
    assert_eq!(ann.browser.texts("#rubric .annotation"), ["First Bob again", "First Bob Ann"]);
}

fn done_keeps_the_zero_of_a_student_who_handed_in_nothing(start: fn() -> Browser) {
    let course = graded_class(&CLASS[..1]);
    course.write("class.csv", "id,name\nada,ada\nhal,hal\n");
    course
        .write("grader.toml", format!("roster = 'class.csv'\n{}", course.read("grader.toml")))
        .grade("-a hw");
    let served = Served::start(&course, "-a hw");
    let mut page = MarkingPage::open(start(), &served);
    page.find("hal");
    page.press("d");
    assert_eq!(exported(&course), ["ada 100 ?", "hal 0 0"]);
}
