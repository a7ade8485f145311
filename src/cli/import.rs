//! `wavewright import`

use std::path::{Path, PathBuf};

use super::outputs::check_output;
use super::{Verdict, output};
use crate::formats::sheets::{self, Kind, Table};
use crate::formats::{FileError, project_file, tiled, write_atomically};
use crate::model::{Invalid, Severity};
use crate::workflow::{Failure, Opened};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("sources").args(["enemies", "towers", "waves", "curve", "map"]).required(true).multiple(true))]
#[command(after_help = "Tables are .csv, .tsv, .xlsx or .ods. One workbook can be given for several.\n\nExample:\n  \
                        wavewright import preset:blank --enemies game.xlsx --towers game.xlsx --map level1.tmx --out game.json")]
pub struct Arguments {
    /// A project file, or preset:NAME; preset:blank to start from nothing
    project: PathBuf,
    /// Save the project here
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// A table of enemies
    #[arg(long, value_name = "FILE")]
    enemies: Option<PathBuf>,
    /// A table of towers
    #[arg(long, value_name = "FILE")]
    towers: Option<PathBuf>,
    /// A table of hand-made waves
    #[arg(long, value_name = "FILE")]
    waves: Option<PathBuf>,
    /// A table of targets
    #[arg(long, value_name = "FILE")]
    curve: Option<PathBuf>,
    /// A Tiled map, .tmx or .tmj
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// The level that gets the waves, curve and map [default: the only one, or the table's level column]
    #[arg(long, value_name = "ID")]
    level: Option<String>,
    /// Set the project's pixels to a tile [default: the project's, or the map's]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    tile_size: Option<u32>,
    /// Set the game's ticks to a second [default: the project's, or 60]
    #[arg(long, value_name = "TICKS", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    tick_rate: Option<u32>,
}

pub fn run(arguments: &Arguments) -> Result<Verdict, Failure> {
    let mut opened = Opened::load(&arguments.project)?;
    let levels = opened.find(arguments.level.as_deref())?;
    let tables = [
        (Kind::Enemies, &arguments.enemies),
        (Kind::Towers, &arguments.towers),
        (Kind::Curve, &arguments.curve),
        (Kind::Waves, &arguments.waves),
    ];
    let tables = Vec::from_iter(tables.into_iter().filter_map(|(kind, path)| Some((kind, path.as_deref()?))));
    check_output(&arguments.out, &Vec::from_iter(tables.iter().map(|own| own.1).chain(arguments.map.as_deref())))?;

    let (project, mut notes) = (&mut opened.project, String::new());
    let before = project.problems();
    project.units.tile_size = arguments.tile_size.map(f64::from).or(project.units.tile_size);
    project.units.tick_rate = arguments.tick_rate.map(f64::from).or(project.units.tick_rate);
    // What a file breaks is that file's fault. What was unfinished before may stay so.
    let mut finish = |path: &Path, project: &crate::model::Project, said: Vec<String>| {
        notes.extend(said.iter().map(|note| format!("{}: {note}\n", path.display())));
        let new = Vec::from_iter(
            project.problems().into_iter().filter(|own| own.severity == Severity::Error && !before.contains(own)),
        );
        if new.is_empty() {
            Ok(())
        } else {
            Err(Failure::Invalid { source_path: path.to_owned(), invalid: Invalid(new) })
        }
    };
    if let Some(path) = &arguments.map {
        let [level] = levels[..] else {
            return Err(Failure::Request("say which level gets the map, with --level".to_owned()));
        };
        let said = tiled::load(path)?.apply(project, level);
        finish(path, project, said)?;
    }
    for (kind, path) in tables {
        let level = arguments.level.as_ref().map(|_| levels[0]);
        let said =
            Table::find(&sheets::load(path)?, kind, project, level).and_then(|table| table.apply(project, level));
        let said = said.map_err(|cause| FileError::Content { path: path.to_owned(), cause })?;
        finish(path, project, said)?;
    }
    write_atomically(&arguments.out, project_file::to_text(project))?;
    project
        .problems()
        .iter()
        .take(20)
        .for_each(|problem| output::message(format_args!("warning: {}: {problem}", arguments.out.display())));
    output::print(&notes)?;
    output::wrote(&arguments.out);
    Ok(Verdict::Done)
}
