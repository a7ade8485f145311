//! Heat maps: one number for each tile that has any.

use std::collections::BTreeMap;

use super::Reading;
use super::map_edit::tile_at;
use crate::model::Spot;
use crate::player::{Builder, Draw, Halt, Run, Stage, Standing};
use crate::search::Progress;
use crate::sim::{Distance, Event, Observer, Ticks, road_in_range};

/// By column and row.
#[derive(Default)]
pub struct Heat(pub BTreeMap<(i32, i32), f64>);

impl Heat {
    pub fn peak(&self) -> f64 {
        self.0.values().copied().fold(0.0, f64::max)
    }
}

/// Tiles of road that a tower of this range would cover from each buildable tile.
pub fn coverage(stage: &Stage, range: f64, progress: &Progress) -> Result<Heat, Halt> {
    let (map, mut heat) = (&stage.level.map, Heat::default());
    for (column, row) in (0..map.width).flat_map(|column| (0..map.height).map(move |row| (column, row))) {
        if progress.is_stopped() {
            return Err(Halt::Cancelled);
        }
        let tile = Spot { x: column.into(), y: row.into() };
        let road: f64 = road_in_range(&stage.compiled.routes, tile.into(), Distance::from_tiles(range))
            [..map.paths.len()]
            .iter()
            .sum();
        if road > 0.0 && map.is_buildable(tile) {
            heat.0.insert((column as i32, row as i32), road);
        }
    }
    Ok(heat)
}

/// Enemies killed on each tile over the whole level, by the player who is most often the median.
pub fn deaths(reading: &Reading, progress: &Progress) -> Result<Heat, Halt> {
    let (stage, waves) = (&reading.stage, &reading.assessment.report.waves);
    let medians: Vec<usize> = waves.iter().map(|wave| wave.witnesses[Standing::Median as usize]).collect();
    let typical = medians.iter().max_by_key(|&player| medians.iter().filter(|&other| other == player).count());
    let player = Builder::draw(stage, &stage.level.player, Draw::Reported).swap_remove(*typical.unwrap_or(&0));
    let mut heat = Heat::default();
    Run::new(stage, player.dice).finish(stage, &player, &stage.script(), &mut heat, &progress.abandoned)?;
    Ok(heat)
}

impl Observer for Heat {
    fn see(&mut self, _: Ticks, event: impl FnOnce() -> Event) {
        if let Event::Died { at, .. } = event() {
            let tile = tile_at(at.into());
            *self.0.entry((tile.x as i32, tile.y as i32)).or_default() += 1.0;
        }
    }
}
