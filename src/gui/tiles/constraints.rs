//! Which sockets fit, and the constraints on the whole grid.

use std::collections::BTreeSet;

use egui::Ui;

use crate::gui::widgets::{Form, inputs, layout};
use crate::model::{Bounds, Section};
use crate::wfc::{Count, Face, Spacing, TileSet};

/// Longer tables come from XML files, and are edited there.
const LISTED_FITS: usize = 200;

pub fn ui(ui: &mut Ui, set: &mut TileSet) {
    let named = set.tiles.iter().flat_map(|tile| &tile.sockets).chain(set.fits.iter().flatten());
    let sockets = Vec::from_iter(named.cloned().collect::<BTreeSet<_>>());
    let (tiles, options) = (Vec::from_iter(set.tiles.iter().map(|tile| tile.name.clone())), || {
        sockets.iter().map(|own| (own.clone(), own))
    });
    Form::fold(ui, Section::Project, "Sockets that fit", !set.is_3d(), |form| {
        let is_listed = set.fits.len() <= LISTED_FITS;
        if !is_listed {
            return layout::hint(form.ui, format!("{} pairs. Edit so many in the tile set's file.", set.fits.len()));
        }
        let first = sockets.first().cloned().unwrap_or_default();
        list_ui(form.ui, "Fit", &mut set.fits, [first.clone(), first], |ui, number, pair| {
            let half = ui.available_width() / 2.0 - 16.0;
            for (socket, side) in pair.iter_mut().zip(["First", "Second"]) {
                ui.allocate_ui([half, 20.0].into(), |ui| {
                    inputs::choice(ui, &format!("{side} socket of fit {number}"), socket, options())
                });
            }
        });
    });
    Form::fold(ui, Section::Project, "Borders and network", false, |form| {
        for &face in &Face::ALL[..if set.is_3d() { 6 } else { 4 }] {
            let (mut outside, any) = (set.borders.remove(&face), [(None, "anything")].into_iter());
            let words =
                ("", &*format!("{face:?} border"), "The socket that the outside shows on this side of the grid.");
            form.choice(words, &mut outside, any.chain(sockets.iter().map(|own| (Some(own.clone()), own.as_str()))));
            set.borders.extend(outside.map(|outside| (face, outside)));
        }
        let help = "All the cells with one of these sockets must be joined through them.";
        form.row(("", "Connected", help), |ui| inputs::subset(ui, "Connected", &mut set.connected, sockets.iter()));
    });
    let starter = Vec::from_iter(tiles.first().cloned());
    let tiles_ui = |ui: &mut Ui, name: String, chosen: &mut Vec<String>| {
        ui.allocate_ui([96.0, 20.0].into(), |ui| inputs::subset(ui, &name, chosen, tiles.iter()));
        ui.spacing_mut().interact_size.x = 34.0;
    };
    Form::fold(ui, Section::Project, "Counts, spacing and pins", false, |form| {
        let cells = Bounds(0.0, 1e6);
        list_ui(
            form.ui,
            "Count",
            &mut set.counts,
            Count { tiles: starter.clone(), min: 1, max: None },
            |ui, number, count| {
                tiles_ui(ui, format!("Tiles of count {number}"), &mut count.tiles);
                inputs::number(ui, &format!("Least of count {number}"), &mut count.min, cells)
                    .on_hover_text("The fewest cells that hold them.");
                let mut most = count.max.map_or(-1, i64::from);
                inputs::number(ui, &format!("Most of count {number}"), &mut most, Bounds(-1.0, 1e6))
                    .on_hover_text("The most cells; -1 for no limit.");
                count.max = most.try_into().ok();
            },
        );
        list_ui(
            form.ui,
            "Spacing",
            &mut set.spacing,
            Spacing { tiles: starter.clone(), distance: 2 },
            |ui, number, spacing| {
                tiles_ui(ui, format!("Tiles of spacing {number}"), &mut spacing.tiles);
                inputs::number(ui, &format!("Distance of spacing {number}"), &mut spacing.distance, Bounds(1.0, 64.0));
                ui.weak("cells apart");
            },
        );
        layout::hint(form.ui, "Click a flat grid to pin the selected tile there.");
        if !set.pins.is_empty() && form.ui.button(format!("Clear {} Pins", set.pins.len())).clicked() {
            set.pins.clear();
        }
    });
}

fn list_ui<Row>(
    ui: &mut Ui,
    noun: &str,
    rows: &mut Vec<Row>,
    starter: Row,
    mut row_ui: impl FnMut(&mut Ui, usize, &mut Row),
) {
    let mut number = 0;
    rows.retain_mut(|row| {
        number += 1;
        let line = ui.horizontal(|ui| {
            row_ui(ui, number, row);
            inputs::icon(ui, "🗑", &format!("Remove {} {number}", noun.to_lowercase()))
        });
        !line.inner.clicked()
    });
    rows.extend(ui.button(format!("Add {noun}")).clicked().then_some(starter));
}
