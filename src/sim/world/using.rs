//! The abilities that fire when the player chooses.

use crate::model::Trigger;
use crate::sim::field::firing::Actor;
use crate::sim::{AbilityKind, CompiledLevel, Point, Refusal, Source, Ticks, TowerKind, World};

/// One ability of one tower or soldier.
#[derive(Clone, Copy, Debug)]
pub struct Usable {
    owner: Actor,
    pub ability: AbilityKind,
    pub weapon: TowerKind,
    pub at: Point,
    pub ready_at: Ticks,
}

impl World {
    /// All on the field that have such an ability.
    pub fn users(&self, compiled: &CompiledLevel) -> Vec<Source> {
        let towers =
            self.towers().iter().filter(|tower| compiled.can_be_used(tower.kind)).map(|tower| Source::Tower(tower.at));
        let mut users = Vec::from_iter(towers);
        for soldier in self
            .soldiers()
            .iter()
            .filter(|soldier| compiled[compiled[soldier.troop].weapon].abilities.has(Trigger::Use))
        {
            users.extend((!users.contains(&soldier.source)).then_some(soldier.source));
        }
        users
    }

    /// Those of a tower and its soldiers, of a hero, or of a spell's soldiers.
    pub fn usable(&self, compiled: &CompiledLevel, source: Source) -> Vec<Usable> {
        let (battle, now) = (&self.battle, self.now());
        let tower = self.towers().iter().enumerate().filter(|(_, tower)| source == Source::Tower(tower.at));
        let weapons = tower.flat_map(|(index, tower)| {
            let able_from = battle.turrets[self.defence.guns_of(compiled, index).start].disabled_until;
            compiled.weapons_of(tower.kind).map(move |kind| (Actor::Tower(tower.at), kind, tower.at, able_from))
        });
        let soldiers = battle.squad(source).filter(|soldier| now < soldier.leaves_at).map(|soldier| {
            let able_from = soldier.back_at.max(soldier.disabled_until);
            (Actor::Soldier(soldier.id), compiled[soldier.troop].weapon, soldier.position(now), able_from)
        });
        let all = weapons.chain(soldiers).flat_map(|(owner, weapon, at, able_from)| {
            compiled[weapon].abilities.on(Trigger::Use).map(move |ability| {
                let cooling = battle.cooldowns.iter().find(|&&(other, kind, _)| (other, kind) == (owner, ability));
                Usable {
                    owner,
                    ability,
                    weapon,
                    at,
                    ready_at: cooling.map_or(able_from, |&(.., until)| until.max(able_from)),
                }
            })
        });
        all.collect()
    }

    /// Those that could be used now, or why there are none.
    pub fn ready_to_use(&self, compiled: &CompiledLevel, source: Source) -> Result<Vec<Usable>, Refusal> {
        let mut usable = self.usable(compiled, source);
        if usable.is_empty() {
            return Err(Refusal::NothingToUse);
        } else if self.under_way().next().is_none() {
            return Err(Refusal::NoWave);
        }
        usable.retain(|usable| usable.ready_at <= self.now());
        if usable.is_empty() { Err(Refusal::NotReady) } else { Ok(usable) }
    }

    pub(super) fn use_abilities(&mut self, compiled: &CompiledLevel, source: Source) -> Result<(), Refusal> {
        let now = self.now();
        for Usable { owner, ability, .. } in self.ready_to_use(compiled, source)? {
            self.battle.cooldowns.retain(|&(.., until)| until > now);
            self.battle.cooldowns.push((owner, ability, now + compiled[ability].interval.ticks().max(Ticks::ONE)));
            self.battle.timers.set_once(owner, ability, now);
        }
        Ok(())
    }
}
