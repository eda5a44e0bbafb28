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
//! | `stack_link_flags` | the stack size, where only the linker can set it |

#![allow(unsafe_code)]

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

use std::time::Duration;

pub use platform::{
    Process, bind_children, crash_name, detach, exit_with_children, is_bad_access,
    is_stack_overflow, own_binary, stack_link_flags, stop_strays,
};
use serde::{Deserialize, Serialize};

/// What a process has used so far.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub peak_kib: u64,
}
