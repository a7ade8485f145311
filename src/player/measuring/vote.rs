//! A crowd's loads in few fights. Each player is asked only what it takes to tell on which side of a figure it is.
//!
//! A player who holds a wave at some HP is taken to hold it at any less, which is nearly always so.

use rayon::prelude::*;

use super::judge::Play;
use crate::player::halt::Halt;
use crate::sim::Rung;

/// The first guess at a median comes from about so many players, to within so many rungs.
const PILOTS: usize = 7;
const PILOT_WIDTH: i32 = 8;
/// The first step away from what is known, in rungs.
const STRIDE: i32 = 20;

/// What is known of one player's load: the highest rung at which it holds, and the lowest at which it leaks.
#[derive(Clone, Copy, Debug)]
pub struct Bracket {
    held: Rung,
    leaked: Rung,
}

impl Bracket {
    pub const UNKNOWN: Self = Self { held: Rung::BELOW, leaked: Rung::ABOVE };

    /// From the wave as it is.
    pub fn of_outcome(is_held: bool) -> Self {
        if is_held { Self { held: Rung::ONE, ..Self::UNKNOWN } } else { Self { leaked: Rung::ONE, ..Self::UNKNOWN } }
    }

    /// Somewhere within it, so that players who have been told apart are in order.
    pub fn load(self) -> f64 {
        Rung((self.held.0 + self.leaked.0 + 1).div_euclid(2)).load()
    }

    /// `None` if that is not known.
    pub fn holds(self, multiplier: f64) -> Option<bool> {
        let is_held = multiplier <= self.held.multiplier();
        (is_held || multiplier >= self.leaked.multiplier()).then_some(is_held)
    }
}

pub struct Voter<'v, 'a> {
    pub play: &'v mut (dyn Play + 'a),
    pub bracket: &'v mut Bracket,
}

/// The median load. `near` only saves time.
pub fn median_load(voters: &mut [Voter], near: f64) -> Result<f64, Halt> {
    let stride = voters.len().div_ceil(PILOTS);
    let mut pilots = Vec::from_iter(
        voters
            .iter_mut()
            .skip(stride / 2)
            .step_by(stride)
            .map(|voter| Voter { play: &mut *voter.play, bracket: &mut *voter.bracket }),
    );
    let guess = narrow(&mut pilots, 0.5, Rung::of_load(near), PILOT_WIDTH)?;
    load_at(voters, 0.5, guess.load())
}

/// The load that this share of the voters stay at or below.
pub fn load_at(voters: &mut [Voter], share: f64, near: f64) -> Result<f64, Halt> {
    Ok(narrow(voters, share, Rung::of_load(near), 1)?.leaked.load())
}

/// The same as far as it takes to tell its `side`, such as within a tolerance, and otherwise as near `guess` as it can be.
pub fn load_about<Side: PartialEq>(
    voters: &mut [Voter],
    share: f64,
    guess: f64,
    side: impl Fn(f64) -> Side,
) -> Result<f64, Halt> {
    loop {
        let Bracket { held, leaked } = bracket_at(voters, share);
        match (held.0 + 1..leaked.0).map(Rung).find(|rung| side(rung.load()) != side(Rung(rung.0 + 1).load())) {
            Some(edge) => ask(voters, edge)?,
            None => return Ok(guess.min(Rung(held.0 + 1).load()).max(leaked.load())),
        }
    }
}

/// Asks until the bracket of the player at that share is no wider than `width`.
fn narrow(voters: &mut [Voter], share: f64, guess: Rung, width: i32) -> Result<Bracket, Halt> {
    let mut stride = STRIDE;
    loop {
        let Bracket { held, leaked } = bracket_at(voters, share);
        if leaked.0 - held.0 <= width {
            return Ok(Bracket { held, leaked });
        }
        let middle = held.0.midpoint(leaked.0);
        let asked = match guess {
            _ if held < guess && guess < leaked => guess,
            _ if guess <= held => Rung(middle.min(held.0 + stride)),
            _ => Rung(middle.max(leaked.0 - stride)),
        };
        stride += if asked == guess { 0 } else { stride };
        ask(voters, asked)?;
    }
}

/// What is known of the load that this share of the voters stay at or below.
fn bracket_at(voters: &[Voter], share: f64) -> Bracket {
    let rank = voters.len() - 1 - ((voters.len() - 1) as f64 * share.clamp(0.0, 1.0)).round() as usize;
    let [held, leaked] = [|it: &Bracket| it.held, |it: &Bracket| it.leaked]
        .map(|side| *Vec::from_iter(voters.iter().map(|voter| side(voter.bracket))).select_nth_unstable(rank).1);
    Bracket { held, leaked }
}

/// Finds out who holds the wave at this rung.
fn ask(voters: &mut [Voter], rung: Rung) -> Result<(), Halt> {
    let undecided = voters.par_iter_mut().filter(|voter| voter.bracket.held < rung && rung < voter.bracket.leaked);
    undecided.try_for_each(|Voter { play, bracket }| {
        *if play.holds(rung.multiplier())? { &mut bracket.held } else { &mut bracket.leaked } = rung;
        Ok(())
    })
}
