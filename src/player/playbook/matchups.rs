//! What each tower does against each pack of enemies. It is all that simulated players know of either.
//!
//! Every entry comes from practice fights on the level's own map, the first time that it is asked for.

use std::sync::OnceLock;

use super::drill::{Drill, Pack};
use super::partners::Partners;
use super::survey::Survey;
use crate::sim::{CompiledLevel, Gold, Placed, Point, Practice, RoadIndex, TowerKind};

/// So many of a tower fight together, and then more if those stop less than this share of the pack.
const GROUP_SIZES: [usize; 2] = [3, 8];
const TELLING_SHARE: f64 = 0.7;
/// A wave that is just too much for a defence has about this many times its HP. A drill never has more than the second.
pub(super) const STRAIN: [f64; 2] = [1.4, 10.0];
/// Help is measured on so many ordinary guns, of one of the best so many kinds.
pub const GUNS_HELPED: usize = 4;
const GUNS_COMPARED: usize = 3;
/// Less help than this is taken for chance, and more than this for a gun that could do nothing alone.
const HELP: [f64; 2] = [0.02, 1.5];

/// What a tower does beside others, against one enemy.
#[derive(Clone, Copy, Debug, Default)]
pub struct Support {
    /// The share by which it makes the guns around it deal more.
    pub help: f64,
    /// What a second one adds, as a share of that.
    pub stacking: f64,
    /// Whether it helps by working on the enemies, and so needs road in its range.
    pub fights: bool,
    /// In one wave.
    pub earns: Gold,
}

/// By tower kind.
pub(super) type Column<T> = Box<[OnceLock<T>]>;

pub struct Matchups {
    /// With swarms in file.
    pub compiled: CompiledLevel,
    survey: Survey,
    /// By [`Pack::index`].
    stops: Vec<OnceLock<Column<f64>>>,
    support: Vec<OnceLock<Box<SupportColumn>>>,
    /// Empty unless something can hide.
    pub(super) partners: Vec<OnceLock<Option<Box<Partners>>>>,
}

struct SupportColumn {
    /// Those that it is measured on, if any of the first towers hurts the pack.
    guns: Option<Guns>,
    by_kind: Column<Support>,
}

pub(super) struct Guns {
    kind: TowerKind,
    pub towers: Practice,
    pub path: RoadIndex,
    /// Free sites in their midst, the nearest first.
    pub sites: Vec<Point>,
    pub damage: f64,
}

impl Matchups {
    pub fn new(compiled: &CompiledLevel, survey: Survey) -> Self {
        let packs = compiled.enemies.len() * Pack::VARIANTS;
        Self {
            stops: (0..packs).map(|_| OnceLock::new()).collect(),
            support: (0..packs).map(|_| OnceLock::new()).collect(),
            partners: (0..if compiled.has_stealth() { packs } else { 0 }).map(|_| OnceLock::new()).collect(),
            compiled: compiled.without_flocking(),
            survey,
        }
    }

    /// The sites that the fights are fought on.
    pub fn survey(&self) -> &Survey {
        &self.survey
    }

    /// By tower kind: the health that it stops, for each unit of its [`Cover`](super::survey::Cover).
    #[inline(always)]
    pub fn stops(&self, pack: Pack) -> impl Fn(TowerKind) -> f64 {
        let column = &**self.stops[pack.index()].get_or_init(|| self.column());
        move |kind| *column[kind.0].get_or_init(|| self.alone(kind, pack))
    }

    /// The health that it stops on its best site.
    pub fn most_stopped(&self, kind: TowerKind, pack: Pack) -> f64 {
        self.stops(pack)(kind) * self.survey.cover(&self.compiled, kind).most()
    }

    /// By tower kind.
    pub fn support<'a>(&'a self, pack: Pack) -> impl Fn(TowerKind) -> &'a Support {
        let pack = pack.for_support(&self.compiled);
        let SupportColumn { guns, by_kind } = self.support_column(pack);
        let by_kind = &**by_kind;
        move |kind| {
            by_kind[kind.0].get_or_init(|| guns.as_ref().map(|guns| self.among(guns, kind, pack)).unwrap_or_default())
        }
    }

    pub(super) fn column<T>(&self) -> Column<T> {
        (0..self.compiled.table_length).map(|_| OnceLock::new()).collect()
    }

    /// Its guns are the best of the first towers for its price that gives no help itself, which would hide that of others.
    fn support_column(&self, pack: Pack) -> &SupportColumn {
        self.support[pack.index()].get_or_init(|| {
            let value = |kind: TowerKind| self.most_stopped(kind, pack) / self.compiled[kind].cost.coins().max(1e-3);
            let mut kinds = self.compiled.first_towers();
            kinds.sort_by(|&a, &b| value(b).total_cmp(&value(a)));
            let groups = kinds.into_iter().filter_map(|kind| self.guns(kind, pack));
            let mut all = Vec::from_iter(groups.filter(|guns| guns.damage > 0.0).take(GUNS_COMPARED));
            let helps = |one: &Guns| all.iter().any(|other| self.among(other, one.kind, pack).help > 0.0);
            let plainest = all.iter().position(|guns| !helps(guns)).unwrap_or(0);
            Box::new(SupportColumn {
                guns: (plainest < all.len()).then(|| all.swap_remove(plainest)),
                by_kind: self.column(),
            })
        })
    }

    /// The path on which this tower can cover most of the pack's way, that road, and the sites from the best for it.
    fn best_ground(&self, kind: TowerKind, pack: Pack) -> Option<(RoadIndex, RoadIndex, Vec<usize>)> {
        let (cover, routes) = (self.survey.cover(&self.compiled, kind), self.survey.routes());
        let road_of = |path: usize| routes.road_for(RoadIndex(path), self.compiled[pack.enemy].flying);
        let most = |path: usize| cover.ranked.iter().map(|&site| cover.at(site)[road_of(path).0]).fold(0.0, f64::max);
        let path = (0..routes.paths).max_by(|&a, &b| most(a).total_cmp(&most(b)))?;
        let (road, mut sites) = (road_of(path), cover.ranked.clone());
        sites.sort_by(|&a, &b| cover.at(b)[road.0].total_cmp(&cover.at(a)[road.0]));
        Some((RoadIndex(path), road, sites))
    }

    pub(super) fn drill(&self, pack: Pack, path: RoadIndex) -> Drill<'_> {
        Drill::new(&self.compiled, pack, pack.count(), [path].into_iter())
    }

    /// With enough towers to get past what heals or is shielded, and no more HP than it takes to show all that they do.
    fn alone(&self, kind: TowerKind, pack: Pack) -> f64 {
        let Some((path, road, sites)) = self.best_ground(kind, pack) else { return 0.0 };
        let (compiled, drill, cover) =
            (&self.compiled, self.drill(pack, path), self.survey.cover(&self.compiled, kind));
        let by_heroes =
            if compiled.heroes.is_empty() { 0.0 } else { drill.share_stopped(&Practice::new(compiled), STRAIN[0]) };
        let group = |size: usize| {
            let (mut towers, mut covered) = (Practice::new(compiled), 0.0);
            for &site in sites.iter().take_while(|&&site| cover.at(site)[road.0] > 0.0) {
                if towers.world().towers().len() == size {
                    break;
                }
                let built = towers.put(compiled, Placed { kind, at: self.survey.sites[site] });
                covered += built.map_or(0.0, |()| cover.at(site)[road.0]);
            }
            (towers, covered)
        };
        let (whole, mut per_cover) = (STRAIN[0] * drill.health(), 0.0);
        for (towers, covered) in GROUP_SIZES.into_iter().map(group).filter(|(_, covered)| *covered > 0.0) {
            let stopped = (drill.most_stopped(&towers, STRAIN) - by_heroes * whole).max(0.0);
            per_cover = stopped / covered;
            if stopped >= TELLING_SHARE * (1.0 - by_heroes) * whole {
                break;
            }
        }
        per_cover
    }

    /// A few around the best site, which stays free.
    pub(super) fn guns(&self, kind: TowerKind, pack: Pack) -> Option<Guns> {
        let (path, road, ranked) = self.best_ground(kind, pack)?;
        let (compiled, cover) = (&self.compiled, self.survey.cover(&self.compiled, kind));
        let centre = self.survey.sites[*ranked.first()?];
        let covering = ranked.into_iter().filter(|&site| cover.at(site)[road.0] > 0.0);
        let mut sites = Vec::from_iter(covering.map(|site| self.survey.sites[site]));
        sites.sort_by_key(|&at| centre.squared_distance(at));

        let mut crowded = Practice::new(compiled);
        let room = GUNS_HELPED + 2;
        let placed = Vec::from_iter(
            sites.into_iter().filter(|&at| crowded.put(compiled, Placed { kind, at }).is_ok()).take(room),
        );
        // The first is for the helper, and the third for a second one, if that leaves enough guns.
        let is_for_help = |place: usize| place == 0 || (place == 2 && placed.len() > 3);
        let (mut towers, mut sites) = (Practice::new(compiled), Vec::new());
        for (place, &at) in placed.iter().enumerate() {
            if is_for_help(place) && placed.len() > 1 {
                sites.push(at);
            } else {
                towers.put(compiled, Placed { kind, at }).ok()?;
            }
        }
        let damage = self.drill(pack, path).watch(&towers, kind).damage;
        Some(Guns { kind, towers, path, sites, damage })
    }

    pub(super) fn among(&self, guns: &Guns, kind: TowerKind, pack: Pack) -> Support {
        let (drill, mut towers) = (self.drill(pack, guns.path), guns.towers.clone());
        let mut sites = guns.sites.iter().filter(|_| kind != guns.kind);
        let mut with_one_more = || {
            sites.find(|&&at| towers.put(&self.compiled, Placed { kind, at }).is_ok())?;
            Some(drill.watch(&towers, guns.kind))
        };
        let Some(seen) = with_one_more() else { return Support { fights: true, ..Support::default() } };
        let alone = Support { fights: seen.others_fight, earns: seen.earnings, ..Support::default() };
        let added = seen.damage - guns.damage;
        if added <= 0.0 || added < HELP[0] * guns.damage {
            return alone;
        }
        let stacking = with_one_more().map_or(0.0, |both| ((both.damage - seen.damage) / added).clamp(0.0, 1.0));
        Support { help: (added / guns.damage).min(HELP[1]), stacking, ..alone }
    }
}
