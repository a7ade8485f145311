//! One simulated player of a crowd, and what it does in its turn.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};

use super::character::{Character, Habit, Preference};
use super::fitted::habits::Habits;
use super::rehearsal::{FORESIGHT, REHEARSES_FROM, Rehearsal};
use super::shopping::Shopper;
use super::taste::Taste;
use crate::model::{BuildTime, Crowd};
use crate::player::run::{Decider, Run};
use crate::player::stage::Stage;
use crate::player::tactics::Tactician;
use crate::seed::Rng;
use crate::sim::{Command, Script, Ticks, Wake};

/// A careless player has this share of the skill that was dealt to it, and misses this share of the waves.
const CARELESS_SKILL: f64 = 0.3;
const DISTRACTION: f64 = 0.25;

pub struct Member {
    pub character: Character,
    tactician: Tactician,
    /// Those of a fitted taste.
    habits: Option<Arc<Habits>>,
}

impl Member {
    /// Skills and tastes are dealt out evenly rather than at random, so that two draws differ as little as they can.
    pub fn draw(stage: &Stage, crowd: &Crowd, size: usize, seed: u64) -> Vec<Self> {
        const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
        let mut rng = Rng::seed_from_u64(seed);
        let first_taste: f64 = rng.random();
        let fitted = crowd.taste.as_ref().filter(|_| stage.compiled.maze.is_none());
        let habits = fitted.map(|taste| Arc::new(Habits::new(stage, taste)));
        let members = (0..size).map(|index| {
            let rank = (index as f64 + rng.random::<f64>()) / size as f64;
            let skill = (crowd.skill + crowd.spread * (2.0 * rank - 1.0)).clamp(0.0, 1.0);
            let taste =
                fitted.map_or(Taste::at((first_taste + index as f64 * GOLDEN_RATIO).fract()), |_| Taste::Fitted);
            let skill = if taste == Taste::Careless { skill * CARELESS_SKILL } else { skill };
            Self::new(Character { skill, taste, preference: Preference::None, seed: rng.random() }, habits.clone())
        });
        members.collect()
    }

    pub fn skilled(taste: Taste, preference: Preference, seed: u64) -> Self {
        Self::new(Character { skill: 1.0, taste, preference, seed }, None)
    }

    /// The same player, if it thought of no enemy before meeting it. That leaves no room for a fitted taste.
    pub fn unprepared(&self) -> Self {
        Self::new(Character { preference: Preference::Unprepared, ..self.character }, None)
    }

    fn new(character: Character, habits: Option<Arc<Habits>>) -> Self {
        Self { tactician: Tactician { skill: character.skill, seed: character.seed }, character, habits }
    }

    /// One that is held to a preference is there to show what that is worth, and keeps to it.
    pub fn rehearses(&self) -> bool {
        let Character { skill, preference, .. } = self.character;
        skill >= REHEARSES_FROM && preference == Preference::None && self.habits.is_none()
    }

    /// Says when it would look again.
    fn build(&self, stage: &Stage, run: &mut Run, script: &Script) -> Wake {
        let (character, now) = (&self.character, run.world.now());
        if let Some(habits) = &self.habits {
            return habits.buy(character, stage, run, &script[run.world.wave()].squads);
        }
        // With nothing to go by, one that does not prepare would open against the whole pool.
        let is_shown = character.preference == Preference::Unprepared && run.world.wave() == 0;
        let seen_until = match (character.looks_ahead() || is_shown, stage.level.building) {
            (false, _) => now - Ticks::ONE,
            (true, BuildTime::AnyTime) => now + FORESIGHT,
            (true, BuildTime::Breaks) => Ticks::NEVER,
        };
        run.memory.sightings.look(&stage.compiled, &run.world, script, seen_until);
        let is_careless = character.taste == Taste::Careless && run.world.wave() > 0;
        if is_careless && character.is_inclined(Habit::Distraction, &run.world, DISTRACTION) {
            return Wake::NEVER;
        }
        let rehearses = self.rehearses() && !run.memory.is_hasty;
        if rehearses && (run.world.is_wave_starting() || now >= run.memory.rehearses_at) {
            let rehearsal = Rehearsal { stage, character, player: self, shots: 0.into() };
            rehearsal.hold(run, script);
            run.memory.shots_imagined += rehearsal.shots.get();
        }
        let wake = Shopper::new(stage, character, run).shop(run);
        if rehearses { wake.or(Wake::at(run.memory.rehearses_at)) } else { wake }
    }
}

impl Decider for Member {
    /// As a wave starts it acts at once. At other times it notices first, and acts when it gets round to it.
    fn act(&self, stage: &Stage, run: &mut Run, script: &Script) -> Wake {
        let (character, now) = (&self.character, run.world.now());
        if !run.world.is_wave_starting() {
            let moment = *run.memory.reacts_at.get_or_insert(now + character.reaction());
            if moment > now {
                return Wake::at(moment);
            }
        }
        run.memory.reacts_at = None;
        let is_field_clear = run.world.under_way().next().is_none();
        let waits_to_see = is_field_clear && self.habits.is_none() && character.looks_ahead();
        let may_build = run.world.may_build(&stage.compiled) && !waits_to_see;
        let wake = if may_build { self.build(stage, run, script) } else { Wake::NEVER };
        run.rally(stage, &self.tactician, |_| false);

        let calling_pays = stage.level.early_bonus.is_some_and(|bonus| bonus > stage.level.income);
        if is_field_clear && calling_pays && character.is_inclined(Habit::Calling, &run.world, character.skill.powi(2))
        {
            // It is refused only if no wave is left to call.
            let _ = run.order(stage, Command::CallWave);
        }
        stage.if_building_goes_on(wake.or(Wake::on_losing_a_tower(&run.world)))
    }

    fn tactician(&self, stage: &Stage) -> Option<&Tactician> {
        stage.has_orders.then_some(&self.tactician)
    }

    fn looks_ahead(&self) -> bool {
        self.habits.as_ref().map_or(self.character.looks_ahead(), |habits| habits.look_ahead())
    }
}
