//! The rules that a wave must keep.

use super::constraints::{Constraints, WaveConstraints};
use super::history::{History, LaterSends, difference, takes};
use super::timing::duration;
use crate::model::Span;
use crate::sim::{EnemyKind, Lineup, RoadIndex, Squad};

/// A group is a token unless it has so many enemies and its type this share of the wave's, or else this share of its HP.
const LEAST_GROUP: u32 = 3;
const NOTICED_SHARE: f64 = 0.15;
const WEIGHTY_SHARE: f64 = 0.2;
/// Enemies that only support others are idle beyond this share of a wave.
const MOST_SUPPORT: f64 = 0.4;
/// Waves with no more [`difference`] than this are the same to a player.
const SAME_WAVE: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    Size,
    Duration,
    Types,
    Neighbours,
    NotAllowed(EnemyKind),
    Cap(EnemyKind),
    Missing(EnemyKind),
    Path(EnemyKind),
    /// It takes fights to find.
    Feature(EnemyKind),
    Token(EnemyKind),
    /// Healers with too few others to heal.
    IdleSupport,
    BossFirst,
    /// Smaller than is usual, where the designer has set no size.
    Few,
    NewTypes,
    Repeats,
    SameAsBefore,
    UnusedPool,
    UnusedLane(RoadIndex),
}

impl Breach {
    /// Variety gives way to the curve. The curve gives way to every other rule.
    pub fn is_variety(self) -> bool {
        use Breach::{Few, NewTypes, Repeats, SameAsBefore, UnusedLane, UnusedPool};
        self.is_of_taste() || matches!(self, Few | NewTypes | Repeats | SameAsBefore | UnusedPool | UnusedLane(_))
    }

    /// Whether only the search minds it: the designer may do as much by hand.
    pub fn is_of_taste(self) -> bool {
        matches!(self, Self::Token(_) | Self::IdleSupport | Self::BossFirst)
    }

    /// Whether it goes against what the designer has said of this wave or this enemy.
    pub fn is_against_intent(self) -> bool {
        matches!(self, Self::NotAllowed(_) | Self::Cap(_) | Self::Missing(_) | Self::Path(_) | Self::Feature(_))
    }
}

/// The fewest enemies with which this group is no token among `all`, which it is one of.
pub fn least_count(constraints: &Constraints, wave: &WaveConstraints, squad: &Squad, all: &[Squad]) -> u32 {
    let (mut kin, mut others, mut others_hp) = (0, 0.0, 0.0);
    for other in all {
        if other.enemy == squad.enemy {
            kin += other.count;
        } else {
            others += f64::from(other.count);
            others_hp += f64::from(other.count) * constraints.families[other.enemy.0].hp;
        }
    }
    let is_asked_for = wave.required.contains(&squad.enemy) && !wave.features.contains(&squad.enemy);
    let beside = |rest: f64, share: f64| (rest * share / (1.0 - share) - 1e-9).ceil() as u32;
    let kin = kin - squad.count;
    let by_number = beside(others, if is_asked_for { WEIGHTY_SHARE } else { NOTICED_SHARE }).saturating_sub(kin);
    let by_hp = beside(others_hp / constraints.families[squad.enemy.0].hp + f64::from(kin), WEIGHTY_SHARE);
    by_number.max(LEAST_GROUP).min(by_hp).max(1)
}

/// Calls `found` with each rule that the wave breaks, and by about how many times over.
pub fn check(
    constraints: &Constraints,
    wave: &WaveConstraints,
    (history, later): (&History, &LaterSends),
    lineup: &Lineup,
    mut found: impl FnMut(Breach, f64),
) {
    let mut check = |breach, excess: f64| {
        if excess > 1e-9 {
            found(breach, excess);
        }
    };
    let outside = |value: f64, Span(least, most): Span<f64>| (least - value).max(value - most) / least.max(1.0);
    let (compiled, kinds, size) = (&constraints.stage.compiled, lineup.kinds(), lineup.size());
    check(Breach::Size, outside(size.into(), Span(wave.size.0.into(), wave.size.1.into())));
    if (wave.size.0..wave.usual_least).contains(&size) {
        check(Breach::Few, 1.0 - 0.5 * f64::from(size) / f64::from(wave.usual_least));
    }
    check(Breach::Duration, wave.duration.map_or(0.0, |span| outside(duration(compiled, &lineup.squads), span)));
    check(Breach::Types, kinds.len().saturating_sub(wave.max_types) as f64);
    for &kind in &kinds {
        let allowance = &constraints.allowances[kind.0];
        check(Breach::NotAllowed(kind), f64::from(!wave.allowed.contains(&kind)));
        check(Breach::Cap(kind), lineup.count_of(kind).saturating_sub(allowance.cap).into());
        let is_bound = |road: RoadIndex| allowance.has_own_roads || !compiled.paths[road.0].is_open_in(wave.index);
        let strays = |squad: &Squad| {
            squad.enemy == kind && is_bound(squad.road) && !constraints.roads_in(wave, kind).contains(&squad.road)
        };
        check(Breach::Path(kind), f64::from(lineup.squads.iter().any(strays)));
    }
    wave.required.iter().for_each(|&kind| check(Breach::Missing(kind), f64::from(!kinds.contains(&kind))));
    if wave.kept.is_none() {
        check_taste(constraints, wave, lineup, &mut check);
        if constraints.rules().shape {
            check_variety(constraints, wave, (history, later), (lineup, &kinds), check);
        }
    }
}

fn check_taste(constraints: &Constraints, wave: &WaveConstraints, lineup: &Lineup, mut check: impl FnMut(Breach, f64)) {
    let compiled = &constraints.stage.compiled;
    for lane in lineup.squads.chunk_by(|a, b| constraints.copies == 1 || a.road == b.road) {
        for squad in lane {
            let allowance = &constraints.allowances[squad.enemy.0];
            let is_all_there_may_be = allowance.is_boss() && lineup.count_of(squad.enemy) >= allowance.cap;
            let is_token = !is_all_there_may_be && squad.count < least_count(constraints, wave, squad, lane);
            check(Breach::Token(squad.enemy), is_token.into());
        }
    }
    let has_choice = |is_it: &dyn Fn(EnemyKind) -> bool| wave.allowed.iter().any(|&kind| !is_it(kind));
    let is_support = |kind: EnemyKind| compiled[kind].is_support;
    let support: u32 = lineup.squads.iter().filter(|squad| is_support(squad.enemy)).map(|squad| squad.count).sum();
    if f64::from(support) > MOST_SUPPORT * f64::from(lineup.size()) && has_choice(&is_support) {
        check(Breach::IdleSupport, 0.5 + f64::from(support) / f64::from(lineup.size()));
    }
    let is_boss = |kind: EnemyKind| constraints.allowances[kind.0].is_boss();
    let opens = lineup.squads.first().is_some_and(|first| is_boss(first.enemy));
    check(Breach::BossFirst, f64::from(opens && has_choice(&is_boss)));
}

fn check_variety(
    constraints: &Constraints,
    wave: &WaveConstraints,
    (history, later): (&History, &LaterSends),
    (lineup, kinds): (&Lineup, &[EnemyKind]),
    mut check: impl FnMut(Breach, f64),
) {
    let rules = constraints.rules();
    let alike = lineup.squads.windows(2).any(|two| (two[0].enemy, two[0].road) == (two[1].enemy, two[1].road));
    check(Breach::Neighbours, f64::from(alike && rules.distinct_neighbours));
    let unseen = |kinds: &[EnemyKind]| kinds.iter().filter(|&&kind| !history.has_seen(kind)).count();
    let has_choice = wave.allowed.len() > wave.required.len().max(1);
    if let Some(previous) = &history.previous {
        let most = unseen(&wave.required).max(rules.max_new_types as usize);
        check(Breach::NewTypes, unseen(kinds).saturating_sub(most) as f64);
        let is_same = has_choice && history.has_same_types(lineup) && difference(previous, lineup) <= SAME_WAVE;
        check(Breach::SameAsBefore, f64::from(is_same));
    }
    let allowance = (rules.max_repeats * (constraints.waves.len() - 1) as f64) as u32;
    let repeats = wave.allowed.len() > 1 && history.repeats >= allowance && history.has_same_leader(lineup, |_| 1.0);
    check(Breach::Repeats, repeats.into());
    if constraints.whole_pool {
        let is_left = |kind: &&EnemyKind| !(history.has_seen(**kind) || later.kinds[kind.0] || kinds.contains(kind));
        let room = later.free_waves.saturating_mul(rules.max_new_types as usize);
        check(Breach::UnusedPool, constraints.cast.iter().filter(is_left).count().saturating_sub(room) as f64);
    }
    let is_left = |road: &RoadIndex| !(history.road_uses[road.0] > 0 || later.roads[road.0] || takes(lineup, *road));
    for road in constraints.open_roads(wave).filter(is_left).skip(later.free_waves) {
        check(Breach::UnusedLane(road), 1.0);
    }
}
