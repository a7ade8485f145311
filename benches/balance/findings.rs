//! What the balance check finds in our presets, and whether it names and mends faults that were planted.

use std::sync::Arc;

use wavewright::unstable::balance::{Balance, Depth, Fault, suggest};
use wavewright::unstable::model::{Project, Tower};
use wavewright::unstable::sim::TowerKind;

use super::{all_presets, fixture, levels_of, stage, timed, watch};

fn check(project: &Project) -> Arc<Balance> {
    Balance::check(stage(project), Depth::FULL, watch()).unwrap().into()
}

fn titles(balance: &Balance) -> String {
    let titles = Vec::from_iter(balance.findings.iter().map(|finding| finding.title.as_str()));
    if titles.is_empty() { "none".to_owned() } else { titles.join("; ") }
}

pub fn presets(ids: &[String]) {
    println!("| Level | Headroom | s | Findings |\n|---|---|---|---|");
    let released = ("released/outpost".to_owned(), fixture("released/outpost"));
    for (name, project) in levels_of([released].into_iter().chain(all_presets()), ids) {
        let (balance, took) = timed(|| check(&project));
        println!("| {name} | {} | {took:.1} | {} |", balance.best, titles(&balance));
    }
}

pub fn faults(ids: &[String]) {
    println!("| Level | Planted | Named | Findings | Its cost | Suggested | s | Headroom then | Findings then |");
    println!("|---|---|---|---|---|---|---|---|---|");
    let stronger: Planted = ("12 × damage", |tower| tower.damage *= 12.0, Fault::Dominant);
    let dearer: Planted = ("60 × price", |tower| tower.cost *= 60.0, Fault::Useless);
    let cases = [
        ("released/outpost", "cannon", stronger),
        ("released/outpost", "mage", dearer),
        ("southport", "Archer", stronger),
        ("southport", "Frost", dearer),
    ];
    for (name, id, (what, plant, fault)) in
        cases.into_iter().filter(|own| ids.is_empty() || ids.iter().any(|id| id == own.1))
    {
        let mut project = fixture(name);
        let row = project.towers.iter().position(|tower| tower.id.0 == id).unwrap();
        plant(&mut project.towers[row]);
        let (before, cost) = (check(&project), project.towers[row].cost);
        let is_named = before.has(fault(TowerKind(row)));
        let (suggestion, took) = timed(|| suggest(&project, std::slice::from_ref(&before), watch()).unwrap());
        suggestion.apply(&mut project);
        println!(
            "| {name} | {id}, {what} | {} | {} | {cost} | {} | {took:.0} | {} | {} |",
            if is_named { "yes" } else { "no" },
            titles(&before),
            project.towers[row].cost,
            suggestion.levels[0][1].best,
            titles(&suggestion.levels[0][1]),
        );
    }
}

/// What is done to a tower, and the finding that should follow.
type Planted = (&'static str, fn(&mut Tower), fn(TowerKind) -> Fault);
