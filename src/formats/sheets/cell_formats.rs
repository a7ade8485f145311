//! What a workbook's number format makes of the number in a cell. A cell means what it shows.

use std::collections::HashMap;

use roxmltree::Node;

use super::clock;
use super::read::Cell;
use super::units::{SHARE, is_unit, tidy};
use crate::formats::words::{is_among, squash, words};
use crate::formats::xml;

/// Excel's own limit, in characters.
const LONGEST_FORMAT: usize = 255;
/// The percentages and times that a workbook uses by their number alone.
const BUILT_IN: [(&str, &str); 9] = [
    ("9", "0%"),
    ("10", "0%"),
    ("18", "h:mm"),
    ("19", "h:mm:ss"),
    ("20", "h:mm"),
    ("21", "h:mm:ss"),
    ("45", "mm:ss"),
    ("46", "[h]:mm:ss"),
    ("47", "mm:ss.0"),
];
/// Labels that put back what a format divides by, as in `25k`.
const MAGNITUDES: &str = "k m b mn bn mil mio tsd thousand thousands million millions тыс млн 천 千";

#[derive(Clone, Copy, PartialEq)]
enum Clock {
    HoursAndMinutes,
    MinutesAndSeconds,
    Full,
}

#[derive(Clone, Default)]
pub struct Format {
    label: String,
    shows_sign: bool,
    /// The number is divided by this before it is shown.
    divisor: Option<f64>,
    /// For a time with no date.
    clock: Option<Clock>,
}

impl Format {
    pub fn of_number(label: &str, shows_sign: bool, divisor: f64) -> Self {
        let is_put_back = words(label).first().is_some_and(|word| is_among(word, MAGNITUDES));
        let divisor = Some(divisor).filter(|&own| own > 1.0 && !is_put_back);
        Self { label: label.to_owned(), shows_sign, divisor, clock: None }
    }

    /// The format that shows so many seconds as this text.
    pub fn of_shown_time(shown: &str, seconds: f64) -> Self {
        let clock = match shown.matches(':').count() {
            2 => Clock::Full,
            _ if clock::seconds(shown) == Some(seconds / 60.0) => Clock::HoursAndMinutes,
            _ => Clock::MinutesAndSeconds,
        };
        Self { clock: Some(clock), ..Self::default() }
    }

    /// Text in quotes or after a backslash is a label. A bare `%` multiplies by 100, and each comma after the last
    /// digit divides by 1,000.
    fn of_code(code: &str) -> Self {
        let (mut label, mut bare, mut letters) = (String::new(), String::new(), code.chars());
        while let Some(letter) = letters.next() {
            match letter {
                '"' => label.extend(letters.by_ref().take_while(|&own| own != '"')),
                '\\' => label.extend(letters.next()),
                // The next letter only pads the cell.
                '_' | '*' => _ = letters.next(),
                // A colour, a condition or a language, unless it is the hours, minutes or seconds of a duration.
                '[' => {
                    let inside = String::from_iter(letters.by_ref().take_while(|&own| own != ']')).to_lowercase();
                    bare.extend(inside.chars().all(|own| "hms".contains(own)).then_some(inside));
                }
                // The rest is for negative numbers and text.
                ';' => break,
                _ => bare.push(letter.to_ascii_lowercase()),
            }
        }
        let is_digit = |own: char| "0#?".contains(own);
        let after = |at: usize| bare[at + 1..].chars().take_while(|&own| own == ',').count();
        let before_point = bare.split_once('.').map_or(0, |own| own.0.len() - own.0.trim_end_matches(',').len());
        let commas = bare.rfind(is_digit).map_or(0, after) + before_point;
        let label = if bare.contains('%') { SHARE } else { &label };
        let shows_sign = code.split(';').next().is_some_and(|own| own.contains('+') && !bare.contains("e+"));
        let clock = match (bare.contains('h'), bare.contains('s')) {
            _ if bare.contains(['d', 'y']) => None,
            (true, true) => Some(Clock::Full),
            (true, false) => Some(Clock::HoursAndMinutes),
            (false, true) => Some(Clock::MinutesAndSeconds),
            (false, false) => None,
        };
        let divisor = (0..commas).fold(1.0, |own, _| own * 1e3);
        Self { clock, ..Self::of_number(label.trim_matches([' ', '+']), shows_sign, divisor) }
    }

    fn has_unit(&self) -> bool {
        !squash(&self.label).is_empty() && is_unit(&self.label)
    }

    /// Whether it divides, with no unit to say which of the two numbers is meant.
    pub fn hides_thousands(&self) -> bool {
        self.divisor.is_some() && !self.has_unit()
    }

    pub fn cell(&self, stored: f64) -> Cell {
        let value = self.divisor.map_or(stored, |divisor| tidy(stored / divisor));
        if !self.has_unit() {
            return Cell::Number(value);
        }
        Cell::Measure { value, unit: self.label.clone(), shows_sign: self.shows_sign || value < 0.0 }
    }

    /// As the text that it shows, so that `1:05` reads the same in a workbook as in a CSV file.
    pub fn time(&self, seconds: f64) -> Cell {
        let Some(clock) = self.clock.filter(|_| seconds >= 0.0) else { return Cell::Date };
        let millis = (seconds * 1e3).round() as u64;
        let (minutes, millis) = (millis / 60_000, millis % 60_000);
        let rest = format!("{:02}.{:03}", millis / 1_000, millis % 1_000);
        let rest = rest.strip_suffix(".000").unwrap_or(&rest);
        Cell::Text(match clock {
            Clock::MinutesAndSeconds if minutes < 60 => format!("{minutes}:{rest}"),
            Clock::HoursAndMinutes if millis == 0 => format!("{}:{:02}", minutes / 60, minutes % 60),
            _ => format!("{}:{:02}:{rest}", minutes / 60, minutes % 60),
        })
    }
}

/// Those of an xlsx file, by cell style.
pub fn of_styles(styles: &str) -> Result<Vec<Format>, String> {
    let document = xml::parse(styles)?;
    let list =
        |outer, inner| xml::children(document.root_element(), outer).flat_map(move |own| xml::children(own, inner));
    let custom = list("numFmts", "numFmt").filter_map(|own| own.attribute("numFmtId").zip(own.attribute("formatCode")));
    let all = BUILT_IN.into_iter().chain(custom);
    let by_id: HashMap<_, _> =
        all.map(|(id, code)| (id, Format::of_code(&format!("{code:.LONGEST_FORMAT$}")))).collect();
    let format = |style: Node| by_id.get(style.attribute("numFmtId")?).cloned();
    Ok(list("cellXfs", "xf").map(|style| format(style).unwrap_or_default()).collect())
}
