//! `wavewright play`, and the program started from a playtest's folder.

use std::path::{Path, PathBuf};

use super::{Verdict, output};
use crate::formats::format_of;
use crate::formats::playtest_folder::{self, LEVELS_FILE, RUNS_FOLDER};
#[cfg(feature = "gui")]
use crate::gui::play::{launch, show_failure};
use crate::model::{Playlist, Unplayable};
use crate::play::briefing::counted;
use crate::play::{Recorder, Visit};
use crate::workflow::{Failure, Opened};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  wavewright play preset:frontier\n  wavewright play game.json --level forest --record runs"
)]
pub struct Arguments {
    /// A project file, preset:NAME, or a playtest's folder
    project: PathBuf,
    /// Only this level [default: every level that has waves]
    #[arg(long, value_name = "ID")]
    level: Option<String>,
    /// Where the runs go [default: runs, beside the project]
    #[arg(long, value_name = "FOLDER")]
    record: Option<PathBuf>,
}

pub fn run(Arguments { project, level, record }: &Arguments) -> Result<Verdict, Failure> {
    let file = if project.is_dir() { project.join(LEVELS_FILE) } else { project.clone() };
    let list = if !project.is_dir() && format_of(&file).is_none_or(|format| format != crate::model::PLAYLIST_FORMAT) {
        playlist(&Opened::load(&file)?, level.as_slice())?
    } else if level.is_none() {
        playtest_folder::load(&file)?
    } else {
        return Err(Failure::Request(format!("{}: a playtest is played whole; leave --level out", file.display())));
    };
    open(list, &record.clone().unwrap_or_else(|| file.with_file_name(RUNS_FOLDER)))
}

/// The levels with these ids or, with none, all that have waves.
pub fn playlist(opened: &Opened, ids: &[String]) -> Result<Playlist, Failure> {
    let all = &opened.project.levels;
    let mut levels = Vec::from_iter((0..all.len()).filter(|&at| ids.is_empty() && all[at].sends_enemies()));
    for id in ids {
        let level = opened.find(Some(id))?[0];
        levels.extend(Some(level).filter(|level| !levels.contains(level)));
    }
    Playlist::of_levels(&opened.project, &levels).map_err(|cause| refuse(opened, cause))
}

pub fn refuse(opened: &Opened, cause: Unplayable) -> Failure {
    match cause {
        Unplayable::Invalid(invalid) => Failure::Invalid { source_path: opened.source.clone(), invalid },
        other => Failure::Request(format!("{}: {other}", opened.source.display())),
    }
}

pub fn beside_the_program() -> Option<PathBuf> {
    playtest_folder::file_beside(&std::env::current_exe().ok()?)
}

/// Someone who double-clicked has no terminal, so a failure gets a window too.
pub fn run_folder(file: &Path) -> Result<Verdict, Failure> {
    let list = playtest_folder::load(file).map_err(Failure::from);
    let visit = list.and_then(|list| prepare(list, &file.with_file_name(RUNS_FOLDER)));
    play(visit.inspect_err(|failure| show_failure(&failure.to_string()))?)
}

fn open(list: Playlist, folder: &Path) -> Result<Verdict, Failure> {
    let is_new = !folder.exists();
    let result = play(prepare(list, folder)?);
    if result.is_err() && is_new {
        // It goes only if it is empty.
        let _ = std::fs::remove_dir(folder);
    }
    result
}

fn prepare(list: Playlist, folder: &Path) -> Result<Visit, Failure> {
    let draw = || getrandom::u64().map_err(|cause| Failure::Request(format!("no random numbers: {cause}")));
    Ok(Visit::new(list, Recorder::open(folder, draw()?)?, draw()?))
}

fn play(visit: Visit) -> Result<Verdict, Failure> {
    let Visit { recorder, .. } =
        launch(visit).map_err(|cause| Failure::Request(format!("the game's window cannot open: {cause}")))?;
    if let Some(failure) = recorder.failure() {
        return Err(Failure::Request(format!("a run was not saved: {failure}")));
    }
    let runs = counted(recorder.runs() as usize, "run", "runs");
    output::message(format_args!("Recorded {runs} in {}", recorder.folder().display()));
    Ok(Verdict::Done)
}

#[cfg(not(feature = "gui"))]
fn launch(_: Visit) -> Result<Visit, &'static str> {
    Err("this build was made without the gui feature")
}

#[cfg(not(feature = "gui"))]
fn show_failure(_: &str) {}
