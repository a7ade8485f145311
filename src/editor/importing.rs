//! An import that the designer is still looking at, and importing the same files again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Editor, Notice};
use crate::formats::import::{self, Contents, Order};
use crate::formats::sheets::{self, Sheet, Table};
use crate::formats::{FileError, Notes, Stamp, without_flags};
use crate::model::{Choices, Project, Role, Subject, Units};

/// With this many known columns, a table is taken for the kind that is in view.
const FITTING_COLUMNS: usize = 3;

/// A file that Import Again reads, how it was when it was last read, and the same of each file that it links to.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Imported(Order, Stamp, #[serde(default)] Vec<(PathBuf, Stamp)>);

impl Imported {
    /// `stamp` is from before the file was read.
    fn new(order: Order, stamp: Stamp, contents: &Contents) -> Self {
        // JSON cannot hold a path that is not Unicode.
        let linked = contents.linked().iter().filter(|path| path.to_str().is_some());
        Self(order, stamp, linked.map(|path| (path.clone(), Stamp::of(path))).collect())
    }

    fn has_changed(&self) -> bool {
        let Self(order, stamp, linked) = self;
        Stamp::of(&order.path) != *stamp || linked.iter().any(|(path, stamp)| Stamp::of(path) != *stamp)
    }
}

/// The designer changes `order.subject`, `choices` and `units`, and [`Self::update`] works out the rest.
pub struct Preview {
    pub order: Order,
    pub choices: Choices,
    pub units: Units,
    pub contents: Result<Contents, String>,
    /// For a table, if it has a header.
    pub table: Option<Table>,
    /// For a map: one for each part.
    pub roles: Vec<Role>,
    /// The project as it would be.
    pub outcome: Result<(Project, Notes), String>,
    /// What all that was worked out from.
    basis: Option<(Subject, Choices, Units, Arc<Project>)>,
    in_view: Subject,
    /// Of the file, when the preview opened.
    stamp: Stamp,
}

impl Preview {
    /// A file that is only in another encoding gets a preview too, where that can be chosen.
    pub fn of_file(path: &Path, editor: &Editor, in_view: Subject) -> Result<Self, FileError> {
        let project = &editor.document.project;
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let subject = if import::is_a_map(&path) { Subject::Map } else { in_view };
        let order =
            |subject| Order { path: path.clone(), subject, level: editor.current().map(|level| level.id.clone()) };
        let mut choices = if subject == Subject::Map { order(subject).choices(project) } else { Choices::default() };
        choices.encoding = Subject::ALL.into_iter().find_map(|own| order(own).choices(project).encoding);
        let contents = match order(subject).read(project, &choices) {
            // A level that is gone from the file can be chosen anew.
            Err(_) if choices.sheet.take().is_some() => order(subject).read(project, &choices),
            other => other,
        };
        let contents = match contents {
            Err(error @ FileError::Encoding { .. }) => Err(error.to_string()),
            other => Ok(other?),
        };
        Ok(Self::new(order(subject), choices, contents, editor))
    }

    pub fn of_text(text: &str, editor: &Editor, in_view: Subject) -> Result<Self, String> {
        let order = Order { path: PathBuf::new(), subject: in_view, level: None };
        Ok(Self::new(order, Choices::default(), Ok(Contents::Tables(sheets::from_text(text)?)), editor))
    }

    fn new(order: Order, choices: Choices, contents: Result<Contents, String>, editor: &Editor) -> Self {
        let (units, in_view) = (editor.document.project.units, order.subject);
        let mut preview = Self {
            stamp: Stamp::of(&order.path),
            order,
            choices,
            units,
            contents,
            table: None,
            roles: Vec::new(),
            outcome: Err(String::new()),
            basis: None,
            in_view,
        };
        preview.take_likeliest_subject(editor);
        preview.update(editor);
        preview
    }

    /// The kind of table whose headers it has most of, unless it fits the one in view.
    fn take_likeliest_subject(&mut self, editor: &Editor) {
        let (Ok(Contents::Tables(sheets)), project) = (&self.contents, &editor.document.project) else { return };
        let order =
            |subject| Order { subject, level: editor.current().map(|level| level.id.clone()), ..self.order.clone() };
        let score = |&subject: &Subject| {
            let table = order(subject).table(sheets, project, &order(subject).choices(project));
            let (known, is_in_view) = (table.map_or(0, |table| table.known_columns()), subject == self.in_view);
            (
                is_in_view && !subject.is_of_a_level() && known >= FITTING_COLUMNS,
                known,
                is_in_view,
                subject == Subject::Curve,
            )
        };
        self.order.subject = Subject::ALL[1..].iter().copied().max_by_key(score).unwrap_or(self.in_view);
        self.recall_choices(editor);
    }

    fn recall_choices(&mut self, editor: &Editor) {
        self.order.level =
            editor.current().filter(|_| self.order.subject.is_of_a_level()).map(|level| level.id.clone());
        self.choices =
            Choices { encoding: self.choices.encoding.take(), ..self.order.choices(&editor.document.project) };
    }

    /// Whether its encoding can be chosen.
    pub fn is_text(&self) -> bool {
        ["csv", "tsv", "txt", "json", "tmx"].contains(&crate::formats::extension(&self.order.path).as_str())
    }

    /// The sheets, tables or levels to choose from, and the one that is read.
    pub fn sheets(&self) -> (Vec<&str>, &str) {
        match &self.contents {
            Ok(Contents::Tables(all)) => (Sheet::names(all), self.table.as_ref().map_or("", Table::sheet_name)),
            Ok(Contents::Map(drawing)) => (drawing.levels.iter().map(String::as_str).collect(), &drawing.level),
            Err(_) => (Vec::new(), ""),
        }
    }

    pub fn update(&mut self, editor: &Editor) {
        let project = &editor.document.project;
        if let Some((subject, choices, units, snapshot)) = self.basis.clone() {
            if (subject, &choices, units) == (self.order.subject, &self.choices, self.units)
                && Arc::ptr_eq(&snapshot, editor.document.snapshot())
            {
                return;
            }
            if subject != self.order.subject {
                self.recall_choices(editor);
            }
            if choices.encoding != self.choices.encoding
                || (subject == Subject::Map && choices.sheet != self.choices.sheet)
            {
                let was_unread = self.contents.is_err();
                self.contents = self.order.read(project, &self.choices).map_err(|error| error.to_string());
                was_unread.then(|| self.take_likeliest_subject(editor));
            }
        }
        (self.table, self.roles) = match &self.contents {
            Ok(Contents::Tables(sheets)) => (self.order.table(sheets, project, &self.choices).ok(), Vec::new()),
            Ok(Contents::Map(drawing)) => (None, drawing.roles(&self.choices).roles),
            Err(_) => (None, Vec::new()),
        };
        let mut copy = project.clone();
        copy.units = self.units;
        let notes = self
            .contents
            .as_ref()
            .map_err(String::clone)
            .and_then(|own| self.final_order().apply(own, &self.choices, &mut copy));
        self.outcome = notes.map(|notes| (copy, notes));
        self.basis = Some((self.order.subject, self.choices.clone(), self.units, editor.document.snapshot().clone()));
    }

    /// A table that names its levels is for those, and not for the one in view.
    fn final_order(&self) -> Order {
        let level = self.order.level.clone().filter(|_| self.table.as_ref().is_none_or(|table| !table.has("level")));
        Order { level, ..self.order.clone() }
    }
}

fn summary(Notes { facts, warnings }: &Notes) -> String {
    Vec::from_iter(facts.iter().take(1).chain(warnings).chain(facts.iter().skip(1)).map(|own| without_flags(own)))
        .join(" ")
}

impl Editor {
    pub fn import(&mut self, preview: &Preview) {
        let (Ok((project, notes)), Ok(contents)) = (&preview.outcome, &preview.contents) else { return };
        let order = preview.final_order();
        self.take_in(project.clone());
        self.notice = Some(Notice::info(summary(notes)));
        // JSON cannot hold a path that is not Unicode, and pasted text has none.
        if order.path.to_str().is_some_and(|path| !path.is_empty()) {
            self.imported.retain(|Imported(old, ..)| {
                (old.subject, &old.level) != (order.subject, &order.level)
                    || (old.path != order.path && !order.subject.is_of_a_level())
            });
            self.imported.push(Imported::new(order, preview.stamp, contents));
            self.imported.sort_by_key(|own| own.0.subject as usize);
        }
    }

    /// Reads those of the project's files that have changed since they were imported, so that the others undo no edit
    /// made here. If one fails, nothing changes.
    pub fn import_again(&mut self) -> Result<(), FileError> {
        let (mut project, mut imported) = (self.document.project.clone(), self.imported.clone());
        let (mut names, mut warnings) = (Vec::new(), Vec::new());
        imported.retain(|Imported(order, ..)| order.level.is_none() || order.level_in(&project).is_some());
        for file in imported.iter_mut().filter(|file| file.has_changed()) {
            let order = file.0.clone();
            let (stamp, choices) = (Stamp::of(&order.path), order.choices(&project));
            let contents = order.read(&project, &choices)?;
            let notes = order.apply(&contents, &choices, &mut project).map_err(FileError::of(&order.path))?;
            warnings.extend(notes.warnings);
            names.push(order.file_name());
            *file = Imported::new(order, stamp, &contents);
        }
        names.dedup();
        let facts = vec![match names.is_empty() {
            true => "No file has changed since it was imported.".to_owned(),
            false => format!("Imported {} again.", names.join(", ")),
        }];
        self.notice = Some(Notice::info(summary(&Notes { facts, warnings })));
        self.take_in(project);
        self.imported = imported;
        Ok(())
    }
}
