//! How a player with a fitted taste buys: at random, with the odds that the taste and its skill give each option.

use rand::RngExt;

use super::options::{BuyingOption, PlacingOption, Purchase, Surroundings, action_for};
use crate::model::{Action, BuyingCue, FittedTaste, PlacingCue};
use crate::player::crowd::character::Character;
use crate::player::run::Run;
use crate::player::stage::Stage;
use crate::seed::{self, Purpose};
use crate::sim::{Squad, Wake};

/// A player of this skill takes no notice of how much road a site covers. Below it, it builds worse than by chance.
const SKILL_OF_CHANCE: f64 = 0.2;
/// How fast an eye for cover grows with skill, and its scale. At a skill of 1 the best site is nearly always found.
const EYE_GROWTH: f64 = 4.5;
const EYE_SCALE: f64 = 2.0;
/// What one whole step of skill adds to the weights of value and of waiting.
const VALUE_BY_SKILL: f64 = 1.0;
const WAITING_BY_SKILL: f64 = -3.0;
const MIDDLING_SKILL: f64 = 0.5;

/// A taste, for one level.
pub struct Habits {
    around: Surroundings,
    /// By tower kind.
    likings: Vec<f64>,
    sells: bool,
    buying: [f64; BuyingCue::COUNT],
    placing: [f64; PlacingCue::COUNT],
}

/// The weight of a site's cover.
pub fn eye_for_cover(skill: f64) -> f64 {
    2.0 * EYE_SCALE * libm::sinh(EYE_GROWTH * (skill - SKILL_OF_CHANCE))
}

/// The inverse of [`eye_for_cover`].
pub fn skill_with_eye(weight: f64) -> f64 {
    SKILL_OF_CHANCE + libm::asinh(weight / (2.0 * EYE_SCALE)) / EYE_GROWTH
}

/// What skill adds to a taste's weights.
pub fn buying_by_skill(skill: f64) -> [f64; BuyingCue::COUNT] {
    BuyingCue::ALL.map(|cue| match cue {
        BuyingCue::Value => VALUE_BY_SKILL * (skill - MIDDLING_SKILL),
        BuyingCue::Waiting => WAITING_BY_SKILL * (skill - MIDDLING_SKILL),
        _ => 0.0,
    })
}

fn dot<const N: usize>(weights: &[f64; N], cues: &[f64; N]) -> f64 {
    weights.iter().zip(cues).map(|(weight, cue)| weight * cue).sum()
}

impl Habits {
    pub fn new(stage: &Stage, taste: &FittedTaste) -> Self {
        let mut likings = vec![0.0; stage.compiled.table_length];
        for (kind, liking) in likings.iter_mut().enumerate() {
            let own = taste.towers.iter().find(|own| own.tower == stage.compiled.towers[kind].id);
            *liking = own.map_or(0.0, |own| own.liking);
        }
        Self {
            around: Surroundings::new(stage),
            likings,
            sells: taste.sells,
            buying: BuyingCue::ALL.map(|cue| taste.buying.get(&cue).copied().unwrap_or_default()),
            placing: PlacingCue::ALL.map(|cue| taste.placing.get(&cue).copied().unwrap_or_default()),
        }
    }

    /// Whether what it buys depends on what the starting wave sends.
    pub fn look_ahead(&self) -> bool {
        self.buying[BuyingCue::SuitsTheWave as usize] != 0.0
    }

    /// Buys until it chooses to wait, and says when it would think again.
    pub fn buy(&self, character: &Character, stage: &Stage, run: &mut Run, wave: &[Squad]) -> Wake {
        if run.world.is_wave_starting() {
            // Choices are counted by the wave, so that one more of them leaves the dice of later waves alone.
            run.cursor = 0;
        } else if run.world.gold() < run.memory.thinks_again_with {
            return Wake::with_gold(run.memory.thinks_again_with);
        }
        while self.buy_one(character, stage, run, wave).is_some() {
            run.bought_in_this_wave += 1;
        }
        run.memory.thinks_again_with =
            self.around.options(stage, run).next_thought(self.sells).unwrap_or(Wake::NEVER.gold);
        Wake::with_gold(run.memory.thinks_again_with)
    }

    fn buy_one(&self, character: &Character, stage: &Stage, run: &mut Run, wave: &[Squad]) -> Option<()> {
        let mut dice = seed::rng(character.seed, Purpose::Purchase, &[run.world.wave() as u64, run.cursor as u64]);
        run.cursor += 1;
        let by_skill = buying_by_skill(character.skill);
        let appeal = |own: &BuyingOption| {
            let liking = own.purchase.map_or(0.0, |own| self.likings[own.kind.0]);
            liking + dot(&self.buying, &own.cues) + dot(&by_skill, &own.cues)
        };
        let options = self.around.options(stage, run).buying(self.sells, wave);
        let Purchase { kind, replaces } = draw(&options, appeal, dice.random())?.purchase?;
        replaces.map_or(Ok(()), |old| run.act(stage, Action::Sell, old.kind, old.at)).ok()?;
        let eye = eye_for_cover(character.skill);
        let appeal = |own: &PlacingOption| eye * own.cover + dot(&self.placing, &own.cues);
        let at = draw(&self.around.options(stage, run).placing(kind), appeal, dice.random())?.at;
        run.act(stage, action_for(stage, kind), kind, at).ok()
    }
}

/// Each option has odds of e to the power of its appeal. `throw` is from 0 to 1.
fn draw<T>(options: &[T], appeal: impl Fn(&T) -> f64, throw: f64) -> Option<&T> {
    let appeals = Vec::from_iter(options.iter().map(appeal));
    let most = appeals.iter().copied().fold(f64::MIN, f64::max);
    let odds = Vec::from_iter(appeals.iter().map(|own| libm::exp(own - most)));
    let mut left = throw * odds.iter().sum::<f64>();
    let drawn = options.iter().zip(odds).find(|(_, odds)| {
        left -= odds;
        left < 0.0
    });
    drawn.map(|own| own.0).or(options.last())
}
