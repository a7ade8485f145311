//! Making an enemy a swarm.

use crate::model::{Project, Swarm};

/// Members enter this many body lengths apart. At a walker's spacing, none would ever sense another.
const ENTRY_GAP: f64 = 0.5;
/// Seconds: about a tick.
const LEAST_SPACING: f64 = 0.02;

/// Gives the enemy these settings. One that was no swarm also starts to enter close together, in every wave.
pub fn make(project: &mut Project, index: usize, swarm: Swarm) {
    let enemy = &mut project.enemies[index];
    if enemy.swarm.replace(swarm).is_some() {
        return;
    }
    let close = (ENTRY_GAP * swarm.body / enemy.speed * 100.0).round() / 100.0;
    enemy.spacing = enemy.spacing.min(close.max(LEAST_SPACING));
    // A spawner that knows one spacing a wave cannot send it closer than the rest.
    let waves = project.levels.iter_mut().filter(|level| !level.rules.one_gap).flat_map(|level| &mut level.waves);
    for group in waves.flat_map(|wave| &mut wave.groups).filter(|group| group.enemy == enemy.id) {
        group.spacing.take_if(|spacing| *spacing > enemy.spacing);
    }
}
