//! Progress on standard error: a bar on a terminal, and a line now and then anywhere else.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::output;
use crate::search::Progress;

/// The first line comes after this long, and each of the others after twice the wait before it, up to the second.
const BETWEEN_LINES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(16)];

pub fn with_bar<T>(title: &str, work: impl FnOnce(&Progress) -> T) -> T {
    let style = ProgressStyle::with_template("{prefix} [{bar:30}] {percent}% {msg}").expect("the template is valid");
    let bar = ProgressBar::new(1_000).with_style(style.progress_chars("=> "));
    bar.set_prefix(title.to_owned());
    let (progress, (searching, finished)) = (Progress::default(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        let (bar, progress) = (&bar, &progress);
        scope.spawn(move || {
            let (mut last_line, mut wait) = (Instant::now(), BETWEEN_LINES[0]);
            while finished.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                bar.set_position((progress.done() * 1e3) as u64);
                let Some(left) = progress.describe_time_left() else { continue };
                if bar.is_hidden() && last_line.elapsed() >= wait {
                    output::message(format_args!("{title}: {:.0}% done, {left}", 100.0 * progress.done()));
                    (last_line, wait) = (Instant::now(), (2 * wait).min(BETWEEN_LINES[1]));
                }
                bar.set_message(left);
            }
            bar.finish_and_clear();
        });
        let _ends_the_bar_when_dropped = searching;
        work(progress)
    })
}
