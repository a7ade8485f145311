//! Fits our rules to what the designer's game does. `docs/matching.md` says how.
//!
//! `runs` checks the runs against the project, and each is cut into `bout`s that replay alone. A `profile` sums a
//! wave's fates up, the `bench` replays bouts under any changes, and a `sample` is some of them. A `race` compares
//! guesses, `moves` lists what to try, and `fit` searches. `experiments` asks a game for runs, and `report` has the result.

mod bench;
mod bout;
mod experiments;
mod fit;
mod loss;
mod moves;
mod profile;
mod race;
mod report;
mod runs;
mod sample;
mod trials;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use report::{Finding, Report, WaveGap};

use bench::{Bench, Guess, Round};
use bout::Bout;
use fit::Fit;
use sample::Sample;

use crate::expert::{Effort, Watch};
use crate::formats::FileError;
use crate::formats::run_file::RunFile;
use crate::game::GameSettings;
use crate::model::matched::{Comparison, LeftOut, Matched};
use crate::model::{EnemyId, Project, TowerId, limits};
use crate::player::{Halt, Stage};

/// The most that a search does, in the bench's count. It stops sooner once nothing more is found.
pub const EFFORT: Effort = Effort(15e9);
/// The share of that which is done before the waves that are left out are looked at.
const BLIND_SHARE: f64 = 0.45;
/// Where one replay of all runs is less work than this, there is room to search with twice the care.
const LITTLE_WORK: u64 = 500_000;
/// With fewer runs, or fewer different waves in them, nothing is fitted.
pub const FEWEST_RUNS: usize = 3;
pub const FEWEST_WAVES: usize = 6;
/// The dice of the figures that are reported. No search rolls them.
const REPORTED: Round = Round { dice: 0, plays: 16 };

/// The game's runs, ready to be replayed under any rules.
pub struct Evidence {
    /// The tables, with nothing matched and no levels.
    entered: Project,
    stages: Vec<Stage>,
    bouts: Vec<Bout>,
    /// Those that are used.
    pub runs: usize,
    pub skipped: Vec<FileError>,
}

impl Evidence {
    /// With a `game`, it also asks that for runs of its own design, for an effort of 1.
    pub fn of(
        project: &Project,
        files: &[Arc<RunFile>],
        game: Option<&GameSettings>,
        watch: Watch,
    ) -> Result<Self, Halt> {
        let (mut runs, mut skipped) = runs::usable(project, files);
        if let Some(settings) = game {
            let (more, refused) = experiments::ask(project, settings, watch)?;
            runs.extend(more);
            skipped.extend(refused);
        }
        let mut entered = project.with_levels(Vec::new());
        entered.matched = Matched::default();
        let (stages, bouts) = bout::bouts_of(&entered, &runs, watch)?;
        let runs = bouts.iter().map(|bout| &bout.waves[0]).filter(|wave| wave.index == 0).map(|wave| wave.runs).sum();
        Ok(Self { entered, stages, bouts, runs, skipped })
    }

    fn bench<'a>(&'a self, watch: Watch<'a>) -> Bench<'a> {
        Bench::new(&self.entered, &self.stages, &self.bouts, watch)
    }

    /// For [`EFFORT`] at most. `before` is what the project has now. Its changes stay unless the runs speak against them.
    pub fn fit(&self, before: &Matched, watch: Watch) -> Result<Report, Halt> {
        let all = &Sample::all(&self.bouts);
        let waves = all.waves(&self.bouts).count();
        let mut report =
            Report { finding: Finding::TooFew, runs: self.runs, waves, matched: before.clone(), gaps: Vec::new() };
        if self.runs < FEWEST_RUNS || waves < FEWEST_WAVES {
            return Ok(report);
        }
        let mut bench = self.bench(watch);
        let ([fitted, left_out], mut kept_out) = Sample::split(&bench);
        let none = bench.guess(Vec::new());
        bench.play([(&none, &all.bouts[..])], REPORTED)?;
        let of_a_replay: u64 = all.bouts.iter().map(|&bout| bench.work_of(&none, bout, REPORTED)).sum();
        bench.care = if of_a_replay < LITTLE_WORK { 2 } else { 1 };
        let blind = Fit::search(&mut bench, &fitted, None, (BLIND_SHARE * EFFORT.0) as u64)?.best;
        let mut fit = Fit::search(&mut bench, all, Some(&blind.changes), EFFORT.0 as u64)?;
        let mut changes = fit.explained()?;
        let has_found = !changes.is_empty();
        changes.extend(fit.still_holding(&before.changes)?);
        changes.truncate(limits::MATCHED);
        let best = bench.guess(changes.clone());

        // Where nothing has been fitted, all is left out.
        let levels = &all.of_levels(&self.bouts);
        let left_out = if has_found { &left_out } else { levels };
        let blind = if has_found { &blind } else { &none };
        bench.play([(&none, &all.bouts[..]), (&best, &all.bouts), (blind, &left_out.bouts)], REPORTED)?;
        let Some(of) =
            left_out.what_to_compare(&bench, blind, REPORTED).or(levels.what_to_compare(&bench, &best, REPORTED))
        else {
            return Ok(Report { finding: Finding::TooFewLeaks, ..report });
        };
        if !has_found && self.stages.len() > 1 {
            kept_out = LeftOut::Levels;
        }
        let differs = all.differs(&bench, &best, REPORTED) || all.leans(&bench, &best, REPORTED);
        report.finding = match (!has_found, differs) {
            (true, false) => Finding::Agrees,
            (true, true) => Finding::Unexplained,
            (false, false) => Finding::Explained,
            (false, true) => Finding::PartlyExplained,
        };
        let (errors, rows) = (left_out.errors(&bench, blind, REPORTED, of), self.rows(&bench));
        let comparison = Comparison {
            basis: 0,
            runs: self.runs as u32,
            left_out: kept_out,
            waves: left_out.waves(&self.bouts).count() as u32,
            of,
            error_before: left_out.errors(&bench, &none, REPORTED, of).error,
            error: errors.error,
            error_by_chance: errors.by_chance,
            towers: rows.0,
            enemies: rows.1,
        };
        report.gaps = self.gaps(&bench, [&none, &best]);
        report.matched = self.vouch_for(&mut bench, Matched { changes, comparison: Some(comparison) })?;
        Ok(report)
    }

    /// For a designer who takes only some of the changes that were found. `matched` has those, and the whole's comparison.
    pub fn compare_anew(&self, matched: Matched, watch: Watch) -> Result<Matched, Halt> {
        self.vouch_for(&mut self.bench(watch), matched)
    }

    /// Ties the comparison to these changes. Its error is never less than they have on all the runs.
    fn vouch_for(&self, bench: &mut Bench, mut matched: Matched) -> Result<Matched, Halt> {
        let (all, guess) = (Sample::all(&self.bouts).of_levels(&self.bouts), bench.guess(matched.changes.clone()));
        bench.play([(&guess, &all.bouts[..])], REPORTED)?;
        if let Some(comparison) = &mut matched.comparison {
            comparison.error = comparison.error.max(all.errors(bench, &guess, REPORTED, comparison.of).error);
            for error in [&mut comparison.error, &mut comparison.error_before, &mut comparison.error_by_chance] {
                *error = (*error * 1e4).round() / 1e4;
            }
            comparison.basis =
                self.entered.with_changes(guess.changes).basis_of_comparison(&comparison.towers, &comparison.enemies);
        }
        Ok(matched)
    }

    /// Those that the runs have in them.
    fn rows(&self, bench: &Bench) -> (Vec<TowerId>, Vec<EnemyId>) {
        let towers = self.bouts.iter().flat_map(|bout| bout.towers.iter().map(|&kind| bench.row_of(bout, kind)));
        let enemies = self.bouts.iter().flat_map(|bout| &bout.enemies).map(|kind| kind.0);
        (
            BTreeSet::from_iter(towers).into_iter().map(|row| self.entered.towers[row].id.clone()).collect(),
            BTreeSet::from_iter(enemies).into_iter().map(|row| self.entered.enemies[row].id.clone()).collect(),
        )
    }

    fn gaps(&self, bench: &Bench, guesses: [&Guess; 2]) -> Vec<WaveGap> {
        let of_bout = |(index, bout): (usize, &Bout)| {
            let [before, after] = guesses.map(|guess| bench.gaps(guess, index, REPORTED));
            let waves = bout.waves.iter().zip(before.iter().zip(after));
            Vec::from_iter(
                waves
                    .map(|(wave, (before, after))| WaveGap::new(&self.stages[bout.level], bout, wave, [before, after])),
            )
        };
        self.bouts.iter().enumerate().flat_map(of_bout).collect()
    }
}
