//! Single inputs. Each has a name for screen readers, and stores what is typed when the designer leaves it.

use egui::emath::Numeric;
use egui::{Button, ComboBox, DragValue, Key, Response, RichText, TextEdit, Ui};

use crate::gui::theme::palette;
use crate::model::Bounds;

pub fn number<N: Numeric>(ui: &mut Ui, name: &str, value: &mut N, Bounds(least, most): Bounds) -> Response {
    let finest = if N::INTEGRAL { 0.1 } else { 0.005 };
    let speed = (value.to_f64().abs() * 0.01).max(finest);
    let before = value.to_f64();
    let input = DragValue::new(value)
        .speed(speed)
        .range(least..=most)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        // Every digit, so that passing through a field does not round it.
        .custom_formatter(|value, _| value.to_string())
        .custom_parser(move |text| crate::formats::number::parse(text).ok().filter(|&typed| typed != before));
    ui.add(input).accessible_name(name)
}

/// Gives the new text once the designer has finished it.
pub fn text(ui: &mut Ui, name: &str, value: &str, hint: &str) -> (Response, Option<String>) {
    let id = ui.make_persistent_id(name);
    let mut draft = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| value.to_owned());
    let input = TextEdit::singleline(&mut draft).id(id).hint_text(hint).desired_width(ui.available_width());
    let response = ui.add(input).accessible_name(name);
    let is_done = response.lost_focus() && draft.trim() != value && !ui.input(|input| input.key_pressed(Key::Escape));
    let finished = is_done.then(|| draft.trim().to_owned());
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft));
    }
    (response, finished)
}

/// A drop-down list. A value that is none of the options shows as `?`.
pub fn choice<T: PartialEq, Label: AsRef<str>>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    options: impl IntoIterator<Item = (T, Label)>,
) -> Response {
    let options: Vec<_> = options.into_iter().collect();
    let current = options.iter().find(|own| own.0 == *value).map_or("?", |own| own.1.as_ref()).to_owned();
    let list =
        ComboBox::from_id_salt(name).selected_text(current).truncate().width((ui.available_width() - 4.0).min(150.0));
    let shown = list.height(320.0).show_ui(ui, |ui| {
        for (option, label) in options {
            if ui.selectable_label(option == *value, label.as_ref()).clicked() {
                *value = option;
            }
        }
    });
    shown.response.accessible_name(name)
}

/// A row of buttons of which one is down.
pub fn segments<T: PartialEq>(ui: &mut Ui, value: &mut T, options: impl IntoIterator<Item = (T, impl AsRef<str>)>) {
    for (option, label) in options {
        ui.selectable_value(value, option, label.as_ref());
    }
}

/// A menu of ticks, one for each of `all`.
pub fn subset<'a, Id>(ui: &mut Ui, name: &str, chosen: &mut Vec<Id>, all: impl Iterator<Item = &'a Id>) -> Response
where
    Id: AsRef<str> + Clone + PartialEq + 'a,
{
    let summary = match chosen.as_slice() {
        [] => "none".to_owned(),
        [one] => one.as_ref().to_owned(),
        many => format!("{} types", many.len()),
    };
    let list =
        ComboBox::from_id_salt(name).selected_text(summary).truncate().width((ui.available_width() - 4.0).min(150.0));
    let shown = list.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
        let mut all: Vec<Id> = all.cloned().collect();
        all.extend(chosen.iter().filter(|id| !all.contains(id)).cloned().collect::<Vec<_>>());
        for id in all {
            let mut is_chosen = chosen.contains(&id);
            if ui.checkbox(&mut is_chosen, id.as_ref()).changed() {
                chosen.retain(|other| *other != id);
                chosen.extend(is_chosen.then_some(id));
            }
        }
    });
    shown.response.accessible_name(name)
}

/// The one button on a screen that moves the work on.
pub fn primary(ui: &mut Ui, label: &str) -> Response {
    ui.add(Button::new(RichText::new(label).color(ui.visuals().extreme_bg_color)).fill(palette(ui).accent))
}

/// A small button that shows a symbol and is named in words.
pub fn icon(ui: &mut Ui, symbol: &str, name: &str) -> Response {
    ui.add(Button::new(symbol).small().frame_when_inactive(false)).accessible_name(name).on_hover_text(name)
}
