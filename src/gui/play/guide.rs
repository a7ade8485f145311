//! How to play: the goal, this level's rules, its towers and its enemies.

use egui::text::LayoutJob;
use egui::{Align, Context, Key, Label, Layout, Modifiers, RichText, ScrollArea, Sense, TextStyle, Ui, Vec2, vec2};

use super::parts;
use crate::gui::theme::palette;
use crate::gui::widgets::{glyph, layout};
use crate::model::Project;
use crate::play::Visit;
use crate::play::briefing::{Briefing, Row};

/// In points.
const WIDEST: f32 = 1_080.0;
const RULE_NAME_WIDTH: f32 = 72.0;
const GLYPH_SIDE: f32 = 26.0;
/// What the title, the goal, the last line and the margins take of the window.
const FIXED_ROOM: Vec2 = vec2(110.0, 240.0);

const KEYS: &str = "1 to 9 pick a tower, N sends a wave, P pauses, F changes the speed. The wheel zooms. Point at a tower or a coming enemy for its numbers; HP can differ by wave.";

/// Says whether it was closed.
pub fn ui(ctx: &Context, visit: &Visit, briefing: &Briefing) -> bool {
    let room = ctx.content_rect().size() - FIXED_ROOM;
    parts::modal(ctx, "guide", room.x.min(WIDEST), |ui| {
        parts::title(ui, "How to play");
        ui.add(Label::new(RichText::new(&briefing.goal).size(15.0)).wrap());
        ui.separator();
        ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).auto_shrink([false, true]).show(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing = vec2(22.0, 7.0);
                let rules_width = ui.available_width() * 0.42;
                ui.horizontal_top(|ui| {
                    ui.vertical(|ui| {
                        ui.set_width(rules_width);
                        rules_ui(ui, briefing);
                    });
                    ui.columns_const(|[towers, enemies]| rows_ui(towers, enemies, visit, briefing));
                });
            },
        );
        ui.separator();
        let has_begun = visit.attempt.as_ref().is_some_and(|own| !own.game.is_untouched());
        let last_line = ui.horizontal(|ui| {
            let button = parts::large_button(ui, if has_begun { "Back to the Game" } else { "Start" });
            ui.add_space(8.0);
            ui.add(Label::new(RichText::new(parts::PRIVACY).small().weak()).wrap());
            button.clicked()
        });
        let is_keyed = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::F1));
        last_line.inner || is_keyed || parts::is_entered(ui) || parts::is_dismissed(ui)
    })
}

fn rules_ui(ui: &mut Ui, briefing: &Briefing) {
    ui.spacing_mut().item_spacing.x = 6.0;
    ui.heading("Rules");
    for (name, text) in briefing.rules.iter().map(|own| (own.0, own.1.as_str())).chain([("Keys", KEYS)]) {
        ui.horizontal_top(|ui| {
            ui.allocate_ui_with_layout(vec2(RULE_NAME_WIDTH, 0.0), Layout::top_down(Align::Min), |ui| {
                ui.set_width(RULE_NAME_WIDTH);
                layout::coloured(ui, palette(ui).accent, name);
            });
            ui.add(Label::new(text).wrap());
        });
    }
}

fn rows_ui(towers: &mut Ui, enemies: &mut Ui, visit: &Visit, briefing: &Briefing) {
    let project = &visit.list.project;
    towers.heading("Towers");
    briefing.towers.iter().for_each(|row| tower_ui(towers, project, row));
    enemies.heading("Enemies");
    for row in &briefing.enemies {
        let centre = row_ui(enemies, project.enemies[row.index].title(), "", &row.text);
        glyph::enemy(enemies.painter(), row.index, centre, GLYPH_SIDE / 3.0);
    }
}

pub fn tower_ui(ui: &mut Ui, project: &Project, row: &Row) {
    let tower = &project.towers[row.index];
    let centre = row_ui(ui, tower.title(), &format!("{} gold", tower.cost), &row.text);
    glyph::tower(ui.painter(), row.index, &tower.id.0, centre, GLYPH_SIDE);
}

/// Gives the centre of the room that it leaves for a glyph.
fn row_ui(ui: &mut Ui, name: &str, price: &str, text: &str) -> egui::Pos2 {
    let mut job = LayoutJob::default();
    let words = [
        RichText::new(format!("{name}  ")).strong(),
        RichText::new(price).small().color(palette(ui).warning),
        RichText::new(format!("\n{text}")).small().weak(),
    ];
    words.into_iter().for_each(|part| part.append_to(&mut job, ui.style(), TextStyle::Body.into(), Align::BOTTOM));
    let row = ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 9.0;
        let (room, _) = ui.allocate_exact_size(vec2(GLYPH_SIDE, GLYPH_SIDE + 6.0), Sense::hover());
        ui.add(Label::new(job).wrap());
        room.center()
    });
    row.inner
}
