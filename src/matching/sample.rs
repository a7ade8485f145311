//! Which waves are fitted to, which are left out, and how far off a guess is on them.

use std::collections::{BTreeMap, BTreeSet};

use super::bench::{Bench, Guess, Round};
use super::bout::{Bout, Wave};
use super::profile::{FLOORS, Gap, LEAKS, REACH};
use crate::model::matched::{Compared, LeftOut};
use crate::player::Halt;

/// One in so many levels, or waves, is left out.
const LEFT_OUT: usize = 3;
/// With fewer leaks than this in all, an error in them says little.
const FEW_LEAKS: f64 = 8.0;
/// What is left is more than chance when its square is so many times what chance would leave.
const BEYOND_CHANCE: f64 = 2.0;
/// The share of a floor that rounding may leave.
const ROUNDING: f64 = 0.1;
/// The standard errors by which one wave must be off to one side, over all the builds that met it.
const LEANING: f64 = 3.3;

#[derive(Clone)]
pub struct Sample {
    pub bouts: Vec<usize>,
    /// Whether it has the waves that are left out, and the others. A bout may hold both.
    takes: [bool; 2],
}

/// Each is the sum of every wave's distance from the game's figure, over the sum of those.
#[derive(Clone, Copy, Debug)]
pub struct Errors {
    pub error: f64,
    /// What the dice of the runs and of the replays would leave by themselves.
    pub by_chance: f64,
}

impl Sample {
    pub fn all(bouts: &[Bout]) -> Self {
        Self { bouts: (0..bouts.len()).collect(), takes: [true; 2] }
    }

    /// That to fit to, and that which is left out.
    pub fn split(bench: &Bench) -> ([Self; 2], LeftOut) {
        let bouts = bench.bouts;
        let levels = BTreeSet::from_iter(bouts.iter().filter(|bout| !bout.is_staged).map(|bout| bout.level));
        if levels.len() < LEFT_OUT {
            let part = |takes| {
                Self { takes, ..Self::all(bouts) }
                    .only(|this, bout| bouts[bout].waves.iter().any(|wave| this.has(wave)))
            };
            return ([part([false, true]), part([true, false]).of_levels(bouts)], LeftOut::Waves);
        }
        let left_out = spare_levels(bench, levels);
        let part =
            |is_left_out: bool| Self::all(bouts).only(|_, bout| left_out.contains(&bouts[bout].level) == is_left_out);
        ([false, true].map(part), LeftOut::Levels)
    }

    /// Without the fights that were staged. Errors are told of these alone.
    pub fn of_levels(&self, bouts: &[Bout]) -> Self {
        self.only(|_, bout| !bouts[bout].is_staged)
    }

    pub fn only(&self, keeps: impl Fn(&Self, usize) -> bool) -> Self {
        Self { bouts: self.bouts.iter().copied().filter(|&bout| keeps(self, bout)).collect(), takes: self.takes }
    }

    pub fn has(&self, wave: &Wave) -> bool {
        self.takes[usize::from(wave.index % LEFT_OUT != 1)]
    }

    pub fn waves<'a>(&'a self, bouts: &'a [Bout]) -> impl Iterator<Item = &'a Wave> {
        self.bouts.iter().flat_map(|&bout| &bouts[bout].waves).filter(|wave| self.has(wave))
    }

    /// The guess must have been played on it.
    pub fn gaps<'a>(
        &'a self,
        bench: &'a Bench,
        guess: &'a Guess,
        round: Round,
    ) -> impl Iterator<Item = (&'a Wave, &'a Gap)> {
        let of_bout = move |&bout: &usize| bench.bouts[bout].waves.iter().zip(bench.gaps(guess, bout, round));
        self.bouts.iter().flat_map(of_bout).filter(|(wave, _)| self.has(wave))
    }

    /// Leaks, if the game or this guess has enough of them. Otherwise it takes fates.
    pub fn what_to_compare(&self, bench: &Bench, guess: &Guess, round: Round) -> Option<Compared> {
        let leaks: f64 = self.gaps(bench, guess, round).map(|(wave, gap)| wave.profile.leaks.max(gap.leaks[0])).sum();
        let has_fates = || self.waves(bench.bouts).any(|wave| wave.ruler.has_fates());
        if leaks >= FEW_LEAKS { Some(Compared::Leaks) } else { has_fates().then_some(Compared::Reach) }
    }

    pub fn errors(&self, bench: &Bench, guess: &Guess, round: Round, of: Compared) -> Errors {
        let (mut all, mut error, mut by_chance) = (0.0, 0.0, 0.0);
        for (wave, gap) in self.gaps(bench, guess, round) {
            let (real, ours, variance) = match of {
                Compared::Leaks => (wave.profile.leaks, gap.leaks[0], gap.leaks[1]),
                Compared::Reach => (wave.profile.reach(), gap.reach, 0.0),
            };
            let of_means = variance * (1.0 / wave.runs as f64 + 1.0 / round.plays as f64);
            // That is the mean size of a normal error.
            by_chance += (of_means * 2.0 / std::f64::consts::PI).sqrt();
            (all, error) = (all + real, error + (ours - real).abs());
        }
        Errors { error: error / all.max(1.0), by_chance: by_chance / all.max(1.0) }
    }

    pub fn differs_after_playing(&self, bench: &mut Bench, guess: &Guess, round: Round) -> Result<bool, Halt> {
        bench.play([(guess, &self.bouts[..])], round)?;
        Ok(self.differs(bench, guess, round))
    }

    /// Whether the game's waves differ from the guess's by more than their dice explain.
    pub fn differs(&self, bench: &Bench, guess: &Guess, round: Round) -> bool {
        self.differs_beyond(1.0, bench, guess, round)
    }

    /// The same, though it be by too little to matter.
    pub fn differs_at_all(&self, bench: &Bench, guess: &Guess, round: Round) -> bool {
        self.differs_beyond(ROUNDING, bench, guess, round)
    }

    fn differs_beyond(&self, floors: f64, bench: &Bench, guess: &Guess, round: Round) -> bool {
        [LEAKS, REACH].into_iter().any(|measure| {
            let gaps = self.gaps(bench, guess, round).filter(|(wave, _)| measure == LEAKS || wave.ruler.has_fates());
            let (lasting, by_chance) = gaps.fold((0.0, 0.0), |(lasting, by_chance), (wave, gap)| {
                let variance = gap.variance()[measure];
                (
                    lasting + gap.lasting[measure],
                    by_chance + variance / wave.runs as f64 + (floors * FLOORS[measure]).powi(2),
                )
            });
            lasting > BEYOND_CHANCE * by_chance
        })
    }

    /// Whether some wave of a level is off to the same side whatever was built. The sum over all waves can hide that.
    pub fn leans(&self, bench: &Bench, guess: &Guess, round: Round) -> bool {
        let mut sums = BTreeMap::<_, [f64; 2]>::new();
        for &bout in &self.bouts {
            for (wave, gap) in bench.bouts[bout].waves.iter().zip(bench.gaps(guess, bout, round)) {
                let [sum, squares] = sums.entry((bench.bouts[bout].level, wave.index)).or_default();
                let off = wave.profile.leaks - gap.leaks[0];
                (*sum, *squares) = (*sum + off, *squares + (off * off).max(off.abs()));
            }
        }
        sums.values().any(|[sum, squares]| sum.abs() > LEANING * squares.sqrt())
    }
}

/// A third of the levels, chosen to have about a third of each family's towers, and of the leaks. A fit cannot be
/// tested on a tower that it has not seen, nor its error be told as a share of a few leaks.
fn spare_levels(bench: &Bench, mut levels: BTreeSet<usize>) -> BTreeSet<usize> {
    type ByLevel = BTreeMap<usize, f64>;
    let (mut towers, mut leaks) = (BTreeMap::<_, ByLevel>::new(), ByLevel::new());
    for bout in bench.bouts.iter().filter(|bout| !bout.is_staged) {
        *leaks.entry(bout.level).or_default() += bout.waves.iter().map(|wave| wave.profile.leaks).sum::<f64>();
        for &kind in &bout.standing {
            *towers.entry(bench.family_of(bout, kind)).or_default().entry(bout.level).or_default() += 1.0;
        }
    }
    let (mut spare, all) = (BTreeSet::new(), levels.len());
    while spare.len() < (all + 1) / LEFT_OUT {
        let unevenness = |next: usize| {
            let off = |amounts: &ByLevel| {
                let left_out = amounts.iter().filter(|(level, _)| **level == next || spare.contains(*level));
                let share = left_out.map(|(_, amount)| amount).sum::<f64>() / amounts.values().sum::<f64>().max(1.0);
                (share - (spare.len() + 1) as f64 / all as f64).powi(2)
            };
            towers.values().map(|towers| off(towers) + off(&leaks)).sum::<f64>()
        };
        let scored = levels.iter().map(|&level| (unevenness(level), level));
        let (_, next) = scored.min_by(|one, other| one.0.total_cmp(&other.0)).expect("most levels are left");
        levels.remove(&next);
        spare.insert(next);
    }
    spare
}
