//! What the tables share: their look, row selection, and moving between cells by keyboard.

use egui::{Align, Key, Label, Layout, Modifiers, Response, RichText, Sense, Ui};
use egui_extras::{Column, TableBuilder, TableRow};

use crate::gui::view::Selection;

pub const ROW_HEIGHT: f32 = 25.0;

#[derive(Clone, Copy, PartialEq)]
struct Cell {
    row: usize,
    column: &'static str,
}

#[derive(Default)]
pub struct Cursor {
    focused: Option<Cell>,
    wanted: Option<Cell>,
    /// The selected row when the table was last drawn.
    shown: usize,
}

impl Cursor {
    /// Acts on the keys, and starts a table that keeps the selection in view.
    pub fn table<'a>(
        &mut self,
        ui: &'a mut Ui,
        id: impl egui::AsIdSalt,
        rows: usize,
        selection: &mut Selection,
    ) -> TableBuilder<'a> {
        selection.keep_within(rows);
        let focused = self.focused.take();
        let is_free = ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none());
        if rows > 0 && (focused.is_some() || is_free) {
            let extend = ui.input(|input| input.modifiers.shift) && focused.is_none();
            let pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
            let enter = focused.is_some() && selection.head + 1 < rows && pressed(Key::Enter);
            let step = isize::from(pressed(Key::ArrowDown) || enter) - isize::from(pressed(Key::ArrowUp));
            if step != 0 {
                selection.go_to(selection.head.saturating_add_signed(step).min(rows - 1), extend);
                self.wanted = focused.map(|cell| Cell { row: selection.head, ..cell });
            }
        }
        // Cells look like text until the pointer is over them.
        let visuals = ui.visuals_mut();
        visuals.widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
        visuals.text_edit_bg_color = Some(egui::Color32::TRANSPARENT);
        let table = TableBuilder::new(ui).id_salt(id).striped(true).sense(Sense::CLICK).auto_shrink(false);
        let table =
            table.min_scrolled_height(0.0).animate_scrolling(false).cell_layout(Layout::left_to_right(Align::Center));
        let has_moved = std::mem::replace(&mut self.shown, selection.head) != selection.head;
        if has_moved { table.scroll_to_row(selection.head, None) } else { table }
    }

    /// Makes an input one of the cells that the keyboard moves between.
    pub fn cell(&mut self, response: &Response, row: usize, column: &'static str, selection: &mut Selection) {
        let cell = Cell { row, column };
        if self.wanted == Some(cell) {
            self.wanted = None;
            response.request_focus();
            response.ctx.request_repaint();
        }
        if self.wanted.is_none() && (response.has_focus() || response.dragged()) {
            *selection = Selection::one(row);
            self.focused = response.has_focus().then_some(cell);
        }
    }
}

pub fn header(row: &mut TableRow, label: &str, help: &str) {
    row.col(|ui| {
        ui.add(Label::new(RichText::new(label).weak()).extend()).on_hover_text(help);
    });
}

/// Call after a row's last cell. Says whether the row was clicked.
pub fn select_on_click(row: &TableRow, selection: &mut Selection) -> bool {
    let response = row.response();
    if response.clicked() {
        selection.go_to(row.index(), response.ctx.input(|input| input.modifiers.shift));
    }
    response.clicked()
}

/// Adds columns and their header from labels, widths and tooltips. A width of 0 takes the rest.
pub fn with_columns<'a>(mut table: TableBuilder<'a>, columns: &[(&str, f32, &str)]) -> egui_extras::Table<'a> {
    for &(_, width, _) in columns {
        table = table.column(if width == 0.0 { Column::remainder() } else { Column::exact(width) }.clip(true));
    }
    table.header(20.0, |mut row| columns.iter().for_each(|(label, _, help)| header(&mut row, label, help)))
}
