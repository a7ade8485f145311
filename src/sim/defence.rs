//! The towers that stand during a wave.

use std::ops::Range;

use super::cover::{Stretch, add_stretches};
use super::{Arena, Distance, Hp, Point, RoadIndex, TowerKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placed {
    pub kind: TowerKind,
    pub at: Point,
}

/// A tower that has a reason to fire.
#[derive(Clone, Debug)]
pub(super) struct Gun {
    /// Its index in [`Defence::towers`].
    pub tower: usize,
    pub kind: TowerKind,
    pub at: Point,
    pub range: Distance,
    /// With its neighbours' boosts.
    pub damage: Hp,
    /// The least that an enemy walks, on any road, before it is in range.
    pub lead: Distance,
    stretches: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Defence {
    towers: Vec<Placed>,
    pub(super) guns: Vec<Gun>,
    stretches: Vec<Stretch>,
}

impl Defence {
    /// `towers` is in the order they were built, which is the order they fire in.
    pub fn new(arena: &Arena, towers: Vec<Placed>) -> Self {
        let (mut guns, mut stretches) = (Vec::with_capacity(towers.len()), Vec::new());
        for (tower, &Placed { kind, at }) in towers.iter().enumerate() {
            let stats = &arena[kind];
            if stats.damage > Hp::ZERO || stats.has_effect() {
                let first = stretches.len();
                add_stretches(arena, at, stats.range, &mut stretches);
                let walks = stretches[first..].iter().map(|own| own.first - arena[RoadIndex::of(own.first)].start);
                let lead = walks.min().unwrap_or(Stretch::BEYOND.first);
                let damage = boosted_damage(arena, &towers, tower);
                guns.push(Gun { tower, kind, at, range: stats.range, damage, lead, stretches: first..stretches.len() });
            }
        }
        Self { towers, guns, stretches }
    }

    pub fn towers(&self) -> &[Placed] {
        &self.towers
    }

    #[inline]
    pub(super) fn stretches(&self, gun: &Gun) -> &[Stretch] {
        &self.stretches[gun.stretches.clone()]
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
