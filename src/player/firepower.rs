//! A rough sum of what a maze's guns can do, by which a player tells whether a wall is worth its gold and its towers.
//!
//! Each tower counts for its price, times the cells of route within the usual range. Gold in hand counts as the guns
//! that it would buy, in the best places that are left.

use super::{Run, Stage};
use crate::model::Cell;
use crate::sim::{Placed, TowerKind};

/// It counts on the income of this many more waves.
const WAVES_AHEAD: f64 = 1.0;
/// Range past this many tiles makes no further difference to where a gun should stand.
const LONGEST_RANGE: f64 = 6.0;

/// The tower that walls are made of, against the best gun for its price. Prices are in coins.
#[derive(Clone, Copy)]
pub struct Prices {
    pub wall: f64,
    pub gun: f64,
    /// What a coin of wall does as a gun, from 0 to 1.
    pub wall_use: f64,
}

impl Prices {
    pub fn of(stage: &Stage, wall: TowerKind) -> Self {
        let (arena, survey) = (&stage.arena, stage.survey());
        let price = |kind: TowerKind| arena[kind].cost.coins().max(0.001);
        let value = |kind: TowerKind| {
            stage.pool.iter().map(|&enemy| survey.bite(kind, enemy)).sum::<f64>() * arena[kind].range.tiles()
                / price(kind)
        };
        let bases = arena.tower_pool().filter(|&kind| arena[kind].upgrades_from.is_none());
        let best = bases.max_by(|&a, &b| value(a).total_cmp(&value(b))).unwrap_or(wall);
        Self { wall: price(wall), gun: price(best), wall_use: value(wall) / value(best).max(1e-9) }
    }
}

pub struct Firepower {
    prices: Prices,
    size: Cell,
    /// The cells within range of `(0, 0)`, and how many of them a straight road beside it has.
    disc: Vec<Cell>,
    beside_a_road: f64,
    /// Each with its price.
    guns: Vec<(Cell, f64)>,
    walls: Vec<Cell>,
    gold: f64,
    room: usize,
}

impl Firepower {
    pub fn new(stage: &Stage, run: &Run, wall: TowerKind, prices: Prices) -> Self {
        let (world, map) = (&run.world, &stage.level.map);
        let range = stage.usual_range().tiles().clamp(1.0, LONGEST_RANGE);
        let side = -(range as i32)..=range as i32;
        let square = side.clone().flat_map(|x| side.clone().map(move |y| (x, y)));
        let disc = Vec::from_iter(square.filter(|&(x, y)| f64::from(x * x + y * y) <= range * range));
        let (walls, guns): (Vec<Placed>, Vec<Placed>) = world.towers().iter().partition(|tower| tower.kind == wall);
        let price = |tower: &Placed| stage.arena.price_with_bases(tower.kind).coins();
        Self {
            prices,
            size: (map.width as i32, map.height as i32),
            beside_a_road: disc.iter().filter(|cell| cell.1 == 1).count() as f64,
            disc,
            guns: guns.iter().map(|tower| (tower.at.cell(), price(tower))).collect(),
            walls: walls.iter().map(|tower| tower.at.cell()).collect(),
            gold: world.gold().coins() + WAVES_AHEAD * run.last_income.coins(),
            room: stage.level.tower_limit().saturating_sub(world.towers().len()),
        }
    }

    /// With these `new` walls, and routes over the cells `walked`. `None` if the walls cannot be had.
    pub fn with(&self, new: &[Cell], walked: impl Iterator<Item = Cell>) -> Option<f64> {
        let Prices { wall, gun, wall_use } = self.prices;
        let gold = Some(self.gold - wall * new.len() as f64).filter(|&gold| gold >= 0.0)?;
        let room = self.room.checked_sub(new.len())?;
        let (width, height) = self.size;
        let index =
            |(x, y): Cell| ((0..width).contains(&x) && (0..height).contains(&y)).then(|| (y * width + x) as usize);
        let mut passes = vec![0_u16; (width * height) as usize];
        walked.filter_map(index).for_each(|cell| passes[cell] += 1);
        let cover = |(x, y): Cell| {
            let cells = self.disc.iter().filter_map(|own| index((x + own.0, y + own.1)));
            cells.map(|cell| f64::from(passes[cell])).sum::<f64>()
        };

        let walls = Vec::from_iter(self.walls.iter().chain(new).map(|&cell| cover(cell)));
        let standing = self.guns.iter().map(|&(cell, price)| price * cover(cell)).sum::<f64>()
            + wall * wall_use * walls.iter().sum::<f64>();
        // A gun can take a wall's place, or stand beside the route.
        let wanted = gold / gun;
        let mut gains = Vec::from_iter(walls.iter().map(|cover| (gun - wall * wall_use).max(0.0) * cover));
        gains.extend(std::iter::repeat_n(gun * self.beside_a_road, room.min(wanted.ceil() as usize)));
        gains.sort_by(|a, b| b.total_cmp(a));
        Some(
            standing
                + gains
                    .iter()
                    .zip(0..)
                    .map(|(gain, before)| gain * (wanted - f64::from(before)).clamp(0.0, 1.0))
                    .sum::<f64>(),
        )
    }
}
