//! Watching a wave: the Replay tab, and the small view beside the curve.

use std::collections::BTreeMap;

use egui::{Panel, Stroke, Ui, vec2};

use super::board::{Board, Camera};
use super::clock::Clock;
use super::theme::{self, palette};
use super::view::{Selection, Tab, View};
use super::widgets::{Form, glyph, inputs, layout};
use crate::editor::viewing::{Choice, Opponent, Viewing, prepare};
use crate::editor::{Derived, Editor};
use crate::model::{Bounds, Metric, Player, Section};
use crate::player::Standing;
use crate::sim::{Event, Replay};

pub struct Theatre {
    viewing: Derived<(u64, Choice), Viewing>,
    opponent: Opponent,
    at_the_edge: bool,
    clock: Clock,
    camera: Camera,
    /// What the clock was last set for.
    cued: Option<(usize, Choice)>,
}

impl Default for Theatre {
    fn default() -> Self {
        let (opponent, clock) = (Opponent::Ranked(Standing::Median), Clock::new(2));
        Self { viewing: Derived::default(), opponent, at_the_edge: false, clock, camera: Camera::default(), cued: None }
    }
}

impl Theatre {
    /// The selected wave's fight with the clock and camera to watch it by, or why there is none.
    fn cue(&mut self, editor: &Editor, view: &View) -> Result<(&mut Viewing, &mut Clock, &mut Camera), String> {
        let reading = editor.reading().ok_or("This level cannot be measured yet; see the problems below.")?;
        let (level, wave) = (&reading.stage.level, view.waves.head);
        if level.waves.get(wave).is_none_or(|wave| wave.groups.is_empty()) {
            return Err("This wave has no enemies yet. Press Generate, or add a group by hand.".to_owned());
        }
        let choice =
            Choice { wave, opponent: self.opponent, at_the_edge: self.at_the_edge && level.metric == Metric::Load };
        let viewing = self.viewing.get(&editor.workers, (reading.serial, choice), move |_| prepare(&reading, choice));
        let viewing = viewing.ok_or("Preparing the fight…")?.as_mut().map_err(|error| error.to_string())?;
        match self.cued.replace((editor.level, viewing.choice)) {
            // The first fight waits in mid-action, so that a window that has just opened is still.
            None => self.clock.seconds = viewing.replay.outcome.duration.seconds() * 0.5,
            Some(before) if before != (editor.level, viewing.choice) => self.clock.restart(),
            Some(_) => {}
        }
        Ok((viewing, &mut self.clock, &mut self.camera))
    }

    pub fn preview_ui(&mut self, ui: &mut Ui, editor: &Editor, view: &mut View) {
        let (viewing, clock, _) = match self.cue(editor, view) {
            Ok(cued) => cued,
            Err(reason) => return layout::hint(ui, reason),
        };
        let end = viewing.replay.outcome.duration;
        let board = Board::show(ui, "Preview", ui.available_size() - vec2(0.0, 27.0), &viewing.stage.level.map, None);
        let leaks = board.fight(&mut viewing.replay, clock.advance(ui, end));
        if board.response.on_hover_text("Click to watch it in the Replay tab.").clicked() {
            view.tab = Tab::Replay;
        }
        ui.horizontal(|ui| {
            clock.play_button_ui(ui, end);
            clock.scrubber_ui(ui, end, 128.0);
            ui.weak(format!("Wave {} · {leaks} leaked", viewing.choice.wave + 1));
        });
    }

    pub fn ui(&mut self, ui: &mut Ui, editor: &Editor, view: &mut View) {
        layout::side_panel(ui, "replay", |ui| {
            layout::scrolled(ui, |ui| {
                self.choice_ui(ui, editor, view);
                if let Ok((viewing, ..)) = self.cue(editor, view) {
                    summary_ui(ui, viewing);
                }
            });
        });
        layout::work_area(ui, |ui| match self.cue(editor, view) {
            Err(reason) => layout::empty_state(ui, "Nothing to watch", &reason, |_| {}),
            Ok((viewing, clock, camera)) => {
                let now = clock.advance(ui, viewing.replay.outcome.duration);
                let leaks = viewing.replay.scene_at(now).so_far.leaks;
                Panel::bottom("transport")
                    .frame(theme::canvas(ui))
                    .show(ui, |ui| transport_ui(ui, clock, &viewing.replay, leaks));
                Board::show(ui, "Fight", ui.available_size(), &viewing.stage.level.map, Some(camera))
                    .fight(&mut viewing.replay, now);
            }
        });
    }

    fn choice_ui(&mut self, ui: &mut Ui, editor: &Editor, view: &mut View) {
        let Some(level) = editor.current() else { return };
        let (mut form, mut number) = (Form::new(ui, Section::Project), view.waves.head + 1);
        form.row(("", "Wave", "The wave to watch, counted from 1."), |ui| {
            number -= usize::from(inputs::icon(ui, "⏴", "Previous wave").clicked());
            let response = inputs::number(ui, "Wave", &mut number, Bounds(1.0, level.waves.len().max(1) as f64));
            number += usize::from(inputs::icon(ui, "⏵", "Next wave").clicked());
            response
        });
        if number != view.waves.head + 1 {
            view.waves = Selection::one(number.clamp(1, level.waves.len().max(1)) - 1);
        }
        if let Player::Crowd(crowd) = &level.player {
            let ranked = [(Standing::Weak, "Weak"), (Standing::Median, "Median"), (Standing::Strong, "Strong")];
            let layouts =
                crowd.layouts.iter().enumerate().map(|(index, layout)| (Opponent::Layout(index), layout.name.as_str()));
            let help = "The simulated player at the top of this wave's band, at its median or at its bottom; or a layout of yours.";
            form.choice(
                ("", "Player", help),
                &mut self.opponent,
                ranked.map(|(own, name)| (Opponent::Ranked(own), name)).into_iter().chain(layouts),
            );
        }
        if level.metric == Metric::Load {
            form.flag(
                ("", "At the edge", "Scale the wave's HP to where it starts to leak, which is what load measures."),
                &mut self.at_the_edge,
            );
        }
        if let Some(wave) = level.waves.get(view.waves.head) {
            ui.horizontal(|ui| glyph::chips_ui(ui, &editor.document.project, &wave.groups));
        }
    }
}

fn transport_ui(ui: &mut Ui, clock: &mut Clock, replay: &Replay, leaks: u32) {
    let end = replay.outcome.duration;
    ui.horizontal(|ui| {
        clock.play_button_ui(ui, end);
        clock.speed_ui(ui);
        let track = clock.scrubber_ui(ui, end, 180.0).rect.shrink2(vec2(8.0, 0.0));
        for (tick, _) in replay.events().iter().filter(|(_, event)| matches!(event, Event::Leaked { .. })) {
            let x = track.left() + track.width() * tick.0 as f32 / end.0.max(1) as f32;
            ui.painter().vline(x, track.top() - 3.0..=track.top() + 4.0, Stroke::new(2.0, palette(ui).bad));
        }
        ui.label(format!("{:.1} of {:.1} s · {leaks} leaked", clock.seconds, end.seconds()));
    });
}

fn summary_ui(ui: &mut Ui, viewing: &Viewing) {
    let (replay, metric) = (&viewing.replay, viewing.stage.level.metric);
    ui.separator();
    ui.heading(format!("Result: {} {}", metric.format(viewing.value), metric.name()));
    layout::hint(ui, &viewing.player);

    layout::heading(ui, "Leaked");
    let mut leaked = BTreeMap::new();
    for (_, event) in replay.events() {
        if let Event::Leaked { enemy, .. } = event {
            *leaked.entry(*enemy).or_insert(0) += 1;
        }
    }
    if leaked.is_empty() {
        layout::hint(ui, "Nothing.");
    }
    for (enemy, count) in leaked {
        ui.horizontal(|ui| {
            glyph::enemy_ui(ui, enemy.0);
            ui.label(format!("{} ×{count}", replay.arena[enemy].id));
        });
    }

    layout::heading(ui, "Share of the damage");
    let mut towers: Vec<_> = replay.defence.towers().iter().zip(&replay.damage).collect();
    towers.sort_by(|a, b| b.1.total_cmp(a.1));
    let (total, most) =
        (replay.damage.iter().sum::<f64>().max(1e-9), towers.first().map_or(1.0, |own| own.1.max(1e-9)));
    for (tower, damage) in towers {
        let (id, at) = (&replay.arena[tower.kind].id, crate::model::Spot::from(tower.at));
        ui.horizontal(|ui| {
            glyph::tower_ui(ui, tower.kind.0, &id.0);
            let share = format!("{:.0}%", 100.0 * damage / total);
            layout::meter(ui, damage / most, glyph::tower_colour(tower.kind.0), &format!("{id} at {at}"), &share);
        });
    }
}
