//! A tower's numbers, for a tooltip.

use egui::{Grid, Ui};

use crate::model::{Field, Topic, Tower, Troop, Unit};

/// The basics, and every other number that differs from a plain tower's.
pub fn tower_ui(ui: &mut Ui, tower: &Tower) {
    let plain = Tower::new("");
    ui.strong(tower.title());
    let traits = tower.traits();
    if !traits.is_empty() {
        ui.weak(traits.join(", "));
    }
    Grid::new("card").spacing([14.0, 1.0]).min_row_height(16.0).show(ui, |ui| {
        let is_shown = |field: &&Field<Tower>| match field.topic {
            Topic::Basics => tower.damage > 0.0 || tower.range > 0.0 || field.key == "cost",
            _ => (field.get)(tower) != (field.get)(&plain),
        };
        for field in Tower::FIELDS.iter().filter(is_shown) {
            let value = (field.get)(tower);
            ui.weak(field.label);
            ui.label(match field.unit {
                Unit::Share => format!("{}%", (value * 1e4).round() / 1e2),
                unit => format!("{value} {}", unit.symbol()),
            });
            ui.end_row();
        }
        if let Some(Troop { count, hp, damage, interval, .. }) = tower.soldiers {
            ui.weak("Soldiers");
            ui.label(format!("{count} of {hp} HP, who deal {damage} every {interval} s"));
        }
    });
}
