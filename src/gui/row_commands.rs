//! Hands add, copy, paste, duplicate, move and delete to whichever table is in view.

use egui::Context;

use super::command::Command;
use super::view::{Selection, Tab, View};
use crate::editor::rows::{self, Row, RowEdit};
use crate::editor::{Editor, Notice, clipboard, levels, waves};
use crate::model::{Enemy, Level, Project, Tower};

pub fn run(ctx: &Context, command: &Command, editor: &mut Editor, view: &mut View) {
    let edit = match command {
        Command::AddRow | Command::AddLevel => Some(RowEdit::Add),
        Command::Duplicate => Some(RowEdit::Duplicate),
        Command::PasteText(text) => Some(RowEdit::Paste(text)),
        Command::Delete => Some(RowEdit::Delete),
        Command::Copy => None,
        _ => Some(RowEdit::Move { later: *command == Command::MoveDown }),
    };
    let (project, mut level) = (&mut editor.document.project, Selection::one(editor.level));
    let result = match view.tab {
        tab if *command == Command::AddLevel || (tab, command) == (Tab::Campaign, &Command::AddRow) => {
            levels::add(project, editor.level).map(|added| level = Selection::of(added))
        }
        Tab::Enemies => on_rows::<Enemy>(ctx, edit, project, &mut view.enemies),
        Tab::Towers => on_rows::<Tower>(ctx, edit, project, &mut view.towers),
        Tab::Campaign => on_rows::<Level>(ctx, edit, project, &mut level),
        Tab::Waves => {
            project.levels.get_mut(editor.level).map_or(Ok(()), |level| on_waves(ctx, edit, level, &mut view.waves))
        }
        _ => Ok(()),
    };
    level.keep_within(project.levels.len());
    (editor.level, editor.notice) = (level.head, result.err().map(Notice::error));
}

/// What refers to the rows that Delete would remove.
pub fn uses_of_selection(project: &Project, view: &View) -> Vec<String> {
    let mut uses: Vec<_> = match view.tab {
        Tab::Enemies => view.enemies.rows(project.enemies.len()).flat_map(|row| Enemy::uses(project, row)).collect(),
        Tab::Towers => view.towers.rows(project.towers.len()).flat_map(|row| Tower::uses(project, row)).collect(),
        _ => Vec::new(),
    };
    uses.dedup();
    uses
}

/// With no edit, the rows are copied.
fn on_rows<R: Row>(
    ctx: &Context,
    edit: Option<RowEdit>,
    project: &mut Project,
    selection: &mut Selection,
) -> Result<(), String> {
    let selected = selection.rows(R::table(project).len());
    match edit {
        Some(edit) => *selection = Selection::of(rows::edit::<R>(project, selected, &edit)?),
        None => ctx.copy_text(clipboard::copy(&R::table(project)[selected])),
    }
    Ok(())
}

fn on_waves(ctx: &Context, edit: Option<RowEdit>, level: &mut Level, selection: &mut Selection) -> Result<(), String> {
    let selected = selection.rows(level.waves.len());
    match edit {
        Some(edit) => *selection = Selection::of(waves::edit(level, selected, &edit)?),
        None => ctx.copy_text(clipboard::copy(&level.waves[selected])),
    }
    Ok(())
}
