//! Reading JUnit XML. It has no standard, so only what all its writers share is relied on.

use itertools::Itertools;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::events::CaseOutcome;
use super::pass::MOST_CASES;
use crate::text::shorten;

const DEEPEST: usize = 64;
const LONGEST_TEXT: usize = 2000;
const LONGEST_NAME: usize = 500;

#[derive(Clone)]
pub struct Case {
    /// With its class, or else with the suites around it.
    pub name: String,
    pub own_name: String,
    pub outcome: CaseOutcome,
    pub message: String,
    pub details: String,
}

/// In the report's order. The error says what is wrong with the report.
pub fn read(text: &str) -> Result<Vec<Case>, String> {
    let mut reader = Reader::from_str(text);
    // Writers put what a test printed into the report without much care.
    reader.config_mut().allow_dangling_amp = true;
    reader.config_mut().expand_empty_elements = true;
    let mut open = Vec::<String>::new();
    let mut suites = Vec::new();
    let mut cases = Vec::<Case>::new();
    loop {
        let event = reader
            .read_event()
            .map_err(|error| format!("is not XML: {}", shorten(&error.to_string(), 200)))?;
        let is_in_case = open.iter().any(|tag| tag == "testcase");
        let is_in_failure = is_in_case && open.last().is_some_and(|tag| outcome_of(tag).is_some());
        match event {
            Event::Start(_) if open.len() == DEEPEST => {
                return Err(format!("nests more than {DEEPEST} deep"));
            }
            Event::Start(element) => {
                let tag = element.local_name().into_inner();
                match (tag, cases.last_mut().filter(|_| is_in_case)) {
                    ("testsuite", _) => suites.push(attribute(&element, "name", LONGEST_NAME)),
                    ("testcase", None) => cases.push(case(&element, &suites)),
                    // A failure outranks a skip, whichever comes first.
                    (_, Some(case)) if !case.outcome.is_failure() => {
                        if let Some(outcome) = outcome_of(tag) {
                            case.outcome = outcome;
                            case.message = attribute(&element, "message", LONGEST_TEXT);
                        }
                    }
                    _ => {}
                }
                open.push(tag.into());
            }
            Event::End(_) => {
                let closed = open.pop();
                if closed.as_deref() == Some("testsuite") {
                    suites.pop();
                }
            }
            Event::Text(_) | Event::CData(_) | Event::GeneralRef(_) if is_in_failure => {
                if let Some(case) = cases.last_mut().filter(|case| case.details.len() < LONGEST_TEXT) {
                    case.details += &shorten(&text_of(&event), LONGEST_TEXT);
                }
            }
            Event::Eof if !open.is_empty() => return Err("is cut short".into()),
            Event::Eof if cases.is_empty() && !text.contains("<testsuite") => {
                return Err("is not JUnit XML".into());
            }
            Event::Eof => return Ok(cases),
            _ => {}
        }
        if cases.len() > MOST_CASES {
            return Err(format!("has more than the limit of {MOST_CASES} cases"));
        }
    }
}

fn outcome_of(tag: &str) -> Option<CaseOutcome> {
    match tag {
        "failure" => Some(CaseOutcome::Failed),
        "error" => Some(CaseOutcome::Error),
        "skipped" => Some(CaseOutcome::Skipped),
        _ => None,
    }
}

fn case(element: &BytesStart, suites: &[String]) -> Case {
    let [class, name, status] =
        ["classname", "name", "status"].map(|key| attribute(element, key, LONGEST_NAME));
    // Node gives every case the class `test`.
    let owners = if matches!(&*class, "" | "test") { suites } else { std::slice::from_ref(&class) };
    let whole = owners.iter().chain([&name]).filter(|part| !part.is_empty()).dedup().join(".");
    // GoogleTest and CTest say only in this way that a case is disabled.
    let outcome =
        if matches!(&*status, "notrun" | "disabled") { CaseOutcome::Skipped } else { CaseOutcome::Passed };
    Case {
        name: shorten(&whole, LONGEST_NAME).into(),
        own_name: name,
        outcome,
        message: String::new(),
        details: String::new(),
    }
}

fn attribute(element: &BytesStart, key: &str, longest: usize) -> String {
    // Looking for repeated keys takes time that grows with the square of their number.
    let found = element.attributes().with_checks(false).map_while(Result::ok).find(|own| own.key.0 == key);
    let value = found.map(|found| found.normalized_value(XmlVersion::default()).unwrap_or(found.value));
    shorten(&value.unwrap_or_default(), longest).into()
}

/// An entity that the document itself defines is never expanded.
fn text_of(event: &Event) -> String {
    match event {
        Event::GeneralRef(name) => {
            quick_xml::escape::unescape(&format!("&{};", &**name)).unwrap_or_default().into()
        }
        text => text.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(text: &str) -> Vec<String> {
        let line =
            |case: &Case| format!("{} {:?} {}|{}", case.name, case.outcome, case.message, case.details);
        read(text).unwrap().iter().map(line).collect()
    }

    #[test]
    fn each_writers_shape_is_read() {
        let text = r#"<?xml version="1.0"?><testsuites><testsuite name="outer"><testsuite name="inner">
            <testcase classname="test" name="a"/></testsuite>
            <testcase classname="Stack" name="b"><skipped/><failure message="1 &lt; 2">x &amp; <![CDATA[<y>]]></failure>
              <system-out>&lt;failure/&gt; & more</system-out></testcase>
            <testcase classname="Stack" name="c" status="notrun"/><testcase name="d"><error/></testcase>
            <error>of the suite</error></testsuite></testsuites>"#;
        let expected = [
            "outer.inner.a Passed |",
            "Stack.b Failed 1 < 2|x & <y>",
            "Stack.c Skipped |",
            "outer.d Error |",
        ];
        assert_eq!(summary(text), expected);
    }

    #[test]
    fn a_bad_report_is_refused_with_its_cause() {
        let many = format!("<testsuite>{}</testsuite>", "<testcase name='a'/>".repeat(MOST_CASES + 1));
        let deep = "<testsuite>".repeat(100_000);
        for (text, cause) in [
            ("<testsuite><testcase name='a'>", "is cut short"),
            ("<testsuite><testcase name='a'></testsuite>", "is not XML"),
            ("all passed", "is not JUnit XML"),
            (&deep, "nests more than 64"),
            (&many, "has more than the limit"),
        ] {
            assert!(read(text).err().unwrap().starts_with(cause), "{cause}");
        }
    }

    #[test]
    fn a_documents_own_entities_stay_unexpanded() {
        let text =
            r#"<!DOCTYPE a [<!ENTITY big "xxxx">]><testcase name="&big;"><error>&big;</error></testcase>"#;
        assert_eq!(summary(text), ["&big; Error |"]);
    }
}
