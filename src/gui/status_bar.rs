//! The bottom of the window: progress, the last message, and the problems list.

use std::time::Duration;

use egui::{Button, Label, Panel, ProgressBar, RichText, ScrollArea, Ui};

use super::command::Command;
use super::theme::{self, palette};
use super::view::{BesideWaves, Selection, Tab, View};
use super::widgets::{jump, layout};
use crate::editor::Editor;
use crate::model::{Problem, Section, Severity};

pub fn ui(ui: &mut Ui, editor: &mut Editor, view: &mut View) {
    Panel::bottom("status").frame(theme::side(ui).inner_margin(egui::Margin::symmetric(10, 4))).show(ui, |ui| {
        ui.horizontal(|ui| {
            layout::to_the_right(ui, |ui| {
                let is_blocked = editor.problems.first().is_some_and(|worst| worst.severity == Severity::Error);
                let text = match editor.problems.len() {
                    0 => RichText::new("No problems").weak(),
                    count => RichText::new(format!("⚠ {count} problem{}", if count == 1 { "" } else { "s" }))
                        .color(if is_blocked { palette(ui).bad } else { palette(ui).warning }),
                };
                view.shows_problems ^= ui.add(Button::selectable(view.shows_problems, text)).clicked();
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| activity_ui(ui, editor, view));
            });
        });
    });
    if view.shows_problems {
        Panel::bottom("problems")
            .frame(theme::side(ui))
            .resizable(false)
            .exact_size(120.0)
            .show(ui, |ui| problems_ui(ui, editor, view));
    }
}

fn activity_ui(ui: &mut Ui, editor: &Editor, view: &mut View) {
    if let Some((verb, progress)) = editor.activity() {
        ui.add(
            ProgressBar::new(progress.done() as f32).desired_width(200.0).desired_height(8.0).fill(palette(ui).accent),
        );
        Command::Cancel.button_ui(ui, &mut view.commands);
        ui.label(format!("{verb}…"));
        progress.describe_time_left().map(|left| ui.weak(left));
        ui.ctx().request_repaint_after(Duration::from_millis(50));
    }
    if let Some(notice) = &editor.notice {
        let text = RichText::new(notice.text.replace('\n', "  "));
        ui.add(Label::new(if notice.is_error { text.color(palette(ui).bad) } else { text }).truncate());
    }
}

fn problems_ui(ui: &mut Ui, editor: &mut Editor, view: &mut View) {
    if editor.problems.is_empty() {
        return layout::hint(ui, "Nothing is wrong with this project.");
    }
    let mut chosen = None;
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        ui.spacing().interact_size.y,
        editor.problems.len(),
        |ui, rows| {
            for problem in &editor.problems[rows] {
                let (word, colour) = if problem.severity == Severity::Error {
                    ("Error", palette(ui).bad)
                } else {
                    ("Warning", palette(ui).warning)
                };
                let text = (
                    RichText::new(word).color(colour),
                    format!("{}: {} {}", problem.owner, problem.field, problem.cause),
                );
                if ui.add(Button::new(text).frame_when_inactive(false).truncate()).clicked() {
                    chosen = Some(problem.clone());
                }
            }
        },
    );
    chosen.inspect(|problem| go_to(ui, problem, editor, view));
}

fn go_to(ui: &Ui, problem: &Problem, editor: &mut Editor, view: &mut View) {
    editor.level = problem.section.level().unwrap_or(editor.level);
    match problem.section {
        Section::Project | Section::Status(_) => view.tab = Tab::Campaign,
        Section::Enemy(row) => (view.tab, view.enemies) = (Tab::Enemies, Selection::one(row)),
        Section::Tower(row) => (view.tab, view.towers) = (Tab::Towers, Selection::one(row)),
        Section::Map(_) => view.tab = Tab::Map,
        Section::Wave { wave, .. } => {
            (view.tab, view.waves, view.beside_waves) = (Tab::Waves, Selection::one(wave), BesideWaves::Wave)
        }
        Section::Level(_) | Section::Player(_) | Section::Rules(_) | Section::Search(_) => view.tab = Tab::Waves,
    }
    jump::request(ui.ctx(), problem);
}
