//! The median load of some players, in a fight or two each. They are asked only whether they hold the wave at a
//! load, and the answer lies between two loads at which more and fewer than half do.

use rayon::prelude::*;

use crate::model::limits;
use crate::player::{Halt, Play};

/// How a crowd's loads usually spread, and as how many questions that counts against what a level's own polls show.
const USUAL_SPREAD: (f64, f64) = (0.17, 2.0);
const LEAST_SPREAD: f64 = 0.11;
/// What is left of the weight of those with each new one.
const FADING: f64 = 0.9;
/// A share this near a half needs no second question, and two shares this near each other no third.
const NEARLY_HALF: f64 = 0.22;
const NEARLY_STRAIGHT: f64 = 0.5;
/// Players are counted this far to each side of the median, as a logarithm, to see whether there is a gap between them.
const NEAR: f64 = 0.08;

/// What some players said of one wave. Loads are logarithms.
pub struct Poll {
    pub load: f64,
    /// Its standard error.
    pub doubt: f64,
    /// As [`sparseness`] gives it, or 1 if that was not asked.
    pub sparseness: f64,
    /// Each player, with a load that its own is known to be below.
    pub(super) bounds: Vec<(usize, f64)>,
}

/// How far a crowd's loads lie apart around their median, as the scale of a logistic curve over their logarithm. It is
/// learned from how many players lie between two questions.
#[derive(Clone, Copy)]
pub struct Spread {
    /// Sums over such pairs: of their distances, and of the shares of the players between them.
    width: f64,
    share: f64,
}

impl Default for Spread {
    fn default() -> Self {
        Self { width: USUAL_SPREAD.0 * USUAL_SPREAD.1, share: USUAL_SPREAD.1 / 4.0 }
    }
}

impl Spread {
    /// That of the logarithm of so many players' median.
    pub fn standard_error(self, players: usize) -> f64 {
        self.slope() / (2.0 * (players as f64).sqrt())
    }

    /// The distance that a share of the players takes up. Players may bunch anywhere, so it is never taken to be slight.
    fn slope(self) -> f64 {
        (self.width / self.share).max(4.0 * LEAST_SPREAD)
    }
}

/// One player, and the logarithms of the loads that it is known to lie between.
pub struct Voter<'a> {
    play: Box<dyn Play + 'a>,
    above: f64,
    pub below: f64,
}

impl<'a> Voter<'a> {
    pub fn new(play: Box<dyn Play + 'a>) -> Self {
        Self { play, above: f64::MIN, below: f64::MAX }
    }

    /// One who is known to hold the wave as it is.
    pub fn holding(play: Box<dyn Play + 'a>) -> Self {
        Self { below: 0.0, ..Self::new(play) }
    }

    fn is_above(&mut self, load: f64) -> Result<bool, Halt> {
        if self.above < load && load < self.below {
            *if self.play.holds(libm::exp(-load))? { &mut self.below } else { &mut self.above } = load;
        }
        Ok(load <= self.above)
    }
}

/// All are logarithms. It stops at two loads that are no more than `width` apart, if not sooner.
pub fn median_load(voters: &mut [Voter], guess: f64, width: f64, spread: &mut Spread) -> Result<f64, Halt> {
    let (count, most) = (voters.len() as f64, libm::log(limits::LOAD));
    // Each is a load, and the share above it less a half.
    let (mut low, mut high, mut asked, mut stride) = (None, None, guess.clamp(-most, most), 0.0_f64);
    loop {
        let above = match voters {
            [one] => usize::from(one.is_above(asked)?),
            _ => voters.par_iter_mut().map(|voter| voter.is_above(asked).map(usize::from)).sum::<Result<_, _>>()?,
        };
        let lead = above as f64 / count - 0.5;
        let across = if lead > 0.0 { high.or(low) } else { low.or(high) };
        // Far from the median there are few players, which says nothing of its neighbourhood.
        if let Some((other, other_lead)) = across.filter(|(_, other): &(f64, f64)| other.abs().max(lead.abs()) < 0.4) {
            spread.width = FADING * spread.width + (asked - other).abs();
            spread.share = (FADING * spread.share + (lead - other_lead).abs()).max(0.1);
        }
        let slope = spread.slope();
        if lead.abs() <= NEARLY_HALF {
            return Ok(asked + slope * lead);
        }
        *if lead > 0.0 { &mut low } else { &mut high } = Some((asked, lead));
        if let (Some((low, low_lead)), Some((high, high_lead))) = (low, high) {
            asked = low + (high - low) * low_lead / (low_lead - high_lead);
            if high - low <= width + 1e-9 || low_lead - high_lead <= NEARLY_STRAIGHT {
                return Ok(asked);
            }
        } else if asked * lead.signum() >= most {
            return Ok(asked);
        } else {
            stride = (2.0 * stride).max(if count > 1.0 { (1.3 * slope * lead.abs()).max(width) } else { width });
            asked = (asked + stride.copysign(lead)).clamp(-most, most);
        }
    }
}

/// How many times fewer players lie near this load than usually lie near the median. It is high where they fall into two
/// halves with a gap between, anywhere in which other players' median may lie.
pub fn sparseness(voters: &mut [Voter], load: f64, spread: Spread) -> Result<f64, Halt> {
    let is_near = |voter: &mut Voter| Ok(usize::from(voter.is_above(load - NEAR)? && !voter.is_above(load + NEAR)?));
    let near = voters.par_iter_mut().map(is_near).sum::<Result<usize, Halt>>()?;
    // Half a player more, since some would be found among more.
    Ok(voters.len() as f64 * 2.0 * NEAR / spread.slope() / (near as f64 + 0.5))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::player::Outcome;
    use crate::sim::World;

    /// A player whose load has this logarithm.
    struct Known(f64);

    impl Play for Known {
        fn opening(&self) -> &World {
            unreachable!("a poll only asks what is held")
        }

        fn outcome(&mut self) -> Result<Outcome, Halt> {
            unreachable!("a poll only asks what is held")
        }

        fn holds(&mut self, hp_multiplier: f64) -> Result<bool, Halt> {
            Ok(libm::log(hp_multiplier) + self.0 < 0.0)
        }

        fn next_wave(&mut self) -> Result<(), Halt> {
            unreachable!("a poll only asks what is held")
        }
    }

    #[test]
    fn a_gap_between_two_halves_of_the_players_is_noticed() {
        let with_gap = |gap: f64| {
            let usual =
                (0..40).map(|rank| USUAL_SPREAD.0 * libm::log((f64::from(rank) + 0.5) / (39.5 - f64::from(rank))));
            let voters = usual.map(|load| Voter::new(Box::new(Known(load + (gap / 2.0).copysign(load) - 0.4))));
            sparseness(&mut Vec::from_iter(voters), -0.4, Spread::default()).unwrap()
        };
        assert!((with_gap(0.0) - 1.0).abs() < 0.15, "{}", with_gap(0.0));
        assert!(with_gap(0.3) > 10.0, "{}", with_gap(0.3));
    }
}
