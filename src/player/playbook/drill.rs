//! A practice fight against a short file of one enemy, and what is seen in it.

use crate::sim::{
    CompiledLevel, EnemyKind, Event, Gold, Leaks, Lineup, Observer, Placed, Practice, RoadIndex, Script, Squad, Ticks,
    TowerKind,
};

/// Packs are told apart by powers of this in their HP scale, within these bounds.
const TOUGHNESS_STEP: f64 = 3.0;
const TOUGHNESS: [i32; 2] = [-3, 10];
/// The seconds between two enemies of a pack, and for how many seconds they may keep coming.
const GAPS: [f64; 5] = [0.08, 0.25, 0.9, 3.0, 60.0];
const SPANS: [f64; 2] = [7.0, 28.0];
const MOST_ENEMIES: f64 = 40.0;
/// A fight is cut off after this many times what the pack needs to walk the road.
const PATIENCE: f64 = 2.5;
/// Towers that stop more of a drill than this have not shown all that they can do. It is then made so much tougher.
const NEARLY_ALL: f64 = 0.92;
const TOUGHENING: f64 = 2.5;
/// Against this many times their HP, a few towers kill nothing.
const UNKILLABLE: f64 = 1e4;

/// One enemy, about as tough, as closely spaced and for as long as a level sends it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pack {
    pub enemy: EnemyKind,
    toughness: i32,
    gap: usize,
    span: usize,
}

impl Pack {
    /// How many there are of each enemy.
    pub const VARIANTS: usize = (TOUGHNESS[1] - TOUGHNESS[0] + 1) as usize * GAPS.len() * SPANS.len();

    /// The one that is most like these.
    pub fn like(enemy: EnemyKind, hp_scale: f64, gap: Ticks, span: Ticks) -> Self {
        let toughness = (libm::log(hp_scale) / libm::log(TOUGHNESS_STEP)).round() as i32;
        Self { toughness: toughness.clamp(TOUGHNESS[0], TOUGHNESS[1]), ..Self::spaced(enemy, gap, span) }
    }

    /// With the table's HP.
    fn spaced(enemy: EnemyKind, gap: Ticks, span: Ticks) -> Self {
        let nearest = |steps: &[f64], time: Ticks| {
            steps.windows(2).filter(|two| time.seconds().powi(2) > two[0] * two[1]).count()
        };
        Self { enemy, toughness: 0, gap: nearest(&GAPS, gap), span: nearest(&SPANS, span) }
    }

    /// A single one.
    pub fn lone(enemy: EnemyKind, hp_scale: f64) -> Self {
        Self::like(enemy, hp_scale, Ticks::NEVER, Ticks::ZERO)
    }

    /// A short one, as the table has the enemy.
    pub fn usual(compiled: &CompiledLevel, enemy: EnemyKind) -> Self {
        Self::spaced(enemy, compiled[enemy].spacing, Ticks::ZERO)
    }

    /// The short pack on which help against it is measured. It makes no difference how tough that is.
    pub fn for_support(self, compiled: &CompiledLevel) -> Self {
        let gap = if self.gap + 1 == GAPS.len() { Ticks::NEVER } else { compiled[self.enemy].spacing };
        Self::spaced(self.enemy, gap, Ticks::ZERO)
    }

    /// Its place among the packs of all enemies.
    pub fn index(self) -> usize {
        let shape = ((self.toughness - TOUGHNESS[0]) as usize * GAPS.len() + self.gap) * SPANS.len() + self.span;
        self.enemy.0 * Self::VARIANTS + shape
    }

    pub fn count(self) -> u32 {
        (1.0 + SPANS[self.span] / GAPS[self.gap]).min(MOST_ENEMIES) as u32
    }

    pub fn gap(self) -> Ticks {
        Ticks::from_seconds(GAPS[self.gap])
    }

    fn hp_scale(self) -> f64 {
        libm::pow(TOUGHNESS_STEP, self.toughness.into())
    }
}

pub struct Drill<'a> {
    compiled: &'a CompiledLevel,
    script: Script,
    /// Of all that it sends, without the HP scale.
    bulk: f64,
}

impl<'a> Drill<'a> {
    /// So many of the pack come down each of these paths.
    pub fn new(compiled: &'a CompiledLevel, pack: Pack, count: u32, paths: impl Iterator<Item = RoadIndex>) -> Self {
        let squad = Squad { enemy: pack.enemy, count, spacing: Some(pack.gap()), ..Squad::default() };
        let squads = Vec::from_iter(paths.map(|road| Squad { road, start: Some(Ticks::ZERO), ..squad }));
        let lineup = Lineup { squads, hp_scale: pack.hp_scale() };
        let bulk = f64::from(lineup.size()) * compiled[pack.enemy].bulk;
        Self { compiled, script: Script::new(compiled, &[lineup]), bulk }
    }

    /// The share of the health that the towers stop, with its HP multiplied.
    pub fn share_stopped(&self, towers: &Practice, multiplier: f64) -> f64 {
        let mut leaks = Leaks::default();
        towers.fight(self.compiled, &self.script, multiplier, Ticks::NEVER, &mut leaks);
        let through: f64 = leaks.seen.iter().map(|leak| self.compiled[leak.enemy].bulk * leak.health.fraction()).sum();
        (1.0 - through / self.bulk).max(0.0)
    }

    /// All its health, in points.
    pub fn health(&self) -> f64 {
        self.bulk * self.script[0].hp_scale
    }

    /// The health that the towers stop when it is made so tough that some gets through, within these multipliers.
    pub fn most_stopped(&self, towers: &Practice, [mut multiplier, most]: [f64; 2]) -> f64 {
        loop {
            let share = self.share_stopped(towers, multiplier);
            if share < NEARLY_ALL || multiplier * TOUGHENING > most {
                return share * multiplier * self.health();
            }
            multiplier *= TOUGHENING;
        }
    }

    /// What is seen while nothing dies, so that no tower takes a kill from another. `gun` is the kind that is watched.
    pub fn watch(&self, towers: &Practice, gun: TowerKind) -> Seen<'a> {
        let (compiled, wave, routes) = (self.compiled, &self.script[0], towers.world().routes());
        let longest = (0..routes.lanes).map(|road| routes[RoadIndex(road)].length()).max().unwrap_or_default();
        let walk = Ticks::to_cover(longest.0, compiled[wave.squads[0].enemy].step.0) + wave.last_spawn();
        let mut seen = Seen { compiled, gun, damage: 0.0, others_fight: false, earnings: Gold::ZERO };
        let multiplier = (UNKILLABLE / wave.hp_scale).max(1.0);
        towers.fight(compiled, &self.script, multiplier, walk.scaled(PATIENCE), &mut seen);
        seen
    }
}

pub struct Seen<'a> {
    compiled: &'a CompiledLevel,
    gun: TowerKind,
    /// What the watched kind deals.
    pub damage: f64,
    /// Whether anything else strikes at the enemies.
    pub others_fight: bool,
    pub earnings: Gold,
}

impl Observer for Seen<'_> {
    #[inline]
    fn see(&mut self, _: Ticks, event: impl FnOnce() -> Event) {
        let is_gun = |tower: Placed| self.compiled.weapons_of(self.gun).any(|weapon| weapon == tower.kind);
        match event() {
            Event::Hit { tower, damage, .. } if is_gun(tower) => self.damage += damage.points(),
            Event::Hit { tower, .. } | Event::Fired { tower, .. } => self.others_fight |= !is_gun(tower),
            Event::Earned { tower: Some(tower), gold, .. } if !is_gun(tower) => self.earnings += gold,
            _ => {}
        }
    }
}
