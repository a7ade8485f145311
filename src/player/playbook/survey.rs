//! Some sites, and how much of each road a tower would cover from them.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use crate::sim::{
    CompiledLevel, Distance, Placed, Point, RoadIndex, Routes, TowerKind, road_covered, road_in_range,
    stretches_in_range,
};

/// A road that only touches the circle still gets a shot.
const BY_EYE: f64 = 0.02;
/// More road is worth less than its length, since a busy tower cannot fire any faster.
const WORTH_OF_LENGTH: f64 = 0.9;
/// Where a road leaves the range and comes back, the tower has the rest of the file to shoot at meanwhile. So this share
/// of the loop counts too, up to the usual length of a file of enemies, in tiles.
const WORTH_OF_A_LOOP: f64 = 0.7;
const FILE_LENGTH: f64 = 12.0;
/// A stretch shorter than this, in tiles, is often empty as a file passes. Open ground has many points that only graze a
/// loop in that way, and there it counts for less.
const FILE_GAP: f64 = 1.5;

#[derive(Clone)]
pub struct Survey {
    pub sites: Vec<Point>,
    routes: Arc<Routes>,
    places: FxHashMap<Point, usize>,
    /// By tower kind.
    covers: Vec<OnceLock<Cover>>,
}

/// What one kind of tower covers.
#[derive(Clone)]
pub struct Cover {
    /// By site and road.
    reach: Vec<f64>,
    roads: usize,
    /// By site: the sum over the roads, as a share of the best site's.
    shares: Vec<f64>,
    /// The sites, from the one with most cover.
    pub ranked: Vec<usize>,
}

impl Cover {
    /// By road.
    pub fn at(&self, site: usize) -> &[f64] {
        &self.reach[site * self.roads..][..self.roads]
    }

    pub fn total(&self, site: usize) -> f64 {
        self.at(site).iter().sum()
    }

    pub fn share_of_most(&self, site: usize) -> f64 {
        self.shares[site]
    }

    /// The total from the best site.
    pub fn most(&self) -> f64 {
        self.ranked.first().map_or(0.0, |&site| self.total(site))
    }
}

impl Survey {
    pub fn new(compiled: &CompiledLevel, routes: Arc<Routes>, sites: Vec<Point>) -> Self {
        let places = sites.iter().copied().zip(0..).collect();
        Self { sites, routes, places, covers: vec![OnceLock::new(); compiled.table_length] }
    }

    /// Of these sites, the `count` best for each road, by the shortest and the longest range of the first towers.
    pub fn shortlist(compiled: &CompiledLevel, routes: &Routes, sites: &[Point], count: usize) -> Vec<Point> {
        if sites.len() <= count {
            return sites.to_vec();
        }
        let ranges = BTreeSet::from_iter(compiled.first_towers().into_iter().map(|kind| compiled[kind].range));
        let mut kept = BTreeSet::new();
        for &range in BTreeSet::from_iter(ranges.first().into_iter().chain(ranges.last())) {
            let range = range.max(Distance::TILE) + Distance::from_tiles(BY_EYE);
            let cover = Vec::from_iter(sites.iter().map(|&site| road_in_range(routes, site, range)));
            for road in 0..routes.lanes {
                let score = |site: usize| cover[site][road] * cover[site].iter().sum::<f64>();
                let mut ranked = Vec::from_iter((0..sites.len()).map(|site| (score(site), site)));
                ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
                kept.extend(ranked.into_iter().take(count).map(|(_, site)| site));
            }
        }
        kept.into_iter().map(|site| sites[site]).collect()
    }

    pub fn routes(&self) -> &Arc<Routes> {
        &self.routes
    }

    /// Its place among the sites.
    pub fn place_of(&self, at: Point) -> Option<usize> {
        self.places.get(&at).copied()
    }

    pub fn cover(&self, compiled: &CompiledLevel, kind: TowerKind) -> &Cover {
        self.covers[kind.0].get_or_init(|| {
            let reach = self.sites.iter().flat_map(|&at| self.reach_of(compiled, Placed { kind, at })).collect();
            let cover = Cover { reach, roads: self.routes.lanes, shares: Vec::new(), ranked: Vec::new() };
            let mut ranked = Vec::from_iter(0..self.sites.len());
            ranked.sort_by(|&a, &b| cover.total(b).total_cmp(&cover.total(a)));
            let cover = Cover { ranked, ..cover };
            let shares = (0..self.sites.len()).map(|site| cover.total(site) / cover.most().max(1e-9)).collect();
            Cover { shares, ..cover }
        })
    }

    /// By road, from any point.
    pub fn reach_of(&self, compiled: &CompiledLevel, tower: Placed) -> Vec<f64> {
        let (range, min_range) = (compiled.reach_of(tower.kind), compiled[tower.kind].min_range);
        let mut tiles = road_covered(&self.routes, tower.at, range + Distance::from_tiles(BY_EYE), min_range);
        let stretches = Vec::from_iter(stretches_in_range(&self.routes, tower.at, range));
        for pair in stretches.windows(2) {
            let (left, met_again) = (pair[0].1, pair[1].0);
            if RoadIndex::of(left) == RoadIndex::of(met_again) {
                let in_range: f64 = pair.iter().map(|&(from, to)| (to - from).tiles()).sum();
                let busy = if compiled.ground.is_free() { (in_range / (2.0 * FILE_GAP)).min(1.0) } else { 1.0 };
                tiles[RoadIndex::of(left).0] += busy * WORTH_OF_A_LOOP * (met_again - left).tiles().min(FILE_LENGTH);
            }
        }
        tiles.into_iter().map(|tiles| if tiles > 0.0 { libm::pow(tiles, WORTH_OF_LENGTH) } else { 0.0 }).collect()
    }
}
