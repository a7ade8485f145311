//! What each tower is worth against each enemy, by practice fights on the level's own map.

use std::sync::atomic::{AtomicBool, Ordering};

use super::drills::{self, Drill};
use super::persona::Persona;
use super::survey::Survey;
use super::{Halt, PLAYTEST_DICE, Run, Stage, Taste};
use crate::sim::{EnemyKind, Hp, Placed, Point, Practice, Squad, TowerKind};

/// So many of a tower fight together, against so many of an enemy.
const TOWERS: usize = 4;
const ENEMIES: u32 = 10;

/// For each tower that can be bought, and each of `enemies`: the HP that it stops for one gold, counting the towers
/// that it is an upgrade of. One that helps others is also tried among ordinary guns, and has the better figure.
pub fn worths(stage: &Stage, enemies: &[EnemyKind], cancel: &AtomicBool) -> Result<Vec<(TowerKind, Vec<f64>)>, Halt> {
    let (arena, run) = (stage.practice_arena(), Run::new(stage, PLAYTEST_DICE));
    let range =
        Range { stage, survey: &first_survey(stage), empty: Practice::new(arena, &run.world, PLAYTEST_DICE), enemies };
    let for_one_gold = |kind: TowerKind, each: Vec<f64>| {
        Vec::from_iter(each.into_iter().map(|hp| hp / arena.price_with_bases(kind).coins().max(1e-3)))
    };
    let unless_cancelled = || if cancel.load(Ordering::Relaxed) { Err(Halt::Cancelled) } else { Ok(()) };
    let alone = arena.buyable().map(|kind| unless_cancelled().map(|()| (kind, for_one_gold(kind, range.alone(kind)))));
    let mut worths = alone.collect::<Result<Vec<_>, _>>()?;

    let helps = |kind: TowerKind| {
        let tower = &arena[kind];
        tower.strengths.hindrance > 0.0 || tower.strengths.strip > Hp::ZERO || tower.boosts() || tower.troop.is_some()
    };
    let guns = worths.iter().filter(|own| arena[own.0].damage > Hp::ZERO && !helps(own.0));
    let mut guns = Vec::from_iter(guns.map(|(kind, worth)| (*kind, worth.iter().sum::<f64>())));
    guns.sort_by(|a, b| a.1.total_cmp(&b.1));
    let Some(&(ordinary, _)) = guns.get(guns.len() / 2) else { return Ok(worths) };
    worths.iter_mut().filter(|own| helps(own.0)).try_for_each(|(kind, worth)| {
        unless_cancelled()?;
        let among = for_one_gold(*kind, range.among(*kind, ordinary));
        worth.iter_mut().zip(among).for_each(|(own, among)| *own = own.max(among));
        Ok::<_, Halt>(())
    })?;
    Ok(worths)
}

/// The slots as they are before anything is built.
pub fn first_survey(stage: &Stage) -> Survey {
    Persona::by_practice(stage, 1.0, Taste::Value, 0).sites(stage, &Run::new(stage, PLAYTEST_DICE)).survey.into_owned()
}

struct Range<'a> {
    stage: &'a Stage,
    survey: &'a Survey,
    empty: Practice,
    enemies: &'a [EnemyKind],
}

impl Range<'_> {
    /// By enemy: what each of a few stops.
    fn alone(&self, kind: TowerKind) -> Vec<f64> {
        let towers = self.put(&self.empty, kind, self.survey.by_cover(kind), TOWERS);
        let count = towers.world().towers().len().max(1) as f64;
        self.stopped(&towers).into_iter().map(|hp| hp / count).collect()
    }

    /// By enemy: what one adds to the guns around it.
    fn among(&self, kind: TowerKind, gun: TowerKind) -> Vec<f64> {
        let mut sites = self.survey.by_cover(gun);
        let helper = self.put(&self.empty, kind, sites.clone(), 1);
        let Some(centre) = helper.world().towers().first().map(|own| own.at) else { return Vec::new() };
        sites.sort_by_key(|at| (at.x - centre.x).0.abs() + (at.y - centre.y).0.abs());
        let together = self.put(&helper, gun, sites, TOWERS);
        let sites = together.world().towers().iter().map(|own| own.at).filter(|&at| at != centre);
        let guns = self.put(&self.empty, gun, sites.collect(), TOWERS);
        self.stopped(&together).into_iter().zip(self.stopped(&guns)).map(|(with, without)| with - without).collect()
    }

    /// On the first `count` of the sites that have room for it.
    fn put(&self, before: &Practice, kind: TowerKind, sites: Vec<Point>, count: usize) -> Practice {
        let (arena, mut towers) = (self.stage.practice_arena(), before.clone());
        for at in sites {
            if towers.world().towers().len() == before.world().towers().len() + count {
                break;
            }
            towers = towers.after(arena, &arena.steps_to(None, Placed { kind, at })).unwrap_or(towers);
        }
        towers
    }

    /// By enemy: the HP that these towers stop, beyond what the level's heroes do.
    fn stopped(&self, towers: &Practice) -> Vec<f64> {
        let arena = self.stage.practice_arena();
        let stopped = |towers: &Practice, enemy: EnemyKind| {
            let menace = drills::menace_of(arena, &[Squad { enemy, count: ENEMIES, ..Squad::default() }]);
            let mut drill = Drill::of_one(arena, enemy, menace);
            drill.fit(arena, towers);
            drill.health_stopped()
        };
        self.enemies.iter().map(|&enemy| (stopped(towers, enemy) - stopped(&self.empty, enemy)).max(0.0)).collect()
    }
}
