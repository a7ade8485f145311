//! What the search finds, and what it leaves alone. `benches/matching.rs` counts the same over more seeds.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;
use wavewright::unstable::expert::Watch;
use wavewright::unstable::formats::run_file::RunFile;
use wavewright::unstable::matching::{Evidence, Finding};
use wavewright::unstable::model::matched::{Change, GameRule, Scope, Sureness};
use wavewright::unstable::player::Halt;

use super::planted::{Case, matched, runs_of};
use super::{entered, game, leaks_of, with_laser};

#[test]
fn planted_differences_are_named_in_four_cases_of_five() {
    let is_named = |&seed: &u64| {
        let case = Case::random(seed, 1 + seed as usize % 3);
        case.is_explained_by(&case.matched().matched.changes)
    };
    let named = (0..5).filter(is_named).count();
    assert!(named >= 4, "{named}");
}

#[test]
fn runs_by_our_own_rules_change_nothing() {
    for seed in 0..3 {
        let report = Case::random(seed, 0).matched();
        assert_eq!((report.finding, report.matched.changes), (Finding::Agrees, Vec::new()), "seed {seed}");
    }
}

#[test]
fn a_wrong_rate_of_fire_is_told_from_a_wrong_damage() {
    for (game, sentence) in [
        (game(), "Each Laser fires 14 times a second, not 20"),
        (with_laser(json!({"damage": 1.2})), "Each Laser does 1.2 damage, not 2"),
    ] {
        let report = matched(&entered(), &runs_of(&game, 1));
        let project = entered().with_changes(report.matched.changes.clone());
        let found = report.matched.changes.iter().map(|change| (change.in_words(&project), change.sure));
        assert_eq!(Vec::from_iter(found), [(sentence.to_owned(), Sureness::Sure)]);
        assert_eq!((report.finding, report.partings().len()), (Finding::Explained, 0));
        assert!(leaks_of(&project) == leaks_of(&game) && leaks_of(&entered()) != leaks_of(&game));
    }
}

#[test]
fn two_changes_that_hide_each_other_are_both_named() {
    let report = matched(&entered(), &runs_of(&with_laser(json!({"damage": 1.5, "range": 2.6})), 1));
    let mut found = Vec::from_iter(report.matched.changes.iter().map(|change| (change.rule.key, change.of.clone())));
    found.sort();
    assert_eq!(found, ["damage", "range"].map(|rule| (rule, Scope::Family("laser".into()))));
}

#[test]
fn shots_that_chase_are_named() {
    let [entered, game] = [false, true].map(|chases| with_laser(json!({"projectile_speed": 3, "chases": chases})));
    let report = matched(&entered, &runs_of(&game, 1));
    assert_eq!(Vec::from_iter(report.matched.changes.iter().map(|change| change.rule.key)), ["chases"]);
}

#[test]
fn a_tower_that_stays_jammed_from_an_earlier_wave_is_named_and_named_again() {
    // At this range, the Laser of the last level reaches the end of the road.
    let [entered, game] = [false, true].map(|jams| with_laser(json!({"range": 3.5, "damage": 0.5, "jams": jams})));
    let (runs, first) = (runs_of(&game, 1), matched(&entered, &runs_of(&game, 1)));
    assert_eq!(Vec::from_iter(first.matched.changes.iter().map(|change| change.rule.key)), ["jams"]);
    let project = entered.with_changes(first.matched.changes.clone());
    assert!(leaks_of(&project) == leaks_of(&game) && leaks_of(&entered) != leaks_of(&game));
    assert_eq!(matched(&project, &runs).matched, first.matched);
}

#[test]
fn of_two_changes_that_do_the_same_neither_is_called_sure() {
    // Timers that count 24 frames a second also make 12 shots of 20.
    let report = matched(&entered(), &runs_of(&with_laser(json!({"interval": 1.0 / 12.0})), 1));
    let sure = Vec::from_iter(report.matched.changes.iter().map(|change| change.sure));
    assert_eq!((report.finding, sure), (Finding::Explained, vec![Sureness::Possible]));
}

#[test]
fn leaks_alone_are_enough_to_come_near() {
    let without_fates = |run: Arc<RunFile>| {
        let mut recording = run.recording.clone();
        recording.fates.clear();
        Arc::new(RunFile { path: run.path.clone(), recording })
    };
    let report = matched(&entered(), &Vec::from_iter(runs_of(&game(), 1).into_iter().map(without_fates)));
    let [change] = &report.matched.changes[..] else { panic!("{report:?}") };
    assert_eq!((change.rule.key, &change.of), ("fire_rate", &Scope::Family("laser".into())));
    assert!((change.amount - 0.7).abs() < 0.035, "{change:?}");
}

#[test]
fn what_no_rule_explains_is_said_to_be_so() {
    let mut game = entered();
    let second_wind = json!([{"when": "every", "interval": 2.5, "heal": 45}]);
    game.enemies[0].abilities = serde_json::from_value(second_wind).unwrap();
    let report = matched(&entered(), &runs_of(&game, 1));
    let found = report.matched.comparison.as_ref().unwrap();
    assert!(report.finding == Finding::PartlyExplained && found.error < found.error_before, "{report:?}");
    assert!(report.matched.changes.iter().any(|change| change.of == Scope::Enemy("e".into())), "{report:?}");
    assert!(report.matched.changes.iter().all(|change| change.sure != Sureness::Sure), "{report:?}");
}

#[test]
fn an_earlier_change_is_kept_unless_the_runs_speak_against_it() {
    let weaker = |id: &str| Change::new(GameRule::named("damage").unwrap(), Scope::Family(id.into()), 0.5);
    let project = entered().with_changes(vec![weaker("gun"), weaker("mortar")]);
    assert_eq!(matched(&project, &runs_of(&entered(), 1)).matched.changes, [weaker("mortar")]);
}

#[test]
fn it_tells_its_progress_and_stops_when_cancelled() {
    let (project, cancel) = (entered(), AtomicBool::new(false));
    let evidence = Evidence::of(&project, &runs_of(&game(), 1), None, Watch::silent(&cancel)).unwrap();
    let spent = |_| cancel.store(true, Ordering::Relaxed);
    let result = evidence.fit(&project.matched, Watch { spent: &spent, ..Watch::silent(&cancel) });
    assert!(matches!(result, Err(Halt::Cancelled)));
}
