//! A validated level with all that playing it needs.

use std::sync::{Arc, OnceLock};

use super::experience::Experience;
use super::survey::Survey;
use super::{mazing, sites};
use crate::model::{BuildTime, Invalid, Level, Player, Project};
use crate::seed;
use crate::sim::{Arena, Distance, EnemyKind, Lineup, Point, Script, TowerKind, Wake, World};

#[derive(Clone)]
pub struct Stage {
    pub level: Level,
    pub arena: Arc<Arena>,
    /// The level's enemy pool, in the table's order.
    pub pool: Vec<EnemyKind>,
    /// [`Project::basis`] of the level.
    pub basis: u32,
    /// Whether anything that this level can build or send is left to chance.
    pub has_chance: bool,
    /// Chooses the dice of one player's plays, as a crowd's seed does for a crowd.
    pub rolls_seed: u32,
    /// Whether each wave is one fight from a clean start, against towers that do not change.
    pub has_separate_fights: bool,
    /// Whether any enemy that it can send attacks towers.
    pub is_besieged: bool,
    /// What simulated players make a maze's walls of.
    pub(super) wall: Option<TowerKind>,
    sites: OnceLock<Vec<Point>>,
    survey: Arc<OnceLock<Survey>>,
    practice_arena: OnceLock<Arena>,
    experience: Arc<OnceLock<Experience>>,
}

impl Stage {
    pub fn new(project: &Project, level: usize) -> Result<Self, Invalid> {
        let arena = Arc::new(Arena::compile(project, level)?);
        let level = project.levels[level].clone();
        let mut pool: Vec<_> = match &level.enemy_pool {
            Some(ids) => ids.iter().map(|id| arena.enemy_kind(id)).collect(),
            None => (0..arena.enemies.len()).map(EnemyKind).collect(),
        };
        pool.sort();
        pool.dedup();
        let has_chance = has_chance(&level, &arena, &pool);
        let has_soldiers = arena.tower_pool().any(|kind| arena[kind].troop.is_some());
        let is_besieged = sendable(&level, &arena, &pool).any(|kind| arena[kind].brings_siege);
        Ok(Self {
            has_separate_fights: level.is_turn_based() && !level.has_orders() && !has_soldiers && !is_besieged,
            wall: mazing::wall_kind(&arena),
            sites: OnceLock::new(),
            basis: project.basis(&level),
            level,
            arena,
            pool,
            has_chance,
            is_besieged,
            rolls_seed: 0,
            survey: Arc::default(),
            practice_arena: OnceLock::new(),
            experience: Arc::default(),
        })
    }

    /// The same level with its drawn curve multiplied by another factor, if it has a clear rate.
    pub fn with_curve_scale(&self, curve_scale: f64) -> Self {
        let mut stage = self.clone();
        stage.level.curve_scale = curve_scale;
        stage
    }

    pub fn with_clear_rate(&self, clear_rate: f64) -> Self {
        let mut stage = self.with_curve_scale(self.level.target_factor());
        stage.level.clear_rate = Some(clear_rate);
        stage
    }

    /// The same level with only some of its tower families.
    pub fn keeping(&self, keeps: impl Fn(TowerKind) -> bool) -> Self {
        let mut arena = Arena::clone(&self.arena);
        for kind in self.arena.tower_pool() {
            arena.towers[kind.0].is_in_pool = keeps(self.arena.family_of(kind));
        }
        Self {
            level: self.level.clone(),
            pool: self.pool.clone(),
            wall: mazing::wall_kind(&arena),
            arena: arena.into(),
            sites: OnceLock::new(),
            survey: Arc::default(),
            practice_arena: OnceLock::new(),
            experience: Arc::default(),
            ..*self
        }
    }

    /// The same level with one family, and any that only serves as a maze's wall.
    pub fn with_only(&self, family: TowerKind) -> Self {
        self.keeping(|own| own == family || self.is_mere_wall(own))
    }

    /// The same level, for players who never think of building on this site.
    pub fn without_site(&self, site: Point) -> Self {
        let sites = Vec::from_iter(self.sites().iter().copied().filter(|&own| own != site));
        Self { sites: sites.into(), ..self.keeping(|_| true) }
    }

    /// As `has_chance`, for a player who may buy anything.
    pub fn leaves_anything_to_chance(&self) -> bool {
        self.has_chance || self.arena.tower_pool().any(|kind| self.arena[kind].has_chance)
    }

    pub fn is_mere_wall(&self, family: TowerKind) -> bool {
        let arena = &self.arena;
        let mut members = arena.members_of(family);
        arena.maze.is_some() && members.all(|kind| arena.tower_rows[kind.0].is_inert())
    }

    /// Practice fights are fought in this one.
    pub fn practice_arena(&self) -> &Arena {
        self.practice_arena.get_or_init(|| self.arena.without_flocking())
    }

    pub(super) fn experience(&self) -> &Experience {
        self.experience.get_or_init(|| Experience::new(self))
    }

    /// Names a tower to the dice, whatever its place in the table.
    pub(super) fn key_of(&self, kind: TowerKind) -> u64 {
        self.arena[kind].id.0.bytes().fold(0, |key, byte| seed::branch(key, byte.into()))
    }

    /// The level's waves as they stand.
    pub fn lineups(&self) -> Vec<Lineup> {
        self.level.waves.iter().map(|wave| Lineup::of(&self.arena, wave)).collect()
    }

    pub fn lives_left(&self, world: &World) -> u64 {
        u64::from(self.level.lives).saturating_sub(world.lives_lost())
    }

    pub fn script(&self) -> Script {
        Script::new(&self.arena, &self.lineups())
    }

    /// `wake`, if the level lets a player build when it comes.
    pub(super) fn if_building_goes_on(&self, wake: Wake) -> Wake {
        if self.level.building == BuildTime::AnyTime { wake } else { Wake::NEVER }
    }

    /// Gives `level` those of the lineups that differ from this stage's, and counts them.
    pub fn store(&self, lineups: &[Lineup], level: &mut Level) -> usize {
        let changed = level.waves.iter_mut().zip(lineups).zip(self.lineups()).filter(|((_, new), old)| *new != old);
        changed.fold(0, |count, ((wave, new), _)| {
            (wave.groups, wave.hp_scale) = (new.groups(&self.arena), new.hp_scale);
            count + 1
        })
    }

    /// Where players think of building, sorted.
    pub fn sites(&self) -> &[Point] {
        self.sites.get_or_init(|| sites::of(self))
    }

    pub fn is_site(&self, at: Point) -> bool {
        self.sites().binary_search_by_key(&(at.x, at.y), |site| (site.x, site.y)).is_ok()
    }

    /// The sites worth a thought, from the one where this tower covers most road. None in a maze, whose roads move.
    pub fn sites_by_cover(&self, kind: TowerKind) -> Vec<Point> {
        self.survey().by_cover(kind)
    }

    /// The median over the tower pool.
    pub(super) fn usual_range(&self) -> Distance {
        let mut ranges: Vec<_> = self.arena.tower_pool().map(|kind| self.arena[kind].range).collect();
        ranges.sort();
        ranges.get(ranges.len() / 2).copied().unwrap_or_default()
    }

    pub(super) fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| Survey::new(self))
    }
}

fn has_chance(level: &Level, arena: &Arena, pool: &[EnemyKind]) -> bool {
    let of_towers = match &level.player {
        Player::Fixed(layout) => layout.builds.iter().any(|build| arena[arena.tower_kind(&build.tower)].has_chance),
        Player::Corners { .. } | Player::Crowd(_) => arena.tower_pool().any(|kind| arena[kind].has_chance),
    };
    of_towers || sendable(level, arena, pool).any(|kind| arena[kind].brings_dodging)
}

/// The enemies that the level's waves send, or that a search could have them send.
fn sendable(level: &Level, arena: &Arena, pool: &[EnemyKind]) -> impl Iterator<Item = EnemyKind> {
    let groups = level.waves.iter().flat_map(|wave| &wave.groups).filter(|group| group.count > 0);
    let asked_for = level.waves.iter().enumerate().flat_map(|(index, wave)| level.named_in(index).chain(&wave.only));
    let named = groups.map(|group| &group.enemy).chain(asked_for);
    named.map(|id| arena.enemy_kind(id)).chain(pool.iter().copied())
}
