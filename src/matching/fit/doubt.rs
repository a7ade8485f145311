//! Whether the changes that a search has found are needed, and how sure each is.

use super::{FACTORS, FEW_CHANGES, FINE_FACTORS, FIRST_CLARITY, Fit, worth};
use crate::matching::bench::{Guess, Round};
use crate::matching::loss::Aim;
use crate::matching::moves::{self, Tier, cost};
use crate::matching::race::Gain;
use crate::matching::trials::To;
use crate::model::matched::{Amount, Change, Kind, Scope, Sureness};
use crate::player::Halt;

/// The standard errors by which each must gain in the end, where the changes explain the runs.
const LAST_CLARITY: f64 = 2.4;
/// Those by which one change must beat another, to be told from it.
const RIVAL_CLARITY: f64 = 2.0;
/// The share of the clarity that it took for a change to be added, which it takes to stay.
const TO_STAY: f64 = 0.6;

impl Fit<'_, '_> {
    fn without(&self, change: &Change) -> Guess {
        self.trials.bench.guess(self.best.changes.iter().filter(|other| *other != change).cloned().collect())
    }

    /// Tunes each change anew, and drops those that are no longer needed.
    pub(super) fn tidy(&mut self) -> Result<(), Halt> {
        let (choosing, judging) = (self.trials.round(To::Choose), self.trials.round(To::Judge));
        self.weigh(judging)?;
        for change in self.best.changes.clone() {
            self.best = self.trials.tune(self.best.clone(), &change, Aim::of(&change), choosing)?;
        }
        for change in self.best.changes.clone() {
            let (rest, needed) = (self.without(&change), moves::clarity_needed(&change, self.is_much_unexplained));
            let mut is_needed = |round, clarity: f64| {
                let gain = self.trials.gain(&rest, &self.best, Aim::of(&change), round)?;
                Ok::<_, Halt>(worth(&rest, &self.best, gain) > 0.0 && gain.weight() > clarity)
            };
            if !is_needed(choosing, needed)? && !is_needed(judging, needed * TO_STAY)? {
                self.best = rest;
            }
        }
        Ok(())
    }

    /// Where the changes explain the runs: drops the least clear, for as long as the others can be tuned to do as well.
    pub(super) fn prune(&mut self) -> Result<(), Halt> {
        while self.trials.has_work_left() && !self.best.changes.is_empty() {
            let (choosing, judging) = (self.trials.round(To::Judge), self.trials.round(To::Settle));
            self.weigh(judging)?;
            if self.is_much_unexplained {
                break;
            }
            let mut unclear = Vec::new();
            for change in self.best.changes.clone() {
                let mut rest = self.without(&change);
                let needed = moves::clarity_needed(&change, false).max(if rest.changes.is_empty() {
                    FIRST_CLARITY
                } else {
                    LAST_CLARITY
                });
                let mut gain = self.trials.gain(&rest, &self.best, Aim::of(&change), judging)?;
                if (needed..4.0 * needed).contains(&gain.clarity()) {
                    rest = self.trials.tune_all(rest, Aim::of(&change), choosing)?;
                    gain = self.trials.gain(&rest, &self.best, Aim::of(&change), judging)?;
                }
                if gain.clarity() < needed {
                    unclear.push((gain.clarity() / needed, worth(&rest, &self.best, gain), rest));
                }
            }
            // In a game that clearly differs in many ways, one more need only be worth its cost.
            let differs_much = self.best.changes.len() - unclear.len() > FEW_CHANGES;
            let spare = unclear.into_iter().filter(|&(_, worth, _)| !differs_much || worth <= 0.0);
            let Some((_, _, rest)) = spare.min_by(|one, other| one.0.total_cmp(&other.0)) else { break };
            self.best = rest;
        }
        Ok(())
    }

    /// Holds each change against all that could take its place, the most doubtful first. Says whether any has.
    pub(super) fn swap(&mut self) -> Result<bool, Halt> {
        let (mut order, before) = (self.best.changes.clone(), self.best.key());
        // Of one kind, what was found last has mostly gained least.
        order.sort_by_key(|change| change.rule.kind);
        order.reverse();
        order.retain(|change| {
            self.contested.iter().all(|(other, _)| {
                (other.rule, &other.of) != (change.rule, &change.of) || (other.amount / change.amount - 1.0).abs() > 0.1
            })
        });
        let rounds = [self.trials.round(To::Choose), self.trials.round(To::Judge)];
        for change in order {
            if !self.trials.has_work_left() || !self.best.changes.contains(&change) {
                continue;
            }
            let factors = match change.rule.amount {
                Amount::Factor => &[change.amount, change.amount.powi(3).clamp(0.33, 3.0)],
                _ => FACTORS[0],
            };
            match self.best_rival(std::slice::from_ref(&change), factors, rounds)? {
                Some((rival, gain)) if self.is_beaten_by(&rival, gain) => self.best = rival,
                _ if !self.trials.has_work_left() => {}
                rival => self
                    .contested
                    .push((change, rival.is_some_and(|(_, gain)| gain.reversed().clarity() < RIVAL_CLARITY))),
            }
        }
        Ok(self.best.key() != before)
    }

    /// Two wrong changes can make up for each other, so that neither has a rival alone. Where changes and runs are
    /// few, it looks for one to take the place of any two, or else of two alike, and says whether it has found one.
    pub(super) fn merge(&mut self) -> Result<bool, Halt> {
        let changes = Vec::from_iter(self.best.changes.iter().filter(|change| Aim::of(change) == Aim::Fights).cloned());
        if self.trials.bench.care == 1 {
            return Ok(false);
        }
        let rounds = [self.trials.round(To::Choose), self.trials.round(To::Judge)];
        for (place, one) in changes.iter().enumerate() {
            let is_alike = |other: &Change| other.rule.first_of_its_kind() == one.rule.first_of_its_kind();
            for other in changes[..place].iter().filter(|other| changes.len() <= FEW_CHANGES || is_alike(other)) {
                let rival = self.best_rival(&[one.clone(), other.clone()], &FINE_FACTORS, rounds)?;
                if let Some((rival, _)) = rival.filter(|(rival, gain)| self.is_beaten_by(rival, *gain)) {
                    self.best = rival;
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// While much is unexplained, what gains only a little must be simpler too.
    pub(super) fn is_beaten_by(&self, rival: &Guess, gain: Gain) -> bool {
        let is_as_simple = !self.is_much_unexplained && rival.changes.len() <= self.best.changes.len();
        worth(&self.best, rival, gain) > 0.0
            && (is_as_simple || gain.weight() > RIVAL_CLARITY || cost(&rival.changes) < cost(&self.best.changes))
    }

    /// The best guess that has one other move in the place of these changes, with what it gains.
    fn best_rival(
        &mut self,
        changes: &[Change],
        factors: &[f64],
        [choosing, judging]: [Round; 2],
    ) -> Result<Option<(Guess, Gain)>, Halt> {
        let rest =
            self.trials.bench.guess(self.best.changes.iter().filter(|own| !changes.contains(own)).cloned().collect());
        let (aim, sample) = (Aim::of(&changes[0]), self.trials.sample);
        let touched =
            |guess: &Guess| Vec::from_iter(sample.bouts.iter().copied().filter(|&bout| guess.differs_in(&rest, bout)));
        let waves = touched(&self.best);
        // A rival bears on many of the same waves, and on not many others.
        let is_rival = |guess: &Guess| {
            let touched = touched(guess);
            guess.key() != self.best.key()
                && 3 * touched.iter().filter(|bout| waves.contains(bout)).count() >= waves.len().max(touched.len())
        };
        let tiers = match aim {
            Aim::Movement => &[Tier::Movement][..],
            _ => &[Tier::General, Tier::Family, Tier::Unusual, Tier::Upgrade],
        };
        let moves = tiers
            .iter()
            .flat_map(|&tier| moves::all(self.trials.bench, sample, factors, &self.best.changes, tier))
            .collect();
        let mut rivals = Vec::new();
        for step in self.trials.screen(&rest, moves, aim, 3, is_rival)? {
            let rival = self.trials.tune(self.trials.made(&rest, &step), &step[0], aim, choosing)?;
            let gain = self.trials.gain(&self.best, &rival, aim, judging)?;
            rivals.extend((rival.key() != self.best.key()).then_some((rival, gain)));
        }
        let worth = |(rival, gain): &(Guess, Gain)| worth(&self.best, rival, *gain);
        Ok(rivals.into_iter().max_by(|one, other| worth(one).total_cmp(&worth(other))))
    }

    /// Those of the changes that other runs once called for which these runs do not speak against. Some only work together.
    pub fn still_holding(&mut self, earlier: &[Change]) -> Result<Vec<Change>, Halt> {
        let is_replaced = |old: &Change| {
            let is_for_the_same = |new: &Change| new.of == old.of || new.of == Scope::All || old.of == Scope::All;
            self.best
                .changes
                .iter()
                .any(|new| new.rule.first_of_its_kind() == old.rule.first_of_its_kind() && is_for_the_same(new))
        };
        let open = Vec::from_iter(earlier.iter().filter(|old| !is_replaced(old)).cloned());
        let (round, mut with) = (self.trials.round(To::Judge), self.best.clone());
        for tried in [&open[..]].into_iter().filter(|open| open.len() > 1).chain(open.chunks(1)) {
            if !with.changes.contains(&tried[0]) {
                self.trials.weigh(&with, round)?;
                let more = self.trials.bench.guess([&with.changes, tried].concat());
                if self.trials.gain(&with, &more, Aim::Fights, round)?.reversed().weight() < 1.0 {
                    with = more;
                }
            }
        }
        Ok(with.changes.split_off(self.best.changes.len()))
    }

    /// Its changes, each with how sure it is, from the one that gains most.
    pub fn explained(&mut self) -> Result<Vec<Change>, Halt> {
        let (round, mut changes) = (self.trials.round(To::Judge), Vec::new());
        self.trials.weigh(&self.best, round)?;
        for change in self.best.changes.clone() {
            let rest = self.without(&change);
            let gain = self.trials.gain(&rest, &self.best, Aim::of(&change), round)?;
            let waves = self.trials.sample.only(|_, bout| self.best.differs_in(&rest, bout));
            let differs = waves.differs(self.trials.bench, &self.best, round);
            let contest =
                self.contested.iter().rfind(|(other, _)| (other.rule, &other.of) == (change.rule, &change.of));
            let sure = match contest.map(|&(_, has_a_rival)| has_a_rival) {
                Some(false) if gain.clarity() > 4.0 && !differs => Sureness::Sure,
                // In waves that still differ, what singles out a row may only cover for a rule that we do not have.
                _ if differs && change.of != Scope::All => Sureness::Possible,
                Some(false) if gain.clarity() > 4.0 => Sureness::Likely,
                None if gain.clarity() > 8.0 => Sureness::Likely,
                _ => Sureness::Possible,
            };
            changes.push((
                Change { sure, stands_in: differs && change.rule.kind == Kind::Strength, ..change },
                gain.total(),
            ));
        }
        changes.sort_by(|one, other| other.1.total_cmp(&one.1));
        Ok(changes.into_iter().map(|(change, _)| change).collect())
    }
}
