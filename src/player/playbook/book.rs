//! All that simulated players know of a level before they play it. None of it depends on what the waves send.

use rustc_hash::FxHashMap;

use super::drill::{Drill, Pack};
use super::matchups::{GUNS_HELPED, Matchups};
use super::mazes::Design;
use super::offers::Market;
use super::prospects::{Caution, Prospects};
use super::survey::Survey;
use super::threats::{Sightings, Threats};
use crate::model::{Map, limits};
use crate::sim::{CompiledLevel, EnemyKind, Gold, Placed, Point, Practice, RoadIndex, Ticks, TowerKind};

/// Sites that a player considers for each road, beyond those that its towers may use up.
const SHORTLIST: usize = 60;
/// On open ground, one tower is taken to use up this many sites, and to have no more than so many others beside it.
const OVERLAPPING: usize = 8;
const MOST_TOWERS: usize = 120;
/// The shares of a player's earnings that may go on a maze's walls.
const WALL_SHARES: [f64; 4] = [0.12, 0.25, 0.45, 1.0];
/// Ways to maze are compared with these multiples of the start gold, against so many enemy types in files of so many.
const MEANS: [f64; 3] = [1.0, 2.5, 6.0];
const ENEMIES_TRIED: usize = 3;
const FILE: u32 = 12;
/// A tower is valued against the first of these, unless it alone stops so many times a whole pack.
const FAR_TOO_STRONG: f64 = 1.5;
const HP_SCALES: [f64; 2] = [1.0, 27.0];

pub struct Playbook {
    pub matchups: Matchups,
    /// What can be bought, in an order that no id or row bears on.
    pub catalogue: Vec<TowerKind>,
    /// What the level may send, from the frailest.
    pool: Vec<EnemyKind>,
    /// What a maze's walls are made of: the cheapest tower.
    pub wall: Option<TowerKind>,
    designs: Vec<Design>,
    /// The best first. There are none unless the level is a maze.
    pub mazings: Vec<Mazing>,
}

/// A way to maze: a design, and how soon it is built.
#[derive(Clone, Copy, Debug)]
pub struct Mazing {
    design: usize,
    /// Of all the gold earned.
    pub wall_share: f64,
}

impl Playbook {
    pub fn new(map: &Map, compiled: &CompiledLevel, sites: &[Point], pool: &[EnemyKind]) -> Self {
        let mut pool = pool.to_vec();
        pool.sort_by(|&a, &b| {
            compiled[a].bulk.total_cmp(&compiled[b].bulk).then(compiled[a].key.cmp(&compiled[b].key))
        });
        let wall = compiled
            .first_towers()
            .into_iter()
            .min_by_key(|&kind| compiled[kind].cost)
            .filter(|_| compiled.maze.is_some());
        let designs = compiled.maze.as_ref().zip(wall).map_or_else(Vec::new, |(maze, wall)| {
            let most = first_gold(compiled).coins() * MEANS[MEANS.len() - 1] / compiled[wall].cost.coins().max(1e-3);
            Design::all(map, compiled, maze, sites, (most as usize).min(compiled.terms.tower_limit))
        });
        let survey =
            designs.first().map_or_else(|| fixed_survey(compiled, sites), |plain| plain.survey(compiled, 0, 0).clone());
        let matchups = Matchups::new(compiled, survey);
        let book = Self { matchups, catalogue: compiled.catalogue(), pool, wall, designs, mazings: Vec::new() };
        Self { mazings: book.ranked_mazings(), ..book }
    }

    /// The towers that a player knows of: those that all that it has earned could pay for.
    pub fn known(&self, earned: Gold) -> Vec<TowerKind> {
        let compiled = &self.matchups.compiled;
        self.catalogue.iter().copied().filter(|&kind| compiled.price_with_bases(kind) <= earned).collect()
    }

    pub fn threats(&self, sightings: &Sightings, earned: Gold) -> Threats {
        sightings.threats(&self.matchups.compiled, &self.pool, earned)
    }

    /// The walls that should stand by the time that so much has been earned, and the sites for guns among them.
    pub fn ground(&self, mazing: Option<Mazing>, earned: Gold, towers: usize) -> (&[Point], &Survey) {
        let Some(mazing) = mazing else { return (&[], self.matchups.survey()) };
        let (design, phase) = (&self.designs[mazing.design], self.phase(mazing, earned));
        (&design.walls[..design.phases[phase].walls], design.survey(&self.matchups.compiled, phase, towers))
    }

    /// The health of this enemy that a tower stops for one gold, with the towers that it is an upgrade of and with
    /// what it adds to middling guns.
    pub fn value_for_gold(&self, kind: TowerKind, enemy: EnemyKind) -> f64 {
        let (matchups, compiled) = (&self.matchups, &self.matchups.compiled);
        let stops = |kind: TowerKind| {
            let [usual, tough] = HP_SCALES.map(|scale| Pack::like(enemy, scale, compiled[enemy].spacing, Ticks::ZERO));
            let stopped = matchups.most_stopped(kind, usual);
            let is_far_too_strong = stopped > FAR_TOO_STRONG * f64::from(usual.count()) * compiled[enemy].bulk;
            if is_far_too_strong { matchups.most_stopped(kind, tough) } else { stopped }
        };
        let mut guns = Vec::from_iter(compiled.first_towers().into_iter().map(stops).filter(|&stopped| stopped > 0.0));
        guns.sort_by(f64::total_cmp);
        let by_guns = GUNS_HELPED as f64 * guns.get(guns.len().saturating_sub(1) / 2).copied().unwrap_or_default();
        let stopped = stops(kind) + matchups.support(Pack::usual(compiled, enemy))(kind).help * by_guns;
        stopped / compiled.price_with_bases(kind).coins().max(1e-3)
    }

    fn phase(&self, mazing: Mazing, earned: Gold) -> usize {
        let compiled = &self.matchups.compiled;
        let price = self.wall.map_or(Gold::ZERO, |wall| compiled[wall].cost).coins();
        let room = compiled.terms.tower_limit as f64;
        let is_due = |walls: f64| walls * price <= mazing.wall_share * earned.coins() && walls <= room;
        self.designs[mazing.design].phases.partition_point(|phase| is_due(phase.walls as f64)).max(1) - 1
    }

    /// By what each stops in practice fights, for a poor player and for a rich one.
    fn ranked_mazings(&self) -> Vec<Mazing> {
        let (compiled, mut known) = (&self.matchups.compiled, FxHashMap::default());
        let shares = |design: usize| if design == 0 { &[0.0][..] } else { &WALL_SHARES };
        let all = (0..self.designs.len())
            .flat_map(|design| shares(design).iter().map(move |&wall_share| Mazing { design, wall_share }));
        let mut scored = Vec::from_iter(all.map(|mazing| {
            let strengths = MEANS.map(|means| first_gold(compiled).scaled(means)).into_iter().map(|gold| {
                let phase = self.phase(mazing, gold);
                let design = if phase == 0 { 0 } else { mazing.design };
                *known.entry((design, phase, gold)).or_insert_with(|| self.strength(&self.defence(mazing, gold)))
            });
            (strengths.sum::<f64>(), mazing)
        }));
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored.into_iter().map(|(_, mazing)| mazing).collect()
    }

    /// The walls, and the guns that gain most for the rest of the gold.
    fn defence(&self, mazing: Mazing, earned: Gold) -> Practice {
        let (compiled, (walls, _)) = (&self.matchups.compiled, self.ground(Some(mazing), earned, 0));
        let (mut towers, mut gold) = (Practice::new(compiled), earned);
        for tower in self.wall.into_iter().flat_map(|kind| walls.iter().map(move |&at| Placed { kind, at })) {
            gold -= towers.put(compiled, tower).map_or(Gold::ZERO, |()| compiled[tower.kind].cost);
        }
        let (known, threats) = (self.known(earned), self.threats(&Sightings::default(), earned));
        loop {
            let world = towers.world();
            let survey = self.ground(Some(mazing), earned, world.towers().len()).1;
            let (looks, caution) = (vec![1.0; survey.sites.len()], Caution { worry: 2.0, unmet: 1.0 });
            let prospects = &Prospects::new((&self.matchups, survey), world, earned, &known, &threats, caution);
            let may_sell = &|tower: Placed| Some(tower.kind) == self.wall;
            let market = Market { compiled, world, prospects, looks: &looks, may_sell, may_swap: &|_| false };
            let offers = known.iter().flat_map(|&kind| market.offers(kind, gold));
            let valued = offers.map(|offer| (offer.gain / offer.cost.coins().max(1e-3), offer));
            match valued.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, offer)) if towers.put(compiled, offer.tower).is_ok() => gold -= offer.cost,
                _ => return towers,
            }
        }
    }

    /// The sum of the logarithms of what it stops of a few enemies.
    fn strength(&self, towers: &Practice) -> f64 {
        let compiled = &self.matchups.compiled;
        let tried =
            (0..ENEMIES_TRIED).filter_map(|turn| self.pool.get((2 * turn + 1) * self.pool.len() / (2 * ENEMIES_TRIED)));
        let stopped = tried.map(|&enemy| {
            let pack = Pack::usual(compiled, enemy);
            let drill = Drill::new(compiled, pack, FILE, (0..compiled.paths.len()).map(RoadIndex));
            libm::log(drill.most_stopped(towers, [2.0, 1e3]) / drill.health() + 0.05)
        });
        stopped.sum()
    }
}

/// The start gold, or else the price of the cheapest tower.
fn first_gold(compiled: &CompiledLevel) -> Gold {
    compiled.first_towers().into_iter().map(|kind| compiled[kind].cost).fold(compiled.terms.gold, Gold::max)
}

fn fixed_survey(compiled: &CompiledLevel, sites: &[Point]) -> Survey {
    let towers = compiled.terms.tower_limit;
    let used_up = if compiled.ground.is_free() { OVERLAPPING * towers.min(MOST_TOWERS) } else { towers };
    let count = SHORTLIST + used_up.min(limits::STANDING_TOWERS);
    Survey::new(compiled, compiled.routes.clone(), Survey::shortlist(compiled, &compiled.routes, sites, count))
}
