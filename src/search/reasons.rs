//! Says why a wave misses its target or breaks a rule, and what the designer can do about it.

use std::sync::Arc;

use super::brief::{Brief, Briefs};
use super::cheap_play::Rivals;
use super::shape::{Breach, review};
use crate::model::{Level, Method, Metric};
use crate::player::{
    Builder, Halt, Judge, LevelReport, Run, Stage, Standing, Statistic, Verdict, WaveReport, grade, run_before,
};
use crate::sim::damage::MeanShot;
use crate::sim::{EnemyKind, Hp, Lineup, RoadIndex, Schedule, Script, Squad};

/// Misses past this many are listed without a cause, since finding one replays the level.
const EXPLAINED: usize = 12;
/// How many of a wave's weakest and of its strongest allowed enemies are probed.
const PROBED: usize = 12;
/// Cheap play is reported once one tower family leads more than this share of the waves.
const CHEAP_SHARE: f64 = 0.4;

#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// Counted from 0.
    pub wave: usize,
    /// Whether it is about a missed target, rather than about a rule.
    pub is_miss: bool,
    pub text: String,
}

impl std::fmt::Display for Note {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "wave {}: {}", self.wave + 1, self.text)
    }
}

/// `report` is what `players` measured on `lineups`. The notes are in the order of the waves.
pub fn explain(
    stage: &Stage,
    judge: &dyn Judge,
    players: &[Builder],
    lineups: &[Lineup],
    report: &LevelReport,
) -> Result<Vec<Note>, Halt> {
    let (briefs, level, mut notes) = (Briefs::new(stage), &stage.level, Vec::new());
    let script = Script::new(&stage.arena, lineups);
    let is_whole = level.metric != Metric::Load && (players.len() == 1 || Statistic::of(players) == Statistic::Median);
    for (rank, (wave, result)) in report.waves.iter().enumerate().filter(|(_, result)| result.misses()).enumerate() {
        let figures = [result.measured, result.target].map(|value| level.metric.format(value));
        let mut text = format!("measures {} against a target of {}", figures[0], figures[1]);
        if rank < EXPLAINED {
            let player = &players[result.witnesses[Standing::Median as usize]];
            let inquiry = Inquiry {
                briefs: &briefs,
                brief: &briefs.waves[wave],
                judge,
                player,
                script: &script,
                result,
                is_whole,
            };
            text = format!("{} (it {text})", inquiry.cause(&lineups[wave])?);
        }
        notes.push(Note { wave, is_miss: true, text });
    }
    notes.extend(doubts(level, report));
    for (wave, _) in report.waves.iter().enumerate().filter(|(_, result)| result.is_unfair()) {
        let text = format!(
            "unfair, since the median player would not hold it at {:.0}% of its HP",
            level.rules.fair_hp * 100.0
        );
        notes.push(Note { wave, is_miss: false, text });
    }
    if level.search.method == Method::Evolve {
        for (wave, breach) in review(stage, lineups).breaches {
            notes.push(Note { wave, is_miss: false, text: describe(&briefs, &briefs.waves[wave], breach) });
        }
    }
    let leader = Rivals::worst_leader(stage, judge, &script)?;
    if let Some((family, waves)) = leader.filter(|own| own.1.len() as f64 > CHEAP_SHARE * lineups.len() as f64) {
        let text = format!(
            "a rule gave way: cheap play, since {} alone holds {} of the {} waves much better than a mix of towers; \
             where a search cannot change that, the tower table is the cause, so see Balance",
            stage.arena[family].id,
            waves.len(),
            lineups.len()
        );
        notes.push(Note { wave: waves[0], is_miss: false, text });
    }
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
            "uncertain, since it measures {measured} against a target of {target}, but may truly be {low} to {high}; \
             {more} would tell"
        );
        Note { wave, is_miss: false, text }
    })
}

fn describe(briefs: &Briefs, brief: &Brief, breach: Breach) -> String {
    let (rules, id) = (briefs.rules(), |kind: EnemyKind| &briefs.stage.arena[kind].id);
    let rule = match breach {
        Breach::Size => format!("{} to {} enemies a wave", brief.size.0, brief.size.1),
        Breach::Duration => {
            brief.duration.map_or(String::new(), |span| format!("{} to {} seconds a wave", span.0, span.1))
        }
        Breach::Types => format!("at most {} types a wave", brief.max_types),
        Breach::Neighbours => "no two adjacent groups alike".to_owned(),
        Breach::NotAllowed(kind) => format!("no {} in this wave", id(kind)),
        Breach::Cap(kind) => format!("at most {} of {} a wave", briefs.caps[kind.0], id(kind)),
        Breach::Missing(kind) => format!("this wave must send {}", id(kind)),
        Breach::Limits => "the most enemies and seconds that a wave may hold".to_owned(),
        Breach::NewTypes => format!("at most {} new type a wave", rules.max_new_types),
        Breach::Repeats => format!("the main type repeats in at most {:.0}% of waves", rules.max_repeats * 100.0),
        Breach::UnusedPool => "every enemy of the pool appears".to_owned(),
    };
    format!("a rule gave way: {rule}")
}

/// One missed wave, and the median player for it.
struct Inquiry<'a> {
    briefs: &'a Briefs<'a>,
    brief: &'a Brief,
    judge: &'a dyn Judge,
    player: &'a Builder,
    script: &'a Script,
    result: &'a WaveReport,
    /// Whether its figure can only be a whole number.
    is_whole: bool,
}

impl Inquiry<'_> {
    fn cause(&self, lineup: &Lineup) -> Result<String, Halt> {
        let (stage, target) = (self.briefs.stage, self.result.target);
        let level = &stage.level;
        let plain = if level.waves[self.brief.index].locked {
            "it is locked, so edit its groups or unlock it"
        } else if self.brief.allowed.is_empty() {
            "no enemy is allowed in it, so widen the pool or lift a ban, a cap or a first wave"
        } else if lineup.squads.is_empty() {
            "it has no enemies yet, so generate or add groups"
        } else if self.is_whole && (target - target.round()).abs() > level.tolerance() {
            "results are whole numbers, so round the target or widen the tolerance"
        } else {
            let run = run_before(stage, self.judge, self.player, self.script, self.brief.index)?;
            let found =
                if self.result.measured < target { self.too_easy(&run, lineup) } else { self.too_hard(&run, lineup) };
            let reachable = "other waves may reach the target, so search again, or let the search vary spacing or HP";
            return Ok(found?.unwrap_or_else(|| reachable.to_owned()));
        };
        Ok(plain.to_owned())
    }

    fn too_easy(&self, run: &Run, lineup: &Lineup) -> Result<Option<String>, Halt> {
        let (stage, size) = (self.briefs.stage, self.brief.size.1);
        let (level, needed) = (&stage.level, self.result.target - stage.level.tolerance());
        let probes: Vec<_> =
            self.brief.allowed.iter().rev().take(PROBED).map(|&kind| self.probe(kind, size, lineup)).collect();
        let most = self.values(&probes, run)?.into_iter().fold(self.result.measured, f64::max);
        if most >= needed {
            return self.unfairness(&probes, run);
        }

        let opening =
            run_before(stage, self.judge, self.player, &Script(self.script.0[self.brief.index..].to_vec()), 0)?;
        let since = if self.all_die_to_one_shot(run, lineup) {
            "every allowed enemy dies to one shot; allow a tougher enemy or raise the HP scale".to_owned()
        } else if level.metric != Metric::Load && most >= f64::from(size) {
            format!("a wave may hold only {size} enemies; the curve gave way to the size rule")
        } else if self.values(&probes, &opening)?.iter().any(|&value| value >= needed) {
            let (gold, towers) = (self.result.gold, run.world.towers().len());
            format!(
                "{gold:.0} gold has bought {towers} towers by now; cap the towers, lower the rewards or allow a tougher enemy"
            )
        } else {
            format!(
                "the defence beats {size} of any allowed enemy; allow tougher enemies, larger waves or closer spacing"
            )
        };
        let what = match level.metric {
            Metric::Leaks => "the most that can leak is",
            Metric::Lives => "the most lives that can be lost is",
            Metric::Load => "the highest load within reach is",
        };
        Ok(Some(format!("{what} {}, since {since}", level.metric.format(most))))
    }

    /// Whether every probe that is hard enough is also unfair.
    fn unfairness(&self, probes: &[Arc<Schedule>], run: &Run) -> Result<Option<String>, Halt> {
        let level = &self.briefs.stage.level;
        let Some(hp) = level.fair_hp() else { return Ok(None) };
        let beyond_fair = level.metric == Metric::Load && self.result.target * hp >= 1.0;
        for (probe, value) in probes.iter().zip(self.values(probes, run)?) {
            if !beyond_fair
                && value >= self.result.target
                && self.judge.play(self.briefs.stage, self.player, run, &self.script_with(probe, run))?.holds(hp)?
            {
                return Ok(None);
            }
        }
        Ok(Some(format!(
            "the curve gave way to fairness, since the median player would not hold waves this hard at {:.0}% of \
             their HP; lower the target or the fair HP",
            hp * 100.0
        )))
    }

    fn too_hard(&self, run: &Run, lineup: &Lineup) -> Result<Option<String>, Halt> {
        let (level, size) = (&self.briefs.stage.level, self.brief.size.0);
        if run.world.towers().is_empty() && !level.has_orders() {
            let room = if level.map.is_open() { "see that its builds have room, or add" } else { "add slots or" };
            return Ok(Some(format!("the player has no tower yet; {room} start gold")));
        }
        let too_hard = |value: &f64| *value > self.result.target + level.tolerance();
        for &kind in &self.brief.required {
            if self.values(&[self.probe(kind, 1, lineup)], run)?.iter().all(too_hard) {
                let id = &self.briefs.stage.arena[kind].id;
                return Ok(Some(format!("the curve gave way to the required {id}, which is too hard even alone")));
            }
        }
        let probes: Vec<_> =
            self.brief.allowed.iter().take(PROBED).map(|&kind| self.probe(kind, size, lineup)).collect();
        Ok(self.values(&probes, run)?.iter().all(too_hard).then(|| {
            format!("even {size} of any allowed enemy are too hard; allow a weaker enemy or smaller waves, or give more gold")
        }))
    }

    fn all_die_to_one_shot(&self, run: &Run, lineup: &Lineup) -> bool {
        let arena = &self.briefs.stage.arena;
        let guns: Vec<_> =
            run.world.towers().iter().map(|own| &arena[own.kind]).filter(|gun| gun.damage > Hp::ZERO).collect();
        self.brief.allowed.iter().all(|&kind| {
            let (enemy, hp) = (&arena[kind], self.briefs.families[kind.0].hp * lineup.hp_scale);
            !guns.is_empty() && guns.iter().all(|gun| MeanShot::of(gun, enemy, Hp::ZERO).hit >= hp)
        })
    }

    /// A wave of one type, like `like` in all else.
    fn probe(&self, enemy: EnemyKind, size: u32, like: &Lineup) -> Arc<Schedule> {
        let count = size.min(self.briefs.caps[enemy.0]).div_ceil(self.briefs.copies);
        let squads = (0..self.briefs.copies as usize).map(|road| Squad {
            enemy,
            count,
            road: RoadIndex(road),
            start: Some(Default::default()),
            ..Squad::default()
        });
        Arc::new(Schedule::new(&self.briefs.stage.arena, &Lineup { squads: squads.collect(), hp_scale: like.hp_scale }))
    }

    /// The level with the probe as the wave that is starting in `run`.
    fn script_with(&self, probe: &Arc<Schedule>, run: &Run) -> Script {
        let mut script = self.script.clone();
        script.0[run.world.wave()] = probe.clone();
        script
    }

    fn values(&self, probes: &[Arc<Schedule>], run: &Run) -> Result<Vec<f64>, Halt> {
        let stage = self.briefs.stage;
        let value =
            |script: Script| Ok(grade(&mut *self.judge.play(stage, self.player, run, &script)?, stage.level.metric)?.1);
        probes.iter().map(|probe| value(self.script_with(probe, run))).collect()
    }
}
