//! The story played out minute by minute, with no queue and no distances: rightly, or with one typical [`Mistake`].

use std::collections::BTreeSet;

use super::maze::{FIRE, FLOOR, JOE, Maze, WALL};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mistake {
    LastStepUncounted,
    BorderOnlyAfterMove,
    NeverBurnsIsBurning,
    JoeWinsTies,
    FireStandsStill,
    FireHeadStart,
    DiagonalFire,
    FirstFireOnly,
    LastFireOnly,
    FireCrossesWalls,
}
use Mistake::*;

pub const MISTAKES: [Mistake; 10] = [
    LastStepUncounted,
    BorderOnlyAfterMove,
    NeverBurnsIsBurning,
    JoeWinsTies,
    FireStandsStill,
    FireHeadStart,
    DiagonalFire,
    FirstFireOnly,
    LastFireOnly,
    FireCrossesWalls,
];

type Squares = BTreeSet<(i32, i32)>;

const STRAIGHT: [(i32, i32); 4] = [(0, 1), (1, 0), (0, -1), (-1, 0)];
const DIAGONAL: [(i32, i32); 4] = [(1, 1), (1, -1), (-1, 1), (-1, -1)];

fn squares(maze: &Maze, kinds: &[u8]) -> Squares {
    let places = kinds.iter().flat_map(|&kind| maze.find(kind)).map(|at| maze.place(at));
    places.map(|(row, column)| (row as i32, column as i32)).collect()
}

fn stepped(from: &Squares, steps: &[(i32, i32)]) -> Squares {
    from.iter()
        .flat_map(|(row, column)| steps.iter().map(move |(down, right)| (row + down, column + right)))
        .collect()
}

pub fn play(maze: &Maze, mistake: Option<Mistake>) -> Option<u32> {
    let kinds: &[u8] = if mistake == Some(FireCrossesWalls) { &[FLOOR, JOE, WALL] } else { &[FLOOR, JOE] };
    play_with_fuel(maze, &squares(maze, kinds), mistake).0
}

/// A program that keeps one array for all cases and checks no bounds, so fire burns on through old floor.
pub fn stale_array() -> impl FnMut(&Maze) -> Option<u32> {
    let mut fuel = Squares::new();
    move |maze| {
        fuel = &(&fuel - &squares(maze, &[WALL, FIRE])) | &squares(maze, &[FLOOR, JOE]);
        let (answer, burning) = play_with_fuel(maze, &fuel, None);
        fuel = &fuel - &burning;
        answer
    }
}

/// The answer, and what is burning by then.
fn play_with_fuel(maze: &Maze, fuel: &Squares, mistake: Option<Mistake>) -> (Option<u32>, Squares) {
    let made = |candidate| mistake == Some(candidate);
    let spread = |burning: &Squares| match mistake {
        Some(FireStandsStill) => burning.clone(),
        Some(DiagonalFire) => burning | &(&stepped(burning, &[STRAIGHT, DIAGONAL].concat()) & fuel),
        _ => burning | &(&stepped(burning, &STRAIGHT) & fuel),
    };
    let fires = squares(maze, &[FIRE]);
    let mut burning = match mistake {
        Some(FirstFireOnly) => fires.first().copied().into_iter().collect(),
        Some(LastFireOnly) => fires.last().copied().into_iter().collect(),
        Some(FireHeadStart) => spread(&fires),
        _ => fires,
    };
    let mut floor = squares(maze, &[FLOOR, JOE]);
    if made(NeverBurnsIsBurning) {
        let stages =
            std::iter::successors(Some(burning.clone()), |now| Some(spread(now)).filter(|next| next != now));
        floor = &floor & &stages.last().unwrap();
    }
    let is_outside = |&(row, column): &(i32, i32)| {
        !(0..maze.rows as i32).contains(&row) || !(0..maze.columns as i32).contains(&column)
    };

    // Everywhere that Joe can be now. Going back never helps him, so it runs dry if there is no way out.
    let mut joe = squares(maze, &[JOE]);
    let mut minute = 0;
    while !joe.is_empty() {
        minute += 1;
        floor = &floor - &joe;
        let reached = stepped(&joe, &STRAIGHT);
        if reached.iter().any(is_outside) && !(made(BorderOnlyAfterMove) && minute == 1) {
            return (Some(minute - u32::from(made(LastStepUncounted))), burning);
        }
        let spread = spread(&burning);
        joe = &(&reached & &floor) - if made(JoeWinsTies) { &burning } else { &spread };
        burning = spread;
    }
    (None, burning)
}
