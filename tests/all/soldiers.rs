//! Soldiers, heroes, spells and enemies that attack, worked out by hand. See `fights` for the set-up.

use std::collections::HashSet;
use std::mem::discriminant;

use serde_json::{Value, json};
use wavewright::unstable::formats::project_file;
use wavewright::unstable::model::{Hits, Player, Prey, Project, Spot};
use wavewright::unstable::player::{Builder, Draw, Play, Playthrough, Run, Stage};
use wavewright::unstable::sim::{Command, Event, Replay, Ticks, World};

use crate::fights::{Fight, duel, fight_in, file};
use crate::levels::{Dice, Field};
use crate::support::{Folder, fixture, merged, problems, straight, tell};

/// One soldier of 25 HP, who deals 10 a second and holds an enemy from a tile away.
fn soldier(changes: Value) -> Value {
    merged(json!({"hp": 25, "damage": 10, "reach": 1, "regen": 0, "respawn": 60}), &changes)
}

/// A barracks at [5, 1], whose soldier stands at [5, 0] and so meets an enemy in tick 240.
fn barracks(enemy: Value, troop: Value, level: Value) -> Project {
    let player = json!({"player": {"kind": "fixed", "builds": [{"tower": "t", "at": [5, 1], "wave": 1}]}});
    straight(json!([enemy]), json!([{"damage": 0, "range": 2, "soldiers": soldier(troop)}]), merged(player, &level))
}

fn melee(enemy: Value, troop: Value) -> Fight {
    Fight::of(&barracks(enemy, troop, json!({})))
}

fn waves(groups: Value) -> Value {
    json!({"time_limit": 20, "waves": [{"target": 0, "groups": groups}]})
}

impl Fight {
    fn blows(&self) -> Vec<i64> {
        self.hits().iter().map(|hit| hit.0).collect()
    }

    fn attacks(&self) -> Vec<i64> {
        self.ticks_of(|event| matches!(event, Event::Attacked { .. }))
    }

    fn falls(&self) -> Vec<i64> {
        self.ticks_of(|event| matches!(event, Event::SoldierFell { .. }))
    }
}

#[test]
fn a_soldier_holds_an_enemy_and_strikes_it_dead() {
    let fight = melee(json!({"hp": 50}), json!({}));
    assert_eq!((fight.blows(), fight.end()), (vec![240, 300, 360, 420, 480], (0, 5.0, 480)));
}

#[test]
fn an_enemy_that_wins_walks_on_and_the_soldier_returns_from_its_tower() {
    let brute = json!({"hp": 500, "attack_damage": 10});
    let fight = melee(brute.clone(), json!({}));
    assert_eq!((fight.attacks(), fight.falls(), fight.end()), (vec![240, 300, 360], vec![360], (1, 0.0, 720)));
    // Back at 420, and half a second's walk later it catches the enemy at x = 5.5.
    let fight = melee(brute.clone(), json!({"respawn": 1}));
    assert_eq!((fight.blows(), fight.end().2), (vec![240, 300, 360, 450, 510, 570], 840));
    assert_eq!(melee(brute, json!({"armour": 5})).falls(), [480]);
}

#[test]
fn each_soldier_holds_only_so_many() {
    let leaks = |troop: Value| {
        let fight = Fight::of(&barracks(json!({}), merged(json!({"damage": 0}), &troop), waves(file(4, 0.5))));
        fight.ticks_of(|event| matches!(event, Event::Leaked { .. }))
    };
    // Those who are held stay until the time limit.
    assert_eq!(leaks(json!({"holds": 0})), [600, 630, 660, 690]);
    assert_eq!(leaks(json!({"holds": 3})), [690, 1290, 1290, 1290]);
    assert_eq!(leaks(json!({"count": 2})), [660, 690, 1290, 1290]);
}

#[test]
fn flyers_and_unblockable_enemies_are_not_held() {
    let ghost = melee(json!({"hp": 99, "unblockable": true}), json!({}));
    assert_eq!((ghost.blows(), ghost.end().2), (vec![240, 300, 360], 600));
    let bat = json!({"hp": 99, "flying": true});
    assert_eq!(melee(bat.clone(), json!({})).blows(), [0_i64; 0]);
    let shot_at = melee(bat, json!({"hits": "both", "range": 2}));
    assert_eq!((shot_at.blows(), shot_at.end().2), (vec![180, 240, 300, 360, 420], 600));
}

#[test]
fn a_soldier_heals_between_fights_and_not_in_one() {
    // Each enemy lands one attack before it dies.
    let falls = |regen: f64| {
        let enemy = json!({"hp": 20, "attack_damage": 10});
        Fight::of(&barracks(enemy, json!({"regen": regen}), waves(file(3, 10.0)))).falls()
    };
    assert_eq!((falls(0.0), falls(1.0)), (vec![1440], vec![]));
    assert_eq!(
        melee(json!({"hp": 500, "attack_damage": 10, "attack_interval": 3}), json!({"regen": 99})).falls(),
        [600]
    );
}

#[test]
fn knockback_frees_a_held_enemy_and_a_stun_stops_its_attacks() {
    let level = |tower: Value| {
        let towers = json!([{"damage": 0, "range": 0, "soldiers": soldier(json!({"damage": 0}))}, tower]);
        fight_in(json!([{"attack_damage": 10}]), towers, &[5.0, 4.0], waves(file(1, 1.0)))
    };
    // Both wind up until the enemy has been held for half a second.
    let late = json!({"id": "late", "damage": 0, "interval": 60, "range": 0.5, "wind_up": 1});
    assert_eq!(level(merged(late.clone(), &json!({"knockback": 2}))).attacks(), [240, 390, 450]);
    assert_eq!(level(merged(late, &json!({"stun": 2}))).attacks(), [240, 390, 450]);
}

#[test]
fn an_archer_stops_out_of_reach_and_shoots_the_soldier_down() {
    let fight = melee(json!({"attack_damage": 10, "attack_range": 2, "attack_pause": 1}), json!({}));
    assert_eq!((fight.attacks(), fight.blows(), fight.end().2), (vec![180, 240, 300], vec![], 780));
}

#[test]
fn an_archer_does_not_stop_for_armour_that_it_cannot_pierce() {
    let archer = json!({"attack_damage": 5, "attack_range": 3, "attack_pause": 1});
    assert_eq!(melee(archer, json!({"armour": 5, "holds": 0, "damage": 0})).end().2, 600);
}

#[test]
fn a_tower_is_destroyed_only_if_it_has_a_durability() {
    let sapper = json!({"hp": 500, "attack_targets": "towers", "attack_damage": 10, "attack_range": 2});
    let fight = duel(sapper.clone(), json!({"durability": 25}));
    let destroyed = fight.ticks_of(|event| matches!(event, Event::Destroyed { .. }));
    assert_eq!((destroyed, fight.shots(), fight.story.run.world.towers().len()), (vec![300], vec![240, 300], 0));
    let fight = duel(sapper, json!({}));
    assert_eq!((fight.attacks(), fight.shots()), (vec![], vec![240, 300, 360]));
}

#[test]
fn what_is_disabled_does_nothing_for_that_time() {
    let hexer =
        json!({"hp": 500, "attack_targets": "both", "disable_time": 2.5, "attack_range": 2, "attack_interval": 60});
    assert_eq!(duel(hexer.clone(), json!({})).shots(), [330]);
    assert_eq!(Fight::of(&barracks(hexer, json!({}), waves(file(1, 1.0)))).blows()[..2], [330, 390]);
}

#[test]
fn soldiers_go_to_their_rally_point_and_an_upgrade_keeps_it() {
    let towers = json!([
        {"damage": 0, "range": 3, "soldiers": soldier(json!({}))},
        {"id": "better", "upgrades_from": "t", "damage": 0, "range": 3, "soldiers": soldier(json!({"damage": 15}))},
    ]);
    let build = json!({"tower": "t", "at": [5, 1], "wave": 1, "rally": [7, 0]});
    let hits = |next: Value| {
        let player = json!({"kind": "fixed", "builds": [build, merged(json!({"at": [5, 1], "wave": 1}), &next)]});
        Fight::of(&straight(json!([{}]), towers.clone(), json!({"building": "any_time", "player": player}))).hits()
    };
    assert_eq!(hits(json!({"tower": "better", "action": "upgrade"})), [(360, 0, 15.0), (420, 0, 15.0)]);
    // Sent back at 210, it needs a second for the two tiles, and finds the enemy at x = 4.5.
    assert_eq!(hits(json!({"tower": "t", "action": "rally", "time": 3.5}))[0], (270, 0, 10.0));
}

fn commanded(forces: Value, orders: Value) -> Project {
    let player = json!({"player": {"kind": "fixed", "builds": [], "orders": orders}});
    straight(json!([{"hp": 500}]), json!([{}]), merged(merged(waves(file(1, 1.0)), &player), &forces))
}

#[test]
fn a_hero_walks_where_it_is_sent_and_casts_where_it_stands() {
    let hero = json!({"id": "ada", "at": [9, 0], "unit": soldier(json!({})), "ability": {"id": "shout", "damage": 7, "radius": 1}});
    let orders = json!([
        {"action": "move", "id": "ada", "at": [3, 0], "wave": 1, "time": 1},
        {"action": "cast", "id": "shout", "wave": 1, "time": 4.5},
        {"action": "move", "id": "ada", "at": [0, 2], "wave": 1, "time": 5.5},
    ]);
    let fight = Fight::of(&commanded(json!({"heroes": [hero]}), orders));
    // It holds the enemy at x = 4 from 240, and lets it go for tick 330.
    assert_eq!((fight.hits(), fight.end().2), (vec![(240, 0, 10.0), (270, 0, 7.0), (300, 0, 10.0)], 689));
}

#[test]
fn a_spell_lands_after_its_delay_and_not_again_within_its_cooldown() {
    let spell = json!({"spells": [{"id": "blast", "damage": 7, "radius": 0.5, "delay": 1, "cooldown": 5}]});
    let cast = |time: f64| json!({"action": "cast", "id": "blast", "at": [time + 1.0, 0], "wave": 1, "time": time});
    assert_eq!(Fight::of(&commanded(spell, json!([cast(2.0), cast(4.0), cast(7.0)]))).blows(), [180, 480]);
}

fn borrowing(skill: f64, mut project: Project) -> Project {
    project.levels[0].player.layouts_mut()[0].borrowed_orders = Some(skill);
    project
}

#[test]
fn a_fixed_player_that_borrows_orders_casts_spells_and_is_saved_so() {
    // A skilled player spends a blast on a lone enemy only if that kills it.
    let idle = commanded(json!({"spells": [{"id": "blast", "damage": 500}]}), json!([]));
    let project = borrowing(1.0, idle.clone());
    assert_eq!((Fight::of(&idle).blows().len(), Fight::of(&project).blows().len()), (0, 1));
    assert_eq!(project_file::parse(&json!(project).to_string()).unwrap(), project);
}

#[test]
fn borrowed_orders_rally_only_the_soldiers_that_no_build_does() {
    let rallies = |first: Value| {
        let builds = json!([merged(json!({"tower": "t", "at": [5, 1], "wave": 1}), &first), {"tower": "gun", "at": [7, 1], "wave": 1}]);
        let towers = json!([{"damage": 0, "range": 3, "soldiers": {}}, {"id": "gun", "range": 1.5}]);
        let project = straight(json!([{}]), towers, json!({"player": {"kind": "fixed", "builds": builds}}));
        let stage = Stage::new(&borrowing(1.0, project), 0).unwrap();
        let player = Builder::fixed(&stage, &stage.level.player.layouts()[0]);
        let mut run = Run::new(&stage, player.dice);
        run.take_turn(&stage, &player, &stage.script());
        Spot::from(run.world.soldiers()[0].post).x
    };
    // The gun covers the road from x = 5.9.
    assert!(rallies(json!({})) > 5.9);
    assert_eq!(rallies(json!({"rally": [4, 0]})), 4.0);
}

#[test]
fn reinforcements_hold_until_their_time_is_up() {
    let spell = json!({"spells": [{"id": "help", "soldiers": soldier(json!({})), "lasts": 5}]});
    let fight =
        Fight::of(&commanded(spell, json!([{"action": "cast", "id": "help", "at": [5, 0], "wave": 1, "time": 1}])));
    assert_eq!((fight.blows(), fight.end().2), (vec![240, 300], 720));
}

#[test]
fn a_fight_between_healers_and_soldiers_who_cannot_kill_each_other_ends() {
    let healer = json!({"heal": 30, "heal_range": 2, "attack_damage": 4});
    let fight = Fight::of(&barracks(healer, json!({"holds": 2, "armour": 4}), waves(file(2, 0.5))));
    assert_eq!((fight.end(), fight.falls()), ((2, 0.0, 30 + 1200), vec![]));

    let mut timed_out = 0;
    for seed in 0..200 {
        let mut project = Dice::new(seed).project([Field::Slots, Field::Maze][seed as usize % 2], true);
        for enemy in &mut project.enemies {
            (enemy.heal, enemy.heal_range, enemy.regen, enemy.hp) = (500.0, 3.0, 1e4, 1e8);
            (enemy.attack_targets, enemy.disable_time) = (Prey::Soldiers, 0.0);
        }
        for troop in project.towers.iter_mut().flat_map(|tower| &mut tower.soldiers) {
            (troop.armour, troop.holds, troop.hits) = (99.0, 2, Hits::Ground);
        }
        let stage = Stage::new(&project, 0).unwrap();
        let player = &Builder::draw(&stage, &stage.level.player, Draw::Reported)[0];
        let story = tell(&stage, player, Run::new(&stage, player.dice), || Ticks::NEVER);
        for (wave, schedule) in story.waves.iter().zip(&stage.script().0) {
            let limit = wave.start + schedule.last_spawn() + stage.compiled.terms.time_limit.unwrap();
            assert!(wave.end <= limit && wave.leaks == wave.entered, "seed {seed}");
            timed_out += u32::from(wave.end == limit);
        }
        assert!(story.run.world.soldiers().iter().all(|soldier| soldier.holding == 0), "seed {seed}");
    }
    assert!(timed_out > 150, "{timed_out}");
}

fn garrison() -> Project {
    project_file::load("preset:garrison".as_ref()).unwrap()
}

#[test]
fn simulated_players_use_everything() {
    let stage = Stage::new(&garrison(), 0).unwrap();
    let (mut kinds, mut spells, mut barracks) = (HashSet::new(), HashSet::new(), 0);
    for player in Builder::draw(&stage, &stage.level.player, Draw::Reported).iter().step_by(10) {
        let run =
            Run::new(&stage, player.dice).finish(&stage, player, &stage.script(), &mut (), &false.into()).unwrap();
        barracks += run.world.towers().iter().filter(|tower| stage.compiled[tower.kind].troop.is_some()).count();
        for recorded in run.history {
            kinds.insert(discriminant(&recorded.command));
            if let Command::Cast(spell, _) = recorded.command {
                spells.insert(spell.0);
            }
        }
    }
    assert!(kinds.len() == 4 && spells.len() == 3 && barracks >= 13, "{kinds:?}, {spells:?}, {barracks}");
}

#[test]
fn behind_the_same_towers_skill_makes_more_of_a_hero_and_of_each_spell() {
    for (keeps_hero, spell) in [(true, None), (false, Some(0)), (false, Some(1))] {
        let mut project = fixture("garrison.json");
        let level = &mut project.levels[0];
        // Every player fills every slot with the one tower on offer.
        (level.tower_pool, level.gold) = (Some(vec!["archer".into()]), 1e4);
        level.map.slots.truncate(3);
        level.heroes.retain(|_| keeps_hero);
        level.spells = spell.map(|spell| level.spells.remove(spell)).into_iter().collect();
        level.waves.iter_mut().for_each(|wave| wave.hp_scale = 1.5);
        let leaks = [0.1, 0.5, 1.0].map(|skill| {
            let Player::Crowd(crowd) = &mut project.levels[0].player else { unreachable!() };
            (crowd.skill, crowd.spread, crowd.size) = (skill, 0.0, 31);
            let stage = Stage::new(&project, 0).unwrap();
            let players = Builder::draw(&stage, &stage.level.player, Draw::Reported);
            let play = |player| Run::new(&stage, 0).finish(&stage, player, &stage.script(), &mut (), &false.into());
            players.iter().map(|player| play(player).unwrap().world.leaks()).sum::<u64>()
        });
        // Two militiamen do about as much for a middling player as for an expert.
        assert!(
            leaks[0] > leaks[1].max(leaks[2]) && (leaks[1] > leaks[2] || spell == Some(1)),
            "{keeps_hero}, {spell:?}: {leaks:?}"
        );
    }
}

#[test]
fn a_tougher_wave_is_replayed_with_the_orders_that_were_given_against_it() {
    let stage = Stage::new(&garrison(), 0).unwrap();
    let (script, mut held) = (stage.script(), HashSet::new());
    for (player, step) in Builder::draw(&stage, &stage.level.player, Draw::Reported).iter().step_by(4).zip(0..) {
        let (wave, multiplier) = (step % 5, 1.0 + 0.05 * step as f64);
        let mut play = Playthrough::new(&stage, player, Run::new(&stage, player.dice), &script);
        (0..wave).for_each(|_| play.next_wave().unwrap());
        let holds = play.holds(multiplier).unwrap();
        let (start, history) = (World::new(&stage.compiled, player.dice), play.history_when_multiplied(multiplier));
        let replay =
            Replay::record(stage.compiled.clone(), script.clone(), start, history, Some((wave, multiplier)), || false);
        assert_eq!(replay.unwrap().waves[&wave].tally.leaks == 0, holds, "player {step}");
        held.insert(holds);
    }
    assert_eq!(held.len(), 2);
}

#[test]
fn a_mistake_about_soldiers_is_named() {
    let rallied = |tower: Value, to: Value| {
        let builds = json!([{"tower": "t", "at": [5, 1], "wave": 1, "rally": to}]);
        straight(json!([{}]), json!([tower]), json!({"player": {"kind": "fixed", "builds": builds}}))
    };
    let hero = |changes: Value| json!({"heroes": [merged(json!({"id": "ada", "at": [1, 1]}), &changes)]});
    let order = |action: &str, id: &str| json!([{"action": action, "id": id, "wave": 1}]);
    let endless = json!({"spells": [{"id": "help", "soldiers": {"count": 9}, "cooldown": 1, "lasts": 99}]});
    for (project, message) in [
        (
            rallied(json!({"soldiers": {}}), json!([8, 1])),
            "builds[0].rally is [8, 1], out of reach: 3.00 tiles from the \"t\" at [5, 1]",
        ),
        (rallied(json!({}), json!([5, 0])), "builds[0].rally has nobody to rally"),
        (barracks(json!({}), json!({"count": 0}), json!({})), "towers[0].soldiers.count is 0, but must be at least 1"),
        (barracks(json!({}), json!({"speed": 0}), json!({})), "towers[0].soldiers.speed is 0"),
        (commanded(hero(json!({"at": [40, 1]})), json!([])), "heroes[0].at is [40, 1], outside the 11x3 map"),
        (
            commanded(hero(json!({"unit": {"count": 2}})), json!([])),
            "heroes[0].unit.count is 2, but a hero is one unit",
        ),
        (
            commanded(hero(json!({})), order("move", "Ada")),
            "orders[0].id names the unknown hero \"Ada\"; did you mean \"ada\"?",
        ),
        (commanded(hero(json!({})), order("move", "ada")), "orders[0].at is missing"),
        (borrowing(60.0, commanded(hero(json!({})), json!([]))), "borrowed_orders is 60"),
        (borrowing(0.5, commanded(hero(json!({})), order("move", "ada"))), "borrowed_orders is set beside `orders`"),
        (commanded(endless, json!([])), "spells[0].lasts lets 891 of its soldiers stand at once"),
    ] {
        assert!(problems(&project).contains(message), "{}", problems(&project));
    }
}

#[test]
fn soldiers_and_attacks_go_through_the_tables_and_into_the_export() {
    let folder = Folder::new();
    folder.run("export preset:garrison --out enemies.csv --table enemies");
    folder.run("export preset:garrison --out towers.csv --table towers");
    assert_eq!(folder.run("import preset:blank --enemies enemies.csv --towers towers.csv --out back.json").status, 0);
    let (back, project) = (project_file::load(&folder.path("back.json")).unwrap(), garrison());
    assert_eq!((&back.enemies, &back.towers), (&project.enemies, &project.towers));

    let mut quick = garrison();
    quick.levels[0].player = Player::fixed(Vec::new());
    let folder = Folder::saved(&quick);
    folder.run("export in.json --out waves.json --time milliseconds");
    let export = folder.json("waves.json");
    let (level, troop) = (&export["levels"][0], project.towers[0].soldiers.as_ref().unwrap());
    assert_eq!(export["towers"][0]["soldiers"]["respawn"], troop.respawn * 1e3);
    assert_eq!(export["enemies"][0]["attack_damage"], project.enemies[0].attack_damage);
    assert_eq!(level["heroes"][0]["ability"]["id"], "stomp");
    assert_eq!(level["spells"][1]["cooldown"], project.levels[0].spells[1].cooldown * 1e3);
}

#[test]
fn a_column_that_means_something_else_by_one_of_these_names_is_left_out_with_a_note() {
    let folder =
        Folder::with("towers.csv", "id,damage,interval,range,cost,soldiers,footprint,durability\nt,1,1,2,5,3,2x2,40\n");
    let ran = folder.run("import preset:classic --towers towers.csv --out out.json");
    let said = ran.stdout + &ran.stderr;
    assert!(
        ran.status == 0 && said.contains("row 2, column F (\"soldiers\")") && said.contains("\"2x2\" is not a number"),
        "{said}"
    );
    let tower = project_file::load(&folder.path("out.json")).unwrap().towers.pop().unwrap();
    assert_eq!((tower.soldiers, tower.footprint, tower.durability), (None, 0.5, 40.0));
}

#[test]
fn soldiers_deal_the_damage_type_of_their_barracks_unless_they_have_their_own() {
    let blows_and_type = |troop: Value| {
        let mut project = barracks(json!({"hp": 50, "multipliers": {"steel": 0.5, "fire": 2}}), troop, json!({}));
        project.towers[0].damage_type = Some("steel".into());
        let folder = Folder::saved(&project);
        folder.run("export in.json --out waves.json");
        (Fight::of(&project).blows().len(), folder.json("waves.json")["towers"][0]["soldiers"]["damage_type"].clone())
    };
    assert_eq!(blows_and_type(json!({})), (10, json!("steel")));
    assert_eq!(blows_and_type(json!({"damage_type": "fire"})), (3, json!("fire")));
}
