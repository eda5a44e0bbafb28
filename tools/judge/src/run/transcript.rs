//! The last part of what two programs have said to each other.

use std::collections::VecDeque;

pub const SOLUTION: usize = 0;
pub const INTERACTOR: usize = 1;
const MARKS: [&[u8]; 2] = [b"> ", b"< "];
const KEPT_BYTES: usize = 8 << 10;

#[derive(Default)]
pub struct Transcript {
    bytes: VecDeque<u8>,
    pub last_speaker: Option<usize>,
    pub messages: u64,
    is_cut: bool,
}

impl Transcript {
    pub fn add(&mut self, speaker: usize, said: &[u8]) {
        for line in
            said[said.len().saturating_sub(KEPT_BYTES)..].split_inclusive(|&byte| byte == b'\n')
        {
            let is_open = self.bytes.back().is_some_and(|&last| last != b'\n');
            if !is_open || self.last_speaker != Some(speaker) {
                self.bytes.extend(is_open.then_some(b'\n'));
                self.bytes.extend(MARKS[speaker]);
            }
            self.bytes.extend(line);
            self.last_speaker = Some(speaker);
        }
        self.is_cut |= self.bytes.len() > KEPT_BYTES;
        self.bytes.drain(..self.bytes.len().saturating_sub(KEPT_BYTES));
        self.messages += 1;
    }

    pub fn text(&mut self) -> String {
        let text = String::from_utf8_lossy(self.bytes.make_contiguous());
        if self.is_cut { format!("…{text}") } else { text.into_owned() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_transcript_marks_each_line_and_keeps_only_the_end() {
        let mut transcript = Transcript::default();
        for (speaker, said) in [(SOLUTION, "? "), (SOLUTION, "5\n? 6"), (INTERACTOR, "no\nno\n")] {
            transcript.add(speaker, said.as_bytes());
        }
        assert_eq!(transcript.text(), "> ? 5\n> ? 6\n< no\n< no\n");
        (0..10_000).for_each(|_| transcript.add(SOLUTION, b"again\n"));
        assert!(transcript.bytes.len() == KEPT_BYTES && transcript.text().ends_with("> again\n"));
    }
}
