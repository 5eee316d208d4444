//! Inputs for Fire, by shape.

use super::layout::{hall, labyrinth, spiral, turned, zigzag};
use super::maze::{FIRE, FLOOR, JOE, MAX_SIDE, Maze, WALL, write_input};
use super::race::Race;
use super::validator::{MAX_CASES, MAX_SQUARES};
use crate::builtin::arguments::{self, Parameter, SEED, SIZE, Shape};
use crate::builtin::rng::Rng;

const SIDE: Parameter = Parameter::required("SIDE", 3, MAX_SIDE);
const CASES: Parameter = Parameter::required("CASES", 1, MAX_CASES);
const SERIES: &[Parameter] =
    &[SIDE, Parameter::required("CASES", 1, MAX_SQUARES / MAX_SIDE.pow(2)).or(1), SEED];

const SHAPES: &[Shape<Maze>] = &[
    Shape::new("random", &[SIZE, SEED], |numbers, rng| random(numbers[0], rng)),
    Shape::new(
        "mixed",
        &[Parameter::required("SIDE", 3, (MAX_SQUARES / MAX_CASES).isqrt()), CASES, SEED],
        |numbers, rng| (0..numbers[1]).map(|_| any_maze(numbers[0], rng)).collect(),
    ),
    Shape::new("thin", &[SIDE, CASES, SEED], |numbers, rng| {
        (0..numbers[1]).map(|case| thin(1 + case % 7, numbers[0], rng)).collect()
    }),
    Shape::new("spiral", SERIES, |numbers, rng| series(numbers, rng, |side, _| spiral(side))),
    Shape::new("zigzag", SERIES, |numbers, rng| series(numbers, rng, |side, _| zigzag(side))),
    Shape::new("labyrinth", SERIES, |numbers, rng| {
        series(numbers, rng, |side, rng| labyrinth(side, side, rng))
    }),
    Shape::new("open", SERIES, |numbers, rng| series(numbers, rng, |side, rng| hall(side, side, 0, rng))),
    Shape::new("inferno", SERIES, |numbers, rng| {
        (0..numbers[1]).map(|case| inferno(numbers[0], case, rng)).collect()
    }),
];

pub fn generate(arguments: &[String]) -> Result<Vec<u8>, String> {
    arguments::make(SHAPES, arguments).map(|mazes| write_input(&Vec::from_iter(&mazes)))
}

/// A few varied mazes, for the search for a counterexample. They grow slowly, as small ones shrink fastest.
fn random(size: usize, rng: &mut Rng) -> Vec<Maze> {
    let side = (4 + size / 3).min(MAX_SIDE);
    // A roomy first maze leaves floor behind in a program that does not clear its arrays.
    let mut mazes = vec![scattered(side, side, 0, 0, rng)];
    mazes.extend((0..9).map(|_| any_maze(side, rng)));
    mazes
}

fn any_maze(side: usize, rng: &mut Rng) -> Maze {
    if rng.percent(20) {
        return scattered(rng.range(1..=side), rng.range(1..=side), rng.below(60), rng.below(4), rng);
    }
    close_race(rng.range(3..=side), rng.range(3..=side), rng)
}

/// Walls, fires and Joe anywhere, the border included.
fn scattered(rows: usize, columns: usize, rubble: usize, fires: usize, rng: &mut Rng) -> Maze {
    let mut maze = Maze::from_fn(rows, columns, |_, _| if rng.percent(rubble) { WALL } else { FLOOR });
    for kind in std::iter::repeat_n(FIRE, fires).chain([JOE]) {
        maze.squares[rng.below(rows * columns)] = kind;
    }
    maze
}

/// A maze that is won or lost by a minute or so. It must be at least 3 by 3.
pub fn close_race(rows: usize, columns: usize, rng: &mut Rng) -> Maze {
    let plan =
        if rng.percent(40) { labyrinth(rows, columns, rng) } else { hall(rows, columns, rng.below(35), rng) };
    let plan = if rng.percent(50) { turned(plan, 1) } else { plan };
    let doors: Vec<_> = (0..rows * columns)
        .filter(|&at| plan.on_border(at) && plan.neighbours(at).any(|next| plan.squares[next] == FLOOR))
        .collect();
    let exit = rng.pick(&doors).unwrap_or(1);
    let mut race = Race::new(plan, exit, rng.range(40..=100) as u32, rng);
    if rng.percent(85) {
        if rng.percent(70) {
            race.add_rival(u32::from(rng.percent(40)), rng);
        }
        if rng.percent(60) {
            race.add_decoy(rng);
        }
        race.add_bystanders(rng.below(3), rng);
    }
    let mut maze = race.maze;
    // A second door gives Joe a choice; a closed one shuts him in.
    match (rng.below(20), rng.pick(&doors)) {
        (0, _) if maze.squares[exit] == FLOOR => maze.squares[exit] = WALL,
        (1..=4, Some(door)) if maze.squares[door] == WALL => maze.squares[door] = FLOOR,
        _ => {}
    }
    maze
}

fn thin(width: usize, length: usize, rng: &mut Rng) -> Maze {
    let maze = if width < 3 { scattered(width, length, 30, 2, rng) } else { close_race(width, length, rng) };
    turned(maze, rng.below(8))
}

/// Square mazes of one plan, each turned another way. The first has no fire and the longest walk; after it, Joe wins
/// by a minute and loses on a tie in turn.
fn series(numbers: &[usize], rng: &mut Rng, plan: fn(usize, &mut Rng) -> Maze) -> Vec<Maze> {
    let case = |number: usize| {
        let percent = if number == 0 { 100 } else { rng.range(85..=99) as u32 };
        let mut race = Race::new(plan(numbers[0], rng), 1, percent, rng);
        if number > 0 {
            race.add_rival(number as u32 % 2, rng);
        }
        turned(race.maze, number)
    };
    (0..numbers[1]).map(case).collect()
}

/// A hall that burns almost wherever it is too late to matter. In every other case, one fire among them does.
fn inferno(side: usize, case: usize, rng: &mut Rng) -> Maze {
    let mut race = Race::new(hall(side, side, 0, rng), side / 2, 40, rng);
    race.add_bystanders(side * side / 2, rng);
    race.add_rival(case as u32 % 2, rng);
    turned(race.maze, case / 2)
}
