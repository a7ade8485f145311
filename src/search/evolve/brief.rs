//! All that is asked of the wave at one place, and what any wave costs by it.

use super::answers::Answers;
use super::cost::{Cost, MISS};
use super::purse::Purse;
use crate::model::{Metric, Span};
use crate::player::Halt;
use crate::search::evaluator::{Aim, Evaluator, Forecast, Peak, feature};
use crate::search::genes::Genome;
use crate::search::rules::{Breach, History, LaterSends, Leaning, check, difference, has_same_types, oddness};
use crate::sim::Lineup;

/// For players whose loads are e times from what the curve would have them feel.
const UNFELT: f64 = 6.0;
/// The share by which the loads of the players around the median usually differ.
const MIDDLE_APART: f64 = 0.1;
/// Where only counts can be changed: for a wave whose smallest change is a whole tolerance.
const COARSE: f64 = 1.0;
/// For having the same best answer as every wave before.
const SAME_ANSWER: f64 = 1.0;
/// For a repeat when those allowed so far are used up, which leaves later waves no choice.
const LAST_REPEAT: f64 = 4.5;
/// For having the lowest HP scale that it may, where the highest is called for.
const LOW_HP: f64 = 3.0;
/// For sharing no enemy with the wave that it replaces, against which its looks count for this little.
const CHANGE: (f64, f64) = (6.0, 0.3);
/// A wave that should be unlike others costs for each share by which it falls short of this difference from one.
const UNLIKE: (f64, f64) = (0.7, 8.0);
/// What may be left of a wave's load without its feature, in a forecast and in fights. Both are below
/// [`feature::MOST_LEFT`], to leave room for the error in finding it.
const LEFT: [f64; 2] = [0.6, 0.7];
/// The shots for each player of a crowd that the search for one wave may take. A usual fight has a few thousand.
const MOST_SHOTS: u64 = 120_000;

/// How a new wave should relate to others.
#[derive(Clone, Copy)]
pub enum Likeness<'a> {
    Any,
    /// Change it as little as possible.
    Near(&'a Lineup),
    /// Unlike all of them, and with no enemy that is new but for the first's.
    Unlike(&'a [Lineup]),
}

/// What fights have shown the forecast to get wrong about waves like this one, as logarithms to add to it.
#[derive(Clone, Copy, Default)]
pub struct Correction {
    pub load: f64,
    /// To the share of the load that is left without its feature.
    pub left: f64,
}

#[derive(Clone, Copy)]
pub struct Brief<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub genome: Genome<'a>,
    pub aim: Aim,
    pub history: &'a History,
    pub later: &'a LaterSends,
    /// The next wave, if it is settled: this one must not make it break a rule.
    pub next: Option<&'a Lineup>,
    pub likeness: Likeness<'a>,
    /// The rules that the wave in this place already breaks, as a designer may.
    pub pardoned: &'a [Breach],
    pub leaning: Leaning,
    pub purse: Purse,
    /// Whether the HP scale should climb. It can only do so step by step, and numbers pay for the towers that beat them.
    pub needs_hp: bool,
    pub answers: &'a Answers,
    /// Those that the judge had counted as the search for this wave began.
    pub shots_before: u64,
}

impl Brief<'_> {
    /// Whether to try no more, with a wave of this cost in hand. Unless the designer has set a budget, a crowd's long
    /// fights are kept up only for the rules and for fairness.
    pub fn has_tried_enough(&self, best: &Cost) -> bool {
        let training = &self.evaluator.training;
        let is_limited = training.is_crowd() && training.stage.level.search.budget.is_none();
        let is_spent = training.judge.shots() - self.shots_before > MOST_SHOTS * training.players.len() as u64;
        let gives_up = is_limited && is_spent && best.is_allowed();
        if gives_up && best.miss > 0.0 {
            training.progress.run_out_of_budget(training.slot);
        }
        gives_up || training.is_over_budget(self.evaluator.wave())
    }

    /// The logarithm of how many times too hard the wave is, by the forecast. One whose
    /// feature is lost among the others counts as too hard, so that those are thinned out.
    pub fn excess(&self, forecast: &Forecast, lineup: &Lineup, correction: Correction) -> f64 {
        let peak = forecast.peak(lineup);
        let excess = self.aim.excess(&peak) + correction.load;
        let drowning = self.drowning(forecast, lineup, &peak, correction);
        if drowning > 0.0 { excess.max(0.0) + drowning } else { excess }
    }

    /// Without a fight.
    pub fn forecast_cost(&self, forecast: &Forecast, lineup: &Lineup, correction: Correction) -> Cost {
        let peak = forecast.peak(lineup);
        let mut cost = self.on_paper(forecast, lineup, &peak);
        cost.charge_forecast(&self.aim, peak.load + correction.load, peak.enemies);
        if self.aim.load.is_none() && self.evaluator.training.players.len() > 1 {
            cost.charge_for_unsteadiness(MIDDLE_APART * peak.enemies);
        }
        let rules = self.genome.constraints.rules();
        if rules.spacing.is_none() && rules.hp_scale.is_none() && self.aim.metric == Metric::Load {
            let steps = forecast.shares(lineup, &peak).map(|(squad, share)| share / f64::from(squad.count));
            cost.curve += COARSE * steps.fold(1.0, f64::min) * self.aim.target / self.aim.tolerance;
        }
        let drowning = self.drowning(forecast, lineup, &peak, correction);
        cost.style += MISS * (drowning / (LEFT[1] - LEFT[0])).powi(2);
        cost
    }

    /// All but how it measures.
    pub fn on_paper(&self, forecast: &Forecast, lineup: &Lineup, peak: &Peak) -> Cost {
        let (Genome { constraints, wave, .. }, history, mut cost) = (self.genome, self.history, Cost::default());
        check(constraints, wave, (history, self.later), lineup, |breach, excess| {
            if !self.pardoned.contains(&breach) {
                cost.charge(breach, excess);
            }
        });
        if let Some(next) = self.next {
            let (mut after, following) = (history.clone(), &constraints.waves[wave.index + 1]);
            after.add(constraints, lineup);
            check(constraints, following, (&after, &LaterSends::filled(constraints, true)), next, |breach, _| {
                cost.style += f64::from(breach.is_variety() && !breach.is_of_taste());
            });
        }
        cost.style += oddness(constraints, wave, history, lineup) + self.leaning.cost(constraints, wave, lineup);
        cost.style += SAME_ANSWER * self.answers.sameness(lineup);
        cost.style += LAST_REPEAT * history.repeats_used(constraints, wave, lineup);
        cost.curve = self.purse.cost(self.pay(forecast, lineup, peak)) + self.lack_of_hp(lineup);
        if self.evaluator.training.is_crowd() {
            cost.curve += UNFELT * forecast.disagreement(lineup, peak);
        }
        cost.curve += self.lack_of_numbers(lineup);
        self.charge_for_likeness(&mut cost, lineup);
        cost
    }

    /// What its kills should pay, if those that are to leak are of its worst stretch.
    pub fn pay(&self, forecast: &Forecast, lineup: &Lineup, peak: &Peak) -> f64 {
        let (constraints, bounty) = (self.genome.constraints, self.genome.constraints.bounty(&lineup.squads));
        if self.aim.load.is_some() {
            return bounty;
        }
        let lost = forecast.shares(lineup, peak).map(|(squad, share)| {
            let lives =
                if self.aim.metric == Metric::Lives { constraints.stage.compiled[squad.enemy].lives.max(1) } else { 1 };
            share * constraints.families[squad.enemy.0].reward / f64::from(lives)
        });
        (bounty - self.aim.target * lost.sum::<f64>()).max(0.0)
    }

    /// It takes fights.
    pub fn charge_for_features(&self, cost: &mut Cost, lineup: &Lineup) -> Result<(), Halt> {
        for &enemy in self.genome.wave.features.iter().filter(|&&enemy| lineup.count_of(enemy) > 0) {
            let left = self.evaluator.left_without(lineup, enemy)?;
            if left > LEFT[1] {
                cost.charge(Breach::Feature(enemy), left - LEFT[1]);
            }
        }
        Ok(())
    }

    fn charge_for_likeness(&self, cost: &mut Cost, lineup: &Lineup) {
        match self.likeness {
            Likeness::Any => {}
            Likeness::Near(old) => {
                let change = difference(old, lineup).min(1.0).midpoint(f64::from(!has_same_types(old, lineup)));
                cost.style = CHANGE.0 * change + CHANGE.1 * cost.style;
            }
            Likeness::Unlike(others) => {
                let is_early = |enemy| !self.history.has_seen(enemy) && others[0].count_of(enemy) == 0;
                if let Some(squad) = lineup.squads.iter().find(|squad| is_early(squad.enemy) && others[0].size() > 0) {
                    cost.charge(Breach::NotAllowed(squad.enemy), 0.0);
                }
                let nearest = others.iter().map(|other| difference(other, lineup)).fold(f64::MAX, f64::min);
                cost.style += UNLIKE.1 * (UNLIKE.0 - nearest).max(0.0);
            }
        }
    }

    /// By how much more than it should is forecast to be left of the wave without one of its features.
    fn drowning(&self, forecast: &Forecast, lineup: &Lineup, peak: &Peak, correction: Correction) -> f64 {
        let most = LEFT[usize::from(self.genome.wave.features.len() > 1)];
        let left = self.without_its_feature(forecast, lineup).map(|rest| forecast.peak(&rest).load - peak.load);
        left.map_or(0.0, |left| (libm::exp(left + correction.left) - most).max(0.0))
    }

    /// Without the one that is forecast to matter least, if it has several.
    pub fn without_its_feature(&self, forecast: &Forecast, lineup: &Lineup) -> Option<Lineup> {
        let rests = self.genome.wave.features.iter().map(|&enemy| feature::without(lineup, enemy));
        rests.filter(|rest| rest.size() > 0).max_by(|a, b| forecast.peak(a).load.total_cmp(&forecast.peak(b).load))
    }

    /// Not while the players need gold for a boss, which fewer and tougher enemies would not pay.
    fn hp_is_to_climb(&self) -> bool {
        self.needs_hp && !self.purse.awaits_a_boss
    }

    /// Where HP is to climb, the same but for waves that keep at least the last one's.
    pub fn with_no_less_hp(&self) -> Option<Self> {
        let before = self.history.previous.as_ref().filter(|_| self.hp_is_to_climb())?;
        let (mut brief, Span(least, most)) = (*self, self.genome.hp_scale);
        brief.genome.hp_scale.0 = before.hp_scale.max(least).min(most);
        Some(brief)
    }

    fn lack_of_hp(&self, lineup: &Lineup) -> f64 {
        let Span(least, most) = self.genome.hp_scale;
        if self.hp_is_to_climb() && least < most { LOW_HP * (most - lineup.hp_scale) / (most - least) } else { 0.0 }
    }

    /// Where a clear rate has raised a load until most players leak, it is lives that are wanted, and few enemies take few.
    fn lack_of_numbers(&self, lineup: &Lineup) -> f64 {
        let (level, most) = (&self.evaluator.training.stage.level, self.genome.wave.size.1);
        if level.metric != Metric::Load || self.aim.target.min(level.target_factor()) <= 1.0 {
            return 0.0;
        }
        let room = libm::log(f64::from(most) / f64::from(lineup.size().max(1))).max(0.0);
        MISS * libm::log(self.aim.target.min(level.target_factor())) * room
    }
}
