//! The Balance tab: how the best play uses each tower, and what breaks the level.

mod figures;
mod suggestion;

use egui::{Button, Frame, RichText, Ui};

use super::theme::palette;
use super::view::{Selection, Tab, View};
use super::widgets::{inputs, layout};
use crate::balance::{Balance, Finding};
use crate::editor::Editor;
use crate::editor::viewing::Opponent;

const PURPOSE: &str = "An expert searches for the best play with every tower, with each alone and without each. That \
                       shows which towers are dominant, useless, compulsory or unused, and which upgrades are not worth taking.";

pub fn ui(ui: &mut Ui, editor: &mut Editor, view: &mut View) {
    let reading = editor.current_reading().filter(|reading| reading.stage.level.has_groups());
    let is_idle = editor.studies.activity().is_none();
    let check_button_ui = |ui: &mut Ui, editor: &mut Editor, label: &str| {
        let button = ui.add_enabled_ui(is_idle && reading.is_some(), |ui| inputs::primary(ui, label)).inner;
        if let Some(reading) = reading.as_ref().filter(|_| button.clicked()) {
            editor.studies.start_check(&editor.workers, reading);
        }
    };
    let Some(balance) = editor.current().and_then(|level| editor.studies.last_check(&level.id)).cloned() else {
        let (title, advice) = match reading.as_ref().map(|reading| editor.studies.expert(reading)) {
            Some(Some(expert)) => (format!("Headroom: at least {}", expert.best), PURPOSE),
            None if editor.current().is_some_and(|level| !level.has_groups()) => {
                ("No waves yet".to_owned(), "Press Generate, or add groups by hand. Towers are judged against waves.")
            }
            _ => ("Balance".to_owned(), PURPOSE),
        };
        let add_button = |ui: &mut Ui| check_button_ui(ui, editor, "Check Balance");
        return layout::work_area(ui, |ui| layout::empty_state(ui, &title, advice, add_button));
    };

    let current = reading.as_ref().filter(|reading| editor.studies.check(reading).is_some());
    layout::side_panel(ui, "balance", |ui| {
        ui.horizontal(|ui| {
            ui.strong("Findings");
            layout::to_the_right(ui, |ui| {
                let button = ui.add_enabled(is_idle && current.is_some(), Button::new("Suggest Prices"));
                let help =
                    "Look for costs that bring the families close together. Nothing changes until you apply them.";
                if let Some(reading) = current.filter(|_| button.on_hover_text(help).clicked()) {
                    editor.studies.start_suggestion(&editor.workers, editor.document.snapshot().clone(), reading);
                }
            });
        });
        layout::scrolled(ui, |ui| {
            if let Some(text) = balance.all_is_well() {
                layout::coloured(ui, palette(ui).good, format!("✔ {text}"));
            }
            for (index, finding) in balance.findings.iter().enumerate() {
                if finding_ui(ui, finding, current.is_some()) {
                    (view.tab, view.waves) = (Tab::Replay, Selection::one(finding.proof.wave));
                    view.opponent = Opponent::Proof(index);
                }
            }
            ui.add_space(6.0);
            layout::hint(ui, Balance::CAVEAT);
        });
    });
    layout::work_area(ui, |ui| {
        ui.horizontal(|ui| {
            ui.heading(format!("Headroom {}", balance.best));
            if current.is_none() {
                check_button_ui(ui, editor, "Check Again");
                ui.colored_label(palette(ui).warning, "The level has changed since this check.");
            } else if ui
                .button("Watch the Best Play")
                .on_hover_text("Against the toughest waves that it clears.")
                .clicked()
            {
                (view.tab, view.opponent) = (Tab::Replay, Opponent::ExpertAtHeadroom);
            }
        });
        layout::scrolled(ui, |ui| figures::ui(ui, &balance));
    });
    suggestion::ui(ui.ctx(), editor);
}

/// Says whether its proof was asked for.
fn finding_ui(ui: &mut Ui, finding: &Finding, is_current: bool) -> bool {
    let colour = if finding.fault.is_of_a_tower() { palette(ui).bad } else { palette(ui).warning };
    let frame = Frame::new().fill(colour.gamma_multiply(0.09)).corner_radius(5).inner_margin(8);
    let card = frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(RichText::new(&finding.title).color(colour).size(15.0));
        ui.label(&finding.reason);
        let button = ui.add_enabled(is_current, Button::new("⏵ Watch the Proof"));
        button.accessible_name(format!("Watch: {}", finding.title)).on_hover_text(&finding.proof.caption).clicked()
    });
    card.inner
}
