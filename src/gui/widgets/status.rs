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
    let slots = (!level.map.is_open()).then_some(level.map.slots.len());
    let most = slots.into_iter().chain(level.max_towers.map(|most| most as usize)).min().map(|most| most.max(towers));
    let of = |part: f64, whole: f64| (part / whole.max(1.0), format!("{part} of {whole}"));
    let mut meters = vec![
        ("Wave", colours.accent, of(world.waves_started() as f64, level.waves.len() as f64)),
        ("Lives", colours.good, of(stage.lives_left(world) as f64, level.lives.into())),
        ("Gold", colours.warning, (gold / world.earned().coins().max(1.0), gold.floor().to_string())),
        ("Towers", colours.playtest, most.map_or((0.0, towers.to_string()), |most| of(towers as f64, most as f64))),
    ];
    if level.map.has_maze() {
        let (empty, now) = (stage.compiled.routes.maze_length(), world.routes().maze_length());
        meters.push(("Route", colours.measured, (1.0 - empty / now, format!("{now:.0} tiles"))));
    }
    ui.columns(meters.len(), |columns| {
        for (ui, (name, colour, (share, text))) in columns.iter_mut().zip(meters) {
            layout::meter(ui, share, colour, name, &text);
        }
    });
}
