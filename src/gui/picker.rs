//! Asks for a file: with the system's dialog, or by a typed path where there is none.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use egui::{Context, Key, TextEdit, Ui};

use super::theme::palette;
use super::widgets::{inputs, layout};
use crate::formats::extension;

/// A missing dialog answers like a cancelled one, but sooner than a person could.
const HUMAN_REACTION: Duration = Duration::from_millis(300);

#[derive(Clone, Copy)]
pub struct Request {
    pub title: &'static str,
    /// The word on the button.
    pub verb: &'static str,
    pub writes: bool,
    /// With none, a folder is asked for.
    pub extensions: &'static [&'static str],
    /// A file that is written must have one of them, so that `level.v2` becomes `level.v2.json`.
    pub needs_ending: bool,
}

impl Request {
    fn with_ending(&self, path: PathBuf) -> PathBuf {
        let ending = extension(&path);
        let lacks_one = ending.is_empty() || (self.needs_ending && !self.extensions.contains(&ending.as_str()));
        if self.writes && lacks_one && !path.is_dir() { path.with_added_extension(self.extensions[0]) } else { path }
    }
}

pub enum Answer {
    Waiting,
    Cancelled,
    Chosen(PathBuf),
}

pub struct Picker {
    request: Request,
    system: Option<(Receiver<Option<PathBuf>>, Instant)>,
    typed: String,
    /// Why the last path did not work.
    error: Option<String>,
    is_new: bool,
}

impl Picker {
    pub fn new(ctx: &Context, request: Request, suggestion: &Path, uses_system: bool) -> Self {
        let system = uses_system.then(|| {
            let ((sender, receiver), ctx) = (mpsc::channel(), ctx.clone());
            let mut dialog = rfd::FileDialog::new().set_title(request.title);
            if !request.extensions.is_empty() {
                dialog = dialog.add_filter(request.extensions.join(", "), request.extensions);
            }
            dialog = dialog.set_directory(suggestion.parent().unwrap_or(suggestion));
            if let Some(name) = suggestion.file_name().filter(|_| request.writes) {
                dialog = dialog.set_file_name(name.to_string_lossy());
            }
            std::thread::spawn(move || {
                // Nobody listens if the designer has chosen to type instead.
                let _ = sender.send(match request {
                    Request { extensions: [], .. } => dialog.pick_folder(),
                    Request { writes: true, .. } => dialog.save_file(),
                    _ => dialog.pick_file(),
                });
                ctx.request_repaint();
            });
            (receiver, Instant::now())
        });
        let typed = if request.writes { suggestion.to_owned() } else { suggestion.with_file_name("") };
        Self { request, system, typed: typed.display().to_string(), error: None, is_new: true }
    }

    /// Asks again, with the reason.
    pub fn refuse(&mut self, path: &Path, error: String) {
        (self.typed, self.error, self.system, self.is_new) = (path.display().to_string(), Some(error), None, true);
    }

    pub fn ui(&mut self, ui: &mut Ui) -> Answer {
        ui.heading(self.request.title);
        let Some((receiver, asked)) = &self.system else { return self.typed_ui(ui) };
        layout::hint(ui, "Choose it in the system's dialog.");
        let gives_up = ui.button("Type a Path Instead").clicked();
        match receiver.try_recv() {
            Ok(Some(chosen)) => {
                let path = self.request.with_ending(chosen.clone());
                if path == chosen || !path.exists() {
                    return Answer::Chosen(path);
                }
                // The system's dialog has not asked about this name.
                (self.typed, self.system) = (path.display().to_string(), None);
                ui.ctx().request_repaint();
            }
            Ok(None) if asked.elapsed() > HUMAN_REACTION => return Answer::Cancelled,
            Err(mpsc::TryRecvError::Empty) if !gives_up => {}
            _ => {
                self.system = None;
                ui.ctx().request_repaint();
            }
        }
        Answer::Waiting
    }

    fn typed_ui(&mut self, ui: &mut Ui) -> Answer {
        let mut field = TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY).show(ui);
        let response = field.response.response.clone().accessible_name("Path");
        if !ui.is_sizing_pass() && std::mem::take(&mut self.is_new) {
            response.request_focus();
            let whole = egui::text::CCursorRange::select_all(&field.galley);
            field.state.cursor.set_char_range(Some(whole));
            field.state.store(ui.ctx(), response.id);
        }
        let path = self.request.with_ending(typed_path(&self.typed));
        let replaces = self.request.writes && path.is_file();
        match &self.error {
            Some(error) => layout::coloured(ui, palette(ui).bad, error),
            None if replaces => {
                layout::coloured(ui, palette(ui).warning, "A file of this name exists, and will be replaced.")
            }
            None => layout::hint(ui, "Type or paste its path."),
        }
        self.error.take_if(|_| response.changed());
        let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let buttons = ui.horizontal(|ui| {
            let is_confirmed =
                inputs::primary(ui, if replaces { "Replace" } else { self.request.verb }).clicked() || is_entered;
            (is_confirmed, ui.button("Cancel").clicked())
        });
        match buttons.inner {
            (true, _) => Answer::Chosen(path),
            (_, true) => Answer::Cancelled,
            _ => Answer::Waiting,
        }
    }
}

/// Paths are often pasted in quotes, or typed from `~`.
pub fn typed_path(text: &str) -> PathBuf {
    let typed = Path::new(text.trim().trim_matches(['"', '\'']));
    typed.strip_prefix("~").ok().zip(dirs::home_dir()).map_or(typed.to_owned(), |(rest, home)| home.join(rest))
}
