//! The towers that stand, with what each one covers.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::cover::{Stretch, add_stretches};
use super::dice::Dice;
use super::{Arena, Distance, Hp, Point, RoadIndex, Routes, TowerKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placed {
    pub kind: TowerKind,
    pub at: Point,
}

/// What the engines know of one tower.
#[derive(Clone, Debug)]
pub(super) struct Gun {
    pub kind: TowerKind,
    pub at: Point,
    pub range: Distance,
    pub min_range: Distance,
    pub fires: bool,
    /// With its neighbours' boosts.
    pub damage: Hp,
    /// The least that an enemy walks, on any road, before it is in range.
    pub lead: Distance,
    /// What its rolls depend on: its site, which other purchases leave alone.
    pub dice_key: u64,
    stretches: Range<usize>,
}

impl Gun {
    #[inline]
    pub fn placed(&self) -> Placed {
        Placed { kind: self.kind, at: self.at }
    }

    /// Both boundaries are included.
    #[inline]
    pub fn reaches(&self, point: Point) -> bool {
        let squared = self.at.squared_distance(point);
        squared <= self.range.0 * self.range.0 && squared >= self.min_range.0 * self.min_range.0
    }
}

/// In the order they were built, which is the order they fire in.
#[derive(Clone, Debug)]
pub(super) struct Defence {
    pub towers: Vec<Placed>,
    /// The roads as these towers leave them.
    pub routes: Arc<Routes>,
    /// After the routes change, it is worked out anew only once a fight needs it.
    coverage: OnceLock<Coverage>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Coverage {
    /// By tower.
    pub guns: Vec<Gun>,
    /// Those of towers that have gone stay, unused.
    stretches: Vec<Stretch>,
}

impl Defence {
    pub fn new(arena: &Arena) -> Self {
        Self { towers: Vec::new(), routes: arena.routes.clone(), coverage: Coverage::default().into() }
    }

    /// Puts a tower in the place of another, or after the last.
    pub fn put(&mut self, arena: &Arena, index: usize, tower: Placed) {
        let replaced = index..self.towers.len().min(index + 1);
        let was_booster = self.towers.splice(replaced.clone(), [tower]).any(|old| arena[old.kind].boosts());
        let Some(coverage) = self.coverage.get_mut() else { return };
        let gun = coverage.survey(arena, &self.routes, &self.towers, index);
        coverage.guns.splice(replaced, [gun]);
        if was_booster || arena[tower.kind].boosts() {
            coverage.boost_around(arena, &self.towers, tower.at);
        }
    }

    pub fn remove(&mut self, arena: &Arena, index: usize) -> Placed {
        let tower = self.towers.remove(index);
        if let Some(coverage) = self.coverage.get_mut() {
            coverage.guns.remove(index);
            if arena[tower.kind].boosts() {
                coverage.boost_around(arena, &self.towers, tower.at);
            }
        }
        tower
    }

    pub fn set_routes(&mut self, routes: Routes) {
        if routes != *self.routes {
            self.routes = routes.into();
            self.coverage.take();
        }
    }

    pub fn coverage(&self, arena: &Arena) -> &Coverage {
        self.coverage.get_or_init(|| {
            let mut coverage = Coverage::default();
            let guns = (0..self.towers.len()).map(|index| coverage.survey(arena, &self.routes, &self.towers, index));
            Coverage { guns: guns.collect(), ..coverage }
        })
    }
}

impl Coverage {
    #[inline]
    pub fn stretches(&self, gun: &Gun) -> &[Stretch] {
        &self.stretches[gun.stretches.clone()]
    }

    fn survey(&mut self, arena: &Arena, routes: &Routes, towers: &[Placed], index: usize) -> Gun {
        let Placed { kind, at } = towers[index];
        let stats = &arena[kind];
        let first = self.stretches.len();
        if stats.fires() {
            add_stretches(routes, at, stats.range, &mut self.stretches);
        }
        if stats.min_range > Distance::ZERO {
            self.stretches[first..].iter_mut().for_each(Stretch::doubt);
        }
        let walks = self.stretches[first..].iter().map(|own| own.first - routes[RoadIndex::of(own.first)].start);
        Gun {
            kind,
            at,
            range: stats.range,
            min_range: stats.min_range,
            fires: stats.fires(),
            damage: boosted_damage(arena, towers, index),
            lead: walks.min().unwrap_or(Stretch::BEYOND.first),
            dice_key: Dice(at.x.0 as u64).with(at.y.0 as u64).0,
            stretches: first..self.stretches.len(),
        }
    }

    /// A booster has come or gone there.
    fn boost_around(&mut self, arena: &Arena, towers: &[Placed], site: Point) {
        let furthest = arena.towers.iter().filter(|own| own.boosts()).map(|own| own.range).max().unwrap_or_default();
        for (index, gun) in self.guns.iter_mut().enumerate().filter(|(_, gun)| site.is_within(furthest, gun.at)) {
            gun.damage = boosted_damage(arena, towers, index);
        }
    }
}

/// A tower that deals no damage gains none from a boost.
fn boosted_damage(arena: &Arena, towers: &[Placed], own: usize) -> Hp {
    let (mut damage, mut factor) = (arena[towers[own].kind].damage, 1.0);
    if damage == Hp::ZERO {
        return damage;
    }
    for (index, other) in towers.iter().enumerate() {
        let booster = &arena[other.kind];
        if index != own && other.at.is_within(booster.range, towers[own].at) {
            damage += booster.boost_flat;
            factor += booster.boost;
        }
    }
    damage.scaled(factor)
}
