//! `wavewright simulate`

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use super::game::{self, GameArguments};
use super::{Verdict, output};
use crate::model::Player;
use crate::search::endless_falls;
use crate::workflow::{Failure, Opened};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  wavewright simulate preset:outpost --seed 7\n  wavewright simulate game.json --game \"python3 game.py\""
)]
pub struct Arguments {
    /// A project file, or preset:NAME
    project: PathBuf,
    /// Only this level
    #[arg(long, value_name = "ID")]
    level: Option<String>,
    /// Measure on another draw of the crowd, or of our simulator's dice
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Also say how many players feel the curve's shape, and how hard each debut is for one who did not prepare
    #[arg(long, conflicts_with = "game")]
    feel: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameArguments,
}

pub fn run(arguments: &Arguments) -> Result<Verdict, Failure> {
    let mut opened = Opened::load(&arguments.project)?;
    let levels = opened.levels(arguments.level.as_deref())?;
    output::warnings(&opened, &levels);
    for level in &mut opened.project.levels {
        if let (Player::Crowd(crowd), Some(seed)) = (&mut level.player, arguments.seed) {
            crowd.seed = crate::seed::fold(seed);
        }
    }
    if let Some(settings) = arguments.game.settings() {
        let judged = game::measure(&mut opened, &levels, &settings)?;
        match arguments.json {
            true => output::results(&opened, &Vec::from_iter(judged.into_iter().map(|own| own.measured)), true, false)?,
            false => output::print(&Vec::from_iter(judged.iter().map(game::comparison)).join("\n"))?,
        }
        return Ok(Verdict::Done);
    }
    game::mention_judgements(&opened, &levels);
    let results = levels.iter().map(|&level| {
        let mut stage = opened.stage(level)?;
        stage.rolls_seed = arguments.seed.map_or(0, crate::seed::fold);
        let falls = endless_falls(&opened.project, &stage, &AtomicBool::new(false))?;
        if let Some(endless) = &mut stage.level.endless {
            endless.falls = falls;
        }
        let measured = opened.measure_stage(stage)?;
        if arguments.feel { measured.with_feel(&AtomicBool::new(false)) } else { Ok(measured) }
    });
    let results = results.collect::<Result<Vec<_>, _>>()?;
    output::results(&opened, &results, arguments.json, false)?;
    Ok(Verdict::Done)
}
