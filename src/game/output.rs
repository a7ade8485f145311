//! Reads all that a game prints, in bounded memory.

use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};

use super::lock;

/// Far more than an answer about the longest level takes. The rest of a longer line is skipped.
const LONGEST_LINE: u64 = 16 << 20;
/// Objects that wait to be looked at.
const BACKLOG: usize = 2;
/// Characters of a line that a message quotes.
const QUOTED: usize = 200;

/// What is kept of a stream's lines.
#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<Kept>>);

#[derive(Default)]
struct Kept {
    last: Option<String>,
    count: u64,
}

impl Log {
    /// Takes every line of the stream.
    pub fn follow(&self, stream: impl Read + Send + 'static) {
        let log = self.clone();
        std::thread::spawn(move || lines(stream).for_each(|line| log.add(&line)));
    }

    /// Hands on the lines that start with a brace, and takes the rest.
    pub fn sift(&self, stream: impl Read + Send + 'static) -> Receiver<String> {
        let (log, (sender, objects)) = (self.clone(), mpsc::sync_channel(BACKLOG));
        std::thread::spawn(move || {
            for line in lines(stream) {
                match line.starts_with('{') {
                    // Once nobody listens we still read, since a game may print as it exits.
                    true => drop(sender.send(line)),
                    false => log.add(&line),
                }
            }
        });
        objects
    }

    pub fn last(&self) -> Option<String> {
        lock(&self.0).last.clone()
    }

    pub fn count(&self) -> u64 {
        lock(&self.0).count
    }

    fn add(&self, line: &str) {
        let mut kept = lock(&self.0);
        *kept = Kept { last: Some(quote(line)), count: kept.count + 1 };
    }
}

/// The start of a line, with nothing that would upset a terminal.
pub fn quote(line: &str) -> String {
    line.chars().take(QUOTED).map(|own| if own.is_control() { ' ' } else { own }).collect()
}

fn lines(stream: impl Read) -> impl Iterator<Item = String> {
    let mut reader = BufReader::new(stream);
    let lines = std::iter::from_fn(move || {
        let mut line = Vec::new();
        reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
        if !line.ends_with(b"\n") {
            reader.skip_until(b'\n').ok()?;
        }
        Some(
            String::from_utf8_lossy(&line)
                .trim_matches(|own: char| own.is_whitespace() || own == '\u{feff}')
                .to_owned(),
        )
    });
    lines.filter(|line| !line.is_empty())
}
