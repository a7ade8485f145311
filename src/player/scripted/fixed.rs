//! The designer's own layout, or a recorded playtest.

use std::collections::HashMap;

use crate::model::{Action, Build, Call, Layout, Order, OrderKind};
use crate::player::run::Run;
use crate::player::stage::Stage;
use crate::player::tactics::Tactician;
use crate::sim::{Command, HeroKind, Placed, Point, RecordedCommand, Refusal, Source, SpellKind, Ticks, Wake, World};

struct Step {
    /// Counted from 0.
    wave: usize,
    after: Ticks,
    command: Command,
}

#[derive(Default)]
pub struct Fixed {
    builds: Vec<Step>,
    orders: Vec<Step>,
    /// By wave, counted from 0: how early it is called.
    calls: HashMap<usize, Ticks>,
    /// Whose orders it borrows, and the sites whose rally points are not left to that.
    pub tactician: Option<Tactician>,
    rallied: Vec<Point>,
    /// As the designer wrote it.
    pub layout: Layout,
}

impl Fixed {
    pub fn new(stage: &Stage, layout: &Layout) -> Self {
        let builds = layout.builds.iter().flat_map(|build| {
            let tower = Placed { kind: stage.compiled.tower_kind(&build.tower), at: build.at.into() };
            let rally = build.rally.map(|to| Command::Rally(tower, to.into()));
            let action =
                (build.action != Action::Rally || rally.is_none()).then_some(Command::Tower(build.action, tower));
            action.into_iter().chain(rally).map(|command| Step::new(build.wave, build.time, command))
        });
        let order = |order: &Order| Some(Step::new(order.wave, order.time, command_of(stage, order)?));
        let orders = layout.orders.iter().filter_map(order).collect();
        let calls = layout.calls.iter().map(|call| (call.wave as usize - 1, Ticks::from_seconds(call.early)));
        Self {
            builds: builds.collect(),
            orders,
            calls: calls.collect(),
            tactician: layout.borrowed_orders.map(|skill| Tactician { skill, seed: 0 }),
            rallied: layout.rallied_sites().map(Point::from).collect(),
            layout: layout.clone(),
        }
    }

    pub fn act(&self, stage: &Stage, run: &mut Run) -> Wake {
        let for_builds = if run.world.may_build(&stage.compiled) { self.build(stage, run) } else { Wake::NEVER };
        stage.if_building_goes_on(for_builds).or(self.command(stage, run, |site| self.rallied.contains(&site)))
    }

    /// All of a turn but its builds. Borrowed orders leave a site that `is_rallied` alone.
    pub fn command(&self, stage: &Stage, run: &mut Run, is_rallied: impl Fn(Point) -> bool) -> Wake {
        if let Some(tactician) = &self.tactician {
            run.rally(stage, tactician, is_rallied);
        }
        self.give_orders(stage, run).or(self.call(stage, run))
    }

    /// A build that must wait for its time, for gold or for a maze to allow it holds up the rest. Any other that is
    /// refused is skipped.
    fn build(&self, stage: &Stage, run: &mut Run) -> Wake {
        while let Some(step) = self.builds.get(run.cursor) {
            if step.due(&run.world) > run.world.now() {
                return Wake::at(step.due(&run.world));
            }
            match (run.order(stage, step.command), step.command) {
                (Err(Refusal::TooDear), Command::Tower(_, tower)) => {
                    return Wake::with_gold(run.world.price(&stage.compiled, tower));
                }
                (Err(Refusal::ClosesRoute), _) => return Wake::on_losing_a_tower(&run.world),
                (Err(refusal), _) if refusal.is_passing() => return Wake::at(run.world.now() + Ticks::ONE),
                _ => run.cursor += 1,
            }
        }
        Wake::NEVER
    }

    /// One that is refused is skipped.
    fn give_orders(&self, stage: &Stage, run: &mut Run) -> Wake {
        while let Some(step) = self.orders.get(run.orders_given) {
            if step.due(&run.world) > run.world.now() {
                return Wake::at(step.due(&run.world));
            }
            let _ = run.order(stage, step.command);
            run.orders_given += 1;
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
        let Some((from, due)) = world.callable_from(&stage.compiled).zip(world.next_start()) else {
            return Wake::NEVER;
        };
        let moment = from.max(due - early);
        if moment > world.now() {
            return Wake::at(moment);
        }
        // It is refused only if the wave is due anyway.
        let _ = run.order(stage, Command::CallWave);
        Wake::NEVER
    }
}

impl Step {
    /// `wave` is counted from 1, and `time` is in seconds.
    fn new(wave: u32, time: f64, command: Command) -> Self {
        Self { wave: wave as usize - 1, after: Ticks::from_seconds(time), command }
    }

    fn due(&self, world: &World) -> Ticks {
        if self.after < Ticks::ZERO && self.wave == world.waves_started() {
            return world.next_start().map_or(Ticks::NEVER, |start| start + self.after);
        }
        let has_ended = if self.wave < world.waves_started() { Ticks::ZERO } else { Ticks::NEVER };
        world.tally(self.wave).map_or(has_ended, |wave| wave.start + self.after)
    }
}

fn command_of(stage: &Stage, order: &Order) -> Option<Command> {
    let (level, at) = (&stage.level, order.at.map(Into::into));
    let hero = level.heroes.iter().position(|hero| hero.id.0 == order.id).map(HeroKind);
    let spell = level.all_spells().position(|(spell, _)| spell.id.0 == order.id).map(SpellKind);
    Some(match order.action {
        OrderKind::Move => Command::Move(hero?, at?),
        OrderKind::Cast => Command::Cast(spell?, at),
        OrderKind::Use => {
            Command::Use(at.map(Source::Tower).or(hero.map(Source::Hero)).or(spell.map(Source::Spell))?, None)
        }
    })
}

/// The layout with which a fixed player does these commands again.
pub fn layout_of(stage: &Stage, history: &[RecordedCommand]) -> Layout {
    let (compiled, mut layout) = (&stage.compiled, Layout::default());
    for recorded in history {
        let (wave, time) = (recorded.wave as u32 + 1, recorded.offset.short_seconds());
        let build = |action, tower: Placed| Build {
            time,
            action,
            ..Build::new(compiled[tower.kind].id.clone(), tower.at.into(), wave)
        };
        let order = |action, id: &str, at: Option<Point>| Order {
            action,
            id: id.to_owned(),
            at: at.map(Into::into),
            wave,
            time,
        };
        match recorded.command {
            Command::CallWave => layout.calls.push(Call { wave, early: time }),
            Command::Tower(action, tower) => layout.builds.push(build(action, tower)),
            Command::Rally(tower, to) => {
                layout.builds.push(Build { rally: Some(to.into()), ..build(Action::Rally, tower) })
            }
            Command::Move(hero, to) => {
                layout.orders.push(order(OrderKind::Move, &stage.level.heroes[hero.0].id.0, Some(to)))
            }
            Command::Cast(spell, at) => {
                layout.orders.push(order(OrderKind::Cast, &compiled[compiled[spell].weapon].id.0, at))
            }
            Command::Use(source, tower) => layout.orders.push(match source {
                Source::Tower(site) => order(OrderKind::Use, tower.map_or("", |kind| &compiled[kind].id.0), Some(site)),
                Source::Hero(hero) => order(OrderKind::Use, &stage.level.heroes[hero.0].id.0, None),
                Source::Spell(spell) => order(OrderKind::Use, &compiled[compiled[spell].weapon].id.0, None),
            }),
        }
    }
    layout
}
