//! Roads through points: by the links between them, or else by their numbers, or else as they are in the file.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::roads::{BESIDE_THE_END, Markers};
use super::{Roles, clues};
use crate::formats::drawing::{BACKWARD, Link, ONWARD, Shape, split_number};
use crate::formats::notes::quoted;
use crate::formats::words::{is_among, words};
use crate::model::{Path, Role, Spot, length_of, limits};

/// A marker within this many tiles of a road's end stands on it.
const AT_THE_END: f64 = 0.75;

/// A waypoint, or a spawn or a base that may be linked to one.
#[derive(Clone, Copy)]
struct Stop<'a> {
    layer: usize,
    shape: &'a Shape,
}

struct Road<'a> {
    lane: String,
    stops: Vec<Stop<'a>>,
}

/// What a link says of the point at its other end.
#[derive(Clone, Copy, PartialEq)]
enum Sense {
    Next,
    Previous,
    /// It is one of a list that is the whole road.
    Listed,
    Unknown,
}

/// Godot renames a node whose name has one of these characters, and in the same way.
pub fn node_name(name: &str) -> String {
    name.replace(['.', ':', '@', '/', '"', '%'], "_")
}

pub fn paths(roles: &Roles, [spawns, bases]: &Markers, warnings: &mut Vec<String>) -> Vec<Path> {
    let stops = |role| {
        let parts = roles.with(role);
        parts.flat_map(|part| part.shapes.iter().map(|shape| Stop { layer: part.likeness.layer, shape }))
    };
    let mut points = Vec::from_iter(stops(Role::Road));
    points.sort_by_key(|stop| stop.shape.order);
    let mut roads = linked(&points, stops(Role::Spawn).chain(stops(Role::Base)), warnings);
    if roads.is_empty() {
        roads = series(roles, &points, warnings);
    }
    let (mut paths, mut walked) = (Vec::new(), HashSet::new());
    for Road { lane, stops } in &roads {
        let (layer, mut points) = (stops[0].layer, Vec::from_iter(stops.iter().map(|stop| stop.shape.centre())));
        // A spawn or a base on the waypoints' own layer is an end of each road there. One elsewhere may be only a
        // picture beside the road, so it counts if it is away from the only road.
        for markers in [bases, spawns] {
            let last = points[points.len() - 1];
            let is_away = |spot: Spot| roads.len() == 1 && points.iter().all(|own| own.distance(spot) > BESIDE_THE_END);
            let own = markers.iter().filter(|own| own.0 == layer || (markers.len() == 1 && is_away(own.1)));
            let nearest = own.map(|own| own.1).min_by(|a, b| a.distance(last).total_cmp(&b.distance(last)));
            points.extend(nearest.filter(|own| own.distance(last) > AT_THE_END));
            points.reverse();
        }
        if length_of(&points) > 0.0 {
            let name = [lane, &roles.drawing.layers[layer].name].into_iter().find(|own| roads.len() > 1 && tells(own));
            paths.push(Path::new(&node_name(name.map_or("road", String::as_str)), points));
            walked.extend(stops.iter().map(|stop| stop.shape.order));
        }
    }
    points.retain(|stop| !walked.contains(&stop.shape.order));
    warnings.extend(points.first().map(|first| {
        let (layer, names) = (&roles.drawing.layers[first.layer].name, quoted(points.iter().map(Stop::title)));
        format!("Left out waypoints that no road goes through, the first of them on \"{layer}\": {names}.")
    }));
    paths
}

/// Whether a name tells one road from another.
fn tells(name: &str) -> bool {
    words(name).iter().any(|word| !is_among(word.trim_end_matches('s'), "waypoint wp point node checkpoint path road"))
}

impl Stop<'_> {
    fn title(&self) -> String {
        format!("{} at {}", if self.shape.name.is_empty() { "point" } else { &self.shape.name }, self.shape.centre())
    }

    fn sense(&self, link: &Link) -> Sense {
        let has = |list| words(&link.property).iter().any(|word| is_among(word, list));
        let is_a_list = || self.shape.ties.links.iter().filter(|own| own.property == link.property).nth(1).is_some();
        match () {
            () if has(ONWARD) => Sense::Next,
            () if has(BACKWARD) => Sense::Previous,
            () if clues::names_a_road(&link.property) && is_a_list() => Sense::Listed,
            () => Sense::Unknown,
        }
    }
}

/// The roads that lists of points give, or else every way along the links. Links under a name that we do not know
/// count only where nothing else gives an order.
fn linked<'a>(points: &[Stop<'a>], ends: impl Iterator<Item = Stop<'a>>, warnings: &mut Vec<String>) -> Vec<Road<'a>> {
    let all = Vec::from_iter(points.iter().copied().chain(ends));
    let index = |key: fn(&Shape) -> &String| -> HashMap<_, _> {
        all.iter().enumerate().map(|(at, stop)| (key(stop.shape), at)).collect()
    };
    let (by_id, by_name) = (index(|shape| &shape.id), index(|shape| &shape.name));
    let (mut links, mut broken) = (Vec::new(), Vec::new());
    for (from, stop) in all.iter().enumerate() {
        for link in &stop.shape.ties.links {
            let sense = stop.sense(link);
            match by_name.get(&link.to).filter(|_| !link.is_reference).or(by_id.get(&link.to)) {
                Some(&to) => links.push((from, to, sense, &link.property)),
                None if sense == Sense::Unknown || link.to == "0" => {}
                None => broken.push(format!("{} of {}", link.property, stop.title())),
            }
        }
    }
    warnings.extend((!broken.is_empty()).then(|| format!("Left out links to no waypoint: {}.", quoted(broken))));

    let road = |way: Vec<usize>| Road { lane: String::new(), stops: way.into_iter().map(|at| all[at]).collect() };
    let listed = Vec::from_iter(links.iter().filter(|link| link.2 == Sense::Listed));
    if !listed.is_empty() {
        let lists = listed.chunk_by(|a, b| (a.0, a.3) == (b.0, b.3)).take(limits::PATHS + 1);
        return lists.map(|list| road([list[0].0].into_iter().chain(list.iter().map(|own| own.1)).collect())).collect();
    }
    let has_numbers = points.iter().any(|stop| stop.shape.ties.number.is_some());
    let found = [Sense::Next, Sense::Previous, Sense::Unknown].into_iter().find_map(|sense| {
        let joins_waypoints = |link: &&(usize, usize, Sense, _)| link.2 == sense && link.0.max(link.1) < points.len();
        links.iter().find(joins_waypoints).filter(|_| sense != Sense::Unknown || !has_numbers)
    });
    let Some(&(_, _, sense, property)) = found else { return Vec::new() };
    warnings.extend((sense == Sense::Unknown).then(|| {
        format!("The property \"{property}\" is taken to lead to the next waypoint. If it does, call it \"next\".")
    }));
    let mut onward = vec![Vec::new(); all.len()];
    for &(from, to, ..) in links.iter().filter(|link| link.2 == sense && link.0 != link.1) {
        let (from, to) = if sense == Sense::Previous { (to, from) } else { (from, to) };
        onward[from].push(to);
    }
    let reached: HashSet<_> = onward.iter().flatten().collect();
    let leading = || (0..all.len()).filter(|&at| !onward[at].is_empty());
    let mut firsts = Vec::from_iter(leading().filter(|at| !reached.contains(at)));
    if let Some(first) = leading().next().filter(|_| firsts.is_empty()) {
        let title = all[first].title();
        warnings
            .push(format!("The waypoints' links go round in a ring, so the road is taken to start with \"{title}\"."));
        firsts.push(first);
    }
    walks(&onward, firsts).into_iter().map(road).collect()
}

/// From each of `firsts`, down each fork, until it ends or would meet itself.
fn walks(onward: &[Vec<usize>], firsts: Vec<usize>) -> Vec<Vec<usize>> {
    let (mut walks, mut way, mut is_on_it) = (Vec::new(), Vec::new(), vec![false; onward.len()]);
    let mut waiting = Vec::from_iter(firsts.into_iter().rev().map(|first| (0, first)));
    while let Some((depth, at)) = waiting.pop().filter(|_| walks.len() <= limits::PATHS) {
        way.drain(depth..).for_each(|left: usize| is_on_it[left] = false);
        way.push(at);
        is_on_it[at] = true;
        let before = waiting.len();
        waiting.extend(onward[at].iter().rev().filter(|&&next| !is_on_it[next]).map(|&next| (depth + 1, next)));
        walks.extend((waiting.len() == before).then(|| way.clone()));
    }
    walks
}

/// A layer is one road, unless names or properties tell several apart.
fn series<'a>(roles: &Roles, points: &[Stop<'a>], warnings: &mut Vec<String>) -> Vec<Road<'a>> {
    let stem = |stop: &Stop| (stop.layer, words(split_number(&stop.shape.name).0).join(" "));
    let numbered: HashSet<_> =
        points.iter().filter(|stop| split_number(&stop.shape.name).1.is_some()).map(stem).collect();
    let mut lanes = BTreeMap::<_, Vec<Stop>>::new();
    for stop in points {
        let lane = &stop.shape.ties.lane;
        let named = Some(stem(stop)).filter(|stem| lane.is_empty() && numbered.contains(stem));
        lanes.entry(named.unwrap_or((stop.layer, lane.clone()))).or_default().push(*stop);
    }
    let mut roads = Vec::from_iter(lanes.into_iter().map(|((_, lane), stops)| Road { lane, stops }));
    roads.sort_by_key(|road| road.stops[0].shape.order);
    roads.truncate(limits::PATHS + 1);
    for road in &mut roads {
        let layer = &roles.drawing.layers[road.stops[0].layer].name;
        warnings.extend(sort(&mut road.stops).map(|doubt| format!("Of the waypoints on \"{layer}\", {doubt}.")));
    }
    roads
}

/// By their numbers. Gives what is in doubt.
fn sort(stops: &mut Vec<Stop>) -> Option<String> {
    let numbers = |of: &dyn Fn(&Shape) -> Option<f64>| Vec::from_iter(stops.iter().map(|stop| of(stop.shape)));
    let given = [numbers(&|shape| shape.ties.number), numbers(&|shape| split_number(&shape.name).1)];
    let (numbers, mut doubt) = match given.into_iter().find(|own| own.iter().any(Option::is_some)) {
        Some(numbers) => (numbers, None),
        None => {
            let Some((name, numbers)) = counting_property(stops) else {
                let doubt =
                    "none has a number or a link, so they are joined in the file's order; number them to be sure";
                // Points are placed in the order they are walked, unless their names say otherwise.
                let names = || stops.iter().map(|stop| &stop.shape.name);
                return (names().all(|name| !name.is_empty()) && !names().is_sorted()).then(|| doubt.to_owned());
            };
            let doubt = format!("the property \"{name}\" is taken for the order. If it is, call it \"order\"");
            (numbers, Some(doubt))
        }
    };
    let missing = Vec::from_iter(stops.iter().zip(&numbers).filter(|own| own.1.is_none()).map(|own| own.0.title()));
    if missing.len() > 1 {
        return Some(format!("{} have no number, so all are joined in the file's order", quoted(missing)));
    }
    // Tiled does not save a member of a class that is at its default, which is 0 unless the class says otherwise.
    let taken: HashSet<_> = numbers.iter().flatten().map(|number| number.to_bits()).collect();
    let free = (0..).map(f64::from).find(|number| !taken.contains(&number.to_bits())).unwrap_or_default();
    if taken.len() + missing.len() < stops.len() {
        doubt = Some("some have the same number, and are joined in the file's order".to_owned());
    } else if !missing.is_empty() && free > 0.0 {
        doubt = Some(format!("{} has no number, and is taken for number {free}", quoted(missing)));
    }
    let mut sorted = Vec::from_iter(numbers.into_iter().map(|own| own.unwrap_or(free)).zip(stops.drain(..)));
    sorted.sort_by(|a, b| a.0.total_cmp(&b.0));
    stops.extend(sorted.into_iter().map(|own| own.1));
    doubt
}

/// One that counts the points off from 0 or 1, with its value on each.
fn counting_property(stops: &[Stop]) -> Option<(String, Vec<Option<f64>>)> {
    stops.iter().take(2).flat_map(|stop| &stop.shape.ties.other_numbers).find_map(|(name, _)| {
        let value = |stop: &Stop| stop.shape.ties.other_numbers.iter().find(|own| own.0 == *name).map(|own| own.1);
        let numbers = Vec::from_iter(stops.iter().map(value));
        let mut sorted = Vec::from_iter(numbers.iter().map(|own| own.unwrap_or(0.0)));
        sorted.sort_by(f64::total_cmp);
        let counts = [0.0, 1.0].contains(&sorted[0]) && sorted.windows(2).all(|two| two[1] - two[0] == 1.0);
        (counts && stops.len() > 2).then(|| (name.clone(), numbers))
    })
}
