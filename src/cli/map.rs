//! `wavewright map`

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use super::outputs::{Force, Outputs};
use super::{Verdict, output};
use crate::formats::tile_file;
use crate::mapgen::{self, Recipe};
use crate::model::Span;
use crate::wfc::{Rules, Size};
use crate::workflow::{Failure, Opened};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  wavewright map preset:outpost --level outpost --size 24x14 --road 50..70 --out new.json\n  \
                  wavewright map preset:labyrinth --level labyrinth --size 24x14 --maze --out new.json"
)]
pub struct Arguments {
    /// A project file, or preset:NAME
    project: PathBuf,
    /// Save the project here
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The level that gets the map
    #[arg(long, value_name = "ID")]
    level: String,
    /// Columns and rows
    #[arg(long, value_name = "WxH")]
    size: Size,
    /// The length of each road, in tiles
    #[arg(long, value_name = "MIN..MAX", value_parser = span, required_unless_present = "maze")]
    road: Option<Span<u32>>,
    /// Make an open field with obstacles, where the towers make the road
    #[arg(long, conflicts_with_all = ["road", "slots"])]
    maze: bool,
    /// With --maze, the share of the field that is walls
    #[arg(long, value_name = "SHARE", default_value_t = Recipe::USUAL_WALLS, conflicts_with = "road")]
    walls: f64,
    /// How many roads lead to the base [default: as many as the level has]
    #[arg(long, value_name = "N")]
    roads: Option<usize>,
    /// The share of roadside tiles that get a slot
    #[arg(long, value_name = "SHARE", default_value_t = Recipe::USUAL_SLOTS)]
    slots: f64,
    /// Another seed gives another map
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    force: Force,
}

fn span(text: &str) -> Result<Span<u32>, &'static str> {
    let (least, most) = text.split_once("..").or(text.split_once('-')).unwrap_or((text, text));
    let ends = least.trim().parse().ok().zip(most.trim().trim_start_matches('=').parse().ok());
    ends.map(|(least, most)| Span(least, most)).ok_or("expected two whole numbers, such as 40..60")
}

pub fn run(arguments: &Arguments) -> Result<Verdict, Failure> {
    let outputs = Outputs::check(&[&arguments.project], Some(&arguments.out), None, arguments.force)?;
    let (mut opened, size) = (Opened::load(&arguments.project)?, arguments.size);
    let index = opened.find(Some(&arguments.level))?[0];
    if size.layers > 1 {
        return Err(Failure::Request("--size: a map is flat, so its size is WxH".to_owned()));
    }
    let tiles = Rules::new(tile_file::terrain(&opened.project))
        .map_err(|cause| Failure::Request(format!("{}: tile set \"terrain\": {cause}", arguments.project.display())))?;
    let level = &mut opened.project.levels[index];
    let roads = arguments.roads.unwrap_or(level.map.paths.len().clamp(1, mapgen::MOST_ROADS));
    let recipe = Recipe {
        width: size.width,
        height: size.height,
        length: arguments.road.unwrap_or(Span(1, 1)),
        roads,
        slots: arguments.slots,
        walls: arguments.maze.then_some(arguments.walls),
    };
    match mapgen::generate(&level.map, recipe, &tiles, crate::seed::fold(arguments.seed), &AtomicBool::new(false)) {
        Ok(map) => level.replace_map(map),
        Err(unsolved) => return output::unsolved(&arguments.project, &unsolved),
    }
    let summary = mapgen::summary(&level.map) + "\n";
    // A map may come before the tables do.
    if !opened.project.enemies.is_empty() && !opened.project.towers.is_empty() {
        opened.levels(Some(&arguments.level))?;
    }
    outputs.write(&opened.project, None)?;
    output::warnings(&opened, &[index]);
    output::print(&summary)?;
    Ok(Verdict::Done)
}
