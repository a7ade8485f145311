//! Everything that a menu, a button or a shortcut can ask for, with its words and keys.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Button, Context, Key, KeyboardShortcut, Modifiers, Response, Ui};

use crate::formats::sheets::Kind;
use crate::wfc::{Rules, Solution, TileSet};

/// A grid with all that it was solved from.
#[derive(Debug, PartialEq)]
pub struct Solved {
    pub rules: Rules,
    pub solution: Solution,
    pub seed: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    New,
    Open,
    OpenPath(PathBuf),
    Save,
    SaveAs,
    Import,
    ImportAgain,
    /// Runs, or else a project, a table or a map, by what the first holds.
    Drop(Vec<PathBuf>),
    OpenRuns,
    ReadRunsAgain,
    CloseRuns,
    Export,
    ExportTable(Kind),
    ExportMap,
    ExportReport,
    ExportAgain,
    MakePlaytest,
    OpenTiles,
    SaveTiles(Box<TileSet>),
    ExportGrid(Arc<Solved>),
    ChooseImage(crate::editor::ImageOwner),
    Quit,
    Undo,
    Redo,
    Copy,
    /// Asks the system for the clipboard, which comes back as [`Self::PasteText`].
    Paste,
    PasteText(String),
    AddRow,
    Duplicate,
    Delete,
    MoveUp,
    MoveDown,
    AddLevel,
    Generate,
    Cancel,
    RefitAll,
    Help,
}

const fn ctrl(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn ctrl_shift(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

/// Those with Shift come first, because a shortcut also matches with an extra Shift.
pub const SHORTCUTS: [(KeyboardShortcut, Command); 18] = [
    (ctrl_shift(Key::S), Command::SaveAs),
    (ctrl_shift(Key::E), Command::Export),
    (ctrl_shift(Key::I), Command::ImportAgain),
    (ctrl_shift(Key::Z), Command::Redo),
    (ctrl(Key::N), Command::New),
    (ctrl(Key::O), Command::Open),
    (ctrl(Key::I), Command::Import),
    (ctrl(Key::S), Command::Save),
    (ctrl(Key::E), Command::ExportAgain),
    (ctrl(Key::Q), Command::Quit),
    (ctrl(Key::Z), Command::Undo),
    (ctrl(Key::Y), Command::Redo),
    (ctrl(Key::D), Command::Duplicate),
    (ctrl(Key::G), Command::Generate),
    (KeyboardShortcut::new(Modifiers::NONE, Key::Delete), Command::Delete),
    (KeyboardShortcut::new(Modifiers::ALT, Key::ArrowUp), Command::MoveUp),
    (KeyboardShortcut::new(Modifiers::ALT, Key::ArrowDown), Command::MoveDown),
    (KeyboardShortcut::new(Modifiers::NONE, Key::F1), Command::Help),
];

impl Command {
    /// The label and the tooltip.
    pub fn words(&self) -> (&'static str, &'static str) {
        match self {
            Self::New => ("New", "Start an empty project."),
            Self::Open | Self::OpenPath(_) => ("Open…", "Open a project file."),
            Self::Save => ("Save", "Save the project."),
            Self::SaveAs => ("Save As…", "Save the project under another name."),
            Self::Export => ("Export…", "Write every level's waves as the JSON that a game loads."),
            Self::Import | Self::Drop(_) => {
                ("Import…", "Read a table of enemies, towers, waves or targets, or a Tiled or LDtk map.")
            }
            Self::OpenRuns => ("Open Runs…", "Read a folder of runs that testers played, or drop one on the window."),
            Self::ReadRunsAgain => ("Read Again", "Take in the runs that have come to these folders since."),
            Self::CloseRuns => ("Close Runs", "Put the runs away. Their files stay."),
            Self::ImportAgain => ("Import Again", "Read the imported files that have changed since."),
            Self::ExportTable(kind) => (
                match kind {
                    Kind::Enemies => "Enemies as CSV…",
                    Kind::Towers => "Towers as CSV…",
                    Kind::Waves => "Waves as CSV…",
                    Kind::Curve => "Curves as CSV…",
                    Kind::Statuses => "Statuses as CSV…",
                },
                "Write a table that imports again.",
            ),
            Self::ExportMap => ("Map for Tiled…", "Write this level's map as .tmx or .tmj, with its tile image."),
            Self::ExportReport => {
                ("Report as HTML…", "Write this level's curve, waves and map as one page to send to a team.")
            }
            Self::ExportAgain => ("Export Again", "Export to the same file as last time."),
            Self::MakePlaytest => ("Make Playtest…", "Write a folder that a tester can play, and that records runs."),
            Self::OpenTiles => {
                ("Add Set…", "Add a tile set from a JSON file, or from an XML file of mxgmn/WaveFunctionCollapse.")
            }
            Self::SaveTiles(_) => ("Save Set…", "Write this tile set to a file of its own."),
            Self::ExportGrid(_) => ("Export Grid…", "Write this grid as .json or .png, or a building as .gltf."),
            Self::ChooseImage(_) => ("Choose Image…", "Read an image into the project."),
            Self::Quit => ("Quit", "Close Wavewright."),
            Self::Undo => ("Undo", "Take back the last edit."),
            Self::Redo => ("Redo", "Make the edit again."),
            Self::Copy => ("Copy", "Copy the selected rows as text."),
            Self::Paste | Self::PasteText(_) => ("Paste", "Add the rows on the clipboard after the selected ones."),
            Self::AddRow => ("Add", "Add a row after the selected one."),
            Self::Duplicate => ("Duplicate", "Add a copy of the selected rows."),
            Self::Delete => ("Delete", "Remove the selected rows."),
            Self::MoveUp => ("Move Up", "Move the selected rows one place earlier."),
            Self::MoveDown => ("Move Down", "Move the selected rows one place later."),
            Self::AddLevel => ("Add Level", "Add a level on a starter map, set up like the one in view."),
            Self::Generate => ("Generate", "Search for waves that follow this level's curve. Locked waves stay."),
            Self::Cancel => ("Cancel", "Stop this work. A search for waves keeps its best so far."),
            Self::RefitAll => ("Refit Drifted Levels", "Change as little as brings every level back to its curve."),
            Self::Help => ("Shortcuts and Gestures", "List the keys and the pointer's gestures."),
        }
    }

    pub fn shortcut_text(&self, ctx: &Context) -> String {
        let shortcut = match self {
            // The window system turns these two into events of their own.
            Self::Copy => Some(ctrl(Key::C)),
            Self::Paste => Some(ctrl(Key::V)),
            _ => SHORTCUTS.iter().rev().find(|(_, command)| command == self).map(|own| own.0),
        };
        shortcut.map(|shortcut| ctx.format_shortcut(&shortcut)).unwrap_or_default()
    }

    /// The commands that this frame's keys ask for. A field that is being typed in keeps its own editing keys.
    pub fn from_keys(ctx: &Context) -> Vec<Self> {
        let is_typing = ctx.text_edit_focused();
        let second_delete = super::system::second_delete_key(ctx).map(|key| (key, Self::Delete));
        ctx.input_mut(|input| {
            let free = SHORTCUTS
                .into_iter()
                .chain(second_delete)
                .filter(|own| !(is_typing && matches!(own.1, Self::Undo | Self::Redo | Self::Delete)));
            let mut commands: Vec<_> = free.filter(|own| input.consume_shortcut(&own.0)).map(|own| own.1).collect();
            for event in input.events.iter().filter(|_| !is_typing) {
                match event {
                    egui::Event::Copy => commands.push(Self::Copy),
                    egui::Event::Cut => commands.extend([Self::Copy, Self::Delete]),
                    egui::Event::Paste(text) => commands.push(Self::PasteText(text.clone())),
                    _ => {}
                }
            }
            commands
        })
    }

    pub fn button_ui(self, ui: &mut Ui, queue: &mut Vec<Self>) {
        let response = ui.button(self.words().0);
        self.respond(response, queue);
    }

    pub fn menu_item_ui(self, ui: &mut Ui, is_enabled: bool, queue: &mut Vec<Self>) {
        let button = Button::new(self.words().0).shortcut_text(self.shortcut_text(ui.ctx()));
        self.respond(ui.add_enabled(is_enabled, button), queue);
    }

    /// Makes any widget this command's button.
    pub fn respond(self, response: Response, queue: &mut Vec<Self>) {
        let response = response.on_hover_ui(|ui| {
            ui.label(format!("{}  {}", self.words().1, self.shortcut_text(ui.ctx())).trim_end());
        });
        if response.clicked() {
            queue.push(self);
        }
    }
}
