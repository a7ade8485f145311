//! A level's heroes and spells, as a game gets them.

use schemars::JsonSchema;
use serde::Serialize;

use super::Point;
use super::rows::Context;
use super::tables::{Spell, Troop};
use crate::model::{HeroId, Level, Project};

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
    pub fn of(level: &Level, project: &Project) -> Self {
        let context = &Context::of(project);
        let heroes = level.heroes.iter().map(|hero| Hero {
            id: hero.id.clone(),
            name: hero.name.clone(),
            at: Point::of(hero.at, context.units),
            unit: Troop::of(&hero.unit, context),
            has_ability: hero.ability.is_some(),
            ability: Spell::of(&hero.ability.clone().unwrap_or_default(), context),
        });
        let spells = level.spells.iter().map(|spell| Spell::of(spell, context));
        Self { heroes: heroes.collect(), spells: spells.collect() }
    }
}
