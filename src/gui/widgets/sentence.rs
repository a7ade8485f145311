//! Abilities, each edited as the sentence that it is: "Every 6 s, summon 2 Imp".

use egui::{ComboBox, Response, Ui};

use super::inputs;
use crate::editor::abilities::{Names, blank};
use crate::model::effects::{About, Input, Lands, Zone};
use crate::model::{Ability, Bounds, Choice, Field, Owner, Reach, Split, Tag, Trigger, Unit, limits};

/// `name` tells its inputs from those of other lists, for screen readers.
pub fn list_ui(ui: &mut Ui, name: &str, owner: Owner, abilities: &mut Vec<Ability>, names: &mut Names) {
    let mut number = 0;
    abilities.retain_mut(|ability| {
        number += 1;
        let (name, mut stays) = (format!("{name} {number}"), true);
        ui.push_id(&name, |ui| {
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 4.0;
                ui.spacing_mut().interact_size.x = 34.0;
                stays = !inputs::icon(ui, "🗑", &format!("Remove {name}")).clicked();
                Sentence { name: &name, owner, names }.ui(ui, ability);
            });
            if let Some(zone) = &mut ability.zone {
                ui.indent("zone", |ui| {
                    list_ui(ui, &format!("{name}, zone ability"), Owner::Zone, &mut zone.abilities, names);
                    add_ui(ui, "Add to the Zone", Owner::Zone, &mut zone.abilities);
                });
            }
        });
        stays
    });
}

pub fn add_ui(ui: &mut Ui, label: &str, owner: Owner, abilities: &mut Vec<Ability>) {
    if ui.add_enabled(abilities.len() < limits::ABILITIES, egui::Button::new(label).small()).clicked() {
        abilities.push(blank(owner));
    }
}

struct Sentence<'a, 'n> {
    name: &'a str,
    owner: Owner,
    names: &'a mut Names<'n>,
}

impl Sentence<'_, '_> {
    fn ui(&mut self, ui: &mut Ui, ability: &mut Ability) {
        let mut when = ability.when;
        let triggers = self.owner.triggers().iter().map(|&when| (when, when.label(self.owner).to_owned(), when.help()));
        self.word(ui, "Trigger", &mut when, triggers);
        if when != ability.when {
            ability.set_trigger(when);
        }
        for field in Ability::FIELDS.iter().filter(|field| when.timing() == Some(field.key)) {
            self.field(ui, ability, field);
        }
        if ability.chance < 1.0 {
            self.amount(ui, "Chance", &mut ability.chance, Unit::Share, Bounds::SHARE);
            ui.label("of the time");
        }
        let is_for_someone = ability.zone.is_some() || ability.effects().iter().any(|about| !about.lands.is_once());
        for (about, input) in ability.inputs().into_iter().filter(|(_, input)| input.is_set()) {
            self.effect_ui(ui, about, input);
        }
        if is_for_someone || ability.to != Reach::Itself || self.owner != Owner::Enemy {
            self.reach_ui(ui, ability);
        }
        if !ability.name.is_empty() {
            ui.weak("called");
            self.text(ui, "Name", &ability.name).into_iter().for_each(|name| ability.name = name);
        }
        ui.menu_button("+", |ui| self.more_ui(ui, ability)).response.accessible_name(format!("Add to {}", self.name));
    }

    fn effect_ui(&mut self, ui: &mut Ui, about: &About, mut input: Input) {
        let removal = ui.menu_button(about.label.to_lowercase(), |ui| ui.button("Remove This Effect").clicked());
        removal.response.accessible_name(format!("{} in {}", about.label, self.name)).on_hover_text(about.help);
        let enemies = self.names.enemies.clone().into_iter().map(|(id, title)| (id, title, ""));
        match &mut input {
            Input::Amount(Some(amount)) => self.amount(ui, about.label, amount, about.unit, about.bounds),
            Input::Status(Some(id)) => {
                let known =
                    self.names.statuses.iter().map(|status| (Some(status.id.clone()), status.title().to_owned(), ""));
                let (options, mut chosen) =
                    (Vec::from_iter(known.chain([(None, "a new status".to_owned(), "")])), Some(id.clone()));
                self.word(ui, "Status", &mut chosen, options.into_iter());
                chosen.or_else(|| self.names.new_status()).map(|new| std::mem::replace(id, new));
            }
            Input::Enemy(Some(id)) => drop(self.word(ui, "Form", id, enemies)),
            Input::Enemies(Some(splits)) => {
                let mut number = 0;
                splits.retain_mut(|Split { enemy, count }| {
                    number += 1;
                    let was_none = *count == 0;
                    let name = format!("Count {number} of {}", self.name);
                    inputs::number(ui, &name, count, Bounds(0.0, 1e3)).on_hover_text("With 0, it is taken out.");
                    self.word(ui, &format!("Enemy {number}"), enemy, enemies.clone());
                    was_none || *count > 0
                });
            }
            Input::Zone(Some(zone)) => self.zone_ui(ui, zone),
            _ => {}
        }
        if removal.inner == Some(true) {
            input.clear();
        }
    }

    fn zone_ui(&mut self, ui: &mut Ui, zone: &mut Zone) {
        ui.label("of radius");
        self.field(ui, zone, &Zone::FIELDS[0]);
        ui.label("for");
        let mut seconds = zone.duration.unwrap_or(0.0);
        let before = seconds;
        inputs::number(ui, &format!("Duration of {}", self.name), &mut seconds, Bounds::SECONDS)
            .on_hover_text("With 0, it stays until its charges are spent.");
        if seconds != before {
            zone.duration = Some(seconds).filter(|&seconds| seconds > 0.0);
        }
        ui.label("s or");
        let charges = &Zone::COUNTS[0];
        inputs::number(ui, &format!("Charges of {}", self.name), &mut zone.charges, charges.bounds)
            .on_hover_text(charges.help);
        ui.label("charges");
    }

    fn reach_ui(&mut self, ui: &mut Ui, ability: &mut Ability) {
        ui.label("to");
        let suits = |to: &&Reach| match to {
            Reach::Target => ability.when.has_target(),
            Reach::Road => ability.zone.is_some(),
            _ => true,
        };
        let reaches = Vec::from_iter(Reach::ALL.iter().filter(suits).map(|&to| (to, to.label().to_owned(), to.help())));
        let before = ability.to;
        self.word(ui, "Reach", &mut ability.to, reaches.into_iter());
        if ability.to.has_radius() != before.has_radius() {
            ability.radius = if ability.to.has_radius() && self.owner == Owner::Enemy { 2.0 } else { 0.0 };
        }
        if let Some(tag) = ability.tag.clone() {
            ui.label("tagged");
            if let Some(word) = self.text(ui, "Tag", &tag.0) {
                ability.tag = (!word.is_empty()).then_some(Tag(word));
            }
        }
        if ability.to.has_radius() && (ability.radius > 0.0 || self.owner == Owner::Enemy) {
            ui.label("within");
            Ability::FIELDS
                .iter()
                .filter(|field| field.key == "radius")
                .for_each(|field| self.field(ui, ability, field));
        } else if ability.to.has_radius() {
            let usual = if self.owner == Owner::Zone { "on it" } else { "in range" };
            ability.radius = if ui.button(usual).on_hover_text("Click to give it a radius of its own.").clicked() {
                2.0
            } else {
                0.0
            };
        }
        if ability.most > 0 {
            ui.label("at most");
            let most = &Ability::COUNTS[0];
            inputs::number(ui, &format!("Most of {}", self.name), &mut ability.most, most.bounds)
                .on_hover_text(most.help);
        }
    }

    /// Further effects, and the parts that most sentences do without.
    fn more_ui(&mut self, ui: &mut Ui, ability: &mut Ability) {
        let (owner, mut chosen) = (self.owner, None);
        for (about, input) in ability.inputs() {
            let is_offered = match &input {
                Input::Zone(zone) => zone.is_none() && owner != Owner::Zone,
                _ if about.lands == Lands::OnOneEnemy && owner == Owner::Zone => false,
                Input::Enemies(_) => true,
                _ => !input.is_set(),
            };
            if is_offered && ui.button(about.label).on_hover_text(about.help).clicked() {
                match input {
                    Input::Enemies(Some(splits)) => splits.extend(self.names.another_summon()),
                    _ => chosen = Some(about.key),
                }
            }
        }
        chosen.inspect(|key| self.names.add_effect(ability, owner, key));
        ui.separator();
        if ability.chance == 1.0 && ui.button("Only Sometimes").clicked() {
            ability.chance = 0.5;
        }
        if ability.tag.is_none() && ability.to != Reach::Itself && ui.button("Only the Tagged").clicked() {
            ability.tag = Some("tag".into());
        }
        if ability.most == 0 && ability.to.is_area() && ui.button("Only the Nearest").clicked() {
            ability.most = 1;
        }
        if ability.name.is_empty() && ui.button("Give It a Name").clicked() {
            "Ability".clone_into(&mut ability.name);
        }
    }

    /// Gives what was typed, once that is done.
    fn text(&self, ui: &mut Ui, part: &str, value: &str) -> Option<String> {
        let (size, name) = ([70.0, ui.spacing().interact_size.y], format!("{part} of {}", self.name));
        ui.allocate_ui(size.into(), |ui| inputs::text(ui, &name, value, "").1).inner
    }

    /// A drop-down list that is as wide as its word. Each option has a tooltip, which may be empty.
    fn word<T: PartialEq>(
        &self,
        ui: &mut Ui,
        part: &str,
        value: &mut T,
        options: impl Iterator<Item = (T, String, &'static str)>,
    ) -> Response {
        let options = Vec::from_iter(options);
        let current = options.iter().find(|(option, ..)| option == value).map_or("?", |(_, label, _)| label).to_owned();
        // A list lays itself out on one line, so the sentence must be broken before it.
        let width = ui
            .painter()
            .layout_no_wrap(current.clone(), egui::TextStyle::Button.resolve(ui.style()), egui::Color32::WHITE)
            .size()
            .x;
        if width + 36.0 > ui.available_size_before_wrap().x {
            ui.end_row();
        }
        let shown = ComboBox::from_id_salt(part).selected_text(current).width(0.0).height(320.0).show_ui(ui, |ui| {
            for (option, label, help) in options {
                let entry = ui.selectable_label(option == *value, label);
                if if help.is_empty() { entry } else { entry.on_hover_text(help) }.clicked() {
                    *value = option;
                }
            }
        });
        shown.response.accessible_name(format!("{part} of {}", self.name))
    }

    fn field<Row>(&self, ui: &mut Ui, row: &mut Row, field: &Field<Row>) {
        self.amount(ui, field.label, (field.get_mut)(row), field.unit, field.bounds);
    }

    /// A share is shown as a percentage.
    fn amount(&self, ui: &mut Ui, part: &str, value: &mut f64, unit: Unit, Bounds(least, most): Bounds) {
        let (name, scale) = (format!("{part} of {}", self.name), if unit == Unit::Share { 100.0 } else { 1.0 });
        let before = (*value * scale * 1e9).round() / 1e9;
        let mut shown = before;
        inputs::number(ui, &name, &mut shown, Bounds(least * scale, most * scale));
        if shown != before {
            *value = shown / scale;
        }
        ui.label(if unit == Unit::Share { "%" } else { unit.symbol() });
    }
}

impl Trigger {
    fn label(self, owner: Owner) -> &'static str {
        match (self, owner) {
            (Self::Spawn, Owner::Tower) => "When built",
            (Self::Spawn, Owner::Zone) => "At once",
            (Self::Spawn, _) => "On entering",
            (Self::Every, _) => "Every",
            (Self::Hit, Owner::Enemy) => "When hit",
            (Self::Hit, _) => "On each hit",
            (Self::Shot, _) => "On each shot",
            (Self::HpBelow, _) => "With HP below",
            (Self::Death, Owner::Tower) => "When destroyed",
            (Self::Death, Owner::Zone) => "As it ends",
            (Self::Death, _) => "On death",
            (Self::Kill, _) => "On each kill",
            (Self::Use, _) => "When used, once in",
            (Self::Standing, _) => "While it stands",
            (Self::WaveEnd, _) => "After each wave",
        }
    }
}

impl Reach {
    fn label(self) -> &'static str {
        ["itself", "the target", "enemies", "towers", "soldiers", "the road"][self as usize]
    }
}
