//! What a player can choose between, described by the cues that a fitted taste weighs.
//!
//! Recorded runs are read through the same description that simulated players choose by, so a fit carries over.

use std::borrow::Cow;

use super::formula::expected_threats;
use super::outlook::{Outlook, Threat};
use super::persona::for_sale;
use super::survey::Survey;
use super::{Run, Stage};
use crate::model::{Action, BuyingCue, PlacingCue};
use crate::sim::{Gold, Placed, Point, RoadIndex, TowerKind};

/// How much everyone is taken to mind its weakest point when it sizes up a purchase.
const USUAL_SKILL: f64 = 0.5;
/// The logarithm of the least value, against the best, that is told apart from none.
const WORTHLESS: f64 = -3.0;
/// Tiles at which another tower counts half as near.
const NEAR: f64 = 2.0;
/// While it waits, it thinks again when its gold has grown by this share, if not sooner.
const NOTICED_GROWTH: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Purchase {
    pub kind: TowerKind,
    /// This is sold first, and leaves its site.
    pub replaces: Option<Placed>,
}

/// One way to go on. With no purchase, it is to wait.
#[derive(Clone, Debug)]
pub struct BuyingOption {
    pub purchase: Option<Purchase>,
    pub cues: [f64; BuyingCue::COUNT],
}

#[derive(Clone, Debug)]
pub struct PlacingOption {
    pub at: Point,
    /// Of the road that the best site would cover.
    pub cover: f64,
    pub cues: [f64; PlacingCue::COUNT],
}

/// What stays the same through a level. It is of no use in a maze, whose roads move.
#[derive(Clone)]
pub struct Surroundings {
    survey: Survey,
    threats: Vec<Threat>,
    /// By slot: how far along its nearest path it is, from 0 to 1.
    progress: Vec<f64>,
    /// The logarithm of the pool's usual price.
    usual_price: f64,
}

/// One moment of choice.
pub struct Options<'a> {
    stage: &'a Stage,
    run: &'a Run,
    around: &'a Surroundings,
    outlook: Outlook<'a>,
}

impl Surroundings {
    pub fn new(stage: &Stage) -> Self {
        Self::of(stage, stage.survey().clone())
    }

    /// With these sites too, which no simulated player may have thought of.
    pub fn including(&self, stage: &Stage, sites: impl Iterator<Item = Point>) -> Cow<'_, Self> {
        let mut others = Vec::from_iter(sites.filter(|site| !self.survey.slot_index.contains_key(site)));
        others.sort_by_key(|site| (site.x, site.y));
        others.dedup();
        if others.is_empty() {
            return Cow::Borrowed(self);
        }
        let slots = [self.survey.slots.as_slice(), &others].concat();
        Cow::Owned(Self::of(stage, self.survey.over(&stage.arena, &stage.arena.routes, slots)))
    }

    fn of(stage: &Stage, survey: Survey) -> Self {
        let (arena, routes) = (&stage.arena, &stage.arena.routes);
        let progress = survey.slots.iter().map(|&at| {
            let along = routes.nearest(0..routes.paths, at);
            let road = &routes[RoadIndex::of(along)];
            1.0 - (road.end - along).tiles() / road.length().tiles()
        });
        let prices = Vec::from_iter(arena.tower_pool().map(|kind| log_price(arena[kind].cost)));
        Self {
            progress: progress.collect(),
            threats: expected_threats(stage, &[]),
            usual_price: prices.iter().sum::<f64>() / prices.len().max(1) as f64,
            survey,
        }
    }

    /// `None` if the gold in hand buys nothing.
    pub fn options<'a>(&'a self, stage: &'a Stage, run: &'a Run, sells: bool) -> Option<Options<'a>> {
        let is_worth_a_look = purchases(stage, run, sells).any(|own| price(stage, own) <= run.world.gold());
        is_worth_a_look.then(|| {
            let outlook = Outlook::new(stage, &self.survey, &run.world, &self.threats, USUAL_SKILL);
            Options { stage, run, around: self, outlook }
        })
    }
}

impl Options<'_> {
    /// The purchases that can be made, and last of all waiting.
    pub fn buying(&self, sells: bool) -> Vec<BuyingOption> {
        let (stage, arena, world) = (self.stage, &self.stage.arena, &self.run.world);
        let (affordable, too_dear): (Vec<_>, Vec<_>) =
            purchases(stage, self.run, sells).partition(|&own| price(stage, own) <= world.gold());
        let valued = affordable
            .into_iter()
            .filter_map(|own| Some((own, self.best_gain(own)?.max(0.0) / price(stage, own).coins().max(1e-3))));
        let valued = Vec::from_iter(valued);
        let best_value = valued.iter().map(|own| own.1).fold(1e-12, f64::max);
        let prices = || valued.iter().map(|own| price(stage, own.0));
        let (standing, dearest) = (world.towers().len() as f64, prices().max());

        let mut options = Vec::from_iter(valued.iter().map(|&(purchase, value)| {
            let (cost, family) = (price(stage, purchase), arena.family_of(purchase.kind));
            let kin = world.towers().iter().filter(|own| arena.family_of(own.kind) == family).count() as f64;
            let cue = |cue| match cue {
                BuyingCue::Value => libm::log(value / best_value).max(WORTHLESS),
                BuyingCue::ShareOfGold => cost.coins().max(0.0) / world.gold().coins().max(1e-3),
                BuyingCue::Dearest => f64::from(Some(cost) == dearest),
                BuyingCue::DearerLater => (log_price(cost) - self.around.usual_price) * libm::log1p(standing),
                BuyingCue::MoreOfTheSame => kin / (standing + 1.0),
                BuyingCue::SomethingNew => f64::from(kin == 0.0),
                BuyingCue::Replacing => f64::from(purchase.replaces.is_some()),
                _ => 0.0,
            };
            BuyingOption { purchase: Some(purchase), cues: BuyingCue::ALL.map(cue) }
        }));
        let soon = world.gold() + self.run.last_income;
        let cue = |cue| match cue {
            BuyingCue::Waiting => 1.0,
            BuyingCue::WaitingWithNoTower => f64::from(standing == 0.0),
            BuyingCue::WaitingInWaveOne => f64::from(world.wave() == 0),
            BuyingCue::WaitingWhenRich => log_price(world.gold()) - log_price(prices().min().unwrap_or_default()),
            BuyingCue::WaitingAfterBuying => libm::log1p(self.run.bought_in_this_wave.into()),
            BuyingCue::WaitingWithTowers => libm::log1p(standing),
            BuyingCue::WaitingToSave => f64::from(too_dear.iter().any(|&own| price(stage, own) <= soon)),
            BuyingCue::WaitingAfterALeak => f64::from(self.run.has_just_lost_a_life),
            _ => 0.0,
        };
        options.push(BuyingOption { purchase: None, cues: BuyingCue::ALL.map(cue) });
        options
    }

    /// The free sites for a new tower, or the towers that an upgrade goes on.
    pub fn placing(&self, kind: TowerKind) -> Vec<PlacingOption> {
        let (survey, towers) = (&self.around.survey, self.run.world.towers());
        let slots = Vec::from_iter(self.slots_for(kind).filter(|&slot| self.is_allowed(kind, slot)));
        let covers = shares_of_the_best(slots.iter().map(|&slot| survey.reach(slot, kind).iter().sum()));
        let gains = shares_of_the_best(slots.iter().map(|&slot| self.gain(kind, slot)));
        let options = slots.iter().zip(covers.into_iter().zip(gains)).map(|(&slot, (cover, gain))| {
            let at = survey.slots[slot];
            let nearest =
                towers.iter().filter(|own| own.at != at).map(|own| own.at).min_by_key(|&own| at.squared_distance(own));
            let cue = |cue| match cue {
                PlacingCue::Teamwork => gain - cover,
                PlacingCue::TheBest => f64::from(cover > 1.0 - 1e-6),
                PlacingCue::NearTheBase => self.around.progress[slot],
                PlacingCue::NearOwnTowers => {
                    nearest.map_or(0.0, |own| NEAR / (NEAR + crate::model::Spot::from(at).distance(own.into())))
                }
            };
            PlacingOption { at, cover, cues: PlacingCue::ALL.map(cue) }
        });
        options.collect()
    }

    fn slots_for(&self, kind: TowerKind) -> impl Iterator<Item = usize> {
        let base = self.stage.arena[kind].upgrades_from;
        (0..self.outlook.standing.len()).filter(move |&slot| self.outlook.standing[slot] == base)
    }

    fn is_allowed(&self, kind: TowerKind, slot: usize) -> bool {
        let (arena, tower) = (&self.stage.arena, Placed { kind, at: self.around.survey.slots[slot] });
        self.run.world.preview(arena, action_for(self.stage, kind), tower).is_ok()
    }

    fn gain(&self, kind: TowerKind, slot: usize) -> f64 {
        let old = self.outlook.standing[slot].map_or(0.0, |old| self.outlook.worth(slot, old));
        self.outlook.worth(slot, kind) - old
    }

    /// `None` if it has nowhere to go.
    fn best_gain(&self, Purchase { kind, replaces }: Purchase) -> Option<f64> {
        if let Some(Placed { at, .. }) = replaces {
            let fits = self.run.world.check_ground(&self.stage.arena, Placed { kind, at }).is_ok();
            return fits.then(|| self.gain(kind, self.around.survey.slot_index[&at]));
        }
        self.slots_for(kind).fold(None, |best, slot| {
            let gain = Some(self.gain(kind, slot));
            if gain > best && self.is_allowed(kind, slot) { gain } else { best }
        })
    }
}

pub fn action_for(stage: &Stage, kind: TowerKind) -> Action {
    if stage.arena[kind].upgrades_from.is_some() { Action::Upgrade } else { Action::Build }
}

/// The gold in hand at which a player who is waiting chooses again.
pub fn next_thought(stage: &Stage, run: &Run, sells: bool) -> Option<Gold> {
    let (gold, prices) = (run.world.gold(), || purchases(stage, run, sells).map(|own| price(stage, own)));
    let noticed = gold + prices().min()?.max(gold.scaled(NOTICED_GROWTH)).max(Gold::from_coins(1.0));
    Some(prices().filter(|&own| own > gold).fold(noticed, Gold::min))
}

/// Whatever the gold.
fn purchases(stage: &Stage, run: &Run, sells: bool) -> impl Iterator<Item = Purchase> {
    let (arena, world) = (&stage.arena, &run.world);
    let is_full = !world.has_room(arena) || world.towers().len() >= stage.sites().len();
    let cheapest = world.towers().iter().copied().min_by_key(|own| arena.price_with_bases(own.kind));
    let replacements = cheapest.filter(|_| sells && is_full).into_iter().flat_map(move |old| {
        let is_dearer = move |&kind: &TowerKind| arena[kind].cost > arena.price_with_bases(old.kind);
        let bases = arena.tower_pool().filter(|&kind| arena[kind].upgrades_from.is_none());
        bases.filter(is_dearer).map(move |kind| Purchase { kind, replaces: Some(old) })
    });
    for_sale(stage, run).map(|kind| Purchase { kind, replaces: None }).chain(replacements)
}

fn price(stage: &Stage, Purchase { kind, replaces }: Purchase) -> Gold {
    stage.arena[kind].cost - replaces.map_or(Gold::ZERO, |old| stage.arena.refund(old.kind))
}

fn log_price(gold: Gold) -> f64 {
    libm::log1p(gold.coins().max(0.0))
}

fn shares_of_the_best(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let values = Vec::from_iter(values);
    let best = values.iter().copied().fold(1e-12, f64::max);
    values.into_iter().map(|value| value.max(0.0) / best).collect()
}
