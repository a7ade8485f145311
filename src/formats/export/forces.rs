//! A level's heroes and spells, as a game gets them.

use schemars::JsonSchema;
use serde::Serialize;

use super::Point;
use super::tables::{Spell, Troop};
use crate::model::{HeroId, Level, Units};

#[derive(Serialize, JsonSchema)]
pub struct Forces {
    heroes: Vec<Hero>,
    spells: Vec<Spell>,
}

#[derive(Serialize, JsonSchema)]
struct Hero {
    id: HeroId,
    name: String,
    at: Point,
    unit: Troop,
    has_ability: bool,
    ability: Spell,
}

impl Forces {
    pub fn of(level: &Level, units: &Units) -> Self {
        let heroes = level.heroes.iter().map(|hero| Hero {
            id: hero.id.clone(),
            name: hero.name.clone(),
            at: Point::of(hero.at, units),
            unit: Troop::of(&hero.unit, units),
            has_ability: hero.ability.is_some(),
            ability: Spell::of(&hero.ability.clone().unwrap_or_default(), units),
        });
        let spells = level.spells.iter().map(|spell| Spell::of(spell, units));
        Self { heroes: heroes.collect(), spells: spells.collect() }
    }
}
