//! A validated level with all that playing it needs.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, OnceLock};

use super::playbook::{Playbook, sites_of};
use crate::model::{BuildTime, Invalid, Level, Player, Project};
use crate::sim::{CompiledLevel, EnemyKind, Lineup, Point, Script, TowerKind, Wake, World};

#[derive(Clone)]
pub struct Stage {
    pub level: Level,
    pub compiled: Arc<CompiledLevel>,
    /// The level's enemy pool, in the table's order.
    pub pool: Vec<EnemyKind>,
    /// [`Project::basis`] of the level.
    pub basis: u32,
    /// A digest of its [`Project::setting`].
    pub(super) setting: u64,
    /// Whether anything that this level can build or send is left to chance.
    pub has_chance: bool,
    /// Chooses the dice of one player's plays, as a crowd's seed does for a crowd.
    pub rolls_seed: u32,
    /// Whether each wave is one fight from a clean start, against towers that do not change.
    pub has_separate_fights: bool,
    /// Whether any enemy that it can send attacks towers.
    pub is_besieged: bool,
    /// Whether the player has anything to order about in a fight: a hero, a spell, or an ability to use.
    pub has_orders: bool,
    sites: OnceLock<Vec<Point>>,
    /// Made when it is first needed, unless another stage has passed its own on.
    playbook: Arc<OnceLock<Arc<Playbook>>>,
}

impl Stage {
    pub fn new(project: &Project, level: usize) -> Result<Self, Invalid> {
        let compiled = Arc::new(CompiledLevel::compile(project, level)?);
        let level = project.levels[level].clone();
        let mut pool: Vec<_> = match &level.enemy_pool {
            Some(ids) => ids.iter().map(|id| compiled.enemy_kind(id)).collect(),
            None => (0..compiled.enemies.len()).map(EnemyKind).collect(),
        };
        pool.sort();
        pool.dedup();
        let has_chance = has_chance(&level, &compiled, &pool);
        let is_besieged = sendable(&level, &compiled, &pool).any(|kind| compiled[kind].brings_siege);
        let has_orders = level.has_orders() || compiled.tower_pool().any(|kind| compiled.can_be_used(kind));
        let stage = Self {
            has_separate_fights: false,
            has_orders,
            sites: OnceLock::new(),
            basis: project.basis(&level),
            setting: BuildHasherDefault::<DefaultHasher>::new().hash_one(project.setting(&level)),
            level,
            compiled,
            pool,
            has_chance,
            is_besieged,
            rolls_seed: 0,
            playbook: Arc::default(),
        };
        Ok(Self { has_separate_fights: stage.level.is_turn_based() && stage.waves_leave_nothing(), ..stage })
    }

    /// For a fixed player: the same level under the rules of a project that differs only in what was matched.
    pub fn under_rules_of(&self, project: &Project) -> Self {
        Self {
            level: self.level.clone(),
            pool: self.pool.clone(),
            compiled: CompiledLevel::of_valid(project, &self.level).into(),
            sites: OnceLock::new(),
            playbook: Arc::default(),
            ..*self
        }
    }

    /// Whether each wave starts on a clear field, with nothing but towers and gold left of those before it.
    pub fn has_clean_starts(&self) -> bool {
        !self.level.waves_overlap() && self.waves_leave_nothing()
    }

    /// No order, damage, soldier, jam or work of an ability can outlast its wave.
    fn waves_leave_nothing(&self) -> bool {
        let compiled = &*self.compiled;
        let of_tower = |kind: TowerKind| {
            compiled[kind].troop.is_some()
                || compiled[kind].abilities.lingers
                || compiled.weapons_of(kind).any(|weapon| compiled[weapon].jams)
        };
        let lingers = compiled.tower_pool().any(of_tower)
            || sendable(&self.level, compiled, &self.pool).any(|kind| compiled[kind].abilities.lingers);
        !self.has_orders && !self.is_besieged && !lingers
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
        let mut compiled = CompiledLevel::clone(&self.compiled);
        for kind in self.compiled.tower_pool() {
            compiled.towers[kind.0].is_in_pool = keeps(self.compiled.family_of(kind));
        }
        Self {
            level: self.level.clone(),
            pool: self.pool.clone(),
            compiled: compiled.into(),
            sites: OnceLock::new(),
            playbook: Arc::default(),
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
        self.has_chance || self.compiled.tower_pool().any(|kind| self.compiled[kind].has_chance)
    }

    pub fn is_mere_wall(&self, family: TowerKind) -> bool {
        let compiled = &self.compiled;
        let mut members = compiled.members_of(family);
        compiled.maze.is_some()
            && members.all(|kind| compiled.weapons_of(kind).all(|weapon| compiled.tower_rows[weapon.0].is_inert()))
    }

    pub fn playbook(&self) -> &Arc<Playbook> {
        self.playbook.get_or_init(|| Playbook::new(&self.level.map, &self.compiled, self.sites(), &self.pool).into())
    }

    /// Shares a playbook with a stage that differs from this one in nothing but its waves.
    pub(super) fn take_playbook_of(&self, other: &Self) {
        if let Some(playbook) = other.playbook.get() {
            self.playbook.get_or_init(|| playbook.clone());
        }
    }

    /// The level with its swarms in file.
    pub fn practice_level(&self) -> &CompiledLevel {
        &self.playbook().matchups.compiled
    }

    /// The level's waves as they stand.
    pub fn lineups(&self) -> Vec<Lineup> {
        self.level.waves.iter().map(|wave| Lineup::of(&self.compiled, wave)).collect()
    }

    pub fn lives_left(&self, world: &World) -> u64 {
        let lives = u64::from(self.level.lives);
        if world.deepest_loss() < lives { lives + world.lives_given() - world.lives_lost() } else { 0 }
    }

    pub fn script(&self) -> Script {
        Script::new(&self.compiled, &self.lineups())
    }

    /// `wake`, if the level lets a player build when it comes.
    pub(super) fn if_building_goes_on(&self, wake: Wake) -> Wake {
        if self.level.building == BuildTime::AnyTime { wake } else { Wake::NEVER }
    }

    /// Gives `level` those of the lineups that differ from this stage's, and counts them.
    pub fn store(&self, lineups: &[Lineup], level: &mut Level) -> usize {
        let changed = level.waves.iter_mut().zip(lineups).zip(self.lineups()).filter(|((_, new), old)| *new != old);
        changed.fold(0, |count, ((wave, new), _)| {
            (wave.groups, wave.hp_scale) = (new.groups(&self.compiled), new.hp_scale);
            count + 1
        })
    }

    /// Where players think of building, sorted.
    pub fn sites(&self) -> &[Point] {
        self.sites.get_or_init(|| sites_of(&self.level.map, &self.compiled))
    }

    pub fn is_site(&self, at: Point) -> bool {
        self.sites().binary_search_by_key(&(at.x, at.y), |site| (site.x, site.y)).is_ok()
    }

    /// The sites worth a thought, from the one where this tower covers most road. None in a maze, whose roads move.
    pub fn sites_by_cover(&self, kind: TowerKind) -> Vec<Point> {
        let survey = self.playbook().matchups.survey();
        let ranked = survey.cover(&self.compiled, kind).ranked.iter().filter(|_| self.compiled.maze.is_none());
        ranked.map(|&site| survey.sites[site]).collect()
    }
}

fn has_chance(level: &Level, compiled: &CompiledLevel, pool: &[EnemyKind]) -> bool {
    let of_towers = match &level.player {
        Player::Fixed(layout) => {
            layout.builds.iter().any(|build| compiled[compiled.tower_kind(&build.tower)].has_chance)
        }
        Player::Corners { .. } | Player::Crowd(_) => compiled.tower_pool().any(|kind| compiled[kind].has_chance),
    };
    let of_troops =
        compiled.towers[compiled.table_length..].iter().any(|weapon| weapon.has_chance) && level.has_orders();
    of_towers
        || of_troops
        || compiled.has_wandering()
        || sendable(level, compiled, pool).any(|kind| compiled[kind].brings_chance)
}

/// The enemies that the level's waves send, or that a search could have them send.
fn sendable(level: &Level, compiled: &CompiledLevel, pool: &[EnemyKind]) -> impl Iterator<Item = EnemyKind> {
    let groups = level.waves.iter().flat_map(|wave| &wave.groups).filter(|group| group.count > 0);
    let asked_for = level.waves.iter().enumerate().flat_map(|(index, wave)| level.named_in(index).chain(&wave.only));
    let named = groups.map(|group| &group.enemy).chain(asked_for);
    named.map(|id| compiled.enemy_kind(id)).chain(pool.iter().copied())
}
