//! Keys and pastes from a terminal, alike on every system.

use std::cell::Cell;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use crossterm::event::{self, DisableBracketedPaste, EnableBracketedPaste, Event, KeyCode};
use crossterm::execute;

thread_local! {
    static LAST_PRESSED: Cell<Option<KeyCode>> = const { Cell::new(None) };
}

/// Asks the terminal to tell a paste from typing. Windows' console cannot, and gives a paste as keys.
pub fn mark_pastes(is_wanted: bool) {
    if cfg!(unix) && io::stderr().is_terminal() {
        let _ = match is_wanted {
            true => execute!(io::stderr(), EnableBracketedPaste),
            false => execute!(io::stderr(), DisableBracketedPaste),
        };
    }
}

/// A key that is pressed, or a paste, if one comes in time.
pub fn next_event(patience: Duration) -> Option<Event> {
    let deadline = Instant::now() + patience;
    loop {
        let Ok(is_ready) = event::poll(deadline.saturating_duration_since(Instant::now())) else {
            std::thread::sleep(patience);
            return None;
        };
        match is_ready.then(event::read)?.ok()? {
            Event::Key(key) if !key.is_release() => {
                LAST_PRESSED.set(Some(key.code));
                return Some(Event::Key(key));
            }
            // Windows tells of each key again when it is let go. But a pasted letter that is on no key,
            // such as `≤`, may come only then.
            Event::Key(key) => {
                let is_on_no_key = key.code.as_char().is_some_and(|letter| !letter.is_ascii());
                if LAST_PRESSED.take() != Some(key.code) && is_on_no_key {
                    return Some(Event::Key(key.code.into()));
                }
            }
            paste @ Event::Paste(_) => return Some(paste),
            _ => {}
        }
    }
}
