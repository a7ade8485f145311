//! `wavewright generate`

use std::path::PathBuf;

use clap::ValueEnum;

use super::game::{self, GameArguments};
use super::outputs::{Force, Outputs};
use super::progress::with_bar;
use super::{Verdict, output};
use crate::model::{Method, limits};
use crate::search::Progress;
use crate::workflow::{Exported, Failure, Opened, WaveRange};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  wavewright generate preset:classic --export waves.json\n  wavewright generate game.json --out game.json --game \"python3 game.py\""
)]
pub struct Arguments {
    /// A project file, or preset:NAME
    project: PathBuf,
    /// Save the project here, with the best candidate as its waves
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write the JSON that a game loads here
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Only this level
    #[arg(long, value_name = "ID")]
    level: Option<String>,
    /// The first candidate's seed; the others' follow from it [default: the level's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How to search [default: the level's]
    #[arg(long, ignore_case = true)]
    method: Option<MethodName>,
    /// How many candidates to find for each level [default: the level's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=i64::from(limits::CANDIDATES)))]
    candidates: Option<u32>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    game: GameArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum MethodName {
    /// Breed each wave in turn, with fairness and shape rules
    Evolve,
    /// The algorithm of Cho and Kang (2011)
    Paper,
}

pub fn run(arguments: &Arguments) -> Result<Verdict, Failure> {
    let outputs =
        Outputs::check(&[&arguments.project], arguments.out.as_deref(), arguments.export.as_deref(), arguments.force)?;
    let mut opened = Opened::load(&arguments.project)?;
    let levels = opened.levels(arguments.level.as_deref())?;
    levels.iter().try_for_each(|&level| opened.refuse_the_impossible(level))?;
    output::warnings(&opened, &levels);

    let (mut results, mut game, mut failure) = (Vec::new(), arguments.game.settings(), None);
    for &level in &levels {
        let search = &mut opened.project.levels[level].search;
        search.seed = arguments.seed.map_or(search.seed, crate::seed::fold);
        search.candidates = arguments.candidates.unwrap_or(search.candidates);
        search.method = arguments.method.map_or(search.method, |name| match name {
            MethodName::Evolve => Method::Evolve,
            MethodName::Paper => Method::Paper,
        });
        let id = opened.project.levels[level].id.0.clone();
        let mut measured = with_bar(&id, |progress| opened.generate(level, progress)?.with_feel(&progress.abandoned))?;
        if let Some(settings) = &game {
            let ours = measured.assessment.report.fights;
            let judged = with_bar(&format!("{id} in the game"), |progress| {
                game::judge(&mut opened, level, settings, true, progress)
            })?;
            (measured, failure) = (judged.measured, judged.failure);
            measured.assessment.report.fights += ours;
        }
        with_bar(&format!("{id}'s variants"), |progress| opened.find_variants(level, &mut measured, progress))?;
        measured.assessment.report.game_failed = failure.is_some();
        game.take_if(|_| failure.is_some());
        results.push(measured);
    }

    // Its warnings are among the verdicts below. If it is refused, the project is saved all the same.
    let text = || opened.export_text(&results, &WaveRange::ALL, &Progress::default(), &mut Exported::default());
    let export = arguments.export.is_some().then(text).transpose();
    outputs.write(&opened.project, export.as_ref().ok().and_then(Option::as_deref))?;
    export?;
    output::results(&opened, &results, arguments.json, true)?;
    if arguments.out.is_none() && arguments.export.is_none() && !arguments.json {
        output::message(format_args!(
            "Nothing was saved. Add --out FILE for the project, or --export FILE for the game."
        ));
    }
    let verdict = output::verdict(&opened, &results);
    let Some(failure) = failure else { return Ok(verdict) };
    output::message(format_args!(
        "error: {failure}\nThe best waves so far are kept; from that level on, the figures are our simulator's."
    ));
    Ok(Verdict::Missed)
}
