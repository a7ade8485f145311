//! More play out of one level: its waves at other difficulties, pools to draw them from, and waves without end.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::omit::{self, is_default};
use super::{CandidateWave, EnemyRule, Level, LevelId, Wave, limits};

/// The level's waves, refitted so that another share of the crowd clears it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Difficulty {
    pub name: String,
    pub clear_rate: f64,
    /// This and all that follows are found by the search.
    #[serde(default = "omit::one", skip_serializing_if = "omit::is_one")]
    pub curve_scale: f64,
    /// The share of the reported crowd that cleared it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cleared: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub waves: Vec<CandidateWave>,
}

impl Difficulty {
    pub fn new(name: &str, clear_rate: f64) -> Self {
        Self { name: name.to_owned(), clear_rate, curve_scale: 1.0, cleared: None, waves: Vec::new() }
    }

    pub fn usual() -> Vec<Self> {
        vec![Self::new("easy", 0.85), Self::new("normal", 0.6), Self::new("hard", 0.35)]
    }
}

/// After the last wave, the last few come round again and again, tougher each time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Endless {
    /// How many of the last waves come round.
    pub repeat: u32,
    /// The share by which HP grows for each wave that lies between a wave and the one that it repeats.
    pub hp_growth: f64,
    /// As last measured.
    #[serde(skip_serializing_if = "is_default")]
    pub falls: Option<Falls>,
}

impl Default for Endless {
    fn default() -> Self {
        Self { repeat: 5, hp_growth: 0.08, falls: None }
    }
}

/// How far simulated players get in endless play.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Falls {
    /// The wave by which half have lost their last life: of a crowd's weak, median and strong thirds, or of one
    /// player's plays. A number past `played` says that they outlast those waves.
    pub waves: Vec<u32>,
    pub played: u32,
}

impl std::fmt::Display for Falls {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names: &[_] = if self.waves.len() == 3 { &["weak third", "median", "strong"] } else { &["player"] };
        let parts = names.iter().zip(&self.waves).map(|(name, &wave)| match wave > self.played {
            true => format!("the {name} outlasts wave {}", self.played),
            false => format!("the {name} falls at wave {wave}"),
        });
        f.write_str(&Vec::from_iter(parts).join(", "))
    }
}

impl Endless {
    /// How many waves come round in a level of so many.
    pub fn period(&self, waves: usize) -> usize {
        (self.repeat as usize).clamp(1, waves.max(1))
    }

    /// What HP is multiplied by each time that they do.
    pub fn lap_factor(&self, waves: usize) -> f64 {
        libm::pow(1.0 + self.hp_growth, self.period(waves) as f64)
    }
}

impl Level {
    pub fn has_variants(&self) -> bool {
        !self.difficulties.is_empty() || self.pool_size > 1 || self.endless.is_some()
    }

    /// A level of its own, with that difficulty's waves. Endless play goes with it, and pools do not.
    pub fn at(&self, difficulty: &Difficulty) -> Self {
        let mut level = Self {
            id: LevelId(format!("{}-{}", self.id, difficulty.name)),
            name: format!("{} ({})", self.title(), difficulty.name),
            clear_rate: Some(difficulty.clear_rate),
            curve_scale: difficulty.curve_scale,
            difficulties: Vec::new(),
            pool_size: 1,
            candidates: Vec::new(),
            judgement: None,
            ..self.clone()
        };
        level.waves.iter_mut().for_each(|wave| wave.alternatives.clear());
        level.take_waves(&difficulty.waves);
        level.admit_enemies_of(&difficulty.name);
        level
    }

    /// Lets the search send the enemies that only this difficulty has, and keeps those of others out. Gives the first.
    pub fn admit_enemies_of(&mut self, difficulty: &str) -> Vec<EnemyRule> {
        let mut admitted = Vec::new();
        for rule in self.rules.enemies.iter_mut().filter(|rule| rule.difficulties.iter().any(|name| name == difficulty))
        {
            rule.difficulties.clear();
            admitted.push(rule.clone());
        }
        admitted
    }

    /// It forgives what floating point adds to a difference such as 0.65 - 0.6.
    pub fn tolerates(&self, measured: f64, target: f64) -> bool {
        (measured - target).abs() <= self.tolerance() + 1e-9
    }

    /// How many of these waves measured further from its targets than the tolerance.
    pub fn beyond_tolerance(&self, waves: &[CandidateWave]) -> usize {
        waves.iter().zip(self.targets()).filter(|(wave, target)| !self.tolerates(wave.measured, *target)).count()
    }

    /// How full its pools are, if it has any.
    pub fn describe_pools(&self) -> Option<String> {
        let short = self.waves.iter().zip(1..).filter(|own| own.0.alternatives.len() + 1 < self.pool_size as usize);
        let short =
            Vec::from_iter(short.map(|(wave, number)| format!("wave {number} has {}", wave.alternatives.len() + 1)));
        let but = if short.is_empty() { String::new() } else { format!(", but {}", short.join(", ")) };
        (self.pool_size > 1).then(|| format!("Each place has a pool of {} waves{but}.", self.pool_size))
    }

    /// With at most so many waves of its endless play written out, as far as the limits on a level allow.
    pub fn played_on(&self, more: usize) -> Self {
        let mut level = Self { candidates: Vec::new(), judgement: None, ..self.clone() };
        let Some(endless) = &self.endless else { return level };
        let (period, factor) = (endless.period(self.waves.len()), endless.lap_factor(self.waves.len()));
        while level.waves.len() < (self.waves.len() + more).min(limits::WAVES) {
            let model = &level.waves[level.waves.len() - period];
            let hp_scale = model.hp_scale * factor;
            if hp_scale > limits::HP_SCALE {
                break;
            }
            level.waves.push(Wave { hp_scale, ..model.as_played() });
        }
        level
    }
}
