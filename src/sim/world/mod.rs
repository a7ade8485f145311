//! One player's level at one moment: the clock, the gold, the towers and the field. It can be cloned and resumed.

mod actions;
mod advance;
mod practice;
mod purse;
mod rerun;
mod seen;
mod using;

use std::collections::VecDeque;
use std::sync::Arc;

pub use advance::{Stop, Wake};
pub use practice::Practice;
use purse::Purse;
pub use rerun::Rerun;
pub use seen::SeenEnemy;
pub use using::Usable;

use crate::model::BuildTime;
use crate::sim::dice::Dice;
use crate::sim::field::battle::Battle;
use crate::sim::field::defence::Defence;
use crate::sim::{
    CompiledLevel, Gold, HeroKind, Placed, Point, RoadIndex, Routes, Soldier, SpellKind, Tally, Ticks, TowerKind,
};

/// How far the player's part of the coming tick has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Phase {
    NotHeard,
    Heard,
    WaveStarting,
}

/// The wait for the next wave.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Countdown {
    /// From when the wave can be called.
    from: Ticks,
    pub due: Ticks,
}

impl Countdown {
    const NONE: Self = Self { from: Ticks::NEVER, due: Ticks::NEVER };
}

#[derive(Clone, Debug)]
pub struct World {
    pub(in crate::sim) battle: Battle,
    pub(in crate::sim) defence: Arc<Defence>,
    pub(in crate::sim) purse: Purse,
    pub(in crate::sim) countdown: Countdown,
    /// To enemies, over the whole level.
    towers_lost: u32,
    lives_given: u64,
    /// As of the last lives that were given.
    deepest_loss: u64,
    phase: Phase,
    /// Paid for, and yet to be reported.
    ended: VecDeque<Tally>,
    is_over: bool,
    runs_every_tick: bool,
}

impl World {
    /// At the start of the first wave's delay. `seed` decides all that is left to chance.
    pub fn new(compiled: &CompiledLevel, seed: u64) -> Self {
        Self::with_battle(compiled, Battle { dice: Dice(seed), ..Battle::default() })
    }

    fn with_battle(compiled: &CompiledLevel, mut battle: Battle) -> Self {
        battle.muster(compiled);
        Self {
            battle,
            lives_given: 0,
            deepest_loss: 0,
            defence: Defence::new(compiled).into(),
            towers_lost: 0,
            purse: Purse::new(compiled.terms.gold),
            countdown: Countdown { due: compiled.terms.delays[0], ..Countdown::NONE },
            phase: Phase::NotHeard,
            ended: VecDeque::new(),
            is_over: false,
            runs_every_tick: false,
        }
    }

    /// The same world, but one that sleeps through no tick: the oracle that tests hold the fast engine to.
    pub fn running_every_tick(self) -> Self {
        Self { runs_every_tick: true, ..self }
    }

    /// The tick that is run next.
    pub fn now(&self) -> Ticks {
        self.battle.now
    }

    /// The first tick for which the player can still be woken.
    pub fn next_turn(&self) -> Ticks {
        self.now() + Ticks((self.phase != Phase::NotHeard).into())
    }

    pub fn gold(&self) -> Gold {
        self.purse.gold
    }

    /// The start gold and all that has been paid since, but for refunds.
    pub fn earned(&self) -> Gold {
        self.purse.earned
    }

    /// By towers. The time that a fight takes to work out goes by it.
    pub fn shots_fired(&self) -> u64 {
        self.battle.shots_fired
    }

    pub fn leaks(&self) -> u64 {
        self.battle.leaks
    }

    pub fn lives_lost(&self) -> u64 {
        self.battle.lives_lost
    }

    /// The lives that waves have given.
    pub fn lives_given(&self) -> u64 {
        self.lives_given
    }

    /// The most that it has ever been below the lives it started with. A player with no more than these has lost.
    pub fn deepest_loss(&self) -> u64 {
        self.deepest_loss.max(self.lives_lost().saturating_sub(self.lives_given))
    }

    /// In the order they fire in.
    pub fn towers(&self) -> &[Placed] {
        &self.defence.towers
    }

    pub fn tower_at(&self, at: Point) -> Option<TowerKind> {
        self.towers().iter().find(|tower| tower.at == at).map(|tower| tower.kind)
    }

    /// The roads as the towers leave them.
    pub fn routes(&self) -> &Routes {
        &self.defence.routes
    }

    /// Those that these towers would leave in another level with the same map, if that is a maze.
    pub fn routes_under(&self, compiled: &CompiledLevel) -> Option<Routes> {
        Routes::new(&compiled.paths, Some(&mut self.maze(compiled)?.router())).ok()
    }

    /// Heroes and reinforcements included, and those who are away.
    pub fn soldiers(&self) -> &[Soldier] {
        &self.battle.troops.soldiers
    }

    pub fn hero(&self, hero: HeroKind) -> &Soldier {
        &self.soldiers()[hero.0]
    }

    pub fn spell_ready_at(&self, spell: SpellKind) -> Ticks {
        self.battle.troops.spells_ready_at[spell.0]
    }

    pub fn has_room(&self, compiled: &CompiledLevel) -> bool {
        self.towers().len() < compiled.terms.tower_limit
    }

    pub fn waves_started(&self) -> usize {
        self.battle.waves.started
    }

    /// The one that started last, or the first.
    pub fn wave(&self) -> usize {
        self.waves_started().saturating_sub(1)
    }

    /// What the waves that are under way have done so far, oldest first.
    pub fn under_way(&self) -> impl DoubleEndedIterator<Item = &Tally> {
        self.battle.waves.active.iter().map(|own| &own.tally)
    }

    /// `None` unless the wave is under way.
    pub fn tally(&self, wave: usize) -> Option<&Tally> {
        self.battle.waves.find(wave).map(|index| &self.battle.waves.active[index].tally)
    }

    /// When the next wave is due, if that is known yet.
    pub fn next_start(&self) -> Option<Ticks> {
        Some(self.countdown.due).filter(|&due| due < Ticks::NEVER)
    }

    /// The first tick at which the next wave can be called, if that is known yet and the level allows it.
    pub fn callable_from(&self, compiled: &CompiledLevel) -> Option<Ticks> {
        Some(self.countdown.from).filter(|&from| from < self.countdown.due && compiled.terms.early_bonus.is_some())
    }

    /// What calling the next wave now would pay, if it can be called.
    pub fn call_bonus(&self, compiled: &CompiledLevel) -> Option<Gold> {
        let is_callable = self.callable_from(compiled)? <= self.now() && self.now() < self.countdown.due;
        let rate = compiled.terms.early_bonus.filter(|_| is_callable)?;
        Some(Gold::from_coins(rate * (self.countdown.due - self.now()).seconds()))
    }

    pub fn is_wave_starting(&self) -> bool {
        self.phase == Phase::WaveStarting
    }

    pub fn may_build(&self, compiled: &CompiledLevel) -> bool {
        self.is_wave_starting() || (compiled.terms.building == BuildTime::AnyTime && !self.is_over)
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Multiplies the HP of those that the latest wave has yet to send.
    pub fn multiply_hp(&mut self, factor: f64) {
        self.battle.waves.active.last_mut().into_iter().for_each(|wave| wave.hp_multiplier = factor);
    }

    /// From here on, all that is left to chance falls as with this seed.
    pub fn take_dice(&mut self, seed: u64) {
        self.battle.dice = Dice(seed);
    }

    /// For a world with a clear field, to go on under other numbers and rules than it has had. The two levels must
    /// have the same rows, and nothing that lingers from one wave to the next.
    pub fn take_rules(&mut self, compiled: &CompiledLevel) {
        let towers = self.towers().to_vec();
        self.defence = Defence::unsurveyed(towers, compiled.routes.clone()).into();
        self.refresh_routes(compiled);
    }

    /// For leaks that another game had while these towers stood: those of their weapons that jam, and could reach
    /// an enemy at the end of a path, have jammed.
    pub fn jam_at_exits(&mut self, compiled: &CompiledLevel, stood: &[Placed]) {
        let routes = &self.defence.routes;
        let body = compiled.enemies.iter().map(|enemy| enemy.radius).max().unwrap_or_default();
        let exits = || (0..routes.paths).map(|path| routes.point_at(routes[RoadIndex(path)].end));
        for (index, tower) in self.defence.towers.iter().enumerate() {
            let weapons = stood.iter().filter(|old| old.at == tower.at).flat_map(|old| compiled.weapons_of(old.kind));
            for (kind, gun) in weapons.zip(self.defence.guns_of(compiled, index)) {
                if compiled[kind].jams && exits().any(|exit| exit.distance(tower.at) <= compiled[kind].range + body) {
                    self.battle.turrets[gun].jam();
                }
            }
        }
    }

    /// For gold that a wave paid, or failed to pay, in another game than ours.
    pub fn correct_gold(&mut self, difference: Gold) {
        self.purse.earn(difference);
    }
}
