// Eli Ferris
use std::collections::VecDeque;
use std::io::{self, Read};

fn escape(mut grid: Vec<Vec<u8>>) -> Option<u32> {
    let mut queue = VecDeque::new();
    for (r, row) in grid.iter().enumerate() {
        for (c, &cell) in row.iter().enumerate() {
            match cell {
                b'F' => queue.push_front((r, c, 0)),
                b'J' => queue.push_back((r, c, 0)),
                _ => {}
            }
        }
    }
    while let Some((r, c, time)) = queue.pop_front() {
        let who = grid[r][c];
        for (y, x) in [(r.wrapping_sub(1), c), (r + 1, c), (r, c.wrapping_sub(1)), (r, c + 1)] {
            match grid.get_mut(y).and_then(|row| row.get_mut(x)) {
                None if who == b'J' => return Some(time + 1),
                Some(cell) if *cell == b'.' => {
                    *cell = who;
                    queue.push_back((y, x, time + 1));
                }
                _ => {}
            }
        }
    }
    None
}

fn main() {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).unwrap();
    let mut words = text.split_ascii_whitespace();
    let cases: usize = words.next().unwrap().parse().unwrap();
    for _ in 0..cases {
        let rows = words.next().unwrap().parse().unwrap();
        let grid = words.by_ref().skip(1).take(rows).map(|row| row.bytes().collect()).collect();
        match escape(grid) {
            Some(time) => println!("{time}"),
            None => println!("IMPOSSIBLE"),
        }
    }
}
