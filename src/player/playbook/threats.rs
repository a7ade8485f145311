//! What a player has seen of a level's enemies, and what it therefore prepares for.
//!
//! It goes by spawns and their times, so it makes no difference how they are cut into waves.

use super::drill::Pack;
use crate::sim::{CompiledLevel, EnemyKind, Gold, Schedule, Script, Ticks, World};

/// The seconds over which enemies add to each other's pressure.
const PRESSURE_SECONDS: f64 = 12.0;
/// A longer pause than this ends a stream of enemies.
const LULL: Ticks = Ticks(4 * 60);
/// An enemy with so many times the health of the pool's middle one is taken to come by itself, until more than a few
/// have pressed together.
const FEW: f64 = 2.5;
const BOSS: f64 = 4.0;
/// A threat fades by this power of how much the player's earnings have grown since.
const FADING: f64 = 0.5;
/// A path is minded half as much once this many enemies have come and none of them by it.
const TRUST_IN_A_PATH: f64 = 25.0;
/// Of a larger pool, so many enemy types are prepared for before they are met.
const UNMET_TYPES: usize = 12;

/// An enemy to prepare for.
#[derive(Clone, Copy, Debug)]
pub struct Threat {
    pub pack: Pack,
    /// The health of it that the towers will have to stop, as of one pack. `None` if it has not been met.
    pub health: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Threats {
    pub enemies: Vec<Threat>,
    /// By path: how much it is minded, from 0 to 1.
    pub paths: Vec<f64>,
}

#[derive(Clone, Debug, Default)]
pub struct Sightings {
    /// In the order they were first seen.
    enemies: Vec<Sighting>,
    /// The waves that may have more to show.
    open: Vec<OpenWave>,
    waves_noted: usize,
    spawns_seen: u32,
    /// A bit for each path that was used, counted modulo 64.
    paths_used: u64,
    latest_hp_scale: Option<f64>,
    /// The first and the last tick of the latest stream of enemies with no lull in it.
    stream: [Ticks; 2],
}

#[derive(Clone, Copy, Debug)]
struct OpenWave {
    wave: usize,
    start: Ticks,
    spawns_seen: usize,
    /// What the player had earned when it last looked.
    earned: Gold,
}

#[derive(Clone, Debug)]
struct Sighting {
    /// The health that has lately come, as of a tick.
    pressure: f64,
    as_of: Ticks,
    /// At its worst for the player's means: the pack, the pressure for each coin earned, and those earnings.
    pack: Pack,
    /// In its place, if hardly any others of its kind came with it.
    alone: Option<Pack>,
    worst: f64,
    earned: f64,
}

impl Sighting {
    fn worst_now(&self, earned: f64) -> f64 {
        self.worst * libm::pow(self.earned / earned, FADING)
    }
}

impl Sightings {
    /// Takes in the spawns of the waves that have started, up to the tick `until`. Call it as each wave starts.
    pub fn look(&mut self, compiled: &CompiledLevel, world: &World, script: &Script, until: Ticks) {
        let earned = world.earned();
        let new = world.under_way().filter(|tally| tally.wave >= self.waves_noted);
        self.open.extend(new.map(|tally| OpenWave { wave: tally.wave, start: tally.start, spawns_seen: 0, earned }));
        self.waves_noted = world.waves_started();
        for mut open in std::mem::take(&mut self.open) {
            let (wave, is_under_way) = (&script[open.wave], world.tally(open.wave).is_some());
            let is_in_sight = |spawn: usize| !is_under_way || open.start + wave.spawns[spawn].tick <= until;
            while open.spawns_seen < wave.spawns.len() && is_in_sight(open.spawns_seen) {
                self.note(compiled, wave, open);
                open.spawns_seen += 1;
            }
            self.open.extend(is_under_way.then_some(OpenWave { earned, ..open }));
        }
    }

    fn note(&mut self, compiled: &CompiledLevel, wave: &Schedule, open: OpenWave) {
        let spawn = wave.spawns[open.spawns_seen];
        let (tick, earned) = (open.start + spawn.tick, open.earned.coins().max(1.0));
        let hp_scale = wave.hp_scale * spawn.hp_scale.factor();
        let [first, last] = self.stream;
        self.stream = if tick > last + LULL || self.spawns_seen == 0 { [tick; 2] } else { [first, last.max(tick)] };
        let span = self.stream[1] - self.stream[0];
        let place = self.enemies.iter().position(|seen| seen.pack.enemy == spawn.enemy).unwrap_or_else(|| {
            self.enemies.push(Sighting {
                pressure: 0.0,
                as_of: tick,
                pack: Pack::usual(compiled, spawn.enemy),
                alone: None,
                worst: 0.0,
                earned,
            });
            self.enemies.len() - 1
        });
        let seen = &mut self.enemies[place];
        seen.pressure *= what_is_left((tick - seen.as_of).max(Ticks::ZERO));
        let health = compiled[spawn.enemy].bulk * hp_scale;
        seen.pressure += health;
        seen.as_of = tick;
        seen.worst = if seen.earned == earned { seen.worst } else { seen.worst_now(earned) };
        seen.earned = earned;
        if seen.pressure / earned > seen.worst {
            seen.worst = seen.pressure / earned;
            seen.pack = Pack::like(spawn.enemy, hp_scale, gap_around(wave, open.spawns_seen), span);
            seen.alone = (seen.pressure < FEW * health).then(|| Pack::lone(spawn.enemy, hp_scale));
        }
        self.spawns_seen += 1;
        self.paths_used |= 1 << (spawn.road.0 % 64);
        self.latest_hp_scale = Some(wave.hp_scale);
    }

    /// `pool` is all that the level may send, from the frailest.
    pub fn threats(&self, compiled: &CompiledLevel, pool: &[EnemyKind], earned: Gold) -> Threats {
        let earned = earned.coins().max(1.0);
        let is_boss = |enemy: EnemyKind| {
            pool.get(pool.len() / 2).is_some_and(|&usual| compiled[enemy].bulk > BOSS * compiled[usual].bulk)
        };
        let met = self.enemies.iter().map(|seen| {
            let pack = seen.alone.filter(|pack| is_boss(pack.enemy)).unwrap_or(seen.pack);
            let (count, left) = (pack.count(), what_is_left(pack.gap()));
            let pressing = (0..count).fold(0.0, |pressing, _| pressing * left + 1.0) / f64::from(count);
            Threat { pack, health: Some(seen.worst_now(earned) * earned / pressing) }
        });
        let expected = pool.iter().step_by(pool.len().div_ceil(UNMET_TYPES).max(1));
        let unmet = expected.filter(|&&enemy| self.enemies.iter().all(|seen| seen.pack.enemy != enemy)).map(|&enemy| {
            let hp_scale = self.latest_hp_scale.unwrap_or(1.0);
            let pack = match is_boss(enemy) {
                true => Pack::lone(enemy, hp_scale),
                false => Pack::like(enemy, hp_scale, compiled[enemy].spacing, Ticks::ZERO),
            };
            Threat { pack, health: None }
        });
        let unused = TRUST_IN_A_PATH / (TRUST_IN_A_PATH + f64::from(self.spawns_seen));
        let paths =
            (0..compiled.paths.len()).map(|path| if self.paths_used & 1 << (path % 64) == 0 { unused } else { 1.0 });
        Threats { enemies: met.chain(unmet).collect(), paths: paths.collect() }
    }
}

/// The share of a pressure.
fn what_is_left(after: Ticks) -> f64 {
    1.0 / (1.0 + after.seconds() / PRESSURE_SECONDS)
}

/// The mean time between two spawns, near one of them.
fn gap_around(wave: &Schedule, spawn: usize) -> Ticks {
    let near = &wave.spawns[spawn.saturating_sub(3)..wave.spawns.len().min(spawn + 2)];
    (near[near.len() - 1].tick - near[0].tick).scaled(1.0 / (near.len() - 1).max(1) as f64)
}
