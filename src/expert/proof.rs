//! Turns a plan into the builds of a fixed player, and finds the toughest waves that those builds really clear.

use std::sync::Arc;

use super::{BestPlay, Watch};
use crate::model::{Action, Build, Player, limits};
use crate::player::{Builder, Draw, Halt, PLAYTEST_DICE, Run, Stage, Step, layout_of};
use crate::sim::{Schedule, Script};

pub const LEAST_MULTIPLIER: f64 = 0.01;
/// A tougher wave is now and then the easier one, so multipliers are tried from this far above the plan's own.
const LOOKS_ABOVE: f64 = 1.06;
/// They go down in steps of this share, and in longer ones once this many have failed.
const FINEST_STEP: f64 = 0.004;
const FAILURES_TO_A_STRIDE: usize = 20;

pub fn in_hundredths(multiplier: f64) -> f64 {
    (multiplier * 100.0).round() / 100.0
}

/// With every wave's HP scale multiplied.
pub fn toughened(script: &Script, multiplier: f64) -> Script {
    Script(
        script.0.iter().map(|wave| Arc::new(Schedule::clone(wave).with_hp_scale(wave.hp_scale * multiplier))).collect(),
    )
}

/// The most that leaves every wave's HP scale within its bounds.
pub fn highest_multiplier(script: &Script) -> f64 {
    let highest_scale = script.0.iter().map(|wave| wave.hp_scale).fold(1.0, f64::max);
    (limits::HP_SCALE / highest_scale * 100.0 - 1e-6).floor().max(100.0) / 100.0
}

/// By a fixed player with these builds, as a measurement of it would give them: a mean, where there is chance.
pub fn lives_lost(stage: &Stage, builds: &[Build], script: &Script, watch: Watch) -> Result<f64, Halt> {
    let players = Builder::draw(stage, &Player::fixed(builds.to_vec()), Draw::Reported);
    let lost = players.iter().map(|player| {
        let run = Run::new(stage, player.dice).finish(stage, player, script, &mut (), watch.cancel)?;
        Ok(run.world.lives_lost() as f64)
    });
    Ok(lost.sum::<Result<f64, Halt>>()? / players.len() as f64)
}

/// What the plan buys, and when, against waves so much tougher.
pub fn builds_of(stage: &Stage, plan: &[Step], multiplier: f64, watch: Watch) -> Result<Vec<Build>, Halt> {
    let (player, script) = (Builder::planned(plan.to_vec()), toughened(&stage.script(), multiplier));
    let run = Run::new(stage, PLAYTEST_DICE).finish(stage, &player, &script, &mut (), watch.cancel)?;
    let mut builds = layout_of(stage, &run.deeds).builds;
    builds.retain(|build| build.wave as usize <= stage.level.waves.len());
    Ok(builds)
}

/// `cleared` is the multiplier that the search saw the plan clear.
pub fn of(stage: &Stage, plan: &[Step], cleared: f64, watch: Watch) -> Result<BestPlay, Halt> {
    let script = stage.script();
    let (builds, highest) =
        (builds_of(stage, plan, if cleared > 0.0 { cleared } else { 1.0 }, watch)?, highest_multiplier(&script));
    let clears = |builds: &[Build], multiplier| {
        Ok::<_, Halt>(lives_lost(stage, builds, &toughened(&script, multiplier), watch)? < stage.level.lives.into())
    };
    let mut headroom = in_hundredths(cleared * LOOKS_ABOVE).min(highest);
    for failures in 0.. {
        if headroom <= 0.0 || clears(&builds, headroom)? {
            break;
        }
        let step = headroom * FINEST_STEP * (1 + failures / FAILURES_TO_A_STRIDE).pow(2) as f64;
        let next = in_hundredths(headroom - step.max(LEAST_MULTIPLIER)).max(0.0);
        headroom = if headroom > cleared { next.max(cleared) } else { next };
    }

    let mut best = (lives_lost(stage, &builds, &script, watch)?, builds);
    if best.0 > 0.0 && headroom > 1.0 {
        let quick = builds_of(stage, plan, 1.0, watch)?;
        let mut sooner = Vec::from([true, false].map(|moves_sales| brought_forward(&best.1, &quick, moves_sales)));
        sooner.dedup();
        for builds in sooner {
            let lost = lives_lost(stage, &builds, &script, watch)?;
            if lost < best.0 && clears(&builds, headroom)? {
                best = (lost, builds);
            }
        }
    }
    let (lives_lost, builds) = best;
    Ok(BestPlay {
        headroom,
        is_at_the_limit: headroom >= highest,
        lives_lost,
        builds,
        plan: plan.to_vec(),
        plans_tried: 0,
    })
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
