//! The few ways in which a search compares guesses, within the work that it may do.

use rustc_hash::FxHashSet;

use super::bench::{Bench, Guess, Round};
use super::loss::{Aim, Scales};
use super::moves::{self, Move, cost};
use super::race::{Gain, Race};
use super::sample::Sample;
use crate::model::matched::Change;
use crate::player::Halt;

/// At most so many moves have their amounts tuned before one is chosen, each gaining by so many standard errors.
const FINALISTS: usize = 4;
const WORTH_TUNING: f64 = 1.5;
const COARSE_STEPS: &[f64] = &[1.06, 1.15, 1.4];
/// With little chance in a fight, only amounts within a few per cent of the true one may gain at all.
const CLOSE_STEPS: &[f64] = &[1.035, 1.07, 1.11, 1.15, 1.25, 1.4];
const FINE_STEPS: &[f64] = &[1.01, 1.02, 1.035];
const MOST_STEPS: usize = 12;

/// What a round of replays is for.
#[derive(Clone, Copy)]
pub enum To {
    /// Try all moves.
    Screen,
    /// Try the best of those.
    Choose,
    /// Say whether one is taken.
    Judge,
    /// Say whether it stays in the end.
    Settle,
}

pub struct Trials<'b, 'a> {
    pub bench: &'b mut Bench<'a>,
    pub sample: &'b Sample,
    /// The bench's count at which the work is used up.
    pub until: u64,
    scales: Scales,
}

/// The changes of `guess` that `other` lacks.
pub fn news(guess: &Guess, other: &Guess) -> Move {
    guess.changes.iter().filter(|change| !other.changes.contains(change)).cloned().collect()
}

impl<'b, 'a> Trials<'b, 'a> {
    pub fn new(bench: &'b mut Bench<'a>, sample: &'b Sample, until: u64) -> Self {
        Self { bench, sample, until, scales: Scales::default() }
    }

    pub fn has_work_left(&self) -> bool {
        self.bench.work < self.until
    }

    /// With dice that have not been rolled yet.
    pub fn round(&mut self, job: To) -> Round {
        self.bench.rounds += 1;
        let care = self.bench.care as u64;
        let plays = match job {
            To::Screen => 2 * care,
            To::Choose => 4 * care,
            // Few guesses are judged, so more care costs least there.
            To::Judge => 8 * care * care,
            To::Settle => 16 * care * care,
        };
        Round { dice: self.bench.rounds, plays }
    }

    /// From now on, a usual gap is one that this guess leaves. Call it before all else.
    pub fn weigh(&mut self, guess: &Guess, round: Round) -> Result<(), Halt> {
        self.scales = Scales::of(self.bench, guess, self.sample, round)?;
        Ok(())
    }

    pub fn gain(&mut self, base: &Guess, guess: &Guess, aim: Aim, round: Round) -> Result<Gain, Halt> {
        Race::against(base, self.sample, self.scales.loss(aim), round).gain(self.bench, guess)
    }

    pub fn made(&self, base: &Guess, step: &Move) -> Guess {
        self.bench.guess(moves::made(self.bench.entered, &base.changes, step))
    }

    /// Those that differ, in these runs, from each other and from the base.
    fn guesses(&self, base: &Guess, moves: &[Move]) -> Vec<Guess> {
        let mut seen = FxHashSet::from_iter([base.key()]);
        moves.iter().map(|step| self.made(base, step)).filter(|guess| seen.insert(guess.key())).collect()
    }

    /// The most promising few of many moves. If the work that is left does not reach to all, it tries the likeliest.
    pub fn screen(
        &mut self,
        base: &Guess,
        mut moves: Vec<Move>,
        aim: Aim,
        kept: usize,
        is_tried: impl Fn(&Guess) -> bool,
    ) -> Result<Vec<Move>, Halt> {
        let round = self.round(To::Screen);
        let race = Race::against(base, self.sample, self.scales.loss(aim), round);
        let room = (self.until.saturating_sub(self.bench.work) / race.work_of_an_entry(self.bench)) as usize;
        if moves.len() > room {
            moves.sort_by(|one, other| cost(one).total_cmp(&cost(other)));
            moves.truncate(room);
        }
        let guesses = self.guesses(base, &moves).into_iter().filter(is_tried).collect();
        let ranked = race.shortlist(self.bench, guesses, kept * self.bench.care)?;
        Ok(ranked.iter().filter(|(_, gain)| gain.total() > 0.0).map(|(guess, _)| news(guess, base)).collect())
    }

    /// Those of a few moves that gain about as much as the best of them, each with its own best amount.
    pub fn choose(&mut self, base: &Guess, moves: &[Move], aim: Aim, round: Round) -> Result<Vec<(Guess, Gain)>, Halt> {
        let guesses = self.guesses(base, moves);
        let finalists = FINALISTS * self.bench.care;
        let mut ranked =
            Race::against(base, self.sample, self.scales.loss(aim), round).best(self.bench, guesses, finalists)?;
        let (most, mut seen) = (ranked.first().map_or(0.0, |(_, gain)| gain.total()), Vec::new());
        ranked.retain(|(guess, gain)| {
            let Change { rule, of, .. } = news(guess, base).remove(0);
            let is_kept =
                gain.weight() > WORTH_TUNING && gain.total() > most / 2.0 && !seen.contains(&(rule, of.clone()));
            seen.push((rule, of));
            is_kept
        });
        Ok(ranked)
    }

    /// The one of these that gains most, or loses least.
    pub fn best_of(&mut self, base: &Guess, moves: &[Move], aim: Aim, round: Round) -> Result<Option<Guess>, Halt> {
        let guesses = self.guesses(base, moves);
        let mut ranked = Race::against(base, self.sample, self.scales.loss(aim), round).best(self.bench, guesses, 1)?;
        Ok(ranked.pop().map(|(guess, _)| guess))
    }

    /// The move that gains most in the waves that it gains in, whatever it loses in others.
    pub fn most_telling(&mut self, base: &Guess, moves: &[Move], round: Round) -> Result<Option<Move>, Halt> {
        let guesses = self.guesses(base, moves);
        let ranked =
            Race::against(base, self.sample, self.scales.loss(Aim::Fights), round).best(self.bench, guesses, 6)?;
        let best = ranked.into_iter().max_by(|one, other| one.1.wins().total_cmp(&other.1.wins()));
        Ok(best.map(|(guess, _)| news(&guess, base)))
    }

    /// The same guess, with each of its changes tuned anew that is judged by this aim.
    pub fn tune_all(&mut self, mut guess: Guess, aim: Aim, round: Round) -> Result<Guess, Halt> {
        for change in guess.changes.clone().iter().filter(|change| Aim::of(change) == aim) {
            guess = self.tune(guess, change, aim, round)?;
        }
        Ok(guess)
    }

    /// The same guess, with that amount of one of its changes which gains most.
    pub fn tune(&mut self, mut guess: Guess, change: &Change, aim: Aim, round: Round) -> Result<Guess, Halt> {
        let place = guess.changes.iter().position(|other| other == change).expect("the change is one of the guess's");
        let loss = self.scales.loss(aim);
        let is_careful = self.bench.care > 1;
        let first = if is_careful { CLOSE_STEPS } else { COARSE_STEPS };
        for (steps, is_last) in
            [(first, false)].into_iter().chain((is_careful || loss.is_fine()).then_some((FINE_STEPS, true)))
        {
            for _ in 0..MOST_STEPS {
                if !self.has_work_left() {
                    break;
                }
                let nudged =
                    Vec::from_iter(moves::nudged(&guess.changes[place], steps, is_last).into_iter().map(|change| {
                        let mut changes = guess.changes.clone();
                        changes[place] = change;
                        self.bench.guess(changes)
                    }));
                match Race::against(&guess, self.sample, loss, round).best(self.bench, nudged, 1)?.pop() {
                    Some((better, gain)) if gain.total() > 0.01 && gain.is_more_than_luck() => guess = better,
                    _ => break,
                }
            }
        }
        Ok(guess)
    }
}
