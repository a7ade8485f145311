//! Fights worked out by hand. See `fights` for the set-up.

use serde_json::json;
use wavewright::unstable::player::Stage;
use wavewright::unstable::sim::{CompiledLevel, Schedule};

use crate::fights::{defended, duel, fight, fight_in, file};
use crate::support::{assessed, straight};

#[test]
fn one_tower_fires_on_both_boundaries_of_its_range() {
    let fight = duel(json!({}), json!({}));
    assert_eq!(fight.hits(), [(240, 0, 10.0), (300, 0, 10.0), (360, 0, 10.0)]);
    assert_eq!(fight.end(), (0, 5.0, 360));
}

#[test]
fn a_survivor_leaks_at_the_end_costs_its_lives_and_pays_nothing() {
    let fight = duel(json!({"hp": 31, "lives": 3}), json!({}));
    assert_eq!((fight.end(), fight.outcome.lives), ((1, 0.0, 600), 3));
}

#[test]
fn a_lock_holds_while_a_faster_enemy_overtakes() {
    // `quick` enters at tick 150 at twice the speed: level at tick 300, ahead at 330, when both are in range.
    let victim_at_330 = |targeting| {
        let enemies = json!([{"hp": 999}, {"id": "quick", "hp": 999, "speed": 2, "spacing": 2.5}]);
        let groups = json!([{"enemy": "e", "count": 1}, {"enemy": "quick", "count": 1}]);
        fight(enemies, json!([{"interval": 1.5, "targeting": targeting}]), &[5.0], groups).hits()[1]
    };
    assert_eq!([victim_at_330("locked"), victim_at_330("first")], [(330, 0, 10.0), (330, 1, 10.0)]);
}

#[test]
fn each_targeting_picks_its_enemy() {
    // At the second shot, tick 300, the four stand at x = 5, 4, 3 and 2, with 40, 90, 20 and 60 HP.
    for (targeting, chosen) in [("first", 0), ("strongest", 1), ("weakest", 2), ("last", 3), ("closest", 2)] {
        let enemies = json!([{"hp": 50}, {"id": "b", "hp": 90}, {"id": "c", "hp": 20}, {"id": "d", "hp": 60}]);
        let groups = json!(["e", "b", "c", "d"].map(|enemy| json!({"enemy": enemy, "count": 1})));
        let towers = json!([{"range": 3, "interval": 5, "targeting": targeting}]);
        assert_eq!(fight(enemies, towers, &[3.0], groups).hits()[1], (300, chosen, 10.0), "{targeting}");
    }
}

#[test]
fn a_taunter_is_chosen_over_the_leader() {
    let enemies = json!([{"hp": 99}, {"id": "loud", "taunt": true}]);
    let groups = json!([{"enemy": "e", "count": 1}, {"enemy": "loud", "count": 1}]);
    assert_eq!(fight(enemies, json!([{"targeting": "first"}]), &[5.0], groups).hits()[1], (300, 1, 10.0));
}

#[test]
fn splash_deals_full_damage_up_to_its_boundary() {
    let fight = fight(json!([{}]), json!([{"splash": 1, "interval": 60}]), &[5.0], file(4, 0.5));
    assert_eq!(fight.hits(), [(240, 0, 10.0), (240, 1, 10.0), (240, 2, 10.0)]);
}

#[test]
fn a_slow_refreshes_and_does_not_stack() {
    // Two tiles at half speed take ticks 240 to 480. The hit at 480 slows it until 600, by when it is at x = 7.
    let slow = json!({"damage": 0, "slow": 0.5, "slow_time": 2});
    assert_eq!(duel(json!({}), slow.clone()).end(), (1, 0.0, 780));
    let twin = crate::support::merged(slow.clone(), &json!({"id": "twin", "range": 0.5}));
    assert_eq!(fight(json!([{}]), json!([slow, twin]), &[5.0, 4.5], file(1, 1.0)).end(), (1, 0.0, 780));
    assert_eq!(duel(json!({"slow_immune": true}), slow).end(), (1, 0.0, 600));
}

#[test]
fn flat_armour_comes_before_percentage_armour_and_never_heals() {
    assert_eq!(duel(json!({"armour": 4, "resist": 0.25}), json!({})).hits()[0], (240, 0, 4.5));
    assert_eq!(duel(json!({"armour": 40}), json!({})).hits()[0], (240, 0, 0.0));
}

#[test]
fn damage_types_multiply_and_immunity_blocks_effects_too() {
    let torch = json!({"damage_type": "fire", "slow": 0.5, "slow_time": 1});
    assert_eq!(duel(json!({"multipliers": {"fire": 3}}), torch.clone()).end(), (0, 5.0, 240));
    assert_eq!(duel(json!({"multipliers": {"fire": 0}}), torch.clone()).end(), (1, 0.0, 600));
    assert_eq!(duel(json!({"multipliers": {"ice": 0}}), torch).hits()[0], (240, 0, 10.0));
}

#[test]
fn towers_hit_ground_air_or_both() {
    for (hits, flying, leaks) in [
        ("ground", false, 0),
        ("ground", true, 1),
        ("air", false, 1),
        ("air", true, 0),
        ("both", false, 0),
        ("both", true, 0),
    ] {
        assert_eq!(duel(json!({"flying": flying}), json!({"hits": hits})).outcome.leaks, leaks, "{hits}, {flying}");
    }
}

#[test]
fn a_shield_soaks_hits_before_armour_counts() {
    let fight = duel(json!({"shield": 15, "armour": 2}), json!({}));
    assert_eq!(fight.hits(), [(240, 0, 10.0), (300, 0, 5.0 + 3.0), (360, 0, 8.0)]);
}

#[test]
fn regeneration_works_between_hits_and_stops_at_full() {
    // 26, then 16 + 2, then 8 + 2, then 0.
    assert_eq!(duel(json!({"hp": 26, "regen": 2}), json!({})).end(), (0, 5.0, 360));
    assert_eq!(duel(json!({"hp": 26.1, "regen": 2}), json!({})).outcome.leaks, 1);
}

#[test]
fn a_healer_pulses_for_others_in_its_range() {
    // The medic walks a tile behind and pulses at ticks 120, 180, ... so `e` gains 3 just before hits two and three.
    let first_dies = |hp: f64, heal_range: f64| {
        let enemies = json!([{"hp": hp}, {"id": "medic", "hp": 999, "heal": 3, "heal_range": heal_range}]);
        let groups = json!([{"enemy": "e", "count": 1}, {"enemy": "medic", "count": 1}]);
        fight(enemies, json!([{}]), &[5.0], groups).outcome.leaks == 1
    };
    assert_eq!([first_dies(24.0, 1.0), first_dies(25.0, 1.0), first_dies(30.0, 0.9)], [true, false, true]);
}

#[test]
fn splits_appear_where_the_parent_died() {
    let enemies =
        json!([{"hp": 10, "splits": [{"enemy": "child", "count": 3}]}, {"id": "child", "hp": 10, "reward": 1}]);
    let fight = fight(enemies, json!([{}]), &[5.0], file(1, 1.0));
    assert_eq!(fight.hits(), [(240, 0, 10.0), (300, 1, 10.0), (360, 2, 10.0)]);
    assert_eq!(fight.end(), (1, 7.0, 600));
}

#[test]
fn damage_over_time_ignores_armour_and_kills_out_of_range() {
    let torch = |seconds: f64| json!({"damage": 0, "interval": 60, "dot": 10, "dot_time": seconds});
    assert_eq!(duel(json!({"armour": 99}), torch(3.0)).end(), (0, 5.0, 420));
    assert_eq!(duel(json!({}), torch(2.9)).outcome.leaks, 1);
}

#[test]
fn projectiles_take_time_and_overkill_is_wasted() {
    // One tile at half a tile a second is 120 ticks. The shot at tick 270, from half a tile, lands at 330.
    let fight = fight(json!([{"hp": 10}]), json!([{"projectile_speed": 0.5, "interval": 0.5}]), &[5.0], file(2, 60.0));
    let fired = fight.shots().into_iter().filter(|&tick| tick < 600);
    assert_eq!((fired.count(), fight.hits()[0]), (3, (300, 0, 10.0)));
    assert_eq!(fight.hits().iter().filter(|hit| hit.1 == 0).count(), 1);
    assert_eq!(duel(json!({}), json!({"projectile_speed": 2, "interval": 60})).hits(), [(270, 0, 10.0)]);
}

#[test]
fn an_aura_hits_all_in_range() {
    let hits = fight(json!([{"hp": 99}]), json!([{"aura": true, "interval": 2}]), &[5.0], file(4, 1.0)).hits();
    assert_eq!(hits[..4], [(240, 0, 10.0), (360, 0, 10.0), (360, 1, 10.0), (360, 2, 10.0)]);
    assert_eq!(hits[4].0, 480);
}

#[test]
fn a_chain_jumps_to_the_nearest_and_fades() {
    let coil = json!([{"chain": 2, "chain_range": 1, "chain_factor": 0.5, "interval": 60}]);
    assert_eq!(fight(json!([{}]), coil, &[5.0], file(4, 1.0)).hits(), [(240, 0, 10.0), (240, 1, 5.0), (240, 2, 2.5)]);
}

#[test]
fn a_boost_reaches_only_towers_in_range() {
    let first_hit = |x| {
        let towers = json!([{}, {"id": "drum", "damage": 0, "boost": 0.5, "boost_flat": 2}]);
        fight(json!([{}]), towers, &[5.0, x], file(1, 1.0)).hits()[0].2
    };
    assert_eq!([first_hit(6.0), first_hit(6.1)], [18.0, 10.0]);
}

#[test]
fn stripped_armour_comes_back() {
    let towers = json!([{"id": "acid", "damage": 0, "interval": 60, "strip": 4, "strip_time": 1.5}, {"range": 1.5}]);
    let hits = fight(json!([{"armour": 6}]), towers, &[5.0, 5.5], file(1, 1.0)).hits();
    assert_eq!(hits[1..], [(240, 0, 8.0), (300, 0, 8.0), (360, 0, 4.0), (420, 0, 4.0)]);
}

#[test]
fn a_stopped_enemy_leaks_at_the_time_limit() {
    let tar = json!([{"damage": 0, "slow": 1, "slow_time": 5}]);
    assert_eq!(fight_in(json!([{}]), tar, &[5.0], json!({"time_limit": 20})).end(), (1, 0.0, 1_200));
}

#[test]
fn healers_that_outheal_a_full_stop_still_end() {
    let medics = json!([{"heal": 99, "heal_range": 9, "heal_interval": 0.1}]);
    let fight = fight(medics, json!([{"aura": true, "slow": 1, "slow_time": 5}]), &[5.0], file(2, 0.0));
    assert_eq!(fight.end(), (2, 0.0, 36_000));
}

#[test]
fn groups_keep_their_own_path_spacing_start_and_weave() {
    let paths = json!([{"id": "a", "points": [[0, 0], [10, 0]]}, {"id": "b", "points": [[0, 2], [5, 2]]}]);
    let groups = json!([
        {"enemy": "e", "count": 2}, {"enemy": "f", "count": 1, "spacing": 0.25},
        {"enemy": "f", "count": 1, "path": "b", "start": 0.5}, {"enemy": "e", "count": 2, "mix": true},
    ]);
    let level = json!({"map": {"width": 11, "height": 3, "paths": paths, "slots": []}, "waves": [{"target": 0, "groups": groups}]});
    let project = straight(json!([{}, {"id": "f", "spacing": 3}]), json!([{}]), level);
    let compiled = CompiledLevel::compile(&project, 0).unwrap();
    let schedule = Schedule::of(&compiled, &project.levels[0].waves[0]);
    let spawns: Vec<_> = schedule.spawns.iter().map(|spawn| (spawn.tick.0, spawn.enemy.0, spawn.road.0)).collect();
    assert_eq!(spawns, [(0, 0, 0), (30, 1, 1), (60, 0, 0), (75, 1, 0), (90, 0, 0), (150, 0, 0)]);
}

#[test]
fn hp_scale_multiplies_hp() {
    let level = |scale| json!({"waves": [{"target": 0, "hp_scale": scale, "groups": file(1, 1.0)}]});
    assert_eq!(fight_in(json!([{"hp": 10}]), json!([{}]), &[5.0], level(2.0)).end(), (0, 5.0, 300));
}

#[test]
fn load_is_one_over_the_multiplier_that_leaks() {
    // The tower deals 30 in all, so 15 HP first leaks at the rung past 2, which is 1.01^70.
    for (hp, expected) in [(15.0, 1.01_f64.powi(-70)), (30.0, 1.0 / 1.01), (1.0, 0.0), (500.0, 16.0)] {
        let project = defended(json!([{"hp": hp}]), json!([{}]), &[5.0], json!({"metric": "load"}));
        let found = assessed(&Stage::new(&project, 0).unwrap()).report.waves[0].measured;
        assert!((found - expected).abs() < 1e-9, "{hp} HP: {found}");
    }
}
