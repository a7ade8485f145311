//! Labelled settings, one a line, each with a tooltip and a way in from the problems list.

use std::collections::{BTreeMap, BTreeSet};

use egui::emath::Numeric;
use egui::{Align, CollapsingHeader, Label, Layout, Response, RichText, Ui, vec2};

use super::{art, inputs, jump};
use crate::editor::ImageOwner;
use crate::formats::images;
use crate::gui::command::Command;
use crate::model::{Bounds, Field, Section, Span, Tag};
use crate::wfc::Image;

const LABEL_WIDTH: f32 = 92.0;

/// A setting's name in the project file, its label, and its tooltip.
pub type Words<'a> = (&'a str, &'a str, &'a str);

pub struct Form<'a> {
    pub ui: &'a mut Ui,
    section: Section,
}

impl<'a> Form<'a> {
    pub fn new(ui: &'a mut Ui, section: Section) -> Self {
        Self { ui, section }
    }

    /// Settings under a heading that folds them away.
    pub fn fold(ui: &mut Ui, section: Section, title: &str, starts_open: bool, add: impl FnOnce(&mut Form)) {
        let header = CollapsingHeader::new(RichText::new(title).strong()).default_open(starts_open);
        let must_open = jump::is_heading_for(ui.ctx(), section).then_some(true);
        header.open(must_open).show_unindented(ui, |ui| add(&mut Form::new(ui, section)));
    }

    /// A fold inside a fold, whose title may change.
    pub fn group(&mut self, id: &str, title: &str, add: impl FnOnce(&mut Form)) {
        let (section, must_open) = (self.section, jump::is_heading_for(self.ui.ctx(), self.section).then_some(true));
        CollapsingHeader::new(title)
            .id_salt(id)
            .open(must_open)
            .show_unindented(self.ui, |ui| add(&mut Form::new(ui, section)));
    }

    pub fn row(&mut self, (key, label, help): Words, add: impl FnOnce(&mut Ui) -> Response) -> Response {
        let row = self.ui.horizontal(|ui| {
            let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
            ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), |ui| {
                ui.set_min_size(size);
                ui.add(Label::new(RichText::new(label).weak()).truncate()).on_hover_text(help);
            });
            ui.push_id((self.section, key, label), add).inner.on_hover_text(help)
        });
        self.anchor(&row.inner, key);
        row.inner
    }

    pub fn anchor(&self, response: &Response, key: &str) {
        jump::anchor(response, self.section, key);
    }

    pub fn number<N: Numeric>(&mut self, words: Words, value: &mut N, bounds: Bounds, unit: &str) {
        self.row(words, |ui| {
            let response = inputs::number(ui, words.1, value, bounds);
            ui.weak(unit);
            response
        });
    }

    pub fn fields<'f, Row: 'f, N: Numeric>(
        &mut self,
        row: &mut Row,
        fields: impl IntoIterator<Item = &'f Field<Row, N>>,
    ) {
        self.fields_in("", row, fields);
    }

    /// `prefix` is the row's path in the file, with its dot.
    pub fn fields_in<'f, Row: 'f, N: Numeric>(
        &mut self,
        prefix: &str,
        row: &mut Row,
        fields: impl IntoIterator<Item = &'f Field<Row, N>>,
    ) {
        for field in fields {
            let help = match field.unit.symbol() {
                "" => field.help.to_owned(),
                unit => format!("{} ({unit})", field.help),
            };
            self.number(
                (&format!("{prefix}{}", field.key), field.label, &help),
                (field.get_mut)(row),
                field.bounds,
                field.unit.symbol(),
            );
        }
    }

    pub fn flag(&mut self, words: Words, value: &mut bool) {
        self.row(words, |ui| ui.checkbox(value, "").accessible_name(words.1));
    }

    pub fn flags<'f, Row: 'f>(&mut self, row: &mut Row, flags: impl IntoIterator<Item = &'f Field<Row, bool>>) {
        flags.into_iter().for_each(|flag| self.flag((flag.key, flag.label, flag.help), (flag.get_mut)(row)));
    }

    /// Words with commas between them.
    pub fn tags(&mut self, key: &str, tags: &mut Vec<Tag>) {
        let text = Vec::from_iter(tags.iter().map(AsRef::as_ref)).join(", ");
        if let Some(typed) = self.text(
            (key, "Tags", "Any words, with commas between them. Abilities and bonuses can single them out."),
            &text,
        ) {
            *tags = typed.split(',').map(str::trim).filter(|word| !word.is_empty()).map(Tag::from).collect();
        }
    }

    /// A factor for each of the `known` words and of those that it has. One of 1 is left out.
    pub fn factors<Word: Ord + Clone>(
        &mut self,
        factors: &mut BTreeMap<Word, f64>,
        mut known: BTreeSet<Word>,
        words_for: impl Fn(&Word) -> [String; 3],
    ) {
        known.extend(factors.keys().cloned());
        for word in known {
            let ([key, label, help], before) = (words_for(&word), factors.get(&word).copied().unwrap_or(1.0));
            let mut factor = before;
            self.number((&key, &label, &help), &mut factor, Bounds(0.0, 100.0), "×");
            if factor != before {
                factors.insert(word, factor);
                factors.retain(|_, factor| *factor != 1.0);
            }
        }
    }

    /// A tick that gives a value, or takes it away.
    pub fn switched<'v, T>(
        &mut self,
        words: Words,
        value: &'v mut Option<T>,
        usual: impl FnOnce() -> T,
    ) -> Option<&'v mut T> {
        let mut is_set = value.is_some();
        self.flag(words, &mut is_set);
        *value = is_set.then(|| value.take().unwrap_or_else(usual));
        value.as_mut()
    }

    pub fn text(&mut self, words: Words, value: &str) -> Option<String> {
        let mut finished = None;
        self.row(words, |ui| {
            let response;
            (response, finished) = inputs::text(ui, words.1, value, "");
            response
        });
        finished
    }

    pub fn choice<T: PartialEq>(
        &mut self,
        words: Words,
        value: &mut T,
        options: impl IntoIterator<Item = (T, impl AsRef<str>)>,
    ) {
        self.row(words, |ui| inputs::choice(ui, words.1, value, options));
    }

    /// Shows the image, and lets it be removed or another be asked for.
    pub fn image(
        &mut self,
        help: &str,
        image: &mut Option<Image>,
        owner: impl FnOnce() -> ImageOwner,
        commands: &mut Vec<Command>,
    ) {
        let help =
            format!("{help} A PNG or JPEG, which is kept in the project at up to {} pixels a side.", images::KEPT_SIDE);
        self.row(("", "Image", &help), |ui| {
            if let Some(image) = image {
                let (rect, _) =
                    ui.allocate_exact_size(vec2(1.0, 1.0) * ui.spacing().interact_size.y, egui::Sense::hover());
                art::paint(ui.painter(), image, rect.center(), rect.width());
            }
            let response = ui.button("Choose…").accessible_name("Choose Image");
            commands.extend(response.clicked().then(|| Command::ChooseImage(owner())));
            image.take_if(|_| inputs::icon(ui, "🗑", "Remove Image").clicked());
            response
        });
    }

    /// A number that can be left unset. Ticking it starts from `usual`.
    pub fn optional<N: Numeric>(&mut self, words: Words, value: &mut Option<N>, usual: N, bounds: Bounds) {
        self.row(words, |ui| switch(ui, words.1, value, usual, |ui, value| inputs::number(ui, words.1, value, bounds)));
    }

    /// Some of `all`, where unset means every one, those added later included.
    pub fn pool<'id, Id>(
        &mut self,
        words: Words,
        value: &mut Option<Vec<Id>>,
        all: impl Iterator<Item = &'id Id> + Clone,
    ) where
        Id: AsRef<str> + Clone + PartialEq + 'id,
    {
        let before = value.clone().unwrap_or_else(|| all.clone().cloned().collect());
        let mut pool = before.clone();
        self.row(words, |ui| inputs::subset(ui, words.1, &mut pool, all.clone()));
        if pool != before {
            *value = (pool.len() != all.clone().count() || all.clone().any(|id| !pool.contains(id))).then_some(pool);
        }
    }

    pub fn span<N: Numeric>(&mut self, words: Words, value: &mut Span<N>, bounds: Bounds) {
        self.row(words, |ui| span_ui(ui, words.1, value, bounds));
    }

    pub fn optional_span<N: Numeric>(
        &mut self,
        words: Words,
        value: &mut Option<Span<N>>,
        usual: Span<N>,
        bounds: Bounds,
    ) {
        self.row(words, |ui| switch(ui, words.1, value, usual, |ui, value| span_ui(ui, words.1, value, bounds)));
    }
}

fn switch<T>(
    ui: &mut Ui,
    name: &str,
    value: &mut Option<T>,
    usual: T,
    add: impl FnOnce(&mut Ui, &mut T) -> Response,
) -> Response {
    let mut is_set = value.is_some();
    ui.spacing_mut().interact_size.x = 0.0;
    ui.spacing_mut().item_spacing.x = 3.0;
    let tick = ui.checkbox(&mut is_set, "").accessible_name(format!("Set {name}"));
    if tick.changed() {
        *value = is_set.then_some(usual);
    }
    ui.spacing_mut().interact_size.x = 40.0;
    value.as_mut().map_or(tick, |value| add(ui, value))
}

fn span_ui<N: Numeric>(ui: &mut Ui, name: &str, Span(least, most): &mut Span<N>, bounds: Bounds) -> Response {
    ui.spacing_mut().interact_size.x = 36.0;
    ui.spacing_mut().button_padding.x = 4.0;
    let first = inputs::number(ui, &format!("{name}, least"), least, bounds);
    ui.weak("to");
    inputs::number(ui, &format!("{name}, most"), most, bounds);
    first
}
