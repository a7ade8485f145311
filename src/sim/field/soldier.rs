//! Those who fight on foot for the player, and how they come, move and go. Only commands call for any of that.
//!
//! As with enemies, walking, healing and returning are closed forms, so a soldier needs no tick of its own for them.

use super::battle::Battle;
use super::defenders::Reload;
use super::enemy::EnemyIndex;
use super::firing::{Actor, Wielder};
use super::weapons::Shot;
use crate::model::Spot;
use crate::sim::dice::Dice;
use crate::sim::{
    CompiledLevel, Distance, HeroKind, Hp, Placed, Point, Routes, Source, SpellKind, Ticks, TroopKind, TroopStats,
};

/// Soldiers act in this order: heroes, then those of towers, then reinforcements, each in the order they came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SoldierId(u32);

impl SoldierId {
    const FIRST_REINFORCEMENT: u32 = 1 << 31;

    /// What its rolls depend on.
    pub(in crate::sim) fn dice_key(self) -> u64 {
        self.0.into()
    }
}

#[derive(Clone, Debug)]
pub struct Soldier {
    pub id: SoldierId,
    pub source: Source,
    pub troop: TroopKind,
    /// Its place among those that came with it.
    pub place: u32,
    /// Where it stands, or is going.
    pub post: Point,
    /// The player chose the post, so it does not follow a maze's route.
    pub is_rallied: bool,
    /// Its walk to the post.
    from: Point,
    sets_out: Ticks,
    arrives: Ticks,
    /// It is on the field from the one tick until the other.
    pub back_at: Ticks,
    pub leaves_at: Ticks,
    pub disabled_until: Ticks,
    pub(in crate::sim) ready_at: Ticks,
    pub(super) reload: Reload,
    pub holding: u32,
    /// As of `heals_from`.
    hp: Hp,
    /// The least that it has had in this life.
    least_hp: Hp,
    heals_from: Ticks,
}

impl Soldier {
    /// How long after it last fought it starts to heal.
    const REST: Ticks = Ticks(60);

    pub fn is_present(&self, now: Ticks) -> bool {
        (self.back_at..self.leaves_at).contains(&now)
    }

    pub fn is_walking(&self, now: Ticks) -> bool {
        now < self.arrives
    }

    /// It neither holds nor strikes before this.
    pub(in crate::sim) fn able_from(&self) -> Ticks {
        self.arrives.max(self.disabled_until)
    }

    pub fn position(&self, now: Ticks) -> Point {
        if !self.is_walking(now) {
            return self.post;
        }
        let (walked, all) = ((now - self.sets_out).0.max(0), (self.arrives - self.sets_out).0.max(1));
        let part = |from: Distance, to: Distance| from + Distance((to - from).0 * walked / all);
        Point { x: part(self.from.x, self.post.x), y: part(self.from.y, self.post.y) }
    }

    pub fn hp_at(&self, troop: &TroopStats, now: Ticks) -> Hp {
        let rested = (now - self.heals_from).max(Ticks::ZERO);
        Hp(self.hp.0.saturating_add(troop.regen.0.saturating_mul(rested.0))).min(troop.hp)
    }

    /// It has struck, been struck, or changed how many it holds.
    pub(in crate::sim) fn fight(&mut self, troop: &TroopStats, now: Ticks) {
        self.hp = self.hp_at(troop, now);
        self.heals_from = if self.holding > 0 { Ticks::NEVER } else { now + Self::REST };
    }

    /// Gives the least HP that it had had, and what it has now.
    pub(super) fn wound(&mut self, troop: &TroopStats, now: Ticks, damage: Hp) -> [Hp; 2] {
        self.fight(troop, now);
        self.hp -= (damage - troop.armour).max(Hp::ZERO);
        let least = self.least_hp.min(self.hp);
        [std::mem::replace(&mut self.least_hp, least), self.hp]
    }

    pub(super) fn mend(&mut self, troop: &TroopStats, amount: Hp) {
        self.hp = (self.hp + amount).min(troop.hp);
    }

    /// It comes back whole: a hero at its post, a tower's soldier from the tower, and a reinforcement never.
    pub(in crate::sim) fn fall(&mut self, troop: &TroopStats, now: Ticks) {
        (self.hp, self.least_hp) = (troop.hp, troop.hp);
        self.disabled_until = Ticks::ZERO;
        self.back_at = now + troop.respawn;
        self.walk(troop, now, self.post);
        if let Source::Spell(_) = self.source {
            self.leaves_at = now;
        }
    }

    fn walk(&mut self, troop: &TroopStats, now: Ticks, to: Point) {
        self.from = match self.source {
            _ if self.is_present(now) => self.position(now),
            Source::Tower(site) => site,
            Source::Hero(_) | Source::Spell(_) => to,
        };
        self.post = to;
        self.sets_out = now.max(self.back_at);
        self.arrives = self.sets_out + Ticks::to_cover(self.from.distance(to).0, troop.step.0);
    }
}

impl Placed {
    /// Where its soldiers stand unless they are told otherwise: as near to a road as its range lets them.
    pub fn usual_post(self, compiled: &CompiledLevel, routes: &Routes) -> Point {
        let (site, road) = (Spot::from(self.at), Spot::from(routes.point_at(routes.nearest(0..routes.paths, self.at))));
        let share = (compiled[self.kind].range.tiles() / site.distance(road).max(f64::MIN_POSITIVE)).min(1.0);
        Spot { x: site.x + (road.x - site.x) * share, y: site.y + (road.y - site.y) * share }.into()
    }

    pub fn can_rally(self, compiled: &CompiledLevel, to: Point) -> bool {
        self.at.is_within(compiled[self.kind].range + Distance::from_tiles(Spot::ROUNDING), to)
    }
}

/// The part of a battle that is fought on foot or with spells.
#[derive(Clone, Debug, Default)]
pub struct Troops {
    /// Sorted by id, so each hero has its own place.
    pub soldiers: Vec<Soldier>,
    /// How many ids have been given: to others, and to reinforcements.
    enlisted: [u32; 2],
    /// The spells that have yet to land.
    pub casts: Vec<Shot>,
    /// By spell.
    pub spells_ready_at: Vec<Ticks>,
    /// Who has let go of whom, since an engine last looked.
    pub released: Vec<(SoldierId, EnemyIndex)>,
}

impl Troops {
    /// For one that is there.
    pub fn index_of(&self, id: SoldierId) -> usize {
        self.soldiers.partition_point(|soldier| soldier.id < id)
    }

    pub fn find(&self, id: SoldierId) -> Option<usize> {
        self.soldiers.binary_search_by_key(&id, |soldier| soldier.id).ok()
    }
}

impl Battle {
    /// At the start of a level.
    pub fn muster(&mut self, compiled: &CompiledLevel) {
        self.troops.spells_ready_at = vec![Ticks::ZERO; compiled.spells.len()];
        for (index, hero) in compiled.heroes.iter().enumerate() {
            self.enlist(compiled, Source::Hero(HeroKind(index)), hero.troop, hero.start, Ticks::ZERO..Ticks::NEVER);
        }
    }

    fn enlist(
        &mut self,
        compiled: &CompiledLevel,
        source: Source,
        troop: TroopKind,
        post: Point,
        stay: std::ops::Range<Ticks>,
    ) {
        let is_reinforcement = matches!(source, Source::Spell(_));
        for place in 0..compiled[troop].count {
            let count = &mut self.troops.enlisted[usize::from(is_reinforcement)];
            let id = SoldierId(*count + u32::from(is_reinforcement) * SoldierId::FIRST_REINFORCEMENT);
            *count += 1;
            let soldier = Soldier {
                id,
                source,
                troop,
                place,
                post,
                is_rallied: false,
                from: post,
                sets_out: stay.start,
                arrives: stay.start,
                back_at: stay.start,
                leaves_at: stay.end,
                disabled_until: Ticks::ZERO,
                ready_at: Ticks::ZERO,
                reload: Reload::default(),
                holding: 0,
                hp: compiled[troop].hp,
                least_hp: compiled[troop].hp,
                heals_from: Ticks::ZERO,
            };
            self.troops.soldiers.insert(self.troops.index_of(id), soldier);
            self.timers.start_with_spawn(
                compiled,
                Actor::Soldier(id),
                &compiled[compiled[troop].weapon].abilities,
                stay.start,
            );
        }
    }

    fn discharge(&mut self, goes: impl Fn(&Soldier) -> bool) {
        for soldier in Vec::from_iter(self.troops.soldiers.extract_if(.., |soldier| goes(soldier))) {
            self.forget_actor(Actor::Soldier(soldier.id));
        }
    }

    pub(in crate::sim) fn squad(&self, source: Source) -> impl Iterator<Item = &Soldier> {
        self.troops.soldiers.iter().filter(move |soldier| soldier.source == source)
    }

    /// A new tower's soldiers walk out of it. An upgrade's take the place of the old ones, whole.
    pub(in crate::sim) fn field_soldiers(&mut self, compiled: &CompiledLevel, routes: &Routes, tower: Placed) {
        let source = Source::Tower(tower.at);
        let old = self.squad(source).next().map(|old| (old.post, old.is_rallied));
        self.dismiss(compiled, source);
        let Some(troop) = compiled[tower.kind].troop else { return };
        self.enlist(compiled, source, troop, old.map_or(tower.at, |old| old.0), self.now..Ticks::NEVER);
        let rally = old.filter(|&(post, is_rallied)| is_rallied && tower.can_rally(compiled, post)).map(|old| old.0);
        self.send(compiled, source, rally.unwrap_or_else(|| tower.usual_post(compiled, routes)), rally.is_some());
    }

    pub(in crate::sim) fn dismiss(&mut self, compiled: &CompiledLevel, source: Source) {
        for index in 0..self.troops.soldiers.len() {
            if self.troops.soldiers[index].source == source {
                self.release_all(compiled, index, self.now - Ticks::ONE);
            }
        }
        self.discharge(|soldier| soldier.source == source);
    }

    /// Those who leave their post let go of whom they hold. With no enemy on the field, they are there at once.
    pub(in crate::sim) fn send(&mut self, compiled: &CompiledLevel, source: Source, to: Point, is_rallied: bool) {
        for index in 0..self.troops.soldiers.len() {
            if self.troops.soldiers[index].source != source {
                continue;
            }
            if self.troops.soldiers[index].post != to {
                self.release_all(compiled, index, self.now - Ticks::ONE);
                let soldier = &mut self.troops.soldiers[index];
                soldier.walk(&compiled[soldier.troop], self.now, to);
            }
            let soldier = &mut self.troops.soldiers[index];
            soldier.is_rallied = is_rallied;
            if self.field.is_empty() {
                soldier.arrives = soldier.sets_out;
            }
        }
    }

    pub(in crate::sim) fn cast(&mut self, compiled: &CompiledLevel, spell: SpellKind, at: Point) {
        let (now, stats) = (self.now, &compiled[spell]);
        let (weapon, lands) = (&compiled[stats.weapon], now + stats.delay);
        self.troops.spells_ready_at[spell.0] = now + weapon.interval.ticks();
        self.discharge(|soldier| soldier.leaves_at < now);
        if let Some(troop) = stats.troop {
            self.enlist(compiled, Source::Spell(spell), troop, at, lands..lands + stats.lasts);
        }
        self.troops.casts.extend(weapon.fires().then_some(Shot {
            by: Wielder { weapon: Placed { kind: stats.weapon, at }, soldier: None },
            damage: weapon.damage,
            range: weapon.range,
            // A blast has no target.
            target: usize::MAX,
            aimed_at: Some(at),
            fired: now,
            lands,
            streak: 0,
            dice: Dice(!self.dice.0).with(spell.0 as u64).with(now.0 as u64),
        }));
    }
}
