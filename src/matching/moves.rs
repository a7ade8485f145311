//! The changes that are worth trying, and what each must gain to be taken.

use std::collections::BTreeSet;
use std::mem::discriminant;

use super::bench::Bench;
use super::loss::Aim;
use super::sample::Sample;
use crate::model::matched::{Amount, Change, Effect, GameRule, Kind, Scope};
use crate::model::{Bounds, Project};

/// Rules that often come together, and of which one alone may bring the replays no nearer.
const PAIRS: &[(&str, &str)] = &[
    ("targets_random", "aims_early"),
    ("targets_closest", "keeps_target"),
    ("targets_oldest", "keeps_target"),
    ("wanders", "gathers"),
    ("splash_fades", "fizzles"),
    ("splash_share", "fizzles"),
    ("bursts_where_aimed", "leads_blindly"),
    ("chain_branches", "one_jump_less"),
    ("chain_factor", "chain_fades_once"),
    ("whole_damage", "min_damage"),
    ("body_radius", "blasts_need_centres"),
    ("shots_fly", "collides"),
    ("collides", "muzzle"),
    ("collides", "corpses"),
];
/// So much less must the second of a pair gain.
const AS_A_PARTNER: f64 = 1.0;
/// These may be wrong for one upgrade alone. All else holds for a whole family.
const OF_ONE_UPGRADE: [&str; 3] = ["damage", "fire_rate", "range"];
const MAIN_NUMBERS: [&str; 5] = ["damage", "fire_rate", "range", "splash", "dot"];
/// A factor nearer to 1 than this is no change.
const LEAST_FACTOR: f64 = 0.04;

/// The moves that are tried together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    Movement,
    /// What is usual, for all rows at once.
    General,
    /// The same for one enemy, or a tower with its upgrades.
    Family,
    Unusual,
    /// A number of one upgrade alone.
    Upgrade,
    /// A strength in place of what no rule explains.
    StandIn,
}

impl Tier {
    fn has(self, change: &Change) -> bool {
        let tier = match (change.rule.kind, &change.of) {
            (Kind::Movement, _) => Self::Movement,
            (Kind::Unusual, _) => Self::Unusual,
            (_, Scope::Tower(_)) => Self::Upgrade,
            (Kind::Strength, _) if self == Self::StandIn => self,
            (Kind::Usual, Scope::All) => Self::General,
            (_, Scope::All) if OF_ONE_UPGRADE.contains(&change.rule.key) || change.rule.kind == Kind::Strength => {
                Self::General
            }
            _ => Self::Family,
        };
        tier == self
    }

    pub fn aim(self) -> Aim {
        match self {
            Self::Movement => Aim::Movement,
            Self::StandIn => Aim::Leaks,
            _ => Aim::Fights,
        }
    }
}

/// One change, or a pair.
pub type Move = Vec<Change>;

fn rule(key: &str) -> GameRule {
    GameRule::named(key).expect("the rule is in the table")
}

/// The gain that these changes are worth: more for what is seldom so, and for what singles out a row.
pub fn cost(changes: &[Change]) -> f64 {
    let of_one = |change: &Change| {
        let of_kind = match change.rule.kind {
            Kind::Movement | Kind::Usual => 1.5,
            Kind::Number | Kind::Strength => 2.0,
            Kind::Unusual => 3.0,
        };
        let of_scope = match change.of {
            Scope::All => 0.0,
            Scope::Family(_) | Scope::Enemy(_) => 0.5,
            Scope::Tower(_) => 1.0,
        };
        // A number is more often a little off than far, and one upgrade's seldom is at all.
        let size = match change.rule.amount {
            Amount::Factor => libm::log(change.amount).abs(),
            Amount::Size { usual, .. } => {
                4.0 * libm::log(change.amount.abs() / (1.5 * usual[usual.len() - 1])).max(0.0)
            }
            Amount::None | Amount::OneOf(_) => 0.0,
        };
        let of_rule = if change.rule.blurs { 1.2 } else { 0.0 };
        of_kind + of_scope + of_rule + size * if matches!(change.of, Scope::Tower(_)) { 6.0 } else { 1.5 }
    };
    let has_its_first = |second: &&Change| {
        changes.iter().any(|first| first.of == second.of && PAIRS.contains(&(first.rule.key, second.rule.key)))
    };
    changes.iter().map(of_one).sum::<f64>() - AS_A_PARTNER * changes.iter().filter(has_its_first).count() as f64
}

/// The standard errors by which a change must gain, in a game that is known to differ. While much else is
/// unexplained, what is likely shows less clearly, and less is asked of it.
pub fn clarity_needed(change: &Change, is_much_unexplained: bool) -> f64 {
    let (usually, in_a_fog) = match (change.rule.kind, &change.of) {
        _ if change.stands_in => (2.5, 1.8),
        (Kind::Unusual, _) | (_, Scope::Tower(_)) => (3.5, 3.5),
        (Kind::Movement | Kind::Usual, Scope::All) => (2.3, 1.2),
        _ => (2.5, 2.0),
    };
    if is_much_unexplained { in_a_fog } else { usually }
}

/// For the rows that the sample has in it. Each number is tried so many times larger, and smaller.
pub fn all(bench: &Bench, sample: &Sample, factors: &[f64], left_out: &[Change], tier: Tier) -> Vec<Move> {
    let (project, bouts) = (bench.entered, || sample.bouts.iter().map(|&bout| &bench.bouts[bout]));
    let towers = BTreeSet::from_iter(bouts().flat_map(|bout| bout.towers.iter().map(|&kind| bench.row_of(bout, kind))));
    let towers = Vec::from_iter(towers.into_iter().map(|row| &project.towers[row]));
    let enemies = BTreeSet::from_iter(bouts().flat_map(|bout| &bout.enemies).map(|kind| &project.enemies[kind.0].id));
    let families =
        BTreeSet::from_iter(bouts().flat_map(|bout| bout.towers.iter().map(|&kind| bench.family_of(bout, kind))));
    let mut moves = Vec::new();
    for rule in GameRule::all() {
        // Where two scopes do the same in these runs, the first is kept.
        let mut scopes = Vec::from_iter(match rule.effect {
            Effect::Enemy(..) => enemies.iter().map(|&id| Scope::Enemy(id.clone())).collect(),
            Effect::Tower(..) => families.iter().map(|&id| Scope::Family(id.clone())).collect(),
            _ => Vec::new(),
        });
        scopes.insert(if is_of_the_engine(rule) { 0 } else { scopes.len() }, Scope::All);
        scopes.extend(
            towers.iter().filter(|_| OF_ONE_UPGRADE.contains(&rule.key)).map(|tower| Scope::Tower(tower.id.clone())),
        );
        let mut amounts = first_amounts(rule, factors);
        match rule.amount {
            Amount::Size { usual: &[least, most], .. } if least > 0.0 && bench.care > 1 => {
                amounts.insert(1, rounded((least + most) / 2.0));
            }
            _ => {}
        }
        for (of, &amount) in scopes.iter().flat_map(|of| amounts.iter().map(move |amount| (of, amount))) {
            let change = Change { stands_in: tier == Tier::StandIn, ..Change::new(rule, of.clone(), amount) };
            let is_left_out = |other: &Change| (other.rule, &other.of) == (rule, of) && tier != Tier::StandIn;
            if !tier.has(&change) || left_out.iter().any(is_left_out) {
                continue;
            }
            let mut listings = Vec::new();
            for tower in towers.iter().filter(|tower| change.is_for_tower(project, tower) && rule.is_targeting()) {
                listings.extend((!listings.contains(&Some(tower.targeting))).then_some(Some(tower.targeting)));
            }
            listings.extend((!rule.is_targeting()).then_some(None));
            for change in listings.into_iter().map(|listed| Change { listed, ..change.clone() }) {
                moves.push(vec![change.clone()]);
                moves.extend(partners(&change).map(|partner| vec![change.clone(), partner]));
            }
        }
    }
    moves
}

/// What often comes with this change, for the same rows.
fn partners(change: &Change) -> impl Iterator<Item = Change> {
    let rules = PAIRS.iter().filter(|pair| pair.0 == change.rule.key).map(|pair| rule(pair.1));
    // A rule of enemies cannot be for one family of towers.
    let is_for_such_rows =
        |rule: &GameRule| change.of == Scope::All || discriminant(&rule.effect) == discriminant(&change.rule.effect);
    rules.filter(is_for_such_rows).map(|rule| Change::new(rule, change.of.clone(), first_amounts(rule, &[])[0]))
}

/// Each pair of which these have the first, or either if it is of the whole project, made whole.
pub fn half_made_pairs(changes: &[Change]) -> Vec<Move> {
    let has = |key: &str| changes.iter().find(|change| change.rule.key == key);
    let firsts = PAIRS.iter().filter_map(|&(first, second)| match (has(first), has(second)) {
        (Some(first), None) => Some((first.clone(), second)),
        (None, Some(_)) if matches!(rule(first).effect, Effect::Project(_)) => {
            Some((Change::new(rule(first), Scope::All, 1.0), second))
        }
        _ => None,
    });
    let whole = |(first, second): (Change, &str)| {
        let second = partners(&first).find(|partner| partner.rule.key == second)?;
        Some(vec![second, first])
    };
    firsts.filter_map(whole).collect()
}

/// Two of a tower's main numbers, one larger than listed and one smaller.
pub fn trades(bench: &Bench, sample: &Sample, factors: &[f64]) -> Vec<Move> {
    let is_main = |change: &Change| matches!(change.of, Scope::Family(_)) && MAIN_NUMBERS.contains(&change.rule.key);
    let singles = all(bench, sample, factors, &[], Tier::Family).into_iter().flatten().filter(is_main);
    let (larger, smaller): (Vec<_>, Vec<_>) = singles.partition(|change| change.amount > 1.0);
    let pairs = larger.iter().flat_map(|one| smaller.iter().map(move |other| [one, other]));
    let pairs = pairs.filter(|[one, other]| one.of == other.of && one.rule != other.rule);
    pairs.map(|pair| pair.map(Change::clone).into()).collect()
}

/// Such a rule is seldom for only some rows.
pub fn is_of_the_engine(rule: GameRule) -> bool {
    matches!(rule.kind, Kind::Movement | Kind::Usual) && !matches!(rule.amount, Amount::Factor)
}

/// A rule of the engine that is for some rows, for all of them.
pub fn widened(change: &Change) -> Vec<Move> {
    let amounts = first_amounts(change.rule, &[]).into_iter().chain([change.amount]);
    let amounts = amounts.filter(|_| is_of_the_engine(change.rule) && change.of != Scope::All);
    amounts.map(|amount| vec![Change { of: Scope::All, amount, ..change.clone() }]).collect()
}

fn first_amounts(rule: GameRule, factors: &[f64]) -> Vec<f64> {
    match rule.amount {
        Amount::None => vec![1.0],
        Amount::Factor => factors.iter().flat_map(|&factor| [rounded(1.0 / factor), rounded(factor)]).collect(),
        Amount::Size { usual, .. } | Amount::OneOf(usual) => usual.to_vec(),
    }
}

/// To a hundredth, or to three figures.
fn rounded(amount: f64) -> f64 {
    let steps = if amount.abs() < 0.1 {
        1e3
    } else if amount.abs() < 10.0 {
        1e2
    } else {
        1e1
    };
    (amount * steps).round() / steps
}

/// The same change with its amount so many times larger, and smaller. A game may store a number's inverse, as it does
/// an interval for a rate of fire, so a factor may also be tried `as_an_inverse` of a round one.
pub fn nudged(change: &Change, steps: &[f64], as_an_inverse: bool) -> Vec<Change> {
    let by_steps = |power: f64| {
        let factors = steps.iter().flat_map(|&step| [libm::pow(step, power), libm::pow(step, -power)]);
        Vec::from_iter(factors.map(|factor| rounded(change.amount * factor)))
    };
    let mut amounts = match change.rule.amount {
        Amount::None => Vec::new(),
        Amount::Factor => (by_steps(1.0).into_iter())
            .chain(as_an_inverse.then(|| (1e4 / rounded(1.0 / change.amount)).round() / 1e4))
            .filter(|amount| (amount - 1.0).abs() > LEAST_FACTOR)
            .collect(),
        // Less hangs on these than on a factor.
        Amount::Size { .. } => by_steps(2.0),
        Amount::OneOf(all) => all.to_vec(),
    };
    amounts.retain(|&amount| amount != change.amount && change.rule.amount.bounds().refuses(amount).is_none());
    amounts.into_iter().map(|amount| Change { amount, ..change.clone() }).collect()
}

/// It takes the place of any change that sets the same thing for the same rows, or for some of them.
pub fn made(project: &Project, changes: &[Change], step: &[Change]) -> Vec<Change> {
    let is_replaced = |old: &Change| {
        step.iter().any(|new| {
            let covers = match (&new.of, &old.of) {
                (of, other) if new.stands_in => of == other,
                (Scope::All, _) => true,
                (Scope::Family(_), Scope::Tower(id)) => {
                    project.tower_index(id).is_some_and(|row| new.is_for_tower(project, &project.towers[row]))
                }
                (new, old) => new == old,
            };
            covers && new.rule.first_of_its_kind() == old.rule.first_of_its_kind() && new.listed == old.listed
        })
    };
    // A stand-in goes on from the strength that its rows have been given.
    let further = |new: &Change| {
        let old = changes.iter().find(|old| new.stands_in && (old.rule, &old.of) == (new.rule, &new.of));
        let Bounds(least, most) = new.rule.amount.bounds();
        Change {
            amount: old.map_or(new.amount, |old| rounded(old.amount * new.amount).clamp(least, most)),
            ..new.clone()
        }
    };
    changes.iter().filter(|old| !is_replaced(old)).cloned().chain(step.iter().map(further)).collect()
}
