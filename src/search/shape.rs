//! Whether waves look designed: the rules that they must keep, and the habits of hand-made levels.

use super::constraints::{Constraints, WaveConstraints};
use super::variation::difference;
use crate::model::Span;
use crate::player::Stage;
use crate::sim::{EnemyKind, Lineup, RoadIndex, Schedule, Squad};

/// A group of fewer enemies than this is a token, unless it has this share of the wave's HP.
pub const LEAST_GROUP: u32 = 3;
const WEIGHTY_SHARE: f64 = 0.2;
/// A required enemy is a token unless it has this share of the wave's HP or of its enemies.
const REQUIRED_SHARE: f64 = 0.2;
/// Waves with no more [`difference`] than this are the same to a player.
const SAME_WAVE: f64 = 0.3;

/// Oddness: for a size e times the usual, for each group past three, and for a wave of one type or each type past two.
const ODD_SIZE: f64 = 0.45;
const ODD_GROUP: f64 = 0.08;
const ONE_TYPE: f64 = 0.25;
const ODD_TYPE: f64 = 0.08;
/// For being led by the same type as the wave before, in number and in HP, and for having all the same types.
const SAME_LEADER: f64 = 0.3;
const SAME_HEAVIEST: f64 = 0.15;
const SAME_TYPES: f64 = 0.4;
/// For each type by which the level is ahead of or behind bringing them in evenly over this share of its waves.
const OFF_PACE: f64 = 0.3;
const INTRODUCING: f64 = 0.75;
/// For each weaker type that a new one jumps ahead of, up to so many.
const JUMPED: f64 = 0.08;
const MOST_JUMPED: usize = 6;
/// For each wave by which the lanes that it uses are ahead of the quietest, up to so many.
const BUSY_LANE: f64 = 0.1;
const MOST_LANE_LEAD: u32 = 5;
/// With shape rules off, a slight liking for few groups and few enemies.
const UNRULED_GROUP: f64 = 0.02;
const UNRULED_ENEMY: f64 = 0.002;
/// What oddness and a breach take from a level's score.
const ODDNESS_IN_SCORE: f64 = 0.5;
const BREACH_IN_SCORE: f64 = 2.0;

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
        use Breach::{Few, NewTypes, Repeats, SameAsBefore, Token, UnusedLane, UnusedPool};
        matches!(self, Token(_) | Few | NewTypes | Repeats | SameAsBefore | UnusedPool | UnusedLane(_))
    }

    /// Whether it goes against what the designer has said of this wave or this enemy.
    pub fn is_against_intent(self) -> bool {
        matches!(self, Self::NotAllowed(_) | Self::Cap(_) | Self::Missing(_) | Self::Path(_) | Self::Feature(_))
    }
}

/// Whether the group is too slight to notice among `all`.
pub fn is_token(constraints: &Constraints, squad: &Squad, all: &[Squad]) -> bool {
    let hp = |squads: &[Squad]| constraints.total(squads, |family| family.hp);
    squad.count < LEAST_GROUP && hp(&[*squad]) < WEIGHTY_SHARE * hp(all)
}

/// What the waves before this one have sent.
#[derive(Clone)]
pub struct History {
    /// By enemy kind.
    seen: Vec<bool>,
    /// By road: the waves that have used it.
    road_uses: Vec<u32>,
    repeats: u32,
    previous: Option<Lineup>,
}

impl History {
    pub fn new(constraints: &Constraints) -> Self {
        let road_uses = vec![0; constraints.stage.arena.paths.len()];
        Self { seen: vec![false; constraints.families.len()], road_uses, repeats: 0, previous: None }
    }

    pub fn previous(&self) -> Option<&Lineup> {
        self.previous.as_ref()
    }

    pub fn has_seen(&self, kind: EnemyKind) -> bool {
        self.seen[kind.0]
    }

    pub fn after(&self, lineup: &Lineup) -> Self {
        let mut after = Self { previous: Some(lineup.clone()), ..self.clone() };
        lineup.squads.iter().for_each(|squad| after.seen[squad.enemy.0] = true);
        for (road, uses) in after.road_uses.iter_mut().enumerate() {
            *uses += u32::from(takes(lineup, RoadIndex(road)));
        }
        after.repeats += u32::from(self.repeats_by(lineup, &|_| 1.0));
        after
    }

    /// The types that the wave might bring in, weakest first, if it is time for one.
    pub fn due(&self, constraints: &Constraints, wave: &WaveConstraints) -> Vec<EnemyKind> {
        let known = constraints.cast.iter().filter(|kind| self.seen[kind.0]).count() as f64;
        let is_time = constraints.whole_pool && self.previous.is_some() && known + 0.5 < usual_known(constraints, wave);
        let has_room = wave.required.len() < wave.max_types && wave.required.iter().all(|kind| self.seen[kind.0]);
        wave.allowed.iter().copied().filter(|kind| is_time && has_room && !self.seen[kind.0]).collect()
    }

    /// Calls `found` with each rule that the wave breaks, and by about how many times over.
    pub fn check(
        &self,
        constraints: &Constraints,
        wave: &WaveConstraints,
        (lineup, schedule): (&Lineup, &Schedule),
        later: &LaterSends,
        mut found: impl FnMut(Breach, f64),
    ) {
        let mut check = |breach, excess: f64| {
            if excess > 0.0 {
                found(breach, excess);
            }
        };
        let outside = |value: f64, Span(least, most): Span<f64>| (least - value).max(value - most) / least.max(1.0);
        let kinds = lineup.kinds();
        check(Breach::Size, outside(lineup.size().into(), Span(wave.size.0.into(), wave.size.1.into())));
        if (wave.size.0..wave.usual_least).contains(&lineup.size()) {
            check(Breach::Few, 1.0 - 0.5 * f64::from(lineup.size()) / f64::from(wave.usual_least));
        }
        check(Breach::Duration, wave.duration.map_or(0.0, |span| outside(schedule.duration().seconds(), span)));
        check(Breach::Types, kinds.len().saturating_sub(wave.max_types) as f64);
        for &kind in &kinds {
            let allowance = &constraints.allowances[kind.0];
            check(Breach::NotAllowed(kind), f64::from(!wave.allowed.contains(&kind)));
            check(Breach::Cap(kind), lineup.count_of(kind).saturating_sub(allowance.cap).into());
            let strays = |squad: &Squad| squad.enemy == kind && !allowance.roads.contains(&squad.road);
            check(Breach::Path(kind), f64::from(allowance.has_own_roads && lineup.squads.iter().any(strays)));
        }
        wave.required.iter().for_each(|&kind| check(Breach::Missing(kind), f64::from(!kinds.contains(&kind))));
        if wave.kept.is_some() {
            return;
        }
        for &kind in wave.required.iter().filter(|kind| kinds.contains(kind) && !wave.features.contains(kind)) {
            let count = f64::from(lineup.count_of(kind));
            let hp_share = count * constraints.families[kind.0].hp / constraints.total(&lineup.squads, |own| own.hp);
            check(Breach::Token(kind), 1.0 - hp_share.max(count / f64::from(lineup.size())) / REQUIRED_SHARE);
        }
        for squad in
            lineup.squads.iter().filter(|own| own.count * constraints.copies < constraints.allowances[own.enemy.0].cap)
        {
            let lane = Vec::from_iter(
                lineup.squads.iter().copied().filter(|own| constraints.copies == 1 || own.road == squad.road),
            );
            check(
                Breach::Token(squad.enemy),
                f64::from(squad.count < LEAST_GROUP && is_token(constraints, squad, &lane)),
            );
        }
        if constraints.rules().shape {
            self.check_shape(constraints, wave, (lineup, &kinds), later, check);
        }
    }

    fn check_shape(
        &self,
        constraints: &Constraints,
        wave: &WaveConstraints,
        (lineup, kinds): (&Lineup, &[EnemyKind]),
        later: &LaterSends,
        mut check: impl FnMut(Breach, f64),
    ) {
        let rules = constraints.rules();
        let alike = lineup.squads.windows(2).any(|two| (two[0].enemy, two[0].road) == (two[1].enemy, two[1].road));
        check(Breach::Neighbours, f64::from(alike && rules.distinct_neighbours));
        let unseen = |kinds: &[EnemyKind]| kinds.iter().filter(|kind| !self.seen[kind.0]).count();
        let has_choice = wave.allowed.len() > wave.required.len().max(1);
        if let Some(previous) = &self.previous {
            let most = unseen(&wave.required).max(rules.max_new_types as usize);
            check(Breach::NewTypes, unseen(kinds).saturating_sub(most) as f64);
            let is_same = has_choice && self.has_same_types(kinds) && difference(previous, lineup) <= SAME_WAVE;
            check(Breach::SameAsBefore, f64::from(is_same));
        }
        let allowance = (rules.max_repeats * (constraints.waves.len() - 1) as f64) as u32;
        let repeats = wave.allowed.len() > 1 && self.repeats >= allowance && self.repeats_by(lineup, &|_| 1.0);
        check(Breach::Repeats, repeats.into());
        if constraints.whole_pool {
            let is_left = |kind: &&EnemyKind| !(self.seen[kind.0] || later.kinds[kind.0] || kinds.contains(kind));
            let room = later.free_waves.saturating_mul(rules.max_new_types as usize);
            check(Breach::UnusedPool, constraints.cast.iter().filter(is_left).count().saturating_sub(room) as f64);
        }
        let is_left = |road: &&RoadIndex| !(self.road_uses[road.0] > 0 || later.roads[road.0] || takes(lineup, **road));
        for &road in constraints.roads.iter().filter(is_left).skip(later.free_waves) {
            check(Breach::UnusedLane(road), 1.0);
        }
    }

    /// How far the wave strays from the habits of hand-made levels: 0 is not at all, and 1 is a lot.
    pub fn oddness(&self, constraints: &Constraints, wave: &WaveConstraints, lineup: &Lineup) -> f64 {
        let (kinds, size) = (lineup.kinds(), f64::from(lineup.size().max(1)));
        let groups = (lineup.squads.len() as u32 / constraints.copies) as f64;
        if !constraints.rules().shape || wave.kept.is_some() {
            return UNRULED_GROUP * groups + UNRULED_ENEMY * size;
        }
        let mut oddness = ODD_SIZE * libm::log(size / constraints.usual_size(wave)).abs();
        oddness += ODD_GROUP * (groups - 3.0).max(0.0) + ODD_TYPE * kinds.len().saturating_sub(2) as f64;
        if wave.allowed.len() > 1 {
            oddness += ONE_TYPE * f64::from(kinds.len() == 1) + SAME_TYPES * f64::from(self.has_same_types(&kinds));
            oddness += SAME_LEADER * f64::from(self.repeats_by(lineup, &|_| 1.0));
        }
        oddness += SAME_HEAVIEST * f64::from(self.repeats_by(lineup, &|kind| constraints.families[kind.0].hp));

        let quietest = |roads: &mut dyn Iterator<Item = RoadIndex>| roads.map(|road| self.road_uses[road.0]).min();
        let own = quietest(&mut lineup.squads.iter().map(|squad| squad.road)).unwrap_or(0);
        let lead = own.saturating_sub(quietest(&mut constraints.roads.iter().copied()).unwrap_or(0));
        oddness += BUSY_LANE * f64::from(lead.min(MOST_LANE_LEAD));

        let is_known = |kind: &EnemyKind| self.seen[kind.0] || kinds.contains(kind);
        let known = constraints.cast.iter().filter(|kind| is_known(kind)).count() as f64;
        oddness += OFF_PACE * ((known - usual_known(constraints, wave)).abs() - 0.5).max(0.0);
        for kind in kinds.iter().filter(|kind| !self.seen[kind.0] && !wave.required.contains(kind)) {
            let weaker = wave.allowed.iter().take_while(|other| *other != kind);
            oddness += JUMPED * weaker.filter(|other| !is_known(other)).count().min(MOST_JUMPED) as f64;
        }
        oddness
    }

    fn has_same_types(&self, kinds: &[EnemyKind]) -> bool {
        self.previous.as_ref().is_some_and(|before| {
            before.squads.iter().all(|own| kinds.contains(&own.enemy))
                && kinds.iter().all(|&own| before.count_of(own) > 0)
        })
    }

    /// Whether a type that leads this wave, by count times `weight`, also led the one before.
    fn repeats_by(&self, lineup: &Lineup, weight: &dyn Fn(EnemyKind) -> f64) -> bool {
        let leads = |lineup: &Lineup, kind: EnemyKind| {
            let mass = |kind| f64::from(lineup.count_of(kind)) * weight(kind);
            let own = mass(kind);
            own > 0.0 && lineup.squads.iter().all(|other| mass(other.enemy) <= own)
        };
        let leads_both = |before| lineup.squads.iter().any(|own| leads(before, own.enemy) && leads(lineup, own.enemy));
        self.previous.as_ref().is_some_and(leads_both)
    }
}

fn takes(lineup: &Lineup, road: RoadIndex) -> bool {
    lineup.squads.iter().any(|squad| squad.road == road)
}

/// How many types a hand-made level would have shown by then. It starts with two.
fn usual_known(constraints: &Constraints, wave: &WaveConstraints) -> f64 {
    let cast = constraints.cast.len() as f64;
    (2.0 + (cast - 2.0) * constraints.through(wave) / INTRODUCING).min(cast)
}

/// What the waves after this one are sure to send.
#[derive(Clone)]
pub struct LaterSends {
    /// By enemy kind, and by road.
    kinds: Vec<bool>,
    roads: Vec<bool>,
    free_waves: usize,
}

impl LaterSends {
    /// `later` has an entry for each wave from `first` on: its lineup, if that is settled.
    pub fn new<'a>(constraints: &Constraints, first: usize, later: impl Iterator<Item = Option<&'a Lineup>>) -> Self {
        let mut own = Self::filled(constraints, false);
        for (lineup, wave) in later.zip(&constraints.waves[first..]) {
            match lineup.or(wave.kept.as_ref()) {
                Some(lineup) => {
                    for squad in &lineup.squads {
                        (own.kinds[squad.enemy.0], own.roads[squad.road.0]) = (true, true);
                    }
                }
                None => {
                    let is_open = wave.features.is_empty() && constraints.stage.level.waves[wave.index].only.is_empty();
                    own.free_waves += usize::from(is_open);
                    wave.required.iter().for_each(|kind| own.kinds[kind.0] = true);
                }
            }
        }
        own
    }

    /// With `true`, it leaves the rules for the whole pool and every lane to be judged elsewhere.
    pub fn filled(constraints: &Constraints, is_sent: bool) -> Self {
        let roads = vec![is_sent; constraints.stage.arena.paths.len()];
        Self { kinds: vec![is_sent; constraints.families.len()], roads, free_waves: 0 }
    }
}

pub struct Review {
    /// From 0 to 100.
    pub score: f64,
    /// Each with its wave, counted from 0.
    pub breaches: Vec<(usize, Breach)>,
}

/// Judges a whole level's waves. Locked waves are the designer's own, and break no rule. Nor does a token group.
pub fn review(stage: &Stage, lineups: &[Lineup]) -> Review {
    let constraints = Constraints::new(stage);
    let (mut history, mut breaches, mut oddness) = (History::new(&constraints), Vec::new(), 0.0);
    for (wave, lineup) in constraints.waves.iter().zip(lineups) {
        if !stage.level.waves[wave.index].locked && !lineup.squads.is_empty() {
            let later = LaterSends::filled(&constraints, wave.index + 1 < lineups.len());
            let sent = (lineup, &Schedule::new(&stage.arena, lineup));
            history.check(&constraints, wave, sent, &later, |breach, _| breaches.push((wave.index, breach)));
            oddness += history.oddness(&constraints, wave, lineup);
        }
        history = history.after(lineup);
    }
    breaches.retain(|own| !matches!(own.1, Breach::Token(_)));
    let counted = breaches.iter().filter(|own| own.1 != Breach::Few).count();
    let faults = (ODDNESS_IN_SCORE * oddness + BREACH_IN_SCORE * counted as f64) / lineups.len().max(1) as f64;
    Review { score: (100.0 * libm::exp(-faults)).round(), breaches }
}
