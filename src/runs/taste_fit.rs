//! Reads a taste, a skill and its spread from what people chose to buy, and where they put it.

use std::collections::BTreeMap;

use super::likelihood::{Alternative, Decision, likeliest, log_of_sum};
use crate::model::{BuyingCue, FittedTaste, Liking, PlacingCue, TowerId};
use crate::player::habits::{buying_by_skill, eye_for_cover, skill_with_eye};
use crate::player::{Choices, Stage};

/// How far from 0 each kind of weight is expected to be. The smaller, the more choices it takes to move it.
const LIKING_REACH: f64 = 2.0;
const BUYING_REACH: f64 = 2.0;
const WAITING_REACH: f64 = 4.0;
const EYE_REACH: f64 = 30.0;
const PLACING_REACH: f64 = 6.0;
/// They are taken to look at the coming wave only if that makes their choices this much likelier, as a logarithm.
const LOOKING_GAIN: f64 = 3.0;
const NO_REACH: f64 = 1e-6;
/// Skills are tried in this many steps from 0 to 1, and spreads up to this many of them.
const SKILL_STEPS: usize = 40;
const WIDEST_SPREAD: usize = 16;

pub struct TasteFit {
    pub taste: FittedTaste,
    pub skill: f64,
    pub spread: f64,
}

/// One run's choices, and the level that they were made in.
pub type Chooser<'a> = (&'a Stage, &'a Choices);

/// What the weights stand for: those of the cues come first, and then one for each tower.
struct Terms<'a> {
    towers: Vec<&'a TowerId>,
    sells: bool,
}

/// `None` if no run bought anything. Towers that are not among `known` have since been deleted.
pub fn fit(runs: &[Chooser], known: &Stage) -> Option<TasteFit> {
    let taken = || runs.iter().flat_map(|own| &own.1.buying).filter_map(|own| own.options[own.taken].purchase);
    taken().next()?;
    let towers = known.compiled.tower_pool().map(|kind| &known.compiled[kind].id).collect();
    let terms = Terms { towers, sells: taken().any(|own| own.replaces.is_some()) };

    let decisions = Vec::from_iter(runs.iter().flat_map(|run| placing_decisions(run.1)));
    let mut placing = likeliest(&decisions, &[[PLACING_REACH; PlacingCue::COUNT].as_slice(), &[EYE_REACH]].concat());
    let skill = skill_with_eye(placing[PlacingCue::COUNT]).clamp(0.0, 1.0);

    let reach =
        |cue| if matches!(cue, BuyingCue::Waiting | BuyingCue::Replacing) { WAITING_REACH } else { BUYING_REACH };
    let mut reaches =
        Vec::from_iter(BuyingCue::ALL.map(reach).into_iter().chain(terms.towers.iter().map(|_| LIKING_REACH)));
    let decisions = Vec::from_iter(runs.iter().flat_map(|run| terms.decisions(run, skill)));
    let looking = likeliest(&decisions, &reaches);
    reaches[BuyingCue::SuitsTheWave as usize] = NO_REACH;
    let heedless = likeliest(&decisions, &reaches);
    let score = |weights: &[f64]| decisions.iter().map(|own| own.log_likelihood(weights)).sum::<f64>();
    let buying = if score(&looking) > score(&heedless) + LOOKING_GAIN { looking } else { heedless };

    let by_skill = runs.iter().map(|run| {
        let sites = Vec::from_iter(placing_decisions(run.1));
        let at_skill = |step: usize| {
            let skill = step as f64 / SKILL_STEPS as f64;
            placing[PlacingCue::COUNT] = eye_for_cover(skill);
            let placed: f64 = sites.iter().map(|own| own.log_likelihood(&placing)).sum();
            placed + terms.decisions(run, skill).map(|own| own.log_likelihood(&buying)).sum::<f64>()
        };
        (0..=SKILL_STEPS).map(at_skill).collect()
    });
    let (skill, spread) = likeliest_range(&Vec::from_iter(by_skill));

    let likings = terms.towers.iter().zip(&buying[BuyingCue::COUNT..]);
    let taste = FittedTaste {
        towers: likings.map(|(&id, &own)| Liking { tower: id.clone(), liking: rounded(own) }).collect(),
        sells: terms.sells,
        buying: named(BuyingCue::ALL, &buying),
        placing: named(PlacingCue::ALL, &placing),
    };
    Some(TasteFit { taste, skill, spread })
}

/// The weight of cover comes after those of the cues.
fn placing_decisions(choices: &Choices) -> impl Iterator<Item = Decision> {
    choices.placing.iter().map(|choice| {
        let cues = choice.options.iter().map(|own| own.cues.into_iter().chain([own.cover]).enumerate().collect());
        Decision { alternatives: cues.map(|cues| Alternative { offset: 0.0, cues }).collect(), taken: choice.taken }
    })
}

impl Terms<'_> {
    fn decisions(&self, &(stage, choices): &Chooser, skill: f64) -> impl Iterator<Item = Decision> {
        let by_skill = buying_by_skill(skill);
        let weight_of =
            Vec::from_iter(stage.compiled.towers.iter().map(|own| self.towers.iter().position(|&id| *id == own.id)));
        choices.buying.iter().map(move |choice| {
            let is_offered =
                |at: &usize| self.sells || choice.options[*at].purchase.is_none_or(|own| own.replaces.is_none());
            let offered = (0..choice.options.len()).filter(is_offered);
            let alternatives = offered.clone().map(|at| {
                let option = &choice.options[at];
                let liking =
                    option.purchase.and_then(|own| weight_of[own.kind.0]).map(|at| (BuyingCue::COUNT + at, 1.0));
                Alternative {
                    offset: option.cues.iter().zip(by_skill).map(|(cue, weight)| cue * weight).sum(),
                    cues: option.cues.into_iter().enumerate().filter(|own| own.1 != 0.0).chain(liking).collect(),
                }
            });
            Decision {
                alternatives: alternatives.collect(),
                taken: offered.take_while(|&at| at < choice.taken).count(),
            }
        })
    }
}

/// The middle and the reach of the even range of skills that best explains the runs, given each one's likelihoods.
fn likeliest_range(runs: &[Vec<f64>]) -> (f64, f64) {
    let score = |(middle, reach): (usize, usize)| -> f64 {
        let steps = (0..=2 * reach).map(|step| (middle + step).saturating_sub(reach).min(SKILL_STEPS));
        let of_run = |logs: &Vec<f64>| log_of_sum(&Vec::from_iter(steps.clone().map(|step| logs[step])));
        runs.iter().map(|logs| of_run(logs) - libm::log((2 * reach + 1) as f64)).sum()
    };
    let ranges = (0..=SKILL_STEPS).flat_map(|middle| (0..=WIDEST_SPREAD).map(move |reach| (middle, reach)));
    let (_, (middle, reach)) =
        ranges.map(|own| (score(own), own)).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    (middle as f64 / SKILL_STEPS as f64, reach as f64 / SKILL_STEPS as f64)
}

fn named<Cue: Ord>(cues: impl IntoIterator<Item = Cue>, weights: &[f64]) -> BTreeMap<Cue, f64> {
    cues.into_iter().zip(weights.iter().copied().map(rounded)).filter(|own| own.1 != 0.0).collect()
}

fn rounded(weight: f64) -> f64 {
    (weight.clamp(FittedTaste::WEIGHT.0, FittedTaste::WEIGHT.1) * 100.0).round() / 100.0 + 0.0
}
