//! What a level's waves did to its players.

use serde::{Deserialize, Serialize};

use crate::model::{CrowdReport, JudgedWave, Judgement, Level};

/// Where a player's result stands among the others'.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Standing {
    Weak,
    Median,
    Strong,
}

/// What the figures were measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Simulator,
    Game { seeds: u32 },
}

/// Reads on from "measured".
impl std::fmt::Display for Source {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self::Game { seeds } = *self else { return f.write_str("by Wavewright's simulator") };
        write!(f, "in your game, over {seeds} seed{}", if seeds == 1 { "" } else { "s" })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaveReport {
    pub target: f64,
    /// The median over a crowd, or the mean over one player's plays.
    pub measured: f64,
    /// The same over the level's own players alone, where further ones were drawn.
    pub on_first_draw: f64,
    /// The 10th and 90th percentiles.
    pub band: [f64; 2],
    /// The 95% interval of `measured`, which is all there is to it for a single play.
    pub interval: [f64; 2],
    pub verdict: Verdict,
    /// The players or plays behind `measured`: more than the level's own, if those left the verdict in doubt.
    pub plays: usize,
    /// The share of players that hold the wave at the fair HP, if fairness is on.
    pub held: Option<f64>,
    /// The gold earned before the wave starts, and from then until the next starts.
    pub gold: f64,
    pub income: f64,
    /// The gold in hand and the towers that stand as it starts, once the player has acted.
    pub unspent: f64,
    pub towers: f64,
    /// Seconds into the level at which it starts, and at which its last enemy goes.
    pub start: f64,
    pub end: f64,
    /// Whether the median player's fight was ended by time, a stall or a limit, with its survivors counted as leaks.
    pub is_cut_short: bool,
    /// By [`Standing`]: the player whose result is the band's top, the median, and the band's bottom.
    pub witnesses: [usize; 3],
}

impl WaveReport {
    pub fn misses(&self) -> bool {
        self.verdict == Verdict::Off
    }

    pub fn is_unfair(&self) -> bool {
        self.held.is_some_and(|share| share < 0.5)
    }
}

/// How a wave's measured value stands to its target, from the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Within the tolerance.
    On,
    /// Beyond it, but so narrowly that other players or dice may put it within.
    Uncertain,
    Off,
}

impl Verdict {
    /// `interval` is that of `measured`.
    pub fn of(level: &Level, target: f64, measured: f64, [low, high]: [f64; 2]) -> Self {
        // The last term forgives what floating point adds to a difference such as 0.65 - 0.6.
        let excess = (measured - target).abs() - level.tolerance() - 1e-9;
        let sampling_error = if target > measured { high - measured } else { measured - low };
        match excess {
            ..=0.0 => Self::On,
            _ if excess <= sampling_error.min(level.most_doubt(target)) => Self::Uncertain,
            _ => Self::Off,
        }
    }

    /// What stands beside the figure in a table.
    pub fn warning(self) -> Option<&'static str> {
        match self {
            Self::On => None,
            Self::Uncertain => Some("uncertain"),
            Self::Off => Some("off"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct LevelReport {
    pub waves: Vec<WaveReport>,
    pub lives_lost: f64,
    pub crowd: Option<CrowdReport>,
    /// The players of a crowd, or the plays of one player.
    pub plays: usize,
    /// Those of the players that are simulated.
    pub members: usize,
    pub source: Source,
    /// The designer's game was to judge and failed, so these figures of our simulator's settle nothing.
    pub game_failed: bool,
    pub fights: u64,
}

impl LevelReport {
    pub fn variance(&self) -> f64 {
        variance(self.waves.iter().map(|wave| (wave.target, wave.measured)))
    }

    pub fn mean_error(&self) -> f64 {
        self.waves.iter().map(|wave| (wave.target - wave.measured).abs()).sum::<f64>() / self.waves.len() as f64
    }

    /// The share of a crowd's simulated players who clear the level.
    pub fn clear_rate(&self) -> Option<f64> {
        self.crowd.as_ref().map(|crowd| CrowdReport::overall(crowd.clear_rates, self.members))
    }

    /// Until the last enemy has gone.
    pub fn minutes(&self) -> f64 {
        self.waves.iter().map(|wave| wave.end).fold(0.0, f64::max) / 60.0
    }

    pub fn misses(&self) -> usize {
        self.count(Verdict::Off)
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.waves.iter().filter(|wave| wave.verdict == verdict).count()
    }

    /// As in "9 of 10 waves on target, 1 uncertain".
    pub fn verdicts(&self) -> String {
        if self.game_failed {
            return "no verdict, since the game failed (these figures are our simulator's)".to_owned();
        }
        let uncertain = match self.count(Verdict::Uncertain) {
            0 => String::new(),
            count => format!(", {count} uncertain"),
        };
        format!("{} of {} waves on target{uncertain}", self.count(Verdict::On), self.waves.len())
    }

    /// Whom the band holds, if there is one.
    pub fn band_of(&self) -> Option<String> {
        (self.plays > 1).then(|| {
            if self.crowd.is_some() { "simulated players".to_owned() } else { format!("{} plays", self.plays) }
        })
    }

    /// What a project keeps of it, if a game measured it.
    pub fn judgement(&self, basis: u32) -> Option<Judgement> {
        let Source::Game { seeds } = self.source else { return None };
        let waves =
            self.waves.iter().map(|own| JudgedWave { measured: own.measured, band: own.band, interval: own.interval });
        Some(Judgement {
            basis,
            protocol: Judgement::PROTOCOL,
            seeds,
            players: self.plays as u32,
            lives_lost: self.lives_lost,
            crowd: self.crowd.clone(),
            waves: waves.collect(),
        })
    }

    /// With a game's figures and verdicts in place of its own. The economy and the witnesses stay.
    pub fn overruled_by(&self, level: &Level, judgement: &Judgement) -> Self {
        let waves = self.waves.iter().zip(&judgement.waves).map(|(ours, &JudgedWave { measured, band, interval })| {
            let verdict = Verdict::of(level, ours.target, measured, interval);
            WaveReport { measured, band, interval, verdict, held: None, is_cut_short: false, ..ours.clone() }
        });
        Self {
            waves: waves.collect(),
            lives_lost: judgement.lives_lost,
            crowd: judgement.crowd.clone(),
            plays: judgement.players as usize,
            members: (judgement.players as usize).saturating_sub(level.player.layouts().len()),
            source: Source::Game { seeds: judgement.seeds },
            game_failed: false,
            fights: self.fights,
        }
    }
}

/// The mean squared difference within the pairs.
pub fn variance(pairs: impl ExactSizeIterator<Item = (f64, f64)>) -> f64 {
    let count = pairs.len().max(1) as f64;
    pairs.map(|(target, measured)| (target - measured) * (target - measured)).sum::<f64>() / count
}
