//! Waves that a designer would ship: roles, pauses, locks, budgets, and what is said of the players.

use wavewright::unstable::formats::project_file;
use wavewright::unstable::model::{Crowd, Enemy, Group, Hits, Level, Player, Project, Span};
use wavewright::unstable::player::{Builder, Draw, Ledger, Simulator, Stage, figures};
use wavewright::unstable::search::{Progress, Role, feel, generate, mend, refit, responses, review, roles};

use crate::search::{count, generated, notes, seven, size};
use crate::support::{Folder, assessed, fixture, pinned_waves, stage};

fn outpost() -> Project {
    project_file::load("preset:outpost".as_ref()).unwrap()
}

fn crowd(seed: u32, size: u32) -> Player {
    Player::Crowd(Crowd { seed, size, ..Crowd::default() })
}

#[test]
fn a_fresh_search_on_a_crowd_of_41_follows_the_curve_with_waves_that_look_designed() {
    let project = outpost();
    let before = stage(&project, "outpost", |level| (level.player, level.search.candidates) = (crowd(5, 41), 1));
    let mut level = before.level.clone();
    level.apply(&generate(&before, &Simulator, &Ledger::default(), &Progress::default()).unwrap().candidates[0]);
    let fresh = stage(&project, "outpost", |fresh| *fresh = Level { player: crowd(77, 101), ..level.clone() });
    assert!(assessed(&fresh).report.mean_error() <= 0.05);

    let hp = |enemy: &Enemy, wave| enemy.hp * f64::from(count(wave, &enemy.id.0));
    for wave in &level.waves {
        let all_hp: f64 = project.enemies.iter().map(|enemy| hp(enemy, wave)).sum();
        for enemy in project.enemies.iter().filter(|enemy| hp(enemy, wave) > 0.0 && enemy.id.0 != "warlord") {
            let share = f64::from(count(wave, &enemy.id.0)) / f64::from(size(wave));
            assert!(share >= 0.1 || hp(enemy, wave) >= 0.19 * all_hp, "{} is a token in {wave:?}", enemy.id);
            assert!(enemy.heal == 0.0 || share <= 0.5, "{wave:?}");
        }
    }
    for enemy in project.enemies.iter().filter(|enemy| enemy.id.0 != "warlord") {
        assert!(level.waves.iter().filter(|wave| count(wave, &enemy.id.0) > 0).count() >= 2, "{}", enemy.id);
    }
    assert!(count(&level.waves[19], "warlord") == 1 && level.waves[19].groups[0].enemy.0 != "warlord");
}

#[test]
fn roles_are_read_from_the_curve_and_from_what_came_before() {
    let found = stage(&fixture("published.json"), "three", |level| {
        let sends = [["S2", "S2"], ["S2", "N"], ["N", "S2"], ["S2", "S2"], ["S2", "N"], ["N", "H1"]];
        level.waves.truncate(6);
        for ((wave, enemies), target) in level.waves.iter_mut().zip(sends).zip([1.0, 2.0, 3.0, 1.0, 3.0, 5.0]) {
            (wave.groups, wave.target) = (enemies.map(|id| Group::new(id, 4)).into(), target);
        }
    });
    let new = found.compiled.enemy_kind(&"N".into());
    let expected = [Role::Opening, Role::Debut(new), Role::Test(new), Role::Rest, Role::Mix, Role::Finale];
    assert_eq!(roles(&found, &found.lineups()), expected);
}

#[test]
fn an_enemy_that_never_rests_lowers_the_shape_score() {
    // Both send each enemy as often, and change their leader with every wave.
    let score = |escorts: [&str; 8]| {
        let found = stage(&fixture("published.json"), "five", |level| {
            level.waves.truncate(8);
            for (index, (wave, escort)) in level.waves.iter_mut().zip(escorts).enumerate() {
                wave.groups = vec![Group::new(escort, 5), Group::new(["S2", "N"][index % 2], 12)];
            }
        });
        review(&found, &found.lineups()).score
    };
    let in_a_row = score(["H1", "H2", "H1", "H1", "H1", "H1", "H1", "H2"]);
    assert!(in_a_row + 3.0 <= score(["H1", "H2", "H1", "H1", "H2", "H1", "H1", "H1"]));
}

#[test]
fn pauses_follow_the_curve_unless_the_designer_has_set_them() {
    let delays = |level: &Level| Vec::from_iter(level.waves.iter().map(|wave| wave.delay));
    let mut level = Level::new("level");
    level.set_pauses();
    assert_eq!(delays(&level), [10.0, 6.0, 6.0, 6.0, 18.0, 6.0, 6.0, 14.0]);
    (level.waves[2].delay, level.waves[4].target) = (3.0, 0.7);
    level.set_pauses();
    assert_eq!(delays(&level), [10.0, 6.0, 3.0, 6.0, 10.0, 10.0, 6.0, 14.0]);

    let changes: [fn(&mut Level); 2] = [|level| level.waves[5].delay = 4.0, |level| level.rules.pauses = false];
    for change in changes {
        let mut level = Level::new("level");
        change(&mut level);
        let before = level.clone();
        level.set_pauses();
        assert_eq!(level, before);
    }
}

#[test]
fn all_candidates_are_measured_on_the_same_players_and_show_their_clear_rates() {
    let level = stage(&fixture("traps.json"), "load", |level| {
        (level.player, level.search.candidates) = (crowd(3, 21), 3);
        level.waves.truncate(4);
    });
    let players = Builder::draw(&level, &level.level.player, Draw::Reported);
    let candidates = generate(&level, &Simulator, &Ledger::default(), &Progress::default()).unwrap().candidates;
    assert!(candidates.len() == 3 && candidates.is_sorted_by(|a, b| a.variance <= b.variance));
    for candidate in candidates {
        let applied = stage(&fixture("traps.json"), "load", |applied| {
            *applied = level.level.clone();
            applied.apply(&candidate);
        });
        let again = figures(&applied, &Simulator, &players, &applied.script(), &false.into()).unwrap();
        assert!(candidate.cleared.is_some() && candidate.cleared == again.cleared);
        // A player may hold a wave at some HP and not at a little less, so two ways of asking can differ by a rung or two.
        assert!(candidate.waves.iter().zip(again.values).all(|(wave, value)| (wave.measured - value).abs() <= 0.02));
    }
}

#[test]
fn a_refit_does_not_make_a_locked_finale_easier_by_paying_more_before_it() {
    let found = generated("traps.json", "runaway", |_| ());
    let (mut met, mut at_risk) = (0, 0);
    for wave in 1..=6 {
        let moved = stage(&fixture("traps.json"), "runaway", |level| {
            *level = found.level.clone();
            (level.waves[wave].target, level.waves[9].locked) = (level.waves[wave].target + 2.0, true);
        });
        let ledger = Ledger::default();
        let mended = mend(&moved, &ledger, &[wave], &Progress::default()).unwrap();
        let report = ledger.measure(&moved, &mended.lineups, usize::MAX, &false.into()).unwrap();
        assert!(!report.waves[9].misses(), "after wave {wave}");
        assert_eq!(mended.blocked_by.is_some(), mended.lineups == moved.lineups());
        met += usize::from(!report.waves[wave].misses());
        let heedless = refit(&moved, &Simulator, &[wave], &Progress::default()).unwrap();
        at_risk += usize::from(ledger.measure(&moved, &heedless, usize::MAX, &false.into()).unwrap().waves[9].misses());
    }
    // Blocking every refit that puts the lock at risk would not do.
    assert!(at_risk > 0 && met > 6 - at_risk, "{met} met their new targets, and {at_risk} put the lock at risk");
}

#[test]
fn a_refit_meets_a_clear_rate_with_the_designers_enemies() {
    let before = stage(&outpost(), "outpost", |level| {
        level.waves.truncate(10);
        level.rules.enemies.retain(|rule| rule.debut != Some(12));
        (level.clear_rate, level.lives) = (Some(0.6), 10);
    });
    let mended = mend(&before, &Ledger::default(), &[], &Progress::default()).unwrap();
    let kept = mended.lineups.iter().zip(before.lineups()).filter(|(new, old)| new.kinds() == old.kinds()).count();
    let fresh = stage(&outpost(), "outpost", |level| {
        *level = Level { player: crowd(77, 301), curve_scale: mended.curve_scale, ..before.level.clone() };
        before.store(&mended.lineups, level);
    });
    let cleared = figures(
        &fresh,
        &Simulator,
        &Builder::draw(&fresh, &fresh.level.player, Draw::Reported),
        &fresh.script(),
        &false.into(),
    );
    let cleared = cleared.unwrap().cleared.unwrap();
    assert!(kept >= 8 && mended.curve_scale != 1.0 && (cleared - 0.6).abs() <= 0.08, "{kept} kept, {cleared} cleared");
}

#[test]
fn a_search_that_its_budget_stopped_says_so() {
    let mut project = fixture("published.json");
    project.levels[0].search.budget = Some(10);
    let said = |project: &Project| Folder::saved(project).run("generate in.json --level three").stderr;
    assert!(said(&project).contains("stopped at its `budget` of 10 fights"), "{}", said(&project));
    project.levels[0].search.budget = Some(1_000_000);
    assert!(!said(&project).contains("budget"));
    assert!(!notes(&seven(|_| ())).contains("budget"));
}

#[test]
fn a_looked_up_wave_measures_what_it_was_said_to() {
    let found = seven(|level| level.rules.size = Span(4, 60));
    let figures = Vec::from_iter(assessed(&found).report.waves.iter().map(|wave| wave.measured));
    let (responses, mut met) = (responses(&found, &figures, &Progress::default()).unwrap(), 0);
    for wave in 0..10 {
        let mut level = found.level.clone();
        level.waves[wave].target += 2.0;
        let [(place, size)] = &responses.look_up(&level, |moved| moved == wave)[..] else { panic!("one wave moved") };
        level.waves[*place].send(size);
        let measured = assessed(&Stage::new(&fixture("published.json").with_levels(vec![level]), 0).unwrap()).report;
        assert_eq!(measured.waves[wave].measured, size.measured);
        met += usize::from(!measured.waves[wave].misses());
    }
    assert!(met >= 8, "{met}");
}

#[test]
fn a_curve_upside_down_is_felt_by_nobody_and_flyers_are_worse_for_the_unprepared() {
    let mut project = outpost();
    project.levels[0].waves = pinned_waves("all of outpost");
    let felt = |change: &dyn Fn(&mut Level)| feel(&stage(&project, "outpost", change), &false.into()).unwrap().unwrap();
    // Only 31 of a crowd are asked, so the share in one crowd is good to about 0.1.
    let shares = Vec::from_iter((0..8).map(|seed| felt(&|level| level.player = crowd(seed, 101)).felt.unwrap()));
    assert!(shares.iter().sum::<f64>() / 8.0 >= 0.5, "{shares:?}");
    assert_eq!(felt(&|level| level.waves.iter_mut().for_each(|wave| wave.target = 1.4 - wave.target)).felt, Some(0.0));

    // Wave 5 is the debut of the hawk. Here only a mage can hit it, and a mage hits nothing else.
    let mut project = outpost();
    for tower in &mut project.towers {
        tower.hits = if tower.id.0.starts_with("mage") { Hits::Air } else { Hits::Ground };
    }
    let level = stage(&project, "outpost", |_| ());
    let (usual, unprepared) =
        (assessed(&level).report.waves[4].measured, feel(&level, &false.into()).unwrap().unwrap().unprepared);
    assert!(unprepared[4].unwrap() > 1.5 * usual && unprepared[19].is_none(), "{unprepared:?} against {usual}");
}
