//! The designer's own game, run headless, as the judge of a fight. `docs/your-game.md` gives the protocol.

mod copy;
mod trial;

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::formats::export::{Map, Point, Tables, spawns};
use crate::model::{Project, Unit, Units, limits};
use crate::player::Stage;
use crate::sim::{Defence, Fast, FightError, Fighter, Gold, Outcome, Schedule, Ticks};
use copy::Copy;
pub use trial::{Trial, trial};

/// A setting of this computer's. It is never read from a project file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct GameSettings {
    /// A program and its arguments, quoted as in a shell. No shell runs it.
    pub command: String,
    /// Each fight is played with this many seeds, and the results are averaged.
    pub seeds: u32,
    /// Seconds to wait for one answer.
    pub patience: u32,
    /// A crowd is cut to this many simulated players.
    pub players: u32,
}

impl Default for GameSettings {
    fn default() -> Self {
        Self { command: String::new(), seeds: 3, patience: 20, players: 15 }
    }
}

#[derive(Deserialize)]
struct Answer {
    /// Not an integer, since some engines read every number as a float and echo it so.
    id: f64,
    leaks: f64,
    gold: f64,
    lives: Option<f64>,
    duration: Option<f64>,
}

pub struct Game<'a> {
    settings: &'a GameSettings,
    stage: &'a Stage,
    units: Units,
    /// The first line that every copy is sent.
    greeting: String,
    /// There is never more than one copy for each thread.
    idle: Mutex<Vec<Copy>>,
    known: Mutex<HashMap<String, Outcome>>,
    played: AtomicU64,
}

impl<'a> Game<'a> {
    /// Starts one copy, so that a wrong command is known at once.
    pub fn start(settings: &'a GameSettings, project: &Project, stage: &'a Stage) -> Result<Self, FightError> {
        let mut greeting = json!(Tables::of(project));
        (greeting["type"], greeting["protocol"], greeting["level"]) = (json!("level"), json!(1), json!(stage.level.id));
        greeting["map"] = json!(Map::of(&stage.level.map, &project.units));
        let greeting = greeting.to_string();
        let first = Copy::start(&settings.command, &greeting).map_err(FightError)?;
        Ok(Self {
            settings,
            stage,
            units: project.units,
            greeting,
            idle: Mutex::new(vec![first]),
            known: Mutex::default(),
            played: 0.into(),
        })
    }

    /// The fights sent to the game, each seed counted.
    pub fn played(&self) -> u64 {
        self.played.load(Ordering::Relaxed)
    }

    fn play(&self, mut request: serde_json::Value, seed: u32) -> Result<Answer, String> {
        let id = self.played.fetch_add(1, Ordering::Relaxed) + 1;
        (request["id"], request["seed"]) = (json!(id), json!(seed));
        let idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut copy = idle.map_or_else(|| Copy::start(&self.settings.command, &self.greeting), Ok)?;
        let line = copy.ask(request.to_string(), Duration::from_secs(self.settings.patience.into()))?;
        let nonsense =
            |cause: &dyn std::fmt::Display| format!("the game answered {line:.200}, which makes no sense: {cause}");
        let answer: Answer = serde_json::from_str(&line).map_err(|error| nonsense(&error))?;
        let amounts = [answer.gold, answer.lives.unwrap_or(0.0), answer.duration.unwrap_or(0.0)];
        if answer.id != id as f64 {
            return Err(nonsense(&format_args!("the fight's id was {id}")));
        }
        if !(0.0..=limits::WAVE_BODIES as f64).contains(&answer.leaks)
            || amounts.iter().any(|own| !(0.0..=1e9).contains(own))
        {
            return Err(nonsense(&"a number is negative or absurdly large"));
        }
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(copy);
        Ok(answer)
    }
}

impl Fighter for Game<'_> {
    /// The mean over the seeds, with leaks and lives rounded to whole ones.
    fn fight(&self, wave: &Schedule, defence: &Defence, hp_multiplier: f64, _: u64) -> Result<Outcome, FightError> {
        let arena = &self.stage.arena;
        let towers = defence
            .towers()
            .iter()
            .map(|own| json!({"tower": arena[own.kind].id, "at": Point::of(own.at.into(), &self.units)}));
        let (spawns, hp_scale) = (spawns(arena, wave, hp_multiplier, &self.units), wave.hp_scale * hp_multiplier);
        let request =
            json!({"type": "fight", "hp_scale": hp_scale, "spawns": spawns, "towers": Vec::from_iter(towers)});
        let key = request.to_string();
        if let Some(&outcome) = self.known.lock().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return Ok(outcome);
        }
        let answers = (1..=self.settings.seeds.max(1)).into_par_iter().map(|seed| self.play(request.clone(), seed));
        let answers = answers.collect::<Result<Vec<_>, _>>().map_err(FightError)?;
        let mean = |part: fn(&Answer) -> Option<f64>| {
            answers.iter().map(part).sum::<Option<f64>>().map(|sum| sum / answers.len() as f64)
        };
        let duration =
            mean(|own| own.duration).map(|own| Ticks::from_seconds(own / self.units.exported(1.0, Unit::Seconds)));
        let outcome = Outcome {
            leaks: mean(|own| Some(own.leaks)).unwrap_or(0.0).round() as u32,
            lives: mean(|own| own.lives.or(Some(own.leaks))).unwrap_or(0.0).round() as u32,
            gold: Gold::from_coins(mean(|own| Some(own.gold)).unwrap_or(0.0)),
            duration: duration.unwrap_or_else(|| Fast(arena).observe(wave, defence, hp_multiplier, &mut ()).duration),
        };
        self.known.lock().unwrap_or_else(PoisonError::into_inner).insert(key, outcome);
        Ok(outcome)
    }
}
