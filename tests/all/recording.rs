//! A tester's games, and the runs that they leave.

use std::collections::BTreeSet;
use std::path::Path;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use wavewright::unstable::editor::{Hand, Playtest};
use wavewright::unstable::formats::{project_file, run_file};
use wavewright::unstable::model::{Action, Ending, Playlist, Project, Recording, Spot};
use wavewright::unstable::play::briefing::{Briefing, totals_of};
use wavewright::unstable::play::{Recorder, Visit};
use wavewright::unstable::player::{Builder, PLAYTEST_DICE, Run, Stage};
use wavewright::unstable::sim::{Command, HeroKind, Placed, SpellKind, Ticks};

use crate::support::{Folder, straight, tell, three_guns};

pub fn preset(name: &str) -> Project {
    project_file::load(Path::new(&format!("preset:{name}"))).unwrap()
}

pub fn visit(list: Playlist, folder: &Folder, seed: u64) -> Visit {
    Visit::new(list, Recorder::open(&folder.path("runs"), seed).unwrap(), seed)
}

pub fn runs(folder: &Folder) -> Vec<Recording> {
    let (mut reader, files) = (run_file::Reader::default(), run_file::find(&[folder.path("runs")]).unwrap());
    files.iter().map(|path| reader.read(path).unwrap().recording).collect()
}

fn started(project: &Project, folder: &Folder) -> Visit {
    let mut visit = visit(Playlist::of_levels(project, &[0]).unwrap(), folder, 7);
    visit.start(0);
    visit
}

fn game(visit: &mut Visit) -> &mut Playtest {
    &mut visit.attempt.as_mut().unwrap().game
}

fn play_a_wave(visit: &mut Visit) {
    game(visit).send_wave();
    game(visit).skip();
    visit.record();
}

/// A click of any kind, anywhere. Most are refused.
fn click_at_random(game: &mut Playtest, rng: &mut Xoshiro256PlusPlus) {
    let (stage, standing) = (game.stage.clone(), game.world().towers().iter().copied().choose(rng));
    let (level, compiled) = (&stage.level, &stage.compiled);
    let anywhere = Spot::from([level.map.width, level.map.height].map(|side| rng.random_range(0.0..f64::from(side))));
    let aim = |hand: Option<Hand>, at| Some(game.intent(hand?, at)?.command);
    let upgrade = |tower: Placed| Some(Placed { kind: compiled.upgrades_of(tower.kind).next()?, ..tower });
    let command = match rng.random_range(0..20) {
        0 => standing.map(|tower| Command::Tower(Action::Sell, tower)),
        1 | 2 => Some(Command::CallWave),
        3 | 4 => aim(standing.map(Hand::Rally), anywhere),
        5 | 6 => aim((0..level.heroes.len()).map(HeroKind).map(Hand::Hero).choose(rng), anywhere),
        7..10 => aim((0..level.all_spells().count()).map(SpellKind).map(Hand::Spell).choose(rng), anywhere),
        10..13 => standing.and_then(upgrade).map(|tower| Command::Tower(Action::Upgrade, tower)),
        _ => aim(
            compiled.families().map(Hand::Tower).choose(rng),
            *level.map.slots.iter().choose(rng).unwrap_or(&anywhere),
        ),
    };
    command.into_iter().for_each(|command| _ = game.act(command));
}

#[test]
fn a_recorded_run_given_to_a_fixed_player_gives_the_recorded_leaks() {
    let (mut endings, mut history) = (Vec::new(), [0; 3]);
    for (name, seed) in
        ["classic", "frontier", "labyrinth", "garrison"].into_iter().flat_map(|own| [0, 1, 2].map(|at| (own, at)))
    {
        let (mut project, folder, mut rng) = (preset(name), Folder::new(), Xoshiro256PlusPlus::seed_from_u64(seed));
        project.levels[0].lives = if seed == 0 { 3 } else { 5_000 };
        let mut visit = started(&project, &folder);
        while game(&mut visit).ending().is_none() && !(seed == 1 && game(&mut visit).ended().len() >= 4) {
            (0..3).for_each(|_| click_at_random(game(&mut visit), &mut rng));
            game(&mut visit).send_wave();
            game(&mut visit).pass(rng.random_range(0.0..3.0));
            visit.record();
        }
        let leaked = game(&mut visit).world().leaks() as f64;
        visit.put_away();

        let [run] = &runs(&folder)[..] else { panic!("one game is one file") };
        assert_eq!(run.played.as_deref(), Some(&project.as_played(&project.levels[0])));
        let stage = Stage::new(run.played.as_ref().unwrap(), 0).unwrap();
        let story =
            tell(&stage, &Builder::fixed(&stage, &run.layout()), Run::new(&stage, PLAYTEST_DICE), || Ticks::NEVER);
        let replayed = Vec::from_iter(story.waves.iter().map(|wave| f64::from(wave.leaks)).take(run.leaks.len()));
        if run.ending == Some(Ending::Lost) {
            // The fixed player goes on where the tester's game stopped.
            assert!(run.leaks.iter().zip(&replayed).all(|(own, whole)| own <= whole), "{name}");
            assert_eq!(run.leaks.iter().sum::<f64>(), leaked, "{name}");
        } else {
            assert_eq!(run.leaks, replayed, "{name}, seed {seed}");
            assert!(run.ending == Some(Ending::Left) || run.leaks.len() == stage.level.waves.len());
        }
        endings.push(run.ending.unwrap());
        history = [history[0] + run.builds.len(), history[1] + run.calls.len(), history[2] + run.orders.len()];
    }
    assert_eq!(endings, [Ending::Lost, Ending::Left, Ending::Won].repeat(4));
    assert!(history.iter().all(|&count| count > 5), "{history:?}");
}

#[test]
fn a_run_is_on_disk_after_each_wave_and_an_untouched_game_is_none() {
    let folder = Folder::new();
    let mut visit = started(&three_guns(json!({}), json!({"lives": 100})), &folder);
    visit.record();
    visit.put_away();
    assert!(runs(&folder).is_empty() && visit.next() == Some(0));

    visit.start(0);
    play_a_wave(&mut visit);
    assert_eq!((&runs(&folder)[0].leaks[..], runs(&folder)[0].ending), (&[6.0][..], Some(Ending::Left)));
    play_a_wave(&mut visit);
    game(&mut visit).send_wave();
    game(&mut visit).pass(12.0);
    assert!(game(&mut visit).world().leaks() > 15, "the third wave has begun to leak");
    visit.start(0);
    (0..4).for_each(|_| play_a_wave(&mut visit));
    let told =
        Vec::from_iter(runs(&folder).into_iter().map(|run| (run.sitting.unwrap().run, run.leaks, run.ending.unwrap())));
    assert_eq!(told, [(1, vec![6.0, 9.0], Ending::Left), (2, vec![6.0, 9.0, 12.0, 15.0], Ending::Won)]);
}

#[test]
fn a_lost_run_has_every_wave_that_started_even_if_they_end_in_one_tick() {
    let wave = |enemy: &str, delay: u32| json!({"target": 0, "delay": delay, "groups": [{"enemy": enemy, "count": 1}]});
    let enemies = json!([{}, {"id": "fast", "speed": 2}, {"id": "slow", "speed": 0.1}]);
    let waves = [wave("e", 0), wave("fast", 5), wave("slow", 1), wave("e", 100)];
    let level = json!({"lives": 1, "delay_from": "first_spawn", "building": "any_time", "waves": waves});
    let folder = Folder::new();
    let mut visit = started(&straight(enemies, json!([{}]), level), &folder);
    (0..3).for_each(|_| play_a_wave(&mut visit));
    assert_eq!((&runs(&folder)[0].leaks[..], runs(&folder)[0].ending), (&[1.0, 1.0, 0.0][..], Some(Ending::Lost)));
}

#[test]
fn a_run_that_cannot_be_written_is_held_until_it_can() {
    let folder = Folder::new();
    let mut visit = started(&three_guns(json!({}), json!({})), &folder);
    std::fs::remove_dir(folder.path("runs")).unwrap();
    folder.put("runs", "in the way");
    play_a_wave(&mut visit);
    visit.put_away();
    assert!(visit.recorder.failure().unwrap().to_string().contains("runs: cannot be written"));
    std::fs::remove_file(folder.path("runs")).unwrap();
    visit.recorder.save();
    assert!(visit.recorder.failure().is_none() && runs(&folder)[0].ending == Some(Ending::Lost));
}

#[test]
fn a_comparison_is_shuffled_for_each_sitting_and_no_name_gives_a_version_away() {
    let (project, folder) = (preset("classic"), Folder::new());
    let versions =
        Vec::from_iter(project.versions().into_iter().filter(|own| {
            ["Three enemies", "Three enemies, candidate 2", "Five enemies"].contains(&own.name.as_str())
        }));
    let list = Playlist::comparing(&project, &versions).unwrap();
    let mut orders = BTreeSet::new();
    for seed in 0..40 {
        let visit = visit(list.clone(), &folder, seed);
        assert_eq!([0, 1, 2].map(|entry| visit.title_of(entry)), ["Version A", "Version B", "Version C"]);
        assert_eq!([0, 1, 2].map(|entry| visit.may_start(entry)), [true, false, false]);
        orders.insert(Vec::from_iter(visit.list.entries.iter().map(|entry| entry.compared_as.clone())));
    }
    assert_eq!(orders.len(), 6);

    // These two sittings have the same id, and still do not share a file.
    for key in [1, 1 + (1 << 32)] {
        let mut visit = visit(list.clone(), &folder, key);
        for entry in 0..3 {
            visit.start(entry);
            play_a_wave(&mut visit);
        }
    }
    let files = run_file::find(&[folder.path("runs")]).unwrap();
    assert_eq!((files.len(), files[0].file_name().unwrap().to_str()), (6, Some("run-0000000000000001-01.json")));
    let told = BTreeSet::from_iter(
        runs(&folder).into_iter().map(|run| format!("{}: {}", run.level, run.compared_as.unwrap())),
    );
    assert_eq!(
        Vec::from_iter(told),
        ["five: Five enemies", "three: Three enemies", "three: Three enemies, candidate 2"]
    );
    let candidate = runs(&folder).into_iter().find(|run| run.compared_as.as_ref().unwrap().ends_with('2')).unwrap();
    assert!(candidate.played.unwrap().levels[0].uses(&project.levels[0].candidates[1]));
}

#[test]
fn a_briefing_has_the_rules_of_its_own_level_and_no_others() {
    let names = |name| {
        let project = preset(name);
        let briefing = Briefing::of(&project, &Stage::new(&project, 0).unwrap());
        Vec::from_iter(briefing.rules.iter().skip(3).map(|rule| rule.0)).join(", ")
    };
    let all = ["classic", "frontier", "labyrinth", "garrison"].map(names);
    assert_eq!(all, ["", "Early calls", "Maze", "Soldiers, Heroes, Spell, Spell, Ability"]);

    let enemies = json!([{"splits": [{"enemy": "bit", "count": 2}], "lives": 3}, {"id": "unsent"}, {"id": "bit", "flying": true}]);
    let groups = json!([{"enemy": "e", "count": 2}, {"enemy": "e", "count": 3, "mix": true}]);
    let level = json!({"waves": [{"target": 0, "groups": groups}]});
    let project = straight(enemies, json!([{"hits": "ground"}, {"id": "u", "upgrades_from": "t"}]), level);
    let Briefing { towers, enemies, .. } = Briefing::of(&project, &Stage::new(&project, 0).unwrap());
    assert_eq!(
        Vec::from_iter(towers.iter().chain(&enemies).map(|row| row.text.as_str())),
        [
            "10 damage a second, range 1, cannot hit flyers.",
            "30 HP, speed 1, splits into bit ×2, costs 3 lives.",
            "30 HP, speed 1, flies."
        ]
    );
    assert_eq!(
        Vec::from_iter(totals_of(&project.levels[0].waves[0]).groups.iter().map(|own| (own.count, own.mix))),
        [(5, false)]
    );
}
