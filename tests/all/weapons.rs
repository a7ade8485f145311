//! Aiming, delivery and the effects that move enemies, worked out by hand. See `fights` for the set-up.

use serde_json::json;
use wavewright::unstable::player::Stage;

use crate::fights::{defended, duel, fight, fight_in, file};
use crate::support::{assessed, merged};

#[test]
fn a_stun_stops_an_enemy_for_its_time() {
    let hammer = json!({"damage": 0, "interval": 60, "stun": 1.5});
    assert_eq!(duel(json!({}), hammer.clone()).end(), (1, 0.0, 690));
    assert_eq!(duel(json!({"slow_immune": true}), hammer.clone()).end(), (1, 0.0, 690));
    assert_eq!(duel(json!({"stun_immune": true}), hammer).end(), (1, 0.0, 600));
}

#[test]
fn a_slow_runs_on_beneath_a_stun() {
    // Stopped from 240 to 300, then at half speed until 480, by when it is at x = 5.5, and 270 ticks from the end.
    let both = json!({"damage": 0, "interval": 60, "stun": 1, "slow": 0.5, "slow_time": 4});
    assert_eq!(duel(json!({}), both).end(), (1, 0.0, 750));
}

#[test]
fn a_shorter_stun_does_not_cut_a_longer_one_short() {
    let towers = json!([{"damage": 0, "interval": 60, "stun": 2}, {"id": "tap", "damage": 0, "interval": 60, "stun": 0.1, "range": 1.5}]);
    assert_eq!(fight(json!([{}]), towers, &[5.0, 5.5], file(1, 1.0)).end(), (1, 0.0, 720));
}

#[test]
fn knockback_pushes_along_the_road_and_no_further_than_its_start() {
    let ram = |tiles: f64| json!({"damage": 0, "interval": 60, "knockback": tiles});
    assert_eq!(duel(json!({}), ram(1.5)).end(), (1, 0.0, 690));
    assert_eq!(duel(json!({}), ram(50.0)).end(), (1, 0.0, 840));
    assert_eq!(duel(json!({"knockback_immune": true}), ram(1.5)).end(), (1, 0.0, 600));
}

#[test]
fn a_tower_that_was_passed_shoots_an_enemy_that_is_knocked_back_to_it() {
    // The second tower sees x = 1.9 to 2.1, and the ram puts the enemy at 2 in tick 240.
    let towers = json!([{"damage": 0, "interval": 60, "knockback": 2}, {"id": "gun", "range": 0.1}]);
    assert_eq!(fight(json!([{}]), towers, &[5.0, 2.0], file(1, 1.0)).shots(), [114, 240, 240]);
}

#[test]
fn a_piercing_shot_goes_on_through_those_beyond_its_target() {
    // The tower stands on the road, so the file behind the leader, at x = 3.5, 3, 2.5 and 2, is in line.
    let hit = |pierce: u32, range: f64| {
        let lance = json!([{"pierce": pierce, "range": range, "interval": 60, "wind_up": range - 1.0}]);
        Vec::from_iter(fight(json!([{}]), lance, &[5.0], file(5, 0.5)).hits().iter().map(|hit| (hit.0, hit.1)))
    };
    assert_eq!(hit(2, 3.0), [(240, 0), (240, 1), (240, 2)]);
    assert_eq!(hit(9, 2.0), [(240, 0), (240, 1), (240, 2)]);
}

#[test]
fn a_piercing_shot_spares_those_beside_its_line() {
    // From [4, 2] the line through the leader, at [4, 0], runs straight across the road; the other is 0.4 behind.
    let hits = |width: f64| {
        let lance = json!([{"pierce": 3, "pierce_width": width, "range": 3, "interval": 60, "wind_up": 2.2333}]);
        let player = json!({"kind": "fixed", "builds": [{"tower": "t", "at": [4, 2], "wave": 1}]});
        let level = json!({"player": player, "waves": [{"target": 0, "groups": file(2, 0.4)}]});
        fight_in(json!([{}]), lance, &[], level).hits()
    };
    assert_eq!((hits(0.8), hits(0.79).len()), (vec![(240, 0, 10.0), (240, 1, 10.0)], 1));
}

#[test]
fn a_wind_up_comes_before_the_first_shot_at_each_new_target() {
    assert_eq!(duel(json!({"hp": 99}), json!({"wind_up": 0.5})).shots(), [270, 330]);
    // The first dies at 270. The tower is ready at 330, and winds up on the second.
    assert_eq!(fight(json!([{"hp": 10}]), json!([{"wind_up": 0.5}]), &[5.0], file(2, 1.0)).shots(), [270, 360]);
    assert_eq!(duel(json!({}), json!({"wind_up": 2.1})).shots(), [0; 0]);
}

#[test]
fn damage_ramps_up_on_one_target_to_its_limit_and_starts_over_on_the_next() {
    let lens = json!([{"interval": 0.5, "ramp": 0.5, "ramp_limit": 2}]);
    let hits = fight(json!([{"hp": 999}]), lens, &[5.0], file(2, 2.5)).hits();
    let damage = Vec::from_iter(hits.iter().map(|hit| (hit.1, hit.2)).take(7));
    assert_eq!(damage, [(0, 10.0), (0, 15.0), (0, 20.0), (0, 20.0), (0, 20.0), (1, 10.0), (1, 15.0)]);
}

#[test]
fn a_tower_holds_its_fire_within_its_least_range() {
    let mortar = json!({"interval": 0.25, "min_range": 0.5});
    assert_eq!(duel(json!({"hp": 999}), mortar.clone()).shots(), [240, 255, 270, 330, 345, 360]);
    // At tick 300 the first is under the tower, and the second a tile away.
    let aura = merged(mortar, &json!({"aura": true, "interval": 1}));
    assert_eq!(
        fight(json!([{}]), json!([aura]), &[5.0], file(2, 1.0)).hits()[..3],
        [(240, 0, 10.0), (300, 1, 10.0), (360, 0, 10.0)]
    );
}

#[test]
fn others_than_the_target_take_the_splash_factor() {
    let bomb = json!([{"splash": 1, "splash_factor": 0.25, "interval": 60}]);
    assert_eq!(fight(json!([{}]), bomb, &[5.0], file(2, 0.5)).hits(), [(240, 0, 10.0), (240, 1, 2.5)]);
}

#[test]
fn a_shot_that_does_not_home_bursts_where_its_target_was() {
    // It is aimed at x = 4 and lands a second later, when the second enemy is there and the first a tile on.
    let hits = |homing: bool, splash: f64| {
        let mortar = json!([{"projectile_speed": 1, "homing": homing, "splash": splash, "interval": 60}]);
        fight(json!([{}]), mortar, &[5.0], file(2, 1.0)).hits()
    };
    assert_eq!([hits(true, 0.5), hits(false, 0.5)], [[(300, 0, 10.0)], [(300, 1, 10.0)]]);
    assert_eq!(hits(false, 0.0), []);
}

#[test]
fn fastest_goes_by_present_speed() {
    // Both are in range from tick 0. The hit slows `quick` from 2 tiles a second to 0.5, below `e`'s 1.
    let enemies = json!([{"hp": 999}, {"id": "quick", "hp": 999, "speed": 2, "spacing": 0}]);
    let groups = json!([{"enemy": "e", "count": 1}, {"enemy": "quick", "count": 1}]);
    let tazer = json!([{"targeting": "fastest", "range": 9, "slow": 0.75, "slow_time": 1.5}]);
    assert_eq!(fight(enemies, tazer, &[5.0], groups).hits()[..3], [(0, 1, 10.0), (60, 0, 10.0), (120, 1, 10.0)]);
}

#[test]
fn a_tower_earns_as_each_wave_ends() {
    let waves = json!(vec![json!({"target": 0, "groups": file(1, 1.0)}); 3]);
    let project =
        defended(json!([{}]), json!([{"damage": 0, "earns": 7}]), &[5.0], json!({"gold": 10, "waves": waves}));
    let report = assessed(&Stage::new(&project, 0).unwrap()).report;
    assert_eq!(
        Vec::from_iter(report.waves.iter().map(|wave| (wave.unspent, wave.income))),
        [(0.0, 7.0), (7.0, 7.0), (14.0, 7.0)]
    );
}
