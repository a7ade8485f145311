//! A world as it is drawn.

use std::collections::VecDeque;

use crate::model::Spot;
use crate::sim::field::firing::Actor;
use crate::sim::field::statuses::Statuses;
use crate::sim::{
    CompiledLevel, EnemyKind, Event, Hp, Observer, Placed, Soldier, StatusKind, Ticks, TowerKind, World, ZoneKind,
};

/// The events that are young enough to be still drawn.
#[derive(Clone, Debug, Default)]
pub struct Recent(VecDeque<(Ticks, Event)>);

impl Recent {
    pub const SPAN: Ticks = Ticks(45);
}

impl Observer for Recent {
    fn see(&mut self, now: Ticks, event: impl FnOnce() -> Event) {
        while self.0.front().is_some_and(|(tick, _)| now - *tick > Self::SPAN) {
            self.0.pop_front();
        }
        self.0.push_back((now, event()));
    }
}

/// The field at the end of the last tick that was run.
pub struct Scene<'a> {
    pub world: &'a World,
    pub enemies: Vec<SceneEnemy>,
    pub towers: Vec<SceneTower>,
    /// Those who are on the field.
    pub soldiers: Vec<SceneSoldier<'a>>,
    pub shots: Vec<SceneShot>,
    pub zones: Vec<SceneZone>,
    /// The spells that are about to land, each with how far it has got, from 0 to 1.
    pub casts: Vec<(Placed, f64)>,
    /// The towers that are winding up, each with its target and how far it has got, from 0 to 1.
    pub aims: Vec<(Placed, Spot, f64)>,
    /// Each with its age.
    pub events: Vec<(Ticks, Event)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SceneEnemy {
    pub kind: EnemyKind,
    pub at: Spot,
    /// Shares of its full HP.
    pub hp: f64,
    pub shield: f64,
    pub slowed: bool,
    pub stunned: bool,
    pub burning: bool,
    pub hidden: bool,
    pub statuses: Vec<StatusKind>,
    /// A place among the scene's soldiers.
    pub holder: Option<usize>,
}

pub struct SceneTower {
    pub tower: Placed,
    /// A share of its durability.
    pub health: f64,
    pub disabled: bool,
    pub statuses: Vec<StatusKind>,
    /// In tiles, with its statuses.
    pub range: f64,
}

pub struct SceneZone {
    pub kind: ZoneKind,
    pub at: Spot,
    /// The weapon that left it, unless an enemy did.
    pub maker: Option<TowerKind>,
}

pub struct SceneSoldier<'a> {
    pub soldier: &'a Soldier,
    pub at: Spot,
    /// A share of its full HP.
    pub hp: f64,
    pub disabled: bool,
    pub statuses: Vec<StatusKind>,
}

pub struct SceneShot {
    pub tower: Placed,
    pub to: Spot,
    /// From 0 to 1.
    pub flown: f64,
    /// It bursts at a mark on the ground.
    pub is_lobbed: bool,
}

impl<'a> Scene<'a> {
    pub fn of(compiled: &CompiledLevel, world: &'a World, recent: &Recent) -> Self {
        let battle = &world.battle;
        let now = world.now() - Ticks::ONE;
        let position = |id: usize| Spot::from(battle.bodies[id].position(world.routes(), now));
        let listed = |statuses: Option<&Statuses>| {
            Vec::from_iter(
                statuses
                    .into_iter()
                    .flat_map(|statuses| statuses.at(compiled, world.now()))
                    .map(|(held, _)| held.status),
            )
        };
        let guns = || world.defence.coverage(compiled).guns.iter().zip(&battle.turrets);
        let present = world.soldiers().iter().filter(|soldier| soldier.is_present(world.now()));
        let soldiers = Vec::from_iter(present.map(|soldier| SceneSoldier {
            soldier,
            at: soldier.position(world.now()).into(),
            hp: soldier.hp_at(&compiled[soldier.troop], now).points() / compiled[soldier.troop].hp.points(),
            disabled: soldier.disabled_until > now,
            statuses: listed(battle.defender_statuses.get(&Actor::Soldier(soldier.id))),
        }));
        let towers = guns().filter(|(gun, _)| gun.is_main).map(|(gun, turret)| SceneTower {
            tower: gun.placed(),
            health: 1.0 - turret.wear.points() / compiled[gun.kind].durability.max(Hp(1)).points(),
            disabled: turret.is_jammed || turret.disabled_until > world.now(),
            statuses: [listed(gun.standing.as_deref()), listed(battle.defender_statuses.get(&Actor::Tower(gun.at)))]
                .concat(),
            range: battle.arms(compiled, gun).range.tiles(),
        });
        let zones = battle.zones.patches().map(|patch| SceneZone {
            kind: patch.kind,
            at: patch.at.into(),
            maker: patch.wielder.map(|wielder| wielder.weapon.kind),
        });
        let casts = battle.troops.casts.iter().map(|cast| {
            (cast.by.weapon, (world.now() - cast.fired).seconds() / (cast.lands - cast.fired).max(Ticks::ONE).seconds())
        });
        let enemies = battle.field.iter().map(|&id| {
            let body = &battle.bodies[id];
            let share = |amount: Hp| amount.points() / body.max_hp.points();
            SceneEnemy {
                kind: body.kind,
                at: position(id),
                hp: share(body.hp_at(now)),
                shield: share(body.shield),
                slowed: body
                    .statuses
                    .at(compiled, world.now())
                    .any(|(held, status)| status.row.speed < 1.0 && !held.cannot_slow),
                stunned: body.stunned_until > now,
                burning: body.is_burning(now),
                hidden: body.class.is_hidden(),
                statuses: listed(Some(&body.statuses)),
                holder: body.holder.and_then(|id| soldiers.binary_search_by_key(&id, |own| own.soldier.id).ok()),
            }
        });
        let shots = battle.shots.iter().chain(battle.bolts.iter().map(|bolt| &bolt.shot)).map(|shot| SceneShot {
            tower: shot.by.weapon,
            to: shot.aimed_at.map_or_else(|| position(shot.target), Spot::from),
            flown: (now - shot.fired).seconds() / (shot.lands - shot.fired).seconds(),
            is_lobbed: shot.aimed_at.is_some() && !compiled[shot.by.weapon.kind].collides,
        });
        let aims = guns().filter_map(|(gun, turret)| {
            let (tower, stats) = (gun.placed(), &compiled[gun.kind]);
            let target = turret.lock.filter(|&id| turret.is_winding_up && battle.bodies[id].alive)?;
            let left = (turret.ready_at - now).seconds()
                / stats.wind_up.max(stats.turn_time.scaled(0.5)).max(Ticks::ONE).seconds();
            Some((tower, position(target), 1.0 - left.min(1.0)))
        });
        let events = recent.0.iter().map(|&(tick, event)| (now - tick, event)).filter(|own| own.0 <= Recent::SPAN);
        Self {
            world,
            enemies: enemies.collect(),
            towers: towers.collect(),
            soldiers,
            shots: shots.collect(),
            zones: zones.collect(),
            casts: casts.collect(),
            aims: aims.collect(),
            events: events.collect(),
        }
    }
}
