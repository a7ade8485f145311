//! How much a wave's gap counts against a guess.

use super::bench::{Bench, Guess, Round};
use super::profile::{FLOORS, Gap, LEAKS, MEASURES};
use super::sample::Sample;
use crate::model::matched::{Change, Kind};
use crate::player::Halt;

/// By measure.
const WEIGHTS: [f64; MEASURES] = [1.0, 1.0, 0.5, 1.0, 0.0];
/// The same for a rule of movement. Where the runs have fates it is judged by how fast enemies went and where they
/// were, so that it cannot be taken to cover for a tower, nor be refused for uncovering one.
const OF_MOVEMENT: [f64; MEASURES] = [0.0, 0.0, 0.0, 1.5, 1.5];
/// And for a strength that stands in for an unknown rule, which is only there to get the leaks right.
const OF_A_STAND_IN: [f64; MEASURES] = [2.5, 1.0, 0.0, 0.0, 0.0];

/// That of a wave's unlikeness, beside its gap, where nothing is left but the game's own chance. It is less where more
/// is left, since any rule with chance in it would gain by blurring our replays.
const OF_UNLIKENESS: f64 = 4.0;

/// What a change is judged by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    Movement,
    Fights,
    Leaks,
}

impl Aim {
    pub fn of(change: &Change) -> Self {
        match change.rule.kind {
            Kind::Movement => Self::Movement,
            _ if change.stands_in => Self::Leaks,
            _ => Self::Fights,
        }
    }
}

/// The square of a usual gap, by bout, wave and measure.
#[derive(Default)]
pub struct Scales {
    squares: Vec<Vec<[f64; MEASURES]>>,
    /// By bout: the mean loss of its waves.
    pub losses: Vec<f64>,
    /// By bout: that of one replay.
    pub work: Vec<u64>,
    /// By measure: that of the median wave.
    usual: [f64; MEASURES],
    /// By measure: the square of the share that the game's own chance has in all that is left.
    by_chance: [f64; MEASURES],
    has_fates: bool,
}

#[derive(Clone, Copy)]
pub struct Loss<'s> {
    pub scales: &'s Scales,
    weights: [f64; MEASURES],
}

impl Scales {
    /// As this guess leaves them. A wave that hangs on chance has larger ones, and so counts for less.
    pub fn of(bench: &mut Bench, guess: &Guess, sample: &Sample, round: Round) -> Result<Self, Halt> {
        bench.play([(guess, &sample.bouts[..])], round)?;
        let usual: [f64; MEASURES] = std::array::from_fn(|measure| {
            let gaps = sample.gaps(bench, guess, round).filter(|(wave, _)| measure == LEAKS || wave.ruler.has_fates());
            let mut squares = Vec::from_iter(gaps.map(|(_, gap)| gap.whole[measure]));
            squares.sort_by(f64::total_cmp);
            squares.get(squares.len() / 2).copied().unwrap_or(0.0)
        });
        let mut squares = vec![Vec::new(); bench.bouts.len()];
        for &bout in &sample.bouts {
            let of_wave = |gap: &Gap| {
                let by_chance = gap.variance();
                std::array::from_fn(|measure| FLOORS[measure].powi(2) + (usual[measure] + by_chance[measure]) / 2.0)
            };
            squares[bout] = bench.gaps(guess, bout, round).iter().map(of_wave).collect();
        }
        let by_chance = std::array::from_fn(|measure| {
            let (mut of_game, mut all) = (0.0, f64::MIN_POSITIVE);
            for (wave, gap) in sample.gaps(bench, guess, round) {
                let Some(variance) = wave.profile.variance.map(|variance| variance[measure]) else { continue };
                of_game += variance;
                all += variance * (1.0 - 1.0 / wave.runs as f64) + gap.lasting[measure];
            }
            (of_game / all).clamp(0.0, 1.0).powi(2)
        });
        let has_fates = sample.waves(bench.bouts).any(|wave| wave.ruler.has_fates());
        let work = (0..bench.bouts.len()).map(|bout| bench.work_of(guess, bout, round)).collect();
        let mut scales = Self { squares, work, losses: vec![0.0; bench.bouts.len()], usual, by_chance, has_fates };
        for &bout in &sample.bouts {
            let gaps = bench.gaps(guess, bout, round).iter().enumerate();
            let counted = gaps.filter(|(wave, _)| sample.has(&bench.bouts[bout].waves[*wave]));
            let losses = Vec::from_iter(counted.map(|(wave, gap)| scales.loss(Aim::Fights).of(bout, wave, gap)));
            scales.losses[bout] = losses.iter().sum::<f64>() / losses.len() as f64;
        }
        Ok(scales)
    }

    pub fn loss(&self, aim: Aim) -> Loss<'_> {
        let weights = match aim {
            Aim::Movement if self.has_fates => OF_MOVEMENT,
            Aim::Leaks => OF_A_STAND_IN,
            _ => WEIGHTS,
        };
        Loss { scales: self, weights }
    }
}

impl Loss<'_> {
    /// Gaps far beyond the usual count by their logarithm, so that no wave rules the fit.
    pub fn of(&self, bout: usize, wave: usize, gap: &Gap) -> f64 {
        let of_measure = |measure: usize| {
            let square = (gap.lasting[measure] + gap.of_chance[measure]) / self.scales.squares[bout][wave][measure];
            let unlikeness = OF_UNLIKENESS * self.scales.by_chance[measure] * gap.unlikeness[measure];
            self.weights[measure] * (libm::log1p(square.abs()).copysign(square) + unlikeness)
        };
        (0..MEASURES).map(of_measure).sum()
    }

    /// Whether any measure that counts is so near the game's that a step of a per cent or two can be told.
    pub fn is_fine(&self) -> bool {
        let is_near = |measure: usize| self.scales.usual[measure] < (3.0 * FLOORS[measure]).powi(2);
        let main = if !self.scales.has_fates {
            LEAKS
        } else if self.weights[LEAKS] == 0.0 {
            3
        } else {
            1
        };
        is_near(main)
    }
}
