//! Pays the player.

use super::{About, Effect, Lands, Subject};
use crate::model::{Bounds, Project, Unit};

pub struct Gold;

impl Effect for Gold {
    type Value = f64;
    const ABOUT: About = About {
        key: "gold",
        label: "Pay",
        short: "earns",
        help: "Pays the player.",
        lands: Lands::Once,
        unit: Unit::Gold,
        bounds: Bounds(0.0, 1e6),
    };

    fn words(coins: &f64, _: &str, _: &Project) -> String {
        format!("pay {coins} gold")
    }

    fn act(coins: &f64, subject: &mut impl Subject) {
        subject.pay(*coins);
    }
}
