//! The panel on the left: the list of levels, and the set-up of the one in view.

mod clock;
mod forces;
mod game;
mod metric;
mod player;
mod rules;
mod search;

use egui::{Button, Panel, RichText, ScrollArea, Ui};

use super::command::Command;
use super::theme::{self, palette};
use super::view::View;
use super::widgets::{Form, layout};
use crate::editor::Editor;
use crate::editor::abilities::Names;
use crate::editor::metric::Offer;
use crate::model::{Bounds, Enemy, Level, Metric, Player, Section, Tower};

pub fn ui(ui: &mut Ui, editor: &mut Editor, view: &mut View) {
    let mut new_metric = None;
    Panel::left("levels").frame(theme::side(ui)).resizable(false).exact_size(250.0).show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.strong("Levels");
            layout::to_the_right(ui, |ui| Command::AddLevel.button_ui(ui, &mut view.commands));
        });
        list_ui(ui, editor);
        ui.separator();
        layout::scrolled(ui, |ui| {
            let has_chance = editor.reading().is_some_and(|reading| reading.stage.has_chance);
            let (index, project) = (editor.level, &mut editor.document.project);
            let names = &mut Names { enemies: project.enemy_names(None), statuses: &mut project.statuses };
            let Some(level) = project.levels.get_mut(index) else { return };
            Form::fold(ui, Section::Level(index), "Level", true, |form| {
                new_metric = setup_ui(form, level, &project.enemies, &project.towers);
            });
            Form::fold(ui, Section::Player(index), "Player", true, |form| {
                player::ui(form, level, &project.towers, view)
            });
            let is_averaged = has_chance && !matches!(level.player, Player::Crowd(_));
            Form::fold(ui, Section::Level(index), "Clock", false, |form| clock::ui(form, level, is_averaged));
            Form::fold(ui, Section::Level(index), "Heroes and spells", false, |form| forces::ui(form, level, names));
            Form::fold(ui, Section::Level(index), "Economy and time", false, |form| {
                form.fields(level, &Level::FIELDS[1..]);
                let help = "A wave ends this many seconds after its last spawn, and survivors count as leaks. \
                            If unset, only a fight in which nothing makes headway is ended.";
                let words = ("time_limit", "Time limit", help);
                form.optional(words, &mut level.time_limit, Level::STALL_SECONDS, Level::TIME_LIMIT);
            });
            rules::ui(ui, Section::Rules(index), level, &project.enemies);
            Form::fold(ui, Section::Search(index), "Search", false, |form| search::ui(form, &mut level.search));
            Form::fold(ui, Section::Project, "Your game", false, |form| game::ui(form, editor));
        });
    });
    if let Some(metric) = new_metric {
        view.metric_offer = Offer::or_change(editor, metric);
    }
    metric::ui(ui.ctx(), editor, &mut view.metric_offer);
}

fn list_ui(ui: &mut Ui, editor: &mut Editor) {
    let (count, height) = (editor.document.project.levels.len(), ui.spacing().interact_size.y);
    ScrollArea::vertical().id_salt("list").max_height(130.0).auto_shrink([false, true]).show_rows(
        ui,
        height,
        count,
        |ui, rows| {
            for index in rows {
                let level = &editor.document.project.levels[index];
                let drifted = editor.readings.current(&level.id).map_or(0, |reading| reading.drifted_waves().len());
                let mark = if drifted > 0 {
                    RichText::new(format!("⚠ {drifted}")).color(palette(ui).bad)
                } else {
                    RichText::new("")
                };
                let button = Button::selectable(editor.level == index, level.title()).right_text(mark).truncate();
                let mut response = ui.add(button.min_size([ui.available_width(), 0.0].into()));
                if drifted > 0 {
                    response =
                        response.on_hover_text(format!("{drifted} of its waves have drifted from their targets."));
                }
                if response.clicked() {
                    editor.level = index;
                }
            }
        },
    );
}

/// Gives the metric that was picked, if it is another.
fn setup_ui(form: &mut Form, level: &mut Level, enemies: &[Enemy], towers: &[Tower]) -> Option<Metric> {
    if let Some(name) = form.text(("name", "Level name", "What the level is called."), &level.name) {
        level.name = name;
    }
    if let Some(id) =
        form.text(("id", "Level id", "The name by which the export and the command line know it."), &level.id.0)
    {
        level.id.0 = id;
    }
    let (mut metric, options) =
        (level.metric, [Metric::Leaks, Metric::Lives, Metric::Load].map(|own| (own, own.name())));
    let help = "What the curve measures.\nLeaks: enemies that get through.\nLives: what those cost.\n\
                Load: how near the wave is to leaking; 0.5 is comfortable and 1 is the edge.";
    form.choice(("metric", "Metric", help), &mut metric, options);
    let help = "How far a wave may be from its target, in the metric. Unset, it is 0.5, or 0.05 for load.";
    let usual = level.metric.default_tolerance();
    form.optional(("tolerance", "Tolerance", help), &mut level.tolerance, usual, Bounds::AMOUNT);
    if level.clear_rate.is_some() || matches!(level.player, Player::Crowd(_)) {
        let help = "The share of the crowd that should clear the level. Generate scales the drawn curve to meet it.";
        form.optional(("clear_rate", "Clear rate", help), &mut level.clear_rate, 0.6, Bounds::SHARE);
    }
    form.fields(level, &Level::FIELDS[..1]);
    form.number(("lives", "Lives", "The level is lost when no life is left."), &mut level.lives, Bounds(1.0, 1e9), "");
    form.optional(
        ("max_towers", "Tower limit", "The most towers that may stand at once."),
        &mut level.max_towers,
        10,
        Bounds(0.0, 1e3),
    );
    let help = "The enemies that the search may send.";
    form.pool(("enemy_pool", "Enemy pool", help), &mut level.enemy_pool, enemies.iter().map(|enemy| &enemy.id));
    let help = "The towers and upgrades that can be bought in this level.";
    form.pool(("tower_pool", "Tower pool", help), &mut level.tower_pool, towers.iter().map(|tower| &tower.id));
    (metric != level.metric).then_some(metric)
}
