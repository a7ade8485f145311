//! Gives a share of the most HP back.

use super::{About, Effect, Subject};
use crate::model::words::percent;
use crate::model::{Bounds, Project, Unit};

pub struct HealShare;

impl Effect for HealShare {
    type Value = f64;
    const ABOUT: About = About {
        key: "heal_share",
        label: "Heal share",
        short: "heals",
        help: "As `heal`, by this share of the most HP.",
        unit: Unit::Share,
        bounds: Bounds::SHARE,
        ..About::AMOUNT
    };

    fn words(share: &f64, whom: &str, _: &Project) -> String {
        format!("heal {whom} by {}", percent(*share))
    }

    fn act(share: &f64, subject: &mut impl Subject) {
        subject.mend(share * subject.full_hp());
    }
}
