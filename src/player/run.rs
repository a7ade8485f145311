//! One player's way through a level: gold, lives and towers, stepped wave by wave.

use std::sync::{Arc, OnceLock};

use super::Stage;
use crate::model::Action;
use crate::sim::{Defence, Gold, Outcome, Placed, Point, Ticks, TowerKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("not enough gold")]
    TooDear,
    #[error("the level allows no more towers")]
    TowerLimit,
    #[error("a tower already stands there")]
    Occupied,
    #[error("no tower stands there")]
    Empty,
    #[error("that tower does not go on what stands there")]
    WrongBase,
}

#[derive(Clone, Debug)]
pub struct Run {
    /// The wave that comes next, counted from 0.
    pub wave: usize,
    pub gold: Gold,
    /// The start gold and all income since.
    pub earned: Gold,
    /// The income from the last wave and the break after it.
    pub last_income: Gold,
    pub lives_lost: u64,
    /// How far its builder has got: a place in a list, or a count of purchases.
    pub(super) cursor: usize,
    towers: Vec<Placed>,
    defence: OnceLock<Arc<Defence>>,
}

impl Run {
    /// The break before the first wave.
    pub fn new(stage: &Stage) -> Self {
        let mut gold = Gold::from_coins(stage.level.gold);
        gold.earn(income(stage, 0, Ticks::ZERO));
        let (towers, defence) = (Vec::new(), OnceLock::new());
        Self { wave: 0, gold, earned: gold, last_income: Gold::ZERO, lives_lost: 0, cursor: 0, towers, defence }
    }

    pub fn towers(&self) -> &[Placed] {
        &self.towers
    }

    pub fn tower_at(&self, at: Point) -> Option<TowerKind> {
        self.towers.iter().find(|tower| tower.at == at).map(|tower| tower.kind)
    }

    pub fn has_room(&self, stage: &Stage) -> bool {
        self.towers.len() < stage.level.tower_limit()
    }

    pub fn is_lost(&self, stage: &Stage) -> bool {
        self.lives_lost >= stage.level.lives.into()
    }

    pub fn defence(&self, stage: &Stage) -> &Arc<Defence> {
        self.defence.get_or_init(|| Arc::new(Defence::new(&stage.arena, self.towers.clone())))
    }

    /// An upgraded tower keeps its place in the firing order. Selling ignores `kind`.
    pub fn act(&mut self, stage: &Stage, action: Action, kind: TowerKind, at: Point) -> Result<(), Refusal> {
        let standing = self.towers.iter().position(|tower| tower.at == at);
        match (action, standing) {
            (Action::Build, Some(_)) => return Err(Refusal::Occupied),
            (Action::Build, None) if !self.has_room(stage) => return Err(Refusal::TowerLimit),
            (Action::Build, None) => {
                self.pay(stage, kind, None)?;
                self.towers.push(Placed { kind, at });
            }
            (_, None) => return Err(Refusal::Empty),
            (Action::Upgrade, Some(index)) => {
                self.pay(stage, kind, Some(self.towers[index].kind))?;
                self.towers[index].kind = kind;
            }
            (Action::Sell, Some(index)) => self.gold.earn(Self::refund(stage, self.towers.remove(index).kind)),
        }
        self.defence.take();
        Ok(())
    }

    /// What selling a tower of this kind returns.
    pub fn refund(stage: &Stage, kind: TowerKind) -> Gold {
        let steps = std::iter::successors(Some(kind), |&step| stage.arena[step].upgrades_from);
        steps.fold(Gold::ZERO, |sum, step| sum + stage.arena[step].cost).scaled(stage.level.refund)
    }

    fn pay(&mut self, stage: &Stage, kind: TowerKind, base: Option<TowerKind>) -> Result<(), Refusal> {
        let tower = &stage.arena[kind];
        if tower.upgrades_from != base {
            return Err(Refusal::WrongBase);
        }
        if tower.cost > self.gold {
            return Err(Refusal::TooDear);
        }
        self.gold -= tower.cost;
        Ok(())
    }

    /// Moves on to the end of the next break.
    pub fn finish_wave(&mut self, stage: &Stage, outcome: &Outcome) {
        let bonus = Gold::from_coins(stage.level.wave_bonus + stage.level.waves[self.wave].bonus);
        self.wave += 1;
        self.last_income = outcome.gold + bonus + income(stage, self.wave, outcome.duration);
        self.gold.earn(self.last_income);
        self.earned.earn(self.last_income);
        self.lives_lost += u64::from(outcome.lives);
    }
}

/// The steady income over a fight and the break before `next_wave`.
fn income(stage: &Stage, next_wave: usize, fight: Ticks) -> Gold {
    let delay = stage.level.waves.get(next_wave).map_or(Ticks::ZERO, |wave| Ticks::from_seconds(wave.delay));
    Gold::from_coins(stage.level.income * (fight + delay).seconds())
}
