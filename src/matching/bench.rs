//! Replays bouts under any set of changes, and keeps what it has found.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash};

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::bout::Bout;
use super::profile::Gap;
use crate::expert::{Effort, Watch};
use crate::model::matched::Change;
use crate::model::{Enemy, Project, Tower, TowerId};
use crate::player::{Halt, Stage};
use crate::seed::{self, Purpose};
use crate::sim::TowerKind;

/// The work of compiling a level, for each row of the tables.
const WORK_OF_A_ROW: u64 = 1_000;

/// Which dice are rolled. What was chosen with some is confirmed with others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Round {
    pub dice: u64,
    /// Of each bout that has chance in it.
    pub plays: u64,
}

/// A set of changes.
#[derive(Clone)]
pub struct Guess {
    pub changes: Vec<Change>,
    /// By bout: a digest of all in those that bears on it.
    keys: Vec<u64>,
}

impl Guess {
    pub fn differs_in(&self, other: &Self, bout: usize) -> bool {
        self.keys[bout] != other.keys[bout]
    }

    pub fn key(&self) -> u64 {
        hash(&self.keys)
    }
}

/// A bout under one guess.
struct Played {
    /// By wave.
    gaps: Vec<Gap>,
    /// Of one replay.
    work: u64,
}

pub struct Bench<'a> {
    /// The tables with no changes, and no levels.
    pub entered: &'a Project,
    pub stages: &'a [Stage],
    pub bouts: &'a [Bout],
    watch: Watch<'a>,
    /// By bout and key. What has no chance in it has no round.
    known: FxHashMap<(usize, u64, Option<Round>), Played>,
    /// Counted and not timed, so that every machine finds the same.
    pub work: u64,
    /// How many have been handed out.
    pub rounds: u64,
    /// How many times more replays, and more moves, a search can afford than with many runs.
    pub care: usize,
}

fn hash(value: impl Hash) -> u64 {
    seed::mix(FxBuildHasher.hash_one(value))
}

impl<'a> Bench<'a> {
    pub fn new(entered: &'a Project, stages: &'a [Stage], bouts: &'a [Bout], watch: Watch<'a>) -> Self {
        Self { entered, stages, bouts, watch, known: FxHashMap::default(), work: 0, care: 1, rounds: 0 }
    }

    /// The place in the table of the row that a tower of this bout is, or is a mix of the tracks of.
    pub fn row_of(&self, bout: &Bout, kind: TowerKind) -> usize {
        self.stages[bout.level].compiled[kind].tracks_of.unwrap_or(kind).0
    }

    /// The tower that it is an upgrade of, or else its own.
    pub fn family_of(&self, bout: &Bout, kind: TowerKind) -> &'a TowerId {
        let tower = &self.entered.towers[self.row_of(bout, kind)];
        &self.entered.lineage(tower).last().unwrap_or(tower).id
    }

    pub fn guess(&self, changes: Vec<Change>) -> Guess {
        let project = self.entered.with_changes(changes);
        let tables = project.matched_tables();
        let of_tower = |(real, entered): (&Tower, &Tower)| hash((real != entered).then(|| format!("{real:?}")));
        let of_enemy = |(real, entered): (&Enemy, &Enemy)| {
            let of_armour = (real.armour > 0.0 || !tables.statuses.is_empty())
                .then_some((tables.min_damage.to_bits(), tables.whole_damage));
            hash(((real != entered).then(|| format!("{real:?}")), of_armour))
        };
        let towers = Vec::from_iter(tables.towers.iter().zip(&self.entered.towers).map(of_tower));
        let enemies = Vec::from_iter(tables.enemies.iter().zip(&self.entered.enemies).map(of_enemy));
        let of_level = |stage: &Stage| {
            let paths = project.matched.paths(&stage.level.map.paths);
            hash((
                (paths != stage.level.map.paths).then(|| format!("{paths:?}")),
                format!("{:?}", (tables.frames, Vec::from_iter(tables.statuses.iter().map(|status| status.stacks)))),
            ))
        };
        let levels = Vec::from_iter(self.stages.iter().map(of_level));
        let keys = self.bouts.iter().map(|bout| {
            let jammed = bout.leaked_past.iter().map(|tower| self.row_of(bout, tower.kind));
            let rows = bout.towers.iter().map(|&kind| self.row_of(bout, kind));
            let rows = rows.chain(jammed.filter(|&row| tables.towers[row].jams)).map(|row| towers[row]);
            rows.chain(bout.enemies.iter().map(|kind| enemies[kind.0])).fold(levels[bout.level], seed::branch)
        });
        Guess { keys: keys.collect(), changes: project.matched.changes.clone() }
    }

    /// By wave of the bout, which must have been played.
    pub fn gaps(&self, guess: &Guess, bout: usize, round: Round) -> &[Gap] {
        &self.find(guess, bout, round).expect("the bout has been played").gaps
    }

    /// Of one replay, or 0 if it has not been played.
    pub fn work_of(&self, guess: &Guess, bout: usize, round: Round) -> u64 {
        self.find(guess, bout, round).map_or(0, |played| played.work)
    }

    fn find(&self, guess: &Guess, bout: usize, round: Round) -> Option<&Played> {
        [None, Some(round)].into_iter().find_map(|round| self.known.get(&(bout, guess.keys[bout], round)))
    }

    /// Each guess on its own bouts.
    pub fn play<'g>(
        &mut self,
        asks: impl IntoIterator<Item = (&'g Guess, &'g [usize])>,
        round: Round,
    ) -> Result<(), Halt> {
        let (mut tasks, mut asked) = (Vec::new(), FxHashSet::default());
        for (guess, bouts) in asks {
            let mut by_level = BTreeMap::<usize, Vec<usize>>::new();
            for &bout in bouts {
                if self.find(guess, bout, round).is_none() && asked.insert((bout, guess.keys[bout])) {
                    by_level.entry(self.bouts[bout].level).or_default().push(bout);
                }
            }
            tasks.extend(by_level.into_iter().map(|(level, bouts)| (guess, level, bouts)));
        }
        let of_compiling = WORK_OF_A_ROW * (self.entered.towers.len() + self.entered.enemies.len()) as u64;
        let played = tasks.par_iter().with_max_len(1).flat_map(|(guess, level, bouts)| {
            let stage = self.stages[*level].under_rules_of(&self.entered.with_changes(guess.changes.clone()));
            let played = bouts.par_iter().map(|&bout| {
                self.watch.check()?;
                let (gaps, has_chance, work) = self.replay(&stage, bout, round);
                let work = work + of_compiling / bouts.len() as u64;
                (self.watch.spent)(Effort(work as f64));
                Ok(((bout, guess.keys[bout], has_chance.then_some(round)), gaps, work))
            });
            played.collect::<Vec<_>>()
        });
        for (key, gaps, work) in played.collect::<Result<Vec<_>, Halt>>()? {
            self.known.insert(key, gaps);
            self.work += work;
        }
        Ok(())
    }

    fn replay(&self, stage: &Stage, index: usize, round: Round) -> (Played, bool, u64) {
        let bout = &self.bouts[index];
        let has_chance = bout.has_chance(stage);
        let plays = 0..if has_chance { round.plays } else { 1 };
        let dice = plays.map(|play| seed::derive(round.dice, Purpose::Matching, &[index as u64, play]));
        let replays = bout.replay(stage, &Vec::from_iter(dice));
        let gaps = bout.waves.iter().enumerate().map(|(place, wave)| {
            let profiles = Vec::from_iter(replays.iter().map(|replay| wave.ruler.profile(&replay.waves[place])));
            wave.profile.gap_to(&profiles)
        });
        let work: u64 = replays.iter().map(|replay| replay.work).sum();
        (Played { gaps: gaps.collect(), work: work / replays.len() as u64 }, has_chance, work)
    }
}
