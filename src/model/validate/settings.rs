//! Checks the project's units, and a level's rules and search settings.

use std::collections::HashSet;

use super::Checker;
use crate::model::{Bounds, Level, SearchSettings, limits};

pub const SIZE: Bounds = Bounds(1.0, limits::WAVE_BODIES as f64);
pub const DURATION: Bounds = Bounds(0.0, limits::WAVE_SECONDS);

pub fn check_rules(checker: &mut Checker, level: &Level) {
    let rules = &level.rules;
    checker.span("size", Some(rules.size), SIZE);
    checker.span("duration", rules.duration, DURATION);
    checker.span("spacing", rules.spacing, Bounds::SECONDS);
    checker.span("hp_scale", rules.hp_scale, Bounds::HP_SCALE);
    checker.number("max_types", rules.max_types, Bounds(1.0, limits::ENEMIES as f64));
    checker.number("max_repeats", rules.max_repeats, Bounds::SHARE);
    checker.number("fair_hp", rules.fair_hp, Bounds(0.05, 1.0));
    checker.number("hp_step", rules.hp_step, Bounds::SHARE);
    let mut ruled = HashSet::new();
    for (at, rule) in rules.enemies.iter().enumerate() {
        checker.enemy(format_args!("enemies[{at}].enemy"), &rule.enemy);
        checker.id(format_args!("enemies[{at}].enemy"), &rule.enemy.0, &mut ruled);
        checker.number(format_args!("enemies[{at}].first_wave"), rule.first_wave.unwrap_or(1), Bounds(1.0, 1e9));
    }
}

pub fn check_search(checker: &mut Checker, search: &SearchSettings) {
    checker.number("candidates", search.candidates, Bounds(1.0, limits::CANDIDATES.into()));
    checker.number("budget", search.budget.unwrap_or(1), Bounds(1.0, u32::MAX.into()));
    let paper = &search.paper;
    checker.number("paper.population", paper.population, Bounds(2.0, 1_000.0));
    checker.number("paper.parents", paper.parents, Bounds(1.0, f64::from(paper.population.max(2) - 1)));
    checker.number("paper.generations", paper.generations, Bounds(1.0, 100_000.0));
    checker.number("paper.mutation", paper.mutation, Bounds::SHARE);
    checker.number("paper.block_size", paper.block_size, Bounds(1.0, 500.0));
    checker.number("paper.blocks", paper.blocks, Bounds(1.0, 40.0));
    checker.number("paper.mask_bias", paper.mask_bias, Bounds::SHARE);
}

pub fn check_units(checker: &mut Checker) {
    let units = checker.project.units;
    checker.number("units.tile_size", units.tile_size.unwrap_or(1.0), Bounds(1.0, 1e5));
    checker.number("units.tick_rate", units.tick_rate(), Bounds(1.0, 1e5));
    if units.length == crate::model::LengthUnit::Pixels && units.tile_size.is_none() {
        checker.error("units.tile_size", "is not set, but an export in pixels needs it");
    }
}
