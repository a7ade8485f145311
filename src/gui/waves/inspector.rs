//! One wave, edited by hand.

use egui::Ui;

use crate::editor::Editor;
use crate::editor::rows::shift_rows;
use crate::gui::widgets::{Form, glyph, inputs, layout};
use crate::model::{Bounds, Enemy, Group, Path, Section, Span, Wave, limits};

pub fn ui(ui: &mut Ui, editor: &mut Editor, index: usize) {
    let (project, section) = (&mut editor.document.project, Section::Wave { level: editor.level, wave: index });
    let (enemies, level) = (&project.enemies, &mut project.levels[editor.level]);
    let Some(wave) = level.waves.get_mut(index) else { return layout::hint(ui, "Add a wave first.") };

    let (mut removed, mut raised) = (None, None);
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
            header.body(|ui| group_ui(&mut Form::new(ui, section), group, enemies, &level.map.paths));
        });
    }
    raised.map(|at| shift_rows(&mut wave.groups, at..at + 1, false));
    removed.map(|at| wave.groups.remove(at));
    let add = ui.add_enabled(!enemies.is_empty(), egui::Button::new("Add Group"));
    Form::new(ui, section).anchor(&add, "groups");
    if add.on_hover_text("Lock the wave to keep your groups through a search.").clicked() {
        wave.groups.push(Group::new(&enemies[wave.groups.len() % enemies.len()].id.0, 5));
    }
    ui.separator();
    Form::new(ui, section).fields(wave, Wave::FIELDS);
    Form::fold(ui, section, "Rules for this wave", false, |form| {
        let ids = || enemies.iter().map(|enemy| &enemy.id);
        form.row(("require", "Require", "Enemies that the search must send, as in a boss or air wave."), |ui| {
            inputs::subset(ui, "Require", &mut wave.require, ids())
        });
        form.row(("ban", "Ban", "Enemies that the search may not send."), |ui| {
            inputs::subset(ui, "Ban", &mut wave.ban, ids())
        });
        let help = "Enemies in this wave, in place of the level's rule.";
        form.optional_span(
            ("size", "Wave size", help),
            &mut wave.size,
            level.rules.size,
            Bounds(1.0, limits::WAVE_BODIES as f64),
        );
        let help = "Seconds from this wave's first spawn to its last, in place of the level's rule.";
        form.optional_span(
            ("duration", "Wave length", help),
            &mut wave.duration,
            Span(5.0, 40.0),
            Bounds(0.0, limits::WAVE_SECONDS),
        );
    });
}

fn group_ui(form: &mut Form, group: &mut Group, enemies: &[Enemy], paths: &[Path]) {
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
}
