//! `wavewright export`

use std::path::PathBuf;

use super::outputs::Outputs;
use super::{Verdict, output};
use crate::workflow::{Failure, Opened, export_text};

#[derive(clap::Args)]
pub struct Arguments {
    /// A project file, or preset:NAME
    project: PathBuf,
    /// Where to write the JSON
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Only this level
    #[arg(long, value_name = "ID")]
    level: Option<String>,
}

pub fn run(arguments: &Arguments) -> Result<Verdict, Failure> {
    let opened = Opened::load(&arguments.project)?;
    let levels = opened.levels(arguments.level.as_deref())?;
    let outputs = Outputs::check(&arguments.project, None, Some(&arguments.out))?;
    output::warnings(&opened, &levels);
    let results = levels.iter().map(|&level| opened.measure(level)).collect::<Result<Vec<_>, _>>()?;
    outputs.write(String::new, || export_text(&results))?;
    for level in results.iter().map(|result| &result.stage.level).filter(|level| !level.has_groups()) {
        output::message(format_args!("warning: level \"{}\" has no enemies yet; `generate` finds some", level.id));
    }
    Ok(Verdict::Done)
}
