//! A checked tile set, with every turn of every tile spelled out.

use std::collections::HashSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Face, Tile, TileSet};

pub const MOST_VARIANTS: usize = 512;
const MOST_CONSTRAINTS: usize = 64;
const MOST_SOLIDS: usize = 64;
const WIDEST_SPACING: u32 = 64;

/// One turn of one tile.
#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    /// `road`, or `road 1` when it is turned.
    pub name: String,
    pub tile: usize,
    pub turn: u8,
    pub weight: f64,
    /// By [`Face`].
    pub sockets: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    pub set: TileSet,
    pub variants: Vec<Variant>,
    /// By face and variant: the variants that may be on that side of it.
    pub partners: Vec<Vec<Vec<usize>>>,
    fits: FxHashMap<String, FxHashSet<String>>,
}

impl Rules {
    /// The error names the place in the tile set.
    pub fn new(set: &TileSet) -> Result<Self, String> {
        check_tiles(set)?;
        let mut rules =
            Self { set: set.clone(), variants: Vec::new(), partners: Vec::new(), fits: FxHashMap::default() };
        for (index, tile) in set.tiles.iter().enumerate() {
            let weight = tile.weight * if tile.broken { set.ruin.unwrap_or(0.0) } else { 1.0 };
            for turn in (0..tile.turns).filter(|_| weight > 0.0) {
                let mut sockets = tile.sockets.clone();
                sockets[..4].rotate_left(turn.into());
                let name = if turn == 0 { tile.name.clone() } else { format!("{} {turn}", tile.name) };
                rules.variants.push(Variant { name, tile: index, turn, weight, sockets });
            }
        }
        if rules.variants.is_empty() {
            return Err("tiles: none has a weight above 0".to_owned());
        }
        for [a, b] in &set.fits {
            rules.fits.entry(a.clone()).or_default().insert(b.clone());
            rules.fits.entry(b.clone()).or_default().insert(a.clone());
        }
        let partners_on =
            |face| rules.variants.iter().map(|own| rules.those(|other| rules.may_touch(own, face, other))).collect();
        rules.partners = rules.faces().iter().copied().map(partners_on).collect();
        rules.check_constraints()?;
        Ok(rules)
    }

    pub fn faces(&self) -> &'static [Face] {
        &Face::ALL[..if self.set.is_3d() { 6 } else { 4 }]
    }

    pub fn tile(&self, variant: usize) -> &Tile {
        &self.set.tiles[self.variants[variant].tile]
    }

    pub fn fit(&self, a: &str, b: &str) -> bool {
        self.fits.get(a).is_some_and(|partners| partners.contains(b))
    }

    fn may_touch(&self, own: &Variant, face: Face, other: &Variant) -> bool {
        let (near, far) = (&own.sockets[face as usize], &other.sockets[face.opposite() as usize]);
        let must_align = face >= Face::Up && near.ends_with('*') && far.ends_with('*');
        self.fit(near, far) && (!must_align || own.turn == other.turn)
    }

    pub fn those(&self, test: impl Fn(&Variant) -> bool) -> Vec<usize> {
        (0..self.variants.len()).filter(|&index| test(&self.variants[index])).collect()
    }

    pub fn named(&self, names: &[String]) -> Vec<usize> {
        self.those(|own| names.iter().any(|name| is_called(&self.set.tiles[own.tile], own.turn, name)))
    }

    /// The first socket that nothing can face, in words.
    pub fn orphan(&self) -> Option<String> {
        self.variants.iter().enumerate().find_map(|(index, own)| {
            let meets_border = |face: Face| {
                self.set.borders.get(&face).is_some_and(|outside| self.fit(&own.sockets[face as usize], outside))
            };
            let &face = self
                .faces()
                .iter()
                .find(|&&face| self.partners[face as usize][index].is_empty() && !meets_border(face))?;
            Some(format!(
                "socket \"{}\" on the {} face of tile \"{}\" has no partner",
                own.sockets[face as usize],
                face.name(),
                own.name
            ))
        })
    }

    fn check_constraints(&self) -> Result<(), String> {
        let set = &self.set;
        if set.counts.len() + set.spacing.len() > MOST_CONSTRAINTS {
            return Err(format!("counts and spacing: the limit is {MOST_CONSTRAINTS} in all"));
        }
        let pins = set.pins.iter().enumerate().map(|(at, own)| ("pins", at, &own.tiles));
        let counts = set.counts.iter().enumerate().map(|(at, own)| ("counts", at, &own.tiles));
        let spacing = set.spacing.iter().enumerate().map(|(at, own)| ("spacing", at, &own.tiles));
        for (list, at, names) in pins.chain(counts).chain(spacing) {
            let is_known =
                |name: &&String| set.tiles.iter().any(|tile| (0..tile.turns).any(|turn| is_called(tile, turn, name)));
            if let Some(name) = names.iter().find(|name| !is_known(name)) {
                return Err(format!("{list}[{at}].tiles names the unknown tile \"{name}\""));
            }
        }
        if let Some(at) = set.counts.iter().position(|own| own.max.is_some_and(|max| max < own.min)) {
            return Err(format!("counts[{at}].max is less than its min"));
        }
        if let Some(at) = set.spacing.iter().position(|own| own.distance > WIDEST_SPACING) {
            return Err(format!("spacing[{at}].distance may be at most {WIDEST_SPACING}"));
        }
        let sockets: HashSet<_> = set.tiles.iter().flat_map(|tile| &tile.sockets).collect();
        if let Some(name) = set.connected.iter().find(|name| !sockets.contains(name)) {
            return Err(format!("connected names the socket \"{name}\", which no tile has"));
        }
        within("patches", set.patches, 1.0, 1_000.0).and(within("ruin", set.ruin, 0.0, 1.0))
    }
}

fn is_called(tile: &Tile, turn: u8, name: &str) -> bool {
    name.strip_prefix(&tile.name)
        .is_some_and(|rest| rest.is_empty() || rest.strip_prefix(' ').is_some_and(|own| own.parse() == Ok(turn)))
}

fn within(field: &str, value: Option<f64>, least: f64, most: f64) -> Result<(), String> {
    let stray = value.filter(|value| !(least..=most).contains(value));
    stray.map_or(Ok(()), |value| Err(format!("{field} is {value}, but runs from {least} to {most}")))
}

fn check_tiles(set: &TileSet) -> Result<(), String> {
    let variants: usize = set.tiles.iter().map(|tile| usize::from(tile.turns.min(4))).sum();
    if variants > MOST_VARIANTS {
        return Err(format!("tiles: there are {variants} with their turns, but the limit is {MOST_VARIANTS}"));
    }
    let (faces, mut names) = (if set.is_3d() { 6 } else { 4 }, HashSet::new());
    for (at, tile) in set.tiles.iter().enumerate() {
        let field = |name: &str| format!("tile \"{}\": tiles[{at}].{name}", tile.name);
        let mut corners = tile.solids.iter().flat_map(|solid| solid.from.into_iter().zip(solid.to));
        let faults = [
            (tile.name.is_empty() || !names.insert(&tile.name), "name", "is empty or a duplicate".to_owned()),
            (
                tile.sockets.len() != faces,
                "sockets",
                format!("has {} entries, but every tile needs 4, or every tile 6", tile.sockets.len()),
            ),
            (![1, 2, 4].contains(&tile.turns), "turns", "must be 1, 2 or 4".to_owned()),
            (tile.solids.len() > MOST_SOLIDS, "solids", format!("has more than the limit of {MOST_SOLIDS}")),
            (
                corners.any(|(from, to)| from + 1e-4 > to || from < -1.0 || to > 2.0),
                "solids",
                "must each run up from `from` to `to`, within -1 to 2".to_owned(),
            ),
        ];
        if let Some((_, name, cause)) = faults.into_iter().find(|fault| fault.0) {
            return Err(format!("{} {cause}", field(name)));
        }
        within(&field("weight"), Some(tile.weight), 0.0, 1e9).and(within(&field("level"), tile.level, 0.0, 1.0))?;
    }
    Ok(())
}
