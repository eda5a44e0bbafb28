//! A judge that goes on while the test looks at what it prints. Every wait has a deadline.

use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crate::workspace::Ran;

/// It only keeps a failure from hanging. A first build on a busy machine takes minutes.
pub const DEADLINE: Duration = Duration::from_secs(400);

/// It is stopped when it is dropped.
pub struct Running {
    pub child: Child,
    stdout: Printed,
    stderr: Printed,
}

/// All that has come from one stream.
pub struct Printed {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
    /// How much of it the test has been handed.
    taken: usize,
}

impl Printed {
    pub fn by(mut stream: impl Read + Send + 'static) -> Printed {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let sink = Arc::clone(&bytes);
        let reader = std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(count @ 1..) = stream.read(&mut buffer) {
                sink.lock().unwrap().extend(&buffer[..count]);
            }
        });
        Printed { bytes, reader, taken: 0 }
    }

    pub fn all(&self) -> String {
        String::from_utf8_lossy(&self.bytes.lock().unwrap()).into_owned()
    }

    /// The next line that has `words`. Nothing if the stream ends or the deadline passes first.
    pub fn line_with(&mut self, words: &str) -> Option<String> {
        let started = Instant::now();
        loop {
            let (is_over, all) =
                (self.reader.is_finished() || started.elapsed() > DEADLINE, self.all());
            for line in all[self.taken..].split_inclusive('\n').filter(|line| line.ends_with('\n'))
            {
                self.taken += line.len();
                if line.contains(words) {
                    return Some(line.trim_end().to_owned());
                }
            }
            if is_over {
                return None;
            }
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Running {
    pub fn start(mut command: Command) -> Running {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let stdout = Printed::by(child.stdout.take().unwrap());
        Running { stdout, stderr: Printed::by(child.stderr.take().unwrap()), child }
    }

    pub fn type_in(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(text.as_bytes()).unwrap();
    }

    /// The next line on standard error that has `words`.
    #[track_caller]
    pub fn wait_for(&mut self, words: &str) -> String {
        self.stderr.line_with(words).unwrap_or_else(|| self.give_up(words))
    }

    /// The next line on standard output that has `words`.
    #[track_caller]
    pub fn result_with(&mut self, words: &str) -> String {
        self.stdout.line_with(words).unwrap_or_else(|| self.give_up(words))
    }

    #[track_caller]
    pub fn next_result(&mut self) -> String {
        self.result_with("")
    }

    /// Ends its input, and waits for it to exit.
    #[track_caller]
    pub fn finish(&mut self) -> Ran {
        drop(self.child.stdin.take());
        let started = Instant::now();
        while started.elapsed() < DEADLINE {
            let is_all_read = self.stdout.reader.is_finished() && self.stderr.reader.is_finished();
            if let Some(status) = self.child.try_wait().unwrap().filter(|_| is_all_read) {
                let (stdout, stderr) = (self.stdout.all(), self.stderr.all());
                return Ran { status: status.code().unwrap(), stdout, stderr };
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        self.give_up("its exit")
    }

    #[track_caller]
    fn give_up(&self, awaited: &str) -> ! {
        panic!("waited in vain for {awaited:?}\n{}\n{}", self.stdout.all(), self.stderr.all())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
