//! What a tower, an enemy or a spell does, in words for someone who has never seen it.

use crate::model::{Enemy, Hits, Project, Spell, Tower};

fn phrases<const N: usize>(all: [(bool, &str); N]) -> impl Iterator<Item = String> {
    all.into_iter().filter(|own| own.0).map(|own| own.1.to_owned())
}

fn sentence(parts: impl Iterator<Item = String>) -> String {
    let text = Vec::from_iter(parts).join(", ");
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

/// Whole from 10 up, and to one place below that.
fn rounded(value: f64) -> f64 {
    if value >= 10.0 { value.round() } else { (value * 10.0).round() / 10.0 }
}

pub fn of_tower(tower: &Tower) -> String {
    if tower.is_inert() {
        return "Only stands in the way.".to_owned();
    }
    let kind = tower.damage_type.as_ref().map(|kind| format!("{kind} ")).unwrap_or_default();
    let damage = format!("{} {kind}damage a second", rounded(tower.damage_per_second()));
    let range = format!("range {}", rounded(tower.range));
    sentence(phrases([
        (tower.soldiers.is_some(), "sends out soldiers"),
        (tower.damage_per_second() > 0.0, &damage),
        (tower.range > 0.0, &range),
        (tower.hits == Hits::Air, "hits only flyers"),
        (tower.hits == Hits::Ground, "cannot hit flyers"),
        (tower.splash > 0.0, "hits a group"),
        (tower.aura, "hits all in range"),
        (tower.chain > 0, "jumps between enemies"),
        (tower.pierce > 0, "shoots through a line"),
        (tower.slow > 0.0, "slows"),
        (tower.dot > 0.0, "burns"),
        (tower.stun > 0.0, "stuns"),
        (tower.knockback > 0.0, "pushes back"),
        (tower.strip > 0.0, "strips armour"),
        (tower.ramp > 0.0, "grows stronger on one target"),
        (tower.min_range > 0.0, "cannot hit up close"),
        (tower.miss_chance > 0.0 || !tower.homing, "can miss"),
        (tower.boost > 0.0 || tower.boost_flat > 0.0, "strengthens towers near it"),
        (tower.earns > 0.0, "earns gold each wave"),
        (tower.durability > 0.0, "can be destroyed"),
    ]))
}

pub fn of_enemy(project: &Project, enemy: &Enemy) -> String {
    let numbers = [format!("{} HP", rounded(enemy.hp)), format!("speed {}", rounded(enemy.speed))];
    let habits = phrases([
        (enemy.flying, "flies"),
        (enemy.swarm.is_some(), "swarms"),
        (enemy.armour > 0.0, "armoured against weak hits"),
        (enemy.resist > 0.0, "resists damage"),
        (enemy.shield > 0.0, "shielded"),
        (enemy.regen > 0.0, "heals itself"),
        (enemy.heal > 0.0, "heals others"),
        (enemy.dodge > 0.0, "dodges"),
        (enemy.taunt, "draws fire"),
        (enemy.slow_immune, "cannot be slowed"),
        (enemy.stun_immune, "cannot be stunned"),
        (enemy.knockback_immune, "cannot be pushed"),
        (enemy.unblockable, "slips past soldiers"),
        (enemy.is_armed() && enemy.attack_range > 0.0 && enemy.attack_targets.takes_soldiers(), "shoots soldiers"),
        (enemy.is_armed() && enemy.attack_targets.takes_towers(), "attacks towers"),
    ]);
    let types = enemy.multipliers.iter().filter(|own| *own.1 != 1.0).map(|(kind, &factor)| match factor {
        0.0 => format!("immune to {kind}"),
        ..1.0 => format!("resists {kind}"),
        _ => format!("weak to {kind}"),
    });
    let splits =
        enemy.splits.iter().map(|own| format!("splits into {} ×{}", project.enemy_title(&own.enemy), own.count));
    let lives = (enemy.lives != 1).then(|| format!("costs {} lives", enemy.lives));
    sentence(numbers.into_iter().chain(habits).chain(types).chain(splits).chain(lives))
}

/// Reads on from its name.
pub fn of_spell(spell: &Spell) -> String {
    let effects = Vec::from_iter(phrases([
        (spell.damage > 0.0, "hurts"),
        (spell.stun > 0.0, "stuns"),
        (spell.slow > 0.0, "slows"),
        (spell.knockback > 0.0, "pushes back"),
    ]));
    let blast = (!effects.is_empty()).then(|| format!("{} a group", effects.join(" and ")));
    let parts = Vec::from_iter(blast.into_iter().chain(phrases([(spell.soldiers.is_some(), "calls in soldiers")])));
    if parts.is_empty() { "does nothing".to_owned() } else { parts.join(" and ") }
}
