//! [`Process`]: what /proc says about the helper's descendants at one moment.

use std::time::Duration;

use parking_lot::Mutex;
use rustix::process::{WaitId, WaitIdOptions, waitid};

use super::kernel::read_directly;
use crate::files;
use crate::units::Size;

pub struct Process {
    pub pid: i32,
    /// An index into the same list; `None` for the helper's own children.
    pub parent: Option<usize>,
    /// With the pid, this tells it from an earlier process.
    pub start_time: u64,
    pub threads: usize,
    pub is_dead: bool,
    /// Some thread runs, or waits for a core.
    pub is_runnable: bool,
    /// Some thread sleeps uninterruptibly: on the disk, or on its child after vfork.
    pub is_suspended: bool,
    pub has_executed: bool,
    pub cpu: Duration,
    pub reaped_children_cpu: Duration,
    pub address_space: u64,
    pub resident: Size,
}

/// The helper's children that are no part of any run. Like the list of children itself, it is a fact of the process.
static TEMPLATES: Mutex<Vec<i32>> = Mutex::new(Vec::new());

pub fn note_template(pid: i32) {
    TEMPLATES.lock().push(pid);
}

pub fn forget_template(pid: i32) {
    TEMPLATES.lock().retain(|own| *own != pid);
}

pub fn is_template(pid: i32) -> bool {
    TEMPLATES.lock().contains(&pid)
}

/// Without templates.
pub fn own_children() -> Vec<i32> {
    let mut children = children_of(&format!("/proc/self/task/{}", std::process::id()));
    children.retain(|pid| !is_template(*pid));
    children
}

/// Whether the helper has any child. This is quicker than listing them.
pub fn has_children() -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    waitid(WaitId::All, options | WaitIdOptions::from_bits_retain(libc::__WALL as u32)).is_ok()
}

/// `None` once the process is gone, and for the helper's group in a PID namespace, where that has no id.
/// No run can have group 1, which `kill` would take for every process.
pub fn group_of(pid: i32) -> Option<i32> {
    // SAFETY: the call takes and returns a plain number.
    Some(unsafe { libc::getpgid(pid) }).filter(|group| *group > 1)
}

pub fn helpers_group() -> Option<i32> {
    group_of(0)
}

pub fn read_text(path: String) -> Option<String> {
    String::from_utf8(read_directly(path)?).ok()
}

fn children_of(thread: &str) -> Vec<i32> {
    let list = read_text(format!("{thread}/children")).unwrap_or_default();
    list.split_whitespace().filter_map(|pid| pid.parse().ok()).collect()
}

/// Parents come before their children. It stops early once it has seen more than `most_tasks`.
pub fn descendants(most_tasks: usize) -> Vec<Process> {
    let mut waiting: Vec<_> = own_children().into_iter().map(|pid| (pid, None)).collect();
    let mut found = Vec::<Process>::new();
    let mut tasks = 0;
    while tasks <= most_tasks
        && let Some((pid, parent)) = waiting.pop()
    {
        // An orphan can show up under its old parent and its new one.
        let is_new = found.iter().all(|process| process.pid != pid);
        if is_new && let Some((process, children)) = read(pid, parent) {
            waiting.extend(children.into_iter().map(|child| (child, Some(found.len()))));
            // The dead count only against the kernel's limit: many programs never reap them.
            tasks += if process.is_dead { 0 } else { process.threads };
            found.push(process);
        }
    }
    found
}

/// Whether any of them would get on with more cores or a faster disk.
pub fn is_any_active(processes: &[Process]) -> bool {
    let waits_for_child =
        |index| processes.iter().any(|child| child.parent == Some(index) && !child.has_executed);
    let mut all = processes.iter().enumerate();
    all.any(|(index, process)| process.is_runnable || process.is_suspended && !waits_for_child(index))
}

/// A `stat` file, whose fields are numbered as in proc(5).
struct Stat(Vec<u8>);

impl Stat {
    fn read(thread: &str) -> Option<Self> {
        let mut line = read_directly(format!("{thread}/stat"))?;
        // The name, in brackets, is the program's to choose and may hold anything.
        line.drain(..(memchr::memrchr(b')', &line)? + 2).min(line.len()));
        Some(Self(line))
    }

    fn state(&self) -> u8 {
        self.0.first().copied().unwrap_or(b'X')
    }

    fn number(&self, field: usize) -> u64 {
        let text = self.0.split(|&byte| byte == b' ').nth(field - 3).unwrap_or_default();
        str::from_utf8(text).ok().and_then(|text| text.parse().ok()).unwrap_or(0)
    }
}

fn read(pid: i32, parent: Option<usize>) -> Option<(Process, Vec<i32>)> {
    const FORKED_BUT_NOT_EXECUTED: u64 = 0x40;
    let leader_path = format!("/proc/{pid}/task/{pid}");
    let leader = Stat::read(&leader_path)?;
    let ticks = leader.number(16) + leader.number(17);
    let mut process = Process {
        pid,
        parent,
        start_time: leader.number(22),
        threads: leader.number(20) as usize,
        is_dead: true,
        is_runnable: false,
        is_suspended: false,
        has_executed: leader.number(9) & FORKED_BUT_NOT_EXECUTED == 0,
        cpu: cpu_time(pid)?,
        reaped_children_cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
        address_space: 0,
        resident: Size::default(),
    };
    let mut threads = vec![(leader_path, leader)];
    if process.threads > 1 {
        threads = thread_paths(pid).filter_map(|path| Stat::read(&path).map(|stat| (path, stat))).collect();
    }
    let mut children = Vec::new();
    // Every thread is asked, since the first may have exited and then shows no memory.
    for (path, stat) in threads {
        process.is_dead &= matches!(stat.state(), b'Z' | b'X');
        process.is_runnable |= stat.state() == b'R';
        process.is_suspended |= stat.state() == b'D';
        process.address_space = process.address_space.max(stat.number(23));
        process.resident =
            process.resident.max(Size::bytes(stat.number(24) * rustix::param::page_size() as u64));
        children.extend(children_of(&path));
    }
    Some((process, children))
}

pub fn thread_paths(pid: i32) -> impl Iterator<Item = String> {
    files::children(format!("/proc/{pid}/task").as_ref()).map(|path| path.to_string_lossy().into_owned())
}

/// The CPU time of all its threads, to the nanosecond; /proc has only hundredths of a second.
pub fn cpu_time(pid: i32) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: both calls only write to the variables that they are given.
    let is_read = unsafe {
        libc::clock_getcpuclockid(pid, &mut clock) == 0 && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Resident memory, with each shared page divided among its sharers.
pub fn proportional_size(pid: i32) -> Option<Size> {
    let summary = read_text(format!("/proc/{pid}/smaps_rollup"))?;
    let line = summary.lines().find_map(|line| line.strip_prefix("Pss:"))?;
    Some(Size::kib(line.split_whitespace().next()?.parse().ok()?))
}

/// Whether it will wake up by itself, as far as the kernel tells.
pub fn is_on_timer(pid: i32) -> bool {
    let is_timer = |place: String| place.contains("nanosleep") || place.contains("hrtimer");
    read_text(format!("/proc/{pid}/wchan")).is_some_and(is_timer)
}

/// Zero once the process is gone.
pub fn resident_size(pid: i32) -> Size {
    read(pid, None).map(|(process, _)| process.resident).unwrap_or_default()
}
