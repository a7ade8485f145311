//! Statuses, abilities and zones as a game gets them. Each effect says for itself how it is exported.

use schemars::JsonSchema;
use serde::Serialize;

use super::rows::{Context, exported};
use crate::model::{self, Reach, StatusId, Tag, Trigger, Unit, effects};

exported!(Status of model::Status, |row, context|
    [id: StatusId, name: String, stacks: u32, group: String, stunned: bool]
    [speed damage_taken armour dot regen damage fire_rate range boost boost_flat]
    {
        /// If false, it stays for good.
        has_duration: bool = row.duration.is_some(),
        duration: f64 = context.units.exported(row.duration.unwrap_or_default(), Unit::Seconds),
        /// If true, `hidden` takes the place of the enemy's own.
        sets_hidden: bool = row.hidden.is_some(),
        hidden: bool = row.hidden.unwrap_or_default(),
        sets_detects: bool = row.detects.is_some(),
        detects: bool = row.detects.unwrap_or_default()
    }
);

exported!(Ability of model::Ability, |row, context|
    [name: String, when: Trigger, to: Reach, most: u32]
    [interval share cooldown radius chance]
    {
        tag: Tag = row.tag.clone().unwrap_or_default(),
        #[serde(flatten)]
        effects: effects::Exported = row.exported_effects(context.units, &context.zones)
    }
);

exported!(Zone of effects::Zone, |row, context|
    [charges: u32]
    [radius]
    {
        /// If false, it stays until its charges are spent.
        has_duration: bool = row.duration.is_some(),
        duration: f64 = context.units.exported(row.duration.unwrap_or_default(), Unit::Seconds),
        abilities: Vec<Ability> = Ability::all(&row.abilities, context)
    }
);

impl Ability {
    pub(super) fn all(abilities: &[model::Ability], context: &Context) -> Vec<Self> {
        abilities.iter().map(|ability| Self::of(ability, context)).collect()
    }
}
