//! The least part of a run that can be replayed alone, with all runs that played it alike.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::profile::{Profile, Ruler};
use super::runs::{End, GameRun, Outcome};
use crate::expert::Watch;
use crate::formats::json;
use crate::formats::run_file::RunFile;
use crate::model::matched::{Change, GameRule, Scope};
use crate::model::{Layout, Project};
use crate::player::{Builder, Halt, Run, Stage};
use crate::runs::likeliest_layout;
use crate::sim::{EnemyKind, Event, Gold, Observer, Placed, Script, Serial, Stop, Ticks, TowerKind};

/// In a count where one hit is 1, and roughly as they take time: setting a replay up, what one tower sees of one
/// road, an enemy with its fate, and a step of the engine.
const WORK_OF_A_REPLAY: u64 = 800;
const WORK_OF_A_ROAD: u64 = 30;
const WORK_OF_AN_ENEMY: u64 = 120;
const WORK_OF_A_STEP: u64 = 24;
/// Of runs with more different waves than this, an even spread is taken. More would leave no work for the search.
const MOST_WAVES: usize = 400;
/// More than any list of builds costs.
pub const PLENTY: f64 = 1e9;

/// One wave or, where waves leave something for each other, all of a run.
pub struct Bout {
    /// A place among the stages.
    pub level: usize,
    pub script: Arc<Script>,
    player: Builder,
    /// As its wave starts and the player has built. Without one, it starts with the level.
    opening: Option<Run>,
    /// The towers that stood in the last wave before it in which the game leaked.
    pub leaked_past: Vec<Placed>,
    has_free_builds: bool,
    pub is_staged: bool,
    /// One of its runs.
    pub file: Arc<RunFile>,
    pub waves: Vec<Wave>,
    /// Those that fight in it, with the towers' further weapons.
    pub towers: Vec<TowerKind>,
    pub enemies: Vec<EnemyKind>,
    /// Each tower that stands as one of its waves starts, once for each such wave.
    pub standing: Vec<TowerKind>,
}

/// A wave as the game played it.
pub struct Wave {
    /// Counted from 0.
    pub index: usize,
    pub runs: usize,
    /// The mean over those.
    pub profile: Profile,
    pub ruler: Ruler,
}

/// What each wave did in a replay, and how much work that was.
pub struct Replayed {
    pub waves: Vec<Outcome>,
    pub work: u64,
}

/// With the levels that they are of, as entered.
pub fn bouts_of(entered: &Project, runs: &[GameRun], watch: Watch) -> Result<(Vec<Stage>, Vec<Bout>), Halt> {
    let mut levels = Vec::<&Arc<Stage>>::new();
    let mut alike = BTreeMap::<_, Vec<&GameRun>>::new();
    for run in runs {
        let level = levels.iter().position(|stage| Arc::ptr_eq(stage, &run.stage)).unwrap_or_else(|| {
            levels.push(&run.stage);
            levels.len() - 1
        });
        let sent = format!("{:?}", Vec::from_iter(run.script.0.iter().map(|wave| (&wave.squads, wave.hp_scale))));
        alike.entry((level, json::compact(&run.file.recording.layout()), sent)).or_default().push(run);
    }
    let stages = Vec::from_iter(levels.iter().map(|stage| stage.under_rules_of(entered)));
    let wandering =
        entered.with_changes(Vec::from_iter(GameRule::named("wanders").map(|rule| Change::new(rule, Scope::All, 1.0))));
    let waves: usize = alike.values().map(|runs| runs[0].waves.len()).sum();
    let taken = (alike.len() * MOST_WAVES / waves.max(1)).max(super::FEWEST_RUNS).min(alike.len());
    let alike = Vec::from_iter(alike);
    let bouts =
        (0..taken).into_par_iter().map(|place| &alike[place * alike.len() / taken]).map(|((level, ..), runs)| {
            cut(*level, &stages[*level], &stages[*level].under_rules_of(&wandering), runs, watch)
        });
    let bouts = bouts.collect::<Result<Vec<_>, _>>()?;
    Ok((stages, bouts.into_iter().flatten().collect()))
}

/// Plays the runs' builds once, with the gold that the game paid, to see what stands as each wave starts.
fn cut(level: usize, stage: &Stage, wandering: &Stage, runs: &[&GameRun], watch: Watch) -> Result<Vec<Bout>, Halt> {
    let (recording, script) = (&runs[0].file.recording, Arc::new(runs[0].script.clone()));
    let layout = likeliest_layout(stage, &script, recording, watch.cancel)?;
    // A recorder lists what was built. Any other list may be a plan, whose builds wait for gold.
    let has_free_builds = !recording.sent.is_empty() || layout.builds.iter().any(|build| build.time != 0.0);
    let (player, mut run) = (Builder::fixed(stage, &layout), start(stage, 0, has_free_builds));
    let has_clean_starts = stage.has_clean_starts();
    let (mut bouts, mut leaked_past) = (Vec::<Bout>::new(), Vec::new());
    for index in 0..runs.iter().map(|run| run.waves.len()).max().unwrap_or(0) {
        watch.check()?;
        run.take_turn(stage, &player, &script);
        if has_clean_starts || index == 0 {
            let (script, player, opening) = (script.clone(), player.clone(), has_clean_starts.then(|| run.clone()));
            let (waves, towers, enemies, standing) = Default::default();
            bouts.push(Bout {
                level,
                script,
                player,
                opening,
                leaked_past: leaked_past.clone(),
                has_free_builds,
                is_staged: runs[0].is_staged,
                file: runs[0].file.clone(),
                waves,
                towers,
                standing,
                enemies,
            });
        }
        let outcomes = Vec::from_iter(runs.iter().filter_map(|run| run.waves.get(index)));
        let ruler = Ruler::new(&run.world, stage, wandering, &outcomes);
        let profile = Profile::mean(&Vec::from_iter(outcomes.iter().map(|outcome| ruler.profile(outcome))));
        let has_leaked = profile.leaks >= 0.5;
        let bout = bouts.last_mut().expect("the first wave starts one");
        bout.take_rows(stage, &layout, &run, index);
        bout.waves.push(Wave { index, runs: outcomes.len(), profile, ruler });
        loop {
            match run.step(stage, &player, &script, Ticks::NEVER, &mut ()) {
                Stop::WaveStarted | Stop::Over => break,
                Stop::WaveEnded(tally) if tally.wave == index => {
                    let paid = outcomes.iter().map(|outcome| payout(stage, &script, index, outcome));
                    run.world.correct_gold(Gold::from_coins(paid.sum::<f64>() / outcomes.len() as f64) - tally.gold);
                }
                _ => {}
            }
        }
        if has_leaked {
            leaked_past = run.world.towers().to_vec();
        }
        run.history.clear();
    }
    Ok(bouts)
}

fn start(stage: &Stage, dice: u64, has_free_builds: bool) -> Run {
    let mut run = Run::new(stage, dice);
    run.world.correct_gold(Gold::from_coins(if has_free_builds { PLENTY } else { 0.0 }));
    run
}

/// What the game's kills paid, in coins. With no fates, its leaks are taken to be of all kinds alike.
fn payout(stage: &Stage, script: &Script, wave: usize, outcome: &Outcome) -> f64 {
    let (reward, spawns) = (|enemy: EnemyKind| stage.compiled[enemy].reward.coins(), &script[wave].spawns);
    if outcome.ends.is_empty() {
        let killed = (1.0 - outcome.leaks / spawns.len().max(1) as f64).max(0.0);
        return killed * spawns.iter().map(|spawn| reward(spawn.enemy)).sum::<f64>();
    }
    outcome.ends.iter().filter(|end| !end.leaked).map(|end| reward(end.enemy)).sum()
}

impl Bout {
    /// Adds those of the wave that is starting in `run`.
    fn take_rows(&mut self, stage: &Stage, layout: &Layout, run: &Run, wave: usize) {
        let compiled = &stage.compiled;
        let due = layout.builds.iter().skip(run.steps_taken().saturating_sub(layout.rallied_sites().count()));
        let due = due.filter(|build| build.wave as usize <= wave + 1).map(|build| compiled.tower_kind(&build.tower));
        let standing = run.world.towers().iter().map(|tower| tower.kind);
        self.standing.extend(standing.clone());
        let towers = standing.chain(due).flat_map(|kind| compiled.weapons_of(kind));
        self.towers = Vec::from_iter(BTreeSet::from_iter(towers.chain(self.towers.iter().copied())));
        let sent = self.script[wave].squads.iter().map(|squad| squad.enemy).chain(self.enemies.iter().copied());
        self.enemies = compiled.with_offspring(sent, &self.towers);
    }

    pub fn has_chance(&self, stage: &Stage) -> bool {
        let compiled = &stage.compiled;
        stage.has_orders
            || compiled.has_wandering()
            || self.towers.iter().any(|&kind| compiled[kind].has_chance)
            || self.enemies.iter().any(|&kind| compiled[kind].brings_chance)
    }

    /// Once for each of the dice, under the rules of `stage`.
    pub fn replay(&self, stage: &Stage, dice: &[u64]) -> Vec<Replayed> {
        let opening = self.opening.clone().map(|mut run| {
            run.world.take_rules(&stage.compiled);
            run.world.jam_at_exits(&stage.compiled, &self.leaked_past);
            run
        });
        let replays = dice.iter().map(|&dice| {
            let mut run = opening.clone().unwrap_or_else(|| start(stage, dice, self.has_free_builds));
            run.world.take_dice(dice);
            self.play(stage, run)
        });
        replays.collect()
    }

    fn play(&self, stage: &Stage, mut run: Run) -> Replayed {
        let first = self.waves[0].index;
        let mut watcher = Watcher { first, waves: vec![Outcome::default(); self.waves.len()], ..Watcher::default() };
        let mut left = self.waves.len();
        while left > 0 {
            match run.step(stage, &self.player, &self.script, Ticks::NEVER, &mut watcher) {
                Stop::WaveEnded(tally) if tally.wave < first + self.waves.len() => left -= 1,
                Stop::Over => break,
                _ => {}
            }
        }
        let roads = (run.world.routes().entries * run.world.towers().len()) as u64;
        Replayed { work: WORK_OF_A_REPLAY + WORK_OF_A_ROAD * roads + watcher.work, waves: watcher.waves }
    }
}

/// Notes the fates of the waves from `first` on.
#[derive(Default)]
struct Watcher {
    first: usize,
    entered: FxHashMap<Serial, Ticks>,
    waves: Vec<Outcome>,
    work: u64,
}

impl Observer for Watcher {
    #[inline]
    fn see(&mut self, _: Ticks, _: impl FnOnce() -> Event) {
        self.work += 1;
    }

    #[inline]
    fn see_work(&mut self, bodies: usize) {
        self.work += WORK_OF_A_STEP + bodies as u64;
    }

    fn see_entry(&mut self, now: Ticks, body: Serial) {
        self.work += WORK_OF_AN_ENEMY;
        self.entered.insert(body, now);
    }

    fn see_death(&mut self, now: Ticks, event: impl FnOnce() -> Event) {
        self.see_leak(now, event);
    }

    fn see_leak(&mut self, now: Ticks, event: impl FnOnce() -> Event) {
        let (body, enemy, at, leaked) = match event() {
            Event::Died { body, enemy, at } => (body, enemy, at, false),
            Event::Leaked { body, enemy, at, .. } => (body, enemy, at, true),
            _ => return,
        };
        if let Some(wave) = self.waves.get_mut(body.wave as usize - self.first) {
            wave.ends.push(End { enemy, seconds: (now - self.entered[&body]).seconds(), at: at.into(), leaked });
            wave.leaks += f64::from(leaked);
        }
    }
}
