//! Carries out commands, and asks first where work could be lost.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Context, ViewportCommand};

use super::command::{Command, Solved};
use super::make_playtest::MakePlaytest;
use super::picker::{Picker, Request};
use super::view::{BesideWaves, Tab, View};
use super::{import, row_commands};
use crate::editor::{Document, Editor, ExportOrder, Notice, Preview};
use crate::formats::sheets::Kind;
use crate::formats::{
    FileError, FileKind, Occupied, Replace, Target, extension, format_of, grid_output, is_same_file, run_file,
    tile_file, without_flags,
};
use crate::model::{FORMAT, Project};
use crate::wfc::TileSet;
use crate::workflow::Destination;

/// What a file is being asked for.
#[derive(Clone)]
pub enum Purpose {
    Open,
    /// And then carry on with the command that was waiting for it.
    SaveAs(Option<Command>),
    Import,
    /// Its path is the suggestion.
    Export(ExportOrder, &'static [&'static str]),
    OpenRuns,
    OpenTiles,
    SaveTiles(Box<TileSet>),
    ExportGrid(Arc<Solved>),
    Image(crate::editor::ImageOwner),
}

pub enum Dialog {
    Pick(Purpose, Picker),
    /// This command would drop unsaved work.
    Unsaved(Command),
    /// These refer to the rows that are to be deleted.
    InUse(Vec<String>),
    Import(Box<Preview>),
    /// This file would be replaced, and may hold work.
    Occupied(Purpose, PathBuf, Occupied),
    MakePlaytest(Box<MakePlaytest>),
    ChangedOnDisk,
    Failed(String),
    Help,
}

/// The editor with all that commands act on.
pub struct Desk {
    pub editor: Editor,
    pub view: View,
    pub dialog: Option<Dialog>,
    /// The designer has agreed to close the window.
    pub is_leaving: bool,
    /// Counts the documents opened, so that the tabs can start afresh.
    pub documents: u32,
}

impl Desk {
    pub fn run(&mut self, ctx: &Context, command: Command) {
        let drops_work = matches!(command, Command::New | Command::Open | Command::OpenPath(_) | Command::Quit);
        let uses = if command == Command::Delete {
            row_commands::uses_of_selection(&self.editor.document.project, &self.view)
        } else {
            Vec::new()
        };
        if drops_work && self.editor.document.is_modified() {
            self.dialog = Some(Dialog::Unsaved(command));
        } else if !uses.is_empty() {
            self.dialog = Some(Dialog::InUse(uses));
        } else {
            self.run_confirmed(ctx, command);
        }
    }

    pub fn run_confirmed(&mut self, ctx: &Context, command: Command) {
        let editor = &mut self.editor;
        match command {
            Command::New => self.replace(Document::new(Project::default())),
            Command::Open => self.ask(ctx, Purpose::Open),
            Command::OpenPath(path) => self.use_file_or_say_why(ctx, &Purpose::Open, &path, Replace::Untouched),
            Command::Save => self.save(ctx, None),
            Command::SaveAs => self.ask(ctx, Purpose::SaveAs(None)),
            Command::Import => self.ask(ctx, Purpose::Import),
            Command::ImportAgain if editor.imported.is_empty() => self.ask(ctx, Purpose::Import),
            Command::ImportAgain => {
                self.dialog = editor.import_again().err().map(|error| {
                    Dialog::Failed(format!("{}\nNothing was imported.", without_flags(&error.to_string())))
                })
            }
            Command::Drop(paths) if paths.iter().any(|path| run_file::may_hold_runs(path)) => self.open_runs(paths),
            Command::Drop(paths) => match paths.into_iter().next() {
                Some(path) if extension(&path) == "json" && format_of(&path).is_some_and(|format| format == FORMAT) => {
                    self.run(ctx, Command::OpenPath(path))
                }
                Some(path) => self.use_file_or_say_why(ctx, &Purpose::Import, &path, Replace::Untouched),
                None => {}
            },
            Command::OpenRuns => self.ask(ctx, Purpose::OpenRuns),
            Command::ReadRunsAgain => self.open_runs(Vec::new()),
            Command::CloseRuns => editor.runs = Default::default(),
            Command::Export => self.ask_to_export(ctx, "waves", &["json"], Kind::Waves),
            Command::ExportTable(kind) => self.ask_to_export(ctx, kind.name(), &["csv"], kind),
            Command::ExportMap => self.ask_to_export(ctx, "map", &["tmx", "tmj"], Kind::Waves),
            Command::ExportReport => self.ask_to_export(ctx, "report", &["html"], Kind::Waves),
            Command::PasteText(text) if !text.trim_start().starts_with(['[', '{']) => {
                let import = Preview::of_text(&text, editor, import::subject_in(self.view.tab));
                self.dialog = Some(import.map_or_else(
                    |cause| Dialog::Failed(format!("The clipboard: {cause}")),
                    |own| Dialog::Import(Box::new(own)),
                ));
            }
            Command::ExportAgain => match editor.last_export.clone() {
                Some(order) => self.use_file_or_say_why(
                    ctx,
                    &Purpose::Export(order.clone(), &[]),
                    &order.to.path,
                    Replace::Untouched,
                ),
                None => self.run(ctx, Command::Export),
            },
            Command::MakePlaytest => self.dialog = Some(Dialog::MakePlaytest(MakePlaytest::new(editor).into())),
            Command::OpenTiles => self.ask(ctx, Purpose::OpenTiles),
            Command::SaveTiles(set) => self.ask(ctx, Purpose::SaveTiles(set)),
            Command::ExportGrid(solved) => self.ask(ctx, Purpose::ExportGrid(solved)),
            Command::ChooseImage(owner) => self.ask(ctx, Purpose::Image(owner)),
            Command::Quit => {
                editor.close();
                self.is_leaving = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            Command::Undo => editor.undo(),
            Command::Redo => editor.redo(),
            Command::Paste => ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Command::Generate if editor.searches.is_generating() => {}
            Command::Generate => {
                editor.generate();
                (self.view.tab, self.view.beside_waves) = (Tab::Waves, BesideWaves::Candidates);
            }
            Command::Cancel => editor.cancel(),
            Command::RefitAll => editor.refit(0..editor.document.project.levels.len()),
            Command::Help => self.dialog = Some(Dialog::Help),
            Command::Copy
            | Command::PasteText(_)
            | Command::AddRow
            | Command::AddLevel
            | Command::Duplicate
            | Command::Delete
            | Command::MoveUp
            | Command::MoveDown => row_commands::run(ctx, &command, editor, &mut self.view),
        }
    }

    pub fn save(&mut self, ctx: &Context, then: Option<Command>) {
        let document = &self.editor.document;
        match document.path().map(Path::to_owned) {
            Some(_) if document.changed_on_disk() => self.dialog = Some(Dialog::ChangedOnDisk),
            Some(path) => {
                if let Err(error) = self.use_file(ctx, &Purpose::SaveAs(then), &path, Replace::Untouched) {
                    self.dialog = Some(Dialog::Failed(format!(
                        "{error}\nYour work is still here, and the old file is untouched. Try Save As."
                    )));
                }
            }
            None => self.ask(ctx, Purpose::SaveAs(then)),
        }
    }

    /// Asks before a file that may hold work is replaced.
    pub fn use_file(
        &mut self,
        ctx: &Context,
        purpose: &Purpose,
        path: &Path,
        replace: Replace,
    ) -> Result<(), FileError> {
        match self.read_or_write(ctx, purpose, path, replace) {
            Err(FileError::Occupied(cause)) => {
                self.dialog = Some(Dialog::Occupied(purpose.clone(), path.to_owned(), cause))
            }
            other => other?,
        }
        Ok(())
    }

    fn read_or_write(
        &mut self,
        ctx: &Context,
        purpose: &Purpose,
        path: &Path,
        replace: Replace,
    ) -> Result<(), FileError> {
        let is_the_project = self.editor.document.path().is_some_and(|own| is_same_file(own, path));
        if is_the_project && !matches!(purpose, Purpose::Open | Purpose::SaveAs(_)) {
            return Err(FileError::of(path)("that is the project's own file; choose another".to_owned()));
        }
        let done = match purpose {
            Purpose::Open => {
                self.replace(Document::open(path)?);
                "Opened"
            }
            Purpose::SaveAs(then) => {
                self.editor.save_to(path, replace)?;
                then.clone().into_iter().for_each(|command| self.run_confirmed(ctx, command));
                return Ok(());
            }
            Purpose::Export(order, _) => {
                let to = Destination { path: path.to_owned(), replace, ..order.to };
                return self.editor.export_to(ExportOrder { to, ..order.clone() });
            }
            Purpose::Import => {
                let preview = Preview::of_file(path, &self.editor, import::subject_in(self.view.tab))?;
                self.dialog = Some(Dialog::Import(preview.into()));
                return Ok(());
            }
            Purpose::OpenRuns => {
                path.metadata().map_err(|cause| FileError::Read { path: path.to_owned(), cause })?;
                self.open_runs(vec![path.to_owned()]);
                return Ok(());
            }
            Purpose::OpenTiles => {
                let ((mut set, note), sets) =
                    (tile_file::load_with_note(path, None)?, &mut self.editor.document.project.tile_sets);
                set.name = crate::model::unused_id(&set.name, sets.iter().map(|own| own.name.as_str()));
                self.view.tile_set.clone_from(&set.name);
                sets.push(set);
                if let Some(note) = note {
                    self.editor.notice = Some(Notice::info(note));
                    return Ok(());
                }
                "Added"
            }
            Purpose::Image(owner) => owner.give_image(&mut self.editor.document.project, path).map(|()| "Read")?,
            Purpose::SaveTiles(set) => {
                Target::new(path, FileKind::TileSet, replace).write(tile_file::to_text(set)).map(|_| "Wrote")?
            }
            Purpose::ExportGrid(solved) => {
                grid_output::write(path, &solved.rules, &solved.solution, replace).map(|()| "Wrote")?
            }
        };
        self.editor.notice = Some(Notice::info(format_args!("{done} {}", path.display())));
        Ok(())
    }

    pub fn use_file_or_say_why(&mut self, ctx: &Context, purpose: &Purpose, path: &Path, replace: Replace) {
        if let Err(error) = self.use_file(ctx, purpose, path, replace) {
            self.dialog = Some(Dialog::Failed(error.to_string()));
        }
    }

    /// A map and a report are of the level in view, and the rest of every level.
    fn ask_to_export(&mut self, ctx: &Context, name: &str, extensions: &'static [&'static str], table: Kind) {
        let level =
            self.editor.current().filter(|_| !["json", "csv"].contains(&extensions[0])).map(|level| level.id.0.clone());
        let to =
            Destination { path: Path::new(name).with_extension(extensions[0]), table, replace: Replace::Untouched };
        self.ask(ctx, Purpose::Export(ExportOrder { to, level }, extensions));
    }

    fn open_runs(&mut self, paths: Vec<PathBuf>) {
        self.editor.runs.open(&self.editor.workers, paths);
        self.view.tab = Tab::Runs;
    }

    fn replace(&mut self, document: Document) {
        self.editor.replace(document);
        self.view = View::default();
        self.documents += 1;
    }

    fn ask(&mut self, ctx: &Context, purpose: Purpose) {
        let own = self.editor.document.path().map(Path::to_owned);
        let project = own.unwrap_or_else(|| crate::editor::starting_folder().join("project.json"));
        let request = |title, verb, writes| Request { title, verb, writes, extensions: &["json"], needs_ending: true };
        let (request, suggestion): (_, PathBuf) = match &purpose {
            Purpose::Open => (request("Open a project", "Open", false), project),
            Purpose::SaveAs(_) => (request("Save the project", "Save", true), project),
            Purpose::Import => {
                let extensions = crate::formats::import::EXTENSIONS;
                (Request { extensions, ..request("Import a table or a map", "Next", false) }, project)
            }
            Purpose::Export(order, extensions) => {
                let folder = self.editor.last_export.as_ref().map_or(&project, |last| &last.to.path);
                (
                    Request { extensions, needs_ending: false, ..request("Export", "Export", true) },
                    folder.with_file_name(&order.to.path),
                )
            }
            Purpose::OpenRuns => {
                (Request { extensions: &[], ..request("Open a folder of runs", "Open", false) }, project)
            }
            Purpose::OpenTiles => {
                (Request { extensions: &["json", "xml"], ..request("Add a tile set", "Add", false) }, project)
            }
            Purpose::Image(_) => (
                Request {
                    extensions: crate::formats::images::EXTENSIONS,
                    ..request("Choose an image", "Choose", false)
                },
                project,
            ),
            Purpose::SaveTiles(_) => (request("Save the tile set", "Save", true), project.with_file_name("tiles.json")),
            Purpose::ExportGrid(solved) => {
                let extensions: &[_] =
                    if solved.rules.set.is_3d() { &["gltf", "json", "png"] } else { &["png", "json"] };
                (
                    Request { extensions, ..request("Export the grid", "Export", true) },
                    project.with_file_name("grid").with_extension(extensions[0]),
                )
            }
        };
        self.dialog =
            Some(Dialog::Pick(purpose, Picker::new(ctx, request, &suggestion, !self.editor.preferences.typed_paths)));
    }
}
