//! Rolls: their ranges and rates against what they are set to, and the means that figures are made of.

use serde_json::{Value, json};
use wavewright::unstable::player::{Builder, Draw, Stage};
use wavewright::unstable::sim::Event;

use crate::fights::{Fight, defended, duel, fight, file};
use crate::support::{Folder, assessed, merged};

/// One enemy that takes 1,000 s to cross, under a tower that sees the whole road and fires every half second.
fn barrage(enemy: Value, tower: Value) -> Fight {
    let enemy = merged(json!({"hp": 1e6, "speed": 0.01}), &enemy);
    let level = json!({"time_limit": 1000});
    Fight::of(&defended(json!([enemy]), json!([merged(json!({"range": 9, "interval": 0.5}), &tower)]), &[5.0], level))
}

/// The least, the mean and the most.
fn spread(values: impl Iterator<Item = f64>) -> [f64; 3] {
    let values = Vec::from_iter(values);
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    [values.iter().copied().fold(f64::MAX, f64::min), mean, values.iter().copied().fold(0.0, f64::max)]
}

/// Within three standard errors of 2,000 throws.
fn assert_rate(count: usize, chance: f64) {
    assert!((count as f64 / 2e3 - chance).abs() < 3.0 * (chance * (1.0 - chance) / 2e3).sqrt(), "{count} for {chance}");
}

#[test]
fn damage_is_uniform_within_its_spread() {
    let hits = barrage(json!({}), json!({"damage_spread": 0.4})).hits();
    let [least, mean, most] = spread(hits.iter().map(|hit| hit.2));
    assert!((6.0..6.05).contains(&least) && (mean - 10.0).abs() < 0.16 && (13.95..=14.0).contains(&most));
    assert_rate(hits.iter().filter(|hit| hit.2 < 8.0).count(), 0.25);
}

#[test]
fn a_cooldown_is_uniform_within_its_spread() {
    let gaps = |share: f64| {
        spread(
            barrage(json!({}), json!({"interval_spread": share}))
                .shots()
                .windows(2)
                .map(|two| (two[1] - two[0]) as f64),
        )
    };
    let [least, mean, most] = gaps(0.5);
    assert!(least == 15.0 && (mean - 30.0).abs() < 0.6 && most == 45.0, "{least}, {mean}, {most}");
    let [least, mean, _] = gaps(1.0);
    assert!(least == 0.0 && (mean - 30.0).abs() < 1.2, "{least}, {mean}");
}

#[test]
fn a_critical_hit_is_multiplied_before_armour() {
    assert_eq!(duel(json!({"armour": 4}), json!({"crit_chance": 1, "crit_factor": 2.5})).hits()[0], (240, 0, 21.0));
    let hits = barrage(json!({}), json!({"crit_chance": 0.2})).hits();
    assert!(hits.iter().all(|hit| [10.0, 20.0].contains(&hit.2)));
    assert_rate(hits.iter().filter(|hit| hit.2 == 20.0).count(), 0.2);
}

#[test]
fn a_miss_spares_everyone_and_a_dodge_only_the_dodger() {
    let enemies = |dodge: f64| json!([{"dodge": dodge}, {"id": "slow-witted", "spacing": 0.5}]);
    let groups = json!([{"enemy": "e", "count": 1}, {"enemy": "slow-witted", "count": 1}]);
    let bomb = |miss: f64| json!([{"splash": 1, "interval": 60, "stun": 9, "miss_chance": miss}]);
    let missed = fight(enemies(0.0), bomb(1.0), &[5.0], groups.clone());
    assert_eq!((missed.shots(), missed.hits(), missed.end().2), (vec![240], vec![], 630));
    let dodged = fight(enemies(1.0), bomb(0.0), &[5.0], groups);
    assert_eq!(dodged.hits(), [(240, 1, 10.0)]);
    assert!(dodged.events().any(|(tick, event)| tick == 600 && matches!(event, Event::Leaked { .. })));
}

#[test]
fn misses_dodges_and_stuns_come_at_their_rates_and_apart() {
    assert_rate(barrage(json!({}), json!({"miss_chance": 0.3})).hits().len(), 0.7);
    assert_rate(barrage(json!({"dodge": 0.4}), json!({})).hits().len(), 0.6);
    assert_rate(barrage(json!({"dodge": 0.5}), json!({"miss_chance": 0.5})).hits().len(), 0.25);
    // It walks until the shots run out, so each stun of one tick leaves it a tick short of the end.
    let stunned = barrage(json!({}), json!({"stun": 0.0167, "stun_chance": 0.25}));
    let Some((_, Event::Leaked { at, .. })) = stunned.events().last() else { panic!("it did not leak") };
    assert_rate(((10.0 - at.x.tiles()) / 0.01 * 60.0).round() as usize, 0.25);
}

#[test]
fn random_targeting_is_even_among_those_in_range() {
    let level = json!({"time_limit": 1000, "waves": [{"target": 0, "groups": file(4, 0.0)}]});
    let tower = json!([{"range": 9, "interval": 0.5, "targeting": "random"}]);
    let hits = Fight::of(&defended(json!([{"hp": 1e6, "speed": 0.01}]), tower, &[5.0], level)).hits();
    (0..4).for_each(|enemy| assert_rate(hits.iter().filter(|hit| hit.1 == enemy).count(), 0.25));
}

#[test]
fn another_tower_changes_no_roll_of_the_first() {
    let rolls = |xs: &[f64]| {
        let towers = json!([{"id": "other", "damage": 1, "damage_spread": 0.5}, {"damage_spread": 0.5}]);
        let mut project = defended(json!([{"hp": 999}]), towers, &[2.0, 5.0], json!({}));
        project.levels[0].player.layouts_mut()[0].builds.retain(|build| xs.contains(&build.at.x));
        Vec::from_iter(Fight::of(&project).hits().into_iter().filter(|hit| hit.2 > 2.0))
    };
    assert!(rolls(&[5.0]).len() == 3 && rolls(&[5.0]) == rolls(&[2.0, 5.0]));
}

/// The enemy takes three shots, and leaks unless all of them hit.
fn three_shots(level: Value) -> wavewright::unstable::model::Project {
    defended(json!([{}]), json!([{"miss_chance": 0.2}]), &[5.0], level)
}

#[test]
fn one_players_figure_is_a_mean_with_its_interval() {
    let report = assessed(&Stage::new(&three_shots(json!({"rolls": 1000})), 0).unwrap()).report;
    let (wave, expected) = (&report.waves[0], 1.0 - 0.8_f64.powi(3));
    assert!(wave.interval[0] < expected && expected < wave.interval[1], "{:?}", wave.interval);
    assert!((wave.interval[1] - wave.measured - 1.96 * 0.5 / 1e3_f64.sqrt()).abs() < 1e-3);
    assert_eq!((wave.band, report.plays), ([0.0, 1.0], 1_000));
}

#[test]
fn plays_are_repeated_only_where_something_that_is_used_is_left_to_chance() {
    let plays = |project| assessed(&Stage::new(&project, 0).unwrap()).report.plays;
    assert_eq!(plays(three_shots(json!({}))), 16);
    assert_eq!(plays(defended(json!([{}]), json!([{}, {"id": "unused", "miss_chance": 0.2}]), &[5.0], json!({}))), 1);
    let parent = json!([{"splits": [{"enemy": "child", "count": 1}]}, {"id": "child", "dodge": 0.5}]);
    assert_eq!(plays(defended(parent, json!([{}]), &[5.0], json!({"enemy_pool": ["e"]}))), 16);
}

#[test]
fn fitting_and_reporting_share_no_dice() {
    for player in [json!({"kind": "corners", "order": ["t"]}), json!({"kind": "crowd"})] {
        let stage = Stage::new(&three_shots(json!({"player": player})), 0).unwrap();
        let draws = [Draw::Training, Draw::Reported].map(|draw| Builder::draw(&stage, &stage.level.player, draw));
        let dice = std::collections::HashSet::<u64>::from_iter(draws.iter().flatten().map(|player| player.dice));
        assert_eq!(dice.len(), draws[0].len() + draws[1].len());
    }
}

#[test]
fn the_same_seed_gives_the_same_figures_on_any_number_of_threads() {
    let folder = Folder::with("in.json", json!(three_shots(json!({"rolls": 200}))).to_string());
    let run = |flags: &str, threads| folder.run_on_threads(&format!("simulate in.json --json {flags}"), threads).stdout;
    assert_eq!(run("--seed 4", 1), run("--seed 4", 3));
    assert!((1..4).any(|seed| run(&format!("--seed {seed}"), 2) != run("", 2)));
}
