//! What each column of a table is taken for.

use egui::{Label, RichText, ScrollArea, TextEdit, Ui};

use crate::formats::sheets::Table;
use crate::gui::widgets::inputs;
use crate::model::{Choices, Project};

pub fn ui(ui: &mut Ui, table: &Table, project: &Project, choices: &mut Choices) {
    let keys = table.keys(project);
    let grid = egui::Grid::new("columns").striped(true).min_col_width(200.0).max_col_width(204.0);
    ScrollArea::vertical().id_salt("columns").auto_shrink(false).show(ui, |ui| {
        grid.show(ui, |ui| {
            ["Column", "First values", "Taken as", "Unit"].into_iter().for_each(|title| drop(ui.weak(title)));
            ui.end_row();
            for (index, column) in table.columns.iter().enumerate() {
                let mut meaning = column.meaning.clone();
                ui.add(Label::new(&column.header).truncate());
                ui.add(Label::new(RichText::new(table.samples(index).join(" · ")).weak()).truncate());
                let options =
                    [(None, "(left out)")].into_iter().chain(keys.iter().map(|key| (Some(key.clone()), key.as_str())));
                inputs::choice(ui, &format!("Meaning of column {}", index + 1), &mut meaning.field, options);
                ui.add(TextEdit::singleline(&mut meaning.unit))
                    .accessible_name(format!("Unit of column {}", index + 1))
                    .on_hover_text("Empty means tiles and seconds. Or write px, px/s, ticks, ms, shots/s or %.");
                ui.end_row();
                if meaning != column.meaning {
                    choices.set_column(&column.header, meaning);
                }
            }
        })
    });
}
