//! When waves start and when the player may build.

use crate::gui::widgets::Form;
use crate::model::{Bounds, BuildTime, DelayFrom, Level, limits};

pub fn ui(form: &mut Form, level: &mut Level, is_averaged: bool) {
    let help = "What each wave's delay is counted from, in the wave before it.\n\
                From its last spawn or its start, waves can share the field.";
    let options =
        [(DelayFrom::Clear, "its end"), (DelayFrom::LastSpawn, "its last spawn"), (DelayFrom::FirstSpawn, "its start")];
    form.choice(("delay_from", "Delay from", help), &mut level.delay_from, options);
    let options = [(BuildTime::Breaks, "in breaks"), (BuildTime::AnyTime, "at any time")];
    form.choice(("building", "Building", "When the player may build, upgrade and sell."), &mut level.building, options);
    let help = "Let the player call the next wave early, for this much gold for each second skipped.";
    form.optional(("early_bonus", "Call bonus", help), &mut level.early_bonus, 1.0, Bounds(0.0, 1e6));
    if is_averaged {
        let help = "This level leaves something to chance, so each figure is the mean of this many plays.";
        form.number(("rolls", "Plays", help), &mut level.rolls, Bounds(1.0, limits::ROLLS.into()), "");
    }
}
