//! Waves that follow the pen: how soon they show, how near their confirmed figures they are, and how soon those come.

use std::path::Path;
use std::time::{Duration, Instant};

use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};
use wavewright::unstable::editor::{Document, Editor, Workers, curve};

use super::intent::on_fresh_players;
use super::{mean, median};

struct Drag {
    /// Until its provisional waves, and until they were confirmed.
    seconds: [f64; 2],
    /// Whether the provisional figure was within the tolerance of the confirmed one.
    was_near: bool,
    others_changed: usize,
    off_for_fresh_players: usize,
}

pub fn run() {
    for (name, count) in [("outpost", 40), ("siege", 10)] {
        let home = tempfile::tempdir().unwrap();
        let document = Document::open(Path::new(&format!("preset:{name}"))).unwrap();
        let mut editor = Editor::new(home.path().to_owned(), Some(document), Workers::new(|| ()));
        editor.preferences.hides_expert = true;
        let ready = seconds_until(&mut editor, |editor| !editor.is_busy());
        let mut rng = Rng::seed_from_u64(1);
        let drags = Vec::from_iter((0..count).map(|_| drag(&mut editor, &mut rng)));
        let [frame, confirming] = [0, 1].map(|part| Vec::from_iter(drags.iter().map(|drag| drag.seconds[part])));
        let most = |times: &[f64]| times.iter().copied().fold(0.0, f64::max);
        println!(
            "{name}: ready after {ready:.1} s; shown in {:.1} ms at most; {} of {count} within the tolerance; confirmed in \
             a median of {:.2} s, {} within a second, at most {:.2} s; a mean of {:.1} other waves changed, and of {:.2} \
             off for fresh players",
            most(&frame) * 1e3,
            drags.iter().filter(|drag| drag.was_near).count(),
            median(confirming.clone()),
            confirming.iter().filter(|&&seconds| seconds <= 1.0).count(),
            most(&confirming),
            mean(drags.iter().map(|drag| drag.others_changed as f64)),
            mean(drags.iter().map(|drag| drag.off_for_fresh_players as f64)),
        );
    }
}

/// Moves any point by 0.05 to 0.25, and then undoes that.
fn drag(editor: &mut Editor, rng: &mut Rng) -> Drag {
    let level = editor.current_mut().unwrap();
    let (wave, by) = (rng.random_range(0..level.waves.len()), rng.random_range(0.05..0.25));
    level.waves[wave].target =
        curve::snap(level.metric, level.waves[wave].target + if rng.random() { by } else { -by });
    let (before, started) = (level.clone(), Instant::now());
    editor.update(true);
    let (frame, provisional) = (started.elapsed().as_secs_f64(), editor.live.provisional(&before.id, wave));
    let confirming = seconds_until(editor, |editor| editor.current_reading().is_some());
    let (confirmed, after) = (editor.reading().unwrap().simulated[wave], editor.current().unwrap().clone());
    editor.undo();
    seconds_until(editor, |editor| !editor.is_busy());
    let others = (0..before.waves.len()).filter(|&other| other != wave);
    Drag {
        seconds: [frame, confirming],
        was_near: provisional.is_some_and(|figure| before.tolerates(figure, confirmed)),
        others_changed: others.filter(|&other| !before.waves[other].sends_the_same(&after.waves[other])).count(),
        off_for_fresh_players: on_fresh_players(&editor.document.project, &after, |_| ()).misses(),
    }
}

fn seconds_until(editor: &mut Editor, is_so: impl Fn(&Editor) -> bool) -> f64 {
    let started = Instant::now();
    while (editor.update(false), !is_so(editor)).1 {
        std::thread::sleep(Duration::from_millis(5));
    }
    started.elapsed().as_secs_f64()
}
