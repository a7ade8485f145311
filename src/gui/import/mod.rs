//! The preview of an import: how the file is read, and what importing it will do.

mod columns;
mod layers;

use egui::{ScrollArea, Ui};

use super::theme::palette;
use super::view::Tab;
use super::widgets::{Form, inputs, layout};
use crate::editor::{Editor, Preview};
use crate::formats::import::Contents;
use crate::formats::without_flags;
use crate::model::{Bounds, Section, Subject, Units};

const WIDTH: f32 = 860.0;
/// Of the columns, or of the map and its layers.
const BODY_HEIGHT: f32 = 290.0;
const NOTES_HEIGHT: f32 = 110.0;

/// Those that spreadsheets save plain CSV in, by their WHATWG labels.
const ENCODINGS: [(&str, &str); 14] = [
    ("windows-1252", "Western"),
    ("windows-1250", "Central European"),
    ("windows-1251", "Cyrillic"),
    ("windows-1253", "Greek"),
    ("windows-1254", "Turkish"),
    ("windows-1255", "Hebrew"),
    ("windows-1256", "Arabic"),
    ("windows-1258", "Vietnamese"),
    ("windows-874", "Thai"),
    ("euc-kr", "Korean"),
    ("shift_jis", "Japanese"),
    ("gbk", "Chinese, simplified"),
    ("big5", "Chinese, traditional"),
    ("macintosh", "Mac Roman"),
];

pub fn subject_in(tab: Tab) -> Subject {
    match tab {
        Tab::Enemies => Subject::Enemies,
        Tab::Towers => Subject::Towers,
        _ => Subject::Waves,
    }
}

/// Says whether the dialog is over.
pub fn ui(ui: &mut Ui, preview: &mut Preview, editor: &mut Editor, tab: &mut Tab) -> bool {
    ui.set_width(WIDTH);
    ui.spacing_mut().item_spacing.y = 5.0;
    let name = preview.order.path.file_name().map_or("pasted cells".into(), |name| name.to_string_lossy());
    ui.add(egui::Label::new(egui::RichText::new(format!("Import {name}")).heading()).truncate());
    ui.horizontal(|ui| reading_ui(ui, preview));
    preview.update(editor);
    ui.separator();
    ui.allocate_ui([WIDTH, BODY_HEIGHT].into(), |ui| {
        ui.set_height(BODY_HEIGHT);
        match (&preview.contents, &preview.table) {
            (Ok(Contents::Map(drawing)), _) => {
                let level = preview
                    .outcome
                    .as_ref()
                    .ok()
                    .and_then(|(project, _)| project.levels.get(preview.order.level_in(project)?));
                layers::ui(ui, drawing, &preview.roles, level.map(|level| &level.map), &mut preview.choices);
            }
            (_, Some(table)) => columns::ui(ui, table, &editor.document.project, &mut preview.choices),
            (Err(_), _) => layout::empty_state(
                ui,
                "This file cannot be read yet",
                "Choose the encoding that it was saved in.",
                |_| {},
            ),
            _ => {}
        }
    });
    ui.separator();
    if preview.order.subject != Subject::Map {
        ui.columns(2, |halves| {
            tile_size_ui(&mut Form::new(&mut halves[0], Section::Project), &mut preview.units);
            tick_rate_ui(&mut Form::new(&mut halves[1], Section::Project), &mut preview.units);
        });
    }
    preview.update(editor);
    let notes = ScrollArea::vertical().id_salt("notes").max_height(NOTES_HEIGHT).min_scrolled_height(NOTES_HEIGHT);
    notes.auto_shrink(false).show(ui, |ui| match &preview.outcome {
        Ok((_, notes)) => {
            notes.warnings.iter().for_each(|warning| layout::coloured(ui, palette(ui).warning, without_flags(warning)));
            layout::hint(
                ui,
                format!(
                    "If you import this:\n{}",
                    Vec::from_iter(notes.facts.iter().map(|fact| without_flags(fact))).join("\n")
                ),
            );
        }
        Err(cause) => layout::coloured(ui, palette(ui).bad, format!("Not imported: {}", without_flags(cause))),
    });
    let buttons = ui.horizontal(|ui| {
        let is_confirmed =
            ui.add_enabled_ui(preview.outcome.is_ok(), |ui| inputs::primary(ui, "Import")).inner.clicked();
        (is_confirmed, ui.button("Cancel").clicked())
    });
    if buttons.inner.0 {
        editor.import(preview);
        *tab = match preview.order.subject {
            Subject::Map => Tab::Map,
            Subject::Statuses => Tab::Campaign,
            Subject::Enemies => Tab::Enemies,
            Subject::Towers => Tab::Towers,
            Subject::Curve | Subject::Waves => Tab::Waves,
        };
    }
    buttons.inner.0 || buttons.inner.1
}

/// What the file is taken for, and which part of it is read in which encoding.
fn reading_ui(ui: &mut Ui, preview: &mut Preview) {
    if preview.order.subject == Subject::Map {
        ui.checkbox(&mut preview.choices.reversed, "Reverse the roads")
            .on_hover_text("Enemies walk each road the other way.");
    } else {
        let subjects = [Subject::Enemies, Subject::Towers, Subject::Waves, Subject::Curve, Subject::Statuses];
        inputs::segments(ui, &mut preview.order.subject, subjects.map(|own| (own, format!("As {}", own.name()))));
    }
    let (names, mut sheet) = preview.sheets();
    if names.len() > 1 {
        let (label, read) = (if preview.order.subject == Subject::Map { "Level" } else { "Sheet" }, sheet);
        ui.separator();
        ui.weak(label);
        inputs::choice(ui, &format!("{label} to read"), &mut sheet, names.iter().map(|&name| (name, name)));
        if sheet != read {
            preview.choices.sheet = Some(sheet.to_owned());
        }
    }
    if preview.is_text()
        && (preview.order.subject != Subject::Map || preview.contents.is_err() || preview.choices.encoding.is_some())
    {
        ui.separator();
        ui.weak("Saved as");
        let listed = ENCODINGS.map(|(label, name)| (Some(label.to_owned()), format!("{name} ({label})")));
        let other = preview.choices.encoding.clone().filter(|own| ENCODINGS.iter().all(|known| known.0 != own));
        let options =
            [(None, "UTF-8".to_owned())].into_iter().chain(listed).chain(other.map(|own| (Some(own.clone()), own)));
        inputs::choice(ui, "Encoding", &mut preview.choices.encoding, options);
    }
}

pub fn units_ui(form: &mut Form, units: &mut Units) {
    tile_size_ui(form, units);
    tick_rate_ui(form, units);
}

fn tile_size_ui(form: &mut Form, units: &mut Units) {
    form.optional(
        ("units.tile_size", "Tile size", "Pixels to a tile in your game."),
        &mut units.tile_size,
        32.0,
        Bounds(1.0, 1e5),
    );
}

fn tick_rate_ui(form: &mut Form, units: &mut Units) {
    let words = ("units.tick_rate", "Tick rate", "Ticks to a second in your game; 60 unless set.");
    form.optional(words, &mut units.tick_rate, 60.0, Bounds(1.0, 1e5));
}
