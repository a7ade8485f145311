//! Under a table: the selected row's abilities as sentences, beside a small arena that plays it.

use egui::{Button, Panel, Ui, vec2};

use crate::editor::abilities::{Names, blank, statuses_given};
use crate::editor::arena::{self, Show, Star};
use crate::editor::{Derived, Editor, Notice};
use crate::gui::board::Board;
use crate::gui::clock::{Clock, Speed};
use crate::gui::theme;
use crate::gui::widgets::{Form, layout, sentence, statuses};
use crate::model::gallery::GALLERY;
use crate::model::{Ability, Owner, Project, Section, limits};
use crate::sim::Ticks;

pub struct Workbench {
    show: Derived<Project, Option<Show>>,
    clock: Clock,
    /// Whether the clock has been set for the latest show.
    is_cued: bool,
}

impl Default for Workbench {
    fn default() -> Self {
        Self { show: Derived::default(), clock: Clock::new(Speed(1)), is_cued: false }
    }
}

impl Star {
    fn owner(self) -> Owner {
        if matches!(self, Self::Enemy(_)) { Owner::Enemy } else { Owner::Tower }
    }

    fn row(self) -> usize {
        let (Self::Enemy(row) | Self::Tower(row)) = self;
        row
    }

    fn abilities(self, project: &mut Project) -> &mut Vec<Ability> {
        match self {
            Self::Enemy(row) => &mut project.enemies[row].abilities,
            Self::Tower(row) => &mut project.towers[row].abilities,
        }
    }

    /// A simple row has no need of the workbench.
    pub fn has_abilities(self, project: &Project) -> bool {
        match self {
            Self::Enemy(row) => project.enemies[row].hidden || !project.enemies[row].abilities.is_empty(),
            Self::Tower(row) => {
                let tower = &project.towers[row];
                let of_soldiers = tower.soldiers.as_ref().is_some_and(|troop| !troop.abilities.is_empty());
                tower.detects || !tower.abilities.is_empty() || of_soldiers
            }
        }
    }
}

/// The gallery, and a blank one.
pub fn add_menu_ui(ui: &mut Ui, project: &mut Project, star: Star) {
    let has_room = star.abilities(project).len() < limits::ABILITIES && project.enemies.len() < limits::ENEMIES;
    ui.menu_button("Add Ability", |ui| {
        for ready in GALLERY.iter().filter(|ready| ready.owner == star.owner()) {
            if ui.add_enabled(has_room, Button::new(ready.name)).on_hover_text(ready.help).clicked() {
                (ready.add)(project, star.row());
            }
        }
        ui.separator();
        if ui.add_enabled(has_room, Button::new("Write Your Own")).clicked() {
            star.abilities(project).push(blank(star.owner()));
        }
    });
}

impl Workbench {
    pub fn ui(&mut self, ui: &mut Ui, editor: &mut Editor, star: Star) {
        let height = (ui.available_height() * 0.46).clamp(200.0, 380.0);
        Panel::bottom("abilities").frame(theme::side(ui)).resizable(false).exact_size(height).show(ui, |ui| {
            let width = ((height - 50.0) * 7.0 / 4.0).min(ui.available_width() * 0.42);
            Panel::right("arena")
                .frame(egui::Frame::NONE)
                .show_separator_line(false)
                .resizable(false)
                .exact_size(width)
                .show(ui, |ui| {
                    self.arena_ui(ui, editor, star);
                });
            layout::scrolled(ui, |ui| {
                if let Some(refusal) = sentences_ui(ui, &mut editor.document.project, star) {
                    editor.notice = Some(Notice::error(refusal));
                }
            });
        });
    }

    fn arena_ui(&mut self, ui: &mut Ui, editor: &Editor, star: Star) {
        let level = arena::level_for(&editor.document.project, star);
        self.is_cued &= self.show.is_for(&level);
        let (key, is_fresh) = (level.clone(), self.show.is_for(&level) && !self.show.is_stale());
        let show = match self.show.get(&editor.workers, key, move |progress| arena::play(level, progress)) {
            Some(Ok(Some(show))) => show,
            Some(Ok(None)) => {
                return layout::hint(ui, "The arena plays again once the problems in the tables are mended.");
            }
            Some(Err(error)) => return layout::hint(ui, error.to_string()),
            None => return layout::hint(ui, "Preparing the arena…"),
        };
        let stretch = [Ticks::ZERO, show.replay.end];
        if is_fresh && !std::mem::replace(&mut self.is_cued, true) {
            self.clock.play(stretch);
        } else if !self.is_cued {
            ui.ctx().request_repaint();
        }
        let board = Board::show(ui, "Arena", ui.available_size() - vec2(0.0, 27.0), &show.stage.level.map, None);
        board.fight(&show.stage, &show.replay.scene_at(self.clock.advance(ui, stretch)));
        ui.horizontal(|ui| {
            self.clock.play_button_ui(ui, stretch);
            self.clock.scrubber_ui(ui, stretch, 76.0);
            let scale = show.stage.level.waves[0].hp_scale;
            ui.weak(format!("HP ×{scale:.1}"))
                .on_hover_text("The enemies' HP is scaled so that the towers just hold them.");
        });
    }
}

/// Gives why an edit was refused, if one was.
fn sentences_ui(ui: &mut Ui, project: &mut Project, star: Star) -> Option<String> {
    let (section, description) = match star {
        Star::Enemy(row) => (Section::Enemy(row), project.enemies[row].description(project)),
        Star::Tower(row) => (Section::Tower(row), project.towers[row].description(project)),
    };
    let heading = ui.strong("Abilities");
    Form::new(ui, section).anchor(&heading, "abilities");
    let mut abilities = std::mem::take(star.abilities(project));
    let enemies = project.enemy_names((star.owner() == Owner::Enemy).then_some(star.row()));
    sentence::list_ui(
        ui,
        "ability",
        star.owner(),
        &mut abilities,
        &mut Names { statuses: &mut project.statuses, enemies },
    );
    let given = statuses_given(&project.statuses, abilities.iter());
    *star.abilities(project) = abilities;

    let (mut refusal, count) = (None, project.statuses.len());
    for place in given {
        // One that has just been removed has moved the rest.
        if project.statuses.len() == count {
            ui.horizontal_top(|ui| {
                statuses::dot_ui(ui, place);
                ui.vertical(|ui| refusal = statuses::ui(ui, project, place).or(refusal.take()));
            });
        }
    }
    ui.add_space(4.0);
    layout::hint(ui, format!("Testers read: {description}"));
    refusal
}
