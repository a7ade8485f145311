//! The line to a game: it shares requests among the copies, checks the answers, and averages them over seeds.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use super::copy::Copy;
use super::error::Nonsense;
use super::{GameError, GameSettings, Protocol};
use crate::formats::export::{Clock, Forces, Map, Tables};
use crate::model::{Project, Unit, Units, limits};
use crate::player::{Builder, Outcome, Stage};
use crate::sim::{Gold, Ticks};

/// What a game says of one wave, or the mean of that.
#[derive(Clone, Copy, Deserialize)]
pub struct Answer {
    pub leaks: f64,
    pub gold: f64,
    pub lives: Option<f64>,
    /// In the export's unit of time.
    pub duration: Option<f64>,
}

#[derive(Deserialize)]
struct Envelope {
    /// Not an integer, since some engines read every number as a float and echo it so.
    id: f64,
}

#[derive(Deserialize)]
struct LevelAnswer {
    waves: Vec<Answer>,
}

pub struct Line<'a> {
    settings: &'a GameSettings,
    pub units: Units,
    /// How many seeds each player's answers are averaged over, from its dice on.
    seeds_each: u32,
    /// The first line that every copy is sent.
    greeting: String,
    /// There is never more than one copy for each thread.
    idle: Mutex<Vec<Copy>>,
    /// By a hash of the request and the seeds.
    known: Mutex<HashMap<u64, Vec<Answer>>>,
    requests: AtomicU64,
    fights: AtomicU64,
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Line<'a> {
    /// Starts one copy, so that a wrong command is known at once.
    pub fn open(
        settings: &'a GameSettings,
        project: &Project,
        stage: &Stage,
        seeds_each: u32,
    ) -> Result<Self, GameError> {
        let (level, units) = (&stage.level, project.units);
        let mut greeting = json!(Tables::of(project));
        greeting["type"] = json!("level");
        greeting["protocol"] = json!(settings.protocol as u32);
        greeting["level"] = json!(level.id);
        greeting["map"] = json!(Map::of(&level.map, &units));
        if settings.protocol == Protocol::Levels {
            greeting["gold"] = json!(level.gold);
            greeting["income"] = json!(units.exported(level.income, Unit::GoldPerSecond));
            let parts = [json!(Clock::of(stage, &units)), json!(Forces::of(level, &units))];
            for (key, value) in parts.iter().filter_map(Value::as_object).flatten() {
                greeting[key] = value.clone();
            }
        }
        let greeting = greeting.to_string();
        let idle = Mutex::new(vec![Copy::start(settings, &greeting)?]);
        Ok(Self {
            settings,
            units,
            seeds_each,
            greeting,
            idle,
            known: Mutex::default(),
            requests: 0.into(),
            fights: 0.into(),
        })
    }

    /// The waves that the game has played, each seed counted.
    pub fn fights(&self) -> u64 {
        self.fights.load(Ordering::Relaxed)
    }

    /// The mean answer for each of the request's `waves`, over the seeds that this player plays with.
    pub fn ask(&self, request: &Value, waves: usize, player: &Builder) -> Result<Vec<Answer>, GameError> {
        let first = player.dice as u32;
        let seeds = first..first + self.seeds_each;
        let mut hasher = DefaultHasher::new();
        (request.to_string(), &seeds).hash(&mut hasher);
        if let Some(known) = lock(&self.known).get(&hasher.finish()) {
            return Ok(known.clone());
        }
        let plays = seeds.into_par_iter().map(|seed| self.play(request.clone(), seed, waves));
        let plays = plays.collect::<Result<Vec<_>, _>>()?;
        let means = (0..waves).map(|wave| {
            let mean = |part: fn(&Answer) -> Option<f64>| {
                plays.iter().map(|play| part(&play[wave])).sum::<Option<f64>>().map(|sum| sum / plays.len() as f64)
            };
            Answer {
                leaks: mean(|own| Some(own.leaks)).unwrap_or(0.0),
                gold: mean(|own| Some(own.gold)).unwrap_or(0.0),
                lives: mean(|own| own.lives.or(Some(own.leaks))),
                duration: mean(|own| own.duration),
            }
        });
        Ok(lock(&self.known).entry(hasher.finish()).or_insert_with(|| means.collect()).clone())
    }

    fn play(&self, mut request: Value, seed: u32, waves: usize) -> Result<Vec<Answer>, GameError> {
        let id = self.requests.fetch_add(1, Ordering::Relaxed) + 1;
        self.fights.fetch_add(waves as u64, Ordering::Relaxed);
        request["id"] = json!(id);
        request["seed"] = json!(seed);
        let idle = lock(&self.idle).pop();
        let mut copy = idle.map_or_else(|| Copy::start(self.settings, &self.greeting), Ok)?;
        let line = copy.ask(request.to_string(), Duration::from_secs(self.settings.patience.into()))?;
        let answers = self.read(&line, id, waves).map_err(|cause| GameError::Nonsense { line, cause })?;
        lock(&self.idle).push(copy);
        Ok(answers)
    }

    fn read(&self, line: &str, id: u64, sent: usize) -> Result<Vec<Answer>, Nonsense> {
        let protocol = self.settings.protocol;
        let unreadable = |cause| Nonsense::Unreadable { protocol: protocol as u32, cause };
        let (what, answers) = match protocol {
            Protocol::Fights => ("fight", vec![serde_json::from_str(line).map_err(unreadable)?]),
            Protocol::Levels => ("play", serde_json::from_str::<LevelAnswer>(line).map_err(unreadable)?.waves),
        };
        let is_sane = |own: &Answer| {
            let amounts = [own.gold, own.lives.unwrap_or(0.0), own.duration.unwrap_or(0.0)];
            (0.0..=limits::WAVE_BODIES as f64).contains(&own.leaks)
                && amounts.iter().all(|own| (0.0..=1e9).contains(own))
        };
        if serde_json::from_str::<Envelope>(line).map_err(unreadable)?.id != id as f64 {
            Err(Nonsense::WrongId { what, id })
        } else if answers.len() != sent {
            Err(Nonsense::WrongLength { given: answers.len(), sent })
        } else if !answers.iter().all(is_sane) {
            Err(Nonsense::OutOfBounds)
        } else {
            Ok(answers)
        }
    }
}

impl Answer {
    /// `ours` stands in for a duration that the game left out.
    pub fn outcome(self, units: &Units, ours: impl FnOnce() -> Ticks) -> Outcome {
        let duration = self.duration.map(|own| Ticks::from_seconds(own / units.exported(1.0, Unit::Seconds)));
        Outcome {
            leaks: self.leaks,
            lives: self.lives.unwrap_or(self.leaks),
            gold: Gold::from_coins(self.gold),
            duration: duration.unwrap_or_else(ours),
        }
    }
}
