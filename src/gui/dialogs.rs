//! The questions that stop work until they are answered.

use egui::{Context, Id, Modal, Ui};

use super::actions::{Desk, Dialog};
use super::command::{Command, SHORTCUTS};
use super::import;
use super::picker::Answer;
use super::widgets::{inputs, layout};
use crate::editor::Notice;
use crate::formats::Replace;

const LISTED_USES: usize = 8;

const GESTURES: [(&str, &str); 11] = [
    ("Copy and paste rows", "Ctrl+C, Ctrl+V"),
    ("Move in a table", "Arrow keys, Tab, Enter"),
    ("Select several rows", "Shift+click"),
    ("Change a number", "Drag it, or click and type"),
    ("Zoom a map", "Wheel"),
    ("Pan a map", "Middle button, or Space and drag"),
    ("Playtest: choose a tower", "1 to 9"),
    ("Playtest: upgrade, sell", "U or I, S"),
    ("Playtest: pause, faster, skip", "P, F, K"),
    ("Playtest: next wave, retry", "N, R"),
    ("Open a file", "Drop it on the window"),
];

pub fn ui(ctx: &Context, desk: &mut Desk) {
    let Some(mut dialog) = desk.dialog.take() else { return recovery_ui(ctx, desk) };
    let modal = Modal::new(Id::unique(("dialog", std::mem::discriminant(&dialog)))).frame(frame(ctx)).show(ctx, |ui| {
        ui.set_width(460.0);
        ui.spacing_mut().item_spacing.y = 8.0;
        dialog_ui(ui, &mut dialog, desk)
    });
    let is_dismissed =
        modal.is_top_modal && !modal.any_popup_open && ctx.input(|input| input.key_pressed(egui::Key::Escape));
    if is_dismissed && matches!(dialog, Dialog::ChangedOnDisk) {
        desk.editor.document.ignore_disk();
    }
    if modal.inner || is_dismissed {
        ctx.request_repaint();
    } else {
        desk.dialog = Some(dialog);
    }
}

fn frame(ctx: &Context) -> egui::Frame {
    egui::Frame::window(&ctx.global_style())
}

/// A title, a text, and a row of buttons of which the first is the usual answer. Gives the one pressed.
fn question(ui: &mut Ui, title: &str, text: &str, answers: &[&'static str]) -> Option<&'static str> {
    ui.heading(title);
    ui.label(text);
    let mut pressed = None;
    ui.horizontal(|ui| {
        for (index, &answer) in answers.iter().enumerate() {
            let button = if index == 0 { inputs::primary(ui, answer) } else { ui.button(answer) };
            pressed = pressed.or(button.clicked().then_some(answer));
        }
    });
    pressed
}

/// Says whether the dialog is over.
fn dialog_ui(ui: &mut Ui, dialog: &mut Dialog, desk: &mut Desk) -> bool {
    let (ctx, title) = (&ui.ctx().clone(), desk.editor.document.title());
    match dialog {
        Dialog::Pick(purpose, picker) => match picker.ui(ui) {
            Answer::Waiting => false,
            Answer::Cancelled => true,
            Answer::Chosen(path) => desk
                .use_file(ctx, purpose, &path, Replace::Untouched)
                .map_err(|error| picker.refuse(&path, error.to_string()))
                .is_ok(),
        },
        Dialog::Unsaved(command) => {
            let answer = question(
                ui,
                "Save your changes?",
                &format!("{title} has changes that are not saved."),
                &["Save", "Don't Save", "Cancel"],
            );
            match answer {
                Some("Save") => desk.save(ctx, Some(command.clone())),
                Some("Don't Save") => desk.run_confirmed(ctx, command.clone()),
                _ => {}
            }
            answer.is_some()
        }
        Dialog::InUse(uses) => {
            let mut lines: Vec<_> = uses.iter().take(LISTED_USES).map(|place| format!("•  {place}")).collect();
            lines.extend((uses.len() > LISTED_USES).then(|| format!("and {} more", uses.len() - LISTED_USES)));
            let text = format!("Deleting also removes it from:\n{}", lines.join("\n"));
            let answer = question(ui, "This is in use", &text, &["Delete Anyway", "Keep"]);
            if answer == Some("Delete Anyway") {
                desk.run_confirmed(ctx, Command::Delete);
            }
            answer.is_some()
        }
        Dialog::ChangedOnDisk => {
            let text = format!("Another program has changed {title}. Reloading can be undone.");
            let answer = question(ui, "The file changed on disk", &text, &["Reload", "Keep Mine"]);
            let reloaded = (answer == Some("Reload")).then(|| desk.editor.reload());
            if answer.is_some() && !matches!(reloaded, Some(Ok(()))) {
                desk.editor.document.ignore_disk();
                desk.editor.guard_work();
                desk.dialog = reloaded.and_then(Result::err).map(|error| Dialog::Failed(error.to_string()));
            }
            answer.is_some()
        }
        Dialog::Import(preview) => import::ui(ui, preview, &mut desk.editor, &mut desk.view.tab),
        Dialog::Occupied(purpose, path, cause) => {
            let answer = question(
                ui,
                "Replace this file?",
                &format!("{cause}. What it holds would be lost."),
                &["Keep It", "Replace It"],
            );
            if answer == Some("Replace It") {
                desk.use_file_or_say_why(ctx, purpose, path, Replace::Anything);
            }
            answer.is_some()
        }
        Dialog::MakePlaytest(dialog) => dialog.ui(ui, &mut desk.editor),
        Dialog::Failed(text) => question(ui, "That did not work", text, &["OK"]).is_some(),
        Dialog::Help => help_ui(ui),
    }
}

fn help_ui(ui: &mut Ui) -> bool {
    ui.heading(concat!("Wavewright ", env!("CARGO_PKG_VERSION")));
    let height = ui.ctx().content_rect().height() - 150.0;
    egui::ScrollArea::vertical()
        .max_height(height)
        .min_scrolled_height(height)
        .auto_shrink([false, true])
        .show(ui, keys_ui);
    inputs::primary(ui, "Close").clicked()
}

fn keys_ui(ui: &mut Ui) {
    egui::Grid::new("keys").striped(true).spacing([40.0, 0.0]).show(ui, |ui| {
        let ctx = ui.ctx().clone();
        let keys = SHORTCUTS.iter().rev().map(|(keys, command)| (command.words().0, ctx.format_shortcut(keys)));
        for (what, how) in keys.chain(GESTURES.map(|(what, how)| (what, super::system::with_own_keys(&ctx, how)))) {
            ui.label(what);
            ui.weak(how);
            ui.end_row();
        }
    });
}

fn recovery_ui(ctx: &Context, desk: &mut Desk) {
    let Some(orphan) = desk.editor.orphans.last() else { return };
    let name =
        orphan.path.as_ref().map_or("a project that had no file yet".to_owned(), |path| path.display().to_string());
    let minutes = orphan.written.elapsed().unwrap_or_default().as_secs() / 60;
    let modal = Modal::new(Id::unique("recovery")).frame(frame(ctx)).show(ctx, |ui| {
        ui.set_width(460.0);
        ui.spacing_mut().item_spacing.y = 8.0;
        let text = format!(
            "Wavewright did not close properly. It kept your changes to {name}, last edited {minutes} min ago."
        );
        let answer = question(ui, "Recover unsaved work?", &text, &["Recover", "Discard", "Not Now"]);
        layout::hint(ui, "Not Now asks again at the next start.");
        answer
    });
    let Some((answer, orphan)) = modal.inner.and_then(|answer| Some((answer, desk.editor.orphans.pop()?))) else {
        return;
    };
    match answer {
        "Recover" => {
            desk.editor.recover(orphan);
            // The rest wait for another start, so that they do not replace this one.
            desk.editor.orphans.clear();
            desk.editor.notice = Some(Notice::info("Recovered. Save to keep it."));
        }
        "Discard" => orphan.discard(),
        _ => {}
    }
}
