// Juno Pike. u16 keeps the table small; a side is only 1000.
use std::io::{stdin, BufRead};

fn main() {
    let mut lines = stdin().lock().lines().map(|line| line.unwrap());
    let cases: u32 = lines.next().unwrap().trim().parse().unwrap();
    for _ in 0..cases {
        let size: Vec<usize> = lines.next().unwrap().split_whitespace().map(|n| n.parse().unwrap()).collect();
        let width = size[1] + 2;
        // '~' is the outside
        let mut map = vec![b'~'; width];
        for _ in 0..size[0] {
            map.extend(format!("~{}~", lines.next().unwrap().trim()).bytes());
        }
        map.extend(vec![b'~'; width]);

        let mut time = vec![0u16; map.len()];
        let mut queue: Vec<usize> = (0..map.len()).filter(|&i| map[i] == b'F').collect();
        queue.push(map.iter().position(|&cell| cell == b'J').unwrap());
        let mut answer = String::from("IMPOSSIBLE");
        let mut head = 0;
        'search: while head < queue.len() {
            let i = queue[head];
            head += 1;
            for j in [i - 1, i + 1, i - width, i + width] {
                if map[j] == b'.' {
                    map[j] = map[i];
                    time[j] = time[i] + 1;
                    queue.push(j);
                } else if map[j] == b'~' && map[i] == b'J' {
                    answer = (time[i] + 1).to_string();
                    break 'search;
                }
            }
        }
        println!("{}", answer);
    }
}
