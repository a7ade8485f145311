//! The notes on a level: waves that miss their targets, rules that gave way, and what was left unused.

use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use super::assess::missed_clear_rate;
use super::causes::Inquiry;
use super::cheap_play::Rivals;
use crate::model::{Level, Method};
use crate::player::{Builder, Halt, Judge, LevelReport, Run, Stage, Verdict};
use crate::search::evaluator::{feature, spread_over};
use crate::search::rules::{Breach, Constraints, WaveConstraints, review};
use crate::sim::{EnemyKind, Lineup, Script};

/// Misses, and unused enemies, past this many are listed without a cause, since finding one replays the level.
const EXPLAINED: usize = 12;
/// Cheap play is reported once one tower family leads more than this share of the waves.
const CHEAP_SHARE: f64 = 0.4;

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// Counted from 0.
    pub wave: usize,
    pub concern: Concern,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Concern {
    /// The wave is off its target.
    Miss,
    /// The wave goes against what the designer has said of it, or of one of its enemies.
    Intent,
    /// Anything else about the wave.
    Wave,
    /// Another share of the crowd clears the level than should. It stands by the last wave.
    ClearRate,
    /// Anything else about the level as a whole. So does this.
    Level,
}

impl Note {
    /// Whether the level fails its check by it.
    pub fn is_a_miss(&self) -> bool {
        matches!(self.concern, Concern::Miss | Concern::ClearRate)
    }

    pub fn is_of_the_level(&self) -> bool {
        matches!(self.concern, Concern::ClearRate | Concern::Level)
    }
}

impl std::fmt::Display for Note {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.is_of_the_level() {
            f.write_str(&self.text)
        } else {
            write!(f, "wave {}: {}", self.wave + 1, self.text)
        }
    }
}

/// `report` is what `players` measured on `lineups`. The notes are in the order of the waves.
pub fn explain(
    stage: &Stage,
    judge: &dyn Judge,
    players: &[Builder],
    lineups: &[Lineup],
    report: &LevelReport,
    cancel: &AtomicBool,
) -> Result<Vec<Note>, Halt> {
    let (constraints, level, mut notes) = (&Constraints::new(stage), &stage.level, Vec::new());
    let script = &Script::new(&stage.compiled, lineups);
    let inquiry = Inquiry { constraints, judge, players, lineups, script, report };
    for (rank, (wave, result)) in report.waves.iter().enumerate().filter(|(_, result)| result.misses()).enumerate() {
        let figures = [result.measured, result.target].map(|value| level.metric.format(value));
        let mut text = format!("measures {} against a target of {}", figures[0], figures[1]);
        if rank < EXPLAINED {
            Halt::if_set(cancel)?;
            text = format!("{} (it {text})", inquiry.cause_of_miss(wave)?);
        }
        notes.push(Note { wave, concern: Concern::Miss, text });
    }
    notes.extend(doubts(level, report));
    for (wave, _) in report.waves.iter().enumerate().filter(|(_, result)| result.is_unfair()) {
        let share = level.rules.fair_hp * 100.0;
        let text = format!("unfair, since the median player would not hold it at {share:.0}% of its HP");
        notes.push(Note { wave, concern: Concern::Wave, text });
    }
    let mut of_the_level = Vec::from_iter(level.ran_out_of_budget().then(|| match level.search.budget {
        Some(budget) => format!("the search stopped at its `budget` of {budget} fights, and might do better with more"),
        None => "the search was cut short, and might do better with a large `budget` of fights".into(),
    }));
    if level.search.method == Method::Evolve {
        let (few, breaches): (Vec<_>, _) =
            review(stage, lineups).breaches.into_iter().partition(|own| own.1 == Breach::Few);
        of_the_level.extend(few.first().map(|&(wave, _)| {
            let (count, least) = (few.len(), constraints.waves[wave].usual_least);
            format!("a rule gave way in {count} of the waves: at least {least} enemies, where the target allows; more start gold makes room for more")
        }));
        for (wave, breach) in breaches.into_iter().chain(weak_features(&inquiry)?) {
            let concern = if breach.is_against_intent() { Concern::Intent } else { Concern::Wave };
            let rule = describe(constraints, &constraints.waves[wave], breach);
            notes.extend(rule.map(|rule| Note { wave, concern, text: format!("a rule gave way: {rule}") }));
        }
        for (rank, kind) in unused(constraints, lineups).into_iter().enumerate() {
            Halt::if_set(cancel)?;
            let cause = if rank < EXPLAINED { inquiry.cause_of_absence(kind)? } else { String::new() };
            of_the_level.push(format!("{} never appears{cause}", stage.compiled[kind].id));
        }
    }
    let few = (CHEAP_SHARE * lineups.len() as f64) as usize;
    if let Some((family, waves)) = Rivals::worst_leader(stage, judge, script, few, cancel)? {
        let text = format!(
            "a rule gave way: cheap play, since {} alone holds {} of the {} waves much better than a mix of towers; \
             where a search cannot change that, the tower table is the cause, so see Balance",
            stage.compiled[family].id,
            waves.len(),
            lineups.len()
        );
        notes.push(Note { wave: waves[0], concern: Concern::Wave, text });
    }
    notes.extend(clear_rate_note(level, report));
    notes.extend(of_the_level.into_iter().map(|text| Note { wave: lineups.len() - 1, concern: Concern::Level, text }));
    notes.sort_by_key(|note| note.wave);
    Ok(notes)
}

/// One for each uncertain wave.
pub(super) fn doubts(level: &Level, report: &LevelReport) -> impl Iterator<Item = Note> {
    let uncertain = report.waves.iter().enumerate().filter(|(_, result)| result.verdict == Verdict::Uncertain);
    uncertain.map(|(wave, result)| {
        let [measured, target, low, high] = [result.measured, result.target, result.interval[0], result.interval[1]]
            .map(|own| level.metric.format(own));
        let more = if report.crowd.is_some() { "a larger crowd" } else { "more plays" };
        let text = format!(
            "uncertain, since it measures {measured} against a target of {target}, but may truly be {low} to {high} even \
             after {} plays; refit it, or measure on {more}",
            result.plays
        );
        Note { wave, concern: Concern::Wave, text }
    })
}

pub(super) fn clear_rate_note(level: &Level, report: &LevelReport) -> Option<Note> {
    let miss = missed_clear_rate(level, report)?;
    let change = if miss.cleared < miss.wanted { "more lives or more gold" } else { "fewer lives or larger waves" };
    let text =
        format!("{miss}; Refit and Generate scale the curve to that, and where they cannot, the level needs {change}");
    Some(Note { wave: level.waves.len() - 1, concern: Concern::ClearRate, text })
}

/// Of a level whose waves are all there, and that should use its whole pool.
fn unused(constraints: &Constraints, lineups: &[Lineup]) -> Vec<EnemyKind> {
    let (rules, waves) = (constraints.rules(), &constraints.stage.level.waves);
    let is_searched = lineups.iter().all(|lineup| lineup.size() > 0) && waves.iter().any(|wave| !wave.locked);
    let is_unused = |kind: &EnemyKind| lineups.iter().all(|lineup| lineup.count_of(*kind) == 0);
    constraints
        .cast
        .iter()
        .copied()
        .filter(|kind| rules.shape && rules.whole_pool && is_searched && is_unused(kind))
        .collect()
}

fn weak_features(inquiry: &Inquiry) -> Result<Vec<(usize, Breach)>, Halt> {
    let Inquiry { constraints, judge, players, lineups, script, .. } = *inquiry;
    let stage = constraints.stage;
    let sent = constraints.waves.iter().flat_map(|wave| wave.features.iter().map(|&kind| (wave.index, kind)));
    let sent = Vec::from_iter(sent.filter(|&(wave, kind)| lineups[wave].count_of(kind) > 0));
    let sample = spread_over(players.len(), if sent.is_empty() { 0 } else { feature::SAMPLE });
    let by_player = sample.into_par_iter().map(|player| {
        let (player, mut run) = (&players[player], Run::new(stage, players[player].dice));
        let loads = sent.iter().map(|&(wave, kind)| {
            while run.world.wave() < wave {
                run = judge.run_after(stage, player, &run, script, None)?;
            }
            feature::loads(stage, judge, (player, &run), script, kind)
        });
        loads.collect::<Result<Vec<_>, Halt>>()
    });
    let by_player = by_player.collect::<Result<Vec<_>, _>>()?;
    let is_weak =
        |at: usize| feature::share_left(&Vec::from_iter(by_player.iter().map(|own| own[at]))) > feature::MOST_LEFT;
    Ok(sent
        .iter()
        .enumerate()
        .filter(|own| is_weak(own.0))
        .map(|(_, &(wave, kind))| (wave, Breach::Feature(kind)))
        .collect())
}

/// `None` for one that gets a note of its own, or none.
fn describe(constraints: &Constraints, wave: &WaveConstraints, breach: Breach) -> Option<String> {
    let (rules, compiled) = (constraints.rules(), &constraints.stage.compiled);
    let id = |kind: EnemyKind| &compiled[kind].id;
    Some(match breach {
        Breach::Size => format!("{} to {} enemies a wave", wave.size.0, wave.size.1),
        Breach::Duration => wave.duration.map(|span| format!("{} to {} seconds a wave", span.0, span.1))?,
        Breach::Types => format!("at most {} types a wave", wave.max_types),
        Breach::Neighbours => "no two adjacent groups alike".to_owned(),
        Breach::NotAllowed(kind) => format!("no {} in this wave", id(kind)),
        Breach::Cap(kind) => format!("at most {} of {} a wave", constraints.allowances[kind.0].cap, id(kind)),
        Breach::Missing(kind) => format!("this wave must send {}", id(kind)),
        Breach::Path(kind) => format!("{} keeps to its own paths", id(kind)),
        Breach::Feature(kind) => format!("without its feature, {}, this wave's load falls by a quarter", id(kind)),
        Breach::NewTypes => format!("at most {} new type a wave", rules.max_new_types),
        Breach::Repeats => format!("the main type repeats in at most {:.0}% of waves", rules.max_repeats * 100.0),
        Breach::SameAsBefore => "a wave differs from the one before it".to_owned(),
        Breach::UnusedLane(road) => format!("every lane is used, but no wave takes {}", compiled.path_id(road)),
        Breach::Few | Breach::Token(_) | Breach::IdleSupport | Breach::BossFirst | Breach::UnusedPool => return None,
    })
}
