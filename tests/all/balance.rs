//! The expert, the balance check and the prices that it suggests.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use serde_json::{Value, json};
use wavewright::unstable::balance::{Balance, Depth, Fault, suggest};
use wavewright::unstable::expert::{BestPlay, Effort, Offer, Watch, best_play, lives_lost};
use wavewright::unstable::formats::project_file;
use wavewright::unstable::model::{Layout, Player, Project, Tower};
use wavewright::unstable::player::{Builder, Halt, Run, Stage, Taste};
use wavewright::unstable::sim::TowerKind;

use crate::support::{Folder, assessed, fixture, merged, pinned_waves, stage, straight, three_guns};

static NEVER: AtomicBool = AtomicBool::new(false);
const SECOND: TowerKind = TowerKind(1);

fn first_stage(project: &Project) -> Arc<Stage> {
    Arc::new(Stage::new(project, 0).unwrap())
}

fn best_of(project: &Project, effort: Effort) -> BestPlay {
    let watch = Watch::silent(&NEVER);
    best_play(&Offer::of(&first_stage(project), watch).unwrap(), effort, &[], watch).unwrap()
}

/// With only its first waves.
fn preset(name: &str, waves: usize) -> Project {
    let mut project = project_file::load(format!("preset:{name}").as_ref()).unwrap();
    project.levels[0].waves.truncate(waves);
    project.levels[0].player = Player::fixed(Vec::new());
    project
}

fn with_towers(mut project: Project, towers: Value) -> Project {
    project.towers.extend(straight(json!([{}]), towers, json!({})).towers);
    project
}

/// What `balance --json` says of the first level.
fn printed(project: &Project) -> Value {
    let ran = Folder::saved(project).run("balance in.json --json");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran.json()["levels"][0].clone()
}

fn printed_layout(level: &Value) -> Layout {
    serde_json::from_value(json!({"builds": level["builds"], "calls": level["calls"], "orders": level["orders"]}))
        .unwrap()
}

fn checked(project: &Project) -> Arc<Balance> {
    Balance::check(first_stage(project), Depth::QUICK, Watch::silent(&NEVER)).unwrap().into()
}

fn tower_faults(balance: &Balance) -> Vec<Fault> {
    balance.findings.iter().map(|finding| finding.fault).filter(|fault| fault.is_of_a_tower()).collect()
}

/// By an ordinary measurement of a fixed player.
fn clears(project: &Project, layout: &Layout, multiplier: f64) -> bool {
    let stage = stage(project, &project.levels[0].id.0, |level| {
        level.player = Player::Fixed(layout.clone());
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
    let best = best_of(&project, Effort::GLANCE);
    assert_eq!(
        (best.headroom, json!(best.layout.builds)),
        (2.0, json!([{"tower": "good", "at": [5.0, 0.0], "wave": 1}]))
    );
}

#[test]
fn the_experts_builds_clear_every_kind_of_level_at_its_headroom_and_no_further() {
    for name in ["outpost", "frontier", "labyrinth", "garrison", "hive"] {
        let project = preset(name, 4);
        let best = best_of(&project, Effort(150.0));
        assert!(best.headroom > 1.0 && clears(&project, &best.layout, best.headroom), "{name}");
        assert!(!clears(&project, &best.layout, best.headroom * 1.1), "{name}");
    }
}

#[test]
fn the_expert_casts_spells_and_prints_the_orders_that_clear_its_headroom() {
    let spell = json!({"id": "bolt", "damage": 400, "cooldown": 4, "radius": 2});
    let project = three_guns(json!({}), json!({"spells": [spell]}));
    let level = printed(&project);
    let (layout, headroom) = (printed_layout(&level), level["headroom"].as_f64().unwrap());
    assert!(clears(&project, &layout, headroom));
    assert!(!clears(&project, &Layout { orders: Vec::new(), ..layout }, headroom));
}

#[test]
fn the_expert_calls_waves_early_where_that_pays_and_only_there() {
    let paying = |level: Value| {
        let mut project = three_guns(json!({}), level);
        project.levels[0].waves.iter_mut().for_each(|wave| wave.delay = 10.0);
        project
    };
    let project = paying(json!({"early_bonus": 4}));
    let level = printed(&project);
    let (layout, headroom) = (printed_layout(&level), level["headroom"].as_f64().unwrap());
    assert!(clears(&project, &layout, headroom));
    assert!(!clears(&project, &Layout { calls: Vec::new(), ..layout }, headroom));

    // The seconds that a call skips would have paid more.
    let patient = best_of(&paying(json!({"income": 2})), Effort::GLANCE);
    let free_to_call = best_of(&paying(json!({"income": 2, "early_bonus": 0.01})), Effort::GLANCE);
    assert!(free_to_call.headroom >= 0.97 * patient.headroom, "{free_to_call} and {patient}");
}

#[test]
fn the_expert_loses_no_more_lives_than_a_skilled_player() {
    for name in ["outpost", "frontier", "labyrinth", "garrison"] {
        let mut project = preset(name, 4);
        project.levels[0].waves = pinned_waves(name);
        project.levels[0].waves.iter_mut().for_each(|wave| wave.hp_scale *= 2.5);
        let (stage, best) = (first_stage(&project), best_of(&project, Effort(300.0)));
        let (player, script) = (Builder::skilled(Taste::Value, 7), stage.script());
        let skilled = Run::new(&stage, player.dice).finish(&stage, &player, &script, &mut (), &NEVER).unwrap().world;
        assert!(
            best.lives_lost <= skilled.lives_lost() as f64,
            "{name}: {} and {}",
            best.lives_lost,
            skilled.lives_lost()
        );
        assert_eq!(lives_lost(&stage, &best.safest, &script, Watch::silent(&NEVER)).unwrap(), best.lives_lost);
    }
}

/// Every figure of a check, by the towers' names.
fn figures(project: &Project) -> BTreeMap<String, String> {
    let balance = checked(project);
    let sites = Vec::from_iter(balance.best.layout.builds.iter().map(|build| (build.at, build.wave)));
    let mut all =
        BTreeMap::from([("best".to_owned(), format!("{} {} {sites:?}", balance.best, balance.best.lives_lost))]);
    let mut add = |tower, figure: String| *all.entry(balance.name(tower).to_owned()).or_default() += &figure;
    for family in &balance.families {
        add(family.tower, format!("{} {} {:?} {:?}", family.alone, family.without, family.gold, family.damage));
    }
    balance.branches.iter().for_each(|branch| add(branch.tower, format!("{} {}", branch.only, branch.gold)));
    balance.matchups.rows().into_iter().for_each(|(tower, shares)| add(tower, format!("{shares:?}")));
    all.extend(balance.findings.iter().map(|finding| (finding.title.clone(), finding.reason.clone())));
    all
}

fn named_outpost() -> Project {
    let mut project = preset("outpost", 6);
    project.towers.iter_mut().for_each(|tower| tower.name = tower.title().to_owned());
    project
}

#[test]
fn no_figure_changes_when_ids_are_renamed() {
    let project = named_outpost();
    let ids = project.towers.iter().map(|tower| &tower.id.0).chain(project.enemies.iter().map(|enemy| &enemy.id.0));
    let text = ids.fold(json!(project).to_string(), |text, id| {
        text.replace(&format!("\"{id}\""), &format!("\"{}\"", String::from_iter(id.chars().rev())))
    });
    let mut renamed: Project = serde_json::from_str(&text).unwrap();
    renamed.towers.iter_mut().zip(&project.towers).for_each(|(new, old)| new.name = old.name.clone());
    assert_ne!(renamed.towers[0].id, project.towers[0].id);
    assert_eq!(figures(&renamed), figures(&project));
}

#[test]
fn no_figure_changes_when_rows_are_reordered() {
    let mut project = named_outpost();
    let before = figures(&project);
    project.towers.reverse();
    project.enemies.reverse();
    assert_eq!(figures(&project), before);
}

#[test]
fn a_tower_that_nobody_can_afford_changes_no_figure_but_its_own() {
    let dear = json!([
        {"id": "dear", "cost": 1e8, "damage": 1e6, "range": 30, "footprint": 0.1},
        {"id": "dear-upgrade", "cost": 1e5, "damage": 1e5, "upgrades_from": "cannon"},
    ]);
    let (before, mut after) = (figures(&named_outpost()), figures(&with_towers(named_outpost(), dear)));
    assert!(after["dear is never worth buying"].starts_with("It costs more than a player earns"));
    after.retain(|about, _| !about.contains("dear"));
    // The cannon's other upgrade is now a branch, which is one more figure of it.
    let upgrade = named_outpost().towers.into_iter().find(|tower| tower.id.0 == "cannon-2").unwrap().name;
    assert!(after[&upgrade].ends_with(&before[&upgrade]));
    after.insert(upgrade.clone(), before[&upgrade].clone());
    assert_eq!(after, before);
}

#[test]
fn a_family_that_good_play_never_uses_is_named_though_it_is_fair_value() {
    // Slots are few and gold is plenty, so a small gun only takes a slot from a large one.
    let mut project = three_guns(json!({"damage": 4, "cost": 4}), json!({"max_towers": 3, "gold": 75}));
    project.towers.remove(0);
    let small = TowerKind(0);
    let before = checked(&project);
    assert!(before.matchups.rows()[0].1.iter().all(|&share| share > 0.6));
    assert!(before.has(Fault::Unused(small)), "{:?}", tower_faults(&before));
}

#[test]
fn an_upgrade_that_its_sibling_outdoes_is_named_everywhere_and_made_cheaper() {
    let branch = |changes: Value| merged(json!({"upgrades_from": "c", "cost": 25, "range": 2.2}), &changes);
    let branches =
        json!([branch(json!({"id": "keen", "damage": 60})), branch(json!({"id": "blunt", "damage": 60, "cost": 100}))]);
    let mut project = with_towers(three_guns(json!({}), json!({"max_towers": 3})), branches);
    project.towers.drain(..2);
    let level = printed(&project);
    let [keen, blunt] = [0, 1].map(|index| &level["branches"][index]);
    assert_eq!(
        json!([keen["only"], blunt["gold_share"], blunt["upgrades_from"]]),
        json!([level["headroom"], 0.0, "c"])
    );
    assert!(blunt["only"].as_f64().unwrap() < 0.9 * keen["only"].as_f64().unwrap(), "{level}");
    assert_eq!(json!([level["findings"][0]["kind"], level["findings"][0]["tower"]]), json!(["weak_branch", "blunt"]));

    let folder = Folder::saved(&project);
    assert_eq!(folder.run("export in.json --out report.html").status, 0);
    assert!(folder.text("report.html").contains("<tr><td>blunt<td>c<td>0%"));
    let ran = folder.run("balance in.json --suggest --out out.json");
    assert!(ran.stdout.contains("The upgrade to blunt is never worth taking") && ran.stdout.contains("c to keen"));
    let cost = |row: usize| folder.project_json("out.json")["towers"][row]["cost"].as_f64().unwrap();
    assert!((cost(2) / cost(1) - 1.0).abs() < 0.3, "{}", ran.stdout);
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
    assert!(balance.all_is_well().is_some());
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
fn weapons_count_for_their_tower_and_steps_of_tracks_are_no_branches() {
    let tracks = json!([{"id": "power", "steps": [{"cost": 5, "damage": 1.5}]}, {"id": "reach", "steps": [{"cost": 9, "range": 1.2}]}]);
    let mut project = three_guns(json!({"tracks": tracks}), json!({}));
    project.towers.push(Tower { id: "flak".into(), weapon_of: vec!["b".into()], ..project.towers[2].clone() });
    let balance = checked(&project);
    assert!((balance.families.iter().map(|family| family.damage.overall).sum::<f64>() - 1.0).abs() < 1e-9);
    assert!(balance.branches.is_empty());
}

#[test]
fn a_family_that_the_best_play_leaves_alone_is_named_whatever_else_is_found() {
    let mut project = three_guns(json!({}), json!({"gold": 300, "max_towers": 2}));
    project.towers.iter_mut().for_each(|tower| tower.damage = 25.0);
    let text = Folder::saved(&project).run("balance in.json").stdout;
    assert!(text.contains("Gold piles up") && text.contains("alone, but one about as good"), "{text}");
}

#[test]
fn towers_that_nobody_can_afford_get_no_tick() {
    let balance = checked(&three_guns(
        json!({}),
        json!({"gold": 0, "wave_bonus": 0, "waves": [{"target": 0, "groups": [{"enemy": "e", "count": 9}]}]}),
    ));
    assert_eq!(tower_faults(&balance), [0, 1, 2].map(|row| Fault::Unused(TowerKind(row))));
    assert_eq!(balance.all_is_well(), None);
}

#[test]
fn gold_from_calling_waves_early_brings_a_tower_within_reach() {
    let is_offered = |early_bonus: Value| {
        let mut project = three_guns(json!({"cost": 300}), json!({"early_bonus": early_bonus}));
        project.levels[0].waves.iter_mut().for_each(|wave| wave.delay = 20.0);
        Offer::of(&first_stage(&project), Watch::silent(&NEVER)).unwrap().has(SECOND)
    };
    assert_eq!([json!(null), json!(10)].map(is_offered), [false, true]);
}

#[test]
fn a_planted_fault_is_named_and_its_suggested_price_undoes_it() {
    for (planted, fault, fair) in [
        (json!({"damage": 240}), Fault::Dominant(SECOND), 150.0..330.0),
        (json!({"damage": 70}), Fault::Dominant(SECOND), 45.0..100.0),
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
        // The level pays 162 in all, so at a fair price for 12 times the damage nobody gets to use the gun.
        let out_of_reach = (b > 162.0).then_some(Fault::Unused(SECOND));
        let after = checked(&project);
        assert_eq!(tower_faults(&after), Vec::from_iter(out_of_reach), "{a}, {b}, {c}");
        let advice = suggestion.levels[0][0].left_in(&after).concat();
        assert_eq!(advice.contains("nobody can afford b. To keep it in this level, weaken it"), b > 162.0, "{advice}");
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
    assert!(!clears(&project, &finding.proof.layout, finding.proof.multiplier));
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
    assert!(clears(&project, &printed_layout(level), level["headroom"].as_f64().unwrap()));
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
