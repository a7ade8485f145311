//! What the headers of one row mean.

use std::collections::HashMap;

use super::Kind;
use super::body::is_a_type;
use super::columns::{COUNT_OF, Holds, Name};
use super::read::Cell;
use super::units::is_unit;
use crate::formats::words::{is_among, squash, words};
use crate::model::{Meaning, Project, Unit};

/// Past this many bytes, text is a sentence and names no column.
const LONGEST_HEADER: usize = 250;
const MOST_WORDS: usize = 8;
const END_WORDS: [&str; 2] = ["min minimum low lo lower least from 최소", "max maximum high hi upper most to 최대"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    pub header: String,
    /// Its field is one of [`Kind::keys`].
    pub meaning: Meaning,
    pub(super) claim: Claim,
    /// It is the least or the most of a roll, whose other end is in another column.
    pub(super) is_an_end: bool,
}

/// How surely a header names its field. Of two columns for one field, the surer is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// By a loose name, or by a part of the header. If its cells do not fit, it is left out.
    #[default]
    Loose,
    OtherName,
    Key,
    Chosen,
}

impl Column {
    pub fn key(&self) -> Option<&str> {
        self.meaning.field.as_deref()
    }

    fn of(header: &str, name: &Name, unit: &str, claim: Claim) -> Self {
        let meaning = Meaning { field: Some(name.key.clone()), unit: unit.trim().to_owned() };
        Self { header: header.to_owned(), meaning, claim, is_an_end: false }
    }
}

pub struct Headers {
    kind: Kind,
    sure: Vec<Name>,
    loose: Vec<Name>,
    /// The columns that count an enemy, by squashed name.
    counts: HashMap<String, Vec<Name>>,
}

impl Headers {
    pub fn new(kind: Kind, project: &Project) -> Self {
        let ([all, loose], mut sure, mut counts) = (kind.names(project), Vec::new(), HashMap::<_, Vec<_>>::new());
        for name in all {
            if name.key.starts_with(COUNT_OF) { counts.entry(name.text.clone()).or_default() } else { &mut sure }
                .push(name);
        }
        Self { kind, sure, loose, counts }
    }

    pub fn columns(&self, headers: &[String]) -> Vec<Column> {
        let mut columns = Vec::from_iter(headers.iter().map(|header| self.column(header)));
        let ends =
            Vec::from_iter(headers.iter().enumerate().filter_map(|(at, header)| Some((at, self.end_of_roll(header)?))));
        for (low, (_, least)) in ends.iter().filter(|own| own.1.0 == 0) {
            let other = ends.iter().find(|(_, (end, most))| *end == 1 && most.key() == least.key());
            if let Some((high, (_, most))) = other {
                (columns[*low], columns[*high]) = (least.clone(), most.clone());
            }
        }
        columns
    }

    fn column(&self, header: &str) -> Column {
        let found = Some(header).filter(|own| own.len() <= LONGEST_HEADER).and_then(|header| {
            let header = header.rsplit_once(':').filter(|own| is_a_type(own.1)).map_or(header, |own| own.0);
            self.count(header).or_else(|| self.named(header, &self.sure)).or_else(|| self.loosely(header))
        });
        Column { header: header.to_owned(), ..found.unwrap_or_default() }
    }

    /// An enemy's column is its whole name, brackets and all, and of two that squash alike the exact one.
    fn count(&self, header: &str) -> Option<Column> {
        let whole = squash(header);
        let counts = self.counts.get(&whole).filter(|_| self.sure.iter().all(|name| name.text != whole))?;
        let only = counts.first().filter(|first| counts.iter().all(|name| name.key == first.key));
        let name = counts.iter().find(|name| name.key[COUNT_OF.len()..] == *header).or(only)?;
        Some(Column::of(header, name, "", Claim::OtherName))
    }

    /// A unit is in brackets, as in `Speed (px/s)`, or at the end, as in `cooldown_ms`.
    fn named(&self, header: &str, names: &[Name]) -> Option<Column> {
        let (written, bracketed) = split_brackets(header);
        let text = squash(written);
        // One letter after a name is a plural as often as it is seconds, unless it stands apart.
        let stands_apart = |rest: &str| {
            rest.chars().count() > 1
                || rest == "%"
                || written.trim_end().chars().rev().nth(1).is_some_and(|own| !own.is_alphanumeric())
        };
        // Only a time can be in minutes. On anything else, `min` is the least.
        let fits = |name: &Name, rest: &str| rest != "min" || matches!(name.holds, Holds::Number(Unit::Seconds, _));
        let matches = names.iter().filter_map(|name| Some((name, text.strip_prefix(&name.text)?)));
        let (name, rest) = matches
            .filter(|(name, rest)| rest.is_empty() || (is_unit(rest) && stands_apart(rest) && fits(name, rest)))
            .min_by_key(|(_, rest)| rest.len())?;
        let unit = [bracketed, rest, name.unit].into_iter().find(|unit| !unit.is_empty()).unwrap_or_default();
        let claim = if text.starts_with(&squash(&name.key)) { Claim::Key } else { Claim::OtherName };
        Some(Column::of(header, name, unit, claim))
    }

    /// `basedamage` and `dmgmin` are two words each.
    fn words(&self, header: &str) -> Vec<String> {
        let is_extra = |word: &str| {
            word.len() > 2 && (self.kind.is_filler(word) || END_WORDS.iter().any(|list| is_among(word, list)))
        };
        let is_a_name = |word: &str| self.sure.iter().chain(&self.loose).any(|name| name.text == word);
        let split = |word: String| {
            let mut halves = (1..word.len()).filter_map(|at| word.split_at_checked(at));
            let halves = halves.find(|(a, b)| (is_extra(a) && is_a_name(b)) || (is_extra(b) && is_a_name(a)));
            halves.map_or(vec![word.clone()], |(a, b)| vec![a.to_owned(), b.to_owned()])
        };
        words(header).into_iter().flat_map(split).collect()
    }

    fn number(&self, header: &str) -> Option<Column> {
        let found = self.named(header, &self.sure).or_else(|| self.named(header, &self.loose));
        found.filter(|own| own.key().is_some_and(|key| self.kind.holds(key).is_numeric()))
    }

    /// A number's name among words that add nothing, or that name the same field. Of a JSON path, the last key will do.
    fn loosely(&self, header: &str) -> Option<Column> {
        let (text, bracketed) = split_brackets(header);
        let all = Some(self.words(text)).filter(|all| all.len() <= MOST_WORDS)?;
        let spans = (1..=all.len()).rev().flat_map(|length| (0..=all.len() - length).map(move |at| at..at + length));
        let among_fillers = spans.into_iter().find_map(|span| {
            let found = self.number(&format!("{} ({bracketed})", all[span.clone()].join(" ")))?;
            let adds_nothing = |word: &String| {
                self.kind.is_filler(word) || self.number(word).is_some_and(|own| own.key() == found.key())
            };
            all[..span.start].iter().chain(&all[span.end..]).all(adds_nothing).then_some(found)
        });
        let last_key = || {
            let last = text.rsplit_once('.')?.1;
            self.count(last).or_else(|| self.number(last))
        };
        Some(Column { claim: Claim::Loose, ..self.number(header).or(among_fillers).or_else(last_key)? })
    }

    /// Which end, and the column that it would be. A tower's least range is a field of its own.
    fn end_of_roll(&self, header: &str) -> Option<(usize, Column)> {
        let mut all = self.words(Some(header).filter(|own| own.len() <= LONGEST_HEADER)?);
        let end_of = |word: &String| END_WORDS.iter().position(|list| is_among(word, list));
        let (at, end) = all.iter().enumerate().find_map(|(at, word)| Some((at, end_of(word)?)))?;
        all.remove(at);
        let (rest, (_, bracketed)) = (all.join(" "), split_brackets(header));
        let with_unit =
            Some(bracketed).filter(|own| is_unit(own) && !words(own).iter().any(|word| end_of(word).is_some()));
        let bare = rest.strip_suffix(&words(with_unit.unwrap_or_default()).join(" ")).unwrap_or(&rest);
        let mut column = self.column(&format!("{bare} ({})", with_unit.unwrap_or_default()));
        let key = column.key().filter(|key| self.kind.holds(key).is_numeric())?;
        if key == "range" && end == 0 {
            return None;
        }
        (column.header, column.is_an_end, column.claim) = (header.to_owned(), true, Claim::OtherName);
        Some((end, column))
    }
}

/// A row's texts. One that stands over `min` and `max` in the row below is the header of both.
pub fn with_ends_below(cells: &[Cell], below: &[Cell]) -> Vec<String> {
    let mut headers = Vec::from_iter(cells.iter().map(Cell::text));
    for (at, pair) in below.windows(2).enumerate() {
        let [least, most] = [0, 1].map(|end| squash(&pair[end].text()));
        let is_over_both =
            headers.get(at).is_some_and(|own| headers.get(at + 1).is_none_or(|next| next.is_empty() || next == own));
        if is_over_both && is_among(&least, END_WORDS[0]) && is_among(&most, END_WORDS[1]) {
            headers.resize(headers.len().max(at + 2), String::new());
            (headers[at + 1], headers[at]) = (format!("{most} {}", headers[at]), format!("{least} {}", headers[at]));
        }
    }
    headers
}

fn split_brackets(header: &str) -> (&str, &str) {
    header
        .split_once(['(', '[', '（'])
        .map_or((header, ""), |(name, rest)| (name, rest.trim_end_matches([')', ']', '）', ' '])))
}

/// Leaves out each column that a surer one beats, and loose ones that tie. Beside a name, a bare `type` is a category.
pub fn drop_weaker_claims(columns: &mut [Column]) {
    let mut claims = HashMap::<_, Vec<_>>::new();
    columns.iter().for_each(|own| claims.entry(own.meaning.field.clone()).or_default().push(own.claim));
    let has_names = columns.iter().any(|own| own.key() == Some("name"));
    for column in columns.iter_mut().filter(|own| own.key().is_some() && own.claim != Claim::Chosen) {
        let rivals = &claims[&column.meaning.field];
        let is_beaten =
            rivals.iter().any(|&own| own > column.claim) || (column.claim == Claim::Loose && rivals.len() > 1);
        if is_beaten || (has_names && squash(&column.header) == "type") {
            column.meaning = Meaning::default();
        }
    }
}
