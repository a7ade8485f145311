//! Whoever spends a run's gold, with the dice that it plays by.

use std::sync::Arc;

use super::corners::Corners;
use super::fixed::Fixed;
use super::persona::Persona;
use super::plan::{self, Step};
use super::tactics::Tactician;
use super::{Run, Stage, Taste};
use crate::model::{Crowd, Layout, Player};
use crate::seed::{self, Purpose};
use crate::sim::{Script, Wake};

/// The most simulated players or plays in a training draw; the search's time grows with it.
const TRAINING_SIZE: u32 = 121;
/// One player's waves are fitted on this many times the plays that they are reported on, so that few then miss.
const TRAINING_ROLLS: u32 = 3;
/// A playtest rolls these dice. So do a crowd's layouts and the first of one player's plays, which therefore repeat it.
pub const PLAYTEST_DICE: u64 = 0;

/// Which draw of players and dice. Their seeds are derived apart, so no wave is bred on what is reported on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draw {
    Training,
    Reported,
}

impl Draw {
    /// How often one player plays, if its figures are means of `reported` plays.
    pub fn plays(self, reported: u32) -> u32 {
        match self {
            Self::Training => (reported * TRAINING_ROLLS).min(TRAINING_SIZE),
            Self::Reported => reported,
        }
    }
}

#[derive(Clone)]
pub struct Builder {
    style: Arc<Style>,
    /// The level with fewer towers, if it keeps to some.
    own_stage: Option<Arc<Stage>>,
    /// The seed of its world.
    pub dice: u64,
}

enum Style {
    Corners(Corners),
    Fixed(Fixed),
    /// The fixed player has no builds, and makes its calls and orders.
    Planned(Vec<Step>, Fixed),
    Simulated(Persona),
}

impl Builder {
    /// A crowd, or one player once for each of its plays.
    pub fn draw(stage: &Stage, player: &Player, draw: Draw) -> Vec<Self> {
        let first = match player {
            Player::Corners { order } => Self::new(Style::Corners(Corners::new(stage, order)), PLAYTEST_DICE),
            Player::Fixed(layout) => Self::fixed(stage, layout),
            Player::Crowd(crowd) if draw == Draw::Training => {
                return Self::trainers(stage, crowd, crowd.size.min(TRAINING_SIZE));
            }
            Player::Crowd(crowd) => return Self::crowd(stage, crowd, Purpose::ReportedCrowd, crowd.size),
        };
        if !stage.has_chance {
            return vec![first];
        }
        let purpose = if draw == Draw::Training { Purpose::TrainingRolls } else { Purpose::ReportedRolls };
        let dice = |play: u32| match (draw, stage.rolls_seed, play) {
            (Draw::Reported, 0, 0) => PLAYTEST_DICE,
            _ => seed::derive(stage.rolls_seed.into(), purpose, &[play.into()]),
        };
        (0..draw.plays(stage.level.rolls)).map(|play| first.with_dice(dice(play))).collect()
    }

    pub fn with_dice(&self, dice: u64) -> Self {
        Self { dice, ..self.clone() }
    }

    pub fn fixed(stage: &Stage, layout: &Layout) -> Self {
        Self::new(Style::Fixed(Fixed::new(stage, layout)), PLAYTEST_DICE)
    }

    pub fn planned(steps: Vec<Step>) -> Self {
        Self::new(Style::Planned(steps, Fixed::default()), PLAYTEST_DICE)
    }

    /// It buys by `steps`, and takes its calls and orders from `commands`.
    pub fn planned_with(stage: &Stage, steps: Vec<Step>, commands: &Layout) -> Self {
        Self::new(Style::Planned(steps, Fixed::new(stage, commands)), PLAYTEST_DICE)
    }

    /// A simulated player of the highest skill, who buys only what `stage` offers in whatever level it is put.
    pub fn skilled(stage: Arc<Stage>, taste: Taste, seed: u64) -> Self {
        let persona = Persona::by_practice(&stage, 1.0, taste, seed);
        Self { own_stage: Some(stage), ..Self::new(Style::Simulated(persona), PLAYTEST_DICE) }
    }

    /// A simulated player of the highest skill, who keeps any one family to about half of its gold.
    pub fn mixing(stage: &Stage, seed: u64) -> Self {
        let mut persona = Persona::by_practice(stage, 1.0, Taste::Value, seed);
        persona.mixes = true;
        Self::new(Style::Simulated(persona), PLAYTEST_DICE)
    }

    fn new(style: Style, dice: u64) -> Self {
        Self { style: Arc::new(style), own_stage: None, dice }
    }

    /// The training draw of the crowd, at any size.
    pub fn trainers(stage: &Stage, crowd: &Crowd, size: u32) -> Vec<Self> {
        Self::crowd(stage, crowd, Purpose::TrainingCrowd, size)
    }

    /// So many simulated players of the crowd, who are in neither of its two draws.
    pub fn checkers(stage: &Stage, crowd: &Crowd, size: u32) -> Vec<Self> {
        Self::crowd(stage, &Crowd { layouts: Vec::new(), ..crowd.clone() }, Purpose::CheckingCrowd, size)
    }

    /// Always an odd number, so that the median is one player's own result. The layouts come last.
    fn crowd(stage: &Stage, crowd: &Crowd, purpose: Purpose, size: u32) -> Vec<Self> {
        let size = ((size as usize + crowd.layouts.len()) | 1) - crowd.layouts.len();
        let seed = seed::derive(crowd.seed.into(), purpose, &[]);
        let members = (Persona::draw(stage, crowd, size, seed).into_iter().zip(0..)).map(|(persona, index)| {
            Self::new(Style::Simulated(persona), seed::derive(seed, Purpose::MemberRolls, &[index]))
        });
        members.chain(crowd.layouts.iter().map(|layout| Self::fixed(stage, layout))).collect()
    }

    /// Takes its turn, and says when it wants the next. It gets one anyway as each wave starts and, where it could do
    /// anything then, as each ends.
    pub(super) fn act(&self, stage: &Stage, run: &mut Run, script: &Script) -> Wake {
        match &*self.style {
            Style::Corners(corners) => corners.act(stage, run),
            Style::Fixed(fixed) => fixed.act(stage, run),
            Style::Planned(steps, commands) => {
                let for_steps = plan::follow(steps, stage, run);
                let taken = &steps[..run.steps_taken()];
                let is_rallied = |site| taken.iter().any(|step| step.tower.at == site && step.rally.is_some());
                for_steps.or(commands.command(stage, run, is_rallied))
            }
            Style::Simulated(persona) => persona.act(self.own_stage.as_deref().unwrap_or(stage), run, script),
        }
    }

    pub(super) fn prepare(&self, stage: &Stage, run: &mut Run, sent: &Script) {
        if let Some(persona) = self.persona() {
            persona.prepare(self.own_stage.as_deref().unwrap_or(stage), run, sent);
        }
    }

    fn persona(&self) -> Option<&Persona> {
        match &*self.style {
            Style::Simulated(persona) => Some(persona),
            _ => None,
        }
    }

    /// Whether what it builds depends on what the starting wave sends.
    pub(super) fn looks_ahead(&self) -> bool {
        self.persona().is_some_and(Persona::looks_ahead)
    }

    /// A simulated crowd member's skill, from 0 to 1, and taste.
    pub fn character(&self) -> Option<(f64, Taste)> {
        self.persona().map(|persona| (persona.skill, persona.taste))
    }

    /// From 0 to 1, by its skill alone.
    pub fn presumed_weakness(&self) -> f64 {
        self.character().map_or(0.5, |(skill, _)| 1.0 - skill)
    }

    /// What gives its orders as the fight goes, unless they are listed or the level has none to give.
    pub(super) fn tactician(&self, stage: &Stage) -> Option<&Tactician> {
        let tactician = match &*self.style {
            Style::Corners(_) => None,
            Style::Fixed(fixed) | Style::Planned(_, fixed) => fixed.tactician.as_ref(),
            Style::Simulated(persona) => Some(&persona.tactician),
        };
        tactician.filter(|_| stage.level.has_orders())
    }

    /// What it follows, if it is a fixed player.
    pub fn layout(&self) -> Option<&Layout> {
        match &*self.style {
            Style::Fixed(fixed) => Some(&fixed.layout),
            _ => None,
        }
    }
}
