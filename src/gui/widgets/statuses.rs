//! The settings of a status, and the colour by which it is known in a fight.

use egui::ecolor::Hsva;
use egui::{Color32, Sense, Ui, Vec2};

use super::{Form, inputs};
use crate::editor::rows;
use crate::model::{Bounds, Project, Section, Status, Topic};

const USES_SHOWN: usize = 12;

/// Neighbours in the table are far apart on the colour wheel.
pub fn colour(place: usize) -> Color32 {
    Hsva::new((0.83 + place as f32 * 0.382).fract(), 0.85, 1.0, 1.0).into()
}

pub fn dot_ui(ui: &mut Ui, place: usize) {
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(12.0), Sense::hover());
    ui.painter().circle(rect.center(), 4.5, colour(place), (1.0, super::glyph::OUTLINE));
}

/// One line that unfolds. Gives why a new id was refused, if it was.
pub fn ui(ui: &mut Ui, project: &mut Project, place: usize) -> Option<String> {
    let (status, mut new_id, mut removal) = (&mut project.statuses[place], None, None);
    let title = format!("{}: {}", status.title(), status.summary());
    Form::new(ui, Section::Status(place)).group(&format!("status {place}"), &title, |form| {
        new_id = form
            .text(("id", "Status id", "What abilities and the export call it. They follow a change."), &status.id.0);
        if let Some(name) = form.text(("name", "Status name", "What Replay and Playtest call it."), &status.name) {
            status.name = name;
        }
        form.optional(
            ("duration", "Lasts", "Seconds. Unset, it stays for good."),
            &mut status.duration,
            3.0,
            Bounds::SECONDS,
        );
        form.fields(status, Status::COUNTS);
        form.flags(status, Status::FLAGS);
        let help =
            "Of statuses with the same word here, one that changes more replaces the others. Flat slows have the word slow.";
        if let Some(group) = form.text(("group", "Group", help), &status.group) {
            status.group = group;
        }
        let three = |yes, no| [(None, "as it is"), (Some(true), yes), (Some(false), no)];
        form.ui.weak("On an enemy");
        form.fields(status, Status::FIELDS.iter().filter(|field| field.topic == Topic::OnEnemies));
        form.choice(
            ("hidden", "Stealth", "In place of the enemy's own."),
            &mut status.hidden,
            three("hidden", "revealed"),
        );
        form.ui.weak("On a tower or a troop");
        form.fields(status, Status::FIELDS.iter().filter(|field| field.topic == Topic::OnTowers));
        form.choice(("detects", "Detection", "In place of its own."), &mut status.detects, three("detects", "blind"));
        form.row(("", "", "Abilities that only give it go too."), |ui| {
            removal.insert(inputs::icon(ui, "🗑", "Remove Status")).clone()
        });
    });
    let uses_ui = |ui: &mut Ui| {
        for used in project.status_uses(&project.statuses[place].id).iter().take(USES_SHOWN) {
            ui.label(format!("Given by {used}"));
        }
    };
    let is_removed = removal.is_some_and(|button| button.on_hover_ui(uses_ui).clicked());
    if is_removed {
        project.delete_status(place);
    }
    new_id.filter(|_| !is_removed).and_then(|id| rows::rename::<Status>(project, place, &id).err())
}
