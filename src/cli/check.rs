//! `wavewright check`

use std::path::PathBuf;

use super::{Verdict, output};
use crate::workflow::{Failure, Opened};

#[derive(clap::Args)]
pub struct Arguments {
    /// A project file, or preset:NAME
    project: PathBuf,
    /// Only this level
    #[arg(long, value_name = "ID")]
    level: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<Verdict, Failure> {
    let opened = Opened::load(&arguments.project)?;
    let levels = opened.levels(arguments.level.as_deref())?;
    output::warnings(&opened, &levels);
    let results = levels.iter().map(|&level| opened.measure(level)).collect::<Result<Vec<_>, _>>()?;
    output::print(&results.iter().map(|level| output::summary(level) + "\n").collect::<String>())?;
    Ok(output::verdict(&opened, &results))
}
