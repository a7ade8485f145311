//! What the commands print of a level's length, clear rate, difficulties, pools and endless play.

use serde_json::{Value, json};

use crate::model::{Difficulty, Falls, Level};
use crate::player::{LevelReport, Stage};

fn falls(level: &Level) -> Option<&Falls> {
    level.endless.as_ref()?.falls.as_ref()
}

fn found(level: &Level) -> impl Iterator<Item = (&Difficulty, f64)> {
    level.difficulties.iter().filter_map(|own| Some((own, own.cleared?)))
}

/// Only what the level uses.
pub fn add_json(object: &mut Value, Stage { level, .. }: &Stage, is_searched: bool) {
    if level.wanted_clear_rate().is_some() {
        object["curve_scale"] = json!(level.curve_scale);
    }
    if let Some(Falls { waves, played }) = falls(level) {
        object["endless"] = json!({"falls_at": waves, "waves_played": played});
    }
    if is_searched && !level.difficulties.is_empty() {
        let each = found(level).map(|(own, cleared)| {
            json!({"name": own.name, "clear_rate": own.clear_rate, "cleared": cleared, "curve_scale": own.curve_scale})
        });
        object["difficulties"] = each.collect();
    }
    if is_searched && level.pool_size > 1 {
        object["pools"] = level.waves.iter().map(|wave| wave.alternatives.len() + 1).collect();
    }
}

pub fn lines(Stage { level, .. }: &Stage, report: &LevelReport, is_searched: bool) -> Vec<String> {
    let rate = |wanted: f64, cleared: f64, scale: f64| {
        let (cleared, wanted, members) = (100.0 * cleared, 100.0 * wanted, report.members);
        format!(
            "{cleared:.0}% of {members} simulated players clear it, for {wanted:.0}% asked, with the curve ×{scale}."
        )
    };
    let mut lines = vec![format!("It lasts {:.1} minutes.", report.minutes())];
    let cut = report.waves.iter().zip(1..).filter(|(wave, _)| wave.is_cut_short).map(|(_, number)| number.to_string());
    let cut = Vec::from_iter(cut).join(", ");
    lines.extend((!cut.is_empty()).then(|| {
        format!(
            "Waves cut short by time, a stall or a limit on abilities, with their survivors counted as leaks: {cut}."
        )
    }));
    let own = level.wanted_clear_rate().zip(report.clear_rate());
    lines.extend(own.map(|(wanted, cleared)| rate(wanted, cleared, level.curve_scale)));
    for (own, cleared) in found(level).filter(|_| is_searched) {
        let beyond = level.at(own).beyond_tolerance(&own.waves);
        let rate = rate(own.clear_rate, cleared, own.curve_scale);
        lines.push(format!("Difficulty {}: {rate} Waves beyond the tolerance: {beyond}.", own.name));
    }
    lines.extend(level.describe_pools().filter(|_| is_searched));
    lines.extend(falls(level).map(|falls| format!("In simulated endless play, {falls}.")));
    lines
}
