//! What one level's balance check says should happen to each tower's price.

use super::figures::{Balance, Branch, Family, LEAST_GOLD};
use super::finding::Fault;
use crate::sim::{Gold, TowerKind};

/// A tower whose value for gold is this many times the usual, or as far below it, is priced to give the usual.
const OUTLIER: f64 = 2.5;
/// An upgrade is priced by itself only if it is worth this many times its bases. Otherwise it would cost next to nothing.
const LEAST_STEP: f64 = 1.3;
/// A tower that earns gold is worth this share of what it earns over the whole level.
const WORTH_OF_EARNINGS: f64 = 1.0 / 3.0;
/// Families are close enough once none takes this share of the headroom with it.
const MOST_MISSED: f64 = 0.12;
/// In one round: the least and the most by which a family gets dearer, and by which one gets cheaper.
const DEARER: [f64; 2] = [1.08, 1.8];
const CHEAPER: [f64; 2] = [0.88, 0.5];
/// What good play leaves alone has a long way to go, so it gets cheaper by at least this.
const NEGLECTED: f64 = 0.75;

/// Towers, each with what to multiply its cost by.
pub type Factors = Vec<(TowerKind, f64)>;

pub fn has_a_mispriced_family(balance: &Balance) -> bool {
    balance.families.iter().any(|family| is_mispriced(balance, family))
}

fn is_mispriced(balance: &Balance, family: &Family) -> bool {
    balance.has(Fault::Dominant(family.tower)) || balance.has(Fault::Useless(family.tower))
}

/// 0 when the families are close. A finding weighs more than all else.
pub fn unevenness(balance: &Balance) -> f64 {
    let findings = balance.findings.iter().map(|finding| match finding.fault {
        Fault::Dominant(_) | Fault::Useless(_) => 10.0,
        Fault::Compulsory(_) | Fault::Unused(_) | Fault::WeakBranch(_) => 3.0,
        Fault::IdleGold(_) | Fault::DecisiveSlot(_) => 0.0,
    });
    let families = balance.families.iter().map(|family| {
        let missed = 1.0 - family.without.headroom / balance.best.headroom.max(0.01);
        5.0 * (missed - MOST_MISSED).max(0.0) + 0.3 * f64::from(family.gold.overall < LEAST_GOLD)
    });
    findings.chain(families).sum()
}

/// For the families that are dominant or useless, for those that were at `first` and are still much missed or now
/// unused, and for the branches that were weak then and still are.
pub fn mend(balance: &Balance, first: &Balance) -> Factors {
    // A price that is far out may be all that makes the other families look wrong, so it is put right alone.
    let mispriced = balance.families.iter().filter(|family| is_mispriced(balance, family));
    let far_out = Factors::from_iter(
        mispriced.flat_map(|family| outliers(balance, family.tower, balance.has(Fault::Dominant(family.tower)))),
    );
    if !far_out.is_empty() {
        return far_out;
    }
    let factors = balance.families.iter().flat_map(|family| {
        if is_mispriced(balance, family) {
            correct(balance, family)
        } else if first.has(Fault::Dominant(family.tower)) && is_much_missed(balance, family) {
            let mut factors = whole(balance, family, dearer(balance, family));
            factors.retain(|&(kind, _)| balance.stage.compiled[kind].cost != first.stage.compiled[kind].cost);
            factors
        } else if is_mispriced(first, family) && balance.has(Fault::Unused(family.tower)) {
            let mut factors = whole(balance, family, CHEAPER[0]);
            factors.retain(|&(kind, _)| balance.stage.compiled[kind].cost != first.stage.compiled[kind].cost);
            factors
        } else {
            Factors::new()
        }
    });
    // While its whole family is out of line, a branch cannot be judged.
    let is_settled = |tower| {
        let family = balance.stage.compiled.family_of(tower);
        !balance.has(Fault::Dominant(family)) && !balance.has(Fault::Useless(family))
    };
    let branches =
        weak_branches(balance).filter(|&(tower, _)| first.has(Fault::WeakBranch(tower)) && is_settled(tower));
    factors.chain(branches).collect()
}

/// Each gets cheaper, and at once as cheap as gives the value for gold of its best sibling.
fn weak_branches(balance: &Balance) -> impl Iterator<Item = (TowerKind, f64)> {
    let (compiled, matchups) = (&balance.stage.compiled, &balance.matchups);
    let cheaper = move |branch: &Branch| {
        let usual = matchups.value(|kind| balance.siblings_of(branch).any(|sibling| sibling.tower == kind));
        let fair = matchups.value_of(branch.tower) * compiled.price_with_bases(branch.tower).coins() / usual.max(1e-12);
        let factor =
            (fair - compiled.price_with_bases(branch.base).coins()) / compiled[branch.tower].cost.coins().max(1e-3);
        (branch.tower, if factor > 0.0 { factor.min(NEGLECTED) } else { CHEAPER[1] })
    };
    balance.branches.iter().filter(|branch| balance.has(Fault::WeakBranch(branch.tower))).map(cheaper)
}

/// The whole of a dominant family gets dearer, and the whole of a useless one cheaper.
fn correct(balance: &Balance, family: &Family) -> Factors {
    let (compiled, is_dominant) = (&balance.stage.compiled, balance.has(Fault::Dominant(family.tower)));
    let rivals = Vec::from_iter(compiled.families().filter(|&own| own != family.tower));
    let cheaper = balance.matchups.best_case(compiled, family.tower, &rivals).clamp(CHEAPER[1], CHEAPER[0]);
    whole(balance, family, if is_dominant { dearer(balance, family) } else { cheaper })
}

/// A wall is not, and nor is the only answer to an enemy, since no price makes up for that.
fn is_much_missed(balance: &Balance, family: &Family) -> bool {
    balance.matchups.left_to(&balance.stage.compiled, family.tower).is_empty()
        && !balance.matchups.is_mere_wall(&balance.stage.compiled, family.tower)
        && family.without.headroom < (1.0 - MOST_MISSED) * balance.best.headroom
}

/// What is missed most gets dearer and what is never bought or taken cheaper, while the best play costs as much as it did.
pub fn even_out(balance: &Balance) -> Factors {
    let factor = |family: &Family| {
        if is_much_missed(balance, family) {
            dearer(balance, family)
        } else if balance.has(Fault::Unused(family.tower)) {
            NEGLECTED
        } else if family.gold.overall < LEAST_GOLD {
            CHEAPER[0]
        } else {
            1.0
        }
    };
    let rise = 1.0 + balance.families.iter().map(|own| own.gold.overall * (factor(own).max(1.0) - 1.0)).sum::<f64>();
    balance
        .families
        .iter()
        .flat_map(|own| whole(balance, own, factor(own) / rise))
        .chain(weak_branches(balance))
        .collect()
}

fn dearer(balance: &Balance, family: &Family) -> f64 {
    (balance.best.headroom / family.without.headroom.max(0.01)).clamp(DEARER[0], DEARER[1])
}

fn whole(balance: &Balance, family: &Family, factor: f64) -> Factors {
    balance.stage.compiled.members_of(family.tower).map(|kind| (kind, factor)).collect()
}

/// Of a family's towers, those that are far too cheap, or else those that are far too dear.
fn outliers(balance: &Balance, family: TowerKind, are_too_cheap: bool) -> Factors {
    let compiled = &balance.stage.compiled;
    let Some(usual) = usual_value(balance, family) else { return Factors::new() };
    let mut towers = Vec::from_iter(compiled.members_of(family).filter(|&kind| compiled[kind].cost > Gold::ZERO));
    towers.sort_by_key(|&kind| compiled.lineage(kind).count());
    let mut factors = Factors::new();
    for kind in towers {
        let factor = |base: TowerKind| factors.iter().find(|own| own.0 == base).map_or(1.0, |own| own.1);
        let bases: f64 = compiled.lineage(kind).skip(1).map(|base| compiled[base].cost.coins() * factor(base)).sum();
        let stops = balance.matchups.value_of(kind) * compiled.price_with_bases(kind).coins();
        let fair = stops / usual + WORTH_OF_EARNINGS * compiled[kind].earns.coins() * compiled.wave_count() as f64;
        let cost = compiled[kind].cost.coins();
        let error = if are_too_cheap { fair / (bases + cost) } else { (bases + cost) / fair };
        if fair > LEAST_STEP * bases && error > OUTLIER {
            factors.push((kind, (fair - bases) / cost));
        }
    }
    factors
}

/// The value for gold of the middle one of the other families.
fn usual_value(balance: &Balance, beside: TowerKind) -> Option<f64> {
    let compiled = &balance.stage.compiled;
    let others = compiled.families().filter(|&family| family != beside);
    let values = others.map(|family| balance.matchups.value(|own| compiled.family_of(own) == family));
    let mut values = Vec::from_iter(values.filter(|&value| value > 0.0));
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}
