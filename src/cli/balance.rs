//! `wavewright balance`

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};

use super::outputs::{Force, Outputs};
use super::progress::with_bar;
use super::{Verdict, output};
use crate::balance::{Balance, Branch, Fault, Matchups, Suggestion};
use crate::sim::TowerKind;
use crate::workflow::{Failure, Opened};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  wavewright balance preset:outpost\n  wavewright balance game.json --suggest --out game.json"
)]
pub struct Arguments {
    /// A project file, or preset:NAME
    project: PathBuf,
    /// Only this level
    #[arg(long, value_name = "ID")]
    level: Option<String>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    /// Propose prices that bring the tower families close together
    #[arg(long)]
    suggest: bool,
    /// Save the project here, with the proposed prices
    #[arg(long, value_name = "FILE", requires = "suggest")]
    out: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

pub fn run(arguments: &Arguments) -> Result<Verdict, Failure> {
    let outputs = Outputs::check(&[&arguments.project], arguments.out.as_deref(), None, arguments.force)?;
    let mut opened = Opened::load(&arguments.project)?;
    let levels = opened.levels(arguments.level.as_deref())?;
    output::warnings(&opened, &levels);
    let (levels, empty): (Vec<usize>, Vec<usize>) =
        levels.iter().partition(|&&level| opened.project.levels[level].has_groups());
    for level in empty.iter().map(|&level| &opened.project.levels[level]) {
        let text =
            format!("{}: level \"{}\" has only empty waves; `generate` fills them", opened.source.display(), level.id);
        if levels.is_empty() {
            return Err(Failure::Request(text));
        }
        output::message(format_args!("warning: {text}"));
    }

    let checks = with_bar("Checking", |progress| opened.balance(&levels, progress))?;
    let suggest = || with_bar("Trying prices", |progress| opened.suggest_prices(&checks, progress));
    let suggestion = arguments.suggest.then(suggest).transpose()?;
    suggestion.iter().for_each(|own| own.apply(&mut opened.project));
    outputs.write(&opened.project, None)?;

    if arguments.json {
        let mut all = json!({"levels": levels_json(checks.iter())});
        if let Some(Suggestion { changes, levels }) = &suggestion {
            let prices =
                changes.iter().map(|own| json!({"tower": own.tower, "before": own.before, "after": own.after}));
            all["suggestion"] =
                json!({"prices": Value::from_iter(prices), "levels": levels_json(levels.iter().map(|own| &own[1]))});
        }
        output::print(&format!("{all}\n"))?;
    } else {
        let parts = checks.iter().map(|own| level_text(own)).chain(suggestion.iter().map(suggestion_text));
        output::print(&Vec::from_iter(parts.chain([format!("{}\n", Balance::CAVEAT)])).join("\n"))?;
    }
    if suggestion.is_some_and(|own| !own.changes.is_empty()) {
        output::message(format_args!(
            "{}",
            match arguments.out {
                Some(_) => "The waves were fitted to the old prices; `generate` fits them to the new.",
                None => "Nothing was saved. Add --out FILE for the project with these prices.",
            }
        ));
    }
    Ok(Verdict::Done)
}

fn levels_json<'a>(levels: impl Iterator<Item = &'a Arc<Balance>>) -> Value {
    Value::from_iter(levels.map(|balance| {
        let compiled = &balance.stage.compiled;
        let families = balance.families.iter().map(|family| {
            json!({
                "tower": compiled[family.tower].id,
                "gold_share": family.gold.overall,
                "most_gold_share": family.most_gold,
                "damage_share": family.damage.overall,
                "alone": family.alone.headroom,
                "without": family.without.headroom,
                "gold_share_by_wave": family.gold.by_wave,
                "damage_share_by_wave": family.damage.by_wave,
            })
        });
        let branches = balance.branches.iter().map(|branch| {
            json!({
                "tower": compiled[branch.tower].id,
                "upgrades_from": compiled[branch.base].id,
                "gold_share": branch.gold,
                "only": branch.only.headroom,
            })
        });
        let matchups = balance.matchups.rows().into_iter().map(|(tower, shares)| {
            let against = balance.matchups.enemies.iter().map(|&enemy| compiled[enemy].id.to_string()).zip(shares);
            json!({"tower": compiled[tower].id, "against": Value::from_iter(against)})
        });
        let (mut findings, mut idle_gold, mut slot) = (Vec::new(), None, None);
        for finding in &balance.findings {
            let text = format!("{}. {}", finding.title, finding.reason);
            let mut about = |kind: &str, tower: TowerKind| {
                findings.push(json!({"kind": kind, "tower": compiled[tower].id, "text": text}))
            };
            match finding.fault {
                Fault::Dominant(tower) => about("dominant", tower),
                Fault::Useless(tower) => about("useless", tower),
                Fault::Compulsory(tower) => about("compulsory", tower),
                Fault::Unused(tower) => about("unused", tower),
                Fault::WeakBranch(tower) => about("weak_branch", tower),
                Fault::IdleGold(wave) => idle_gold = Some(wave + 1),
                Fault::DecisiveSlot(at) => slot = Some(at),
            }
        }
        json!({
            "id": balance.stage.level.id,
            "headroom": balance.best.headroom,
            "builds": balance.best.layout.builds,
            "calls": balance.best.layout.calls,
            "orders": balance.best.layout.orders,
            "lives_lost": balance.best.lives_lost,
            "safest": balance.best.safest,
            "families": Value::from_iter(families),
            "branches": Value::from_iter(branches),
            "findings": findings,
            "matchups": Value::from_iter(matchups),
            "gold_piles_up_from_wave": idle_gold,
            "decisive_slot": slot,
        })
    }))
}

fn level_text(balance: &Balance) -> String {
    let compiled = &balance.stage.compiled;
    let mut families = vec![["Gold", "Damage", "Alone", "Without", "Family"].map(String::from).to_vec()];
    families.extend(balance.families.iter().map(|own| {
        let name = balance.name(own.tower).to_owned();
        vec![
            percent(own.gold.overall),
            percent(own.damage.overall),
            own.alone.to_string(),
            own.without.to_string(),
            name,
        ]
    }));
    let enemies = balance.matchups.enemies.iter().map(|&enemy| compiled[enemy].id.to_string());
    let mut matchups = vec![Vec::from_iter(enemies.chain(["Tower".to_owned()]))];
    matchups.extend(
        balance
            .matchups
            .rows()
            .into_iter()
            .map(|(tower, shares)| shares.into_iter().map(percent).chain([balance.name(tower).to_owned()]).collect()),
    );
    let findings = balance.findings.iter().map(|own| format!("- {}. {}", own.title, own.reason));
    format!(
        "{}: headroom {}\n{}\n{}\n\n{}{}\n{}\n",
        balance.stage.level.id,
        balance.best,
        String::from_iter(balance.all_is_well().into_iter().chain(findings).map(|line| line + "\n")),
        output::table(families, 1),
        branches_text(balance),
        Matchups::MEANING,
        output::table(matchups, 1),
    )
}

fn branches_text(balance: &Balance) -> String {
    if balance.branches.is_empty() {
        return String::new();
    }
    let mut rows = vec![["Gold", "Only it", "Upgrade"].map(String::from).to_vec()];
    rows.extend(balance.branches.iter().map(|branch| {
        let name = format!("{} to {}", balance.name(branch.base), balance.name(branch.tower));
        vec![percent(branch.gold), branch.only.to_string(), name]
    }));
    format!("{}\n{}\n\n", Branch::MEANING, output::table(rows, 1))
}

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn suggestion_text(Suggestion { changes, levels }: &Suggestion) -> String {
    if changes.is_empty() {
        return format!("{}\n", Suggestion::NO_CHANGE);
    }
    let mut prices = vec![["Before", "After", "Price of"].map(String::from).to_vec()];
    prices.extend(changes.iter().map(|own| vec![own.before.to_string(), own.after.to_string(), own.tower.to_string()]));
    let levels = levels.iter().map(|[before, after]| {
        let mut rows = vec![vec!["Before".to_owned(), "After".to_owned(), before.stage.level.id.to_string()]];
        rows.extend(before.compared_with(after).into_iter().map(|[what, before, after]| vec![before, after, what]));
        let left = before.left_in(after).into_iter().map(|text| text + "\n");
        format!("\n{}\n{}", output::table(rows, 1), String::from_iter(left))
    });
    format!("Suggested prices:\n{}\n{}", output::table(prices, 1), String::from_iter(levels))
}
