//! Cheap play: skilled players who each keep to one tower family, against one who spreads its gold over several.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use crate::player::{Builder, Halt, Judge, Run, Stage};
use crate::search::evolve::compared_families;
use crate::seed::{self, Purpose};
use crate::sim::{Script, TowerKind, load_near};

/// A family leads a wave by one step for each of these multiples of the mix's HP limit that it still holds.
const LEADS: [f64; 3] = [1.2, 1.5, 2.0];
/// One that has lost this share of the level's lives more than the mix is no way to win, and drops out.
const DROPS_OUT: f64 = 0.1;

#[derive(Clone)]
struct Rival {
    player: Builder,
    /// As the wave starts, with all that it builds before it knows the wave.
    run: Run,
}

/// As one wave starts.
#[derive(Clone, Default)]
pub struct Rivals {
    /// `None` where the rule is off, or there is nothing to mix.
    mix: Option<Rival>,
    specialists: Vec<(TowerKind, Rival)>,
}

#[derive(Clone, Copy)]
pub struct Lead {
    pub family: TowerKind,
    /// At least 1.
    pub steps: usize,
}

impl Rivals {
    pub fn new(stage: &Stage) -> Self {
        let families = compared_families(stage);
        if families.len() < 2 {
            return Self::default();
        }
        let seed = seed::derive(0, Purpose::Specialist, &[]);
        let rival = |player: Builder| Rival::ready(stage, Run::new(stage, player.dice), player, &Script::default());
        let specialist = |family| (family, rival(Builder::keeping_to(Some(family), seed)));
        Self {
            mix: Some(rival(Builder::keeping_to(None, seed))),
            specialists: families.into_par_iter().map(specialist).collect(),
        }
    }

    /// The family that holds the starting wave much better than the mix, if one does.
    pub fn lead(&self, stage: &Stage, judge: &dyn Judge, script: &Script) -> Result<Option<Lead>, Halt> {
        let Some(mix) = self.mix.as_ref().filter(|_| !self.specialists.is_empty()) else { return Ok(None) };
        let idle = Builder::planned(Vec::new());
        let mut play = judge.play(stage, &idle, &mix.run, script)?;
        let load = load_near(0.7, |multiplier| play.holds(multiplier))?;
        let mut lead = None::<Lead>;
        for (family, rival) in self.specialists.iter().filter(|_| load > 0.0) {
            let (mut play, mut steps) =
                (judge.play(stage, &idle, &rival.run, script)?, lead.map_or(0, |own| own.steps));
            while steps < LEADS.len() && play.holds(LEADS[steps] / load)? {
                steps += 1;
                lead = Some(Lead { family: *family, steps });
            }
        }
        Ok(lead)
    }

    /// As the next wave starts.
    pub fn after(&self, stage: &Stage, script: &Script) -> Self {
        let Some(mix) = self.mix.as_ref().filter(|_| !self.specialists.is_empty()) else { return Self::default() };
        let mix = mix.after(stage, script);
        let most_lost = mix.run.world.lives_lost() as f64 + DROPS_OUT * f64::from(stage.level.lives);
        let specialists = self.specialists.par_iter().map(|(family, rival)| (*family, rival.after(stage, script)));
        let specialists = specialists.filter(|own| own.1.run.world.lives_lost() as f64 <= most_lost).collect();
        Self { mix: Some(mix), specialists }
    }

    /// The family that leads the most waves and lasts to the end of the level, and those waves, if they are more than `few`.
    pub fn worst_leader(
        stage: &Stage,
        judge: &dyn Judge,
        script: &Script,
        few: usize,
        cancel: &AtomicBool,
    ) -> Result<Option<(TowerKind, Vec<usize>)>, Halt> {
        let mut left = script.0.iter().filter(|wave| !wave.spawns.is_empty()).count();
        let (mut rivals, mut led) =
            (if left > few { Self::new(stage) } else { Self::default() }, BTreeMap::<_, Vec<_>>::new());
        for (wave, schedule) in script.0.iter().enumerate() {
            Halt::if_set(cancel)?;
            if rivals.specialists.iter().all(|(family, _)| led.get(family).map_or(0, Vec::len) + left <= few) {
                return Ok(None);
            }
            if let Some(lead) = rivals.lead(stage, judge, script)? {
                led.entry(lead.family).or_default().push(wave);
            }
            left -= usize::from(!schedule.spawns.is_empty());
            rivals = rivals.after(stage, script);
        }
        let lasting = rivals.specialists.iter().filter_map(|(family, _)| led.remove_entry(family));
        Ok(lasting.max_by_key(|(_, waves)| waves.len()).filter(|(_, waves)| waves.len() > few))
    }
}

impl Rival {
    /// `sent` are the waves before the one that is starting.
    fn ready(stage: &Stage, mut run: Run, player: Builder, sent: &Script) -> Self {
        if !run.world.is_over() {
            run.take_turn(stage, &player, sent);
        }
        Self { player, run }
    }

    fn after(&self, stage: &Stage, script: &Script) -> Self {
        let (mut run, sent) = (self.run.clone(), Script(script.0[..=self.run.world.wave()].to_vec()));
        run.go_to_next_wave(stage, &self.player, script);
        Self::ready(stage, run, self.player.clone(), &sent)
    }
}
