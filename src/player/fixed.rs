//! The designer's own layout, or a recorded playtest.

use std::collections::HashMap;

use super::{Run, Stage};
use crate::model::{Action, Build, Call};
use crate::sim::{Arena, Command, Deed, Placed, Refusal, Ticks, Wake, World};

struct Order {
    /// Counted from 0.
    wave: usize,
    after: Ticks,
    action: Action,
    tower: Placed,
}

pub struct Fixed {
    orders: Vec<Order>,
    /// By wave, counted from 0: how early it is called.
    calls: HashMap<usize, Ticks>,
    /// As the designer wrote them.
    pub written: (Vec<Build>, Vec<Call>),
}

impl Fixed {
    pub fn new(stage: &Stage, builds: &[Build], calls: &[Call]) -> Self {
        let order = |build: &Build| Order {
            wave: build.wave as usize - 1,
            after: Ticks::from_seconds(build.time),
            action: build.action,
            tower: Placed { kind: stage.arena.tower_kind(&build.tower), at: build.at.into() },
        };
        Self {
            orders: builds.iter().map(order).collect(),
            calls: calls.iter().map(|call| (call.wave as usize - 1, Ticks::from_seconds(call.early))).collect(),
            written: (builds.to_vec(), calls.to_vec()),
        }
    }

    pub fn act(&self, stage: &Stage, run: &mut Run) -> Wake {
        let for_builds = if run.world.may_build(&stage.arena) { self.build(stage, run) } else { Wake::NEVER };
        stage.if_building_goes_on(for_builds).or(self.call(stage, run))
    }

    /// An order that must wait for its time or for gold holds up the rest. One that can never happen is skipped.
    fn build(&self, stage: &Stage, run: &mut Run) -> Wake {
        while let Some(order) = self.orders.get(run.cursor) {
            if order.due(&run.world) > run.world.now() {
                return Wake::at(order.due(&run.world));
            }
            if run.order(stage, Command::Tower(order.action, order.tower)) == Err(Refusal::TooDear) {
                return Wake::with_gold(stage.arena[order.tower.kind].cost);
            }
            run.cursor += 1;
        }
        Wake::NEVER
    }

    fn call(&self, stage: &Stage, run: &mut Run) -> Wake {
        let world = &run.world;
        let Some(&early) = self.calls.get(&world.waves_started()) else { return Wake::NEVER };
        // When the next wave is due is not known until this one has started.
        if world.is_wave_starting() {
            return Wake::at(world.now());
        }
        let Some((from, due)) = world.callable_from(&stage.arena).zip(world.next_start()) else { return Wake::NEVER };
        let moment = from.max(due - early);
        if moment > world.now() {
            return Wake::at(moment);
        }
        // It is refused only if the wave is due anyway.
        let _ = run.order(stage, Command::CallWave);
        Wake::NEVER
    }
}

impl Order {
    fn due(&self, world: &World) -> Ticks {
        let has_ended = if self.wave < world.waves_started() { Ticks::ZERO } else { Ticks::NEVER };
        world.tally(self.wave).map_or(has_ended, |wave| wave.start + self.after)
    }
}

/// The builds and calls with which a fixed player does these deeds again.
pub fn orders_of(arena: &Arena, deeds: &[Deed]) -> (Vec<Build>, Vec<Call>) {
    let (mut builds, mut calls) = (Vec::new(), Vec::new());
    for deed in deeds {
        let wave = deed.wave as u32 + 1;
        let seconds = deed.offset.short_seconds();
        match deed.command {
            Command::CallWave => calls.push(Call { wave, early: seconds }),
            Command::Tower(action, Placed { kind, at }) => {
                builds.push(Build { tower: arena[kind].id.clone(), at: at.into(), wave, time: seconds, action });
            }
        }
    }
    (builds, calls)
}
