//! `wavewright export`

use std::path::PathBuf;

use super::outputs::{Force, refuse_inputs};
use super::progress::with_bar;
use super::{Verdict, output};
use crate::formats::sheets::Kind;
use crate::model::{LengthUnit, TimeUnit};
use crate::workflow::{Destination, Failure, Opened, WaveRange};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  wavewright export game.json --out waves.json --length pixels --time ticks\n  \
                        wavewright export game.json --out enemies.csv --table enemies\n  \
                        wavewright export game.json --out report.html --level forest")]
pub struct Arguments {
    /// A project file, or preset:NAME
    project: PathBuf,
    /// The JSON for a game; or by its ending a .csv table, a Tiled .tmx or .tmj, or an .html report
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Only this level
    #[arg(long, value_name = "ID")]
    level: Option<String>,
    /// Only these waves of the level, under their own numbers, as in 3-5
    #[arg(long, value_name = "FIRST-LAST")]
    waves: Option<WaveRange>,
    /// What a .csv holds
    #[arg(long, ignore_case = true, default_value = "waves")]
    table: Kind,
    /// The JSON's unit of length [default: the project's]
    #[arg(long, ignore_case = true)]
    length: Option<LengthUnit>,
    /// The JSON's unit of time [default: the project's]
    #[arg(long, ignore_case = true)]
    time: Option<TimeUnit>,
    /// Pixels to a tile [default: the project's]
    #[arg(long, value_name = "PIXELS")]
    tile_size: Option<u32>,
    #[command(flatten)]
    force: Force,
}

pub fn run(arguments: &Arguments) -> Result<Verdict, Failure> {
    let mut opened = Opened::load(&arguments.project)?;
    let units = &mut opened.project.units;
    (units.length, units.time) = (arguments.length.unwrap_or(units.length), arguments.time.unwrap_or(units.time));
    units.tile_size = arguments.tile_size.map(f64::from).or(units.tile_size);
    let levels = opened.levels(arguments.level.as_deref())?;
    refuse_inputs(&arguments.out, [arguments.project.as_path()])?;
    let to = Destination { path: arguments.out.clone(), table: arguments.table, replace: arguments.force.into() };
    output::warnings(&opened, &levels);
    let waves = arguments.waves.as_ref().unwrap_or(&WaveRange::ALL);
    let exported = with_bar("Exporting", |progress| opened.export(&to, &levels, waves, progress))?;
    exported.paths.iter().for_each(|path| output::wrote(path));
    exported.notes.iter().for_each(|text| output::message(format_args!("note: {text}")));
    exported.warnings.iter().for_each(|text| output::message(format_args!("warning: {text}")));
    Ok(Verdict::Done)
}
