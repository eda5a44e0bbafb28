//! Checked input that plugs into proconio.

mod bounds;
mod bulk;
mod place;
#[cfg(any(test, not(target_arch = "x86_64")))]
mod portable;
mod positions;
mod scanner;
#[cfg(target_arch = "x86_64")]
mod sse2;
mod supply;
mod tokens;

pub use bounds::{Int, Integer, int};
pub use positions::Pos1;
pub use scanner::Scanner;

/// Rejects the input: prints `error: {reason}` on standard error and exits with status 1.
///
/// ```no_run
/// cp_grid::refuse("expected an open start, found a wall");
/// ```
#[cold]
pub fn refuse(reason: &str) -> ! {
    eprintln!("error: {reason}");
    std::process::exit(1)
}
