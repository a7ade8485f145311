//! A tower's columns and settings.

use egui::Ui;

use super::{Derived, Shown, words_for};
use crate::gui::widgets::{Form, glyph};
use crate::model::{Bounds, DamageType, Field, Hits, Project, Section, Targeting, Topic, Tower};

const TARGETING: [(Targeting, &str); 6] = [
    (Targeting::Locked, "locked"),
    (Targeting::First, "first"),
    (Targeting::Last, "last"),
    (Targeting::Strongest, "strongest"),
    (Targeting::Weakest, "weakest"),
    (Targeting::Closest, "closest"),
];

impl Shown for Tower {
    const NUMBERS: &[Field<Self>] = Self::FIELDS;
    const TOPICS: &[(Topic, &str)] = &[
        (Topic::Basics, "Basics"),
        (Topic::Delivery, "Delivery"),
        (Topic::Effects, "Effects"),
        (Topic::Support, "Support"),
    ];
    const DERIVED: &[Derived<Self>] = &[
        ("DPS\nHP/s", "Damage a second to one unprotected enemy, burning included.", Self::damage_per_second),
        ("Value\nDPS/gold", "Damage a second for each gold of its cost.", |own| own.damage_per_second() / own.cost),
    ];

    fn section(index: usize) -> Section {
        Section::Tower(index)
    }

    fn name_mut(&mut self) -> &mut String {
        &mut self.name
    }

    fn glyph_ui(&self, ui: &mut Ui, index: usize) {
        glyph::tower_ui(ui, index, &self.id.0);
    }

    fn traits(&self) -> Vec<String> {
        let words = words_for([
            (self.hits == Hits::Air, "air only"),
            (self.hits == Hits::Ground, "ground only"),
            (self.splash > 0.0, "splash"),
            (self.aura, "aura"),
            (self.chain > 0, "chain"),
            (self.slow > 0.0, "slow"),
            (self.dot > 0.0, "burn"),
            (self.boost > 0.0 || self.boost_flat > 0.0, "boost"),
            (self.strip > 0.0, "strips armour"),
        ]);
        let base = self.upgrades_from.iter().map(|base| format!("from {base}"));
        base.chain(words).chain(self.damage_type.as_ref().map(DamageType::to_string)).collect()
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
                let options = [(Hits::Both, "ground and air"), (Hits::Ground, "ground"), (Hits::Air, "air")];
                form.choice(("hits", "Hits", "The enemies that it can hit."), &mut tower.hits, options);
                let help = "Any word, such as fire. Each enemy then has a multiplier for it.";
                if let Some(kind) = form
                    .text(("damage_type", "Damage type", help), tower.damage_type.as_ref().map_or("", AsRef::as_ref))
                {
                    tower.damage_type = (!kind.is_empty()).then_some(DamageType(kind));
                }
            }
            Topic::Delivery => {
                form.number(
                    ("chain", "Jumps", "Further enemies that a hit jumps to."),
                    &mut tower.chain,
                    Bounds(0.0, 100.0),
                    "enemies",
                );
                form.flag(("aura", "Aura", "Each shot hits every enemy in range."), &mut tower.aura);
            }
            _ => {}
        }
        project.towers[index] = tower;
    }
}
