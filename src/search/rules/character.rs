//! What sets candidates apart: the leaning that each is bred with, and a few words on how it came out.

use super::constraints::{Constraints, WaveConstraints};
use super::timing::duration;
use crate::model::{Candidate, Enemy, Group};
use crate::sim::{EnemyKind, Lineup, Squad};

/// A seed's millions choose its leaning.
pub const SEEDS_TO_A_LEANING: u32 = 1_000_000;
/// A leaning outweighs the habits of hand-made waves, and nothing else.
const LEANING: f64 = 0.9;
/// The factors on the usual size, and the seconds, that the leanings aim for.
const FEW: f64 = 0.5;
const MANY: f64 = 1.8;
const SHORT: f64 = 8.0;
const LONG: f64 = 45.0;
/// The share of a wave's HP that is aimed for in flyers or fast enemies.
const FAVOURED_SHARE: f64 = 0.6;
/// A trait is named if it is this much above or below the other candidates', as a logarithm.
const NOTICEABLE: f64 = 0.1;
const MOST_TRAITS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Leaning {
    None,
    Few,
    /// To flyers or, where a wave has none to choose, to the fastest.
    Air,
    Many,
    Short,
    Long,
}

impl Leaning {
    const ALL: [Self; 6] = [Self::None, Self::Few, Self::Air, Self::Many, Self::Short, Self::Long];
    pub const COUNT: u32 = Self::ALL.len() as u32;

    pub fn of(seed: u32) -> Self {
        Self::ALL[(seed / SEEDS_TO_A_LEANING % Self::COUNT) as usize]
    }

    pub fn cost(self, constraints: &Constraints, wave: &WaveConstraints, lineup: &Lineup) -> f64 {
        let compiled = &constraints.stage.compiled;
        let from = |value: f64, aim: f64| libm::log(value.max(1.0) / aim).abs();
        let size = |factor: f64| from(lineup.size().into(), constraints.usual_size(wave) * factor);
        LEANING
            * match self {
                Self::None => 0.0,
                Self::Few => size(FEW),
                Self::Many => size(MANY),
                Self::Short => from(duration(compiled, &lineup.squads), SHORT),
                Self::Long => from(duration(compiled, &lineup.squads), LONG),
                Self::Air => {
                    let rank = |kind: EnemyKind| {
                        (compiled[kind].flying, (!compiled[kind].flying).then_some(compiled[kind].step))
                    };
                    let best = wave.allowed.iter().map(|&kind| rank(kind)).max();
                    let hp = |squad: &Squad| constraints.total(&[*squad], |family| family.hp);
                    let favoured = lineup.squads.iter().filter(|squad| Some(rank(squad.enemy)) == best).map(hp);
                    let share = favoured.sum::<f64>() / lineup.squads.iter().map(hp).sum::<f64>().max(1e-9);
                    (1.0 - share / FAVOURED_SHARE).max(0.0)
                }
            }
    }
}

/// Words for more and for less of each of a candidate's [`traits`].
const WORDS: [[&str; 2]; 5] = [
    ["air-heavy", "little air"],
    ["many small enemies", "few big enemies"],
    ["long", "short"],
    ["fast", "slow"],
    ["armoured", "little armour"],
];

/// For each, a few words on how it differs from the others. No two get the same unless they send the same enemies.
pub fn describe_candidates(enemies: &[Enemy], candidates: &[Candidate]) -> Vec<String> {
    let sends = Vec::from_iter(candidates.iter().map(|candidate| sent(enemies, candidate)));
    let all = Vec::from_iter(sends.iter().map(|own| traits(own)));
    let from_others = |own: f64, sum: f64| own - (sum - own) / (candidates.len() - 1).max(1) as f64;
    let mut texts = Vec::new();
    for (own, groups) in all.iter().zip(&sends) {
        let deviation = |at: usize| (from_others(own[at], all.iter().map(|other| other[at]).sum()), WORDS[at]);
        let mut marked = Vec::from_iter((0..WORDS.len()).map(deviation));
        marked.retain(|own| candidates.len() > 1 && own.0.abs() >= NOTICEABLE);
        marked.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
        let mut words =
            Vec::from_iter(marked.iter().take(MOST_TRAITS).map(|own| own.1[usize::from(own.0 < 0.0)].to_owned()));

        let count = |groups: &[(&Enemy, &Group)], enemy: &Enemy| {
            groups.iter().filter(|own| own.0.id == enemy.id).map(|own| f64::from(own.1.count)).sum::<f64>()
        };
        let surplus = |enemy| from_others(count(groups, enemy), sends.iter().map(|other| count(other, enemy)).sum());
        let mut favourites = Vec::from_iter(enemies.iter().map(|enemy| (surplus(enemy) * enemy.hp, enemy)));
        favourites.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, enemy) in favourites {
            if !words.is_empty() && !texts.contains(&words.join(", ")) {
                break;
            }
            words.push(format!("much {}", enemy.title()));
        }
        texts.push(words.join(", "));
    }
    texts
}

fn sent<'a>(enemies: &'a [Enemy], candidate: &'a Candidate) -> Vec<(&'a Enemy, &'a Group)> {
    let groups = candidate.waves.iter().flat_map(|wave| &wave.groups);
    groups.filter_map(|group| Some((enemies.iter().find(|enemy| enemy.id == group.enemy)?, group))).collect()
}

/// Shares as they are, and amounts as logarithms.
fn traits(groups: &[(&Enemy, &Group)]) -> [f64; WORDS.len()] {
    let sum = |each: &dyn Fn(&Enemy, &Group) -> f64| {
        groups.iter().map(|(enemy, group)| each(enemy, group) * f64::from(group.count)).sum::<f64>().max(1e-9)
    };
    let by_hp = |each: fn(&Enemy) -> f64| sum(&|enemy, _| each(enemy) * enemy.hp) / sum(&|enemy, _| enemy.hp);
    [
        by_hp(|enemy| enemy.flying.into()),
        libm::log(sum(&|_, _| 1.0)),
        libm::log(sum(&|enemy, group| group.spacing.unwrap_or(enemy.spacing))),
        libm::log(by_hp(|enemy| enemy.speed)),
        by_hp(|enemy| (enemy.armour > 0.0 || enemy.resist > 0.0).into()),
    ]
}
