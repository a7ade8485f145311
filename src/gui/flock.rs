//! The Flock tab: a live tank in which to tune a swarm.

use egui::{Color32, Rect, Sense, Shape, Slider, Stroke, Ui, Vec2, vec2};
use egui_plot::{Bar, BarChart, Line};

use super::theme::{self, palette, rgb};
use super::widgets::{Form, inputs, layout, plot};
use crate::editor::{Editor, Notice, swarms};
use crate::flock::{Observations, Rule, Tank, TankSettings, Vector, Walls, observe};
use crate::model::{Bounds, EnemyId, Section, Swarm};

/// Fish times steps in one frame; past it, fast-forward runs slower than it says.
const WORK_PER_FRAME: f64 = 30_000.0;
const HOUR: u64 = 36_000;

pub struct FlockTab {
    tank: Tank,
    seen: Observations,
    seed: u64,
    is_running: bool,
    speed: u32,
    /// Steps that are due but not yet taken.
    owed: f64,
    enemy: EnemyId,
}

impl Default for FlockTab {
    fn default() -> Self {
        let tank = Tank::new(TankSettings::default(), 1);
        Self {
            tank,
            seen: Observations::default(),
            seed: 1,
            is_running: false,
            speed: 1,
            owed: 0.0,
            enemy: EnemyId::default(),
        }
    }
}

impl FlockTab {
    pub fn ui(&mut self, ui: &mut Ui, editor: &mut Editor) {
        self.advance(ui);
        egui::Panel::left("tank").frame(theme::side(ui)).resizable(false).exact_size(310.0).show(ui, |ui| {
            layout::scrolled(ui, |ui| {
                self.settings_ui(ui);
                ui.separator();
                self.enemy_ui(ui, editor);
            });
        });
        layout::side_panel(ui, "findings", |ui| self.plots_ui(ui));
        layout::work_area(ui, |ui| {
            ui.horizontal(|ui| {
                self.is_running ^= inputs::primary(ui, if self.is_running { "Pause" } else { "Swim" }).clicked();
                inputs::segments(ui, &mut self.speed, [1, 10, 100, 1_000].map(|speed| (speed, format!("{speed}×"))));
                if ui.button("Restart").on_hover_text("New places and headings, and no samples.").clicked()
                    || self.tank.fish.len() != self.tank.settings.fish as usize
                {
                    self.seed += 1;
                    (self.tank, self.seen) = (Tank::new(self.tank.settings, self.seed), Observations::default());
                }
                let seconds = (self.tank.steps as f64 * TankSettings::STEP_SECONDS) as u64;
                ui.label(format!("{}:{:02} min", seconds / 60, seconds % 60));
            });
            self.tank_ui(ui);
        });
    }

    /// It pauses at the end of each hour, which is the paper's experiment.
    fn advance(&mut self, ui: &Ui) {
        if self.is_running {
            let due = f64::from(ui.input(|input| input.stable_dt)) * f64::from(self.speed) / TankSettings::STEP_SECONDS;
            self.owed = (self.owed + due).min(WORK_PER_FRAME / self.tank.fish.len() as f64);
            ui.ctx().request_repaint();
        }
        while self.is_running && self.owed >= 1.0 {
            observe(&mut self.tank, &mut self.seen);
            (self.owed, self.is_running) = (self.owed - 1.0, !self.tank.steps.is_multiple_of(HOUR));
        }
    }

    fn settings_ui(&mut self, ui: &mut Ui) {
        let settings = &mut self.tank.settings;
        ui.horizontal(|ui| {
            inputs::segments(
                ui,
                &mut settings.steering.interaction,
                TankSettings::MOODS.map(|(name, radius)| (radius, name)),
            )
        });
        layout::hint(ui, "Fish scatter at food, and huddle when alarmed.");
        ui.spacing_mut().slider_width = 84.0;
        let (mut form, mut swarm) = (Form::new(ui, Section::Project), Swarm::default().steered(settings.steering));
        let mut slider = |label: &str, help: &str, unit: &str, value: &mut f64, Bounds(least, most)| {
            let slider =
                Slider::new(value, least..=most).logarithmic(most > 3.0).smallest_positive(0.1).max_decimals(2);
            form.row(("", label, help), |ui| {
                (ui.add(slider.clamping(egui::SliderClamping::Edits)).accessible_name(label), ui.weak(unit)).0
            });
        };
        for field in &Swarm::FIELDS[..5] {
            slider(field.label, field.help, field.unit.symbol(), (field.get_mut)(&mut swarm), field.bounds);
        }
        settings.steering = swarm.steering();
        slider(
            "Informed",
            "The share of fish whose goal is to swim east. They are ringed.",
            "share",
            &mut settings.informed,
            Bounds::SHARE,
        );
        slider("Speed", "In body lengths a second.", "BL/s", &mut settings.speed, Bounds(0.1, 10.0));
        slider(
            "Groups at",
            "Fish chained by steps this short are one group.",
            "BL",
            &mut settings.group_distance,
            Bounds(1.0, 10.0),
        );
        form.number(("", "Fish", "Changing it restarts the tank."), &mut settings.fish, Bounds(1.0, 500.0), "");
        form.choice(
            ("", "Walls", "Fish turn away from the glass, or bounce off it."),
            &mut settings.walls,
            [(Walls::Smooth, "smooth"), (Walls::Reflect, "reflect")],
        );
        let help = "Sum over the neighbours, or let each overwrite the last, as the paper's printed loop does.";
        form.choice(("", "Rule", help), &mut settings.rule, [(Rule::Summed, "summed"), (Rule::Printed, "as printed")]);
    }

    fn enemy_ui(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let project = &mut editor.document.project;
        let enemies = &project.enemies;
        let usual = enemies.iter().position(|enemy| enemy.swarm.is_some()).unwrap_or(0);
        let index = enemies.iter().position(|enemy| enemy.id == self.enemy).unwrap_or(usual);
        let Some(enemy) = enemies.get(index) else {
            return layout::hint(ui, "Add an enemy to make it a swarm with these settings.");
        };
        self.enemy.clone_from(&enemy.id);
        ui.strong("In the game");
        let options = enemies.iter().map(|enemy| (enemy.id.clone(), &enemy.id));
        Form::new(ui, Section::Project).choice(("", "Enemy", "The enemy type to tune."), &mut self.enemy, options);
        let (swarm, steering) = (enemy.swarm, &mut self.tank.settings.steering);
        ui.horizontal(|ui| {
            if ui
                .button("Give It These Settings")
                .on_hover_text("Make it a swarm that steers as the fish do.")
                .clicked()
            {
                swarms::make(project, index, swarm.unwrap_or_default().steered(*steering));
                let (title, spacing) = (project.enemies[index].title(), project.enemies[index].spacing);
                editor.notice = Some(Notice::info(format_args!(
                    "{title} is now a swarm, whose members enter {spacing} s apart. Watch it in the Replay tab."
                )));
            }
            if let Some(swarm) = swarm.filter(|_| ui.button("Load Its Settings").clicked()) {
                *steering = swarm.steering();
            }
        });
    }

    fn tank_ui(&self, ui: &mut Ui) {
        let (room, painter) = ui.allocate_painter(ui.available_size(), Sense::hover());
        let glass = Rect::from_center_size(room.rect.center(), Vec2::splat(room.rect.size().min_elem() - 4.0));
        painter.rect(glass, 6, rgb(0x123249), Stroke::new(2.0, rgb(0x4585b5)), egui::StrokeKind::Outside);
        let (painter, settings) = (painter.with_clip_rect(glass), &self.tank.settings);
        let (body, vector) = (glass.width() / settings.side as f32, |own: Vector| vec2(own.x, own.y));
        // Between two steps, fish glide on.
        let glide = (self.owed.min(1.0) * settings.speed * TankSettings::STEP_SECONDS) as f32;
        for group in self.tank.groups() {
            let colour = if group.len() == 1 { rgb(0xc9d6e2) } else { rgb(crate::model::look::PALETTE[group[0] % 9]) };
            for &index in &group {
                let fish = self.tank.fish[index];
                let (centre, ahead) =
                    (glass.min + vector(fish.at + fish.heading * glide) * body, vector(fish.heading) * body);
                if self.tank.fish.len() <= 40 {
                    painter.circle_filled(
                        centre,
                        settings.steering.interaction as f32 * body,
                        colour.gamma_multiply(0.06),
                    );
                }
                let point = |forward: f32, side: f32| centre + ahead * forward + ahead.rot90() * side;
                painter.add(Shape::convex_polygon(
                    vec![point(0.6, 0.0), point(0.15, -0.24), point(-0.4, 0.0), point(0.15, 0.24)],
                    colour,
                    Stroke::NONE,
                ));
                painter.add(Shape::convex_polygon(
                    vec![point(-0.25, 0.0), point(-0.7, -0.24), point(-0.7, 0.24)],
                    colour,
                    Stroke::NONE,
                ));
                if index < self.tank.informed() {
                    painter.circle_stroke(centre, body * 0.85, Stroke::new(1.0, Color32::WHITE));
                }
            }
        }
    }

    fn plots_ui(&self, ui: &mut Ui) {
        let (sizes, colours, height) = (self.seen.group_sizes(), palette(ui), ui.available_height() / 2.0 - 46.0);
        ui.strong("Group sizes");
        ui.weak(sizes.first().map_or("Sampled every 30 s. Press Swim.".to_owned(), |single| {
            format!("{:.0}% of groups are single fish", single * 100.0)
        }));
        let bars = plot::by_wave(sizes.iter().map(|share| share * 100.0))
            .into_iter()
            .map(|[size, share]| Bar::new(size, share).width(0.8).fill(colours.accent));
        let histogram = plot::wave_plot("sizes", "% of groups")
            .height(height)
            .include_x(0.5)
            .include_x(10.5)
            .include_y(0.0)
            .include_y(50.0);
        histogram.show(ui, |plot| plot.bar_chart(BarChart::new("Groups", bars.collect())));
        ui.strong("Polarisation, by minute");
        ui.weak(format!("Now {:.2}; 1 is all heading alike", self.tank.polarisation()));
        let points = plot::by_wave(self.seen.polarisation.iter().copied())
            .into_iter()
            .map(|[sample, value]| [sample * Observations::SAMPLE_MINUTES, value]);
        let chart = plot::wave_plot("polarisation", "polarisation")
            .height(height)
            .include_x(0.0)
            .include_x(10.0)
            .include_y(0.0)
            .include_y(1.0);
        chart.show(ui, |plot| {
            plot.line(Line::new("Polarisation", Vec::from_iter(points)).color(colours.measured).width(1.5))
        });
    }
}
