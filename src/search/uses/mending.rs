//! Goes through a level with its reported players, and mends each wave that is off for them before it goes on.

use super::forms::measure_in_place;
use crate::model::Metric;
use crate::player::{Halt, Ledger, Verdict, WaveReport};
use crate::search::evaluator::{Fit, Training, training_players};
use crate::search::evolve::{Draft, Order, Walk};
use crate::search::rules::{Constraints, review};
use crate::sim::Lineup;

/// How often one wave is refitted. Where waves overlap, it is also how often the level is gone through.
const TRIES: usize = 3;
/// After the first try, the reported players have this share of the say in a load.
const REPORTS_SAY: f64 = 0.5;

pub(super) struct Mending<'a> {
    pub training: Training<'a>,
    pub ledger: &'a Ledger,
    /// By wave: the worst verdict with which it is left alone.
    pub will_do: Vec<Verdict>,
    /// That of the players on whom waves are refitted.
    pub fit: Fit,
    pub lineups: Vec<Lineup>,
}

/// A wave that the training players found off too is no bad luck, and has had its search. Nor has one whose whole
/// leaks they left in doubt any more to gain.
pub(super) fn verdicts_to_accept(draft: &Draft, metric: Metric) -> Vec<Verdict> {
    let misses =
        draft.results.iter().map(|(cost, _)| !cost.plays_as_drawn() || (cost.risk > 0.0 && metric != Metric::Load));
    misses.map(|misses| if misses { Verdict::Off } else { Verdict::On }).collect()
}

impl Mending<'_> {
    /// On training players who have not met these waves. One that is stopped keeps what it has.
    pub fn finish(mut self, seed: u32) -> Result<Vec<Lineup>, Halt> {
        let stage = self.training.stage;
        // Where waves overlap, mending one can put an earlier one off.
        for pass in 1..=if stage.level.waves_overlap() { TRIES } else { 1 } {
            let before = self.lineups.clone();
            match self.go_through(seed.wrapping_add(pass as u32)) {
                Ok(()) if self.lineups != before => {}
                Ok(()) | Err(Halt::Cancelled) => break,
                Err(failure) => return Err(failure),
            }
        }
        Ok(self.lineups)
    }

    fn go_through(&mut self, seed: u32) -> Result<(), Halt> {
        let stage = self.training.stage;
        let (players, constraints) = (&training_players(stage, self.fit, seed), &Constraints::new(stage));
        let (training, mut walk, mut from) = (Training { players, ..self.training }, None, 0);
        while let Some((wave, report)) = self.next_that_is_due(from)? {
            let (walk, given) =
                (walk.get_or_insert_with(|| Walk::new(training, constraints, seed, 0)), self.lineups.clone());
            let orders = Vec::from_iter(given.iter().map(Order::Pass));
            (walk.draft.lineups.len()..wave).try_for_each(|_| walk.step(&orders))?;
            self.mend(walk, &orders, report)?;
            from = wave + 1;
        }
        Ok(())
    }

    /// The first wave from this one on that may change and has a verdict that will not do. No later one is measured.
    fn next_that_is_due(&self, from: usize) -> Result<Option<(usize, WaveReport)>, Halt> {
        let Training { stage, progress, .. } = self.training;
        let is_due = |wave: usize, report: &WaveReport| {
            let is_free = !stage.level.waves[wave].locked && self.lineups[wave].size() > 0;
            wave >= from && is_free && report.verdict > self.will_do[wave]
        };
        let mut waves = self.ledger.measure_until(stage, &self.lineups, is_due, &progress.abandoned)?.waves;
        let last = waves.pop().map(|report| (waves.len(), report));
        Ok(last.filter(|(wave, report)| is_due(*wave, report) && !self.training.is_over_budget(self.lineups.len() - 1)))
    }

    /// The wave that the `walk` has come to, which has this `report`.
    fn mend(&mut self, walk: &mut Walk, orders: &[Order], mut report: WaveReport) -> Result<(), Halt> {
        let (level, wave) = (&self.training.stage.level, walk.draft.lineups.len());
        let (is_polled, is_before_a_lock) =
            (self.training.is_a_crowds_load(), level.waves[wave..].iter().any(|later| later.locked));
        let (given, mut place) = (self.lineups[wave].clone(), walk.place(orders));
        let (mut latest, mut target, mut best) = (given.clone(), report.target, report.verdict);
        for _ in 0..if is_polled { TRIES } else { 1 } {
            let Some(refitted) = place.mended(&latest, target, is_before_a_lock)? else { break };
            report = self.try_out(wave, &refitted, &mut best)?;
            if best == Verdict::On {
                return Ok(());
            }
            // These training players differ from the reported ones, and the truth lies between.
            let shift = REPORTS_SAY * (target - report.measured);
            (latest, target) = (refitted, report.target + shift.clamp(-level.tolerance(), level.tolerance()));
        }
        // It is on target for the one and off for the other, so players differ too much on this wave.
        if is_polled && best == Verdict::Off {
            walk.place(orders)
                .other_forms(&given, 1, |form| self.try_out(wave, form, &mut best).map(|_| best != Verdict::Off))?;
        }
        Ok(())
    }

    /// Takes this wave if its verdict is better than the `best` so far, and it breaks no more rules.
    fn try_out(&mut self, wave: usize, lineup: &Lineup, best: &mut Verdict) -> Result<WaveReport, Halt> {
        let (stage, mut lineups) = (self.training.stage, self.lineups.clone());
        lineups[wave] = lineup.clone();
        let (report, fights) =
            measure_in_place(stage, self.ledger, &self.lineups, (wave, lineup.clone()), self.training.progress)?;
        self.training.judge.add(fights);
        let breaches = |lineups: &[Lineup]| review(stage, lineups).breaches.len();
        let is_another = !lineup.has_groups_of(&self.lineups[wave]);
        if report.verdict < *best && !(is_another && breaches(&lineups) > breaches(&self.lineups)) {
            (self.lineups, *best) = (lineups, report.verdict);
        }
        Ok(report)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Crowd, Player, Project};
    use crate::player::{Builder, Counted, Judge, Outcome, Play, Run, Simulator, Stage};
    use crate::search::Progress;
    use crate::sim::{EnemyKind, Script, World};

    /// Three waves, the last of which is too easy.
    fn level_with_a_miss() -> Stage {
        let mut project: Project = serde_json::from_str(include_str!("../../../presets/labyrinth.json")).unwrap();
        let level = &mut project.levels[0];
        level.player = Player::Crowd(Crowd { size: 41, ..Crowd::default() });
        level.waves.truncate(3);
        level.waves[2].target += 0.2;
        Stage::new(&project, 0).unwrap()
    }

    fn mended(stage: &Stage, judge: &dyn Judge, last_will_do: Verdict) -> Vec<Lineup> {
        let (players, judge, progress) =
            (&training_players(stage, Fit::Close, 1), &Counted::new(judge), &Progress::default());
        progress.begin(1);
        let training = Training::new(stage, players, judge, progress);
        let will_do = vec![Verdict::Off, Verdict::Off, last_will_do];
        Mending { training, ledger: &Ledger::default(), will_do, fit: Fit::Close, lineups: stage.lineups() }
            .finish(1)
            .unwrap()
    }

    fn last_misses(stage: &Stage, lineups: &[Lineup]) -> bool {
        Ledger::default().measure(stage, lineups, 3, &false.into()).unwrap().waves[2].misses()
    }

    #[test]
    fn a_wave_that_is_off_is_mended_unless_it_is_left_alone_and_those_before_it_stay() {
        let stage = &level_with_a_miss();
        let before = stage.lineups();
        assert!(last_misses(stage, &before) && mended(stage, &Simulator, Verdict::Off) == before);
        let after = mended(stage, &Simulator, Verdict::Uncertain);
        assert!(!last_misses(stage, &after) && after[..2] == before[..2]);
    }

    /// Finds a third wave of just these enemies harder than it is.
    struct Biased(Vec<EnemyKind>);
    struct Harder<'a>(Box<dyn Play + 'a>);

    impl Judge for Biased {
        fn play<'a>(
            &'a self,
            stage: &'a Stage,
            player: &'a Builder,
            from: &Run,
            script: &'a Script,
        ) -> Result<Box<dyn Play + 'a>, Halt> {
            let play = Simulator.play(stage, player, from, script)?;
            let third = script.0.get(2).map(|wave| Lineup { squads: wave.squads.clone(), hp_scale: 1.0 });
            Ok(if third.is_some_and(|wave| wave.kinds() == self.0) { Box::new(Harder(play)) } else { play })
        }
    }

    impl Play for Harder<'_> {
        fn opening(&self) -> &World {
            self.0.opening()
        }

        fn outcome(&mut self) -> Result<Outcome, Halt> {
            self.0.outcome()
        }

        fn holds(&mut self, hp_multiplier: f64) -> Result<bool, Halt> {
            self.0.holds(1.4 * hp_multiplier)
        }

        fn next_wave(&mut self) -> Result<(), Halt> {
            self.0.next_wave()
        }
    }

    #[test]
    fn a_wave_on_which_the_training_players_are_wrong_gives_way_to_another_form() {
        let stage = &level_with_a_miss();
        let enemies = stage.lineups()[2].kinds();
        let after = mended(stage, &Biased(enemies.clone()), Verdict::On);
        assert!(!last_misses(stage, &after) && after[2].kinds() != enemies);
    }
}
