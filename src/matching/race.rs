//! How much better one guess is than another, and which of many are worth the work of finding that out.

use rand::RngExt;

use super::bench::{Bench, Guess, Round};
use super::loss::Loss;
use super::sample::Sample;
use crate::player::Halt;
use crate::seed::{self, Purpose};

/// The waves on which every guess in a race is tried.
const FIRST_HEAT: usize = 6;
const SECOND_HEAT: usize = 15;
const FEW_GUESSES: usize = 60;
/// Luck seldom gives more.
const LARGE_GAIN: f64 = 6.0;

/// What a guess gains on another, over the waves in which they differ. It is roughly a log-likelihood.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gain {
    sum: f64,
    /// The sums of the squares of the losses, and of the wins. Were the gain all luck, the two would be as large.
    losses: f64,
    wins: f64,
    /// Those that have been played, and all.
    waves: usize,
    of: usize,
}

impl Gain {
    /// As it would be over all its waves.
    pub fn total(self) -> f64 {
        self.sum * self.of as f64 / self.waves.max(1) as f64
    }

    pub fn waves_touched(self) -> usize {
        self.of
    }

    pub fn wins(self) -> f64 {
        self.wins
    }

    pub fn reversed(self) -> Self {
        Self { sum: -self.sum, losses: self.wins, wins: self.losses, ..self }
    }

    /// However small it is.
    pub fn is_more_than_luck(self) -> bool {
        self.sum > (2.0 * self.losses).sqrt()
    }

    /// How many standard errors it is above nothing. Each wave is allowed a little luck even if none has lost.
    pub fn clarity(self) -> f64 {
        self.sum / (2.0 * self.losses + 0.1 * self.waves as f64 + 0.5).sqrt()
    }

    /// Its clarity, but more for a large gain. A true rule of much effect loses in some waves while its amount is off.
    pub fn weight(self) -> f64 {
        self.clarity() * self.credit_for_size()
    }

    /// How many waves it is spread over: 1 if it is all in one, and all of them if it is alike in each. It is more for
    /// a large gain, which dwarfs what the same rule gains in other waves.
    pub fn breadth(self) -> f64 {
        self.sum.max(0.0).powi(2) / (self.wins + self.losses).max(f64::MIN_POSITIVE) * self.credit_for_size()
    }

    pub fn is_large(self) -> bool {
        self.total() > LARGE_GAIN
    }

    fn credit_for_size(self) -> f64 {
        (self.total() / LARGE_GAIN).max(1.0).sqrt()
    }
}

/// Compares guesses with one, on one round's dice.
pub struct Race<'r> {
    base: &'r Guess,
    sample: &'r Sample,
    loss: Loss<'r>,
    order: Vec<usize>,
    round: Round,
}

impl<'r> Race<'r> {
    pub fn against(base: &'r Guess, sample: &'r Sample, loss: Loss<'r>, round: Round) -> Self {
        // A true change shows first where the replays are furthest off, so those are likelier to come early.
        let rng = &mut seed::rng(round.dice, Purpose::Matching, &[]);
        let mut turn =
            |bout: usize| -libm::log(1.0 - rng.random::<f64>()) / (loss.scales.losses[bout].max(0.0) + 0.2).powi(2);
        let mut turns = Vec::from_iter(sample.bouts.iter().map(|&bout| (turn(bout), bout)));
        turns.sort_by(|one, other| one.0.total_cmp(&other.0));
        let order = turns.into_iter().map(|(_, bout)| bout).collect();
        Self { base, sample, loss, order, round }
    }

    /// What it takes for one more guess to be in [`Self::best`], on average.
    pub fn work_of_an_entry(&self, bench: &Bench) -> u64 {
        let work: u64 = self.order.iter().map(|&bout| self.loss.scales.work[bout]).sum();
        let waves: usize = self.order.iter().map(|&bout| bench.bouts[bout].waves.len()).sum();
        let first_heat = FIRST_HEAT.max(waves / self.order.len().max(1)) as u64;
        (2 * self.round.plays * first_heat * work / waves.max(1) as u64).max(1)
    }

    pub fn gain(&self, bench: &mut Bench, guess: &Guess) -> Result<Gain, Halt> {
        Ok(self.gains(bench, &[guess], usize::MAX)?[0])
    }

    /// Each on its first so many waves that differ from the base's.
    fn gains(&self, bench: &mut Bench, guesses: &[&Guess], waves: usize) -> Result<Vec<Gain>, Halt> {
        let size = |bout: usize| bench.bouts[bout].waves.iter().filter(|wave| self.sample.has(wave)).count();
        let chosen = Vec::from_iter(guesses.iter().map(|guess| {
            let (mut bouts, mut all) = (Vec::new(), 0);
            for bout in self.order.iter().copied().filter(|&bout| guess.differs_in(self.base, bout)) {
                bouts.extend((all < waves).then_some(bout));
                all += size(bout);
            }
            (bouts, all)
        }));
        let asks =
            guesses.iter().zip(&chosen).flat_map(|(&guess, (bouts, _))| [(self.base, &bouts[..]), (guess, bouts)]);
        bench.play(asks, self.round)?;
        let gains = guesses.iter().zip(&chosen).map(|(guess, (bouts, of))| {
            let mut gain = Gain { of: *of, ..Gain::default() };
            for &bout in bouts {
                let gaps = bench.gaps(self.base, bout, self.round).iter().zip(bench.gaps(guess, bout, self.round));
                for (wave, (before, after)) in
                    gaps.enumerate().filter(|(wave, _)| self.sample.has(&bench.bouts[bout].waves[*wave]))
                {
                    let won = self.loss.of(bout, wave, before) - self.loss.of(bout, wave, after);
                    *(if won < 0.0 { &mut gain.losses } else { &mut gain.wins }) += won * won;
                    (gain.sum, gain.waves) = (gain.sum + won, gain.waves + 1);
                }
            }
            gain
        });
        Ok(gains.collect())
    }

    /// The most promising few with their gains, the best first. All are tried on a few waves, and ever fewer on more.
    pub fn best(&self, bench: &mut Bench, guesses: Vec<Guess>, kept: usize) -> Result<Vec<(Guess, Gain)>, Halt> {
        self.heats(bench, guesses, kept, usize::MAX)
    }

    /// The same, but it ends before the last have been tried on all waves.
    pub fn shortlist(&self, bench: &mut Bench, guesses: Vec<Guess>, kept: usize) -> Result<Vec<(Guess, Gain)>, Halt> {
        self.heats(bench, guesses, kept, SECOND_HEAT)
    }

    fn heats(
        &self,
        bench: &mut Bench,
        mut guesses: Vec<Guess>,
        kept: usize,
        enough: usize,
    ) -> Result<Vec<(Guess, Gain)>, Halt> {
        // Few can each be given more waves before any is dropped.
        let mut waves = if bench.care > 1 || (kept + 3..=FEW_GUESSES).contains(&guesses.len()) && kept > 1 {
            SECOND_HEAT
        } else {
            FIRST_HEAT
        };
        loop {
            let gains = self.gains(bench, &Vec::from_iter(&guesses), waves)?;
            let mut ranked = Vec::from_iter(guesses.into_iter().zip(gains).filter(|(_, gain)| gain.of > 0));
            // What is clear in the few waves that it bears on stays in the race with what gains a little in all.
            let promise = |gain: &Gain| gain.sum / (gain.waves as f64).sqrt();
            ranked.sort_by(|one, other| promise(&other.1).total_cmp(&promise(&one.1)));
            ranked.truncate(kept.max(ranked.len() / 3));
            if (ranked.len() <= kept && waves >= enough) || ranked.iter().all(|(_, gain)| gain.waves == gain.of) {
                ranked.sort_by(|one, other| other.1.total().total_cmp(&one.1.total()));
                ranked.truncate(kept);
                return Ok(ranked);
            }
            (guesses, waves) = (ranked.into_iter().map(|(guess, _)| guess).collect(), waves * 5 / 2);
        }
    }
}
