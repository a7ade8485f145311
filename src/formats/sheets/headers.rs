//! What the headers of one row mean.

use std::collections::HashMap;

use super::body::is_a_type;
use super::columns::{COUNT_OF, Holds, Name};
use super::damage_types::MULTIPLIER;
use super::read::Cell;
use super::units::{is_percent, is_unit};
use super::{Kind, damage_types};
use crate::formats::words::{is_among, nearest, squash, words};
use crate::model::{Meaning, Project, Unit};

/// Past this many bytes, text is a sentence and names no column.
const LONGEST_HEADER: usize = 250;
/// The header of the empty column by which we know a table that we exported starts with this.
const FINGERPRINT: &str = "#wavewright";
const MOST_WORDS: usize = 8;
const END_WORDS: [&str; 2] = ["min minimum low lo lower least from 최소", "max maximum high hi upper most to 최대"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Column {
    pub header: String,
    /// Its field is one that [`Kind::has_key`].
    pub meaning: Meaning,
    pub(super) claim: Claim,
    /// It is the least or the most of a roll, whose other end is in another column.
    pub(super) is_an_end: bool,
    /// For one that is left out: what it may have been meant for.
    pub(super) likeliest: Option<Meaning>,
    /// It is left out, and a warning of its own says why.
    pub(super) is_explained: bool,
}

/// How surely a header names its field. Of two columns for one field, the surer is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// By a name that could as well mean something else. It is read with a warning.
    Guess,
    /// By a loose name, or by a part of the header. If none of its cells fits, it is left out, as a guess is.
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
        Self { header: header.to_owned(), meaning, claim, ..Self::default() }
    }

    pub(super) fn is_the_fingerprint(&self) -> bool {
        self.header.starts_with(FINGERPRINT)
    }
}

pub struct Headers {
    kind: Kind,
    sure: Vec<Name>,
    loose: Vec<Name>,
    doubtful: Vec<Name>,
    damage_types: Vec<String>,
    /// The columns that count an enemy, by squashed name.
    counts: HashMap<String, Vec<Name>>,
}

impl Headers {
    pub fn new(kind: Kind, project: &Project) -> Self {
        let [all, loose, doubtful] = kind.names(project);
        let (mut sure, mut counts) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for name in all {
            if name.key.starts_with(COUNT_OF) { counts.entry(name.text.clone()).or_default() } else { &mut sure }
                .push(name);
        }
        Self { kind, sure, loose, doubtful, damage_types: damage_types::known(project), counts }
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
        let is_a_name = |own: &&str| own.len() <= LONGEST_HEADER && !own.starts_with(FINGERPRINT);
        let found = Some(header).filter(is_a_name).and_then(|header| {
            // Our own name for a damage type's column holds the type as it is, whatever is in that.
            if self.kind == Kind::Enemies && header.len() > MULTIPLIER.len() && header.starts_with(MULTIPLIER) {
                return Some(Column {
                    meaning: Meaning { field: Some(header.to_owned()), unit: String::new() },
                    claim: Claim::Key,
                    ..Column::default()
                });
            }
            let header = header.rsplit_once(':').filter(|own| is_a_type(own.1)).map_or(header, |own| own.0);
            (self.count(header).or_else(|| self.named(header, &self.sure)))
                .or_else(|| self.loosely(header))
                .or_else(|| self.of_a_damage_type(header))
                .or_else(|| self.by_last_key(header))
        });
        let mut column = Column { header: header.to_owned(), ..found.unwrap_or_default() };
        if take_percent_as_resistance(&mut column.meaning) {
            column.claim = Claim::Loose;
        }
        column
    }

    /// What a header may be a misspelling of, among the keys that are `free`.
    pub fn nearest(&self, header: &str, free: impl Fn(&str) -> bool) -> Option<Meaning> {
        let is_unknown = |own: &&str| own.len() <= LONGEST_HEADER && self.column(own).key().is_none();
        let (text, bracketed) = split_brackets(Some(header).filter(is_unknown)?);
        let mut counts = Vec::from_iter(self.counts.values().flatten());
        counts.sort_by_key(|name| &name.key);
        let names =
            Vec::from_iter(counts.into_iter().chain(&self.sure).chain(&self.loose).filter(|own| free(&own.key)));
        let mut all = words(text);
        let last = all.pop_if(|last| is_unit(last)).unwrap_or_default();
        let bare = String::from_iter(all.into_iter().filter(|word| !self.kind.is_filler(word)));
        let spellings = [(text, ""), (text.rsplit('.').next()?, ""), (&bare, &last)];
        spellings.into_iter().find_map(|(typed, last)| {
            let name = nearest(typed, names.iter().map(|name| (&name.text, name)))?;
            let unit = [bracketed, last, name.unit].into_iter().find(|own| !squash(own).is_empty() && is_unit(own));
            let mut meaning = Meaning { field: Some(name.key.clone()), unit: unit.unwrap_or_default().to_owned() };
            take_percent_as_resistance(&mut meaning);
            Some(meaning).filter(|own| own.field.as_deref().is_some_and(&free))
        })
    }

    fn of_a_damage_type(&self, header: &str) -> Option<Column> {
        let (text, bracketed) = split_brackets(Some(header).filter(|_| self.kind == Kind::Enemies)?);
        let is_taken = |word: &str| self.kind.is_filler(word) || self.number(word).is_some();
        let (meaning, claim) = damage_types::of_header(text, bracketed, &self.damage_types, is_taken)?;
        Some(Column { meaning, claim, ..Column::default() })
    }

    /// Of a JSON path. `shield.hp` may not be the row's own HP.
    fn by_last_key(&self, header: &str) -> Option<Column> {
        let last = split_brackets(header).0.rsplit_once('.')?.1;
        let count = self.count(last).map(|own| Column { claim: Claim::Loose, ..own });
        count.or_else(|| Some(Column { claim: Claim::Guess, ..self.number(last)? }))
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
        let is_a_name =
            |word: &str| self.sure.iter().chain(&self.loose).chain(&self.doubtful).any(|name| name.text == word);
        let split = |word: String| {
            let mut halves = (1..word.len()).filter_map(|at| word.split_at_checked(at));
            let halves = halves.find(|(a, b)| (is_extra(a) && is_a_name(b)) || (is_extra(b) && is_a_name(a)));
            halves.map_or(vec![word.clone()], |(a, b)| vec![a.to_owned(), b.to_owned()])
        };
        words(header).into_iter().flat_map(split).collect()
    }

    fn number(&self, header: &str) -> Option<Column> {
        let by = |names, claim| Some(Column { claim, ..self.named(header, names)? });
        let found = (by(&self.sure, Claim::Loose).or_else(|| by(&self.loose, Claim::Loose)))
            .or_else(|| by(&self.doubtful, Claim::Guess));
        found.filter(|own| own.key().is_some_and(|key| self.kind.holds(key).is_numeric()))
    }

    /// A number's name among words that add nothing, or that name the same field.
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
        self.number(header).or(among_fillers)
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
    let on_one_line = |cell: &Cell| Vec::from_iter(cell.text().lines().map(str::trim)).join(" ");
    let mut headers = Vec::from_iter(cells.iter().map(on_one_line));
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

/// Armour in percent is a resistance. Says whether this was such armour.
fn take_percent_as_resistance(meaning: &mut Meaning) -> bool {
    let is_one = meaning.field.as_deref() == Some("armour") && is_percent(&meaning.unit);
    meaning.field = if is_one { Some("resist".to_owned()) } else { meaning.field.take() };
    is_one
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
        let is_beaten = rivals.iter().any(|&own| own > column.claim)
            || (column.claim <= Claim::Loose && rivals.iter().filter(|&&own| own == column.claim).count() > 1);
        if is_beaten || (has_names && squash(&column.header) == "type") {
            column.meaning = Meaning::default();
        }
    }
}
