//! The other forms of one wave, for the designer to swap in.

use std::sync::Arc;

use super::{Derived, Editor, JobError};
use crate::model::{CandidateWave, LevelId, Rules, Wave};
use crate::search::other_forms;

const OTHER_FORMS: usize = 4;

/// All that a wave's forms depend on. What the wave itself sends is no part of it, so the list stays after a swap.
#[derive(PartialEq)]
struct Setting {
    level: LevelId,
    basis: u32,
    rules: Rules,
    waves_so_far: Vec<Wave>,
}

#[derive(Default)]
pub struct Forms(Derived<Setting, Vec<CandidateWave>>);

impl Forms {
    /// The wave as it was when they were asked for, and then the others. `None` until they have been found.
    pub fn of(&mut self, editor: &Editor, wave: usize) -> Option<Result<&[CandidateWave], &JobError>> {
        let (level, reading) = (editor.current()?, editor.reading()?);
        let mut waves_so_far = level.waves.get(..=wave)?.to_vec();
        (waves_so_far[wave].groups, waves_so_far[wave].hp_scale) = (Vec::new(), 1.0);
        let setting =
            Setting { level: level.id.clone(), basis: reading.stage.basis, rules: level.rules.clone(), waves_so_far };
        if editor.is_reading_stale() && !self.0.is_for(&setting) {
            return None;
        }
        let ledger = Arc::clone(&editor.workers.ledger);
        self.0.get(&editor.workers, setting, move |progress| {
            let Wave { groups, hp_scale, .. } = reading.stage.level.waves[wave].clone();
            let others = other_forms(&reading.stage, &ledger, wave, OTHER_FORMS, progress)?;
            Ok([vec![CandidateWave { measured: reading.simulated[wave], groups, hp_scale }], others].concat())
        });
        self.0.fresh().map(Result::as_deref)
    }
}
