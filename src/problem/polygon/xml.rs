//! [`Element`]: a part of `problem.xml`, which knows its line and the package that its paths are in.

use std::path::{Component, Path, PathBuf};

use anyhow::{Error, Result};
use quick_xml::events::Event;
use roxmltree::{Document, Node};

use crate::problem::package::mistake_on_line;
use crate::settings::SettingsFile;

/// Polygon's own files go eight deep. The parser recurses, so the depth is bounded before it starts.
const DEEPEST: usize = 64;

#[derive(Clone, Copy)]
pub struct Element<'a> {
    node: Node<'a, 'a>,
    file: &'a SettingsFile,
    root: &'a Path,
}

/// The parser refuses a DTD, and with it every entity that could expand.
pub fn parse(file: &SettingsFile) -> Result<Document<'_>> {
    let mut reader = quick_xml::Reader::from_str(file.text());
    let mut depth = 0usize;
    // What this lenient reader refuses, the parser refuses no later.
    reader.config_mut().check_end_names = false;
    while let Ok(event) = reader.read_event()
        && event != Event::Eof
    {
        depth += usize::from(matches!(event, Event::Start(_)));
        depth = depth.saturating_sub(matches!(event, Event::End(_)).into());
        if depth > DEEPEST {
            let line = file.text()[..reader.buffer_position() as usize].lines().count();
            return Err(mistake_on_line(file, line, "the elements nest too deeply", ""));
        }
    }
    Document::parse(file.text()).map_err(|error| {
        mistake_on_line(file, error.pos().row as usize, format!("this is not XML: {error}"), "")
    })
}

impl<'a> Element<'a> {
    pub fn top(document: &'a Document<'a>, file: &'a SettingsFile, root: &'a Path) -> Self {
        Self { node: document.root_element(), file, root }
    }

    /// The elements at a path such as `assets/checker`. Names recur at other depths with other meanings.
    pub fn all(self, path: &str) -> Vec<Self> {
        let step = |nodes: Vec<Node<'a, 'a>>, name: &str| {
            nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
        };
        path.split('/').fold(vec![self.node], step).into_iter().map(|node| Self { node, ..self }).collect()
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).into_iter().next()
    }

    pub fn required(self, path: &str) -> Result<Self> {
        self.first(path)
            .ok_or_else(|| self.mistake(format!("<{}> has no <{path}>", self.node.tag_name().name()), ""))
    }

    /// An empty one counts as absent.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.node.attribute(name).filter(|value| !value.is_empty())
    }

    pub fn text(self) -> &'a str {
        self.node.text().unwrap_or_default().trim()
    }

    pub fn points(self) -> Result<Option<f64>> {
        let read = |text: &str| text.parse().ok().filter(|points| (0.0..=1e9).contains(points));
        let wrong = |text| self.mistake(format!("`{text}` is not a number of points"), "");
        self.attribute("points").map(|text| read(text).ok_or_else(|| wrong(text))).transpose()
    }

    /// Where a path that this element gives leads, which must be within the package.
    pub fn resolve(self, written: &str) -> Result<PathBuf> {
        let path = PathBuf::from(written.replace('\\', "/"));
        match path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            true => Ok(self.root.join(path)),
            false => Err(self.mistake(format!("`{written}` leads out of the package"), "")),
        }
    }

    /// The file that its `path` names.
    pub fn file(self) -> Result<PathBuf> {
        self.resolve(self.attribute("path").ok_or_else(|| self.mistake("this has no `path`", ""))?)
    }

    pub fn mistake(self, message: impl Into<String>, help: &str) -> Error {
        let line = self.node.document().text_pos_at(self.node.range().start).row;
        mistake_on_line(self.file, line as usize, message, help)
    }
}
