//! How far our figures can be trusted in the designer's game.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::model::field::choices;
use crate::model::omit::is_default;
use crate::model::project::digest_of;
use crate::model::words::listed;
use crate::model::{Choice, EnemyId, Project, TowerId};

/// Names past this many are counted.
const NAMED: usize = 6;

/// Each error is the sum of every wave's distance from the game's figure, over the sum of those.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Comparison {
    /// A digest of the rules that were compared. It counts for as long as the project has the same.
    pub basis: u32,
    pub runs: u32,
    /// What the errors were measured on, and how many waves that is.
    pub left_out: LeftOut,
    pub waves: u32,
    #[serde(default, skip_serializing_if = "is_default")]
    pub of: Compared,
    /// With the rules as they were entered, and as they were matched.
    pub error_before: f64,
    pub error: f64,
    /// What the same rules would be off by, with other dice.
    pub error_by_chance: f64,
    /// Those that the runs have in them.
    pub towers: Vec<TowerId>,
    pub enemies: Vec<EnemyId>,
}

choices! {
    pub enum LeftOut {
        #[default]
        Levels, "levels", "Whole levels were kept out of the fit.";
        Waves, "waves", "The runs are of too few levels, so some of their waves were kept out.";
    }
}

choices! {
    pub enum Compared {
        #[default]
        Leaks, "leaks", "The enemies that reach the end.";
        Reach, "reach", "How far along their road enemies get, since too few leaked to compare that.";
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Trust {
    NotCompared,
    /// The rules have changed since.
    Stale,
    /// With the titles of the towers and enemies that no run has covered.
    Within {
        error: f64,
        of: Compared,
        left_out: LeftOut,
        uncovered: Vec<String>,
    },
}

impl Project {
    /// A digest of how these rows fight. Prices, names and all other rows are no part of it.
    pub fn basis_of_comparison(&self, towers: &[TowerId], enemies: &[EnemyId]) -> u32 {
        let mut tables = self.matched_tables().with_levels(Vec::new());
        tables.towers.retain(|tower| towers.contains(&tower.id));
        tables.enemies.retain(|enemy| enemies.contains(&enemy.id));
        tables.towers.sort_by(|one, other| one.id.cmp(&other.id));
        tables.enemies.sort_by(|one, other| one.id.cmp(&other.id));
        tables.statuses.iter_mut().for_each(|status| status.name.clear());
        for tower in &mut tables.towers {
            (tower.name, tower.look, tower.custom, tower.cost, tower.cost_growth) = Default::default();
        }
        for enemy in &mut tables.enemies {
            (enemy.name, enemy.look, enemy.custom, enemy.reward, enemy.spacing, enemy.lives) = Default::default();
        }
        let rules = (tables.min_damage, tables.whole_damage, tables.frames, self.matched.as_played());
        digest_of(&json!([tables.towers, tables.enemies, tables.statuses, rules]).to_string())
    }

    pub fn trust(&self) -> Trust {
        let Some(Comparison { basis, towers, enemies, error, of, left_out, .. }) = &self.matched.comparison else {
            return Trust::NotCompared;
        };
        if *basis != self.basis_of_comparison(towers, enemies) {
            return Trust::Stale;
        }
        let towers = self.towers.iter().filter(|tower| !tower.is_inert() && !towers.contains(&tower.id));
        let enemies = self.enemies.iter().filter(|enemy| !enemies.contains(&enemy.id));
        let uncovered = towers.map(|tower| tower.title()).chain(enemies.map(|enemy| enemy.title()));
        Trust::Within { error: *error, of: *of, left_out: *left_out, uncovered: uncovered.map(str::to_owned).collect() }
    }
}

impl Trust {
    /// An error in leaks that is small enough to go by.
    pub const NEAR: f64 = 0.3;

    pub fn is_current(&self) -> bool {
        matches!(self, Self::Within { .. })
    }

    pub fn is_near(&self) -> bool {
        self.is_within(Self::NEAR)
    }

    /// Rules that are further off on what was left out of their fit agree with its runs only by being bent to them.
    pub fn is_roughly_right(&self) -> bool {
        self.is_within(2.0 * Self::NEAR)
    }

    fn is_within(&self, of_leaks: f64) -> bool {
        matches!(self, Self::Within { error, of, .. } if *error <= if *of == Compared::Leaks { of_leaks } else { of_leaks / 5.0 })
    }

    /// For a header.
    pub fn in_two_words(&self) -> String {
        match self {
            Self::NotCompared => "Not compared".to_owned(),
            Self::Stale => "Match is stale".to_owned(),
            Self::Within { error, .. } => format!("Game ±{}%", percent(*error)),
        }
    }

    pub fn in_brief(&self) -> String {
        match self {
            Self::NotCompared => "not compared with your game".to_owned(),
            Self::Stale => "not compared with your game since the rules changed".to_owned(),
            Self::Within { error, of, .. } => {
                format!("{} within {}% of your game's", of.word(), percent(*error))
            }
        }
    }
}

/// Never less than it is.
fn percent(error: f64) -> f64 {
    (100.0 * error).ceil().max(1.0)
}

impl std::fmt::Display for Trust {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self::Within { of, left_out, uncovered, .. } = self else {
            return write!(f, "Our rules are {}.", self.in_brief());
        };
        write!(f, "Our replays have {}, on {} left out of the fit.", self.in_brief(), left_out.word())?;
        if *of == Compared::Reach {
            write!(f, " That is how far enemies get; too few leaked to compare leaks.")?;
        }
        let more = (uncovered.len() > NAMED).then(|| format!("{} more", uncovered.len() - NAMED));
        let names = Vec::from_iter(uncovered.iter().take(NAMED).cloned().chain(more));
        if names.is_empty() { Ok(()) } else { write!(f, " No run has covered {}.", listed(&names)) }
    }
}
