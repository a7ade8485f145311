//! Brings more enemies.

use super::{About, Effect, Lands, Subject};
use crate::model::words::listed;
use crate::model::{EnemyKind, Project, Split};

pub struct Spawn;

impl Effect for Spawn {
    type Value = Vec<Split>;
    const ABOUT: About = About {
        key: "spawn",
        label: "Summon",
        short: "summons",
        help: "These enemies appear where the enemy is, with its HP scale, and count for its wave.",
        lands: Lands::OnOneEnemy,
        ..About::AMOUNT
    };

    fn words(splits: &Vec<Split>, _: &str, project: &Project) -> String {
        let counted = splits.iter().map(|split| match project.enemy_title(&split.enemy) {
            title if split.count == 1 || title.ends_with('s') => format!("{} {title}", split.count),
            title => format!("{} {title}s", split.count),
        });
        format!("summon {}", if splits.is_empty() { "nobody".to_owned() } else { listed(&Vec::from_iter(counted)) })
    }

    fn act(enemies: &Vec<(EnemyKind, u32)>, subject: &mut impl Subject) {
        enemies.iter().for_each(|&(enemy, count)| subject.summon(enemy, count));
    }
}
