//! [`Footprint`]: keeping the helper's resident size low, since each program's peak starts from it.
//!
//! The kernel maps an executable in pieces of up to 2 MiB, so a helper that has merely started is
//! several MiB. After set-up it lets go of its code, and takes back only the small pieces that it uses.

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::Write;

/// Smaller pieces take longer to set up. Unoptimised code is so spread out that it needs them.
const PIECE: usize = if cfg!(debug_assertions) { 4 * 1024 } else { 16 * 1024 };
const RESET_PEAK: &[u8] = b"5";

pub struct Footprint(Option<File>);

impl Footprint {
    /// Called while /proc can still be written.
    pub fn open() -> Self {
        Self(File::options().write(true).open("/proc/self/clear_refs").ok())
    }

    /// If any of this fails, small programs are only reported as somewhat larger.
    pub fn shed(self) {
        // SAFETY: the callback only gives advice about the segments that it is shown.
        unsafe { libc::dl_iterate_phdr(Some(shed_object), std::ptr::null_mut()) };
        let _ = self.0.map(|mut control| control.write(RESET_PEAK));
    }
}

unsafe extern "C" fn shed_object(object: *mut libc::dl_phdr_info, _: usize, _: *mut c_void) -> c_int {
    // SAFETY: the loader passes a valid description, with that many segments.
    let (base, segments) = unsafe {
        ((*object).dlpi_addr, std::slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into()))
    };
    let page = rustix::param::page_size();
    for segment in
        segments.iter().filter(|segment| segment.p_type == libc::PT_LOAD && segment.p_flags & libc::PF_W == 0)
    {
        let first = (base + segment.p_vaddr) as usize;
        let start = first.next_multiple_of(page);
        let end = (first + segment.p_memsz as usize) / page * page;
        // SAFETY: a segment that was never writable is read from its file again when it is next used.
        let advise = |from: usize, to: usize, advice| unsafe {
            libc::madvise(from as *mut c_void, to.saturating_sub(from), advice)
        };
        // A page fault maps nothing past the end of its mapping. A harmless flag on every other piece makes
        // each piece a mapping of its own.
        for piece in (start..end).step_by(2 * PIECE.max(page)) {
            advise(piece, end.min(piece + PIECE.max(page)), libc::MADV_DONTDUMP);
        }
        advise(start, end, libc::MADV_DONTNEED);
    }
    0
}
