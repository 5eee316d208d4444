//! [`read`]: splits a class's files into attempts by the teacher's [`Layout`].

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use regex_lite::{Regex, escape};
use unicode_normalization::UnicodeNormalization;

use super::attempt::{Attempt, Intake};
use super::context::Context;
use super::names;
use super::node::{Body, Node};
use crate::course::Layout;
use crate::course::layout::{Field, Piece};
use crate::fault::Fault;
use crate::notice::{Name, Notice};
use crate::people::Person;
use crate::text::list;

const MISFIT: &str = "does not fit the layout";
/// The number of work that cannot be opened. It sorts last, since the latest attempt may be inside.
const UNKNOWN_ATTEMPT: u32 = u32::MAX;

/// What the names so far have said.
type Facts = BTreeMap<Field, String>;

/// The pattern for one name of a path.
struct Level {
    regex: Regex,
    fields: Vec<Field>,
    /// Whether a last group takes the rest of the name, which is the name that the student gave.
    has_tail: bool,
}

struct Reader<'a> {
    context: &'a Context<'a>,
    /// The problem of files that name none.
    default: Option<usize>,
    /// By author, problem and number, which puts a student's latest attempt last.
    attempts: BTreeMap<(String, Option<usize>, Option<u32>), Attempt>,
    /// Work that does not fit, with what the folders above it have said.
    misfits: Vec<(Node, Facts)>,
    intake: Intake,
}

pub fn read<'a>(context: &'a Context<'a>, root: &Node, layout: &Layout) -> Result<Intake, Fault> {
    let (last, folders) = layout.levels.split_last().expect("a layout names a student");
    let mut levels: Vec<_> = folders.iter().map(|pieces| Level::new(context, pieces, false)).try_collect()?;
    // With `{id}/*` the work is the whole folder, even if that is empty or cannot be opened.
    if !matches!(last[..], [] | [Piece::Anything]) {
        let start = last.strip_suffix(&[Piece::Anything]).unwrap_or(last);
        levels.push(Level::new(context, start, !matches!(start.last(), Some(Piece::Field(_))))?);
    }
    let catalog = &context.catalog;
    let default = if catalog.problems.len() == 1 { Some(0) } else { catalog.titled(root.stem()) };
    let mut reader = Reader {
        context,
        default,
        attempts: BTreeMap::new(),
        misfits: Vec::new(),
        intake: Intake::default(),
    };
    let nodes = if root.is_container() { context.opener.list(root)? } else { vec![root.clone()] };
    nodes.iter().for_each(|node| reader.visit(node, &levels, Facts::new()));
    reader.settle_misfits();
    Ok(Intake { attempts: reader.attempts.into_values().collect(), ..reader.intake })
}

impl Level {
    fn new(context: &Context, pieces: &[Piece], has_tail: bool) -> Result<Self, Fault> {
        let problems = context.catalog.problems.iter().flat_map(|own| own.aliases.iter().chain([&own.id]));
        let problems = problems.sorted_by_key(|name| Reverse(name.len())).map(|name| escape(name)).join("|");
        let mut pattern = String::new();
        let mut fields = Vec::new();
        for piece in pieces {
            match piece {
                Piece::Literal(letter) => pattern += &escape(&letter.to_string()),
                Piece::Anything => pattern += ".*?",
                Piece::Field(field) => {
                    let holds = match field {
                        Field::Id | Field::Name => ".+?",
                        Field::Email => r"[^@]+?@[\w.-]+?",
                        Field::Attempt => r"\d{1,9}",
                        Field::Problem => &problems,
                    };
                    pattern += &format!("({holds})");
                    fields.push(*field);
                }
            }
        }
        let pattern: String =
            format!("(?is)^{pattern}{}$", if has_tail { "(.*)" } else { "" }).nfc().collect();
        let regex =
            Regex::new(&pattern).map_err(|error| Fault::machine(format!("cannot be matched: {error}")))?;
        Ok(Self { regex, fields, has_tail })
    }

    /// Adds what the node's name says to `facts`, and returns the name that its author knows it by.
    fn read<'n>(&self, context: &Context, node: &'n Node, facts: &mut Facts) -> Option<&'n str> {
        // An extension is no part of an id, but a pattern may spell one out.
        let by_stem = if self.has_tail { None } else { self.regex.captures(context.stem_of(node)) };
        let found = by_stem.or_else(|| self.regex.captures(&node.name))?;
        for (field, text) in self.fields.iter().zip(found.iter().skip(1).flatten()) {
            let known = facts.entry(*field).or_default();
            *known = format!("{known} {}", text.as_str()).trim().into();
        }
        let tail = found.get(self.fields.len() + 1).map_or("", |tail| tail.as_str());
        let is_whole_name = !tail.starts_with('.') && names::extension(tail) == names::extension(&node.name);
        Some(if node.is_folder() || is_whole_name && !tail.is_empty() { tail } else { &node.name })
    }
}

impl Reader<'_> {
    fn visit(&mut self, node: &Node, levels: &[Level], mut facts: Facts) {
        let is_work = self.context.is_submission(node) || self.context.is_misplaced_work(node);
        let Some(name) = levels[0].read(self.context, node, &mut facts) else {
            return self.pass_over(node, is_work.then_some(facts));
        };
        // With `{id}` alone, a README beside the students would become one.
        let is_bare = levels[0].regex.captures_len() == 2 && facts.len() == 1 && !levels[0].has_tail;
        if levels.len() == 1 && (is_work || !is_bare) {
            return self.add(node.renamed(name), &facts);
        }
        if matches!(node.body, Body::File(_)) {
            return self.pass_over(node, is_work.then(Facts::new));
        }
        match self.context.opener.list(node) {
            Ok(children) => children.iter().for_each(|child| self.visit(child, &levels[1..], facts.clone())),
            // Its row then says why it could not be opened.
            Err(fault) if person(&facts).is_some() => {
                facts.insert(Field::Attempt, UNKNOWN_ATTEMPT.to_string());
                self.add(Node { body: Body::Flawed(fault), ..node.clone() }, &facts);
            }
            Err(fault) => {
                self.intake.cannot_open(node, &fault.message, 0..self.context.catalog.problems.len())
            }
        }
    }

    fn pass_over(&mut self, node: &Node, facts_of_work: Option<Facts>) {
        if self.context.is_paper(node) {
            return self.intake.ignore(node, MISFIT);
        }
        self.intake.pass_over(node, MISFIT);
        self.misfits.extend(facts_of_work.map(|facts| (node.clone(), facts)));
    }

    /// A student whose only work does not fit has no mark yet, where otherwise they would have 0.
    fn settle_misfits(&mut self) {
        let misfits = std::mem::take(&mut self.misfits);
        if misfits.is_empty() || self.attempts.is_empty() {
            return;
        }
        let paths = list(misfits.iter().map(|(node, _)| &node.origin), 3);
        let text = format!("this work does not fit the `layout`, and was not graded: {paths}");
        self.intake.notices.push(Notice::new(Name::LayoutMisfit, text));
        let fitting: HashSet<_> = self.attempts.keys().map(|(author, ..)| author.clone()).collect();
        for (node, facts) in misfits {
            if person(&facts).is_some_and(|author| !fitting.contains(&author.key)) {
                self.add(Node { body: Body::Flawed(Fault::machine(MISFIT)), ..node }, &facts);
            }
        }
    }

    fn add(&mut self, node: Node, facts: &Facts) {
        let Some(author) = person(facts) else { return self.intake.pass_over(&node, "names no student") };
        let catalog = &self.context.catalog;
        let problem = facts.get(&Field::Problem).and_then(|name| catalog.exact(name));
        let number = facts.get(&Field::Attempt).and_then(|number| number.parse().ok());
        let attempt = self.attempts.entry((author.key.clone(), problem, number)).or_insert_with(|| Attempt {
            download: 1,
            series: Some(format!("{problem:?}")),
            number: number.filter(|number| *number < UNKNOWN_ATTEMPT),
            default_problem: problem.or(self.default),
            ..Attempt::by(author)
        });
        attempt.nodes.push(Node { problem, ..node });
    }
}

fn person(facts: &Facts) -> Option<Person> {
    let given = |field| facts.get(&field).filter(|text| !text.is_empty()).cloned();
    let id = given(Field::Id);
    let email = given(Field::Email).map(|email| email.to_lowercase());
    let name = given(Field::Name);
    let label = id.clone().or(email.clone()).or(name.clone())?;
    // Two names under one id may be two people.
    let key = format!("{id:?}/{email:?}/{name:?}");
    let name = name.unwrap_or(label.clone());
    Some(Person { key, id: label, name, email, handles: Vec::from_iter(id), ..Person::default() })
}
