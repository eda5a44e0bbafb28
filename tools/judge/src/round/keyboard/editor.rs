//! Typing and pasting several lines at a terminal. `tui-input` edits the line under way.

use std::io::{self, Write};
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyModifiers};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute};
use tui_input::Input;
use tui_input::backend::crossterm::EventHandler;

use super::{PASTE_GAP, Text, mark_pastes, next_event};
use crate::subject::cases;
use crate::support::{interrupt, text};

/// For a command that reads no other keys. The terminal's own editing of a line would not do: on
/// macOS it holds 1,024 bytes, and on Windows it has no Ctrl-D.
pub fn read_at_a_terminal(kind: Text) -> io::Result<Option<String>> {
    mark_pastes(true);
    let text = read(kind);
    mark_pastes(false);
    text
}

/// Nothing if the user cancels.
pub fn read(kind: Text) -> io::Result<Option<String>> {
    terminal::enable_raw_mode()?;
    let text = Editor::default().run(kind);
    terminal::disable_raw_mode()?;
    text
}

#[derive(Default)]
struct Editor {
    lines: Vec<String>,
    line: Input,
}

impl Editor {
    fn run(mut self, kind: Text) -> io::Result<Option<String>> {
        let (mut follows_return, mut may_end) = (false, false);
        while !interrupt::has_come() {
            let Some(event) = next_event(PASTE_GAP) else {
                // A line that would end it does not do so in the middle of a paste.
                if may_end {
                    return Ok(Some(self.lines.join("\n")));
                }
                continue;
            };
            let key =
                event.as_key_event().map(|key| (key.code, key.modifiers == KeyModifiers::CONTROL));
            match (&event, key) {
                (_, Some((KeyCode::Esc, _) | (KeyCode::Char('c'), true))) => break,
                (_, Some((KeyCode::Char('d'), true))) => {
                    self.end_line()?;
                    return Ok(Some(self.lines.join("\n")));
                }
                // The second half of a CRLF.
                (_, Some((KeyCode::Char('j'), true))) if follows_return => {}
                (_, Some((KeyCode::Enter, _) | (KeyCode::Char('j'), true))) => {
                    self.end_line()?;
                    may_end = kind.ends_with(&self.lines);
                }
                _ => {
                    self.edit(&event)?;
                    may_end = false;
                }
            }
            follows_return = matches!(key, Some((KeyCode::Enter, _)));
            if !event::poll(Duration::from_micros(100))? {
                self.draw()?;
            }
        }
        write!(io::stderr(), "\r\n").map(|()| None)
    }

    fn edit(&mut self, event: &Event) -> io::Result<()> {
        match event {
            Event::Paste(pasted) => {
                for (index, piece) in cases::clean(pasted.clone()).split('\n').enumerate() {
                    if index > 0 {
                        self.end_line()?;
                    }
                    self.insert(piece);
                }
            }
            Event::Key(key) if key.code == KeyCode::Tab => self.insert(" "),
            _ => {
                self.line.handle_event(event);
            }
        }
        Ok(())
    }

    fn insert(&mut self, piece: &str) {
        let (value, cursor) = (self.line.value(), self.line.cursor());
        let (before, after) = value.split_at(value.chars().take(cursor).map(char::len_utf8).sum());
        self.line =
            Input::new([before, piece, after].concat()).with_cursor(cursor + piece.chars().count());
    }

    fn end_line(&mut self) -> io::Result<()> {
        let line = self.line.value_and_reset();
        // Pages are full of zero-width and no-break spaces, which would show as escapes.
        let shown = text::around(&line.replace('\u{200b}', "").replace('\u{a0}', " "), 0);
        write!(io::stderr(), "\r{}{shown}\r\n", Clear(ClearType::CurrentLine))?;
        self.lines.push(line);
        Ok(())
    }

    /// Shows as much around the cursor as surely fits, where a letter may be two columns wide.
    fn draw(&self) -> io::Result<()> {
        let room = usize::from(terminal::size().map_or(0, |size| size.0)).max(40) / 2 - 1;
        let start = self.line.cursor().saturating_sub(room);
        let letters = self.line.value().chars().skip(start).take(room);
        let shown = Input::new(letters.map(|it| if it.is_control() { ' ' } else { it }).collect());
        let shown = shown.with_cursor(self.line.cursor() - start);
        write!(io::stderr(), "\r{}{}", Clear(ClearType::CurrentLine), shown.value())?;
        execute!(io::stderr(), cursor::MoveToColumn(shown.visual_cursor() as u16))
    }
}
