//! One place in the level, as the walk reaches it, and the ways to find a wave for it.

use super::answers::Answers;
use super::brief::{Brief, Correction, Likeness};
use super::population::Population;
use super::purse::{Outlook, Purse};
use super::settle::{Fitted, Resize};
use crate::model::Metric;
use crate::player::Halt;
use crate::search::evaluator::{Aim, Evaluator, Forecast, Means, Training};
use crate::search::genes::Genome;
use crate::search::rules::{Breach, History, LaterSends, Leaning, check, difference};
use crate::seed::Rng;
use crate::sim::{EnemyKind, Lineup, Squad};

/// Before a wave is bred, up to so many enemies are fought alone, if the forecast is this ignorant of them.
const LESSONS: (usize, f64) = (12, 0.7);
/// So many of the panel take part.
const PUPILS: usize = 3;
/// How much it matters that a wave pays what the last in its place did: in one player's refit, in a crowd's or as another
/// form, and before a lock.
const SAME_PAY: [f64; 3] = [0.25, 1.5, 12.5];
/// Gold that moves the defence by less than this, as a logarithm, does nothing to a later wave.
const SAME_GOLD: f64 = 0.015;
/// A wave with less [`difference`] than this from another is no other form. Each form gets so many tries.
const OTHER_FORM: (f64, usize) = (0.2, 3);

/// What a refitted wave should pay.
#[derive(Clone, Copy, PartialEq)]
pub enum Pay {
    /// If it can. It keeps its groups either way.
    AsBefore,
    /// The same, and its counts change only once its spacing and HP can do no more.
    ForTheSameEnemies,
    /// For the sake of a later locked wave.
    Exactly(f64),
    /// As a new wave would with this caution.
    ForLaterWaves(f64),
}

impl Pay {
    /// For a wave that is to leave later ones as they are. Spacing and HP can tune a crowd's load, with no other gold.
    fn sparing_later_waves(training: &Training) -> Self {
        if training.is_a_crowds_load() { Self::ForTheSameEnemies } else { Self::AsBefore }
    }
}

pub struct Place<'a, 'b> {
    pub surroundings: Surroundings<'a>,
    pub forecast: &'a mut Forecast<'b>,
    pub rng: &'a mut Rng,
}

pub struct Surroundings<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub means: Means,
    pub history: &'a History,
    pub answers: &'a Answers,
    pub later: LaterSends,
    /// The next wave, if it is settled.
    pub next: Option<&'a Lineup>,
    pub aim: Aim,
    /// As in a [`Brief`].
    pub needs_hp: bool,
}

impl Surroundings<'_> {
    fn genome(&self) -> Genome<'_> {
        let (constraints, neighbours) = (self.evaluator.constraints, [self.history.previous.as_ref(), self.next]);
        Genome::new(constraints, &constraints.waves[self.evaluator.wave()], neighbours)
    }

    fn brief<'a>(&'a self, likeness: Likeness<'a>, purse: Purse) -> Brief<'a> {
        let Self { evaluator, history, answers, next, aim, needs_hp, .. } = *self;
        let (genome, later, leaning) = (self.genome(), &self.later, Leaning::None);
        Brief {
            evaluator,
            genome,
            aim,
            history,
            later,
            next,
            likeness,
            pardoned: &[],
            leaning,
            purse,
            needs_hp,
            answers,
            shots_before: evaluator.training.judge.shots(),
        }
    }

    fn paying_as(&self, lineup: &Lineup, weight: f64) -> Purse {
        Purse::paying(self.evaluator.constraints.bounty(&lineup.squads), self.means, weight)
    }

    /// The wave with these groups whose load is forecast to differ by this logarithm.
    fn changed_by(&self, forecast: &Forecast, lineup: &Lineup, change: f64, pay: Pay) -> Lineup {
        let (mut genome, wanted) = (self.genome().keeping_groups_of(lineup), forecast.peak(lineup).load + change);
        genome.keeps_its_gold = pay != Pay::AsBefore;
        genome.express(&genome.sized(&genome.genes_of(lineup), |lineup| forecast.peak(lineup).load - wanted))
    }

    /// The rules that a designer's wave breaks, but for those that say what it is to be about.
    fn pardons(&self, old: &Lineup) -> Vec<Breach> {
        let (constraints, mut breaches) = (self.evaluator.constraints, Vec::new());
        let wave = &constraints.waves[self.evaluator.wave()];
        check(constraints, wave, (self.history, &self.later), old, |breach, _| breaches.push(breach));
        breaches.retain(|breach| !breach.is_against_intent() || constraints.stage.level.waves[wave.index].locked);
        breaches
    }
}

impl Place<'_, '_> {
    /// A new wave. It starts from the `stock`, and leaves its own population there.
    pub fn breed(&mut self, stock: &mut Vec<Lineup>, leaning: Leaning, caution: f64) -> Result<Fitted, Halt> {
        let purse = self.purse_for_later_waves(caution)?;
        let brief = Brief { leaning, ..self.surroundings.brief(Likeness::Any, purse) };
        let first = brief.with_no_less_hp().unwrap_or(brief);
        let mut population = Population::new(&first, self.forecast, stock);
        let mut best = population.best(&first, self.forecast, None, self.rng)?;
        if !best.cost.is_sound() && first.genome.hp_scale != brief.genome.hp_scale {
            population = Population::new(&brief, self.forecast, stock);
            best = population.best(&brief, self.forecast, Some(best), self.rng)?;
        }
        *stock = population.lineups();
        Ok(best)
    }

    /// From the least change to the most: none, other counts, and then other groups.
    pub fn refit(&mut self, old: &Lineup, resize: Resize, pay: Pay) -> Result<Fitted, Halt> {
        let Surroundings { evaluator, means, aim, .. } = self.surroundings;
        let wave = &evaluator.constraints.waves[evaluator.wave()];
        let purse = match pay {
            Pay::AsBefore | Pay::ForTheSameEnemies => {
                self.surroundings.paying_as(old, SAME_PAY[usize::from(evaluator.training.is_crowd())])
            }
            Pay::Exactly(owed) => Purse::paying(owed, means, SAME_PAY[2]),
            Pay::ForLaterWaves(caution) => self.purse_for_later_waves(caution)?,
        };
        let pardoned = &self.surroundings.pardons(old);
        // It is taken to be on target, and its feature to carry it, until fights show otherwise.
        let correction = Correction { load: -aim.excess(&self.forecast.peak(old)), left: f64::MIN };
        let brief = Brief { pardoned, ..self.surroundings.brief(Likeness::Near(old), purse) };
        let mut genome = brief.genome;
        genome.keeps_its_gold = pay != Pay::AsBefore;
        let settled = Brief { genome, ..brief }.settle(self.forecast, old, correction, resize)?;

        let stands = resize == Resize::IfOff && settled.lineup == *old && settled.cost.plays_as_drawn();
        let paid = || brief.pay(self.forecast, &settled.lineup, &self.forecast.peak(&settled.lineup));
        let is_good = settled.cost.is_sound() && (settled.cost.risk == 0.0 || pay == Pay::ForTheSameEnemies);
        let is_free_to_pay = matches!(pay, Pay::AsBefore | Pay::ForTheSameEnemies);
        let will_do = (stands || is_good) && (is_free_to_pay || purse.distance(paid()) <= SAME_GOLD);
        let is_bound = resize == Resize::Never || wave.kept.is_some() || wave.allowed.is_empty();
        let is_too_easy = settled.excess < 0.0 && settled.cost.is_allowed();
        let falls_short = evaluator.training.may_fall_short && is_too_easy && aim.load.is_some_and(|load| load > 1.0);
        if will_do || is_bound || falls_short || evaluator.training.is_over_budget(wave.index) {
            return Ok(settled);
        }
        self.study(&[])?;
        let brief = Brief { pardoned, ..self.surroundings.brief(Likeness::Near(old), purse) };
        Population::new(&brief, self.forecast, &[]).best(&brief, self.forecast, Some(settled), self.rng)
    }

    /// The wave put squarely on another `target`, unless that is out of reach. It keeps its gold as far as it can, and
    /// exactly before a lock.
    pub fn mended(&mut self, old: &Lineup, target: f64, is_before_a_lock: bool) -> Result<Option<Lineup>, Halt> {
        let Evaluator { training, constraints, .. } = self.surroundings.evaluator;
        self.surroundings.aim = Aim::at(training, target);
        let pay = match is_before_a_lock {
            true => Pay::Exactly(constraints.bounty(&old.squads)),
            false => Pay::sparing_later_waves(training),
        };
        let fitted = self.refit(old, Resize::UntilCentred, pay)?;
        Ok(fitted.cost.is_sound().then_some(fitted.lineup))
    }

    /// Up to `count` waves that are on target, pay about what this one pays, and are unlike it and each other. They
    /// are picked from one population. `keep` may refuse one.
    pub fn other_forms(
        &mut self,
        given: &Lineup,
        count: usize,
        mut keep: impl FnMut(&Lineup) -> Result<bool, Halt>,
    ) -> Result<Vec<Lineup>, Halt> {
        let (evaluator, given) = (self.surroundings.evaluator, std::slice::from_ref(given));
        let wave = &evaluator.constraints.waves[evaluator.wave()];
        if count == 0 || wave.allowed.is_empty() || wave.kept.is_some() {
            return Ok(Vec::new());
        }
        self.study(&[])?;
        let brief =
            self.surroundings.brief(Likeness::Unlike(given), self.surroundings.paying_as(&given[0], SAME_PAY[1]));
        let mut population = Population::new(&brief, self.forecast, given);
        let (mut found, mut tried) = (given.to_vec(), given.to_vec());
        while found.len() <= count && tried.len() <= count * OTHER_FORM.1 {
            let brief = Brief { likeness: Likeness::Unlike(&tried), ..brief };
            population.turn_to(&brief, self.forecast);
            let Fitted { lineup, cost, .. } = population.best(&brief, self.forecast, None, self.rng)?;
            let is_new = found.iter().all(|other| difference(other, &lineup) >= OTHER_FORM.0);
            if cost.is_sound() && is_new && keep(&lineup)? {
                found.push(lineup.clone());
            }
            tried.push(lineup);
        }
        Ok(found.split_off(1))
    }

    /// The wave refitted to each of these targets in turn, until one is out of reach. Each comes with what it measures.
    /// For load, so do the sizes that are forecast to lie these logarithms from it.
    pub fn refit_to_each(
        &mut self,
        given: &Lineup,
        targets: &[f64],
        between: &[f64],
    ) -> Result<Vec<(Lineup, f64)>, Halt> {
        let (evaluator, mut sizes, mut latest) = (self.surroundings.evaluator, Vec::new(), given.clone());
        let pay = Pay::sparing_later_waves(&evaluator.training);
        for &target in targets {
            let aim = Aim::at(&evaluator.training, target);
            let (around, from) = (&mut self.surroundings, self.forecast.peak(&latest));
            let change =
                aim.wanted_load(from.enemies) - std::mem::replace(&mut around.aim, aim).wanted_load(from.enemies);
            let start = around.changed_by(self.forecast, &latest, change, pay);
            let Fitted { lineup, reading, cost, .. } = self.refit(&start, Resize::UntilCentred, pay)?;
            for &change in between.iter().filter(|_| aim.metric == Metric::Load && cost.rules == 0.0) {
                let near = self.surroundings.changed_by(self.forecast, &lineup, change, pay);
                let change = self.forecast.peak(&near).load - self.forecast.peak(&lineup).load;
                sizes.push((near, reading.value * libm::exp(change)));
            }
            sizes.extend((cost.rules == 0.0).then(|| (lineup.clone(), reading.value)));
            if !cost.is_sound() {
                break;
            }
            latest = lineup;
        }
        Ok(sizes)
    }

    /// The next enemies that a wave must send are fought first, since the towers that are to meet them are bought now.
    fn purse_for_later_waves(&mut self, caution: f64) -> Result<Purse, Halt> {
        let Surroundings { evaluator, history, means, .. } = self.surroundings;
        let mut required = evaluator.constraints.waves[evaluator.wave()..].iter().map(|later| &later.required[..]);
        self.study(required.find(|enemies| !enemies.is_empty()).unwrap_or_default())?;
        Ok(Purse::for_later_waves(&Outlook { evaluator, forecast: self.forecast, history }, means, caution))
    }

    /// Gets ready to breed: fights the `named` enemies, and those that the forecast knows too little of, each by itself.
    fn study(&mut self, named: &[EnemyKind]) -> Result<(), Halt> {
        let Surroundings { evaluator, history, .. } = self.surroundings;
        let (training, constraints) = (&evaluator.training, evaluator.constraints);
        let wave = &constraints.waves[evaluator.wave()];
        training.progress.restart_wave(training.slot, wave.index);
        let hp_scale = history.previous.as_ref().map_or(1.0, |previous| previous.hp_scale);
        let is_due = |enemy: &EnemyKind| self.forecast.ignorance_of(*enemy) > LESSONS.1 || named.contains(enemy);
        for enemy in Vec::from_iter(constraints.cast.iter().copied().filter(is_due).take(LESSONS.0)) {
            let road = constraints.roads_in(wave, enemy)[0];
            let of = |count| Lineup { squads: vec![Squad { enemy, count, road, ..Squad::default() }], hp_scale };
            let most = (constraints.usual_size(wave) as u32).min(constraints.supply(enemy)).max(1);
            let counts = std::iter::successors(Some(most), |count| (*count > 1).then_some(count / 2));
            let lineup = counts.map(of).find(|lineup| self.forecast.peak(lineup).load < 0.0).unwrap_or_else(|| of(1));
            evaluator.teach(self.forecast, &lineup, PUPILS)?;
        }
        Ok(())
    }
}
