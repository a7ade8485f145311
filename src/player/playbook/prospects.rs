//! What one more tower would add to those that stand. Enemies and roads that are poorly covered count for more.

use super::matchups::Matchups;
use super::survey::Survey;
use super::threats::Threats;
use crate::sim::{Arena, Gold, Placed, Point, RoadIndex, TowerKind, World};

/// Every threat is taken to be met by this share of the best cover, so that one which is not is not all that matters.
const CUSHION: [f64; 2] = [0.03, 0.15];
/// A helper that fights does all that it can for a gun whose range overlaps its own by this share.
const FULL_OVERLAP: f64 = 0.6;

/// How a player weighs its threats.
#[derive(Clone, Copy)]
pub struct Caution {
    /// It minds a threat by this power of how far short the towers fall.
    pub worry: f64,
    /// How dangerous it takes an enemy that it has not met to be, against the worst that it has.
    pub unmet: f64,
}

pub struct Prospects<'a> {
    arena: &'a Arena,
    pub survey: &'a Survey,
    /// By site.
    pub standing: Vec<Option<TowerKind>>,
    /// By tower kind. Those that the player does not know of are worth nothing.
    merits: Vec<Merit>,
    /// By tower kind and road: the worth of a unit of cover.
    worths: Vec<f64>,
    /// The standing towers, each with the worth of what it stops.
    guns: Vec<(Placed, f64)>,
    helpers: Vec<Placed>,
}

/// A tower's help, over all the threats.
#[derive(Clone, Copy, Default)]
struct Merit {
    help: f64,
    stacking: f64,
    fights: bool,
}

impl<'a> Prospects<'a> {
    /// `known` are the towers that the player knows of. They include those that stand.
    pub fn new(
        (matchups, survey): (&'a Matchups, &'a Survey),
        world: &World,
        earned: Gold,
        known: &[TowerKind],
        threats: &Threats,
        caution: Caution,
    ) -> Self {
        let (arena, roads) = (&matchups.arena, survey.routes().lanes);
        let mut standing = vec![None; survey.sites.len()];
        let mut reaches = Vec::with_capacity(world.towers().len() * roads);
        let mut covered = vec![0.0; arena.table_length * roads];
        for &tower in world.towers() {
            match survey.place_of(tower.at) {
                Some(site) => {
                    standing[site] = Some(tower.kind);
                    reaches.extend_from_slice(survey.cover(arena, tower.kind).at(site));
                }
                None => reaches.extend(survey.reach_of(arena, tower)),
            }
            let reach = &reaches[reaches.len() - roads..];
            covered[tower.kind.0 * roads..].iter_mut().zip(reach).for_each(|(all, reach)| *all += reach);
        }

        let mut merits = vec![Merit::default(); arena.table_length];
        let mut worths = vec![0.0; arena.table_length * roads];
        for (threat, road, weight, per_health) in weigh((matchups, survey), earned, known, &covered, threats, caution) {
            for &kind in known {
                let (matchup, merit) = (matchups.of(kind, threats.enemies[threat].pack), &mut merits[kind.0]);
                worths[kind.0 * roads + road.0] += weight * per_health * matchup.stops;
                merit.help += weight * matchup.help;
                merit.stacking += weight * matchup.help * matchup.stacking;
                merit.fights |= matchup.fights;
            }
        }
        merits.iter_mut().for_each(|merit| merit.stacking /= merit.help.max(1e-12));

        let worth = |(&tower, reach): (&Placed, &[f64])| (tower, dot(reach, &worths[tower.kind.0 * roads..]));
        let guns = world.towers().iter().zip(reaches.chunks(roads)).map(worth).filter(|gun| gun.1 > 0.0).collect();
        let helpers = world.towers().iter().copied().filter(|tower| merits[tower.kind.0].help > 0.0).collect();
        Self { arena, survey, standing, merits, worths, guns, helpers }
    }

    /// Whether it is of any use at all.
    pub fn is_useful(&self, kind: TowerKind) -> bool {
        self.helps(kind) || self.worths_of(kind).iter().any(|&worth| worth > 0.0)
    }

    pub fn helps(&self, kind: TowerKind) -> bool {
        self.merits[kind.0].help > 0.0
    }

    /// About the share by which this tower on this site, in the place of any other, makes the defence stronger.
    pub fn worth(&self, site: usize, kind: TowerKind) -> f64 {
        let tower = Placed { kind, at: self.survey.sites[site] };
        let cover = self.survey.cover(self.arena, kind);
        let stops = dot(cover.at(site), self.worths_of(kind));
        let stops = if stops > 0.0 { stops * (1.0 + self.help_for(tower)) } else { 0.0 };
        let Merit { help, stacking, fights } = self.merits[kind.0];
        if help == 0.0 {
            return stops;
        }
        let family = self.arena.family_of(kind);
        let helped = self.guns.iter().filter(|(gun, _)| gun.at != tower.at).map(|&(gun, worth)| {
            let overlap = self.overlap(tower, gun);
            let rivals = self.helpers.iter().filter(|other| {
                overlap > 0.0 && other.at != tower.at && self.arena.family_of(other.kind) == family
            });
            rivals.fold(worth * overlap, |worth, &rival| worth * (1.0 - (1.0 - stacking) * self.overlap(rival, gun)))
        });
        let presence = if fights { cover.total(site) / cover.most().max(1e-9) } else { 1.0 };
        stops + help * presence * helped.sum::<f64>()
    }

    /// The same, less the worth of what stands there.
    pub fn gain(&self, site: usize, kind: TowerKind) -> f64 {
        self.worth(site, kind) - self.standing[site].map_or(0.0, |old| self.worth(site, old))
    }

    fn worths_of(&self, kind: TowerKind) -> &[f64] {
        let roads = self.survey.routes().lanes;
        &self.worths[kind.0 * roads..][..roads]
    }

    /// The share that the standing helpers add to what a tower stops.
    fn help_for(&self, tower: Placed) -> f64 {
        self.helpers.iter().filter(|helper| helper.at != tower.at).fold(0.0, |all, &helper| {
            let Merit { help, stacking, .. } = self.merits[helper.kind.0];
            let added = help * self.overlap(helper, tower);
            f64::max(all, added) + stacking * f64::min(all, added)
        })
    }

    /// How much of its help reaches a gun, from 0 to 1.
    fn overlap(&self, helper: Placed, gun: Placed) -> f64 {
        let range = self.arena[helper.kind].range;
        if !self.merits[helper.kind.0].fights {
            return f64::from(helper.at.is_within(range, gun.at));
        }
        let apart = distance(helper.at, gun.at) / ((range + self.arena[gun.kind].range).0 as f64).max(1.0);
        ((1.0 - apart) / FULL_OVERLAP).clamp(0.0, 1.0)
    }
}

fn distance(from: Point, to: Point) -> f64 {
    (from.squared_distance(to) as f64).sqrt()
}

fn dot(these: &[f64], those: &[f64]) -> f64 {
    these.iter().zip(those).map(|(this, that)| this * that).sum()
}

/// For each threat, by its place, and road: its share of the player's worry, and the share by which one more point of
/// health stopped makes the defence against it stronger. `covered` is by tower kind and road.
fn weigh(
    (matchups, survey): (&Matchups, &Survey),
    earned: Gold,
    known: &[TowerKind],
    covered: &[f64],
    threats: &Threats,
    caution: Caution,
) -> Vec<(usize, RoadIndex, f64, f64)> {
    let (arena, routes, earned) = (&matchups.arena, survey.routes(), earned.coins().max(1.0));
    // Health is counted in what all the player's gold would stop, in the best tower against that enemy.
    let units = Vec::from_iter(threats.enemies.iter().map(|threat| {
        let values = known.iter().map(|&kind| {
            let price = arena.price_with_bases(kind).coins().max(earned / survey.sites.len().max(1) as f64 / 4.0);
            matchups.of(kind, threat.pack).stops * survey.cover(arena, kind).most() / price
        });
        earned * values.fold(0.0, f64::max)
    }));
    let needs = threats.enemies.iter().zip(&units).map(|(threat, unit)| Some((threat.health? / unit).min(1.0)));
    let worst = needs.clone().zip(&units).filter(|(_, unit)| **unit > 0.0).filter_map(|(need, _)| need).fold(0.0, f64::max);

    let mut rows = Vec::with_capacity(units.len() * routes.paths);
    for (threat, need) in needs.enumerate().filter(|(threat, _)| units[*threat] > 0.0) {
        let pack = threats.enemies[threat].pack;
        let need = if worst > 0.0 { need.map_or(caution.unmet, |need| need / worst) } else { 1.0 };
        for (path, minded) in threats.paths.iter().enumerate() {
            let road = routes.road_for(RoadIndex(path), arena[pack.enemy].flying);
            let stops = known.iter().map(|&kind| matchups.of(kind, pack).stops * covered[kind.0 * routes.lanes + road.0]);
            rows.push((threat, road, need * minded, stops.sum::<f64>() / units[threat]));
        }
    }
    let cushion = CUSHION[0] + CUSHION[1] * rows.iter().map(|row| row.3).fold(0.0, f64::max);
    for (threat, _, need, stopped) in &mut rows {
        *need = libm::pow(*need / (*stopped + cushion), caution.worry);
        *stopped = 1.0 / ((*stopped + cushion) * units[*threat]);
    }
    let all = rows.iter().map(|row| row.2).sum::<f64>().max(1e-300);
    rows.iter_mut().for_each(|row| row.2 /= all);
    rows
}
