//! A list of towers to get, in order, each as soon as there is gold for it.

use crate::model::Action;
use crate::player::run::Run;
use crate::player::stage::Stage;
use crate::sim::{Command, Gold, Placed, Point, RecordedCommand, Refusal, Ticks, Wake};

/// That a site should hold a tower. It is built, upgraded to, or put in the place of another, as the case may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub tower: Placed,
    /// It waits for this wave, counted from 0.
    pub wave: usize,
    pub rally: Option<Point>,
}

impl From<Placed> for Step {
    fn from(tower: Placed) -> Self {
        Self { tower, wave: 0, rally: None }
    }
}

impl Step {
    /// The steps that lead to the same towers as these commands.
    pub fn from_history(history: &[RecordedCommand]) -> Vec<Self> {
        let steps = history.iter().filter_map(|recorded| match recorded.command {
            Command::Tower(Action::Build | Action::Upgrade, tower) => Some(tower.into()),
            Command::Rally(tower, to) => Some(Self { rally: Some(to), ..tower.into() }),
            _ => None,
        });
        steps.collect()
    }
}

/// Takes steps from `run.cursor` on. One that is refused for good is skipped.
pub fn follow(steps: &[Step], stage: &Stage, run: &mut Run) -> Wake {
    while let Some(step) = steps.get(run.cursor).filter(|step| step.wave <= run.world.wave()) {
        if !run.world.may_build(&stage.compiled) {
            break;
        }
        if let Some(wake) = work_towards(stage, run, step.tower, Gold::ZERO) {
            return stage.if_building_goes_on(wake);
        }
        if let Some(to) = step.rally {
            // It is refused if the site has come to hold another tower.
            let _ = run.order(stage, Command::Rally(step.tower, to));
        }
        run.cursor += 1;
    }
    Wake::NEVER
}

/// Buys what it can of a tower without touching `kept`. Says when to go on, unless it stands or never will.
pub fn work_towards(stage: &Stage, run: &mut Run, tower: Placed, kept: Gold) -> Option<Wake> {
    let (compiled, standing) = (&stage.compiled, run.world.tower_at(tower.at));
    if standing.is_some_and(|own| compiled.leads_to(tower.kind, own)) {
        return None;
    }
    let steps = compiled.steps_to(standing, tower);
    for (index, &(action, own)) in steps.iter().enumerate() {
        // A sale waits until the gap can be filled at once.
        let needed =
            kept + run.world.cost_of(compiled, if action == Action::Sell { &steps } else { &steps[index..=index] });
        if needed > run.world.gold() {
            return Some(Wake::with_gold(needed));
        }
        if action == Action::Sell && run.world.check_ground(compiled, tower).is_err() {
            return None;
        }
        if let Err(refusal) = run.order(stage, Command::Tower(action, own)) {
            return Refusal::is_passing(refusal).then(|| Wake::at(run.world.now() + Ticks::from_seconds(0.5)));
        }
    }
    None
}
