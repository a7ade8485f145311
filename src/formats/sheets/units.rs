//! The units that tables are written in, and their conversion to ours.

use crate::formats::words::squash;
use crate::model::{Unit, Units};

/// The unit of a number that a workbook shows as a percentage.
pub const SHARE: &str = "share";

/// A unit that can stand on either side of a slash.
#[derive(Clone, Copy, PartialEq)]
enum Base {
    /// A count of anything, such as shots, gold or HP.
    Plain,
    Percent,
    Tile,
    Pixel,
    /// So many of it make a second.
    Time(f64),
    Tick,
}

fn base(word: &str) -> Option<Base> {
    Some(match word {
        "" | "°" | "deg" | "degrees" | "1" | "x" | "×" | "share" | "hp" | "points" | "pts" | "dmg" | "damage"
        | "gold" | "g" | "coins" | "shot" | "shots" | "attacks" | "hits" | "leaks" | "lives" | "load" => Base::Plain,
        "%" | "percent" | "pct" => Base::Percent,
        "tile" | "tiles" | "cell" | "cells" | "칸" => Base::Tile,
        "px" | "pixel" | "pixels" => Base::Pixel,
        "s" | "sec" | "secs" | "second" | "seconds" | "초" => Base::Time(1.0),
        "ms" | "msec" | "millis" | "millisecond" | "milliseconds" => Base::Time(1_000.0),
        "min" | "minute" | "minutes" => Base::Time(1.0 / 60.0),
        "tick" | "ticks" | "frame" | "frames" => Base::Tick,
        _ => return None,
    })
}

/// What is counted, and what it is per.
fn unit(text: &str) -> Option<(Base, Option<Base>)> {
    let text = squash(&text.to_lowercase().replace(" a ", "/"));
    let text = text.strip_prefix("in").filter(|rest| !rest.is_empty()).unwrap_or(&text);
    let text = match text {
        "hz" | "dps" => "/s",
        "rpm" => "/min",
        "pxs" | "pps" => "px/s",
        "tiless" => "tiles/s",
        other => other,
    };
    let ratio = || {
        text.split_once('/')
            .or(text.split_once("per"))
            .and_then(|(top, bottom)| Some((base(top)?, Some(base(bottom)?))))
    };
    base(text).map(|own| (own, None)).or_else(ratio)
}

pub fn is_unit(text: &str) -> bool {
    unit(text).is_some()
}

pub fn is_percent(text: &str) -> bool {
    text == SHARE || unit(text) == Some((Base::Percent, None))
}

pub fn convert(value: f64, written: &str, wanted: Unit, units: Units) -> Result<f64, String> {
    let usual = wanted.symbol();
    if written == "?" {
        return Err("could be seconds between shots or shots a second; add (s) or (shots/s) to the header".to_owned());
    }
    let (top, bottom) = unit(written).ok_or_else(|| {
        format!("the unit \"{written}\" is unknown; use {usual}, or pixels, ticks or ms where they fit")
    })?;
    let per_second =
        |base| if let Base::Time(count) = base { Some(count) } else { (base == Base::Tick).then(|| units.tick_rate()) };
    let tiles = || match top {
        Base::Pixel => units
            .tile_size
            .map(|size| value / size)
            .ok_or("pixels need the project's tile size; set it, or pass --tile-size".to_owned()),
        _ => Ok(value),
    };
    let converted = match (wanted, top, per_second(top), bottom.map(per_second)) {
        _ if written.is_empty() => return Ok(value),
        (Unit::Tiles, Base::Tile | Base::Pixel, _, None) => tiles()?,
        (Unit::TilesPerSecond, Base::Tile | Base::Pixel, _, Some(Some(rate))) => tiles()? * rate,
        (Unit::Seconds, _, Some(rate), None | Some(None)) => value / rate,
        (Unit::Seconds, Base::Plain, _, Some(Some(rate))) => 1.0 / (value * rate),
        (Unit::SharePerSecond, Base::Percent, _, None) => value / 100.0,
        (Unit::SharePerSecond, Base::Percent, _, Some(Some(rate))) => value * rate / 100.0,
        (Unit::HpPerSecond | Unit::SharePerSecond, Base::Plain, _, Some(Some(rate))) => value * rate,
        (Unit::Share | Unit::Factor, Base::Percent, _, None) => value / 100.0,
        (
            Unit::Hp | Unit::Gold | Unit::Share | Unit::Factor | Unit::Degrees | Unit::SharePerSecond,
            Base::Plain,
            _,
            None | Some(None),
        ) => value,
        _ => return Err(format!("\"{written}\" cannot be turned into {usual}")),
    };
    Ok(if converted == value { value } else { tidy(converted) })
}

/// Without the noise that arithmetic leaves in the last digits.
pub fn tidy(value: f64) -> f64 {
    let short: f64 = format!("{value:.11e}").parse().unwrap_or(value);
    if (short - value).abs() <= 4.0 * f64::EPSILON * value.abs() { short } else { value }
}

/// A cell's number or numbers, and the unit after them: `120 px`, `8-18`, `$20`.
pub fn parts(text: &str) -> (Vec<&str>, &str) {
    let text = text.trim_start_matches(['$', '€', '£', '₩', '¥', ' ']);
    let (numbers, unit) =
        text.split_at(text.rfind(|own: char| own.is_ascii_digit()).map_or(text.len(), |last| last + 1));
    let dashes =
        numbers.match_indices(['-', '–', '~']).chain(numbers.match_indices("..")).chain(numbers.match_indices(" to "));
    let dash = dashes.into_iter().find(|(at, _)| numbers[..*at].trim_end().ends_with(|own: char| own.is_ascii_digit()));
    let ends = dash.map_or(vec![numbers], |(at, dash)| vec![&numbers[..at], &numbers[at + dash.len()..]]);
    (ends, unit.trim_matches(['$', '€', '£', '₩', '¥', ' ', '\u{a0}', '.']))
}
