//! Adding, pasting, moving and deleting a level's waves, and setting several at once.

use std::ops::Range;

use super::rows::{RowEdit, new_rows, shift_rows};
use crate::model::{Field, Level, Wave, limits};

/// Gives the waves to select afterwards. A debut stays with its wave, and goes to the next if that is deleted.
pub fn edit(level: &mut Level, selected: Range<usize>, edit: &RowEdit) -> Result<Range<usize>, String> {
    // By new place: where each wave was.
    let mut origins = Vec::from_iter((0..level.waves.len()).map(Some));
    let after = match *edit {
        RowEdit::Delete => {
            level.waves.drain(selected.clone());
            origins.drain(selected.clone());
            selected.start..selected.start + 1
        }
        RowEdit::Move { later } => {
            shift_rows(&mut origins, selected.clone(), later);
            shift_rows(&mut level.waves, selected, later)
        }
        _ => {
            let last = level.waves[..selected.end].last();
            let starter = Wave::new(last.map_or(level.metric.default_tolerance() * 10.0, |wave| wave.target));
            let new = new_rows(edit, &level.waves[selected.clone()], starter, "waves")?;
            if level.waves.len() + new.len() > limits::WAVES {
                return Err(format!("A level holds at most {} waves.", limits::WAVES));
            }
            let placed = selected.end..selected.end + new.len();
            origins.splice(selected.end..selected.end, new.iter().map(|_| None));
            level.waves.splice(selected.end..selected.end, new);
            placed
        }
    };
    for debut in level.rules.enemies.iter_mut().filter_map(|rule| rule.debut.as_mut()) {
        let from_then_on =
            origins.iter().zip(1..).filter(|own| own.0.is_some_and(|origin| origin + 1 >= *debut as usize));
        *debut = from_then_on.min().map_or(*debut, |own| own.1);
    }
    Ok(after)
}

/// Puts a copy of a group straight after it.
pub fn duplicate_group(wave: &mut Wave, at: usize) -> Result<(), String> {
    if wave.groups.len() >= limits::GROUPS {
        return Err(format!("A wave holds at most {} groups.", limits::GROUPS));
    }
    wave.groups.insert(at + 1, wave.groups[at].clone());
    Ok(())
}

/// A value that every wave has, and that several selected waves take together.
#[derive(Clone, Copy)]
pub enum Setting {
    Number(&'static Field<Wave>),
    Lives,
    Size,
    Duration,
}

impl Setting {
    /// Those that any of the waves has otherwise than the model.
    pub fn differing(waves: &[Wave], model: &Wave) -> Vec<Self> {
        let all = Wave::FIELDS.iter().map(Self::Number).chain([Self::Lives, Self::Size, Self::Duration]);
        all.filter(|setting| waves.iter().any(|wave| !setting.is_alike(wave, model))).collect()
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Number(field) => field.label,
            Self::Lives => Wave::COUNTS[0].label,
            Self::Size => "Wave size",
            Self::Duration => "Wave length",
        }
    }

    /// Gives all the waves the model's value.
    pub fn spread(self, waves: &mut [Wave], model: &Wave) {
        waves.iter_mut().for_each(|wave| match self {
            Self::Number(field) => *(field.get_mut)(wave) = (field.get)(model),
            Self::Lives => wave.bonus_lives = model.bonus_lives,
            Self::Size => wave.size = model.size,
            Self::Duration => wave.duration = model.duration,
        });
    }

    fn is_alike(self, a: &Wave, b: &Wave) -> bool {
        match self {
            Self::Number(field) => (field.get)(a) == (field.get)(b),
            Self::Lives => a.bonus_lives == b.bonus_lives,
            Self::Size => a.size == b.size,
            Self::Duration => a.duration == b.duration,
        }
    }
}
