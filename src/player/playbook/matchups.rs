//! What each tower does against each pack of enemies. It is all that simulated players know of either.
//!
//! Every entry comes from practice fights on the level's own map, the first time that it is asked for.

use std::sync::OnceLock;

use super::drill::{Drill, Pack};
use super::survey::Survey;
use crate::sim::{Arena, Gold, Placed, Point, Practice, RoadIndex, TowerKind};

/// So many of a tower fight together, and then more, until they stop this share of the pack.
const GROUP_SIZES: [usize; 3] = [2, 4, 8];
const TELLING_SHARE: f64 = 0.45;
/// A wave that is just too much for a defence has about this many times its HP.
const STRAIN: f64 = 1.4;
/// Help is measured on so many ordinary guns.
pub const GUNS_HELPED: usize = 4;
/// Less help than this is taken for chance, and more than this for a gun that could do nothing alone.
const HELP: [f64; 2] = [0.02, 3.0];

/// One tower against one pack.
#[derive(Clone, Copy, Debug, Default)]
pub struct Matchup {
    /// The health that it stops, for each unit of its [`Cover`](super::survey::Cover).
    pub stops: f64,
    /// The share by which it makes the guns around it deal more.
    pub help: f64,
    /// What a second one adds, as a share of that.
    pub stacking: f64,
    /// Whether it helps by working on the enemies, and so needs road in its range.
    pub fights: bool,
    /// In one wave.
    pub earns: Gold,
}

pub struct Matchups {
    /// With swarms in file.
    pub arena: Arena,
    survey: Survey,
    /// By [`Pack::index`].
    columns: Vec<OnceLock<Box<Column>>>,
}

/// All towers against one pack.
struct Column {
    /// Those that help is measured on, if any of the first towers hurts the pack.
    guns: Option<Guns>,
    /// By tower kind.
    stops: Vec<OnceLock<f64>>,
    matchups: Vec<OnceLock<Matchup>>,
}

struct Guns {
    kind: TowerKind,
    towers: Practice,
    path: RoadIndex,
    /// Free sites in their midst, the nearest first.
    sites: Vec<Point>,
    damage: f64,
}

impl Matchups {
    pub fn new(arena: &Arena, survey: Survey) -> Self {
        let columns = (0..arena.enemies.len() * Pack::VARIANTS).map(|_| OnceLock::new()).collect();
        Self { arena: arena.without_flocking(), survey, columns }
    }

    /// The sites that the fights are fought on.
    pub fn survey(&self) -> &Survey {
        &self.survey
    }

    pub fn of(&self, kind: TowerKind, pack: Pack) -> &Matchup {
        let column = self.column(pack);
        column.matchups[kind.0].get_or_init(|| Matchup {
            stops: *column.stops[kind.0].get_or_init(|| self.stops(kind, pack)),
            ..column.guns.as_ref().map(|guns| self.among(guns, kind, pack)).unwrap_or_default()
        })
    }

    /// The health that it stops on its best site.
    pub fn most_stopped(&self, kind: TowerKind, pack: Pack) -> f64 {
        self.of(kind, pack).stops * self.survey.cover(&self.arena, kind).most()
    }

    /// The kind that help against this pack is measured on.
    pub fn ordinary_gun(&self, pack: Pack) -> Option<TowerKind> {
        self.column(pack).guns.as_ref().map(|guns| guns.kind)
    }

    fn column(&self, pack: Pack) -> &Column {
        self.columns[pack.index()].get_or_init(|| {
            let arena = &self.arena;
            let stops = vec![OnceLock::new(); arena.table_length];
            let value = |kind: TowerKind| {
                let stops = stops[kind.0].get_or_init(|| self.stops(kind, pack));
                stops * self.survey.cover(arena, kind).most() / arena[kind].cost.coins().max(1e-3)
            };
            let mut kinds = arena.first_towers();
            kinds.sort_by(|&a, &b| value(b).total_cmp(&value(a)));
            let guns = kinds.into_iter().find_map(|kind| self.guns(kind, pack));
            Box::new(Column { guns, stops, matchups: vec![OnceLock::new(); arena.table_length] })
        })
    }

    /// The path on which this tower can cover most of the pack's way, that road, and the sites from the best for it.
    fn best_ground(&self, kind: TowerKind, pack: Pack) -> Option<(RoadIndex, RoadIndex, Vec<usize>)> {
        let (cover, routes) = (self.survey.cover(&self.arena, kind), self.survey.routes());
        let road_of = |path: usize| routes.road_for(RoadIndex(path), self.arena[pack.enemy].flying);
        let most = |path: usize| cover.ranked.iter().map(|&site| cover.at(site)[road_of(path).0]).fold(0.0, f64::max);
        let path = (0..routes.paths).max_by(|&a, &b| most(a).total_cmp(&most(b)))?;
        let (road, mut sites) = (road_of(path), cover.ranked.clone());
        sites.sort_by(|&a, &b| cover.at(b)[road.0].total_cmp(&cover.at(a)[road.0]));
        Some((RoadIndex(path), road, sites))
    }

    fn drill(&self, pack: Pack, path: RoadIndex) -> Drill<'_> {
        Drill::new(&self.arena, pack, pack.count(), [path].into_iter())
    }

    /// With enough towers to get past what heals or is shielded, and no more HP than it takes to show all that they do.
    fn stops(&self, kind: TowerKind, pack: Pack) -> f64 {
        let Some((path, road, sites)) = self.best_ground(kind, pack) else { return 0.0 };
        let (arena, drill, cover) = (&self.arena, self.drill(pack, path), self.survey.cover(&self.arena, kind));
        let mut towers = Practice::new(arena);
        let by_heroes = if arena.heroes.is_empty() { 0.0 } else { drill.share_stopped(&towers, STRAIN) };
        let mut sites = sites.into_iter().take_while(|&site| cover.at(site)[road.0] > 0.0);
        let (mut covered, mut stopped) = (0.0, 0.0);
        for size in GROUP_SIZES {
            let before = covered;
            while let Some(site) = (towers.world().towers().len() < size).then(|| sites.next()).flatten() {
                if towers.put(arena, Placed { kind, at: self.survey.sites[site] }).is_ok() {
                    covered += cover.at(site)[road.0];
                }
            }
            if covered == before {
                break;
            }
            let whole = STRAIN * drill.health();
            stopped = (drill.most_stopped(&towers, STRAIN) - by_heroes * whole).max(0.0);
            if stopped >= TELLING_SHARE * (1.0 - by_heroes) * whole {
                break;
            }
        }
        if covered > 0.0 { stopped / covered } else { 0.0 }
    }

    /// A few around the best site, which stays free. `None` if they do not hurt the pack.
    fn guns(&self, kind: TowerKind, pack: Pack) -> Option<Guns> {
        let (path, road, ranked) = self.best_ground(kind, pack)?;
        let (arena, cover) = (&self.arena, self.survey.cover(&self.arena, kind));
        let centre = self.survey.sites[*ranked.first()?];
        let covering = ranked.into_iter().filter(|&site| cover.at(site)[road.0] > 0.0);
        let mut sites = Vec::from_iter(covering.map(|site| self.survey.sites[site]));
        sites.sort_by_key(|&at| centre.squared_distance(at));

        let mut crowded = Practice::new(arena);
        let room = GUNS_HELPED + 2;
        let placed = Vec::from_iter(sites.into_iter().filter(|&at| crowded.put(arena, Placed { kind, at }).is_ok()).take(room));
        // The first is for the helper, and the third for a second one, if that leaves enough guns.
        let is_for_help = |place: usize| place == 0 || (place == 2 && placed.len() > 3);
        let (mut towers, mut sites) = (Practice::new(arena), Vec::new());
        for (place, &at) in placed.iter().enumerate() {
            if is_for_help(place) && placed.len() > 1 {
                sites.push(at);
            } else {
                towers.put(arena, Placed { kind, at }).ok()?;
            }
        }
        let damage = self.drill(pack, path).watch(&towers, kind).damage;
        (damage > 0.0).then_some(Guns { kind, towers, path, sites, damage })
    }

    /// All of a matchup but what the tower stops itself.
    fn among(&self, guns: &Guns, kind: TowerKind, pack: Pack) -> Matchup {
        let (drill, mut towers) = (self.drill(pack, guns.path), guns.towers.clone());
        let mut sites = guns.sites.iter().filter(|_| kind != guns.kind);
        let mut with_one_more = || {
            sites.find(|&&at| towers.put(&self.arena, Placed { kind, at }).is_ok())?;
            Some(drill.watch(&towers, guns.kind))
        };
        let Some(seen) = with_one_more() else { return Matchup { fights: true, ..Matchup::default() } };
        let alone = Matchup { fights: seen.others_fight, earns: seen.earnings, ..Matchup::default() };
        let added = seen.damage - guns.damage;
        if added < HELP[0] * guns.damage {
            return alone;
        }
        let stacking = with_one_more().map_or(0.0, |both| ((both.damage - seen.damage) / added).clamp(0.0, 1.0));
        Matchup { help: (added / guns.damage).min(HELP[1]), stacking, ..alone }
    }
}
