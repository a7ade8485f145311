//! The neighbour grid beside all pairs, on one thread. `cargo bench --bench flocking`

use std::time::Instant;

use wavewright::unstable::flock::{Grid, Tank, TankSettings, sense_all_pairs};

/// Agents in the nine cells that each one examines.
const EXAMINED: f64 = 39.0;

fn main() {
    println!(
        "| Agents | Whole step, agent-steps a second | Sensing by grid | By all pairs | Ratio |\n|---|---|---|---|---|"
    );
    for fish in [1_000, 10_000, 100_000] {
        let usual = TankSettings::default();
        let side = (f64::from(fish) * 9.0 / EXAMINED).sqrt() * usual.steering.interaction;
        let (mut tank, mut grid, mut sensed) =
            (Tank::new(TankSettings { fish, side, ..usual }, 1), Grid::default(), Vec::new());
        let by_grid = seconds(30, || grid.sense(&tank.fish, &usual.steering, &mut sensed));
        let by_pairs =
            seconds(if fish > 10_000 { 1 } else { 5 }, || sense_all_pairs(&tank.fish, &usual.steering, &mut sensed));
        let rate = f64::from(fish) / seconds(30, || tank.step()) / 1e6;
        println!(
            "| {fish} | {rate:.1} million | {:.2} ms | {:.1} ms | {:.0} |",
            by_grid * 1e3,
            by_pairs * 1e3,
            by_pairs / by_grid
        );
    }
}

/// The median.
fn seconds(repeats: usize, mut work: impl FnMut()) -> f64 {
    let mut times = Vec::from_iter((0..repeats).map(|_| (Instant::now(), work()).0.elapsed().as_secs_f64()));
    times.sort_by(f64::total_cmp);
    times[repeats / 2]
}
