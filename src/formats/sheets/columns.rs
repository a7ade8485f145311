//! The columns that each kind of table can have, and the names that people give them.

use super::damage_types;
use crate::formats::words::{is_among, squash};
use crate::model::{Bounds, Enemy, Field, Project, Status, Subject, Tower, Unit, Wave, limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Kind {
    Enemies,
    Towers,
    Waves,
    Curve,
    Statuses,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holds {
    Text,
    /// One of a few words, in any case.
    Word,
    Flag,
    Whole(Bounds),
    Number(Unit, Bounds),
    /// A list or some settings: in our `notation`, or as in the project file.
    Json,
}

impl Holds {
    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Whole(_) | Self::Number(..))
    }
}

/// A name that a header may have.
pub struct Name {
    /// Squashed.
    pub text: String,
    pub key: String,
    pub unit: &'static str,
    pub holds: Holds,
}

/// In a table of waves, the key of a column that counts one enemy.
pub const COUNT_OF: &str = "count of ";

/// Games' own tables use these names for other things, such as a footprint of `2x2`.
/// If none of its cells can be read, such a column is left out, with a warning.
pub const LOOSELY_USED: [&str; 20] = [
    "abilities",
    "tracks",
    "bonus",
    "custom",
    "cone",
    "beam",
    "targets",
    "hidden",
    "leads",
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
    "hidden|stealth|camo|invisible|cloaked|is hidden",
    "body_radius|hit radius|hitbox radius|collision radius",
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
    "detects|detector|detect hidden|detects hidden|sees camo|camo detection|true sight",
    "targets|max targets|target count|multishot",
    "armour_pierce|armor pierce|armour piercing|armor piercing|armour penetration|armor penetration",
    "durability|tower hp|tower health",
    "upgrades_from|upgrade of|upgrade from",
    "targeting|target|priority",
    "hits_air|hit air|can hit air|targets air|target air|can target air|attacks air|can attack air|anti air|hits flying\
     |can hit flying|targets flying|can target flying",
    "hits_ground|hit ground|can hit ground|targets ground|target ground|can target ground|attacks ground\
     |can attack ground",
];
const STATUS_NAMES: &[&str] = &[
    "id|key|status|status id|effect|buff|debuff",
    "name|status name|display name|title|label",
    "duration|lasts|time",
    "stacks|max stacks|stack",
    "armour|armor",
    "dot|burn|poison|damage over time",
    "stunned|stun|stuns",
];
const WAVE_NAMES: &[&str] = &[
    "level|level id",
    "wave|wave number|wave no|number|no|round|등장순서|웨이브",
    "target|difficulty|target difficulty|target leaks|target load|leaks|load|목표난이도|난이도",
    "enemy|enemy id|enemy type|enemy name|type|monster|monster id|creep|mob|unit|npc",
    "count|amount|quantity|qty|enemy count|수량",
    "groups|enemies|composition|조합된공격대",
    "path|lane|road",
    "spacing|interval|spawn interval|gap",
    "start|start time",
    "hp_scale|hp multiplier|health multiplier",
    "feature|featured|featured enemy",
    "debut|debuts|introduces",
    "escort|escorts",
    "require|required|requires",
    "ban|banned|bans",
];

/// Rarer names, so that a column with a surer name is taken first.
const LOOSE_ENEMY_NAMES: &[&str] = &[
    "hp|hitpoint|health point|health points|life points|vitality",
    "speed|spd|vel",
    "reward|coin|prize|payout|credits|rewards",
    "spacing|spawn cooldown|spawn cd|spawn period",
    "armour|def",
];
const LOOSE_TOWER_NAMES: &[&str] = &[
    "damage|dam|damage per hit|damage per shot|hit damage|bullet damage|projectile damage",
    "interval|cd|cooldown time|cool time|recharge|recharge time|time between shots\
     |seconds between shots|time between attacks|frequency:/s|rpm:/min",
    "range|reach|rng",
    "cost|money|coins",
    "splash|splash range|aoe radius|aoe range|explosion radius",
];
const LOOSE_WAVE_NAMES: &[&str] = &[
    "wave|wave id|wave index|wave num|waves|rounds|wave range",
    "target|targets|difficulties|curve",
    "count|num|cnt|number of enemies|how many",
    "spacing|delay between|time between",
    "hp_scale|hp mult|health mult|hp factor|health factor|health scale",
];

/// Names that games use as often for something else. A column is taken by one of these with a warning.
const DOUBTFUL_NAMES: [&[&str]; 5] = [
    &["hp|hps", "speed|pace", "reward|worth", "spacing|spawn time"],
    &["damage|power", "interval|delay|attack time|speed:?", "range|distance"],
    &["spacing|spawn delay", "start|offset|time|at|start delay"],
    &[],
    &[],
];

/// Words that add nothing to the name beside them, as in `base_damage`.
const ANY_FILLERS: &str =
    "base initial default starting max value amount stat stats attributes attrs properties props config data f m n i";
const FILLERS: [&str; 5] = [
    "enemy monster creep mob unit move movement walk walking run kill drop dropped on death given total",
    "tower turret weapon gun attack atk fire firing shot shoot shooting build buy purchase placement targeting detection",
    "wave spawn enemy enemies group monster creep",
    "wave",
    "status effect buff debuff multiplier mult factor",
];

fn numbers<Row>(fields: &[Field<Row>]) -> impl Iterator<Item = (&'static str, Holds)> {
    fields.iter().map(|field| (field.key, Holds::Number(field.unit, field.bounds)))
}

fn all_of<Row>(
    amounts: &[Field<Row>],
    counts: &[Field<Row, u32>],
    flags: &[Field<Row, bool>],
) -> Vec<(&'static str, Holds)> {
    let counts = counts.iter().map(|field| (field.key, Holds::Whole(field.bounds)));
    numbers(amounts).chain(counts).chain(flags.iter().map(|field| (field.key, Holds::Flag))).collect()
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Enemies, Self::Towers, Self::Waves, Self::Curve, Self::Statuses];

    pub fn name(self) -> &'static str {
        ["enemies", "towers", "waves", "curve", "statuses"][self as usize]
    }

    pub fn of(subject: Subject) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.subject() == subject)
    }

    pub fn subject(self) -> Subject {
        [Subject::Enemies, Subject::Towers, Subject::Waves, Subject::Curve, Subject::Statuses][self as usize]
    }

    pub(super) fn is_of_waves(self) -> bool {
        matches!(self, Self::Waves | Self::Curve)
    }

    pub(super) fn is_filler(self, word: &str) -> bool {
        [ANY_FILLERS, FILLERS[self as usize]].iter().any(|list| is_among(word, list))
    }

    /// Its columns' keys, in the order they are written.
    pub fn fields(self) -> Vec<(&'static str, Holds)> {
        let all = |keys: &'static [&str], holds| keys.iter().map(move |&key| (key, holds));
        let mut fields = Vec::from_iter(all(&["id", "name"], Holds::Text));
        match self {
            Self::Enemies => {
                fields.extend(all_of(Enemy::FIELDS, Enemy::COUNTS, Enemy::FLAGS));
                fields.extend(all(&["attack_targets"], Holds::Word));
                fields.extend(all(
                    &["multipliers", "splits", "swarm", "tags", "abilities", "custom", "look"],
                    Holds::Json,
                ));
            }
            Self::Towers => {
                fields.extend(all_of(Tower::FIELDS, Tower::COUNTS, Tower::FLAGS));
                fields.extend(all(&["hits_air", "hits_ground"], Holds::Flag));
                fields.extend(
                    all(&["upgrades_from", "damage_type"], Holds::Text).chain(all(&["targeting", "hits"], Holds::Word)),
                );
                fields.extend(all(
                    &["soldiers", "bonus", "weapon_of", "tags", "abilities", "tracks", "custom", "look"],
                    Holds::Json,
                ));
            }
            Self::Statuses => {
                fields.push(("duration", Holds::Number(Unit::Seconds, Bounds::SECONDS)));
                fields.extend(all_of(Status::FIELDS, Status::COUNTS, Status::FLAGS));
                fields.extend(all(&["hidden", "detects"], Holds::Flag).chain([("group", Holds::Text)]));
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
                ("group_hp_scale", Holds::Number(Unit::Factor, Bounds::HP_SCALE)),
                ("status", Holds::Text),
            ]);
            fields.extend(
                all_of(Wave::FIELDS, Wave::COUNTS, &[])
                    .into_iter()
                    .chain([("locked", Holds::Flag), ("groups", Holds::Text)]),
            );
        }
        if self.is_of_waves() {
            fields.extend(all(&super::intent::KEYS, Holds::Text).chain([("keep_groups", Holds::Flag)]));
            fields.extend(super::whole_wave::RULES.map(|rule| (rule.0, Holds::Json)));
        }
        fields
    }

    pub(super) const COUNT: Holds = Holds::Whole(Bounds(0.0, limits::WAVE_BODIES as f64));

    /// The keys to offer for a column in this project.
    pub fn keys(self, project: &Project) -> Vec<String> {
        let mut keys = Vec::from_iter(self.fields().into_iter().map(|field| field.0.to_owned()));
        match self {
            Self::Waves => keys.extend(project.enemies.iter().map(|enemy| format!("{COUNT_OF}{}", enemy.id))),
            Self::Enemies => keys.extend(damage_types::known(project).iter().flat_map(|own| damage_types::keys(own))),
            Self::Towers | Self::Curve | Self::Statuses => {}
        }
        keys
    }

    /// Whether a column can have this key. A damage type need not be in the project yet.
    pub fn has_key(self, key: &str, project: &Project) -> bool {
        (self == Self::Enemies && damage_types::holds(key).is_some()) || self.keys(project).iter().any(|own| own == key)
    }

    /// What a column with this key holds.
    pub(super) fn holds(self, key: &str) -> Holds {
        let field = self.fields().into_iter().find(|field| field.0 == key);
        field.map(|field| field.1).or_else(|| damage_types::holds(key)).unwrap_or(Self::COUNT)
    }

    /// The sure names that a header may have, the loose ones and the doubtful ones.
    pub(super) fn names(self, project: &Project) -> [Vec<Name>; 3] {
        let fields = self.fields();
        let listed = |lines: &[&'static str]| {
            let lines = lines.iter().filter_map(|line| line.split_once('|'));
            let lines = lines.filter_map(|(key, others)| Some((fields.iter().find(|field| field.0 == key)?, others)));
            Vec::from_iter(lines.flat_map(|(&(key, holds), others)| {
                let others = others.split('|').map(|name| name.split_once(':').unwrap_or((name, "")));
                others.map(move |(name, unit)| Name { text: squash(name), key: key.to_owned(), unit, holds })
            }))
        };
        let mut sure = Vec::from_iter(fields.iter().map(|&(key, holds)| Name {
            text: squash(key),
            key: key.to_owned(),
            unit: "",
            holds,
        }));
        sure.extend(listed([ENEMY_NAMES, TOWER_NAMES, WAVE_NAMES, WAVE_NAMES, STATUS_NAMES][self as usize]));
        for enemy in project.enemies.iter().filter(|_| self == Self::Waves) {
            let count = |name| Name {
                text: squash(name),
                key: format!("{COUNT_OF}{}", enemy.id),
                unit: "",
                holds: Self::COUNT,
            };
            sure.extend([count(&enemy.id.0), count(&enemy.name)]);
        }
        sure.retain(|name| !name.text.is_empty());
        let loose = [LOOSE_ENEMY_NAMES, LOOSE_TOWER_NAMES, LOOSE_WAVE_NAMES, LOOSE_WAVE_NAMES, &[]][self as usize];
        [sure, listed(loose), listed(DOUBTFUL_NAMES[self as usize])]
    }
}
