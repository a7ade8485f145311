//! `wavewright playtest`

use std::path::PathBuf;

use super::outputs::{Force, refuse_inputs};
use super::{Verdict, output, play};
use crate::formats::playtest_folder::{self, LEVELS_FILE};
use crate::model::{Playlist, Version, WavesOf};
use crate::workflow::{Failure, Opened};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  wavewright playtest game.json --out for-testers\n  wavewright playtest game.json --out blind --compare forest --compare forest:2 --compare forest:hard"
)]
pub struct Arguments {
    /// A project file, or preset:NAME
    project: PathBuf,
    /// The folder to write
    #[arg(long, value_name = "FOLDER")]
    out: PathBuf,
    /// A level to include; repeat it for more [default: every level that has waves]
    #[arg(long, value_name = "ID")]
    level: Vec<String>,
    /// A version in a blind comparison: LEVEL, LEVEL:CANDIDATE (from 1) or LEVEL:DIFFICULTY; give two or more
    #[arg(long, value_name = "VERSION", conflicts_with = "level")]
    compare: Vec<String>,
    #[command(flatten)]
    force: Force,
}

pub fn run(arguments: &Arguments) -> Result<Verdict, Failure> {
    let opened = Opened::load(&arguments.project)?;
    let list = if arguments.compare.is_empty() {
        play::playlist(&opened, &arguments.level)?
    } else {
        let versions = arguments.compare.iter().map(|key| version(&opened, key)).collect::<Result<Vec<_>, _>>()?;
        Playlist::comparing(&opened.project, &versions).map_err(|cause| play::refuse(&opened, cause))?
    };
    refuse_inputs(&arguments.out.join(LEVELS_FILE), [&*arguments.project])?;
    if cfg!(not(feature = "gui")) {
        return Err(Failure::Request(
            "this build was made without the gui feature, so a copy of it cannot play".into(),
        ));
    }
    let written = playtest_folder::write(&arguments.out, &list, arguments.force.into())?;
    output::wrote(&arguments.out);
    written.caveat().inspect(|caveat| output::message(format_args!("note: {caveat}")));
    Ok(Verdict::Done)
}

fn version(Opened { project, source, .. }: &Opened, wanted: &str) -> Result<Version, Failure> {
    let key = |version: &Version| {
        let level = &project.levels[version.level];
        match version.waves {
            WavesOf::Level => level.id.to_string(),
            WavesOf::Candidate(at) => format!("{}:{}", level.id, at + 1),
            WavesOf::Difficulty(at) => format!("{}:{}", level.id, level.difficulties[at].name),
        }
    };
    let all = project.versions();
    all.iter().find(|own| key(own) == wanted).cloned().ok_or_else(|| {
        let keys = if all.is_empty() { "none".to_owned() } else { Vec::from_iter(all.iter().map(key)).join(", ") };
        Failure::Request(format!("{}: there is no version \"{wanted}\"; the versions are: {keys}", source.display()))
    })
}
