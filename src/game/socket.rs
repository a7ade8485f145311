//! A loopback socket that admits one connection: the one that knows a secret given only to the game that we started.

use std::io::{self, ErrorKind, Read};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::time::{Duration, Instant};

const SECRET_BYTES: usize = 16;
/// Callers that have yet to say who they are. Past this many, the oldest is dropped.
const MOST_WAITING: usize = 32;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const POLL: Duration = Duration::from_millis(2);

pub struct Listener {
    socket: TcpListener,
    pub port: u16,
    pub token: String,
}

struct Caller {
    stream: TcpStream,
    said: Vec<u8>,
}

impl Listener {
    pub fn open() -> io::Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.set_nonblocking(true)?;
        let mut secret = [0; SECRET_BYTES];
        getrandom::fill(&mut secret).map_err(io::Error::other)?;
        Ok(Self { port: socket.local_addr()?.port(), socket, token: secret.map(|byte| format!("{byte:02x}")).concat() })
    }

    /// The first caller to send the token, unless `deadline` comes or `gives_up` says so. The port then closes.
    pub fn admit(self, deadline: Instant, mut gives_up: impl FnMut() -> bool) -> Option<TcpStream> {
        let mut waiting: Vec<Caller> = Vec::new();
        while Instant::now() < deadline && !gives_up() {
            if let Ok((stream, _)) = self.socket.accept()
                && stream.set_nonblocking(true).is_ok()
            {
                waiting.push(Caller { stream, said: Vec::new() });
                waiting.drain(..waiting.len().saturating_sub(MOST_WAITING));
            }
            waiting.retain_mut(|caller| caller.may_be_the_game(self.token.as_bytes()));
            if let Some(index) = waiting.iter().position(|caller| caller.said == self.token.as_bytes()) {
                let stream = waiting.swap_remove(index).stream;
                return stream.set_nonblocking(false).and_then(|()| stream.set_nodelay(true)).ok().map(|()| stream);
            }
            std::thread::sleep(POLL);
        }
        None
    }
}

impl Caller {
    /// It is judged only once it has said a whole token's length, so that it learns nothing from being dropped.
    fn may_be_the_game(&mut self, token: &[u8]) -> bool {
        let missing = (token.len() - self.said.len()) as u64;
        match (&self.stream).take(missing).read_to_end(&mut self.said) {
            // Some runtimes start every stream of text with one.
            Ok(_) if self.said.starts_with(BYTE_ORDER_MARK) => {
                self.said.drain(..BYTE_ORDER_MARK.len());
                true
            }
            Ok(_) => self.said == token,
            Err(error) => error.kind() == ErrorKind::WouldBlock,
        }
    }
}
