//! The towers and sites that one search may use.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::effort::Watch;
use super::means;
use crate::player::{Halt, Stage, Step};
use crate::sim::{CompiledLevel, Gold, Point, TowerKind};

/// A level with only the towers that somebody could afford, or with fewer still.
#[derive(Clone)]
pub struct Offer {
    pub stage: Arc<Stage>,
    /// Those that can be bought, in an order that depends on no id and no row.
    pub towers: Vec<TowerKind>,
    /// The same level with swarms that walk in file, if it has any.
    pub(super) in_file: Option<Arc<Stage>>,
    pub(super) quota: Option<Quota>,
}

/// A family that every plan must rely on, for at least this share of the price of its towers.
#[derive(Clone, Copy)]
pub struct Quota {
    pub family: TowerKind,
    pub share: f64,
}

impl Offer {
    pub fn of(stage: &Arc<Stage>, watch: Watch) -> Result<Self, Halt> {
        let has_swarms = stage.script().0.iter().any(|wave| wave.has_swarm);
        let in_file = has_swarms.then(|| Arc::new(with_compiled(stage, stage.practice_level().clone())));
        let means = means::of(in_file.as_ref().unwrap_or(stage), watch)?;
        let all = Self { stage: stage.clone(), towers: in_order(&stage.compiled), in_file, quota: None };
        let is_affordable = |kind| stage.compiled.price_with_bases(kind) <= means;
        Ok(if all.towers.iter().all(|&kind| is_affordable(kind)) { all } else { all.keeping(is_affordable) })
    }

    /// A tower that goes takes its upgrades with it.
    pub fn keeping(&self, keeps: impl Fn(TowerKind) -> bool) -> Self {
        self.with_stages(|stage| {
            let mut compiled = CompiledLevel::clone(&stage.compiled);
            for kind in stage.compiled.tower_pool() {
                compiled.towers[kind.0].is_in_pool = stage.compiled.lineage(kind).all(&keeps);
            }
            with_compiled(stage, compiled)
        })
    }

    pub fn without_site(&self, site: Point) -> Self {
        self.with_stages(|stage| stage.without_site(site))
    }

    pub fn with_quota(&self, quota: Quota) -> Self {
        Self { quota: Some(quota), ..self.clone() }
    }

    /// Whether the towers that these steps leave standing meet any quota.
    pub(super) fn is_met_by(&self, steps: &[Step]) -> bool {
        let Some(Quota { family, share }) = self.quota else { return true };
        let standing = FxHashMap::from_iter(steps.iter().map(|step| (step.tower.at, step.tower.kind)));
        let (compiled, mut part, mut all) = (&self.stage.compiled, Gold::ZERO, Gold::ZERO);
        for kind in standing.into_values() {
            all.earn(compiled.price_with_bases(kind));
            if compiled.family_of(kind) == family {
                part.earn(compiled.price_with_bases(kind));
            }
        }
        part >= all.scaled(share)
    }

    pub fn has(&self, kind: TowerKind) -> bool {
        self.towers.contains(&kind)
    }

    pub fn families(&self) -> impl Iterator<Item = TowerKind> {
        self.towers.iter().copied().filter(|&kind| self.stage.compiled[kind].upgrades_from.is_none())
    }

    pub fn upgrades_of(&self, base: TowerKind) -> impl Iterator<Item = TowerKind> {
        self.towers.iter().copied().filter(move |&kind| self.stage.compiled.is_upgrade(Some(base), kind))
    }

    fn with_stages(&self, narrow: impl Fn(&Stage) -> Stage) -> Self {
        let stage = Arc::new(narrow(&self.stage));
        let in_file = self.in_file.as_deref().map(narrow).map(Arc::new);
        Self { towers: in_order(&stage.compiled), stage, in_file, quota: self.quota }
    }
}

/// Towers that are alike are told apart by their bases, and then by their upgrades.
fn in_order(compiled: &CompiledLevel) -> Vec<TowerKind> {
    let mark = |kind: TowerKind| (compiled[kind].key, compiled[kind].cost);
    let mut towers = Vec::from_iter(compiled.buyable());
    towers.sort_by_cached_key(|&kind| {
        let mut upgrades = Vec::from_iter(compiled.upgrades_of(kind).map(mark));
        upgrades.sort();
        (Vec::from_iter(compiled.lineage(kind).map(mark)), upgrades)
    });
    towers
}

/// `keeping` makes a stage that has worked nothing out yet from the compiled level that it had.
fn with_compiled(stage: &Stage, compiled: CompiledLevel) -> Stage {
    let mut changed = stage.keeping(|_| true);
    changed.compiled = compiled.into();
    changed.keeping(|_| true)
}
