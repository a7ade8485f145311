//! Paints terrain, roads, slots, spawns and bases.

use std::collections::BTreeMap;

use egui::{Color32, Mesh, Pos2, Rect, Shape, Stroke, StrokeKind, Vec2, vec2};

use super::Board;
use crate::formats::colours;
use crate::gui::theme::rgb;
use crate::gui::widgets::art;
use crate::gui::widgets::glyph::OUTLINE;
use crate::model::{Building, Map, Path, Spot, Terrain, limits};

/// Tiles smaller than this, in points, are painted several at a time.
const FINEST_TILE: f32 = 4.0;
/// Tiles smaller than this get no trees or waves.
const DETAILED_TILE: f32 = 11.0;

impl Board {
    pub(super) fn ground(&self, map: &Map) {
        let clip = self.painter.clip_rect();
        let (least, most) = (self.spot(clip.min), self.spot(clip.max));
        let stride = (FINEST_TILE / self.tile).ceil().max(1.0) as usize;
        let visible = |least: f64, most: f64, tiles: u32| {
            (least as u32..((most + 1.5) as u32).min(tiles).min(limits::MAP_SIDE)).step_by(stride)
        };
        let (mut mesh, mut details) = (Mesh::default(), Vec::new());
        // One mesh for each image.
        let (ctx, art, mut pictured) = (self.painter.ctx(), art::of(self.painter.ctx()), BTreeMap::new());
        for row in visible(least.y, most.y, map.height) {
            for column in visible(least.x, most.x, map.width) {
                let (terrain, rect) =
                    (map.terrain_at(column, row), self.square(Spot { x: column.into(), y: row.into() }, 1.0));
                let shade = if (row + column) % 2 == 0 { 0.0 } else { 0.03 };
                let colour = rgb(colours::terrain(terrain)).lerp_to_gamma(Color32::BLACK, shade);
                let covered = Rect::from_min_size(rect.min, rect.size() * stride as f32);
                mesh.add_colored_rect(covered, colour);
                if let Some(texture) = art.terrain.at(terrain, column, row).and_then(|image| art.texture(ctx, image)) {
                    let mesh = pictured.entry(texture.id).or_insert_with(|| Mesh::with_texture(texture.id));
                    mesh.add_rect_with_uv(covered, art::WHOLE, Color32::WHITE);
                } else if self.tile >= DETAILED_TILE {
                    decorate(terrain, rect, column * 7 + row * 13, &mut details);
                }
            }
        }
        self.painter.add(mesh);
        self.painter.extend(pictured.into_values().map(Shape::mesh).chain(details));
        for (width, colour) in [(0.86, colours::ROAD_EDGE), (0.72, colours::ROAD)] {
            let width = width * map.road_width as f32 * self.tile;
            map.fixed_paths().for_each(|path| self.road(&path.points, width, rgb(colour)));
        }
        self.walls(map);
        let slots = if map.is_open() { &[][..] } else { &map.slots };
        for rect in slots.iter().map(|&slot| self.square(slot, 0.72)).filter(|rect| clip.intersects(*rect)) {
            let edge = Stroke::new(1.0, Color32::from_white_alpha(70));
            self.painter.rect(rect, self.tile * 0.14, Color32::from_white_alpha(26), edge, StrokeKind::Inside);
        }
        map.fixed_paths().for_each(|path| self.ends(path));
        map.buildings.iter().for_each(|building| self.building(building));
    }

    /// Leaning north, so that its storeys show.
    pub fn building(&self, building: &Building) {
        let rise = vec2(0.0, -0.13 * self.tile);
        for (centre, storeys) in building.blocks() {
            let (foot, storeys) = (self.square(centre, Building::BLOCK as f32), storeys as f32);
            let top = foot.translate(rise * storeys);
            self.painter.rect_filled(top.union(foot), 0, rgb(0x7c7466));
            let roof = rgb(if building.is_base { 0x6f8fbf } else { 0xa8604c })
                .lerp_to_gamma(Color32::WHITE, (storeys - 1.0) * 0.14);
            self.painter.rect(top, 0, roof, Stroke::new(0.5, Color32::from_black_alpha(50)), StrokeKind::Inside);
        }
    }

    pub(super) fn road(&self, points: &[Spot], width: f32, colour: Color32) {
        for leg in points.windows(2) {
            self.painter.line_segment([self.screen(leg[0]), self.screen(leg[1])], Stroke::new(width, colour));
        }
        for &point in points {
            self.painter.circle_filled(self.screen(point), width / 2.0, colour);
        }
    }

    /// An arrow where enemies enter, a ring at each point that a maze's route must pass, and a keep where they leak.
    pub(super) fn ends(&self, path: &Path) {
        let (Some((from, next)), Some(&last)) = (path.segments().next(), path.points.last()) else { return };
        let (spawn, ahead) = (self.screen(from), (self.screen(next) - self.screen(from)).normalized() * self.tile);
        self.painter.circle(spawn, self.tile * 0.42, rgb(0x5b2b38), Stroke::new(1.0, OUTLINE));
        let arrow = vec![
            spawn + ahead * 0.26,
            spawn - ahead * 0.14 - ahead.rot90() * 0.2,
            spawn - ahead * 0.14 + ahead.rot90() * 0.2,
        ];
        self.painter.add(Shape::convex_polygon(arrow, rgb(0xffd9d2), Stroke::NONE));

        for &stop in path.points[1..path.points.len() - 1].iter().filter(|_| path.maze) {
            self.painter.circle(self.screen(stop), self.tile * 0.26, rgb(0xffd9d2), Stroke::new(2.0, rgb(0x5b2b38)));
        }

        let keep = self.square(last, 0.86);
        let part = |left, top, right, bottom| {
            Rect::from_min_max(keep.lerp_inside(vec2(left, top)), keep.lerp_inside(vec2(right, bottom)))
        };
        let walls = [
            part(0.0, 0.3, 1.0, 1.0),
            part(0.0, 0.05, 0.24, 0.4),
            part(0.38, 0.05, 0.62, 0.4),
            part(0.76, 0.05, 1.0, 0.4),
        ];
        for (margin, colour) in [(1.0, OUTLINE), (0.0, rgb(0xe8edf5))] {
            self.painter.extend(walls.map(|wall| Shape::rect_filled(wall.expand(margin), 1, colour)));
        }
        self.painter.rect_filled(part(0.36, 0.58, 0.64, 1.0), 2, rgb(0x35507e));
    }
}

/// `variety` shifts things a little from tile to tile.
fn decorate(terrain: Terrain, rect: Rect, variety: u32, shapes: &mut Vec<Shape>) {
    let side = rect.width();
    let centre = rect.center() + vec2((variety % 5) as f32 - 2.0, (variety % 3) as f32 - 1.0) * side * 0.04;
    let mut blob = |at: Pos2, radius: f32, body: u32, light: u32| {
        shapes.push(Shape::circle_filled(at, side * radius, rgb(body)));
        shapes.push(Shape::circle_filled(at - Vec2::splat(side * radius * 0.25), side * radius * 0.6, rgb(light)));
    };
    match terrain {
        Terrain::Tree => blob(centre, 0.3, 0x35663b, 0x4a8249),
        Terrain::Forest => blob(centre, 0.46, 0x27522f, 0x33633a),
        Terrain::Rock => blob(centre, 0.34, 0x5f6468, 0x9aa0a4),
        Terrain::Sea if variety.is_multiple_of(3) => {
            let ripple = [centre - vec2(side * 0.2, 0.0), centre + vec2(side * 0.2, 0.0)];
            shapes.push(Shape::line_segment(ripple, Stroke::new(1.0, Color32::from_white_alpha(60))));
        }
        _ => {}
    }
}
