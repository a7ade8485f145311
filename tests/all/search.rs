//! The search: the curve, the rules, the genes, and what the designer keeps in hand.

use std::collections::HashSet;

use wavewright::unstable::model::{
    BuildTime, Candidate, Crowd, DelayFrom, EnemyRule, Group, Lanes, Level, Method, Path, Player, Span, Spot, Wave,
};
use wavewright::unstable::player::{Builder, Halt, Judge, Ledger, Play, Run, Simulator, Stage};
use wavewright::unstable::search::{Progress, generate, mend, refit, reroll};
use wavewright::unstable::sim::{Schedule, Script};

use crate::support::{assessed, fixture, stage};

fn search(stage: &Stage) -> Vec<Candidate> {
    generate(stage, &Simulator, &Default::default(), &Progress::default()).unwrap().candidates
}

/// The level as `generate` would leave it.
pub fn generated(file: &str, id: &str, change: impl FnOnce(&mut Level)) -> Stage {
    let before = stage(&fixture(file), id, change);
    let best = search(&before).swap_remove(0);
    stage(&fixture(file), id, |level| {
        *level = before.level.clone();
        level.apply(&best);
    })
}

pub fn seven(change: impl FnOnce(&mut Level)) -> Stage {
    generated("published.json", "seven", change)
}

pub fn count(wave: &Wave, id: &str) -> u32 {
    wave.groups.iter().filter(|group| group.enemy.0 == id).map(|group| group.count).sum()
}

pub fn size(wave: &Wave) -> u32 {
    wave.groups.iter().map(|group| group.count).sum()
}

pub fn notes(stage: &Stage) -> String {
    assessed(stage).notes.iter().map(|note| format!("{note}\n")).collect()
}

/// The default shape rules, checked from their wording and not with the search's own code.
fn assert_shapely(level: &Level, pool: usize) {
    let (mut seen, mut leaders) = (HashSet::new(), Vec::new());
    for (index, wave) in level.waves.iter().enumerate() {
        let types: HashSet<_> = wave.groups.iter().map(|group| group.enemy.0.as_str()).collect();
        assert!((8..=60).contains(&size(wave)) && types.len() <= 3, "{wave:?}");
        assert!(wave.groups.windows(2).all(|two| two[0].enemy != two[1].enemy), "{wave:?}");
        assert!(index == 0 || types.difference(&seen).count() <= 1, "{wave:?}");
        assert!(
            wave.hp_scale == 1.0 && wave.groups.iter().all(|group| *group == Group::new(&group.enemy.0, group.count))
        );
        leaders.push(wave.groups.iter().map(|group| group.enemy.0.as_str()).max_by_key(|id| count(wave, id)));
        seen.extend(types);
    }
    assert_eq!(seen.len(), pool);
    assert!(leaders.windows(2).filter(|two| two[0] == two[1]).count() * 2 < level.waves.len());
}

#[test]
fn evolve_hits_the_published_curve_exactly_with_designed_waves() {
    for (id, pool) in [("three", 3), ("five", 5), ("seven", 7)] {
        let exact = (1..=20).filter(|&seed| {
            let stage =
                generated("published.json", id, |level| (level.search.seed, level.search.candidates) = (seed, 1));
            assert_shapely(&stage.level, pool);
            assessed(&stage).report.variance() == 0.0
        });
        assert!(exact.count() >= 19, "{id}");
    }
}

#[test]
fn evolve_keeps_gold_from_running_away() {
    for seed in 1..=3 {
        assert_eq!(
            assessed(&generated("traps.json", "runaway", |level| level.search.seed = seed)).report.variance(),
            0.0
        );
    }
}

#[test]
fn waves_for_a_crowd_are_fair_and_hold_for_another_draw() {
    let found = generated("traps.json", "crowd", |level| level.search.candidates = 2);
    assert_shapely(&found.level, 7);
    // A large draw, so that its own sampling error is small beside the bound.
    let fresh = stage(&fixture("traps.json"), "crowd", |level| {
        let crowd = Crowd { seed: 77, size: 501, ..Crowd::default() };
        *level = Level { player: Player::Crowd(crowd), ..found.level.clone() };
    });
    let report = assessed(&fresh).report;
    assert!(report.mean_error() <= 0.5, "{}", report.mean_error());
    assert!(report.waves.iter().all(|wave| wave.held.unwrap() > 0.5));
    assert!(report.crowd.unwrap().best_tenth_lives_lost <= 0.7 * report.lives_lost);
}

#[test]
fn waves_follow_a_load_curve() {
    let report = assessed(&generated("traps.json", "load", |level| level.search.candidates = 1)).report;
    assert!(report.mean_error() <= 0.05, "{}", report.mean_error());
}

#[test]
fn candidates_differ_are_sorted_and_come_again_from_their_seeds() {
    let project = fixture("published.json");
    let found = search(&stage(&project, "five", |level| level.search.candidates = 6));
    assert_eq!(found.len(), 6);
    for two in found.windows(2) {
        assert!((two[0].variance, -two[0].shape) <= (two[1].variance, -two[1].shape));
        assert!(two[0].waves.iter().zip(&two[1].waves).filter(|(a, b)| a.groups != b.groups).count() >= 7);
    }
    let again =
        search(&stage(&project, "five", |level| (level.search.seed, level.search.candidates) = (found[3].seed, 1)));
    assert_eq!(again[0], found[3]);
}

#[test]
fn the_paper_method_uses_its_blocks_and_nears_the_curve() {
    let stage = seven(|level| (level.search.method, level.search.paper.block_size) = (Method::Paper, 9));
    let groups = stage.level.waves.iter().flat_map(|wave| &wave.groups);
    assert_eq!(groups.map(|group| group.count).max(), Some(9));
    assert!(assessed(&stage).report.mean_error() <= 0.5);
}

#[test]
fn rules_for_enemies_and_for_waves_are_kept() {
    let stage = seven(|level| {
        level.rules.duration = Some(Span(10.0, 40.0));
        level.rules.enemies =
            vec![EnemyRule { enemy: "B".into(), first_wave: Some(6), cap: Some(2), ..EnemyRule::default() }];
        (level.waves[2].require, level.waves[8].ban) = (vec!["H1".into()], vec!["H2".into(), "S1".into()]);
        level.waves[4].size = Some(Span(20, 20));
    });
    let waves = &stage.level.waves;
    assert!(waves.iter().enumerate().all(|(index, wave)| count(wave, "B") <= if index < 5 { 0 } else { 2 }));
    assert!(
        count(&waves[2], "H1") > 0 && count(&waves[8], "H2") + count(&waves[8], "S1") == 0 && size(&waves[4]) == 20
    );
    assert!(waves.iter().all(|wave| (10.0..=40.0).contains(&Schedule::of(&stage.compiled, wave).duration().seconds())));
    assert_eq!(notes(&stage), "");
}

pub fn add_lane(level: &mut Level) {
    let points = [[0.0, 2.5], [4.5, 2.5], [4.5, 7.0], [15.0, 7.0]].map(Spot::from).into();
    level.map.paths.push(Path::new("side", points));
}

#[test]
fn optional_genes_are_used_within_their_bounds() {
    let stage = seven(|level| {
        add_lane(level);
        level.waves = (0..30).map(|index| Wave::new(f64::from(index % 4))).collect();
        let rules = &mut level.rules;
        (rules.spacing, rules.hp_scale, rules.hp_step) = (Some(Span(0.5, 1.5)), Some(Span(1.0, 2.0)), 0.1);
        (rules.lanes, rules.overlap, rules.interleave) = (Lanes::Any, true, true);
    });
    let waves = &stage.level.waves;
    let candidates = search(&stage);
    let groups = Vec::from_iter(candidates.iter().flat_map(|own| &own.waves).flat_map(|wave| &wave.groups));
    assert!(
        groups.iter().any(|own| own.mix)
            && groups.iter().any(|own| own.start.is_some())
            && groups.iter().any(|own| own.path.is_some())
    );
    assert!(
        stage
            .lineups()
            .iter()
            .flat_map(|own| &own.squads)
            .all(|own| (0.5..=1.5).contains(&own.gap(&stage.compiled).seconds()))
    );
    assert!(
        waves.iter().any(|wave| wave.hp_scale > 1.0) && waves.iter().all(|wave| (1.0..=2.0).contains(&wave.hp_scale))
    );
    assert!(waves.windows(2).all(|two| (two[1].hp_scale / two[0].hp_scale - 1.0).abs() <= 0.1 + 1e-9));
    assert_eq!(assessed(&stage).report.misses(), 0);
}

#[test]
fn hp_climbs_through_a_level_that_allows_it_though_its_waves_never_grow_large() {
    for seed in 1..=6 {
        let stage = seven(|level| {
            level.waves = (0..30).map(|index| Wave::new(f64::from(index % 4))).collect();
            (level.rules.hp_scale, level.rules.hp_step) = (Some(Span(1.0, 9.0)), 0.1);
            (level.rules.size, level.search.candidates, level.search.seed) = (Span(1, 5_000), 1, seed);
        });
        let scales = Vec::from_iter(stage.level.waves.iter().map(|wave| wave.hp_scale));
        assert!(scales[15] > 1.4 && scales[29] > 2.4, "seed {seed}: {scales:?}");
    }
}

#[test]
fn waves_can_be_held_to_a_simple_spawner() {
    let stage = seven(|level| {
        add_lane(level);
        (level.rules.lanes, level.rules.one_gap) = (Lanes::Mirrored, true);
    });
    for wave in &stage.level.waves {
        let spawns = Schedule::of(&stage.compiled, wave).spawns;
        let lane =
            |road| spawns.iter().filter(|own| own.road.0 == road).map(|own| (own.tick, own.enemy)).collect::<Vec<_>>();
        assert_eq!(lane(0), lane(1));
        assert_eq!(lane(0).windows(2).map(|two| two[1].0 - two[0].0).collect::<HashSet<_>>().len(), 1);
    }
}

#[test]
fn a_rule_that_the_pool_cannot_satisfy_is_waived() {
    let short = notes(&seven(|level| level.waves.truncate(2)));
    assert!(!short.is_empty() && short.lines().all(|note| note.contains("2 waves cannot bring in 7 types")), "{short}");
    let stage = seven(|level| level.enemy_pool = Some(vec!["N".into()]));
    assert!(!notes(&stage).contains("gave way"), "{}", notes(&stage));
}

#[test]
fn each_kind_of_unreachable_target_gets_its_own_reason() {
    type Change = fn(&mut Level);
    let cases: [(Change, &str); 7] = [
        (|level| level.waves[1].target = 90.0, "wave 2: the most that can leak is 60, since a wave may hold only 60"),
        (|level| (level.waves[1].target, level.waves[1].locked) = (9.0, true), "wave 2: it is locked"),
        (|level| (level.waves[1].target, level.tolerance) = (1.5, Some(0.1)), "wave 2: results are whole numbers"),
        (
            |level| (level.waves[1].target, level.rules.fairness, level.rules.fair_hp) = (5.0, Some(true), 1.0),
            "wave 2: the curve gave way to fairness",
        ),
        (|level| level.enemy_pool = Some(vec!["B".into()]), "wave 1: even 8 of any allowed enemy are too hard"),
        (
            |level| (level.waves[0].target, level.waves[0].require) = (0.0, vec!["B".into()]),
            "gave way to the required B",
        ),
        (|level| level.gold = 0.0, "wave 1: the player has no tower yet"),
    ];
    for (change, expected) in cases {
        let notes = notes(&seven(change));
        assert!(notes.contains(expected), "wanted {expected}, got {notes}");
    }
}

#[test]
fn a_locked_wave_stays_and_the_rest_fit_around_it() {
    let hand_made = vec![Group::new("L", 3), Group::new("L", 2)];
    let stage = seven(|level| level.waves[3] = Wave { groups: hand_made.clone(), locked: true, ..Wave::new(0.0) });
    assert_eq!((&stage.level.waves[3].groups, notes(&stage).as_str()), (&hand_made, ""));
}

#[test]
fn a_refit_moves_the_dragged_wave_a_little_and_leaves_the_rest() {
    let before = seven(|_| ());
    let moved = stage(&fixture("published.json"), "seven", |level| {
        *level = before.level.clone();
        level.waves[6].target += 1.0;
    });
    let (old, new) = (before.lineups(), refit(&moved, &Simulator, &[6], &Progress::default()).unwrap());
    assert_eq!((&old[..6], &old[7..]), (&new[..6], &new[7..]));
    assert_eq!(old[6].kinds(), new[6].kinds());
    let after = stage(&fixture("published.json"), "seven", |level| {
        *level = moved.level.clone();
        level.waves[6].groups = new[6].groups(&moved.compiled);
    });
    assert_eq!(assessed(&after).report.variance(), 0.0);
}

#[test]
fn refitting_a_released_level_goes_on_while_fewer_waves_are_off() {
    let (project, ledger) = (fixture("released/outpost.json"), Ledger::default());
    let mut left = [0, 0];
    for seed in 1..=3 {
        let stage = stage(&project, "outpost", |level| level.search.seed = seed);
        let off = |lineups: Vec<_>| {
            let report = ledger.measure(&stage, &lineups, usize::MAX, &false.into()).unwrap();
            Vec::from_iter((0..lineups.len()).filter(|&wave| report.waves[wave].misses()))
        };
        let drifted = off(stage.lineups());
        let once = off(refit(&stage, &Simulator, &drifted, &Progress::default()).unwrap()).len();
        let mended = off(mend(&stage, &ledger, &drifted, &Progress::default()).unwrap().lineups).len();
        assert!(mended <= once && mended * 5 < drifted.len(), "seed {seed}: {drifted:?}, {once}, {mended}");
        left = [left[0] + once, left[1] + mended];
    }
    assert!(left[1] < left[0] || left[0] == 0, "{left:?}");
}

#[test]
fn a_reroll_changes_one_wave_only() {
    let stage = seven(|_| ());
    let (old, new) = (stage.lineups(), reroll(&stage, &Simulator, 8, 5, &Progress::default()).unwrap());
    assert_eq!((0..10).filter(|&wave| old[wave] != new[wave]).collect::<Vec<_>>(), [8]);
}

#[test]
fn a_reroll_leaves_the_only_wave_that_the_rules_allow_even_if_it_is_off() {
    let stage = stage(&fixture("traps.json"), "runaway", |level| {
        (level.enemy_pool, level.rules.size) = (Some(vec!["S1".into()]), Span(8, 8));
        level.waves = vec![Wave { groups: vec![Group::new("S1", 8)], ..Wave::new(6.0) }];
    });
    assert_eq!(reroll(&stage, &Simulator, 0, 5, &Progress::default()).unwrap(), stage.lineups());
}

/// Stops the search when a wave of some size is first fought.
struct Impatient<'a>(&'a Progress);

impl Judge for Impatient<'_> {
    fn play<'a>(
        &'a self,
        stage: &'a Stage,
        player: &'a Builder,
        from: &Run,
        script: &'a Script,
    ) -> Result<Box<dyn Play + 'a>, Halt> {
        if script[from.world.wave()].spawns.len() == 77 {
            self.0.stop();
        }
        Simulator.play(stage, player, from, script)
    }
}

#[test]
fn a_stopped_search_keeps_the_waves_that_it_has() {
    let stage = stage(&fixture("traps.json"), "runaway", |level| {
        (level.search.candidates, level.waves[3].size) = (1, Some(Span(77, 77)))
    });
    let progress = Progress::default();
    let found = generate(&stage, &Impatient(&progress), &Default::default(), &progress).unwrap();
    assert!(found.report.waves[..3].iter().all(|wave| !wave.misses()) && found.lineups[4].squads.is_empty());
}

#[test]
fn a_crowd_follows_the_curve_with_shape_rules_off() {
    let errors = [1, 2, 3].map(|seed| {
        let found = generated("traps.json", "crowd", |level| {
            (level.rules.shape, level.search.candidates, level.search.seed) = (false, 1, seed);
        });
        assessed(&found).report.mean_error()
    });
    assert!(errors.iter().sum::<f64>() / 3.0 <= 0.5, "{errors:?}");
}

/// The paper's level, as real games play it.
fn on_the_clock(level: &mut Level, from: DelayFrom) {
    level.delay_from = from;
    level.building = BuildTime::AnyTime;
    level.interest = 0.05;
    level.search.candidates = 1;
    let delay = if from == DelayFrom::FirstSpawn { 20.0 } else { 2.0 };
    level.waves.iter_mut().for_each(|wave| wave.delay = delay);
}

#[test]
fn both_methods_follow_the_curve_when_waves_overlap_and_the_player_buys_during_them() {
    for from in [DelayFrom::Clear, DelayFrom::LastSpawn, DelayFrom::FirstSpawn] {
        for (method, most) in [(Method::Evolve, 0.0), (Method::Paper, 0.5)] {
            let stage = seven(|level| {
                on_the_clock(level, from);
                level.search.method = method;
            });
            let error = assessed(&stage).report.mean_error();
            assert!(error <= most, "{method:?} from {from:?}: {error}");
        }
    }
}

#[test]
fn a_refit_where_waves_overlap_leaves_the_whole_level_on_target() {
    let before = seven(|level| on_the_clock(level, DelayFrom::LastSpawn));
    for wave in [2, 6] {
        let mut level = before.level.clone();
        level.waves[wave].target += 2.0;
        let moved = stage(&fixture("published.json"), "seven", |own| *own = level.clone());
        moved.store(&refit(&moved, &Simulator, &[wave], &Progress::default()).unwrap(), &mut level);
        assert_eq!(assessed(&stage(&fixture("published.json"), "seven", |own| *own = level)).report.variance(), 0.0);
    }
}

#[test]
fn one_player_with_dice_is_fitted_by_its_mean_to_targets_between_whole_numbers() {
    let mut project = fixture("published.json");
    project.towers.iter_mut().for_each(|tower| (tower.damage_spread, tower.miss_chance) = (0.3, 0.1));
    let mut level = stage(&project, "seven", |level| on_the_clock(level, DelayFrom::LastSpawn)).level;
    level.waves.truncate(5);
    level.waves.iter_mut().for_each(|wave| wave.target += 0.5);
    level.apply(&search(&stage(&project, "seven", |own| *own = level.clone()))[0]);
    level.rolls = 200;
    let report = assessed(&stage(&project, "seven", |own| *own = level)).report;
    // No whole number is nearer than 0.5.
    assert!(report.misses() == 0 && report.mean_error() < 0.4, "{}", report.mean_error());
}

#[test]
fn the_preset_with_a_clock_follows_its_curve_for_a_fresh_crowd() {
    let project = wavewright::unstable::formats::project_file::load("preset:frontier".as_ref()).unwrap();
    let fresh =
        stage(&project, "frontier", |level| level.player = Player::Crowd(Crowd { seed: 77, ..Crowd::default() }));
    assert!(fresh.has_chance && fresh.level.waves_overlap() && assessed(&fresh).report.misses() == 0);
}
