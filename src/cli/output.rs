//! What the commands print.

use std::io::{ErrorKind, Write};

use comfy_table::{CellAlignment, Table, presets};
use serde_json::json;

use super::Verdict;
use crate::model::{CrowdReport, Enemy, Level, Severity, describe_groups};
use crate::player::Source;
use crate::search::{Role, describe_candidates, faults_of_variants, roles};
use crate::wfc::Unsolved;
use crate::workflow::{Failure, Measured, Opened};

/// A reader that has stopped listening, such as `head`, is no failure.
pub fn print(text: &str) -> Result<(), Failure> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Request(format!("standard output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn message(text: std::fmt::Arguments) {
    // There is nowhere left to report a failure to write to standard error.
    let _ = writeln!(std::io::stderr(), "{text}");
}

pub fn warnings(opened: &Opened, levels: &[usize]) {
    for problem in opened.project.problems() {
        if problem.severity == Severity::Warning && problem.section.level().is_none_or(|own| levels.contains(&own)) {
            message(format_args!("warning: {}: {problem}", opened.source.display()));
        }
    }
}

/// Says why waves, clear rates and variants miss, and which rules gave way.
pub fn verdict(opened: &Opened, results: &[Measured]) -> Verdict {
    let mut verdict = Verdict::Done;
    for Measured { stage, assessment, .. } in results {
        let notes = assessment.notes.iter().map(|note| (note.is_a_miss(), note.to_string()));
        let variants = faults_of_variants(&opened.project, &stage.level).into_iter().map(|text| (true, text));
        for (is_a_miss, text) in notes.chain(variants) {
            let kind = if is_a_miss { "missed" } else { "note" };
            message(format_args!("{kind}: {}: level \"{}\", {text}", opened.source.display(), stage.level.id));
            if is_a_miss {
                verdict = Verdict::Missed;
            }
        }
    }
    verdict
}

/// `is_searched` adds what only a search finds: the candidates, the difficulties and the pools.
pub fn results(opened: &Opened, results: &[Measured], as_json: bool, is_searched: bool) -> Result<(), Failure> {
    if as_json {
        let levels = results.iter().map(|Measured { stage, assessment, feel }| {
            let report = &assessment.report;
            let waves = report.waves.iter();
            let waves =
                waves.map(|wave| json!({"target": wave.target, "measured": wave.measured, "verdict": wave.verdict}));
            let mut level = json!({
                "id": stage.level.id,
                "variance": report.variance(),
                "simulations": report.fights,
                "waves": Vec::from_iter(waves),
            });
            if let Some(crowd) = &report.crowd {
                level["players"] = players_json(crowd, report.members);
            }
            if let Some(feel) = feel {
                level["felt_by"] = json!(feel.felt);
                level["unprepared"] = json!(feel.unprepared);
            }
            if report.game_failed {
                level["game_failed"] = json!(true);
            }
            super::variants::add_json(&mut level, stage, is_searched);
            level
        });
        return print(&format!("{}\n", json!({"levels": levels.collect::<Vec<_>>()})));
    }
    let texts = results.iter().map(|level| {
        let crowd = level.assessment.report.crowd.as_ref().map(crowd_line);
        let candidates = is_searched.then(|| candidates_table(&opened.project.enemies, &level.stage.level));
        let variants = super::variants::lines(&level.stage, &level.assessment.report, is_searched);
        let parts = [
            Some(summary(level)),
            Some(waves_table(level)),
            crowd,
            feel_lines(level),
            Some(variants.join("\n")),
            candidates,
        ];
        parts.into_iter().flatten().map(|part| part + "\n").collect::<String>()
    });
    print(&texts.collect::<Vec<_>>().join("\n"))
}

fn players_json(CrowdReport { clear_rates, lives_lost, .. }: &CrowdReport, members: usize) -> serde_json::Value {
    let group = |clear_rate: f64, lives_lost: f64| json!({"clear_rate": clear_rate, "lives_lost": lives_lost});
    let [weak, median, strong] = [0, 1, 2].map(|third| group(clear_rates[third], lives_lost[third]));
    let all = group(CrowdReport::overall(*clear_rates, members), CrowdReport::overall(*lives_lost, members));
    json!({"weak": weak, "median": median, "strong": strong, "all": all})
}

pub fn summary(Measured { stage, assessment, .. }: &Measured) -> String {
    let (level, report) = (&stage.level, &assessment.report);
    let (verdicts, metric) = (report.verdicts(), level.metric.name());
    let (variance, error) = (report.variance(), report.mean_error());
    let source = match report.source {
        Source::Simulator if report.crowd.is_none() && report.plays > 1 => format!("; means of {} plays", report.plays),
        Source::Simulator => String::new(),
        game => format!("; measured {game}"),
    };
    format!(
        "{}: {verdicts}, variance {variance:.4}, mean error {error:.2} {metric}, {} fights{source}",
        level.id, report.fights
    )
}

fn waves_table(Measured { stage, assessment, .. }: &Measured) -> String {
    let (level, report) = (&stage.level, &assessment.report);
    let mut rows =
        vec![["Wave", "Target", "Measured", "10-90%", "Gold", "Towers", "Groups"].map(String::from).to_vec()];
    for ((wave, result), number) in level.waves.iter().zip(&report.waves).zip(1..) {
        let [target, measured, low, high] =
            [result.target, result.measured, result.band[0], result.band[1]].map(|value| level.metric.format(value));
        let scale = if wave.hp_scale == 1.0 { String::new() } else { format!(" (HP ×{})", wave.hp_scale) };
        rows.push(vec![
            format!("{number}"),
            target,
            format!("{}{measured}", result.verdict.warning().map_or(String::new(), |word| format!("{word} "))),
            format!("{low}-{high}"),
            format!("{:.0}", result.gold),
            format!("{:.0}", result.towers),
            format!("{}{scale}{}", describe_groups(&wave.groups), if wave.locked { " (locked)" } else { "" }),
        ]);
    }
    if report.plays == 1 {
        rows.iter_mut().for_each(|row| drop(row.remove(3)));
    }
    table(rows, 1)
}

fn candidates_table(enemies: &[Enemy], level: &Level) -> String {
    let mut rows =
        vec![["Candidate", "Variance", "Shape", "Cleared", "Fights", "Seed", "Character"].map(String::from).to_vec()];
    let characters = describe_candidates(enemies, &level.candidates);
    for ((candidate, character), number) in level.candidates.iter().zip(characters).zip(1..) {
        rows.push(vec![
            format!("{number}"),
            format!("{:.4}", candidate.variance),
            format!("{}", candidate.shape),
            candidate.cleared.map_or(String::new(), |share| format!("{:.0}%", 100.0 * share)),
            candidate.simulations.to_string(),
            candidate.seed.to_string(),
            character,
        ]);
    }
    if !level.player.is_crowd() {
        rows.iter_mut().for_each(|row| drop(row.remove(3)));
    }
    format!("\n{}", table(rows, 1))
}

fn feel_lines(Measured { stage, assessment, feel }: &Measured) -> Option<String> {
    let (feel, metric) = (feel.as_ref()?, stage.level.metric);
    let felt = feel
        .felt
        .map(|share| format!("{:.0}% of {} simulated players feel the curve's shape.", 100.0 * share, feel.players));
    let debuts = roles(stage, &stage.lineups()).into_iter().enumerate().filter_map(|(wave, role)| {
        let (Role::Debut(enemy), Some(unprepared)) = (role, feel.unprepared[wave]) else { return None };
        let [usual, unprepared] =
            [assessment.report.waves[wave].measured, unprepared].map(|value| metric.format(value));
        let (id, number) = (&stage.compiled[enemy].id, wave + 1);
        Some(format!(
            "Wave {number} brings in {id}: it measures {usual}, and {unprepared} for players who did not prepare."
        ))
    });
    Some(Vec::from_iter(felt.into_iter().chain(debuts)).join("\n")).filter(|lines| !lines.is_empty())
}

fn crowd_line(crowd: &CrowdReport) -> String {
    let [weak, median, strong] = [0, 1, 2].map(|third| {
        format!("{:.0}% clear it, losing {:.1} lives", crowd.clear_rates[third] * 100.0, crowd.lives_lost[third])
    });
    format!("Simulated players: weak {weak}; median {median}; strong {strong}.")
}

/// The first row is the header. All but the last `text_columns` hold numbers.
pub fn table(rows: Vec<Vec<String>>, text_columns: usize) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).add_rows(rows);
    let numeric = table.column_count() - text_columns;
    table.column_iter_mut().take(numeric).for_each(|column| column.set_cell_alignment(CellAlignment::Right));
    table.trim_fmt()
}

pub fn wrote(path: &std::path::Path) {
    message(format_args!("Wrote {}", path.display()));
}

/// A request at fault is bad input; anything else is a search that found nothing.
pub fn unsolved(source: &std::path::Path, unsolved: &Unsolved) -> Result<Verdict, Failure> {
    let text = format!("{}: {unsolved}", source.display());
    if let Unsolved::Refused(_) = unsolved {
        return Err(Failure::Request(text));
    }
    message(format_args!("{text}"));
    Ok(Verdict::Missed)
}
