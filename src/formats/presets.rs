//! The projects in `presets/`, built into the program.

use std::path::Path;

pub struct Preset {
    pub name: &'static str,
    pub summary: &'static str,
    text: &'static str,
}

macro_rules! presets {
    ($($name:literal: $summary:literal,)*) => {
        &[$(Preset { name: $name, summary: $summary, text: include_str!(concat!("../../presets/", $name, ".json")) }),*]
    };
}

pub const ALL: &[Preset] = presets! {
    "classic": "The five towers, seven enemies and ten-wave curve of Cho and Kang (2011)",
    "outpost": "20 waves on build spots, with upgrades, flyers that debut, and a boss with an escort",
    "siege": "50 waves down two lanes, with hundreds of enemies in the late ones",
    "hive": "12 waves with two swarms that flock, one tight and one loose",
    "frontier": "12 waves that overlap, with building at any time, interest, early calls and chance",
    "labyrinth": "10 waves over an open courtyard, where the towers make the maze",
    "garrison": "10 waves with barracks, a hero, spells, and enemies that fight back",
    "coven": "12 waves of hidden raiders, a summoner, an aura and a boss with phases, against marks, fire and a war drum",
    "blank": "One level on a starter map, with no enemies or towers, to import into",
};

pub const DEFAULT: &str = "preset:outpost";

/// The name in `preset:NAME`.
pub fn name_in(source: &Path) -> Option<&str> {
    source.to_str()?.strip_prefix("preset:")
}

pub(super) fn text(name: &str) -> Result<&'static str, String> {
    ALL.iter().find(|preset| preset.name.eq_ignore_ascii_case(name)).map(|preset| preset.text).ok_or_else(|| {
        format!(
            "there is no such preset; there are {}",
            ALL.iter().map(|preset| preset.name).collect::<Vec<_>>().join(", ")
        )
    })
}
