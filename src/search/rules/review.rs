//! A whole level's waves, judged by the rules and the habits.

use super::constraints::{Constraints, WaveConstraints};
use super::habits::oddness;
use super::history::{History, LaterSends, Role};
use super::shape::{Breach, check};
use crate::player::Stage;
use crate::sim::Lineup;

/// What oddness and a breach take from a level's score.
const IN_SCORE: (f64, f64) = (0.3, 2.0);

pub struct Review {
    /// From 0 to 100.
    pub score: f64,
    /// Each with its wave, counted from 0.
    pub breaches: Vec<(usize, Breach)>,
}

/// Locked waves are the designer's own, and break no rule.
pub fn review(stage: &Stage, lineups: &[Lineup]) -> Review {
    let (mut breaches, mut odd) = (Vec::new(), 0.0);
    in_turn(stage, lineups, |constraints, wave, history, lineup| {
        if !stage.level.waves[wave.index].locked && !lineup.squads.is_empty() {
            let later = LaterSends::filled(constraints, wave.index + 1 < lineups.len());
            check(constraints, wave, (history, &later), lineup, |breach, _| breaches.push((wave.index, breach)));
            odd += oddness(constraints, wave, history, lineup);
        }
    });
    breaches.retain(|(_, breach)| !breach.is_of_taste());
    let counted = breaches.iter().filter(|(_, breach)| *breach != Breach::Few).count();
    let faults = (IN_SCORE.0 * odd + IN_SCORE.1 * counted as f64) / lineups.len().max(1) as f64;
    Review { score: (100.0 * libm::exp(-faults)).round(), breaches }
}

/// By wave.
pub fn roles(stage: &Stage, lineups: &[Lineup]) -> Vec<Role> {
    let mut roles = Vec::new();
    in_turn(stage, lineups, |constraints, wave, history, lineup| roles.push(history.role(constraints, wave, lineup)));
    roles
}

fn in_turn(stage: &Stage, lineups: &[Lineup], mut look: impl FnMut(&Constraints, &WaveConstraints, &History, &Lineup)) {
    let constraints = &Constraints::new(stage);
    let mut history = History::new(constraints);
    for (wave, lineup) in constraints.waves.iter().zip(lineups) {
        look(constraints, wave, &history, lineup);
        history.add(constraints, lineup);
    }
}
