//! Our simulator as the judge.

use std::collections::VecDeque;
use std::sync::Arc;

use super::judge::{Judge, Outcome, Play};
use crate::player::builder::Builder;
use crate::player::halt::Halt;
use crate::player::run::{Decider, Run};
use crate::player::stage::Stage;
use crate::sim::{Gold, RecordedCommand, Rerun, Script, Stop, Tally, Ticks, Wake, World};

/// How much further the real play is taken at a time, when a multiplied wave outlasts what is known of it.
const STRIDE: Ticks = Ticks(240);
const MOST_MULTIPLIER: f64 = 16.0;

pub struct Simulator;

impl Judge for Simulator {
    fn play<'a>(
        &'a self,
        stage: &'a Stage,
        player: &'a Builder,
        from: &Run,
        script: &'a Script,
    ) -> Result<Box<dyn Play + 'a>, Halt> {
        Ok(Box::new(Playthrough::new(stage, player, from.clone(), script)))
    }
}

/// One run that goes ahead, and leaves a copy of its world at the start of each wave for multiplied plays to begin from.
pub struct Playthrough<'a> {
    stage: &'a Stage,
    player: &'a Builder,
    script: &'a Script,
    ahead: Run,
    /// The wave in question, and those after it that have started.
    openings: VecDeque<Opening>,
    /// By wave: what its kills are to pay in all, if not what they pay by our rules.
    payouts: Vec<Gold>,
    /// Those of `ahead` as it was handed over, and those of all multiplied plays.
    shots_before: u64,
    shots_probed: u64,
}

struct Opening {
    /// Before the player acts, and after, if it does.
    before: Arc<Run>,
    after: Option<World>,
    /// How many commands it has given by then.
    commands: usize,
    /// Once the wave has ended.
    tally: Option<Tally>,
}

impl Opening {
    fn world(&self) -> &World {
        self.after.as_ref().unwrap_or(&self.before.world)
    }
}

impl<'a> Playthrough<'a> {
    /// A wave must be starting in `from`.
    pub fn new(stage: &'a Stage, player: &'a Builder, from: Run, script: &'a Script) -> Self {
        let (openings, payouts, shots_before) = (VecDeque::new(), Vec::new(), from.shots());
        let mut own = Self { stage, player, script, ahead: from, openings, payouts, shots_before, shots_probed: 0 };
        own.open_wave();
        own
    }

    pub fn paying(self, payouts: Vec<Gold>) -> Self {
        Self { payouts, ..self }
    }

    /// The run, as far as it has been played.
    pub fn run(&self) -> &Run {
        &self.ahead
    }

    /// The run as this wave starts, before the player has acted. It may not have got that far already.
    pub fn into_run_before(mut self, wave: usize) -> Run {
        while self.ahead.world.waves_started() <= wave && self.step(Ticks::NEVER) != Stop::Over {}
        self.ahead.history.clear();
        self.ahead
    }

    pub fn tally(&mut self) -> Tally {
        loop {
            match self.openings[0].tally {
                Some(tally) => return tally,
                None => self.play_on(Ticks::NEVER),
            }
        }
    }

    fn open_wave(&mut self) {
        let (before, earlier) = (self.ahead.branch().into(), self.ahead.history.len());
        self.ahead.take_turn(self.stage, self.player, self.script);
        let commands = self.ahead.history.len();
        let after = (commands > earlier).then(|| self.ahead.world.clone());
        self.openings.push_back(Opening { before, after, commands, tally: None });
    }

    fn step(&mut self, until: Ticks) -> Stop {
        let stop = self.ahead.step(self.stage, self.player, self.script, until, &mut ());
        if let Stop::WaveEnded(tally) = stop {
            if let Some(&payout) = self.payouts.get(tally.wave) {
                self.ahead.world.correct_gold(payout - tally.gold);
            }
            let place = tally.wave.checked_sub(self.openings[0].world().wave());
            if let Some(opening) = place.and_then(|place| self.openings.get_mut(place)) {
                opening.tally = Some(tally);
            }
        }
        stop
    }

    fn play_on(&mut self, until: Ticks) {
        if self.step(until) == Stop::WaveStarted {
            self.open_wave();
        }
    }

    /// The first tick for which it is not yet known what the player does that could bear on this wave.
    fn horizon(&self) -> Ticks {
        let level = &self.stage.level;
        let has_moved_on = self.openings.len() > 1 && !level.waves_overlap();
        let knows_all = self.stage.has_separate_fights || has_moved_on || self.ahead.world.is_over();
        if knows_all { Ticks::NEVER } else { self.ahead.world.now() }
    }

    /// Plays this wave with its HP multiplied, and says whether it is held. Purchases are made as they fell, but a
    /// simulated player gives its `orders` for the fight that it sees.
    fn probe(&mut self, hp_multiplier: f64, stops_at_a_leak: bool, orders: &mut Vec<RecordedCommand>) -> bool {
        let (compiled, tactician) = (&self.stage.compiled, self.player.tactician(self.stage));
        let mut probe = Rerun::new(self.openings[0].world().clone(), self.openings[0].commands);
        let (wave, mut is_a_turn) = (probe.world.wave(), false);
        probe.world.multiply_hp(hp_multiplier.min(MOST_MULTIPLIER));
        loop {
            while self.horizon() <= probe.world.now() {
                let has_ended = self.openings[0].tally.is_some();
                self.play_on(if has_ended { probe.world.now() + STRIDE } else { Ticks::NEVER });
            }
            let mut wake = Wake { leaks: probe.world.leaks() + 1, ..Wake::at(self.horizon()) };
            if let Some(tactician) = tactician {
                probe.leave_out_orders();
                if is_a_turn {
                    probe.catch_up(compiled, &self.ahead.history);
                    tactician.look(compiled, &mut probe.world, orders);
                }
                wake.tick = wake.tick.min(tactician.next_look(&probe.world, probe.world.next_turn()));
            }
            let fired = probe.world.shots_fired();
            let stop = probe.advance(compiled, self.script, &self.ahead.history, wake, &mut ());
            self.shots_probed += probe.world.shots_fired() - fired;
            match stop {
                Stop::WaveEnded(tally) if tally.wave == wave => return tally.leaks == 0,
                _ if stops_at_a_leak && probe.world.tally(wave).is_some_and(|tally| tally.leaks > 0) => return false,
                stop => is_a_turn = stop.is_a_turn(),
            }
        }
    }

    /// The commands from the level's start with which this wave goes as it does when its HP is multiplied.
    pub fn history_when_multiplied(mut self, hp_multiplier: f64) -> Vec<RecordedCommand> {
        let mut orders = Vec::new();
        self.probe(hp_multiplier, false, &mut orders);
        let opening = self.openings[0].world();
        let is_later =
            |recorded: &RecordedCommand| (recorded.tick, recorded.started) > (opening.now(), opening.waves_started());
        let is_replaced = |recorded: &RecordedCommand| {
            self.player.tactician(self.stage).is_some() && recorded.command.is_order() && is_later(recorded)
        };
        let mut history =
            Vec::from_iter(self.ahead.history.iter().copied().filter(|recorded| !is_replaced(recorded)).chain(orders));
        history.sort_by_key(|recorded| (recorded.started, recorded.tick));
        history
    }
}

impl Play for Playthrough<'_> {
    fn opening(&self) -> &World {
        self.openings.front().map_or(&self.ahead.world, Opening::world)
    }

    fn checkpoint(&self) -> Option<&Arc<Run>> {
        self.openings.front().map(|opening| &opening.before)
    }

    fn waves_heeded(&self) -> usize {
        (if self.stage.level.waves_overlap() { &self.ahead.world } else { self.opening() }).waves_started()
    }

    fn shots(&self) -> u64 {
        self.ahead.shots() - self.shots_before + self.shots_probed
    }

    fn outcome(&mut self) -> Result<Outcome, Halt> {
        Ok(self.tally().into())
    }

    fn holds(&mut self, hp_multiplier: f64) -> Result<bool, Halt> {
        Ok(self.probe(hp_multiplier, true, &mut Vec::new()))
    }

    fn next_wave(&mut self) -> Result<(), Halt> {
        while self.openings.len() < 2 && !self.ahead.world.is_over() {
            self.play_on(Ticks::NEVER);
        }
        self.openings.pop_front();
        Ok(())
    }
}
