//! The screen between games: what there is to play, and where the runs are.

use egui::{Align, Atom, Button, Label, Layout, Margin, Panel, Response, RichText, Stroke, Ui, Vec2, vec2};

use super::parts;
use crate::gui::board::Board;
use crate::gui::theme::{self, palette};
use crate::gui::widgets::layout;
use crate::model::{Ending, Map};
use crate::play::Visit;
use crate::play::briefing::counted;

/// In points: the width of the page, by the cards in a row.
const WIDTHS: [f32; 4] = [600.0, 800.0, 1_020.0, 1_100.0];
const GAP: f32 = 16.0;
const TALLEST_MAP: f32 = 220.0;
/// A map's height for its width, until it is that tall.
const MAP_SHAPE: f32 = 0.62;

/// Gives the entry that was chosen.
pub fn ui(ui: &mut Ui, visit: &Visit) -> Option<usize> {
    let side = ((ui.available_width() - WIDTHS[cards_in_a_row(visit) - 1]) / 2.0).max(GAP);
    let mut chosen = visit.next().filter(|_| parts::is_entered(ui));
    Panel::bottom("runs").frame(theme::side(ui).inner_margin(Margin::symmetric(0, 18))).show(ui, |ui| {
        column(ui, side, |ui| runs_ui(ui, visit));
    });
    egui::CentralPanel::default().frame(theme::canvas(ui).inner_margin(0)).show(ui, |ui| {
        layout::scrolled(ui, |ui| {
            column(ui, side, |ui| {
                ui.add_space(32.0);
                greeting_ui(ui, visit);
                ui.add_space(GAP);
                chosen = cards_ui(ui, visit).or(chosen);
                ui.add_space(GAP);
            });
        });
    });
    chosen
}

fn cards_in_a_row(visit: &Visit) -> usize {
    visit.list.entries.len().min(WIDTHS.len())
}

fn column(ui: &mut Ui, side: f32, add: impl FnOnce(&mut Ui)) {
    let rect = ui.available_rect_before_wrap().shrink2(vec2(side, 0.0));
    ui.scope_builder(egui::UiBuilder::new().max_rect(rect), |ui| {
        ui.spacing_mut().item_spacing.y = 8.0;
        add(ui);
    });
}

fn greeting_ui(ui: &mut Ui, visit: &Visit) {
    let (name, count) = (&visit.list.project.name, visit.list.entries.len());
    let (title, text) = match visit.next() {
        None => (
            "Thank you for playing",
            "Please send your games back, as it says below. You can play again first.".to_owned(),
        ),
        Some(_) if visit.list.is_blind() => (
            name.as_str(),
            format!(
                "Play {count} versions of a tower-defense level, in turn. After each, say how much fun and how hard it was. There are no wrong answers."
            ),
        ),
        Some(_) => {
            (name.as_str(), "Play as you would for fun. Losing tells the designer as much as winning does.".to_owned())
        }
    };
    ui.label(RichText::new("TOWER-DEFENSE PLAYTEST").small().extra_letter_spacing(1.5).color(palette(ui).accent));
    ui.label(RichText::new(if title.is_empty() { "Welcome" } else { title }).size(36.0).strong());
    ui.add(Label::new(RichText::new(text).size(16.0).weak()).wrap());
}

fn cards_ui(ui: &mut Ui, visit: &Visit) -> Option<usize> {
    let (count, mut chosen) = (visit.list.entries.len(), None);
    let in_a_row = cards_in_a_row(visit);
    ui.spacing_mut().item_spacing = vec2(GAP, GAP);
    for first in (0..count).step_by(in_a_row) {
        ui.columns(in_a_row, |columns| {
            for (ui, entry) in columns.iter_mut().zip(first..count) {
                chosen = card_ui(ui, visit, entry).then_some(entry).or(chosen);
            }
        });
    }
    chosen
}

/// Says whether it was chosen.
fn card_ui(ui: &mut Ui, visit: &Visit, entry: usize) -> bool {
    let (level, title, colours) = (&visit.list.entries[entry].level, visit.title_of(entry), palette(ui));
    let (is_next, is_open) = (visit.next() == Some(entry), visit.may_start(entry));
    let edge = Stroke::new(1.5, if is_next { colours.accent } else { egui::Color32::TRANSPARENT });
    let card = parts::card(ui).stroke(edge).show(ui, |ui| {
        ui.spacing_mut().item_spacing = vec2(6.0, 6.0);
        let size = vec2(ui.available_width(), (ui.available_width() * MAP_SHAPE).min(TALLEST_MAP));
        let is_in_view = ui.is_rect_visible(egui::Rect::from_min_size(ui.cursor().min, size));
        let map = ui.add_enabled_ui(is_open, |ui| match is_in_view {
            true => map_ui(ui, &title, size, &level.map),
            false => ui.allocate_response(size, egui::Sense::hover()),
        });
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            ui.add(Label::new(RichText::new(&title).heading()).truncate())
        });
        ui.horizontal(|ui| {
            ui.weak(counted(level.waves.len(), "wave", "waves"));
            layout::to_the_right(ui, |ui| match visit.ending_of(entry) {
                Some(Ending::Won) => _ = ui.colored_label(colours.good, "Won"),
                Some(Ending::Lost) => _ = ui.colored_label(colours.bad, "Lost"),
                Some(Ending::Left) => _ = ui.weak("Left"),
                None => {}
            });
        });
        let verb = if visit.ending_of(entry).is_some() { "Play Again" } else { "Play" };
        let (text, fill) = match is_next {
            true => (RichText::new(verb).color(ui.visuals().extreme_bg_color), colours.accent),
            false => (RichText::new(verb), ui.visuals().widgets.inactive.bg_fill),
        };
        let button = Button::new((Atom::grow(), text.size(16.0), Atom::grow())).fill(fill).min_size(vec2(size.x, 34.0));
        let button = ui.add_enabled(is_open, button).accessible_name(format!("{verb}: {title}"));
        button.on_disabled_hover_text("The versions are played in turn.").clicked() || map.inner.clicked()
    });
    card.inner
}

fn map_ui(ui: &mut Ui, title: &str, size: Vec2, map: &Map) -> Response {
    let board = Board::show(ui, &format!("Map of {title}"), size, map, None);
    if map.has_maze() {
        board.walks(map, &map.walks([]));
    }
    board.response
}

fn runs_ui(ui: &mut Ui, visit: &Visit) {
    let (folder, runs) = (visit.recorder.folder().display().to_string(), visit.recorder.runs());
    ui.label(
        RichText::new(match runs {
            0 => "When you are done, send this folder back to whoever asked you to play:".to_owned(),
            runs => format!(
                "You have played {}. Send this folder back to whoever asked you to play:",
                counted(runs as usize, "game", "games")
            ),
        })
        .size(16.0)
        .strong(),
    );
    ui.horizontal(|ui| {
        layout::to_the_right(ui, |ui| {
            parts::quit_ui(ui);
            if ui.button("Copy Path").clicked() {
                ui.ctx().copy_text(folder.clone());
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                layout::coloured(ui, palette(ui).accent, &folder)
            });
        });
    });
    ui.add(Label::new(RichText::new(parts::PRIVACY).small().weak()).wrap());
}
