//! Tops up a shield.

use super::{About, Effect, Lands, Subject};
use crate::model::Project;

pub struct Shield;

impl Effect for Shield {
    type Value = f64;
    const ABOUT: About = About {
        key: "shield",
        label: "Shield",
        short: "shields",
        help: "An enemy's shield is raised to this, times its HP scale, if it is less.",
        lands: Lands::OnEnemies,
        ..About::AMOUNT
    };

    fn words(points: &f64, whom: &str, _: &Project) -> String {
        format!("give {whom} a shield of {points}")
    }

    fn act(points: &f64, subject: &mut impl Subject) {
        subject.raise_shield_to(*points);
    }
}
