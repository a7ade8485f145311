//! The presets that have a clock, a maze or soldiers.

use wavewright::unstable::formats::project_file;
use wavewright::unstable::model::{Crowd, Player, Project};
use wavewright::unstable::player::{Builder, Draw, LevelReport, Run, Verdict};
use wavewright::unstable::search::{Progress, assess};

use super::{SEEDS, best, fixture, mean, stage};

fn preset(name: &str) -> Project {
    project_file::load(format!("preset:{name}").as_ref()).unwrap()
}

/// One candidate for each of a few seeds of the search and of the crowd.
pub fn fit(name: &str) {
    let project = preset(name);
    let (mut reported, mut fresh) = (Vec::new(), Vec::new());
    for seed in SEEDS.take(4) {
        let own = stage(&project, name, |level| (level.search.seed, level.search.candidates) = (seed, 1));
        let found = best(&own, &Progress::default());
        let other = stage(&project, name, |level| {
            level.apply(&found.candidates[0]);
            let Player::Crowd(crowd) = &mut level.player else { panic!("the preset has a crowd") };
            crowd.seed = 1_000 + seed;
        });
        reported.push(found.report);
        fresh.push(assess(&other, &Default::default(), &false.into()).unwrap().report);
    }
    for (name, reports) in [("as reported", reported), ("on a fresh crowd", fresh)] {
        let waves = Vec::from_iter(reports.iter().flat_map(|own| &own.waves));
        let [on, uncertain, off] = [Verdict::On, Verdict::Uncertain, Verdict::Off]
            .map(|verdict| waves.iter().filter(|own| own.verdict == verdict).count());
        let furthest = waves.iter().map(|own| (own.measured - own.target).abs());
        println!(
            "{name}: {on} waves on, {uncertain} uncertain, {off} off; mean error {:.3}, worst wave {:.3}",
            mean(reports.iter().map(LevelReport::mean_error)),
            furthest.fold(0.0, f64::max)
        );
    }
}

/// What skill does for a maze's length, and for a hero and spells.
pub fn skill() {
    let maze = stage(&preset("labyrinth"), "labyrinth", |_| {});
    let mut players = Builder::draw(&maze, &maze.level.player, Draw::Reported);
    players.sort_by(|a, b| a.character().unwrap().0.total_cmp(&b.character().unwrap().0));
    let route = |player: &Builder| {
        let run = Run::new(&maze, player.dice).finish(&maze, player, &maze.script(), &mut (), &false.into());
        run.unwrap().world.routes().maze_length()
    };
    let thirds = [0, 1, 2]
        .map(|third| mean(players[third * players.len() / 3..(third + 1) * players.len() / 3].iter().map(route)));
    println!(
        "labyrinth: the empty route is {} tiles, and the thirds end on {thirds:.1?}\n",
        maze.compiled.routes.maze_length()
    );

    println!("| garrison, with | Skill 0.1 | 0.4 | 0.7 | 1 |\n|---|---|---|---|---|");
    let project = fixture("garrison.json");
    let load = |skill: f64, kept: &[&str]| {
        let stage = stage(&project, "garrison", |level| {
            // Every player fills every slot with the one tower on offer, so only its orders differ.
            (level.tower_pool, level.gold) = (Some(vec!["archer".into()]), 1e4);
            level.map.slots = level.map.slots.iter().copied().step_by(3).collect();
            level.heroes.retain(|hero| kept.contains(&hero.id.as_ref()));
            level.spells.retain(|spell| kept.contains(&spell.id.as_ref()));
            level.player = Player::Crowd(Crowd { skill, spread: 0.0, ..Crowd::default() });
        });
        mean(assess(&stage, &Default::default(), &false.into()).unwrap().report.waves.iter().map(|wave| wave.measured))
    };
    for kept in [&["captain"][..], &["meteor"], &["militia"], &["captain", "meteor", "militia"]] {
        let changes =
            [0.1, 0.4, 0.7, 1.0].map(|skill| format!("{:+.0}%", 100.0 * (load(skill, kept) / load(skill, &[]) - 1.0)));
        println!("| {} | {} |", kept.join(", "), changes.join(" | "));
    }
}
