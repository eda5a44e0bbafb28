//! Processes on Windows. Each program is in a job object, which one call stops.

use std::io::{self, IsTerminal};
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use crossterm::terminal;
use windows_sys::Win32::Foundation::{
    HANDLE, INVALID_HANDLE_VALUE, STATUS_ACCESS_VIOLATION, STATUS_ILLEGAL_INSTRUCTION,
    STATUS_INTEGER_DIVIDE_BY_ZERO, STATUS_STACK_BUFFER_OVERRUN, STATUS_STACK_OVERFLOW,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetCurrentProcess, GetExitCodeProcess, INFINITE,
    WaitForSingleObject,
};

use super::Usage;
use crate::run::End;

/// The status of a program that we stop.
const STOPPED: u32 = 1;
/// Statuses that begin with these bits are exceptions.
const EXCEPTION: u32 = 0xC;

pub struct Process {
    process: OwnedHandle,
    job: OwnedHandle,
}

impl Process {
    /// Starts `command`. Its stack is what it was linked with. The `Child` is only for its pipes.
    pub fn start(command: &mut Command, _stack_kib: u64) -> io::Result<(Process, Child)> {
        let job = new_job()?;
        // It waits until it is in the job, so that no child of its own can get away.
        let mut child = command.creation_flags(CREATE_SUSPENDED).spawn()?;
        let started = child.as_handle().try_clone_to_owned().and_then(|process| {
            // SAFETY: both handles are open.
            check(unsafe {
                AssignProcessToJobObject(job.as_raw_handle(), process.as_raw_handle())
            })?;
            resume(&process)?;
            Ok(Process { process, job })
        });
        if started.is_err() {
            let _ = child.kill();
        }
        Ok((started?, child))
    }

    /// Waits for its end.
    pub fn wait(&self) -> io::Result<(End, Usage)> {
        let mut status = 0;
        // SAFETY: the handle is open, and the pointer is to a live number.
        check(unsafe {
            WaitForSingleObject(self.process.as_raw_handle(), INFINITE);
            GetExitCodeProcess(self.process.as_raw_handle(), &mut status)
        })?;
        let end = if status >> 28 == EXCEPTION { End::Crashed } else { End::Exited };
        Ok((end(status as i32), self.usage()))
    }

    /// The time of all in its job, and its own peak memory.
    pub fn usage(&self) -> Usage {
        let mut times = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let mut memory = PROCESS_MEMORY_COUNTERS::default();
        // SAFETY: the handles are open, and each call writes at most the size that it is given.
        unsafe {
            let (class, size) = (JobObjectBasicAccountingInformation, size_of_val(&times) as u32);
            QueryInformationJobObject(
                self.job.as_raw_handle(),
                class,
                (&raw mut times).cast(),
                size,
                std::ptr::null_mut(),
            );
            GetProcessMemoryInfo(
                self.process.as_raw_handle(),
                &mut memory,
                size_of_val(&memory) as u32,
            );
        }
        let cpu = Duration::from_nanos(100 * (times.TotalUserTime + times.TotalKernelTime) as u64);
        Usage { cpu, peak_kib: memory.PeakWorkingSetSize as u64 >> 10 }
    }

    /// Stops it and its children.
    pub fn stop(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), STOPPED) };
    }
}

fn check(success: i32) -> io::Result<()> {
    if success == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// `handle` must be fresh from the call that opened it.
fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    check(i32::from(!handle.is_null() && handle != INVALID_HANDLE_VALUE))?;
    // SAFETY: it is open, and nothing else will close it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

/// A job whose processes end when we do, however that comes, and show no window if they crash.
fn new_job() -> io::Result<OwnedHandle> {
    // SAFETY: null pointers ask for the defaults.
    let job = owned(unsafe { CreateJobObjectW(std::ptr::null(), std::ptr::null()) })?;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
    // SAFETY: the handle is open, and the size is that of the struct.
    check(unsafe {
        SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size)
    })?;
    Ok(job)
}

/// std does not hand out a child's first thread, and looking it up means listing every thread of the
/// system. This call of ntdll is not documented, but every Windows since XP has it.
fn resume(process: &OwnedHandle) -> io::Result<()> {
    #[link(name = "ntdll")]
    unsafe extern "system" {
        fn NtResumeProcess(process: HANDLE) -> i32;
    }
    // SAFETY: the handle is open.
    match unsafe { NtResumeProcess(process.as_raw_handle()) } {
        0.. => Ok(()),
        status => Err(io::Error::other(format!("it cannot be resumed (status {status:#X})"))),
    }
}

/// Nothing can leave its job.
pub fn stop_strays() {}

/// Puts a helper in a group of its own, so that Ctrl-C does not end it before it has cleaned up.
pub fn detach(helper: &mut Command) -> &mut Command {
    helper.creation_flags(CREATE_NEW_PROCESS_GROUP)
}

/// Makes all that this process starts from now on end with it.
pub fn bind_children() {
    if let Ok(job) = new_job() {
        // SAFETY: both handles are open.
        unsafe { AssignProcessToJobObject(job.as_raw_handle(), GetCurrentProcess()) };
        // The system closes it when we exit, which is the signal.
        std::mem::forget(job);
    }
}

/// Ends a helper that has called [`bind_children`], and those children.
pub fn exit_with_children() -> ! {
    std::process::exit(1)
}

pub fn own_binary() -> io::Result<PathBuf> {
    std::env::current_exe()
}

/// Only the linker can set the stack, and `host` tells which one that is.
pub fn stack_link_flags(stack_kib: u64, host: &str) -> Vec<String> {
    let option = if host.ends_with("msvc") { "/STACK:" } else { "-Wl,--stack," };
    vec![format!("-Clink-arg={option}{}", stack_kib << 10)]
}

/// Windows starts no script by its first line.
pub fn is_executable(_file: &Path) -> bool {
    false
}

/// No access violation needs a second look, since a stack overflow has a status of its own.
pub fn is_bad_access(_status: i32) -> bool {
    false
}

pub fn is_stack_overflow(status: i32) -> bool {
    status == STATUS_STACK_OVERFLOW
}

pub fn crash_name(status: i32) -> String {
    let name = match status {
        STATUS_ACCESS_VIOLATION => " (access violation)",
        STATUS_ILLEGAL_INSTRUCTION => " (illegal instruction)",
        STATUS_INTEGER_DIVIDE_BY_ZERO => " (division by zero)",
        STATUS_STACK_BUFFER_OVERRUN => " (aborted)",
        STATUS_STACK_OVERFLOW => " (stack overflow)",
        _ => "",
    };
    format!("exception {status:#X}{name}")
}

/// Only the linker can.
pub fn give_stack(_command: &mut Command, _stack_kib: u64) {}

pub fn stack_ceiling_kib() -> Option<u64> {
    None
}

pub fn status_as_in_a_shell(status: std::process::ExitStatus) -> u8 {
    status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1)
}

/// While it lives, the console hands over each key as it is pressed, and does not echo it. Its raw
/// mode leaves the output alone, so other processes can go on printing.
pub struct KeyByKey;

impl KeyByKey {
    /// Nothing unless standard input is a console.
    pub fn start() -> Option<KeyByKey> {
        (io::stdin().is_terminal() && terminal::enable_raw_mode().is_ok()).then(|| KeyByKey)
    }

    /// Typing a case or a statement ends by putting the usual mode back. Returns whether it had.
    pub fn renew(&self) -> bool {
        terminal::is_raw_mode_enabled().is_ok_and(|is_raw| !is_raw)
            && terminal::enable_raw_mode().is_ok()
    }
}

impl Drop for KeyByKey {
    fn drop(&mut self) {
        let _ = terminal::disable_raw_mode();
    }
}
