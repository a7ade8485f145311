//! A tower's columns and settings.

use egui::Ui;

use super::{Derived, Shown};
use crate::editor::ImageOwner;
use crate::gui::widgets::{Form, glyph, troop};
use crate::model::{Bounds, Field, Project, Section, Targeting, Topic, Tower};

const TARGETING: [(Targeting, &str); 8] = [
    (Targeting::Locked, "locked"),
    (Targeting::First, "first"),
    (Targeting::Last, "last"),
    (Targeting::Strongest, "strongest"),
    (Targeting::Weakest, "weakest"),
    (Targeting::Closest, "closest"),
    (Targeting::Fastest, "fastest"),
    (Targeting::Random, "random"),
];

impl Shown for Tower {
    const NUMBERS: &[Field<Self>] = Self::FIELDS;
    const TOPICS: &[(Topic, &str)] = &[
        (Topic::Basics, "Basics"),
        (Topic::Aim, "Aim"),
        (Topic::Delivery, "Delivery"),
        (Topic::Chance, "Chance"),
        (Topic::Effects, "Effects"),
        (Topic::Support, "Support"),
        (Topic::Body, "Body"),
        (Topic::Soldiers, "Soldiers"),
    ];
    const DERIVED: &[Derived<Self>] = &[
        ("DPS\nHP/s", "Mean damage a second to one unprotected enemy, burning and soldiers included.", |own, _| {
            own.damage_per_second()
        }),
        (
            "Value\nDPS/gold",
            "Damage a second for each gold of its cost, with that of the towers that it is an upgrade of.",
            |own, project| own.damage_per_second() / project.cost_with_bases(own),
        ),
    ];

    fn section(index: usize) -> Section {
        Section::Tower(index)
    }

    fn owner(index: usize) -> ImageOwner {
        ImageOwner::Tower(index)
    }

    fn name_mut(&mut self) -> &mut String {
        &mut self.name
    }

    fn glyph_ui(&self, ui: &mut Ui, index: usize) {
        glyph::tower_ui(ui, index, &self.id.0);
    }

    fn traits(&self) -> Vec<String> {
        self.traits()
    }

    fn has_extras(&self, topic: Topic) -> bool {
        topic == Topic::Soldiers && self.soldiers.is_some()
    }

    fn extras_ui(form: &mut Form, project: &mut Project, index: usize, topic: Topic) {
        let mut tower = project.towers[index].clone();
        match topic {
            Topic::Basics => {
                let others = project
                    .towers
                    .iter()
                    .filter(|other| other.id != tower.id)
                    .map(|other| (Some(other.id.clone()), other.id.as_ref()));
                let help = "An upgrade replaces a standing tower of that type. Several may branch from one.";
                form.choice(
                    ("upgrades_from", "Upgrade of", help),
                    &mut tower.upgrades_from,
                    [(None, "nothing")].into_iter().chain(others),
                );
                let help = "Which enemy in range it shoots. Locked keeps its target while it can, and otherwise takes the first.";
                form.choice(("targeting", "Targeting", help), &mut tower.targeting, TARGETING);
                troop::aim_ui(form, "", &mut tower.hits, &mut tower.damage_type);
            }
            Topic::Soldiers => {
                troop::ui(form, "", "They stand at a rally point within the tower's range.", &mut tower.soldiers);
            }
            Topic::Delivery => {
                form.number(
                    ("chain", "Jumps", "Further enemies that a hit jumps to."),
                    &mut tower.chain,
                    Bounds(0.0, 100.0),
                    "enemies",
                );
                let help = "Further enemies that a shot goes through, in a line on from its target.";
                form.number(("pierce", "Pierce", help), &mut tower.pierce, Bounds(0.0, 1e3), "enemies");
                let help = "Its shots follow their target. If not, each bursts where the target was when it was fired.";
                form.flag(("homing", "Homing", help), &mut tower.homing);
                form.flag(("aura", "Aura", "Each shot hits every enemy in range."), &mut tower.aura);
            }
            _ => {}
        }
        project.towers[index] = tower;
    }
}
