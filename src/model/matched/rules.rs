//! Every way in which a game is known to differ from its tables: what it does to a row, and how that is said.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::model::{Bounds, Enemy, Frames, Hits, Path, Project, Targeting, Tower};

/// One row of [`RULES`]. It is saved as its key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct GameRule(usize);

pub struct Definition {
    pub key: &'static str,
    pub kind: Kind,
    pub amount: Amount,
    pub effect: Effect,
    /// It follows "Each Laser", unless it is of the project or of paths. `{}` is the amount, and `{%}` that as a share.
    pub words: &'static str,
    /// It adds so much chance to a fight that it gains a little wherever a tower is weaker than listed.
    pub blurs: bool,
}

/// Of two that explain the runs as well, the earlier is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Where enemies are, and when. No number of a tower's makes up for these.
    Movement,
    /// What many games do, and no table says.
    Usual,
    /// A number that is not as listed.
    Number,
    Unusual,
    /// As a number, and also what stands in for all that no rule explains.
    Strength,
}

#[derive(Clone, Copy)]
pub enum Amount {
    /// It holds or it does not.
    None,
    /// It multiplies what was entered. The words are the number's name, as in "rate of fire".
    Factor,
    /// In the unit of its field, up to `most` either way.
    Size {
        usual: &'static [f64],
        most: f64,
    },
    OneOf(&'static [f64]),
}

/// Each leaves a row alone that it does not bear on, or for which the designer has entered that rule already.
#[derive(Clone, Copy)]
pub enum Effect {
    Project(fn(&mut Project, f64)),
    Path(fn(&mut Path, f64)),
    Enemy(fn(&mut Enemy, f64), Option<Figure<Enemy>>),
    Tower(fn(&mut Tower, f64), Option<Figure<Tower>>),
}

/// The number that a factor changes, and a phrase with `{}` for it.
pub type Figure<Row> = (fn(&Row) -> f64, &'static str);

impl Amount {
    pub fn bounds(self) -> Bounds {
        match self {
            Self::None => Bounds(1.0, 1.0),
            Self::Factor => Bounds(0.05, 20.0),
            Self::Size { usual, most } => Bounds(if usual[0] < 0.0 { -most } else { 0.0 }, most),
            Self::OneOf(all) => Bounds(all[0], all[all.len() - 1]),
        }
    }
}

const fn size(usual: &'static [f64], most: f64) -> Amount {
    Amount::Size { usual, most }
}

macro_rules! rule {
    ($key:literal, $kind:ident, $amount:expr, $words:literal, $row:ident: $apply:expr) => {
        Definition {
            key: $key,
            kind: Kind::$kind,
            amount: $amount,
            effect: effect!($row, $apply),
            words: $words,
            blurs: false,
        }
    };
}

macro_rules! effect {
    (Project, $apply:expr) => {
        Effect::Project($apply)
    };
    (Path, $apply:expr) => {
        Effect::Path($apply)
    };
    ($row:ident, $apply:expr) => {
        Effect::$row($apply, None)
    };
}

macro_rules! factor {
    ($key:literal, $kind:ident, $name:literal, $phrase:literal, $row:ident.$field:ident) => {
        factor!($key, $kind, $name, $phrase, $row, |row| row.$field, |row, by| row.$field *= by)
    };
    ($key:literal, $kind:ident, $name:literal, $phrase:literal, $row:ident, $figure:expr, $apply:expr) => {
        Definition {
            key: $key,
            kind: Kind::$kind,
            amount: Amount::Factor,
            effect: Effect::$row($apply, Some(($figure, $phrase))),
            words: $name,
            blurs: false,
        }
    };
}

macro_rules! targets {
    ($key:literal, $kind:ident, $targeting:ident, $words:literal) => {
        rule!($key, $kind, Amount::None, $words, Tower: |tower, _| {
            if chooses(tower) {
                tower.targeting = Targeting::$targeting;
            }
        })
    };
}

fn fill(field: &mut f64, amount: f64) {
    if *field == 0.0 {
        *field = amount;
    }
}

fn chooses(tower: &Tower) -> bool {
    !tower.aura && (tower.damage > 0.0 || tower.slow + tower.dot + tower.stun > 0.0 || !tower.abilities.is_empty())
}

fn is_plain(tower: &Tower) -> bool {
    chooses(tower) && tower.splash + tower.cone + tower.beam == 0.0 && tower.chain + tower.pierce == 0
}

fn flies(tower: &Tower) -> bool {
    chooses(tower) && tower.projectile_speed > 0.0
}

fn flies_straight(tower: &Tower) -> bool {
    flies(tower) && !tower.shots_follow_target()
}

/// Tiles past its range that a straight shot flies, which in most games is until it leaves the screen.
const FAR: f64 = 12.0;
const FRAME_RATES: Amount = Amount::OneOf(&[20.0, 24.0, 30.0, 60.0]);
const OFFSETS: Amount = size(&[-0.15, 0.15], 1.0);

/// In the order in which they are applied. A key never changes, since it is saved.
#[rustfmt::skip]
const RULES: &[Definition] = &[
    rule!("wanders", Movement, Amount::None, "Enemies choose among equal routes at random", Path: |path, _| {
        path.wanders |= path.maze;
    }),
    rule!("gathers", Movement, Amount::None, "Those random routes fan out near the spawn, and gather near the base", Path: |path, _| {
        path.gathers |= path.maze && path.wanders;
    }),
    rule!("road_across", Movement, OFFSETS, "Enemies walk {} tiles to the right of where the roads are drawn", Path: |path, by| {
        path.points.iter_mut().filter(|_| !path.maze).for_each(|point| point.x += by);
    }),
    rule!("road_down", Movement, OFFSETS, "Enemies walk {} tiles below where the roads are drawn", Path: |path, by| {
        path.points.iter_mut().filter(|_| !path.maze).for_each(|point| point.y += by);
    }),
    rule!("min_damage", Usual, size(&[0.1], 1.0), "At least {%} of each hit gets through armour", Project: |project, share| {
        fill(&mut project.min_damage, share);
    }),
    rule!("whole_damage", Usual, Amount::None, "What gets through armour is rounded up, and is at least 1", Project: |project, _| {
        fill(&mut project.min_damage, 0.001);
        project.whole_damage = true;
    }),
    rule!("statuses_stack", Usual, Amount::OneOf(&[2.0, 4.0, 10.0]), "A status that is given again counts again, up to {} times", Project: |project, times| {
        project.statuses.iter_mut().filter(|status| status.stacks == 1).for_each(|status| status.stacks = times as u32);
    }),
    rule!("frames", Usual, FRAME_RATES, "Timers count whole frames, at {} a second", Project: |project, rate| {
        project.frames.get_or_insert(Frames { rate, late: 0 });
    }),
    rule!("late_frames", Usual, FRAME_RATES, "Timers count whole frames, at {} a second, and run one frame long", Project: |project, rate| {
        project.frames.get_or_insert(Frames { rate, late: 1 });
    }),

    factor!("speed", Movement, "speed", "moves {} tiles a second", Enemy.speed),
    rule!("speed_spread", Movement, size(&[0.1, 0.25], 0.9), "has its speed rolled, within {%} either way", Enemy: |enemy, share| {
        fill(&mut enemy.speed_spread, share);
    }),
    rule!("sway", Movement, size(&[0.25], 2.0), "walks up to {} tiles to one side of its road", Enemy: |enemy, tiles| {
        if enemy.swarm.is_none() { fill(&mut enemy.sway, tiles) }
    }),
    rule!("body_radius", Usual, size(&[0.15, 0.4], 2.0), "is in range once its edge is, {} tiles from its centre", Enemy: |enemy, tiles| {
        fill(&mut enemy.body_radius, tiles);
    }),
    rule!("corpses", Usual, size(&[0.4], 10.0), "lies for {} s where it died, and stops shots that fly straight", Enemy: |enemy, seconds| {
        fill(&mut enemy.corpse_time, seconds);
    }),
    rule!("hp_spread", Usual, size(&[0.2, 0.5], 0.9), "has its HP rolled, within {%} either way", Enemy: |enemy, share| {
        fill(&mut enemy.hp_spread, share);
    }),
    factor!("hp", Strength, "HP", "has {} HP", Enemy.hp),
    factor!("armour", Number, "armour", "has {} armour", Enemy.armour),
    factor!("shield", Number, "shield", "has a shield of {}", Enemy.shield),
    factor!("regen", Number, "regeneration", "regains {} HP a second", Enemy.regen),
    factor!("heal", Number, "healing", "heals others by {} HP", Enemy.heal),
    rule!("armoured", Unusual, size(&[2.0, 6.0], 1e4), "has {} armour, though none is listed", Enemy: |enemy, armour| {
        fill(&mut enemy.armour, armour);
    }),
    rule!("regenerates", Unusual, size(&[0.02], 1.0), "regains {%} of its HP a second", Enemy: |enemy, share| {
        if enemy.regen == 0.0 { fill(&mut enemy.regen_share, share) }
    }),
    rule!("dodges", Unusual, size(&[0.2], 0.9), "dodges {%} of hits", Enemy: |enemy, share| fill(&mut enemy.dodge, share)),
    rule!("slow_immune", Unusual, Amount::None, "cannot be slowed", Enemy: |enemy, _| enemy.slow_immune = true),

    factor!("damage", Strength, "damage", "does {} damage", Tower, |tower| {
        tower.soldiers.as_ref().filter(|_| tower.damage == 0.0).map_or(tower.damage, |troop| troop.damage)
    }, |tower, by| {
        tower.damage *= by;
        tower.soldiers.iter_mut().for_each(|troop| troop.damage *= by);
    }),
    factor!("fire_rate", Number, "rate of fire", "fires {} times a second", Tower, |tower| 1.0 / tower.interval, |tower, by| {
        if !tower.is_inert() { tower.interval /= by }
    }),
    factor!("range", Number, "range", "reaches {} tiles", Tower, |tower| tower.range, |tower, by| {
        if !tower.is_inert() { tower.range *= by }
    }),
    factor!("min_range", Number, "least range", "cannot aim nearer than {} tiles", Tower.min_range),
    factor!("shot_speed", Number, "shot speed", "has shots that fly {} tiles a second", Tower.projectile_speed),
    factor!("splash", Number, "splash radius", "splashes {} tiles", Tower.splash),
    factor!("chain_range", Number, "jump range", "jumps up to {} tiles", Tower.chain_range),
    factor!("chain_factor", Number, "damage after a jump", "keeps {%} of its damage at each jump", Tower, |tower| tower.chain_factor, |tower, by| {
        if tower.chain > 0 { tower.chain_factor *= by }
    }),
    rule!("slow_is_speed_left", Usual, Amount::None, "slows enemies to its listed share of their speed, and not by it", Tower: |tower, _| {
        if tower.slow > 0.0 { tower.slow = 1.0 - tower.slow }
    }),
    factor!("slow", Number, "slow", "slows by {%}", Tower.slow),
    factor!("slow_time", Number, "slow time", "slows for {} s", Tower.slow_time),
    factor!("dot", Number, "burn", "burns for {} HP a second", Tower.dot),
    factor!("dot_time", Number, "burn time", "burns for {} s", Tower.dot_time),
    factor!("stun", Number, "stun time", "stuns for {} s", Tower.stun),
    factor!("ramp", Number, "ramp", "ramps up by {%} a shot", Tower.ramp),
    factor!("knockback", Number, "knockback", "knocks back {} tiles", Tower.knockback),
    factor!("boost", Number, "boost", "boosts others by {%}", Tower.boost),
    factor!("soldier_hp", Number, "soldiers' HP", "has soldiers of {} HP", Tower, |tower| {
        tower.soldiers.as_ref().map_or(0.0, |troop| troop.hp)
    }, |tower, by| tower.soldiers.iter_mut().for_each(|troop| troop.hp *= by)),

    targets!("targets_first", Usual, First, "aims anew at the enemy in front"),
    targets!("targets_closest", Usual, Closest, "aims at the nearest enemy"),
    targets!("targets_oldest", Usual, Oldest, "aims at the enemy that entered first"),
    targets!("targets_random", Usual, Random, "aims at a random enemy"),
    targets!("targets_last", Unusual, Last, "aims at the enemy at the back"),
    targets!("targets_strongest", Usual, Strongest, "aims at the strongest enemy"),
    targets!("targets_weakest", Unusual, Weakest, "aims at the weakest enemy"),
    rule!("keeps_target", Usual, Amount::None, "keeps its target while that is in range", Tower: |tower, _| {
        tower.keeps_target |= chooses(tower) && tower.targeting != Targeting::Locked;
    }),
    rule!("aims_early", Usual, Amount::None, "picks its next target while it cools down, and keeps it", Tower: |tower, _| {
        tower.aims_early |= chooses(tower);
    }),
    rule!("jams", Usual, Amount::None, "never fires again once its target has leaked within its range", Tower: |tower, _| {
        tower.jams |= chooses(tower);
    }),
    rule!("wind_up", Unusual, size(&[0.15, 0.5], 10.0), "waits {} s before it fires at a new target", Tower: |tower, seconds| {
        if chooses(tower) { fill(&mut tower.wind_up, seconds) }
    }),
    rule!("turns", Unusual, size(&[1.5, 3.5], 30.0), "must turn to face its target, and takes {} s to turn right round", Tower: |tower, seconds| {
        if chooses(tower) && !tower.ring { fill(&mut tower.turn_time, seconds) }
    }),
    rule!("hits_no_flyers", Unusual, Amount::None, "cannot hit flyers", Tower: |tower, _| {
        if tower.hits == Hits::Both && !tower.is_inert() { tower.hits = Hits::Ground }
    }),
    rule!("hits_all", Unusual, Amount::None, "hits both flyers and walkers", Tower: |tower, _| tower.hits = Hits::Both),
    rule!("stuns", Unusual, size(&[0.1, 0.3], 1.0), "stuns for a second with {%} of its hits", Tower: |tower, share| {
        if chooses(tower) && tower.stun == 0.0 { (tower.stun, tower.stun_chance) = (1.0, share) }
    }),
    rule!("ignores_armour", Unusual, Amount::None, "ignores armour", Tower: |tower, _| {
        if tower.damage > 0.0 { fill(&mut tower.armour_pierce, 1.0) }
    }),
    Definition { blurs: true, ..rule!("misses", Number, size(&[0.2], 0.95), "misses {%} of its shots", Tower: |tower, share| {
        if chooses(tower) { fill(&mut tower.miss_chance, share) }
    }) },

    rule!("shots_fly", Usual, size(&[8.0], 100.0), "has shots that take time, at {} tiles a second", Tower: |tower, speed| {
        if chooses(tower) { fill(&mut tower.projectile_speed, speed) }
    }),
    rule!("hits_at_once", Usual, Amount::None, "hits at once, with no time in flight", Tower: |tower, _| {
        if flies(tower) { tower.projectile_speed = 0.0 }
    }),
    rule!("chases", Usual, Amount::None, "has shots that take longer to reach an enemy that walks away", Tower: |tower, _| {
        tower.chases |= flies(tower) && !flies_straight(tower);
    }),
    rule!("collides", Usual, size(&[0.12, 0.25, 0.45], 2.0), "has shots that fly straight, and hit the first enemy within {} tiles", Tower: |tower, tiles| {
        if flies(tower) && !tower.shots_collide() { (tower.collides, tower.shot_radius, tower.overshoot) = (true, tiles, FAR) }
    }),
    rule!("muzzle", Usual, size(&[0.5], 2.0), "has shots that start {} tiles out from its centre", Tower: |tower, tiles| {
        if flies(tower) { fill(&mut tower.muzzle, tiles) }
    }),
    rule!("ring", Number, size(&[0.3, 0.8], 2.0), "fires a ring of unaimed shots, which hit the first enemy within {} tiles", Tower: |tower, tiles| {
        if flies(tower) && !tower.ring {
            (tower.ring, tower.collides, tower.shot_radius, tower.overshoot) = (true, true, tiles, 0.0);
            if tower.targets == 1 { tower.targets = 8 }
        }
    }),
    rule!("stops_at_range", Unusual, Amount::None, "has shots that end at the edge of its range", Tower: |tower, _| {
        if flies(tower) && tower.shots_collide() { tower.overshoot = 0.0 }
    }),
    rule!("bursts_where_aimed", Usual, Amount::None, "has shots that burst where they were aimed", Tower: |tower, _| {
        tower.homing &= !flies(tower) || tower.shots_collide() || tower.splash == 0.0;
    }),
    rule!("leads", Usual, Amount::None, "aims ahead of its target", Tower: |tower, _| {
        tower.leads |= flies_straight(tower) && !tower.leads_blindly;
    }),
    rule!("leads_blindly", Usual, Amount::None, "aims ahead of its target as if the road did not bend", Tower: |tower, _| {
        tower.leads_blindly |= flies_straight(tower) && !tower.leads;
    }),
    rule!("scatters", Unusual, size(&[0.25], 4.0), "aims up to {} tiles off", Tower: |tower, tiles| {
        if flies_straight(tower) { fill(&mut tower.scatter, tiles) }
    }),

    rule!("fizzles", Usual, Amount::None, "has shots that do nothing if their target has gone", Tower: |tower, _| {
        tower.fizzles |= flies(tower) && !flies_straight(tower) && tower.splash > 0.0;
    }),
    rule!("splash_fades", Usual, Amount::None, "has a splash that fades to nothing at its edge", Tower: |tower, _| {
        tower.splash_fades |= tower.splash > 0.0;
    }),
    rule!("splash_share", Usual, size(&[0.5], 0.95), "does only {%} of its damage to those beside its target", Tower: |tower, share| {
        if tower.splash > 0.0 && tower.splash_factor == 1.0 { tower.splash_factor = share }
    }),
    rule!("splash_only_slows", Usual, Amount::None, "slows those beside its target, and does them no damage", Tower: |tower, _| {
        if tower.splash > 0.0 && tower.slow > 0.0 && tower.splash_factor == 1.0 { tower.splash_factor = 0.0 }
    }),
    rule!("no_splash", Unusual, Amount::None, "does not splash", Tower: |tower, _| tower.splash = 0.0),
    rule!("cone", Usual, size(&[60.0], 360.0), "hits all in a cone of {}°, and does not splash", Tower: |tower, degrees| {
        if tower.splash > 0.0 && tower.cone == 0.0 && tower.projectile_speed == 0.0 { (tower.cone, tower.splash) = (degrees, 0.0) }
    }),
    rule!("splashes", Unusual, size(&[0.7], 10.0), "splashes {} tiles, though no splash is listed", Tower: |tower, tiles| {
        if is_plain(tower) { tower.splash = tiles }
    }),
    rule!("beam", Unusual, size(&[0.4], 4.0), "hits all in a line {} tiles wide", Tower: |tower, tiles| {
        if is_plain(tower) { tower.beam = tiles }
    }),
    rule!("pierces", Unusual, Amount::OneOf(&[1.0, 2.0, 3.0]), "has shots that go on through {} more", Tower: |tower, count| {
        if is_plain(tower) { tower.pierce = count as u32 }
    }),
    rule!("several_targets", Unusual, Amount::OneOf(&[2.0, 3.0, 4.0]), "fires at {} enemies at once", Tower: |tower, count| {
        if chooses(tower) && tower.targets == 1 { tower.targets = count as u32 }
    }),
    rule!("hits_all_in_range", Unusual, Amount::None, "hits every enemy in its range", Tower: |tower, _| tower.aura |= chooses(tower)),
    rule!("hits_one", Unusual, Amount::None, "hits one enemy, and not all in its range", Tower: |tower, _| tower.aura = false),
    rule!("chain_branches", Usual, Amount::OneOf(&[2.0, 3.0]), "forks to {} enemies at each jump", Tower: |tower, count| {
        if tower.chain > 0 && tower.chain_branches == 1 { tower.chain_branches = count as u32 }
    }),
    rule!("chain_fades_once", Usual, Amount::None, "does as much at each jump as at the first", Tower: |tower, _| {
        tower.chain_fades_once |= tower.chain > 1 && tower.chain_factor != 1.0;
    }),
    rule!("one_jump_less", Usual, Amount::None, "jumps once less than listed", Tower: |tower, _| {
        tower.chain = tower.chain.saturating_sub(1);
    }),
    rule!("blasts_need_centres", Usual, Amount::None, "A splash or a jump must reach an enemy's centre, and not only its edge", Project: |project, _| {
        // Ours reach its edge, so one that much smaller does the same, if all are of one size.
        let radius = project.enemies.first().map_or(0.0, |enemy| enemy.body_radius);
        if project.enemies.iter().all(|enemy| enemy.body_radius == radius) {
            let reaches = project.towers.iter_mut().flat_map(|tower| [&mut tower.splash, &mut tower.chain_range]);
            reaches.filter(|reach| **reach > radius).for_each(|reach| *reach -= radius);
        }
    }),
];

impl GameRule {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..RULES.len()).map(Self)
    }

    pub fn named(key: &str) -> Option<Self> {
        Self::all().find(|rule| rule.key == key)
    }

    pub fn is_targeting(self) -> bool {
        self.key.starts_with("targets_")
    }

    /// The same for rules that take each other's place, as all ways of targeting do.
    pub fn first_of_its_kind(self) -> Self {
        if self.is_targeting() { Self::all().find(|rule| rule.is_targeting()).unwrap_or(self) } else { self }
    }
}

impl std::ops::Deref for GameRule {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        &RULES[self.0]
    }
}

impl std::fmt::Debug for GameRule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.key)
    }
}

impl Serialize for GameRule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.key)
    }
}

impl<'de> Deserialize<'de> for GameRule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let key = String::deserialize(deserializer)?;
        Self::named(&key).ok_or_else(|| serde::de::Error::custom(format!("there is no rule \"{key}\" to match")))
    }
}

impl JsonSchema for GameRule {
    fn schema_name() -> Cow<'static, str> {
        "GameRule".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"enum": Vec::from_iter(RULES.iter().map(|rule| rule.key))})
    }
}
