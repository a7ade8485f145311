//! One running copy of the game. Threads do its reading and writing, so that nothing it does can block us.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

const LONGEST_LINE: u64 = 1 << 16;
/// Engines print a banner, and games a log. This many such lines may come before an answer.
const MOST_CHATTER: usize = 10_000;

pub struct Copy {
    child: Child,
    requests: Sender<String>,
    lines: Receiver<String>,
    /// The last line on its standard error.
    complaint: Arc<Mutex<String>>,
}

fn lines(stream: impl Read) -> impl Iterator<Item = String> {
    let mut reader = BufReader::new(stream);
    let lines = std::iter::from_fn(move || {
        let mut line = Vec::new();
        reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
        Some(String::from_utf8_lossy(&line).trim().to_owned())
    });
    lines.filter(|line| !line.is_empty())
}

impl Copy {
    pub fn start(command: &str, greeting: &str) -> Result<Self, String> {
        // Backslashes are part of a Windows path, not escapes.
        let quoted = if cfg!(windows) { command.replace('\\', "\\\\") } else { command.to_owned() };
        let words = shlex::split(&quoted)
            .filter(|words| !words.is_empty())
            .ok_or("the game's command is empty, or has an open quote")?;
        let started = Command::new(&words[0])
            .args(&words[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        let mut child = started.map_err(|error| format!("the game \"{}\" cannot be started: {error}", words[0]))?;
        let (Some(mut input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three streams are piped");
        };
        let ((requests, unsent), (printed, received), complaint) =
            (mpsc::channel::<String>(), mpsc::sync_channel(16), Arc::<Mutex<String>>::default());
        let (greeting, latest) = (greeting.to_owned(), complaint.clone());
        std::thread::spawn(move || {
            [greeting].into_iter().chain(unsent).try_for_each(|line| input.write_all((line + "\n").as_bytes()))
        });
        std::thread::spawn(move || lines(output).try_for_each(|line| printed.send(line)));
        std::thread::spawn(move || {
            lines(errors).for_each(|line| *latest.lock().unwrap_or_else(PoisonError::into_inner) = line)
        });
        Ok(Self { child, requests, lines: received, complaint })
    }

    /// The next line that starts with a brace.
    pub fn ask(&mut self, request: String, patience: Duration) -> Result<String, String> {
        // If it has stopped reading, the wait below says so.
        let _ = self.requests.send(request);
        let (deadline, mut chatter, mut count) = (Instant::now() + patience, String::new(), 0);
        let cause = loop {
            match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(line) if line.starts_with('{') => return Ok(line),
                Ok(line) if count < MOST_CHATTER => (chatter, count) = (line, count + 1),
                Ok(_) => break format!("printed {MOST_CHATTER} lines that are not JSON objects"),
                Err(RecvTimeoutError::Timeout) => {
                    break format!("gave no answer in {} s (does it flush its output?)", patience.as_secs());
                }
                Err(RecvTimeoutError::Disconnected) => {
                    // Time for it to exit, and for its last words to arrive.
                    std::thread::sleep(Duration::from_millis(100));
                    let status = self.child.try_wait().ok().flatten().map(|status| format!(" ({status})"));
                    break format!("stopped before it answered{}", status.unwrap_or_default());
                }
            }
        };
        let complaint = self.complaint.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let last = [complaint, chatter]
            .into_iter()
            .find(|line| !line.is_empty())
            .map(|line| format!("; it last printed: {line:.200}"));
        Err(format!("the game {cause}{}", last.unwrap_or_default()))
    }
}

impl Drop for Copy {
    fn drop(&mut self) {
        // Either fails only if it has already ended.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
