//! Checks a list of builds. They happen in order, so what stands where is known without playing.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;

use super::Checker;
use crate::model::{Action, Bounds, Build, BuildTime, Cell, Ground, Level, Maze, Spot, Tower, TowerId, limits};

/// Gives the path to a field of the entry that is being checked.
type FieldOf<'a> = &'a dyn Fn(&str) -> String;

pub fn check_is_offered(checker: &mut Checker, level: &Level, field: impl Display, id: &TowerId) -> bool {
    let project = checker.project;
    let row = checker
        .tracked
        .iter()
        .find(|tracked| tracked.tower.id == *id)
        .map_or(id, |tracked| &project.towers[tracked.row].id);
    if project.tower_index(id).is_some_and(|row| !project.towers[row].weapon_of.is_empty()) {
        checker.error(field, format_args!("is \"{id}\", which is a weapon of other towers, and cannot be bought"));
        return false;
    }
    let is_offered = level.tower_pool.as_ref().is_none_or(|pool| pool.contains(row));
    if !is_offered {
        checker.warning(field, format_args!("is \"{id}\", which is not in the level's tower pool, so it is skipped"));
    }
    is_offered
}

pub fn check_time(checker: &mut Checker, field: FieldOf, wave: u32, time: f64) {
    checker.number(field("wave"), wave, Bounds(1.0, u32::MAX.into()));
    checker.number(field("time"), time, Bounds(-Bounds::SECONDS.1, 2.0 * limits::WAVE_SECONDS));
}

pub fn check(checker: &mut Checker, level: &Level, ground: &Ground, maze: Option<&Maze>, list: &str, builds: &[Build]) {
    if !checker.length(list, builds.len(), limits::BUILDS) {
        return;
    }
    let (project, tracked) = (checker.project, checker.tracked.clone());
    let tracked_at = |place: usize| tracked.get(place.checked_sub(project.towers.len())?);
    let slots: HashSet<_> = level.map.slots.iter().map(|slot| slot.key()).collect();
    let are_destroyed = project.abilities().any(|ability| ability.damage.or(ability.damage_share).is_some())
        || project.enemies.iter().any(|enemy| enemy.attack_targets.takes_towers() && enemy.attack_damage > 0.0);
    let mut plan = Plan { level, ground, maze, are_destroyed, standing: BTreeMap::new(), walked: None };
    let mut skipped = HashSet::new();
    for (index, build) in builds.iter().enumerate() {
        let Build { tower: id, at, .. } = build;
        let field = |name: &str| format!("{list}[{index}].{name}");
        check_time(checker, &field, build.wave, build.time);
        checker.spot(field("at"), *at);
        let Some(place) = checker.tower(field("tower"), id) else { continue };
        let tower = tracked_at(place).map_or_else(|| &project.towers[place], |tracked| &tracked.tower);
        let is_bought = matches!(build.action, Action::Build | Action::Upgrade);
        if is_bought && !check_is_offered(checker, level, field("tower"), id) {
            skipped.insert(at.key());
            continue;
        }
        if build.time > 0.0 && level.building == BuildTime::Breaks {
            checker.warning(
                field("time"),
                "falls in a wave, but the level allows building only in breaks, so it waits for the next",
            );
        }
        let base = tower.upgrades_from.as_ref();
        let there = plan.standing.get(&at.key()).map(|own| own.1);
        match (build.action, there) {
            (Action::Build, Some(there)) if !plan.may_fall(there) => {
                checker.error(field("at"), format_args!("is {at}, where \"{}\" stands", there.id))
            }
            (Action::Build, _) => {
                if let Some(base) = base {
                    checker.error(field("tower"), format_args!("is an upgrade; build \"{base}\" and upgrade that"));
                } else if plan.standing.len() >= level.tower_limit() && !are_destroyed {
                    checker.warning(field("tower"), "is past the level's tower limit, so it is skipped");
                } else if !slots.contains(&at.key()) && !level.map.is_open() {
                    checker.warning(field("at"), format_args!("is {at}, which is not one of the map's slots"));
                }
                plan.put(checker, &field, *at, tower);
            }
            // It goes the way of the build that it follows.
            (_, None) if skipped.contains(&at.key()) => {}
            (_, None) => checker.error(field("at"), format_args!("is {at}, where no tower stands yet")),
            (Action::Upgrade, Some(there)) => {
                let is_a_step =
                    tracked_at(place).is_some_and(|tracked| tracked.bases.iter().any(|(base, _)| *base == there.id));
                if base != Some(&there.id) && !is_a_step && !skipped.contains(&at.key()) {
                    let cause = format_args!("is \"{id}\", which is not an upgrade of \"{}\"", there.id);
                    checker.error(field("tower"), cause);
                }
                plan.put(checker, &field, *at, tower);
            }
            (Action::Sell, Some(_)) => {
                plan.standing.remove(&at.key());
                plan.walked = None;
            }
            (Action::Rally, Some(_)) => {}
        }
        if build.rally.is_some() || build.action == Action::Rally {
            check_rally(checker, level, &field, build, there.filter(|_| !is_bought).unwrap_or(tower));
        }
    }
}

fn check_rally(checker: &mut Checker, level: &Level, field: FieldOf, build: &Build, tower: &Tower) {
    if tower.soldiers.is_none() || build.action == Action::Sell {
        checker.error(field("rally"), format_args!("has nobody to rally: \"{}\" fields no soldiers there", tower.id));
    } else if let Some(rally) = build.rally {
        checker.spot_on(&level.map, field("rally"), rally);
        if !tower.can_rally(build.at, rally) {
            let (distance, id, range) = (build.at.distance(rally), &tower.id, tower.range);
            let cause = format_args!(
                "is {rally}, out of reach: {distance:.2} tiles from the \"{id}\" at {}, whose range is {range}",
                build.at
            );
            checker.error(field("rally"), cause);
        }
    }
}

/// The towers that the builds so far have left standing.
struct Plan<'a> {
    level: &'a Level,
    ground: &'a Ground,
    /// `None` also once a build has closed it.
    maze: Option<&'a Maze>,
    /// Whether any enemy damages towers.
    are_destroyed: bool,
    standing: BTreeMap<(i64, i64), (Spot, &'a Tower)>,
    /// The cells of the maze's routes, if they are known. A tower on any other cell changes no route.
    walked: Option<HashSet<Cell>>,
}

impl<'a> Plan<'a> {
    /// A tower that enemies can destroy may have made room by the time that it is needed.
    fn may_fall(&self, tower: &Tower) -> bool {
        self.are_destroyed && tower.durability > 0.0
    }

    fn put(&mut self, checker: &mut Checker, field: FieldOf, at: Spot, tower: &'a Tower) {
        self.standing.remove(&at.key());
        if let Some(obstacle) = self.ground.obstacle(at, tower.footprint.min(Tower::WIDEST_FOOTPRINT)) {
            checker.error(field("at"), format_args!("is {at}, where \"{}\" would stand {obstacle}", tower.id));
        } else if let Some((there, other)) = self.neighbour_under(at, tower) {
            checker.error(field("at"), format_args!("is {at}, too near the \"{}\" at {there}", other.id));
        }
        self.standing.insert(at.key(), (at, tower));
        if self.walked.as_ref().is_none_or(|walked| walked.contains(&at.tile())) {
            self.find_routes(checker, field, at);
        }
    }

    fn neighbour_under(&self, at: Spot, tower: &Tower) -> Option<(Spot, &'a Tower)> {
        let mut lasting =
            self.standing.values().take_while(|_| self.ground.is_free()).filter(|own| !self.may_fall(own.1));
        lasting.find(|own| self.ground.overlap((at, tower.footprint), (own.0, own.1.footprint))).copied()
    }

    fn find_routes(&mut self, checker: &mut Checker, field: FieldOf, at: Spot) {
        let Some(maze) = self.maze.filter(|_| self.standing.len() <= self.level.tower_limit()) else { return };
        let lasting = self.standing.values().filter(|own| !self.may_fall(own.1));
        let maze = maze.clone().with(lasting.map(|own| own.0.tile()));
        let (mut router, mut walked) = (maze.router(), HashSet::new());
        for path in self.level.map.paths.iter().filter(|path| path.maze) {
            let Ok(route) = router.route_of(path) else {
                let cause = format_args!(
                    "is {at}, which would close the route of \"{}\"; it is never built, and holds up the builds after it",
                    path.id
                );
                self.maze = None;
                return checker.warning(field("at"), cause);
            };
            walked.extend(route.cells);
        }
        self.walked = Some(walked);
    }
}
