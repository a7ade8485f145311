//! What holds of any level, tried on random ones with every rule.

use std::collections::{HashMap, HashSet};
use std::mem::discriminant;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use wavewright::unstable::editor::Playtest;
use wavewright::unstable::model::{Action, Group, Player, Project};
use wavewright::unstable::player::{Builder, Draw, Play, Playthrough, Run, Stage, layout_of};
use wavewright::unstable::sim::{Command, Event, Gold, HeroKind, Placed, Recent, Replay, Scene, SpellKind, Ticks};
use wavewright::unstable::sim::{CompiledLevel, Point, Source, TowerKind, Wake, World};

use crate::levels::{Dice, random_project};
use crate::support::{Story, assessed, tell};

/// The level and one of its players.
fn random_level(seed: u64) -> (Stage, Builder) {
    let stage = Stage::new(&random_project(seed), 0).unwrap();
    let players = Builder::draw(&stage, &stage.level.player, Draw::Reported);
    let player = players[seed as usize % players.len()].clone();
    (stage, player)
}

fn story(stage: &Stage, player: &Builder) -> Story {
    tell(stage, player, Run::new(stage, player.dice), || Ticks::NEVER)
}

#[test]
fn the_engine_tells_the_same_story_as_the_oracle_that_runs_every_tick() {
    let (mut mixed, mut overlapping, mut mid_wave, mut kinds) = (0, 0, 0, HashSet::new());
    let (mut with_soldiers, mut rerouted) = (0, 0);
    for seed in 0..4_000 {
        let (stage, player) = random_level(seed);
        let oracle = Run::in_world(&stage, World::new(&stage.compiled, player.dice).running_every_tick());
        let fast = story(&stage, &player);
        fast.assert_is(&tell(&stage, &player, oracle, || Ticks::NEVER), seed);
        mixed += u32::from(fast.waves.iter().any(|wave| wave.leaks > 0 && wave.killed > 0));
        overlapping += u32::from(fast.waves.windows(2).any(|two| two[1].start < two[0].end));
        mid_wave += u32::from(fast.run.history.iter().any(|recorded| recorded.offset > Ticks::ZERO));
        let is_blow =
            |event: &Event| matches!(event, Event::Hit { tower, .. } if tower.kind.0 >= stage.compiled.table_length);
        with_soldiers += u32::from(fast.events.iter().any(|own| is_blow(&own.1)));
        rerouted += u32::from(fast.run.world.routes() != &*stage.compiled.routes);
        kinds.extend(fast.events.iter().map(|own| discriminant(&own.1)));
    }
    assert!(mixed > 800 && overlapping > 600 && mid_wave > 600, "{mixed}, {overlapping}, {mid_wave}");
    assert!(with_soldiers > 400 && rerouted > 200, "{with_soldiers}, {rerouted}");
    assert_eq!(kinds.len(), 17, "some kind of event never happened");
}

#[test]
fn a_clone_resumed_at_any_tick_equals_the_original() {
    for seed in 0..500 {
        let (stage, player) = random_level(seed);
        let (mut dice, mut tick) = (Dice::new(seed), Ticks::ZERO);
        let longest = [1, 7, 200][seed as usize % 3];
        // At each of these ticks the run is dropped, and a clone of it goes on.
        let pauses = || {
            tick += Ticks(1 + dice.below(longest) as i64);
            tick
        };
        tell(&stage, &player, Run::new(&stage, player.dice), pauses).assert_is(&story(&stage, &player), seed);
    }
}

/// By site: what stands there, and all that was paid for it.
#[derive(Default)]
struct Books(HashMap<Point, (TowerKind, Gold)>);

impl Books {
    fn buy(&mut self, compiled: &CompiledLevel, tower: Placed) -> Gold {
        let (stats, before) = (&compiled[tower.kind], self.0.get(&tower.at).copied());
        let copies = self.0.values().filter(|(kind, _)| compiled.lineage(*kind).any(|base| base == tower.kind)).count();
        let listed = compiled.price_with_bases(tower.kind)
            - before.map_or(Gold::ZERO, |(kind, _)| compiled.price_with_bases(kind));
        let price = listed + stats.cost.scaled((1.0 + stats.cost_growth).powi(copies as i32) - 1.0);
        self.0.insert(tower.at, (tower.kind, price + before.map_or(Gold::ZERO, |(_, paid)| paid)));
        price
    }
}

#[test]
fn every_level_ends_with_its_enemies_and_its_gold_accounted_for() {
    for seed in 0..1_500 {
        let (stage, player) = random_level(seed);
        let (compiled, level, script) = (&stage.compiled, &stage.level, stage.script());
        let Story { events, waves, run, interest, .. } = story(&stage, &player);
        assert_eq!(waves.len(), level.waves.len(), "seed {seed}");

        let (mut earned, mut gone) = (compiled.terms.gold + interest, HashSet::new());
        for (index, wave) in waves.iter().enumerate() {
            assert!(
                wave.end <= wave.start + script[index].last_spawn() + compiled.terms.time_limit.unwrap(),
                "seed {seed}"
            );
            let (mut sent, mut killed, mut leaks, mut lives) = (script[index].spawns.len() as u32, 0, 0, 0);
            for (_, event) in &events {
                match *event {
                    Event::Died { body, enemy, .. } if body.wave as usize == index => {
                        assert!(gone.insert(body), "seed {seed}");
                        killed += 1;
                        earned += compiled[enemy].reward;
                    }
                    Event::Summoned { body, .. } if body.wave as usize == index => sent += 1,
                    Event::Leaked { body, enemy, .. } if body.wave as usize == index => {
                        assert!(gone.insert(body), "seed {seed}");
                        leaks += 1;
                        lives += compiled[enemy].lives;
                    }
                    _ => {}
                }
            }
            assert_eq!(
                (wave.killed, wave.leaks, wave.lives, sent),
                (killed, leaks, lives, killed + leaks),
                "seed {seed}"
            );
            earned += Gold::from_coins(level.wave_bonus + level.waves[index].bonus);
        }
        // A run starts as its first wave does, and a hero may have earned by then.
        let mut before = Vec::new();
        World::new(compiled, player.dice).advance(compiled, &script, Wake::NEVER, &mut before);
        for (_, event) in before.iter().chain(&events) {
            if let Event::Earned { gold, .. } = event {
                earned += *gold;
            }
        }
        let (mut spent, mut books) = (Gold::ZERO, Books::default());
        let lost = events.iter().filter_map(|(tick, event)| match event {
            Event::Destroyed { tower } => Some((*tick, tower.at)),
            _ => None,
        });
        let mut lost = lost.peekable();
        for recorded in &run.history {
            while let Some((_, site)) = lost.next_if(|(tick, _)| *tick < recorded.tick) {
                books.0.remove(&site);
            }
            match recorded.command {
                Command::CallWave => earned += Gold::from_coins(level.early_bonus.unwrap() * recorded.offset.seconds()),
                Command::Tower(Action::Sell, tower) => {
                    spent -= books.0.remove(&tower.at).unwrap().1.scaled(level.refund)
                }
                Command::Tower(Action::Build | Action::Upgrade, tower) => spent += books.buy(compiled, tower),
                Command::Tower(Action::Rally, _)
                | Command::Rally(..)
                | Command::Move(..)
                | Command::Cast(..)
                | Command::Use(..) => {}
            }
        }
        assert!(run.world.gold() == run.world.earned() - spent && run.world.gold() >= Gold::ZERO, "seed {seed}");
        // Each wave may round its income, and lose a tick of it by having no delay.
        let income = level.income * waves.iter().map(|wave| wave.end).max().unwrap().seconds();
        let slack = waves.len() as f64 * (0.001 + level.income / 60.0);
        assert!(((run.world.earned() - earned).coins() - income).abs() <= slack, "seed {seed}");
    }
}

#[test]
fn a_multiplier_of_one_holds_just_the_waves_that_leak_nothing() {
    for seed in 0..500 {
        let (stage, player) = random_level(seed);
        let script = stage.script();
        let mut play = Playthrough::new(&stage, &player, Run::new(&stage, player.dice), &script);
        for wave in story(&stage, &player).waves {
            assert_eq!((play.holds(1.0).unwrap(), play.tally()), (wave.leaks == 0, wave), "seed {seed}");
            play.next_wave().unwrap();
        }
    }
}

#[test]
fn a_fixed_player_repeats_any_players_history() {
    for seed in 0..500 {
        let (stage, player) = random_level(seed);
        let first = story(&stage, &player);
        let copy = Builder::fixed(&stage, &layout_of(&stage, &first.run.history)).with_dice(player.dice);
        assert_eq!(story(&stage, &copy).waves, first.waves, "seed {seed}");
    }
}

#[test]
fn a_kept_playtest_replays_to_the_same_leaks_whatever_was_done_and_undone() {
    let mut history = 0;
    for seed in 0..800 {
        let mut project = random_project(seed);
        project.levels[0].lives = 1_000_000;
        let stage = Arc::new(Stage::new(&project, 0).unwrap());
        let (mut game, mut dice, mut retries) = (Playtest::new(stage.clone()), Dice::new(seed), 0);
        while game.ending().is_none() {
            let (map, spot) = (&stage.level.map, dice.spot());
            let standing = game.world().towers().get(dice.below(12)).map(|tower| tower.at);
            let site = if map.is_open() { map.site_near(spot) } else { Some(map.slots[dice.below(map.slots.len())]) };
            let at = standing.unwrap_or(site.unwrap().into());
            let (heroes, spells) = (stage.compiled.heroes.len(), stage.compiled.spells.len());
            let tower = Placed { kind: TowerKind(dice.below(project.towers.len())), at };
            match dice.below(26) {
                0..8 => _ = game.act(Command::Tower(Action::Build, tower)),
                8..12 => _ = game.act(Command::Tower(Action::Upgrade, tower)),
                12 => _ = game.act(Command::Tower(Action::Sell, tower)),
                13 => _ = game.act(Command::CallWave),
                14 if retries < 2 => {
                    retries += 1;
                    game.retry_wave();
                }
                15 if dice.chance(0.2) => game.skip(),
                16 => game.send_wave(),
                17 => _ = game.act(Command::Rally(tower, spot.into())),
                18 => _ = game.act(Command::Tower(Action::Rally, tower)),
                19 if heroes > 0 => _ = game.act(Command::Move(HeroKind(dice.below(heroes)), spot.into())),
                20 if spells > 0 => _ = game.act(Command::Cast(SpellKind(dice.below(spells)), Some(spot.into()))),
                21 => _ = game.act(Command::Use(Source::Tower(at), None)),
                _ => game.pass(dice.number(0.0, 2.0)),
            }
        }
        let (layout, mut played) = (game.layout(), game.ended().to_vec());
        project.levels[0].player = Player::Fixed(layout.clone());
        assert_eq!(project.validate([0]), Ok(()), "seed {seed}");
        played.sort_by_key(|wave| wave.wave);
        assert_eq!(story(&stage, &Builder::fixed(&stage, &layout)).waves, played, "seed {seed}");
        history += layout.builds.iter().filter(|build| build.time > 0.0).count() + layout.calls.len();
    }
    assert!(history > 400, "only {history} timed builds and calls");
}

#[test]
fn a_replay_ends_on_the_measured_figures_and_scrubs_both_ways() {
    for seed in 0..100 {
        let (stage, player) = random_level(seed);
        let script = stage.script();
        let Story { waves, run, .. } = story(&stage, &player);
        let start = World::new(&stage.compiled, player.dice);
        let mut replay =
            Replay::record(stage.compiled.clone(), script.clone(), start, run.history, None, || false).unwrap();
        assert_eq!(Vec::from_iter(replay.waves.values().map(|record| record.tally)), waves, "seed {seed}");

        let middle = Ticks((waves[0].start + replay.end).0 / 2 + 1);
        let (mut live, mut recent) = (Run::new(&stage, player.dice), Recent::default());
        // A run begins at its first wave, and a replay also shows what came before that.
        World::new(&stage.compiled, player.dice).advance(&stage.compiled, &script, Wake::NEVER, &mut recent);
        while live.world.now() < middle.min(replay.end) {
            live.step(&stage, &player, &script, middle, &mut recent);
        }
        let expected = Scene::of(&stage.compiled, &live.world, &recent);
        for detour in [Ticks::ZERO, Ticks::NEVER, middle - Ticks(3)] {
            replay.scene_at(detour);
            let scene = replay.scene_at(middle);
            assert_eq!((&scene.enemies, &scene.events), (&expected.enemies, &expected.events), "seed {seed}");
        }
    }
}

#[test]
fn a_group_with_a_count_of_0_changes_nothing() {
    let report = |project: &Project| assessed(&Stage::new(project, 0).unwrap()).report.waves;
    for seed in 0..40 {
        let (mut project, mut dice) = (random_project(seed), Dice::new(seed));
        project.levels[0].rolls = 2;
        let before = report(&project);
        for wave in &mut project.levels[0].waves {
            let empty = Group { start: dice.chance(0.5).then_some(5.0), ..Group::new(&dice.below(4).to_string(), 0) };
            wave.groups.insert(dice.below(wave.groups.len() + 1), empty);
        }
        assert_eq!(report(&project), before, "seed {seed}");
    }
}

#[test]
fn a_cancelled_play_stops() {
    let (stage, player) = random_level(1);
    let finished = Run::new(&stage, 0).finish(&stage, &player, &stage.script(), &mut (), &AtomicBool::new(true));
    assert_eq!(finished.err().unwrap().to_string(), "cancelled");
}
