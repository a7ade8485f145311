//! The search and the players spend no more on a level than it can repay.

use serde_json::{Value, json};
use wavewright::unstable::model::Project;
use wavewright::unstable::player::{Builder, Draw, Halt, Judge, Outcome, Play, Run, Simulator, Stage};
use wavewright::unstable::search::{Found, generate};
use wavewright::unstable::sim::{EnemyKind, Script, World};

use crate::support::{merged, stage, straight, ten_slots};

const PLATED: EnemyKind = EnemyKind(1);

fn crowd_level(enemies: Value, level: Value) -> Project {
    let usual = json!({
        "gold": 100, "player": {"kind": "crowd", "size": 15}, "rules": {"whole_pool": false}, "search": {"candidates": 1},
        "map": ten_slots(),
    });
    straight(enemies, json!([{"range": 2.2}]), merged(usual, &level))
}

/// Our simulator, but a plated enemy gets through any real play, however it fares in a search for its load.
struct Deceptive {
    /// What each play is said to have taken.
    shots: u64,
}

struct DeceptivePlay<'a> {
    play: Box<dyn Play + 'a>,
    plated: u32,
    has_leaked: bool,
    shots: u64,
}

impl Judge for Deceptive {
    fn play<'a>(
        &'a self,
        stage: &'a Stage,
        player: &'a Builder,
        from: &Run,
        script: &'a Script,
    ) -> Result<Box<dyn Play + 'a>, Halt> {
        let plated = script[from.world.wave()].squads.iter().filter(|it| it.enemy == PLATED).map(|it| it.count).sum();
        let play = Simulator.play(stage, player, from, script)?;
        Ok(Box::new(DeceptivePlay { play, plated, has_leaked: false, shots: self.shots }))
    }
}

impl Play for DeceptivePlay<'_> {
    fn opening(&self) -> &World {
        self.play.opening()
    }

    fn shots(&self) -> u64 {
        self.shots
    }

    fn outcome(&mut self) -> Result<Outcome, Halt> {
        self.has_leaked = self.plated > 0;
        self.play.outcome().map(|outcome| Outcome { leaks: outcome.leaks.max(self.plated.into()), ..outcome })
    }

    fn holds(&mut self, hp_multiplier: f64) -> Result<bool, Halt> {
        Ok(!self.has_leaked && self.play.holds(hp_multiplier)?)
    }

    fn next_wave(&mut self) -> Result<(), Halt> {
        self.play.next_wave()
    }
}

/// One wave that is to leak, which only plated enemies can make it do.
fn search(shots: u64, seed: u32, budget: Option<u32>) -> Found {
    let enemies = json!([{"hp": 5}, {"id": "plated", "hp": 300}, {"id": "slow", "hp": 5, "speed": 0.5}]);
    let project = crowd_level(enemies, json!({"waves": [{"target": 3}]}));
    let level = stage(&project, "level", |level| (level.search.seed, level.search.budget) = (seed, budget));
    generate(&level, &Deceptive { shots }, &Default::default(), &Default::default()).unwrap()
}

#[test]
fn leaks_are_not_made_of_an_enemy_that_the_crowd_cannot_kill_however_mild_it_seemed() {
    for seed in 1..=6 {
        assert_eq!(search(0, seed, None).lineups[0].count_of(PLATED), 0, "seed {seed}");
    }
}

#[test]
fn long_fights_cut_a_search_short_once_it_has_a_fair_wave_unless_there_is_a_budget() {
    let fights = |shots: u64, budget: Option<u32>| -> u64 {
        let found = (1..=4).map(|seed| search(shots, seed, budget));
        found.inspect(|found| assert_eq!(found.lineups[0].count_of(PLATED), 0)).map(|it| it.report.fights).sum()
    };
    let (usual, long) = (fights(0, None), fights(1_000_000, None));
    assert!(long < usual, "{long} against {usual}");
    assert_eq!(fights(1_000_000, Some(1_000_000)), usual);
    assert_eq!([0, 1_000_000].map(|shots| search(shots, 1, None).candidates[0].out_of_budget), [false, true]);
}

#[test]
fn rehearsing_grows_with_the_length_of_a_fight_and_not_with_its_square() {
    let shots = |speed: f64| {
        let level = json!({
            "building": "any_time", "player": {"kind": "crowd", "size": 3, "skill": 1, "spread": 0},
            "waves": [{"target": 0, "groups": [{"enemy": "e", "count": 1}]}],
        });
        let stage = Stage::new(&crowd_level(json!([{"hp": 100_000, "speed": speed}]), level), 0).unwrap();
        let (player, script) = (&Builder::draw(&stage, &stage.level.player, Draw::Reported)[0], stage.script());
        let mut play = Simulator.play(&stage, player, &Run::new(&stage, player.dice), &script).unwrap();
        assert!(play.outcome().is_ok_and(|outcome| outcome.leaks == 1.0 && !outcome.is_cut_short));
        play.shots() as f64
    };
    let growth = shots(0.025) / shots(0.1);
    assert!((3.0..6.0).contains(&growth), "{growth}");
}
