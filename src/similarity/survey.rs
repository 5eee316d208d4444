//! [`survey`]: from the programs of each problem to the ranked pairs.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;
use rayon::prelude::*;

use super::grams::Starter;
use super::index::Index;
use super::model::{Owner, Pair, Program, Ring, Shown, Survey, View};
use super::pairs::{Scored, Search};
use super::passages::Tokenized;
use super::spread::{Distribution, rounded};

/// The page shows so many of the ranked pairs side by side, and as many closest pairs. That keeps it small enough to open.
const MOST_VIEWS: usize = 500;

/// All that is compared for one problem.
pub struct Class {
    pub problem: String,
    /// The class's own come first.
    pub programs: Vec<Program>,
    pub starter: Starter,
}

/// A class, and what was measured of it.
struct Compared {
    class: Class,
    index: Index,
    distribution: Distribution,
    /// Where its programs begin in [`Survey::owners`].
    first_owner: usize,
}

/// A pair, after the number of its class.
type Numbered = (usize, Scored);

/// Without `most`, it has every pair with something in common.
pub fn survey(classes: Vec<Class>, most: Option<usize>) -> Survey {
    let mut survey = Survey::default();
    let mut compared = Vec::new();
    let mut best: Vec<Numbered> = Vec::new();
    let mut closest: Vec<Numbered> = Vec::new();
    for (number, class) in classes.into_iter().enumerate() {
        let Class { problem, programs, starter } = &class;
        let index = Index::new(programs.par_iter().map(|program| starter.grams_of(&program.files)).collect());
        let in_class = programs.partition_point(|program| program.against.is_none());
        let search = Search { index: &index, programs, in_class };
        let found = search.find(most);
        let distribution = Distribution::new(&search, &found);
        best.extend(found.best.into_iter().map(|scored| (number, scored)));
        closest.extend(found.closest.into_iter().map(|scored| (number, scored)));
        let first_owner = survey.owners.len();
        survey.owners.extend(programs.iter().map(owner_of));
        survey.problems.push(distribution.spread(problem));
        let own = Compared { class, index, distribution, first_owner };
        survey.rings.extend(own.rings(in_class));
        compared.push(own);
    }
    let order = |one: &Numbered, other: &Numbered| one.1.order(&other.1).then(one.0.cmp(&other.0));
    best.sort_by(order);
    closest.sort_by(order);
    survey.is_cut = most.is_some_and(|most| best.len() > most);
    best.truncate(most.unwrap_or(usize::MAX));

    let pair = |(number, scored): &Numbered| compared[*number].pair(scored);
    survey.pairs = best.iter().map(pair).collect();
    let viewed: HashSet<_> = survey.pairs.iter().take(MOST_VIEWS).map(|pair| pair.owners).collect();
    survey.closest = closest.iter().map(pair).filter(|pair| !viewed.contains(&pair.owners)).collect();
    add_views(&mut survey, compared);
    survey
}

fn add_views(survey: &mut Survey, mut compared: Vec<Compared>) {
    let ranked = survey.pairs.iter_mut().take(MOST_VIEWS);
    let viewed = ranked.chain(survey.closest.iter_mut().take(MOST_VIEWS)).collect_vec();
    let owners = viewed.iter().flat_map(|pair| pair.owners).sorted().dedup().collect_vec();
    let shown_at: BTreeMap<_, _> = owners.iter().copied().zip(0..).collect();
    let class_and_program = |owner: &usize| {
        let number = compared.partition_point(|own| own.first_owner <= *owner) - 1;
        (number, owner - compared[number].first_owner)
    };
    let programs = owners.iter().map(class_and_program).collect_vec();
    let read = |&(number, program): &(usize, usize)| {
        let Compared { class, index, .. } = &compared[number];
        Tokenized::new(&class.programs[program].files, &class.starter, index)
    };
    let tokenized: Vec<_> = programs.par_iter().map(read).collect();
    viewed.into_par_iter().for_each(|pair| {
        let programs: [usize; 2] = pair.owners.map(|owner| shown_at[&owner]);
        let passages = tokenized[programs[0]].passages(&tokenized[programs[1]]);
        pair.view = Some(View { programs, passages });
    });
    for ((number, program), tokens) in programs.into_iter().zip(tokenized) {
        let files = std::mem::take(&mut compared[number].class.programs[program].files);
        survey.shown.push(Shown { files, common: tokens.common() });
    }
}

fn owner_of(program: &Program) -> Owner {
    Owner { ids: program.authors.clone(), name: program.name.clone(), against: program.against.clone() }
}

impl Compared {
    fn pair(&self, scored: &Scored) -> Pair {
        let Self { class, index, distribution, first_owner } = self;
        let [a, b] = [scored.a, scored.b].map(|own| &class.programs[own]);
        let members =
            |program: &Program| if program.authors.len() > 1 { program.authors.clone() } else { Vec::new() };
        Pair {
            problem: class.problem.clone(),
            a: a.authors[0].clone(),
            b: b.authors[0].clone(),
            similarity: rounded(scored.similarity),
            share_of_a: rounded(index.share(scored.a, scored.shared)),
            share_of_b: rounded(index.share(scored.b, scored.shared)),
            rare_code: (scored.shared / index.unit).floor(),
            too_little_to_tell: !scored.is_enough,
            above: rounded(distribution.above(scored.similarity)),
            a_authors: members(a),
            b_authors: members(b),
            against: b.against.clone(),
            owners: [first_owner + scored.a, first_owner + scored.b],
            view: None,
        }
    }

    fn rings(&self, in_class: usize) -> Vec<Ring> {
        let Self { class, index, first_owner, .. } = self;
        let label = |own: &usize| match &class.programs[*own] {
            Program { against: Some(path), authors, .. } => format!("{} ({path})", authors[0]),
            program => program.authors[0].clone(),
        };
        let ring = |(programs, weight): (Vec<usize>, f64)| Ring {
            problem: class.problem.clone(),
            students: programs.iter().map(label).collect(),
            rare_code: (weight / index.unit).floor(),
            owners: programs.iter().map(|own| first_owner + own).collect(),
        };
        index.rings().into_iter().filter(|(programs, _)| programs[0] < in_class).map(ring).collect()
    }
}
