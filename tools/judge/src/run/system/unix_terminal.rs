//! The terminal's modes on Linux and macOS.

use std::io;

use rustix::process::getpgrp;
use rustix::termios::{
    LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcgetpgrp, tcsetattr,
};

/// While it lives, the terminal hands over each key as it is pressed, and does not echo it. Unlike
/// in raw mode, Ctrl-C and the line ends of other processes work as usual.
pub struct KeyByKey {
    found: Termios,
    wanted: Termios,
}

impl KeyByKey {
    /// Nothing unless standard input is a terminal, and we are its job in the foreground.
    pub fn start() -> Option<KeyByKey> {
        let found = tcgetattr(io::stdin()).ok().filter(|_| !is_in_the_background())?;
        let mut wanted = found.clone();
        wanted.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
        wanted.special_codes[SpecialCodeIndex::VMIN] = 1;
        wanted.special_codes[SpecialCodeIndex::VTIME] = 0;
        tcsetattr(io::stdin(), OptionalActions::Now, &wanted).ok()?;
        Some(KeyByKey { found, wanted })
    }

    /// After Ctrl-Z and `fg`, the shell has put its own mode back. Returns whether it had.
    pub fn renew(&self) -> bool {
        let is_undone =
            tcgetattr(io::stdin()).is_ok_and(|now| now.local_modes.contains(LocalModes::ICANON));
        is_undone
            && !is_in_the_background()
            && tcsetattr(io::stdin(), OptionalActions::Now, &self.wanted).is_ok()
    }
}

impl Drop for KeyByKey {
    fn drop(&mut self) {
        if !is_in_the_background() {
            let _ = tcsetattr(io::stdin(), OptionalActions::Now, &self.found);
        }
    }
}

fn is_in_the_background() -> bool {
    tcgetpgrp(io::stdin()).is_ok_and(|group| group != getpgrp())
}
