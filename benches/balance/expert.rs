//! The expert's headroom, checked by a fixed player on a project whose waves are that much tougher.

use wavewright::unstable::expert::{Effort, Offer, best_play};
use wavewright::unstable::model::Player;

use super::{all_presets, fixture, levels_of, measured, stage, timed, watch};

pub fn run(ids: &[String]) {
    println!("| Level | First answer | s | Headroom | s | Plans | Lives lost as it stands | At that HP | Of |");
    println!("|---|---|---|---|---|---|---|---|---|");
    let examples = ["southport", "released/outpost"].map(|name| (name.to_owned(), fixture(name)));
    for (name, mut project) in levels_of(examples.into_iter().chain(all_presets()), ids) {
        let offer = Offer::of(&stage(&project), watch()).unwrap();
        let (glance, glanced) = timed(|| best_play(&offer, Effort::GLANCE, &[], watch()).unwrap());
        let (best, took) = timed(|| best_play(&offer, Effort::FULL, &[&glance.plan], watch()).unwrap());

        let level = &mut project.levels[0];
        level.player = Player::Fixed(best.layout);
        level.waves.iter_mut().for_each(|wave| wave.hp_scale *= best.headroom);
        let (lives, lost) = (level.lives, measured(&project).lives_lost);
        assert!(lost < lives.into());
        println!(
            "| {name} | {:.2} | {glanced:.1} | {:.2} | {took:.1} | {} | {:.0} | {lost:.0} | {lives} |",
            glance.headroom, best.headroom, best.plans_tried, best.lives_lost
        );
    }
}
