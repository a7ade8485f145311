//! Deals so much damage.

use super::{About, Effect, Subject};
use crate::model::Project;

pub struct Damage;

impl Effect for Damage {
    type Value = f64;
    const ABOUT: About = About {
        key: "damage",
        label: "Damage",
        short: "hurts",
        help: "So much damage, of the tower's or the troop's type. Shields and armour count, and nothing is rolled.",
        ..About::AMOUNT
    };

    fn words(points: &f64, whom: &str, _: &Project) -> String {
        format!("deal {points} damage to {whom}")
    }

    fn act(points: &f64, subject: &mut impl Subject) {
        subject.hurt(*points);
    }
}
