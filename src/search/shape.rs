//! Whether waves look designed: the rules that they must keep, and the habits of hand-made levels.

use super::brief::{Brief, Briefs};
use crate::model::{Span, limits};
use crate::player::Stage;
use crate::sim::{EnemyKind, Lineup, Schedule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    Size,
    Duration,
    Types,
    Neighbours,
    NotAllowed(EnemyKind),
    Cap(EnemyKind),
    Missing(EnemyKind),
    /// More bodies or seconds than a project may hold.
    Limits,
    NewTypes,
    Repeats,
    UnusedPool,
}

impl Breach {
    /// Variety gives way to the curve. The curve gives way to every other rule.
    pub fn is_variety(self) -> bool {
        matches!(self, Self::NewTypes | Self::Repeats | Self::UnusedPool)
    }
}

/// What the waves before this one have sent.
#[derive(Clone)]
pub struct History {
    /// By enemy kind.
    seen: Vec<bool>,
    repeats: u32,
    previous: Option<Lineup>,
}

impl History {
    pub fn new(briefs: &Briefs) -> Self {
        Self { seen: vec![false; briefs.families.len()], repeats: 0, previous: None }
    }

    pub fn previous(&self) -> Option<&Lineup> {
        self.previous.as_ref()
    }

    pub fn after(&self, lineup: &Lineup) -> Self {
        let mut seen = self.seen.clone();
        lineup.kinds().into_iter().for_each(|kind| seen[kind.0] = true);
        Self {
            seen,
            repeats: self.repeats + u32::from(self.repeats_by(lineup, &|_| 1.0)),
            previous: Some(lineup.clone()),
        }
    }

    /// Calls `found` with each rule that the wave breaks, and by about how many times over.
    ///
    /// `outlook` says what later waves can still do for the whole-pool rule.
    pub fn check(
        &self,
        briefs: &Briefs,
        brief: &Brief,
        (lineup, schedule): (&Lineup, &Schedule),
        outlook: &Outlook,
        mut found: impl FnMut(Breach, f64),
    ) {
        let mut check = |breach, excess: f64| {
            if excess > 0.0 {
                found(breach, excess);
            }
        };
        let outside = |value: f64, Span(least, most): Span<f64>| (least - value).max(value - most) / least.max(1.0);
        let (rules, kinds) = (briefs.rules(), lineup.kinds());
        check(Breach::Size, outside(lineup.size().into(), Span(brief.size.0.into(), brief.size.1.into())));
        check(Breach::Duration, brief.duration.map_or(0.0, |span| outside(schedule.duration().seconds(), span)));
        check(Breach::Types, kinds.len().saturating_sub(brief.max_types) as f64);
        let bodies = briefs.total(lineup, |family| family.bodies) / limits::WAVE_BODIES as f64;
        check(Breach::Limits, bodies.max(schedule.last_spawn().seconds() / limits::WAVE_SECONDS) - 1.0);
        for &kind in &kinds {
            check(Breach::NotAllowed(kind), f64::from(!brief.allowed.contains(&kind)));
            check(Breach::Cap(kind), lineup.count_of(kind).saturating_sub(briefs.caps[kind.0]).into());
        }
        brief.required.iter().for_each(|&kind| check(Breach::Missing(kind), f64::from(!kinds.contains(&kind))));
        if !rules.shape {
            return;
        }

        let alike = lineup.squads.windows(2).any(|two| (two[0].enemy, two[0].road) == (two[1].enemy, two[1].road));
        check(Breach::Neighbours, f64::from(alike && rules.distinct_neighbours));
        let unseen = |kinds: &[EnemyKind]| kinds.iter().filter(|kind| !self.seen[kind.0]).count();
        if self.previous.is_some() {
            let most = unseen(&brief.required).max(rules.max_new_types as usize);
            check(Breach::NewTypes, unseen(&kinds).saturating_sub(most) as f64);
        }
        let allowance = (rules.max_repeats * (briefs.waves.len() - 1) as f64) as u32;
        let repeats = brief.allowed.len() > 1 && self.repeats >= allowance && self.repeats_by(lineup, &|_| 1.0);
        check(Breach::Repeats, repeats.into());
        if briefs.whole_pool {
            let is_left = |kind: &&EnemyKind| !(self.seen[kind.0] || outlook.coming[kind.0] || kinds.contains(kind));
            let room = outlook.free_waves.saturating_mul(rules.max_new_types as usize);
            check(Breach::UnusedPool, briefs.cast.iter().filter(is_left).count().saturating_sub(room) as f64);
        }
    }

    /// How far the wave strays from the habits of hand-made levels: 0 is not at all, and 1 is a lot.
    pub fn oddness(&self, briefs: &Briefs, brief: &Brief, lineup: &Lineup) -> f64 {
        let (kinds, size) = (lineup.kinds(), f64::from(lineup.size().max(1)));
        let groups = (lineup.squads.len() as u32 / briefs.copies) as f64;
        if !briefs.rules().shape {
            return 0.02 * groups + 0.002 * size;
        }
        let through = brief.index as f64 / (briefs.waves.len() - 1).max(1) as f64;
        let (least, most) = (f64::from(brief.size.0.max(1)), f64::from(brief.size.1));
        let usual_size = least * libm::pow(most / least, 0.15 + 0.7 * through);
        let mut oddness = 0.45 * libm::log(size / usual_size).abs() + 0.08 * (groups - 3.0).max(0.0);
        oddness += if kinds.len() == 1 && brief.allowed.len() > 1 { 0.25 } else { 0.0 };
        oddness += 0.08 * kinds.len().saturating_sub(2) as f64;
        oddness += 0.3 * f64::from(brief.allowed.len() > 1 && self.repeats_by(lineup, &|_| 1.0));
        oddness += 0.15 * f64::from(self.repeats_by(lineup, &|kind| briefs.families[kind.0].hp));

        // Types come in one at a time, weakest first, over the first three quarters of the level.
        let is_known = |kind: &EnemyKind| self.seen[kind.0] || kinds.contains(kind);
        let (cast, known) = (briefs.cast.len() as f64, briefs.cast.iter().filter(|kind| is_known(kind)).count() as f64);
        let usual_known = (2.0 + (cast - 2.0) * through / 0.75).min(cast);
        oddness += 0.3 * ((known - usual_known).abs() - 0.5).max(0.0);
        for kind in kinds.iter().filter(|kind| !self.seen[kind.0] && !brief.required.contains(kind)) {
            let weaker = brief.allowed.iter().take_while(|other| *other != kind);
            oddness += 0.08 * weaker.filter(|other| !is_known(other)).count().min(6) as f64;
        }
        oddness
    }

    /// Whether a type that leads this wave, by count times `weight`, also led the one before.
    fn repeats_by(&self, lineup: &Lineup, weight: &dyn Fn(EnemyKind) -> f64) -> bool {
        let leads = |lineup: &Lineup, kind: EnemyKind| {
            let mass = |kind| f64::from(lineup.count_of(kind)) * weight(kind);
            let own = mass(kind);
            own > 0.0 && lineup.squads.iter().all(|other| mass(other.enemy) <= own)
        };
        let leads_both = |before| lineup.squads.iter().any(|own| leads(before, own.enemy) && leads(lineup, own.enemy));
        self.previous.as_ref().is_some_and(leads_both)
    }
}

/// What is known about the waves after this one.
pub struct Outlook {
    /// By enemy kind: whether a later wave is sure to send it.
    coming: Vec<bool>,
    free_waves: usize,
}

impl Outlook {
    /// `later` has an entry for each later wave: its lineup, if that is settled.
    pub fn new<'a>(briefs: &Briefs, later: impl Iterator<Item = Option<&'a Lineup>>) -> Self {
        let mut outlook = Self { coming: vec![false; briefs.families.len()], free_waves: 0 };
        for wave in later {
            outlook.free_waves += usize::from(wave.is_none());
            wave.iter().flat_map(|lineup| lineup.kinds()).for_each(|kind| outlook.coming[kind.0] = true);
        }
        outlook
    }

    /// Leaves the whole-pool rule to be judged elsewhere.
    pub fn open(briefs: &Briefs) -> Self {
        Self { coming: vec![true; briefs.families.len()], free_waves: 0 }
    }
}

pub struct Review {
    /// From 0 to 100.
    pub score: f64,
    /// Each with its wave, counted from 0.
    pub breaches: Vec<(usize, Breach)>,
}

/// Judges a whole level's waves. Locked waves are the designer's own, and break no rule.
pub fn review(stage: &Stage, lineups: &[Lineup]) -> Review {
    let briefs = Briefs::new(stage);
    let (mut history, mut breaches, mut oddness) = (History::new(&briefs), Vec::new(), 0.0);
    let (open, closed) = (Outlook::open(&briefs), Outlook::new(&briefs, std::iter::empty()));
    for (brief, lineup) in briefs.waves.iter().zip(lineups) {
        if !stage.level.waves[brief.index].locked && !lineup.squads.is_empty() {
            let outlook = if brief.index + 1 == lineups.len() { &closed } else { &open };
            let wave = (lineup, &Schedule::new(&stage.arena, lineup));
            history.check(&briefs, brief, wave, outlook, |breach, _| breaches.push((brief.index, breach)));
            oddness += history.oddness(&briefs, brief, lineup);
        }
        history = history.after(lineup);
    }
    let faults = (0.5 * oddness + 2.0 * breaches.len() as f64) / lineups.len().max(1) as f64;
    Review { score: (100.0 * libm::exp(-faults)).round(), breaches }
}
