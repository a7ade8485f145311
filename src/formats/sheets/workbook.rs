//! xlsx and ods files, read cell by cell, so that one far cell or one huge repeat costs no memory.

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Read};

use calamine::{DataRef, Reader, Xlsx};
use roxmltree::Node;
use zip::ZipArchive;

use super::cell_formats::{self, Format};
use super::clock;
use super::read::{Cell, MOST_BYTES, MOST_COLUMNS, Sheet};
use super::units::{SHARE, parts};
use crate::formats::xml;

const SECONDS_A_DAY: f64 = 86_400.0;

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

pub fn xlsx(bytes: &[u8]) -> Result<Vec<Sheet>, String> {
    let formats =
        cell_formats::of_styles(&member(&mut open(bytes)?, "xl/styles.xml").unwrap_or_else(|_| "<none/>".to_owned()))?;
    let (mut workbook, mut sheets) = (Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?, vec![Sheet::default()]);
    let (tabs, plain) = (workbook.sheets_metadata().to_vec(), Format::default());
    for tab in tabs.iter().filter(|tab| tab.typ == calamine::SheetType::WorkSheet) {
        let (mut sheet, uncalculated) =
            (sheets[sheets.len() - 1].followed_by(&tab.name), uncalculated(&mut workbook, &tab.name)?);
        sheet.is_hidden = tab.visible != calamine::SheetVisible::Visible;
        let mut cells = workbook.worksheet_cells_reader(&tab.name).map_err(unreadable)?;
        while let Some((found, style)) = cells.next_cell_with_style_id().map_err(unreadable)? {
            let format = formats.get(style).unwrap_or(&plain);
            let mut number = |value| {
                sheet.scaled.extend(format.hides_thousands().then_some(found.get_position().1 as usize));
                format.cell(value)
            };
            let cell = match found.get_value() {
                _ if uncalculated.contains(&found.get_position()) => Cell::Uncalculated,
                DataRef::Empty => Cell::Empty,
                DataRef::Int(value) => number(*value as f64),
                DataRef::Float(value) => number(*value),
                DataRef::Error(error) => Cell::Error(error.to_string()),
                DataRef::DateTime(days) => format.time(days.as_f64() * SECONDS_A_DAY),
                DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
                    clock::seconds(text).or_else(|| clock::of_iso(text)).map_or(Cell::Date, |own| format.time(own))
                }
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
    let divisors = divisors(&document);
    for table in document.descendants().filter(|node| is(node, "table")) {
        let (mut sheet, mut row) =
            (sheets[sheets.len() - 1].followed_by(attribute(table, "name").unwrap_or_default()), 0);
        sheet.is_hidden = attribute(table, "style-name").is_some_and(|style| hidden.contains(style));
        let mut merged = Vec::new();
        let columns = table.descendants().filter(|node| is(node, "table-column"));
        let styles = columns.flat_map(|own| {
            std::iter::repeat_n(attribute(own, "default-cell-style-name"), repeats(own, "number-columns-repeated"))
        });
        let styles = Vec::from_iter(styles.take(MOST_COLUMNS));
        for line in table.descendants().filter(|node| is(node, "table-row")) {
            let (mut filled, mut column, rows) = (Vec::new(), 0, repeats(line, "number-rows-repeated"));
            for node in line.children().filter(Node::is_element) {
                let style = attribute(node, "style-name").or_else(|| *styles.get(column)?);
                let (cell, hides_thousands) = ods_cell(node, style.and_then(|own| divisors.get(own)).copied());
                let columns = repeats(node, "number-columns-repeated");
                sheet.scaled.extend((column..column + columns).take(if hides_thousands { MOST_COLUMNS } else { 0 }));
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

/// By cell style: what its numbers are divided by before they are shown.
fn divisors<'a>(document: &'a roxmltree::Document<'a>) -> HashMap<&'a str, f64> {
    let of_format = |node: Node<'a, 'a>| {
        let divisor = attribute(node, "display-factor")?.parse().ok().filter(|&own: &f64| own > 1.0)?;
        Some((attribute(node.parent()?, "name")?, divisor))
    };
    let formats: HashMap<_, _> = document.descendants().filter_map(of_format).collect();
    let of_style = |node| Some((attribute(node, "name")?, *formats.get(attribute(node, "data-style-name")?)?));
    document.descendants().filter_map(of_style).collect()
}

/// With whether its format hides thousands.
fn ods_cell(node: Node, divisor: Option<f64>) -> (Cell, bool) {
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
    let cell = match (attribute(node, "value-type"), attribute(node, "value").and_then(|value| value.parse().ok())) {
        (Some("date"), _) => Cell::Date,
        (Some("time"), _) => attribute(node, "time-value")
            .and_then(clock::of_iso)
            .map_or(Cell::Date, |seconds| Format::of_shown_time(text().trim(), seconds).time(seconds)),
        (Some("boolean"), _) => Cell::of_text(attribute(node, "boolean-value").unwrap_or_default()),
        (Some(kind @ ("percentage" | "float" | "currency")), Some(value)) => {
            let shown = text();
            let unit = if kind == "percentage" { SHARE } else { parts(shown.trim()).1 };
            let format = Format::of_number(unit, shown.trim().starts_with('+'), divisor.unwrap_or(1.0));
            return (format.cell(value), format.hides_thousands());
        }
        (None, _) if attribute(node, "formula").is_some() && !node.has_children() => Cell::Uncalculated,
        _ => Cell::of_text(&text()),
    };
    (cell, false)
}
