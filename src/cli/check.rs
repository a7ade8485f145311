//! `wavewright check`

use std::path::PathBuf;

use super::game::{self, GameArguments};
use super::{Verdict, output};
use crate::workflow::{Failure, Opened};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  wavewright check game.json --level forest")]
pub struct Arguments {
    /// A project file, or preset:NAME
    project: PathBuf,
    /// Only this level
    #[arg(long, value_name = "ID")]
    level: Option<String>,
    #[command(flatten)]
    game: GameArguments,
}

pub fn run(arguments: &Arguments) -> Result<Verdict, Failure> {
    let mut opened = Opened::load(&arguments.project)?;
    let levels = opened.levels(arguments.level.as_deref())?;
    output::warnings(&opened, &levels);
    let results: Vec<_> = match arguments.game.settings(&opened, &levels)? {
        Some(settings) => game::measure(&mut opened, &levels, &settings)?.into_iter().map(|own| own.measured).collect(),
        None => {
            game::mention_judgements(&opened, &levels);
            levels.iter().map(|&level| opened.measure(level)).collect::<Result<_, _>>()?
        }
    };
    output::print(&results.iter().map(|level| output::summary(level) + "\n").collect::<String>())?;
    Ok(output::verdict(&opened, &results))
}
