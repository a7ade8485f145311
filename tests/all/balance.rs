//! The expert, the balance check and the prices that it suggests.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use serde_json::{Value, json};
use wavewright::unstable::balance::{Balance, Depth, Fault, suggest};
use wavewright::unstable::expert::{Effort, Watch, best_play};
use wavewright::unstable::model::{Build, Player, Project};
use wavewright::unstable::player::{Halt, Stage};
use wavewright::unstable::sim::TowerKind;

use crate::support::{Folder, assessed, fixture, stage, straight, three_guns};

static NEVER: AtomicBool = AtomicBool::new(false);
const SECOND: TowerKind = TowerKind(1);

fn first_stage(project: &Project) -> Arc<Stage> {
    Arc::new(Stage::new(project, 0).unwrap())
}

fn checked(project: &Project) -> Arc<Balance> {
    Balance::check(first_stage(project), Depth::QUICK, Watch::silent(&NEVER)).unwrap().into()
}

fn tower_faults(balance: &Balance) -> Vec<Fault> {
    balance.findings.iter().map(|finding| finding.fault).filter(|fault| fault.is_of_a_tower()).collect()
}

/// By an ordinary measurement of a fixed player.
fn clears(project: &Project, builds: &[Build], multiplier: f64) -> bool {
    let stage = stage(project, &project.levels[0].id.0, |level| {
        level.player = Player::fixed(builds.to_vec());
        level.waves.iter_mut().for_each(|wave| wave.hp_scale *= multiplier);
    });
    assessed(&stage).report.lives_lost < stage.level.lives.into()
}

#[test]
fn the_expert_finds_the_best_play_where_it_can_be_worked_out() {
    // The gold buys one tower. From [5, 0] the better one has the enemy in range for 4.5 s, and so shoots it 5 times.
    let towers = json!([{"id": "poor", "range": 2.25}, {"id": "good", "damage": 12, "range": 2.25}]);
    let map = json!({"width": 11, "height": 4, "paths": [{"id": "road", "points": [[0, 1], [10, 1]]}],
                     "slots": [[0, 0], [5, 0], [8, 3]]});
    let project = straight(json!([{}]), towers, json!({"gold": 10, "lives": 1, "map": map}));
    let best = best_play(&first_stage(&project), Effort::GLANCE, &[], Watch::silent(&NEVER)).unwrap();
    assert_eq!((best.headroom, json!(best.builds)), (2.0, json!([{"tower": "good", "at": [5.0, 0.0], "wave": 1}])));
}

#[test]
fn the_experts_builds_clear_every_kind_of_level_at_its_headroom_and_no_further() {
    for preset in ["outpost", "frontier", "labyrinth", "garrison"] {
        let mut project =
            wavewright::unstable::formats::project_file::load(format!("preset:{preset}").as_ref()).unwrap();
        project.levels[0].waves.truncate(4);
        project.levels[0].player = Player::fixed(Vec::new());
        let best = best_play(&first_stage(&project), Effort(150.0), &[], Watch::silent(&NEVER)).unwrap();
        assert!(best.headroom > 1.0 && clears(&project, &best.builds, best.headroom), "{preset}");
        assert!(!clears(&project, &best.builds, best.headroom * 1.1), "{preset}");
    }
}

#[test]
fn a_level_that_nobody_can_clear_or_lose_says_so() {
    let headroom = |towers: Value, lives: u32| {
        let mut project = three_guns(json!({}), json!({"lives": lives}));
        project.towers = straight(json!([{}]), towers, json!({})).towers;
        checked(&project).best.to_string()
    };
    assert_eq!(headroom(json!([{"cost": 9000}]), 5), "×0.00");
    assert!(headroom(json!([{}]), 500).starts_with("≥ "));
}

#[test]
fn a_check_reports_all_its_effort_and_stops_when_cancelled() {
    let (stage, spent) = (first_stage(&three_guns(json!({}), json!({}))), std::sync::Mutex::new(0.0));
    let watch = Watch { cancel: &NEVER, spent: &|effort| *spent.lock().unwrap() += effort.0 };
    Balance::check(stage.clone(), Depth::QUICK, watch).unwrap();
    assert!((*spent.lock().unwrap() / Depth::QUICK.effort(&stage).0 - 1.0).abs() < 1e-6);

    let (cancel, plans) = (AtomicBool::new(false), AtomicUsize::new(0));
    let spent = |_| cancel.store(plans.fetch_add(1, Ordering::Relaxed) >= 50, Ordering::Relaxed);
    let stopped = Balance::check(stage, Depth::FULL, Watch { cancel: &cancel, spent: &spent });
    assert!(matches!(stopped, Err(Halt::Cancelled)) && plans.into_inner() < 100);
}

#[test]
fn even_towers_have_no_finding_and_their_figures_agree() {
    let balance = checked(&three_guns(json!({}), json!({})));
    assert_eq!(tower_faults(&balance), []);
    let sum = |share: &dyn Fn(usize) -> f64| (0..3).map(share).sum::<f64>();
    assert!((sum(&|family| balance.families[family].gold.overall) - 1.0).abs() < 1e-9);
    assert!((sum(&|family| balance.families[family].damage.by_wave[2]) - 1.0).abs() < 1e-9);
    for (index, family) in balance.families.iter().enumerate() {
        let others = balance.families.iter().enumerate().filter(|own| own.0 != index);
        assert!(others.into_iter().all(|(_, other)| other.without.headroom >= family.alone.headroom));
        assert!(family.without.headroom <= balance.best.headroom);
    }
}

#[test]
fn a_planted_fault_is_named_and_its_suggested_price_undoes_it() {
    for (planted, fault, fair) in [
        (json!({"damage": 240}), Fault::Dominant(SECOND), 150.0..330.0),
        (json!({"cost": 1200}), Fault::Useless(SECOND), 14.0..28.0),
        (json!({"damage": 6}), Fault::Useless(SECOND), 4.0..10.0),
    ] {
        let mut project = three_guns(planted, json!({}));
        let before = checked(&project);
        assert!(before.has(fault), "{:?}", tower_faults(&before));
        let suggestion = suggest(&project, &[before], Watch::silent(&NEVER)).unwrap();
        suggestion.apply(&mut project);
        let [a, b, c] = [0, 1, 2].map(|row| project.towers[row].cost);
        assert!(fair.contains(&b) && (a / 15.0 - 1.0).abs() < 0.3 && (c / 25.0 - 1.0).abs() < 0.3, "{a}, {b}, {c}");
        assert_eq!(tower_faults(&checked(&project)), []);
    }
}

#[test]
fn a_tower_that_carries_the_level_is_dominant_though_it_does_better_with_a_helper() {
    let mut project = fixture("released/outpost.json");
    project.levels[0].waves.truncate(4);
    let row = project.towers.iter().position(|tower| tower.id.0 == "cannon").unwrap();
    project.towers[row].damage *= 4.0;
    let balance = checked(&project);
    assert!(balance.has(Fault::Dominant(TowerKind(row))), "{:?}", tower_faults(&balance));
}

#[test]
fn the_only_tower_that_hits_the_air_is_compulsory_and_its_proof_loses() {
    let mut project = three_guns(json!({}), json!({}));
    project.enemies[1].flying = true;
    for row in [0, 2] {
        project.towers[row].hits = serde_json::from_value(json!("ground")).unwrap();
    }
    let balance = checked(&project);
    assert!(balance.has(Fault::Compulsory(SECOND)), "{:?}", tower_faults(&balance));
    let finding = balance.findings.iter().find(|own| own.fault == Fault::Compulsory(SECOND)).unwrap();
    assert!(finding.reason.starts_with("No other tower hurts fast."), "{}", finding.reason);
    assert!(!clears(&project, &finding.proof.builds, finding.proof.multiplier));
    let against_the_air = Vec::from_iter(balance.matchups.rows().into_iter().map(|row| row.1[1]));
    assert_eq!(against_the_air, [0.0, 1.0, 0.0]);
}

#[test]
fn idle_gold_and_a_slot_that_decides_are_found() {
    let faults = |project: &Project| Vec::from_iter(checked(project).findings.iter().map(|own| own.fault));
    assert!(faults(&three_guns(json!({}), json!({"gold": 5000}))).contains(&Fault::IdleGold(0)));
    assert_eq!(faults(&three_guns(json!({}), json!({}))), []);

    let lone = json!({"target": 0, "groups": [{"enemy": "e", "count": 1}]});
    let mut project = three_guns(json!({}), json!({"max_towers": 2, "lives": 1, "waves": [lone]}));
    let map = json!({"width": 11, "height": 4, "paths": [{"id": "road", "points": [[0, 0], [10, 0]]}],
                     "slots": [[5, 1], [0, 2], [1, 2], [9, 2], [10, 2]]});
    project.levels[0].map = serde_json::from_value(map).unwrap();
    let slot = serde_json::from_value(json!([5, 1])).unwrap();
    assert!(faults(&project).contains(&Fault::DecisiveSlot(slot)), "{:?}", faults(&project));
}

#[test]
fn the_command_prints_what_a_fixed_player_can_repeat_on_any_number_of_threads() {
    let project = three_guns(json!({"damage": 240}), json!({}));
    let folder = Folder::saved(&project);
    let ran = folder.run("balance in.json --json");
    assert_eq!((ran.status, &ran.stdout), (0, &folder.run_on_threads("balance in.json --json", 1).stdout));
    let level = &ran.json()["levels"][0];
    let builds: Vec<Build> = serde_json::from_value(level["builds"].clone()).unwrap();
    assert!(clears(&project, &builds, level["headroom"].as_f64().unwrap()));
    assert_eq!((&level["findings"][0]["kind"], &level["findings"][0]["tower"]), (&json!("dominant"), &json!("b")));
    let figure = |name: &str| level["families"][1][name].as_f64().unwrap();
    assert!(figure("gold_share") > 0.8 && figure("alone") > 4.0 * figure("without"), "{level}");
}

#[test]
fn the_command_saves_suggested_prices_and_nothing_else() {
    let folder = Folder::saved(&three_guns(json!({"cost": 1200}), json!({})));
    let ran = folder.run("balance in.json --suggest --out out.json");
    assert!(ran.status == 0 && ran.stdout.contains("b is never worth buying"), "{}{}", ran.stdout, ran.stderr);
    let (mut before, after) = (folder.json("in.json"), folder.project_json("out.json"));
    assert!(after["towers"][1]["cost"].as_f64() < Some(30.0) && before["towers"][1]["cost"] == 1200);
    (0..3).for_each(|row| before["towers"][row]["cost"] = after["towers"][row]["cost"].clone());
    assert_eq!(before, after);

    for (arguments, cause) in [
        ("balance in.json --out other.json", "--suggest"),
        ("balance in.json --level nowhere", "nowhere"),
        ("balance preset:blank", "preset:blank"),
    ] {
        let ran = folder.run(arguments);
        assert!(ran.status == 2 && ran.stderr.contains(cause), "{arguments}: {}", ran.stderr);
    }
}

#[test]
fn the_report_holds_the_findings_with_names_as_text() {
    let folder = Folder::saved(&three_guns(json!({"name": "<b>Gun", "cost": 1200}), json!({})));
    assert_eq!(folder.run("export in.json --out report.html").status, 0);
    let report = folder.text("report.html");
    assert!(report.contains("&lt;b&gt;Gun is never worth buying") && !report.contains("<b>Gun"));
}

#[test]
fn an_upgrade_costs_its_whole_chain() {
    let project = fixture("released/outpost.json");
    let ranger = project.towers.iter().find(|tower| tower.id.0 == "ranger").unwrap();
    assert_eq!(project.cost_with_bases(ranger), 60.0 + 90.0 + 190.0);
}
