//! Ready abilities, which a designer adds to a row and then changes.

use super::effects::Zone;
use super::{Ability, Owner, Reach, Status, Trigger};
use crate::model::{Enemy, EnemyId, Project, Split, StatusId, unused_id};

pub struct Ready {
    pub name: &'static str,
    pub help: &'static str,
    /// An enemy or a tower.
    pub owner: Owner,
    /// Gives it to that row of the owner's table, and adds any status or enemy that it needs.
    pub add: fn(&mut Project, usize),
}

pub const GALLERY: &[Ready] = &[
    Ready { name: "Summoner", help: "Calls smaller enemies as it walks.", owner: Owner::Enemy, add: summoner },
    Ready { name: "Enrage", help: "Runs faster once it is badly hurt.", owner: Owner::Enemy, add: enrage },
    Ready { name: "Shield aura", help: "Enemies near it take less damage.", owner: Owner::Enemy, add: shield_aura },
    Ready {
        name: "Stealth",
        help: "Only towers that detect can target it.",
        owner: Owner::Enemy,
        add: |project, row| project.enemies[row].hidden = true,
    },
    Ready { name: "Boss phases", help: "Turns into a quicker form at half its HP.", owner: Owner::Enemy, add: phases },
    Ready {
        name: "Detector",
        help: "Sees hidden enemies, and reveals those it hits.",
        owner: Owner::Tower,
        add: detector,
    },
    Ready { name: "Mark", help: "What it hits takes more damage for a while.", owner: Owner::Tower, add: mark },
    Ready { name: "War drum", help: "Towers near it fire faster.", owner: Owner::Tower, add: war_drum },
    Ready { name: "Fire patch", help: "Its shots leave the ground burning.", owner: Owner::Tower, add: fire_patch },
    Ready { name: "Mine", help: "Lays mines on the road.", owner: Owner::Tower, add: mine },
];

/// One that is there under that id is used as it is.
fn status(project: &mut Project, status: Status) -> Option<StatusId> {
    let id = status.id.clone();
    if project.status(&id).is_none() {
        project.statuses.push(status);
    }
    Some(id)
}

fn new_enemy(project: &mut Project, enemy: Enemy) -> EnemyId {
    let id = EnemyId(unused_id(&enemy.id.0, project.enemies.iter().map(|other| other.id.as_ref())));
    project.enemies.push(Enemy { id: id.clone(), ..enemy });
    id
}

fn summoner(project: &mut Project, row: usize) {
    let Enemy { hp, speed, .. } = project.enemies[row];
    let imp = Enemy { name: "Imp".to_owned(), hp: (hp / 5.0).ceil(), speed, reward: 0.0, ..Enemy::new("imp") };
    let spawn = Some(vec![Split { enemy: new_enemy(project, imp), count: 2 }]);
    project.enemies[row].abilities.push(Ability { spawn, ..Ability::every(6.0, Reach::Itself) });
}

fn enrage(project: &mut Project, row: usize) {
    let apply = status(project, Status { speed: 1.6, ..Status::new("enraged", None) });
    project.enemies[row].abilities.push(Ability { share: 0.4, apply, ..Ability::new(Trigger::HpBelow, Reach::Itself) });
}

fn shield_aura(project: &mut Project, row: usize) {
    let apply = status(project, Status { damage_taken: 0.6, ..Status::new("shielded", Some(0.5)) });
    project.enemies[row].abilities.push(Ability { radius: 1.5, apply, ..Ability::every(0.5, Reach::Enemies) });
}

fn phases(project: &mut Project, row: usize) {
    let first = project.enemies[row].clone();
    let name = format!("{}, wounded", first.title());
    let abilities = first.abilities.iter().filter(|ability| ability.r#become.is_none()).cloned().collect();
    let second = Enemy { name, hp: first.hp / 2.0, speed: first.speed * 1.5, abilities, ..first };
    let r#become = Some(new_enemy(project, second));
    let ability = Ability { share: 0.5, r#become, ..Ability::new(Trigger::HpBelow, Reach::Itself) };
    project.enemies[row].abilities.push(ability);
}

fn detector(project: &mut Project, row: usize) {
    let apply = status(project, Status { hidden: Some(false), ..Status::new("revealed", Some(3.0)) });
    project.towers[row].detects = true;
    project.towers[row].abilities.push(Ability { apply, ..Ability::new(Trigger::Hit, Reach::Target) });
}

fn mark(project: &mut Project, row: usize) {
    let apply = status(project, Status { damage_taken: 1.25, ..Status::new("marked", Some(3.0)) });
    project.towers[row].abilities.push(Ability { apply, ..Ability::new(Trigger::Hit, Reach::Target) });
}

fn war_drum(project: &mut Project, row: usize) {
    let apply = status(project, Status { fire_rate: 1.25, ..Status::new("roused", None) });
    project.towers[row].abilities.push(Ability { apply, ..Ability::new(Trigger::Standing, Reach::Towers) });
}

fn fire_patch(project: &mut Project, row: usize) {
    let tower = &mut project.towers[row];
    let burn = Ability { damage: Some((tower.damage / 5.0).ceil().max(1.0)), ..Ability::every(0.5, Reach::Enemies) };
    let zone = Some(Zone { radius: 0.7, duration: Some(2.0), charges: 0, abilities: vec![burn] });
    tower.abilities.push(Ability { name: "fire".to_owned(), zone, ..Ability::new(Trigger::Shot, Reach::Target) });
}

fn mine(project: &mut Project, row: usize) {
    let tower = &mut project.towers[row];
    let blast = Ability { damage: Some((3.0 * tower.damage).max(30.0)), ..Ability::every(0.1, Reach::Enemies) };
    let zone = Some(Zone { radius: 0.5, duration: Some(20.0), charges: 1, abilities: vec![blast] });
    tower.abilities.push(Ability { name: "mine".to_owned(), zone, ..Ability::every(5.0, Reach::Road) });
}
