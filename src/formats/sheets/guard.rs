//! The apostrophes that keep text in a CSV from being a formula, wherever a spreadsheet takes a cell to start.

/// Where the separator is not a comma, quotes do not hold a cell together, and a new one starts after each of these.
const BREAKS: [char; 4] = [';', '\t', '\r', '\n'];
/// What starts a formula, and the apostrophe, which would be lost.
const FORMULA: [char; 5] = ['=', '+', '-', '@', '\''];
/// What else is not read back as it is at the start of one of our cells: an error, a comment, or white space.
const NOT_FIRST: [char; 5] = ['#', '/', '\t', '\r', '\n'];

fn needs_one(place: usize, part: &str) -> bool {
    part.trim_start_matches([' ', '"']).starts_with(FORMULA)
        || (place == 0 && part.trim_start_matches(' ').starts_with(NOT_FIRST))
}

pub fn add(text: &str) -> String {
    let parts = text.split_inclusive(BREAKS).enumerate();
    parts.flat_map(|(place, part)| [if needs_one(place, part) { "'" } else { "" }, part]).collect()
}

pub fn remove(text: &str) -> String {
    let parts = text.split_inclusive(BREAKS).enumerate();
    parts.map(|(place, part)| part.strip_prefix('\'').filter(|rest| needs_one(place, rest)).unwrap_or(part)).collect()
}
