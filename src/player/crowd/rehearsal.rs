//! A skilled player thinks the coming fight through. If it would lose lives, it tries other ways to spend its gold.

use std::cell::Cell;
use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::character::Character;
use super::shopping::{Shopper, ground};
use crate::model::{Action, BuildTime};
use crate::player::memory::Approach;
use crate::player::run::{Decider, Run};
use crate::player::scripted::work_towards;
use crate::player::stage::Stage;
use crate::seed::{self, Purpose, Rng};
use crate::sim::{EnemyKind, Gold, Leaks, Placed, Script, Stop, Ticks};

pub const REHEARSES_FROM: f64 = 0.68;
/// Where building goes on, it looks this far ahead, and again after this long until it has seen all that is coming.
pub const FORESIGHT: Ticks = Ticks(40 * 60);
const AGAIN_AFTER: Ticks = Ticks(25 * 60);
/// For the least skill that rehearses and for a skill of 1: the other ways to spend that it tries, and the moves.
const APPROACHES: [f64; 2] = [4.0, 9.0];
const MOVES: [f64; 2] = [12.0, 28.0];
/// The share of the moves that are to any tower, and not to one of a kind that it has.
const NOVELTY: f64 = 0.4;
/// A move takes no more than this share of its gold.
const SPARE_GOLD: f64 = 0.5;
/// It takes up a better way so many times over, and each may swap so many towers.
const ROUNDS: usize = 4;
const SWAPS: u32 = 4;
/// Another way must save this many lives, and this share of them.
const LEAST_GAIN: [f64; 2] = [0.2, 0.02];
/// It saves for interest while its towers would hold this many times the HP.
const SAFE_TO_SAVE: f64 = 1.5;

pub struct Rehearsal<'a, D> {
    pub stage: &'a Stage,
    pub character: &'a Character,
    pub player: &'a D,
    /// Those of the fights that it has played.
    pub shots: Cell<u64>,
}

/// The loss, and the enemies that it is to.
#[derive(Default)]
struct Blame {
    loss: f64,
    by_enemy: Vec<(EnemyKind, f64)>,
    /// How long the fight went on.
    length: Ticks,
}

impl Blame {
    fn add(&mut self, enemy: EnemyKind, loss: f64) {
        self.loss += loss;
        match self.by_enemy.iter_mut().find(|(other, _)| *other == enemy) {
            Some((_, own)) => *own += loss,
            None => self.by_enemy.push((enemy, loss)),
        }
    }
}

impl<D: Decider> Rehearsal<'_, D> {
    /// Sets the run's approach, and when it is next thought over.
    pub fn hold(&self, run: &mut Run, script: &Script) {
        let goes_on = self.stage.level.building == BuildTime::AnyTime;
        run.memory.rehearses_at = if goes_on { run.world.now() + AGAIN_AFTER } else { Ticks::NEVER };
        let (whole, script) = (script, &in_sight(run, script, if goes_on { FORESIGHT } else { Ticks::NEVER }));
        let (compiled, world) = (&self.stage.compiled, &run.world);
        let can_save = compiled.terms.interest > 0.0
            && world.waves_started() < compiled.wave_count()
            && !world.towers().is_empty();
        let saves = can_save && self.play(run, script, Approach::Saving, 0.0).loss == 0.0;
        run.memory.approach = if saves { Approach::Saving } else { Approach::Usual };
        if saves {
            return;
        }
        let mut feared = self.play(run, script, Approach::Usual, f64::INFINITY);
        let sees_all = whole.0.iter().zip(&script.0).all(|(wave, seen)| Arc::ptr_eq(wave, seen));
        if sees_all && feared.loss == 0.0 {
            run.memory.rehearses_at = Ticks::NEVER;
        } else if sees_all {
            // At a fixed interval, rehearsing would grow with the square of a fight's length.
            run.memory.rehearses_at = run.memory.rehearses_at.max(run.world.now() + Ticks(feared.length.0 / 2));
        }
        for _ in 0..ROUNDS {
            let Some((approach, blame)) = self.better_approach(run, script, &feared) else { break };
            (run.memory.approach, feared) = (approach, blame);
            Shopper::new(self.stage, self.character, run).shop(run);
        }
        if feared.loss > 0.0 {
            Shopper::new(self.stage, self.character, run).shop(run);
            self.rearrange(run, script, feared.loss);
        }
    }

    fn tries(&self, [least, most]: [f64; 2]) -> usize {
        (least + (most - least) * (self.character.skill - REHEARSES_FROM) / (1.0 - REHEARSES_FROM)) as usize
    }

    /// With gold left over, it tries selling a tower for another, here or elsewhere, and keeps each move that helps.
    fn rearrange(&self, run: &mut Run, script: &Script, mut loss: f64) {
        let mut dice = seed::rng(self.character.seed, Purpose::Purchase, &[run.world.now().0 as u64]);
        for _ in 0..self.tries(MOVES) {
            let Some([old, new]) = self.think_of_a_move(run, &mut dice).filter(|_| loss > 0.0) else { continue };
            let make = |run: &mut Run| {
                run.act(self.stage, Action::Sell, old.kind, old.at).ok()?;
                work_towards(self.stage, run, new, Gold::ZERO);
                (run.world.tower_at(new.at) == Some(new.kind)).then_some(())
            };
            let mut trial = run.branch();
            let after = make(&mut trial).map(|()| self.play(&trial, script, run.memory.approach, loss).loss);
            if let Some(after) = after.filter(|&after| after < loss) {
                make(run);
                loss = after;
            }
        }
    }

    /// The tower to sell, and the one to buy. Sites that cover more are the likelier.
    fn think_of_a_move(&self, run: &Run, dice: &mut Rng) -> Option<[Placed; 2]> {
        let (compiled, playbook, world) = (&self.stage.compiled, self.stage.playbook(), &run.world);
        let old = *world.towers().choose(dice)?;
        let kind = match dice.random_bool(NOVELTY) {
            true => *playbook.known(world.earned()).choose(dice)?,
            false => world.towers().choose(dice)?.kind,
        };
        let (keenness, stays) = (dice.random::<f64>().powi(3), kind != old.kind && dice.random());
        let purse = (world.gold() - self.character.forgotten(compiled, world)).max(Gold::ZERO);
        if compiled.price_with_bases(kind) > purse.scaled(SPARE_GOLD) {
            return None;
        }
        let survey = ground(playbook, self.character, world).1;
        let sites = survey.cover(compiled, kind).ranked.iter().map(|&site| survey.sites[site]);
        let free = Vec::from_iter(sites.filter(|&at| !stays && world.tower_at(at).is_none()));
        let new = Placed { kind, at: free.get((free.len() as f64 * keenness) as usize).copied().unwrap_or(old.at) };
        (new != old).then_some([old, new])
    }

    /// Against the enemy that it fears most, with what it would then lose.
    fn better_approach(&self, run: &Run, script: &Script, feared: &Blame) -> Option<(Approach, Blame)> {
        let &(enemy, _) = feared.by_enemy.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let against = |family, whim| Approach::Against { enemy, family, whim, swaps: SWAPS };
        let mut probe = run.branch();
        probe.memory.approach = against(None, 0);
        let families = Shopper::new(self.stage, self.character, &mut probe).families(&probe);
        let others = [None].into_iter().chain(families.into_iter().map(Some)).map(|family| against(family, 0));

        let (mut best, mut to_beat) = (None, feared.loss * (1.0 - LEAST_GAIN[1]) - LEAST_GAIN[0]);
        for approach in others.chain((1..).map(|whim| against(None, whim))).take(self.tries(APPROACHES)) {
            if to_beat <= 0.0 {
                break;
            }
            let blame = self.play(run, script, approach, to_beat);
            if blame.loss < to_beat {
                (to_beat, best) = (blame.loss, Some((approach, blame)));
            }
        }
        best
    }

    /// Until the waves that have started are over, or it has lost more than `limit`.
    fn play(&self, run: &Run, script: &Script, approach: Approach, limit: f64) -> Blame {
        let (start, mut run) = (&run.world, run.branch());
        let (mut blame, mut leaks) = (Blame::default(), Leaks::default());
        (run.memory.approach, run.memory.is_hasty) = (approach, true);
        run.world.take_dice(self.character.seed);
        if approach == Approach::Saving {
            run.world.multiply_hp(SAFE_TO_SAVE);
        }
        while blame.loss <= limit && run.world.under_way().any(|tally| tally.wave < script.0.len()) {
            let stop = run.step(self.stage, self.player, script, Ticks::NEVER, &mut leaks);
            leaks.seen.drain(..).for_each(|leak| blame.add(leak.enemy, leak.loss(&self.stage.compiled)));
            if stop == Stop::Over {
                break;
            }
        }
        self.shots.update(|shots| shots + run.world.shots_fired() - start.shots_fired());
        Blame { length: run.world.now() - start.now(), ..blame }
    }
}

/// The waves that have started, without what they send later than this from now.
fn in_sight(run: &Run, script: &Script, foresight: Ticks) -> Script {
    let mut waves = script.0[..run.world.waves_started().min(script.0.len())].to_vec();
    for tally in run.world.under_way() {
        let until = run.world.now() + foresight - tally.start;
        if let Some(wave) = waves.get_mut(tally.wave).filter(|wave| wave.last_spawn() > until) {
            *wave = Arc::new(wave.until(until));
        }
    }
    Script(waves)
}
