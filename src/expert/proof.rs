//! Turns a plan into the layout of a fixed player, and finds the toughest waves that this really clears.

use std::sync::Arc;

use super::effort::Watch;
use super::plan::{Plan, SKILL};
use super::starts::skilled_players;
use super::toughness::{LEAST_MULTIPLIER, highest_multiplier, in_hundredths, toughened};
use crate::model::{Action, Build, Layout, Player};
use crate::player::{Builder, Draw, Halt, PLAYTEST_DICE, Run, Stage, layout_of};
use crate::sim::{Script, Stop, Ticks};

/// A tougher wave is now and then the easier one, so multipliers are tried from this far above the plan's own.
const LOOKS_ABOVE: f64 = 1.06;
/// They go down in steps of this share, and in longer ones once this many have failed.
const FINEST_STEP: f64 = 0.004;
const FAILURES_TO_A_STRIDE: usize = 20;

#[derive(Clone, Debug, PartialEq)]
pub struct BestPlay {
    /// The highest multiplier on every wave's HP scale at which a fixed player with `layout` clears the level, in
    /// hundredths. 0 if there is none.
    pub headroom: f64,
    /// The HP scale can go no higher, so the true headroom may be more.
    pub is_at_the_limit: bool,
    /// Its orders are those that were given at the headroom.
    pub layout: Layout,
    /// How it plays the waves as they stand, and what it loses to them.
    pub safest: Layout,
    pub lives_lost: f64,
    pub plan: Plan,
    pub plans_tried: usize,
}

impl BestPlay {
    /// The one to watch it at: its headroom, if it has any.
    pub fn multiplier_shown(&self) -> f64 {
        if self.headroom > 0.0 { self.headroom } else { 1.0 }
    }

    /// How it plays waves that are so much tougher.
    pub fn layout_at(&self, multiplier: f64) -> Layout {
        if multiplier == 1.0 {
            self.safest.clone()
        } else if multiplier == self.headroom || self.layout.orders.is_empty() {
            self.layout.clone()
        } else {
            self.layout.borrowing_orders(SKILL)
        }
    }
}

/// Its headroom.
impl std::fmt::Display for BestPlay {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}×{:.2}", if self.is_at_the_limit { "≥ " } else { "" }, self.headroom)
    }
}

/// By a fixed player with this layout, as a measurement of it would give them: a mean, where there is chance.
pub fn lives_lost(stage: &Stage, layout: &Layout, script: &Script, watch: Watch) -> Result<f64, Halt> {
    lives_lost_up_to(f64::INFINITY, stage, layout, script, watch)
}

/// It stops as soon as the mean is bound to reach `most`.
fn lives_lost_up_to(most: f64, stage: &Stage, layout: &Layout, script: &Script, watch: Watch) -> Result<f64, Halt> {
    let players = Builder::draw(stage, &Player::Fixed(layout.clone()), Draw::Reported);
    let (plays, mut lost) = (players.len() as f64, 0);
    for player in &players {
        let mut run = Run::new(stage, player.dice);
        while run.step(stage, player, script, Ticks::NEVER, &mut ()) != Stop::Over {
            watch.check()?;
            if (lost + run.world.deepest_loss()) as f64 >= most * plays {
                return Ok(most);
            }
        }
        lost += run.world.deepest_loss();
    }
    Ok(lost as f64 / plays)
}

/// Plays layouts through one level.
pub struct Prover<'a> {
    stage: &'a Arc<Stage>,
    /// The waves as they stand.
    script: Script,
    watch: Watch<'a>,
}

impl<'a> Prover<'a> {
    pub fn new(stage: &'a Arc<Stage>, watch: Watch<'a>) -> Self {
        Self { stage, script: stage.script(), watch }
    }

    /// `cleared` is the multiplier that the search saw the plan clear.
    pub fn prove(&self, plan: &Plan, cleared: f64) -> Result<BestPlay, Halt> {
        let layout = self.layout_of(plan, if cleared > 0.0 { cleared } else { 1.0 })?;
        let (headroom, clearing) = self.toughest_cleared(&layout, cleared)?;
        let mut best = BestPlay {
            headroom,
            is_at_the_limit: headroom >= highest_multiplier(&self.script),
            layout: clearing,
            lives_lost: lives_lost(self.stage, &layout, &self.script, self.watch)?,
            safest: layout.clone(),
            plan: plan.clone(),
            plans_tried: 0,
        };
        if best.lives_lost > 0.0 && headroom > 1.0 {
            let quick = self.layout_of(plan, 1.0)?.builds;
            let mut sooner = Vec::from([true, false].map(|sales| brought_forward(&layout.builds, &quick, sales)));
            sooner.dedup();
            for mut builds in sooner {
                if self.take_if_safer(&mut best, Layout { builds: builds.clone(), ..layout.clone() })? {
                    // The tough waves never pay for the rest.
                    builds.truncate(layout.builds.len());
                    best.layout = self.clearing(&Layout { builds, ..layout.clone() }, headroom)?.unwrap_or(best.layout);
                }
            }
        }
        Ok(best)
    }

    /// Has it play the waves as they stand by the `safest` plan, or as a skilled player does, if that costs fewer lives.
    pub fn make_safe(&self, best: &mut BestPlay, safest: &Plan) -> Result<(), Halt> {
        if best.lives_lost > 0.0 {
            self.take_if_safer(best, self.layout_of(safest, 1.0)?)?;
        }
        if best.lives_lost > 0.0 {
            for player in skilled_players(0) {
                self.take_if_safer(best, self.history_of(&player, 1.0)?)?;
            }
        }
        if best.headroom < 1.0
            && let Some(clearing) = self.clearing(&best.safest, 1.0)?
        {
            (best.headroom, best.layout) = (1.0, clearing);
            best.is_at_the_limit = highest_multiplier(&self.script) <= 1.0;
        }
        Ok(())
    }

    fn take_if_safer(&self, best: &mut BestPlay, layout: Layout) -> Result<bool, Halt> {
        let lost = lives_lost_up_to(best.lives_lost, self.stage, &layout, &self.script, self.watch)?;
        let is_safer = lost < best.lives_lost;
        if is_safer {
            (best.safest, best.lives_lost) = (layout, lost);
        }
        Ok(is_safer)
    }

    /// The multiplier, and the layout with the orders that clear it.
    fn toughest_cleared(&self, layout: &Layout, cleared: f64) -> Result<(f64, Layout), Halt> {
        let mut headroom = in_hundredths(cleared * LOOKS_ABOVE).min(highest_multiplier(&self.script));
        let mut failures = 0;
        while headroom > 0.0 {
            if let Some(clearing) = self.clearing(layout, headroom)? {
                return Ok((headroom, clearing));
            }
            let step = headroom * FINEST_STEP * (1 + failures / FAILURES_TO_A_STRIDE).pow(2) as f64;
            let next = in_hundredths(headroom - step.max(LEAST_MULTIPLIER));
            headroom = if headroom > cleared { next.max(cleared) } else { next };
            failures += 1;
        }
        Ok((0.0, self.with_orders_given(layout, 1.0)?))
    }

    /// The layout with the orders that it gives against waves so much tougher, if it then keeps a life.
    fn clearing(&self, layout: &Layout, multiplier: f64) -> Result<Option<Layout>, Halt> {
        let (layout, lives) = (self.with_orders_given(layout, multiplier)?, self.stage.level.lives.into());
        let lost = lives_lost_up_to(lives, self.stage, &layout, &toughened(&self.script, multiplier), self.watch)?;
        Ok((lost < lives).then_some(layout))
    }

    fn with_orders_given(&self, layout: &Layout, multiplier: f64) -> Result<Layout, Halt> {
        if layout.borrowed_orders.is_none() {
            return Ok(layout.clone());
        }
        let orders = self.history_of(&Builder::fixed(self.stage, layout), multiplier)?.orders;
        Ok(Layout { orders, borrowed_orders: None, ..layout.clone() })
    }

    /// What the plan buys and calls, and when, against waves so much tougher. Its orders are borrowed.
    fn layout_of(&self, plan: &Plan, multiplier: f64) -> Result<Layout, Halt> {
        let layout = self.history_of(&plan.player(self.stage), multiplier)?;
        Ok(if self.stage.has_orders { layout.borrowing_orders(SKILL) } else { layout })
    }

    fn history_of(&self, player: &Builder, multiplier: f64) -> Result<Layout, Halt> {
        let (stage, script) = (self.stage, toughened(&self.script, multiplier));
        let run = Run::new(stage, PLAYTEST_DICE).finish(stage, player, &script, &mut (), self.watch.cancel)?;
        let mut layout = layout_of(stage, &run.history);
        layout.builds.retain(|build| build.wave as usize <= stage.level.waves.len());
        Ok(layout)
    }
}

/// Tough waves pay `slow`ly, and the waves as they stand `quick`ly. A fixed player waits for the gold anyway, so it can
/// play both with each build due at the earlier time. It does not wait with a sale, which may therefore have to stay.
fn brought_forward(slow: &[Build], quick: &[Build], moves_sales: bool) -> Vec<Build> {
    let is_same = |(a, b): &(&Build, &Build)| (&a.tower, a.at, a.action) == (&b.tower, b.at, b.action);
    let common = slow.iter().zip(quick).take_while(is_same).map(|(slow, quick)| {
        let moves = (quick.wave, quick.time) < (slow.wave, slow.time) && (moves_sales || slow.action != Action::Sell);
        if moves { quick } else { slow }
    });
    let mut builds = Vec::from_iter(common.cloned());
    let rest = if builds.len() == slow.len() { quick } else { slow };
    builds.extend_from_slice(&rest[builds.len()..]);
    builds
}
