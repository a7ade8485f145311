//! Nothing is measured twice, and what is kept is what measuring afresh would give.

use std::sync::atomic::AtomicBool;

use serde_json::{Value, json};
use wavewright::unstable::model::{Level, Project};
use wavewright::unstable::player::{Builder, Draw, Ledger, LevelReport, Playthrough, Run, Sample, Stage, grade};

use crate::support::{Folder, merged, three_guns};

fn level(changes: Value) -> Project {
    let usual = json!({"player": {"kind": "crowd", "size": 15}, "metric": "load", "tolerance": 9});
    three_guns(json!({}), merged(usual, &changes))
}

fn measured(project: &Project, ledger: &Ledger) -> LevelReport {
    let stage = Stage::new(project, 0).unwrap();
    ledger.measure(&stage, &stage.lineups(), usize::MAX, &AtomicBool::new(false)).unwrap()
}

#[test]
fn an_edit_plays_only_that_wave_and_those_after_it() {
    let (mut project, ledger) = (level(json!({})), Ledger::default());
    let mut played_after = |edit: fn(&mut Level)| {
        let before = ledger.waves_played();
        edit(&mut project.levels[0]);
        assert_eq!(measured(&project, &ledger), measured(&project, &Ledger::default()));
        ledger.waves_played() - before
    };
    assert_eq!(played_after(|_| ()), 4);
    assert_eq!(played_after(|level| level.name = "Another name".into()), 0);
    assert_eq!(played_after(|level| level.waves[2].groups[0].count += 3), 2);
    assert_eq!(played_after(|level| level.waves[2].groups[0].count -= 3), 0);
    assert_eq!(played_after(|level| level.waves[1].target = 0.5), 1);
    assert_eq!(played_after(|level| level.gold += 20.0), 4);
}

#[test]
fn after_any_edits_the_figures_are_those_of_a_cold_start() {
    let overlapping = json!({"delay_from": "first_spawn", "building": "any_time", "interest": 0.1});
    for changes in [json!({"tolerance": 0.05}), merged(overlapping, &json!({"tolerance": 0.05}))] {
        let (mut project, ledger) = (level(changes), Ledger::default());
        project.levels[0].waves.iter_mut().for_each(|wave| wave.delay = 3.0);
        for step in 0..16 {
            let report = measured(&project, &ledger);
            assert_eq!(report, measured(&project, &Ledger::default()), "step {step}");
            let place = (step * 7 + step / 4) % 4;
            let wave = &mut project.levels[0].waves[place];
            match step % 4 {
                0 => wave.groups[1].count += 4,
                1 => wave.target = report.waves[place].measured + 0.05,
                2 => wave.delay += 2.0,
                _ => wave.bonus += 20.0,
            }
        }
    }
}

#[test]
fn a_crowds_load_is_that_of_its_median_player() {
    let stage = Stage::new(&level(json!({})), 0).unwrap();
    let (script, report) = (stage.script(), measured(&level(json!({})), &Ledger::default()));
    let players = Builder::draw(&stage, &stage.level.player, Draw::Reported);
    let loads = Sample::from_iter(players.iter().map(|player| {
        let mut play = Playthrough::new(&stage, player, Run::new(&stage, player.dice), &script);
        grade(&mut play, stage.level.metric).unwrap().1
    }));
    let wave = &report.waves[0];
    assert_eq!([wave.band[0], wave.measured, wave.band[1]], [0.1, 0.5, 0.9].map(|share| loads.quantile(share)));
    assert!([wave.band[0], wave.interval[0], wave.measured, wave.interval[1], wave.band[1]].is_sorted(), "{wave:?}");
}

#[test]
fn a_command_takes_the_figures_that_another_has_kept_unless_they_are_damaged() {
    let (folder, home) = (Folder::saved(&level(json!({}))), Folder::new());
    let simulate = || folder.run_at_home(&["simulate", "in.json", "--json"], 2, &home).stdout;
    let first = simulate();
    let mut files = std::fs::read_dir(home.path("figures")).unwrap().map(|file| file.unwrap().path());
    let kept = files.find(|path| path.extension().is_some_and(|ending| ending == "json")).unwrap();
    let written = || std::fs::metadata(&kept).unwrap().modified().unwrap();
    let (before, text) = (written(), std::fs::read_to_string(&kept).unwrap());

    assert_eq!(folder.run_at_home(&["export", "in.json", "--out", "waves.json"], 2, &home).status, 0);
    assert_eq!((simulate(), written()), (first.clone(), before));
    for damaged in [text.replace("\"plays\":15", "\"plays\":16"), text[..text.len() / 2].to_owned()] {
        std::fs::write(&kept, damaged).unwrap();
        assert_eq!(simulate(), first);
        assert_eq!(std::fs::read_to_string(&kept).unwrap(), text);
    }
}
