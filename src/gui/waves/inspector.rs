//! The selected waves, edited by hand: the groups of one, and the settings of all.

use std::ops::Range;

use egui::{Button, Label, RichText, Ui};

use super::intent::role_ui;
use crate::editor::intent::Role;
use crate::editor::rows::shift_rows;
use crate::editor::waves::{self, Setting};
use crate::editor::{Editor, Notice};
use crate::gui::widgets::{Form, glyph, inputs, layout};
use crate::model::{Bounds, Enemy, Group, Level, Path, Section, Span, Status, Wave, limits};

/// `index` is the one of the `selected` waves that is shown.
pub fn ui(ui: &mut Ui, editor: &mut Editor, index: usize, selected: Range<usize>) {
    let (project, section) = (&mut editor.document.project, Section::Wave { level: editor.level, wave: index });
    let (enemies, statuses, level) = (&project.enemies, &project.statuses, &mut project.levels[editor.level]);
    let Some(wave) = level.waves.get_mut(index) else { return layout::hint(ui, "Add a wave first.") };

    if selected.len() > 1 {
        layout::heading(ui, &format!("Groups of wave {}", index + 1));
    }
    let (mut removed, mut raised, mut doubled) = (None, None, None);
    for (at, group) in wave.groups.iter_mut().enumerate() {
        ui.push_id((section, at), |ui| {
            let id = ui.scope_id().with("details");
            let fold = egui::collapsing_header::CollapsingState::load_with_default_open(ui.ctx(), id, false);
            let header = fold.show_header(ui, |ui| {
                let number = at + 1;
                ui.spacing_mut().item_spacing.x = 3.0;
                layout::to_the_right(ui, |ui| {
                    removed =
                        removed.or(inputs::icon(ui, "🗑", &format!("Remove group {number}")).clicked().then_some(at));
                    doubled =
                        doubled.or(inputs::icon(ui, "🗐", &format!("Duplicate group {number}")).clicked().then_some(at));
                    raised = raised
                        .or(inputs::icon(ui, "⏶", &format!("Send group {number} earlier")).clicked().then_some(at));
                    inputs::number(
                        ui,
                        &format!("Count of group {number}"),
                        &mut group.count,
                        Bounds(1.0, limits::WAVE_BODIES as f64),
                    )
                    .on_hover_text("How many enemies the group has.");
                    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                        enemies
                            .iter()
                            .position(|enemy| enemy.id == group.enemy)
                            .inspect(|&row| glyph::enemy_ui(ui, row));
                        let options = enemies.iter().map(|enemy| (enemy.id.clone(), &enemy.id));
                        inputs::choice(ui, &format!("Enemy of group {number}"), &mut group.enemy, options);
                    });
                });
            });
            header.body(|ui| group_ui(&mut Form::new(ui, section), group, enemies, statuses, &level.map.paths));
        });
    }
    raised.map(|at| shift_rows(&mut wave.groups, at..at + 1, false));
    removed.map(|at| wave.groups.remove(at));
    if let Some(Err(refusal)) = doubled.map(|at| waves::duplicate_group(wave, at)) {
        editor.notice = Some(Notice::error(refusal));
    }
    let add = ui.add_enabled(!enemies.is_empty(), Button::new("Add Group"));
    Form::new(ui, section).anchor(&add, "groups");
    if add.on_hover_text("Lock the wave to keep your groups through a search.").clicked() {
        wave.groups.push(Group::new(&enemies[wave.groups.len() % enemies.len()].id.0, 5));
    }
    ui.separator();
    let mut shown = wave.clone();
    if selected.len() > 1 {
        selection_ui(ui, level, &selected, index);
    }
    settings_ui(ui, section, &mut shown, level, enemies, &selected);
    for setting in Setting::differing(&level.waves[index..=index], &shown) {
        setting.spread(&mut level.waves[selected.clone()], &shown);
    }
}

/// Only one wave's values are on view, so this says where the others have their own. It is always the same size, so
/// that no field moves while it is dragged.
fn selection_ui(ui: &mut Ui, level: &mut Level, selected: &Range<usize>, index: usize) {
    let shown = level.waves[index].clone();
    let waves = &mut level.waves[selected.clone()];
    let differing = Setting::differing(waves, &shown);
    ui.horizontal(|ui| {
        ui.strong(format!("Waves {} to {}", selected.start + 1, selected.end));
        layout::to_the_right(ui, |ui| {
            if ui.add_enabled(!differing.is_empty(), Button::new(format!("Set All as Wave {}", index + 1))).clicked() {
                differing.iter().for_each(|setting| setting.spread(waves, &shown));
            }
        });
    });
    let text = match Vec::from_iter(differing.iter().map(|setting| setting.label())).join(", ") {
        labels if labels.is_empty() => "A change here goes to all of them.".to_owned(),
        labels => format!("They differ in: {labels}."),
    };
    ui.add(Label::new(RichText::new(text).weak()).truncate());
}

fn settings_ui(
    ui: &mut Ui,
    section: Section,
    wave: &mut Wave,
    level: &mut Level,
    enemies: &[Enemy],
    selected: &Range<usize>,
) {
    Form::new(ui, section).fields(wave, Wave::FIELDS);
    Form::new(ui, section).fields(wave, Wave::COUNTS);
    let title = if selected.len() > 1 { "Rules for these waves" } else { "Rules for this wave" };
    Form::new(ui, section).group("rules", title, |form| {
        for (key, role) in [("require", Role::Require), ("ban", Role::Ban)] {
            form.row((key, role.label(), role.help()), |ui| role_ui(ui, role, level, enemies, selected));
        }
        let help = "Enemies in this wave, in place of the level's rule.";
        form.optional_span(
            ("size", Setting::Size.label(), help),
            &mut wave.size,
            level.rules.size,
            Bounds(1.0, limits::WAVE_BODIES as f64),
        );
        let help = "Seconds from this wave's first spawn to its last, in place of the level's rule.";
        form.optional_span(
            ("duration", Setting::Duration.label(), help),
            &mut wave.duration,
            Span(5.0, 40.0),
            Bounds(0.0, limits::WAVE_SECONDS),
        );
    });
}

fn group_ui(form: &mut Form, group: &mut Group, enemies: &[Enemy], statuses: &[Status], paths: &[Path]) {
    let options = paths.iter().map(|path| (Some(path.id.clone()), path.id.as_ref()));
    form.choice(
        ("", "Path", "The road that this group walks."),
        &mut group.path,
        [(None, "the first")].into_iter().chain(options),
    );
    let usual = enemies.iter().find(|enemy| enemy.id == group.enemy).map_or(1.0, |enemy| enemy.spacing);
    form.optional(
        ("", "Spacing", "Seconds between its enemies, in place of the enemy's own."),
        &mut group.spacing,
        usual,
        Bounds::SECONDS,
    );
    form.optional(
        ("", "Start", "Seconds into the wave at which it starts, so that groups overlap."),
        &mut group.start,
        0.0,
        Bounds::SECONDS,
    );
    form.flag(("", "Woven", "Spread it evenly through the group before it."), &mut group.mix);
    form.optional(
        ("", "Group HP", "Multiplies its HP, on top of the wave's scale."),
        &mut group.hp_scale,
        2.0,
        Bounds::HP_SCALE,
    );
    if !statuses.is_empty() || group.status.is_some() {
        let options = statuses.iter().map(|status| (Some(status.id.clone()), status.title()));
        form.choice(
            ("", "Enters with", "A status that each of its enemies has."),
            &mut group.status,
            [(None, "nothing")].into_iter().chain(options),
        );
    }
}
