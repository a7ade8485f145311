//! How a player of the second crowd model draws up its shopping list: by what each purchase does in practice fights.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::drills::{Drill, Failure};
use super::forecast::{INCOME_IN_TIME, drills_for, expected_income, means};
use super::offers::{Deal, Market, Offer};
use super::outlook::{Outlook, Threat};
use super::persona::{Persona, Sites, blur};
use super::{Run, Stage};
use crate::sim::{Arena, Gold, Placed, Practice, Schedule, TowerKind};

/// For a skill of 0 and of 1: the kinds of purchase that it thinks of.
const DEALS_SEEN: [f64; 2] = [4.0, 14.0];
/// A drill that it minds less than this share of all is left out.
const NEGLIGIBLE: f64 = 0.1;
/// Once every deal has been tried, this many are tried again for each purchase.
const RETRIES: usize = 3;
/// After this many purchases in one turn, or with this many towers standing, it buys one more of a kind at a time.
const PURCHASES_TO_A_BATCH: usize = 5;
const TOWERS_TO_A_BATCH: usize = 40;
/// At a skill of 1, the share of its judgement that rests on experience and not on the latest waves.
const TRUST_IN_EXPERIENCE: f64 = 0.65;
/// Saving the last few lives of a wave counts as if at least this share of them were being lost.
const SMALL_LOSS: f64 = 0.15;
/// What is left of the appeal of something that it must save for, while it feels safe and while it does not. Skill
/// makes up the rest, unless a wave gets through.
const PATIENCE: [f64; 2] = [0.85, 0.5];
/// It feels safe while its towers stop this many times what it expects.
const SAFE_MARGIN: f64 = 1.5;
/// To a player who mixes, what is left of the appeal of the family that has most of its gold.
const SURFEIT: f64 = 0.02;
const SELLS_FROM_SKILL: f64 = 0.5;
/// It counts on the income of at most this many waves when it shares its gold out among the slots.
const WAVES_COUNTED_ON: usize = 8;

/// What a purchase did.
#[derive(Clone)]
struct Trial {
    /// By drill: how much more was stopped.
    gains: Vec<f64>,
    lives_saved: f64,
    /// The number of the purchase for which it was tried.
    round: usize,
}

pub struct Shopper<'a> {
    stage: &'a Stage,
    /// The one that practice fights are fought in.
    arena: &'a Arena,
    persona: &'a Persona,
    run: &'a Run,
    towers: Practice,
    drills: Vec<Drill>,
    /// By drill: how much it matters. They add up to 1, or less where some are left out.
    weights: Vec<f64>,
    failure: Option<Failure>,
    /// What it can spend before the next wave starts, and what it can spend in time for this one.
    purse: Gold,
    in_time: Gold,
    trials: FxHashMap<Deal, Trial>,
    list: Vec<Placed>,
}

impl<'a> Shopper<'a> {
    /// `known` are the waves that it has seen, and `feared` is one that it should hold.
    pub fn new(
        stage: &'a Stage,
        persona: &'a Persona,
        run: &'a Run,
        known: &[Arc<Schedule>],
        feared: Option<&Arc<Schedule>>,
    ) -> Self {
        let arena = stage.practice_arena();
        let towers = Practice::new(arena, &run.world, persona.seed);
        let (purse, in_time) = (means(stage, persona, run, 1.0), means(stage, persona, run, INCOME_IN_TIME));
        let drills = drills_for(stage, persona, run, &towers, known);
        let failure = feared.filter(|_| run.may_practise()).map(Failure::new);
        let (weights, trials, list) = Default::default();
        Self { stage, arena, persona, run, towers, drills, weights, failure, purse, in_time, trials, list }
    }

    /// In the order to buy in, and the gold that it found no use for. The last may be something to save for.
    pub fn list(mut self, sites: &Sites) -> (Vec<Placed>, Gold) {
        let cheapest = self.arena.buyable().map(|kind| self.arena[kind].cost).min();
        for round in 0.. {
            if cheapest.is_none_or(|cost| cost > self.purse) {
                break;
            }
            self.take_stock();
            let offers = self.in_market(sites, true, |market| market.offers()).unwrap_or_default();
            let Some((offer, slot)) = self.choose(&offers, round).or_else(|| self.last_resort(&offers)) else { break };
            let offer = &offers[offer];
            self.buy(offer, slot);
            for _ in 0..round / PURCHASES_TO_A_BATCH + self.towers.world().towers().len() / TOWERS_TO_A_BATCH {
                match self.in_market(sites, false, |market| market.offer(offer.deal)).flatten() {
                    Some(again) if again.slots[0].cost <= self.purse && again.promise > 0.0 => self.buy(&again, 0),
                    _ => break,
                }
            }
        }
        (self.list, self.purse.max(Gold::ZERO))
    }

    /// Fights every drill with the towers as they are, and sees which matter.
    fn take_stock(&mut self) {
        if self.run.may_practise() {
            self.drills.iter_mut().for_each(|drill| drill.fit(self.arena, &self.towers));
        }
        if let Some(failure) = &mut self.failure {
            failure.loss = failure.loss_with(self.arena, &self.towers);
        }
        self.failure.take_if(|own| own.loss == 0.0 || self.in_time <= Gold::ZERO);

        // The more skill, the more it minds its weakest point.
        let minding = |drill: &Drill| libm::pow(drill.stopped + self.cushion(), -1.0 - 2.0 * self.persona.skill);
        let all: f64 = self.drills.iter().map(minding).sum();
        let weights = self.drills.iter().map(|drill| minding(drill) / all);
        let weights = Vec::from_iter(weights.map(|weight| if weight < NEGLIGIBLE { 0.0 } else { weight }));
        if weights.iter().zip(&self.weights).any(|(&now, &before)| now > 0.0 && before == 0.0) {
            self.trials.clear();
        }
        self.weights = weights;
    }

    /// Added to what is stopped of each drill, so that one of which nothing is stopped is not all that matters.
    fn cushion(&self) -> f64 {
        0.3 + 0.15 * self.drills.iter().map(|drill| drill.stopped).fold(0.0, f64::max)
    }

    /// A tower is swapped for one no dearer only against a wave that gets through, and only if it `will_try` that.
    fn in_market<T>(&self, sites: &Sites, will_try: bool, look: impl FnOnce(&Market) -> T) -> Option<T> {
        let (stage, world, skill) = (self.stage, self.towers.world(), self.persona.skill);
        let drilled = self.drills.iter().zip(&self.weights).filter(|own| *own.1 > 0.0);
        let mut threats: Vec<Threat> = drilled.flat_map(|(drill, &weight)| drill.threats(self.arena, weight)).collect();
        threats.extend(self.failure.iter().flat_map(|own| own.threats(self.arena, 1.0)));
        let outlook = Outlook::new(stage, &sites.survey, world, &threats, skill);
        let can_wait = self.run.world.wave() + 1 < self.arena.wave_count() && !world.towers().is_empty();
        let budget = self.purse + if can_wait { expected_income(stage, self.run) } else { Gold::ZERO };
        let is_full = !world.has_room(self.arena) || outlook.standing.iter().all(Option::is_some);
        let may_swap = &|at| will_try && is_full && self.failure.is_some() && self.list.iter().all(|own| own.at != at);
        let may_sell = skill >= SELLS_FROM_SKILL;
        let usual_growth = &stage.experience().growth(&sites.survey, &outlook.standing);
        let market = Market { stage, world, sites, outlook: &outlook, usual_growth, may_sell, may_swap, budget };
        (!threats.is_empty()).then(|| look(&market))
    }

    /// The offer that does most for its price, and the best of its slots.
    fn choose(&mut self, offers: &[Offer], round: usize) -> Option<(usize, usize)> {
        let offers = &offers[..offers.len().min(self.deals_seen())];
        if offers.iter().all(|offer| offer.slots[0].cost > self.purse) {
            return None;
        }
        for offer in offers {
            if !self.trials.contains_key(&offer.deal) {
                self.trials.insert(offer.deal, self.try_out(offer.tower(0), round));
            }
        }
        let best = |own: &Self, is_fresh: bool| {
            let scores =
                offers.iter().enumerate().filter(|(_, offer)| !is_fresh || own.trials[&offer.deal].round == round);
            let scores = scores.map(|(index, offer)| (index, own.score(offer, 0, &own.trials[&offer.deal])));
            scores.max_by(|a, b| a.1.total_cmp(&b.1))
        };
        for _ in 0..RETRIES {
            let offer = &offers[best(self, false)?.0];
            if self.trials[&offer.deal].round == round {
                break;
            }
            self.trials.insert(offer.deal, self.try_out(offer.tower(0), round));
        }
        let (index, mut score) = best(self, true)?;
        let (offer, mut slot) = (&offers[index], 0);
        let slots_tried = (offer.slots.len() as f64 * self.persona.skill * self.persona.skill).round() as usize;
        for other in 1..slots_tried {
            let there = self.score(offer, other, &self.try_out(offer.tower(other), round));
            if there > score {
                (slot, score) = (other, there);
            }
        }
        (score > 0.0).then_some((index, slot))
    }

    fn deals_seen(&self) -> usize {
        self.persona.by_skill(DEALS_SEEN).max(self.arena.families().count())
    }

    /// With gold in hand and a wave that still gets through, it tries all that it thought of against that wave alone.
    fn last_resort(&self, offers: &[Offer]) -> Option<(usize, usize)> {
        let failure = self.failure.as_ref().filter(|_| self.persona.looks_ahead())?;
        let offers = offers.iter().take(self.deals_seen()).enumerate();
        let options = offers.flat_map(|(index, offer)| (0..offer.slots.len()).map(move |slot| (index, offer, slot)));
        let losses = options.filter(|(_, offer, slot)| offer.slots[*slot].cost <= self.in_time).filter_map(
            |(index, offer, slot)| Some(((index, slot), failure.loss_with(self.arena, &self.with(offer.tower(slot))?))),
        );
        losses.filter(|own| own.1 < failure.loss).min_by(|a, b| a.1.total_cmp(&b.1)).map(|own| own.0)
    }

    fn with(&self, tower: Placed) -> Option<Practice> {
        self.towers.after(self.arena, &self.arena.steps_to(self.towers.world().tower_at(tower.at), tower)).ok()
    }

    fn try_out(&self, tower: Placed, round: usize) -> Trial {
        let Some(towers) = self.run.may_practise().then(|| self.with(tower)).flatten() else {
            return Trial { gains: Vec::new(), lives_saved: 0.0, round };
        };
        let gain = |(drill, &weight): (&Drill, &f64)| {
            if weight > 0.0 { drill.stopped_by(self.arena, &towers) - drill.stopped } else { 0.0 }
        };
        Trial {
            gains: self.drills.iter().zip(&self.weights).map(gain).collect(),
            lives_saved: self.failure.as_ref().map_or(0.0, |own| own.loss - own.loss_with(self.arena, &towers)),
            round,
        }
    }

    /// By what share the defence grows for each coin, as this player sees it.
    fn score(&self, offer: &Offer, slot: usize, trial: &Trial) -> f64 {
        let (persona, cost) = (self.persona, offer.slots[slot].cost);
        let weighted =
            |values: &mut dyn Iterator<Item = f64>| values.zip(&self.weights).map(|(a, b)| a * b).sum::<f64>();
        let strength = weighted(&mut self.drills.iter().map(|drill| drill.stopped + self.cushion()));
        let mut growth = weighted(&mut trial.gains.iter().copied()) / strength;
        // What a booster does depends on its neighbours, of which experience knows nothing.
        if !self.arena[offer.deal.to].boosts() {
            let trust = if self.run.may_practise() { TRUST_IN_EXPERIENCE * persona.skill } else { 1.0 };
            growth += trust * (offer.slots[slot].usual_growth - growth);
        }
        if let Some(failure) = self.failure.as_ref().filter(|_| cost <= self.in_time) {
            growth += trial.lives_saved / failure.loss.max(SMALL_LOSS * failure.lives(self.arena));
        }
        let patience = if cost > self.purse { self.patience() } else { 1.0 };

        let price = cost.max(self.arena[offer.deal.to].cost.scaled(0.25)).coins().max(1e-3) + self.rent(offer, slot);
        let sensitivity = 1.0 + (persona.taste.price_sensitivity() - 1.0) * persona.bias();
        let mut dice = persona.dice(&[(self.run.cursor + self.list.len()) as u64, self.stage.key_of(offer.deal.to)]);
        let whim = blur(&mut dice, 0.6 * persona.bias());
        let surfeit = if persona.mixes && self.has_most_gold_in(offer.deal.to) { SURFEIT } else { 1.0 };
        growth * surfeit * patience * persona.appeal[offer.deal.to.0] * whim / libm::pow(price, sensitivity)
    }

    fn patience(&self) -> f64 {
        let least = PATIENCE[usize::from(self.drills.iter().any(|drill| drill.stopped < SAFE_MARGIN))];
        if self.failure.is_some() { PATIENCE[1] } else { least + (1.0 - least) * self.persona.skill }
    }

    fn has_most_gold_in(&self, kind: TowerKind) -> bool {
        let lead = self.towers.world().towers().iter().map(|own| {
            let is_kin = self.arena.family_of(own.kind) == self.arena.family_of(kind);
            self.arena.price_with_bases(own.kind).coins() * if is_kin { 1.0 } else { -1.0 }
        });
        lead.sum::<f64>() > 0.0
    }

    /// What it costs to fill a slot with a family that cannot take its share of the gold to come.
    fn rent(&self, offer: &Offer, slot: usize) -> f64 {
        let (stage, arena, world) = (self.stage, self.arena, self.towers.world());
        if offer.deal.from.is_some() || world.tower_at(offer.slots[slot].at).is_some() {
            return 0.0;
        }
        let dearest = |kind: TowerKind| {
            let above = arena.buyable().filter(|&own| arena.lineage(own).any(|base| base == kind));
            above.map(|own| arena.price_with_bases(own)).max().unwrap_or_default().coins()
        };
        let free = stage.level.tower_limit().min(stage.sites().len()).saturating_sub(world.towers().len());
        let waves_left = (arena.wave_count() - self.run.world.wave() - 1).min(WAVES_COUNTED_ON);
        let to_come = self.purse.coins() + expected_income(stage, self.run).coins() * waves_left as f64;
        self.persona.skill * (to_come / free.max(1) as f64 - dearest(offer.deal.to)).max(0.0) / 2.0
    }

    fn buy(&mut self, offer: &Offer, slot: usize) {
        let (tower, cost) = (offer.tower(slot), offer.slots[slot].cost);
        (self.purse, self.in_time) = (self.purse - cost, self.in_time - cost);
        if let Some(towers) = self.with(tower) {
            self.towers = towers;
            self.list.push(tower);
        }
    }
}
