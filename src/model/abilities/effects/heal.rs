//! Gives so much HP back.

use super::{About, Effect, Subject};
use crate::model::Project;

pub struct Heal;

impl Effect for Heal {
    type Value = f64;
    const ABOUT: About = About {
        key: "heal",
        label: "Heal",
        short: "heals",
        help: "So much HP back. An enemy that is `heal_immune` gets it only from itself.",
        ..About::AMOUNT
    };

    fn words(points: &f64, whom: &str, _: &Project) -> String {
        format!("heal {whom} by {points} HP")
    }

    fn act(points: &f64, subject: &mut impl Subject) {
        subject.mend(*points);
    }
}
