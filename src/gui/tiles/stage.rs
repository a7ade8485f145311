//! The solved grid: shown collapsing step by step, and turned by hand if it is a building.

use std::sync::Arc;

use egui::{Color32, Rect, Sense, TextureHandle, TextureOptions, Ui, Vec2, vec2};

use crate::editor::{Derived, Workers};
use crate::formats::images;
use crate::gui::clock::{Clock, Speed};
use crate::gui::command::Solved;
use crate::gui::widgets::{Form, art, inputs, layout};
use crate::model::{Bounds, Section};
use crate::sim::Ticks;
use crate::wfc::{Picture, Pin, Request, Rules, Size, TileSet, Viewpoint, quads, solve};

/// The collapse is played in this long, whatever its number of steps.
const SHOW: Ticks = Ticks(360);

/// The most pixels along a flat grid's picture, with tile images and without.
const PICTURED_SIDE: usize = 1_536;
const PLAIN_SIDE: usize = 768;

/// All that the picture depends on besides the solution: decisions and layers shown, viewpoint, and size in pixels.
type Framing = (u32, u32, Viewpoint, [usize; 2]);

pub struct Stage {
    /// For flat sets and for blocks.
    sizes: [Size; 2],
    seed: u32,
    hidden_layers: u32,
    viewpoint: Viewpoint,
    clock: Clock,
    solving: Derived<(TileSet, Size, u32), Result<Arc<Solved>, String>>,
    shown: Option<(Arc<Solved>, Framing, TextureHandle)>,
    /// By variant of the flat grid that is shown, with the filter that suits them.
    squares: (Vec<Picture>, TextureOptions),
}

impl Default for Stage {
    fn default() -> Self {
        let (sizes, mut clock) = ([Size::flat(48, 36), Size { width: 7, height: 7, layers: 5 }], Clock::new(Speed(1)));
        clock.seconds = SHOW.seconds();
        Self {
            sizes,
            seed: 1,
            hidden_layers: 0,
            viewpoint: Viewpoint::default(),
            clock,
            solving: Derived::default(),
            shown: None,
            squares: Default::default(),
        }
    }
}

impl Stage {
    pub fn solved(&self) -> Option<&Arc<Solved>> {
        self.shown.as_ref().map(|own| &own.0)
    }

    pub fn settings_ui(&mut self, ui: &mut Ui, set: &mut TileSet) {
        let (size, mut form) = (&mut self.sizes[usize::from(set.is_3d())], Form::new(ui, Section::Project));
        let side = Bounds(1.0, if set.is_3d() { 32.0 } else { 256.0 });
        form.number(("", "Columns", "The grid's width."), &mut size.width, side, "cells");
        form.number(("", "Rows", "The grid's depth, from north to south."), &mut size.height, side, "cells");
        if set.is_3d() {
            form.number(("", "Layers", "Blocks upwards, the roof included."), &mut size.layers, side, "cells");
            let mut ruin = set.ruin.unwrap_or(0.0);
            form.number(
                ("", "Ruin", "From 0 to 1: how much the broken tiles are used."),
                &mut ruin,
                Bounds::SHARE,
                "share",
            );
            set.ruin = Some(ruin).filter(|&ruin| ruin != 0.0 || set.ruin == Some(0.0));
            let most = Bounds(0.0, (size.layers - 1).into());
            form.number(
                ("", "Lift off", "Hide this many layers from the top, to look inside."),
                &mut self.hidden_layers,
                most,
                "layers",
            );
        } else {
            let help = "The width, in cells, of the hills and hollows that tiles with a height follow.";
            form.optional(("", "Patches", help), &mut set.patches, 8.0, Bounds(1.0, 1_000.0));
        }
        form.row(("", "Seed", "Another seed gives another grid."), |ui| {
            let response = inputs::number(ui, "Grid seed", &mut self.seed, Bounds(0.0, u32::MAX.into()));
            self.seed = self.seed.wrapping_add(ui.button("Next Seed").clicked().into());
            response
        });
    }

    pub fn ui(&mut self, ui: &mut Ui, workers: &Workers, set: &mut TileSet, selected: usize) {
        let (size, seed, copy) = (self.sizes[usize::from(set.is_3d())], self.seed, set.clone());
        let result = self.solving.get(workers, (set.clone(), size, seed), move |progress| {
            Ok(Rules::new(&copy).and_then(|rules| {
                let solution = solve(&Request { rules: &rules, size, seed, pins: Vec::new() }, &progress.abandoned);
                Ok(Arc::new(Solved { solution: solution.map_err(|own| own.to_string())?, rules, seed }))
            }))
        });
        let solved = match result.map(|result| result.clone().map_err(|error| error.to_string()).flatten()) {
            Some(Ok(solved)) => solved,
            Some(Err(cause)) => {
                self.shown = None;
                return layout::empty_state(ui, "No grid", &cause, |_| {});
            }
            None => return,
        };
        let steps = solved.solution.settled_at.iter().copied().max().unwrap_or(0);
        let step = (self.clock.advance(ui, [Ticks::ZERO, SHOW]).0 * i64::from(steps) / SHOW.0) as u32;
        let rect = self.picture_ui(ui, &solved, step, set, selected);
        ui.advance_cursor_after_rect(rect);
        ui.horizontal(|ui| {
            self.clock.play_button_ui(ui, [Ticks::ZERO, SHOW]);
            self.clock.scrubber_ui(ui, [Ticks::ZERO, SHOW], 240.0);
            ui.label(format!("Decision {step} of {steps} · {} backtracks", solved.solution.backtracks));
        });
    }

    fn picture_ui(&mut self, ui: &mut Ui, solved: &Arc<Solved>, step: u32, set: &mut TileSet, selected: usize) -> Rect {
        let (room, response) = ui.allocate_exact_size(
            (ui.available_size() - vec2(0.0, 30.0)).max(Vec2::splat(16.0)),
            Sense::CLICK | Sense::DRAG,
        );
        response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, "Grid"));
        let (Solved { rules, solution, .. }, size) = (&**solved, solved.solution.size);
        let (is_3d, cells) = (rules.set.is_3d(), vec2(size.width as f32, size.height as f32));
        let rect =
            if is_3d { room } else { Rect::from_center_size(room.center(), cells * (room.size() / cells).min_elem()) };
        let turn = response.drag_delta() * 0.01;
        self.viewpoint =
            Viewpoint { turn: self.viewpoint.turn - turn.x, tilt: (self.viewpoint.tilt + turn.y).clamp(0.05, 1.5) };
        // At rest it is drawn at twice the size, which smooths its edges.
        let pixels = rect.size() * if response.dragged() || self.clock.is_playing() { 1.0 } else { 2.0 };
        let framing = (
            step,
            size.layers.saturating_sub(self.hidden_layers),
            self.viewpoint,
            [pixels.x as usize, pixels.y as usize],
        );
        let is_new = self.shown.as_ref().is_none_or(|own| !Arc::ptr_eq(&own.0, solved));
        if is_new && !is_3d {
            self.squares = squares(rules, size);
        }
        if is_new || self.shown.as_ref().is_some_and(|own| own.1 != framing) {
            let is_shown = |cell: usize| solution.settled_at[cell] <= step && size.place(cell)[2] < framing.1;
            let (picture, filter) = match is_3d {
                true => (
                    Picture::of_blocks(
                        &quads(rules, solution, is_shown),
                        size,
                        self.viewpoint,
                        framing.3.map(|side| side.clamp(1, 2_048)),
                    ),
                    TextureOptions::LINEAR,
                ),
                false => (Picture::of_tiles(&self.squares.0, solution, is_shown), self.squares.1),
            };
            let texture = ui.ctx().load_texture("grid", art::colour_image(&picture), filter);
            self.shown = Some((solved.clone(), framing, texture));
        }
        if let Some((.., texture)) = &self.shown {
            ui.painter().image(texture.id(), rect, art::WHOLE, Color32::WHITE);
        }
        if is_3d {
            response.on_hover_cursor(egui::CursorIcon::Grab);
            return room;
        }
        let side = rect.width() / cells.x;
        for pin in &set.pins {
            let centre = rect.min + vec2(pin.at[0] as f32 + 0.5, pin.at[1] as f32 + 0.5) * side;
            ui.painter().circle(centre, (side * 0.2).max(2.0), Color32::WHITE, (1.0, Color32::BLACK));
        }
        if let Some(pointer) = response
            .interact_pointer_pos()
            .filter(|&own| rect.contains(own) && (response.clicked() || response.secondary_clicked()))
        {
            let at = [((pointer.x - rect.left()) / side) as u32, ((pointer.y - rect.top()) / side) as u32, 0];
            set.pins.retain(|pin| pin.at != at);
            set.pins.extend(
                set.tiles
                    .get(selected)
                    .filter(|_| response.clicked())
                    .map(|tile| Pin { at, tiles: vec![tile.name.clone()] }),
            );
        }
        room
    }
}

fn squares(rules: &Rules, size: Size) -> (Vec<Picture>, TextureOptions) {
    let images = images::of_variants(rules);
    let (side, minification) = match Picture::natural_side(&images, size, PICTURED_SIDE) {
        Some(side) => (side, egui::TextureFilter::Linear),
        None => ((PLAIN_SIDE / size.width.max(size.height) as usize).clamp(1, 16), egui::TextureFilter::Nearest),
    };
    (Picture::of_variants(rules, &images, side), TextureOptions { minification, ..TextureOptions::NEAREST })
}
