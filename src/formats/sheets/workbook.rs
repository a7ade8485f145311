//! xlsx and ods files, read cell by cell, so that one far cell or one huge repeat costs no memory.

use std::collections::HashSet;
use std::io::{Cursor, Read};

use calamine::{DataRef, Reader, Xlsx};
use roxmltree::Node;
use zip::ZipArchive;

use super::read::{Cell, MOST_BYTES, Sheet};
use crate::formats::xml;

fn unreadable(error: impl std::fmt::Display) -> String {
    format!("is not a workbook that can be read: {error}")
}

/// Refuses an archive whose XML unpacks to more than the limit.
fn open(bytes: &[u8]) -> Result<ZipArchive<Cursor<&[u8]>>, String> {
    let (mut archive, mut room) = (ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?, MOST_BYTES + 1);
    for index in 0..archive.len() {
        room -= std::io::copy(&mut archive.by_index(index).map_err(unreadable)?.take(room), &mut std::io::sink())
            .map_err(unreadable)?;
    }
    if room == 0 { Err(format!("unpacks to more than the limit of {} MB", MOST_BYTES >> 20)) } else { Ok(archive) }
}

fn member(archive: &mut ZipArchive<Cursor<&[u8]>>, name: &str) -> Result<String, String> {
    std::io::read_to_string(archive.by_name(name).map_err(unreadable)?).map_err(unreadable)
}

/// By cell style: whether it shows a percentage. Formats 9 and 10 are the built-in ones that do.
fn percentage_styles(styles: &str) -> Result<Vec<bool>, String> {
    let document = xml::parse(styles)?;
    let list =
        |outer, inner| xml::children(document.root_element(), outer).flat_map(move |own| xml::children(own, inner));
    // A sign in quotes or after a backslash is only a label.
    let scales = |code: &str| code.replace("\\%", "").split('"').step_by(2).any(|part| part.contains('%'));
    let custom = list("numFmts", "numFmt").filter(|own| own.attribute("formatCode").is_some_and(scales));
    let formats: HashSet<_> = custom.filter_map(|own| own.attribute("numFmtId")).chain(["9", "10"]).collect();
    Ok(list("cellXfs", "xf").map(|style| style.attribute("numFmtId").is_some_and(|id| formats.contains(id))).collect())
}

pub fn xlsx(bytes: &[u8]) -> Result<Vec<Sheet>, String> {
    let percentages =
        percentage_styles(&member(&mut open(bytes)?, "xl/styles.xml").unwrap_or_else(|_| "<none/>".to_owned()))?;
    let (mut workbook, mut sheets) = (Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?, vec![Sheet::default()]);
    let tabs = workbook.sheets_metadata().to_vec();
    for tab in tabs.iter().filter(|tab| tab.typ == calamine::SheetType::WorkSheet) {
        let (mut sheet, mut cells) = (
            sheets[sheets.len() - 1].followed_by(&tab.name),
            workbook.worksheet_cells_reader(&tab.name).map_err(unreadable)?,
        );
        while let Some((found, style)) = cells.next_cell_with_style_id().map_err(unreadable)? {
            let cell = match found.get_value() {
                DataRef::Empty => Cell::Empty,
                DataRef::Float(value) if percentages.get(style) == Some(&true) => Cell::Share(*value),
                DataRef::Int(value) => Cell::Number(*value as f64),
                DataRef::Float(value) => Cell::Number(*value),
                DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => Cell::Date,
                other => Cell::of_text(&calamine::Data::from(other.clone()).to_string()),
            };
            sheet.put(found.get_position().0 as usize, found.get_position().1 as usize, cell)?;
        }
        sheets.push(sheet);
    }
    Ok(sheets)
}

pub fn ods(bytes: &[u8]) -> Result<Vec<Sheet>, String> {
    let text = member(&mut open(bytes)?, "content.xml")?;
    let (document, mut sheets) = (xml::parse(&text)?, vec![Sheet::default()]);
    let is = |node: &Node, tag: &str| node.tag_name().name() == tag;
    let repeats =
        |node: Node, name| attribute(node, name).and_then(|count| count.parse::<u32>().ok()).unwrap_or(1) as usize;
    for table in document.descendants().filter(|node| is(node, "table")) {
        let (mut sheet, mut row) =
            (sheets[sheets.len() - 1].followed_by(attribute(table, "name").unwrap_or_default()), 0);
        for line in table.descendants().filter(|node| is(node, "table-row")) {
            let (mut filled, mut column, rows) = (Vec::new(), 0, repeats(line, "number-rows-repeated"));
            for node in line.children().filter(Node::is_element) {
                let (cell, columns) = (ods_cell(node), repeats(node, "number-columns-repeated"));
                filled.extend((cell != Cell::Empty && columns > 0).then_some((column..column + columns, cell)));
                column += columns;
            }
            for row in (row..row + rows).take_while(|_| !filled.is_empty()) {
                filled.iter().try_for_each(|(columns, cell)| {
                    columns.clone().try_for_each(|column| sheet.put(row, column, cell.clone()))
                })?;
            }
            row += rows;
        }
        sheets.push(sheet);
    }
    Ok(sheets)
}

fn attribute<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    node.attributes().find(|own| own.name() == name).map(|own| own.value())
}

fn ods_cell(node: Node) -> Cell {
    let pieces = xml::children(node, "p").flat_map(|paragraph| paragraph.descendants());
    let text = || {
        String::from_iter(pieces.map(|piece| {
            if piece.is_text() {
                piece.text().unwrap_or_default()
            } else if matches!(piece.tag_name().name(), "s" | "p") {
                " "
            } else {
                ""
            }
        }))
    };
    match (attribute(node, "value-type"), attribute(node, "value").and_then(|value| value.parse().ok())) {
        (Some("date" | "time"), _) => Cell::Date,
        (Some("boolean"), _) => Cell::of_text(attribute(node, "boolean-value").unwrap_or_default()),
        (Some("percentage"), Some(value)) => Cell::Share(value),
        (Some("float" | "currency"), Some(value)) => Cell::Number(value),
        _ => Cell::of_text(&text()),
    }
}
