//! Goes through a level, and finds each wave against the towers that the waves before it have paid for.

use super::answers::Answers;
use super::cost::Cost;
use super::place::{Pay, Place, Surroundings};
use super::settle::{Fitted, Resize};
use crate::player::Halt;
use crate::search::evaluator::{Aim, Evaluator, Forecast, Training};
use crate::search::rules::{Constraints, History, LaterSends, Leaning};
use crate::seed::{self, Purpose, Rng};
use crate::sim::Lineup;

/// Before a wave that an earlier walk found too easy, the HP scale climbs for so many waves.
const RUN_UP: usize = 15;

/// What to do with one wave. A locked wave is never changed, whatever its order.
#[derive(Clone, Copy)]
pub enum Order<'a> {
    /// Send it as it is, and do not measure it.
    Pass(&'a Lineup),
    /// Leave it if it is on target. Otherwise centre it.
    Keep(&'a Lineup),
    /// Put it squarely on its target and within its intent, changing it as little as will do.
    Centre(&'a Lineup),
    Breed,
}

/// A level's first waves, or all of them.
#[derive(Clone, Default)]
pub struct Draft {
    pub lineups: Vec<Lineup>,
    /// By wave: its cost, and the logarithm of how many times too hard it is. Both are 0 if it was not measured.
    pub results: Vec<(Cost, f64)>,
    /// By wave: the gold that the median player has earned after it.
    pub earned: Vec<f64>,
    /// The share of the training players who have a life left, where a clear rate asks for it.
    pub survivors: f64,
}

impl Draft {
    /// With the rest of `current` after the waves that it got to.
    pub fn completed(mut self, current: Vec<Lineup>) -> Self {
        self.results.resize(current.len(), Default::default());
        self.lineups.extend(current.into_iter().skip(self.lineups.len()));
        self
    }

    pub fn faults(&self) -> f64 {
        self.results.iter().map(|(cost, _)| cost.faults()).sum()
    }
}

pub struct Walk<'a> {
    evaluator: Evaluator<'a>,
    forecast: Forecast<'a>,
    history: History,
    answers: Answers,
    /// The last population, from which the next starts.
    stock: Vec<Lineup>,
    leaning: Leaning,
    rng: Rng,
    /// Above 0 if an earlier walk paid too much gold before this wave, and below 0 if too little.
    pub caution: Option<(f64, usize)>,
    /// What the median player is to have earned after each of the first waves, for the sake of a locked one after them.
    pub pays_as: Vec<f64>,
    /// Whether refits change spacing and HP before counts.
    pub keeps_its_gold: bool,
    pub draft: Draft,
}

impl<'a> Walk<'a> {
    pub fn new(training: Training<'a>, constraints: &'a Constraints<'a>, seed: u32, attempt: usize) -> Self {
        let evaluator = Evaluator::new(Training { fights_before: training.fights(), ..training }, constraints);
        Self {
            forecast: Forecast::new(training.stage, evaluator.panel.len()),
            evaluator,
            history: History::new(constraints),
            answers: Answers::new(constraints),
            stock: Vec::new(),
            leaning: Leaning::of(seed),
            rng: seed::rng(seed.into(), Purpose::Evolve, &[attempt as u64]),
            caution: None,
            pays_as: Vec::new(),
            keeps_its_gold: false,
            draft: Draft::default(),
        }
    }

    /// Carries out the orders that are left. If that is halted, the draft has the waves that it got to.
    pub fn finish(&mut self, orders: &[Order]) -> Result<(), Halt> {
        (self.draft.lineups.len()..orders.len()).try_for_each(|_| self.step(orders))
    }

    /// Adds the next wave to the draft.
    pub fn step(&mut self, orders: &[Order]) -> Result<(), Halt> {
        let Evaluator { training, constraints, .. } = self.evaluator;
        let index = self.draft.lineups.len();
        let fitted = self.carry_out(orders)?;
        let lineup =
            fitted.as_ref().map(|fitted| &fitted.lineup).or(orders[index].lineup()).expect("it is found or given");
        if let Some(Fitted { reading, .. }) = &fitted {
            training.progress.show(training.slot, index, lineup.saved(&training.stage.compiled, reading.value));
        }
        // After the last wave, the players matter only for a clear rate.
        if index + 1 < constraints.waves.len() || training.stage.level.wanted_clear_rate().is_some() {
            self.evaluator.send(lineup, fitted.as_ref().map(|fitted| &fitted.reading))?;
        }
        self.history.add(constraints, lineup);
        self.answers.add(lineup);
        self.draft.lineups.push(lineup.clone());
        self.draft.results.push(fitted.map(|fitted| (fitted.cost, fitted.excess)).unwrap_or_default());
        self.draft.earned.push(self.evaluator.earned());
        self.draft.survivors = self.evaluator.survivors();
        training.progress.advance(training.share / orders.len() as f64);
        Ok(())
    }

    /// That of the next wave.
    pub fn place<'p>(&'p mut self, orders: &[Order<'p>]) -> Place<'p, 'a> {
        let (index, means) = (self.draft.lineups.len(), self.evaluator.means());
        let later = || orders[index + 1..].iter().map(|order| order.lineup().filter(|lineup| lineup.size() > 0));
        self.evaluator.expect(later());
        self.forecast.follow(index, means.spent);
        let evaluator = &self.evaluator;
        let usual_hp = evaluator.constraints.usual_hp(&evaluator.constraints.waves[index]);
        let lags = self.history.previous.as_ref().is_some_and(|before| before.hp_scale < usual_hp);
        let is_run_up = |(caution, trouble)| caution > 0.0 && (index..index + RUN_UP).contains(&trouble);
        let surroundings = Surroundings {
            evaluator,
            means,
            history: &self.history,
            answers: &self.answers,
            later: LaterSends::new(evaluator.constraints, index + 1, later()),
            next: later().next().flatten(),
            aim: Aim::new(&evaluator.training, index),
            needs_hp: lags || self.caution.is_some_and(is_run_up),
        };
        Place { surroundings, forecast: &mut self.forecast, rng: &mut self.rng }
    }

    /// `None` for a wave that is passed.
    fn carry_out(&mut self, orders: &[Order]) -> Result<Option<Fitted>, Halt> {
        let (constraints, index) = (self.evaluator.constraints, self.draft.lineups.len());
        let (wave, given) = (&constraints.waves[index], &constraints.stage.level.waves[index]);
        let earned = self.evaluator.earned();
        let bonuses = constraints.stage.level.wave_bonus + given.bonus;
        let owed = self.pays_as.get(index).map(|after| after - bonuses - earned);
        let caution = self.caution.filter(|&(_, trouble)| index < trouble).map(|(caution, _)| caution);
        let pay = match (owed, caution) {
            (Some(owed), _) => Pay::Exactly(owed),
            (None, Some(caution)) if caution != 0.0 => Pay::ForLaterWaves(caution),
            _ if self.keeps_its_gold => Pay::ForTheSameEnemies,
            _ => Pay::AsBefore,
        };
        let (mut stock, leaning) = (std::mem::take(&mut self.stock), self.leaning);
        let (mut place, order) = (self.place(orders), orders[index]);
        let fitted = match (order, order.lineup().filter(|old| old.size() > 0).or(wave.kept.as_ref())) {
            (Order::Pass(_), _) => return Ok(None),
            _ if given.locked => {
                place.refit(&Lineup::of(&constraints.stage.compiled, given), Resize::Never, Pay::AsBefore)
            }
            (Order::Keep(_), Some(old)) => place.refit(old, Resize::IfOff, pay),
            (_, Some(old)) => place.refit(old, Resize::UntilCentred, pay),
            (_, None) if wave.allowed.is_empty() => place.refit(&Lineup::EMPTY, Resize::Never, Pay::AsBefore),
            (_, None) => place.breed(&mut stock, leaning, caution.unwrap_or(0.0)),
        };
        self.stock = stock;
        fitted.map(Some)
    }
}

impl<'a> Order<'a> {
    fn lineup(&self) -> Option<&'a Lineup> {
        match *self {
            Self::Pass(lineup) | Self::Keep(lineup) | Self::Centre(lineup) => Some(lineup),
            Self::Breed => None,
        }
    }
}
