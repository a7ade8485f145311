//! A program and all that it starts, which end together: a process group, or on Windows a job.
//!
//! They also end if we are killed. No signal handler sees to that, so signals do to us, and to a program that uses
//! the library, just what they would without a game.

use std::io;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

const POLL: Duration = Duration::from_millis(5);

pub struct Family {
    pub leader: Box<dyn ChildWrapper>,
    #[cfg(unix)]
    _guard: Option<unix::Guard>,
}

impl Family {
    /// How the program itself ended. What it started may still be running.
    pub fn status(&mut self) -> Option<ExitStatus> {
        // A job has no status until it is empty, so the process under its two wrappers is asked.
        let program = if cfg!(windows) { self.leader.inner_mut().inner_mut() } else { self.leader.as_mut() };
        program.try_wait().ok().flatten()
    }

    /// Says whether all of them had ended by then.
    pub fn wait_until(&mut self, deadline: Instant) -> bool {
        while !self.has_ended() {
            if Instant::now() >= deadline {
                return false;
            }
            std::thread::sleep(POLL);
        }
        true
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::File;
    use std::io::Write;
    use std::os::fd::AsFd;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Stdio};

    use nix::sys::signal::{Signal, killpg};
    use nix::unistd::Pid;
    use process_wrap::std::ProcessGroup;

    use super::*;

    /// From SIGTERM to SIGKILL.
    const NOTICE: Duration = Duration::from_secs(1);
    /// It is given the notice, and reads the group. Only we hold its input, so that ends when we do, however we do.
    const GUARD: &str =
        r#"read -r group || exit; read -r _; kill -TERM "-$group" && sleep "$1" && kill -KILL "-$group""#;

    /// A shell that ends the family if we are killed.
    pub struct Guard(Child);

    impl Guard {
        /// It hears of the group from the program's own process, so the program never runs unguarded.
        fn over(program: &mut Command) -> io::Result<Self> {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", GUARD, "wavewright-guard", &NOTICE.as_secs().to_string()]);
            // In a group of its own, where Ctrl+C does not reach it.
            shell.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            let guard = Self(shell.spawn()?);
            let mut input = File::from(guard.0.stdin.as_ref().expect("it is piped").as_fd().try_clone_to_owned()?);
            // SAFETY: writing a number to a file takes no lock and allocates nothing.
            unsafe { program.pre_exec(move || writeln!(input, "{}", std::process::id())) };
            Ok(guard)
        }
    }

    impl Drop for Guard {
        fn drop(&mut self) {
            let _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }

    impl Family {
        pub fn start(mut command: Command) -> io::Result<Self> {
            // A system with no shell can still run the game.
            let guard = Guard::over(&mut command).ok();
            Ok(Self { leader: CommandWrap::from(command).wrap(ProcessGroup::leader()).spawn()?, _guard: guard })
        }

        pub(super) fn has_ended(&mut self) -> bool {
            self.status().is_some() && killpg(Pid::from_raw(self.leader.id() as i32), None).is_err()
        }
    }

    impl Drop for Family {
        fn drop(&mut self) {
            // Each of these fails only for a process that has already ended.
            if !self.has_ended() {
                let _ = self.leader.signal(Signal::SIGTERM as i32);
                if !self.wait_until(Instant::now() + NOTICE) {
                    let _ = self.leader.kill();
                }
            }
        }
    }
}

#[cfg(windows)]
impl Family {
    /// The system ends the job once its handle closes, whether we drop it or die.
    pub fn start(command: Command) -> io::Result<Self> {
        use process_wrap::std::{CreationFlags, JobObject, KillOnDrop};
        // The editor has no console to share, so each copy of a game would open a window for one.
        let unseen = CreationFlags(windows_sys::Win32::System::Threading::CREATE_NO_WINDOW);
        Ok(Self { leader: CommandWrap::from(command).wrap(unseen).wrap(JobObject).wrap(KillOnDrop).spawn()? })
    }

    fn has_ended(&mut self) -> bool {
        self.leader.try_wait().is_ok_and(|status| status.is_some())
    }
}
