//! A simulated member of a crowd. It buys what looks best to it; skill is how well it sees, taste is what it likes.

use std::borrow::Cow;
use std::cell::OnceCell;

use rand::{RngExt, SeedableRng};

use super::outlook::Outlook;
use super::survey::Survey;
use super::tactics::Tactician;
use super::{Run, Stage, Taste, mazing};
use crate::model::{Action, Crowd};
use crate::seed::{self, Purpose, Rng};
use crate::sim::{Command, EnemyKind, Gold, Placed, Point, Squad, Ticks, TowerKind, Wake};

/// Seconds from noticing to acting while a wave is on, for a skill of 1 and of 0.
const QUICKEST_REACTION: f64 = 0.5;
const SLOWEST_REACTION: f64 = 8.0;
/// A tower that earns gold is bought if it will return its price this many times, and this many others stand for each.
const PAYBACK: f64 = 1.5;
const GUNS_TO_AN_EARNER: usize = 4;
/// Name the throws that are made once a wave. They are part of what a seed means.
const DISTRACTION: u64 = u64::MAX;
const CALLING: u64 = u64::MAX - 1;
const INVESTING: u64 = u64::MAX - 2;
const MAZING: u64 = u64::MAX - 3;
/// In a maze, how much less a player with a skill of 1 thinks of a gun that stands outside its walls.
const TIDINESS: f64 = 0.85;

pub struct Persona {
    pub skill: f64,
    pub taste: Taste,
    pub tactician: Tactician,
    seed: u64,
    /// For the level's own survey.
    slot_bias: Vec<f64>,
    /// By tower kind: its taste and habits, over the price.
    appeal: Vec<f64>,
}

#[derive(Clone, Copy)]
struct Offer {
    score: f64,
    action: Action,
    /// A wall stands there, and is sold first.
    replaces: bool,
    kind: TowerKind,
    at: Point,
}

/// The slots as one player sees them in one turn.
struct Sites<'a> {
    survey: Cow<'a, Survey>,
    /// By slot: how much better or worse it looks than it is.
    bias: Cow<'a, [f64]>,
}

impl Persona {
    /// Skills and tastes are dealt out evenly rather than at random, so that two draws differ as little as they can.
    pub fn draw(stage: &Stage, crowd: &Crowd, size: usize, seed: u64) -> Vec<Self> {
        const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
        let mut rng = Rng::seed_from_u64(seed);
        let first_taste: f64 = rng.random();
        let personas = (0..size).map(|index| {
            let rank = (index as f64 + rng.random::<f64>()) / size as f64;
            let skill = (crowd.skill + crowd.spread * (2.0 * rank - 1.0)).clamp(0.0, 1.0);
            Self::new(stage, skill, Taste::at((first_taste + index as f64 * GOLDEN_RATIO).fract()), &mut rng)
        });
        personas.collect()
    }

    fn new(stage: &Stage, skill: f64, taste: Taste, rng: &mut Rng) -> Self {
        let skill = if taste == Taste::Careless { skill * 0.3 } else { skill };
        let slot_bias = stage.survey().slots.iter().map(|_| blur(rng, site_doubt(skill))).collect();
        let appeal = stage.arena.towers.iter().map(|tower| {
            let price = libm::pow(tower.cost.coins().max(0.001), taste.price_sensitivity());
            taste.liking(tower) * blur(rng, 0.05 + 0.4 * (1.0 - skill)) / price
        });
        let appeal = appeal.collect();
        let seed = rng.random();
        Self { skill, taste, appeal, slot_bias, seed, tactician: Tactician { skill, seed } }
    }

    /// In a maze they are surveyed anew, on the route as it is.
    fn sites<'a>(&'a self, stage: &'a Stage, run: &Run) -> Sites<'a> {
        if stage.arena.maze.is_none() {
            return Sites { survey: Cow::Borrowed(stage.survey()), bias: Cow::Borrowed(&self.slot_bias) };
        }
        let survey = stage.survey().over(&stage.arena, run.world.routes(), mazing::gun_sites(stage, &run.world));
        let bias = survey.slots.iter().enumerate().map(|(slot, at)| {
            let tidiness = if slot < run.world.towers().len() { 1.0 } else { 1.0 - TIDINESS * self.skill };
            let mut dice = seed::rng(self.seed, Purpose::Site, &[at.x.0 as u64, at.y.0 as u64]);
            tidiness * blur(&mut dice, site_doubt(self.skill))
        });
        Sites { bias: bias.collect(), survey: Cow::Owned(survey) }
    }

    /// As a wave starts it acts at once. At other times it notices first, and acts when it gets round to it.
    pub fn act(&self, stage: &Stage, run: &mut Run, wave: &[Squad]) -> Wake {
        if !run.world.is_wave_starting() {
            let now = run.world.now();
            let delay = QUICKEST_REACTION + (SLOWEST_REACTION - QUICKEST_REACTION) * (1.0 - self.skill);
            let moment = *run.reacts_at.get_or_insert(now + Ticks::from_seconds(delay));
            if moment > now {
                return Wake::at(moment);
            }
        }
        run.reacts_at = None;
        let is_field_clear = run.world.under_way().next().is_none();
        let waits_to_see = is_field_clear && self.taste == Taste::Counter;
        let saves_for = (run.world.may_build(&stage.arena) && !waits_to_see).then(|| self.build(stage, run, wave));
        if saves_for.is_some() {
            self.rally(stage, run);
        }
        let calling_pays = stage.level.early_bonus.is_some_and(|bonus| bonus > stage.level.income);
        if is_field_clear && calling_pays && self.is_inclined(CALLING, run, self.skill * self.skill) {
            // It is refused only if no wave is left to call.
            let _ = run.order(stage, Command::CallWave);
        }
        let for_gold = saves_for.flatten().map_or(Wake::NEVER, Wake::with_gold);
        stage.if_building_goes_on(for_gold.or(Wake::on_losing_a_tower(&run.world)))
    }

    /// Soldiers who are holding someone are left to it.
    fn rally(&self, stage: &Stage, run: &mut Run) {
        let soldiers = run.world.soldiers();
        if soldiers.is_empty() || soldiers.iter().any(|soldier| soldier.holding > 0) {
            return;
        }
        for tower in run.world.towers().to_vec() {
            if let Some(to) = self.tactician.rally_point(&stage.arena, &run.world, tower) {
                run.order(stage, Command::Rally(tower, to)).expect("the point was checked");
            }
        }
    }

    /// Gives the gold in hand at which it would look again.
    fn build(&self, stage: &Stage, run: &mut Run, wave: &[Squad]) -> Option<Gold> {
        if self.taste == Taste::Careless && run.world.wave() > 0 && self.is_inclined(DISTRACTION, run, 0.25) {
            return None;
        }
        if run.world.is_wave_starting() {
            let purse = self.purse(stage, run);
            mazing::lengthen_route(stage, run, self.skill, purse, |purchase| self.dice(&[MAZING, purchase as u64]));
        }
        let sites = OnceCell::new();
        if let Some((action, tower)) = self.investment(stage, run, &sites)
            && run.order(stage, Command::Tower(action, tower)).is_err()
        {
            return Some(stage.arena[tower.kind].cost);
        }
        let sent = if self.taste == Taste::Counter { wave } else { &[] };
        let menace = |enemy: EnemyKind| (stage.arena[enemy].hp.points() * stage.arena[enemy].step.tiles()).sqrt();
        let all: f64 = stage.pool.iter().map(|&enemy| menace(enemy)).sum();
        let mut threats: Vec<_> = stage.pool.iter().map(|&enemy| (enemy, menace(enemy) / all)).collect();
        let bulk = |enemy: EnemyKind, count: u32| stage.arena[enemy].hp.points() * f64::from(count);
        let total: f64 = sent.iter().map(|squad| bulk(squad.enemy, squad.count)).sum();
        threats.extend(sent.iter().map(|squad| (squad.enemy, 3.0 * bulk(squad.enemy, squad.count) / total.max(1e-9))));
        while let Some(offer) = self.choose(stage, run, &sites, &threats) {
            if offer.replaces {
                run.act(stage, Action::Sell, offer.kind, offer.at).ok()?;
            }
            run.act(stage, offer.action, offer.kind, offer.at).ok()?;
            run.cursor += 1;
        }
        let purse = self.purse(stage, run);
        let next_price = for_sale(stage, run).map(|kind| stage.arena[kind].cost).filter(|&cost| cost > purse).min()?;
        Some(next_price + self.forgotten(stage, run))
    }

    /// A tower that earns gold, if the defence is holding and it would pay well before the level ends.
    fn investment<'a>(&'a self, stage: &'a Stage, run: &Run, sites: &OnceCell<Sites<'a>>) -> Option<(Action, Placed)> {
        let (arena, world) = (&stage.arena, &run.world);
        let gain = |kind: TowerKind| {
            arena[kind].earns - arena[kind].upgrades_from.map_or(Gold::ZERO, |base| arena[base].earns)
        };
        let waves_left = (arena.wave_count() - world.wave() - 1) as f64;
        let pays = |&kind: &TowerKind| {
            gain(kind).coins() * waves_left > PAYBACK * arena[kind].cost.coins()
                && arena[kind].cost <= world.gold() + run.last_income
        };
        let kind = for_sale(stage, run).filter(pays).min_by_key(|&kind| arena[kind].cost)?;
        let earners = world.towers().iter().filter(|own| arena[own.kind].earns > Gold::ZERO).count();
        let has_room =
            arena[kind].upgrades_from.is_some() || world.towers().len() - earners >= GUNS_TO_AN_EARNER * (earners + 1);
        if !has_room || run.has_just_lost_a_life || !self.is_inclined(INVESTING, run, self.skill) {
            return None;
        }
        Some(match arena[kind].upgrades_from {
            Some(base) => {
                let mut towers =
                    world.towers().iter().filter(|own| own.kind == base).map(|own| Placed { kind, at: own.at });
                (Action::Upgrade, towers.find(|&tower| world.check_ground(arena, tower).is_ok())?)
            }
            None => {
                let is_free = |at| world.preview(arena, Action::Build, Placed { kind, at }).is_ok();
                let survey = &sites.get_or_init(|| self.sites(stage, run)).survey;
                (Action::Build, Placed { kind, at: survey.poorest_slot(is_free)? })
            }
        })
    }

    /// One throw for each habit and wave.
    fn is_inclined(&self, habit: u64, run: &Run, chance: f64) -> bool {
        self.dice(&[habit, run.world.wave() as u64]).random_bool(chance)
    }

    /// Novices forget to spend part of what they earn.
    fn forgotten(&self, stage: &Stage, run: &Run) -> Gold {
        (run.world.earned() - stage.arena.terms.gold)
            .max(Gold::ZERO)
            .scaled(0.6 * (1.0 - self.skill) * (1.0 - self.skill))
    }

    fn purse(&self, stage: &Stage, run: &Run) -> Gold {
        (run.world.gold() - self.forgotten(stage, run)).max(Gold::ZERO)
    }

    /// Chance depends on which purchase this is and not on when it is made, so a little more gold changes little.
    fn dice(&self, path: &[u64]) -> Rng {
        seed::rng(self.seed, Purpose::Purchase, path)
    }

    /// What a slot is worth in gold. A skilled player sees that slots will run out before gold does.
    fn slot_rent(&self, stage: &Stage, run: &Run) -> f64 {
        let free = stage.level.tower_limit().min(stage.sites().len()).saturating_sub(run.world.towers().len());
        let to_come = run.world.gold().coins()
            + run.last_income.coins() * (stage.level.waves.len().saturating_sub(run.world.wave()) as f64).min(3.0);
        if self.taste == Taste::Spam { 0.0 } else { self.skill * to_come / free.max(1) as f64 }
    }

    /// The best offer within its means, unless a much better one is worth saving for.
    fn choose<'a>(
        &'a self,
        stage: &'a Stage,
        run: &Run,
        sites: &OnceCell<Sites<'a>>,
        threats: &[(EnemyKind, f64)],
    ) -> Option<Offer> {
        let arena = &stage.arena;
        let for_sale: Vec<_> = for_sale(stage, run).collect();
        let purse = self.purse(stage, run);
        if !for_sale.iter().any(|&kind| arena[kind].cost <= purse) {
            return None;
        }

        let Sites { survey, bias } = sites.get_or_init(|| self.sites(stage, run));
        let outlook = Outlook::new(stage, survey, run, threats, self.skill);
        let rent = self.slot_rent(stage, run);
        let horizon = purse + run.last_income.scaled(2.0).max(Gold::from_coins(stage.level.gold / 3.0));
        let mut dice = self.dice(&[run.cursor as u64]);
        let whims: Vec<f64> = arena.towers.iter().map(|_| blur(&mut dice, 0.05 + 0.8 * (1.0 - self.skill))).collect();
        let (mut best_now, mut best_later) = (None::<Offer>, 0.0_f64);
        for kind in for_sale.into_iter().filter(|&kind| arena[kind].cost <= horizon) {
            let (base, cost) = (arena[kind].upgrades_from, arena[kind].cost.coins().max(0.001));
            let uses_up_a_slot = base.is_none() && arena.upgrades_of(kind).next().is_none();
            let appeal = self.appeal[kind.0] * whims[kind.0] * if uses_up_a_slot { cost / (cost + rent) } else { 1.0 };
            let wall = stage.wall.filter(|&wall| base.is_none() && wall != kind);
            let is_affordable = arena[kind].cost <= purse;
            for (slot, &standing) in outlook.standing.iter().enumerate() {
                let replaces = standing.is_some() && standing == wall;
                if standing != base && !replaces {
                    continue;
                }
                let gain = outlook.worth(slot, kind) - standing.map_or(0.0, |old| outlook.worth(slot, old));
                let score = gain * bias[slot] * appeal;
                let action = if base.is_some() { Action::Upgrade } else { Action::Build };
                let (at, to_beat) = (
                    survey.slots[slot],
                    if is_affordable { best_now.map_or(0.0, |own| own.score) } else { best_later },
                );
                if score > to_beat && (replaces || run.world.preview(arena, action, Placed { kind, at }).is_ok()) {
                    if is_affordable {
                        best_now = Some(Offer { score, action, replaces, kind, at });
                    } else {
                        best_later = score;
                    }
                }
            }
        }
        let patience = if run.world.towers().is_empty() { 0.0 } else { 0.3 + 0.3 * self.skill };
        best_now.filter(|offer| offer.score >= patience * best_later)
    }
}

/// The towers of the pool that have somewhere to go.
fn for_sale(stage: &Stage, run: &Run) -> impl Iterator<Item = TowerKind> {
    stage.arena.tower_pool().filter(|&kind| match stage.arena[kind].upgrades_from {
        Some(base) => run.world.towers().iter().any(|own| own.kind == base),
        None => run.world.has_room(&stage.arena) || run.world.towers().iter().any(|own| Some(own.kind) == stage.wall),
    })
}

/// How far off a site's worth looks, as the deviation of a blur.
fn site_doubt(skill: f64) -> f64 {
    0.03 + 0.6 * (1.0 - skill)
}

/// A factor near 1 whose logarithm is bell-shaped with this standard deviation.
pub(super) fn blur(rng: &mut Rng, deviation: f64) -> f64 {
    let bell = (0..3).map(|_| rng.random::<f64>()).sum::<f64>() * 2.0 - 3.0;
    libm::exp(bell * deviation)
}
