//! A player's gold.

use crate::sim::{Gold, Ticks};

#[derive(Clone, Debug)]
pub(in crate::sim) struct Purse {
    pub gold: Gold,
    /// The start gold and all that has been paid since. Refunds do not count.
    pub earned: Gold,
    /// Steady income is rounded once from each wave's start, however often it is paid.
    income_from: Ticks,
    income_paid: Gold,
}

impl Purse {
    pub fn new(gold: Gold) -> Self {
        Self { gold, earned: gold, income_from: Ticks::ZERO, income_paid: Gold::ZERO }
    }

    pub fn earn(&mut self, amount: Gold) {
        self.gold.earn(amount);
        self.earned.earn(amount);
    }

    /// Pays what `rate`, in coins a second, has brought up to `now`.
    pub fn accrue(&mut self, rate: f64, now: Ticks) {
        let total = Gold::from_coins(rate * (now - self.income_from).seconds());
        self.earn(total - self.income_paid);
        self.income_paid = total;
    }

    pub fn restart_income(&mut self, now: Ticks) {
        self.income_from = now;
        self.income_paid = Gold::ZERO;
    }

    /// Ticks that `rate` needs to bring the gold in hand to `wanted`, or a few less.
    pub fn wait_for(&self, wanted: Gold, rate: f64) -> Ticks {
        let rounding = Gold(2);
        let ticks = (wanted - self.gold - rounding).coins() / rate * 60.0;
        if ticks < Ticks::NEVER.0 as f64 { Ticks(ticks as i64).max(Ticks::ONE) } else { Ticks::NEVER }
    }
}
