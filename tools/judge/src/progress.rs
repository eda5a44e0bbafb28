//! Showing on a terminal that long work is going on.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};

/// It is drawn only if standard error is a terminal, and vanishes when it is dropped.
pub fn spinner(message: &str) -> ProgressBar {
    let spinner = ProgressBar::new_spinner()
        .with_message(message.to_owned())
        .with_finish(ProgressFinish::AndClear);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    spinner
}
