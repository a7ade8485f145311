//! The level's rules worked out for each wave, with those that the pool cannot satisfy waived.

use crate::model::{EnemyId, Lanes, Metric, Rules, Span, limits};
use crate::player::Stage;
use crate::sim::{EnemyKind, Lineup, over_families};

/// With shape rules off, waves are still kept to this many enemies, unless their target calls for more.
const UNRULED_SIZE: f64 = 200.0;
/// A fair wave of a few tough enemies leaks nothing or is unfair, and the search cannot climb out of that.
const LEAST_FAIR_SIZE: u32 = 8;

/// One enemy with all that it splits into.
#[derive(Clone, Copy, Debug)]
pub struct Family {
    pub hp: f64,
    pub reward: f64,
    pub bodies: f64,
}

pub struct Briefs<'a> {
    pub stage: &'a Stage,
    pub waves: Vec<Brief>,
    /// By enemy kind.
    pub families: Vec<Family>,
    /// By enemy kind: the most in one wave.
    pub caps: Vec<u32>,
    /// The enemies that some wave may send, weakest first.
    pub cast: Vec<EnemyKind>,
    /// Whether every one of `cast` must appear.
    pub whole_pool: bool,
    /// How many times a wave's genes are sent: once, or once for each mirrored lane.
    pub copies: u32,
}

pub struct Brief {
    pub index: usize,
    pub target: f64,
    /// Weakest first.
    pub allowed: Vec<EnemyKind>,
    pub required: Vec<EnemyKind>,
    pub size: Span<u32>,
    pub duration: Option<Span<f64>>,
    pub max_types: usize,
}

impl<'a> Briefs<'a> {
    pub fn new(stage: &'a Stage) -> Self {
        let (arena, rules) = (&stage.arena, &stage.level.rules);
        let families = over_families(&arena.enemies, |kind, children: &[(Family, f64)]| {
            let sum = |part: fn(&Family) -> f64| children.iter().map(|(child, count)| part(child) * count).sum::<f64>();
            Family {
                hp: arena[kind].bulk,
                reward: arena[kind].reward.coins() + sum(|child| child.reward),
                bodies: 1.0 + sum(|child| child.bodies),
            }
        });
        let (mut caps, mut first_waves) = (vec![u32::MAX; families.len()], vec![1; families.len()]);
        for rule in &rules.enemies {
            let kind = arena.enemy_kind(&rule.enemy);
            (caps[kind.0], first_waves[kind.0]) = (rule.cap.unwrap_or(u32::MAX), rule.first_wave.unwrap_or(1));
        }
        let copies = if rules.lanes == Lanes::Mirrored { arena.paths.len() as u32 } else { 1 };
        let mut briefs = Self { stage, waves: Vec::new(), families, caps, cast: Vec::new(), whole_pool: false, copies };
        briefs.waves = (0..stage.level.waves.len()).map(|index| briefs.brief(index, &first_waves)).collect();
        briefs.cast = briefs.weakest_first(briefs.waves.iter().flat_map(|wave| wave.allowed.clone()).collect());
        let later_waves = briefs.waves.len().saturating_sub(1) as u64;
        let room = u64::from(rules.max_types) + later_waves * u64::from(rules.max_new_types.min(rules.max_types));
        briefs.whole_pool = rules.shape && rules.whole_pool && briefs.cast.len() as u64 <= room;
        briefs
    }

    pub fn rules(&self) -> &'a Rules {
        &self.stage.level.rules
    }

    /// The sum of one figure over all that the lineup sends.
    pub fn total(&self, lineup: &Lineup, part: fn(&Family) -> f64) -> f64 {
        lineup.squads.iter().map(|squad| part(&self.families[squad.enemy.0]) * f64::from(squad.count)).sum()
    }

    fn brief(&self, index: usize, first_waves: &[u32]) -> Brief {
        let (wave, rules) = (&self.stage.level.waves[index], self.rules());
        let kinds = |ids: &[EnemyId]| ids.iter().map(|id| self.stage.arena.enemy_kind(id)).collect::<Vec<_>>();
        let (required, banned) = (self.weakest_first(kinds(&wave.require)), kinds(&wave.ban));
        let is_free = |kind: &&EnemyKind| {
            first_waves[kind.0] as usize <= index + 1 && self.caps[kind.0] >= self.copies && !banned.contains(kind)
        };
        let allowed = self.weakest_first(self.stage.pool.iter().filter(is_free).chain(&required).copied().collect());

        let max_types = if rules.shape { (rules.max_types as usize).max(required.len()) } else { usize::MAX };
        let must_leak_fairly = self.stage.level.fair_hp().is_some() && self.stage.level.metric != Metric::Load;
        let fewest = if must_leak_fairly { LEAST_FAIR_SIZE } else { 1 };
        let unruled = Span(fewest, (wave.target * 4.0).clamp(UNRULED_SIZE, limits::WAVE_BODIES as f64) as u32);
        let Span(least, most) = wave.size.unwrap_or(if rules.shape { rules.size } else { unruled });
        let mut caps: Vec<u32> = allowed.iter().map(|kind| self.caps[kind.0]).collect();
        caps.sort_unstable_by(|a, b| b.cmp(a));
        let supply = caps.into_iter().take(max_types).fold(0, u32::saturating_add);
        let size = Span(least.min(supply), most.max(self.copies * required.len().max(1) as u32));
        let duration = wave.duration.or(rules.duration.filter(|_| rules.shape));
        Brief { index, target: wave.target, allowed, required, size, duration, max_types }
    }

    fn weakest_first(&self, mut kinds: Vec<EnemyKind>) -> Vec<EnemyKind> {
        let threat = |kind: &EnemyKind| self.families[kind.0].hp * self.stage.arena[*kind].step.tiles().sqrt();
        kinds.sort();
        kinds.dedup();
        kinds.sort_by(|a, b| threat(a).total_cmp(&threat(b)));
        kinds
    }
}
