//! The dialog that writes a folder for testers.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};

use egui::{Key, Modifiers, ScrollArea, TextEdit, Ui};

use super::picker::typed_path;
use super::theme::palette;
use super::widgets::{inputs, layout};
use crate::editor::{Editor, Job, Notice, PlaytestOrder, Tick};
use crate::formats::playtest_folder::{RUNS_FOLDER, Written};
use crate::formats::{FileError, Replace};
use crate::model::{Level, Project, WavesOf, limits};

/// In points. The list is as tall in both modes, so that the buttons stay where they are.
const LIST_HEIGHT: f32 = 216.0;
const NAME_WIDTH: f32 = 200.0;

enum Phase {
    Choosing,
    Writing(Job<Result<Written, FileError>>),
    Failed(String),
    /// A file in this folder may hold work.
    Occupied {
        folder: String,
        cause: String,
    },
    Done(Written),
}

pub struct MakePlaytest {
    order: PlaytestOrder,
    folder: String,
    /// The system's dialog, while it is open.
    browsing: Option<Receiver<Option<PathBuf>>>,
    phase: Phase,
}

impl MakePlaytest {
    pub fn new(editor: &Editor) -> Self {
        Self {
            order: PlaytestOrder::new(&editor.document.project, editor.level),
            folder: editor.usual_playtest_folder().display().to_string(),
            browsing: None,
            phase: Phase::Choosing,
        }
    }

    /// Says whether the dialog is over.
    pub fn ui(&mut self, ui: &mut Ui, editor: &mut Editor) -> bool {
        self.follow_the_job(ui, editor);
        if let Phase::Done(written) = &self.phase {
            return done_ui(ui, written, &self.folder);
        }
        ui.heading("Make a playtest");
        ui.add_enabled_ui(!matches!(self.phase, Phase::Writing(_)), |ui| {
            self.choices_ui(ui, &editor.document.project);
            self.folder_ui(ui, !editor.preferences.typed_paths);
            if let Phase::Failed(cause) | Phase::Occupied { cause, .. } = &self.phase {
                ScrollArea::vertical()
                    .id_salt("cause")
                    .max_height(60.0)
                    .show(ui, |ui| layout::coloured(ui, palette(ui).bad, cause));
            }
            ui.horizontal(|ui| self.buttons_ui(ui, editor)).inner
        })
        .inner
    }

    fn follow_the_job(&mut self, ui: &Ui, editor: &mut Editor) {
        let Phase::Writing(job) = &self.phase else { return };
        // The dialog stays until it can say how the job went.
        ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape));
        self.phase = match job.poll() {
            None => return,
            Some(Ok(Ok(written))) => {
                editor.notice = Some(Notice::info(format_args!("Made a playtest in {}", self.folder)));
                Phase::Done(written)
            }
            Some(Ok(Err(FileError::Occupied(cause)))) => Phase::Occupied {
                folder: self.folder.clone(),
                cause: format!("{cause}. Choose another folder, or replace it."),
            },
            Some(Ok(Err(error))) => Phase::Failed(error.to_string()),
            Some(Err(error)) => Phase::Failed(error.to_string()),
        };
    }

    fn start(&mut self, editor: &Editor, replace: Replace) {
        self.phase = match self.order.playlist(&editor.document.project) {
            Ok(list) => Phase::Writing(editor.make_playtest(list, &typed_path(&self.folder), replace)),
            Err(cause) => Phase::Failed(format!("Not made: {cause}.")),
        };
    }

    fn choices_ui(&mut self, ui: &mut Ui, project: &Project) {
        let order = &mut self.order;
        ui.horizontal(|ui| inputs::segments(ui, &mut order.is_blind, [(false, "Levels"), (true, "Blind Comparison")]));
        layout::hint(
            ui,
            match order.is_blind {
                false => {
                    "Testers get a folder with the game and these levels, but no targets and no editor. Every game that they play is saved as a run, to send back to you."
                }
                true => {
                    "Each tester plays these in a shuffled order, as Version A, B and so on, and rates each for fun and difficulty. The names on the right are for your results."
                }
            },
        );
        let frame = egui::Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(4).inner_margin(8);
        frame.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 3.0;
            let list = ScrollArea::vertical().id_salt(order.is_blind).auto_shrink(false);
            list.max_height(LIST_HEIGHT).min_scrolled_height(LIST_HEIGHT).show(ui, |ui| {
                if order.levels.is_empty() {
                    layout::hint(ui, "No level has waves yet. Press Generate first.");
                }
                if order.is_blind {
                    for ticks in order.versions.chunk_by_mut(|a, b| a.version.level == b.version.level) {
                        let level = &project.levels[ticks[0].version.level];
                        layout::heading(ui, level.title());
                        ticks.iter_mut().for_each(|tick| version_ui(ui, level, tick));
                    }
                } else {
                    order.levels.iter_mut().for_each(|tick| _ = ui.checkbox(&mut tick.is_on, &tick.version.name));
                }
            });
        });
    }

    fn folder_ui(&mut self, ui: &mut Ui, has_system_dialog: bool) {
        if let Some(chosen) = self.browsing.as_ref().and_then(|answer| answer.try_recv().ok()) {
            chosen.inspect(|folder| self.folder = folder.display().to_string());
            self.browsing = None;
        }
        ui.horizontal(|ui| {
            let label = ui.label("Folder");
            layout::to_the_right(ui, |ui| {
                if has_system_dialog && ui.add_enabled(self.browsing.is_none(), egui::Button::new("Browse…")).clicked()
                {
                    let ((sender, receiver), ctx) = (mpsc::channel(), ui.ctx().clone());
                    std::thread::spawn(move || {
                        // Nobody listens once the dialog is closed.
                        let _ =
                            sender.send(rfd::FileDialog::new().set_title("A folder for the playtest").pick_folder());
                        ctx.request_repaint();
                    });
                    self.browsing = Some(receiver);
                }
                ui.add(TextEdit::singleline(&mut self.folder).desired_width(f32::INFINITY)).labelled_by(label.id);
            });
        });
    }

    fn buttons_ui(&mut self, ui: &mut Ui, editor: &Editor) -> bool {
        let is_ready = self.order.is_complete() && !self.folder.trim().is_empty();
        if ui.add_enabled_ui(is_ready, |ui| inputs::primary(ui, "Make Folder")).inner.clicked() {
            self.start(editor, Replace::Untouched);
        }
        let is_occupied = matches!(&self.phase, Phase::Occupied { folder, .. } if *folder == self.folder);
        if is_occupied && ui.add_enabled(is_ready, egui::Button::new("Replace It")).clicked() {
            self.start(editor, Replace::Anything);
        }
        let is_cancelled = ui.button("Cancel").clicked();
        layout::to_the_right(ui, |ui| {
            ui.weak(match self.order.count() {
                _ if matches!(self.phase, Phase::Writing(_)) => "Writing…".to_owned(),
                count if self.order.is_complete() => format!("{count} chosen"),
                _ if self.order.is_blind => format!("Choose from 2 to {} versions", limits::COMPARED),
                _ => "Choose a level".to_owned(),
            });
        });
        is_cancelled
    }
}

fn version_ui(ui: &mut Ui, level: &Level, Tick { version, is_on }: &mut Tick) {
    let label = match version.waves {
        WavesOf::Level => "Present waves".to_owned(),
        WavesOf::Candidate(at) if level.uses(&level.candidates[at]) => format!("Candidate {} (in use)", at + 1),
        WavesOf::Candidate(at) => format!("Candidate {} (seed {})", at + 1, level.candidates[at].seed),
        WavesOf::Difficulty(at) => format!("Difficulty: {}", level.difficulties[at].name),
    };
    ui.horizontal(|ui| {
        ui.checkbox(is_on, &label);
        if *is_on {
            layout::to_the_right(ui, |ui| {
                ui.add_space(8.0);
                let name = TextEdit::singleline(&mut version.name).desired_width(NAME_WIDTH);
                ui.add(name).accessible_name(format!("Name for {label}"));
            });
        }
    });
}

fn done_ui(ui: &mut Ui, written: &Written, folder: &str) -> bool {
    let program = written.program.file_name().unwrap_or_default().display();
    ui.heading("The playtest is ready");
    layout::coloured(ui, palette(ui).accent, folder);
    ui.label(format!(
        "Zip this folder and send it. A tester double-clicks {program}, plays, and sends back the folder named {RUNS_FOLDER}."
    ));
    layout::hint(
        ui,
        "A tester on another system puts that system's download of Wavewright in the folder, and opens that.",
    );
    written.caveat().inspect(|caveat| layout::coloured(ui, palette(ui).warning, caveat));
    let buttons = ui.horizontal(|ui| {
        let is_done = inputs::primary(ui, "Done").clicked();
        if ui.button("Copy Path").clicked() {
            ui.ctx().copy_text(folder.to_owned());
        }
        is_done
    });
    buttons.inner
}
