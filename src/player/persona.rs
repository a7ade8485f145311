//! A simulated member of a crowd. It buys what looks best to it, by `shopping` or `habits`.
//! Skill is how well it sees, taste is what it likes.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use rand::{RngExt, SeedableRng};

use super::forecast::would_leak;
use super::habits::Habits;
use super::plan::work_towards;
use super::shopping::Shopper;
use super::survey::Survey;
use super::tactics::Tactician;
use super::{Run, Stage, Taste, mazing};
use crate::model::{Action, Crowd};
use crate::seed::{self, Purpose, Rng};
use crate::sim::{Command, Gold, Placed, Point, Schedule, Script, Ticks, TowerKind, Wake};

/// Seconds from noticing to acting while a wave is on, for a skill of 1 and of 0.
const QUICKEST_REACTION: f64 = 0.5;
const SLOWEST_REACTION: f64 = 8.0;
/// A tower that earns gold is bought if it will return its price this many times, and this many others stand for each.
const PAYBACK: f64 = 1.5;
const GUNS_TO_AN_EARNER: usize = 4;
/// Name the throws that are made once a wave. They are part of what a seed means.
const DISTRACTION: u64 = u64::MAX;
const CALLING: u64 = u64::MAX - 1;
const INVESTING: u64 = u64::MAX - 2;
const MAZING: u64 = u64::MAX - 3;
/// In a maze, how much less a player with a skill of 1 thinks of a gun that stands outside its walls.
const TIDINESS: f64 = 0.85;
/// A player of this skill checks its towers against the wave that is starting.
const LOOKS_AHEAD_FROM_SKILL: f64 = 0.65;
/// How often it draws up a shopping list in one wave, and the share of all its earnings that makes it think again.
const LISTS_A_WAVE: u8 = 4;
const NOTICED_GAIN: f64 = 0.03;
/// Taste and habit give way to what works between these two skills, until this much of them is left.
const LEARNING: [f64; 2] = [0.2, 0.78];
const LEAST_BIAS: f64 = 0.04;

pub struct Persona {
    pub skill: f64,
    pub taste: Taste,
    pub tactician: Tactician,
    pub seed: u64,
    /// Whether it shuns a family that already has most of its gold.
    pub mixes: bool,
    /// For the level's own survey.
    slot_bias: Vec<f64>,
    /// By tower kind: its taste and habits.
    pub appeal: Vec<f64>,
    habits: Option<Arc<Habits>>,
}

/// The slots as one player sees them in one turn.
pub struct Sites<'a> {
    pub survey: Cow<'a, Survey>,
    /// By slot: how much better or worse it looks than it is.
    pub bias: Cow<'a, [f64]>,
}

impl Persona {
    /// Skills and tastes are dealt out evenly rather than at random, so that two draws differ as little as they can.
    pub fn draw(stage: &Stage, crowd: &Crowd, size: usize, seed: u64) -> Vec<Self> {
        const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
        let mut rng = Rng::seed_from_u64(seed);
        let first_taste: f64 = rng.random();
        let taste = crowd.taste.as_ref().filter(|_| stage.arena.maze.is_none());
        let habits = taste.map(|taste| Arc::new(Habits::new(stage, taste)));
        let personas = (0..size).map(|index| {
            let rank = (index as f64 + rng.random::<f64>()) / size as f64;
            let skill = (crowd.skill + crowd.spread * (2.0 * rank - 1.0)).clamp(0.0, 1.0);
            if let Some(habits) = &habits {
                return Self { habits: Some(habits.clone()), ..Self::new(skill, Taste::Fitted, rng.random()) };
            }
            let taste = Taste::at((first_taste + index as f64 * GOLDEN_RATIO).fract());
            let skill = if taste == Taste::Careless { skill * 0.3 } else { skill };
            Self::by_practice(stage, skill, taste, rng.random())
        });
        personas.collect()
    }

    fn new(skill: f64, taste: Taste, seed: u64) -> Self {
        let tactician = Tactician { skill, seed };
        Self { skill, taste, mixes: false, appeal: Vec::new(), slot_bias: Vec::new(), habits: None, seed, tactician }
    }

    /// Its habits go by each tower's id and each site's place, so that a change to one leaves the others alone.
    pub fn by_practice(stage: &Stage, skill: f64, taste: Taste, seed: u64) -> Self {
        let own = Self::new(skill, taste, seed);
        let appeal = (0..stage.arena.table_length).map(TowerKind).map(|kind| {
            let mut dice = seed::rng(seed, Purpose::Habit, &[stage.key_of(stage.arena.family_of(kind))]);
            libm::pow(taste.liking(&stage.arena[kind]), own.bias()) * blur(&mut dice, 0.6 * own.bias())
        });
        let slot_bias = stage.survey().slots.iter().map(|&at| own.site_bias(at));
        Self { appeal: appeal.collect(), slot_bias: slot_bias.collect(), ..own }
    }

    /// How much taste and habit weigh, from 0 to 1, against what it sees to work.
    pub fn bias(&self) -> f64 {
        ((LEARNING[1] - self.skill) / (LEARNING[1] - LEARNING[0])).clamp(LEAST_BIAS, 1.0)
    }

    /// A count, from those for a skill of 0 and of 1.
    pub fn by_skill(&self, [low, high]: [f64; 2]) -> usize {
        (low + (high - low) * self.skill).round() as usize
    }

    fn site_bias(&self, at: Point) -> f64 {
        blur(&mut seed::rng(self.seed, Purpose::Site, &[at.x.0 as u64, at.y.0 as u64]), site_doubt(self.skill))
    }

    /// In a maze they are surveyed anew, on the route as it is.
    pub fn sites<'a>(&'a self, stage: &'a Stage, run: &Run) -> Sites<'a> {
        if stage.arena.maze.is_none() {
            return Sites { survey: Cow::Borrowed(stage.survey()), bias: Cow::Borrowed(&self.slot_bias) };
        }
        let survey = stage.survey().over(&stage.arena, run.world.routes(), mazing::gun_sites(stage, &run.world));
        let bias = survey.slots.iter().enumerate().map(|(slot, at)| {
            let tidiness = if slot < run.world.towers().len() { 1.0 } else { 1.0 - TIDINESS * self.skill };
            tidiness * self.site_bias(*at)
        });
        Sites { bias: bias.collect(), survey: Cow::Owned(survey) }
    }

    /// As a wave starts it acts at once. At other times it notices first, and acts when it gets round to it.
    pub fn act(&self, stage: &Stage, run: &mut Run, script: &Script) -> Wake {
        if !run.world.is_wave_starting() {
            let now = run.world.now();
            let delay = QUICKEST_REACTION + (SLOWEST_REACTION - QUICKEST_REACTION) * (1.0 - self.skill);
            let moment = *run.reacts_at.get_or_insert(now + Ticks::from_seconds(delay));
            if moment > now {
                return Wake::at(moment);
            }
        }
        run.reacts_at = None;
        let is_field_clear = run.world.under_way().next().is_none();
        let waits_to_see = is_field_clear && self.taste == Taste::Counter;
        let saves_for = (run.world.may_build(&stage.arena) && !waits_to_see).then(|| self.build(stage, run, script));
        if saves_for.is_some() {
            self.rally(stage, run);
        }
        let calling_pays = stage.level.early_bonus.is_some_and(|bonus| bonus > stage.level.income);
        if is_field_clear && calling_pays && self.is_inclined(CALLING, run, self.skill * self.skill) {
            // It is refused only if no wave is left to call.
            let _ = run.order(stage, Command::CallWave);
        }
        let for_gold = saves_for.unwrap_or(Wake::NEVER);
        stage.if_building_goes_on(for_gold.or(Wake::on_losing_a_tower(&run.world)))
    }

    /// Soldiers who are holding someone are left to it.
    fn rally(&self, stage: &Stage, run: &mut Run) {
        let soldiers = run.world.soldiers();
        if soldiers.is_empty() || soldiers.iter().any(|soldier| soldier.holding > 0) {
            return;
        }
        for tower in run.world.towers().to_vec() {
            if let Some(to) = self.tactician.rally_point(&stage.arena, &run.world, tower) {
                run.order(stage, Command::Rally(tower, to)).expect("the point was checked");
            }
        }
    }

    /// Says when it would look again.
    fn build(&self, stage: &Stage, run: &mut Run, script: &Script) -> Wake {
        if self.is_distracted(run) {
            return Wake::NEVER;
        }
        if let Some(habits) = &self.habits {
            return habits.buy(self, stage, run, &script[run.world.wave()].squads);
        }
        self.prepare(stage, run, script);
        let seen = &script.0[..run.world.waves_started().min(script.0.len())];
        let current = script.0.get(run.world.wave());
        if run.world.is_wave_starting()
            && self.looks_ahead()
            && run.may_practise()
            && current.is_some_and(|own| would_leak(stage, self, run, own))
        {
            self.make_list(stage, run, seen, current);
        }
        loop {
            while let Some(&tower) = run.shopping_list.front() {
                if let Some(wake) = work_towards(stage, run, tower, self.forgotten(stage, run)) {
                    return wake;
                }
                run.shopping_list.pop_front();
                run.cursor += 1;
            }
            let Some(cheapest) = for_sale(stage, run).map(|kind| stage.arena[kind].cost).min() else {
                return Wake::NEVER;
            };
            if run.lists_made >= LISTS_A_WAVE {
                return Wake::NEVER;
            }
            // It thinks again once enough has come in to make that worth the while.
            let wanted = cheapest.max(run.gold_after_list + run.world.earned().scaled(NOTICED_GAIN));
            if run.world.is_wave_starting() || wanted > self.purse(stage, run) {
                return Wake::with_gold(wanted + self.forgotten(stage, run));
            }
            self.make_list(stage, run, seen, None);
        }
    }

    /// All that it does as a wave starts, before it has seen what the wave sends. A second call changes nothing.
    pub fn prepare(&self, stage: &Stage, run: &mut Run, script: &Script) {
        let is_due = self.habits.is_none() && run.world.is_wave_starting() && run.lists_made == 0;
        if !is_due || self.is_distracted(run) {
            return;
        }
        if let Some(earner) = self.build_walls_and_earners(stage, run, &OnceCell::new()) {
            (run.shopping_list, run.lists_made) = ([earner].into(), 1);
            return;
        }
        let seen = &script.0[..run.world.wave().min(script.0.len())];
        self.make_list(stage, run, seen, seen.last().filter(|_| run.has_just_lost_a_life()));
    }

    fn make_list(&self, stage: &Stage, run: &mut Run, seen: &[Arc<Schedule>], feared: Option<&Arc<Schedule>>) {
        let (list, left) = Shopper::new(stage, self, run, seen, feared).list(&self.sites(stage, run));
        (run.shopping_list, run.gold_after_list) = (list.into(), left);
        run.lists_made += 1;
    }

    /// Whether what it builds depends on what the starting wave sends.
    pub fn looks_ahead(&self) -> bool {
        self.taste == Taste::Counter
            || self.habits.as_ref().is_some_and(|own| own.look_ahead())
            || (self.habits.is_none() && self.skill >= LOOKS_AHEAD_FROM_SKILL)
    }

    fn is_distracted(&self, run: &Run) -> bool {
        self.taste == Taste::Careless && run.world.wave() > 0 && self.is_inclined(DISTRACTION, run, 0.25)
    }

    /// Gives the earner that it saves for, if there is one.
    fn build_walls_and_earners<'a>(
        &'a self,
        stage: &'a Stage,
        run: &mut Run,
        sites: &OnceCell<Sites<'a>>,
    ) -> Option<Placed> {
        if run.world.is_wave_starting() {
            let purse = self.purse(stage, run);
            mazing::lengthen_route(stage, run, self.skill, purse, |purchase| self.dice(&[MAZING, purchase as u64]));
        }
        let (action, tower) = self.investment(stage, run, sites)?;
        run.order(stage, Command::Tower(action, tower)).is_err().then_some(tower)
    }

    /// A tower that earns gold, if the defence is holding and it would pay well before the level ends.
    fn investment<'a>(&'a self, stage: &'a Stage, run: &Run, sites: &OnceCell<Sites<'a>>) -> Option<(Action, Placed)> {
        let (arena, world) = (&stage.arena, &run.world);
        let gain = |kind: TowerKind| {
            arena[kind].earns - arena[kind].upgrades_from.map_or(Gold::ZERO, |base| arena[base].earns)
        };
        let waves_left = (arena.wave_count() - world.wave() - 1) as f64;
        let pays = |&kind: &TowerKind| {
            gain(kind).coins() * waves_left > PAYBACK * arena[kind].cost.coins()
                && arena[kind].cost <= world.gold() + run.last_income
        };
        let kind = for_sale(stage, run).filter(pays).min_by_key(|&kind| arena[kind].cost)?;
        let earners = world.towers().iter().filter(|own| arena[own.kind].earns > Gold::ZERO).count();
        let has_room =
            arena[kind].upgrades_from.is_some() || world.towers().len() - earners >= GUNS_TO_AN_EARNER * (earners + 1);
        if !has_room || run.has_just_lost_a_life() || !self.is_inclined(INVESTING, run, self.skill) {
            return None;
        }
        Some(match arena[kind].upgrades_from {
            Some(base) => {
                let mut towers =
                    world.towers().iter().filter(|own| own.kind == base).map(|own| Placed { kind, at: own.at });
                (Action::Upgrade, towers.find(|&tower| world.check_ground(arena, tower).is_ok())?)
            }
            None => {
                let is_free = |at| world.preview(arena, Action::Build, Placed { kind, at }).is_ok();
                let survey = &sites.get_or_init(|| self.sites(stage, run)).survey;
                (Action::Build, Placed { kind, at: survey.poorest_slot(is_free)? })
            }
        })
    }

    /// One throw for each habit and wave.
    fn is_inclined(&self, habit: u64, run: &Run, chance: f64) -> bool {
        self.dice(&[habit, run.world.wave() as u64]).random_bool(chance)
    }

    /// Novices forget to spend part of what they earn.
    pub fn forgotten(&self, stage: &Stage, run: &Run) -> Gold {
        (run.world.earned() - stage.arena.terms.gold)
            .max(Gold::ZERO)
            .scaled(0.6 * (1.0 - self.skill) * (1.0 - self.skill))
    }

    pub fn purse(&self, stage: &Stage, run: &Run) -> Gold {
        (run.world.gold() - self.forgotten(stage, run)).max(Gold::ZERO)
    }

    /// Chance depends on which purchase this is and not on when it is made, so a little more gold changes little.
    pub fn dice(&self, path: &[u64]) -> Rng {
        seed::rng(self.seed, Purpose::Purchase, path)
    }
}

/// The towers of the pool that have somewhere to go.
pub fn for_sale(stage: &Stage, run: &Run) -> impl Iterator<Item = TowerKind> {
    stage.arena.tower_pool().filter(|&kind| match stage.arena[kind].upgrades_from {
        Some(base) => run.world.towers().iter().any(|own| own.kind == base),
        None => run.world.has_room(&stage.arena) || run.world.towers().iter().any(|own| Some(own.kind) == stage.wall),
    })
}

/// How far off a site's worth looks, as the deviation of a blur.
fn site_doubt(skill: f64) -> f64 {
    0.03 + 0.6 * (1.0 - skill)
}

/// A factor near 1 whose logarithm is bell-shaped with this standard deviation.
pub(super) fn blur(rng: &mut Rng, deviation: f64) -> f64 {
    let bell = (0..3).map(|_| rng.random::<f64>()).sum::<f64>() * 2.0 - 3.0;
    libm::exp(bell * deviation)
}
