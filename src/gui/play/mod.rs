//! The play window: the game alone, for a tester. It knows nothing of the editor's files.

mod guide;
mod menu;
mod parts;
mod result;

use egui::{Button, Context, Key, Label, Panel, RichText, Ui};

use super::playtest::{GameView, coming_wave_ui, is_pressed};
use super::theme::{self, palette};
use super::widgets::{art, glyph, inputs, layout, status};
use crate::play::Visit;
use crate::play::briefing::{self, Briefing};

const TITLE: &str = "Wavewright Playtest";

/// What lies over a game and holds its clock.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Overlay {
    Guide,
    Leaving,
}

pub struct PlayWindow {
    pub visit: Visit,
    view: GameView,
    /// That of the game that is on, or of the last.
    briefing: Option<Briefing>,
    overlay: Option<Overlay>,
    /// When the result came up, in the window's seconds.
    ended_at: Option<f64>,
    /// Closing was refused once, because a run is not saved.
    has_warned: bool,
}

impl PlayWindow {
    /// A single level needs no menu first.
    pub fn new(visit: Visit) -> Self {
        let view = GameView::for_a_tester();
        let mut window = Self { visit, view, briefing: None, overlay: None, ended_at: None, has_warned: false };
        if window.visit.list.entries.len() == 1 {
            window.start(0);
        }
        window
    }

    /// Call it once, before the first frame.
    pub fn install(&self, ctx: &Context) {
        parts::install_style(ctx);
        art::follow(ctx, &self.visit.list.project);
    }

    pub fn ui(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        self.failure_ui(ui);
        if self.visit.attempt.is_some() {
            self.game_ui(ui);
            self.overlay_ui(ctx);
        } else if let Some(entry) = menu::ui(ui, &self.visit) {
            self.start(entry);
            ctx.request_repaint();
        }
        self.visit.record();
    }

    /// Before each [`Self::ui`], and in its place while the window is minimised or covered.
    pub fn logic(&mut self, ctx: &Context) {
        if ctx.input(|input| input.viewport().close_requested()) {
            self.visit.put_away();
            self.visit.recorder.save();
            if self.visit.recorder.failure().is_some() && !std::mem::replace(&mut self.has_warned, true) {
                super::refuse_to_close(ctx);
            }
        }
    }

    /// The guide opens by itself, unless it would say what it said last.
    fn start(&mut self, entry: usize) {
        self.visit.start(entry);
        let Visit { list, attempt, .. } = &self.visit;
        let briefing = attempt.as_ref().map(|own| Briefing::of(&list.project, &own.game.stage));
        self.overlay = (briefing != self.briefing).then_some(Overlay::Guide);
        (self.briefing, self.view, self.ended_at) = (briefing, GameView::for_a_tester(), None);
    }

    fn failure_ui(&mut self, ui: &mut Ui) {
        let Some(failure) = self.visit.recorder.failure() else { return };
        let closing = if self.has_warned { " If you close the window again, it is lost." } else { "" };
        let text = format!("Your run is not saved. {failure}.{closing}");
        Panel::top("failure").frame(theme::side(ui)).show(ui, |ui| {
            ui.horizontal(|ui| {
                if ui.button("Save Again").clicked() {
                    self.visit.recorder.save();
                }
                layout::coloured(ui, palette(ui).bad, text);
            });
        });
    }

    fn game_ui(&mut self, ui: &mut Ui) {
        self.title_ui(ui);
        let Self { visit: Visit { list, attempt: Some(attempt), .. }, view, .. } = self else { return };
        let is_held = self.overlay.is_some() || attempt.ending().is_some();
        let game = &mut attempt.game;
        if !is_held {
            view.pass_frame(ui, game);
        }
        layout::side_panel(ui, "shop", |ui| {
            if let Some(row) = view.tower_in_hand().and_then(|place| self.briefing.as_ref()?.towers.get(place)) {
                let frame = egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 10));
                Panel::bottom("in hand")
                    .frame(frame)
                    .resizable(false)
                    .show(ui, |ui| guide::tower_ui(ui, &list.project, row));
            }
            layout::scrolled(ui, |ui| {
                if let Some(wave) = coming_wave_ui(ui, game) {
                    glyph::wrapped_chips_ui(ui, &list.project, &briefing::totals_of(wave), false, glyph::Detail::Count);
                }
                view.orders_ui(ui, game);
                view.shop_ui(ui, game);
            });
        });
        layout::work_area(ui, |ui| {
            status::ui(ui, &game.stage, game.world());
            Panel::bottom("controls").frame(theme::canvas(ui)).show(ui, |ui| view.controls_ui(ui, game, |_, _| {}));
            view.board_ui(ui, game);
        });
    }

    fn title_ui(&mut self, ui: &mut Ui) {
        let Some(attempt) = &self.visit.attempt else { return };
        let (title, is_untouched) = (self.visit.title_of(attempt.entry), attempt.game.is_untouched());
        Panel::top("title").frame(theme::side(ui).inner_margin(egui::Margin::symmetric(12, 8))).show(ui, |ui| {
            ui.horizontal(|ui| {
                layout::to_the_right(ui, |ui| {
                    match ui.button("Leave").on_hover_text("Stop playing this one.").clicked() {
                        true if is_untouched => self.visit.put_away(),
                        true => self.overlay = Some(Overlay::Leaving),
                        false => {}
                    }
                    if ui.add(Button::new("How to Play").shortcut_text("F1")).clicked() || is_pressed(ui, Key::F1) {
                        self.overlay = Some(Overlay::Guide);
                    }
                    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                        ui.add(Label::new(RichText::new(title).heading()).truncate());
                    });
                });
            });
        });
    }

    fn overlay_ui(&mut self, ctx: &Context) {
        let Some((attempt, briefing)) = self.visit.attempt.as_ref().zip(self.briefing.as_ref()) else { return };
        let (entry, now) = (attempt.entry, ctx.input(|input| input.time));
        match self.overlay {
            _ if attempt.ending().is_some() => {
                match result::ui(ctx, &mut self.visit, now - *self.ended_at.get_or_insert(now)) {
                    Some(result::Choice::Continue) => self.visit.put_away(),
                    Some(result::Choice::PlayAgain) => self.start(entry),
                    None => return,
                }
            }
            Some(Overlay::Guide) if guide::ui(ctx, &self.visit, briefing) => self.overlay = None,
            Some(Overlay::Leaving) if let Some(leaves) = leaving_ui(ctx) => {
                self.overlay = None;
                if leaves {
                    self.visit.leave();
                }
            }
            _ => return,
        }
        ctx.request_repaint();
    }
}

/// Gives whether to leave, once that is answered.
fn leaving_ui(ctx: &Context) -> Option<bool> {
    parts::modal(ctx, "leaving", 380.0, |ui| {
        parts::title(ui, "Leave this game?");
        ui.label("It is saved as far as you have got, but you cannot come back to it.");
        let buttons = ui.horizontal(|ui| {
            let stays = inputs::primary(ui, "Keep Playing").clicked() || parts::is_dismissed(ui);
            ui.button("Leave the Game").clicked().then_some(true).or(stays.then_some(false))
        });
        buttons.inner
    })
}

fn options(size: [f32; 2], least: [f32; 2]) -> eframe::NativeOptions {
    let viewport = egui::ViewportBuilder::default().with_app_id("wavewright");
    eframe::NativeOptions { viewport: viewport.with_inner_size(size).with_min_inner_size(least), ..Default::default() }
}

impl eframe::App for &mut PlayWindow {
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        PlayWindow::logic(self, ctx);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        PlayWindow::ui(self, ui);
    }
}

/// Runs until the window closes, and hands the visit back.
pub fn launch(visit: Visit) -> eframe::Result<Visit> {
    let mut window = PlayWindow::new(visit);
    let lent = &mut window;
    let create = Box::new(|context: &eframe::CreationContext| {
        lent.install(&context.egui_ctx);
        Ok(Box::new(lent) as Box<dyn eframe::App>)
    });
    let ran = eframe::run_native(TITLE, options([1_280.0, 720.0], [900.0, 600.0]), create);
    // However the window went, the run is written as far as it had got.
    window.visit.put_away();
    ran.map(|()| window.visit)
}

struct Failure<'a>(&'a str);

impl eframe::App for Failure<'_> {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        egui::CentralPanel::default().frame(theme::side(ui).inner_margin(24)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 12.0;
            layout::scrolled(ui, |ui| {
                parts::title(ui, "The playtest cannot start");
                layout::coloured(ui, palette(ui).bad, self.0);
                ui.label("Unpack the whole folder to a place where you can save files, such as your desktop, and try again. If that does not help, tell whoever sent it.");
                parts::quit_ui(ui);
            });
        });
    }
}

/// With no display this does nothing, and the message on standard error has to do.
pub fn show_failure(text: &str) {
    let create = Box::new(|context: &eframe::CreationContext| {
        parts::install_style(&context.egui_ctx);
        Ok(Box::new(Failure(text)) as Box<dyn eframe::App>)
    });
    let _ = eframe::run_native(TITLE, options([620.0, 280.0], [400.0, 200.0]), create);
}
