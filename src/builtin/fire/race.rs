//! [`Race`] sets Joe and the fires in a floor plan so that a single minute decides the outcome. Mazes filled at random
//! are nearly all won or lost by a wide margin, which hides most mistakes.
//!
//! With one exit, Joe escapes exactly when he is nearer to it than every fire.

use std::collections::VecDeque;

use super::maze::{FIRE, FLOOR, JOE, Maze};
use crate::builtin::rng::Rng;

const CUT_OFF: u32 = u32::MAX;

pub struct Race {
    pub maze: Maze,
    exit: usize,
    /// Steps from each square to the exit. Walls have them too, since a fire may take a wall's place.
    steps: Vec<u32>,
    joes_steps: u32,
}

impl Race {
    /// Opens the border at `exit`, and puts Joe `percent` of the way from there to the remotest floor.
    pub fn new(mut maze: Maze, exit: usize, percent: u32, rng: &mut Rng) -> Self {
        maze.squares[exit] = FLOOR;
        let steps = steps_to(&maze, exit);
        let remotest =
            maze.find(FLOOR).map(|at| steps[at]).filter(|&steps| steps != CUT_OFF).max().unwrap_or(0);
        let joes_steps = (remotest * percent).div_ceil(100);
        let starts: Vec<_> = maze.find(FLOOR).filter(|&at| steps[at] == joes_steps).collect();
        maze.squares[rng.pick(&starts).unwrap_or(exit)] = JOE;
        Race { maze, exit, steps, joes_steps }
    }

    /// Adds a fire that reaches the exit `delay` minutes after Joe, if there is a square for one. With 0 he is lost.
    pub fn add_rival(&mut self, delay: u32, rng: &mut Rng) {
        let squares = self.squares_where(|steps| steps == self.joes_steps + delay);
        self.ignite(rng.pick(&squares));
    }

    /// Adds a harmless fire as close to the exit as can be, so that only walls hold it back.
    pub fn add_decoy(&mut self, rng: &mut Rng) {
        let mut squares = self.harmless_squares();
        let closest = squares.iter().map(|&at| self.maze.gap(at, self.exit)).min();
        squares.retain(|&at| Some(self.maze.gap(at, self.exit)) == closest);
        self.ignite(rng.pick(&squares));
    }

    /// Adds up to `count` fires that come too late to matter.
    pub fn add_bystanders(&mut self, count: usize, rng: &mut Rng) {
        let squares = self.harmless_squares();
        for _ in 0..count {
            self.ignite(rng.pick(&squares));
        }
    }

    fn harmless_squares(&self) -> Vec<usize> {
        self.squares_where(|steps| steps > self.joes_steps)
    }

    fn squares_where(&self, wanted: impl Fn(u32) -> bool) -> Vec<usize> {
        (0..self.steps.len()).filter(|&at| wanted(self.steps[at]) && self.maze.squares[at] != JOE).collect()
    }

    fn ignite(&mut self, square: Option<usize>) {
        if let Some(at) = square {
            self.maze.squares[at] = FIRE;
        }
    }
}

fn steps_to(maze: &Maze, exit: usize) -> Vec<u32> {
    let mut steps = vec![CUT_OFF; maze.squares.len()];
    steps[exit] = 0;
    let mut queue = VecDeque::from([exit]);
    while let Some(at) = queue.pop_front() {
        for next in maze.neighbours(at) {
            if steps[next] == CUT_OFF {
                steps[next] = steps[at] + 1;
                if maze.squares[next] == FLOOR {
                    queue.push_back(next);
                }
            }
        }
    }
    steps
}
