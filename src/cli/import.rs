//! `wavewright import`

use std::path::PathBuf;

use clap::ValueEnum;

use super::outputs::{Force, Outputs};
use super::{Verdict, output};
use crate::formats::import::{Contents, Order};
use crate::formats::{FileError, Notes, sheets};
use crate::model::{Choices, Invalid, Meaning, Project, Role, Severity, Subject};
use crate::workflow::{Failure, Opened};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("sources").args(["statuses", "enemies", "towers", "waves", "curve", "map"]).required(true).multiple(true))]
#[command(
    after_help = "Tables are .csv, .tsv, .xlsx, .ods or .json. One file can be given for several. The project remembers \
                        --encoding, --sheet, --column, --layer and --reverse-roads for each file.\n\nExamples:\n  \
                        wavewright import preset:blank --enemies game.xlsx --towers game.xlsx --map level1.tmx --out game.json\n  \
                        wavewright import game.json --towers towers.csv --column \"reach=range:px\" --out game.json\n  \
                        wavewright import game.json --map level1.tmx --layer \"Ground/tile 5=road\" --out game.json"
)]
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
    /// A table of statuses
    #[arg(long, value_name = "FILE")]
    statuses: Option<PathBuf>,
    /// A table of hand-made waves
    #[arg(long, value_name = "FILE")]
    waves: Option<PathBuf>,
    /// A table of targets
    #[arg(long, value_name = "FILE")]
    curve: Option<PathBuf>,
    /// A Tiled map (.tmx, .tmj or .json) or an LDtk project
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
    /// Read text in this encoding, such as windows-1252, euc-kr, shift_jis or gbk [default: utf-8]
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
    /// Read this sheet of a workbook, table of a JSON file or level of an LDtk project [default: the best fit]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Take a column for a field, in a unit; with no field, leave it out. Repeat for more
    #[arg(long, value_name = "HEADER=FIELD[:UNIT]", value_parser = column)]
    column: Vec<(String, Meaning)>,
    /// Take a layer, or LAYER/PART, for road, slots, walls, spawn, base, no-slots or nothing. Repeat for more
    #[arg(long, value_name = "NAME=ROLE", value_parser = layer, requires = "map")]
    layer: Vec<(String, Role)>,
    /// Enemies walk the map's roads the other way
    #[arg(long, requires = "map")]
    reverse_roads: bool,
    /// Forget what was chosen for these files before
    #[arg(long)]
    afresh: bool,
    #[command(flatten)]
    force: Force,
}

fn column(text: &str) -> Result<(String, Meaning), &'static str> {
    let (header, meaning) = text.rsplit_once('=').ok_or("expected a header and a field, such as \"reach=range:px\"")?;
    let (field, unit) = meaning.split_once(':').unwrap_or((meaning, ""));
    let field = Some(field.trim().to_owned()).filter(|own| !own.is_empty());
    Ok((header.trim().to_owned(), Meaning { field, unit: unit.trim().to_owned() }))
}

fn layer(text: &str) -> Result<(String, Role), &'static str> {
    let (name, role) = text.rsplit_once('=').ok_or("expected a layer and a role, such as \"Dirt=road\"")?;
    let role = Role::from_str(role.trim(), true)
        .or(Err("the roles are road, slots, walls, spawn, base, no-slots and nothing"))?;
    Ok((name.trim().to_owned(), role))
}

/// If another program saves the project meanwhile, the import is done again on what it saved, so that both hold.
pub fn run(arguments: &Arguments) -> Result<Verdict, Failure> {
    loop {
        let mut warnings = Vec::new();
        let result = attempt(arguments, &mut warnings);
        if !matches!(result, Err(Failure::File(FileError::ChangedMeanwhile(_)))) {
            warnings.iter().for_each(|warning| output::message(format_args!("warning: {warning}")));
            return output::print(&result?).map(|()| Verdict::Done);
        }
    }
}

/// Gives what was done.
fn attempt(arguments: &Arguments, warnings: &mut Vec<String>) -> Result<String, Failure> {
    let paths = [
        &arguments.map,
        &arguments.statuses,
        &arguments.enemies,
        &arguments.towers,
        &arguments.curve,
        &arguments.waves,
    ];
    let inputs =
        Vec::from_iter([&*arguments.project].into_iter().chain(paths.iter().filter_map(|path| path.as_deref())));
    let outputs = Outputs::check(&inputs, Some(&arguments.out), None, arguments.force)?;
    let mut opened = Opened::load(&arguments.project)?;
    let levels = opened.find(arguments.level.as_deref())?;
    if arguments.map.is_some() && levels.len() != 1 {
        return Err(Failure::Request("say which level gets the map, with --level".to_owned()));
    }

    let (project, mut facts, mut used) = (&mut opened.project, String::new(), Vec::new());
    let before = project.problems();
    project.units.tile_size = arguments.tile_size.map(f64::from).or(project.units.tile_size);
    project.units.tick_rate = arguments.tick_rate.map(f64::from).or(project.units.tick_rate);
    for (subject, path) in
        Subject::ALL.into_iter().zip(paths).filter_map(|(subject, path)| Some((subject, path.as_ref()?)))
    {
        let has_level = subject == Subject::Map || (subject.is_of_a_level() && arguments.level.is_some());
        let order =
            Order { path: path.clone(), subject, level: has_level.then(|| project.levels[levels[0]].id.clone()) };
        let notes = arguments.import(&order, project, &mut used)?;
        facts.extend(notes.facts.iter().map(|fact| format!("{}: {fact}\n", path.display())));
        warnings.extend(notes.warnings.iter().map(|warning| format!("{}: {warning}", path.display())));
        // What a file breaks is that file's fault. What was unfinished before may stay so.
        let new = Vec::from_iter(
            project.problems().into_iter().filter(|own| own.severity == Severity::Error && !before.contains(own)),
        );
        if !new.is_empty() {
            return Err(Failure::Invalid { source_path: path.clone(), invalid: Invalid(new) });
        }
    }
    let named = arguments
        .column
        .iter()
        .map(|own| ("--column", &own.0))
        .chain(arguments.sheet.iter().map(|own| ("--sheet", own)));
    if let Some((flag, name)) = named.into_iter().find(|own| !used.contains(&own.1)) {
        return Err(Failure::Request(format!(
            "{flag}: no file has \"{name}\", or none with the field that it is given"
        )));
    }
    warnings
        .extend(project.problems().iter().take(20).map(|problem| format!("{}: {problem}", arguments.out.display())));
    outputs.write_if_unchanged(project, None)?;
    Ok(facts)
}

impl Arguments {
    /// A flag holds for each file that has what it names, which is added to `used`.
    fn import<'a>(
        &'a self,
        order: &Order,
        project: &mut Project,
        used: &mut Vec<&'a String>,
    ) -> Result<Notes, FileError> {
        let (mut choices, refuse) =
            (if self.afresh { Choices::default() } else { order.choices(project) }, FileError::of(&order.path));
        choices.encoding = self.encoding.clone().or(choices.encoding);
        let mut contents = order.read(project, &choices)?;
        let names = match &contents {
            Contents::Tables(all) => sheets::Sheet::names(all),
            Contents::Map(drawing) => drawing.levels.iter().chain([&drawing.level]).map(String::as_str).collect(),
        };
        if let Some(sheet) =
            self.sheet.as_ref().filter(|sheet| names.iter().any(|name| name.eq_ignore_ascii_case(sheet)))
        {
            choices.sheet = Some(sheet.clone());
            used.push(sheet);
            // A table's file gives all its sheets at once, but a map's only one level.
            if order.subject == Subject::Map {
                contents = order.read(project, &choices)?;
            }
        }
        match &contents {
            Contents::Map(drawing) => {
                if let Some((name, _)) = self.layer.iter().find(|own| !drawing.has_layer(&own.0)) {
                    return Err(refuse(format!(
                        "it has no layer \"{name}\"; the layers are: {}.{}",
                        drawing.layer_names(),
                        drawing.nearest_layer(name)
                    )));
                }
                self.layer.iter().for_each(|(name, role)| choices.set_layer(name, *role));
                choices.reversed |= self.reverse_roads;
            }
            Contents::Tables(all) => {
                let has_key = |key: &str| sheets::Kind::of(order.subject).is_some_and(|own| own.has_key(key, project));
                let fitting =
                    Vec::from_iter(self.column.iter().filter(|own| own.1.field.as_deref().is_none_or(has_key)));
                let mut with_all = choices.clone();
                fitting.iter().for_each(|(header, meaning)| with_all.set_column(header, meaning.clone()));
                let table = order.table(all, project, &with_all).map_err(&refuse)?;
                for (header, meaning) in fitting
                    .into_iter()
                    .filter(|own| table.columns.iter().any(|column| column.header.eq_ignore_ascii_case(&own.0)))
                {
                    choices.set_column(header, meaning.clone());
                    used.push(header);
                }
            }
        }
        order.apply(&contents, &choices, project).map_err(refuse)
    }
}
