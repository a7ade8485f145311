//! The families and upgrade branches that are too strong, too weak or left alone.

use super::figures::{Balance, Branch, Family, GOOD, LEAST_GOLD, RELIED_ON};
use super::finding::{Fault, Finding, Proof};
use crate::expert::BestPlay;
use crate::sim::{Gold, TowerKind};

/// Below this share of the best play's headroom, something is missed.
const MISSED: f64 = 0.85;
/// With under this share of the headroom left, the level rests on the family that was taken away.
const LITTLE_LEFT: f64 = 0.5;
/// Multiples of the next family's value for gold: one that alone makes a family dominant, and one that bears out
/// weaker evidence of it.
const FAR_BETTER: f64 = 3.0;
const BETTER: f64 = 1.25;
/// Below this share of the others' value against every enemy, a tower that is not missed is not worth its price.
const POOR: f64 = 0.6;
const TOO_DEAR: &str = "It costs more than a player earns in the whole level";

pub fn of(balance: &Balance) -> Vec<Finding> {
    // The only one on offer has nothing to be compared with.
    let is_compared = |family: &&Family| balance.offer.families().ne([family.tower]);
    let families = Vec::from_iter(balance.families.iter().filter(is_compared));
    let dominant = families.iter().filter(|family| is_dominant(balance, family));
    let dominant = Vec::from_iter(dominant.map(|family| family.tower));
    let mut findings = Vec::new();
    for family in families {
        findings.extend(dominant.contains(&family.tower).then(|| about_dominance(balance, family)));
        findings.extend(is_compulsory(balance, family).then(|| about_compulsion(balance, family)));
        findings.extend(about_neglect(balance, family, &dominant));
    }
    // Another family's fault may be why one goes unused, so those come first.
    findings.sort_by_key(|finding| matches!(finding.fault, Fault::Unused(_)));
    findings.extend(balance.branches.iter().filter_map(|branch| about_a_branch(balance, branch)));
    findings
}

fn about_dominance(balance: &Balance, family: &Family) -> Finding {
    let Family { tower, alone, without, .. } = family;
    let (name, best) = (balance.name(*tower), &balance.best);
    let (evidence, proof) = if alone.headroom >= MISSED * best.headroom || outdoes_the_rest(family) {
        let caption = format!("The best play with only {name}");
        (format!("Alone it reaches {alone}"), Proof::new(&balance.stage, caption, alone, alone.multiplier_shown()))
    } else {
        let evidence = format!(
            "It gives {:.1} times the value for gold of any other, against what it can hit",
            lead(balance, family)
        );
        (evidence, proof_without(balance, *tower, without, best.multiplier_shown()))
    };
    Finding {
        fault: Fault::Dominant(*tower),
        title: format!("{name} is dominant"),
        reason: format!(
            "{evidence}, and the best play puts {:.0}% of its gold into it. The headroom is {best} with every tower, \
             and {without} with all the others.",
            100.0 * family.gold.overall
        ),
        proof,
    }
}

fn about_compulsion(balance: &Balance, Family { tower, without, .. }: &Family) -> Finding {
    let (compiled, best) = (&balance.stage.compiled, &balance.best);
    let left =
        Vec::from_iter(balance.matchups.left_to(compiled, *tower).into_iter().map(|enemy| compiled[enemy].id.as_ref()));
    let cause = if left.is_empty() { String::new() } else { format!("No other tower hurts {}. ", left.join(" or ")) };
    Finding {
        fault: Fault::Compulsory(*tower),
        title: format!("{} is compulsory", balance.name(*tower)),
        reason: format!(
            "{cause}No play without it was found to clear the level: the headroom falls from {best} to {without}."
        ),
        proof: proof_without(balance, *tower, without, 1.0),
    }
}

/// A family that is not missed is useless if it is poor value, and otherwise unused if no good play relies on it.
fn about_neglect(balance: &Balance, family: &Family, dominant: &[TowerKind]) -> Option<Finding> {
    let Family { tower, without, .. } = family;
    let (name, best) = (balance.name(*tower), &balance.best);
    if without.headroom < GOOD * best.headroom {
        return None;
    }
    let is_unused = is_left_alone(balance, family) || !balance.offer.has(*tower);
    let (fault, title, cause) = match flaw(balance, *tower, dominant) {
        Some(flaw) => (Fault::Useless(*tower), format!("{name} is never worth buying"), flaw),
        None if is_unused => {
            let cause = match balance.offer.has(*tower) {
                true => format!(
                    "The best play puts {:.0}% of its gold into it, and a search for plays that rely on it found none as good",
                    100.0 * family.gold.overall
                ),
                false => TOO_DEAR.to_owned(),
            };
            (Fault::Unused(*tower), format!("Good play never uses {name}"), cause)
        }
        None => return None,
    };
    Some(Finding {
        fault,
        title,
        reason: format!("{cause}. The headroom is {best} with it, and {without} without it."),
        proof: proof_without(balance, *tower, without, without.multiplier_shown()),
    })
}

/// One that no good play takes, while the best takes a sibling or a sibling is far better value.
fn about_a_branch(balance: &Balance, branch: &Branch) -> Option<Finding> {
    let (compiled, offer) = (&balance.stage.compiled, &balance.offer);
    let siblings = Vec::from_iter(balance.siblings_of(branch).filter(|sibling| offer.has(sibling.tower)));
    let rank = |sibling: &Branch| (sibling.only.headroom, sibling.gold, balance.matchups.value_of(sibling.tower));
    let better = *siblings.iter().reduce(|a, b| if rank(b) > rank(a) { b } else { a })?;
    if branch.most_gold > 0.0 {
        return None;
    }
    let (name, better_name) = (balance.name(branch.tower), balance.name(better.tower));
    let rivals = Vec::from_iter(siblings.iter().map(|sibling| sibling.tower));
    let best_case = balance.matchups.best_case(compiled, branch.tower, &rivals);
    let cause = if !offer.has(branch.tower) {
        TOO_DEAR.to_owned()
    } else if best_case < POOR && !repays_its_price(balance, branch.tower) {
        format!(
            "For its price it stops at most {:.0}% of what another upgrade of {} does, against any enemy",
            100.0 * best_case,
            balance.name(branch.base)
        )
    } else if better.gold > 0.0 && branch.only.headroom < GOOD * balance.best.headroom {
        format!("The best play takes {better_name}, and no good play that was found takes {name}")
    } else {
        return None;
    };
    Some(Finding {
        fault: Fault::WeakBranch(branch.tower),
        title: format!("The upgrade to {name} is never worth taking"),
        reason: format!(
            "{cause}. The headroom is {} with only this branch, and {} with only {better_name}.",
            branch.only, better.only
        ),
        proof: proof_without(balance, branch.tower, &better.only, better.only.multiplier_shown()),
    })
}

fn proof_without(balance: &Balance, tower: TowerKind, play: &BestPlay, multiplier: f64) -> Proof {
    Proof::new(&balance.stage, format!("The best play without {}", balance.name(tower)), play, multiplier)
}

/// By all good play. Where nothing clears the level, or anything does, one play is as good as another.
fn is_left_alone(Balance { best, .. }: &Balance, family: &Family) -> bool {
    family.gold.overall < LEAST_GOLD && family.most_gold < RELIED_ON && best.headroom > 0.0 && !best.is_at_the_limit
}

/// A family's value for gold, over that of the best other.
fn advantage(balance: &Balance, family: &Family) -> f64 {
    let is_member = |kind| balance.stage.compiled.family_of(kind) == family.tower;
    balance.matchups.value(is_member) / balance.matchups.value(|kind| !is_member(kind)).max(1e-12)
}

/// The same or, if that is more, against only the enemies that it can hurt.
fn lead(balance: &Balance, family: &Family) -> f64 {
    let is_member = |kind| balance.stage.compiled.family_of(kind) == family.tower;
    advantage(balance, family).max(balance.matchups.lead_where_it_can_hit(is_member))
}

fn is_compulsory(balance: &Balance, family: &Family) -> bool {
    let (best, without) = (balance.best.headroom, family.without.headroom);
    without < if best >= 1.0 { (MISSED * best).min(1.0) } else { LITTLE_LEFT * best }
}

/// Alone, it is far better than all the others together. A helper's value for gold is then only borrowed from it.
fn outdoes_the_rest(family: &Family) -> bool {
    family.without.headroom < LITTLE_LEFT * family.alone.headroom
}

fn is_dominant(balance: &Balance, family: &Family) -> bool {
    let (best, advantage) = (balance.best.headroom, advantage(balance, family));
    let has_a_rival = balance.matchups.value(|kind| balance.stage.compiled.family_of(kind) != family.tower) > 0.0;
    let is_enough = family.without.headroom < MISSED * best && family.alone.headroom >= MISSED * best;
    // It may need a helper to do its best, and still be all that matters.
    let carries_the_rest = family.without.headroom < LITTLE_LEFT * best && !is_compulsory(balance, family);
    has_a_rival
        && (lead(balance, family) >= FAR_BETTER && family.gold.overall > 0.0
            || carries_the_rest && (advantage >= BETTER || outdoes_the_rest(family))
            || is_enough && (advantage >= BETTER || !is_compulsory(balance, family)))
}

/// Why nobody would want the family, if that is so. Beside a `dominant` one all are poor, so those are left out.
/// Where there is none, it is compared only with what good play uses.
fn flaw(balance: &Balance, family: TowerKind, dominant: &[TowerKind]) -> Option<String> {
    let compiled = &balance.stage.compiled;
    let others = || balance.offer.families().filter(|&other| other != family);
    if balance.matchups.is_mere_wall(compiled, family) {
        let is_dear = others().any(|other| compiled[other].cost <= compiled[family].cost);
        return is_dear.then(|| "As a wall it costs no less than a tower that fights".to_owned());
    }
    let is_unused = |other| balance.families.iter().any(|own| own.tower == other && is_left_alone(balance, own));
    let is_a_rival =
        |&other: &TowerKind| if dominant.is_empty() { !is_unused(other) } else { !dominant.contains(&other) };
    let rivals = Vec::from_iter(others().filter(is_a_rival));
    let best_case = balance.matchups.best_case(compiled, family, &rivals);
    (best_case < POOR && !repays_its_price(balance, family)).then(|| match best_case {
        _ if !balance.offer.has(family) => TOO_DEAR.to_owned(),
        _ if compiled.members_of(family).any(|kind| compiled[kind].earns > Gold::ZERO) => {
            "It never earns its price back".to_owned()
        }
        ..0.005 => "For its price it stops next to nothing".to_owned(),
        _ => format!(
            "For its price it stops at most {:.0}% of what another tower does, against any enemy",
            100.0 * best_case
        ),
    })
}

/// Whether the tower, or one that it leads to, earns more over the level than it costs.
fn repays_its_price(balance: &Balance, tower: TowerKind) -> bool {
    let compiled = &balance.stage.compiled;
    let mut towers = balance.offer.towers.iter().filter(|&&kind| compiled.lineage(kind).any(|base| base == tower));
    towers.any(|&kind| {
        compiled[kind].earns.coins() * compiled.wave_count() as f64 > compiled.price_with_bases(kind).coins()
    })
}
