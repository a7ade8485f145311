//! Statuses, abilities and zones as a fight needs them. A flat field and its long form come out the same.

use rustc_hash::FxHashMap;
use serde_json::json;

use super::stats::key_of;
use crate::model::effects::{Input, Lands, Linked, Rows, Zone};
use crate::model::{Ability, Choice, EnemyId, Hits, Level, LongForm, Project, Reach, Status, StatusId, Tag, Trigger};
use crate::seed::branch;
use crate::sim::dice::Roll;
use crate::sim::{Distance, EnemyKind, Gold, Hp, Interval, StatusKind, Ticks, TowerKind, ZoneKind};

/// A place among all the level's abilities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AbilityKind(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TagKind(usize);

/// What a status bears on in an enemy, as bits, so that only that is worked out again.
pub mod aspect {
    pub const SPEED: u8 = 1;
    pub const HEALTH: u8 = 2;
    pub const GUARD: u8 = 4;
    pub const STEALTH: u8 = 8;
    /// It multiplies the damage taken, and so also any burn.
    pub const TAKEN: u8 = 16;
}

/// Rates are per tick.
#[derive(Clone, Debug)]
pub struct StatusStats {
    pub row: Status,
    /// A flat field stands for it.
    pub is_shorthand: bool,
    pub duration: Ticks,
    /// The first status that has the same word for its group, or else itself.
    pub(in crate::sim) group: StatusKind,
    /// How much it changes, its burn aside. It decides within a group.
    pub(in crate::sim) strength: f64,
    pub(in crate::sim) aspects: u8,
    pub(in crate::sim) armour: Hp,
    pub(in crate::sim) burn: Hp,
    pub(in crate::sim) regen: Hp,
}

#[derive(Clone, Debug)]
pub struct AbilityStats {
    pub title: String,
    pub when: Trigger,
    pub to: Reach,
    /// Also the cooldown of one that is used.
    pub interval: Interval,
    pub radius: Distance,
    pub(in crate::sim) share: f64,
    pub(in crate::sim) most: usize,
    pub(in crate::sim) tag: Option<TagKind>,
    pub(in crate::sim) hits: Hits,
    pub(in crate::sim) chance: f64,
    /// What its chance is rolled for, so that two of one owner fall apart.
    pub(in crate::sim) roll: u64,
    /// The tower or troop whose it is.
    pub(in crate::sim) weapon: Option<TowerKind>,
    /// The effects on each that it reaches, and those that happen once.
    pub(in crate::sim) on_each: Vec<Linked>,
    pub(in crate::sim) once: Vec<Linked>,
    /// It does nothing unless an enemy is within its radius.
    pub(in crate::sim) needs_enemies: bool,
    /// It does nothing unless an enemy is hurt.
    pub(in crate::sim) only_mends: bool,
    /// The status, if all that it does is to give one, as most do.
    pub(in crate::sim) only_gives: Option<StatusKind>,
    /// It reaches its target and no other, without fail.
    pub(in crate::sim) is_sure_of_target: bool,
}

/// Those of one row.
#[derive(Clone, Debug, Default)]
pub struct Abilities {
    /// By trigger: where its abilities start among the level's.
    starts: [u32; Trigger::ALL.len() + 1],
    /// Stands for what they do, whatever anything is called.
    pub(super) key: Option<u64>,
    pub(super) has_chance: bool,
    /// They can leave something behind when a wave is over, or depend on the time since before it.
    pub lingers: bool,
    pub(super) earns: Gold,
    /// The enemies that they summon or turn one into, each with its number and the ability.
    pub(super) offspring: Vec<Offspring>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Offspring {
    pub enemy: EnemyKind,
    /// `None` for a change of form.
    pub count: Option<u32>,
    pub ability: AbilityKind,
}

impl Abilities {
    #[inline]
    pub fn on(&self, trigger: Trigger) -> impl Iterator<Item = AbilityKind> + use<> {
        (self.starts[trigger as usize]..self.starts[trigger as usize + 1]).map(AbilityKind)
    }

    #[inline]
    pub fn has(&self, trigger: Trigger) -> bool {
        self.starts[trigger as usize] < self.starts[trigger as usize + 1]
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.starts[0] == self.starts[Trigger::ALL.len()]
    }

    /// Whether any of them summons, or changes a form.
    pub fn has_offspring(&self) -> bool {
        !self.offspring.is_empty()
    }
}

#[derive(Clone, Debug)]
pub struct ZoneStats {
    pub radius: Distance,
    pub duration: Ticks,
    pub(in crate::sim) charges: u32,
    pub abilities: Abilities,
}

/// What a row lends to its abilities.
#[derive(Clone, Copy)]
pub(super) struct Bearer {
    /// For one with no radius of its own.
    pub radius: f64,
    pub hits: Hits,
    pub weapon: Option<TowerKind>,
}

/// Gathers those of every row into the level's lists.
pub(super) struct Linker<'a> {
    project: &'a Project,
    enemies: FxHashMap<&'a EnemyId, EnemyKind>,
    named: FxHashMap<&'a StatusId, StatusKind>,
    zones: Vec<&'a Zone>,
    tags: FxHashMap<String, TagKind>,
    groups: FxHashMap<String, StatusKind>,
    /// That of the flat field which is being compiled.
    own_status: Option<StatusKind>,
    pub statuses: Vec<StatusStats>,
    pub abilities: Vec<AbilityStats>,
}

impl Rows for Linker<'_> {
    fn status(&self, id: &StatusId) -> StatusKind {
        self.own_status.unwrap_or_else(|| self.named[id])
    }

    fn enemy(&self, id: &EnemyId) -> EnemyKind {
        self.enemies[id]
    }

    fn zone(&self, zone: &Zone) -> ZoneKind {
        ZoneKind(self.zones.iter().position(|&known| known == zone).expect("the project lists every zone"))
    }
}

impl<'a> Linker<'a> {
    pub fn new(project: &'a Project, level: &'a Level) -> Self {
        let mut linker = Self {
            project,
            enemies: project.enemies.iter().zip(0..).map(|(enemy, row)| (&enemy.id, EnemyKind(row))).collect(),
            named: project.statuses.iter().zip(0..).map(|(status, row)| (&status.id, StatusKind(row))).collect(),
            zones: project.zones(std::slice::from_ref(level)),
            tags: FxHashMap::default(),
            groups: FxHashMap::default(),
            own_status: None,
            statuses: Vec::new(),
            abilities: Vec::new(),
        };
        project.statuses.iter().for_each(|status| _ = linker.add_status(status.clone()));
        linker
    }

    /// What a timer of so many seconds takes in the project's game.
    pub fn timed(&self, seconds: f64) -> f64 {
        self.project.frames.map_or(seconds, |frames| frames.stretch(seconds))
    }

    pub fn tag(&mut self, tag: &Tag) -> TagKind {
        let next = TagKind(self.tags.len());
        *self.tags.entry(tag.word()).or_insert(next)
    }

    fn add_status(&mut self, mut row: Status) -> StatusKind {
        // So that a slow of 0.35 and a speed of 0.65 are one number.
        row.speed = (row.speed * 1e9).round() / 1e9;
        let (kind, idle) = (StatusKind(self.statuses.len() as u32), Status::default());
        let changes = row.changed().filter(|field| field.key != "dot");
        let aspects = [
            (row.speed != 1.0, aspect::SPEED),
            (row.dot > 0.0 || row.regen > 0.0, aspect::HEALTH),
            (row.damage_taken != 1.0, aspect::TAKEN),
            (row.armour != 0.0 || row.damage_taken != 1.0, aspect::GUARD),
            (row.hidden.is_some(), aspect::STEALTH),
        ];
        let stats = StatusStats {
            is_shorthand: self.statuses.len() >= self.project.statuses.len(),
            duration: row.duration.map_or(Ticks::NEVER, |seconds| Ticks::from_seconds(self.timed(seconds))),
            group: if row.group.is_empty() { kind } else { *self.groups.entry(row.group.clone()).or_insert(kind) },
            strength: changes.map(|field| ((field.get)(&row) - (field.get)(&idle)).abs()).sum(),
            aspects: aspects.into_iter().fold(0, |bits, (bears, bit)| if bears { bits | bit } else { bits }),
            armour: Hp::from_points(row.armour),
            burn: Hp::from_points(row.dot / 60.0),
            regen: Hp::from_points(row.regen / 60.0),
            row,
        };
        self.statuses.push(stats);
        kind
    }

    pub fn zones(&mut self) -> Vec<ZoneStats> {
        let zones = self.zones.clone();
        let compile = |zone: &Zone| ZoneStats {
            radius: Distance::from_tiles(zone.radius),
            duration: zone.duration.map_or(Ticks::NEVER, |seconds| Ticks::from_seconds(self.timed(seconds))),
            charges: zone.charges,
            abilities: self.link(
                Vec::new(),
                &zone.abilities,
                Bearer { radius: zone.radius, hits: Hits::Ground, weapon: None },
            ),
        };
        zones.into_iter().map(compile).collect()
    }

    /// The long forms of a row's flat fields come before its own abilities.
    pub fn link(&mut self, mut all: Vec<LongForm>, written: &[Ability], bearer: Bearer) -> Abilities {
        all.extend(written.iter().cloned().map(LongForm::from));
        all.sort_by_key(|form| form.ability.when as usize);
        let first = self.abilities.len();
        let start =
            |trigger: usize| (first + all.partition_point(|form| (form.ability.when as usize) < trigger)) as u32;
        let (mut linked, mut rolls) = (Abilities { starts: std::array::from_fn(start), ..Abilities::default() }, 0);
        for LongForm { mut ability, status } in all {
            self.own_status = status.map(|status| self.add_status(status));
            if ability.to.has_radius() && ability.radius == 0.0 {
                ability.radius = bearer.radius;
            }
            self.note(&ability, bearer, &mut linked);
            let stats = self.compile(&ability, bearer, Roll::Ability as u64 + (rolls << 8));
            self.abilities.push(stats);
            rolls += u64::from(ability.chance < 1.0);
        }
        self.own_status = None;
        linked
    }

    /// What the ability that is about to be added means for its row as a whole.
    fn note(&self, ability: &Ability, bearer: Bearer, row: &mut Abilities) {
        let Ability { when, to, .. } = *ability;
        row.key = Some(branch(row.key.unwrap_or(0), self.key(ability.clone())));
        row.has_chance |= ability.with_inner().any(|inner| inner.chance < 1.0);
        let is_of_a_tower = bearer.weapon.is_some();
        let reaches_towers = matches!(
            (to, is_of_a_tower),
            (Reach::Towers | Reach::Troops, _) | (Reach::Itself, true) | (Reach::Target, false)
        );
        let changes_them = ability.effects().iter().any(|about| about.lands == Lands::OnEach);
        row.lingers |= match when {
            Trigger::Standing | Trigger::WaveEnd => false,
            _ if is_of_a_tower && !when.has_target() => true,
            _ => ability.zone.is_some() || (reaches_towers && changes_them),
        };
        if when == Trigger::WaveEnd {
            row.earns += Gold::from_coins(ability.gold.unwrap_or_default());
        }
        let kind = AbilityKind(self.abilities.len() as u32);
        let spawns = ability
            .spawn
            .iter()
            .flatten()
            .filter(|split| split.count > 0)
            .map(|split| (&split.enemy, Some(split.count)));
        let all = spawns.chain(ability.r#become.iter().map(|id| (id, None)));
        row.offspring.extend(all.map(|(id, count)| Offspring { enemy: self.enemy(id), count, ability: kind }));
    }

    /// The enemies that it names are left out, since their own keys are added with their families.
    fn key(&self, mut ability: Ability) -> u64 {
        let mut key = 0;
        for (_, input) in ability.inputs() {
            match input {
                Input::Status(Some(id)) => {
                    key = key_of(&self.statuses[self.status(id).0 as usize].row, &["group"]);
                    id.0.clear();
                }
                Input::Enemy(Some(id)) => id.0.clear(),
                Input::Enemies(Some(splits)) => splits.iter_mut().for_each(|split| split.enemy.0.clear()),
                Input::Zone(Some(zone)) => {
                    key = zone.abilities.drain(..).fold(key, |key, inner| branch(key, self.key(inner)))
                }
                _ => {}
            }
        }
        branch(key, key_of(&json!(ability), &[]))
    }

    fn compile(&mut self, ability: &Ability, bearer: Bearer, roll: u64) -> AbilityStats {
        let (on_each, once): (Vec<_>, Vec<_>) =
            ability.linked_effects(self).into_iter().partition(|effect| !effect.lands().is_once());
        let needs_enemies = ability.to == Reach::Enemies && once.is_empty();
        let is_plain = needs_enemies && ability.most == 0 && ability.chance == 1.0;
        let title = match self.own_status {
            Some(status) => self.statuses[status.0 as usize].row.title(),
            None => ability.title(self.project),
        };
        AbilityStats {
            title: title.to_owned(),
            when: ability.when,
            to: ability.to,
            interval: Interval::as_typed(self.timed(if ability.when == Trigger::Use {
                ability.cooldown
            } else {
                ability.interval
            })),
            radius: Distance::from_tiles(ability.radius),
            share: ability.share,
            most: if ability.most == 0 { usize::MAX } else { ability.most as usize },
            tag: ability.tag.as_ref().map(|tag| self.tag(tag)),
            hits: bearer.hits,
            chance: ability.chance,
            roll,
            weapon: bearer.weapon,
            needs_enemies,
            only_mends: is_plain
                && on_each.iter().all(|effect| matches!(effect, Linked::Heal(_) | Linked::HealShare(_))),
            only_gives: match (&on_each[..], &once[..]) {
                (&[Linked::Apply(status)], []) => Some(status),
                _ => None,
            },
            is_sure_of_target: ability.to == Reach::Target && ability.tag.is_none() && ability.chance == 1.0,
            on_each,
            once,
        }
    }
}
