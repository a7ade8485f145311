//! The waves that compete for one place in the level.
//!
//! Each generation, parents are picked by tournament, crossed and mutated. A child is sized and judged by the forecast,
//! and takes the place of a worse wave of its own character, or else of the worst. The leader then meets the panel,
//! which teaches the forecast. After a round of generations it is settled on all the players.

use rand::RngExt;

use super::brief::{Brief, Correction, Likeness};
use super::cost::{Cost, Parts, UNFAIR};
use super::settle::{Fitted, Resize};
use crate::player::Halt;
use crate::search::Generation;
use crate::search::evaluator::Forecast;
use crate::search::genes::{Genes, Variation};
use crate::seed::Rng;
use crate::sim::{EnemyKind, Lineup};

struct Effort {
    members: usize,
    /// In the first round, and in each of the others.
    generations: [usize; 2],
    rounds: usize,
    /// It gives up once the forecast has seen no better wave in so many.
    fruitless_rounds: usize,
    /// The generations of a round, from the last, after which the leader meets the panel.
    with_the_panel: usize,
}

const FOR_A_CROWD: Effort =
    Effort { members: 12, generations: [8, 3], rounds: 8, fruitless_rounds: 2, with_the_panel: 4 };
/// Its fights are as cheap as forecasts, and it needs no panel.
const FOR_ONE_PLAYER: Effort =
    Effort { members: 8, generations: [4, 2], rounds: 16, fruitless_rounds: 4, with_the_panel: 0 };
const CROSSOVER: f64 = 0.5;
/// For each wave of the same enemies that the forecast was wrong about, so that others get their turn.
const LETDOWN: f64 = 2.0;
/// Enemies cover for each other in ways that the forecast does not see. So until a wave has been fought, its feature is
/// taken to matter more than is forecast, by this logarithm.
const FEATURE_DOUBT: f64 = 0.25;

#[derive(Clone)]
struct Member {
    genes: Genes,
    lineup: Lineup,
    cost: Cost,
    /// The latest wave of its line that was fought.
    evidence: Option<Evidence>,
    stage: Trial,
}

#[derive(Clone)]
struct Evidence {
    lineup: Lineup,
    /// As a logarithm.
    load: f64,
    /// How much of the forecast's error on it is expected of this member too.
    weight: f64,
    /// As in a [`Correction`].
    left: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Trial {
    Unfought,
    MetThePanel,
    /// Its cost is what fights showed.
    Settled,
}

/// Its heaviest enemy, all its enemies, and the power of two of its size.
#[derive(PartialEq)]
struct Character(Option<EnemyKind>, u64, u32);

pub struct Population<'a> {
    effort: &'static Effort,
    variation: Variation<'a>,
    /// Best first, and no two of one character.
    members: Vec<(Character, Member)>,
    /// The waves that fights have found wanting, as they were before they were resized. They make way for others.
    letdowns: Vec<Lineup>,
    /// The enemies that led a wave which was unfair at every size. Few leaks do not show how far beyond the towers they are.
    too_strong: Vec<EnemyKind>,
}

impl<'a> Population<'a> {
    /// From some `stock`, such as the last place's members. Each round adds random waves.
    pub fn new(brief: &Brief<'a>, forecast: &Forecast, stock: &[Lineup]) -> Self {
        let effort = if brief.evaluator.training.is_crowd() { &FOR_A_CROWD } else { &FOR_ONE_PLAYER };
        let (genome, variation) = (brief.genome, Variation::new(brief.genome, brief.history));
        let mut population =
            Self { effort, variation, members: Vec::new(), letdowns: Vec::new(), too_strong: Vec::new() };
        let old = if let Likeness::Near(old) = brief.likeness { Some(old) } else { None };
        let features = Vec::from_iter(genome.wave.features.iter().map(|&enemy| genome.hardest(enemy)));
        for lineup in old.into_iter().chain(&features).chain(stock.iter().take(effort.members / 2)) {
            population.admit(brief, Member::new(brief, forecast, &genome.genes_of(lineup), None));
        }
        population
    }

    fn admit_newcomers(&mut self, brief: &Brief, forecast: &Forecast, rng: &mut Rng) {
        for _ in 0..self.effort.members {
            let genes = self.variation.random(rng);
            self.admit(brief, Member::new(brief, forecast, &genes, None));
        }
    }

    pub fn lineups(&self) -> Vec<Lineup> {
        self.members.iter().map(|(_, member)| member.lineup.clone()).collect()
    }

    /// Lets a wave that has been settled breed, and tells its children how it did.
    fn adopt(&mut self, brief: &Brief, fitted: &Fitted, left: f64) {
        let left = left + if fitted.cost.rules > 0.0 { FEATURE_DOUBT } else { 0.0 };
        let evidence = Some(Evidence { lineup: fitted.lineup.clone(), load: fitted.reading.load, weight: 1.0, left });
        let (genes, lineup) = (brief.genome.genes_of(&fitted.lineup), fitted.lineup.clone());
        let member = Member { genes, lineup, cost: fitted.cost, evidence, stage: Trial::Settled };
        self.members.retain(|(character, _)| *character != Character::of(brief, &member.lineup));
        self.admit(brief, member);
    }

    /// Forgets those that were settled, and judges the rest by another brief.
    pub fn turn_to(&mut self, brief: &Brief, forecast: &Forecast) {
        self.members.iter_mut().for_each(|(_, member)| member.stage = Trial::Unfought);
        self.reconsider(brief, forecast);
    }

    /// Breeds until a wave has no fault, or none that is better is in sight. `best` is one that has been settled already.
    pub fn best(
        &mut self,
        brief: &Brief,
        forecast: &mut Forecast,
        mut best: Option<Fitted>,
        rng: &mut Rng,
    ) -> Result<Fitted, Halt> {
        let (training, mut fruitless) = (&brief.evaluator.training, 0);
        best.iter().for_each(|settled| self.adopt(brief, settled, 0.0));
        for round in 0..self.effort.rounds {
            self.admit_newcomers(brief, forecast, rng);
            for generations_left in (0..self.effort.generations[round.min(1)]).rev() {
                training.progress.go_on()?;
                self.breed(brief, forecast, rng);
                if generations_left < self.effort.with_the_panel && !training.is_in_game {
                    self.show_the_panel(brief, forecast)?;
                }
                self.report(brief);
            }
            let to_beat = best.as_ref().map_or(f64::MAX, |best| best.cost.faults());
            let leader = self.members.iter().position(|(_, member)| member.stage != Trial::Settled);
            // The forecast knows too little of the designer's game to rule a wave out.
            let is_blind = training.is_in_game && best.as_ref().is_some_and(|best| !best.cost.plays_as_drawn());
            let is_cheaper =
                |cost: Cost| round == 0 && best.as_ref().is_some_and(|best| cost.total() < best.cost.total());
            let is_promising = |cost: Cost| cost.faults() < to_beat - 0.1 || is_cheaper(cost) || is_blind;
            if let Some(leader) = leader.filter(|&leader| is_promising(self.members[leader].1.cost)) {
                let (_, member) = self.members.remove(leader);
                let correction = member.correction(forecast);
                let fitted = brief.settle(forecast, &member.lineup, correction, Resize::UntilCentred)?;
                if let Some(seen) = member.evidence.filter(|_| member.stage == Trial::MetThePanel) {
                    let change = forecast.peak(&fitted.lineup).load - forecast.peak(&seen.lineup).load;
                    forecast.learn_panel_bias(seen.load + change - fitted.reading.load);
                }
                self.letdowns.extend((!fitted.cost.is_sound()).then_some(member.lineup));
                self.too_strong.extend(forecast.leader_of(&fitted.lineup).filter(|_| fitted.cost.unfair > 0.0));
                self.adopt(brief, &fitted, correction.left);
                // A wave that is sound is not worth a long search for one that is surer.
                let is_sound = best.as_ref().is_some_and(|best| best.cost.is_sound() && best.cost.variety == 0.0);
                fruitless += usize::from(is_sound && fitted.cost.faults() > to_beat - 1.0);
                best = best.filter(|best| best.cost.total() <= fitted.cost.total()).or(Some(fitted));
                if best.as_ref().is_some_and(|best| best.cost.faults() == 0.0) {
                    break;
                }
                self.reconsider(brief, forecast);
            } else {
                fruitless += 1;
            }
            let is_hopeless = fruitless >= self.effort.fruitless_rounds;
            if best.as_ref().is_some_and(|best| is_hopeless || brief.has_tried_enough(&best.cost)) {
                break;
            }
        }
        Ok(best.expect("the first round has a leader that has not been settled"))
    }

    fn breed(&mut self, brief: &Brief, forecast: &Forecast, rng: &mut Rng) {
        let children = (0..self.effort.members).map(|_| {
            let mut rank = || rng.random_range(0..self.members.len());
            let [mother, father] = [(); 2].map(|()| &self.members[rank().min(rank())].1);
            let crossed = rng.random_bool(CROSSOVER).then(|| self.variation.cross([&mother.genes, &father.genes], rng));
            let genes = self.variation.mutate(crossed.as_ref().unwrap_or(&mother.genes), rng);
            Member::new(brief, forecast, &genes, mother.evidence.as_ref())
        });
        Vec::from_iter(children).into_iter().for_each(|child| self.admit(brief, child));
    }

    fn admit(&mut self, brief: &Brief, mut member: Member) {
        if member.stage != Trial::Settled {
            if self.letdowns.contains(&member.lineup) {
                return;
            }
            let alike = self.letdowns.iter().filter(|other| kinds_of(other) == kinds_of(&member.lineup));
            let is_too_strong = self.too_strong.iter().any(|&enemy| member.lineup.count_of(enemy) > 0);
            member.cost.style += LETDOWN * alike.count() as f64 + UNFAIR * f64::from(is_too_strong);
        }
        let character = Character::of(brief, &member.lineup);
        if let Some(rival) = self.members.iter().position(|(other, _)| *other == character) {
            let other = &self.members[rival].1;
            if other.cost.total() <= member.cost.total() || other.lineup == member.lineup {
                return;
            }
            self.members.remove(rival);
        }
        let place = self.members.partition_point(|(_, other)| other.cost.total() <= member.cost.total());
        self.members.insert(place, (character, member));
        self.members.truncate(self.effort.members);
    }

    fn show_the_panel(&mut self, brief: &Brief, forecast: &mut Forecast) -> Result<(), Halt> {
        let leader = self.members.iter_mut().map(|(_, member)| member).find(|member| member.stage != Trial::Settled);
        let Some(leader) = leader.filter(|leader| leader.stage == Trial::Unfought) else { return Ok(()) };
        let load = brief.evaluator.teach(forecast, &leader.lineup, usize::MAX)?;
        let mut left = 0.0;
        if let Some(rest) = brief.without_its_feature(forecast, &leader.lineup) {
            let its_load = brief.evaluator.teach(forecast, &rest, usize::MAX)?;
            left = its_load - load - (forecast.peak(&rest).load - forecast.peak(&leader.lineup).load);
        }
        leader.evidence = Some(Evidence { lineup: leader.lineup.clone(), load, weight: 0.7, left });
        leader.stage = Trial::MetThePanel;
        self.reconsider(brief, forecast);
        Ok(())
    }

    /// After the forecast has learned.
    fn reconsider(&mut self, brief: &Brief, forecast: &Forecast) {
        let before = std::mem::take(&mut self.members);
        for (_, old) in &before {
            let anew =
                || Member { stage: old.stage, ..Member::new(brief, forecast, &old.genes, old.evidence.as_ref()) };
            self.admit(brief, if old.stage == Trial::Settled { old.clone() } else { anew() });
        }
        // The rules may allow no wave but those that have been tried.
        if self.members.is_empty() {
            self.members = before;
        }
    }

    fn report(&self, brief: &Brief) {
        let (training, leader) = (&brief.evaluator.training, &self.members[0].1);
        let mean = Parts::mean(self.members.iter().map(|(_, member)| member.cost.parts()));
        let generation = Generation { fights: training.fights(), best: leader.cost.parts(), mean };
        training.progress.record(training.slot, brief.genome.wave.index, generation);
    }
}

impl Member {
    /// Sized for its target. What its parent's fights showed holds for it only if it has the same enemies.
    fn new(brief: &Brief, forecast: &Forecast, genes: &Genes, evidence: Option<&Evidence>) -> Self {
        let (genome, lineup) = (brief.genome, brief.genome.express(genes));
        let evidence = evidence.filter(|evidence| kinds_of(&evidence.lineup) == kinds_of(&lineup)).cloned();
        let unsized_member =
            Self { genes: genes.clone(), lineup, cost: Cost::default(), evidence, stage: Trial::Unfought };
        let correction = unsized_member.correction(forecast);
        let genes = genome.sized(genes, |lineup| brief.excess(forecast, lineup, correction));
        let lineup = genome.express(&genes);
        Self { cost: brief.forecast_cost(forecast, &lineup, correction), genes, lineup, ..unsized_member }
    }

    fn correction(&self, forecast: &Forecast) -> Correction {
        self.evidence.as_ref().map_or(Correction { load: 0.0, left: -FEATURE_DOUBT }, |seen| Correction {
            load: seen.weight * (seen.load - forecast.peak(&seen.lineup).load),
            left: seen.left,
        })
    }
}

impl Character {
    fn of(brief: &Brief, lineup: &Lineup) -> Self {
        let hp = |enemy: &EnemyKind| f64::from(lineup.count_of(*enemy)) * brief.genome.constraints.families[enemy.0].hp;
        let heaviest = lineup.squads.iter().map(|squad| squad.enemy).max_by(|a, b| hp(a).total_cmp(&hp(b)));
        Self(heaviest, kinds_of(lineup), lineup.size().max(1).ilog2())
    }
}

/// A bit for each, counted modulo 64.
fn kinds_of(lineup: &Lineup) -> u64 {
    lineup.squads.iter().fold(0, |kinds, squad| kinds | 1 << (squad.enemy.0 % 64))
}
