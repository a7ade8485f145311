//! The progress bar on standard error.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::search::Progress;

pub fn with_bar<T>(title: &str, work: impl FnOnce(&Progress) -> T) -> T {
    let style = ProgressStyle::with_template("{prefix} [{bar:30}] {percent}% {msg}").expect("the template is valid");
    let bar = ProgressBar::new(1_000).with_style(style.progress_chars("=> "));
    bar.set_prefix(title.to_owned());
    let (progress, (searching, finished)) = (Progress::default(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        let (bar, progress) = (&bar, &progress);
        scope.spawn(move || {
            while finished.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                bar.set_position((progress.done() * 1e3) as u64);
                if progress.fights() > 0 {
                    bar.set_message(format!("{} fights", progress.fights()));
                }
            }
            bar.finish_and_clear();
        });
        let _ends_the_bar_when_dropped = searching;
        work(progress)
    })
}
