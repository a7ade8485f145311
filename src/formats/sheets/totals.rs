//! Rows of sums and means. Neither a word nor a sum is enough to leave a row out: either may be chance.

use super::Table;
use super::body::Row;
use super::columns::COUNT_OF;
use super::read::Cell;
use super::units::parts;
use crate::formats::number::{self, DecimalMark};
use crate::formats::words::{is_among, words};
use crate::model::Project;

const SUM_WORDS: &str = "total totals grandtotal subtotal sum sums all overall summe gesamt insgesamt somme suma soma \
    totale totaal итого всего 합계 총합 合計 合计 总计";
const MEAN_WORDS: &str = "average averages mean median avg ø mittelwert durchschnitt moyenne promedio media média \
    среднее 평균 平均";
/// Words that can stand beside those, as in `Total of 5 enemies`.
const BESIDE_TOTALS: &str = "grand sub of the per enemy enemies tower towers wave waves level hp cost count";
/// A sum that a sheet shows to two decimals is this near to the real one.
const SUM_ROUNDING: f64 = 0.005;
const MARKS: [DecimalMark; 2] = [DecimalMark::Point, DecimalMark::Comma];

#[derive(Clone, Copy, PartialEq)]
enum Label {
    Sum,
    Mean,
}

enum Verdict {
    Data,
    /// It is called a total, but is not one.
    Misnamed,
    Total,
    Unclear,
}

/// The numbers of one column in some rows.
#[derive(Clone, Copy, Default)]
struct Tally {
    sum: f64,
    most: f64,
    count: usize,
    nonzero: usize,
}

/// Some rows: a tally for each column of amounts, as read with each decimal mark.
#[derive(Clone)]
struct Sums<'a> {
    columns: &'a [usize],
    tallies: [Vec<Tally>; 2],
    rows: usize,
}

fn number(cell: &Cell, mark: DecimalMark) -> Option<f64> {
    match cell {
        // A spreadsheet leaves a range such as 8-18 out of its sums.
        Cell::Text(text) if parts(text).0.len() > 1 => None,
        Cell::Text(text) => number::parse_with(parts(text).0[0], Some(mark)).ok(),
        other => super::body::number_in(other),
    }
}

/// Whether `exact` is shown as `shown`, with as many decimals as that has.
fn rounds_to(exact: f64, shown: f64) -> bool {
    let decimals = shown.to_string().split_once('.').map_or(0, |own| own.1.len().min(9));
    (exact - shown).abs() <= (0..decimals).fold(0.500_001, |half, _| half / 10.0)
}

fn label(cell: &Cell) -> Option<Label> {
    let Cell::Text(text) = cell else { return None };
    let mut all = words(text);
    all.retain(|word| !is_among(word, BESIDE_TOTALS) && !word.starts_with(char::is_numeric));
    let one = |word: &String| {
        is_among(word, MEAN_WORDS).then_some(Label::Mean).or(is_among(word, SUM_WORDS).then_some(Label::Sum))
    };
    all.iter().map(one).collect::<Option<Vec<_>>>()?.first().copied()
}

impl<'a> Sums<'a> {
    fn of<'r>(columns: &'a [usize], rows: impl IntoIterator<Item = &'r Row>) -> Self {
        let mut sums = Self { columns, tallies: MARKS.map(|_| vec![Tally::default(); columns.len()]), rows: 0 };
        rows.into_iter().for_each(|row| sums.add(&row.1));
        sums
    }

    fn add(&mut self, cells: &[Cell]) {
        self.rows += 1;
        for (tallies, mark) in self.tallies.iter_mut().zip(MARKS) {
            for (tally, &at) in tallies.iter_mut().zip(self.columns) {
                let Some(value) = cells.get(at).and_then(|cell| number(cell, mark)) else { continue };
                (tally.sum, tally.most) = (tally.sum + value, tally.most.max(value));
                (tally.count, tally.nonzero) = (tally.count + 1, tally.nonzero + usize::from(value != 0.0));
            }
        }
    }

    /// Whether, with either mark, the test holds of the row's numbers, each with its column and that one's tally.
    fn test(&self, cells: &[Cell], test: impl Fn(&[(Option<f64>, usize, Tally)]) -> bool) -> bool {
        self.tallies.iter().zip(MARKS).any(|(tallies, mark)| {
            let own = |(&at, &tally): (&usize, &Tally)| (cells.get(at).and_then(|cell| number(cell, mark)), at, tally);
            test(&Vec::from_iter(self.columns.iter().zip(tallies).map(own)))
        })
    }

    /// Whether the numbers are what the label says. A row of sums may have a mean where a sum makes no sense.
    fn bear_out(&self, label: Label, cells: &[Cell]) -> bool {
        let is_a_sum = |&(own, tally): &(f64, Tally)| rounds_to(tally.sum, own);
        let is_a_mean = |&(own, tally): &(f64, Tally)| rounds_to(tally.sum / tally.count as f64, own);
        self.rows > 0
            && self.test(cells, |all| {
                let filled = Vec::from_iter(all.iter().filter_map(|&(own, _, tally)| Some((own?, tally))));
                match label {
                    Label::Mean => filled.iter().all(is_a_mean),
                    Label::Sum => {
                        filled.iter().any(is_a_sum) && filled.iter().all(|own| is_a_sum(own) || is_a_mean(own))
                    }
                }
            })
    }
}

impl Table {
    /// Leaves out each row that is surely a total, and refuses one that may or may not be.
    pub(super) fn without_totals(
        &mut self,
        rows: Vec<Row>,
        numeric: &[usize],
        project: &Project,
    ) -> Result<Vec<Row>, String> {
        let amounts = Vec::from_iter(numeric.iter().copied().filter(|&at| self.columns[at].key() != Some("wave")));
        let is_labelled = |row: &Row| self.label_of(&row.1).is_some();
        // The rows from here on are all called totals.
        let foot = rows.iter().rposition(|row| !is_labelled(row)).map_or(0, |last| last + 1);
        let below = Sums::of(&amounts, rows.iter().take(foot).skip(1));
        let (mut above, mut section) = (Sums::of(&amounts, []), Sums::of(&amounts, []));
        let (mut data, mut totals, last) = (Vec::new(), Vec::new(), rows.len().saturating_sub(1));
        for (at, row) in rows.into_iter().enumerate() {
            let (cells, others) = (&row.1, if at == 0 { &below } else { &above });
            let verdict = match self.label_of(cells) {
                _ if self.is_in_project(cells, project) => Verdict::Data,
                Some(label) => self.judge_labelled(label, cells, [others, &section], at >= foot, !totals.is_empty()),
                None if at == 0 || at == last || at + 1 == foot => self.judge_unlabelled(cells, others),
                None => Verdict::Data,
            };
            let name = || self.name_row(&row);
            match verdict {
                Verdict::Total => {
                    section = Sums::of(&amounts, []);
                    totals.push(row);
                    continue;
                }
                Verdict::Unclear if !self.is_ours => {
                    return Err(format!(
                        "{} could be data, or the totals of the other rows, since its numbers are theirs taken \
                         together. If it is totals, delete it or start it with //; if it is data, move it between two others",
                        name()
                    ));
                }
                Verdict::Misnamed if !self.is_ours => self.notes.warnings.push(format!(
                    "Read {} as data, since its numbers are not the totals of the other rows. If they were, delete it.",
                    name()
                )),
                _ => {}
            }
            above.add(cells);
            section.add(cells);
            data.push(row);
        }
        self.warn_of_rows(&totals, "as totals");
        self.notes.warnings.extend(self.doubt_of_last_row(&data));
        Ok(data)
    }

    /// The cells that say what a row is. With no column for that, it is the first text.
    fn names<'a>(&self, cells: &'a [Cell]) -> Vec<&'a Cell> {
        let keys = ["id", "name", "wave", "enemy", "groups"];
        match self.kind.is_of_waves() || keys.iter().any(|key| self.has(key)) {
            true => keys.iter().filter_map(|key| self.cell_of(cells, key)).collect(),
            false => cells
                .iter()
                .filter(|cell| matches!(cell, Cell::Text(_)) && number(cell, MARKS[0]).is_none())
                .take(1)
                .collect(),
        }
    }

    /// What the row is called, unless it has a name of its own too: an enemy of the tier "Average" is an enemy.
    fn label_of(&self, cells: &[Cell]) -> Option<Label> {
        let names = self.names(cells);
        match names.iter().find_map(|cell| label(cell)) {
            Some(found) => {
                Some(found).filter(|_| names.iter().all(|own| label(own).is_some() || number(own, MARKS[0]).is_some()))
            }
            None if names.is_empty() => cells.iter().find(|cell| **cell != Cell::Empty).and_then(label),
            None => None,
        }
    }

    /// `others` are all the other rows, and those since the last total.
    fn judge_labelled(
        &self,
        label: Label,
        cells: &[Cell],
        others: [&Sums; 2],
        is_at_foot: bool,
        follows_totals: bool,
    ) -> Verdict {
        let names = self.names(cells);
        let has_numbers = others[0].test(cells, |all| all.iter().any(|own| own.0.is_some()));
        let cannot_be_data = match self.kind.is_of_waves() {
            true => self.cell_of(cells, "wave").is_some_and(|cell| self::label(cell).is_some()),
            false => names.is_empty() || (!has_numbers && !others[0].columns.is_empty()),
        };
        let adds_up = has_numbers && others.iter().any(|own| own.bear_out(label, cells));
        match label {
            _ if cannot_be_data => Verdict::Total,
            Label::Sum if adds_up => Verdict::Total,
            // What lies halfway between two others may well be called average.
            Label::Mean if adds_up && is_at_foot && others[0].rows < 3 && !follows_totals => Verdict::Unclear,
            Label::Mean if adds_up && is_at_foot => Verdict::Total,
            _ if (is_at_foot || label == Label::Sum) && !names.is_empty() => Verdict::Misnamed,
            _ => Verdict::Data,
        }
    }

    /// For the first row and the last. One sum may be chance, unless the row is not filled in like the others.
    fn judge_unlabelled(&self, cells: &[Cell], others: &Sums) -> Verdict {
        let has = |key| self.cell_of(cells, key).is_some();
        let has_no_number =
            self.has("wave") && self.cell_of(cells, "wave").is_none_or(|own| !own.text().contains(char::is_numeric));
        let is_data = match self.kind.is_of_waves() {
            true => !has_no_number || has("enemy") || has("groups") || others.rows == 0,
            false => others.rows < 2,
        };
        let adds_up = |all: &[(Option<f64>, usize, Tally)]| {
            let (mut sums, mut series, mut gaps) = (0, 0, usize::from(has_no_number));
            for &(own, at, tally) in all {
                let is_a_count = self.columns[at].key().is_some_and(|key| key.starts_with(COUNT_OF));
                // 10, 20, 30 is a series.
                series += usize::from(!has_no_number && others.rows == 2 && 2.0 * tally.sum == 3.0 * tally.most);
                match own {
                    Some(own) if (own - tally.sum).abs() > SUM_ROUNDING => return false,
                    Some(_) => sums += usize::from(is_a_count || tally.nonzero > 1),
                    None => gaps += usize::from(tally.count == others.rows),
                }
            }
            (sums > 1 && series < sums) || (sums == 1 && gaps > 0)
        };
        if is_data || !self.sheet.places.is_empty() || !others.test(cells, adds_up) {
            Verdict::Data
        } else if (has_no_number || self.names(cells).is_empty()) && others.rows > 1 {
            Verdict::Total
        } else {
            Verdict::Unclear
        }
    }

    /// Where each wave has one row, a last one with no number may be sums that are out of date.
    fn doubt_of_last_row(&self, rows: &[Row]) -> Option<String> {
        let wave = self.index_of("wave").filter(|_| !self.has("enemy") && !self.has("groups"))?;
        let first_without = rows.iter().position(|row| row.1.get(wave).is_none_or(|cell| *cell == Cell::Empty))?;
        let place = Some(self.place(rows[first_without].0)).filter(|_| first_without + 1 == rows.len())?;
        Some(format!(
            "There is no wave number in {place}, so it adds to the wave above. If it holds totals, delete it."
        ))
    }
}
