//! The preview of a spreadsheet: what each column will be taken for, and what importing it will do.

use std::sync::Arc;

use egui::{ScrollArea, Ui};

use super::theme::palette;
use super::view::Tab;
use super::widgets::{Form, inputs, layout};
use crate::editor::{Editor, Notice};
use crate::formats::sheets::{Column, Kind, Sheet, Table};
use crate::model::{Bounds, Project, Section, Units};

pub struct Import {
    sheets: Vec<Sheet>,
    table: Table,
    units: Units,
    /// What the mapping and units in it would make of the project.
    preview: Option<(Vec<Column>, Units, Arc<Project>, Outcome)>,
}

type Outcome = Result<(Project, Vec<String>), String>;

impl Import {
    /// Takes it for the kind of table whose headers it has most of; on a tie, for that of the tab in view.
    pub fn new(sheets: Vec<Sheet>, editor: &Editor, tab: Tab) -> Result<Self, String> {
        let project = &editor.document.project;
        let tables = Kind::ALL
            .into_iter()
            .map(|kind| Table::find(&sheets, kind, project, Some(editor.level)))
            .collect::<Result<Vec<_>, _>>()?;
        let score = |table: &Table| {
            let is_in_view = Self::tab_of(table.kind) == tab;
            (is_in_view && tab != Tab::Waves && table.known_columns() > 2, table.known_columns(), is_in_view)
        };
        let table = tables.into_iter().max_by_key(score).ok_or("there is nothing in it")?;
        Ok(Self { sheets, table, units: project.units, preview: None })
    }

    fn tab_of(kind: Kind) -> Tab {
        [Tab::Enemies, Tab::Towers, Tab::Waves, Tab::Waves][kind as usize]
    }

    /// Says whether the dialog is over.
    pub fn ui(&mut self, ui: &mut Ui, editor: &mut Editor, tab: &mut Tab) -> bool {
        let (project, mut kind) = (&editor.document.project, self.table.kind);
        ui.set_width(640.0);
        ui.spacing_mut().item_spacing.y = 5.0;
        ui.heading("Import a table");
        ui.horizontal(|ui| {
            inputs::segments(ui, &mut kind, Kind::ALL.map(|kind| (kind, format!("As {}", kind.name()))))
        });
        if kind != self.table.kind
            && let Ok(table) = Table::find(&self.sheets, kind, project, Some(editor.level))
        {
            (self.table, self.preview) = (table, None);
        }
        ScrollArea::vertical().max_height(270.0).min_scrolled_height(270.0).show(ui, |ui| self.columns_ui(ui, project));
        units_ui(&mut Form::new(ui, Section::Project), &mut self.units);

        self.preview.take_if(|own| {
            own.0 != self.table.columns || own.1 != self.units || !Arc::ptr_eq(&own.2, editor.document.snapshot())
        });
        let (.., outcome) = self.preview.get_or_insert_with(|| {
            let (mut copy, level) =
                (project.clone(), editor.current().filter(|_| !self.table.has("level")).map(|_| editor.level));
            copy.units = self.units;
            (
                self.table.columns.clone(),
                self.units,
                editor.document.snapshot().clone(),
                self.table.apply(&mut copy, level).map(|notes| (copy, notes)),
            )
        });
        match outcome {
            Ok((_, notes)) => layout::hint(ui, format!("If you import this:\n{}", notes.join("\n"))),
            Err(cause) => layout::coloured(ui, palette(ui).bad, cause),
        }
        let buttons = ui.horizontal(|ui| {
            (
                ui.add_enabled_ui(outcome.is_ok(), |ui| inputs::primary(ui, "Import")).inner.clicked(),
                ui.button("Cancel").clicked(),
            )
        });
        if let (true, Ok((imported, notes))) = (buttons.inner.0, outcome) {
            (editor.document.project, editor.notice, *tab) =
                (imported.clone(), Some(Notice::info(notes.join(" "))), Self::tab_of(kind));
        }
        buttons.inner.0 || buttons.inner.1
    }

    fn columns_ui(&mut self, ui: &mut Ui, project: &Project) {
        let keys = self.table.kind.keys(project);
        egui::Grid::new("columns").striped(true).min_col_width(150.0).max_col_width(154.0).show(ui, |ui| {
            ["Column", "First values", "Taken as", "Unit"].into_iter().for_each(|title| drop(ui.weak(title)));
            ui.end_row();
            for index in 0..self.table.columns.len() {
                let (samples, column) = (self.table.samples(index).join(" · "), &mut self.table.columns[index]);
                ui.add(egui::Label::new(&column.header).truncate());
                ui.add(egui::Label::new(egui::RichText::new(samples).weak()).truncate());
                let options =
                    [(None, "(left out)")].into_iter().chain(keys.iter().map(|key| (Some(key.clone()), key.as_str())));
                inputs::choice(ui, &format!("Meaning of column {}", index + 1), &mut column.key, options);
                let unit = egui::TextEdit::singleline(&mut column.unit);
                ui.add(unit)
                    .accessible_name(format!("Unit of column {}", index + 1))
                    .on_hover_text("Empty means tiles and seconds. Or write px, px/s, ticks, ms, shots/s or %.");
                ui.end_row();
            }
        });
    }
}

pub fn units_ui(form: &mut Form, units: &mut Units) {
    form.optional(
        ("units.tile_size", "Tile size", "Pixels to a tile in your game."),
        &mut units.tile_size,
        32.0,
        Bounds(1.0, 1e5),
    );
    form.optional(
        ("units.tick_rate", "Tick rate", "Ticks to a second in your game; 60 unless set."),
        &mut units.tick_rate,
        60.0,
        Bounds(1.0, 1e5),
    );
}
