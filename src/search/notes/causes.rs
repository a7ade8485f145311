//! Why a wave misses its target, or an enemy never appears. A remedy is named only once a fight has shown it to help.

use crate::model::{Metric, Span, limits};
use crate::player::{Builder, Halt, Judge, LevelReport, Run, Standing, Statistic, WaveReport, grade, run_before};
use crate::search::genes::{Freedom, Genome, scaled};
use crate::search::rules::{Constraints, WaveConstraints};
use crate::sim::damage::mean_hit;
use crate::sim::{EnemyKind, Hp, Lineup, Script, Squad};

/// How many of a wave's weakest and of its strongest allowed enemies are probed.
const PROBED: usize = 12;
/// A remedy is tried at this many times, or this fraction of, what the rules allow.
const REMEDY: f64 = 4.0;
/// How often the range of factors on a wave's counts is halved in looking for one that meets its target.
const HALVINGS: usize = 8;

#[derive(Clone, Copy)]
pub struct Inquiry<'a> {
    pub constraints: &'a Constraints<'a>,
    pub judge: &'a dyn Judge,
    pub players: &'a [Builder],
    pub lineups: &'a [Lineup],
    pub script: &'a Script,
    /// What `players` measured on `lineups`.
    pub report: &'a LevelReport,
}

impl Inquiry<'_> {
    pub fn cause_of_miss(&self, index: usize) -> Result<String, Halt> {
        let (level, result) = (&self.constraints.stage.level, &self.report.waves[index]);
        let is_whole = self.players.len() == 1 || Statistic::of(self.players) == Statistic::Median;
        let plain = if level.metric == Metric::Load && result.target > limits::LOAD {
            "no load is that high, so lower the target"
        } else if result.measured > result.target && result.is_cut_short {
            match level.time_limit {
                _ if self.has_summoners(index) => {
                    "it is cut short by time or by the limit on summoned enemies, and its survivors count as leaks; summon fewer, or weaken the summoner"
                }
                Some(_) => {
                    "the level's time limit ends it with enemies still on their way, and they count as leaks; raise or clear the limit"
                }
                None => {
                    "its fight stalls, with enemies that can neither get on nor be killed, and they count as leaks; weaken what holds them, or what keeps them alive"
                }
            }
        } else if level.waves[index].locked {
            "it is locked, so edit its groups or unlock it"
        } else if self.constraints.waves[index].allowed.is_empty() {
            "no enemy is allowed in it, so widen the pool or lift a ban, a cap or a first wave"
        } else if self.lineups[index].squads.is_empty() {
            "it has no enemies yet, so generate or add groups"
        } else if level.search.budget.is_some() && level.ran_out_of_budget() {
            "the search stopped at its `budget` of fights, so raise or clear that"
        } else if level.metric != Metric::Load
            && is_whole
            && (result.target - result.target.round()).abs() > level.tolerance()
        {
            "results are whole numbers, so round the target or widen the tolerance"
        } else {
            let probing = self.probing(index)?;
            let found = if result.measured < result.target { probing.too_easy() } else { probing.too_hard() };
            return found?.map_or_else(|| probing.within_reach(), Ok);
        };
        Ok(plain.to_owned())
    }

    /// Reads on from "never appears".
    pub fn cause_of_absence(&self, enemy: EnemyKind) -> Result<String, Halt> {
        let (constraints, level) = (self.constraints, &self.constraints.stage.level);
        if !constraints.whole_pool {
            let (waves, types) = (constraints.waves.len(), constraints.cast.len());
            return Ok(format!(
                ", since {waves} waves cannot bring in {types} types; add waves, or allow more new types a wave"
            ));
        }
        let open = constraints.waves.iter().filter(|wave| wave.allowed.contains(&enemy));
        // The later and the harder, the more room a wave has for it.
        let room = |wave: &WaveConstraints| (wave.target + level.metric.step()) * self.report.waves[wave.index].gold;
        let wave = open.max_by(|a, b| room(a).total_cmp(&room(b))).expect("it is of the cast");
        let probing = self.probing(wave.index)?;
        let alone = Lineup {
            squads: vec![Squad { enemy, count: 1, ..probing.genome.easiest(enemy).squads[0] }],
            ..probing.genome.easiest(enemy)
        };
        let (value, number) = (probing.value(&alone)?, wave.index + 1);
        Ok(if value > wave.target + level.tolerance() {
            let [value, target] = [value, wave.target].map(|own| level.metric.format(own));
            format!(
                ", since even one alone measures {value} in wave {number}, whose target is {target}; weaken it, or \
                 raise that target"
            )
        } else if !probing.is_fair(&alone)? {
            format!(", since even one alone is unfair in wave {number}; weaken it, or lower the fair HP")
        } else {
            format!(", though one would fit in wave {number}; make it that wave's feature")
        })
    }

    /// With its run as the wave starts.
    fn median_player(&self, index: usize) -> Result<(&Builder, Run), Halt> {
        let player = &self.players[self.report.waves[index].witnesses[Standing::Median as usize]];
        Ok((player, run_before(self.constraints.stage, self.judge, player, self.script, index)?))
    }

    fn has_summoners(&self, index: usize) -> bool {
        self.script[index].squads.iter().any(|squad| self.constraints.stage.compiled[squad.enemy].brings_any_number)
    }

    fn probing(&self, index: usize) -> Result<Probing<'_>, Halt> {
        let (wave, result) = (&self.constraints.waves[index], &self.report.waves[index]);
        let (player, run) = self.median_player(index)?;
        let mut genome = Genome::new(self.constraints, wave, [self.lineups[..index].last(), None]);
        if wave.kept.is_some() {
            genome = genome.keeping_groups_of(&self.lineups[index]);
        }
        Ok(Probing { inquiry: self, genome, lineup: &self.lineups[index], result, player, run })
    }
}

/// One wave, and the median player for it.
struct Probing<'a> {
    inquiry: &'a Inquiry<'a>,
    genome: Genome<'a>,
    lineup: &'a Lineup,
    result: &'a WaveReport,
    player: &'a Builder,
    run: Run,
}

impl Probing<'_> {
    fn too_easy(&self) -> Result<Option<String>, Halt> {
        let (stage, wave) = (self.inquiry.constraints.stage, self.genome.wave);
        let (level, needed) = (&stage.level, self.result.target - stage.level.tolerance());
        let leaders = if wave.features.is_empty() { &wave.allowed } else { &wave.features };
        let mut probes = Vec::from_iter(leaders.iter().rev().take(PROBED).map(|&kind| self.genome.hardest(kind)));
        probes.dedup();
        if self.any_reaches(&probes, needed)? {
            return self.unfairness(&probes);
        }

        let most = self.values(&probes)?.into_iter().fold(self.result.measured, f64::max);
        let later = Script(self.inquiry.script.0[wave.index..].to_vec());
        let opening = run_before(stage, self.inquiry.judge, self.player, &later, 0)?;
        let at_the_start = Probing { run: opening, ..*self };
        let is_gold = wave.index > 0 && at_the_start.any_reaches(&probes, needed)?;
        let mut remedies = self.remedies(&probes, REMEDY, |value| value > most)?;
        let since = if let Some(&feature) = wave.features.first() {
            remedies.push("choose another feature");
            format!("its feature, {}, is too weak to carry a harder wave", stage.compiled[feature].id)
        } else if self.all_die_to_one_shot() {
            "every allowed enemy dies to one shot".to_owned()
        } else if level.metric != Metric::Load && most >= f64::from(wave.size.1) {
            format!("a wave may hold only {} enemies", wave.size.1)
        } else if is_gold {
            remedies.insert(0, "cap the towers");
            format!("{:.0} gold has bought {} towers by now", self.result.gold, self.run.world.towers().len())
        } else if wave.kept.is_some() {
            format!("the defence beats {} enemies in the groups that it keeps", wave.size.1)
        } else {
            format!("the defence beats {} of any allowed enemy", wave.size.1)
        };
        let what = match level.metric {
            Metric::Leaks => "the most that can leak is",
            Metric::Lives => "the most lives that can be lost is",
            Metric::Load => "the highest load within reach is",
        };
        Ok(Some(format!(
            "{what} {}, since {since}; {}",
            level.metric.format(most),
            either(remedies, "lower the target")
        )))
    }

    /// Whether every probe that is hard enough is also unfair, and so is the wave itself when it is grown to be.
    fn unfairness(&self, probes: &[Lineup]) -> Result<Option<String>, Halt> {
        let level = &self.inquiry.constraints.stage.level;
        let Some(hp) = level.fair_hp() else { return Ok(None) };
        let beyond_fair = level.metric == Metric::Load && self.result.target * hp >= 1.0;
        if !beyond_fair && level.metric == Metric::Load {
            return Ok(None);
        }
        for probe in probes.iter().chain(&self.recounted()?).filter(|_| !beyond_fair) {
            if self.reaches(probe, self.result.target - level.tolerance())? && self.is_fair(probe)? {
                return Ok(None);
            }
        }
        Ok(Some(format!(
            "the curve gave way to fairness, since the median player would not hold waves this hard at {:.0}% of \
             their HP; lower the target or the fair HP",
            hp * 100.0
        )))
    }

    fn too_hard(&self) -> Result<Option<String>, Halt> {
        let (stage, wave) = (self.inquiry.constraints.stage, self.genome.wave);
        let level = &stage.level;
        if self.run.world.towers().is_empty() && !level.has_orders() {
            let room = if level.map.is_open() { "see that its builds have room, or add" } else { "add slots or" };
            return Ok(Some(format!("the player has no tower yet; {room} start gold")));
        }
        let mut probes = Vec::from_iter(wave.allowed.iter().take(PROBED).map(|&kind| self.genome.easiest(kind)));
        probes.dedup();
        let bearable = self.result.target + level.tolerance();
        for probe in &probes {
            if !self.reaches(probe, bearable.next_up())? {
                return Ok(None);
            }
        }
        let least = self.values(&probes)?.into_iter().fold(self.result.measured, f64::min);
        let remedies = either(self.remedies(&probes, 1.0 / REMEDY, |value| value < least)?, "raise the target");
        for &enemy in &wave.required {
            let squads = probes[0].squads.iter().filter(|own| own.enemy == enemy).map(|own| Squad { count: 1, ..*own });
            if self.value(&Lineup { squads: squads.take(1).collect(), ..probes[0] })? > bearable {
                let id = &stage.compiled[enemy].id;
                return Ok(Some(format!(
                    "the curve gave way to the required {id}, which is too hard even alone; {remedies}"
                )));
            }
        }
        let what = match (&wave.kept, wave.required.is_empty()) {
            (Some(_), _) => "even the fewest enemies in the groups that it keeps are".to_owned(),
            (None, true) => format!("even {} of any allowed enemy are", wave.size.0),
            (None, false) => format!("even {} enemies, with those that it must send, are", wave.size.0),
        };
        Ok(Some(format!("{what} too hard; {remedies}")))
    }

    /// For a target that lies between the easiest and the hardest waves that the rules allow.
    fn within_reach(&self) -> Result<String, Halt> {
        let (level, result) = (&self.inquiry.constraints.stage.level, self.result);
        if (result.interval[0]..=result.interval[1]).contains(&result.target) {
            let [low, high] = result.interval.map(|own| level.metric.format(own));
            return Ok(format!(
                "its players differ so much that it may truly be {low} to {high}; reroll it, or measure on more of them"
            ));
        }
        if self.recounted()?.is_some() {
            return Ok("other counts of the same enemies reach the target, so refit it".to_owned());
        }
        let mut remedies = Vec::new();
        if self.genome.freedom == Freedom::Counts {
            remedies.push("let the search choose its groups");
        } else {
            remedies.extend(level.rules.spacing.is_none().then_some("let the search vary spacing"));
            remedies.extend(level.rules.hp_scale.is_none().then_some("let the search vary HP"));
            remedies.push("reroll it");
        }
        Ok(format!(
            "no counts of its enemies reach the target, though other waves lie on both sides of it; {}",
            either(remedies, "widen the tolerance")
        ))
    }

    /// The wave with all its counts scaled so that it meets the target within the size rule, if that can be done.
    fn recounted(&self) -> Result<Option<Lineup>, Halt> {
        let (constraints, Span(least, most)) = (self.inquiry.constraints, self.genome.wave.size);
        let [mut low, mut high] = [least.max(1), most].map(|size| f64::from(size) / f64::from(self.lineup.size()));
        let (target, tolerance) = (self.result.target, constraints.stage.level.tolerance());
        for _ in 0..HALVINGS {
            let factor = (low * high).sqrt();
            let mut probe = self.lineup.clone();
            probe.squads.iter_mut().for_each(|squad| squad.count = scaled(squad.count, factor));
            constraints.keep_within_limits(&mut probe.squads, 1);
            if !self.reaches(&probe, target - tolerance)? {
                low = factor;
            } else if self.reaches(&probe, (target + tolerance).next_up())? {
                high = factor;
            } else {
                return Ok(Some(probe));
            }
        }
        Ok(None)
    }

    /// The changes that help some probe when they make it `factor` times as hard.
    fn remedies(&self, probes: &[Lineup], factor: f64, helps: impl Fn(f64) -> bool) -> Result<Vec<&'static str>, Halt> {
        let (constraints, harder) = (self.inquiry.constraints, usize::from(factor > 1.0));
        let compiled = &constraints.stage.compiled;
        let hp = match constraints.rules().hp_scale.filter(|_| self.genome.freedom != Freedom::Counts) {
            Some(_) => ["let the HP scale fall further", "let the HP scale rise further"],
            None => ["lower its HP scale", "raise its HP scale"],
        };
        type Change<'c> = &'c dyn Fn(&mut Lineup);
        let changes: [([&str; 2], Change); 3] = [
            (hp, &|probe| probe.hp_scale *= factor),
            (["allow smaller waves", "allow larger waves"], &|probe| {
                for squad in &mut probe.squads {
                    squad.count = scaled(squad.count, factor).min(constraints.allowances[squad.enemy.0].cap);
                }
            }),
            (["allow wider spacing", "allow closer spacing"], &|probe| {
                probe
                    .squads
                    .iter_mut()
                    .for_each(|squad| squad.spacing = Some(squad.gap(compiled).scaled(1.0 / factor)));
            }),
        ];
        let mut found = Vec::new();
        for (words, change) in changes {
            for mut probe in probes.iter().cloned() {
                change(&mut probe);
                constraints.keep_within_limits(&mut probe.squads, 1);
                if helps(self.value(&probe)?) {
                    found.push(words[harder]);
                    break;
                }
            }
        }
        Ok(found)
    }

    fn all_die_to_one_shot(&self) -> bool {
        let (constraints, towers) = (self.inquiry.constraints, self.run.world.towers());
        let compiled = &constraints.stage.compiled;
        let guns = Vec::from_iter(towers.iter().map(|own| &compiled[own.kind]).filter(|gun| gun.damage > Hp::ZERO));
        self.genome.wave.allowed.iter().all(|&kind| {
            let hp = constraints.families[kind.0].hp * self.genome.hp_scale.1;
            !guns.is_empty() && guns.iter().all(|gun| mean_hit(gun, kind, &compiled[kind]) >= hp)
        })
    }

    fn is_fair(&self, probe: &Lineup) -> Result<bool, Halt> {
        let (stage, script) = (self.inquiry.constraints.stage, self.script_with(probe));
        let holds = |hp| self.inquiry.judge.play(stage, self.player, &self.run, &script)?.holds(hp);
        stage.level.fair_hp().map_or(Ok(true), holds)
    }

    fn script_with(&self, probe: &Lineup) -> Script {
        self.inquiry.script.with(&self.inquiry.constraints.stage.compiled, self.run.world.wave(), probe)
    }

    fn value(&self, probe: &Lineup) -> Result<f64, Halt> {
        let (stage, script) = (self.inquiry.constraints.stage, self.script_with(probe));
        Ok(grade(&mut *self.inquiry.judge.play(stage, self.player, &self.run, &script)?, stage.level.metric)?.1)
    }

    /// Whether it measures at least this. For load that takes one fight, where the figure takes ten.
    fn reaches(&self, probe: &Lineup, least: f64) -> Result<bool, Halt> {
        let stage = self.inquiry.constraints.stage;
        if stage.level.metric != Metric::Load || !(1.0 / limits::LOAD..limits::LOAD).contains(&least) {
            return Ok(self.value(probe)? >= least);
        }
        Ok(!self.inquiry.judge.play(stage, self.player, &self.run, &self.script_with(probe))?.holds(1.0 / least)?)
    }

    fn any_reaches(&self, probes: &[Lineup], least: f64) -> Result<bool, Halt> {
        probes.iter().try_fold(false, |found, probe| Ok(found || self.reaches(probe, least)?))
    }

    fn values(&self, probes: &[Lineup]) -> Result<Vec<f64>, Halt> {
        probes.iter().map(|probe| self.value(probe)).collect()
    }
}

/// As in "a, b, or c".
fn either(remedies: Vec<&str>, last: &str) -> String {
    if remedies.is_empty() { last.to_owned() } else { format!("{}, or {last}", remedies.join(", ")) }
}
