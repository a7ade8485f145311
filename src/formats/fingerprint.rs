//! A mark inside each file that we write, by which any machine can tell that nobody has changed it since.
//!
//! It is `wavewright:`, 8 hex digits for what the file is and was made from, and 16 for all its other bytes.

use std::ops::Range;

const LABEL: &str = "wavewright:";
const ORIGIN_DIGITS: usize = 8;
const BLANK: &str = "000000000000000000000000";
const PNG_START: &[u8] = b"\x89PNG";
/// The chunk that ends a PNG: its length, its name and its checksum.
const PNG_END: usize = 12;
const PNG_TEXT: &str = "tEXtFingerprint\0";

/// Where in a file the mark goes, so that the programs which read such files pass over it.
#[derive(Clone, Copy)]
pub enum Place {
    JsonField,
    /// glTF allows no other field of ours.
    JsonExtras,
    /// Of XML or HTML.
    Comment,
    /// The header of a last, empty column, which the table has already.
    LastHeader,
    PngText,
    LastLine,
}

/// What a file is, and what it was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin(u32);

impl Origin {
    pub fn of(words: &str) -> Self {
        Self((digest(words.as_bytes()) >> 32) as u32)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Finding {
    Unmarked,
    Changed,
    Untouched(Origin),
}

pub fn seal(mut bytes: Vec<u8>, place: Place, Origin(origin): Origin) -> Vec<u8> {
    let (mark, end) = (format!("{LABEL}{BLANK}"), bytes.len());
    let last_field = bytes.trim_ascii_end().strip_suffix(b"}").map_or(end, |open| open.trim_ascii_end().len());
    let (at, text) = match place {
        Place::JsonField if bytes.starts_with(b"{\n") => (last_field, format!(",\n  \"fingerprint\": \"{mark}\"")),
        Place::JsonField => (last_field, format!(",\"fingerprint\":\"{mark}\"")),
        Place::JsonExtras => (last_field, format!(",\"extras\":{{\"fingerprint\":\"{mark}\"}}")),
        Place::Comment => (end, format!("<!-- {mark} -->\n")),
        Place::LastHeader => (bytes.iter().position(|&byte| byte == b'\n').unwrap_or(end), format!("#{mark}")),
        Place::PngText => {
            let length = char::from((PNG_TEXT.len() - 4 + mark.len()) as u8);
            (end - PNG_END, format!("\0\0\0{length}{PNG_TEXT}{mark}\0\0\0\0"))
        }
        Place::LastLine => (end, format!("\n{mark}\n")),
    };
    bytes.splice(at..at, text.bytes());
    let start = at + text.find(BLANK).expect("the text holds the mark");
    let digits = start..start + BLANK.len();
    let contents = digest_without(&mut bytes, digits.clone());
    fill(&mut bytes, digits, &format!("{origin:08x}{contents:016x}"));
    bytes
}

pub fn examine(mut bytes: Vec<u8>) -> Finding {
    let mark_at = |start: usize| {
        let digits = bytes[start..].strip_prefix(LABEL.as_bytes())?.get(..BLANK.len())?;
        let (origin, contents) = str::from_utf8(digits).ok()?.split_at_checked(ORIGIN_DIGITS)?;
        Some((start + LABEL.len(), u32::from_str_radix(origin, 16).ok()?, u64::from_str_radix(contents, 16).ok()?))
    };
    let Some((start, origin, contents)) = (0..bytes.len()).rev().find_map(mark_at) else { return Finding::Unmarked };
    match digest_without(&mut bytes, start..start + BLANK.len()) == contents {
        true => Finding::Untouched(Origin(origin)),
        false => Finding::Changed,
    }
}

fn digest_without(bytes: &mut [u8], digits: Range<usize>) -> u64 {
    fill(bytes, digits, BLANK);
    digest(bytes)
}

fn fill(bytes: &mut [u8], digits: Range<usize>, text: &str) {
    bytes[digits.clone()].copy_from_slice(text.as_bytes());
    // A PNG's chunk ends in a checksum.
    if bytes.starts_with(PNG_START) && digits.end + 4 <= bytes.len() {
        let mut sum = flate2::Crc::new();
        sum.update(&bytes[digits.start.saturating_sub(PNG_TEXT.len() + LABEL.len())..digits.end]);
        bytes[digits.end..digits.end + 4].copy_from_slice(&sum.sum().to_be_bytes());
    }
}

/// FNV-1a, which no dependency can change. Git on Windows checks text out with other line ends, which is no edit.
fn digest(bytes: &[u8]) -> u64 {
    let kept = bytes.iter().filter(|&&byte| byte != b'\r');
    kept.fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
