//! How a simulated player uses soldiers, heroes, spells and abilities.
//!
//! It looks at the fight every so often, and what it then orders depends on nothing but what it sees. So it can be
//! asked again about a tougher wave. Skill is how often it looks, how well it aims, and how long it can wait.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::blur::blur;
use crate::model::{Reach, Spot};
use crate::seed::{self, Purpose, Rng};
use crate::sim::damage::mean_hit;
use crate::sim::{
    Command, CompiledLevel, Distance, HeroKind, Hp, Placed, Point, RecordedCommand, RoadIndex, SeenEnemy, SpellKind,
};
use crate::sim::{Source, Ticks, Usable, World, ground_in_range};

/// Each pair is for a skill of 0 and of 1. Seconds between two looks:
const LOOK_EVERY: [f64; 2] = [6.0, 1.0];
/// The chance that it thinks of one hero or spell when it looks.
const ATTENTION: [f64; 2] = [0.15, 1.0];
/// Tiles by which a click may miss.
const SLIP: [f64; 2] = [1.4, 0.05];
/// How many enemies' worth a blast must catch, unless it saves a life.
const PATIENCE: [f64; 2] = [0.0, 2.5];
/// The enemies that it compares as a blast's centre.
const CENTRES: [f64; 2] = [1.0, 12.0];
/// An enemy that is this many seconds from leaking is a danger.
const DANGER: f64 = 6.0;
/// Reinforcements are kept back while the leader has more than this many seconds to go before it leaves the guns.
const LAST_CHANCE: f64 = 3.0;
/// An idle hero may go to meet an enemy that is under this share of the fire that covers its own post.
const SALLY: f64 = 0.5;
/// The most points of a road that are compared as a post, and the least tiles between two.
const POSTS: i64 = 60;
const POST_PITCH: Distance = Distance(Distance::TILE.0 / 2);

pub struct Tactician {
    pub skill: f64,
    pub seed: u64,
}

impl Tactician {
    fn by_skill(&self, [novice, expert]: [f64; 2]) -> f64 {
        novice + (expert - novice) * self.skill
    }

    /// The first tick from `from` on at which it looks: one as each wave starts, and then a steady beat.
    pub fn next_look(&self, world: &World, from: Ticks) -> Ticks {
        let period = Ticks::from_seconds(self.by_skill(LOOK_EVERY));
        let latest = world.under_way().next_back();
        latest.map_or(Ticks::NEVER, |wave| wave.start + period * Ticks::to_cover((from - wave.start).0, period.0))
    }

    /// Gives its orders, if it is looking.
    pub fn look(&self, compiled: &CompiledLevel, world: &mut World, history: &mut Vec<RecordedCommand>) {
        if self.next_look(world, world.now()) != world.now() {
            return;
        }
        let into_wave = world.under_way().next_back().map_or(Ticks::ZERO, |wave| world.now() - wave.start);
        let mut enemies_seen: Vec<SeenEnemy> = world.enemies_seen().collect();
        enemies_seen.sort_by_key(|enemy| enemy.to_go);
        let dice = seed::rng(self.seed, Purpose::Tactics, &[world.wave() as u64, into_wave.0 as u64]);
        let mut look = Look { player: self, compiled, world, enemies_seen, dice };
        let casts = Vec::from_iter((0..compiled.spells.len()).filter_map(|spell| look.cast(SpellKind(spell))));
        let moves = Vec::from_iter((0..compiled.heroes.len()).filter_map(|hero| look.move_of(HeroKind(hero))));
        let uses = Vec::from_iter(look.world.users(compiled).into_iter().filter_map(|source| look.use_of(source)));
        // A click that slips off the map is lost.
        history
            .extend(casts.into_iter().chain(moves).chain(uses).filter_map(|order| world.apply(compiled, order).ok()));
    }

    /// Where it would have this tower's soldiers stand, if it thinks of it and that is another place.
    pub fn rally_point(&self, compiled: &CompiledLevel, world: &World, tower: Placed) -> Option<Point> {
        let post = world.soldiers().iter().find(|own| own.source == Source::Tower(tower.at))?.post;
        let mut dice = seed::rng(self.seed, Purpose::Rally, &[tower.at.x.0 as u64, tower.at.y.0 as u64]);
        if !dice.random_bool(self.by_skill(ATTENTION)) {
            return None;
        }
        let routes = world.routes();
        let stretches = ground_in_range(routes, tower.at, compiled[tower.kind].range);
        let posts = stretches.flat_map(|(first, last)| places(first, last)).map(|along| routes.point_at(along));
        let better = |at: &Point| tower.can_rally(compiled, *at) && compiled.contains(*at);
        let best = best_covered(compiled, world, posts.filter(better), || 1.0)?;
        (firepower(compiled, world, best) > firepower(compiled, world, post)).then_some(best)
    }
}

/// Evenly over a stretch of the roads' axis.
fn places(first: Distance, last: Distance) -> impl Iterator<Item = Distance> {
    (first.0..=last.0).step_by(POST_PITCH.0.max((last - first).0 / POSTS) as usize).map(Distance)
}

/// The gold that stands in towers which reach there.
fn firepower(compiled: &CompiledLevel, world: &World, at: Point) -> f64 {
    let covering = world.towers().iter().filter(|tower| tower.at.is_within(compiled[tower.kind].range, at));
    covering.map(|tower| compiled.price_with_bases(tower.kind).coins()).sum()
}

fn best_covered(
    compiled: &CompiledLevel,
    world: &World,
    posts: impl Iterator<Item = Point>,
    mut error: impl FnMut() -> f64,
) -> Option<Point> {
    let scored = posts.map(|at| (at, firepower(compiled, world, at) * error()));
    scored.max_by(|a, b| a.1.total_cmp(&b.1)).map(|own| own.0)
}

/// One look at the fight.
struct Look<'a> {
    player: &'a Tactician,
    compiled: &'a CompiledLevel,
    world: &'a World,
    /// Nearest to the end first.
    enemies_seen: Vec<SeenEnemy>,
    dice: Rng,
}

impl Look<'_> {
    fn thinks_of_it(&mut self) -> bool {
        self.dice.random_bool(self.player.by_skill(ATTENTION))
    }

    fn click(&mut self, at: Point) -> Point {
        let (slip, at) = (self.player.by_skill(SLIP), Spot::from(at));
        Spot::from([at.x, at.y].map(|tiles| tiles + slip * (self.dice.random::<f64>() - self.dice.random::<f64>())))
            .rounded()
            .into()
    }

    fn is_danger(&self, enemy: &SeenEnemy) -> bool {
        !enemy.is_held && enemy.to_go < self.compiled[enemy.kind].step * Ticks::from_seconds(DANGER)
    }

    fn ahead_of(&self, enemy: &SeenEnemy, distance: Distance) -> Point {
        self.world.routes().point_at(enemy.along + distance.min(enemy.to_go))
    }

    fn cast(&mut self, spell: SpellKind) -> Option<Command> {
        let is_noticed = self.thinks_of_it();
        let hero_at = self.world.place_of_cast(self.compiled, spell).ok().filter(|_| is_noticed)?;
        let at = if self.compiled[self.compiled[spell].weapon].fires() {
            self.blast(spell, hero_at)
        } else {
            self.reinforce(spell, hero_at)
        }?;
        Some(Command::Cast(spell, hero_at.is_none().then(|| self.click(at))))
    }

    /// It uses what is ready once an enemy is near: at the first for a novice, and else for a few or for a danger.
    fn use_of(&mut self, source: Source) -> Option<Command> {
        let ready = self.world.ready_to_use(self.compiled, source).ok().filter(|_| self.thinks_of_it())?;
        let is_worth_it = |usable: &Usable| {
            let ability = &self.compiled[usable.ability];
            let reach = if ability.to == Reach::Enemies {
                ability.radius
            } else {
                ability.radius.max(self.compiled.reach_of(usable.weapon))
            };
            let near = self.enemies_seen.iter().filter(|enemy| usable.at.is_within(reach, enemy.at));
            let wanted = self.player.by_skill(PATIENCE).min(self.enemies_seen.len() as f64 - 1.0).max(0.0);
            near.map(|enemy| if self.is_danger(enemy) { 1.0 + PATIENCE[1] } else { 1.0 }).sum::<f64>() > wanted
        };
        ready.iter().any(is_worth_it).then_some(Command::Use(source, None))
    }

    /// Where a blast would catch most, if that is worth its cooldown.
    fn blast(&mut self, spell: SpellKind, hero_at: Option<Point>) -> Option<Point> {
        let (compiled, skill) = (self.compiled, self.player.skill);
        let (weapon, lead) = (&compiled[compiled[spell].weapon], compiled[spell].delay.scaled(skill));
        let targets =
            self.enemies_seen.iter().filter(|enemy| weapon.hits.reaches(compiled[enemy.kind].flying)).map(|enemy| {
                let hit = mean_hit(weapon, enemy.kind, &compiled[enemy.kind]).min(enemy.health.points());
                let worth = if weapon.damage > Hp::ZERO { hit / weapon.damage.points() } else { 1.0 };
                let saves_a_life = self.is_danger(enemy) && (weapon.damage == Hp::ZERO || hit >= enemy.health.points());
                (self.ahead_of(enemy, enemy.step * lead), if saves_a_life { worth + PATIENCE[1] } else { worth })
            });
        let targets: Vec<(Point, f64)> = targets.collect();
        let centres = match hero_at {
            Some(at) => vec![at],
            None => {
                let others = targets.sample(&mut self.dice, self.player.by_skill(CENTRES) as usize);
                let leader = targets.first().filter(|_| self.dice.random_bool(skill));
                others.chain(leader).map(|own| own.0).collect()
            }
        };
        let caught = |centre: Point| {
            targets.iter().filter(|own| centre.is_within(weapon.range, own.0)).map(|own| own.1).sum::<f64>()
        };
        let (centre, worth) =
            centres.into_iter().map(|centre| (centre, caught(centre))).max_by(|a, b| a.1.total_cmp(&b.1))?;
        (worth > self.player.by_skill(PATIENCE)).then_some(centre)
    }

    /// In the way of the leading enemy as it is about to leave the last gun behind or, for a novice, of any at once.
    fn reinforce(&mut self, spell: SpellKind, hero_at: Option<Point>) -> Option<Point> {
        let compiled = self.compiled;
        let weapon = &compiled[compiled[compiled[spell].troop?].weapon];
        let free = Vec::from_iter(
            self.enemies_seen.iter().filter(|enemy| !enemy.is_held && enemy.can_be_chosen_by(compiled, weapon)),
        );
        if let Some(at) = hero_at {
            return free.iter().any(|enemy| at.is_within(weapon.range + Distance::TILE, enemy.at)).then_some(at);
        }
        let is_deft = self.dice.random_bool(self.player.skill);
        let enemy = if is_deft { free.first() } else { free.choose(&mut self.dice) }?;
        let lead = enemy.step * compiled[spell].delay + weapon.range;
        let is_under_fire = |ahead: Distance| firepower(compiled, self.world, self.ahead_of(enemy, ahead)) > 0.0;
        let last_chance = lead + compiled[enemy.kind].step * Ticks::from_seconds(LAST_CHANCE);
        let can_wait = is_deft && last_chance < enemy.to_go && places(last_chance, enemy.to_go).any(is_under_fire);
        (!can_wait).then(|| self.ahead_of(enemy, lead))
    }

    /// Between waves the hero goes where the towers are strongest. In a wave it heads off the leading enemy.
    fn move_of(&mut self, kind: HeroKind) -> Option<Command> {
        let (compiled, routes, now) = (self.compiled, self.world.routes(), self.world.now());
        let hero = self.world.hero(kind);
        if !self.thinks_of_it() || !hero.is_present(now) || hero.is_walking(now) {
            return None;
        }
        let troop = &compiled[hero.troop];
        let weapon = &compiled[troop.weapon];
        let to = if self.world.is_wave_starting() && self.enemies_seen.is_empty() {
            let roads = (0..routes.paths).map(|path| &routes[RoadIndex(path)]);
            let posts = roads.flat_map(|road| places(road.start, road.end)).map(|along| routes.point_at(along));
            let doubt = 0.02 + 0.8 * (1.0 - self.player.skill);
            best_covered(compiled, self.world, posts.filter(|&at| compiled.contains(at)), || {
                blur(self.dice.random(), doubt)
            })?
        } else {
            let can_hit = |enemy: &&SeenEnemy| enemy.can_be_chosen_by(compiled, weapon);
            let leader = *self.enemies_seen.iter().filter(can_hit).find(|enemy| !enemy.is_held)?;
            let road = RoadIndex::of(leader.along).0;
            let has_passed = routes.nearest(road..road + 1, hero.post) < leader.along;
            let is_busy =
                self.enemies_seen.iter().filter(can_hit).any(|enemy| hero.post.is_within(weapon.range, enemy.at));
            let [here, there] = [hero.post, leader.at].map(|at| firepower(compiled, self.world, at));
            // It leaves a fight only to save a life, and only if the towers can finish that fight.
            let is_needed = if is_busy {
                self.is_danger(&leader) && here > 0.0
            } else {
                has_passed
                    || self.is_danger(&leader)
                    || (there >= SALLY * here && self.dice.random_bool(self.player.skill))
            };
            if !is_needed || hero.post.is_within(weapon.range, leader.at) {
                return None;
            }
            let gets_there_first = |&distance: &Distance| {
                let walk = hero.post.distance(self.ahead_of(&leader, distance));
                walk.tiles() / troop.step.tiles() < distance.tiles() / compiled[leader.kind].step.tiles()
            };
            self.ahead_of(&leader, places(Distance::ZERO, leader.to_go).find(gets_there_first)?)
        };
        Some(Command::Move(kind, self.click(to)))
    }
}
