//! Checks what enemies split into, summon and become.

use super::{Checker, Section};
use crate::model::{Enemy, Trigger, limits};

/// One enemy leads to another.
struct Link {
    /// The path to it from its enemy.
    field: String,
    child: usize,
    /// How many enemies it is sure to add at the most: none if it can happen again and again.
    count: u64,
    /// A change of form by the clock. Those may go round, since the enemy walks on and can be killed meanwhile.
    is_timed_change: bool,
}

fn links_of(checker: &Checker, enemy: &Enemy) -> Vec<Link> {
    let splits = enemy.splits.iter().map(|split| ("splits".to_owned(), &split.enemy, split.count, false));
    let others = enemy.abilities.iter().enumerate().flat_map(|(index, ability)| {
        let once = u32::from(!ability.when.repeats());
        let spawns = ability.spawn.iter().flatten().filter(|split| split.count > 0);
        let spawns =
            spawns.map(move |split| (format!("abilities[{index}].spawn"), &split.enemy, split.count * once, false));
        let is_timed = ability.when == Trigger::Every;
        spawns.chain(ability.r#become.iter().map(move |id| (format!("abilities[{index}].become"), id, once, is_timed)))
    });
    let links = splits.chain(others).filter_map(|(field, id, count, is_timed_change)| {
        Some(Link { field, child: checker.enemy_row(id)?, count: count.into(), is_timed_change })
    });
    links.collect()
}

/// Returns how many bodies each enemy makes, itself and all that it leads to once.
pub fn check(checker: &mut Checker) -> Vec<u64> {
    let enemies = &checker.project.enemies;
    let links = Vec::from_iter(enemies.iter().map(|enemy| links_of(checker, enemy)));
    let mut has_cycle = false;
    for (index, cycle) in cycles(&links).into_iter().enumerate() {
        let Some(Link { field, child, .. }) = cycle else { continue };
        has_cycle = true;
        checker.enter(Section::Enemy(index));
        let (leads, by) = (if field == "splits" { "lead" } else { "leads" }, &enemies[*child].id);
        checker.error(field, format_args!("{leads} into a cycle, by way of \"{by}\", which would never end"));
    }
    let mut bodies = vec![has_cycle.then_some(1); enemies.len()];
    for (index, own_links) in links.iter().enumerate() {
        if count_bodies(index, &links, &mut bodies) > limits::WAVE_BODIES {
            checker.enter(Section::Enemy(index));
            let field = if own_links[0].field == "splits" { "splits" } else { "abilities" };
            checker.error(field, format_args!("make more than {} enemies out of one", limits::WAVE_BODIES));
        }
    }
    bodies.into_iter().flatten().collect()
}

/// By enemy: a link of its own that leads back to it.
fn cycles(links: &[Vec<Link>]) -> Vec<Option<&Link>> {
    let mut parents = vec![std::collections::BTreeSet::new(); links.len()];
    for (parent, links) in links.iter().enumerate() {
        links.iter().for_each(|link| _ = parents[link.child].insert(parent));
    }
    let cycle_of = |enemy: usize| {
        let (mut leads_here, mut waiting) = (vec![false; links.len()], vec![enemy]);
        while let Some(next) = waiting.pop() {
            waiting.extend(parents[next].iter().filter(|&&parent| !std::mem::replace(&mut leads_here[parent], true)));
        }
        links[enemy].iter().find(|link| !link.is_timed_change && leads_here[link.child])
    };
    (0..links.len()).map(cycle_of).collect()
}

fn count_bodies(enemy: usize, links: &[Vec<Link>], bodies: &mut [Option<u64>]) -> u64 {
    if let Some(known) = bodies[enemy] {
        return known;
    }
    let sure = links[enemy].iter().filter(|link| link.count > 0);
    let sum = sure.fold(1_u64, |sum, link| {
        sum.saturating_add(count_bodies(link.child, links, bodies).saturating_mul(link.count))
    });
    *bodies[enemy].insert(sum)
}
