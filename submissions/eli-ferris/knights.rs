// Eli Ferris
use std::io::{self, Read};

type Pos = (i32, i32);
const FAR: i32 = 10_000;
const MOVES: [Pos; 8] = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)];

fn distances(size: Pos, start: Pos, blocked: Option<Pos>) -> Vec<i32> {
    let index = |(r, c): Pos| ((r - 1) * size.1 + c - 1) as usize;
    let mut dist = vec![FAR; (size.0 * size.1) as usize];
    let mut queue = std::collections::VecDeque::from([start]);
    dist[index(start)] = 0;
    while let Some(from) = queue.pop_front() {
        for to in MOVES.map(|(r, c)| (from.0 + r, from.1 + c)) {
            let inside = (1..=size.0).contains(&to.0) && (1..=size.1).contains(&to.1);
            if inside && Some(to) != blocked && dist[index(to)] == FAR {
                dist[index(to)] = dist[index(from)] + 1;
                queue.push_back(to);
            }
        }
    }
    dist
}

fn main() {
    let mut text = String::new();
    io::stdin().read_to_string(&mut text).unwrap();
    let words: Vec<&str> = text.split_whitespace().collect();
    for case in words.chunks(13) {
        let pair = |i: usize| -> Pos { (case[2 * i + 1].parse().unwrap(), case[2 * i + 2].parse().unwrap()) };
        let safe = [1, 2, 3, 4].map(|k| distances(pair(0), pair(k), Some(pair(5))));
        let bold = [1, 2, 3, 4].map(|k| distances(pair(0), pair(k), None));
        let mut best = FAR;
        for cell in 0..safe[0].len() {
            let total: i32 = safe.iter().map(|dist| dist[cell]).sum();
            for k in 0..4 {
                best = best.min(total - safe[k][cell] + bold[k][cell]);
            }
        }
        println!("{}", case[0]);
        if best < FAR {
            println!("Minimum time required is {best} minutes.");
        } else {
            println!("Meeting is impossible.");
        }
    }
}
