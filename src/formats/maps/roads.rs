//! Paths from the parts that are road: lines, waypoints, or an area.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{Roles, tracing, waypoints};
use crate::formats::drawing::{Form, Likeness, Part, Shape, exact};
use crate::formats::notes::{Notes, flags};
use crate::model::{Cell, Path, Role, Spot, limits, unused_id};

/// A box that is more tiles long than this is a stretch of road, and no waypoint.
const LARGEST_WAYPOINT: u32 = 2;
/// A polygon that is wider than this on average, in tiles, goes round something.
const WIDEST_ROAD: f64 = 4.0;
/// A point within this many tiles of a cell's centre was put there on purpose.
const NEAR_A_CENTRE: f64 = 0.2;
/// A marker within this many tiles of a road's end is beside it.
pub const BESIDE_THE_END: f64 = 1.5;
const MOST_MARKERS: usize = 4_096;

/// The spawns and the bases, each with its layer.
pub type Markers = [Vec<(usize, Spot)>; 2];

/// Where a map shows its road in several ways, the first of these is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Way {
    Line,
    Waypoints,
    Area,
    /// It is a road only together with a spawn and a base.
    LonePoint,
}

/// How each of these parts would show a road.
pub fn ways(parts: &[&Part]) -> Vec<Way> {
    let mut ways = Vec::from_iter(parts.iter().map(|part| match part.likeness.form {
        Form::Line | Form::Maze => Way::Line,
        Form::Polygon if part.shapes.iter().all(is_an_outline) => Way::Line,
        Form::Box | Form::Picture if !is_paved(part) => Way::Waypoints,
        _ => Way::Area,
    }));
    let paved: HashSet<_> =
        parts.iter().zip(&ways).filter(|own| *own.1 == Way::Area).map(|own| own.0.likeness.layer).collect();
    let mut waypoints = Vec::new();
    for (at, part) in parts.iter().enumerate() {
        match ways[at] {
            Way::Waypoints if paved.contains(&part.likeness.layer) && part.shapes.iter().all(covers_ground) => {
                ways[at] = Way::Area
            }
            Way::Waypoints => waypoints.extend(part.shapes.iter().map(|_| at)),
            _ => {}
        }
    }
    if let [only] = waypoints[..] {
        ways[only] = Way::LonePoint;
    }
    ways
}

/// Of a box.
fn covers_ground(shape: &Shape) -> bool {
    shape.points[0].distance(shape.points[2]) > 1.0
}

/// Whether a polygon's points are a road's corners, and not its kerbs.
fn is_an_outline(shape: &Shape) -> bool {
    let area = shape.edges().map(|(a, b)| a.x * b.y - b.x * a.y).sum::<f64>().abs() / 2.0;
    let length = shape.edges().map(|(a, b)| a.distance(b)).sum::<f64>();
    2.0 * area > WIDEST_ROAD * length || shape.points.iter().all(|own| own.distance(own.tile().into()) < NEAR_A_CENTRE)
}

/// Whether boxes cover a road, and do not mark its corners: one is long, or several are unnumbered and touch.
fn is_paved(part: &Part) -> bool {
    let is_long = |shape: &Shape| shape.extent().iter().any(|&own| own > LARGEST_WAYPOINT);
    let is_a_slab =
        |shape: &Shape| covers_ground(shape) && shape.place_in_line().is_none() && shape.ties.links.is_empty();
    let touch = || {
        clusters(part.shapes.iter().flat_map(Shape::spread).map(Spot::tile).collect()).len() * 2 <= part.shapes.len()
    };
    part.shapes.iter().any(is_long) || (part.shapes.len() > 2 && part.shapes.iter().all(is_a_slab) && touch())
}

/// The centre of each group of cells that touch.
fn clusters(mut cells: BTreeSet<Cell>) -> Vec<Spot> {
    let mut centres = Vec::new();
    while let Some(first) = cells.pop_first() {
        let (mut found, mut done) = (vec![first], 0);
        while let Some(&(x, y)) = found.get(done) {
            let around = tracing::SIDES.map(|(dx, dy)| (x.saturating_add(dx), y.saturating_add(dy)));
            found.extend(around.into_iter().filter(|cell| cells.remove(cell)));
            done += 1;
        }
        centres.push(Shape { points: found.into_iter().map(Spot::from).collect(), ..Shape::default() }.centre());
    }
    centres
}

/// Each with its layer.
fn markers(roles: &Roles, role: Role) -> Vec<(usize, Spot)> {
    let mut painted = BTreeMap::<_, BTreeSet<_>>::new();
    roles.with(role).for_each(|part| painted.entry(part.likeness.layer).or_default().extend(&part.cells));
    let placed =
        roles.with(role).flat_map(|part| part.shapes.iter().map(|shape| (part.likeness.layer, shape.centre())));
    let painted = painted.into_iter().flat_map(|(layer, cells)| {
        clusters(cells).into_iter().map(move |centre| (layer, roles.drawing.layers[layer].place(centre)))
    });
    placed.chain(painted).take(MOST_MARKERS).collect()
}

/// There are none if nothing is a road.
pub fn paths(roles: &Roles, notes: &mut Notes) -> Result<Vec<Path>, String> {
    let (parts, ends) =
        (Vec::from_iter(roles.with(Role::Road)), [Role::Spawn, Role::Base].map(|role| markers(roles, role)));
    let spots = ends.each_ref().map(|own| Vec::from_iter(own.iter().map(|marker| marker.1)));
    let mut paths = match ways(&parts).into_iter().min() {
        None => Vec::new(),
        Some(Way::Line) => lines(roles, &parts, notes),
        Some(Way::Waypoints | Way::LonePoint) => waypoints::paths(roles, &ends, &mut notes.warnings),
        Some(Way::Area) => {
            let cells = roles.cells(Role::Road, tracing::MOST_CELLS, "tiles of road")?;
            let cells = cells.into_iter().filter(|&cell| roles.drawing.ground.contains(cell.into())).collect();
            let ways = tracing::trace(&cells, &spots, roles.choices.reversed, &mut notes.warnings)?;
            Vec::from_iter(ways.into_iter().map(|points| Path::new("road", points)))
        }
    };
    if paths.len() > limits::PATHS {
        return Err(format!("it is past the limit of {} paths", limits::PATHS));
    }
    for at in 0..paths.len() {
        paths[at].id = unused_id(&paths[at].id.0, paths[..at].iter().map(|path| path.id.as_ref())).as_str().into();
        notes.warnings.extend(doubt_of_corner(&paths[at]));
        if roles.choices.reversed {
            paths[at].points.reverse();
        }
        notes.warnings.extend(doubt_of_direction(&paths[at], &spots, roles.choices.reversed));
    }
    notes.facts.extend(
        parts
            .iter()
            .any(|part| !part.is_a_line())
            .then(|| format!("Made the paths from {}.", roles.names(parts.iter().copied()))),
    );
    Ok(paths)
}

/// Hidden ones come last, since the first path is the one that groups take by default.
fn lines(roles: &Roles, parts: &[&Part], notes: &mut Notes) -> Vec<Path> {
    let mut all = Vec::from_iter(parts.iter().flat_map(|part| part.shapes.iter().map(|shape| (&part.likeness, shape))));
    all.sort_by_key(|(likeness, shape)| (likeness.is_hidden, shape.order));
    let polygons = Vec::from_iter(parts.iter().copied().filter(|part| part.likeness.form == Form::Polygon));
    notes.warnings.extend((!polygons.is_empty()).then(|| {
        let names = roles.names(polygons.into_iter());
        format!("A polygon of {names} is taken for a road through its points, which does not go back to the first.")
    }));
    let path = |(likeness, shape): (&Likeness, &Shape)| {
        let maze = likeness.form == Form::Maze;
        // A maze's point means the cell that it is in.
        let points = shape.points.iter().map(|&point| if maze { exact(point).tile().into() } else { exact(point) });
        Path { maze, ..Path::new(if shape.name.is_empty() { "road" } else { &shape.name }, points.collect()) }
    };
    all.into_iter().map(path).collect()
}

/// Some games start each line at the map's corner, so that its points are the map's, and drop that point.
fn doubt_of_corner(path: &Path) -> Option<String> {
    let is_anchor = path.points.len() > 2 && path.points[0].distance([-0.5, -0.5].into()) < NEAR_A_CENTRE;
    is_anchor.then(|| {
        format!("The first point of \"{}\" is the map's top left corner. If it is only an anchor that the game drops, delete it in the Map tab: it adds a leg to the road.", path.id)
    })
}

fn doubt_of_direction(path: &Path, [spawns, bases]: &[Vec<Spot>; 2], is_reversed: bool) -> Option<String> {
    let (first, last) = (*path.points.first()?, *path.points.last()?);
    let is_at = |markers: &[Spot], end: Spot| markers.iter().any(|own| own.distance(end) <= BESIDE_THE_END);
    let runs_back = (is_at(bases, first) || is_at(spawns, last)) && !is_at(spawns, first) && !is_at(bases, last);
    let (remedy, flag) =
        if is_reversed { ("stop reversing the roads", "--afresh") } else { ("reverse the roads", "--reverse-roads") };
    runs_back.then(|| {
        format!("\"{}\" runs towards the spawn. If enemies walk it the other way, {remedy}{}.", path.id, flags(flag))
    })
}
