//! `report.html` in a real browser. Starting one is slow, so each test makes several checks.

mod content;
mod finding;
mod mistakes;
mod navigation;

use super::browser::Browser;
use crate::gradebook::Gradebook;
use crate::results::Report;

/// Each check is a test of its own in Chromium. Firefox is much slower to start, so one serves them all.
macro_rules! in_both_browsers {
    ($($file:ident::$check:ident,)*) => {
        $(
            #[test]
            #[ignore = "needs Chromium"]
            fn $check() {
                $file::$check(&mut Browser::blank());
            }
        )*

        #[test]
        #[ignore = "needs Firefox"]
        fn every_check_holds_in_firefox() {
            let mut page = Browser::firefox();
            $(
                println!("{}", stringify!($check));
                $file::$check(&mut page);
            )*
        }
    };
}

in_both_browsers! {
    content::a_stopped_runs_time_is_not_shown_as_measured,
    content::a_verification_shows_its_faults_and_the_solutions_that_miss_their_label,
    content::a_warning_has_its_name_and_leads_to_its_student,
    content::clicks_lead_from_the_overview_to_a_diff,
    content::hostile_text_stays_text,
    content::the_failing_case_an_idle_run_and_long_test_names_are_shown_for_what_they_are,
    finding::a_failure_shows_its_line_what_was_printed_and_where_its_diff_is_cut,
    finding::a_low_window_shows_what_a_search_finds,
    finding::ids_that_begin_with_each_other_stay_apart,
    finding::the_match_is_opened_and_a_filter_follows_only_where_it_can_match,
    finding::the_times_on_one_test_are_compared_across_the_class,
    finding::what_the_teacher_entered_is_found_and_printed,
    mistakes::a_group_leads_to_its_members_and_to_its_most_typical_program,
    navigation::a_filter_looks_at_every_run_and_at_what_else_sets_a_row_apart,
    navigation::a_student_is_found_however_the_name_is_typed,
    navigation::the_address_holds_the_whole_view,
    navigation::the_keyboard_alone_reaches_every_student_and_all_of_a_dialog,
}

/// For what only Chromium can do.
fn open(report: &Report) -> Browser {
    let mut page = Browser::blank();
    show(&mut page, report);
    page
}

fn show(page: &mut Browser, report: &Report) {
    page.show(|file| super::write(&Gradebook::of(report), "/course/my report".as_ref(), file));
}

/// Those of the students in the table, from the top.
fn ids(page: &mut Browser) -> Vec<String> {
    let names = page.texts(".results tbody tr:not(.solution) th");
    names.iter().map(|text| text.split(' ').next().unwrap().to_owned()).collect()
}

fn cell(row: usize, column: usize) -> String {
    format!(".results tbody tr:nth-child({row}) > :nth-child({column})")
}
