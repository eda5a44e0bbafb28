//! The system calls that std does not offer, for Linux and macOS.

#![allow(unsafe_code)]

use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::time::Duration;

pub use platform::{adopt_orphans, own_binary, resident_kib};

pub struct Usage {
    pub cpu: Duration,
    pub peak_kib: u64,
}

/// Gives the program a stack of `bytes`, or the most that the system allows, and no core dump.
pub fn limit_stack(command: &mut Command, bytes: u64) {
    let set_limits = move || {
        let mut stack = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: each call only reads or writes the struct that it is given.
        unsafe {
            libc::setrlimit(libc::RLIMIT_CORE, &stack);
            libc::getrlimit(libc::RLIMIT_STACK, &mut stack);
            stack.rlim_cur = stack.rlim_max.min(bytes);
            libc::setrlimit(libc::RLIMIT_STACK, &stack);
        }
        Ok(())
    };
    // SAFETY: between fork and exec, the closure makes plain system calls and allocates nothing.
    unsafe { command.pre_exec(set_limits) };
}

/// Waits for the child `pid`, and tells what it used.
pub fn wait(pid: u32) -> io::Result<(ExitStatus, Usage)> {
    // SAFETY: `rusage` holds only integers, for which zero is a value.
    let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
    // SAFETY: both pointers are to live values of the right types.
    while unsafe { libc::wait4(pid as libc::pid_t, &mut status, 0, &mut usage) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    let time =
        |spent: libc::timeval| Duration::new(spent.tv_sec as u64, spent.tv_usec as u32 * 1000);
    let peak_kib = usage.ru_maxrss as u64 / platform::RUSAGE_UNITS_PER_KIB;
    Ok((
        ExitStatus::from_raw(status),
        Usage { cpu: time(usage.ru_utime) + time(usage.ru_stime), peak_kib },
    ))
}

/// Kills the process group `leader`, and every other descendant of ours that can be found.
pub fn kill_family(leader: u32) {
    kill(-(leader as libc::pid_t));
    kill_descendants();
}

fn kill_descendants() {
    platform::descendants(std::process::id()).into_iter().for_each(|pid| kill(pid as libc::pid_t));
}

fn kill(target: libc::pid_t) {
    // SAFETY: it takes no pointers, and a target that is gone is only an error.
    unsafe { libc::kill(target, libc::SIGKILL) };
}

/// Kills and collects the children that are left, and any that they start meanwhile.
pub fn reap_orphans() {
    // SAFETY: a null pointer asks for no status.
    while unsafe { libc::waitpid(-1, std::ptr::null_mut(), 0) } > 0 {
        kill_descendants();
    }
}

pub fn is_bad_access(signal: i32) -> bool {
    signal == libc::SIGSEGV || signal == libc::SIGBUS
}

pub fn signal_name(signal: i32) -> &'static str {
    match signal {
        libc::SIGABRT => " (SIGABRT, aborted)",
        libc::SIGBUS => " (SIGBUS, bad memory access)",
        libc::SIGFPE => " (SIGFPE, division by zero)",
        libc::SIGILL => " (SIGILL, illegal instruction)",
        libc::SIGKILL => " (SIGKILL, killed)",
        libc::SIGSEGV => " (SIGSEGV, segmentation fault)",
        libc::SIGTRAP => " (SIGTRAP, trap)",
        _ => "",
    }
}

#[cfg(target_os = "linux")]
mod platform {
    use std::fs;

    use super::{PathBuf, io};

    pub const RUSAGE_UNITS_PER_KIB: u64 = 1;

    /// This still works once a rebuild has replaced the file, as under `--watch`.
    pub fn own_binary() -> io::Result<PathBuf> {
        Ok(PathBuf::from(format!("/proc/{}/exe", std::process::id())))
    }

    /// Makes a process that leaves its parent and its group our child, so that it can be found.
    pub fn adopt_orphans() {
        // SAFETY: it takes no pointers.
        unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) };
    }

    pub fn descendants(pid: u32) -> Vec<u32> {
        let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
        let lists: String = threads
            .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
            .collect();
        let children = lists.split_whitespace().filter_map(|child| child.parse().ok());
        children.flat_map(|child| [child].into_iter().chain(descendants(child))).collect()
    }

    /// Of the largest process among `pid` and its descendants.
    pub fn resident_kib(pid: u32) -> u64 {
        let of_one = |pid| {
            let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
            status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()
        };
        descendants(pid).into_iter().chain([pid]).filter_map(of_one).max().unwrap_or(0)
    }
}

#[cfg(target_os = "macos")]
mod platform {
    use super::{PathBuf, io};

    pub const RUSAGE_UNITS_PER_KIB: u64 = 1024;

    pub fn own_binary() -> io::Result<PathBuf> {
        std::env::current_exe()
    }

    /// macOS cannot, so a process that leaves its group gets away.
    pub fn adopt_orphans() {}

    pub fn descendants(_: u32) -> Vec<u32> {
        Vec::new()
    }

    pub fn resident_kib(pid: u32) -> u64 {
        // SAFETY: the struct holds only integers, and the call writes at most the size it is told.
        let task = unsafe {
            let mut task = std::mem::zeroed::<libc::proc_taskinfo>();
            let size = size_of_val(&task) as libc::c_int;
            libc::proc_pidinfo(
                pid as libc::c_int,
                libc::PROC_PIDTASKINFO,
                0,
                (&raw mut task).cast(),
                size,
            );
            task
        };
        task.pti_resident_size / 1024
    }
}
