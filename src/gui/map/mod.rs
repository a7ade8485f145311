//! The Map tab.

mod canvas;
mod gallery;
mod overlay;
mod panel;
mod towers;

use egui::Ui;

use super::board::Camera;
use super::view::View;
use super::widgets::{inputs, layout};
use crate::editor::Editor;
use crate::editor::roads::Handle;
use crate::model::{Map, Spot, Terrain};

#[derive(Clone, Copy, Default, PartialEq)]
enum Tool {
    #[default]
    Roads,
    Slots,
    Walls,
    Terrain,
    Towers,
    Pins,
    Reroll,
    Gallery,
}

impl Tool {
    const ALL: [(Self, &str); 8] = [
        (Self::Roads, "Roads"),
        (Self::Slots, "Slots"),
        (Self::Walls, "Walls"),
        (Self::Terrain, "Terrain"),
        (Self::Towers, "Place Towers"),
        (Self::Pins, "Pins"),
        (Self::Reroll, "Reroll"),
        (Self::Gallery, "Generate Map"),
    ];

    fn advice(self) -> &'static str {
        match self {
            Self::Roads => {
                "Drag a point to move it. Click a road to add a point, or the ground to extend the selected road. \
                            Right-click a point to remove it. Hold Shift to leave the grid. Roads that meet \
                            stay together; hold Ctrl (Cmd on a Mac) to edit only the selected one."
            }
            Self::Slots => "Drag to paint the places where towers can stand. The right button erases them.",
            Self::Walls => {
                "Drag to paint walls: nothing is built on them, and a maze goes round. The right button erases."
            }
            Self::Terrain => "Drag to paint. Towers stand only on grass and sand; the right button paints grass.",
            Self::Towers => {
                "Click to place a tower for the fixed player, or an upgrade on one. Right-click removes it. \
                 Drag from a tower with soldiers to set its rally point."
            }
            Self::Pins => {
                "Drag to pin tiles: their terrain stays when a map is generated or rerolled. The right button unpins."
            }
            Self::Reroll => "Drag a rectangle to give it new terrain. Roads, slots and pinned tiles stay.",
            Self::Gallery => "Click a map to give it to this level. Pinned tiles are kept.",
        }
    }
}

#[derive(Default)]
pub struct MapTab {
    tool: Tool,
    camera: Camera,
    overlay: overlay::Overlay,
    /// Indices into the map's paths and the project's towers.
    path: usize,
    tower: usize,
    terrain: Option<Terrain>,
    /// Placed towers are built this many waves after the first.
    waves_before_build: u32,
    /// And this many seconds into that wave.
    build_time: f64,
    /// The points that are being dragged.
    held: Vec<Handle>,
    /// How many slots there were when the pointer last went down.
    slots_at_press: usize,
    /// Where the brush was in the last frame, or where a drag began.
    brush: Option<Spot>,
    /// The map when a road was taken hold of, and when a drag of its size began.
    before: Option<Map>,
    before_resizing: Option<Map>,
    rerolls: u32,
    gallery: gallery::Gallery,
}

impl MapTab {
    pub fn ui(&mut self, ui: &mut Ui, editor: &mut Editor, view: &mut View) {
        layout::side_panel(ui, "map", |ui| layout::scrolled(ui, |ui| self.panel_ui(ui, editor)));
        layout::work_area(ui, |ui| {
            ui.horizontal(|ui| {
                inputs::segments(ui, &mut self.tool, Tool::ALL);
                layout::to_the_right(ui, |ui| {
                    if ui
                        .button("Fit")
                        .on_hover_text("Show the whole map. The wheel zooms; the middle button or Space pans.")
                        .clicked()
                    {
                        self.camera = Camera::default();
                    }
                });
            });
            if self.tool != Tool::Gallery || view.building_in_hand.is_some() {
                self.canvas_ui(ui, editor, &mut view.building_in_hand);
            } else if self.gallery.ui(ui, editor) {
                (self.tool, self.camera) = (Tool::Reroll, Camera::default());
            }
        });
    }
}
