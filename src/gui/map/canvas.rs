//! What the pointer does on the map.

use egui::{Color32, Key, PointerButton, Stroke, Ui};

use super::{MapTab, Tool};
use crate::editor::map_edit::{self, Unpainted, tile_at};
use crate::editor::roads::{self, Handle, Scope};
use crate::editor::{Editor, Notice};
use crate::formats::tile_file;
use crate::gui::board::Board;
use crate::gui::theme::rgb;
use crate::gui::widgets::glyph::OUTLINE;
use crate::mapgen::{self, Region};
use crate::model::{Building, Level, Map, Spot, Terrain};
use crate::sim::Refusal;
use crate::wfc::Rules;

impl MapTab {
    pub(super) fn canvas_ui(&mut self, ui: &mut Ui, editor: &mut Editor, in_hand: &mut Option<Building>) {
        let project = &editor.document.project;
        let board = Board::show(
            ui,
            "Map canvas",
            ui.available_size(),
            &project.levels[editor.level].map,
            Some(&mut self.camera),
        );
        let tower = project.towers.get(self.tower).cloned();
        self.paint_routes(&board, &project.levels[editor.level]);
        self.overlay.paint(&board, editor, tower.as_ref().map_or(0.0, |tower| tower.range));
        self.paint_towers(&board, editor);
        let level = &mut editor.document.project.levels[editor.level];
        if self.tool == Tool::Roads {
            self.paint_handles(&board, &level.map);
        }
        for &tile in level.map.pinned.iter().filter(|_| matches!(self.tool, Tool::Pins | Tool::Reroll | Tool::Terrain))
        {
            board.painter.circle(board.screen(tile), board.tile * 0.12, Color32::WHITE, Stroke::new(1.0, OUTLINE));
        }
        let Some(pointer) = board.pointer().filter(|_| !ui.input(|input| input.key_down(Key::Space))) else {
            return self.brush = None;
        };
        let tile = tile_at(pointer);
        if let Some(building) = in_hand {
            building.at = tile;
            board.building(building);
            if let Some(building) = in_hand
                .take_if(|_| board.response.clicked() || board.response.secondary_clicked())
                .filter(|_| board.response.clicked())
            {
                editor.notice = mapgen::place(&mut level.map, building).map(crate::editor::Notice::info);
            }
            return;
        }
        if level.map.contains(tile) && !(self.tool == Tool::Towers && level.map.is_open()) {
            board.outline(tile, Color32::WHITE);
            let is_site =
                matches!(self.tool, Tool::Roads | Tool::Slots) && self.held.is_empty() && level.map.is_buildable(tile);
            tower.as_ref().filter(|_| is_site).inspect(|tower| board.range(tile, tower.range));
        }
        match self.tool {
            Tool::Reroll | Tool::Gallery => self.reroll(ui, &board, editor, pointer),
            Tool::Towers => self.place_towers(&board, editor, pointer),
            _ => self.draw(ui, &board, &mut level.map, pointer, &mut editor.notice),
        }
    }

    /// Uses a brush or the road tool, and says what it would not do, or did besides.
    fn draw(&mut self, ui: &Ui, board: &Board, map: &mut Map, pointer: Spot, notice: &mut Option<Notice>) {
        let slots = map.slots.len();
        if ui.input(|input| input.pointer.any_pressed()) {
            (self.slots_at_press, *notice) = (slots, None);
        }
        if self.tool == Tool::Roads {
            self.edit_roads(ui, board, map, pointer);
        } else if let Err(cause) = self.brush(ui, board, map, pointer) {
            *notice = Some(Notice::error(format_args!("Not done: {cause}.")));
        }
        if self.tool == Tool::Slots {
            let obstacle = map_edit::obstacle_to_slot(map, tile_at(pointer)).filter(|_| map.contains(pointer));
            obstacle.inspect(|&obstacle| board.refusal(tile_at(pointer), Refusal::Blocked(obstacle)));
        } else if map.slots.len() < slots {
            let gone = self.slots_at_press.saturating_sub(map.slots.len());
            let what = if gone == 1 { "the slot".to_owned() } else { format!("the {gone} slots") };
            *notice = Some(Notice::info(format_args!("Removed {what} that this covers.")));
        }
    }

    fn paint_routes(&self, board: &Board, level: &Level) {
        let map = &level.map;
        if map.has_maze() {
            let walks = map.walks(self.standing(level).iter().map(|own| own.at.tile()));
            board.walks(map, &walks);
            for (path, _) in map.paths.iter().zip(&walks).filter(|(path, walk)| walk.is_none() && path.points.len() > 1)
            {
                board.no_route(path.points[0]);
            }
        }
    }

    fn paint_handles(&self, board: &Board, map: &Map) {
        let Some(path) = map.paths.get(self.path) else { return };
        let points: Vec<_> = path.points.iter().map(|&point| board.screen(point)).collect();
        board.painter.add(egui::Shape::line(points.clone(), Stroke::new(2.0, rgb(0x1667d1))));
        for point in points {
            board.painter.circle(point, (board.tile * 0.14).clamp(3.0, 7.0), Color32::WHITE, Stroke::new(1.5, OUTLINE));
        }
    }

    fn edit_roads(&mut self, ui: &Ui, board: &Board, map: &mut Map, pointer: Spot) {
        let response = &board.response;
        let aim = if map.paths.get(self.path).is_some_and(|path| path.maze) {
            map_edit::nearest_cell(map, pointer)
        } else if ui.input(|input| input.modifiers.shift) {
            pointer.rounded()
        } else {
            tile_at(pointer)
        };
        let aim = Spot { x: aim.x.clamp(-1.0, map.width.into()), y: aim.y.clamp(-1.0, map.height.into()) };
        self.path = self.path.min(map.paths.len().saturating_sub(1));
        if ui.input(|input| input.pointer.any_pressed()) {
            self.before = Some(map.clone());
        }
        let scope = if ui.input(|input| input.modifiers.command) { Scope::Alone } else { Scope::Shared };
        let under_pointer = Handle::near(map, self.path, pointer);
        if response.drag_started_by(PointerButton::Primary) {
            let origin = ui.input(|input| input.pointer.press_origin());
            if let Some(handle) = origin.and_then(|origin| Handle::near(map, self.path, board.spot(origin))) {
                (self.path, self.held) = (handle.path, roads::take_hold(map, handle, scope));
            }
        } else if let Some(handle) = under_pointer.filter(|_| response.secondary_clicked()) {
            roads::remove_point(map, handle, scope);
            self.before.take().inspect(|before| map_edit::remove_covered_slots(map, before));
        } else if response.clicked() && under_pointer.is_none_or(|handle| handle.path != self.path) {
            if map.paths.is_empty() {
                map_edit::add_path(map);
            }
            // A click on another road's point joins it, even off the grid.
            let joined = under_pointer.filter(|_| !map.paths[self.path].maze).map(|handle| handle.spot(map));
            roads::add_point(map, self.path, pointer, joined.unwrap_or(aim), scope);
            self.before.take().inspect(|before| map_edit::remove_covered_slots(map, before));
        }
        roads::move_points(map, &self.held, aim);
        if !response.dragged() && !std::mem::take(&mut self.held).is_empty() {
            self.before.take().inspect(|before| map_edit::remove_covered_slots(map, before));
        }
    }

    /// Paints every tile that it can, and gives the last refusal.
    fn brush(&mut self, ui: &Ui, board: &Board, map: &mut Map, pointer: Spot) -> Result<(), Unpainted> {
        let response = &board.response;
        let is_used = |button| {
            response.clicked_by(button)
                || (response.is_pointer_button_down_on() && ui.input(|input| input.pointer.button_down(button)))
        };
        let (paints, erases) = (is_used(PointerButton::Primary), is_used(PointerButton::Secondary));
        let from = std::mem::replace(&mut self.brush, (paints || erases).then_some(pointer)).unwrap_or(pointer);
        let mut done = Ok(());
        for tile in from.tiles_to(pointer).map(Spot::from).filter(|_| paints || erases) {
            match (self.tool, erases) {
                (Tool::Pins, _) => map_edit::pin(map, tile, paints),
                (Tool::Walls, _) => done = map_edit::wall(map, tile, paints).and(done),
                (Tool::Slots, false) => done = map_edit::paint_slot(map, tile).and(done),
                (Tool::Slots, true) => map_edit::remove_slots(map, tile),
                _ => map_edit::paint(map, tile, self.terrain.filter(|_| paints).unwrap_or(Terrain::Grass)),
            }
        }
        done
    }

    fn reroll(&mut self, ui: &Ui, board: &Board, editor: &mut Editor, pointer: Spot) {
        if board.response.drag_started_by(PointerButton::Primary) {
            self.brush = ui.input(|input| input.pointer.press_origin()).map(|origin| board.spot(origin));
        }
        let Some(corner) = self.brush else { return };
        let rect = board.square(tile_at(corner), 1.0).union(board.square(tile_at(pointer), 1.0));
        board.painter.rect(
            rect,
            2,
            Color32::from_white_alpha(40),
            Stroke::new(2.0, Color32::WHITE),
            egui::StrokeKind::Inside,
        );
        if !board.response.dragged() {
            (self.brush, self.rerolls) = (None, self.rerolls + 1);
            let tiles = Rules::new(tile_file::terrain(&editor.document.project));
            let (map, region) =
                (&mut editor.document.project.levels[editor.level].map, Region::between(corner, pointer));
            let reroll =
                |tiles| mapgen::reroll(map, region, &tiles, self.rerolls, &false.into()).map_err(|own| own.to_string());
            editor.notice = tiles.and_then(reroll).err().map(Notice::error);
        }
    }
}
