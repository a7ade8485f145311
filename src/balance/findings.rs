//! What is wrong with a level's towers, gold and slots, in plain words and with a play that shows it.

use std::sync::Arc;

use super::shares::Account;
use super::{Balance, Family};
use crate::expert::{BestPlay, Effort, Watch, best_play, toughened};
use crate::model::{Build, Layout, Spot};
use crate::player::{Builder, Halt, Run, Stage, Taste, layout_of};
use crate::sim::{Gold, Stop, Ticks, TowerKind};

/// Shares of the best play's headroom. Below the first something is missed, and above the second it is not.
const MISSED: f64 = 0.85;
const NOT_MISSED: f64 = 0.97;
/// With under this share of the headroom left, the level rests on the family that was taken away.
const LITTLE_LEFT: f64 = 0.5;
/// Multiples of the next family's value for gold: one that alone makes a family dominant, and one that bears out
/// weaker evidence of it.
const FAR_BETTER: f64 = 3.0;
const BETTER: f64 = 1.25;
/// Below this share of the others' value against every enemy, a family that is not missed is useless.
const POOR: f64 = 0.6;
/// Gold piles up when this share of all that was earned lies unspent, for at least so many waves, to the end.
const PILE: f64 = 0.2;
const WAVES_OF_A_PILE: usize = 2;
/// A slot is looked into if it deals this share of the damage, and decides the level if the headroom falls to this share.
const BUSY: f64 = 0.2;
const DECISIVE: f64 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Dominant(TowerKind),
    Useless(TowerKind),
    Compulsory(TowerKind),
    /// From this wave, counted from 0.
    IdleGold(usize),
    DecisiveSlot(Spot),
}

impl Fault {
    pub fn is_of_a_tower(self) -> bool {
        matches!(self, Self::Dominant(_) | Self::Useless(_) | Self::Compulsory(_))
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub fault: Fault,
    pub title: String,
    pub reason: String,
    pub proof: Proof,
}

/// A fixed player's builds, and the multiplier on the waves' HP to watch them at.
#[derive(Clone, Debug, PartialEq)]
pub struct Proof {
    pub caption: String,
    pub builds: Vec<Build>,
    pub multiplier: f64,
    /// Where to start watching, counted from 0.
    pub wave: usize,
}

impl Proof {
    /// From the wave that costs the most lives, or else the last.
    fn new(stage: &Stage, caption: String, play: &BestPlay, multiplier: f64) -> Self {
        let (builds, script) = (play.builds.clone(), toughened(&stage.script(), multiplier));
        let player = Builder::fixed(stage, &Layout { builds: builds.clone(), ..Layout::default() });
        let mut run = Run::new(stage, player.dice);
        let stops = std::iter::repeat_with(|| run.step(stage, &player, &script, Ticks::NEVER, &mut ()));
        let tallies = stops.take_while(|&stop| stop != Stop::Over).filter_map(|stop| match stop {
            Stop::WaveEnded(tally) => Some(tally),
            _ => None,
        });
        let wave = tallies.max_by_key(|tally| (tally.lives, tally.entered > 0)).map_or(0, |tally| tally.wave);
        Self { caption, builds, multiplier, wave }
    }
}

pub fn about_towers(balance: &Balance) -> Vec<Finding> {
    let dominant = Vec::from_iter(balance.families.iter().filter(|own| is_dominant(balance, own)).map(|own| own.tower));
    let (stage, best, mut findings) = (&balance.stage, &balance.best, Vec::new());
    for family in balance.families.iter().filter(|_| balance.families.len() > 1) {
        let (Family { tower, alone, without, .. }, name) = (family, balance.name(family.tower));
        let lacking = |multiplier| Proof::new(stage, format!("The best play without {name}"), without, multiplier);
        if dominant.contains(tower) {
            let is_enough = alone.headroom >= MISSED * best.headroom;
            let evidence = match is_enough {
                true => format!("Alone it reaches {alone}"),
                false => format!("It gives {:.1} times the value for gold of any other", advantage(balance, family)),
            };
            let only = || Proof::new(stage, format!("The best play with only {name}"), alone, alone.multiplier_shown());
            findings.push(Finding {
                fault: Fault::Dominant(*tower),
                title: format!("{name} is dominant"),
                reason: format!(
                    "{evidence}, and the best play puts {:.0}% of its gold into it. The headroom is {best} with every \
                     tower, and {without} with all the others.",
                    100.0 * family.gold.overall
                ),
                proof: if is_enough { only() } else { lacking(best.multiplier_shown()) },
            });
        }
        if is_compulsory(balance, family) {
            let arena = &balance.stage.arena;
            let left =
                Vec::from_iter(balance.matchups.left_to(arena, *tower).into_iter().map(|own| arena[own].id.as_ref()));
            let cause =
                if left.is_empty() { String::new() } else { format!("No other tower hurts {}. ", left.join(" or ")) };
            findings.push(Finding {
                fault: Fault::Compulsory(*tower),
                title: format!("{name} is compulsory"),
                reason: format!("{cause}No play without it was found to clear the level: the headroom falls from {best} to {without}."),
                proof: lacking(1.0),
            });
        }
        let is_missed = without.headroom < NOT_MISSED * best.headroom;
        if let Some(flaw) = flaw(balance, family, &dominant).filter(|_| !is_missed) {
            findings.push(Finding {
                fault: Fault::Useless(*tower),
                title: format!("{name} is never worth buying"),
                reason: format!("{flaw}. The headroom is {best} with it, and {without} without it."),
                proof: lacking(without.multiplier_shown()),
            });
        }
    }
    findings
}

/// A family's value for gold, over that of the best other.
fn advantage(balance: &Balance, family: &Family) -> f64 {
    let value = |is_own| balance.matchups.value(|kind| (balance.stage.arena.family_of(kind) == family.tower) == is_own);
    value(true) / value(false).max(1e-12)
}

fn is_compulsory(balance: &Balance, family: &Family) -> bool {
    let (best, without) = (balance.best.headroom, family.without.headroom);
    without < if best >= 1.0 { (MISSED * best).min(1.0) } else { LITTLE_LEFT * best }
}

fn is_dominant(balance: &Balance, family: &Family) -> bool {
    let (best, advantage) = (balance.best.headroom, advantage(balance, family));
    let has_a_rival = balance.matchups.value(|kind| balance.stage.arena.family_of(kind) != family.tower) > 0.0;
    let is_enough = family.without.headroom < MISSED * best && family.alone.headroom >= MISSED * best;
    // It may need a helper to do its best, and still be all that matters.
    let carries_the_rest = family.without.headroom < LITTLE_LEFT * best && !is_compulsory(balance, family);
    has_a_rival
        && (advantage >= FAR_BETTER && family.gold.overall > 0.0
            || carries_the_rest && advantage >= BETTER
            || is_enough && (advantage >= BETTER || !is_compulsory(balance, family)))
}

/// Why nobody would want the family, if that is so. Beside a `dominant` one all are poor, so those are left out.
fn flaw(balance: &Balance, family: &Family, dominant: &[TowerKind]) -> Option<String> {
    let (stage, arena) = (&balance.stage, &balance.stage.arena);
    let members = || arena.members_of(family.tower);
    let others = || balance.families.iter().map(|own| own.tower).filter(|&own| own != family.tower);
    if stage.is_mere_wall(family.tower) {
        let is_dear = others().any(|other| arena[other].cost <= arena[family.tower].cost);
        return is_dear.then(|| "As a wall it costs no less than a tower that fights".to_owned());
    }
    let returns = |kind: TowerKind| arena[kind].earns.coins() * arena.wave_count() as f64;
    if members().any(|kind| returns(kind) > arena.price_with_bases(kind).coins()) {
        return None;
    }
    let rivals = Vec::from_iter(others().filter(|own| !dominant.contains(own)));
    let best_case = balance.matchups.best_case(arena, family.tower, &rivals);
    (best_case < POOR).then(|| match best_case {
        _ if members().any(|kind| arena[kind].earns > Gold::ZERO) => "It never earns its price back".to_owned(),
        ..0.005 => "For its price it stops next to nothing".to_owned(),
        _ => format!(
            "For its price it stops at most {:.0}% of what another tower does, against any enemy",
            100.0 * best_case
        ),
    })
}

/// By a skilled player, since the expert stops buying once it has enough.
pub fn about_gold(stage: &Arc<Stage>, watch: Watch) -> Result<Option<Finding>, Halt> {
    let (arena, script) = (&stage.arena, stage.script());
    let player = Builder::skilled(stage.clone(), Taste::Value, 0);
    let cheapest = arena.buyable().map(|kind| arena[kind].cost).min().unwrap_or_default();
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
            caption: "The builds of a skilled simulated player".to_owned(),
            builds: layout_of(stage, &run.deeds).builds,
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
    let (stage, best) = (&balance.stage, &balance.best);
    // Among a few slots each is bound to matter.
    let is_busy = |share: f64| share >= BUSY.max(2.0 / stage.sites().len() as f64) && !stage.level.map.is_open();
    let Some((site, share)) = account.busiest_site.filter(|own| is_busy(own.1)) else {
        (watch.spent)(effort);
        return Ok(None);
    };
    let (without, slot) =
        (best_play(&Arc::new(stage.without_site(site)), effort, &[&best.plan], watch)?, Spot::from(site));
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
