//! The habits of hand-made levels. Unlike a rule, a habit may be broken for any good reason.

use super::constraints::{Constraints, WaveConstraints};
use super::history::{History, Role};
use super::timing::duration;
use crate::model::DelayFrom;
use crate::sim::{EnemyKind, Lineup, RoadIndex, Squad};

/// What it costs to break a habit that a designer would remark on, one that it would notice, and one that it might not.
const STRONG: f64 = 0.6;
const PLAIN: f64 = 0.3;
const SLIGHT: f64 = 0.1;
/// New types come in evenly over this share of a level's waves.
const INTRODUCING: f64 = 0.7;
/// A new type pays for each weaker one that it comes ahead of, up to so many.
const MOST_JUMPED: usize = 4;
/// An enemy pays for each wave in a row that has sent it after the first, up to so many.
const LONGEST_STREAK: u32 = 4;
/// An enemy that a wave is about has this share of its HP.
const LEADING_SHARE: f64 = 0.35;
/// A wave of far more enemies than is usual is so many times as odd as one of far fewer: for one player, and for a crowd.
const FLOOD: [f64; 2] = [1.0, 3.0];
/// A longer file of one enemy than this, or than this share of what a wave may hold, is dull.
const LONGEST_FILE: (f64, f64) = (12.0, 0.3);

/// How far the wave strays from the habits: 0 is not at all, and 1 is a lot.
pub fn oddness(constraints: &Constraints, wave: &WaveConstraints, history: &History, lineup: &Lineup) -> f64 {
    let groups = (lineup.squads.len() as u32 / constraints.copies) as f64;
    let size = f64::from(lineup.size().max(1));
    if !constraints.rules().shape || wave.kept.is_some() {
        return SLIGHT * libm::log(groups.max(1.0) * size);
    }
    let habits = Habits { constraints, wave, history, lineup, kinds: &lineup.kinds() };
    let too_large = libm::log(size / constraints.usual_size(wave));
    let flood = if too_large > 0.0 { FLOOD[usize::from(constraints.stage.level.player.is_crowd())] } else { 1.0 };
    STRONG * too_large.abs().max(flood * too_large * too_large)
        + SLIGHT * (groups - 3.0).max(0.0)
        + habits.of_its_role()
        + habits.of_rhythm()
        + habits.of_variety()
        + habits.of_debuts()
}

struct Habits<'a> {
    constraints: &'a Constraints<'a>,
    wave: &'a WaveConstraints,
    history: &'a History,
    lineup: &'a Lineup,
    kinds: &'a [EnemyKind],
}

impl Habits<'_> {
    /// A debut shows its enemy plainly, a test pairs it with another, a rest is simple, and a finale is the most.
    fn of_its_role(&self) -> f64 {
        let Self { constraints, wave, history, lineup, kinds } = *self;
        let types_from = |usual: usize| kinds.len().abs_diff(usual.min(wave.allowed.len())) as f64;
        let is_minor = |kind| (1.0 - constraints.hp_share(&lineup.squads, kind) / LEADING_SHARE).max(0.0);
        let is_named = |kind| wave.required.contains(&kind);
        match history.role(constraints, wave, lineup) {
            Role::Debut(kind) => {
                STRONG * (is_minor(kind) + f64::from(wave.is_rest && !is_named(kind)))
                    + PLAIN * f64::from(kinds.len() > 2)
            }
            Role::Test(kind) => PLAIN * (is_minor(kind) + f64::from(kinds.len() == 1)),
            Role::Opening | Role::Mix => PLAIN * f64::from(kinds.len() == 1 && wave.allowed.len() > 1),
            Role::Rest => PLAIN * f64::from(kinds.len() > 2),
            Role::Finale => {
                let hp = constraints.total(&lineup.squads, |family| family.hp) * lineup.hp_scale;
                let surprises = kinds.iter().filter(|&&kind| !history.has_seen(kind) && !is_named(kind)).count();
                PLAIN * types_from(3) + STRONG * (surprises as f64 + f64::from(hp < history.most_hp))
            }
        }
    }

    /// It builds up to its toughest enemy, breaks a long file up, and has all entered by the time that the next wave starts.
    fn of_rhythm(&self) -> f64 {
        let (constraints, squads) = (self.constraints, &self.lineup.squads);
        let hp = |squad: &Squad| constraints.families[squad.enemy.0].hp;
        let mut stretches = squads.chunk_by(|_, next| next.mix);
        let opens_at_its_height = stretches.next().is_some_and(|first| {
            let toughest = first.iter().map(hp).fold(0.0, f64::max);
            first.len() < squads.len() && squads[first.len()..].iter().all(|later| hp(later) < toughest)
        });
        let files = squads.chunk_by(|_, next| next.mix).filter(|woven| woven.len() == 1);
        let longest = files.map(|woven| woven[0].count * constraints.copies).max().unwrap_or(0);
        let dull = f64::from(longest) / LONGEST_FILE.0.max(LONGEST_FILE.1 * f64::from(self.wave.size.1));
        let level = &constraints.stage.level;
        let next = level.waves.get(self.wave.index + 1).filter(|_| level.delay_from == DelayFrom::FirstSpawn);
        let overrun =
            next.map_or(0.0, |next| duration(&constraints.stage.compiled, squads) / next.delay.max(1.0) - 1.0);
        PLAIN * f64::from(opens_at_its_height) + STRONG * (libm::log(dull.max(1.0)) + 3.0 * overrun.clamp(0.0, 2.0))
    }

    /// It is unlike the wave before, rests an enemy that keeps coming, and uses the enemies and lanes that have been used least.
    fn of_variety(&self) -> f64 {
        let Self { constraints, wave, history, lineup, kinds } = *self;
        let quietest = |roads: &mut dyn Iterator<Item = RoadIndex>| roads.map(|road| history.road_uses[road.0]).min();
        let its_lane = quietest(&mut lineup.squads.iter().map(|squad| squad.road)).unwrap_or(0);
        let lane_lead = its_lane.saturating_sub(quietest(&mut constraints.open_roads(wave)).unwrap_or(0));
        let likenesses = [
            history.has_same_types(lineup),
            history.has_same_leader(lineup, |_| 1.0),
            history.has_same_leader(lineup, |kind| constraints.families[kind.0].hp),
        ];
        let likeness = likenesses.into_iter().filter(|&is_alike| is_alike && wave.allowed.len() > 1).count();
        let staleness = kinds.iter().map(|kind| f64::from(history.kind_uses[kind.0])).sum::<f64>()
            / (kinds.len() * wave.index).max(1) as f64;
        let may_rest = |kind: &&EnemyKind| wave.allowed.len() > wave.max_types && !wave.required.contains(kind);
        let streak = kinds.iter().filter(may_rest).map(|kind| history.streaks[kind.0]).max().unwrap_or(0);
        let overstay = f64::from(streak.saturating_sub(1).min(LONGEST_STREAK));
        PLAIN * (likeness as f64 + staleness + overstay + libm::log1p(lane_lead.into()))
    }

    /// New enemies come at an even pace, the weakest first, and each comes again soon.
    fn of_debuts(&self) -> f64 {
        let Self { constraints, wave, history, kinds, .. } = *self;
        let is_known = |kind: &&EnemyKind| history.has_seen(**kind) || kinds.contains(kind);
        let (cast, known) = (constraints.cast.len() as f64, constraints.cast.iter().filter(is_known).count() as f64);
        let usually_known = (2.0 + (cast - 2.0) * constraints.through(wave) / INTRODUCING).min(cast);
        let new = kinds.iter().filter(|&&kind| !history.has_seen(kind) && !wave.required.contains(&kind));
        let weaker = new.flat_map(|kind| wave.allowed.iter().take_while(move |other| *other != kind));
        let jumped = weaker.filter(|other| !is_known(other)).count();
        let untested = history.untested.iter().filter(|kind| wave.allowed.contains(kind) && !kinds.contains(kind));
        STRONG * (((known - usually_known).abs() - 0.5).max(0.0) + untested.count() as f64)
            + STRONG * jumped.min(MOST_JUMPED) as f64
    }
}
