//! Where the gold of a play goes, and where its damage comes from.

use std::collections::BTreeMap;

use crate::expert::{BestPlay, Watch, toughened};
use crate::model::Action;
use crate::player::{Builder, Halt, PLAYTEST_DICE, Run, Stage};
use crate::sim::{Command, CompiledLevel, Dealer, Point, RecordedCommand, Replay, TowerKind, World};

/// One family's part of a whole, from 0 to 1.
#[derive(Clone, Debug)]
pub struct Shares {
    pub overall: f64,
    pub by_wave: Vec<f64>,
}

/// Gold or damage. Lists of these are summed in an order that no row of the table bears on.
struct Amount {
    wave: usize,
    tower: TowerKind,
    size: f64,
}

/// What a play buys, against the toughest waves that it clears.
pub struct Spending(Vec<Amount>);

impl Spending {
    pub fn of(stage: &Stage, play: &BestPlay, watch: Watch) -> Result<Self, Halt> {
        Ok(Self::from_history(&stage.compiled, &history_of(stage, play, watch)?))
    }

    fn from_history(compiled: &CompiledLevel, history: &[RecordedCommand]) -> Self {
        let mut standing = BTreeMap::new();
        let purchases = history.iter().filter_map(|recorded| match recorded.command {
            Command::Tower(Action::Build | Action::Upgrade, tower) if recorded.wave < compiled.wave_count() => {
                let surcharge = compiled.surcharge(tower.kind, standing.values().copied());
                let price = compiled.step_cost(standing.insert(tower.at, tower.kind), tower.kind) + surcharge;
                Some(Amount { wave: recorded.wave, tower: tower.kind, size: price.coins() })
            }
            Command::Tower(Action::Sell, tower) => standing.remove(&tower.at).and(None),
            _ => None,
        });
        Self(purchases.collect())
    }

    /// Of this tower, and all that it leads to.
    pub fn share_of(&self, compiled: &CompiledLevel, tower: TowerKind) -> f64 {
        share_of(compiled, tower, &self.0, |_| true)
    }
}

/// The best play, against the toughest waves that it clears.
pub struct Account {
    pub spending: Spending,
    /// The HP that towers took off each wave.
    damage: Vec<Amount>,
    /// The site whose towers dealt most, and its share.
    pub busiest_site: Option<(Point, f64)>,
}

impl Account {
    pub fn of(stage: &Stage, best: &BestPlay, watch: Watch) -> Result<Self, Halt> {
        let (compiled, script) = (&stage.compiled, toughened(&stage.script(), best.multiplier_shown()));
        let history = history_of(stage, best, watch)?;
        let spending = Spending::from_history(compiled, &history);
        let start = World::new(compiled, PLAYTEST_DICE);
        let replay = Replay::record(compiled.clone(), script, start, history, None, || watch.check().is_err());

        let (mut damage, mut by_site) = (Vec::new(), BTreeMap::new());
        for (wave, record) in replay.ok_or(Halt::Cancelled)?.waves {
            let mut dealers = Vec::from_iter(record.damage);
            dealers.sort_by(|(_, (_, a)), (_, (_, b))| a.total_cmp(b));
            for (dealer, (tower, hp)) in dealers {
                let owner = if let Dealer::Site(at) = dealer {
                    *by_site.entry((at.x, at.y)).or_insert(0.0) += hp;
                    Some(tower.kind)
                } else {
                    compiled
                        .buyable()
                        .find(|&kind| compiled[kind].troop.is_some_and(|troop| compiled[troop].weapon == tower.kind))
                };
                damage.extend(owner.map(|tower| Amount { wave, tower, size: hp }));
            }
        }
        let all: f64 = by_site.values().sum();
        let busiest = by_site.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
        Ok(Self { spending, damage, busiest_site: busiest.map(|((x, y), hp)| (Point { x, y }, share(hp, all))) })
    }

    /// Of all the gold spent by each wave, and of the damage in each.
    pub fn shares(&self, compiled: &CompiledLevel, family: TowerKind) -> [Shares; 2] {
        let shares = |amounts: &[Amount], counts_in: fn(&Amount, usize) -> bool| Shares {
            overall: share_of(compiled, family, amounts, |_| true),
            by_wave: Vec::from_iter(
                (0..compiled.wave_count())
                    .map(|wave| share_of(compiled, family, amounts, |amount| counts_in(amount, wave))),
            ),
        };
        [shares(&self.spending.0, |gold, wave| gold.wave <= wave), shares(&self.damage, |hp, wave| hp.wave == wave)]
    }
}

fn history_of(stage: &Stage, play: &BestPlay, watch: Watch) -> Result<Vec<RecordedCommand>, Halt> {
    let (player, script) = (Builder::fixed(stage, &play.layout), toughened(&stage.script(), play.multiplier_shown()));
    Ok(Run::new(stage, PLAYTEST_DICE).finish(stage, &player, &script, &mut (), watch.cancel)?.history)
}

fn share_of(compiled: &CompiledLevel, tower: TowerKind, amounts: &[Amount], counts: impl Fn(&Amount) -> bool) -> f64 {
    let counted = || amounts.iter().filter(|amount| counts(amount));
    let part = counted().filter(|amount| compiled.lineage(amount.tower).any(|base| base == tower));
    share(part.map(|amount| amount.size).sum(), counted().map(|amount| amount.size).sum())
}

fn share(part: f64, whole: f64) -> f64 {
    if part > 0.0 { part / whole } else { 0.0 }
}
