//! Turns an enemy into another.

use super::{About, Effect, Lands, Subject};
use crate::model::{EnemyId, EnemyKind, Project};

pub struct Become;

impl Effect for Become {
    type Value = EnemyId;
    const ABOUT: About = About {
        key: "become",
        label: "Become",
        short: "changes form",
        help: "The enemy turns into that one, at full HP, and keeps its statuses. Only a form that dies pays its reward.",
        lands: Lands::OnOneEnemy,
        ..About::AMOUNT
    };

    fn words(id: &EnemyId, whom: &str, project: &Project) -> String {
        let whom = if whom.ends_with("target") { format!("{whom} ") } else { String::new() };
        format!("turn {whom}into {}", project.enemy_title(id))
    }

    fn act(enemy: &EnemyKind, subject: &mut impl Subject) {
        subject.turn_into(*enemy);
    }
}
