//! An enemy's columns and settings.

use std::collections::BTreeSet;

use egui::Ui;

use super::{Derived, Shown};
use crate::editor::ImageOwner;
use crate::editor::arena::Star;
use crate::gui::widgets::{Form, glyph, inputs, layout};
use crate::model::{Bounds, Enemy, Field, Prey, Project, Section, Split, Swarm, Topic};

impl Shown for Enemy {
    const NUMBERS: &[Field<Self>] = Self::FIELDS;
    const WHOLE_NUMBERS: &[Field<Self, u32>] = Self::COUNTS;
    const SWITCHES: &[Field<Self, bool>] = Self::FLAGS;
    const TOPICS: &[(Topic, &str)] = &[
        (Topic::Basics, "Basics"),
        (Topic::Protection, "Protection"),
        (Topic::Healing, "Healing"),
        (Topic::Attack, "Attack"),
        (Topic::Body, "Body"),
    ];
    const DERIVED: &[Derived<Self>] = &[
        ("Pressure\nHP/s", "The HP and shield that a stream of them brings each second.", |own, _| {
            (own.hp + own.shield) / own.spacing
        }),
        ("Toughness\nHP/gold", "The HP and shield to get through for each gold of reward.", |own, _| {
            (own.hp + own.shield) / own.reward
        }),
    ];

    fn section(index: usize) -> Section {
        Section::Enemy(index)
    }

    fn owner(index: usize) -> ImageOwner {
        ImageOwner::Enemy(index)
    }

    fn star(index: usize) -> Star {
        Star::Enemy(index)
    }

    fn name_mut(&mut self) -> &mut String {
        &mut self.name
    }

    fn glyph_ui(&self, ui: &mut Ui, index: usize) {
        glyph::enemy_ui(ui, index);
    }

    fn traits(&self) -> Vec<String> {
        self.traits()
    }

    fn has_extras(&self, topic: Topic) -> bool {
        topic == Topic::Body && !self.tags.is_empty()
    }

    fn extras_ui(form: &mut Form, project: &mut Project, index: usize, topic: Topic) {
        let dealt: BTreeSet<_> = project.damage_types().into_iter().cloned().collect();
        let enemy = &mut project.enemies[index];
        match topic {
            Topic::Basics => {
                swarm_ui(form, project, index);
                splits_ui(form, project, index);
            }
            Topic::Protection => form.factors(&mut enemy.multipliers, dealt, |kind| {
                [
                    format!("multipliers.{kind}"),
                    format!("Takes {kind}"),
                    format!("Multiplies {kind} damage; 0 is immunity."),
                ]
            }),
            Topic::Body => form.tags("tags", &mut enemy.tags),
            Topic::Attack => {
                let options = [(Prey::Soldiers, "soldiers"), (Prey::Towers, "towers"), (Prey::Both, "both")];
                let help = "Heroes count as soldiers. Only a tower with a durability can be damaged.";
                form.choice(("attack_targets", "Attacks", help), &mut enemy.attack_targets, options);
            }
            _ => {}
        }
    }
}

fn swarm_ui(form: &mut Form, project: &mut Project, index: usize) {
    let words = ("swarm", "Swarm", "Its members enter close together, and flock. Tune how in the Flock tab.");
    let mut swarm = project.enemies[index].swarm;
    match form.switched(words, &mut swarm, Swarm::default) {
        Some(swarm) => {
            form.fields_in("swarm.", swarm, Swarm::FIELDS);
            crate::editor::swarms::make(project, index, *swarm);
        }
        None => project.enemies[index].swarm = None,
    }
}

fn splits_ui(form: &mut Form, project: &mut Project, index: usize) {
    let mut splits = std::mem::take(&mut project.enemies[index].splits);
    form.row(("splits", "Splits into", "Enemies that appear where it dies."), |ui| {
        let others = project.enemies.iter().filter(|other| other.id != project.enemies[index].id);
        let add = |ui: &mut Ui| {
            splits.extend(
                others
                    .filter(|own| ui.button(&own.id.0).clicked())
                    .map(|own| Split { enemy: own.id.clone(), count: 2 }),
            )
        };
        ui.menu_button("Add Split", |ui| layout::short_list(ui, add)).response
    });
    let mut number = 0;
    splits.retain_mut(|split| {
        number += 1;
        let row = form.row((&number.to_string(), &format!("  {}", split.enemy), "How many of them appear."), |ui| {
            inputs::number(ui, &format!("Count of split {number}"), &mut split.count, Bounds(1.0, 1e3));
            inputs::icon(ui, "🗑", &format!("Remove split {number}"))
        });
        !row.clicked()
    });
    project.enemies[index].splits = splits;
}
