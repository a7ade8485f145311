//! Says what some waves are about, and keeps what is said of them from contradicting itself.

use std::ops::Range;

use crate::model::{EnemyId, Level, PathId, Wave};

/// What an enemy can be to a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Feature,
    Debut,
    Escort,
    Require,
    Only,
    Ban,
    /// Of the whole level. Ticking it also names the enemy in these waves.
    Boss,
}

impl Role {
    pub const ALL: [Self; 7] =
        [Self::Feature, Self::Debut, Self::Escort, Self::Require, Self::Only, Self::Ban, Self::Boss];

    pub fn label(self) -> &'static str {
        ["Feature", "Debut", "Escort", "Require", "Only", "Ban", "Boss"][self as usize]
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Feature => "The wave is about it: without it, the load would fall by a quarter or more.",
            Self::Debut => "It first appears here, as the feature.",
            Self::Escort => "It goes with the feature, woven into its group.",
            Self::Require => "The wave must send a real group of it.",
            Self::Only => "The wave may use only the enemies that are ticked here.",
            Self::Ban => "The wave may not send it.",
            Self::Boss => "In the whole level, it comes only where a wave names it.",
        }
    }

    fn enemies(self, level: &Level, index: usize) -> Vec<&EnemyId> {
        let wave = &level.waves[index];
        match self {
            Self::Feature => wave.feature.iter().collect(),
            Self::Debut => level.debuts(index).collect(),
            Self::Escort => wave.escort.iter().collect(),
            Self::Require => wave.require.iter().collect(),
            Self::Only => wave.only.iter().collect(),
            Self::Ban => wave.ban.iter().collect(),
            Self::Boss => level.bosses_in(index).collect(),
        }
    }

    /// Those that have this role in any of the waves, each once.
    pub fn holders(self, level: &Level, waves: Range<usize>) -> Vec<EnemyId> {
        let mut holders = Vec::new();
        waves.flat_map(|wave| self.enemies(level, wave)).for_each(|enemy| tick(&mut holders, enemy, true));
        holders
    }

    /// `None` if it has this role in only some of the waves.
    pub fn is_had(self, level: &Level, waves: Range<usize>, enemy: &EnemyId) -> Option<bool> {
        let count = waves.clone().filter(|&wave| self.enemies(level, wave).contains(&enemy)).count();
        match self {
            Self::Boss => Some(level.rule_for(enemy).is_some_and(|rule| rule.only_where_named)),
            Self::Debut => Some(count > 0),
            _ => (count == 0 || count == waves.len()).then_some(count > 0),
        }
    }

    /// A debut goes to the first of the waves.
    pub fn set(self, level: &mut Level, waves: Range<usize>, enemy: &EnemyId, is_on: bool) {
        match self {
            Self::Debut => {
                level.change_rule(enemy, |rule| {
                    rule.debut = is_on.then_some(waves.start as u32 + 1);
                    rule.first_wave.take_if(|_| is_on);
                });
                if is_on {
                    level.waves[..waves.start].iter_mut().for_each(|wave| unname(wave, enemy));
                    admit(&mut level.waves[waves.start], enemy);
                }
            }
            Self::Boss => {
                level.change_rule(enemy, |rule| rule.only_where_named = is_on);
                for index in waves.filter(|_| is_on) {
                    if level.named_in(index).all(|id| id != enemy) {
                        let role = if level.features(index).next().is_none() { Self::Feature } else { Self::Require };
                        role.set(level, index..index + 1, enemy, true);
                    }
                }
            }
            _ => waves.for_each(|index| self.set_in_wave(level, index, enemy, is_on)),
        }
    }

    fn set_in_wave(self, level: &mut Level, index: usize, enemy: &EnemyId, is_on: bool) {
        let named = Vec::from_iter(level.named_in(index).cloned());
        let wave = &mut level.waves[index];
        match self {
            Self::Feature if is_on => wave.feature = Some(enemy.clone()),
            Self::Feature => drop(wave.feature.take_if(|id| id == enemy)),
            Self::Escort => tick(&mut wave.escort, enemy, is_on),
            Self::Require => tick(&mut wave.require, enemy, is_on),
            Self::Only => tick(&mut wave.only, enemy, is_on),
            _ => tick(&mut wave.ban, enemy, is_on),
        }
        let is_shut_out = (self == Self::Ban && is_on) || (self == Self::Only && !is_on && !wave.only.is_empty());
        if is_shut_out {
            unname(wave, enemy);
            level.change_rule(enemy, |rule| rule.debut = rule.debut.filter(|&debut| debut as usize != index + 1));
        } else if is_on {
            named.iter().chain([enemy]).for_each(|id| admit(wave, id));
            if self != Self::Only {
                level.change_rule(enemy, |rule| rule.debut = rule.debut.map(|debut| debut.min(index as u32 + 1)));
            }
        }
    }
}

fn tick<Id: PartialEq + Clone>(list: &mut Vec<Id>, id: &Id, is_on: bool) {
    if !is_on {
        list.retain(|other| other != id);
    } else if !list.contains(id) {
        list.push(id.clone());
    }
}

fn unname(wave: &mut Wave, enemy: &EnemyId) {
    wave.feature.take_if(|id| id == enemy);
    tick(&mut wave.escort, enemy, false);
    tick(&mut wave.require, enemy, false);
}

fn admit(wave: &mut Wave, enemy: &EnemyId) {
    tick(&mut wave.ban, enemy, false);
    if !wave.only.is_empty() {
        tick(&mut wave.only, enemy, true);
    }
}

pub fn may_take(level: &Level, enemy: &EnemyId, path: &PathId) -> bool {
    level.rule_for(enemy).is_none_or(|rule| rule.paths.is_empty() || rule.paths.contains(path))
}

/// Its last path cannot be taken from it.
pub fn set_path(level: &mut Level, enemy: &EnemyId, path: &PathId, is_on: bool) {
    let all = level.map.paths.iter().map(|own| &own.id);
    let paths = Vec::from_iter(all.filter(|&id| if id == path { is_on } else { may_take(level, enemy, id) }).cloned());
    let is_every_path = paths.len() == level.map.paths.len();
    if !paths.is_empty() {
        level.change_rule(enemy, |rule| rule.paths = if is_every_path { Vec::new() } else { paths });
    }
}

/// What is said of one wave, in a word or two each.
pub fn marks(level: &Level, index: usize) -> Vec<String> {
    let (wave, bosses) = (&level.waves[index], Role::Boss.enemies(level, index));
    let order = [Role::Boss, Role::Debut, Role::Feature, Role::Escort, Role::Only, Role::Require, Role::Ban];
    let mut marks = Vec::from_iter(order.into_iter().filter_map(|role| {
        let is_said = |id: &&EnemyId| !(matches!(role, Role::Feature | Role::Require) && bosses.contains(id));
        let ids = Vec::from_iter(role.enemies(level, index).into_iter().filter(is_said).map(AsRef::<str>::as_ref));
        (!ids.is_empty()).then(|| format!("{} {}", role.label().to_lowercase(), ids.join(", ")))
    }));
    marks.extend(wave.keep_groups.then(|| "my groups".to_owned()));
    for rule in level.rules.enemies.iter().filter(|rule| !rule.paths.is_empty() && level.has_in(index, &rule.enemy)) {
        marks.push(format!(
            "{} @{}",
            rule.enemy,
            Vec::from_iter(rule.paths.iter().map(AsRef::<str>::as_ref)).join(", ")
        ));
    }
    marks.extend((!wave.alternatives.is_empty()).then(|| format!("pool of {}", wave.alternatives.len() + 1)));
    marks
}
