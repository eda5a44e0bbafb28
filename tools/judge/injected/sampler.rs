//! The stack sampler: a shared library that `cp-judge` compiles on the user's machine, and has
//! Linux load into a solution with `LD_PRELOAD`. It is no part of any bundle.
//! `src/verdict/explain/stacks.rs` reads what it writes.
//!
//! On every tick of the processor's clock, and when the program aborts, it appends one record to
//! the file `$CP_JUDGE_STACKS`. A record is 64-bit numbers: 0 for a tick or 1 for an abort, the
//! number of frames, and their addresses in the program's file from the innermost outwards.
//!
//! That happens in signal handlers, which may interrupt anything, so they never allocate. But they
//! call the unwinder, which POSIX does not promise to be safe there. A tick in the middle of a panic,
//! or while a library is loaded, could hang or crash the program.
//!
//! We accept that, because the sampler only ever runs in a second run, after the verdict is given, in
//! a process of its own and under a time limit. The worst that it can cost is the explanation.

#![cfg(all(target_os = "linux", target_pointer_width = "64"))]
#![allow(unsafe_code, reason = "std has no signals, timers or unwinder")]

use std::ffi::{c_int, c_void};
use std::fs::File;
use std::io::Write;
use std::sync::OnceLock;

const SIGPROF: c_int = 27;
const ITIMER_PROF: c_int = 2;
const TICK_MICROSECONDS: i64 = 4000;
/// The handler of a stack overflow has only a few KiB of stack, and the record must fit in them.
const MOST_FRAMES: usize = 96;
const HEADER: usize = 2;

type Record = [[u8; 8]; HEADER + MOST_FRAMES];
type Visitor<T> = extern "C" fn(*mut c_void, &mut T) -> c_int;

unsafe extern "C" {
    fn signal(number: c_int, handler: extern "C" fn(c_int)) -> usize;
    fn setitimer(which: c_int, new: &[i64; 4], old: Option<&mut [i64; 4]>) -> c_int;
    safe fn _exit(status: c_int) -> !;
    /// The first field of what `visit` is given is the address at which that object was loaded.
    fn dl_iterate_phdr(
        visit: extern "C" fn(&usize, usize, &mut usize) -> c_int,
        state: &mut usize,
    ) -> c_int;
    fn _Unwind_Backtrace(visit: Visitor<Walk>, state: &mut Walk) -> c_int;
    fn _Unwind_GetIPInfo(frame: *mut c_void, was_interrupted: &mut c_int) -> usize;
}

/// The file, and the address at which the program was loaded.
static OUTPUT: OnceLock<(File, usize)> = OnceLock::new();

#[repr(C)]
struct Walk {
    record: Record,
    frames: usize,
    base: usize,
}

#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = start;

extern "C" fn start() {
    extern "C" fn take_first(address: &usize, _size: usize, base: &mut usize) -> c_int {
        *base = *address;
        1
    }
    let path = std::env::var_os("CP_JUDGE_STACKS").unwrap_or_default();
    let Ok(file) = File::options().append(true).open(path) else { return };
    let mut base = 0;
    // SAFETY: `take_first` reads only the first field of what it is given.
    unsafe { dl_iterate_phdr(take_first, &mut base) };
    // The unwinder sets itself up on its first use, which must not be in a handler.
    walk(base);
    OUTPUT.get_or_init(|| (file, base));
    // SAFETY: the handler only reads `OUTPUT`, which is set, and writes to a file. The top of this
    // file says why it may unwind.
    unsafe { signal(SIGPROF, on_tick) };
    tick_every(TICK_MICROSECONDS);
}

/// With 0, it stops.
fn tick_every(microseconds: i64) {
    // SAFETY: on 64-bit Linux, an `itimerval` is these four numbers.
    unsafe { setitimer(ITIMER_PROF, &[0, microseconds, 0, microseconds], None) };
}

extern "C" fn on_tick(_signal: c_int) {
    write_record(0);
}

/// Takes the place of the C library's `abort`, which Rust calls when a stack has overflowed.
#[unsafe(no_mangle)]
pub extern "C" fn abort() -> ! {
    tick_every(0);
    write_record(1);
    _exit(134)
}

fn write_record(kind: u64) {
    let Some((file, base)) = OUTPUT.get() else { return };
    let Walk { mut record, frames, .. } = walk(*base);
    (record[0], record[1]) = (kind.to_ne_bytes(), frames.to_ne_bytes());
    // One write keeps the records of several threads apart. A record that is lost does no harm.
    let _ = (&*file).write(record[..HEADER + frames].as_flattened());
}

fn walk(base: usize) -> Walk {
    extern "C" fn visit(frame: *mut c_void, walk: &mut Walk) -> c_int {
        let mut was_interrupted = 0;
        // SAFETY: `frame` is what the unwinder has just handed us.
        let address = unsafe { _Unwind_GetIPInfo(frame, &mut was_interrupted) };
        // A caller's address is that of the instruction after its call, which may be on the next line.
        let after_a_call = usize::from(was_interrupted == 0);
        let in_the_file = address.wrapping_sub(walk.base + after_a_call);
        walk.record[HEADER + walk.frames] = in_the_file.to_ne_bytes();
        walk.frames += 1;
        c_int::from(walk.frames == MOST_FRAMES)
    }
    let mut walk = Walk { record: [[0; 8]; HEADER + MOST_FRAMES], frames: 0, base };
    // SAFETY: `visit` ends the walk before the record is full.
    unsafe { _Unwind_Backtrace(visit, &mut walk) };
    walk
}
