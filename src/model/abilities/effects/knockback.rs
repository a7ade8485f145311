//! Pushes an enemy back.

use super::{About, Effect, Lands, Subject};
use crate::model::{Bounds, Project, Unit};

pub struct Knockback;

impl Effect for Knockback {
    type Value = f64;
    const ABOUT: About = About {
        key: "knockback",
        label: "Push back",
        short: "knockback",
        help: "An enemy is pushed this far back along its path, and no further than its start.",
        lands: Lands::OnEnemies,
        unit: Unit::Tiles,
        bounds: Bounds::RADIUS,
    };

    fn words(tiles: &f64, whom: &str, _: &Project) -> String {
        format!("push {whom} back by {tiles} {}", if *tiles == 1.0 { "tile" } else { "tiles" })
    }

    fn act(tiles: &f64, subject: &mut impl Subject) {
        subject.push_back(*tiles);
    }
}
