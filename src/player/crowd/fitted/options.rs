//! What a player can choose between, described by the cues that a fitted taste weighs.
//!
//! Recorded runs are read through the same description that simulated players choose by, so a fit carries over.

use std::borrow::Cow;

use crate::model::{Action, BuyingCue, PlacingCue};
use crate::player::playbook::{Caution, Pack, Prospects, Sightings, Survey, Threats};
use crate::player::run::Run;
use crate::player::stage::Stage;
use crate::sim::{EnemyKind, Gold, Placed, Point, RoadIndex, Squad, TowerKind, World};

/// How everyone is taken to size up a purchase.
const USUAL_CAUTION: Caution = Caution { worry: 1.0, unmet: 1.0 };
/// The logarithm of the least value, against the best, that is told apart from none.
const WORTHLESS: f64 = -3.0;
/// Tiles at which another tower counts half as near.
const NEAR: f64 = 2.0;
/// While it waits, it thinks again when its gold has grown by this share, if not sooner.
const NOTICED_GROWTH: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Purchase {
    pub kind: TowerKind,
    /// This is sold first.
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
    threats: Threats,
    /// By slot: how far along its nearest path it is, from 0 to 1.
    progress: Vec<f64>,
}

/// One moment of choice.
pub struct Options<'a> {
    stage: &'a Stage,
    run: &'a Run,
    around: &'a Surroundings,
    known: Vec<TowerKind>,
    prospects: Prospects<'a>,
}

impl Surroundings {
    pub fn new(stage: &Stage) -> Self {
        Self::of(stage, stage.playbook().matchups.survey().clone())
    }

    /// With these sites too, which no simulated player may have thought of.
    pub fn including(&self, stage: &Stage, sites: impl Iterator<Item = Point>) -> Cow<'_, Self> {
        let mut others = Vec::from_iter(sites.filter(|&site| self.survey.place_of(site).is_none()));
        others.sort_by_key(|site| (site.x, site.y));
        others.dedup();
        if others.is_empty() {
            return Cow::Borrowed(self);
        }
        let slots = [self.survey.sites.as_slice(), &others].concat();
        Cow::Owned(Self::of(stage, Survey::new(&stage.compiled, stage.compiled.routes.clone(), slots)))
    }

    fn of(stage: &Stage, survey: Survey) -> Self {
        let routes = &stage.compiled.routes;
        let progress = survey.sites.iter().map(|&at| {
            let along = routes.nearest(0..routes.paths, at);
            let road = &routes[RoadIndex::of(along)];
            1.0 - (road.end - along).tiles() / road.length().tiles()
        });
        Self {
            progress: progress.collect(),
            threats: stage.playbook().threats(&Sightings::default(), Gold::ZERO),
            survey,
        }
    }

    pub fn options<'a>(&'a self, stage: &'a Stage, run: &'a Run) -> Options<'a> {
        let (playbook, earned) = (stage.playbook(), run.world.earned());
        let known = playbook.known(earned);
        let ground = (&playbook.matchups, &self.survey);
        let prospects = Prospects::new(ground, &run.world, earned, &known, &self.threats, USUAL_CAUTION);
        Options { stage, run, around: self, known, prospects }
    }
}

impl Options<'_> {
    /// The purchases that can be made, and last of all waiting. `wave` is the one that is starting or under way.
    pub fn buying(&self, sells: bool, wave: &[Squad]) -> Vec<BuyingOption> {
        let (stage, compiled, run, world) = (self.stage, &self.stage.compiled, self.run, &self.run.world);
        let (affordable, too_dear): (Vec<_>, Vec<_>) =
            self.purchases(sells).partition(|&own| price(stage, world, own) <= world.gold());
        let gains = Vec::from_iter(affordable.into_iter().filter_map(|own| Some((own, self.best_gain(own)?.max(0.0)))));
        let prices = || gains.iter().map(|own| price(stage, world, own.0));
        let strengths = shares_of_the_best(gains.iter().map(|own| own.1));
        let values = shares_of_the_best(gains.iter().zip(prices()).map(|(own, price)| own.1 / price.coins().max(1e-3)));
        let (standing, dearest) = (world.towers().len() as f64, prices().max());
        let room = stage.level.tower_limit().min(stage.sites().len()) as f64 - standing;
        let usual_price =
            self.known.iter().map(|&kind| log_price(compiled[kind].cost)).sum::<f64>() / self.known.len().max(1) as f64;
        let riches = log_price(world.gold().scaled(1.0 / room.max(1.0))) - usual_price;
        let (has_leaked, bought) = (f64::from(run.has_just_lost_a_life()), libm::log1p(run.bought_in_this_wave.into()));

        let mut options = Vec::from_iter(gains.iter().enumerate().map(|(at, &(purchase, gain))| {
            let (cost, family) = (price(stage, world, purchase), compiled.family_of(purchase.kind));
            let kin = world.towers().iter().filter(|own| compiled.family_of(own.kind) == family).count() as f64;
            let dearness = log_price(compiled[purchase.kind].cost) - usual_price;
            let cue = |cue| match (cue, purchase.replaces) {
                (BuyingCue::Value, _) => log_share(values[at]),
                (BuyingCue::Strength, _) => log_share(strengths[at]),
                (BuyingCue::SuitsTheWave, _) => log_share(self.use_against(purchase.kind, wave)),
                (BuyingCue::ShareOfGold, _) => cost.coins().max(0.0) / world.gold().coins().max(1e-3),
                (BuyingCue::Dearest, _) => f64::from(Some(cost) == dearest),
                (BuyingCue::DearerLater, _) => dearness * libm::log1p(standing),
                (BuyingCue::DearerWhenRich, _) => dearness * riches,
                (BuyingCue::MoreOfTheSame, _) => kin / (standing + 1.0),
                (BuyingCue::SomethingNew, _) => f64::from(kin == 0.0),
                (BuyingCue::Replacing, Some(_)) => 1.0,
                (BuyingCue::ReplacingWithBetter, Some(old)) => {
                    -log_share(self.worth(old) / gain.max(1e-12)).min(-WORTHLESS)
                }
                (BuyingCue::ReplacingAfterALeak, Some(_)) => has_leaked,
                (BuyingCue::ReplacingAfterBuying, Some(_)) => bought,
                _ => 0.0,
            };
            BuyingOption { purchase: Some(purchase), cues: BuyingCue::ALL.map(cue) }
        }));
        let soon = world.gold() + run.last_income;
        let cue = |cue| match cue {
            BuyingCue::Waiting => 1.0,
            BuyingCue::WaitingWithNoTower => f64::from(standing == 0.0),
            BuyingCue::WaitingInWaveOne => f64::from(world.wave() == 0),
            BuyingCue::WaitingWhenRich => log_price(world.gold()) - log_price(prices().min().unwrap_or_default()),
            BuyingCue::WaitingAfterBuying => bought,
            BuyingCue::WaitingWithTowers => libm::log1p(standing),
            BuyingCue::WaitingToSave => f64::from(too_dear.iter().any(|&own| price(stage, world, own) <= soon)),
            BuyingCue::WaitingAfterALeak => has_leaked,
            BuyingCue::WaitingAfterLosses => libm::log1p(run.lives_just_lost as f64),
            _ => 0.0,
        };
        options.push(BuyingOption { purchase: None, cues: BuyingCue::ALL.map(cue) });
        options
    }

    /// The gold in hand at which a player who is waiting chooses again.
    pub fn next_thought(&self, sells: bool) -> Option<Gold> {
        let (gold, prices) =
            (self.run.world.gold(), || self.purchases(sells).map(|own| price(self.stage, &self.run.world, own)));
        let noticed = gold + prices().min()?.max(gold.scaled(NOTICED_GROWTH)).max(Gold::from_coins(1.0));
        Some(prices().filter(|&own| own > gold).fold(noticed, Gold::min))
    }

    /// Whatever the gold.
    fn purchases(&self, sells: bool) -> impl Iterator<Item = Purchase> {
        let (compiled, world) = (&self.stage.compiled, &self.run.world);
        let is_full = !world.has_room(compiled) || world.towers().len() >= self.stage.sites().len();
        let guns = world.towers().iter().copied().filter(|tower| sells && is_full && self.prospects.is_gun(tower.kind));
        let replacements =
            guns.min_by(|&a, &b| self.worth(a).total_cmp(&self.worth(b))).into_iter().flat_map(move |old| {
                let is_dearer = move |&kind: &TowerKind| compiled[kind].cost > compiled.price_with_bases(old.kind);
                let bases = self.known.iter().copied().filter(|&kind| compiled[kind].upgrades_from.is_none());
                bases.filter(is_dearer).map(move |kind| Purchase { kind, replaces: Some(old) })
            });
        let for_sale = self.known.iter().copied().filter(move |&kind| match compiled[kind].upgrades_from {
            Some(_) => world.towers().iter().any(|tower| compiled.is_upgrade(Some(tower.kind), kind)),
            None => world.has_room(compiled),
        });
        for_sale.map(|kind| Purchase { kind, replaces: None }).chain(replacements)
    }

    fn worth(&self, tower: Placed) -> f64 {
        self.around.survey.place_of(tower.at).map_or(0.0, |site| self.prospects.worth(site, tower.kind))
    }

    /// What it does to the wave's mean enemy, as a share of what it does to the one that suits it best.
    fn use_against(&self, kind: TowerKind, wave: &[Squad]) -> f64 {
        let (compiled, matchups) = (&self.stage.compiled, &self.stage.playbook().matchups);
        let stops = |enemy: EnemyKind| matchups.stops(Pack::usual(compiled, enemy))(kind);
        let best = self.around.threats.enemies.iter().map(|threat| stops(threat.pack.enemy)).fold(0.0, f64::max);
        let count: f64 = wave.iter().map(|squad| f64::from(squad.count)).sum();
        let done: f64 = wave.iter().map(|squad| f64::from(squad.count) * stops(squad.enemy)).sum();
        if best * count > 0.0 { (done / (best * count)).min(1.0) } else { 1.0 }
    }

    /// The free sites for a new tower, or the towers that an upgrade goes on.
    pub fn placing(&self, kind: TowerKind) -> Vec<PlacingOption> {
        let (survey, towers) = (&self.around.survey, self.run.world.towers());
        let slots = Vec::from_iter(self.slots_for(kind).filter(|&slot| self.is_allowed(kind, slot)));
        let covers = shares_of_the_best(slots.iter().map(|&slot| survey.cover(&self.stage.compiled, kind).total(slot)));
        let gains = shares_of_the_best(slots.iter().map(|&slot| self.prospects.gain(slot, kind)));
        let progress_of = |own: &Placed| survey.place_of(own.at).map_or(0.0, |site| self.around.progress[site]);
        let middle = (!towers.is_empty()).then(|| towers.iter().map(progress_of).sum::<f64>() / towers.len() as f64);
        let options = slots.iter().zip(covers.into_iter().zip(gains)).map(|(&slot, (cover, gain))| {
            let at = survey.sites[slot];
            let nearest =
                towers.iter().filter(|own| own.at != at).map(|own| own.at).min_by_key(|&own| at.squared_distance(own));
            let cue = |cue| match cue {
                PlacingCue::Teamwork => gain - cover,
                PlacingCue::TheBest => f64::from(cover > 1.0 - 1e-6),
                PlacingCue::NearTheBase => self.around.progress[slot],
                PlacingCue::SameStretch => middle.map_or(0.0, |own| -(own - self.around.progress[slot]).abs()),
                PlacingCue::NearOwnTowers => {
                    nearest.map_or(0.0, |own| NEAR / (NEAR + crate::model::Spot::from(at).distance(own.into())))
                }
            };
            PlacingOption { at, cover, cues: PlacingCue::ALL.map(cue) }
        });
        options.collect()
    }

    fn slots_for(&self, kind: TowerKind) -> impl Iterator<Item = usize> {
        (0..self.prospects.standing.len())
            .filter(move |&slot| self.stage.compiled.is_upgrade(self.prospects.standing[slot], kind))
    }

    fn is_allowed(&self, kind: TowerKind, slot: usize) -> bool {
        let (compiled, tower) = (&self.stage.compiled, Placed { kind, at: self.around.survey.sites[slot] });
        self.run.world.preview(compiled, action_for(self.stage, kind), tower).is_ok()
    }

    /// Before any sale. `None` if it has nowhere to go.
    fn best_gain(&self, Purchase { kind, replaces }: Purchase) -> Option<f64> {
        if let Some(Placed { at, .. }) = replaces {
            let fits = self.run.world.check_ground(&self.stage.compiled, Placed { kind, at }).is_ok();
            let elsewhere = self.slots_for(kind).map(|slot| self.prospects.gain(slot, kind));
            return fits.then(|| elsewhere.fold(self.worth(Placed { kind, at }), f64::max));
        }
        self.slots_for(kind).fold(None, |best, slot| {
            let gain = Some(self.prospects.gain(slot, kind));
            if gain > best && self.is_allowed(kind, slot) { gain } else { best }
        })
    }
}

pub fn action_for(stage: &Stage, kind: TowerKind) -> Action {
    if stage.compiled[kind].upgrades_from.is_some() { Action::Upgrade } else { Action::Build }
}

fn price(stage: &Stage, world: &World, Purchase { kind, replaces }: Purchase) -> Gold {
    let compiled = &stage.compiled;
    compiled[kind].cost + world.surcharge(compiled, kind)
        - replaces.map_or(Gold::ZERO, |old| world.refund(compiled, old))
}

fn log_share(share: f64) -> f64 {
    libm::log(share).max(WORTHLESS)
}

fn log_price(gold: Gold) -> f64 {
    libm::log1p(gold.coins().max(0.0))
}

fn shares_of_the_best(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let values = Vec::from_iter(values);
    let best = values.iter().copied().fold(1e-12, f64::max);
    values.into_iter().map(|value| value.max(0.0) / best).collect()
}
