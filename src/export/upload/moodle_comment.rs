//! [`Comment`]: Moodle's feedback comment, of which one part is ours and the rest is the teacher's.
//!
//! Moodle takes a comment as HTML, but hands it out in the worksheet as plain text, with three spaces where a
//! paragraph or line ended. So our earlier part is known only by its words.

use itertools::Itertools;
use quick_xml::escape::{partial_escape, unescape};

use crate::results::score_of;
use crate::text::{pattern, printable};

const PARAGRAPH_END: &str = "   ";
const OPENING: &str = "<p class=\"grader";

pub struct Comment {
    lines: Vec<String>,
    /// What the site has now, as plain text.
    before: String,
    /// What is left of that without our earlier parts.
    teachers: String,
}

impl Comment {
    /// `earlier` are the texts that we exported. `assumed` are the totals and maxima that a release may have
    /// exported without recording its texts.
    pub fn new<'e>(
        lines: &[String],
        cell: &str,
        earlier: impl Iterator<Item = &'e str>,
        assumed: impl Iterator<Item = (f64, f64)>,
    ) -> Self {
        let lines =
            lines.iter().flat_map(|line| line.lines()).map(|line| printable(line.trim()).into_owned());
        let lines = lines.collect_vec();
        // The sheet may be one that we filled in, and that Moodle has not seen.
        let before = if cell.starts_with(OPENING) { without_markup(cell) } else { cell.to_owned() };
        let mut ours = earlier.map(without_spaces).collect_vec();
        ours.push(without_spaces(&lines.concat()));
        // One text may be the beginning of another.
        ours.sort_by_key(|text| std::cmp::Reverse(text.len()));
        let mut teachers = before.clone();
        for text in ours.iter().filter(|text| !text.is_empty()) {
            teachers = without(&teachers, text);
        }
        for (score, max_score) in assumed {
            teachers = without_unrecorded(&teachers, &format!("Total: {}", score_of(Some(score), max_score)));
        }
        Self { lines, before, teachers }
    }

    /// Our part, as plain text.
    pub fn text(&self) -> String {
        self.lines.join("\n")
    }

    pub fn has_teachers_part(&self) -> bool {
        !self.teachers.trim().is_empty()
    }

    /// Whether the site already has just these words.
    pub fn is_unchanged(&self) -> bool {
        without_spaces(&self.before) == without_spaces(&(self.text() + &self.teachers))
    }

    /// The teacher's part stays below ours.
    pub fn html(&self) -> String {
        // The space keeps the lines apart when Moodle strips the tags.
        let ours = self.lines.iter().map(partial_escape).join(" <br>");
        let paragraphs = self.teachers.split(PARAGRAPH_END).map(str::trim).filter(|text| !text.is_empty());
        let teachers = paragraphs.map(|text| format!("<p>{}</p>", partial_escape(text))).join("");
        format!("{OPENING}\">{ours}</p>{teachers}")
    }
}

fn without_markup(html: &str) -> String {
    let spaced = html.replace("</p>", PARAGRAPH_END);
    let text = pattern!("<[^>]*>").replace_all(&spaced, "");
    unescape(&text).map_or_else(|_| text.to_string(), String::from)
}

fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}

/// `text` without each run of it that reads `part` but for its spaces, which Moodle and its editor change.
fn without(text: &str, part: &str) -> String {
    let runs =
        without_spaces(text).match_indices(part).map(|(start, _)| start..start + part.len()).collect_vec();
    let mut runs = runs.iter().peekable();
    let mut kept = String::new();
    let mut position = 0;
    for letter in text.chars() {
        runs.next_if(|run| run.end <= position);
        if !runs.peek().is_some_and(|run| run.contains(&position)) {
            kept.push(letter);
        }
        if !letter.is_whitespace() {
            position += letter.len_utf8();
        }
    }
    kept
}

/// Releases before 1.2 wrote one paragraph whose lines run together in the worksheet. It begins with the total,
/// and ends with a mark.
fn without_unrecorded(text: &str, total: &str) -> String {
    let ours = pattern!(r"^\S.*(?:\), |- Mark: )[0-9.]+ of [0-9]+(?:\.[0-9]+)?");
    let teachers = |paragraph: &str| {
        let rest = paragraph.trim_start().strip_prefix(total);
        let after = rest.and_then(|rest| Some(&rest[ours.find(rest)?.end()..]));
        after.unwrap_or(paragraph).to_owned()
    };
    text.split(PARAGRAPH_END).map(teachers).join(PARAGRAPH_END)
}
