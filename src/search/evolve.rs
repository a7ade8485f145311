//! The genetic search over whole levels. A level's genes are its waves and its thrift.

use rand::RngExt;

use super::brief::Briefs;
use super::cost::{Aim, Calibration};
use super::fit::{Fitted, Kinship, Task};
use super::rehearsal::{LaterWaves, Party, Rehearsal};
use super::shape::{History, Outlook};
use super::{Progress, closeness};
use crate::player::{Builder, Draw, Halt, Judge, Simulator, Stage};
use crate::seed::{self, Purpose, Rng};
use crate::sim::Lineup;

const POPULATION: usize = 4;
const GENERATIONS: usize = 24;
/// Generations without a better level after which the search ends.
const PATIENCE: usize = 5;
/// Where waves overlap: the most times that a level is played through again to mend what later waves did to earlier ones.
const SWEEPS: usize = 4;
const USUAL_THRIFT: f64 = 0.6;
/// Below the cost of a miss, so that no wave gives up its own target to save gold.
const MOST_THRIFT: f64 = 5.5;

/// What to do with one wave while a level is played through.
#[derive(Clone, Copy)]
enum Order<'a> {
    /// Leave it as it is, whatever it measures.
    Pin(&'a Lineup),
    /// Leave it if it is still on target; otherwise change it as little as possible.
    Keep(&'a Lineup),
    /// The same, but to a closer fit.
    Confirm(&'a Lineup),
    Fit(Kinship<'a>),
}

#[derive(Clone)]
struct Step {
    wave: Fitted,
    /// As they are after the wave.
    party: Party,
    history: History,
}

#[derive(Clone)]
struct Genome {
    steps: Vec<Step>,
    thrift: f64,
}

impl Genome {
    fn faults(&self) -> f64 {
        self.steps.iter().map(|step| step.wave.cost.faults()).sum()
    }

    fn cost(&self) -> f64 {
        self.faults() + self.steps.iter().map(|step| step.wave.cost.polish).sum::<f64>()
    }

    fn lineups(&self) -> Vec<Lineup> {
        self.steps.iter().map(|step| step.wave.lineup.clone()).collect()
    }
}

struct Breeder<'a> {
    rehearsal: &'a Rehearsal<'a>,
    briefs: Briefs<'a>,
    start: Party,
    rng: Rng,
}

/// If the search is stopped before its first level is whole, the result is only that level's first waves.
pub(super) fn search(rehearsal: &Rehearsal, seed: u32) -> Result<Vec<Lineup>, Halt> {
    let current = rehearsal.stage.lineups();
    let mut breeder = Breeder::new(rehearsal, seed);
    let mut population = vec![Genome { steps: Vec::new(), thrift: USUAL_THRIFT }];
    match breeder.evolve(&mut population, &current) {
        Ok(()) | Err(Halt::Cancelled) => Ok(population[0].lineups()),
        Err(failure) => Err(failure),
    }
}

/// The level's waves with those in `moved` fitted to their targets again, and as little else changed as possible.
pub fn refit(stage: &Stage, moved: &[usize], progress: &Progress) -> Result<Vec<Lineup>, Halt> {
    let first = moved.iter().copied().min().unwrap_or(0);
    rework(stage, stage.level.search.seed, progress, Some(|lineup| Order::Keep(lineup)), |index, lineup| match index {
        _ if lineup.squads.is_empty() => Order::Fit(Kinship::None),
        _ if moved.contains(&index) => Order::Fit(Kinship::Near(lineup)),
        _ if index < first => Order::Pin(lineup),
        _ => Order::Keep(lineup),
    })
}

/// The level's waves with one of them replaced by a different wave for the same target.
pub fn reroll(stage: &Stage, wave: usize, seed: u32, progress: &Progress) -> Result<Vec<Lineup>, Halt> {
    rework(stage, seed, progress, None, |index, lineup| {
        if index == wave { Order::Fit(Kinship::Unlike(lineup)) } else { Order::Pin(lineup) }
    })
}

/// The level's waves, each changed until it meets its target before a slow `judge`. Our simulator proposes.
/// If something halts that, the waves that it did not get to stay as they are.
pub fn correct(
    stage: &Stage,
    players: &[Builder],
    judge: &dyn Judge,
    progress: &Progress,
) -> (Vec<Lineup>, Option<Halt>) {
    progress.begin(1);
    let rehearsal = Rehearsal { is_judge_slow: true, ..Rehearsal::new(stage, players, judge, progress) };
    let (current, mut breeder) = (stage.lineups(), Breeder::new(&rehearsal, stage.level.search.seed));
    let mut genome = Genome { steps: Vec::new(), thrift: USUAL_THRIFT };
    let order = |lineup| Order::Fit(if Lineup::size(lineup) == 0 { Kinship::None } else { Kinship::Seed(lineup) });
    let played = breeder.play(&mut genome, &breeder.orders(&current, |index| order(&current[index])));
    let halt = played.and_then(|()| breeder.sweep(&mut genome, |lineup| Order::Keep(lineup))).err();
    (genome.lineups().into_iter().chain(current.iter().skip(genome.steps.len()).cloned()).collect(), halt)
}

/// What a sweep does with each wave.
type Mending = for<'a> fn(&'a Lineup) -> Order<'a>;

fn rework(
    stage: &Stage,
    seed: u32,
    progress: &Progress,
    mending: Option<Mending>,
    order: impl Fn(usize, &Lineup) -> Order<'_>,
) -> Result<Vec<Lineup>, Halt> {
    progress.begin(1);
    let players = Builder::draw(stage, &stage.level.player, Draw::Training);
    let rehearsal = Rehearsal::new(stage, &players, &Simulator, progress);
    let (current, mut breeder) = (stage.lineups(), Breeder::new(&rehearsal, seed));
    let mut genome = Genome { steps: Vec::new(), thrift: USUAL_THRIFT };
    let orders = breeder.orders(&current, |index| order(index, &current[index]));
    breeder.play(&mut genome, &orders)?;
    mending.map_or(Ok(()), |mending| breeder.sweep(&mut genome, mending))?;
    Ok(genome.lineups())
}

impl<'a> Breeder<'a> {
    fn new(rehearsal: &'a Rehearsal<'a>, seed: u32) -> Self {
        let rng = seed::rng(seed.into(), Purpose::Evolve, &[]);
        Self { rehearsal, briefs: Briefs::new(rehearsal.stage), start: Party::new(rehearsal), rng }
    }

    /// Keeps `population` sorted, best first.
    fn evolve(&mut self, population: &mut Vec<Genome>, current: &[Lineup]) -> Result<(), Halt> {
        self.play(&mut population[0], &self.orders(current, |_| Order::Fit(Kinship::None)))?;
        self.sweep(&mut population[0], |lineup| Order::Confirm(lineup))?;
        let mut stalled = 0;
        for generation in 0..GENERATIONS {
            if self.troubles(&population[0]).is_empty()
                || stalled == PATIENCE
                || self.rehearsal.is_over_budget(current.len() - 1)
            {
                break;
            }
            let child = self.breed(population, current)?;
            stalled = if child.faults() < population[0].faults() - 0.5 { 0 } else { stalled + 1 };
            population.push(child);
            population.sort_by(|a, b| a.cost().total_cmp(&b.cost()));
            population.truncate(POPULATION);
            let mean = population.iter().map(|genome| self.reach(&genome.steps)).sum::<f64>() / population.len() as f64;
            self.rehearsal.record(0.9 - 0.2 / (2.0 + generation as f64), self.reach(&population[0].steps), mean);
        }
        Ok(())
    }

    /// A parent's waves up to some point before one of its troubles, then waves that start from a mate's.
    fn breed(&mut self, population: &[Genome], current: &[Lineup]) -> Result<Genome, Halt> {
        let mut pick = || &population[self.rng.random_range(0..population.len()).min(self.rng.random_range(0..2))];
        let (parent, mate) = (pick(), pick());
        let troubles = self.troubles(parent);
        let trouble = troubles.first().map_or(0, |_| troubles[self.rng.random_range(0..troubles.len().min(3))]);
        let wave = &parent.steps[trouble].wave;

        // A wave that stays too easy faces a defence that earlier waves paid too much for, and the other way round.
        let (mut thrift, mut cut) = (parent.thrift, trouble.saturating_sub(self.rng.random_range(0..3)));
        if wave.cost.miss > 0.0 && self.rng.random_bool(0.6) {
            let is_too_easy = wave.value < self.briefs.waves[trouble].target;
            thrift = (thrift + if is_too_easy { 3.0 } else { -3.0 }).clamp(-MOST_THRIFT, MOST_THRIFT);
            cut = self.rng.random_range(0..=trouble / 2);
        }
        let orders = self.orders(current, |index| {
            Order::Fit(if index <= trouble { Kinship::None } else { Kinship::Seed(&mate.steps[index].wave.lineup) })
        });
        let mut child = Genome { steps: parent.steps[..cut].to_vec(), thrift };
        self.play(&mut child, &orders)?;
        self.sweep(&mut child, |lineup| Order::Confirm(lineup))?;
        Ok(child)
    }

    /// The waves that have a fault and that the search is free to change.
    fn troubles(&self, genome: &Genome) -> Vec<usize> {
        let waves = genome.steps.iter().zip(&self.rehearsal.stage.level.waves).enumerate();
        waves
            .filter(|(_, (step, wave))| step.wave.cost.faults() > 0.0 && !wave.locked)
            .map(|(index, _)| index)
            .collect()
    }

    /// `order` for every wave but the locked ones.
    fn orders<'b>(&self, current: &'b [Lineup], order: impl Fn(usize) -> Order<'b>) -> Vec<Order<'b>> {
        let waves = self.rehearsal.stage.level.waves.iter().enumerate();
        waves.map(|(index, wave)| if wave.locked { Order::Pin(&current[index]) } else { order(index) }).collect()
    }

    fn reach(&self, steps: &[Step]) -> f64 {
        let metric = self.rehearsal.stage.level.metric;
        steps.iter().zip(&self.briefs.waves).map(|(step, brief)| closeness(metric, brief.target, step.wave.value)).sum()
    }

    /// Where waves overlap, each was fitted before those after it were known. So the whole level is played again,
    /// and mended, until a play changes nothing: that one confirms every figure.
    fn sweep(&mut self, genome: &mut Genome, mending: Mending) -> Result<(), Halt> {
        if !self.rehearsal.stage.level.waves_overlap() {
            return Ok(());
        }
        for sweep in 0..=SWEEPS {
            let lineups = genome.lineups();
            let is_last = sweep == SWEEPS || self.rehearsal.is_over_budget(lineups.len() - 1);
            let order = |index: usize| if is_last { Order::Pin(&lineups[index]) } else { mending(&lineups[index]) };
            let mut again = Genome { steps: Vec::new(), ..*genome };
            self.play(&mut again, &self.orders(&lineups, order))?;
            *genome = again;
            if genome.lineups() == lineups {
                break;
            }
        }
        Ok(())
    }

    /// Plays on from the genome's last step to the end of the level.
    fn play(&mut self, genome: &mut Genome, orders: &[Order]) -> Result<(), Halt> {
        let (rehearsal, briefs, opening) = (self.rehearsal, &self.briefs, History::new(&self.briefs));
        for index in genome.steps.len()..orders.len() {
            let last = genome.steps.last();
            let (party, history) = last.map_or((&self.start, &opening), |step| (&step.party, &step.history));
            let calibration = last.map_or(Calibration::default(), |step| step.wave.calibration);
            let later = LaterWaves::new(rehearsal.stage, orders[index + 1..].iter().map(Order::incumbent));
            let task = Task {
                rehearsal,
                briefs,
                brief: &briefs.waves[index],
                party,
                later: &later,
                history,
                outlook: Outlook::new(briefs, orders[index + 1..].iter().map(Order::settled)),
                next: orders.get(index + 1).and_then(Order::settled),
                kinship: orders[index].kinship(),
                thrift: genome.thrift,
                aim: Aim::new(rehearsal, index),
            };
            let (reached, done) = (self.reach(&genome.steps), 0.8 * (index + 1) as f64 / orders.len() as f64);
            let report = |best, mean| rehearsal.record(done, reached + best, reached + mean);
            let incumbent = orders[index].incumbent().map(|lineup| task.try_out(lineup.clone(), calibration, &[]));
            let wave = match incumbent.transpose()? {
                Some(wave) if orders[index].lets_stand(&wave, &task.aim) => wave,
                other => task.fit(other, calibration, &mut self.rng, report)?,
            };
            // Where no small change will do, a new wave may.
            let is_stuck = matches!(orders[index], Order::Keep(_) | Order::Confirm(_) | Order::Fit(Kinship::Near(_)))
                && wave.cost.miss + wave.cost.unfair > 0.0;
            let wave = match is_stuck && !task.aim.accepts(&wave.turns) {
                true => {
                    let fresh =
                        Task { kinship: Kinship::None, ..task }.fit(None, calibration, &mut self.rng, report)?;
                    if fresh.cost.faults() < wave.cost.faults() { fresh } else { wave }
                }
                false => wave,
            };
            let script = party.script(rehearsal.stage, &wave.lineup, &later);
            let (party, history) = (party.after(rehearsal, &script, &wave.turns)?, history.after(&wave.lineup));
            genome.steps.push(Step { wave, party, history });
        }
        Ok(())
    }
}

impl<'a> Order<'a> {
    fn settled(&self) -> Option<&'a Lineup> {
        match *self {
            Self::Pin(lineup) | Self::Keep(lineup) | Self::Confirm(lineup) => Some(lineup),
            Self::Fit(_) => None,
        }
    }

    fn incumbent(&self) -> Option<&'a Lineup> {
        match *self {
            Self::Fit(Kinship::Seed(lineup) | Kinship::Near(lineup)) => Some(lineup),
            _ => self.settled(),
        }
    }

    fn kinship(&self) -> Kinship<'a> {
        match *self {
            Self::Pin(lineup) | Self::Keep(lineup) | Self::Confirm(lineup) => Kinship::Near(lineup),
            Self::Fit(kinship) => kinship,
        }
    }

    fn lets_stand(&self, wave: &Fitted, aim: &Aim) -> bool {
        match self {
            Self::Pin(_) => true,
            Self::Keep(_) => aim.accepts(&wave.turns),
            Self::Confirm(_) => aim.confirms(&wave.cost, wave.value),
            Self::Fit(Kinship::Seed(_)) => wave.cost.faults() == 0.0,
            Self::Fit(_) => wave.cost.is_ideal(),
        }
    }
}
