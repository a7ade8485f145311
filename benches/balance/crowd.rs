//! The lives that each third of the crowd loses, beside the expert and the best plan with one tower family.

use std::sync::Arc;

use wavewright::unstable::expert::{Effort, Offer, best_play, lives_lost, safest_play};
use wavewright::unstable::model::Metric;
use wavewright::unstable::search::Progress;
use wavewright::unstable::workflow::Opened;

use super::{all_presets, fixture, levels_of, measured, stage, timed, watch, with_crowd};

const EXAMPLES: [&str; 7] = ["southport", "released/outpost", "first-try", "traps", "published", "clock", "maze"];

pub fn run(ids: &[String]) {
    println!("| Level | Lives | Weak | Median | Strong | Expert | One family | s | Holds |");
    println!("|---|---|---|---|---|---|---|---|---|");
    let examples = EXAMPLES.map(|name| (name.to_owned(), fixture(name)));
    for (name, project) in levels_of(all_presets().chain(examples), ids) {
        let mut opened = Opened::new(project, &name);
        if opened.project.levels[0].waves.iter().any(|wave| wave.groups.is_empty()) {
            opened.project.levels[0].search.candidates = 1;
            opened.generate(0, &Progress::default()).unwrap();
        }
        let mut project = opened.project;
        project.levels[0].metric = Metric::Leaks;
        let ([weak, median, strong], took) = timed(|| measured(&with_crowd(&project)).crowd.unwrap().lives_lost);

        let stage = stage(&project);
        let offer = |stage| Offer::of(&stage, watch()).unwrap();
        let expert = best_play(&offer(stage.clone()), Effort::GLANCE.times(3.0), &[], watch()).unwrap().lives_lost;
        let alone = stage.compiled.families().map(|family| {
            let layout = safest_play(&offer(Arc::new(stage.with_only(family))), Effort::GLANCE, watch()).unwrap();
            lives_lost(&stage, &layout, &stage.script(), watch()).unwrap()
        });
        let (alone, lives) = (alone.fold(f64::INFINITY, f64::min), f64::from(stage.level.lives));
        let faults = [
            (strong > alone + lives / 10.0, "one family does better"),
            (weak < median || median < strong || strong < expert, "out of order"),
        ];
        let faults = Vec::from_iter(faults.into_iter().filter(|own| own.0).map(|own| own.1));
        println!(
            "| {name} | {lives} | {weak:.1} | {median:.1} | {strong:.1} | {expert:.1} | {alone:.1} | {took:.1} | {} |",
            if faults.is_empty() { "yes".to_owned() } else { faults.join("; ") }
        );
    }
}
