//! One player's way through a level: its world, and what it remembers between its turns.

use std::sync::atomic::AtomicBool;

use super::halt::Halt;
use super::memory::{Approach, Memory};
use super::stage::Stage;
use super::tactics::Tactician;
use crate::model::{Action, BuildTime};
use crate::sim::{
    Command, Gold, Observer, Placed, Point, RecordedCommand, Refusal, Script, Stop, Ticks, TowerKind, Wake, World,
};

/// Whoever makes a run's decisions.
pub trait Decider {
    /// Takes its turn, and says when it wants the next. It gets one anyway as each wave starts and, where it could do
    /// anything then, as each ends.
    fn act(&self, stage: &Stage, run: &mut Run, script: &Script) -> Wake;

    /// What gives its orders as the fight goes, unless they are listed or the level has none to give.
    fn tactician(&self, stage: &Stage) -> Option<&Tactician>;

    /// Whether what it builds depends on what the starting wave sends.
    fn looks_ahead(&self) -> bool;
}

#[derive(Clone, Debug)]
pub struct Run {
    pub world: World,
    /// What it has done since these were last taken.
    pub history: Vec<RecordedCommand>,
    /// What was earned, and the lives that were lost, between the starts of the last two waves.
    pub last_income: Gold,
    pub(super) lives_just_lost: u64,
    /// How far its builder has got: a place in a list, or a count of purchases.
    pub(super) cursor: usize,
    pub(super) orders_given: usize,
    pub(super) bought_in_this_wave: u32,
    /// That of a simulated player.
    pub(super) memory: Memory,
    earned_at_start: Gold,
    lives_lost_at_start: u64,
    wake: Wake,
    has_the_turn: bool,
    /// The world has stopped where a player can act, and the player has yet to look at the fight.
    may_look: bool,
}

impl Run {
    /// As the first wave starts, before the player has acted.
    pub fn new(stage: &Stage, dice: u64) -> Self {
        Self::in_world(stage, World::new(&stage.compiled, dice))
    }

    /// The same from a world that has yet to be advanced.
    pub fn in_world(stage: &Stage, mut world: World) -> Self {
        world.advance(&stage.compiled, &Script::default(), Wake::NEVER, &mut ());
        Self {
            earned_at_start: world.earned(),
            world,
            history: Vec::new(),
            last_income: Gold::ZERO,
            lives_just_lost: 0,
            cursor: 0,
            orders_given: 0,
            bought_in_this_wave: 0,
            memory: Memory::default(),
            lives_lost_at_start: 0,
            wake: Wake::NEVER,
            has_the_turn: true,
            may_look: true,
        }
    }

    /// All that it has taken to work this run out, those of rehearsals included.
    pub(super) fn shots(&self) -> u64 {
        self.world.shots_fired() + self.memory.shots_imagined
    }

    pub fn act(&mut self, stage: &Stage, action: Action, kind: TowerKind, at: Point) -> Result<(), Refusal> {
        self.order(stage, Command::Tower(action, Placed { kind, at }))
    }

    pub fn order(&mut self, stage: &Stage, command: Command) -> Result<(), Refusal> {
        self.history.push(self.world.apply(&stage.compiled, command)?);
        Ok(())
    }

    /// A hasty simulated player does not rehearse. That is far quicker where it would lose lives, and near enough for
    /// trying a wave out while the median player is not one who would.
    pub fn with_haste(mut self, is_hasty: bool) -> Self {
        self.memory.is_hasty = is_hasty;
        self.memory.approach = if is_hasty { Approach::Usual } else { self.memory.approach };
        self
    }

    /// A copy that has no record of its commands, and whose player has the turn.
    pub(super) fn branch(&self) -> Self {
        let (world, memory) = (self.world.clone(), self.memory.clone());
        Self { world, memory, history: Vec::new(), has_the_turn: true, ..*self }
    }

    /// Sends each tower's soldiers where the tactician would have them, unless some are holding an enemy.
    pub(super) fn rally(&mut self, stage: &Stage, tactician: &Tactician, is_left_alone: impl Fn(Point) -> bool) {
        let soldiers = self.world.soldiers();
        if soldiers.is_empty()
            || soldiers.iter().any(|soldier| soldier.holding > 0)
            || !self.world.may_build(&stage.compiled)
        {
            return;
        }
        for tower in self.world.towers().to_vec().into_iter().filter(|tower| !is_left_alone(tower.at)) {
            if let Some(to) = tactician.rally_point(&stage.compiled, &self.world, tower) {
                self.order(stage, Command::Rally(tower, to)).expect("the point was checked");
            }
        }
    }

    pub(super) fn has_just_lost_a_life(&self) -> bool {
        self.lives_just_lost > 0
    }

    /// How many steps of a plan have been taken.
    pub fn steps_taken(&self) -> usize {
        self.cursor
    }

    /// Lets the player do all that does not depend on what the starting wave sends. `sent` are the waves before it.
    pub fn get_ready(&mut self, stage: &Stage, player: &impl Decider, sent: &Script) {
        if !player.looks_ahead() {
            self.take_turn(stage, player, sent);
        }
    }

    /// Lets the player act, if it is its turn and it has not.
    pub fn take_turn(&mut self, stage: &Stage, player: &impl Decider, script: &Script) {
        if std::mem::take(&mut self.has_the_turn) {
            self.wake = player.act(stage, self, script);
        }
        if let (true, Some(tactician)) = (std::mem::take(&mut self.may_look), player.tactician(stage)) {
            tactician.look(&stage.compiled, &mut self.world, &mut self.history);
        }
    }

    /// The player's turn, and then the world up to its next stop, or `until`.
    pub fn step(
        &mut self,
        stage: &Stage,
        player: &impl Decider,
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
        let stop = self.world.advance(&stage.compiled, script, wake, observer);
        self.may_look = stop.is_a_turn();
        match stop {
            Stop::WaveStarted => {
                let (earned, lives_lost) = (self.world.earned(), self.world.lives_lost());
                self.last_income = earned - std::mem::replace(&mut self.earned_at_start, earned);
                self.bought_in_this_wave = 0;
                self.lives_just_lost = lives_lost - std::mem::replace(&mut self.lives_lost_at_start, lives_lost);
                self.has_the_turn = true;
            }
            Stop::Woken => self.has_the_turn = self.wake.is_reached(&self.world),
            Stop::WaveEnded(_)
                if stage.level.building == BuildTime::AnyTime
                    || stage.level.early_bonus.is_some()
                    || stage.has_orders =>
            {
                self.wake.tick = self.world.now();
            }
            Stop::WaveEnded(_) | Stop::Over => {}
        }
        stop
    }

    /// Plays on until the next wave starts, before the player has acted, or the level is over.
    pub fn go_to_next_wave(&mut self, stage: &Stage, player: &impl Decider, script: &Script) {
        while !matches!(self.step(stage, player, script, Ticks::NEVER, &mut ()), Stop::WaveStarted | Stop::Over) {}
        self.history.clear();
    }

    /// Plays to the end of the level.
    pub fn finish(
        mut self,
        stage: &Stage,
        player: &impl Decider,
        script: &Script,
        observer: &mut impl Observer,
        cancel: &AtomicBool,
    ) -> Result<Self, Halt> {
        while self.step(stage, player, script, Ticks::NEVER, observer) != Stop::Over {
            Halt::if_set(cancel)?;
        }
        Ok(self)
    }
}
