//! One running copy of the game. Threads do its reading and writing, so that nothing it does can block us.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::error::Silence;
use super::socket::Listener;
use super::{GameError, GameSettings};

/// Room for an answer about the longest level.
const LONGEST_LINE: u64 = 1 << 20;
/// Engines print a banner, and games a log. This many such lines may come before an answer.
const MOST_CHATTER: usize = 10_000;
/// Time for a game that has stopped to exit, and for its last words to arrive.
const LAST_WORDS: Duration = Duration::from_millis(100);

pub struct Copy {
    process: Process,
    requests: Sender<String>,
    lines: Receiver<String>,
    socket: Option<TcpStream>,
}

struct Process {
    child: Child,
    /// The last line of its log.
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
    pub fn start(settings: &GameSettings, greeting: &str) -> Result<Self, GameError> {
        let listener = settings.socket.then(Listener::open).transpose().map_err(GameError::NoSocket)?;
        let mut process = Process::start(&settings.command, listener.as_ref())?;
        let child = &mut process.child;
        let (Some(output), Some(errors)) = (child.stdout.take(), child.stderr.take()) else {
            unreachable!("both streams are piped");
        };
        process.log(errors);
        let Some(listener) = listener else {
            let input = process.child.stdin.take().expect("the stream is piped");
            return Ok(Self::talking(process, input, output, greeting, None));
        };

        process.log(output);
        let patience = u64::from(settings.patience);
        // A launcher may start the game and exit, so only a failure ends the wait.
        let mut has_failed = || process.child.try_wait().ok().flatten().is_some_and(|status| !status.success());
        let Some(socket) = listener.admit(Instant::now() + Duration::from_secs(patience), &mut has_failed) else {
            let how = if has_failed() { process.stopped() } else { Silence::NotConnected(patience) };
            return Err(process.no_answer(how, String::new()));
        };
        let [input, output] = [(); 2].map(|()| socket.try_clone().map_err(GameError::NoSocket));
        Ok(Self::talking(process, input?, output?, greeting, Some(socket)))
    }

    fn talking(
        process: Process,
        mut input: impl Write + Send + 'static,
        output: impl Read + Send + 'static,
        greeting: &str,
        socket: Option<TcpStream>,
    ) -> Self {
        let (requests, unsent) = mpsc::channel::<String>();
        let (printed, received) = mpsc::sync_channel(16);
        let greeting = greeting.to_owned();
        std::thread::spawn(move || {
            [greeting].into_iter().chain(unsent).try_for_each(|line| input.write_all((line + "\n").as_bytes()))
        });
        std::thread::spawn(move || lines(output).try_for_each(|line| printed.send(line)));
        Self { process, requests, lines: received, socket }
    }

    /// The next line that starts with a brace.
    pub fn ask(&mut self, request: String, patience: Duration) -> Result<String, GameError> {
        // If it has stopped reading, the wait below says so.
        let _ = self.requests.send(request);
        let (deadline, mut chatter, mut count) = (Instant::now() + patience, String::new(), 0);
        let how = loop {
            match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(line) if line.starts_with('{') => return Ok(line),
                Ok(line) if count < MOST_CHATTER => (chatter, count) = (line, count + 1),
                Ok(_) => break Silence::Chatter(MOST_CHATTER),
                Err(RecvTimeoutError::Timeout) => break Silence::Timeout(patience.as_secs()),
                Err(RecvTimeoutError::Disconnected) => break self.process.stopped(),
            }
        };
        Err(self.process.no_answer(how, chatter))
    }
}

impl Drop for Copy {
    fn drop(&mut self) {
        // It fails only if the game has already hung up.
        let _ = self.socket.as_ref().map(|socket| socket.shutdown(Shutdown::Both));
    }
}

impl Process {
    fn start(command: &str, listener: Option<&Listener>) -> Result<Self, GameError> {
        // Backslashes are part of a Windows path, not escapes.
        let quoted = if cfg!(windows) { command.replace('\\', "\\\\") } else { command.to_owned() };
        let words = shlex::split(&quoted).filter(|words| !words.is_empty()).ok_or(GameError::NoCommand)?;
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // In the environment, which other users cannot read as they can a command line.
        match listener {
            Some(own) => command.env("WAVEWRIGHT_PORT", own.port.to_string()).env("WAVEWRIGHT_TOKEN", &own.token),
            None => command.env_remove("WAVEWRIGHT_PORT").env_remove("WAVEWRIGHT_TOKEN"),
        };
        let child = command.spawn().map_err(|cause| GameError::NotStarted { program: words[0].clone(), cause })?;
        Ok(Self { child, complaint: Arc::default() })
    }

    fn log(&self, stream: impl Read + Send + 'static) {
        let latest = self.complaint.clone();
        std::thread::spawn(move || {
            lines(stream).for_each(|line| *latest.lock().unwrap_or_else(PoisonError::into_inner) = line)
        });
    }

    fn stopped(&mut self) -> Silence {
        std::thread::sleep(LAST_WORDS);
        Silence::Stopped(self.child.try_wait().ok().flatten())
    }

    fn no_answer(&self, how: Silence, chatter: String) -> GameError {
        let complaint = self.complaint.lock().unwrap_or_else(PoisonError::into_inner).clone();
        GameError::NoAnswer { how, last_words: [complaint, chatter].into_iter().find(|line| !line.is_empty()) }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only if it has already ended.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
