//! Keys and pasted text from standard input. Waiting for a key never blocks the caller for long.

mod editor;
mod events;

use std::io::{self, BufRead, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use crossterm::event::{Event, KeyCode, KeyModifiers};
pub use editor::read_at_a_terminal;
use events::{mark_pastes, next_event};

use crate::run::system::KeyByKey;
use crate::subject::cases::{self, ANSWER_MARK};
use crate::support::interrupt;

/// Keys that follow each other this closely were pasted, and not typed.
const PASTE_GAP: Duration = Duration::from_millis(30);
const CTRL_D: char = '\x04';
const ESCAPE: char = '\x1b';

pub enum Key {
    Letter(char),
    Tab,
    /// A paste that the terminal has marked as one.
    Paste(String),
    /// Any other paste, or a key such as an arrow. Its letters are no commands.
    Other,
}

/// What is being typed, which decides the line that ends it.
#[derive(Clone, Copy)]
pub enum Text {
    /// It ends at an empty line after a line `---`.
    Case,
    /// It ends at a line `---`.
    Statement,
}

pub enum Keyboard {
    /// A key arrives as it is pressed.
    Terminal(KeyByKey),
    /// A command is a line.
    Lines(Receiver<String>),
}

impl Keyboard {
    /// The terminal is as it was found once this is dropped.
    pub fn open() -> Keyboard {
        if let Some(terminal) = KeyByKey::start() {
            mark_pastes(true);
            return Keyboard::Terminal(terminal);
        }
        let (sender, lines) = mpsc::channel();
        // A job in the background that reads its terminal is stopped.
        if !io::stdin().is_terminal() {
            std::thread::spawn(move || {
                let mut lines = io::stdin().lock().split(b'\n').map_while(Result::ok);
                lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).into_owned()))
            });
        }
        Keyboard::Lines(lines)
    }

    /// Waits for at most `patience`.
    pub fn next_key(&self, patience: Duration) -> Option<Key> {
        let letter = |letter: char| Key::Letter(letter.to_ascii_lowercase());
        match self {
            Keyboard::Terminal(terminal) => {
                if terminal.renew() {
                    mark_pastes(true);
                }
                let mut burst = vec![next_event(patience)?];
                // A key that follows a marked paste is the user's own, so the burst ends there.
                while !burst.last().is_some_and(Event::is_paste)
                    && let Some(event) = next_event(PASTE_GAP)
                {
                    burst.push(event);
                }
                let is_plain =
                    |modifiers: KeyModifiers| (modifiers - KeyModifiers::SHIFT).is_empty();
                match &burst[..] {
                    [.., Event::Paste(text)] => Some(Key::Paste(cases::clean(text.clone()))),
                    // People do press Enter after a letter.
                    [Event::Key(key)] | [Event::Key(key), _] => match key.code {
                        KeyCode::Char(typed) if is_plain(key.modifiers) => Some(letter(typed)),
                        // On Windows, Ctrl-C is a key like any other while single keys are read.
                        KeyCode::Char('c') if key.modifiers == KeyModifiers::CONTROL => {
                            Some(Key::Letter('q'))
                        }
                        KeyCode::Tab => Some(Key::Tab),
                        KeyCode::Enter if burst.len() == 1 => None,
                        _ => Some(Key::Other),
                    },
                    _ => Some(Key::Other),
                }
            }
            Keyboard::Lines(lines) => match lines.recv_timeout(patience) {
                Ok(line) if line.trim().is_empty() => None,
                Ok(line) => Some(line.trim().parse().map_or(Key::Other, letter)),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => {
                    std::thread::sleep(patience);
                    None
                }
            },
        }
    }

    /// Nothing if the user cancels.
    pub fn read(&self, kind: Text) -> io::Result<Option<String>> {
        let Keyboard::Lines(typed) = self else { return editor::read(kind) };
        let mut lines = Vec::new();
        while !interrupt::has_come() {
            let line = match typed.recv_timeout(PASTE_GAP) {
                Ok(line) if line.contains(ESCAPE) => return Ok(None),
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return Ok(Some(lines.join("\n"))),
            };
            lines.extend(
                line.split(CTRL_D).next().map(|line| line.trim_end_matches('\r').to_owned()),
            );
            if line.contains(CTRL_D) || kind.ends_with(&lines) {
                return Ok(Some(lines.join("\n")));
            }
        }
        Ok(None)
    }
}

impl Text {
    fn ends_with(self, lines: &[String]) -> bool {
        let is_mark = |line: &String| line.trim() == ANSWER_MARK;
        match self {
            Text::Case => lines.last().is_some_and(String::is_empty) && lines.iter().any(is_mark),
            Text::Statement => lines.last().is_some_and(is_mark),
        }
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        if let Keyboard::Terminal(_) = self {
            mark_pastes(false);
        }
    }
}
