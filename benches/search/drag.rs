//! Waves that follow the pen: how soon they show, how near their confirmed figures they are, and how soon those come.

use std::path::Path;
use std::time::{Duration, Instant};

use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};
use wavewright::unstable::editor::{Document, Editor, Workers, curve};

use super::median;

pub fn run() {
    for (name, drags) in [("outpost", 40), ("siege", 10)] {
        let home = tempfile::tempdir().unwrap();
        let document = Document::open(Path::new(&format!("preset:{name}"))).unwrap();
        let mut editor = Editor::new(home.path().to_owned(), Some(document), Workers::new(|| ()));
        editor.preferences.hides_expert = true;
        let ready = seconds_until(&mut editor, |editor| !editor.is_busy());
        let mut rng = Rng::seed_from_u64(1);
        let results = Vec::from_iter((0..drags).map(|_| drag(&mut editor, &mut rng)));
        let [frame, confirming] = [0, 1].map(|part| Vec::from_iter(results.iter().map(|result| result.1[part])));
        let most = |times: &[f64]| times.iter().copied().fold(0.0, f64::max);
        println!(
            "{name}: ready after {ready:.1} s; shown in {:.1} ms at most; {} of {drags} within the tolerance; confirmed in \
             a median of {:.2} s, {} within a second, at most {:.2} s",
            most(&frame) * 1e3,
            results.iter().filter(|result| result.0).count(),
            median(confirming.clone()),
            confirming.iter().filter(|&&seconds| seconds <= 1.0).count(),
            most(&confirming)
        );
    }
}

/// Moves any point by 0.05 to 0.25, and then undoes that. Says whether the provisional figure was within the tolerance of
/// the confirmed one, and the seconds until each.
fn drag(editor: &mut Editor, rng: &mut Rng) -> (bool, [f64; 2]) {
    let level = editor.current_mut().unwrap();
    let (wave, by) = (rng.random_range(0..level.waves.len()), rng.random_range(0.05..0.25));
    level.waves[wave].target =
        curve::snap(level.metric, level.waves[wave].target + if rng.random() { by } else { -by });
    let (level, started) = (level.clone(), Instant::now());
    editor.update(true);
    let (frame, provisional) = (started.elapsed().as_secs_f64(), editor.live.provisional(&level.id, wave));
    let confirming = seconds_until(editor, |editor| editor.current_reading().is_some());
    let confirmed = editor.reading().unwrap().simulated[wave];
    editor.undo();
    seconds_until(editor, |editor| !editor.is_busy());
    (provisional.is_some_and(|figure| level.tolerates(figure, confirmed)), [frame, confirming])
}

fn seconds_until(editor: &mut Editor, is_so: impl Fn(&Editor) -> bool) -> f64 {
    let started = Instant::now();
    while (editor.update(false), !is_so(editor)).1 {
        std::thread::sleep(Duration::from_millis(5));
    }
    started.elapsed().as_secs_f64()
}
