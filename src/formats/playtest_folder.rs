//! The folder that goes to a tester: the program, the levels, and a note.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use super::{FileError, FileKind, Replace, Target, extension, files, format_of, is_same_file, write_all};
use super::{json, project_file, run_file};
use crate::model::{PLAYLIST_FORMAT, PLAYLIST_VERSION, Playlist};

pub const LEVELS_FILE: &str = "playtest.json";
pub const RUNS_FOLDER: &str = "runs";
const PROGRAM: &str = "Play";
const NOTE_FILE: &str = "README.txt";
const PROGRAM_BYTES: u64 = 512 << 20;

const NOTE: &str = "\
Thank you for testing this tower-defense game.

1. Unpack this folder, if it came as an archive.
2. Double-click Play. The game explains itself.
3. When you are done, send the folder named runs back to whoever sent you this.

Each game that you play is saved in runs as a small text file: what you built, how the waves went, and any
answers that you gave. It holds no name, no date and nothing about your computer. Nothing is sent anywhere.

Please do not read playtest.json or the runs before you have played. They give the waves away.

If Play does not start:
- On Linux or macOS it may have lost the right to run. In a terminal here, type: chmod +x Play
- If it was made for another system, put your system's download of Wavewright in this folder and open that.
";

/// What [`write`] has done.
#[derive(Debug)]
pub struct Written {
    pub program: PathBuf,
    old_runs: usize,
}

impl Written {
    pub fn caveat(&self) -> Option<String> {
        let text = "Runs that were there are kept, and would go to testers with the folder";
        (self.old_runs > 0).then(|| format!("{text}: {} in \"{RUNS_FOLDER}\".", self.old_runs))
    }
}

/// Writes all of its files or none, and touches no other. The program that is copied in is the one that is running.
pub fn write(folder: &Path, list: &Playlist, replace: Replace) -> Result<Written, FileError> {
    let program = &std::env::current_exe().map_err(|cause| FileError::Read { path: "Wavewright".into(), cause })?;
    if homes_of(program).any(|home| is_same_file(home, folder)) {
        let cause =
            "Wavewright itself is in this folder, and would open the playtest instead of the editor; choose another";
        return Err(FileError::of(folder)(cause.to_owned()));
    }
    let copy = folder.join(format!("{PROGRAM}{EXE_SUFFIX}"));
    let files = [
        (copy.clone(), FileKind::Program, files::read_bytes(program, PROGRAM_BYTES)?),
        (folder.join(LEVELS_FILE), FileKind::Playlist, json::compact(list).into()),
        (folder.join(NOTE_FILE), FileKind::Instructions, NOTE.into()),
    ];
    fs::create_dir_all(folder).map_err(FileError::writing(folder))?;
    write_all(files.map(|(path, kind, bytes)| (Target::new(&path, kind, replace), bytes)).into())?;
    #[cfg(unix)]
    fs::set_permissions(&copy, std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .map_err(FileError::writing(&copy))?;
    let old_runs = run_file::find(&[folder.join(RUNS_FOLDER)]).map_or(0, |runs| runs.len());
    Ok(Written { program: copy, old_runs })
}

pub fn load(file: &Path) -> Result<Playlist, FileError> {
    let parse = |text: &str| {
        project_file::check_header(text, PLAYLIST_FORMAT, PLAYLIST_VERSION)?;
        let list: Playlist = project_file::from_json(text)?;
        list.check().map(|()| list).map_err(|cause| cause.to_string())
    };
    parse(&files::read_text(file)?).map_err(FileError::of(file))
}

/// The levels that this program plays when it is given no arguments. A project of that name is not such a file.
pub fn file_beside(program: &Path) -> Option<PathBuf> {
    let is_ours = |file: &PathBuf| file.is_file() && format_of(file).is_none_or(|format| format == PLAYLIST_FORMAT);
    homes_of(program).map(|home| home.join(LEVELS_FILE)).find(is_ours)
}

/// The folder that it is in and, on macOS, the one that its bundle is in: `NAME.app/Contents/MacOS/PROGRAM`.
fn homes_of(program: &Path) -> impl Iterator<Item = &Path> {
    let bundle = program.ancestors().nth(3).filter(|bundle| extension(bundle) == "app");
    program.parent().into_iter().chain(bundle.and_then(Path::parent))
}
