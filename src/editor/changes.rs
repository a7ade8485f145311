//! What the last refit changed, wave by wave, with a way back for each.

use crate::model::{Level, LevelId, Wave};

pub struct Change {
    pub index: usize,
    pub before: Wave,
    after: Wave,
}

pub struct Changes {
    level: LevelId,
    waves: Vec<Change>,
}

impl Changes {
    pub(super) fn between(before: &[Wave], level: &Level) -> Self {
        let changed = before.iter().zip(&level.waves).enumerate().filter(|(_, (old, new))| !old.sends_the_same(new));
        let waves =
            changed.map(|(index, (old, new))| Change { index, before: old.clone(), after: new.clone() }).collect();
        Self { level: level.id.clone(), waves }
    }

    /// Those that the level still has as the refit left them.
    pub fn standing<'a>(&'a self, level: &Level) -> Vec<&'a Change> {
        let stands =
            |change: &&Change| level.waves.get(change.index).is_some_and(|wave| wave.sends_the_same(&change.after));
        self.waves.iter().filter(|_| self.level == level.id).filter(stands).collect()
    }

    pub fn take_back(&self, level: &mut Level, index: usize) {
        for change in self.standing(level).into_iter().filter(|change| change.index == index) {
            level.waves[index].groups.clone_from(&change.before.groups);
            level.waves[index].hp_scale = change.before.hp_scale;
        }
    }
}
