//! Whoever spends a run's gold. `corners` and `fixed` are crowds of one.

use super::corners::Corners;
use super::fixed::Fixed;
use super::persona::Persona;
use super::{Run, Stage, Taste};
use crate::model::{Build, Crowd, Player};
use crate::seed::{self, Purpose};
use crate::sim::Lineup;

/// The most simulated players in a training draw; the search's time grows with it.
const TRAINING_SIZE: u32 = 121;

/// Which draw of a crowd. Their seeds are derived apart, so the search never meets a reported player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draw {
    Training,
    Reported,
}

pub struct Builder(Style);

enum Style {
    Corners(Corners),
    Fixed(Fixed),
    Simulated(Persona),
}

impl Builder {
    /// Always an odd number, so that the median is one player's own result. A crowd's layouts come last.
    pub fn draw(stage: &Stage, player: &Player, draw: Draw) -> Vec<Self> {
        match player {
            Player::Corners { order } => vec![Self(Style::Corners(Corners::new(stage, order)))],
            Player::Fixed { builds } => vec![Self::fixed(stage, builds)],
            Player::Crowd(crowd) => Self::crowd(stage, crowd, draw),
        }
    }

    pub fn fixed(stage: &Stage, builds: &[Build]) -> Self {
        Self(Style::Fixed(Fixed::new(stage, builds)))
    }

    fn crowd(stage: &Stage, crowd: &Crowd, draw: Draw) -> Vec<Self> {
        let (purpose, size) = match draw {
            Draw::Training => (Purpose::TrainingCrowd, crowd.size.min(TRAINING_SIZE)),
            Draw::Reported => (Purpose::ReportedCrowd, crowd.size),
        };
        let size = ((size as usize + crowd.layouts.len()) | 1) - crowd.layouts.len();
        let personas = Persona::draw(stage, crowd, size, seed::derive(crowd.seed.into(), purpose, &[]));
        let layouts = crowd.layouts.iter().map(|layout| Self::fixed(stage, &layout.builds));
        personas.into_iter().map(|persona| Self(Style::Simulated(persona))).chain(layouts).collect()
    }

    /// Spends the break before `next`.
    pub fn build(&self, stage: &Stage, run: &mut Run, next: &Lineup) {
        match &self.0 {
            Style::Corners(corners) => corners.build(stage, run),
            Style::Fixed(fixed) => fixed.build(stage, run),
            Style::Simulated(persona) => persona.build(stage, run, next),
        }
    }

    /// Whether what it builds depends on the wave that comes next.
    pub fn looks_ahead(&self) -> bool {
        self.character().is_some_and(|(_, taste)| taste == Taste::Counter)
    }

    /// A simulated crowd member's skill, from 0 to 1, and taste.
    pub fn character(&self) -> Option<(f64, Taste)> {
        match &self.0 {
            Style::Simulated(persona) => Some((persona.skill, persona.taste)),
            Style::Corners(_) | Style::Fixed(_) => None,
        }
    }
}
