//! Small levels, played by both engines, for results that are worked out by hand.
//!
//! Ticks count from the first wave's start. An unslowed `e` is at x = tick / 60, so a tower at [5, 0] sees it from tick
//! 240 to 360.

use serde_json::{Value, json};
use wavewright::unstable::model::Project;
use wavewright::unstable::player::{Builder, Draw, Run, Stage};
use wavewright::unstable::sim::{Event, Tally, Ticks, World};

use crate::support::{Story, merged, straight, tell};

pub struct Fight {
    /// The first wave.
    pub outcome: Tally,
    pub story: Story,
}

impl Fight {
    /// The level's player plays it, and both engines must tell the same story.
    pub fn of(project: &Project) -> Self {
        let stage = Stage::new(project, 0).unwrap();
        let player = &Builder::draw(&stage, &stage.level.player, Draw::Reported)[0];
        let world = World::new(&stage.compiled, player.dice);
        let [story, oracle] = [world.clone(), world.running_every_tick()]
            .map(|world| tell(&stage, player, Run::in_world(&stage, world), || Ticks::NEVER));
        story.assert_is(&oracle, 0);
        Self { outcome: story.waves[0], story }
    }

    pub fn tick(&self, tick: Ticks) -> i64 {
        (tick - self.outcome.start).0
    }

    pub fn events(&self) -> impl Iterator<Item = (i64, Event)> {
        self.story.events.iter().map(|&(tick, event)| (self.tick(tick), event))
    }

    /// Tick, enemy and damage. Enemies count from 0 in each wave.
    pub fn hits(&self) -> Vec<(i64, usize, f64)> {
        let hits = self.events().filter_map(|(tick, event)| match event {
            Event::Hit { body, damage, .. } => Some((tick, body.number as usize, damage.points())),
            _ => None,
        });
        hits.collect()
    }

    pub fn ticks_of(&self, is_wanted: impl Fn(&Event) -> bool) -> Vec<i64> {
        self.events().filter(|(_, event)| is_wanted(event)).map(|(tick, _)| tick).collect()
    }

    pub fn damages(&self) -> Vec<f64> {
        self.hits().into_iter().map(|(.., damage)| damage).collect()
    }

    pub fn shots(&self) -> Vec<i64> {
        self.events().filter(|own| matches!(own.1, Event::Fired { .. })).map(|own| own.0).collect()
    }

    /// The first wave's leaks and gold, and the tick at which it ended.
    pub fn end(&self) -> (u32, f64, i64) {
        (self.outcome.leaks, self.outcome.gold.coins(), self.tick(self.outcome.end))
    }
}

/// The level, in which each tower of the table is built once, at [x, 0].
pub fn defended(enemies: Value, towers: Value, xs: &[f64], level: Value) -> Project {
    let builds = towers
        .as_array()
        .unwrap()
        .iter()
        .zip(xs)
        .map(|(tower, x)| json!({"tower": tower.get("id").unwrap_or(&json!("t")), "at": [x, 0], "wave": 1}));
    let player = json!({"player": {"kind": "fixed", "builds": Vec::from_iter(builds)}});
    straight(enemies, towers, merged(player, &level))
}

pub fn fight_in(enemies: Value, towers: Value, xs: &[f64], level: Value) -> Fight {
    Fight::of(&defended(enemies, towers, xs, level))
}

pub fn fight(enemies: Value, towers: Value, xs: &[f64], groups: Value) -> Fight {
    fight_in(enemies, towers, xs, json!({"waves": [{"target": 0, "groups": groups}]}))
}

pub fn duel(enemy: Value, tower: Value) -> Fight {
    fight(json!([enemy]), json!([tower]), &[5.0], file(1, 1.0))
}

pub fn file(count: u32, spacing: f64) -> Value {
    json!([{"enemy": "e", "count": count, "spacing": spacing}])
}
