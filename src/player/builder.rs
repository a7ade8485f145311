//! Whoever spends a run's gold, with the dice that it plays by.

use std::sync::Arc;

use super::crowd::{Member, Preference, Taste};
use super::run::{Decider, Run};
use super::scripted::{Corners, Fixed, Step, follow};
use super::stage::Stage;
use super::tactics::Tactician;
use crate::model::{Crowd, Layout, Player};
use crate::seed::{self, Purpose};
use crate::sim::{Script, TowerKind, Wake};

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
    /// The seed of its world.
    pub dice: u64,
}

enum Style {
    Corners(Corners),
    Fixed(Fixed),
    /// The fixed player has no builds, and makes its calls and orders.
    Planned(Vec<Step>, Fixed),
    Simulated(Member),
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

    /// As many again as the reported draw of the level's player, for a figure that those leave in doubt. `round` counts
    /// from 1. There are none if all would play alike.
    pub fn further(stage: &Stage, round: usize) -> Vec<Self> {
        let rounds = |seed: u32| seed::fold(seed::derive(seed.into(), Purpose::FurtherDraw, &[round as u64]));
        let Player::Crowd(crowd) = &stage.level.player else {
            let plays = Self::draw(stage, &stage.level.player, Draw::Reported).into_iter().filter(|_| stage.has_chance);
            return plays
                .map(|play| play.with_dice(seed::branch(play.dice, rounds(stage.rolls_seed).into())))
                .collect();
        };
        Self::crowd(stage, &Crowd { seed: rounds(crowd.seed), ..crowd.clone() }, Purpose::ReportedCrowd, crowd.size)
    }

    pub fn with_dice(&self, dice: u64) -> Self {
        Self { dice, ..self.clone() }
    }

    /// A simulated player as it would be if it thought of no enemy before meeting it.
    pub fn unprepared(&self) -> Option<Self> {
        self.member().map(|member| Self::new(Style::Simulated(member.unprepared()), self.dice))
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

    /// A simulated player of the highest skill.
    pub fn skilled(taste: Taste, seed: u64) -> Self {
        Self::new(Style::Simulated(Member::skilled(taste, Preference::None, seed)), PLAYTEST_DICE)
    }

    /// The same with only one family of towers or, without one, with no more than about half of its gold in any.
    pub fn keeping_to(family: Option<TowerKind>, seed: u64) -> Self {
        let preference = family.map_or(Preference::Mix, Preference::Only);
        Self::new(Style::Simulated(Member::skilled(Taste::Value, preference, seed)), PLAYTEST_DICE)
    }

    fn new(style: Style, dice: u64) -> Self {
        Self { style: Arc::new(style), dice }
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
        let members = (Member::draw(stage, crowd, size, seed).into_iter().zip(0..)).map(|(member, index)| {
            Self::new(Style::Simulated(member), seed::derive(seed, Purpose::MemberRolls, &[index]))
        });
        members.chain(crowd.layouts.iter().map(|layout| Self::fixed(stage, layout))).collect()
    }

    fn member(&self) -> Option<&Member> {
        match &*self.style {
            Style::Simulated(member) => Some(member),
            _ => None,
        }
    }

    /// Whether it thinks a fight through beforehand.
    pub fn rehearses(&self) -> bool {
        self.member().is_some_and(Member::rehearses)
    }

    /// A simulated crowd member's skill, from 0 to 1, and taste.
    pub fn character(&self) -> Option<(f64, Taste)> {
        self.member().map(|member| (member.character.skill, member.character.taste))
    }

    /// From 0 to 1, by its skill alone.
    pub fn presumed_weakness(&self) -> f64 {
        self.character().map_or(0.5, |(skill, _)| 1.0 - skill)
    }

    /// What it follows, if it is a fixed player.
    pub fn layout(&self) -> Option<&Layout> {
        match &*self.style {
            Style::Fixed(fixed) => Some(&fixed.layout),
            _ => None,
        }
    }
}

impl Decider for Builder {
    fn act(&self, stage: &Stage, run: &mut Run, script: &Script) -> Wake {
        match &*self.style {
            Style::Corners(corners) => corners.act(stage, run),
            Style::Fixed(fixed) => fixed.act(stage, run),
            Style::Planned(steps, commands) => {
                let for_steps = follow(steps, stage, run);
                let taken = &steps[..run.steps_taken().min(steps.len())];
                let is_rallied = |site| taken.iter().any(|step| step.tower.at == site && step.rally.is_some());
                for_steps.or(commands.command(stage, run, is_rallied))
            }
            Style::Simulated(member) => member.act(stage, run, script),
        }
    }

    fn tactician(&self, stage: &Stage) -> Option<&Tactician> {
        match &*self.style {
            Style::Corners(_) => None,
            Style::Fixed(fixed) | Style::Planned(_, fixed) => fixed.tactician.as_ref().filter(|_| stage.has_orders),
            Style::Simulated(member) => member.tactician(stage),
        }
    }

    fn looks_ahead(&self) -> bool {
        self.member().is_some_and(Member::looks_ahead)
    }
}
