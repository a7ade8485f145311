//! The enemies of a world, as a player sees them.

use crate::sim::{CompiledLevel, Distance, EnemyKind, Hp, Point, Ticks, TowerStats, World};

#[derive(Clone, Copy, Debug)]
pub struct SeenEnemy {
    pub kind: EnemyKind,
    pub at: Point,
    /// Its place on the roads' axis.
    pub along: Distance,
    pub to_go: Distance,
    /// What it walks in a tick, as things are.
    pub step: Distance,
    pub health: Hp,
    pub is_held: bool,
    pub is_hidden: bool,
}

impl SeenEnemy {
    pub fn can_be_chosen_by(&self, compiled: &CompiledLevel, weapon: &TowerStats) -> bool {
        weapon.hits.reaches(compiled[self.kind].flying) && (weapon.detects || !self.is_hidden)
    }
}

impl World {
    /// The enemies on the field, in the order they entered.
    pub fn enemies_seen(&self) -> impl Iterator<Item = SeenEnemy> {
        let now = self.now() - Ticks::ONE;
        self.battle.field.iter().map(|&id| &self.battle.bodies[id]).map(move |body| SeenEnemy {
            kind: body.kind,
            at: body.position(self.routes(), now),
            along: body.along_at(now),
            to_go: body.road_end - body.along_at(now),
            step: body.step_after(now),
            health: body.hp_at(now) + body.shield,
            is_held: body.holder.is_some(),
            is_hidden: body.class.is_hidden(),
        })
    }
}
