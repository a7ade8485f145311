//! The plain fields beside abilities, and the rules in which real games differ, each worked out by hand as in `fights`.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use wavewright::unstable::editor::rows::{self, RowEdit};
use wavewright::unstable::model::{Action, Maze, Project, Spot, Tower};
use wavewright::unstable::player::Stage;
use wavewright::unstable::sim::{Command, Event, Gold, Placed, Refusal, Wake, World};

use crate::abilities::with;
use crate::fights::{Fight, defended, fight, fight_in};
use crate::support::{assessed, merged, problems, straight};

fn file(count: u32, spacing: f64) -> Value {
    json!([{"enemy": "e", "count": count, "spacing": spacing}])
}

fn tough() -> Value {
    json!([{"hp": 999}])
}

/// One `t`, which stands there.
fn at(spot: [f64; 2], groups: Value) -> Value {
    json!({"player": {"kind": "fixed", "builds": [{"tower": "t", "at": spot, "wave": 1}]}, "waves": [{"target": 0, "groups": groups}]})
}

fn victims(fight: &Fight) -> Vec<usize> {
    fight.hits().into_iter().map(|(_, enemy, _)| enemy).collect()
}

#[test]
fn a_shot_goes_to_so_many_different_enemies() {
    let hits = fight(tough(), json!([{"targets": 2, "interval": 9}]), &[5.0], file(3, 0.0)).hits();
    assert_eq!(hits, [(240, 0, 10.0), (240, 1, 10.0)]);
}

#[test]
fn armour_is_pierced_and_lets_a_least_share_through() {
    let damage = |tower: Value, top: Value| {
        Fight::of(&with(defended(json!([{"armour": 12}]), json!([tower]), &[5.0], json!({})), top)).damages()[0]
    };
    assert_eq!(damage(json!({}), json!({})), 0.0);
    assert_eq!(damage(json!({"armour_pierce": 0.75}), json!({})), 7.0);
    assert_eq!(damage(json!({}), json!({"min_damage": 0.1})), 1.0);
    assert_eq!(
        [0.1, 0.11].map(|least| damage(json!({}), json!({"min_damage": least, "whole_damage": true}))),
        [1.0, 2.0]
    );
}

#[test]
fn a_bonus_counts_against_its_tags() {
    let towers = json!([{"aura": true, "interval": 9, "bonus": {"big": 2, "undead": 1.5}}]);
    let enemies = json!([{"hp": 99}, {"id": "f", "hp": 99, "tags": ["Big", "undead", "big"]}]);
    let groups = json!([{"enemy": "e", "count": 1}, {"enemy": "f", "count": 1, "spacing": 0}]);
    assert_eq!(fight(enemies, towers, &[5.0], groups).damages(), [10.0, 30.0]);
}

#[test]
fn a_groups_hp_scale_multiplies_the_waves_and_reaches_its_splits() {
    let enemies = json!([{"hp": 2, "splits": [{"enemy": "f", "count": 1}]}, {"id": "f", "hp": 1}]);
    let level =
        json!({"waves": [{"target": 0, "hp_scale": 2, "groups": [{"enemy": "e", "count": 1, "hp_scale": 1.5}]}]});
    assert_eq!(fight_in(enemies, json!([{}]), &[5.0], level).damages(), [6.0, 3.0]);
}

#[test]
fn a_further_weapon_aims_and_fires_by_itself_and_is_not_for_sale() {
    let towers = json!([{}, {"id": "flak", "weapon_of": ["t"], "damage": 1, "range": 2, "interval": 1.5}]);
    let project = defended(tough(), towers, &[5.0], json!({}));
    let hits = Vec::from_iter(Fight::of(&project).hits().into_iter().map(|(tick, _, damage)| (tick, damage)));
    assert_eq!(hits, [(180, 1.0), (240, 10.0), (270, 1.0), (300, 10.0), (360, 10.0), (360, 1.0)]);
    assert_eq!(Stage::new(&project, 0).unwrap().compiled.tower_pool().count(), 1);
}

/// The world as the first wave starts, and a way to buy in it that says what was paid.
fn shop(project: &Project) -> impl FnMut(Action, &str, i32) -> Result<f64, Refusal> + use<> {
    let stage = Stage::new(project, 0).unwrap();
    let mut world = World::new(&stage.compiled, 0);
    world.advance(&stage.compiled, &stage.script(), Wake::NEVER, &mut ());
    move |action, id, x| {
        let (before, kind): (Gold, _) = (world.gold(), stage.compiled.tower_kind(&id.into()));
        world.apply(&stage.compiled, Command::Tower(action, Placed { kind, at: (x, 1).into() }))?;
        Ok((before - world.gold()).coins())
    }
}

#[test]
fn each_copy_that_stands_makes_the_next_dearer_and_a_sale_returns_a_share_of_what_was_paid() {
    let towers = json!([{"cost": 100, "cost_growth": 0.2}, {"id": "u", "upgrades_from": "t"}]);
    let mut buy = shop(&straight(tough(), towers, json!({"refund": 0.5})));
    assert_eq!([buy(Action::Build, "t", 1), buy(Action::Upgrade, "u", 1)], [Ok(100.0), Ok(10.0)]);
    assert_eq!([buy(Action::Build, "t", 2), buy(Action::Build, "t", 3)], [Ok(120.0), Ok(144.0)]);
    assert_eq!([buy(Action::Sell, "t", 3), buy(Action::Build, "t", 4)], [Ok(-72.0), Ok(144.0)]);
}

#[test]
fn tracks_are_bought_in_any_order_for_their_own_prices() {
    let tracks = json!([
        {"id": "power", "steps": [{"cost": 20, "damage": 2}, {"cost": 40, "damage": 1.5}]},
        {"id": "speed", "steps": [{"cost": 7, "fire_rate": 2}]},
    ]);
    let towers = json!([{"tracks": tracks}]);
    let mut buy = shop(&straight(tough(), towers.clone(), json!({})));
    let mut steps = |x, ids: &[&str]| {
        buy(Action::Build, "t", x).unwrap();
        Vec::from_iter(ids.iter().map(|id| buy(Action::Upgrade, id, x)))
    };
    assert_eq!(steps(1, &["t+power1", "t+power2", "t+power2+speed1"]), [Ok(20.0), Ok(40.0), Ok(7.0)]);
    assert_eq!(
        steps(2, &["t+speed1", "t+power2+speed1", "t+power1+speed1"]),
        [Ok(7.0), Err(Refusal::WrongBase), Ok(20.0)]
    );

    let build = |action: &str, id: &str| json!({"action": action, "tower": id, "at": [5, 0], "wave": 1});
    let builds = [build("build", "t"), build("upgrade", "t+speed1"), build("upgrade", "t+power1+speed1")];
    let mut project = straight(tough(), towers, json!({"player": {"kind": "fixed", "builds": builds}}));
    project.rename_tower(0, "archer".into());
    assert_eq!(Fight::of(&project).damages(), [20.0; 5]);

    let mut tracks = project.towers[0].tracks.clone();
    tracks[0].id = "might".into();
    project.set_tracks(0, tracks.clone());
    assert_eq!(Fight::of(&project).damages(), [20.0; 5]);
    assert_eq!(project.tower_or_mix(&"archer+might2".into()).unwrap().1.damage, 30.0);
    project.set_tracks(0, tracks.split_off(1));
    assert_eq!(Fight::of(&project).damages(), [10.0; 5]);
}

#[test]
fn a_weapon_goes_with_the_last_tower_that_has_it() {
    let towers = json!([{"id": "own", "weapon_of": ["b"]}, {"id": "a"}, {"id": "b"}, {"id": "c"}, {"id": "shared", "weapon_of": ["b", "c"]}]);
    let mut project = straight(tough(), towers, json!({}));
    rows::edit::<Tower>(&mut project, 1..3, &RowEdit::Delete).unwrap();
    assert_eq!(Vec::from_iter(project.towers.iter().map(|tower| tower.id.0.as_str())), ["c", "shared"]);
}

#[test]
fn lives_that_a_wave_gives_save_only_a_player_who_has_any_left() {
    let clears = |lives: u32| {
        let wave = json!({"target": 0, "bonus_lives": 2, "groups": file(2, 1.0)});
        let level = json!({"lives": lives, "waves": [wave, wave], "player": {"kind": "crowd", "size": 3}});
        assessed(&Stage::new(&straight(tough(), json!([{}]), level), 0).unwrap()).report.clear_rate()
    };
    assert_eq!([clears(2), clears(3)], [Some(0.0), Some(1.0)]);
}

#[test]
fn a_body_counts_for_reach_and_for_blasts() {
    assert_eq!(
        fight(json!([{"hp": 99, "body_radius": 0.5}]), json!([{}]), &[5.0], file(1, 0.0)).shots(),
        [210, 270, 330, 390]
    );
    let blast = |radius: f64| {
        victims(&fight(
            json!([{"body_radius": radius}]),
            json!([{"splash": 0.8, "interval": 99}]),
            &[5.0],
            file(2, 1.0),
        ))
    };
    assert_eq!([blast(0.1), blast(0.2)], [vec![0], vec![0, 1]]);
}

#[test]
fn speed_hp_and_the_sideways_place_are_rolled_over_their_whole_spread() {
    let spread = |values: Vec<f64>| {
        (values.iter().copied().fold(f64::MAX, f64::min), values.iter().copied().fold(f64::MIN, f64::max))
    };
    let leaks = |enemy: Value| {
        let leaks = fight(json!([enemy]), json!([{}]), &[], file(200, 0.0)).events().collect::<Vec<_>>().into_iter();
        Vec::from_iter(leaks.filter_map(|(tick, event)| {
            if let Event::Leaked { at, .. } = event { Some((tick as f64, at.y.tiles())) } else { None }
        }))
    };
    let (first, last) = spread(leaks(json!({"speed_spread": 0.25})).into_iter().map(|leak| leak.0).collect());
    assert!((480.0..490.0).contains(&first) && (780.0..=800.0).contains(&last), "{first} {last}");
    let (left, right) = spread(leaks(json!({"sway": 0.4})).into_iter().map(|leak| leak.1).collect());
    assert!((-0.4..-0.37).contains(&left) && (0.37..=0.4).contains(&right), "{left} {right}");
    let (least, most) = spread(
        fight(json!([{"hp_spread": 0.5}]), json!([{"aura": true, "damage": 99}]), &[5.0], file(200, 0.0)).damages(),
    );
    assert!((15.0..16.0).contains(&least) && (44.0..=45.0).contains(&most), "{least} {most}");
}

#[test]
fn walkers_that_wander_take_many_routes_and_all_are_shortest() {
    let places = |wanders: bool| {
        let map = json!({"width": 9, "height": 9, "paths": [{"id": "way", "points": [[0, 0], [8, 8]], "maze": true, "wanders": wanders}]});
        let enemies = json!([{"abilities": [{"when": "every", "interval": 8, "gold": 1}]}]);
        let fight = fight_in(
            enemies,
            json!([{}]),
            &[],
            json!({"map": map, "waves": [{"target": 0, "groups": file(100, 0.0)}]}),
        );
        assert_eq!(fight.end(), (100, 100.0, 16 * 60));
        BTreeSet::from_iter(
            fight
                .events()
                .filter_map(|(_, event)| if let Event::Earned { at, .. } = event { Some(at.cell()) } else { None }),
        )
    };
    assert_eq!(places(false).len(), 1);
    assert!(places(true).len() >= 5 && places(true).contains(&(4, 4)), "{:?}", places(true));
}

#[test]
fn the_routes_of_those_that_wander_split_evenly_and_stay_while_they_are_open() {
    let map = json!({"width": 12, "height": 12, "paths": [{"id": "way", "points": [[0, 0], [11, 11]], "maze": true, "wanders": true}]});
    let map = &straight(tough(), json!([{}]), json!({"map": map})).levels[0].map;
    let ways =
        |closed: Option<(i32, i32)>| Maze::of(map).unwrap().with(closed).router().ways_of(&map.paths[0], 32).unwrap();
    let all = ways(None);
    let through = |cell: (i32, i32)| all.iter().filter(|(_, way)| way.cells.contains(&cell)).count();
    assert_eq!([0, 1, 2, 3, 4, 5].map(|x| through((x, 5 - x))), [1, 5, 10, 10, 5, 1]);
    let unused = Vec::from_iter((0..144).map(|place| (place % 12, place / 12)).filter(|&cell| through(cell) == 0));
    assert!(!unused.is_empty() && unused.into_iter().all(|cell| ways(Some(cell)) == all));
}

#[test]
fn a_barrel_takes_time_to_turn_to_a_new_target_and_turns_while_it_cools_down() {
    // A quarter of a turn to the first, which dies on its right, and half a turn to the second.
    let shots = |spacing: f64| fight(json!([{"hp": 20}]), json!([{"turn_time": 4}]), &[5.0], file(2, spacing)).shots();
    assert_eq!([shots(2.5), shots(4.0)], [[300, 360, 480], [300, 360, 600]]);
}

#[test]
fn a_tower_that_jams_fires_no_more_in_any_wave_once_its_target_has_leaked_in_its_range() {
    // The road ends at 10. An enemy is in range for two seconds, or for as much of that as the road leaves.
    let shots = |jams: bool, x: f64, hp: f64| {
        let wave = json!({"target": 0, "groups": file(1, 0.0)});
        let gun = json!([{"jams": jams, "interval": 1.9}]);
        fight_in(json!([{"hp": hp}]), gun, &[x], json!({"waves": [wave, wave]})).shots().len()
    };
    assert_eq!([shots(false, 9.5, 99.0), shots(true, 9.5, 99.0)], [2, 1]);
    // It has killed its target, or that has left its range before it leaks.
    assert_eq!([shots(true, 9.5, 10.0), shots(true, 8.5, 99.0)], [2, 4]);
}

#[test]
fn an_enemy_that_sways_into_range_as_it_leaks_jams_nothing() {
    let shots = |jams: bool| {
        let enemies = json!([{"hp": 999, "sway": 0.5}]);
        fight_in(enemies, json!([{"jams": jams}]), &[], at([10.0, 1.2], file(20, 2.0))).shots()
    };
    assert!(shots(true).len() > 2 && shots(true) == shots(false));
}

#[test]
fn a_jam_counts_in_the_figures_of_later_waves() {
    let waves = [9.0, 1.0].map(|scale| json!({"target": 0, "hp_scale": scale, "groups": file(1, 0.0)}));
    let leaks = |jams: bool| {
        let project = defended(json!([{"hp": 10}]), json!([{"jams": jams}]), &[9.5], json!({"waves": waves}));
        Vec::from_iter(assessed(&Stage::new(&project, 0).unwrap()).report.waves.iter().map(|wave| wave.measured))
    };
    assert_eq!([leaks(false), leaks(true)], [[1.0, 0.0], [1.0, 1.0]]);
}

#[test]
fn a_ring_of_shots_goes_all_round_wherever_the_target_is() {
    // Of four, one goes straight up, and meets the second enemy. Of three, none does.
    let ring = |targets: u32| {
        let gun = json!([{"ring": true, "targets": targets, "projectile_speed": 2, "range": 2, "interval": 99, "shot_radius": 0.1}]);
        let fight = fight_in(tough(), gun, &[], at([5.0, 2.0], file(2, 1.0)));
        (fight.shots(), fight.hits())
    };
    assert_eq!([ring(4), ring(3)], [(vec![300; 4], vec![(358, 1, 10.0)]), (vec![300; 3], vec![])]);
}

#[test]
fn a_ring_is_said_to_miss_as_any_shot_that_collides() {
    for field in ["collides", "ring"] {
        let project = straight(tough(), json!([{field: true, "projectile_speed": 2, "leads": true}]), json!({}));
        assert!(project.towers[0].description(&project).contains("can miss"), "{field}");
        assert!(!problems(&project).contains("follow their target"), "{field}");
    }
}

#[test]
fn a_shot_from_a_muzzle_has_less_far_to_fly() {
    // It is fired at tick 240, a tile from an enemy that walks towards it.
    let landing = |muzzle: f64, collides: bool| {
        let gun = json!([{"muzzle": muzzle, "collides": collides, "projectile_speed": 2, "interval": 99, "shot_radius": 0.02}]);
        fight(tough(), gun, &[5.0], file(1, 0.0)).hits()[0].0
    };
    assert_eq!([0.0, 0.4, 2.0].map(|muzzle| landing(muzzle, false)), [270, 258, 240]);
    assert_eq!([0.0, 0.4].map(|muzzle| landing(muzzle, true)), [260, 252]);
}

#[test]
fn a_corpse_stops_shots_that_collide_for_as_long_as_it_lies() {
    let hits = |corpse_time: f64, collides: bool| {
        let gun = json!([{"collides": collides, "projectile_speed": 6, "interval": 0.75, "shot_radius": 0.05}]);
        let fight = fight(json!([{"hp": 10, "corpse_time": corpse_time}]), gun, &[5.0], file(2, 1.0));
        Vec::from_iter(fight.hits().into_iter().map(|hit| hit.0))
    };
    assert_eq!([hits(0.5, true), hits(1.5, true), hits(1.5, false)], [[249, 309], [249, 347], [250, 310]]);
}

#[test]
fn a_splash_can_fade_to_nothing_at_its_edge() {
    let tower = json!([{"splash": 2, "splash_fades": true, "interval": 99}]);
    assert_eq!(fight(tough(), tower, &[5.0], file(4, 0.5)).damages(), [10.0, 7.5, 5.0, 2.5]);
}

#[test]
fn a_shot_that_fizzles_does_not_splash_once_its_target_has_gone() {
    // Two shots are in flight when the first kills the leader.
    let hits = |fizzles: bool| {
        let tower = json!([{"splash": 1, "projectile_speed": 1, "interval": 0.25, "fizzles": fizzles}]);
        let groups = json!([{"enemy": "e", "count": 1}, {"enemy": "f", "count": 1, "spacing": 0.5}]);
        let enemies = json!([{"hp": 10, "spacing": 0.5}, {"id": "f", "hp": 999}]);
        Vec::from_iter(fight(enemies, tower, &[5.0], groups).hits().into_iter().map(|hit| hit.0).take(3))
    };
    assert_eq!([hits(false), hits(true)], [[300, 300, 300], [300, 300, 330]]);
}

#[test]
fn a_shot_that_chases_lands_sooner_on_what_comes_and_later_on_what_goes() {
    // Both are fired from a tile away. The enemy walks a tile a second.
    let landings = |speed: f64, chases: bool| {
        let tower = json!([{"projectile_speed": speed, "interval": 2, "chases": chases}]);
        Vec::from_iter(fight(tough(), tower, &[5.0], file(1, 0.0)).hits().into_iter().map(|hit| hit.0))
    };
    assert_eq!([landings(3.0, false), landings(3.0, true)], [[260, 380], [255, 390]]);
    assert_eq!(landings(0.5, true), [280], "the second never catches up");
}

#[test]
fn a_target_can_be_the_oldest_or_random_and_kept() {
    let enemies = json!([{"hp": 999}, {"id": "f", "hp": 999, "speed": 2}]);
    let groups = json!([{"enemy": "e", "count": 1}, {"enemy": "f", "count": 1}]);
    let by = |targeting: &str| {
        victims(&fight(
            enemies.clone(),
            json!([{"targeting": targeting, "range": 20, "interval": 1.5}]),
            &[5.0],
            groups.clone(),
        ))
    };
    assert_eq!([&by("oldest")[..4], &by("first")[..4]], [[0, 0, 0, 0], [0, 0, 1, 1]]);
    let chosen = |keeps: bool| {
        let tower = json!([{"targeting": "random", "keeps_target": keeps, "interval": 0.1}]);
        BTreeSet::from_iter(victims(&fight(tough(), tower, &[5.0], file(9, 0.0)))).len()
    };
    assert!(chosen(true) == 1 && chosen(false) > 4);
}

#[test]
fn a_tower_that_aims_early_keeps_what_it_chose_while_it_cooled_down() {
    // The first dies at tick 0. The second enters at tick 60, and the third passes it before the next shot.
    let enemies = json!([{"hp": 10}, {"id": "f", "hp": 999}, {"id": "g", "hp": 999, "speed": 3}]);
    let groups = json!([{"enemy": "e", "count": 1}, {"enemy": "f", "count": 1}, {"enemy": "g", "count": 1}]);
    let second = |early: bool| {
        victims(&fight(
            enemies.clone(),
            json!([{"range": 20, "interval": 4, "aims_early": early}]),
            &[5.0],
            groups.clone(),
        ))[1]
    };
    assert_eq!([second(false), second(true)], [2, 1]);
}

#[test]
fn a_shot_that_collides_misses_a_walker_unless_it_leads_and_hits_whoever_is_in_its_way() {
    let hits = |tower: Value, groups: Value| {
        let gun = json!({"collides": true, "projectile_speed": 2, "range": 2, "interval": 99, "shot_radius": 0.1});
        fight_in(tough(), json!([merged(gun, &tower)]), &[], at([5.0, 2.0], groups)).hits()
    };
    // It fires at tick 300, straight up at x = 5, and the road is a second away.
    assert_eq!(hits(json!({}), file(1, 0.0)), []);
    assert_eq!(hits(json!({}), file(2, 1.0)), [(358, 1, 10.0)]);
    assert_eq!(hits(json!({"leads": true}), file(1, 0.0)).len(), 1);
}

/// Where the shots burst, of a tower at [5, 2] that first fires as an enemy reaches [5, 0], just before a bend.
fn bursts(aiming: Value, statuses: Value, groups: Value) -> Vec<[f64; 2]> {
    let gun = json!({"homing": false, "splash": 0.01, "projectile_speed": 2, "range": 2, "interval": 0.1});
    let mut level = at([5.0, 2.0], groups);
    level["map"] = json!({"width": 11, "height": 3, "slots": [[5, 2]], "paths": [{"id": "road", "points": [[0, 0], [5.5, 0], [5.5, -1], [10, -1]]}]});
    let bare = straight(tough(), json!([merged(gun, &aiming)]), json!({}));
    let levels = json!([merged(json!(bare.levels[0]), &level)]);
    let fight = Fight::of(&with(bare, json!({"statuses": statuses, "levels": levels})));
    let landings = fight.events().filter_map(|(_, event)| match event {
        Event::Landed { at, .. } => Some(Spot::from(at)),
        _ => None,
    });
    landings.map(|at| [at.x, at.y].map(|part| (part * 100.0).round() / 100.0)).collect()
}

#[test]
fn a_shot_that_leads_blindly_sees_no_bend_and_no_slow() {
    let slowed = json!([{"enemy": "e", "count": 1, "status": "cold"}]);
    let first = |aiming: Value| bursts(aiming, json!([{"id": "cold", "speed": 0.25}]), slowed.clone())[0];
    assert_eq!(first(json!({})), [5.0, 0.0]);
    assert_eq!(first(json!({"leads": true})), [5.25, 0.0]);
    assert_eq!(first(json!({"leads_blindly": true})), [6.0, 0.0]);
}

#[test]
fn shots_scatter_over_their_whole_square() {
    let bursts = bursts(json!({"scatter": 0.5}), json!([]), file(200, 0.5));
    for (axis, middle) in [(0, 5.0), (1, 0.0)] {
        let off = Vec::from_iter(bursts.iter().map(|at| at[axis] - middle));
        let (least, most) = (off.iter().copied().fold(0.0, f64::min), off.iter().copied().fold(0.0, f64::max));
        assert!((-0.5..-0.45).contains(&(least + 1e-9)) && (0.45..0.5).contains(&(most - 1e-9)), "{least}, {most}");
    }
}

#[test]
fn a_shot_that_collides_flies_past_its_range_only_by_its_overshoot() {
    // From behind the start, along the road, at one that is walking out of range.
    let hits = |overshoot: f64| {
        let gun = json!([{"collides": true, "projectile_speed": 2, "range": 1, "interval": 99, "shot_radius": 0, "overshoot": overshoot}]);
        fight_in(json!([{"body_radius": 0.1}]), gun, &[], at([-1.0, 0.0], file(1, 0.0))).hits()
    };
    assert_eq!([hits(0.0), hits(1.0)], [vec![], vec![(54, 0, 10.0)]]);
}

#[test]
fn a_cone_and_a_beam_hit_all_that_are_in_them() {
    // From [5, 1], it aims at the last to enter once four are at x = 6, 5, 4 and 3: 45° and 63° from the one at 4.
    let hit = |shape: Value| {
        let gun = merged(json!({"range": 3, "interval": 99, "wind_up": 0, "targeting": "closest"}), &shape);
        let level = json!({
            "building": "any_time", "waves": [{"target": 0, "groups": file(4, 1.0)}],
            "player": {"kind": "fixed", "builds": [{"tower": "t", "at": [5, 1], "wave": 1, "time": 6}]},
        });
        BTreeSet::from_iter(victims(&fight_in(tough(), json!([gun]), &[], level)))
    };
    assert_eq!(hit(json!({"cone": 80})), [1].into());
    assert_eq!(hit(json!({"cone": 90})), [0, 1, 2].into());
    assert_eq!(hit(json!({"cone": 130})), [0, 1, 2, 3].into());
    assert_eq!([hit(json!({"beam": 1.9})), hit(json!({"beam": 2}))], [[1].into(), [0, 1, 2].into()]);
}

#[test]
fn a_chain_branches_from_each_that_it_reaches() {
    let damages = |branches: u32| {
        let tower =
            json!([{"chain": 2, "chain_range": 1, "chain_factor": 0.5, "chain_branches": branches, "interval": 99}]);
        fight(tough(), tower, &[5.0], file(9, 0.0)).damages()
    };
    assert_eq!([damages(1), damages(2)], [vec![10.0, 5.0, 2.5], vec![10.0, 5.0, 5.0, 2.5, 2.5, 2.5, 2.5]]);
}

#[test]
fn a_chain_can_fade_only_once() {
    let tower = json!([{"chain": 3, "chain_range": 1, "chain_factor": 0.5, "chain_fades_once": true, "interval": 99}]);
    assert_eq!(fight(tough(), tower, &[5.0], file(9, 0.0)).damages(), [10.0, 5.0, 5.0, 5.0]);
}

#[test]
fn a_game_that_counts_frames_rounds_its_timers_up() {
    let shots = |top: Value| {
        Fight::of(&with(defended(tough(), json!([{"interval": 0.05, "damage": 1}]), &[5.0], json!({})), top))
            .shots()
            .len()
    };
    // Two seconds in range, both ends included: 20, 12 and 8 shots a second.
    assert_eq!(
        [shots(json!({})), shots(json!({"frames": {"rate": 24}})), shots(json!({"frames": {"rate": 24, "late": 1}}))],
        [41, 25, 17]
    );
}

#[test]
fn a_group_on_a_path_that_has_yet_to_open_is_named() {
    let mut project = straight(tough(), json!([{}]), json!({}));
    let map = &mut project.levels[0].map;
    map.paths.push(map.paths[0].clone());
    (map.paths[0].opens_at, map.paths[1].id) = (Some(2), "other".into());
    map.slots.push(Spot { x: 1.0, y: 1.0 });
    assert!(problems(&project).contains(r#"waves[0].groups[0].path is "road", which opens only at wave 2"#));

    // A drawing does not say when a path opens.
    let level = &mut project.levels[0];
    let (kept, mut drawn) = (level.map.clone(), level.map.clone());
    drawn.paths[0].opens_at = None;
    level.replace_map(drawn.clone());
    assert_eq!(level.map, kept);
    drawn.paths.pop();
    level.replace_map(drawn);
    assert_eq!(level.map.paths[0].opens_at, None, "the first wave needs a path");
}
