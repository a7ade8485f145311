//! Paths from the parts that are road: lines, waypoints, or an area.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::{Roles, tracing};
use crate::formats::drawing::{Form, Likeness, Part, Shape, exact, split_number};
use crate::formats::notes::{Notes, flags};
use crate::formats::words::{is_among, words};
use crate::model::{Cell, Path, Role, Spot, length_of, limits, unused_id};

/// A box that is more tiles long than this is a stretch of road, and no waypoint.
const LARGEST_WAYPOINT: u32 = 2;
/// A polygon that is wider than this on average, in tiles, goes round something.
const WIDEST_ROAD: f64 = 4.0;
/// A point within this many tiles of a cell's centre was put there on purpose.
const NEAR_A_CENTRE: f64 = 0.2;
/// A marker within this many tiles of a road's end stands on it, and within the next is beside it.
const AT_THE_END: f64 = 0.75;
const BESIDE_THE_END: f64 = 1.5;
const MOST_MARKERS: usize = 4_096;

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

/// Whether boxes cover a road, and do not mark its corners: one is long, or they are unnumbered and all touch.
fn is_paved(part: &Part) -> bool {
    let is_long = |shape: &Shape| shape.extent().iter().any(|&own| own > LARGEST_WAYPOINT);
    let is_a_slab = |shape: &Shape| covers_ground(shape) && shape.place_in_line().is_none() && shape.next.is_none();
    let touch = || {
        clusters(part.shapes.iter().flat_map(Shape::spread).map(Spot::tile).collect()).len() * 2 <= part.shapes.len()
    };
    part.shapes.iter().any(is_long) || (part.shapes.iter().all(is_a_slab) && touch())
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
    roles.with(role).for_each(|part| {
        painted.entry(part.likeness.layer).or_default().extend(roles.drawing.spots(part).map(Spot::tile))
    });
    let placed =
        roles.with(role).flat_map(|part| part.shapes.iter().map(|shape| (part.likeness.layer, shape.centre())));
    let painted =
        painted.into_iter().flat_map(|(layer, cells)| clusters(cells).into_iter().map(move |spot| (layer, spot)));
    placed.chain(painted).take(MOST_MARKERS).collect()
}

pub fn paths(roles: &Roles, notes: &mut Notes) -> Result<Vec<Path>, String> {
    let (parts, ends) =
        (Vec::from_iter(roles.with(Role::Road)), [Role::Spawn, Role::Base].map(|role| markers(roles, role)));
    let spots = ends.each_ref().map(|own| Vec::from_iter(own.iter().map(|marker| marker.1)));
    let mut paths = match ways(&parts).into_iter().min() {
        None => Vec::new(),
        Some(Way::Line) => lines(&parts, notes),
        Some(Way::Waypoints | Way::LonePoint) => waypoints(roles, &parts, &ends),
        Some(Way::Area) => {
            let cells = roles.cells(Role::Road, tracing::MOST_CELLS, "tiles of road")?;
            let cells = cells.into_iter().filter(|&cell| roles.drawing.ground.contains(cell.into())).collect();
            Vec::from_iter(tracing::trace(&cells, &spots, notes)?.into_iter().map(|points| Path::new("road", points)))
        }
    };
    if paths.is_empty() {
        return Err(format!(
            "it has no polyline, waypoints or painted tiles that are named as a road. {}",
            roles.advice("road").trim_end_matches('.')
        ));
    }
    if paths.len() > limits::PATHS {
        return Err(format!("it is past the limit of {} paths", limits::PATHS));
    }
    for at in 0..paths.len() {
        paths[at].id = unused_id(&paths[at].id.0, paths[..at].iter().map(|path| path.id.as_ref())).as_str().into();
        notes.warnings.extend(doubt_of_corner(&paths[at]));
        if roles.is_reversed {
            paths[at].points.reverse();
        }
        notes.warnings.extend(doubt_of_direction(&paths[at], &spots));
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
fn lines(parts: &[&Part], notes: &mut Notes) -> Vec<Path> {
    let mut all = Vec::from_iter(parts.iter().flat_map(|part| part.shapes.iter().map(|shape| (&part.likeness, shape))));
    all.sort_by_key(|(likeness, shape)| (likeness.is_hidden, shape.order));
    if all.iter().any(|own| own.0.form == Form::Polygon) {
        notes
            .warnings
            .push("A polygon is taken for a road through its points, which does not go back to the first.".to_owned());
    }
    let path = |(likeness, shape): (&Likeness, &Shape)| {
        let maze = likeness.form == Form::Maze;
        // A maze's point means the cell that it is in.
        let points = shape.points.iter().map(|&point| if maze { exact(point).tile().into() } else { exact(point) });
        Path { maze, ..Path::new(if shape.name.is_empty() { "road" } else { &shape.name }, points.collect()) }
    };
    all.into_iter().map(path).collect()
}

/// A layer is one road, unless names or properties tell several apart. Its points go by their links, or else by their
/// numbers, or else as they are in the file.
fn waypoints(roles: &Roles, parts: &[&Part], [spawns, bases]: &[Vec<(usize, Spot)>; 2]) -> Vec<Path> {
    let mut lanes = BTreeMap::<_, Vec<&Shape>>::new();
    for (part, shape) in parts.iter().flat_map(|part| part.shapes.iter().map(move |shape| (part, shape))) {
        let stem = split_number(&shape.name);
        let lane = if shape.lane.is_empty() && stem.1.is_some() { words(stem.0).join(" ") } else { shape.lane.clone() };
        lanes.entry((part.likeness.layer, lane)).or_default().push(shape);
    }
    let all = Vec::from_iter(lanes.values().flatten().copied());
    let mut roads =
        linked(&all).into_iter().map(|road| (parts[0].likeness.layer, String::new(), road)).collect::<Vec<_>>();
    if roads.is_empty() {
        roads.extend(lanes.into_iter().map(|((layer, lane), mut road)| {
            let is_numbered = road.iter().all(|shape| shape.place_in_line().is_some());
            let key = |shape: &Shape| shape.place_in_line().filter(|_| is_numbered).unwrap_or_default();
            road.sort_by(|a, b| key(a).total_cmp(&key(b)).then(a.order.cmp(&b.order)));
            (layer, lane, road)
        }));
        roads.sort_by_key(|own| own.2.iter().map(|shape| shape.order).min());
    }
    roads.truncate(limits::PATHS + 1);
    let mut paths = Vec::from_iter(roads.iter().map(|(layer, lane, road)| {
        let is_telling = |name: &&String| {
            words(name)
                .iter()
                .any(|word| !is_among(word.trim_end_matches('s'), "waypoint wp point node checkpoint path road"))
        };
        let name = [lane, &roles.drawing.layers[*layer].name].into_iter().filter(|_| roads.len() > 1).find(is_telling);
        Path::new(name.map_or("road", String::as_str), road.iter().map(|shape| shape.centre()).collect())
    }));
    // A spawn or a base on the waypoints' own layer is an end of each road there. One elsewhere may be only a picture
    // beside the road, so it counts if it is away from the only road.
    for (path, (layer, ..)) in paths.iter_mut().zip(&roads) {
        for markers in [bases, spawns] {
            let last = path.points[path.points.len() - 1];
            let is_away =
                |spot: Spot| roads.len() == 1 && path.points.iter().all(|point| point.distance(spot) > BESIDE_THE_END);
            let own =
                markers.iter().filter(|own| own.0 == *layer || (markers.len() == 1 && is_away(own.1))).map(|own| own.1);
            let nearest = own.min_by(|a, b| a.distance(last).total_cmp(&b.distance(last)));
            path.points.extend(nearest.filter(|own| own.distance(last) > AT_THE_END));
            path.points.reverse();
        }
    }
    paths.retain(|path| length_of(&path.points) > 0.0);
    paths
}

/// From each point that leads to another and that none leads to.
fn linked<'a>(shapes: &[&'a Shape]) -> Vec<Vec<&'a Shape>> {
    let by_key: HashMap<_, _> = shapes.iter().flat_map(|&shape| [(&shape.name, shape), (&shape.id, shape)]).collect();
    let next = |shape: &&'a Shape| by_key.get(shape.next.as_ref().filter(|key| !key.is_empty())?).copied();
    let reached: HashSet<_> = shapes.iter().filter_map(next).map(|shape| shape.order).collect();
    let mut firsts =
        Vec::from_iter(shapes.iter().filter(|shape| next(shape).is_some() && !reached.contains(&shape.order)));
    firsts.sort_by_key(|shape| shape.order);
    let road = |&first: &&'a Shape| {
        let mut seen = HashSet::new();
        std::iter::successors(Some(first), next).take_while(|shape| seen.insert(shape.order)).collect()
    };
    firsts.into_iter().take(limits::PATHS + 1).map(road).collect()
}

/// Some games start each line at the map's corner, so that its points are the map's, and drop that point.
fn doubt_of_corner(path: &Path) -> Option<String> {
    let is_anchor = path.points.len() > 2 && path.points[0].distance([-0.5, -0.5].into()) < NEAR_A_CENTRE;
    is_anchor.then(|| {
        format!("The first point of \"{}\" is the map's top left corner. If it is only an anchor that the game drops, delete it in the Map tab: it adds a leg to the road.", path.id)
    })
}

fn doubt_of_direction(path: &Path, [spawns, bases]: &[Vec<Spot>; 2]) -> Option<String> {
    let (first, last) = (*path.points.first()?, *path.points.last()?);
    let is_at = |markers: &[Spot], end: Spot| markers.iter().any(|own| own.distance(end) <= BESIDE_THE_END);
    let runs_back = (is_at(bases, first) || is_at(spawns, last)) && !is_at(spawns, first) && !is_at(bases, last);
    runs_back.then(|| {
        format!(
            "\"{}\" runs towards the spawn. If enemies walk it the other way, reverse the roads{}.",
            path.id,
            flags("--reverse-roads")
        )
    })
}
