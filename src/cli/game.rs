//! `--game`: the flags, and what the commands say about a trial.

use super::output;
use crate::game::{GameSettings, HOW_TO_MOVE, MOST_SEEDS, trial};
use crate::model::Judgement;
use crate::search::{Assessment, Progress};
use crate::workflow::{Failure, Measured, Opened};

#[derive(clap::Args)]
#[command(next_help_heading = "Your own game")]
pub struct GameArguments {
    /// Let this program be the judge, over JSON Lines on its standard input and output
    #[arg(long, value_name = "COMMAND")]
    game: Option<String>,
    /// The protocol that the game speaks, which is 2
    #[arg(long, value_name = "N", requires = "game", value_parser = protocol)]
    game_protocol: Option<u32>,
    /// Talk over a loopback socket instead; the game is given WAVEWRIGHT_PORT and WAVEWRIGHT_TOKEN
    #[arg(long, requires = "game")]
    game_socket: bool,
    /// Average each figure over this many seeds; 1 for a game without chance
    #[arg(long, value_name = "N", requires = "game", default_value_t = GameSettings::default().seeds, value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_SEEDS)))]
    game_seeds: u32,
    /// Give up on an answer after this long
    #[arg(long, value_name = "SECONDS", requires = "game", default_value_t = GameSettings::default().patience, value_parser = clap::value_parser!(u32).range(1..))]
    game_timeout: u32,
    /// Cut a crowd to this many simulated players
    #[arg(long, value_name = "N", requires = "game", default_value_t = GameSettings::default().players)]
    game_players: u32,
}

fn protocol(text: &str) -> Result<u32, String> {
    match text.parse() {
        Ok(Judgement::PROTOCOL) => Ok(Judgement::PROTOCOL),
        Ok(1) => Err(HOW_TO_MOVE.to_owned()),
        _ => Err(format!("the protocol is {}", Judgement::PROTOCOL)),
    }
}

impl GameArguments {
    pub fn settings(&self) -> Option<GameSettings> {
        Some(GameSettings {
            command: self.game.clone()?,
            socket: self.game_socket,
            seeds: self.game_seeds,
            patience: self.game_timeout,
            players: self.game_players,
        })
    }
}

/// What a trial leaves: the level as the game measured it or, if the game failed, as we do, with the failure.
pub struct Judged {
    pub measured: Measured,
    pub failure: Option<String>,
    /// Our own simulator's value for each wave.
    pub ours: Vec<f64>,
}

pub fn judge(
    opened: &mut Opened,
    level: usize,
    settings: &GameSettings,
    corrects: bool,
    progress: &Progress,
) -> Result<Judged, Failure> {
    let stage = opened.stage(level)?;
    let trial = trial(settings, &opened.project, &stage, corrects, progress)?;
    trial.keep(&stage, &mut opened.project, level);
    let mut measured = opened.measure(level)?;
    let ours: Vec<_> = measured.assessment.report.waves.iter().map(|wave| wave.measured).collect();
    output::message(format_args!("{}: {} fights in the game", stage.level.id, trial.fights_in_game));
    let failure = trial.report.as_ref().err().map(|halt| format!("level \"{}\": {halt}", stage.level.id));
    if let Ok(report) = trial.report {
        measured.assessment =
            Assessment { report, ..measured.assessment.or_judgement(&opened.project, &measured.stage.level) };
    }
    Ok(Judged { measured, failure, ours })
}

/// Each wave in the game and in our simulator.
pub fn comparison(Judged { measured, ours, .. }: &Judged) -> String {
    let level = &measured.stage.level;
    let (mut rows, mut total) =
        (vec![["Wave", "Target", "Game", "Ours", "Difference", "Groups"].map(String::from).to_vec()], 0.0);
    for (index, result) in measured.assessment.report.waves.iter().enumerate() {
        let difference = result.measured - ours[index];
        let mut row = Vec::from([(index + 1).to_string()]);
        row.extend([result.target, result.measured, ours[index], difference].map(|value| level.metric.format(value)));
        let mark = if difference.abs() > level.tolerance() { "  <- disagree" } else { "" };
        row.push(crate::model::describe_groups(&level.waves[index].groups) + mark);
        rows.push(row);
        total += difference.abs();
    }
    format!(
        "{}: the game and our simulator differ by a mean of {:.2} {}\n{}\n",
        level.id,
        total / ours.len() as f64,
        level.metric.name(),
        output::table(rows, 1)
    )
}

/// Measures levels in the game. Nothing is at stake, so a failure of the game is bad input.
pub fn measure(opened: &mut Opened, levels: &[usize], settings: &GameSettings) -> Result<Vec<Judged>, Failure> {
    let one = |&level: &usize| {
        let judged = judge(opened, level, settings, false, &Progress::default())?;
        judged.failure.clone().map_or(Ok(judged), |failure| Err(Failure::Request(failure)))
    };
    levels.iter().map(one).collect()
}

/// For a command that measures in our simulator.
pub fn mention_judgements(opened: &Opened, levels: &[usize]) {
    let levels = levels.iter().map(|&level| &opened.project.levels[level]);
    for level in levels.filter(|level| opened.project.judgement(level).is_some()) {
        output::message(format_args!(
            "note: level \"{}\" was last judged by your game, but these figures are our simulator's; add --game",
            level.id
        ));
    }
}
