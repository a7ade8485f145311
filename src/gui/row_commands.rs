//! Add, copy, paste, duplicate, move and delete, for whichever table is in view.

use std::ops::Range;

use egui::Context;

use super::command::Command;
use super::view::{Selection, Tab, View};
use super::widgets::table::shift_rows;
use crate::editor::rows::{self, Row};
use crate::editor::{Editor, Notice, clipboard};
use crate::model::{Enemy, Level, Project, Tower, Wave, limits};

pub fn run(ctx: &Context, command: &Command, editor: &mut Editor, view: &mut View) {
    let (project, mut level) = (&mut editor.document.project, Selection::one(editor.level));
    let result = match view.tab {
        _ if *command == Command::AddLevel => on_rows::<Level>(ctx, &Command::AddRow, project, &mut level),
        Tab::Enemies => on_rows::<Enemy>(ctx, command, project, &mut view.enemies),
        Tab::Towers => on_rows::<Tower>(ctx, command, project, &mut view.towers),
        Tab::Campaign => on_rows::<Level>(ctx, command, project, &mut level),
        Tab::Waves => {
            project.levels.get_mut(editor.level).map_or(Ok(()), |level| on_waves(ctx, command, level, &mut view.waves))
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

fn on_rows<R: Row>(
    ctx: &Context,
    command: &Command,
    project: &mut Project,
    selection: &mut Selection,
) -> Result<(), String> {
    let rows = selection.rows(R::table(project).len());
    if *command == Command::Delete {
        *selection = Selection::one(rows.start);
        rows.rev().for_each(|row| R::delete(project, row));
    } else if let Some(new) = edit(ctx, command, R::table(project), selection, R::starter(), R::PLURAL)? {
        *selection = Selection::of(rows::insert(project, rows.end, new)?);
    }
    Ok(())
}

fn on_waves(ctx: &Context, command: &Command, level: &mut Level, selection: &mut Selection) -> Result<(), String> {
    let rows: Range<usize> = selection.rows(level.waves.len());
    let starter =
        Wave::new(level.waves.get(selection.head).map_or(level.metric.default_tolerance() * 10.0, |wave| wave.target));
    if *command == Command::Delete {
        *selection = Selection::one(rows.start);
        level.waves.drain(rows);
    } else if let Some(new) = edit(ctx, command, &mut level.waves, selection, starter, "waves")? {
        if level.waves.len() + new.len() > limits::WAVES {
            return Err(format!("A level holds at most {} waves.", limits::WAVES));
        }
        *selection = Selection::of(rows.end..rows.end + new.len());
        level.waves.splice(rows.end..rows.end, new);
    }
    Ok(())
}

/// Copies or moves the selected rows, or gives the rows to put in after them.
fn edit<R: Clone + serde::Serialize + serde::de::DeserializeOwned>(
    ctx: &Context,
    command: &Command,
    table: &mut [R],
    selection: &mut Selection,
    starter: R,
    plural: &str,
) -> Result<Option<Vec<R>>, String> {
    let rows = selection.rows(table.len());
    match command {
        Command::AddRow => return Ok(Some(vec![starter])),
        Command::Duplicate => return Ok(Some(table[rows].to_vec())),
        Command::PasteText(text) => return clipboard::paste(text, plural).map(Some),
        Command::Copy => ctx.copy_text(clipboard::copy(&table[rows])),
        _ => *selection = Selection::of(shift_rows(table, rows, *command == Command::MoveDown)),
    }
    Ok(None)
}
