//! The map's size, and the settings of the tool in hand.

use egui::Ui;

use super::{MapTab, Tool};
use crate::editor::{Editor, map_edit};
use crate::gui::theme::palette;
use crate::gui::widgets::{Form, inputs, jump, layout};
use crate::model::{Bounds, BuildTime, Layout, Level, Map, Player, Section, Terrain, limits};

impl MapTab {
    pub(super) fn panel_ui(&mut self, ui: &mut Ui, editor: &mut Editor) {
        let (section, project) = (Section::Map(editor.level), &mut editor.document.project);
        let level = &mut project.levels[editor.level];
        if self.tool == Tool::Gallery && !jump::is_heading_for(ui.ctx(), section) {
            layout::hint(ui, self.tool.advice());
            return self.gallery.settings_ui(ui, &level.map);
        }
        let (mut form, side) = (Form::new(ui, section), Bounds(1.0, limits::MAP_SIDE.into()));
        let (mut width, mut height) = (level.map.width, level.map.height);
        form.number(("width", "Width", "Columns of tiles."), &mut width, side, "tiles");
        form.number(("height", "Height", "Rows of tiles."), &mut height, side, "tiles");
        if (width, height) != (level.map.width, level.map.height) {
            // From the map as it was, so that overshooting and coming back crops nothing.
            level.map = self.before_resizing.get_or_insert_with(|| level.map.clone()).clone();
            map_edit::resize(&mut level.map, width, height);
        }
        self.before_resizing.take_if(|_| form.ui.ctx().dragged_id().is_none());
        let help =
            "The tower whose range shows under the pointer and in the coverage map, and that Place Towers places.";
        form.choice(("", "Tower", help), &mut self.tower, project.towers.iter().map(|tower| &tower.id).enumerate());
        if jump::is_heading_for(ui.ctx(), section) {
            self.tool = Tool::Roads;
        }
        self.route_ui(ui, level);
        ui.separator();
        layout::hint(ui, self.tool.advice());
        match self.tool {
            Tool::Roads => self.roads_ui(ui, section, level),
            Tool::Slots => slots_ui(ui, section, level),
            Tool::Walls => {
                ui.horizontal(|ui| {
                    if ui.button("Clear").on_hover_text("Remove every wall.").clicked() {
                        level.map.walls.clear();
                    }
                    ui.weak(format!("{} walls", level.map.walls.len()));
                });
            }
            Tool::Terrain => {
                let terrain = self.terrain.get_or_insert(Terrain::Tree);
                ui.horizontal_wrapped(|ui| {
                    inputs::segments(ui, terrain, Terrain::ALL.map(|own| (own, format!("{own:?}"))))
                });
            }
            Tool::Towers => self.builds_ui(ui, level),
            Tool::Pins if ui.button("Unpin All").clicked() => level.map.pinned.clear(),
            Tool::Pins | Tool::Reroll | Tool::Gallery => {}
        }
        level.map.buildings.retain(|building| {
            let name = format!("{} at {}", if building.is_base { "base" } else { "building" }, building.at);
            !ui.horizontal(|ui| (inputs::icon(ui, "🗑", &format!("Remove the {name}")), ui.label(format!("The {name}"))))
                .inner
                .0
                .clicked()
        });
        ui.separator();
        self.overlay.settings_ui(ui);
    }

    fn route_ui(&self, ui: &mut Ui, level: &Level) {
        let map = &level.map;
        let Some(empty) = map.has_maze().then(|| map.maze_length(&map.walks([]))).flatten() else { return };
        let now = map.maze_length(&map.walks(self.standing(level).iter().map(|own| own.at.tile())));
        let text = match now {
            None => "closed by towers".to_owned(),
            Some(now) if now == empty => format!("{now:.0} tiles"),
            Some(now) => format!("{now:.0} tiles, {:.1} times the empty {empty:.0}", now / empty),
        };
        layout::meter(ui, now.map_or(0.0, |now| 1.0 - empty / now), palette(ui).measured, "Route", &text);
    }

    fn roads_ui(&mut self, ui: &mut Ui, section: Section, level: &mut Level) {
        let mut removed = None;
        for index in 0..level.map.paths.len() {
            let (path, number) = (level.map.paths[index].clone(), index + 1);
            ui.horizontal(|ui| {
                ui.radio_value(&mut self.path, index, "").accessible_name(format!("Select road {number}"));
                layout::to_the_right(ui, |ui| {
                    removed =
                        removed.or(inputs::icon(ui, "🗑", &format!("Remove road {number}")).clicked().then_some(index));
                    if inputs::icon(ui, "🔃", &format!("Reverse road {number}")).clicked() {
                        level.map.paths[index].points.reverse();
                    }
                    let mut is_maze = path.maze;
                    let help = "Ground enemies find their own way between its points, round walls and towers.";
                    if ui
                        .toggle_value(&mut is_maze, "Maze")
                        .accessible_name(format!("Road {number} is a maze"))
                        .on_hover_text(help)
                        .changed()
                    {
                        map_edit::set_maze(&mut level.map, index, is_maze);
                    }
                    if !is_maze {
                        ui.weak(format!("{:.0} tiles", path.length()));
                    }
                    let (_, id) = inputs::text(ui, &format!("Id of road {number}"), &path.id.0, "");
                    if let Some(id) = id.filter(|id| level.map.paths.iter().all(|other| other.id.0 != *id)) {
                        level.rename_path(index, id.as_str().into());
                    }
                });
            });
        }
        removed.inspect(|&index| level.delete_path(index));
        let (mut form, has_several) = (Form::new(ui, section), level.map.paths.len() > 1);
        if let Some(path) = level.map.paths.get_mut(self.path) {
            if has_several || path.opens_at.is_some() {
                let help = "The first wave that may take the selected road.";
                form.optional(("", "Opens at wave", help), &mut path.opens_at, 5, Bounds(1.0, limits::WAVES as f64));
            }
            if path.maze || path.wanders {
                form.flag(
                    ("", "Wanders", "Each walker takes one of the equally short routes at random."),
                    &mut path.wanders,
                );
            }
        }
        let add = ui.button("Add Road").on_hover_text("Then click from its spawn to its base. Roads may share either.");
        jump::anchor(&add, section, "paths");
        if add.clicked() {
            self.path = level.map.paths.len();
            map_edit::add_path(&mut level.map);
        }
    }

    fn builds_ui(&mut self, ui: &mut Ui, level: &mut Level) {
        let Player::Fixed(Layout { builds, .. }) = &mut level.player else {
            layout::hint(ui, "This level's player builds for itself.");
            if ui.button("Switch to a Fixed Player").clicked() {
                level.player = Player::fixed(Vec::new());
            }
            return;
        };
        let (mut wave, help) =
            (self.waves_before_build + 1, "New towers are built before this wave, or as soon after as gold allows.");
        Form::new(ui, Section::Project).number(
            ("", "Before wave", help),
            &mut wave,
            Bounds(1.0, limits::WAVES as f64),
            "",
        );
        self.waves_before_build = wave - 1;
        if level.building == BuildTime::AnyTime {
            let help = "Or this long after the wave starts, or when it ends if that is sooner.";
            Form::new(ui, Section::Project).number(
                ("", "Into the wave", help),
                &mut self.build_time,
                Bounds::SECONDS,
                "s",
            );
        } else {
            self.build_time = 0.0;
        }
        let mut number = 0;
        builds.retain(|build| {
            number += 1;
            let time = if build.time != 0.0 { format!(" {:+.1} s", build.time) } else { String::new() };
            let row = ui.horizontal(|ui| {
                let remove = inputs::icon(ui, "🗑", &format!("Remove build {number}"));
                ui.add(
                    egui::Label::new(format!(
                        "Wave {}{time}: {:?} {} at {}",
                        build.wave, build.action, build.tower, build.at
                    ))
                    .truncate(),
                );
                remove
            });
            !row.inner.clicked()
        });
    }
}

fn slots_ui(ui: &mut Ui, section: Section, level: &mut Level) {
    let (mut form, map) = (Form::new(ui, section), &mut level.map);
    let help = "Towers stand wherever their footprint is clear of roads, obstacles and each other. Slots are ignored.";
    form.flag(("free_placement", "Anywhere", help), &mut map.free_placement);
    if map.free_placement {
        let help = "Freely placed towers keep off it.";
        return form.number(("road_width", "Road width", help), &mut map.road_width, Map::ROAD_WIDTH, "tiles");
    }
    if map.is_open() {
        layout::hint(ui, "A maze with no slots takes towers on every open cell.");
    }
    ui.horizontal(|ui| {
        if ui.button("Fill Roadsides").on_hover_text("Put a slot on every buildable tile beside a road.").clicked() {
            level.map.roadside_tiles().into_iter().for_each(|tile| map_edit::add_slot(&mut level.map, tile));
        }
        if ui.button("Clear").on_hover_text("Remove every slot.").clicked() {
            level.map.slots.clear();
        }
        ui.weak(format!("{} slots", level.map.slots.len()));
    });
}
