//! Placing a fixed player's towers by hand.

use crate::model::{Action, Build, Ground, Map, Project, Spot, Tower, TowerId};
use crate::sim::Refusal;

/// A click this near a tower, in tiles, is on it.
pub const TOWER_REACH: f64 = 0.6;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Misplaced {
    #[error("towers stand on slots; paint one there first")]
    NoSlot,
    #[error("it is a weapon of other towers, and comes with those")]
    IsAWeapon,
    #[error("it goes on a standing {0}")]
    NeedsBase(TowerId),
    #[error("a {0} stands there; right-click to remove it")]
    Taken(TowerId),
    #[error(transparent)]
    Refused(#[from] Refusal),
}

/// When a new build is due: a wave counted from 1, and seconds into it.
#[derive(Clone, Copy, Debug)]
pub struct Due {
    pub wave: u32,
    pub time: f64,
}

impl Due {
    pub const LAST: Self = Self { wave: u32::MAX, time: f64::MAX };

    /// How many of the builds come no later.
    fn place_among(self, builds: &[Build]) -> usize {
        builds.iter().take_while(|build| (build.wave, build.time) <= (self.wave, self.time)).count()
    }
}

/// A tower that a list of builds has left standing.
#[derive(Clone, Debug)]
pub struct Standing {
    pub tower: TowerId,
    pub at: Spot,
    pub rally: Option<Spot>,
}

/// What stands by then, if gold never runs short.
pub fn standing(builds: &[Build], due: Due) -> Vec<Standing> {
    let mut towers: Vec<Standing> = Vec::new();
    for build in &builds[..due.place_among(builds)] {
        let old = towers.iter().position(|own| own.at.key() == build.at.key()).map(|index| towers.swap_remove(index));
        let new = |rally| Standing { tower: build.tower.clone(), at: build.at, rally };
        towers.extend(match build.action {
            Action::Build => Some(new(build.rally)),
            Action::Upgrade => Some(new(build.rally.or(old.and_then(|old| old.rally)))),
            Action::Rally => old.map(|old| Standing { rally: build.rally, ..old }),
            Action::Sell => None,
        });
    }
    towers
}

/// The build or upgrade that a click there means, or why there is none.
pub fn propose(
    project: &Project,
    map: &Map,
    builds: &[Build],
    tower: &Tower,
    pointer: Spot,
    due: Due,
) -> Result<Build, Misplaced> {
    let towers = standing(builds, due);
    let site = map.site_near(pointer);
    let is_meant = |own: &&Standing| Some(own.at) == site || own.at.distance(pointer) < TOWER_REACH / 2.0;
    let (at, action) = match (&tower.upgrades_from, towers.iter().find(is_meant)) {
        _ if !tower.weapon_of.is_empty() => return Err(Misplaced::IsAWeapon),
        (None, None) if map.is_open() => (site.ok_or(Refusal::OffTheMap)?, Action::Build),
        (None, None) => (site.ok_or(Misplaced::NoSlot)?, Action::Build),
        (Some(needed), Some(base)) if *needed == base.tower => (base.at, Action::Upgrade),
        (Some(needed), _) => return Err(Misplaced::NeedsBase(needed.clone())),
        (None, Some(there)) => return Err(Misplaced::Taken(there.tower.clone())),
    };
    let footprint = |own: &Standing| project.tower_or_mix(&own.tower).map_or(0.0, |(_, tower)| tower.footprint);
    if let Some(obstacle) =
        Ground::of(map).obstacle_among((at, tower.footprint), towers.iter().map(|own| (own.at, footprint(own))))
    {
        return Err(Refusal::Blocked(obstacle).into());
    }
    if map.walks(towers.iter().map(|own| own.at.tile()).chain([at.tile()])).contains(&None) {
        return Err(Refusal::ClosesRoute.into());
    }
    Ok(Build { time: due.time, action, ..Build::new(tower.id.clone(), at, due.wave) })
}

/// After the others that are due by then.
pub fn add(builds: &mut Vec<Build>, build: Build) {
    builds.insert(Due { wave: build.wave, time: build.time }.place_among(builds), build);
}

/// Removes every build on the site nearest to the pointer.
pub fn remove(builds: &mut Vec<Build>, pointer: Spot) {
    let near = builds.iter().map(|build| build.at).filter(|at| at.distance(pointer) <= TOWER_REACH);
    let site = near.min_by(|a, b| a.distance(pointer).total_cmp(&b.distance(pointer)));
    builds.retain(|build| Some(build.at.key()) != site.map(Spot::key));
}

/// Gives the soldiers of the tower there this rally point from `due` on.
pub fn rally(project: &Project, builds: &mut Vec<Build>, site: Spot, to: Spot, due: Due) -> Result<(), Refusal> {
    let towers = standing(builds, due);
    let id = &towers.iter().find(|own| own.at == site).ok_or(Refusal::Empty)?.tower;
    let tower = project.tower_or_mix(id).map(|(_, tower)| tower).filter(|own| own.soldiers.is_some());
    if !tower.ok_or(Refusal::NoSoldiers)?.can_rally(site, to) {
        return Err(Refusal::OutOfReach);
    }
    let is_due_then = |own: &&mut Build| own.at == site && (own.wave, own.time) == (due.wave, due.time);
    match builds.iter_mut().rfind(is_due_then) {
        Some(build) => build.rally = Some(to),
        None => add(
            builds,
            Build { time: due.time, action: Action::Rally, rally: Some(to), ..Build::new(id.clone(), site, due.wave) },
        ),
    }
    Ok(())
}
