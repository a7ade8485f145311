//! Sets up the replay of a level as one of the players that it was measured on played it, or the expert.

use std::sync::Arc;

use super::{Editor, Reading, Studies, WatchedRun};
use crate::balance::Proof;
use crate::expert::{self, BestPlay};
use crate::model::Player;
use crate::player::{Builder, Draw, Halt, Play, Playthrough, Run, Stage, Standing, grade};
use crate::search::Progress;
use crate::sim::{Replay, Tally, Ticks, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opponent {
    Ranked(Standing),
    /// One of the crowd's own layouts.
    Layout(usize),
    /// The one player, with the dice that a playtest rolls.
    FirstPlay,
    Expert,
    /// Against the toughest waves that it clears.
    ExpertAtHeadroom,
    /// That of one of the balance check's findings.
    Proof(usize),
    /// The run that was last chosen in the Runs tab.
    Recorded,
}

impl Default for Opponent {
    fn default() -> Self {
        Self::Ranked(Standing::Median)
    }
}

impl Opponent {
    /// Those that there is a choice between.
    pub fn all(reading: &Reading, studies: &Studies) -> Vec<(Self, String)> {
        let ranked = |names: [&str; 3]| {
            let standings = [Standing::Weak, Standing::Median, Standing::Strong].into_iter().map(Self::Ranked);
            Vec::from_iter(standings.zip(names.map(str::to_owned)))
        };
        let mut all = match &reading.stage.level.player {
            Player::Crowd(crowd) => {
                let layouts =
                    crowd.layouts.iter().enumerate().map(|(index, own)| (Self::Layout(index), own.name.clone()));
                ranked(["Weak", "Median", "Strong"]).into_iter().chain(layouts).collect()
            }
            _ if reading.stage.has_chance => {
                [ranked(["Unlucky", "Median", "Lucky"]), vec![(Self::FirstPlay, "Playtest's dice".to_owned())]].concat()
            }
            _ => vec![(Self::default(), "The level's own".to_owned())],
        };
        if let Some(expert) = studies.expert(reading) {
            all.extend([
                (Self::Expert, "Expert".to_owned()),
                (Self::ExpertAtHeadroom, format!("Expert at HP {}", expert.best)),
            ]);
        }
        let findings = studies.check(reading).into_iter().flat_map(|check| &check.findings);
        all.extend(findings.enumerate().map(|(index, own)| (Self::Proof(index), own.title.clone())));
        all
    }

    /// What it builds and meets, if it is none of the level's own players.
    pub fn guest(self, reading: &Reading, studies: &Studies) -> Option<Proof> {
        let expert = |multiplier: fn(&BestPlay) -> f64| {
            let best = &studies.expert(reading)?.best;
            Some(Proof {
                caption: "The expert's play".to_owned(),
                layout: best.layout_at(multiplier(best)),
                multiplier: multiplier(best),
                wave: 0,
            })
        };
        match self {
            Self::Ranked(_) | Self::Layout(_) | Self::FirstPlay | Self::Recorded => None,
            Self::Expert => expert(|_| 1.0),
            Self::ExpertAtHeadroom => expert(BestPlay::multiplier_shown),
            Self::Proof(index) => Some(studies.check(reading)?.findings.get(index)?.proof.clone()),
        }
    }
}

impl Editor {
    /// Those that there is a choice between in the level in view.
    pub fn opponents(&self) -> Vec<(Opponent, String)> {
        let mut all = self.reading().map(|reading| Opponent::all(&reading, &self.studies)).unwrap_or_default();
        all.extend(self.watched_run(Opponent::Recorded).map(|_| (Opponent::Recorded, "Recorded run".to_owned())));
        all
    }

    /// The run that this opponent stands for in the level in view.
    pub fn watched_run(&self, opponent: Opponent) -> Option<&WatchedRun> {
        let is_in_view = |own: &&WatchedRun| self.current().is_some_and(|level| level.id == own.level);
        self.runs.watched.as_ref().filter(is_in_view).filter(|_| opponent == Opponent::Recorded)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The wave by which the opponent is ranked, and whose result is given.
    pub wave: usize,
    pub opponent: Opponent,
    /// For the load metric: scale the wave to the HP at which it starts to leak.
    pub at_the_edge: bool,
}

pub struct Viewing {
    pub choice: Choice,
    pub stage: Arc<Stage>,
    pub replay: Replay,
    /// This player's own result in the chosen wave, in the level's metric.
    pub value: f64,
    pub player: String,
}

impl Viewing {
    /// What the chosen wave did.
    pub fn tally(&self) -> Tally {
        self.replay.waves[&self.choice.wave].tally
    }
}

/// `choice.wave` must be one of the reading's, and `guest` is the [`Opponent::guest`] of the choice.
pub fn prepare(reading: &Reading, choice: Choice, guest: Option<Proof>, progress: &Progress) -> Result<Viewing, Halt> {
    let stage = &reading.stage;
    let visitor = guest.as_ref().map(|proof| Player::Fixed(proof.layout.clone()));
    let players = Builder::draw(stage, visitor.as_ref().unwrap_or(&stage.level.player), Draw::Reported);
    let index = match choice.opponent {
        Opponent::Ranked(standing) => reading.assessment.report.waves[choice.wave].witnesses[standing as usize],
        Opponent::Layout(layout) => {
            (players.len() - stage.level.player.layouts().len() + layout).min(players.len() - 1)
        }
        Opponent::FirstPlay
        | Opponent::Expert
        | Opponent::ExpertAtHeadroom
        | Opponent::Proof(_)
        | Opponent::Recorded => 0,
    };
    let (player, script) =
        (&players[index], expert::toughened(&stage.script(), guest.as_ref().map_or(1.0, |own| own.multiplier)));
    let mut play = Playthrough::new(stage, player, Run::new(stage, player.dice), &script);
    (0..choice.wave).try_for_each(|_| play.next_wave())?;
    let (_, value) = grade(&mut play, stage.level.metric)?;
    let toughened = (choice.at_the_edge && value > 0.0).then(|| (choice.wave, 1.0 / value));
    let history = match toughened {
        Some((_, multiplier)) => play.history_when_multiplied(multiplier),
        None => play.run().clone().finish(stage, player, &script, &mut (), &progress.abandoned)?.history,
    };
    let start = World::new(&stage.compiled, player.dice);
    let replay =
        Replay::record(stage.compiled.clone(), script.clone(), start, history, toughened, || progress.is_stopped());
    let mut name = match (player.character(), &stage.level.player) {
        (Some((skill, taste)), _) => format!("Simulated player: skill {skill:.2}, {}", taste.describe()),
        (None, Player::Corners { .. }) => "The corners player".to_owned(),
        (None, _) => "A fixed layout".to_owned(),
    };
    let replay = replay.ok_or(Halt::Cancelled)?;
    if let Some(Proof { caption, multiplier, .. }) = guest {
        let waves = if multiplier == 1.0 {
            "the waves as they stand".to_owned()
        } else {
            format!("every wave's HP ×{multiplier:.2}")
        };
        name = format!("{caption}, against {waves}.");
        if toughened.is_none() {
            let lost: u64 = replay.waves.values().map(|wave| u64::from(wave.tally.lives)).sum();
            name += &format!(" The whole level costs it {lost} lives, and it has {}.", stage.level.lives);
        }
    } else if players.len() > 1 && !matches!(stage.level.player, Player::Crowd(_)) {
        name += &format!(", play {} of {}", index + 1, players.len());
    }
    Ok(Viewing { choice, stage: stage.clone(), replay, value, player: name })
}

/// As [`prepare`], on the version of the level that the run was made on. `choice.wave` must be one that it played.
pub fn prepare_run(watched: &WatchedRun, choice: Choice, progress: &Progress) -> Result<Viewing, Halt> {
    let WatchedRun { stage, version, run, .. } = watched;
    let (player, script) = (Builder::fixed(stage, &run.layout()), run.script.clone());
    let history = Run::new(stage, player.dice).finish(stage, &player, &script, &mut (), &progress.abandoned)?.history;
    let start = World::new(&stage.compiled, player.dice);
    let replay = Replay::record(stage.compiled.clone(), script, start, history, None, || progress.is_stopped());
    let mut replay = replay.ok_or(Halt::Cancelled)?;
    replay.end = replay.end.min(run.end + Ticks::ONE);
    replay.waves.retain(|&wave, _| wave < run.leaks.len());
    replay.leak_times.retain(|&tick| tick <= run.end);
    let mut player = format!("A recorded run, {}. {version}.", run.ending_in_words());
    if let Some(skill) = run.borrowed_orders {
        player += &format!(" It has no orders, so these are a simulated player's, of skill {skill:.2}.");
    }
    Ok(Viewing { choice, stage: stage.clone(), replay, value: run.values[choice.wave], player })
}
