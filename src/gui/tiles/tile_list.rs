//! The tiles of a set, and the selected one's weight and sockets.

use egui::{Button, ScrollArea, Sense, Ui, Vec2};

use crate::editor::ImageOwner;
use crate::gui::command::Command;
use crate::gui::widgets::{Form, art, layout};
use crate::model::{Bounds, Section, unused_id};
use crate::wfc::{Face, Tile, TileSet};

pub fn ui(ui: &mut Ui, set: &mut TileSet, selected: &mut usize, commands: &mut Vec<Command>) {
    *selected = (*selected).min(set.tiles.len().saturating_sub(1));
    let list = ScrollArea::vertical().id_salt("tile list").max_height(190.0).auto_shrink([false, true]);
    list.show_rows(ui, ui.spacing().interact_size.y, set.tiles.len(), |ui, rows| {
        for (index, tile) in rows.clone().zip(&set.tiles[rows]) {
            ui.horizontal(|ui| {
                let colour = tile.colour.or(tile.solids.last().map(|solid| solid.colour)).unwrap_or(0x50565f.into());
                let (swatch, _) = ui.allocate_exact_size(Vec2::splat(18.0), Sense::hover());
                match &tile.image {
                    Some(image) => art::paint(ui.painter(), image, swatch.center(), swatch.width()),
                    None => drop(ui.painter().rect_filled(swatch.shrink(2.0), 3, art::colour(colour))),
                }
                let button = Button::selectable(*selected == index, &tile.name).right_text(tile.weight.to_string());
                if ui.add(button.min_size([ui.available_width(), 0.0].into())).clicked() {
                    *selected = index;
                }
            });
        }
    });
    ui.horizontal(|ui| {
        if ui.button("Add Tile").on_hover_text("Add a copy of the selected tile.").clicked() {
            let tile = set
                .tiles
                .get(*selected)
                .cloned()
                .unwrap_or_else(|| Tile::new("tile".to_owned(), vec!["edge".to_owned(); 4]));
            *selected = set.tiles.len();
            set.tiles.push(Tile { name: unused_id(&tile.name, set.tiles.iter().map(|own| own.name.as_str())), ..tile });
        }
        if ui.add_enabled(set.tiles.len() > 1, Button::new("Delete Tile")).clicked() {
            set.tiles.remove(*selected);
        }
    });
    ui.separator();
    if let Some(mut tile) = set.tiles.get(*selected).cloned() {
        let owner = || ImageOwner::Tile(Box::new(set.clone()), *selected);
        ui.push_id(*selected, |ui| tile_ui(&mut Form::new(ui, Section::Project), &mut tile, owner, commands));
        set.tiles[*selected] = tile;
    }
}

fn tile_ui(form: &mut Form, tile: &mut Tile, owner: impl FnOnce() -> ImageOwner, commands: &mut Vec<Command>) {
    if let Some(name) = form.text(("", "Tile name", "Its name in the output, and in the constraints."), &tile.name) {
        tile.name = name;
    }
    form.number(
        ("", "Weight", "How often it is chosen, against the others. 0 leaves it out."),
        &mut tile.weight,
        Bounds::AMOUNT,
        "",
    );
    form.choice(
        ("", "Turns", "The quarter turns in which it can be placed."),
        &mut tile.turns,
        [(1, "as drawn"), (2, "two"), (4, "all four")],
    );
    if tile.solids.is_empty() {
        form.row(
            ("", "Colour", "Its colour in pictures. Without one, a flat tile shows its sockets and a block is empty."),
            |ui| {
                let mut colour = tile.colour.unwrap_or(0x50565f.into());
                let response = ui.color_edit_button_srgb(&mut colour.0).accessible_name("Colour");
                tile.colour = response.changed().then_some(colour).or(tile.colour);
                response
            },
        );
    }
    if tile.sockets.len() == 4 {
        form.image(
            "It is drawn in the place of the colour, and for terrain on every map.",
            &mut tile.image,
            owner,
            commands,
        );
    }
    form.optional(
        ("", "Height", "From 0 to 1: where in the landscape of patches it is likeliest."),
        &mut tile.level,
        0.5,
        Bounds::SHARE,
    );
    form.flag(("", "Broken", "It appears only in a ruin."), &mut tile.broken);
    layout::heading(form.ui, "Sockets");
    for (face, socket) in Face::ALL.into_iter().zip(&mut tile.sockets) {
        if let Some(name) =
            form.text(("", &format!("{face:?}"), "Any word. The table of fits says which sockets may face it."), socket)
        {
            *socket = name;
        }
    }
}
