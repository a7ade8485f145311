//! What sets one simulated player apart from another, and all that follows from its skill.

use super::taste::Taste;
use crate::player::blur::blur;
use crate::player::playbook::{Caution, Mazing, Playbook};
use crate::seed::{self, Purpose};
use crate::sim::{CompiledLevel, Gold, Point, Ticks, TowerKind, World};

/// Each pair is for a skill of 0 and of 1. Seconds from noticing to acting while a wave is on:
const REACTION: [f64; 2] = [8.0, 0.5];
/// How far off a site's worth looks, as the deviation of a blur.
const SITE_DOUBT: [f64; 2] = [0.6, 0.02];
/// Those of its [`Caution`].
const WORRY: [f64; 2] = [0.5, 2.5];
const UNMET: [f64; 2] = [0.5, 0.7];
/// The same for a player who does not prepare. It is not 0, since it may have met nothing that it can stop.
const UNHEEDED: f64 = 1e-3;
/// The share of its earnings that a player with no skill forgets to spend.
const FORGOTTEN: f64 = 0.6;
/// Taste and whim give way to what works between these two skills, until this much of them is left.
const LEARNING: [f64; 2] = [0.2, 0.8];
const LEAST_BIAS: f64 = 0.05;
/// How far off a tower's worth looks in full, for good and in any one purchase.
const TOWER_DOUBT: f64 = 0.4;
const SELLS_FROM: f64 = 0.5;
const LOOKS_AHEAD_FROM: f64 = 0.65;

#[derive(Clone, Copy)]
pub struct Character {
    pub skill: f64,
    pub taste: Taste,
    pub preference: Preference,
    pub seed: u64,
}

/// A rule that a player holds itself to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Preference {
    None,
    Only(TowerKind),
    /// It shuns a family that already has most of its gold.
    Mix,
    /// It builds only against the enemies that it has met.
    Unprepared,
}

/// Names a throw of its dice. The numbers are part of what a seed means.
#[derive(Clone, Copy)]
pub enum Habit {
    Distraction = 1,
    Calling = 2,
    Investing = 3,
    Mazing = 4,
    Liking = 5,
}

impl Character {
    pub fn by_skill(&self, [novice, expert]: [f64; 2]) -> f64 {
        novice + (expert - novice) * self.skill
    }

    /// How much taste and whim weigh, from 0 to 1, against what works.
    pub fn bias(&self) -> f64 {
        ((LEARNING[1] - self.skill) / (LEARNING[1] - LEARNING[0])).clamp(LEAST_BIAS, 1.0)
    }

    pub fn reaction(&self) -> Ticks {
        Ticks::from_seconds(self.by_skill(REACTION))
    }

    pub fn caution(&self) -> Caution {
        let unmet = if self.preference == Preference::Unprepared { UNHEEDED } else { self.by_skill(UNMET) };
        Caution { worry: self.by_skill(WORRY), unmet }
    }

    pub fn sells(&self) -> bool {
        self.skill >= SELLS_FROM
    }

    /// Whether it reads what a wave will send before that comes.
    pub fn looks_ahead(&self) -> bool {
        self.preference != Preference::Unprepared && (self.taste == Taste::Counter || self.skill >= LOOKS_AHEAD_FROM)
    }

    pub fn forgotten(&self, compiled: &CompiledLevel, world: &World) -> Gold {
        (world.earned() - compiled.terms.gold)
            .max(Gold::ZERO)
            .scaled(FORGOTTEN * (1.0 - self.skill) * (1.0 - self.skill))
    }

    /// How much better or worse a site looks than it is.
    pub fn look_of_site(&self, at: Point) -> f64 {
        blur(seed::derive(self.seed, Purpose::Site, &[at.x.0 as u64, at.y.0 as u64]), self.by_skill(SITE_DOUBT))
    }

    /// The same for a tower, in one purchase. Its dice go by what the tower does and by which purchase this is, so a
    /// little more gold or one more tower in the table changes little.
    pub fn look_of_tower(&self, compiled: &CompiledLevel, kind: TowerKind, purchase: u64, bias: f64) -> f64 {
        let for_good = self.throw(Habit::Liking, compiled[compiled.family_of(kind)].key);
        let for_now = seed::derive(self.seed, Purpose::Purchase, &[purchase, compiled[kind].key]);
        blur(for_good, TOWER_DOUBT * self.bias()) * blur(for_now, TOWER_DOUBT * bias)
    }

    /// The more skilled know the better ways, and spend on walls what those call for.
    pub fn mazing(&self, playbook: &Playbook) -> Option<Mazing> {
        let ignorance = (1.0 - self.skill) * (1.0 - self.skill) * self.share(Habit::Mazing, 0);
        let mut mazing = *playbook.mazings.get((ignorance * playbook.mazings.len() as f64) as usize)?;
        mazing.wall_share *= (self.skill / LEARNING[1]).min(1.0);
        Some(mazing)
    }

    /// One throw for each habit and wave.
    pub fn is_inclined(&self, habit: Habit, world: &World, chance: f64) -> bool {
        self.share(habit, world.wave() as u64) < chance
    }

    /// From 0 up to but not including 1.
    fn share(&self, habit: Habit, occasion: u64) -> f64 {
        (self.throw(habit, occasion) >> 11) as f64 / (1_u64 << 53) as f64
    }

    fn throw(&self, habit: Habit, occasion: u64) -> u64 {
        seed::derive(self.seed, Purpose::Habit, &[habit as u64, occasion])
    }
}
