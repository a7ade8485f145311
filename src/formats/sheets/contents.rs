//! What a column's cells show it to be, where its header does not say or says something else.

use std::collections::{BTreeSet, HashSet};

use super::body::number_in;
use super::headers::Claim;
use super::read::Cell;
use super::remarks::column_flag;
use super::terms::{hits, is_nothing, yes_or_no};
use super::units::{is_percent, parts};
use super::{Kind, Table};
use crate::formats::notes::quoted;
use crate::formats::words::{is_among, words};
use crate::model::{Meaning, Project, Targeting};

/// A header with one of these is about what a tower shoots at.
const AIM_WORDS: &str = "target targets targeting targetable hit hits attack attacks shoots affects ziel ziele";
/// Any word beside those but these may turn its sense round, as in `Cannot hit`.
const BESIDE_AIM: &str = "can may valid allowed type types kind mode layer enemy enemies at air ground";

fn is_about_aim(header: &str) -> bool {
    let mut words = words(header);
    words.retain(|word| !is_among(word, BESIDE_AIM));
    !words.is_empty() && words.iter().all(|word| is_among(word, AIM_WORDS))
}

impl Table {
    pub(super) fn settle_by_contents(&mut self, project: &Project, level: Option<usize>) {
        match self.kind {
            Kind::Enemies => self.find_resistance(),
            Kind::Towers => {
                self.drop_slow_flags();
                self.free_worded_targets();
            }
            Kind::Statuses => return self.find_ids(),
            Kind::Waves | Kind::Curve => {
                self.drop_other_statuses(project);
                return self.drop_ranks(project, level);
            }
        }
        self.find_air_and_ground();
        self.find_ids();
    }

    /// Whether a key is worth suggesting for a column. `Targets` is near to `targeting`, but seldom holds its words.
    pub(super) fn may_hold(&self, column: usize, key: &str) -> bool {
        let is_a_targeting =
            |cell: &Cell| serde_json::from_value::<Targeting>(cell.text().to_lowercase().into()).is_ok();
        key != "targeting" || self.said(column).all(is_a_targeting)
    }

    /// The column for this key, unless the designer has chosen it.
    fn unchosen(&self, key: &str) -> Option<usize> {
        self.index_of(key).filter(|&at| self.columns[at].claim != Claim::Chosen)
    }

    fn said(&self, column: usize) -> impl Iterator<Item = &Cell> {
        self.cells(column).filter(|cell| !is_nothing(cell))
    }

    fn leave_out(&mut self, column: usize, why: &str) {
        self.notes.warnings.push(format!("Left out {}, {why}.", self.describe(column)));
        (self.columns[column].meaning, self.columns[column].is_explained) = (Meaning::default(), true);
    }

    /// Armour in percent is a resistance.
    fn find_resistance(&mut self) {
        let Some(at) = self.unchosen("armour").filter(|_| !self.has("resist")) else { return };
        let is_a_share = |cell: &Cell| match cell {
            Cell::Measure { unit, .. } => is_percent(unit),
            other => is_percent(parts(&other.text()).1),
        };
        let is_zero = |cell: &Cell| number_in(cell) == Some(0.0);
        let are_shares = self.said(at).any(is_a_share) && self.said(at).all(|own| is_a_share(own) || is_zero(own));
        if are_shares || is_percent(&self.columns[at].meaning.unit) {
            (self.columns[at].meaning.field, self.columns[at].claim) = (Some("resist".to_owned()), Claim::Loose);
        }
    }

    /// A column of 0 and 1 says which towers slow. It does not say that they bring an enemy to a stop.
    fn drop_slow_flags(&mut self) {
        let Some(at) = self.unchosen("slow").filter(|_| !self.has("slow_time") && !self.is_ours) else { return };
        let flags = self.said(at).map(|cell| yes_or_no(&cell.text())).collect::<Option<Vec<_>>>();
        if flags.is_some_and(|flags| flags.contains(&true)) {
            self.leave_out(at, "which says only whether a tower slows. Give the share as slow, and a slow_time");
        }
    }

    /// `Targets` says as often what a tower hits, or how it chooses, as how many.
    fn free_worded_targets(&mut self) {
        if let Some(at) = self.unchosen("targets").filter(|&at| self.said(at).all(|cell| number_in(cell).is_none())) {
            self.columns[at].meaning = Meaning::default();
            let targeting = Meaning { field: Some("targeting".to_owned()), ..Meaning::default() };
            self.columns[at].likeliest = self.may_hold(at, "targeting").then_some(targeting);
        }
    }

    /// Words such as `ground` and `air` say what a tower hits, or whether an enemy flies.
    fn find_air_and_ground(&mut self) {
        let key = if self.kind == Kind::Towers { "hits" } else { "flying" };
        for at in 0..self.columns.len() {
            let (column, is_one) = (&self.columns[at], |cell: &Cell| hits(&cell.text()).is_some());
            let is_free = column.claim != Claim::Chosen && matches!(column.key(), None | Some("targeting"));
            if self.has(key) || !is_free || !self.said(at).any(is_one) {
                continue;
            }
            let meaning = Meaning { field: Some(key.to_owned()), unit: String::new() };
            if self.kind == Kind::Towers && is_about_aim(&column.header) {
                (self.columns[at].meaning, self.columns[at].claim) = (meaning, Claim::Loose);
            } else if self.said(at).all(is_one) {
                self.columns[at].likeliest = Some(meaning);
            }
        }
    }

    /// With no column of ids or names, the first that has a different word in each row gives them.
    fn find_ids(&mut self) {
        if self.has("id") || self.has("name") || self.known_columns() == 0 {
            return;
        }
        let holds_ids = |&at: &usize| {
            let (mut seen, column) = (HashSet::new(), &self.columns[at]);
            let is_id = |cell: &Cell| {
                matches!(cell, Cell::Text(_) | Cell::Error(_)) && number_in(cell).is_none() && seen.insert(cell.text())
            };
            column.key().is_none() && column.claim != Claim::Chosen && !column.is_explained && self.cells(at).all(is_id)
        };
        if let Some(at) = (0..self.columns.len()).find(holds_ids) {
            (self.columns[at].meaning.field, self.columns[at].claim) = (Some("id".to_owned()), Claim::Guess);
        }
    }

    /// A column of that name may say how far the work on a wave has got.
    fn drop_other_statuses(&mut self, project: &Project) {
        let is_ours =
            |cell: &Cell| super::waves::find(&project.statuses, &cell.text(), |it| [&it.id.0, &it.name]).is_some();
        if let Some(at) =
            self.unchosen("status").filter(|&at| self.said(at).next().is_some() && !self.said(at).any(is_ours))
        {
            self.leave_out(at, "since it names none of the project's statuses");
        }
    }

    /// In a table of one level's waves, `level` is often the enemy's strength. It then names none of the project's
    /// levels, and the waves' numbers run on where it changes.
    fn drop_ranks(&mut self, project: &Project, level: Option<usize>) {
        let (Some(at), Some(wave)) = (self.unchosen("level"), self.index_of("wave")) else { return };
        let is_a_level =
            |cell: &Cell| super::waves::find(&project.levels, &cell.text(), |own| [&own.id.0, &own.name]).is_some();
        // With no level named, only numbers are taken for ranks.
        let is_for_one_level =
            level.is_some() || (project.levels.len() == 1 && self.filled(at).all(|cell| number_in(cell).is_some()));
        let runs_on = self.cells(wave).filter_map(number_in).is_sorted();
        let named = BTreeSet::from_iter(self.filled(at).map(Cell::text));
        if named.is_empty() {
            self.columns[at].meaning = Meaning::default();
        } else if is_for_one_level && runs_on && !self.filled(at).any(is_a_level) {
            let (named, flag) = (quoted(named), column_flag(&self.columns[at].header, "", ""));
            self.leave_out(at, &format!("since no level is called {named}. If it is the enemy's rank, say so{flag}"));
        }
    }
}
