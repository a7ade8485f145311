//! Descriptions of fields. One table gives validation its bounds and the editor its labels and tooltips.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Hp,
    HpPerSecond,
    Tiles,
    TilesPerSecond,
    Seconds,
    Gold,
    GoldPerSecond,
    /// From 0 to 1.
    Share,
    Factor,
    Bodies,
    Radians,
    RadiansPerSecond,
    Degrees,
    SharePerSecond,
    /// A number of things, or no number at all.
    Count,
}

impl Unit {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Hp => "HP",
            Self::HpPerSecond => "HP/s",
            Self::Tiles => "tiles",
            Self::TilesPerSecond => "tiles/s",
            Self::Seconds => "s",
            Self::Gold => "gold",
            Self::GoldPerSecond => "gold/s",
            Self::Share => "share",
            Self::Factor => "×",
            Self::Bodies => "BL",
            Self::Radians => "rad",
            Self::RadiansPerSecond => "rad/s",
            Self::Degrees => "°",
            Self::SharePerSecond => "share/s",
            Self::Count => "",
        }
    }
}

/// The family of rules that a field belongs to. The tables show one family at a time beside the basics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Topic {
    Basics,
    Protection,
    Healing,
    Aim,
    Delivery,
    Chance,
    Effects,
    Support,
    Attack,
    Body,
    Soldiers,
    Flight,
    Tracks,
    OnEnemies,
    OnTowers,
}

/// The values that a field accepts, both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds(pub f64, pub f64);

impl Bounds {
    pub const SHARE: Self = Self(0.0, 1.0);
    pub const AMOUNT: Self = Self(0.0, 1e9);
    pub const SECONDS: Self = Self(0.0, 3_600.0);
    pub const RADIUS: Self = Self(0.0, 2_000.0);
    pub const HP_SCALE: Self = Self(0.001, super::limits::HP_SCALE);

    /// Why `value` is refused, if it is.
    pub fn refuses(self, value: f64) -> Option<String> {
        let Self(least, most) = self;
        if (least..=most).contains(&value) {
            None
        } else if value > most {
            Some(format!("is {}, but may be at most {most}", short(value)))
        } else if least == 0.0 {
            Some(format!("is {}, but may not be negative", short(value)))
        } else {
            Some(format!("is {}, but must be at least {least}", short(value)))
        }
    }
}

fn short(value: f64) -> String {
    let plain = value.to_string();
    if plain.len() > 20 { format!("{value:e}") } else { plain }
}

pub struct Field<Row, Value = f64> {
    /// The field's name in the project file.
    pub key: &'static str,
    pub label: &'static str,
    pub unit: Unit,
    pub topic: Topic,
    pub bounds: Bounds,
    pub help: &'static str,
    pub get: fn(&Row) -> Value,
    pub get_mut: fn(&mut Row) -> &mut Value,
}

macro_rules! fields {
    ($($key:ident, $label:literal, $unit:ident, $topic:ident, $bounds:expr, $help:literal;)*) => {
        &[$($crate::model::Field {
            key: stringify!($key),
            label: $label,
            unit: $crate::model::Unit::$unit,
            topic: $crate::model::Topic::$topic,
            bounds: $bounds,
            help: $help,
            get: |row| row.$key,
            get_mut: |row| &mut row.$key,
        }),*]
    };
}

/// The same for fields that are on or off.
macro_rules! flags {
    ($($key:ident, $label:literal, $topic:ident, $help:literal;)*) => {
        crate::model::field::fields! { $($key, $label, Count, $topic, crate::model::Bounds::SHARE, $help;)* }
    };
}

/// A field that is one of a few words.
pub trait Choice: Copy + PartialEq + 'static {
    const ALL: &'static [Self];

    /// As in the project file.
    fn word(self) -> &'static str;
    fn help(self) -> &'static str;
}

macro_rules! choices {
    (pub enum $name:ident { $($(#[$mark:meta])? $variant:ident, $word:literal, $help:literal;)* }) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub enum $name {
            $(
                $(#[$mark])?
                #[doc = $help]
                #[serde(rename = $word)]
                $variant,
            )*
        }

        impl crate::model::Choice for $name {
            const ALL: &'static [Self] = &[$(Self::$variant),*];

            fn word(self) -> &'static str {
                [$($word),*][self as usize]
            }

            fn help(self) -> &'static str {
                [$($help),*][self as usize]
            }
        }
    };
}

pub(super) use {choices, fields, flags};
