//! Starting, measuring and stopping a process. Nothing else in the judge knows the platform.
//!
//! Each platform provides the same few items:
//!
//! | Item | Job |
//! |---|---|
//! | `Process` | starts a program, tells what it uses, waits for it, and stops it with its children |
//! | `stop_strays` | stops whatever a finished program has left running |
//! | `detach`, `bind_children`, `exit_with_children` | tie a helper's children to its life |
//! | `crash_name`, `is_bad_access`, `is_stack_overflow` | what a signal or an exception means |
//! | `give_stack`, `stack_link_flags`, `stack_ceiling_kib` | the stack's size, at the start or when linking |
//! | `is_executable` | whether a script may be started as a command |
//! | `KeyByKey` | single keys from the terminal |

#![allow(unsafe_code)]

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;
#[cfg(unix)]
mod unix_terminal;

use std::time::Duration;

#[cfg(windows)]
pub use platform::KeyByKey;
pub use platform::{
    Process, bind_children, crash_name, detach, exit_with_children, give_stack, is_bad_access,
    is_executable, is_stack_overflow, own_binary, stack_ceiling_kib, stack_link_flags,
    status_as_in_a_shell, stop_strays,
};
use serde::{Deserialize, Serialize};
#[cfg(unix)]
pub use unix_terminal::KeyByKey;

/// What a process has used so far.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub peak_kib: u64,
}
