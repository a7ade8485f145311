//! What one more tower would add to those that stand. Enemies and roads that are poorly covered count for more.

use std::cell::OnceCell;

use super::drill::Pack;
use super::matchups::Matchups;
use super::partners::ENABLING;
use super::survey::Survey;
use super::threats::Threats;
use crate::sim::{CompiledLevel, Distance, Gold, Placed, Point, RoadIndex, TowerKind, World};

/// So much is taken to be stopped of every threat, and this share of the most that is of any, so that one of which
/// nothing is stopped is not all that matters.
const CUSHION: [f64; 2] = [0.03, 0.15];
/// An enemy that has been met is minded at least this share as much as one that has not.
const LEAST_MINDED: f64 = 0.5;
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
    compiled: &'a CompiledLevel,
    pub survey: &'a Survey,
    /// By site.
    pub standing: Vec<Option<TowerKind>>,
    /// By tower kind. Those that the player does not know of are worth nothing.
    merits: Vec<Merit>,
    /// By tower kind and road: the worth of a unit of cover.
    worths: Vec<f64>,
    /// The standing towers, each with the worth of what it stops.
    guns: Vec<(Placed, f64)>,
    worth_of_guns: f64,
    longest_range: Distance,
    helpers: Vec<Placed>,
    /// No tower gets more help than this share.
    most_help: f64,
    /// By site.
    standing_worth: Vec<OnceCell<f64>>,
    /// By the kind of a helper, and by gun: what is left of that worth once its family's standing helpers have had theirs.
    open_to_help: Vec<OnceCell<Vec<f64>>>,
}

/// A tower's help, over all the threats.
#[derive(Clone, Copy, Default)]
struct Merit {
    help: f64,
    stacking: f64,
    fights: bool,
}

impl Merit {
    /// All the help that a gun gets, when this share of this tower's comes on top of `other`.
    fn on_top_of(self, other: f64, share: f64) -> f64 {
        f64::max(other, self.help * share) + self.stacking * f64::min(other, self.help * share)
    }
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
        let (compiled, roads) = (&matchups.compiled, survey.routes().lanes);
        let mut standing = vec![None; survey.sites.len()];
        let mut reaches = Vec::with_capacity(world.towers().len() * roads);
        let mut covered = vec![0.0; compiled.table_length * roads];
        for &tower in world.towers() {
            match survey.place_of(tower.at) {
                Some(site) => {
                    standing[site] = Some(tower.kind);
                    reaches.extend_from_slice(survey.cover(compiled, tower.kind).at(site));
                }
                None => reaches.extend(survey.reach_of(compiled, tower)),
            }
            let reach = &reaches[reaches.len() - roads..];
            covered[tower.kind.0 * roads..].iter_mut().zip(reach).for_each(|(all, reach)| *all += reach);
        }

        let mut merits = vec![Merit::default(); compiled.table_length];
        let mut worths = vec![0.0; compiled.table_length * roads];
        for Concern { pack, road, weight, per_health } in
            concerns((matchups, survey), earned, known, &covered, threats, caution)
        {
            let (support, is_enabled) = (matchups.support(pack), can_enable(matchups, known.iter().copied(), pack));
            let stops = matchups.stops(pack);
            for &kind in known {
                let (mut support, merit) = (*support(kind), &mut merits[kind.0]);
                // In a group of its own kind, a helper had that help too.
                let mut unhelped = stops(kind) / if support.fights { 1.0 + support.help } else { 1.0 };
                if is_enabled {
                    let role = matchups.role(kind, pack);
                    unhelped += role.stops / (1.0 + ENABLING);
                    support = role.enables.unwrap_or(support);
                }
                worths[kind.0 * roads + road.0] += weight * per_health * unhelped;
                merit.help += weight * support.help;
                merit.stacking += weight * support.help * support.stacking;
                merit.fights |= support.fights;
            }
        }
        merits.iter_mut().for_each(|merit| merit.stacking /= merit.help.max(1e-12));

        let worth = |(&tower, reach): (&Placed, &[f64])| (tower, dot(reach, &worths[tower.kind.0 * roads..]));
        let guns =
            Vec::from_iter(world.towers().iter().zip(reaches.chunks(roads)).map(worth).filter(|gun| gun.1 > 0.0));
        let longest_range = world.towers().iter().map(|tower| compiled[tower.kind].range).max().unwrap_or_default();
        let helpers = Vec::from_iter(world.towers().iter().copied().filter(|tower| merits[tower.kind.0].help > 0.0));
        let most_help = helpers.iter().fold(0.0, |all, helper| merits[helper.kind.0].on_top_of(all, 1.0));
        Self {
            compiled,
            survey,
            standing,
            merits,
            worths,
            worth_of_guns: guns.iter().map(|gun| gun.1).sum(),
            guns,
            longest_range,
            helpers,
            most_help,
            standing_worth: vec![OnceCell::new(); survey.sites.len()],
            open_to_help: vec![OnceCell::new(); compiled.table_length],
        }
    }

    /// Whether it is of any use at all.
    pub fn is_useful(&self, kind: TowerKind) -> bool {
        self.helps(kind) || self.is_gun(kind)
    }

    /// Whether it stops anything by itself.
    pub fn is_gun(&self, kind: TowerKind) -> bool {
        self.worths_of(kind).iter().any(|&worth| worth > 0.0)
    }

    pub fn helps(&self, kind: TowerKind) -> bool {
        self.merits[kind.0].help > 0.0
    }

    /// About the share by which this tower on this site, in the place of any other, makes the defence stronger.
    pub fn worth(&self, site: usize, kind: TowerKind) -> f64 {
        let tower = Placed { kind, at: self.survey.sites[site] };
        let stops = self.stops(site, kind);
        let stops = if stops > 0.0 { stops * (1.0 + self.help_for(tower)) } else { 0.0 };
        let Merit { help, stacking, .. } = self.merits[kind.0];
        if help == 0.0 {
            return stops;
        }
        let family = self.compiled.family_of(kind);
        let open = self.open_to_help[kind.0].get_or_init(|| {
            let rivals =
                Vec::from_iter(self.helpers.iter().filter(|other| self.compiled.family_of(other.kind) == family));
            let left =
                |gun: Placed| rivals.iter().map(move |&&rival| 1.0 - (1.0 - stacking) * self.overlap(rival, gun));
            self.guns.iter().map(|&(gun, worth)| worth * left(gun).product::<f64>()).collect()
        });
        let reach = self.compiled[kind].range + self.longest_range;
        let is_rival = self.standing[site].is_some_and(|old| self.helps(old) && self.compiled.family_of(old) == family);
        let near =
            self.guns.iter().zip(open).filter(|((gun, _), _)| tower.at.is_within(reach, gun.at) && gun.at != tower.at);
        let helped = near.map(|(&(gun, worth), &open)| {
            // In the place of one of its own family, it takes over what that one does.
            self.overlap(tower, gun) * if is_rival { (worth + open) / 2.0 } else { open }
        });
        stops + help * self.presence(site, kind) * helped.sum::<f64>()
    }

    /// The same, less the worth of what stands there.
    pub fn gain(&self, site: usize, kind: TowerKind) -> f64 {
        self.worth(site, kind) - self.standing_worth(site)
    }

    /// By site: no less than that, and far quicker to tell.
    pub fn most_gains(&self, kind: TowerKind) -> impl Fn(usize) -> f64 {
        let (cover, worths, help) =
            (self.survey.cover(self.compiled, kind), self.worths_of(kind), self.merits[kind.0].help);
        move |site| {
            let helped = if help > 0.0 { self.worth_of_guns * self.presence(site, kind) } else { 0.0 };
            dot(cover.at(site), worths) * (1.0 + self.most_help) + help * helped - self.standing_worth(site)
        }
    }

    #[inline]
    fn standing_worth(&self, site: usize) -> f64 {
        self.standing[site].map_or(0.0, |old| *self.standing_worth[site].get_or_init(|| self.worth(site, old)))
    }

    /// The share of its help that a tower can give from this site.
    #[inline]
    fn presence(&self, site: usize, kind: TowerKind) -> f64 {
        if self.merits[kind.0].fights { self.survey.cover(self.compiled, kind).share_of_most(site) } else { 1.0 }
    }

    /// The worth of what it stops with no help.
    fn stops(&self, site: usize, kind: TowerKind) -> f64 {
        dot(self.survey.cover(self.compiled, kind).at(site), self.worths_of(kind))
    }

    fn worths_of(&self, kind: TowerKind) -> &[f64] {
        let roads = self.survey.routes().lanes;
        &self.worths[kind.0 * roads..][..roads]
    }

    /// The share that the standing helpers add to what a tower stops.
    fn help_for(&self, tower: Placed) -> f64 {
        let others = self.helpers.iter().filter(|helper| helper.at != tower.at);
        others.fold(0.0, |all, &helper| self.merits[helper.kind.0].on_top_of(all, self.overlap(helper, tower)))
    }

    /// How much of its help reaches a gun, from 0 to 1.
    fn overlap(&self, helper: Placed, gun: Placed) -> f64 {
        let range = self.compiled[helper.kind].range;
        if !self.merits[helper.kind.0].fights {
            return f64::from(helper.at.is_within(range, gun.at));
        }
        let apart = distance(helper.at, gun.at) / ((range + self.compiled[gun.kind].range).0 as f64).max(1.0);
        ((1.0 - apart) / FULL_OVERLAP).clamp(0.0, 1.0)
    }
}

fn distance(from: Point, to: Point) -> f64 {
    (from.squared_distance(to) as f64).sqrt()
}

#[inline]
fn dot(these: &[f64], those: &[f64]) -> f64 {
    these.iter().zip(those).map(|(this, that)| this * that).sum()
}

#[inline(always)]
fn can_enable(matchups: &Matchups, mut kinds: impl Iterator<Item = TowerKind>, pack: Pack) -> bool {
    !matchups.partners.is_empty() && kinds.any(|kind| matchups.role(kind, pack).enables.is_some())
}

/// One enemy on one road.
struct Concern {
    pack: Pack,
    road: RoadIndex,
    /// Its share of the player's worry.
    weight: f64,
    /// The share by which one more point of health stopped makes the defence against it stronger.
    per_health: f64,
}

/// `covered` is what the standing towers cover, by tower kind and road.
fn concerns(
    (matchups, survey): (&Matchups, &Survey),
    earned: Gold,
    known: &[TowerKind],
    covered: &[f64],
    threats: &Threats,
    caution: Caution,
) -> Vec<Concern> {
    let (compiled, routes, earned) = (&matchups.compiled, survey.routes(), earned.coins().max(1.0));
    // Health is counted in what all the player's gold would stop, in the best tower against that enemy.
    let least_price = earned / survey.sites.len().max(1) as f64;
    let cover_for_gold = Vec::from_iter(known.iter().map(|&kind| {
        survey.cover(compiled, kind).most() / compiled.price_with_bases(kind).coins().max(least_price / 4.0)
    }));
    let stops_of = |pack: Pack, is_enabled: bool| {
        let alone = matchups.stops(pack);
        move |kind: TowerKind| if is_enabled { alone(kind) + matchups.role(kind, pack).stops } else { alone(kind) }
    };
    let stoppable = threats.enemies.iter().filter_map(|threat| {
        let stops = stops_of(threat.pack, can_enable(matchups, known.iter().copied(), threat.pack));
        let values = known.iter().zip(&cover_for_gold).map(|(&kind, cover)| stops(kind) * cover);
        let unit = earned * values.fold(0.0, f64::max);
        (unit > 0.0).then(|| (threat.pack, unit, threat.health.map(|health| (health / unit).min(1.0))))
    });
    let stoppable = Vec::from_iter(stoppable);
    let worst = stoppable.iter().filter_map(|&(.., need)| need).fold(0.0, f64::max);

    let mut shortfalls = Vec::with_capacity(stoppable.len() * routes.paths);
    for (pack, unit, need) in stoppable {
        let need = need.map_or(caution.unmet, |need| (need / worst).max(caution.unmet * LEAST_MINDED));
        for (path, minded) in threats.paths.iter().enumerate() {
            let road = routes.road_for(RoadIndex(path), compiled[pack.enemy].flying);
            let cover = |kind: TowerKind| covered[kind.0 * routes.lanes + road.0];
            let standing = || known.iter().copied().filter(|&kind| cover(kind) > 0.0);
            let stops = stops_of(pack, can_enable(matchups, standing(), pack));
            let stopped = standing().fold(0.0, |all, kind| all + stops(kind) * cover(kind));
            shortfalls.push((pack, road, unit, need * minded, stopped / unit));
        }
    }
    let cushion = CUSHION[0] + CUSHION[1] * shortfalls.iter().map(|&(.., stopped)| stopped).fold(0.0, f64::max);
    let mut concerns = Vec::from_iter(shortfalls.into_iter().map(|(pack, road, unit, need, stopped)| {
        let weight =
            libm::pow(need / (stopped + cushion), caution.worry) * f64::from(compiled[pack.enemy].lives.max(1)).sqrt();
        Concern { pack, road, weight, per_health: 1.0 / ((stopped + cushion) * unit) }
    }));
    let all: f64 = concerns.iter().map(|concern| concern.weight).sum();
    concerns.iter_mut().for_each(|concern| concern.weight /= all.max(f64::MIN_POSITIVE));
    concerns
}
