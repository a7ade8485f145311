//! Targets that cannot be reached: the answer is true, and its advice helps.

use serde_json::json;
use wavewright::unstable::model::{Enemy, Level, Metric, Span};

use crate::search::{notes, seven};
use crate::support::{Folder, assessed, fixture};

type Change = fn(&mut Level);

#[test]
fn a_load_in_percent_is_refused_with_the_share_that_was_meant() {
    let mut project = fixture("published.json");
    (project.levels[0].metric, project.levels[0].waves[2].target) = (Metric::Load, 50.0);
    let folder = Folder::saved(&project);
    let ran = folder.run("generate in.json --out out.json");
    assert!(ran.status == 2 && ran.stderr.contains("wave 3") && ran.stderr.contains("write 0.5"), "{}", ran.stderr);
    assert_eq!(folder.file_count(), 1);
}

#[test]
fn the_search_keeps_its_waves_within_the_limits_of_a_project() {
    let changes: [fn(&mut Enemy); 2] = [
        |enemy| enemy.spacing = 3_000.0,
        |enemy| enemy.splits = serde_json::from_value(json!([{"enemy": "S1", "count": 3_000}])).unwrap(),
    ];
    for change in changes {
        let mut project = fixture("published.json");
        project.enemies.iter_mut().filter(|enemy| enemy.id.0 == "N").for_each(change);
        project.levels.truncate(1);
        let level = &mut project.levels[0];
        (level.enemy_pool, level.search.candidates) = (Some(vec!["N".into()]), 1);
        level.waves.truncate(2);
        let folder = Folder::saved(&project);
        let ran = folder.run("generate in.json --out out.json");
        assert!(ran.status < 2 && !ran.stderr.contains("groups["), "{}", ran.stderr);
        assert_eq!(folder.run("simulate out.json").status, 0);
    }
}

/// Every piece of advice that a note may give on these levels, and what a designer would do on reading it.
const ADVICE: [(&str, Change); 11] = [
    ("raise its HP scale", |level| level.waves.last_mut().unwrap().hp_scale *= 4.0),
    ("lower its HP scale", |level| level.waves.last_mut().unwrap().hp_scale /= 4.0),
    ("let the HP scale rise further", |level| {
        (level.rules.hp_scale, level.rules.hp_step) = (Some(Span(1.0, 8.0)), 1.0)
    }),
    ("let the HP scale fall further", |level| {
        (level.rules.hp_scale, level.rules.hp_step) = (Some(Span(0.1, 0.2)), 1.0)
    }),
    ("allow larger waves", |level| level.rules.size.1 *= 4),
    ("allow smaller waves", |level| level.rules.size.0 /= 4),
    ("allow closer spacing", |level| level.rules.spacing = Some(Span(0.05, 2.0))),
    ("allow wider spacing", |level| level.rules.spacing = Some(Span(1.0, 12.0))),
    ("cap the towers", |level| level.max_towers = Some(3)),
    ("lower the target", |level| level.waves.last_mut().unwrap().target /= 2.0),
    ("raise the target", |level| level.waves.last_mut().unwrap().target += 2.0),
];

#[test]
fn following_any_piece_of_advice_brings_the_wave_nearer() {
    fn only(level: &mut Level, enemy: &str, targets: &[f64]) {
        (level.enemy_pool, level.search.candidates) = (Some(vec![enemy.into()]), 1);
        level.waves.truncate(targets.len());
        level.waves.iter_mut().zip(targets).for_each(|(wave, &target)| wave.target = target);
    }
    let levels: [Change; 7] = [
        |level| only(level, "S2", &[20.0]),
        |level| (level.rules.size, _) = (Span(8, 12), only(level, "H1", &[30.0])),
        |level| (level.gold, _) = (400.0, only(level, "H1", &[0.0])),
        |level| only(level, "B", &[0.0]),
        |level| (level.max_towers, level.gold, level.wave_bonus, _) = (None, 90.0, 200.0, only(level, "N", &[8.0; 4])),
        |level| {
            (level.rules.hp_scale, level.rules.spacing, _) =
                (Some(Span(1.0, 1.1)), Some(Span(0.9, 1.0)), only(level, "S2", &[0.0, 55.0]))
        },
        |level| (level.rules.hp_scale, _) = (Some(Span(0.9, 1.0)), only(level, "B", &[0.0])),
    ];
    let error = |change: &dyn Fn(&mut Level)| {
        let last = assessed(&seven(change)).report.waves.pop().unwrap();
        (last.measured - last.target).abs()
    };
    let mut given = Vec::new();
    for hopeless in levels {
        let found = seven(hopeless);
        let notes = notes(&found);
        let start = format!("wave {}: ", found.level.waves.len());
        let note = notes.lines().find(|note| note.starts_with(&start)).unwrap_or_else(|| panic!("{notes}"));
        let pieces = note.rsplit_once("; ").unwrap().1.split(" (it").next().unwrap().split(", ");
        for piece in pieces.map(|piece| piece.trim_start_matches("or ")) {
            let (words, follow) = ADVICE.iter().find(|own| own.0 == piece).unwrap_or_else(|| panic!("{note}"));
            let followed = error(&|level| (_, _) = (hopeless(level), follow(level)));
            assert!(followed < error(&hopeless), "{piece}: {note}");
            given.push(words);
        }
    }
    assert_eq!(Vec::from_iter(ADVICE.iter().map(|own| own.0).filter(|words| !given.contains(&words))), [""; 0]);
}
