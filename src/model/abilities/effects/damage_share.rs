//! Deals a share of the most HP as damage.

use super::{About, Effect, Subject};
use crate::model::words::percent;
use crate::model::{Bounds, Project, Unit};

pub struct DamageShare;

impl Effect for DamageShare {
    type Value = f64;
    const ABOUT: About = About {
        key: "damage_share",
        label: "Damage share",
        short: "hurts",
        help: "As `damage`, by this share of the most HP.",
        unit: Unit::Share,
        bounds: Bounds::SHARE,
        ..About::AMOUNT
    };

    fn words(share: &f64, whom: &str, _: &Project) -> String {
        format!("hurt {whom} by {} of full HP", percent(*share))
    }

    fn act(share: &f64, subject: &mut impl Subject) {
        subject.hurt(share * subject.full_hp());
    }
}
