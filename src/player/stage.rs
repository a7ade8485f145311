//! A validated level with all that playing it needs.

use std::sync::{Arc, OnceLock};

use super::survey::Survey;
use crate::model::{Invalid, Level, Project};
use crate::sim::{Arena, EnemyKind, Lineup};

pub struct Stage {
    pub level: Level,
    pub arena: Arc<Arena>,
    /// The level's enemy pool, in the table's order.
    pub pool: Vec<EnemyKind>,
    /// [`Project::basis`] of the level.
    pub basis: u32,
    survey: OnceLock<Survey>,
}

impl Stage {
    pub fn new(project: &Project, level: usize) -> Result<Self, Invalid> {
        let arena = Arc::new(Arena::compile(project, level)?);
        let level = project.levels[level].clone();
        let mut pool: Vec<_> = match &level.enemy_pool {
            Some(ids) => ids.iter().map(|id| arena.enemy_kind(id)).collect(),
            None => (0..arena.enemies.len()).map(EnemyKind).collect(),
        };
        pool.sort();
        pool.dedup();
        Ok(Self { basis: project.basis(&level), level, arena, pool, survey: OnceLock::new() })
    }

    /// The level's waves as they stand.
    pub fn lineups(&self) -> Vec<Lineup> {
        self.level.waves.iter().map(|wave| Lineup::of(&self.arena, wave)).collect()
    }

    /// Gives `level` those of the lineups that differ from this stage's, and counts them.
    pub fn store(&self, lineups: &[Lineup], level: &mut Level) -> usize {
        let changed = level.waves.iter_mut().zip(lineups).zip(self.lineups()).filter(|((_, new), old)| *new != old);
        changed.fold(0, |count, ((wave, new), _)| {
            (wave.groups, wave.hp_scale) = (new.groups(&self.arena), new.hp_scale);
            count + 1
        })
    }

    pub(super) fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| Survey::new(self))
    }
}
