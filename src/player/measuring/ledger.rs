//! Keeps what has been measured, so that after an edit only that wave and those after it are played.
//!
//! All is filed under digests of what it was measured from, so an entry is either right or not found.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::judge::{Counted, Judge};
use super::measure::sum_up;
use super::playthrough::Simulator;
use super::report::{LevelReport, WaveReport};
use super::sitting::Sitting;
use super::verdict::{Draws, MeasuredWave, measure_wave};
use crate::player::builder::{Builder, Draw};
use crate::player::halt::Halt;
use crate::player::run::Run;
use crate::player::stage::Stage;
use crate::sim::{Lineup, Script};

/// A doubtful wave is measured on up to this many draws.
const MOST_DRAWS: usize = 4;
/// A page keeps at least so many measured waves, and a ledger so many pages, and the runs of so many levels.
const WAVES_KEPT: usize = 256;
const PAGES_KEPT: usize = 256;
const LEVELS_KEPT: usize = 8;
/// In a very long level, runs are kept at only some waves, so that each draw keeps no more than this.
const RUNS_KEPT: usize = 5_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Digest(pub u64);

impl Digest {
    pub fn of(value: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        value.hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// The waves that have been measured on one level, as it is apart from its waves. The latest are last.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Page(Vec<Arc<Entry>>);

#[derive(Debug, Serialize, Deserialize)]
struct Entry {
    wave: usize,
    /// Of the waves that bore on it.
    waves: Digest,
    fights: u64,
    measured: MeasuredWave,
}

/// Where pages outlast the program.
pub trait Shelf: Send + Sync {
    fn take(&self, level: Digest) -> Option<Page>;
    fn put(&self, level: Digest, page: &Page);
}

#[derive(Default)]
pub struct Ledger {
    shelf: Option<Box<dyn Shelf>>,
    pages: Mutex<FxHashMap<Digest, Page>>,
    /// The one that was played last is last.
    played: Mutex<Vec<Played>>,
    waves_played: AtomicUsize,
}

/// A level that can be taken up again.
struct Played {
    level: Digest,
    stage: Stage,
    /// By draw, and by the digest of the waves before the one that is starting.
    checkpoints: FxHashMap<(usize, Digest), Vec<Arc<Run>>>,
}

impl std::fmt::Debug for Ledger {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Ledger").finish_non_exhaustive()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Ledger {
    pub fn on(shelf: impl Shelf + 'static) -> Self {
        Self { shelf: Some(Box::new(shelf)), ..Self::default() }
    }

    /// The first `count` waves, each as in the whole level, on the level's own players and in our simulator.
    pub fn measure(
        &self,
        stage: &Stage,
        lineups: &[Lineup],
        count: usize,
        cancel: &AtomicBool,
    ) -> Result<LevelReport, Halt> {
        self.measure_until(stage, lineups, |wave, _| wave + 1 >= count, cancel)
    }

    /// The same, up to the first wave that `is_the_last`.
    pub fn measure_until(
        &self,
        stage: &Stage,
        lineups: &[Lineup],
        is_the_last: impl Fn(usize, &WaveReport) -> bool + Sync,
        cancel: &AtomicBool,
    ) -> Result<LevelReport, Halt> {
        let (level, history) = (digest_of_level(stage), &digests_of_waves(stage, lineups));
        if let Some(played) = lock(&self.played).iter().find(|played| played.level == level) {
            stage.take_playbook_of(&played.stage);
        }
        let (judge, script) = (Counted::new(&Simulator), Script::new(&stage.compiled, lineups));
        let players = &[const { OnceLock::new() }; MOST_DRAWS];
        let mut draws = LevelDraws {
            ledger: self,
            level,
            history,
            course: (stage, &judge, &script),
            players,
            sittings: Vec::new(),
            cancel,
        };

        let (known, mut entries, mut is_new) = (self.page(level), Vec::new(), false);
        let measure = |wave: usize| {
            let entry = known.0.iter().find(|entry| {
                let MeasuredWave { report, waves_heeded, .. } = &entry.measured;
                entry.wave == wave
                    && report.target == stage.level.target(wave)
                    && history.get(*waves_heeded) == Some(&entry.waves)
            });
            let entry = entry.cloned().map_or_else(
                || {
                    let before = judge.fights();
                    let measured = measure_wave(&stage.level, wave, &mut draws, cancel)?;
                    is_new = true;
                    Ok::<_, Halt>(
                        Entry {
                            wave,
                            waves: history[measured.waves_heeded],
                            fights: judge.fights() - before,
                            measured,
                        }
                        .into(),
                    )
                },
                Ok,
            )?;
            let is_done = is_the_last(wave, &entry.measured.report);
            entries.push(entry);
            Ok(is_done)
        };
        // Within the pool, none of its many small parallel steps has to wake another thread and wait for it.
        let measured =
            rayon::scope(|_| (0..lineups.len()).map(measure).find(|is_done| !matches!(is_done, Ok(false))).transpose());
        // What a cancelled measurement got to is as good as any.
        if is_new {
            self.file(level, known, &entries);
        }
        let (waves, fights) = (
            Vec::from_iter(entries.iter().map(|entry| &entry.measured)),
            entries.iter().map(|entry| entry.fights).sum(),
        );
        measured.map(|_| sum_up(stage, draws.players_of(0), &waves, fights))
    }

    /// How often it has taken a draw of players through a wave.
    pub fn waves_played(&self) -> usize {
        self.waves_played.load(Ordering::Relaxed)
    }

    fn page(&self, level: Digest) -> Page {
        let kept = lock(&self.pages).get(&level).cloned();
        kept.or_else(|| self.shelf.as_ref()?.take(level)).unwrap_or_default()
    }

    fn file(&self, level: Digest, Page(mut page): Page, latest: &[Arc<Entry>]) {
        page.retain(|entry| latest.get(entry.wave).is_none_or(|other| !Arc::ptr_eq(entry, other)));
        page.drain(..page.len().saturating_sub(WAVES_KEPT));
        let page = Page([&page, latest].concat());
        self.shelf.iter().for_each(|shelf| shelf.put(level, &page));
        let mut pages = lock(&self.pages);
        if pages.len() >= PAGES_KEPT {
            pages.clear();
        }
        pages.insert(level, page);
    }
}

/// The draws of a level's own players, each taken up from its latest checkpoint.
struct LevelDraws<'a> {
    ledger: &'a Ledger,
    level: Digest,
    history: &'a [Digest],
    course: (&'a Stage, &'a dyn Judge, &'a Script),
    players: &'a [OnceLock<Vec<Builder>>],
    sittings: Vec<Sitting<'a>>,
    cancel: &'a AtomicBool,
}

impl<'a> LevelDraws<'a> {
    fn players_of(&self, draw: usize) -> &'a [Builder] {
        let stage = self.course.0;
        let draw_them = || match draw {
            0 => Builder::draw(stage, &stage.level.player, Draw::Reported),
            _ => Builder::further(stage, draw),
        };
        self.players.get(draw).map_or(&[], |players| players.get_or_init(draw_them))
    }

    /// The latest one for any of these waves.
    fn checkpoint(&self, draw: usize, waves: std::ops::RangeInclusive<usize>) -> Option<Vec<Arc<Run>>> {
        let all = lock(&self.ledger.played);
        let checkpoints = &all.iter().find(|played| played.level == self.level)?.checkpoints;
        waves.rev().find_map(|wave| checkpoints.get(&(draw, self.history[wave])).cloned())
    }

    fn keep_checkpoint(&self, draw: usize) {
        let (sitting, stage) = (&self.sittings[draw], self.course.0);
        let stride = (self.history.len() * sitting.players.len()).div_ceil(RUNS_KEPT);
        let Some(runs) = sitting.wave.is_multiple_of(stride).then(|| sitting.checkpoint()).flatten() else { return };
        let mut all = lock(&self.ledger.played);
        let fresh = || Played { level: self.level, stage: stage.clone(), checkpoints: FxHashMap::default() };
        let mut played = all.extract_if(.., |played| played.level == self.level).next().unwrap_or_else(fresh);
        played.checkpoints.retain(|(_, waves), runs| self.history[runs[0].world.wave()] == *waves);
        played.checkpoints.insert((draw, self.history[sitting.wave]), runs);
        all.push(played);
        let count = |all: &[Played]| {
            all.iter().flat_map(|played| played.checkpoints.values()).map(|runs| runs.len()).sum::<usize>()
        };
        while all.len() > LEVELS_KEPT || (all.len() > 1 && count(&all) > MOST_DRAWS * RUNS_KEPT) {
            all.remove(0);
        }
    }
}

impl<'a> Draws<'a> for LevelDraws<'a> {
    fn at(&mut self, wave: usize, count: usize) -> Result<&mut [Sitting<'a>], Halt> {
        let count = (0..count).take_while(|&draw| !self.players_of(draw).is_empty()).count();
        for draw in 0..count {
            // One wave on, it has most likely been fought already.
            let first_unreached = self.sittings.get(draw).map_or(0, |sitting| sitting.wave + 2);
            let runs = self.checkpoint(draw, first_unreached..=wave);
            if runs.is_some() || draw == self.sittings.len() {
                let sitting = Sitting::new(self.course, self.players_of(draw), runs.as_deref())?;
                self.sittings.splice(draw..self.sittings.len().min(draw + 1), [sitting]);
            }
            while self.sittings[draw].wave < wave {
                self.sittings[draw].next_wave(self.cancel)?;
                self.ledger.waves_played.fetch_add(1, Ordering::Relaxed);
                self.keep_checkpoint(draw);
            }
        }
        Ok(&mut self.sittings[..count])
    }
}

/// Of all that bears on a level's figures but what its waves send and are to measure.
fn digest_of_level(stage: &Stage) -> Digest {
    let (level, offered) = (&stage.level, Vec::from_iter(stage.compiled.tower_pool()));
    let judging = (level.tolerance().to_bits(), level.fair_hp().map(f64::to_bits), stage.rolls_seed);
    Digest::of((stage.setting, offered, level.waves.len(), judging, stage.has_chance, stage.has_separate_fights))
}

/// For each number of waves from none to all: of what those send and pay, and of the wait for the next.
fn digests_of_waves(stage: &Stage, lineups: &[Lineup]) -> Vec<Digest> {
    let terms = &stage.compiled.terms;
    let mut digests = vec![Digest::of(terms.delays.first())];
    for (wave, Lineup { squads, hp_scale }) in lineups.iter().enumerate() {
        digests.push(Digest::of((
            digests[wave],
            squads,
            hp_scale.to_bits(),
            terms.bonuses[wave],
            terms.delays.get(wave + 1),
        )));
    }
    digests
}
