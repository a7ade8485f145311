//! The runs one by one, and the files that were left out.

use egui::{Button, CollapsingHeader, RichText, ScrollArea, Ui};

use crate::editor::viewing::Opponent;
use crate::editor::{Editor, WatchedRun};
use crate::gui::theme::palette;
use crate::gui::view::{Selection, Tab, View};
use crate::gui::widgets::layout;
use crate::model::Ending;
use crate::runs::Version;

const LISTED_PROBLEMS: usize = 50;

pub fn problems_ui(ui: &mut Ui, editor: &Editor) {
    let study = editor.runs.study.as_deref();
    let skipped = editor.runs.read.skipped.iter().chain(study.into_iter().flat_map(|own| &own.skipped));
    let count = skipped.clone().count();
    if count == 0 {
        return;
    }
    let title = RichText::new(format!("⚠ Files skipped: {count}")).color(palette(ui).warning);
    CollapsingHeader::new(title).id_salt("skipped").default_open(count < 3).show(ui, |ui| {
        skipped.take(LISTED_PROBLEMS).for_each(|cause| layout::hint(ui, cause.to_string()));
        if count > LISTED_PROBLEMS {
            layout::hint(ui, "The calibrate command names them all.");
        }
    });
}

pub fn ui(ui: &mut Ui, version: &Version, editor: &mut Editor, view: &mut View) {
    let (colours, height) = (palette(ui), ui.spacing().interact_size.y);
    layout::hint(ui, "Click a run to watch it.");
    let list = ScrollArea::vertical().id_salt("list").min_scrolled_height(260.0).auto_shrink([false, true]);
    list.show_rows(ui, height, version.runs.len(), |ui, rows| {
        for (run, number) in version.runs[rows.clone()].iter().zip(rows.start + 1..) {
            let colour = match run.ending {
                Ending::Won => colours.good,
                Ending::Lost => colours.bad,
                Ending::Left => ui.visuals().weak_text_color(),
            };
            let mark = run.difference.map(|own| format!("  ⚠ differs in wave {}", own.wave + 1)).unwrap_or_default();
            let button = Button::selectable(false, format!("⏵ Run {number}{mark}")).truncate();
            let button = button.right_text(RichText::new(run.ending_in_words()).color(colour));
            let row = ui.add(button.min_size([ui.available_width(), 0.0].into()));
            if row.on_hover_text(run.file.path.display().to_string()).clicked()
                && let Some(level) = editor.current().map(|level| level.id.clone())
            {
                let (stage, name) = (version.stage.clone(), version.name.clone());
                editor.runs.watched = Some(WatchedRun { level, stage, version: name, run: run.clone() });
                let wave = run.difference.map(|own| own.wave).or(run.lost_in).unwrap_or_default();
                (view.tab, view.waves, view.opponent) = (Tab::Replay, Selection::one(wave), Opponent::Recorded);
            }
        }
    });
}
