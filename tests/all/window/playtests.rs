//! The play window, the dialog that makes a playtest, and the answers that come back.

use egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::json;
use wavewright::unstable::comparison::Analysis;
use wavewright::unstable::formats::playtest_folder;
use wavewright::unstable::gui::answers_ui;
use wavewright::unstable::gui::play::PlayWindow;
use wavewright::unstable::model::{Answers, Ending, Level, Playlist};

use super::Window;
use crate::recording::{preset, runs, visit};
use crate::support::{Folder, three_guns};

struct Tester {
    harness: Harness<'static, PlayWindow>,
    folder: Folder,
}

impl Tester {
    fn of(list: Playlist) -> Self {
        let folder = Folder::new();
        let window = PlayWindow::new(visit(list, &folder, 1));
        let mut harness = Harness::builder().with_size([1280.0, 720.0]).build_ui_state(
            |ui, window: &mut PlayWindow| {
                window.logic(ui.ctx());
                window.ui(ui)
            },
            window,
        );
        harness.state().install(&harness.ctx);
        harness.run_steps(3);
        Self { harness, folder }
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    fn click(&mut self, names: &[&str]) {
        for name in names {
            self.harness.get_by_label(name).click();
            self.harness.run_steps(4);
        }
    }

    fn press(&mut self, keys: &[Key]) {
        for &key in keys {
            self.harness.key_press(key);
            self.harness.run_steps(3);
        }
    }

    /// On the map of `three_guns`, whose middle row is all slots.
    fn build(&mut self) {
        let pos = self.harness.get_by_label("Playtest map").rect().center() + egui::vec2(20.0, 0.0);
        let button =
            |pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE };
        [Event::PointerMoved(pos), button(true), button(false)].into_iter().for_each(|event| self.harness.event(event));
        self.harness.run_steps(3);
    }

    /// Says whether it closes.
    fn close(&mut self) -> bool {
        self.harness
            .input_mut()
            .viewports
            .entry(egui::ViewportId::ROOT)
            .or_default()
            .events
            .push(egui::ViewportEvent::Close);
        self.harness.step();
        !self.harness.output().viewport_output[&egui::ViewportId::ROOT]
            .commands
            .contains(&egui::ViewportCommand::CancelClose)
    }

    fn ticks(&self) -> i64 {
        self.harness.state().visit.attempt.as_ref().unwrap().game.world().now().0
    }
}

fn one_level(lives: u32) -> Tester {
    Tester::of(Playlist::of_levels(&three_guns(json!({}), json!({"lives": lives})), &[0]).unwrap())
}

#[test]
fn a_level_explains_itself_is_played_with_no_figures_and_says_where_its_runs_are() {
    let mut tester = one_level(100);
    assert!(tester.shows("You have 100 lives, and win by lasting 4 waves") && tester.shows("nothing is sent anywhere"));
    tester.press(&[Key::N]);
    assert!(tester.shows("waits for you"), "keys do not reach the game through the guide");
    tester.click(&["Start"]);
    tester.build();
    tester.press(&[Key::N, Key::F1]);
    let held = tester.ticks();
    tester.press(&[Key::K]);
    assert_eq!(tester.ticks(), held);
    tester.click(&["Back to the Game"]);
    tester.press(&[Key::K, Key::R]);
    assert!(
        tester.shows("Wave 2 of 4")
            && !["Retry", "target", "Keep as", "Start Over"].iter().any(|text| tester.shows(text))
    );
    tester.press(&[Key::N, Key::K, Key::N, Key::K, Key::N]);
    tester.harness.key_press(Key::K);
    tester.harness.step();
    assert!(tester.harness.get_by_label("Continue").accesskit_node().is_disabled(), "a late click is no answer");
    tester.harness.run_steps(3);
    assert!(tester.shows("Victory") && !tester.shows("How much fun"));

    tester.click(&["Play Again"]);
    assert!(!tester.shows("How to play") && tester.shows("Towers 0 of"));
    tester.click(&["Leave"]);
    assert!(tester.shows("Thank you") && tester.shows("You have played 1 game. Send this folder back"));
    assert!(tester.shows(tester.folder.path("runs").to_str().unwrap()));
    let [run] = &runs(&tester.folder)[..] else { panic!("the second game was untouched") };
    assert_eq!((run.ending, run.builds.len(), run.leaks.len()), (Some(Ending::Won), 1, 4));
}

#[test]
fn closing_the_window_keeps_the_run_and_warns_once_if_it_cannot() {
    let mut tester = one_level(100);
    tester.press(&[Key::Enter, Key::N, Key::K]);
    tester.build();
    assert!(runs(&tester.folder)[0].builds.is_empty() && tester.close());
    let run = &runs(&tester.folder)[0];
    assert_eq!((run.ending, run.builds.len(), &run.leaks[..]), (Some(Ending::Left), 1, &[6.0][..]));

    let mut tester = one_level(100);
    std::fs::remove_dir(tester.folder.path("runs")).unwrap();
    tester.folder.put("runs", "in the way");
    tester.press(&[Key::Enter, Key::N]);
    assert!(tester.shows("Your run is not saved") && !tester.close());
    std::fs::remove_file(tester.folder.path("runs")).unwrap();
    tester.harness.run_steps(2);
    tester.click(&["Save Again"]);
    assert!(!tester.shows("Your run is not saved") && runs(&tester.folder).len() == 1);
}

#[test]
fn a_comparison_is_played_in_turn_under_neutral_names_with_questions_after_each() {
    let mut project = three_guns(json!({}), json!({"name": "Secret one"}));
    project.levels.push(Level {
        id: "secret".into(),
        name: "Secret two".into(),
        lives: 4,
        ..project.levels[0].clone()
    });
    let mut tester = Tester::of(Playlist::comparing(&project, &project.versions()).unwrap());
    let is_blind = |tester: &Tester| !tester.shows("ecret");
    assert!(is_blind(&tester) && tester.harness.get_by_label("Play: Version B").accesskit_node().is_disabled());
    tester.click(&["Play: Version A", "Start", "Send Wave", "Skip"]);
    assert!(is_blind(&tester) && tester.shows("Defeat"));
    tester.click(&["No fun", "Good fun", "Too hard", "Too hard", "Continue", "Play: Version B", "Start", "Send Wave"]);
    tester.click(&["Leave", "Keep Playing", "Leave", "Leave the Game", "Far too hard", "Continue"]);
    assert!(is_blind(&tester) && tester.shows("Thank you"));

    let runs = runs(&tester.folder);
    let told = Vec::from_iter(runs.iter().map(|run| (run.ending.unwrap(), run.answers)));
    let answers = |fun, difficulty| Answers { fun, difficulty };
    assert_eq!(told, [(Ending::Lost, answers(Some(4), None)), (Ending::Left, answers(None, Some(5)))]);
    let [comparison] = &Analysis::of(&runs).comparisons[..] else { panic!("one sitting is one comparison") };
    let versions = Vec::from_iter(comparison.versions.iter().map(|own| format!("{}: {}", own.level, own.name)));
    assert_eq!(versions, ["level: Secret one", "secret: Secret two"]);
}

#[test]
fn any_of_several_levels_can_be_picked() {
    let mut tester = Tester::of(Playlist::of_levels(&preset("classic"), &[0, 1, 2]).unwrap());
    tester.click(&["Play: Seven enemies", "Start", "Send Wave", "Leave", "Leave the Game", "Continue"]);
    assert!(tester.shows("Play Again: Seven enemies") && !tester.shows("Thank you"));
    tester.press(&[Key::Enter, Key::Escape, Key::N]);
    assert_eq!(Vec::from_iter(runs(&tester.folder).into_iter().map(|run| run.level.0)), ["seven", "three"]);
}

#[test]
fn the_dialog_makes_a_folder_of_levels_or_a_comparison_and_says_what_stops_it() {
    let mut window = Window::on_a_file();
    let file = window.folder.path("project-playtest/playtest.json");
    let made = || {
        Vec::from_iter(
            playtest_folder::load(&file).unwrap().entries.into_iter().map(|own| (own.level.id.0, own.compared_as)),
        )
    };
    window.click(&["File", "Make Playtest*", "Seven enemies", "Make Folder"]);
    assert!(window.shows("The playtest is ready"));
    assert_eq!(made(), [("three".to_owned(), None), ("seven".to_owned(), None)]);

    window.click(&["Done"]);
    window.tab("Playtest");
    window.click(&["Make Playtest…", "Blind Comparison"]);
    assert!(window.node("Make Folder").accesskit_node().is_disabled() && window.shows("Choose from 2 to 8"));
    let tick = |window: &mut Window, name: &str| {
        window.harness.get_all_by_label_contains(name).next().unwrap().click();
        window.settle();
    };
    tick(&mut window, "Candidate 1 (in use)");
    window.click(&["Make Folder"]);
    assert!(window.shows("play exactly alike"));
    tick(&mut window, "Candidate 1 (in use)");
    tick(&mut window, "Candidate 2 (seed");
    window.fill("Name for Present waves", "By hand");
    window.folder.put("README.txt", "Mine");
    window.fill("Folder", window.folder.path("").to_str().unwrap().to_owned().as_str());
    window.click(&["Make Folder"]);
    assert!(window.shows("Choose another folder") && window.folder.text("README.txt") == "Mine");
    window.fill("Folder", file.parent().unwrap().to_str().unwrap());
    window.click(&["Make Folder", "Done"]);
    let names = ["By hand", "Three enemies, candidate 2"];
    assert_eq!(made(), names.map(|name| ("three".to_owned(), Some(name.to_owned()))));
    assert!(!window.editor().document.is_modified());
}

#[test]
fn the_answers_fit_a_narrow_panel() {
    let mut runs = crate::comparisons::table(&[[5, 2, 0]; 8]);
    runs.iter_mut().for_each(|run| run.compared_as.iter_mut().for_each(|name| *name += &" with a long name".repeat(4)));
    let analysis = Analysis::of(&runs);
    let panel =
        |ui: &mut egui::Ui, width: &mut f32| *width = ui.scope(|ui| answers_ui(ui, &analysis)).response.rect.width();
    let harness = Harness::builder().with_size([300.0, 900.0]).build_ui_state(panel, 0.0);
    assert!((250.0..=300.0).contains(harness.state()));
    for text in ["3 versions, 8 people", "is rated more fun than", "5.0 (3.8–5.0)", "Great fun: 8", "no answers"] {
        assert!(harness.query_all_by_label_contains(text).next().is_some(), "{text}");
    }
}
