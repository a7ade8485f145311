//! Paints walls, and the routes through a maze.

use egui::{Color32, Shape, Stroke, StrokeKind, vec2};

use super::Board;
use crate::formats::colours;
use crate::gui::theme::rgb;
use crate::model::{Map, Spot};
use crate::sim::Routes;

/// Tiles between two arrows on a route, and the least points to a tile at which they are drawn.
const ARROW_PITCH: usize = 2;
const ARROWED_TILE: f32 = 9.0;

impl Board {
    /// A wall on scenery only shades it.
    pub(super) fn walls(&self, map: &Map) {
        let clip = self.painter.clip_rect();
        for (wall, rect) in
            map.walls.iter().map(|&wall| (wall, self.square(wall, 1.0))).filter(|own| clip.intersects(own.1))
        {
            if map.terrain_under(wall).is_buildable() {
                let stone = rgb(colours::WALL);
                self.painter.rect_filled(rect, 0, stone.lerp_to_gamma(Color32::BLACK, 0.35));
                let top = rect.shrink(self.tile * 0.03).with_max_y(rect.bottom() - self.tile * 0.17);
                self.painter.rect_filled(top, self.tile * 0.06, stone.lerp_to_gamma(Color32::WHITE, 0.08));
            } else {
                let edge = Stroke::new(1.0, Color32::from_black_alpha(50));
                self.painter.rect(rect, 0, Color32::from_black_alpha(25), edge, StrokeKind::Inside);
            }
        }
    }

    /// Those of the maze paths, as trodden ground.
    pub(super) fn routes(&self, map: &Map, routes: &Routes) {
        routes.maze_paths().for_each(|path| self.trail(&routes.corners(path)));
        map.paths.iter().filter(|path| path.maze).for_each(|path| self.ends(path));
    }

    /// The same from [`Map::walks`].
    pub fn walks(&self, map: &Map, walks: &[Option<Vec<Spot>>]) {
        map.paths.iter().zip(walks).filter(|own| own.0.maze).flat_map(|own| own.1).for_each(|walk| self.trail(walk));
        map.paths.iter().filter(|path| path.maze).for_each(|path| self.ends(path));
    }

    fn trail(&self, corners: &[Spot]) {
        self.road(corners, 0.46 * self.tile, rgb(colours::ROAD_EDGE));
        self.road(corners, 0.36 * self.tile, rgb(colours::ROAD));
        let steps = corners.windows(2).filter(|_| self.tile >= ARROWED_TILE).flat_map(|leg| {
            let (from, to, tiles) =
                (self.screen(leg[0]), self.screen(leg[1]), leg[0].distance(leg[1]).round() as usize);
            (0..tiles).map(move |step| (from.lerp(to, (step as f32 + 0.5) / tiles as f32), (to - from).normalized()))
        });
        for (at, ahead) in steps.skip(1).step_by(ARROW_PITCH) {
            let (tip, wing) = (ahead * self.tile * 0.05, ahead.rot90() * self.tile * 0.09);
            self.painter.add(Shape::line(
                vec![at - tip - wing, at + tip, at - tip + wing],
                Stroke::new(1.5, rgb(colours::ROAD_EDGE)),
            ));
        }
    }

    /// A route that a click would bring about.
    pub fn coming_route(&self, corners: &[Spot]) {
        let points = Vec::from_iter(corners.iter().map(|&corner| self.screen(corner)));
        let dash = (self.tile * 0.22).max(3.0);
        for (offset, colour) in [(1.0, Color32::from_black_alpha(120)), (0.0, Color32::WHITE)] {
            let points = Vec::from_iter(points.iter().map(|&point| point + vec2(offset, offset)));
            self.painter.extend(Shape::dashed_line(&points, Stroke::new(2.5, colour), dash, dash * 0.7));
        }
    }
}
