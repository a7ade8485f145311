//! What a frame of the editor costs on a large project while a search runs. `cargo bench --bench frame`

use egui::{Context, Event, Modifiers, PointerButton, RawInput, Rect, pos2};
use wavewright::unstable::editor::Document;
use wavewright::unstable::gui::App;
use wavewright::unstable::model::{Enemy, Group, Wave};

const FRAMES: usize = 200;

fn main() {
    let mut project = Document::open("preset:outpost".as_ref()).unwrap().project;
    let extra = (project.enemies.len()..200)
        .map(|number| Enemy { hp: 40.0 + number as f64, ..Enemy::new(&format!("enemy-{number}")) });
    project.enemies.extend(extra);
    let groups =
        |number: usize| (0..3).map(|at| Group::new(&project.enemies[(number + at * 7) % 200].id.0, 6)).collect();
    project.levels[0].waves = (0..200).map(|number| Wave { groups: groups(number), ..Wave::new(0.7) }).collect();
    project.levels[0].enemy_pool = None;

    let (ctx, home) = (Context::default(), tempfile::tempdir().unwrap());
    let mut app = App::new(&ctx, home.path().to_owned(), Some(Document::new(project)));
    let frame = |app: &mut App, events: Vec<Event>| {
        let (start, screen_rect) =
            (own_milliseconds(), Some(Rect::from_min_max(pos2(0.0, 0.0), pos2(1_920.0, 1_080.0))));
        let mut output = ctx.run_ui(RawInput { screen_rect, events, ..RawInput::default() }, |ui| app.ui(ui));
        output.textures_delta.clear();
        std::hint::black_box(ctx.tessellate(output.shapes, output.pixels_per_point));
        own_milliseconds() - start
    };
    while app.editor().reading().is_none() {
        frame(&mut app, Vec::new());
    }
    app.editor().generate();

    println!("| Scene | Median | 95th percentile |\n|---|---|---|");
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    for (scene, tab_x, draws) in [
        ("Waves", 230.0, false),
        ("Enemies", 490.0, false),
        ("Map", 425.0, false),
        ("Waves, while drawing", 230.0, true),
    ] {
        let tab = pos2(tab_x, 18.0);
        for event in [
            Event::PointerMoved(tab),
            button(tab, true),
            button(tab, false),
            Event::PointerMoved(pos2(400.0, 200.0)),
            button(pos2(400.0, 200.0), draws),
        ] {
            frame(&mut app, vec![event]);
        }
        let mut times = Vec::from_iter((0..FRAMES).map(|step| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            frame(&mut app, vec![Event::PointerMoved(pos2(400.0 + step as f32 * 5.0, 200.0 + step as f32))])
        }));
        assert!(app.editor().searches.is_busy() && app.editor().document.is_modified() == draws);
        times.sort_by(f64::total_cmp);
        println!("| {scene} | {:.1} ms | {:.1} ms |", times[FRAMES / 2], times[FRAMES * 95 / 100]);
    }
}

/// This thread's CPU time, which leaves out the time that the search's threads have the cores.
fn own_milliseconds() -> f64 {
    cpu_time::ThreadTime::now().as_duration().as_secs_f64() * 1e3
}
