//! Collects problems, and holds the checks that many fields share.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::rc::Rc;

use super::{Problem, Section, Severity};
use crate::model::{
    Bounds, EnemyId, Field, Map, Project, Span, Spot, Status, StatusId, Tag, Tower, TowerId, Tracked, limits,
};

/// A file can be wrong a million times over; past this many, a section's further problems tell nothing new.
const PROBLEMS_PER_SECTION: usize = 10;

pub struct Checker<'a> {
    pub project: &'a Project,
    enemies: HashMap<&'a EnemyId, usize>,
    /// A place among [`Self::all_towers`].
    towers: HashMap<TowerId, usize>,
    pub tracked: Rc<[Tracked]>,
    statuses: HashMap<&'a StatusId, &'a Status>,
    /// Those that any row has.
    pub tags: HashSet<String>,
    section: Section,
    errors: usize,
    warnings: usize,
    problems: Vec<Problem>,
}

impl<'a> Checker<'a> {
    pub fn new(project: &'a Project) -> Self {
        let tracked: Rc<[Tracked]> = project.tracked_towers().into();
        let towers = project.towers.iter().chain(tracked.iter().map(|tracked| &tracked.tower));
        Self {
            project,
            enemies: project.enemies.iter().enumerate().map(|(index, enemy)| (&enemy.id, index)).collect(),
            towers: towers.map(|tower| tower.id.clone()).zip(0..).collect(),
            tracked,
            statuses: project.statuses.iter().map(|status| (&status.id, status)).collect(),
            tags: project.tags().map(Tag::word).collect(),
            section: Section::Project,
            errors: 0,
            warnings: 0,
            problems: Vec::new(),
        }
    }

    pub fn finish(self) -> Vec<Problem> {
        self.problems
    }

    pub fn enter(&mut self, section: Section) {
        (self.section, self.errors, self.warnings) = (section, 0, 0);
    }

    pub fn error(&mut self, field: impl Display, cause: impl Display) {
        self.errors += 1;
        if self.errors <= PROBLEMS_PER_SECTION {
            self.push(Severity::Error, &field, &cause);
        }
    }

    /// In this section.
    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    pub fn warning(&mut self, field: impl Display, cause: impl Display) {
        self.warnings += 1;
        if self.warnings <= PROBLEMS_PER_SECTION {
            self.push(Severity::Warning, &field, &cause);
        }
    }

    fn push(&mut self, severity: Severity, field: &dyn Display, cause: &dyn Display) {
        let project = self.project;
        let owner = match (self.section, self.section.level()) {
            (Section::Status(index), _) => format!("status \"{}\"", project.statuses[index].id),
            (Section::Enemy(index), _) => format!("enemy \"{}\"", project.enemies[index].id),
            (Section::Tower(index), _) => format!("tower \"{}\"", project.towers[index].id),
            (Section::Wave { level, wave }, _) => format!("level \"{}\", wave {}", project.levels[level].id, wave + 1),
            (_, Some(level)) => format!("level \"{}\"", project.levels[level].id),
            (_, None) => "project".to_owned(),
        };
        let (field, cause) = (field.to_string(), cause.to_string());
        self.problems.push(Problem { severity, section: self.section, owner, field, cause });
    }

    pub fn number(&mut self, field: impl Display, value: impl Into<f64>, bounds: Bounds) {
        if let Some(cause) = bounds.refuses(value.into()) {
            self.error(field, cause);
        }
    }

    /// `prefix` is the path to the row, with its dot.
    pub fn fields<Row, Value: Into<f64>>(&mut self, prefix: &str, row: &Row, fields: &[Field<Row, Value>]) {
        for field in fields {
            self.number(format_args!("{prefix}{}", field.key), (field.get)(row), field.bounds);
        }
    }

    pub fn span<T: Into<f64> + Copy>(&mut self, field: &str, span: Option<Span<T>>, bounds: Bounds) {
        let Some(Span(least, most)) = span else { return };
        let (least, most) = (least.into(), most.into());
        self.number(format_args!("{field}[0]"), least, bounds);
        self.number(format_args!("{field}[1]"), most, bounds);
        if least > most {
            self.error(field, format_args!("runs from {least} down to {most}; put the smaller number first"));
        }
    }

    /// Says whether the list is short enough to be worth reading.
    pub fn length(&mut self, field: impl Display, length: usize, limit: usize) -> bool {
        if length > limit {
            self.error(field, format_args!("has {length} entries, but the limit is {limit}"));
        }
        length <= limit
    }

    pub fn spot(&mut self, field: impl Display, spot: Spot) {
        let world = -limits::MAP_MARGIN..=f64::from(limits::MAP_SIDE) + limits::MAP_MARGIN;
        if !world.contains(&spot.x) || !world.contains(&spot.y) {
            self.error(
                field,
                format_args!("is far off the map: x and y run from {} to {}", world.start(), world.end()),
            );
        }
    }

    pub fn spot_on(&mut self, map: &Map, field: impl Display, spot: Spot) {
        if !map.contains(spot) {
            self.error(field, format_args!("is {spot}, outside the {}x{} map", map.width, map.height));
        }
    }

    pub fn id<'id>(&mut self, field: impl Display, id: &'id str, earlier: &mut HashSet<&'id str>) {
        if id.trim().is_empty() {
            self.error(field, "is empty");
        } else if !earlier.insert(id) {
            self.error(field, format_args!("is a duplicate: \"{id}\" is already in use"));
        }
    }

    pub fn status_named(&self, id: &StatusId) -> Option<&'a Status> {
        self.statuses.get(id).copied()
    }

    pub fn enemy_row(&self, id: &EnemyId) -> Option<usize> {
        self.enemies.get(id).copied()
    }

    /// The table's, and then the tracked ones.
    pub fn all_towers(&self) -> impl Iterator<Item = &Tower> {
        self.project.towers.iter().chain(self.tracked.iter().map(|tracked| &tracked.tower))
    }

    /// One that has a row of its own.
    pub fn listed_tower(&mut self, field: impl Display, id: &TowerId) -> Option<usize> {
        let place = self.tower(&field, id)?;
        if place >= self.project.towers.len() {
            self.error(field, format_args!("is \"{id}\", a mix of tracks; name the tower that has them"));
        }
        Some(place).filter(|&place| place < self.project.towers.len())
    }

    pub fn enemy(&mut self, field: impl Display, id: &EnemyId) -> Option<usize> {
        let index = self.enemies.get(id).copied();
        if index.is_none() {
            self.unknown(field, "enemy", &id.0, self.project.enemies.iter().map(|enemy| enemy.id.as_ref()));
        }
        index
    }

    /// Its place among [`Self::all_towers`].
    pub fn tower(&mut self, field: impl Display, id: &TowerId) -> Option<usize> {
        let index = self.towers.get(id).copied();
        if index.is_none() {
            self.unknown(field, "tower", &id.0, self.project.towers.iter().map(|tower| tower.id.as_ref()));
        }
        index
    }

    pub fn unknown<'id>(
        &mut self,
        field: impl Display,
        what: &str,
        id: &str,
        mut known: impl Iterator<Item = &'id str>,
    ) {
        if self.errors >= PROBLEMS_PER_SECTION {
            return;
        }
        let alike = known.find(|other| other.trim().eq_ignore_ascii_case(id.trim()));
        let hint = alike.map(|other| format!("; did you mean \"{other}\"?")).unwrap_or_default();
        self.error(field, format_args!("names the unknown {what} \"{id}\"{hint}"));
    }
}
