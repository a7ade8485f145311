//! Waves that say what the designer means, and a first search with no rule set.

use std::collections::HashSet;

use serde_json::json;
use wavewright::unstable::model::{EnemyRule, Group, Lanes, Level, Project, Span, Wave};
use wavewright::unstable::player::{Simulator, Stage};
use wavewright::unstable::search::{Progress, describe_candidates, generate, refit};

use crate::search::{add_lane, count, generated, notes, seven, size};
use crate::support::{Folder, assessed, fixture, problems, stage};

fn rule(enemy: &str) -> EnemyRule {
    EnemyRule { enemy: enemy.into(), ..EnemyRule::default() }
}

fn by_load(change: impl FnOnce(&mut Level)) -> Stage {
    generated("traps.json", "load", |level| {
        level.search.candidates = 1;
        change(level);
    })
}

fn types(wave: &Wave) -> HashSet<&str> {
    wave.groups.iter().map(|group| group.enemy.0.as_str()).collect()
}

#[test]
fn a_wave_without_its_feature_loses_a_quarter_of_its_load() {
    let features = [(2, "N"), (5, "H1"), (8, "B")];
    let found = by_load(|level| {
        features[..2].iter().for_each(|&(wave, id)| level.waves[wave].feature = Some(id.into()));
        level.rules.enemies.push(EnemyRule { debut: Some(9), ..rule("B") });
        level.rules.spacing = Some(Span(0.3, 2.0));
    });
    let whole = assessed(&found).report;
    assert!(whole.mean_error() <= 0.05, "{}", whole.mean_error());
    assert!(found.level.waves[..8].iter().all(|wave| count(wave, "B") == 0));
    for (wave, id) in features {
        let without = stage(&fixture("traps.json"), "load", |level| {
            *level = found.level.clone();
            level.waves[wave].groups.retain(|group| group.enemy.0 != id);
        });
        let [left, whole] = [&assessed(&without).report, &whole].map(|report| report.waves[wave].measured);
        assert!(left <= 0.75 * whole, "{id}: {left} of {whole}");
    }
}

#[test]
fn a_feature_too_weak_for_its_wave_is_named_as_the_cause() {
    let found = by_load(|level| (level.waves[2].feature, _) = (Some("S1".into()), level.waves.truncate(3)));
    assert!(notes(&found).contains("since its feature, S1, is too weak"), "{}", notes(&found));
}

#[test]
fn earlier_waves_pay_for_the_defence_that_a_required_enemy_needs() {
    let found = by_load(|level| {
        level.waves.truncate(6);
        level.rules.enemies.push(EnemyRule { only_where_named: true, ..rule("B") });
        (level.waves[5].require, level.enemy_pool) = (vec!["B".into()], Some(vec!["L".into(), "N".into(), "B".into()]));
    });
    assert!(!assessed(&found).report.waves[5].misses(), "{}", notes(&found));
}

#[test]
fn a_boss_comes_only_where_it_is_named_and_its_escort_walks_with_it() {
    for seed in 1..=4 {
        let Stage { level, .. } = seven(|level| {
            (level.search.seed, level.search.candidates) = (seed, 1);
            level.rules.enemies.push(EnemyRule { only_where_named: true, ..rule("B") });
            (level.waves[9].feature, level.waves[9].escort) = (Some("B".into()), vec!["N".into()]);
            level.waves[4].only = vec!["S2".into(), "H1".into()];
        });
        assert!(level.waves[..9].iter().all(|wave| count(wave, "B") == 0));
        let groups = &level.waves[9].groups;
        let escort = &groups[groups.iter().position(|group| group.enemy.0 == "B").unwrap() + 1];
        assert!(escort.enemy.0 == "N" && escort.mix && escort.count >= 3, "{groups:?}");
        assert!(types(&level.waves[4]).is_subset(&HashSet::from(["S2", "H1"])));
    }
}

#[test]
fn a_required_enemy_is_no_token() {
    for seed in 1..=4 {
        let Stage { level, .. } = seven(|level| {
            (level.search.seed, level.search.candidates) = (seed, 1);
            level.waves[6].require = vec!["S1".into()];
        });
        assert!(5 * count(&level.waves[6], "S1") >= size(&level.waves[6]), "{:?}", level.waves[6]);
    }
}

#[test]
fn every_lane_is_used_and_an_enemy_keeps_to_its_own() {
    let Stage { level, .. } = seven(|level| {
        add_lane(level);
        level.rules.enemies.push(EnemyRule { paths: vec!["side".into()], ..rule("S2") });
    });
    let groups = Vec::from_iter(level.waves.iter().flat_map(|wave| &wave.groups));
    let takes_the_side = |group: &&Group| group.path == Some("side".into());
    let (own, others): (Vec<&Group>, Vec<&Group>) = groups.into_iter().partition(|group| group.enemy.0 == "S2");
    assert!(!own.is_empty() && own.iter().all(takes_the_side));
    assert!(!others.iter().all(takes_the_side));
}

#[test]
fn a_lane_is_used_from_the_wave_at_which_it_opens() {
    let Stage { level, .. } = seven(|level| {
        add_lane(level);
        level.map.paths[1].opens_at = Some(5);
    });
    let takes_the_side = |wave: &Wave| wave.groups.iter().any(|group| group.path == Some("side".into()));
    assert!(!level.waves[..4].iter().any(takes_the_side) && level.waves[4..].iter().any(takes_the_side));

    let Stage { level, .. } = seven(|level| {
        add_lane(level);
        (level.map.paths[0].opens_at, level.rules.lanes) = (Some(5), Lanes::First);
    });
    assert!(level.waves.iter().all(takes_the_side), "the first lane is the first that is always open");
}

#[test]
fn kept_groups_change_only_in_their_counts() {
    let mine = vec![Group { spacing: Some(0.7), ..Group::new("H1", 2) }, Group::new("S2", 3), Group::new("N", 2)];
    let found = by_load(|level| (level.waves[5].groups, level.waves[5].keep_groups) = (mine.clone(), true));
    let uncounted = |groups: &[Group]| Vec::from_iter(groups.iter().map(|own| Group { count: 0, ..own.clone() }));
    assert_eq!(uncounted(&found.level.waves[5].groups), uncounted(&mine));
    assert!(!assessed(&found).report.waves[5].misses(), "{}", notes(&found));
}

#[test]
fn a_refit_mends_only_the_wave_that_goes_against_its_intent() {
    let before = seven(|level| level.search.candidates = 1);
    let banned = before.level.waves[7].groups[0].enemy.clone();
    let changed = stage(&fixture("published.json"), "seven", |level| {
        *level = before.level.clone();
        level.waves[7].ban = vec![banned.clone()];
    });
    assert!(notes(&changed).contains(&format!("wave 8: a rule gave way: no {banned} in this wave")));
    let (old, new) = (changed.lineups(), refit(&changed, &Simulator, &[7], &Progress::default()).unwrap());
    assert_eq!(old[..7], new[..7]);
    assert!(new[7].groups(&changed.compiled).iter().all(|group| group.enemy != banned));
}

#[test]
fn with_no_rule_a_splits_child_comes_only_from_its_parent_and_neighbours_differ() {
    let mut project = fixture("published.json");
    let parent = project.enemies.iter_mut().find(|enemy| enemy.id.0 == "N").unwrap();
    parent.splits = serde_json::from_value(json!([{"enemy": "S1", "count": 2}])).unwrap();
    for seed in 1..=4 {
        let stage = stage(&project, "seven", |level| (level.enemy_pool, level.search.seed) = (None, seed));
        for candidate in generate(&stage, &Simulator, &Default::default(), &Progress::default()).unwrap().candidates {
            assert!(candidate.waves.iter().flat_map(|wave| &wave.groups).all(|group| group.enemy.0 != "S1"));
            assert!(candidate.waves.windows(2).all(|two| two[0].groups != two[1].groups));
        }
    }
}

#[test]
fn candidates_are_told_apart_in_true_words() {
    let project = fixture("published.json");
    let candidates = generate(&stage(&project, "seven", |_| ()), &Simulator, &Default::default(), &Progress::default())
        .unwrap()
        .candidates;
    let words = describe_candidates(&project.enemies, &candidates);
    assert_eq!(HashSet::<_>::from_iter(&words).len(), 4, "{words:?}");
    let sent = |at: usize| candidates[at].waves.iter().flat_map(|wave| &wave.groups).map(|own| own.count).sum::<u32>();
    let [few, many] = ["few big", "many small"].map(|text| words.iter().position(|own| own.contains(text)).unwrap());
    assert!(sent(many) > sent(few) * 5 / 4, "{words:?}");
}

#[test]
fn the_fitness_plot_has_a_best_that_never_exceeds_the_mean_and_falls() {
    let (stage, progress) =
        (stage(&fixture("traps.json"), "crowd", |level| level.search.candidates = 1), Progress::default());
    generate(&stage, &Simulator, &Default::default(), &progress).unwrap();
    let costs = progress.with_trace(|trace| trace.of_level()).unwrap();
    assert!(costs.iter().all(|[best, mean]| best.total() <= mean.total() + 1e-9));
    assert!(costs.iter().any(|[best, mean]| best.total() < mean.total()));
    assert!(costs.last().unwrap()[0].total() < costs[0][0].total());
}

fn with_every_intent() -> Project {
    let mut project = fixture("published.json");
    project.levels.retain(|level| level.id.0 == "seven");
    let level = &mut project.levels[0];
    add_lane(level);
    level.rules.enemies = vec![
        EnemyRule { paths: vec!["side".into()], ..rule("S2") },
        EnemyRule { debut: Some(4), ..rule("H2") },
        EnemyRule { only_where_named: true, ..rule("B") },
    ];
    (level.waves[1].require, level.waves[1].ban) = (vec!["L".into()], vec!["N".into(), "H1".into()]);
    (level.waves[2].only, level.waves[2].keep_groups) = (vec!["S1".into(), "S2".into()], true);
    (level.waves[9].feature, level.waves[9].escort) = (Some("B".into()), vec!["N".into()]);
    project
}

#[test]
fn every_intent_goes_through_a_spreadsheet_and_back() {
    let (mut plain, full) = (with_every_intent(), with_every_intent());
    plain.levels[0].rules.enemies.clear();
    plain.levels[0].waves.iter_mut().for_each(|wave| *wave = Wave::new(0.0));
    let folder = Folder::saved(&full);
    folder.put("plain.json", Folder::saved(&plain).text("in.json"));
    assert_eq!(folder.run("export in.json --out waves.csv --table waves").status, 0);
    let ran = folder.run("import plain.json --waves waves.csv --out back.json");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let [sent, back] = ["in.json", "back.json"].map(|name| folder.json(name)["levels"][0].clone());
    assert_eq!(back["waves"], sent["waves"]);
    let rules = |level: &serde_json::Value| {
        HashSet::<_>::from_iter(level["rules"]["enemies"].as_array().unwrap().iter().map(ToString::to_string))
    };
    assert_eq!(rules(&back), rules(&sent));
}

#[test]
fn intent_is_read_as_people_type_it_and_a_stranger_is_named() {
    let folder = Folder::saved(&with_every_intent());
    folder.put("typed.csv", "Wave;Target;Feature;Ban;Keep groups\n5;2; heavy ;l, s1;no\n6;2;-;;\n");
    let ran = folder.run("import in.json --waves typed.csv --out out.json");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    let waves = folder.json("out.json")["levels"][0]["waves"].clone();
    assert_eq!((&waves[4]["feature"], &waves[4]["ban"]), (&json!("H1"), &json!(["L", "S1"])));
    assert!(waves[5]["feature"].is_null());

    folder.put("wrong.csv", "wave,target,feature\n1,1,dragon\n");
    let ran = folder.run("import in.json --waves wrong.csv --out wrong.json");
    assert!(
        ran.status == 2 && ran.stderr.contains("row 2") && ran.stderr.contains("no enemy \"dragon\""),
        "{}",
        ran.stderr
    );
}

#[test]
fn intent_that_contradicts_itself_is_refused_by_place() {
    type Change = fn(&mut Level);
    let cases: [(Change, &str); 5] = [
        (|level| level.waves[9].ban = vec!["B".into()], "which this wave also bans"),
        (|level| level.waves[2].feature = Some("N".into()), "not in this wave's `only`"),
        (|level| level.waves[0].require = vec!["H2".into()], "whose debut is not until wave 4"),
        (|level| level.rules.enemies[0].paths = vec!["north".into()], "north"),
        (|level| level.clear_rate = Some(60.0), "for 60%, write 0.6"),
    ];
    for (change, expected) in cases {
        let mut project = with_every_intent();
        assert!(!problems(&project).contains(expected));
        change(&mut project.levels[0]);
        assert!(Stage::new(&project, 0).is_err() && problems(&project).contains(expected), "{}", problems(&project));
    }
}
