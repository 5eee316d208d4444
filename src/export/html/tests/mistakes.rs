//! The groups of programs that go wrong in the same way.

use super::{Browser, show};
use crate::export::fixture::{self, assert_has};

pub fn a_group_leads_to_its_members_and_to_its_most_typical_program(page: &mut Browser) {
    let mut report = fixture::class();
    let wrong = report.results.iter().find(|row| row.student == "s2").unwrap().grading.clone();
    report.results.iter_mut().find(|row| row.student == "s4").unwrap().grading = wrong;
    show(page, &report);
    assert_has(
        &page.text(".mistakes li"),
        &["fire: ", "expected 31337", "2 students, most typical: Bo Thistledown"],
    );
    page.click(".mistakes a");
    assert_has(&page.text(".toolbar"), &["The same mistake (2)", "2 of 5"]);
    page.click(".mistakes a:last-child");
    assert_has(&page.text("dialog[open]"), &["Bo Thistledown", "int main()"]);
}
