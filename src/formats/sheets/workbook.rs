//! xlsx and ods files, read cell by cell, so that one far cell or one huge repeat costs no memory.

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Read};

use calamine::{DataRef, Reader, Xlsx};
use roxmltree::Node;
use zip::ZipArchive;

use super::read::{Cell, MOST_BYTES, Sheet};
use super::units::{SHARE, is_unit, parts};
use crate::formats::words::squash;
use crate::formats::xml;

/// Excel's own limit, in characters.
const LONGEST_FORMAT: usize = 255;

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

/// What a number format adds to the number.
#[derive(Clone, Default)]
struct Format {
    unit: String,
    shows_sign: bool,
}

impl Format {
    /// Text in quotes or after a backslash is a label. A bare `%` also multiplies by 100.
    fn of_code(code: &str) -> Self {
        let (mut label, mut bare, mut is_quoted, mut letters) = (String::new(), String::new(), false, code.chars());
        while let Some(letter) = letters.next() {
            match letter {
                '"' => is_quoted = !is_quoted,
                _ if is_quoted => label.push(letter),
                '\\' => label.extend(letters.next()),
                // The rest is for negative numbers and text.
                ';' => break,
                _ => bare.push(letter),
            }
        }
        let unit = if bare.contains('%') { SHARE } else { label.trim_matches([' ', '+']) };
        Self { unit: unit.to_owned(), shows_sign: label.contains('+') || bare.starts_with('+') }
    }

    fn cell(&self, value: f64) -> Cell {
        if squash(&self.unit).is_empty() || !is_unit(&self.unit) {
            return Cell::Number(value);
        }
        Cell::Measure { value, unit: self.unit.clone(), shows_sign: self.shows_sign || value < 0.0 }
    }
}

/// By cell style. Formats 9 and 10 are the built-in percentages.
fn formats(styles: &str) -> Result<Vec<Format>, String> {
    let document = xml::parse(styles)?;
    let list =
        |outer, inner| xml::children(document.root_element(), outer).flat_map(move |own| xml::children(own, inner));
    let custom = list("numFmts", "numFmt").filter_map(|own| own.attribute("numFmtId").zip(own.attribute("formatCode")));
    let all = [("9", "0%"), ("10", "0%")].into_iter().chain(custom);
    let by_id: HashMap<_, _> =
        all.map(|(id, code)| (id, Format::of_code(&format!("{code:.LONGEST_FORMAT$}")))).collect();
    let format = |style: Node| by_id.get(style.attribute("numFmtId")?).cloned();
    Ok(list("cellXfs", "xf").map(|style| format(style).unwrap_or_default()).collect())
}

pub fn xlsx(bytes: &[u8]) -> Result<Vec<Sheet>, String> {
    let formats = formats(&member(&mut open(bytes)?, "xl/styles.xml").unwrap_or_else(|_| "<none/>".to_owned()))?;
    let (mut workbook, mut sheets) = (Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?, vec![Sheet::default()]);
    let tabs = workbook.sheets_metadata().to_vec();
    for tab in tabs.iter().filter(|tab| tab.typ == calamine::SheetType::WorkSheet) {
        let (mut sheet, uncalculated) =
            (sheets[sheets.len() - 1].followed_by(&tab.name), uncalculated(&mut workbook, &tab.name)?);
        sheet.is_hidden = tab.visible != calamine::SheetVisible::Visible;
        let mut cells = workbook.worksheet_cells_reader(&tab.name).map_err(unreadable)?;
        while let Some((found, style)) = cells.next_cell_with_style_id().map_err(unreadable)? {
            let number = |value| formats.get(style).map_or(Cell::Number(value), |format| format.cell(value));
            let cell = match found.get_value() {
                _ if uncalculated.contains(&found.get_position()) => Cell::Uncalculated,
                DataRef::Empty => Cell::Empty,
                DataRef::Int(value) => number(*value as f64),
                DataRef::Float(value) => number(*value),
                DataRef::Error(error) => Cell::Error(error.to_string()),
                DataRef::DateTime(_) | DataRef::DateTimeIso(_) | DataRef::DurationIso(_) => Cell::Date,
                other => Cell::of_text(&calamine::Data::from(other.clone()).to_string()),
            };
            sheet.put(found.get_position().0 as usize, found.get_position().1 as usize, cell)?;
        }
        drop(cells);
        for area in workbook.merge_cells_by_sheet_name(&tab.name).map_err(unreadable)? {
            sheet.merge(area.start.0 as usize..=area.end.0 as usize, area.start.1 as usize..=area.end.1 as usize)?;
        }
        sheets.push(sheet);
    }
    Ok(sheets)
}

/// Where the formulas with no result are. One whose result is empty text has a result.
fn uncalculated(workbook: &mut Xlsx<Cursor<&[u8]>>, tab: &str) -> Result<HashSet<(u32, u32)>, String> {
    let (mut cells, mut found) = (workbook.worksheet_cells_reader(tab).map_err(unreadable)?, HashSet::new());
    while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(unreadable)? {
        found.extend((cell.formula.is_some() && cell.value == DataRef::Empty).then_some(cell.pos));
    }
    Ok(found)
}

pub fn ods(bytes: &[u8]) -> Result<Vec<Sheet>, String> {
    let text = member(&mut open(bytes)?, "content.xml")?;
    let (document, mut sheets) = (xml::parse(&text)?, vec![Sheet::default()]);
    let is = |node: &Node, tag: &str| node.tag_name().name() == tag;
    let repeats =
        |node: Node, name| attribute(node, name).and_then(|count| count.parse::<u32>().ok()).unwrap_or(1) as usize;
    let hides = |style: &Node| {
        style.children().any(|own| is(&own, "table-properties") && attribute(own, "display") == Some("false"))
    };
    let hidden: HashSet<_> =
        document.descendants().filter(hides).filter_map(|style| attribute(style, "name")).collect();
    for table in document.descendants().filter(|node| is(node, "table")) {
        let (mut sheet, mut row) =
            (sheets[sheets.len() - 1].followed_by(attribute(table, "name").unwrap_or_default()), 0);
        sheet.is_hidden = attribute(table, "style-name").is_some_and(|style| hidden.contains(style));
        let mut merged = Vec::new();
        for line in table.descendants().filter(|node| is(node, "table-row")) {
            let (mut filled, mut column, rows) = (Vec::new(), 0, repeats(line, "number-rows-repeated"));
            for node in line.children().filter(Node::is_element) {
                let (cell, columns) = (ods_cell(node), repeats(node, "number-columns-repeated"));
                filled.extend((cell != Cell::Empty && columns > 0).then_some((column..column + columns, cell)));
                let [down, across] =
                    ["number-rows-spanned", "number-columns-spanned"].map(|name| repeats(node, name).max(1) - 1);
                merged.extend((down + across > 0).then_some((row..=row + down, column..=column + across)));
                column += columns;
            }
            for row in (row..row + rows).take_while(|_| !filled.is_empty()) {
                filled.iter().try_for_each(|(columns, cell)| {
                    columns.clone().try_for_each(|column| sheet.put(row, column, cell.clone()))
                })?;
            }
            row += rows;
        }
        merged.into_iter().try_for_each(|(rows, columns)| sheet.merge(rows, columns))?;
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
        (Some(kind @ ("percentage" | "float" | "currency")), Some(value)) => {
            let shown = text();
            let unit = if kind == "percentage" { SHARE } else { parts(shown.trim()).1 };
            Format { unit: unit.to_owned(), shows_sign: shown.trim().starts_with('+') }.cell(value)
        }
        (None, _) if attribute(node, "formula").is_some() && !node.has_children() => Cell::Uncalculated,
        _ => Cell::of_text(&text()),
    }
}
