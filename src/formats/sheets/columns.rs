//! The columns that each kind of table can have, and the names that people give them.

use crate::model::{Bounds, Enemy, Field, Project, Tower, Unit, Wave, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    Enemies,
    Towers,
    Waves,
    Curve,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holds {
    Text,
    /// One of a few words, in any case.
    Word,
    Flag,
    Whole(Bounds),
    Number(Unit, Bounds),
    /// As in the project file.
    Json,
}

/// In a table of waves, the key of a column that counts one enemy.
pub const COUNT_OF: &str = "count of ";

/// Games' own tables use these names for other things, such as a footprint of `2x2`.
/// Such a column is left out, with a note.
pub const LOOSELY_USED: [&str; 11] = [
    "look",
    "soldiers",
    "footprint",
    "durability",
    "unblockable",
    "attack_targets",
    "attack_damage",
    "attack_interval",
    "attack_range",
    "attack_pause",
    "disable_time",
];

/// A key, then its other names. A name may bring its own unit after a colon, where `?` asks for one.
const ENEMY_NAMES: &[&str] = &[
    "id|key|enemy|enemy id|enemy type|type|monster|creep|mob|unit|npc|npc id|종류",
    "name|enemy name|display name|title|label|이름",
    "hp|health|hit points|max hp|max health|base hp|base health|life|체력",
    "speed|move speed|movement speed|walk speed|velocity|이동속도|속도",
    "reward|bounty|gold|money|cash|coins|loot|gold reward|kill reward|보상금액|보상",
    "spacing|spawn interval|interval|spawn gap|gap|spawn delay|등장간격",
    "lives|lives cost|life cost|leak damage",
    "armour|armor|defence|defense|방어력",
    "resist|resistance",
    "regen|regeneration",
    "dodge|dodge chance|evasion|evade|evade chance",
    "flying|air|flies|is flying",
    "attack_damage|melee damage",
    "attack_interval|attack cooldown",
    "disable_time|disable duration",
    "unblockable|cannot be blocked|ignores soldiers",
];
const TOWER_NAMES: &[&str] = &[
    "id|key|tower|tower id|tower type|type|turret",
    "name|tower name|display name|title|label|타워이름|이름",
    "damage|dmg|attack|atk|attack damage|데미지|대미지|공격력",
    "interval|cooldown|reload|reload time|period|attack interval|fire interval|attack delay|공격속도|fire rate:/s|rate of fire:/s\
     |attack rate:/s|rate:/s|rof:/s|shots per second:/s|shots/s:/s|shots/sec:/s|attacks per second:/s|attacks/s:/s|attack speed:?",
    "range|radius|attack range|공격거리|사거리",
    "cost|price|gold|build cost|배치가격|가격",
    "splash|splash radius|aoe|blast radius|범위공격",
    "slow|slow amount|슬로우",
    "slow_time|slow duration",
    "dot|burn|poison|damage over time",
    "dot_time|burn time|burn duration|dot duration",
    "projectile_speed|bullet speed|shot speed",
    "min_range|minimum range|dead zone",
    "wind_up|wind up time|charge time|aim time",
    "ramp|ramp up",
    "ramp_limit|ramp max|max ramp|ramp cap",
    "splash_factor|splash share",
    "pierce|piercing|pierce count",
    "damage_spread|damage variance|damage variation",
    "interval_spread|cooldown spread|cooldown variance",
    "miss_chance|miss|miss rate",
    "crit_chance|crit|crit rate|critical chance|critical rate",
    "crit_factor|crit multiplier|critical multiplier|crit mult",
    "stun|stun time|stun duration",
    "stun_chance|stun rate",
    "knockback|pushback|knockback distance",
    "earns|income|gold per wave|income per wave",
    "footprint|footprint radius",
    "durability|tower hp|tower health",
    "upgrades_from|upgrade of|upgrade from",
    "targeting|target|priority",
];
const WAVE_NAMES: &[&str] = &[
    "level|level id",
    "wave|wave number|wave no|number|no|round|등장순서|웨이브",
    "target|difficulty|target difficulty|target leaks|target load|leaks|load|목표난이도|난이도",
    "enemy|enemy id|enemy type|type|monster|creep|mob|unit|npc",
    "count|amount|quantity|qty|enemy count|수량",
    "groups|enemies|composition|조합된공격대",
    "path|lane|road",
    "spacing|interval|spawn interval|gap",
    "start|start time|offset",
    "hp_scale|hp multiplier|health multiplier",
    "feature|featured|featured enemy",
    "debut|debuts|introduces",
    "escort|escorts",
    "require|required|requires",
    "ban|banned|bans",
];

fn numbers<Row>(fields: &[Field<Row>]) -> impl Iterator<Item = (&'static str, Holds)> {
    fields.iter().map(|field| (field.key, Holds::Number(field.unit, field.bounds)))
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Enemies, Self::Towers, Self::Waves, Self::Curve];

    pub fn name(self) -> &'static str {
        ["enemies", "towers", "waves", "curve"][self as usize]
    }

    /// Its columns' keys, in the order they are written.
    pub fn fields(self) -> Vec<(&'static str, Holds)> {
        let all = |keys: &'static [&str], holds| keys.iter().map(move |&key| (key, holds));
        let mut fields = Vec::from_iter(all(&["id", "name"], Holds::Text));
        match self {
            Self::Enemies => {
                fields.extend(numbers(Enemy::FIELDS).chain([("lives", Holds::Whole(Bounds(0.0, 1e5)))]));
                fields.extend(
                    all(
                        &[
                            "flying",
                            "taunt",
                            "slow_immune",
                            "stun_immune",
                            "knockback_immune",
                            "heal_immune",
                            "unblockable",
                        ],
                        Holds::Flag,
                    )
                    .chain(all(&["attack_targets"], Holds::Word))
                    .chain(all(&["multipliers", "splits", "swarm", "look"], Holds::Json)),
                );
            }
            Self::Towers => {
                fields.extend(
                    numbers(Tower::FIELDS)
                        .chain(all(&["chain", "pierce"], Holds::Whole(Bounds(0.0, 1e3))))
                        .chain(all(&["aura", "homing"], Holds::Flag)),
                );
                fields.extend(
                    all(&["upgrades_from", "damage_type"], Holds::Text).chain(all(&["targeting", "hits"], Holds::Word)),
                );
                fields.extend(all(&["soldiers", "look"], Holds::Json));
            }
            Self::Waves | Self::Curve => {
                let number = Holds::Whole(Bounds(1.0, limits::WAVES as f64));
                fields = vec![
                    ("level", Holds::Text),
                    ("wave", number),
                    ("target", Holds::Number(Unit::Factor, Bounds::AMOUNT)),
                ];
            }
        }
        if self == Self::Waves {
            let seconds = Holds::Number(Unit::Seconds, Bounds(0.0, limits::WAVE_SECONDS));
            fields.extend([
                ("enemy", Holds::Text),
                ("count", Self::COUNT),
                ("path", Holds::Text),
                ("spacing", seconds),
                ("start", seconds),
                ("mix", Holds::Flag),
            ]);
            fields.extend(numbers(Wave::FIELDS).chain([("locked", Holds::Flag), ("groups", Holds::Text)]));
        }
        if matches!(self, Self::Waves | Self::Curve) {
            fields.extend(all(&super::intent::KEYS, Holds::Text).chain([("keep_groups", Holds::Flag)]));
        }
        fields
    }

    pub(super) const COUNT: Holds = Holds::Whole(Bounds(0.0, limits::WAVE_BODIES as f64));

    /// Every key that a column can have in this project.
    pub fn keys(self, project: &Project) -> Vec<String> {
        let counts =
            project.enemies.iter().filter(|_| self == Self::Waves).map(|enemy| format!("{COUNT_OF}{}", enemy.id));
        self.fields().into_iter().map(|field| field.0.to_owned()).chain(counts).collect()
    }

    /// Each name that a header may have, squashed, with its key and its own unit.
    pub(super) fn names(self, project: &Project) -> Vec<(String, String, &'static str)> {
        let (fields, mut names) = (self.fields(), Vec::new());
        names.extend(fields.iter().map(|field| (squash(field.0), field.0.to_owned(), "")));
        for (key, others) in [ENEMY_NAMES, TOWER_NAMES, WAVE_NAMES, WAVE_NAMES][self as usize]
            .iter()
            .filter_map(|line| line.split_once('|'))
        {
            let others = others.split('|').map(|name| name.split_once(':').unwrap_or((name, "")));
            names.extend(
                others
                    .filter(|_| fields.iter().any(|field| field.0 == key))
                    .map(|(name, unit)| (squash(name), key.to_owned(), unit)),
            );
        }
        for enemy in project.enemies.iter().filter(|_| self == Self::Waves) {
            names.extend([&enemy.id.0, &enemy.name].map(|name| (squash(name), format!("{COUNT_OF}{}", enemy.id), "")));
        }
        names.retain(|name| !name.0.is_empty());
        names
    }
}

/// Without case, spaces or punctuation.
pub fn squash(text: &str) -> String {
    text.to_lowercase().chars().filter(|&own| own.is_alphanumeric() || "/%×".contains(own)).collect()
}
