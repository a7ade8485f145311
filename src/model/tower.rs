//! A row of the tower table.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::field::{choices, fields, flags};
use super::look::Look;
use super::omit::{self, is_default};
use super::{Ability, Bounds, Custom, DamageType, Field, Spot, Tag, TowerId, Track, Troop};

/// [`Tower::FIELDS`] gives the meaning and unit of each number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tower {
    pub id: TowerId,
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub damage: f64,
    pub interval: f64,
    pub range: f64,
    pub cost: f64,
    /// An upgrade replaces a standing tower of this type, and cannot be built on an empty slot.
    #[serde(default, skip_serializing_if = "is_default")]
    pub upgrades_from: Option<TowerId>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub targeting: Targeting,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hits: Hits,
    #[serde(default, skip_serializing_if = "is_default")]
    pub damage_type: Option<DamageType>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub splash: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub slow: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub slow_time: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub dot: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub dot_time: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub projectile_speed: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub aura: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub chain: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub chain_range: f64,
    #[serde(default = "omit::one", skip_serializing_if = "omit::is_one")]
    pub chain_factor: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub boost: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub boost_flat: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub strip: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub strip_time: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub min_range: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub wind_up: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub turn_time: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ramp: f64,
    #[serde(default = "omit::ramp_limit", skip_serializing_if = "omit::is_ramp_limit")]
    pub ramp_limit: f64,
    #[serde(default = "omit::one", skip_serializing_if = "omit::is_one")]
    pub splash_factor: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub splash_fades: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub fizzles: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub chases: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub chain_fades_once: bool,
    #[serde(default = "omit::yes", skip_serializing_if = "omit::is_yes")]
    pub homing: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pierce: u32,
    #[serde(default = "omit::one", skip_serializing_if = "omit::is_one")]
    pub pierce_width: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub damage_spread: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub interval_spread: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub miss_chance: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub crit_chance: f64,
    #[serde(default = "omit::crit_factor", skip_serializing_if = "omit::is_crit_factor")]
    pub crit_factor: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub stun: f64,
    #[serde(default = "omit::one", skip_serializing_if = "omit::is_one")]
    pub stun_chance: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub knockback: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub earns: f64,
    #[serde(default = "omit::half", skip_serializing_if = "omit::is_half")]
    pub footprint: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub durability: f64,
    /// They stand at a rally point within its range.
    #[serde(default, skip_serializing_if = "is_default")]
    pub soldiers: Option<Troop>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub detects: bool,
    #[serde(default = "omit::single", skip_serializing_if = "omit::is_single")]
    pub targets: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub keeps_target: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub aims_early: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub jams: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub armour_pierce: f64,
    /// Its damage is multiplied by this against an enemy with that tag.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bonus: BTreeMap<Tag, f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cone: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub beam: f64,
    #[serde(default = "omit::single", skip_serializing_if = "omit::is_single")]
    pub chain_branches: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub collides: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub ring: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub leads: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub leads_blindly: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub scatter: f64,
    #[serde(default = "omit::shot_radius", skip_serializing_if = "omit::is_shot_radius")]
    pub shot_radius: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub overshoot: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub muzzle: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cost_growth: f64,
    /// It is not for sale. Each of these towers has it as a further weapon, which aims and fires by itself.
    #[serde(default, skip_serializing_if = "is_default")]
    pub weapon_of: Vec<TowerId>,
    /// Upgrades that are bought apart from each other.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tracks: Vec<Track>,
    /// Any words, for abilities.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Vec<Tag>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub abilities: Vec<Ability>,
    /// Anything of the designer's own. It is kept, and exported as it is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub custom: Custom,
    #[serde(default, skip_serializing_if = "is_default")]
    pub look: Look,
}

choices! {
    pub enum Targeting {
        #[default]
        Locked, "locked", "As `first`, but it keeps its target while that lives and is in range.";
        First, "first", "The enemy nearest to the end of its path.";
        Last, "last", "The one furthest from it.";
        Strongest, "strongest", "By HP plus shield.";
        Weakest, "weakest", "The least HP plus shield.";
        Closest, "closest", "The one nearest to the tower.";
        Fastest, "fastest", "By present speed.";
        Oldest, "oldest", "The one that entered first.";
        Random, "random", "Any, with the same chance.";
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Hits {
    #[default]
    Both,
    Ground,
    Air,
}

impl Hits {
    #[inline]
    pub fn reaches(self, flying: bool) -> bool {
        self != if flying { Self::Ground } else { Self::Air }
    }
}

impl Tower {
    /// In tiles.
    pub const WIDEST_FOOTPRINT: f64 = 16.0;
    pub const FIELDS: &[Field<Self>] = fields! {
        damage, "Damage", Hp, Basics, Bounds::AMOUNT, "Damage of one hit.";
        interval, "Interval", Seconds, Basics, Bounds(0.0001, 3_600.0), "Time between two shots.";
        range, "Range", Tiles, Basics, Bounds::RADIUS, "From the tower's centre to the enemy's.";
        cost, "Cost", Gold, Basics, Bounds::AMOUNT, "Price to build it or, for an upgrade, the price of that step.";
        min_range, "Min range", Tiles, Aim, Bounds::RADIUS, "It cannot target an enemy that is nearer than this.";
        wind_up, "Wind-up", Seconds, Aim, Bounds::SECONDS,
            "Time to charge before its first shot at each new target.";
        turn_time, "Turn time", Seconds, Aim, Bounds::SECONDS,
            "Time for its barrel to turn right round. It must face each new target, and turns while it cools down or winds up.";
        ramp, "Ramp", Factor, Aim, Bounds(0.0, 100.0),
            "Damage added for each shot in a row at one enemy: 0.25 gives 1, 1.25, 1.5 times, and so on.";
        ramp_limit, "Ramp limit", Factor, Aim, Bounds(1.0, 100.0), "The most that ramping up multiplies its damage by.";
        splash, "Splash", Tiles, Delivery, Bounds::RADIUS, "Every enemy this near the target is hit too.";
        splash_factor, "Splash share", Share, Delivery, Bounds::SHARE,
            "The share of the damage that enemies other than the target take.";
        cone, "Cone", Degrees, Delivery, Bounds(0.0, 360.0), "A shot hits every enemy in range within this angle, around its target.";
        beam, "Beam", Tiles, Delivery, Bounds::RADIUS,
            "A shot hits every enemy in a line this wide, from the tower through its target to the edge of its range.";
        chain_range, "Jump range", Tiles, Delivery, Bounds::RADIUS, "How far a chain hit can jump.";
        chain_factor, "Jump damage", Share, Delivery, Bounds::SHARE, "The share of its damage that each jump keeps.";
        pierce_width, "Pierce width", Tiles, Delivery, Bounds::RADIUS,
            "The width of the line, on from its target, in which a piercing shot hits.";
        projectile_speed, "Shot speed", TilesPerSecond, Flight, Bounds(0.0, 10_000.0),
            "0 hits at once. The flight time is fixed at launch. A shot whose target has gone is wasted, but still splashes and pierces.";
        muzzle, "Muzzle", Tiles, Flight, Bounds(0.0, 16.0), "Its shots start this far out from its centre.";
        shot_radius, "Shot radius", Tiles, Flight, Bounds(0.0, 16.0), "How near a shot that collides must pass to an enemy's body.";
        overshoot, "Overshoot", Tiles, Flight, Bounds(0.0, 100.0), "How far past the tower's range a shot that collides flies on.";
        scatter, "Scatter", Tiles, Flight, Bounds::RADIUS, "A shot that does not home is aimed up to this far off, across and down.";
        damage_spread, "Damage ±", Share, Chance, Bounds::SHARE,
            "Each hit's damage is uniform within this share either side.";
        interval_spread, "Interval ±", Share, Chance, Bounds::SHARE,
            "Each cooldown is uniform within this share either side.";
        miss_chance, "Miss", Share, Chance, Bounds::SHARE, "The chance that a shot hits nothing at all.";
        crit_chance, "Critical", Share, Chance, Bounds::SHARE, "The chance that a hit is critical.";
        crit_factor, "Crit damage", Factor, Chance, Bounds(0.0, 100.0), "Multiplies the damage of a critical hit.";
        slow, "Slow", Share, Effects, Bounds::SHARE, "The share of its speed that a hit enemy loses.";
        slow_time, "Slow time", Seconds, Effects, Bounds::SECONDS, "How long the slow lasts.";
        dot, "Burn", HpPerSecond, Effects, Bounds::AMOUNT, "Damage over time. It ignores shields and armour.";
        dot_time, "Burn time", Seconds, Effects, Bounds::SECONDS, "How long the damage over time lasts.";
        stun, "Stun", Seconds, Effects, Bounds::SECONDS, "How long a hit enemy stands still. A slow runs on beneath it.";
        stun_chance, "Stun chance", Share, Effects, Bounds::SHARE, "The chance that a hit stuns.";
        knockback, "Knockback", Tiles, Effects, Bounds::RADIUS, "How far a hit pushes an enemy back along its path.";
        armour_pierce, "Armour pierce", Share, Effects, Bounds::SHARE, "The share of flat armour that it ignores.";
        boost, "Boost", Factor, Support, Bounds(0.0, 10.0),
            "Other towers in range deal this much more: 0.25 adds a quarter. Boosts add up.";
        boost_flat, "Flat boost", Hp, Support, Bounds(0.0, 1e6), "Added to each hit of the other towers in range.";
        strip, "Strip", Hp, Support, Bounds::AMOUNT, "Flat armour that a hit enemy loses.";
        strip_time, "Strip time", Seconds, Support, Bounds::SECONDS, "How long the armour stays off; 0 is for good.";
        earns, "Earns", Gold, Support, Bounds(0.0, 1e6), "Paid to the player whenever a wave ends.";
        footprint, "Footprint", Tiles, Body, Bounds(0.05, Self::WIDEST_FOOTPRINT),
            "The radius that it keeps clear of roads, obstacles and other towers, where towers stand anywhere.";
        durability, "Durability", Hp, Body, Bounds::AMOUNT, "Damage that it takes to destroy it; with 0, nothing can.";
        cost_growth, "Cost growth", Share, Body, Bounds(0.0, 10.0),
            "Each copy that stands, upgraded or not, raises the next one's price by this share. It compounds.";
    };
    pub const COUNTS: &[Field<Self, u32>] = fields! {
        targets, "Targets", Count, Aim, Bounds(1.0, 100.0), "Each shot goes to so many different enemies, the best by its targeting.";
        chain, "Jumps", Count, Delivery, Bounds(0.0, 100.0), "How many times a hit jumps on, to the nearest enemy not yet hit.";
        chain_branches, "Branches", Count, Delivery, Bounds(1.0, 10.0), "Each jump goes to so many enemies, and on from each of them.";
        pierce, "Pierce", Count, Delivery, Bounds(0.0, 1_000.0),
            "Further enemies that a shot goes through, nearest first, on from its target to the edge of its range.";
    };
    pub const FLAGS: &[Field<Self, bool>] = flags! {
        detects, "Detects", Aim, "It can choose a hidden enemy as its target.";
        keeps_target, "Keeps target", Aim, "It keeps its target while that lives and is in range, whatever its targeting.";
        aims_early, "Aims early", Aim, "It keeps its target, and chooses the next while it is still cooling down.";
        jams, "Jams", Aim, "If its target leaks and the end of the path is in range, it stays on that one, and never fires again in that level.";
        aura, "Aura", Delivery, "Each shot hits every enemy in range.";
        splash_fades, "Splash fades", Delivery, "Its splash does less with distance, down to nothing at the edge.";
        fizzles, "Fizzles", Flight, "A homing shot whose target has gone does nothing, and does not splash.";
        chases, "Chases", Flight, "A homing shot flies after its target, so it takes longer to reach one that walks away.";
        chain_fades_once, "Chain fades once", Delivery, "Every jump does the same share of the first hit, and not of the jump before.";
        homing, "Homing", Flight, "Its shots follow their target. If not, each bursts where it was aimed.";
        collides, "Collides", Flight, "A shot flies straight, and hits the first enemy that it touches, or nothing.";
        ring, "Ring", Flight,
            "Its shots collide, and are not aimed: as many as its `targets` fly out evenly all round, the first to the right.";
        leads, "Leads", Flight, "A shot that does not home is aimed at where its target will be at its present speed.";
        leads_blindly, "Leads blindly", Flight, "It leads its target as if the road did not bend and nothing slowed it.";
    };

    /// A plain gun, with none of the optional rules.
    pub fn new(id: &str) -> Self {
        Self {
            id: id.into(),
            damage: 20.0,
            interval: 1.0,
            range: 2.0,
            cost: 50.0,
            chain_factor: 1.0,
            ramp_limit: omit::ramp_limit(),
            splash_factor: 1.0,
            homing: true,
            pierce_width: 1.0,
            crit_factor: omit::crit_factor(),
            stun_chance: 1.0,
            footprint: omit::half(),
            targets: 1,
            chain_branches: 1,
            shot_radius: omit::shot_radius(),
            ..Self::default()
        }
    }

    pub fn title(&self) -> &str {
        if self.name.is_empty() { &self.id.0 } else { &self.name }
    }

    /// How many times as long as usual it can make an enemy's walk, at the very most.
    pub fn longest_delay(&self) -> f64 {
        if self.stun > 0.0 || self.knockback > 0.0 || self.soldiers.is_some() || !self.abilities.is_empty() {
            f64::INFINITY
        } else {
            1.0 / (1.0 - self.slow)
        }
    }

    /// Whether it is good for nothing but standing in the way.
    pub fn is_inert(&self) -> bool {
        self.damage == 0.0 && self.soldiers.is_none() && self.abilities.is_empty() && self.long_forms().is_empty()
    }

    /// Whether its shots fly straight, and hit the first enemy that they touch.
    pub fn shots_collide(&self) -> bool {
        self.collides || self.ring
    }

    pub fn shots_follow_target(&self) -> bool {
        self.homing && !self.shots_collide()
    }

    /// Whether, standing `at`, it can send its soldiers `to` there.
    pub fn can_rally(&self, at: Spot, to: Spot) -> bool {
        at.distance(to) <= self.range + Spot::ROUNDING
    }

    pub fn has_chance(&self) -> bool {
        let chances = [self.damage_spread, self.interval_spread, self.miss_chance, self.crit_chance, self.scatter];
        chances.iter().any(|&chance| chance > 0.0)
            || (self.stun > 0.0 && self.stun_chance < 1.0)
            || self.abilities.iter().flat_map(Ability::with_inner).any(|ability| ability.chance < 1.0)
            || self.targeting == Targeting::Random
    }

    /// The mean against one unprotected enemy that stays in range, before any ramping up, with its soldiers.
    pub fn damage_per_second(&self) -> f64 {
        let hit = self.damage * (1.0 + self.crit_chance * (self.crit_factor - 1.0));
        let blows = self.soldiers.as_ref().map_or(0.0, |own| f64::from(own.count) * own.damage / own.interval);
        (hit / self.interval + self.dot * (self.dot_time / self.interval).min(1.0)) * (1.0 - self.miss_chance) + blows
    }
}
