//! What a tester is told about a level. It gives away no wave.

use std::collections::BTreeSet;

use crate::model::{BuildTime, Enemy, Group, Level, Project, Trigger, Wave};
use crate::player::Stage;

#[derive(Clone, Debug, PartialEq)]
pub struct Briefing {
    pub goal: String,
    /// Each has a word or two to find it by.
    pub rules: Vec<(&'static str, String)>,
    pub towers: Vec<Row>,
    pub enemies: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// In the project's table.
    pub index: usize,
    pub text: String,
}

impl Briefing {
    pub fn of(project: &Project, stage: &Stage) -> Self {
        let (level, compiled) = (&stage.level, &stage.compiled);
        let towers = compiled.tower_pool().filter(|&kind| compiled[kind].upgrades_from.is_none());
        let tower = |index: usize| Row { index, text: project.towers[index].description(project) };
        let enemy = |index: usize| Row { index, text: project.enemies[index].description(project) };
        let met = enemies_in(project, level);
        let (waves, lives) =
            (counted(level.waves.len(), "wave", "waves"), counted(level.lives as usize, "life", "lives"));
        Self {
            goal: format!(
                "Build towers to stop the enemies before they reach the end of their way. Those that get through cost lives. You have {lives}, and win by lasting {waves}."
            ),
            rules: rules(stage, met.iter().any(|&index| project.enemies[index].hidden)),
            towers: towers.map(|kind| tower(kind.0)).collect(),
            enemies: met.into_iter().map(enemy).collect(),
        }
    }
}

pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// With one group for each enemy, since how a wave is put together would tell a generated one from a hand-made one.
pub fn totals_of(wave: &Wave) -> Wave {
    let mut groups = Vec::<Group>::new();
    for group in &wave.groups {
        match groups.iter_mut().find(|own| own.enemy == group.enemy) {
            Some(total) => total.count += group.count,
            None => groups.push(Group::new(&group.enemy.0, group.count)),
        }
    }
    Wave { groups, hp_scale: wave.hp_scale, ..Wave::new(0.0) }
}

/// Those that the waves send, and those that they split into, summon and become.
fn enemies_in(project: &Project, level: &Level) -> BTreeSet<usize> {
    let groups = level.waves.iter().flat_map(|wave| &wave.groups).filter(|group| group.count > 0);
    let mut waiting = Vec::from_iter(BTreeSet::from_iter(groups.map(|group| &group.enemy)));
    let mut found = BTreeSet::new();
    while let Some(id) = waiting.pop() {
        if let Some(index) = project.enemy_index(id).filter(|&index| found.insert(index)) {
            let Enemy { splits, abilities, .. } = &project.enemies[index];
            let summoned = abilities.iter().flat_map(|ability| ability.spawn.iter().flatten());
            waiting.extend(splits.iter().chain(summoned).map(|split| &split.enemy));
            waiting.extend(abilities.iter().flat_map(|ability| &ability.r#become));
        }
    }
    found
}

fn rules(Stage { level, compiled, .. }: &Stage, has_hidden: bool) -> Vec<(&'static str, String)> {
    let site = match () {
        () if level.map.has_maze() => "a free square",
        () if level.map.is_open() => "any clear ground",
        () => "a slot, which is a pale square",
    };
    let limit = level.max_towers.map(|most| format!(" At most {most} can stand.")).unwrap_or_default();
    let upgrade =
        if compiled.tower_pool().any(|kind| compiled[kind].upgrades_from.is_some()) { "upgrade or " } else { "" };
    let build = format!("Pick a tower on the right, then click {site}. Click a tower to {upgrade}sell it.{limit}");
    let mut waves = match level.building {
        BuildTime::Breaks => "You build only before each wave. It waits until you press Send Wave.".to_owned(),
        BuildTime::AnyTime => {
            "Send Wave starts the first, and the rest come by themselves. You can build at any time, even while paused."
                .to_owned()
        }
    };
    if level.waves_overlap() {
        waves += " A wave can come before the last has gone.";
    }
    let mut rules = vec![("Build", build), ("Waves", waves), ("Gold", gold(level))];
    let mut add = |applies: bool, name, text: &str| rules.extend(applies.then(|| (name, text.to_owned())));
    add(
        level.map.has_maze(),
        "Maze",
        "Walkers take the shortest way around your towers. Make it long; you cannot close it. Drag to build a row.",
    );
    add(level.early_bonus.is_some(), "Early calls", "Call Early sends the next wave now, and pays for the time saved.");
    add(
        compiled.tower_pool().any(|kind| compiled[kind].troop.is_some()),
        "Soldiers",
        "They hold enemies up, and come back after they fall. Click their tower to move their rally point.",
    );
    add(
        has_hidden || compiled.statuses.iter().any(|status| status.row.hidden == Some(true)),
        "Hidden enemies",
        "They are drawn faint. Only towers that see hidden enemies can aim at them, but blasts still hurt them.",
    );
    add(
        compiled.abilities.iter().any(|ability| ability.when == Trigger::Use),
        "Abilities",
        "Some wait for you. Press Use under Command while a wave is on.",
    );
    add(!level.heroes.is_empty(), "Heroes", "Pick Move under Command, then click where the hero should stand.");
    for (spell, hero) in level.all_spells() {
        let how = hero.map_or("Pick it in a wave, then click the map".to_owned(), |hero| {
            format!("Pick it in a wave, and {} uses it on the spot", level.heroes[hero].title())
        });
        let name = if hero.is_some() { "Ability" } else { "Spell" };
        add(true, name, &format!("{} {}. {how}.", spell.title(), spell.description()));
    }
    rules
}

fn gold(level: &Level) -> String {
    let has_bonus = level.wave_bonus > 0.0 || level.waves.iter().any(|wave| wave.bonus > 0.0);
    let mut text = format!("You start with {}, and earn more from kills", level.gold);
    text += if has_bonus { " and for each wave." } else { "." };
    if level.income > 0.0 {
        text += &format!(" You also get {} a second.", level.income);
    }
    if level.interest > 0.0 {
        text += &format!(" What you save earns {}% as each wave starts.", (level.interest * 1e4).round() / 1e2);
    }
    text
}
