//! Gold that nobody needs, and a slot that decides the level.

use super::figures::Balance;
use super::finding::{Fault, Finding, Proof};
use super::shares::Account;
use crate::expert::{Effort, Offer, Watch, best_play};
use crate::model::Spot;
use crate::player::{Builder, Halt, Run, Taste, layout_of};
use crate::sim::{Stop, Ticks};

/// Gold piles up when this share of all that was earned lies unspent, for at least so many waves, to the end.
const PILE: f64 = 0.2;
const WAVES_OF_A_PILE: usize = 2;
/// A slot is looked into if it deals this share of the damage, and decides the level if the headroom falls to this share.
const BUSY: f64 = 0.2;
const DECISIVE: f64 = 0.75;

/// By a skilled player, since the expert stops buying once it has enough.
pub fn about_gold(offer: &Offer, watch: Watch) -> Result<Option<Finding>, Halt> {
    let stage = &offer.stage;
    let (compiled, script) = (&stage.compiled, stage.script());
    let player = Builder::skilled(Taste::Value, 0);
    let cheapest = compiled.buyable().map(|kind| compiled[kind].cost).min().unwrap_or_default();
    let (mut run, mut piles, mut stop) = (Run::new(stage, player.dice), Vec::new(), Stop::WaveStarted);
    while stop != Stop::Over {
        watch.check()?;
        if stop == Stop::WaveStarted {
            run.take_turn(stage, &player, &script);
            let (gold, earned) = (run.world.gold(), run.world.earned());
            piles.push((gold > cheapest.max(earned.scaled(PILE))).then_some((gold.coins(), earned.coins())));
        }
        stop = run.step(stage, &player, &script, Ticks::NEVER, &mut ());
    }
    let first = piles.iter().rposition(Option::is_none).map_or(0, |wave| wave + 1);
    let last = piles.last().copied().flatten().filter(|_| piles.len() - first >= WAVES_OF_A_PILE);
    Ok(last.map(|(gold, earned)| Finding {
        fault: Fault::IdleGold(first),
        title: format!("Gold piles up unspent from wave {}", first + 1),
        reason: format!(
            "A skilled simulated player finds nothing more worth buying, and meets the last wave with {gold:.0} of the \
             {earned:.0} gold that it earned. Add room for towers or dearer upgrades, or pay less."
        ),
        proof: Proof {
            caption: "The play of a skilled simulated player".to_owned(),
            layout: layout_of(stage, &run.history),
            multiplier: 1.0,
            wave: first,
        },
    }))
}

pub fn about_a_slot(
    balance: &Balance,
    account: &Account,
    effort: Effort,
    watch: Watch,
) -> Result<Option<Finding>, Halt> {
    let (stage, best) = (&balance.offer.stage, &balance.best);
    // Among a few slots each is bound to matter.
    let is_busy = |share: f64| share >= BUSY.max(2.0 / stage.sites().len() as f64) && !stage.level.map.is_open();
    let Some((site, share)) = account.busiest_site.filter(|&(_, share)| is_busy(share)) else {
        (watch.spent)(effort);
        return Ok(None);
    };
    let (without, slot) =
        (best_play(&balance.offer.without_site(site), effort, &[&best.plan], watch)?, Spot::from(site));
    Ok((without.headroom < DECISIVE * best.headroom).then(|| Finding {
        fault: Fault::DecisiveSlot(slot),
        title: format!("The slot at {slot} decides the level"),
        reason: format!(
            "In the best play it deals {:.0}% of the damage. Left empty, the headroom falls from {best} to {without}.",
            100.0 * share
        ),
        proof: Proof::new(
            stage,
            format!("The best play without the slot at {slot}"),
            &without,
            best.multiplier_shown(),
        ),
    }))
}
