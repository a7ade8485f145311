//! The reference in `docs/rules.md`, written from the tables that give the editor its tooltips.
//!
//! `UPDATE_DOCS=1 cargo test reference` writes it anew.

use serde_json::json;
use wavewright::unstable::model::{Ability, Choice, Enemy, Field, Frames, Project, Reach, Status, Targeting, Tower};
use wavewright::unstable::model::{TrackStep, Trigger, effects};

use crate::support::straight;

const MARK: &str = "<!-- The rest is written by tests/all/reference.rs. -->\n";

fn table(title: &str, header: &str, rows: impl IntoIterator<Item = String>) -> String {
    let rule = "|---".repeat(header.split('|').count());
    let rows = String::from_iter(rows.into_iter().map(|row| format!("| {row} |\n")));
    format!("\n### {title}\n\n| {header} |\n{rule}|\n{rows}")
}

fn choices<C: Choice>(title: &str, key: &str) -> String {
    table(title, &format!("`{key}` | Meaning"), C::ALL.iter().map(|it| format!("`{}` | {}", it.word(), it.help())))
}

/// `plain` has every field that may be left out at its default, and the others at `NEEDED`.
fn rows<Row, Value: ToString>(plain: &Row, fields: &[Field<Row, Value>]) -> Vec<String> {
    let row = |field: &Field<Row, Value>| {
        let usual = (field.get)(plain).to_string();
        let usual = if usual == NEEDED.to_string() { "needed" } else { &usual };
        format!("`{}` | {} | {usual} | {}", field.key, field.unit.symbol(), field.help)
    };
    fields.iter().map(row).collect()
}

const NEEDED: f64 = 7.0;

/// Fields that have no value if they are left out, each with its unit and rule.
const OF_A_STATUS: &[[&str; 3]] = &[
    ["duration", "s", "How long it lasts. Unset, it stays for good."],
    ["hidden", "", "True or false, in place of an enemy's own."],
    ["detects", "", "True or false, in place of a tower's or a troop's own."],
    ["group", "", "A word. Of statuses with the same one, a stronger replaces a weaker."],
];
const OF_A_ZONE: &[[&str; 3]] = &[["duration", "s", "How long it lies there. Unset, only its charges end it."]];

fn unset(fields: &[[&str; 3]]) -> Vec<String> {
    fields.iter().map(|[key, unit, rule]| format!("`{key}` | {unit} | unset | {rule}")).collect()
}

fn reference() -> String {
    let enemy = json!([{"hp": NEEDED, "speed": NEEDED, "reward": NEEDED, "spacing": NEEDED}]);
    let tower = json!([{"damage": NEEDED, "interval": NEEDED, "range": NEEDED, "cost": NEEDED}]);
    let project = straight(enemy, tower, json!({}));
    let (enemy, tower, status) = (&project.enemies[0], &project.towers[0], &Status::default());
    let (ability, frames) = (&Ability::new(Trigger::Spawn, Reach::Itself), &Frames { rate: NEEDED, late: 0 });
    let zone = &serde_json::from_value::<effects::Zone>(json!({"abilities": []})).unwrap();
    let fields = |title: &str, rows: &[Vec<String>]| table(title, "Field | Unit | If left out | Rule", rows.concat());
    let effect = |about: &effects::About| format!("`{}` | {}", about.key, about.help);
    [
        fields("Enemy", &[rows(enemy, Enemy::FIELDS), rows(enemy, Enemy::COUNTS), rows(enemy, Enemy::FLAGS)]),
        fields("Tower", &[rows(tower, Tower::FIELDS), rows(tower, Tower::COUNTS), rows(tower, Tower::FLAGS)]),
        choices::<Targeting>("Targeting", "targeting"),
        fields(
            "Step of a track",
            &[rows(&TrackStep::new(NEEDED), TrackStep::FIELDS), rows(&TrackStep::new(NEEDED), TrackStep::FLAGS)],
        ),
        fields(
            "Status",
            &[
                rows(status, Status::FIELDS),
                rows(status, Status::COUNTS),
                rows(status, Status::FLAGS),
                unset(OF_A_STATUS),
            ],
        ),
        choices::<Trigger>("When an ability fires", "when"),
        choices::<Reach>("Whom it reaches", "to"),
        fields("Its numbers", &[rows(ability, Ability::FIELDS), rows(ability, Ability::COUNTS)]),
        table("Its effects", "Effect | Rule", effects::ALL.iter().map(effect)),
        fields("Zone", &[rows(zone, effects::Zone::FIELDS), rows(zone, effects::Zone::COUNTS), unset(OF_A_ZONE)]),
        fields("Project", &[rows(&project, Project::FIELDS), rows(&project, Project::FLAGS)]),
        fields("Frames", &[rows(frames, Frames::FIELDS), rows(frames, Frames::COUNTS)]),
    ]
    .concat()
}

#[test]
fn the_manual_has_the_reference_of_todays_rules() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules.md");
    let page = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let wanted = format!("{}{MARK}{}", page.split_once(MARK).unwrap().0, reference());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return std::fs::write(path, wanted).unwrap();
    }
    assert!(page == wanted, "docs/rules.md is out of date: run `UPDATE_DOCS=1 cargo test reference`");
}
