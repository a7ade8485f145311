//! Each trigger, target and effect in a fight that is worked out by hand, and each flat field against its long form.
//!
//! As in `fights`: an `e` has 30 HP and is at x = tick / 60, and a `t` at [5, 0] deals 10 at ticks 240, 300 and 360.

use serde_json::{Value, json};
use wavewright::unstable::formats::project_file;
use wavewright::unstable::model::{Choice, Project, Reach, Trigger, effects, gallery, limits};
use wavewright::unstable::model::{Crowd, Owner, Player};
use wavewright::unstable::player::Stage;
use wavewright::unstable::sim::{Event, Via};

use crate::fights::{Fight, defended};
use crate::support::{Folder, assessed, merged, problems, three_guns};

/// With these fields at the top of the project.
pub fn with(project: Project, top: Value) -> Project {
    project_file::parse(&merged(json!(project), &top).to_string()).unwrap()
}

fn send(groups: Value) -> Value {
    json!({"waves": [{"target": 0, "groups": groups}]})
}

fn one() -> Value {
    send(json!([{"enemy": "e", "count": 1}]))
}

/// An `e` and, in the same tick, an `f`.
fn pair() -> Value {
    send(json!([{"enemy": "e", "count": 1}, {"enemy": "f", "count": 1, "spacing": 0}]))
}

fn ruled(statuses: Value, enemies: Value, towers: Value, xs: &[f64], level: Value) -> Project {
    with(defended(enemies, towers, xs, level), json!({"statuses": statuses}))
}

fn fight(statuses: Value, enemies: Value, towers: Value, xs: &[f64], level: Value) -> Fight {
    Fight::of(&ruled(statuses, enemies, towers, xs, level))
}

#[test]
fn spawn_gives_a_status_as_it_enters_and_its_end_takes_it_away() {
    let statuses = json!([{"id": "dash", "duration": 2, "speed": 3}]);
    let enemies = json!([{"abilities": [{"when": "spawn", "apply": "dash"}]}]);
    // 6 tiles in 2 s, and the other 4 in 4 s.
    assert_eq!(fight(statuses, enemies, json!([{}]), &[], one()).end(), (1, 0.0, 360));
}

#[test]
fn every_summons_where_it_is_first_after_one_interval() {
    let witch = json!({"abilities": [{"when": "every", "interval": 4, "spawn": [{"enemy": "imp", "count": 2}]}]});
    let fight = fight(json!([]), json!([witch, {"id": "imp", "speed": 2}]), json!([{}]), &[], one());
    assert_eq!(fight.ticks_of(|event| matches!(event, Event::Summoned { .. })), [240, 240, 480, 480]);
    // From x = 4 and x = 8, at 2 tiles a second.
    assert_eq!(fight.ticks_of(|event| matches!(event, Event::Leaked { .. })), [420, 420, 540, 540, 600]);
    assert_eq!((fight.outcome.entered, fight.outcome.leaks), (5, 5));
}

#[test]
fn a_tower_sees_the_second_of_two_summoned_when_the_first_is_pushed_back() {
    let summon = json!({"when": "every", "interval": 2, "spawn": [{"enemy": "f", "count": 2}]});
    let push = json!({"when": "every", "interval": 2, "to": "enemies", "radius": 1, "most": 1, "knockback": 2});
    let enemies = json!([{"abilities": [summon, push]}, {"id": "f", "speed": 3}]);
    assert_eq!(fight(json!([]), enemies, json!([{}]), &[5.0], one()).shots()[0], 160);
}

#[test]
fn a_hit_marks_after_its_damage_and_the_mark_stacks_to_its_limit() {
    let tower = json!([{"interval": 0.5, "abilities": [{"when": "hit", "to": "target", "apply": "marked"}]}]);
    let damages = |status: Value| {
        let statuses = json!([merged(json!({"id": "marked", "duration": 3, "damage_taken": 1.5}), &status)]);
        fight(statuses, json!([{"hp": 500}]), tower.clone(), &[5.0], one()).damages()
    };
    assert_eq!(damages(json!({})), [10.0, 15.0, 15.0, 15.0, 15.0]);
    assert_eq!(damages(json!({"stacks": 3})), [10.0, 15.0, 22.5, 33.75, 33.75]);
    assert_eq!(damages(json!({"duration": 0.4})), [10.0; 5]);
}

#[test]
fn different_statuses_multiply_unless_they_share_a_group() {
    let enemies = json!([{"abilities": [{"when": "spawn", "apply": "a"}, {"when": "spawn", "apply": "b"}]}]);
    let end = |group: &str| {
        let statuses = json!([{"id": "a", "speed": 0.5, "group": group}, {"id": "b", "speed": 0.8, "group": group}]);
        fight(statuses, enemies.clone(), json!([{}]), &[], one()).end().2
    };
    assert_eq!([end(""), end("cold")], [1500, 1200]);
}

#[test]
fn two_statuses_that_end_at_different_times_each_count_for_their_own() {
    let statuses = json!([{"id": "a", "duration": 1, "speed": 2}, {"id": "b", "duration": 3, "speed": 2}]);
    let enemies = json!([{"abilities": [{"when": "spawn", "apply": "a"}, {"when": "spawn", "apply": "b"}]}]);
    // 4 tiles in the first second, 4 in the next two, and then 2 more.
    assert_eq!(fight(statuses, enemies, json!([{}]), &[], one()).end().2, 300);
}

#[test]
fn an_enemy_that_is_hit_gains_armour_or_strikes_back_at_its_attacker() {
    let statuses = json!([{"id": "hard", "armour": 3, "stacks": 9}, {"id": "dazed", "duration": 5, "damage": 0.5}]);
    let damages = |ability: Value| {
        fight(statuses.clone(), json!([{"hp": 99, "abilities": [ability]}]), json!([{}]), &[5.0], one()).damages()
    };
    assert_eq!(damages(json!({"when": "hit", "apply": "hard"})), [10.0, 7.0, 4.0]);
    assert_eq!(damages(json!({"when": "hit", "to": "target", "apply": "dazed"})), [10.0, 5.0, 5.0]);
}

#[test]
fn hp_below_fires_once_and_only_below_its_share() {
    let enemies = json!([{"hp": 40, "abilities": [{"when": "hp_below", "share": 0.75, "heal_share": 0.5}]}]);
    let fight = fight(json!([]), enemies, json!([{"interval": 0.5}]), &[5.0], one());
    // 30 is not below 30. 20 is, and is healed to 40. Then 30, 20 and 10.
    assert_eq!(fight.ticks_of(|event| matches!(event, Event::Healed { .. })), [270]);
    assert_eq!(fight.end(), (1, 0.0, 600));
}

#[test]
fn a_burn_sets_off_hp_below_in_the_tick_that_it_passes_it() {
    let enemies = json!([{"hp": 60, "abilities": [{"when": "hp_below", "share": 0.5, "gold": 1}]}]);
    let fight = fight(json!([]), enemies, json!([{"interval": 9, "dot": 12, "dot_time": 3}]), &[5.0], one());
    // 50 at tick 240, and 30 after 100 more.
    assert_eq!(fight.ticks_of(|event| matches!(event, Event::Earned { .. })), [341]);
}

#[test]
fn a_boss_becomes_its_next_phase_at_full_hp_and_only_the_last_pays() {
    let phases = |hp: u32, when: Value| {
        let first = json!({"hp": hp, "abilities": [merged(json!({"become": "second"}), &when)]});
        fight(
            json!([]),
            json!([first, {"id": "second", "hp": 20, "reward": 100}]),
            json!([{"interval": 0.5}]),
            &[5.0],
            one(),
        )
    };
    let halfway = json!({"when": "hp_below", "share": 0.5});
    let fight = phases(30, halfway.clone());
    assert_eq!(fight.ticks_of(|event| matches!(event, Event::Became { .. })), [270]);
    assert_eq!((fight.end(), fight.outcome.entered, fight.outcome.killed), ((0, 100.0, 330), 1, 1));
    // A killing blow does not skip the phase.
    assert_eq!(phases(5, halfway).end(), (0, 100.0, 300));
    // One that has died has paid.
    assert_eq!(phases(10, json!({"when": "death"})).end(), (0, 105.0, 300));
}

#[test]
fn a_death_hurts_other_enemies_whose_own_deaths_go_on() {
    let bomb = json!({"hp": 10, "abilities": [{"when": "death", "to": "enemies", "radius": 1, "damage": 10}]});
    let fight = fight(json!([]), json!([bomb]), json!([{}]), &[5.0], send(json!([{"enemy": "e", "count": 4}])));
    assert_eq!((fight.shots(), fight.end()), (vec![240], (0, 20.0, 240)));
}

#[test]
fn a_kill_pays_and_only_for_the_tagged() {
    let enemies = json!([{"hp": 10}, {"id": "f", "hp": 10, "tags": ["rich"]}]);
    let tower = json!([{"abilities": [{"when": "kill", "gold": 1}, {"when": "kill", "to": "target", "tag": "rich", "gold": 20}]}]);
    assert_eq!(fight(json!([]), enemies, tower, &[5.0], pair()).end(), (0, 32.0, 300));
}

#[test]
fn a_kill_by_burning_is_the_towers_too() {
    let tower = json!([{"interval": 9, "dot": 20, "dot_time": 3, "abilities": [{"when": "kill", "gold": 7}]}]);
    assert_eq!(fight(json!([]), json!([{}]), tower, &[5.0], one()).end(), (0, 12.0, 300));
}

#[test]
fn use_fires_when_the_player_says_and_not_within_its_cooldown() {
    let tower = json!([{"damage": 0, "abilities": [{"when": "use", "cooldown": 3, "to": "enemies", "radius": 9, "damage": 4}]}]);
    let orders = Vec::from_iter(
        [1, 2, 4].map(|time| json!({"action": "use", "id": "t", "at": [5, 0], "wave": 1, "time": time})),
    );
    let player =
        json!({"player": {"kind": "fixed", "builds": [{"tower": "t", "at": [5, 0], "wave": 1}], "orders": orders}});
    assert_eq!(fight(json!([]), json!([{}]), tower, &[], player).hits(), [(60, 0, 4.0), (240, 0, 4.0)]);
}

#[test]
fn an_aura_reaches_the_others_within_its_radius_the_nearest_first() {
    let statuses = json!([{"id": "safe", "duration": 1, "damage_taken": 0.5}]);
    let first_hits = |aura: Value| {
        let aura =
            merged(json!({"when": "every", "interval": 1, "to": "enemies", "radius": 2, "apply": "safe"}), &aura);
        let enemies = json!([{"hp": 99, "abilities": [aura]}, {"id": "f", "hp": 99}]);
        let groups = send(json!([{"enemy": "e", "count": 1}, {"enemy": "f", "count": 3}]));
        let hits = fight(statuses.clone(), enemies, json!([{"aura": true, "range": 0}]), &[5.0], groups).hits();
        Vec::from_iter(hits.into_iter().map(|(.., damage)| damage))
    };
    assert_eq!(first_hits(json!({})), [10.0, 5.0, 5.0, 10.0]);
    assert_eq!(first_hits(json!({"most": 1})), [10.0, 5.0, 10.0, 10.0]);
}

#[test]
fn towers_get_damage_fire_rate_range_and_detection_from_a_drum() {
    let with_drum = |status: Value, enemy: Value, when: Value| {
        let ability = merged(json!({"to": "towers", "radius": 3, "apply": "s"}), &when);
        let towers = json!([{}, {"id": "drum", "damage": 0, "abilities": [ability]}]);
        fight(
            json!([merged(json!({"id": "s"}), &status)]),
            json!([merged(json!({"hp": 999}), &enemy)]),
            towers,
            &[5.0, 8.0],
            one(),
        )
    };
    for when in [json!({"when": "standing"}), json!({"when": "every", "interval": 1})] {
        assert_eq!(with_drum(json!({"damage": 2}), json!({}), when.clone()).damages(), [20.0; 3]);
        assert_eq!(with_drum(json!({"fire_rate": 2}), json!({}), when.clone()).shots(), [240, 270, 300, 330, 360]);
        assert_eq!(with_drum(json!({"range": 2}), json!({}), when.clone()).shots(), [180, 240, 300, 360, 420]);
        assert_eq!(with_drum(json!({"detects": true}), json!({"hidden": true}), when).shots(), [240, 300, 360]);
    }
}

#[test]
fn a_reload_goes_on_at_the_fire_rate_that_holds_in_each_tick() {
    let shots = |status: Value, when: Value| {
        let ability = merged(json!({"to": "towers", "radius": 9, "apply": "s"}), &when);
        let (enemies, towers) = (json!([{"hp": 999, "abilities": [ability]}]), json!([{"interval": 4, "range": 9}]));
        fight(json!([merged(json!({"id": "s"}), &status)]), enemies, towers, &[5.0], one()).shots()
    };
    // 31 ticks at a quarter of the rate count for 8 of the 240.
    assert_eq!(shots(json!({"fire_rate": 0.25, "duration": 0.5}), json!({"when": "spawn"})), [0, 263, 503]);
    // The last 60 ticks take 15.
    let hasted = shots(json!({"fire_rate": 4}), json!({"when": "every", "interval": 3}));
    assert_eq!(hasted, [0, 195, 255, 315, 375, 435, 495, 555]);

    let soldiers = json!({"hp": 20, "damage": 10, "interval": 4, "reach": 1});
    let haste = json!({"when": "every", "interval": 5, "to": "troops", "apply": "s"});
    let towers = json!([{"damage": 0, "soldiers": soldiers, "abilities": [haste]}]);
    let blows = fight(json!([{"id": "s", "fire_rate": 4}]), json!([{}]), towers, &[5.0], one()).hits();
    assert_eq!(Vec::from_iter(blows.iter().map(|blow| blow.0)), [240, 345, 405]);
}

#[test]
fn a_drums_status_stacks_and_gives_way_like_any_other() {
    let damages = |statuses: Value, own: &str| {
        let drum = json!({"when": "standing", "to": "towers", "radius": 3, "apply": "a"});
        let towers =
            json!([{"abilities": [{"when": "spawn", "apply": own}]}, {"id": "drum", "damage": 0, "abilities": [drum]}]);
        fight(statuses, json!([{"hp": 999}]), towers, &[5.0, 8.0], one()).damages()
    };
    assert_eq!(damages(json!([{"id": "a", "damage": 2}]), "a"), [20.0; 3]);
    assert_eq!(damages(json!([{"id": "a", "damage": 2, "stacks": 2}]), "a"), [40.0; 3]);
    let grouped = |stacks: u32| json!([{"id": "a", "damage": 2, "group": "g", "stacks": stacks}, {"id": "b", "damage": 3, "duration": 4.5, "group": "g"}]);
    assert_eq!(damages(grouped(1), "b"), [30.0, 20.0, 20.0]);
}

#[test]
fn in_a_group_each_stack_counts_towards_strength() {
    let statuses = json!([{"id": "a", "damage_taken": 2, "stacks": 3, "group": "g"}, {"id": "b", "damage_taken": 3, "group": "g"}]);
    let first = |given: &[&str]| {
        let abilities = Vec::from_iter(given.iter().map(|id| json!({"when": "spawn", "apply": id})));
        fight(statuses.clone(), json!([{"hp": 999, "abilities": abilities}]), json!([{}]), &[5.0], one()).damages()[0]
    };
    assert_eq!([first(&["a", "b"]), first(&["a", "a", "a", "b"])], [30.0, 80.0]);
}

#[test]
fn an_upgrade_keeps_cooldowns_and_the_statuses_that_others_gave() {
    let statuses = json!([{"id": "hexed", "damage": 0.5}, {"id": "own", "damage": 7}]);
    let enemies = json!([{"hp": 999, "abilities": [{"when": "spawn", "to": "towers", "radius": 9, "apply": "hexed"}]}]);
    let blast = json!({"when": "use", "cooldown": 30, "to": "enemies", "radius": 9, "damage": 4});
    let towers = json!([{"abilities": [{"when": "spawn", "apply": "own"}, blast]}, {"id": "u", "upgrades_from": "t", "abilities": [blast]}]);
    let builds = json!([{"tower": "t", "at": [5, 0], "wave": 1}, {"action": "upgrade", "tower": "u", "at": [5, 0], "wave": 1, "time": 1.5}]);
    let orders = [("t", 1), ("u", 2)]
        .map(|(id, time)| json!({"action": "use", "id": id, "at": [5, 0], "wave": 1, "time": time}));
    let level = json!({"building": "any_time", "player": {"kind": "fixed", "builds": builds, "orders": orders}});
    assert_eq!(fight(statuses, enemies, towers, &[], level).damages(), [4.0, 5.0, 5.0, 5.0]);
}

#[test]
fn immunity_to_a_type_blocks_every_ability_of_such_a_tower() {
    let zone = json!({"duration": 0.1, "abilities": [{"when": "spawn", "to": "enemies", "knockback": 0.5}]});
    for ability in [
        json!({"when": "shot", "to": "target", "knockback": 0.5}),
        json!({"when": "every", "interval": 5, "to": "enemies", "knockback": 0.5}),
        json!({"when": "shot", "to": "target", "zone": zone}),
    ] {
        let end = |factor: f64| {
            let towers = json!([{"damage_type": "fire", "abilities": [ability]}]);
            fight(json!([]), json!([{"hp": 999, "multipliers": {"fire": factor}}]), towers, &[5.0], one()).end().2
        };
        assert!(end(0.0) == 600 && end(1.0) > 600, "{ability}");
    }
}

#[test]
fn an_ability_that_forgets_its_target_is_named() {
    let warning = |ability: Value| {
        problems(&ruled(json!([]), json!([{"tags": ["boss"]}]), json!([{"abilities": [ability]}]), &[], one()))
    };
    assert!(warning(json!({"when": "hit", "damage": 5})).contains(r#"abilities[0].to is "self", so it hurts itself"#));
    assert!(warning(json!({"when": "kill", "tag": "boss", "gold": 5})).contains("`tag` looks at its own tags"));
}

#[test]
fn an_enemy_stuns_or_destroys_the_towers_around_it() {
    let statuses = json!([{"id": "frozen", "duration": 1.5, "stunned": true}]);
    let shots = |effect: Value| {
        let ability = merged(json!({"when": "every", "interval": 4.5, "to": "towers", "radius": 1}), &effect);
        fight(statuses.clone(), json!([{"hp": 99, "abilities": [ability]}]), json!([{"durability": 50}]), &[5.0], one())
            .shots()
    };
    assert_eq!(shots(json!({"apply": "frozen"})), [240, 360]);
    assert_eq!(shots(json!({"damage": 50})), [240]);
    assert_eq!(shots(json!({"damage_share": 0.9})), [240, 300, 360]);
}

#[test]
fn soldiers_have_abilities_and_are_reached_by_them() {
    let statuses = json!([{"id": "brave", "damage": 3}]);
    let blows = |soldier: Value, tower: Value| {
        let soldiers = json!({"hp": 20, "damage": 1, "regen": 0, "respawn": 99, "reach": 1, "abilities": soldier});
        let tower = json!([{"damage": 0, "soldiers": soldiers, "abilities": tower}]);
        fight(statuses.clone(), json!([{"hp": 99, "attack_damage": 6}]), tower, &[5.0], one()).damages()
    };
    // It strikes first each second, and has 14, 8, 2 and then no HP.
    assert_eq!(blows(json!([]), json!([])), [1.0; 4]);
    assert_eq!(blows(json!([{"when": "hp_below", "share": 0.5, "apply": "brave"}]), json!([])), [1.0, 1.0, 3.0, 3.0]);
    assert_eq!(blows(json!([{"when": "death", "to": "enemies", "damage": 9}]), json!([])), [1.0, 1.0, 1.0, 1.0, 9.0]);
    assert_eq!(blows(json!([]), json!([{"when": "every", "interval": 5.5, "to": "troops", "heal": 6}])), [1.0; 5]);
}

#[test]
fn an_enemy_that_kills_a_soldier_sets_off_its_kill() {
    let enemies = json!([{"hp": 99, "attack_damage": 20, "abilities": [{"when": "kill", "spawn": [{"enemy": "f", "count": 1}]}]}, {"id": "f"}]);
    let tower = json!([{"damage": 0, "soldiers": {"hp": 20, "respawn": 99, "reach": 1}}]);
    assert_eq!(
        fight(json!([]), enemies, tower, &[5.0], one()).ticks_of(|event| matches!(event, Event::Summoned { .. })),
        [240]
    );
}

#[test]
fn a_soldier_holds_the_next_form_from_the_tick_of_the_change() {
    let enemies =
        json!([{"abilities": [{"when": "every", "interval": 5, "become": "f"}]}, {"id": "f", "hp": 4, "speed": 60}]);
    let tower = json!([{"damage": 0, "soldiers": {"hp": 20, "damage": 1, "reach": 1}}]);
    // It is held at x = 4 from tick 240. An `f` walks a tile in a tick, and takes four blows.
    let fight = fight(json!([]), enemies, tower, &[5.0], one());
    let died = fight.events().find_map(|(tick, event)| match event {
        Event::Died { at, .. } => Some((tick, at.x.tiles())),
        _ => None,
    });
    assert_eq!(died, Some((480, 4.0)));
}

#[test]
fn only_a_detector_targets_the_hidden_but_splash_hurts_them() {
    let enemies = json!([{"hidden": true}, {"id": "f", "hp": 10}]);
    assert_eq!(fight(json!([]), enemies.clone(), json!([{}]), &[5.0], pair()).hits(), [(240, 1, 10.0)]);
    assert_eq!(
        fight(json!([]), enemies.clone(), json!([{"splash": 1}]), &[5.0], pair()).hits(),
        [(240, 0, 10.0), (240, 1, 10.0)]
    );
    assert_eq!(fight(json!([]), enemies, json!([{"detects": true}]), &[5.0], one()).end(), (0, 5.0, 360));
}

#[test]
fn a_tower_fires_in_the_tick_after_a_cloak_ends_and_as_a_spotter_reveals() {
    let statuses =
        json!([{"id": "cloak", "duration": 4.5, "hidden": true}, {"id": "seen", "duration": 0.5, "hidden": false}]);
    let cloaked = send(json!([{"enemy": "e", "count": 1, "status": "cloak"}]));
    assert_eq!(fight(statuses.clone(), json!([{}]), json!([{}]), &[5.0], cloaked).shots(), [271, 331]);
    let spotter = json!({"id": "spotter", "damage": 0, "interval": 9, "detects": true, "abilities": [{"when": "hit", "to": "target", "apply": "seen"}]});
    let fight = fight(statuses, json!([{"hidden": true}]), json!([spotter, {}]), &[5.5, 5.0], one());
    assert_eq!(fight.hits(), [(270, 0, 0.0), (270, 0, 10.0)]);
}

#[test]
fn a_soldier_strikes_in_the_tick_after_a_cloak_ends_or_as_it_is_made_to_detect() {
    let statuses = json!([{"id": "cloak", "duration": 4.5, "hidden": true}, {"id": "keen", "detects": true}]);
    let first_blow = |of_tower: Value| {
        let tower = json!([{"damage": 0, "soldiers": {"hp": 20, "damage": 1, "reach": 1}, "abilities": of_tower}]);
        let cloaked = send(json!([{"enemy": "e", "count": 1, "status": "cloak"}]));
        fight(statuses.clone(), json!([{}]), tower, &[5.0], cloaked).hits()[0].0
    };
    assert_eq!(first_blow(json!([])), 271);
    assert_eq!(first_blow(json!([{"when": "every", "interval": 4.25, "to": "troops", "apply": "keen"}])), 255);
}

#[test]
fn a_fire_patch_burns_who_walks_over_it_for_its_time_and_no_flyer() {
    let zone = json!({"radius": 1, "duration": 2, "abilities": [{"when": "every", "interval": 0.5, "to": "enemies", "damage": 2}]});
    let tower = json!([{"damage": 0, "interval": 9, "abilities": [{"when": "shot", "to": "target", "zone": zone}]}]);
    let burns = |enemy: Value| {
        let fight = fight(
            json!([]),
            json!([enemy]),
            tower.clone(),
            &[5.0],
            send(json!([{"enemy": "e", "count": 2, "spacing": 2.5}])),
        );
        let burns = fight.events().filter_map(|(tick, event)| match event {
            Event::Hit { body, via: Via::Ability, .. } => Some((tick, body.number)),
            _ => None,
        });
        Vec::from_iter(burns)
    };
    // It lies from x = 3 to 5, from tick 240 to 360.
    assert_eq!(burns(json!({})), [(270, 0), (300, 0), (330, 1), (360, 1)]);
    assert_eq!(burns(json!({"flying": true})), []);
}

#[test]
fn a_mine_lies_on_the_road_and_is_spent_by_its_one_blast() {
    let trigger = json!({"when": "every", "interval": 0.1, "to": "enemies", "damage": 5});
    let zone = json!({"radius": 0.5, "charges": 1, "abilities": [trigger, {"when": "death", "to": "enemies", "radius": 2, "damage": 1}]});
    let tower = json!([{"damage": 0, "range": 2, "abilities": [{"when": "spawn", "to": "road", "zone": zone}]}]);
    let player = json!({"player": {"kind": "fixed", "builds": [{"tower": "t", "at": [5, 2], "wave": 1}]}});
    let fight = fight(json!([]), json!([{}]), tower, &[], merged(player, &send(json!([{"enemy": "e", "count": 2}]))));
    assert_eq!(fight.hits(), [(270, 0, 5.0), (270, 0, 1.0), (270, 1, 1.0)]);
}

#[test]
fn a_zone_that_comes_after_a_spent_one_lasts_its_own_time_and_one_too_many_replaces_the_oldest() {
    let hurts = |interval: f64, zone: Value| {
        let layer = json!({"when": "every", "interval": interval, "to": "road", "zone": zone});
        let tower = json!([{"damage": 0, "abilities": [layer]}]);
        let fight = fight(json!([]), json!([{"hp": 9_999}]), tower, &[5.0], one());
        fight.ticks_of(|event| matches!(event, Event::Hit { via: Via::Ability, .. }))
    };
    let blast = |when: &str, radius: f64| json!({"when": when, "to": "enemies", "radius": radius, "damage": 1});
    let trigger = merged(blast("every", 0.5), &json!({"interval": 0.1}));
    // The first, of tick 180, is spent at 270, and would have ended at 390. The second, of 360, ends at 570.
    let mine = json!({"radius": 1, "duration": 3.5, "charges": 1, "abilities": [trigger, blast("death", 9.0)]});
    assert_eq!(hurts(3.0, mine), [270, 270, 570]);
    // One a tick, each of which would go off after so many ticks. The first is replaced in tick `ZONES` + 1.
    let first_blast = |ticks: usize| {
        let fuse = merged(blast("every", 9.0), &json!({"interval": ticks as f64 / 60.0}));
        hurts(1.0 / 60.0, json!({"radius": 1, "abilities": [fuse]})).first().copied()
    };
    assert_eq!(first_blast(limits::ZONES - 1), Some(limits::ZONES as i64));
    assert_eq!(first_blast(limits::ZONES + 1), None);
}

#[test]
fn a_trap_that_has_long_seen_nobody_meets_one_who_is_hasted_summoned_or_pushed_back() {
    let pulse = json!({"when": "every", "interval": 0.1, "to": "enemies", "radius": 0.5, "damage": 1});
    let trap = json!({"when": "spawn", "to": "road", "zone": {"radius": 0.5, "abilities": [pulse]}});
    for of_tower in [&pulse, &trap] {
        let hurts = |of_enemy: Value| {
            let enemies = json!([{"abilities": [of_enemy]}, {"id": "f", "speed": 3}]);
            let tower = json!([{"damage": 0, "abilities": [of_tower]}]);
            let fight = fight(json!([{"id": "dash", "speed": 3}]), enemies, tower, &[5.0], one());
            fight.ticks_of(|event| matches!(event, Event::Hit { via: Via::Ability, .. }))
        };
        // From x = 2 at tick 120, three times as quick: it is between 4.5 and 5.5 from tick 170 to 190.
        assert_eq!(hurts(json!({"when": "every", "interval": 2, "apply": "dash"})), [174, 180, 186]);
        let summon = json!({"when": "every", "interval": 2, "spawn": [{"enemy": "f", "count": 1}]});
        assert_eq!(hurts(summon)[..4], [174, 180, 186, 252]);
        // From x = 7.05 to 5.05, at tick 423.
        let passes = Vec::from_iter((270..=330).step_by(6).chain((426..=450).step_by(6)));
        assert_eq!(hurts(json!({"when": "every", "interval": 7.05, "knockback": 2})), passes);
    }
}

#[test]
fn a_shield_is_topped_up_and_not_added_to() {
    let enemies = json!([{"abilities": [{"when": "every", "interval": 1, "shield": 6}]}]);
    // Each hit takes the shield of 6 and 4 HP, so 18 are left.
    let fight = fight(json!([]), enemies, json!([{}]), &[5.0], one());
    let leak = fight
        .events()
        .find_map(|(_, event)| if let Event::Leaked { health, .. } = event { Some(health) } else { None });
    assert_eq!(leak.unwrap().fraction(), (18.0 + 6.0) / 30.0);
}

#[test]
fn a_chance_is_rolled_each_time() {
    let enemies = json!([{"abilities": [{"when": "every", "interval": 0.1, "chance": 0.25, "gold": 1}]}]);
    let paid = fight(json!([]), enemies, json!([{}]), &[], send(json!([{"enemy": "e", "count": 20}]))).end().1;
    // 99 rolls each: 495 are expected, give or take 19.
    assert!((430.0..560.0).contains(&paid), "{paid}");
}

#[test]
fn immunities_hold_against_the_players_statuses_and_not_against_its_own() {
    let statuses = json!([{"id": "chill", "speed": 0.5, "damage_taken": 2}]);
    let tower = json!([{"abilities": [{"when": "hit", "to": "target", "apply": "chill"}]}]);
    let chilled = fight(statuses.clone(), json!([{"hp": 99, "slow_immune": true}]), tower, &[5.0], one());
    assert_eq!((chilled.damages(), chilled.end().2), (vec![10.0, 20.0, 20.0], 600));
    let own = json!([{"slow_immune": true, "abilities": [{"when": "spawn", "apply": "chill"}]}]);
    assert_eq!(fight(statuses, own, json!([{}]), &[], one()).end().2, 1200);
}

#[test]
fn the_fights_above_have_every_trigger_target_and_effect() {
    let source = include_str!("abilities.rs");
    let words = (Trigger::ALL.iter().map(|when| format!("\"when\": \"{}\"", when.word())))
        .chain(Reach::ALL.iter().skip(1).map(|to| format!("\"to\": \"{}\"", to.word())))
        .chain(effects::ALL.iter().map(|effect| format!("\"{}\": ", effect.key)));
    assert_eq!(Vec::from_iter(words.filter(|word| !source.contains(word))), Vec::<String>::new());
}

#[test]
fn each_flat_field_gives_exactly_what_its_long_form_gives() {
    let on_hit = |more: Value| json!([merged(json!({"when": "hit", "to": "target", "apply": "s"}), &more)]);
    let towers = [
        (json!({"slow": 0.35, "slow_time": 2}), json!({"speed": 0.65, "duration": 2}), on_hit(json!({}))),
        (json!({"dot": 7, "dot_time": 2}), json!({"dot": 7, "duration": 2}), on_hit(json!({}))),
        (json!({"strip": 2, "strip_time": 2}), json!({"armour": -2, "duration": 2}), on_hit(json!({}))),
        (json!({"strip": 2}), json!({"armour": -2}), on_hit(json!({}))),
        (
            json!({"stun": 0.5, "stun_chance": 0.4}),
            json!({"stunned": true, "duration": 0.5}),
            on_hit(json!({"chance": 0.4})),
        ),
        (json!({"knockback": 0.3}), json!({}), json!([{"when": "hit", "to": "target", "knockback": 0.3}])),
        (
            json!({"boost": 0.3, "boost_flat": 2}),
            json!({"boost": 0.3, "boost_flat": 2, "stacks": 1000}),
            json!([{"when": "standing", "to": "towers", "apply": "s"}]),
        ),
        (json!({"earns": 9}), json!({}), json!([{"when": "wave_end", "gold": 9}])),
    ];
    let child = json!([{"enemy": "fast", "count": 2}]);
    let enemies = [
        (
            json!({"heal": 4, "heal_range": 2, "heal_interval": 0.7}),
            json!({}),
            json!([{"when": "every", "interval": 0.7, "to": "enemies", "radius": 2, "heal": 4}]),
        ),
        (json!({"splits": child}), json!({}), json!([{"when": "death", "spawn": child}])),
    ];
    let cases = (towers.into_iter().map(|case| ("/towers/1", case)))
        .chain(enemies.into_iter().map(|case| ("/enemies/0", case)));
    for (row, (flat, status, abilities)) in cases {
        let play = |fields: &Value| {
            let mut project = json!(three_guns(json!({}), json!({"metric": "load"})));
            project["statuses"] = json!([merged(json!({"id": "s"}), &status)]);
            project["enemies"][0]["armour"] = json!(3);
            *project.pointer_mut(row).unwrap() = merged(project.pointer(row).unwrap().clone(), fields);
            let mut project = project_file::parse(&project.to_string()).unwrap();
            project.levels[0].player = Player::Corners { order: ["b", "a", "b"].map(Into::into).into() };
            let events = Vec::from_iter(Fight::of(&project).events().map(|(tick, event)| match event {
                Event::Ignited { per_tick, until, .. } => format!("{tick} {per_tick:?} {until:?}"),
                other => format!("{tick} {other:?}"),
            }));
            project.levels[0].player = Player::Crowd(Crowd { size: 9, ..Crowd::default() });
            (events, assessed(&Stage::new(&project, 0).unwrap()).report.waves)
        };
        let short = play(&flat);
        assert!(short == play(&json!({"abilities": abilities})), "{flat}");
        assert!(short != play(&json!({})), "{flat} changes nothing");
    }
}

#[test]
fn regen_is_what_a_lasting_status_or_a_share_of_its_hp_gives() {
    let statuses = json!([{"id": "mending", "regen": 6}]);
    let [flat, long, share] = [
        json!({"regen": 6}),
        json!({"abilities": [{"when": "spawn", "apply": "mending"}]}),
        json!({"regen_share": 0.25}),
    ]
    .map(|enemy| {
        fight(statuses.clone(), json!([merged(json!({"hp": 24}), &enemy)]), json!([{"interval": 0.5}]), &[5.0], one())
            .hits()
    });
    // 14, 7, and then 10 of 10.
    assert_eq!(flat, [(240, 0, 10.0), (270, 0, 10.0), (300, 0, 10.0)]);
    assert_eq!([long, share], [flat.clone(), flat]);
}

#[test]
fn bad_abilities_are_refused_with_their_place() {
    let spawn = |enemy: &str| json!([{"enemy": enemy, "count": 1}]);
    for (ability, error) in [
        (
            json!({"when": "spawn", "apply": "Marked"}),
            r#"enemy "e": enemies[0].abilities[0].apply names the unknown status "Marked"; did you mean "marked"?"#,
        ),
        (
            json!({"when": "death", "spawn": spawn("ghost")}),
            r#"abilities[0].spawn[0].enemy names the unknown enemy "ghost""#,
        ),
        (
            json!({"when": "every", "interval": 1, "spawn": spawn("e")}),
            r#"enemies[0].abilities[0].spawn leads into a cycle, by way of "e""#,
        ),
        (
            json!({"when": "death", "become": "f"}),
            r#"enemies[0].abilities[0].become leads into a cycle, by way of "f""#,
        ),
        (json!({"when": "every", "apply": "marked"}), r#"abilities[0].interval is missing, and "every" needs it"#),
        (
            json!({"when": "every", "interval": 0.001, "damage": 1}),
            "abilities[0].interval is 0.001, but must be at least 0.0166",
        ),
        (
            json!({"when": "use", "cooldown": 1, "heal": 1}),
            r#"abilities[0].when is "use", but an enemy has only spawn, every"#,
        ),
        (json!({"when": "death", "to": "target", "heal": 1}), r#"abilities[0].to is "target", but "death" has none"#),
        (json!({"when": "death"}), "abilities[0] has no effect"),
        (
            json!({"when": "death", "zone": {"abilities": [{"when": "spawn", "damage": 1}]}}),
            "zone.abilities[0].damage reaches nobody",
        ),
    ] {
        let enemies = json!([{"abilities": [ability]}, {"id": "f", "abilities": [{"when": "every", "interval": 1, "become": "e"}]}]);
        let project = ruled(json!([{"id": "marked", "damage_taken": 2}]), enemies, json!([{}]), &[], one());
        assert!(problems(&project).contains(error) && Stage::new(&project, 0).is_err(), "{}", problems(&project));
    }
}

#[test]
fn forms_may_take_turns_by_the_clock() {
    let turn = |into: &str| json!([{"when": "every", "interval": 2, "become": into}]);
    let enemies = json!([{"abilities": turn("f")}, {"id": "f", "speed": 2, "abilities": turn("e")}]);
    // 2, 4, 2 and then the last 2 tiles.
    assert_eq!(fight(json!([]), enemies.clone(), json!([{}]), &[], one()).end(), (1, 0.0, 420));

    // Neither is only the child of the other, so the search sends them.
    let mut enemies = enemies;
    enemies.as_array_mut().unwrap().extend(["g", "h", "i"].map(|id| json!({"id": id})));
    let waves = json!({"waves": vec![json!({"target": 4}); 6], "search": {"candidates": 1}});
    let folder = Folder::saved(&ruled(json!([]), enemies, json!([{}]), &[], waves));
    folder.run("generate in.json --out out.json");
    let sent = folder.json("out.json")["levels"][0]["waves"].to_string();
    assert!(sent.contains(r#""enemy":"e""#) && sent.contains(r#""enemy":"f""#), "{sent}");
}

#[test]
fn a_summoner_that_cannot_be_killed_stalls_or_meets_the_limit() {
    let outcome = |interval: f64, count: u32| {
        let summon = json!({"when": "every", "interval": interval, "spawn": [{"enemy": "f", "count": count}]});
        let enemies = json!([{"resist": 1, "abilities": [summon]}, {"id": "f", "hp": 1}]);
        let towers = json!([{"aura": true, "interval": 0.1, "range": 9, "stun": 1}]);
        let fight = fight(json!([]), enemies, towers, &[5.0], one());
        (fight.outcome.is_cut_short, fight.outcome.entered, fight.end().2)
    };
    // The deaths of what it summons are no headway.
    assert_eq!(outcome(6.0, 2), (true, 201, 600 * 60));
    assert_eq!(outcome(0.1, 100), (true, 1 + limits::SUMMONS, 51 * 6));

    // Those that nothing kills fill the field long before that.
    let summon = json!({"when": "every", "interval": 0.1, "spawn": [{"enemy": "f", "count": 100}]});
    let flood = fight(json!([]), json!([{"abilities": [summon]}, {"id": "f"}]), json!([{}]), &[], one());
    assert_eq!((flood.outcome.is_cut_short, flood.outcome.leaks, flood.end().2), (true, 311, 4 * 6));
    let said = |summon: Value| {
        let project = ruled(json!([]), json!([{"abilities": [summon]}, {"id": "f"}]), json!([{}]), &[], one());
        Folder::saved(&project).run("simulate in.json").stdout.contains("survivors counted as leaks: 1.")
    };
    assert!(said(summon.clone()) && !said(merged(summon, &json!({"interval": 9}))));
}

#[test]
fn a_chain_of_triggers_that_feeds_itself_meets_the_limit() {
    let again = json!([{"enemy": "e", "count": 1}]);
    for (effect, limit) in
        [(json!({"spawn": again}), limits::SUMMONS_AT_ONCE.iter().sum()), (json!({"become": "e"}), 0)]
    {
        let revive = merged(json!({"when": "kill", "to": "target"}), &effect);
        let enemies = json!([{"hp": 1}]);
        let zone = json!({"radius": 9, "duration": 0, "abilities": [{"when": "spawn", "to": "enemies", "damage": 5}]});
        let tower = json!([{"abilities": [{"when": "kill", "to": "target", "zone": zone}, revive]}]);
        let outcome = fight(json!([]), enemies, tower, &[5.0], one()).outcome;
        assert_eq!((outcome.is_cut_short, outcome.entered, (outcome.end - outcome.start).0), (true, 1 + limit, 240));
    }
}

#[test]
fn abilities_that_reach_without_end_meet_the_limit() {
    // In each tick, each of 100 reaches the 99 others.
    let enemies =
        json!([{"abilities": [{"when": "every", "interval": 0.0167, "to": "enemies", "radius": 9, "shield": 1}]}]);
    let fight = fight(json!([]), enemies, json!([{}]), &[], send(json!([{"enemy": "e", "count": 100, "spacing": 0}])));
    let ticks = (limits::REACHED[0] + 100 * limits::REACHED[1]).div_ceil(9_900);
    assert_eq!((fight.outcome.is_cut_short, fight.end()), (true, (100, 0.0, ticks as i64)));
}

#[test]
fn every_ready_ability_is_valid_and_changes_a_fight() {
    let mut base = three_guns(json!({}), json!({"player": {"kind": "corners", "order": ["a"]}}));
    base.enemies[0].hp = 200.0;
    for ready in gallery::GALLERY {
        let mut project = base.clone();
        project.enemies[1].hidden = ready.name == "Detector";
        let before = Fight::of(&project).story.events;
        (ready.add)(&mut project, 0);
        assert_eq!(project.validate([0]), Ok(()), "{}", ready.name);
        assert_ne!(Fight::of(&project).story.events, before, "{}", ready.name);
    }
}

#[test]
fn an_ability_reads_as_a_sentence() {
    let mut project = three_guns(json!({}), json!({}));
    for (name, sentence) in [
        ("Summoner", "Every 6 s, summon 2 Imps."),
        ("Enrage", "Below 40% HP, make itself enraged (speed ×1.6)."),
        ("Shield aura", "Every 0.5 s, make enemies within 1.5 tiles shielded (damage taken ×0.6 for 0.5 s)."),
    ] {
        (gallery::GALLERY.iter().find(|ready| ready.name == name).unwrap().add)(&mut project, 0);
        assert_eq!(project.enemies[0].abilities.last().unwrap().sentence(&project, Owner::Enemy), sentence);
    }
}

#[test]
fn renaming_and_deleting_reach_into_abilities_zones_and_groups() {
    let zone = json!({"duration": 1, "abilities": [{"when": "spawn", "to": "enemies", "apply": "s"}]});
    let enemies =
        json!([{"abilities": [{"when": "death", "zone": zone}, {"when": "death", "become": "f"}]}, {"id": "f"}]);
    let mut project = ruled(
        json!([{"id": "s", "speed": 2}]),
        enemies,
        json!([{}]),
        &[],
        send(json!([{"enemy": "e", "count": 1, "status": "s"}])),
    );
    assert_eq!(project.status_uses(&"s".into()), ["an ability of e", "level: a group"]);
    project.rename_status(0, "quick".into());
    project.rename_enemy(1, "g".into());
    assert_eq!(problems(&project), "");
    project.delete_status(0);
    project.delete_enemy(1);
    assert_eq!((problems(&project).as_str(), project.enemies[0].abilities.len()), ("", 1));
}
