//! Times as a clock shows them.

use super::units::tidy;

pub const ADVICE: &str = "a spreadsheet makes 1:05:00 of 1:05, so if minutes and seconds were meant, write the seconds";

/// `1:05`, `1:05.0` and `0:01:05` are 65.
pub fn seconds(text: &str) -> Option<f64> {
    let (above, seconds) = text.rsplit_once(':')?;
    let (hours, minutes) = above.split_once(':').unwrap_or(("0", above));
    let (whole, fraction) = seconds.split_once(['.', ',']).unwrap_or((seconds, "0"));
    let is_digits = |text: &str| text.bytes().all(|own| own.is_ascii_digit());
    let number = |text: &str| text.parse::<u32>().ok().map(f64::from);
    let seconds =
        Some(format!("{whole}.{fraction}")).filter(|_| whole.len() == 2 && is_digits(whole) && is_digits(fraction));
    Some(tidy(3_600.0 * number(hours)? + 60.0 * number(minutes)? + seconds?.parse::<f64>().ok()?))
}

/// Whether it has three parts and no seconds, which is what a spreadsheet makes of typed minutes and seconds.
pub fn may_be_minutes(text: &str) -> bool {
    text.matches(':').count() == 2 && text.ends_with(":00")
}

/// Of a duration such as `PT00H01M05S`.
pub fn of_iso(text: &str) -> Option<f64> {
    let part = |part: &str| {
        let mut units = [('H', 3_600.0), ('M', 60.0), ('S', 1.0)].into_iter();
        units.find_map(|(letter, size)| Some(part.strip_suffix(letter)?.parse::<f64>().ok()? * size))
    };
    text.strip_prefix("PT")?.split_inclusive(['H', 'M', 'S']).map(part).sum()
}
