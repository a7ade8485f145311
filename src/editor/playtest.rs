//! A person plays the level, in the same world as the simulated players.

use std::sync::Arc;

use crate::model::{BuildTime, Ending, Layout, Metric};
use crate::player::{Builder, Halt, PLAYTEST_DICE, Simulator, Stage, layout_of, measure};
use crate::search::Progress;
use crate::sim::{Command, Recent, RecordedCommand, Refusal, Scene, Script, Stop, Tally, Ticks, Wake, World};

/// For how long a refusal is still of the moment.
const REFUSAL_LASTS: Ticks = Ticks(5 * 60);

/// How far a game has got.
#[derive(Clone)]
struct State {
    world: World,
    /// How many of the commands and of the ended waves it has behind it.
    history: usize,
    ended: usize,
}

pub struct Playtest {
    pub stage: Arc<Stage>,
    script: Script,
    world: World,
    history: Vec<RecordedCommand>,
    /// In the order they ended.
    ended: Vec<Tally>,
    /// By wave: the game as it started, before anything was bought for it.
    starts: Vec<State>,
    recent: Recent,
    /// The wave that is starting waits until it is sent.
    is_waiting: bool,
    /// Seconds that have passed and are less than a tick.
    spare: f64,
    /// That of the last command, and when it was given.
    refusal: Option<(Refusal, Ticks)>,
}

impl Playtest {
    pub fn new(stage: Arc<Stage>) -> Self {
        let mut game = Self {
            script: stage.script(),
            world: World::new(&stage.compiled, PLAYTEST_DICE),
            stage,
            history: Vec::new(),
            ended: Vec::new(),
            starts: Vec::new(),
            recent: Recent::default(),
            is_waiting: false,
            spare: 0.0,
            refusal: None,
        };
        game.run_until(Ticks::NEVER, |_| false);
        game
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn scene(&self) -> Scene<'_> {
        Scene::of(&self.stage.compiled, &self.world, &self.recent)
    }

    /// Unset while the game goes on. Whether it was left is for the caller to say.
    pub fn ending(&self) -> Option<Ending> {
        let is_lost = self.stage.lives_left(&self.world) == 0;
        if is_lost { Some(Ending::Lost) } else { self.world.is_over().then_some(Ending::Won) }
    }

    pub fn is_untouched(&self) -> bool {
        self.history.is_empty() && self.starts.len() == 1 && self.is_waiting
    }

    pub fn has_history(&self) -> bool {
        !self.history.is_empty()
    }

    pub fn is_waiting(&self) -> bool {
        self.is_waiting && self.ending().is_none()
    }

    pub fn may_build(&self) -> bool {
        self.ending().is_none() && self.world.may_build(&self.stage.compiled)
    }

    /// The wave to get ready for: the one that waits to be sent, or else the next.
    pub fn coming_wave(&self) -> Option<usize> {
        let wave = if self.is_waiting { self.world.wave() } else { self.world.waves_started() };
        Some(wave).filter(|&wave| wave < self.stage.level.waves.len() && self.ending().is_none())
    }

    /// The waves that have ended, in the order they did.
    pub fn ended(&self) -> &[Tally] {
        &self.ended
    }

    pub fn act(&mut self, command: Command) -> Result<(), Refusal> {
        let recorded = self.world.apply(&self.stage.compiled, command);
        self.refusal = recorded.as_ref().err().map(|&refusal| (refusal, self.world.now()));
        self.history.push(recorded?);
        if command == Command::CallWave {
            self.run_until(self.world.now(), |stop| stop == Stop::WaveStarted);
        }
        Ok(())
    }

    /// Why the last command was not done, until the game has moved on.
    pub fn refusal(&self) -> Option<&Refusal> {
        let (refusal, given) = self.refusal.as_ref().filter(|_| self.ending().is_none())?;
        (self.world.now() < *given + REFUSAL_LASTS).then_some(refusal)
    }

    pub fn send_wave(&mut self) {
        self.is_waiting = false;
    }

    /// Lets this much of the game's time go by. A break in which there is nothing to do takes none.
    pub fn pass(&mut self, seconds: f64) {
        self.spare += seconds;
        let ticks = Ticks((self.spare / Ticks::ONE.seconds()) as i64);
        self.spare -= ticks.seconds();
        if ticks > Ticks::ZERO {
            self.run_until(self.world.now() + ticks, |_| false);
        }
        let level = &self.stage.level;
        let is_idle = level.building == BuildTime::Breaks && level.early_bonus.is_none();
        if is_idle && self.world.under_way().next().is_none() {
            self.skip();
        }
    }

    /// Runs on to the start of the next wave, or the end.
    pub fn skip(&mut self) {
        self.run_until(Ticks::NEVER, |stop| stop == Stop::WaveStarted);
    }

    /// Goes back to the start of the latest wave or, if that has not been sent, of the one before it.
    pub fn retry_wave(&mut self) {
        let is_unsent =
            self.world.is_wave_starting() && self.starts.last().is_some_and(|own| own.history == self.history.len());
        if is_unsent && self.starts.len() > 1 {
            self.starts.pop();
        }
        let State { world, history, ended } = self.starts[self.starts.len() - 1].clone();
        self.world = world;
        self.history.truncate(history);
        self.ended.truncate(ended);
        (self.recent, self.refusal) = Default::default();
        self.is_waiting = true;
    }

    /// Several waves can end in one tick, and the world tells of them one at a time.
    fn has_unheard_ends(&self) -> bool {
        self.ended.len() + self.world.under_way().count() < self.world.waves_started()
    }

    fn run_until(&mut self, tick: Ticks, is_enough: impl Fn(Stop) -> bool) {
        while self.has_unheard_ends() || (!self.is_waiting && self.ending() != Some(Ending::Lost)) {
            let wake = Wake { leaks: self.world.leaks() + 1, ..Wake::at(tick) };
            let stop = self.world.advance(&self.stage.compiled, &self.script, wake, &mut self.recent);
            match stop {
                Stop::WaveStarted => {
                    let (history, ended) = (self.history.len(), self.ended.len());
                    self.starts.push(State { world: self.world.clone(), history, ended });
                    // Where this is the only moment to build, the game waits.
                    self.is_waiting = self.world.wave() == 0 || self.stage.level.building == BuildTime::Breaks;
                }
                Stop::WaveEnded(tally) => self.ended.push(tally),
                Stop::Woken if self.world.now() < tick => {}
                Stop::Woken | Stop::Over => return,
            }
            if is_enough(stop) {
                return;
            }
        }
    }

    /// A fixed player with this layout does just what the designer did.
    pub fn layout(&self) -> Layout {
        layout_of(&self.stage, &self.history)
    }

    /// By wave. Of a lost game, each wave that has started; of any other, those before the first that has not ended.
    pub fn leaks(&self) -> Vec<f64> {
        let cut_short = self.world.under_way().filter(|_| self.ending() == Some(Ending::Lost));
        in_order(self.ended.iter().chain(cut_short).copied().collect()).map(|tally| tally.leaks.into()).collect()
    }

    /// Work that gives the result, in the level's metric, of each wave up to the first that has not ended.
    pub fn results(&self) -> impl FnOnce(&Progress) -> Result<Vec<f64>, Halt> + use<> {
        let (stage, layout, ended) = (self.stage.clone(), self.layout(), self.ended.clone());
        move |progress| {
            let ended = in_order(ended);
            Ok(match stage.level.metric {
                Metric::Leaks => ended.map(|tally| tally.leaks.into()).collect(),
                Metric::Lives => ended.map(|tally| tally.lives.into()).collect(),
                Metric::Load => {
                    let player = [Builder::fixed(&stage, &layout)];
                    let report = measure(&stage, &Simulator, &player, &stage.lineups(), &progress.abandoned)?;
                    report.waves.iter().zip(ended).map(|(wave, _)| wave.measured).collect()
                }
            })
        }
    }
}

/// From the first wave up to the first that is missing.
fn in_order(mut tallies: Vec<Tally>) -> impl Iterator<Item = Tally> {
    tallies.sort_by_key(|tally| tally.wave);
    tallies.into_iter().enumerate().take_while(|(wave, tally)| *wave == tally.wave).map(|own| own.1)
}
