//! Numbers as people type them: `1.5`, `1,5`, `1,234.5`, `1.234,5`, `1 234`, `1e3`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    #[error("\"{0}\" is not a number")]
    NotANumber(String),
    #[error(
        "\"{0}\" could have decimals or thousands; write it with no thousands mark, or with another number of decimals"
    )]
    Ambiguous(String),
}

/// The mark that this text can only be using for decimals, if it shows one.
pub fn evident_mark(text: &str) -> Option<DecimalMark> {
    match (read(text, DecimalMark::Point), read(text, DecimalMark::Comma)) {
        (Some(_), None) => Some(DecimalMark::Point),
        (None, Some(_)) => Some(DecimalMark::Comma),
        _ => None,
    }
}

/// A number on its own, where `1.500` has decimals.
pub fn parse(text: &str) -> Result<f64, NumberError> {
    parse_with(text, text.contains('.').then_some(DecimalMark::Point))
}

/// `usual` is the decimal mark of the numbers around it, which settles `1,500`.
pub fn parse_with(text: &str, usual: Option<DecimalMark>) -> Result<f64, NumberError> {
    match (read(text, DecimalMark::Point), read(text, DecimalMark::Comma), usual) {
        (None, None, _) => Err(NumberError::NotANumber(text.to_owned())),
        (Some(point), Some(comma), None) if point != comma => Err(NumberError::Ambiguous(text.to_owned())),
        (_, Some(value), Some(DecimalMark::Comma)) | (Some(value), ..) | (_, Some(value), _) => Ok(value),
    }
}

fn read(text: &str, mark: DecimalMark) -> Option<f64> {
    let (decimal, thousands) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let text = text.trim().replace('−', "-");
    let (whole, fraction) = text.split_once(decimal).unwrap_or((&text, ""));
    let groups: Vec<&str> = whole.split([thousands, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let first = groups[0].trim_start_matches(['-', '+']);
    let is_grouped =
        (1..=3).contains(&first.len()) && !first.starts_with('0') && groups[1..].iter().all(|group| group.len() == 3);
    let point = if text.contains(decimal) { "." } else { "" };
    let value: f64 = format!("{}{point}{fraction}", groups.concat()).parse().ok()?;
    (value.is_finite() && (groups.len() == 1 || is_grouped)).then_some(value)
}
