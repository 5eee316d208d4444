//! [`HandIn`]: an attempt's files with their graph.

use std::collections::HashSet;
use std::sync::Arc;

use super::item::Item;
use super::names::{self, Catalog};
use super::store::Store;
use crate::language::sources::FileKind;
use crate::source::graph::Graph;

pub struct HandIn<'a> {
    pub catalog: &'a Catalog<'a>,
    pub items: &'a [Item],
    /// Its files have the indices of the items.
    pub graph: Arc<Graph>,
    /// Whether it has one file of code, whatever papers and data lie beside it.
    is_one_file: bool,
}

impl<'a> HandIn<'a> {
    pub fn new(catalog: &'a Catalog<'a>, items: &'a [Item], store: &Store) -> Self {
        let file = |(index, item): (usize, &Item)| {
            let is_header = |kind: &&FileKind| kind.headers.contains(&names::extension(&item.name));
            let kind = item
                .language()
                .map(|language| &catalog.kinds[language])
                .or(catalog.kinds.iter().find(is_header));
            kind.unwrap_or(&catalog.kinds[0]).graph_file(item.path(), || store.path_of(index, item).ok())
        };
        let graph = Graph::new(items.iter().enumerate().map(file).collect(), store.opener.encoding);
        let is_one_file = items.iter().filter(|item| item.is_code()).count() == 1;
        Self { catalog, items, graph: graph.into(), is_one_file }
    }

    /// A lone file is the program whatever it holds, so it need not be read.
    pub fn can_start(&self, index: usize) -> bool {
        self.is_one_file || self.graph.node(index).can_start
    }

    pub fn runs(&self, index: usize) -> bool {
        self.is_one_file || self.graph.runs(index)
    }

    /// Whether any file of its language can be started, so that files are joined only by imports.
    pub fn is_script(&self, index: usize) -> bool {
        self.items[index].language().is_some_and(|language| self.catalog.kinds[language].entry.is_none())
    }

    pub fn has_classes(&self, index: usize) -> bool {
        self.items[index].language().is_some_and(|language| self.catalog.kinds[language].has_classes)
    }

    /// What it defines, in the form in which two files cannot both have it. C tells functions apart by name alone.
    pub fn definitions(&self, index: usize) -> HashSet<&str> {
        let is_c = names::extension(&self.items[index].name) == "c";
        let all = self.graph.node(index).defines.iter();
        all.map(|whole| whole.split_once('(').filter(|_| is_c).map_or(whole.as_str(), |(head, _)| head))
            .collect()
    }

    /// Whether it is called as a file of the starter, or as a version of one.
    pub fn has_starters_name(&self, index: usize, problem: usize) -> bool {
        let given = &self.catalog.problems[problem].starter_names;
        given.contains(&self.items[index].name) || given.contains(&self.items[index].plain_name())
    }

    /// Whether it is a script that the starter has beside the one that the course's code imports.
    pub fn is_starters_helper(&self, index: usize, problem: usize) -> bool {
        let own = &self.catalog.problems[problem];
        let is_imported = |name: &String| own.imported.iter().any(|module| module == names::stem(name));
        self.is_script(index)
            && own.starter_names.iter().any(is_imported)
            && self.has_starters_name(index, problem)
            && !is_imported(&self.items[index].name)
            && !is_imported(&self.items[index].plain_name())
    }

    /// Whether the course's file of this name takes its place.
    pub fn is_supplied(&self, index: usize, problem: usize) -> bool {
        let own = &self.catalog.problems[problem];
        let mut names =
            own.supplied.iter().chain(&own.suites_files).filter_map(|path| path.rsplit('/').next());
        names.any(|name| name.eq_ignore_ascii_case(&self.items[index].name))
    }

    /// Whether the course's code imports it, or uses it as a class.
    pub fn is_asked_for(&self, index: usize, problem: usize) -> bool {
        let own = &self.catalog.problems[problem];
        let classes = own.classes.iter().filter(|_| own.has_suite || self.has_classes(index));
        own.imported.iter().chain(classes).any(|name| name == self.items[index].stem())
    }
}
