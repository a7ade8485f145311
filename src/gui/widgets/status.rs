//! The wave, lives, gold and towers of a world, in one row.

use egui::Ui;

use super::layout;
use crate::gui::theme::palette;
use crate::player::Stage;
use crate::sim::World;

pub fn ui(ui: &mut Ui, stage: &Stage, world: &World) {
    let (level, colours) = (&stage.level, palette(ui));
    let gold = world.gold().coins().max(0.0);
    let towers = world.towers().len();
    let most = level.tower_limit().min(level.map.slots.len()).max(towers);
    let of = |part: f64, whole: f64| (part / whole.max(1.0), format!("{part} of {whole}"));
    let meters = [
        ("Wave", colours.accent, of(world.waves_started() as f64, level.waves.len() as f64)),
        ("Lives", colours.good, of(stage.lives_left(world) as f64, level.lives.into())),
        ("Gold", colours.warning, (gold / world.earned().coins().max(1.0), gold.floor().to_string())),
        ("Towers", colours.playtest, of(towers as f64, most as f64)),
    ];
    ui.columns(meters.len(), |columns| {
        for (ui, (name, colour, (share, text))) in columns.iter_mut().zip(meters) {
            layout::meter(ui, share, colour, name, &text);
        }
    });
}
