//! One player's way through a level: its world, and what it remembers between its turns.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Builder, Halt, Outcome, Stage};
use crate::model::{Action, BuildTime};
use crate::sim::{Command, Deed, Gold, Observer, Placed, Point, Refusal, Script, Stop, Ticks, TowerKind, Wake, World};

#[derive(Clone, Debug)]
pub struct Run {
    pub world: World,
    /// What it has done since these were last taken.
    pub deeds: Vec<Deed>,
    /// What was earned, and the lives that were lost, between the starts of the last two waves.
    pub last_income: Gold,
    pub(super) lives_just_lost: u64,
    /// How far its builder has got: a place in a list, or a count of purchases.
    pub(super) cursor: usize,
    pub(super) orders_given: usize,
    pub(super) spent_on_walls: Gold,
    /// When a simulated player will get round to what it has noticed.
    pub(super) reacts_at: Option<Ticks>,
    /// What a simulated player means to buy, the gold that this leaves, and how many lists it has made in this wave.
    pub(super) shopping_list: VecDeque<Placed>,
    pub(super) gold_after_list: Gold,
    pub(super) lists_made: u8,
    pub(super) bought_in_this_wave: u32,
    /// After this moment a simulated player fights no practice fights, and goes by experience alone.
    pub(super) practises_until: Ticks,
    /// As each wave started.
    pub(super) earned_by_wave: Vec<Gold>,
    lives_lost_at_start: u64,
    wake: Wake,
    has_the_turn: bool,
    /// The world has stopped where a player can act, and the player has yet to look at the fight.
    may_look: bool,
}

impl Run {
    /// As the first wave starts, before the player has acted.
    pub fn new(stage: &Stage, dice: u64) -> Self {
        Self::in_world(stage, World::new(&stage.arena, dice))
    }

    /// The same from a world that has yet to be advanced.
    pub fn in_world(stage: &Stage, mut world: World) -> Self {
        world.advance(&stage.arena, &Script::default(), Wake::NEVER, &mut ());
        Self {
            earned_by_wave: vec![world.earned()],
            world,
            deeds: Vec::new(),
            last_income: Gold::ZERO,
            lives_just_lost: 0,
            cursor: 0,
            orders_given: 0,
            spent_on_walls: Gold::ZERO,
            reacts_at: None,
            shopping_list: VecDeque::new(),
            gold_after_list: Gold::ZERO,
            lists_made: 0,
            bought_in_this_wave: 0,
            practises_until: Ticks::NEVER,
            lives_lost_at_start: 0,
            wake: Wake::NEVER,
            has_the_turn: true,
            may_look: true,
        }
    }

    pub fn act(&mut self, stage: &Stage, action: Action, kind: TowerKind, at: Point) -> Result<(), Refusal> {
        self.order(stage, Command::Tower(action, Placed { kind, at }))
    }

    pub fn order(&mut self, stage: &Stage, command: Command) -> Result<(), Refusal> {
        self.deeds.push(self.world.apply(&stage.arena, command)?);
        Ok(())
    }

    /// Makes it far quicker to play on from, and close enough for trying a wave out: what a simulated player buys once
    /// that wave is under way, it buys without practice.
    pub fn stop_practising(&mut self) {
        self.practises_until = self.world.now();
    }

    /// A copy that plays on in full.
    pub fn with_practice(&self) -> Self {
        Self { practises_until: Ticks::NEVER, ..self.clone() }
    }

    pub(super) fn has_just_lost_a_life(&self) -> bool {
        self.lives_just_lost > 0
    }

    pub(super) fn may_practise(&self) -> bool {
        self.world.now() <= self.practises_until
    }

    /// How many steps of a plan have been taken.
    pub fn steps_taken(&self) -> usize {
        self.cursor
    }

    /// Lets the player do all that does not depend on what the starting wave sends. `sent` are the waves before it.
    pub fn get_ready(&mut self, stage: &Stage, player: &Builder, sent: &Script) {
        if player.looks_ahead() {
            player.prepare(stage, self, sent);
        } else {
            self.take_turn(stage, player, sent);
        }
    }

    /// Lets the player act, if it is its turn and it has not.
    pub fn take_turn(&mut self, stage: &Stage, player: &Builder, script: &Script) {
        if std::mem::take(&mut self.has_the_turn) {
            self.wake = player.act(stage, self, script);
        }
        if let (true, Some(tactician)) = (std::mem::take(&mut self.may_look), player.tactician(stage)) {
            tactician.look(&stage.arena, &mut self.world, &mut self.deeds);
        }
    }

    /// The player's turn, and then the world up to its next stop, or `until`.
    pub fn step(
        &mut self,
        stage: &Stage,
        player: &Builder,
        script: &Script,
        until: Ticks,
        observer: &mut impl Observer,
    ) -> Stop {
        self.take_turn(stage, player, script);
        let look =
            player.tactician(stage).map_or(Ticks::NEVER, |own| own.next_look(&self.world, self.world.next_turn()));
        self.advance(stage, script, self.wake.or(Wake::at(until.min(look))), observer)
    }

    pub(super) fn advance(&mut self, stage: &Stage, script: &Script, wake: Wake, observer: &mut impl Observer) -> Stop {
        let stop = self.world.advance(&stage.arena, script, wake, observer);
        self.may_look = stop.is_a_turn();
        match stop {
            Stop::WaveStarted => {
                let (earned, lives_lost) = (self.world.earned(), self.world.lives_lost());
                self.last_income = earned - self.earned_by_wave[self.earned_by_wave.len() - 1];
                self.earned_by_wave.push(earned);
                self.lists_made = 0;
                self.bought_in_this_wave = 0;
                self.lives_just_lost = lives_lost - std::mem::replace(&mut self.lives_lost_at_start, lives_lost);
                self.has_the_turn = true;
            }
            Stop::Woken => self.has_the_turn = self.wake.is_reached(&self.world),
            Stop::WaveEnded(_)
                if stage.level.building == BuildTime::AnyTime
                    || stage.level.early_bonus.is_some()
                    || stage.level.has_orders() =>
            {
                self.wake.tick = self.world.now();
            }
            Stop::WaveEnded(_) | Stop::Over => {}
        }
        stop
    }

    /// Plays on until the next wave starts, before the player has acted, or the level is over.
    ///
    /// Where waves are separate fights, the `known` outcome of this one is taken instead of fighting it.
    pub fn go_to_next_wave(&mut self, stage: &Stage, player: &Builder, script: &Script, known: Option<Outcome>) {
        if let Some(Outcome { leaks, lives, gold, duration, .. }) = known.filter(|_| stage.has_separate_fights) {
            self.take_turn(stage, player, script);
            self.world.skip_wave(&stage.arena, duration, gold, leaks.round() as u32, lives.round() as u32);
        }
        while !matches!(self.step(stage, player, script, Ticks::NEVER, &mut ()), Stop::WaveStarted | Stop::Over) {}
        self.deeds.clear();
    }

    /// Plays to the end of the level.
    pub fn finish(
        mut self,
        stage: &Stage,
        player: &Builder,
        script: &Script,
        observer: &mut impl Observer,
        cancel: &AtomicBool,
    ) -> Result<Self, Halt> {
        while self.step(stage, player, script, Ticks::NEVER, observer) != Stop::Over {
            if cancel.load(Ordering::Relaxed) {
                return Err(Halt::Cancelled);
            }
        }
        Ok(self)
    }
}
