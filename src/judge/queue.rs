//! [`WorkQueue`]: the threads that build and run programs. As many are awake as there are jobs.
//!
//! A thread whose program sleeps uses no core, so another is started meanwhile. A thread that finds itself
//! one too many, or finds nothing to do, ends.

use std::collections::{HashMap, VecDeque};
use std::thread::{self, ThreadId};

use anyhow::Result;
use parking_lot::{Condvar, Mutex};

pub struct WorkQueue {
    pub jobs: usize,
    count: Mutex<Count>,
    changed: Condvar,
}

#[derive(Default)]
struct Count {
    threads: usize,
    sleepers: usize,
}

struct Backlog<T> {
    pieces: VecDeque<T>,
    /// What came of each thread's earlier pieces. No list is empty.
    following: HashMap<ThreadId, VecDeque<T>>,
    failure: Option<anyhow::Error>,
}

/// Stands for one thread, and keeps the count right even if that panics.
struct ThreadGuard<'a>(&'a WorkQueue);

impl Count {
    fn awake(&self) -> usize {
        self.threads.saturating_sub(self.sleepers)
    }
}

impl<T> Backlog<T> {
    fn is_empty(&self) -> bool {
        self.pieces.is_empty() && self.following.is_empty()
    }

    /// A thread keeps to its own program, which is installed already, and whose first time-out shortens the next. It
    /// helps another only when nothing else is left.
    fn take(&mut self, this: ThreadId) -> Option<T> {
        let owner = match self.following.contains_key(&this) {
            true => this,
            false if !self.pieces.is_empty() => return self.pieces.pop_front(),
            false => *self.following.keys().next()?,
        };
        let list = self.following.get_mut(&owner)?;
        let piece = list.pop_front();
        if list.is_empty() {
            self.following.remove(&owner);
        }
        piece
    }

    fn add(&mut self, this: ThreadId, more: Vec<T>) {
        for piece in more.into_iter().rev() {
            self.following.entry(this).or_default().push_front(piece);
        }
    }

    /// For a thread that ends.
    fn hand_back(&mut self, this: ThreadId) {
        for piece in self.following.remove(&this).unwrap_or_default().into_iter().rev() {
            self.pieces.push_front(piece);
        }
    }
}

impl WorkQueue {
    pub fn new(jobs: usize) -> Self {
        Self { jobs, count: Mutex::default(), changed: Condvar::new() }
    }

    /// A program has fallen asleep, or has woken up or ended.
    pub fn note_sleep(&self, is_asleep: bool) {
        let mut count = self.count.lock();
        count.sleepers = if is_asleep { count.sleepers + 1 } else { count.sleepers - 1 };
        self.changed.notify_one();
    }

    /// Does each piece of work in order. The new pieces that `work_on` returns are its thread's next.
    pub fn work<T: Send>(
        &self,
        pieces: impl IntoIterator<Item = T>,
        most_sleepers: usize,
        work_on: impl Fn(T) -> Result<Vec<T>> + Sync,
    ) -> Result<()> {
        let backlog = Mutex::new(Backlog {
            pieces: pieces.into_iter().collect(),
            following: HashMap::new(),
            failure: None,
        });
        thread::scope(|scope| {
            let mut count = self.count.lock();
            loop {
                let has_room = count.awake() < self.jobs && count.threads < self.jobs + most_sleepers;
                if has_room && !backlog.lock().is_empty() {
                    count.threads += 1;
                    scope.spawn(|| self.serve(&backlog, &work_on));
                } else if count.threads > 0 {
                    self.changed.wait(&mut count);
                } else {
                    break;
                }
            }
        });
        backlog.into_inner().failure.map_or(Ok(()), Err)
    }

    fn serve<T>(&self, backlog: &Mutex<Backlog<T>>, work_on: impl Fn(T) -> Result<Vec<T>>) {
        let _guard = ThreadGuard(self);
        let this = thread::current().id();
        let mut result = Ok(Vec::new());
        loop {
            let count = self.count.lock();
            let mut backlog = backlog.lock();
            match result {
                Ok(_) if backlog.failure.is_some() => {}
                Ok(more) => backlog.add(this, more),
                Err(error) => {
                    backlog.pieces.clear();
                    backlog.following.clear();
                    backlog.failure.get_or_insert(error);
                }
            }
            if count.awake() > self.jobs {
                return backlog.hand_back(this);
            }
            let Some(piece) = backlog.take(this) else { return };
            if count.awake() < self.jobs && !backlog.is_empty() {
                self.changed.notify_one();
            }
            drop((count, backlog));
            result = work_on(piece);
        }
    }
}

impl Drop for ThreadGuard<'_> {
    fn drop(&mut self) {
        self.0.count.lock().threads -= 1;
        self.0.changed.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn what_comes_of_a_piece_is_done_next_and_an_error_ends_the_work() {
        let queue = WorkQueue::new(1);
        let done = Mutex::new(Vec::new());
        let result = queue.work([1, 2, 3], 0, |piece| {
            done.lock().push(piece);
            anyhow::ensure!(piece != 21, "broken");
            Ok(if piece < 10 { vec![piece * 10 + 1, piece * 10 + 2] } else { Vec::new() })
        });
        assert_eq!(result.unwrap_err().to_string(), "broken");
        assert_eq!(done.into_inner(), [1, 11, 12, 2, 21]);
    }

    #[test]
    fn a_thread_with_nothing_left_helps_another() {
        // The two that follow can end only if both are under way at once.
        let queue = WorkQueue::new(2);
        let both = Barrier::new(2);
        let done = AtomicUsize::new(0);
        let work_on = |is_first| {
            if is_first {
                return Ok(vec![false, false]);
            }
            both.wait();
            done.fetch_add(1, Ordering::SeqCst);
            Ok(Vec::new())
        };
        queue.work([true], 0, work_on).unwrap();
        assert_eq!(done.into_inner(), 2);
    }

    #[test]
    fn sleepers_hold_no_job_up_to_their_bound() {
        // Each batch of five can end only if all five are under way at once.
        let queue = WorkQueue::new(2);
        let all_asleep = Barrier::new(5);
        let under_way = AtomicUsize::new(0);
        let most = AtomicUsize::new(0);
        let sleep = |_| {
            most.fetch_max(under_way.fetch_add(1, Ordering::SeqCst) + 1, Ordering::SeqCst);
            queue.note_sleep(true);
            all_asleep.wait();
            queue.note_sleep(false);
            under_way.fetch_sub(1, Ordering::SeqCst);
            Ok(Vec::new())
        };
        queue.work(0..20, 3, sleep).unwrap();
        assert_eq!(most.into_inner(), 5);
    }
}
