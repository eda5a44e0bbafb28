//! Processes on Linux and macOS. Each program leads a process group, which one signal stops.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

pub use flavour::{own_binary, stack_link_flags};
use rustix::process::{Resource, getrlimit};

use super::Usage;
use crate::run::End;

pub struct Process {
    pid: libc::pid_t,
}

impl Process {
    /// Starts `command` with a stack of `stack_kib`, or the most that the system allows.
    /// The `Child` is only for its pipes.
    pub fn start(command: &mut Command, stack_kib: u64) -> io::Result<(Process, Child)> {
        give_stack(command, stack_kib);
        flavour::adopt_orphans();
        let child = command.process_group(0).spawn()?;
        Ok((Process { pid: child.id() as libc::pid_t }, child))
    }

    /// Waits for its end.
    pub fn wait(&self) -> io::Result<(End, Usage)> {
        // SAFETY: `rusage` holds only integers, for which zero is a value.
        let (mut status, mut usage) = (0, unsafe { std::mem::zeroed::<libc::rusage>() });
        // SAFETY: both pointers are to live values of the right types.
        while unsafe { libc::wait4(self.pid, &mut status, 0, &mut usage) } < 0 {
            let error = io::Error::last_os_error();
            if error.kind() != io::ErrorKind::Interrupted {
                return Err(error);
            }
        }
        let time =
            |spent: libc::timeval| Duration::new(spent.tv_sec as u64, spent.tv_usec as u32 * 1000);
        let status = ExitStatus::from_raw(status);
        let end = status.code().map_or(End::Crashed(status.signal().unwrap_or(0)), End::Exited);
        let peak_kib = usage.ru_maxrss as u64 / flavour::RUSAGE_UNITS_PER_KIB;
        Ok((end, Usage { cpu: time(usage.ru_utime) + time(usage.ru_stime), peak_kib }))
    }

    /// What it is using while it runs.
    pub fn usage(&self) -> Usage {
        flavour::usage(self.pid)
    }

    /// Stops it and its children.
    pub fn stop(&self) {
        kill(-self.pid);
        kill(self.pid);
    }
}

/// Sets the limit with which `command` will start, to `stack_kib` or the most that is allowed.
pub fn give_stack(command: &mut Command, stack_kib: u64) {
    let set_limits = move || {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: each call only reads or writes the struct that it is given.
        unsafe {
            libc::setrlimit(libc::RLIMIT_CORE, &limit);
            libc::getrlimit(libc::RLIMIT_STACK, &mut limit);
            limit.rlim_cur = limit.rlim_max.min(stack_kib << 10);
            libc::setrlimit(libc::RLIMIT_STACK, &limit);
        }
        Ok(())
    };
    // SAFETY: between fork and exec, the closure makes plain system calls and allocates nothing.
    unsafe { command.pre_exec(set_limits) };
}

/// The most stack that a program can be given here.
pub fn stack_ceiling_kib() -> Option<u64> {
    flavour::LINKED_STACK_KIB.or_else(|| Some(getrlimit(Resource::Stack).maximum? >> 10))
}

pub fn status_as_in_a_shell(status: ExitStatus) -> u8 {
    status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8
}

fn kill(target: libc::pid_t) {
    // SAFETY: it takes no pointers, and a target that is gone is only an error.
    unsafe { libc::kill(target, libc::SIGKILL) };
}

/// Stops and collects the processes that left their group. Call it once all programs are waited for.
pub fn stop_strays() {
    // SAFETY: a null pointer asks for no status.
    let collect = |options| unsafe { libc::waitpid(-1, std::ptr::null_mut(), options) };
    while collect(libc::WNOHANG) >= 0 {
        flavour::descendants(std::process::id() as libc::pid_t).into_iter().for_each(kill);
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Puts a helper in a group of its own, so that Ctrl-C does not end it before it has cleaned up.
pub fn detach(helper: &mut Command) -> &mut Command {
    helper.process_group(0)
}

/// Nothing is needed: the children of a detached helper are in its group already.
pub fn bind_children() {}

/// Ends a detached helper, and all that is in its group. Those are compilers, not solutions, so
/// they are asked: a linker that is killed outright leaves its temporary files behind.
pub fn exit_with_children() -> ! {
    // SAFETY: it takes no pointers.
    unsafe { libc::kill(-(std::process::id() as libc::pid_t), libc::SIGTERM) };
    std::process::exit(1)
}

pub fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|it| it.mode() & 0o111 != 0)
}

pub fn is_bad_access(signal: i32) -> bool {
    signal == libc::SIGSEGV || signal == libc::SIGBUS
}

/// No signal says so.
pub fn is_stack_overflow(_signal: i32) -> bool {
    false
}

pub fn crash_name(signal: i32) -> String {
    let name = match signal {
        libc::SIGABRT => " (SIGABRT, aborted)",
        libc::SIGBUS => " (SIGBUS, bad memory access)",
        libc::SIGFPE => " (SIGFPE, division by zero)",
        libc::SIGILL => " (SIGILL, illegal instruction)",
        libc::SIGKILL => " (SIGKILL, killed)",
        libc::SIGSEGV => " (SIGSEGV, segmentation fault)",
        libc::SIGTRAP => " (SIGTRAP, trap)",
        _ => "",
    };
    format!("signal {signal}{name}")
}

#[cfg(target_os = "linux")]
mod flavour {
    use std::fs;
    use std::path::PathBuf;

    use libc::pid_t;

    use super::{Duration, Usage, io};

    pub const RUSAGE_UNITS_PER_KIB: u64 = 1;
    /// The linker has no say in the stack.
    pub const LINKED_STACK_KIB: Option<u64> = None;
    /// Linux reports processor time in hundredths of a second, whatever its own clock is.
    const TICK: Duration = Duration::from_millis(10);

    /// This still works once a rebuild has replaced the file, as under `--watch`.
    pub fn own_binary() -> io::Result<PathBuf> {
        Ok(PathBuf::from(format!("/proc/{}/exe", std::process::id())))
    }

    /// The limit that is set at the start is enough.
    pub fn stack_link_flags(_stack_kib: u64, _host: &str) -> Vec<String> {
        Vec::new()
    }

    /// Makes a process that leaves its parent and its group our child, so that it can be found.
    pub fn adopt_orphans() {
        // SAFETY: it takes no pointers.
        unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1) };
    }

    pub fn descendants(pid: pid_t) -> Vec<pid_t> {
        let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
        let lists: String = threads
            .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
            .collect();
        let children = lists.split_whitespace().filter_map(|child| child.parse().ok());
        children.flat_map(|child| [child].into_iter().chain(descendants(child))).collect()
    }

    /// The time of `pid` and its descendants together, and the memory of the largest.
    pub fn usage(pid: pid_t) -> Usage {
        let of_one = |pid| {
            let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
            let kib = status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()?;
            // The name in brackets may hold anything. The user and system times are 12th and 13th after it.
            let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
            let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(2);
            Some((times.filter_map(|ticks| ticks.parse::<u32>().ok()).sum::<u32>(), kib))
        };
        let all = descendants(pid).into_iter().chain([pid]).filter_map(of_one);
        all.fold(Usage::default(), |sum, (ticks, kib)| Usage {
            cpu: sum.cpu + TICK * ticks,
            peak_kib: sum.peak_kib.max(kib),
        })
    }
}

#[cfg(target_os = "macos")]
mod flavour {
    use std::path::PathBuf;

    use libc::pid_t;

    use super::{Duration, Usage, io};

    pub const RUSAGE_UNITS_PER_KIB: u64 = 1024;
    /// A limit that is set at the start can only reach this far.
    const HARD_STACK_KIB: u64 = 63 << 10;
    /// The linker refuses more on Apple's own processors.
    pub const LINKED_STACK_KIB: Option<u64> = Some(512 << 10);

    pub fn own_binary() -> io::Result<PathBuf> {
        std::env::current_exe()
    }

    pub fn stack_link_flags(stack_kib: u64, _host: &str) -> Vec<String> {
        let bytes = LINKED_STACK_KIB.map_or(stack_kib, |most| most.min(stack_kib)) << 10;
        let flag = format!("-Clink-arg=-Wl,-stack_size,{bytes:#x}");
        Vec::from_iter((stack_kib > HARD_STACK_KIB).then_some(flag))
    }

    /// macOS cannot, so a process that leaves its group gets away.
    pub fn adopt_orphans() {}

    pub fn descendants(_: pid_t) -> Vec<pid_t> {
        Vec::new()
    }

    // libc points to another crate for `mach_timebase_info`, which this one call does not justify.
    #[allow(deprecated)]
    pub fn usage(pid: pid_t) -> Usage {
        let mut clock = libc::mach_timebase_info { numer: 1, denom: 1 };
        // SAFETY: the structs hold only integers, and each call writes at most its own struct.
        let task = unsafe {
            libc::mach_timebase_info(&mut clock);
            let mut task = std::mem::zeroed::<libc::proc_taskinfo>();
            let size = size_of_val(&task) as libc::c_int;
            libc::proc_pidinfo(pid, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size);
            task
        };
        let ticks = task.pti_total_user + task.pti_total_system;
        let cpu = Duration::from_nanos(ticks * u64::from(clock.numer) / u64::from(clock.denom));
        Usage { cpu, peak_kib: task.pti_resident_size / 1024 }
    }
}
