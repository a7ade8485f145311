//! A tower's columns and settings.

use egui::Ui;

use super::{Derived, Shown, tracks};
use crate::editor::ImageOwner;
use crate::editor::abilities::Names;
use crate::editor::arena::Star;
use crate::gui::widgets::{Form, glyph, inputs, troop};
use crate::model::{Choice, Field, Project, Section, Targeting, Topic, Tower};

impl Shown for Tower {
    const NUMBERS: &[Field<Self>] = Self::FIELDS;
    const WHOLE_NUMBERS: &[Field<Self, u32>] = Self::COUNTS;
    const SWITCHES: &[Field<Self, bool>] = Self::FLAGS;
    const TOPICS: &[(Topic, &str)] = &[
        (Topic::Basics, "Basics"),
        (Topic::Aim, "Aim"),
        (Topic::Delivery, "Delivery"),
        (Topic::Flight, "Flight"),
        (Topic::Chance, "Chance"),
        (Topic::Effects, "Effects"),
        (Topic::Support, "Support"),
        (Topic::Body, "Body"),
        (Topic::Soldiers, "Soldiers"),
        (Topic::Tracks, "Tracks"),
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

    fn star(index: usize) -> Star {
        Star::Tower(index)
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
        match topic {
            Topic::Soldiers => self.soldiers.is_some(),
            Topic::Tracks => !self.tracks.is_empty(),
            Topic::Effects => !self.bonus.is_empty(),
            Topic::Body => !self.tags.is_empty() || !self.weapon_of.is_empty(),
            _ => false,
        }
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
                form.choice(
                    ("targeting", "Targeting", help),
                    &mut tower.targeting,
                    Targeting::ALL.iter().map(|&mode| (mode, mode.word())),
                );
                troop::aim_ui(form, "", &mut tower.hits, &mut tower.damage_type);
            }
            Topic::Soldiers => {
                let names = &mut Names { enemies: project.enemy_names(None), statuses: &mut project.statuses };
                troop::ui(
                    form,
                    "",
                    "They stand at a rally point within the tower's range.",
                    &mut tower.soldiers,
                    names,
                );
            }
            Topic::Tracks => tracks::ui(
                form,
                &mut tower,
                &mut Names { enemies: project.enemy_names(None), statuses: &mut project.statuses },
            ),
            Topic::Effects => {
                let tags = project.enemies.iter().flat_map(|enemy| enemy.tags.iter().cloned()).collect();
                form.factors(&mut tower.bonus, tags, |tag| {
                    [
                        format!("bonus.{tag}"),
                        format!("Against {tag}"),
                        format!("Multiplies its damage to enemies with the tag {tag}."),
                    ]
                });
            }
            Topic::Body => {
                form.tags("tags", &mut tower.tags);
                let others = project.towers.iter().map(|other| &other.id).filter(|&id| *id != tower.id);
                let help = "The towers that have this row as a further weapon. It is then not for sale.";
                form.row(("weapon_of", "Weapon of", help), |ui| {
                    inputs::subset(ui, "Weapon of", &mut tower.weapon_of, others)
                });
            }
            _ => {}
        }
        if tower.tracks != project.towers[index].tracks {
            project.set_tracks(index, tower.tracks.clone());
        }
        project.towers[index] = tower;
    }
}
