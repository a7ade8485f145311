//! Who builds what, and with which gold.

use serde_json::{Value, json};
use wavewright::unstable::model::{Player, Project, Spot};
use wavewright::unstable::player::{Builder, Draw, Simulator, Stage, run_before};

use crate::support::{assessed, fixture, stage, straight};

fn waves(count: usize) -> Value {
    json!(vec![json!({"target": 0, "groups": [{"enemy": "e", "count": 1}]}); count])
}

/// What stands when this wave, counted from 1, starts.
fn standing(stage: &Stage, player: &Builder, wave: usize) -> Vec<String> {
    let run = run_before(stage, &Simulator, player, &stage.script(), wave - 1).unwrap();
    run.world.towers().iter().map(|own| format!("{} {}", stage.compiled[own.kind].id, Spot::from(own.at))).collect()
}

fn built(project: &Project, wave: usize) -> Vec<String> {
    let stage = Stage::new(project, 0).unwrap();
    standing(&stage, &Builder::draw(&stage, &stage.level.player, Draw::Reported)[0], wave)
}

#[test]
fn corners_builds_at_the_bend_and_waits_for_the_next_on_its_list() {
    let map = json!({"width": 9, "height": 9, "paths": [{"id": "road", "points": [[0, 1], [4, 1], [4, 7]]}],
        "slots": [[0, 0], [3, 2], [5, 1], [4, 0]]});
    let level =
        json!({"map": map, "gold": 25, "waves": waves(3), "player": {"kind": "corners", "order": ["t", "dear"]}});
    let project = straight(json!([{"hp": 1}]), json!([{}, {"id": "dear", "cost": 20}]), level);
    assert_eq!(built(&project, 1), ["t [4, 0]"]);
    assert_eq!(built(&project, 2), ["t [4, 0]", "dear [5, 1]"]);
}

#[test]
fn a_fixed_build_waits_for_its_wave_and_its_gold_and_holds_up_the_rest() {
    let builds = json!([
        {"tower": "t", "at": [5, 0], "wave": 1}, {"tower": "t2", "at": [5, 0], "wave": 1, "action": "upgrade"},
        {"tower": "free", "at": [1, 1], "wave": 1}, {"tower": "t2", "at": [5, 0], "wave": 4, "action": "sell"},
    ]);
    let towers = json!([{}, {"id": "t2", "upgrades_from": "t"}, {"id": "free", "cost": 0}]);
    let project = straight(
        json!([{}]),
        towers,
        json!({"gold": 10, "waves": waves(4), "player": {"kind": "fixed", "builds": builds}}),
    );
    assert_eq!(built(&project, 2), ["t [5, 0]"]);
    assert_eq!(built(&project, 3), ["t2 [5, 0]", "free [1, 1]"]);
    assert_eq!(built(&project, 4), ["free [1, 1]"]);
}

#[test]
fn gold_comes_from_rewards_bonuses_and_income() {
    let mut waves = waves(2);
    (waves[0]["bonus"], waves[1]["delay"]) = (json!(7), json!(4));
    let player = json!({"kind": "fixed", "builds": [{"tower": "t", "at": [5, 0], "wave": 1}]});
    let project = straight(
        json!([{}]),
        json!([{}]),
        json!({"gold": 100, "wave_bonus": 20, "income": 2, "waves": waves, "player": player}),
    );
    let report = assessed(&Stage::new(&project, 0).unwrap()).report;
    // A 10 s break; then a reward, two bonuses, a 6 s fight and a 4 s break.
    assert_eq!([report.waves[0].gold, report.waves[1].gold], [120.0, 120.0 + 5.0 + 27.0 + 20.0]);
}

#[test]
fn lives_weigh_leaks_and_measuring_goes_on_after_the_level_is_lost() {
    let project = straight(json!([{"lives": 7}]), json!([{}]), json!({"metric": "lives", "waves": waves(3)}));
    let report = assessed(&Stage::new(&project, 0).unwrap()).report;
    assert_eq!(report.waves.iter().map(|wave| wave.measured).collect::<Vec<_>>(), [7.0; 3]);
}

#[test]
fn simulated_players_buy_along_both_branches_of_an_upgrade() {
    let towers = json!([{"range": 2}, {"id": "left", "range": 2, "damage": 30, "upgrades_from": "t"},
        {"id": "right", "range": 2, "interval": 0.33, "upgrades_from": "t"}]);
    let map =
        json!({"width": 11, "height": 3, "paths": [{"id": "road", "points": [[0, 0], [10, 0]]}], "slots": [[5, 1]]});
    let project = straight(json!([{}]), towers, json!({"map": map, "player": {"kind": "crowd"}}));
    let stage = Stage::new(&project, 0).unwrap();
    let crowd = Builder::draw(&stage, &stage.level.player, Draw::Reported);
    let mut bought: Vec<_> = crowd.iter().flat_map(|player| standing(&stage, player, 1)).collect();
    bought.sort();
    bought.dedup();
    assert_eq!(bought, ["left [5, 1]", "right [5, 1]"]);
}

#[test]
fn the_training_and_the_reported_draw_are_different_players() {
    let stage = stage(&fixture("traps.json"), "crowd", |_| ());
    let [training, reported] = [Draw::Training, Draw::Reported].map(|draw| {
        Builder::draw(&stage, &stage.level.player, draw)
            .iter()
            .map(|player| player.character().unwrap())
            .collect::<Vec<_>>()
    });
    assert!(training.iter().all(|own| !reported.contains(own)));
    assert_eq!(reported.iter().map(|own| own.1).collect::<std::collections::HashSet<_>>().len(), 7);
}

#[test]
fn a_more_skilled_crowd_loses_fewer_lives() {
    let lives_lost = |skill| {
        let crowd = wavewright::unstable::model::Crowd { skill, spread: 0.1, ..Default::default() };
        assessed(&stage(&fixture("published.json"), "seven", |level| level.player = Player::Crowd(crowd)))
            .report
            .lives_lost
    };
    assert!(lives_lost(0.9) < lives_lost(0.1), "{} and {}", lives_lost(0.9), lives_lost(0.1));
}

#[test]
fn the_published_waves_replay_near_their_targets() {
    let errors = ["three", "five", "seven"]
        .map(|id| assessed(&stage(&fixture("published.json"), id, |_| ())).report.mean_error());
    assert!(errors.iter().sum::<f64>() / 3.0 <= 1.5, "{errors:?}");
}
