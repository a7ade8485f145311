//! Mazes, soldiers, heroes and open ground, as a designer meets them.

use egui::PointerButton::{Primary, Secondary};
use egui::{Key, Modifiers};
use wavewright::unstable::model::{Action, Map, Metric, OrderKind, Path, Player, Spot, Terrain};

use super::Window;

fn short(preset: &str) -> Window {
    Window::on_changed(preset, |level| {
        level.waves.truncate(2);
        (level.player, level.metric, level.lives) = (Player::fixed(Vec::new()), Metric::Leaks, 500);
    })
}

#[test]
fn a_road_becomes_a_maze_whose_route_follows_walls_and_towers() {
    let mut window = Window::on("preset:classic");
    window.level().map = Map::starter();
    window.tab("Map");
    window.click(&["Road 1 is a maze", "Slots", "Clear"]);
    assert!(window.shows("Route 16 tiles") && window.level().map.is_open());
    window.click(&["Walls"]);
    window.stroke_tiles("Map canvas", Primary, &[[8.0, 0.0], [8.0, 9.0]]);
    assert!(window.project().validate([0]).unwrap_err().to_string().contains("no route"));
    window.stroke_tiles("Map canvas", Secondary, &[[8.0, 8.0], [8.0, 9.0]]);
    assert!(window.shows("Route 26 tiles") && window.shows("8 walls"));

    window.click(&["Place Towers", "Switch to a Fixed Player"]);
    window.stroke_tiles("Map canvas", Primary, &[[8.0, 8.0]]);
    assert!(window.shows("Route 28 tiles, 1.1 times the empty 26"));
    window.stroke_tiles("Map canvas", Primary, &[[8.0, 9.0]]);
    assert!(window.shows("it would close the route"));
    assert_eq!(window.level().player.layouts()[0].builds.len(), 1);
}

#[test]
fn a_playtest_drags_out_a_wall_but_cannot_close_the_route() {
    let mut window = short("preset:labyrinth");
    window.tab("Playtest");
    window.press(Modifiers::NONE, Key::Num5);
    let column = Vec::from_iter((0..11).map(|row| [8.0, row as f32]));
    window.stroke_tiles("Playtest map", Primary, &column);
    assert!(window.shows("Towers 10") && window.shows("Route 30 tiles"));
    window.stroke_tiles("Playtest map", Primary, &[[8.0, 10.0]]);
    assert!(window.shows("Not done: it would close the route."));
}

#[test]
fn a_playtest_with_soldiers_a_hero_and_spells_is_kept_and_repeated() {
    let mut window = short("preset:garrison");
    window.tab("Playtest");
    let mut order = |key: Key, at: [f32; 2]| {
        window.press(Modifiers::NONE, key);
        window.stroke_tiles("Playtest map", Primary, &[at]);
    };
    order(Key::Num1, [2.0, 2.0]);
    order(Key::G, [9.0, 9.0]);
    order(Key::G, [3.0, 3.0]);
    order(Key::H, [5.0, 5.0]);
    window.press(Modifiers::NONE, Key::N);
    for key in [Key::Q, Key::W] {
        window.press(Modifiers::NONE, key);
        window.stroke_tiles("Playtest map", Primary, &[[1.0, 3.0]]);
    }
    [Key::E, Key::K, Key::K].into_iter().for_each(|key| window.press(Modifiers::NONE, key));
    window.click(&["Keep as Player", "Make It the Only Player"]);
    let kept = window.level().player.layouts()[0].clone();
    let builds = Vec::from_iter(kept.builds.iter().map(|build| (build.action, build.rally)));
    assert_eq!(builds, [(Action::Build, None), (Action::Rally, Some(Spot { x: 3.0, y: 3.0 }))]);
    assert_eq!(
        Vec::from_iter(kept.orders.iter().map(|order| order.id.as_str())),
        ["captain", "meteor", "militia", "stomp"]
    );
    let lost = window.editor().reading().unwrap().assessment.report.lives_lost;
    assert!(window.shows("You won") && window.shows(&format!("Lives {} of 500", 500.0 - lost)));

    window.click(&["Level", "Player", "Heroes and spells", "Hero: Captain"]);
    window.fill("Id of captain", "ada");
    assert_eq!(window.level().player.layouts()[0].orders[0].id, "ada");
    window.fill("Id of stomp", "meteor");
    assert_eq!(window.level().all_spells().last().unwrap().0.id.0, "stomp");
    window.click(&["Hero: Captain", "Spell: Meteor"]);
    window.node("Remove Spell").click_accesskit();
    window.settle();
    let orders = Vec::from_iter(window.level().player.layouts()[0].orders.iter().map(|order| order.action));
    assert_eq!(orders, [OrderKind::Move, OrderKind::Cast, OrderKind::Cast]);
    assert!(window.project().problems().is_empty());
}

#[test]
fn on_open_ground_a_barracks_goes_where_it_is_put_and_is_rallied_by_a_drag() {
    let mut window = short("preset:garrison");
    window.tab("Map");
    window.click(&["Slots", "Anywhere", "Place Towers"]);
    window.stroke_tiles("Map canvas", Primary, &[[2.0, 3.6]]);
    assert!(window.shows("it would stand on the road"));
    window.stroke_tiles("Map canvas", Primary, &[[2.25, 4.4]]);
    window.stroke_tiles("Map canvas", Primary, &[[2.25, 4.4], [5.0, 4.0], [9.0, 3.0]]);
    assert!(window.shows("out of the tower's reach"));
    window.stroke_tiles("Map canvas", Primary, &[[2.25, 4.4], [2.0, 3.5], [1.5, 3.0]]);
    let builds = Vec::from_iter(window.level().player.layouts()[0].builds.iter().map(|build| (build.at, build.rally)));
    assert_eq!(builds, [(Spot { x: 2.25, y: 4.4 }, Some(Spot { x: 1.5, y: 3.0 }))]);
}

#[test]
fn a_shared_corner_takes_both_roads_with_it_in_one_step() {
    let mut window = Window::on_changed("preset:classic", |level| {
        level.map = Map::starter();
        level.map.paths.push(Path::new("side", [(0, 7), (5, 7), (10, 7)].map(Spot::from).into()));
    });
    let before = window.level().map.clone();
    window.tab("Map");
    window.stroke_tiles("Map canvas", Primary, &[[5.0, 7.0], [5.0, 7.8], [5.0, 9.0]]);
    let paths = window.level().map.paths.clone();
    assert_eq!([paths[0].points[2], paths[1].points[1]], [Spot::from((5, 9)); 2]);
    assert!(window.shows("slots that this covers"));
    window.ctrl(Key::Z);
    assert_eq!(window.level().map, before);
}

#[test]
fn the_slot_brush_says_what_is_in_its_way() {
    let mut window = Window::on_changed("preset:classic", |level| {
        level.map = Map { slots: Vec::new(), walls: vec![(3, 9).into()], ..Map::starter() };
        level.map.set_terrain((1, 9).into(), Terrain::Tree);
    });
    window.tab("Map");
    window.click(&["Slots"]);
    window.stroke_tiles("Map canvas", Primary, &[[0.0, 9.0], [2.0, 9.0]]);
    assert!(window.shows("would stand on a tree; paint grass or sand there first"));
    assert_eq!(window.level().map.slots, [(0, 9), (2, 9)].map(Spot::from));
    for (tile, expected) in [([3.0, 9.0], "in a wall"), ([1.0, 2.0], "on the road")] {
        window.stroke_tiles("Map canvas", Primary, &[tile]);
        assert!(window.shows(expected));
    }
    window.stroke_tiles("Map canvas", Primary, &[[4.0, 9.0]]);
    assert!(!window.shows("Not done"));
}

#[test]
fn a_fixed_player_borrows_orders_by_a_tick() {
    let mut window = short("preset:garrison");
    window.click(&["Level", "Set Borrows orders"]);
    assert_eq!(window.level().player.layouts()[0].borrowed_orders, Some(0.6));
}
