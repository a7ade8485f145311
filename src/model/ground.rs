//! Where a tower may stand, on a map that does not leave that to its slots alone.

use super::{Cell, Map, Path, Spot, Terrain, limits};

/// In a maze, every tower fills one cell.
const CELL_FOOTPRINT: f64 = 0.5;

/// Reads on from "it would stand".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Obstacle {
    #[error("off the map")]
    Edge,
    #[error("between cells, but in a maze a tower fills one cell")]
    BetweenCells,
    #[error("in a wall")]
    Wall,
    #[error("on {}{}", if *.0 == Terrain::Tree { "a " } else { "" }, .0.name())]
    Terrain(Terrain),
    #[error("in a building")]
    Building,
    #[error("on the road")]
    Road,
    #[error("in another tower")]
    Tower,
}

/// All in a map that can be in a tower's way.
#[derive(Clone, Debug, Default)]
pub struct Ground {
    size: Cell,
    is_maze: bool,
    /// Row by row. Empty where a tower may stand at any point.
    obstacles: Vec<Option<Obstacle>>,
    roads: Vec<(Spot, Spot)>,
    half_road: f64,
}

impl Map {
    /// Whether towers go on any clear ground, and not on slots.
    pub fn is_open(&self) -> bool {
        self.free_placement || (self.slots.is_empty() && self.has_maze())
    }

    /// The spot that a click there means for a tower: its slot, its cell, or the point itself.
    pub fn site_near(&self, spot: Spot) -> Option<Spot> {
        const SLOT_REACH: f64 = 0.6;
        match (self.is_open(), self.has_maze()) {
            (false, _) => self.slots.iter().copied().find(|slot| slot.distance(spot) < SLOT_REACH),
            (true, true) => Some(spot.tile().into()).filter(|&cell| self.contains(cell)),
            (true, false) => Some(spot.rounded()).filter(|&spot| self.contains(spot)),
        }
    }
}

impl Ground {
    pub fn of(map: &Map) -> Self {
        let is_maze = map.has_maze();
        if !is_maze && !map.free_placement {
            return Self::default();
        }
        let [width, height] = [map.width, map.height].map(|side| side.min(limits::MAP_SIDE));
        let terrain = (0..height).flat_map(|row| (0..width).map(move |column| map.terrain_at(column, row)));
        // A slot is the designer's word that the scenery allows a tower there.
        let is_open = map.is_open();
        let mut ground = Self {
            size: (width as i32, height as i32),
            is_maze,
            obstacles: terrain.map(|own| (is_open && !own.is_buildable()).then_some(Obstacle::Terrain(own))).collect(),
            roads: map.fixed_paths().filter(|_| is_open).flat_map(Path::segments).collect(),
            half_road: map.road_width / 2.0,
        };
        let built = map.buildings.iter().filter(|_| is_open).flat_map(|building| building.tiles());
        let walls = map.walls.iter().map(|wall| (wall.tile(), Obstacle::Wall));
        for (cell, obstacle) in built.map(|cell| (cell, Obstacle::Building)).chain(walls) {
            if let Some(index) = ground.index(cell) {
                ground.obstacles[index] = Some(obstacle);
            }
        }
        ground
    }

    fn index(&self, (x, y): Cell) -> Option<usize> {
        ((0..self.size.0).contains(&x) && (0..self.size.1).contains(&y)).then(|| (y * self.size.0 + x) as usize)
    }

    /// Whether towers can stand at any point, and so must mind each other's footprints.
    pub fn is_free(&self) -> bool {
        !self.obstacles.is_empty() && !self.is_maze
    }

    /// What keeps a tower of this footprint from there, other towers aside.
    pub fn obstacle(&self, at: Spot, footprint: f64) -> Option<Obstacle> {
        if self.obstacles.is_empty() {
            return None;
        }
        if self.is_maze && !at.is_whole() {
            return Some(Obstacle::BetweenCells);
        }
        let radius = (if self.is_maze { CELL_FOOTPRINT } else { footprint } - Spot::ROUNDING).max(0.0);
        let [least, most] = [-radius, radius].map(|reach| Spot { x: at.x + reach, y: at.y + reach }.tile());
        let is_under = |&(x, y): &Cell| {
            let gap = |from: f64, to: i32| ((from - f64::from(to)).abs() - 0.5).max(0.0);
            Spot { x: gap(at.x, x), y: gap(at.y, y) }.distance(Spot::default()) <= radius
        };
        let mut cells = (least.1..=most.1).flat_map(|y| (least.0..=most.0).map(move |x| (x, y))).filter(is_under);
        let on_road = |&(from, to): &(Spot, Spot)| at.distance_to_segment(from, to) < radius + self.half_road;
        (cells.find_map(|cell| self.index(cell).map_or(Some(Obstacle::Edge), |index| self.obstacles[index])))
            .or_else(|| self.roads.iter().any(on_road).then_some(Obstacle::Road))
    }

    /// The same among `others`, each a spot and a footprint. One that stands just there is taken to be replaced.
    pub fn obstacle_among(
        &self,
        tower: (Spot, f64),
        mut others: impl Iterator<Item = (Spot, f64)>,
    ) -> Option<Obstacle> {
        let mut is_crowded = || self.is_free() && others.any(|other| other.0 != tower.0 && self.overlap(tower, other));
        self.obstacle(tower.0, tower.1).or_else(|| is_crowded().then_some(Obstacle::Tower))
    }

    /// Whether two towers, each a spot and a footprint, are too near each other.
    pub fn overlap(&self, one: (Spot, f64), other: (Spot, f64)) -> bool {
        self.is_free() && one.0.distance(other.0) < one.1 + other.1 - Spot::ROUNDING
    }
}
