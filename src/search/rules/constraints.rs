//! The level's rules worked out for each wave, with those that the pool cannot satisfy waived.

use crate::model::{EnemyId, Lanes, Method, Metric, Rules, Span, limits};
use crate::player::Stage;
use crate::sim::{EnemyKind, Lineup, RoadIndex, Squad, over_families};

/// With shape rules off, waves are still kept to this many enemies, unless their target calls for more.
const UNRULED_SIZE: f64 = 200.0;
/// A fair wave of a few tough enemies leaks nothing or is unfair, and the search cannot climb out of that.
const LEAST_FAIR_SIZE: u32 = 8;
/// Where waves overlap, this many are taken to share the field at worst.
const WAVES_ON_THE_FIELD: usize = 20;
/// Where between the least and the most enemies a hand-made level's first and last waves lie, on a log scale.
const USUAL_SIZES: Span<f64> = Span(0.15, 0.85);
/// However far HP may grow, waves grow to this many times the least size.
const LEAST_GROWTH: f64 = 5.0;
/// An enemy with a higher cap than this comes in numbers, and is no boss.
const BOSS_CAP: u32 = 2;

/// One enemy with all that comes of it.
#[derive(Clone, Copy, Debug)]
pub struct Family {
    pub hp: f64,
    pub reward: f64,
    pub bodies: f64,
}

/// What the rules say of one enemy.
#[derive(Clone)]
pub struct Allowance {
    /// The most in one wave.
    pub cap: u32,
    /// Never empty.
    pub roads: Vec<RoadIndex>,
    /// Whether its roads are the designer's own choice.
    pub has_own_roads: bool,
    first_wave: u32,
    only_where_named: bool,
}

impl Allowance {
    pub fn is_boss(&self) -> bool {
        self.only_where_named || self.cap <= BOSS_CAP
    }
}

pub struct Constraints<'a> {
    pub stage: &'a Stage,
    pub waves: Vec<WaveConstraints>,
    /// By enemy kind.
    pub families: Vec<Family>,
    pub allowances: Vec<Allowance>,
    /// The enemies that some wave may send, weakest first.
    pub cast: Vec<EnemyKind>,
    /// The roads that some enemy of the cast may take.
    pub roads: Vec<RoadIndex>,
    /// Whether there are waves enough for every one of `cast` to appear, and it must.
    pub whole_pool: bool,
    /// How many times a wave's genes are sent: once, or once for each mirrored lane.
    pub copies: u32,
    most_bodies: f64,
}

#[derive(Clone)]
pub struct WaveConstraints {
    /// By enemy kind, if any path has yet to open.
    open_roads: Vec<Vec<RoadIndex>>,
    pub index: usize,
    pub target: f64,
    /// Whether the curve dips here.
    pub is_rest: bool,
    /// Weakest first.
    pub allowed: Vec<EnemyKind>,
    /// Its features and their escorts included.
    pub required: Vec<EnemyKind>,
    pub features: Vec<EnemyKind>,
    pub escorts: Vec<EnemyKind>,
    /// The designer's groups, if only their counts may change.
    pub kept: Option<Lineup>,
    pub size: Span<u32>,
    /// The least size that it keeps to if its target allows. Only a default is above the least of `size`.
    pub usual_least: u32,
    pub duration: Option<Span<f64>>,
    pub max_types: usize,
}

impl<'a> Constraints<'a> {
    pub fn new(stage: &'a Stage) -> Self {
        let (compiled, level) = (&stage.compiled, &stage.level);
        let families = over_families(&compiled.enemies, |kind, children: &[(Family, f64)]| {
            let sum = |part: fn(&Family) -> f64| children.iter().map(|(child, count)| part(child) * count).sum::<f64>();
            Family {
                hp: compiled[kind].bulk,
                reward: compiled[kind].reward.coins() + sum(|child| child.reward),
                bodies: 1.0 + sum(|child| child.bodies),
            }
        });
        let sharing = if level.waves_overlap() { level.waves.len().min(WAVES_ON_THE_FIELD) } else { 1 };
        let mut own = Self {
            stage,
            waves: Vec::new(),
            families,
            allowances: allowances(stage),
            cast: Vec::new(),
            roads: Vec::new(),
            whole_pool: false,
            copies: if level.rules.lanes == Lanes::Mirrored { compiled.paths.len() as u32 } else { 1 },
            most_bodies: limits::WAVE_BODIES.min(limits::FIELD_BODIES / sharing as u64) as f64,
        };
        let pool = main_enemies(stage);
        own.waves = (0..level.waves.len()).map(|index| own.for_wave(index, &pool)).collect();
        own.cast = own.weakest_first(own.waves.iter().flat_map(|wave| wave.allowed.clone()).collect());
        let is_used = |road: &RoadIndex| own.cast.iter().any(|kind| own.allowances[kind.0].roads.contains(road));
        own.roads = (0..compiled.paths.len()).map(RoadIndex).filter(is_used).collect();
        let rules = &level.rules;
        let later_waves = own.waves.len().saturating_sub(1) as u64;
        let room = u64::from(rules.max_types) + later_waves * u64::from(rules.max_new_types.min(rules.max_types));
        own.whole_pool = rules.shape && rules.whole_pool && own.cast.len() as u64 <= room;
        own
    }

    pub fn rules(&self) -> &'a Rules {
        &self.stage.level.rules
    }

    /// Those that this enemy may take in that wave. There is always one.
    pub fn roads_in<'w>(&'w self, wave: &'w WaveConstraints, enemy: EnemyKind) -> &'w [RoadIndex] {
        wave.open_roads.get(enemy.0).unwrap_or(&self.allowances[enemy.0].roads)
    }

    /// The roads of the cast that are open in that wave.
    pub fn open_roads(&self, wave: &WaveConstraints) -> impl Iterator<Item = RoadIndex> {
        self.roads.iter().copied().filter(|road| self.stage.level.map.paths[road.0].is_open_in(wave.index))
    }

    /// The sum of one figure over all that these groups send.
    pub fn total(&self, squads: &[Squad], part: fn(&Family) -> f64) -> f64 {
        squads.iter().map(|squad| part(&self.families[squad.enemy.0]) * f64::from(squad.count)).sum()
    }

    /// What they pay if all are killed.
    pub fn bounty(&self, squads: &[Squad]) -> f64 {
        self.total(squads, |family| family.reward)
    }

    /// The share of these groups' HP that is this enemy's.
    pub fn hp_share(&self, squads: &[Squad], enemy: EnemyKind) -> f64 {
        let count: u32 = squads.iter().filter(|squad| squad.enemy == enemy).map(|squad| squad.count).sum();
        f64::from(count) * self.families[enemy.0].hp / self.total(squads, |family| family.hp)
    }

    /// From 0 for the first wave to 1 for the last.
    pub fn through(&self, wave: &WaveConstraints) -> f64 {
        wave.index as f64 / (self.waves.len() - 1).max(1) as f64
    }

    /// How many enemies a hand-made wave would have there.
    pub fn usual_size(&self, wave: &WaveConstraints) -> f64 {
        let (least, most) = (f64::from(wave.usual_least.max(1)), f64::from(wave.size.1));
        // What HP can grow by, the size need not.
        let by_hp = self.rules().hp_scale.map_or(1.0, |Span(low, high)| high / low);
        let most = (most / by_hp).max(most.min(LEAST_GROWTH * least));
        least * libm::pow(most / least, USUAL_SIZES.0 + (USUAL_SIZES.1 - USUAL_SIZES.0) * self.through(wave))
    }

    /// The least HP scale that is usual there. By the last wave it has grown halfway, as a ratio, to the most allowed.
    pub fn usual_hp(&self, wave: &WaveConstraints) -> f64 {
        self.rules().hp_scale.map_or(0.0, |Span(least, most)| {
            let first = least.max(1.0).min(most);
            first * libm::pow(most / first, self.through(wave) / 2.0)
        })
    }

    /// Takes enemies out of groups that are sent so many times over, until a project may hold them.
    pub fn keep_within_limits(&self, squads: &mut Vec<Squad>, copies: u32) {
        let compiled = &self.stage.compiled;
        let seconds = |squad: &Squad| squad.gap(compiled).seconds() * f64::from(squad.count);
        let bodies = |squad: &Squad| self.total(&[*squad], |family| family.bodies) * f64::from(copies);
        while let Some(first) = squads.first().filter(|first| squads.len() > 1 || first.count > 1) {
            let latest_start = squads.iter().filter_map(|squad| squad.start).max().unwrap_or_default().seconds();
            let length = latest_start + squads.iter().map(seconds).sum::<f64>() - first.gap(compiled).seconds();
            let by_bodies = squads.iter().map(bodies).sum::<f64>() / self.most_bodies;
            let by_length = length / limits::WAVE_SECONDS;
            if by_bodies.max(by_length) <= 1.0 {
                return;
            }
            let weight = |squad: &Squad| if by_bodies > by_length { bodies(squad) } else { seconds(squad) };
            let heaviest = squads.iter_mut().max_by(|a, b| weight(a).total_cmp(&weight(b))).expect("there is a first");
            let shrunk = (f64::from(heaviest.count) / by_bodies.max(by_length)).ceil() as u32;
            heaviest.count = shrunk.min(heaviest.count - 1);
            squads.retain(|squad| squad.count > 0);
        }
    }

    /// The spacings that the search may give this enemy, if it sets any. A swarm is not spread out to reach them, since
    /// it would walk in file.
    pub fn spacing(&self, enemy: EnemyKind) -> Option<Span<f64>> {
        let (span, stats) = (self.rules().spacing?, &self.stage.compiled[enemy]);
        let own = stats.spacing.seconds();
        Some(if stats.swarm.is_some() && own < span.0 && !self.rules().one_gap { Span(own, own) } else { span })
    }

    /// The most of this enemy alone that a wave may hold, by its cap and by the limits.
    pub fn supply(&self, enemy: EnemyKind) -> u32 {
        let gap = self.spacing(enemy).map_or(self.stage.compiled[enemy].spacing.seconds(), |span| span.0);
        let by_length = (limits::WAVE_SECONDS / gap + 1.0).floor() * f64::from(self.copies);
        self.allowances[enemy.0].cap.min(by_length.min(self.most_bodies / self.families[enemy.0].bodies) as u32)
    }

    fn for_wave(&self, index: usize, pool: &[EnemyKind]) -> WaveConstraints {
        let (level, rules) = (&self.stage.level, self.rules());
        let wave = &level.waves[index];
        let kinds = |ids: &mut dyn Iterator<Item = &EnemyId>| {
            self.weakest_first(ids.map(|id| self.stage.compiled.enemy_kind(id)).collect())
        };
        let required = kinds(&mut level.named_in(index));
        let features = kinds(&mut level.features(index));
        let mut escorts = kinds(&mut wave.escort.iter());
        escorts.retain(|kind| !features.is_empty() && !features.contains(kind));
        let kept = Some(Lineup::of(&self.stage.compiled, wave)).filter(|own| wave.keep_groups && own.size() > 0);

        let banned = kinds(&mut wave.ban.iter());
        let is_open = |road: &RoadIndex| level.map.paths[road.0].is_open_in(index);
        let is_free = |kind: &EnemyKind| {
            let Allowance { first_wave, only_where_named, .. } = self.allowances[kind.0];
            let is_due = first_wave as usize <= index + 1 && !only_where_named;
            let has_a_road = self.allowances[kind.0].roads.iter().any(is_open);
            is_due && has_a_road && self.supply(*kind) >= self.copies && !banned.contains(kind)
        };
        let offered = if wave.only.is_empty() { pool.to_vec() } else { kinds(&mut wave.only.iter()) };
        let free = offered.into_iter().filter(is_free).chain(required.iter().copied());
        let allowed = self.weakest_first(kept.as_ref().map_or_else(|| free.collect(), Lineup::kinds));

        let is_shaped = rules.shape && kept.is_none();
        let max_types = if is_shaped { (rules.max_types as usize).max(required.len()) } else { usize::MAX };
        let must_leak_fairly = level.fair_hp().is_some() && level.metric != Metric::Load && kept.is_none();
        let target = level.target(index);
        let most_unruled = (target * 4.0).clamp(UNRULED_SIZE, limits::WAVE_BODIES as f64) as u32;
        let mut usual = Span(if must_leak_fairly { LEAST_FAIR_SIZE } else { 1 }, most_unruled);
        if let Some(kept) = &kept {
            usual.1 = usual.1.max(rules.size.1).max(2 * kept.size());
        } else if is_shaped {
            usual = rules.size;
        }
        // A boss may come alone.
        if !features.is_empty() && allowed == features {
            usual.0 = 1;
        }
        let Span(least, most) = wave.size.unwrap_or(usual);
        let mut caps = Vec::from_iter(allowed.iter().map(|kind| self.allowances[kind.0].cap));
        caps.sort_unstable_by(|a, b| b.cmp(a));
        let by_caps = caps.into_iter().take(max_types).fold(0, u32::saturating_add);
        let is_limited = |kind: &EnemyKind| self.supply(*kind) < self.allowances[kind.0].cap.min(least);
        let by_limits = allowed.iter().map(|kind| if is_limited(kind) { self.supply(*kind) } else { least }).max();
        let usual_least = least.min(by_caps).min(by_limits.unwrap_or(0));
        let gives_way =
            level.metric == Metric::Load && is_shaped && wave.size.is_none() && rules.size == Rules::default().size;
        let least = if gives_way { 1 } else { usual_least }.min(usual_least);
        let size = Span(least, most.max(self.copies * required.len().max(1) as u32));
        let duration = wave.duration.or(rules.duration.filter(|_| is_shaped));
        let open_of = |allowance: &Allowance| match Vec::from_iter(allowance.roads.iter().copied().filter(is_open)) {
            open if open.is_empty() => allowance.roads.clone(),
            open => open,
        };
        let is_any_closed = level.map.paths.iter().any(|path| !path.is_open_in(index));
        WaveConstraints {
            index,
            open_roads: self.allowances.iter().take_while(|_| is_any_closed).map(open_of).collect(),
            target,
            is_rest: level.is_rest(index),
            allowed,
            required,
            features,
            escorts,
            kept,
            size,
            usual_least,
            duration,
            max_types,
        }
    }

    fn weakest_first(&self, mut kinds: Vec<EnemyKind>) -> Vec<EnemyKind> {
        let threat = |kind: &EnemyKind| self.families[kind.0].hp * self.stage.compiled[*kind].step.tiles().sqrt();
        kinds.sort();
        kinds.dedup();
        kinds.sort_by(|a, b| threat(a).total_cmp(&threat(b)));
        kinds
    }
}

fn allowances(stage: &Stage) -> Vec<Allowance> {
    let (compiled, rules) = (&stage.compiled, &stage.level.rules);
    let first = compiled.paths.iter().position(|path| path.is_open_in(0)).unwrap_or(0);
    let roads = if rules.lanes == Lanes::First { first..first + 1 } else { 0..compiled.paths.len() };
    let roads = roads.map(RoadIndex).collect();
    let usual = Allowance { cap: u32::MAX, roads, has_own_roads: false, first_wave: 1, only_where_named: false };
    let mut all = vec![usual; compiled.enemies.len()];
    for rule in &rules.enemies {
        let own = &mut all[compiled.enemy_kind(&rule.enemy).0];
        own.cap = rule.cap.unwrap_or(u32::MAX);
        own.first_wave = rule.debut.or(rule.first_wave).unwrap_or(1);
        own.only_where_named = rule.only_where_named;
        own.first_wave = if rule.difficulties.is_empty() { own.first_wave } else { u32::MAX };
        if !rule.paths.is_empty() {
            own.roads = rule.paths.iter().map(|id| compiled.road_index(Some(id))).collect();
            own.roads.sort();
            own.has_own_roads = true;
        }
    }
    all
}

/// The pool, less the children and later forms of others that the designer has not asked for by name. Where half the pool or more are
/// such children, they are the game's ordinary enemies, and stay.
fn main_enemies(stage: &Stage) -> Vec<EnemyKind> {
    let (compiled, level) = (&stage.compiled, &stage.level);
    let mut is_child = vec![false; compiled.enemies.len()];
    for (parent, enemy) in compiled.enemies.iter().enumerate() {
        // Of forms that take turns, none is the child of another.
        let children = enemy.leads_to().filter(|&child| !compiled.can_bring(child, EnemyKind(parent)));
        children.for_each(|child| is_child[child.0] = true);
    }
    level.rules.enemies.iter().for_each(|rule| is_child[compiled.enemy_kind(&rule.enemy).0] = false);
    let parents = Vec::from_iter(stage.pool.iter().copied().filter(|kind| !is_child[kind.0]));
    let has_ordinary_children = 2 * parents.len() <= stage.pool.len() && stage.pool.len() > 2;
    let keeps_all = level.enemy_pool.is_some() || level.search.method == Method::Paper || has_ordinary_children;
    if keeps_all || parents.is_empty() { stage.pool.clone() } else { parents }
}
