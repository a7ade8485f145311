use egui::{Key, Modifiers, ViewportCommand};
use wavewright::unstable::editor::{JobError, Lane, Orphan};

use super::Window;

#[test]
fn closing_with_unsaved_work_asks_first() {
    let mut window = Window::on_a_file();
    window.fill("Target of wave 1", "3");
    let close = |window: &mut Window| {
        window.viewport().events.push(egui::ViewportEvent::Close);
        window.settle();
    };
    close(&mut window);
    assert!(window.shows("Save your changes?") && window.shows("unsaved"));
    window.click(&["Cancel"]);
    assert_eq!(window.folder.json("project.json")["levels"][0]["waves"][0]["target"], 1);
    close(&mut window);
    window.click(&["Save"]);
    assert_eq!(window.folder.json("project.json")["levels"][0]["waves"][0]["target"], 3);
}

#[test]
fn saving_takes_the_text_that_is_still_being_typed() {
    let mut window = Window::on_a_file();
    window.node("Target of wave 2").focus();
    window.settle();
    window.type_over("8");
    window.ctrl(Key::S);
    assert_eq!(window.folder.json("project.json")["levels"][0]["waves"][1]["target"], 8);
}

#[test]
fn keys_that_come_in_the_same_frame_as_a_save_are_saved() {
    let mut window = Window::on_a_file();
    for (tab, cell, pointer) in
        [("Waves", "Target of wave 2", "/levels/0/waves/1/target"), ("Enemies", "Name of row 1", "/enemies/0/name")]
    {
        window.tab(tab);
        window.node(cell).focus();
        window.settle();
        window.ctrl(Key::A);
        let save = egui::Event::Key {
            key: Key::S,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Modifiers::COMMAND,
        };
        window.harness.input_mut().events.extend([egui::Event::Text("17".to_owned()), save]);
        window.settle();
        assert_eq!(window.folder.json("project.json").pointer(pointer).unwrap().to_string().trim_matches('"'), "17");
    }
}

#[test]
fn save_as_gives_a_project_its_ending() {
    let mut window = Window::on("preset:classic");
    for (typed, saved) in [("game", "game.json"), ("game v1.2", "game v1.2.json"), ("GAME2.JSON", "GAME2.JSON")] {
        window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
        window.give_path(typed);
        assert_eq!(window.folder.json(saved)["format"], "wavewright-project");
    }
}

#[test]
fn work_is_offered_after_a_crash() {
    let mut window = Window::on_a_file();
    window.fill("Target of wave 1", "6");
    let Window { harness, folder } = window;
    drop(harness);
    while Orphan::find_all(&folder.path("home/recovery")).is_empty() {
        std::thread::yield_now();
    }
    let mut window = Window::in_folder(folder, None);
    assert_eq!(window.targets()[0], 1.0);
    window.click(&["Recover"]);
    window.ctrl(Key::S);
    assert_eq!(window.folder.json("project.json")["levels"][0]["waves"][0]["target"], 6);
}

#[test]
fn a_change_on_disk_is_noticed_and_reloading_can_be_undone() {
    let mut window = Window::on_a_file();
    window.fill("Lives", "7");
    let changed = window.folder.text("project.json").replace("Three enemies", "Edited elsewhere");
    std::fs::write(window.folder.path("project.json"), changed).unwrap();
    window.settle();
    window.click(&["Reload"]);
    assert_eq!(window.level().name, "Edited elsewhere");
    window.ctrl(Key::Z);
    assert_eq!(window.level().lives, 7);
}

#[test]
fn a_failed_save_keeps_the_file_and_the_work() {
    let mut window = Window::on_a_file();
    let (path, before) = (window.folder.path("project.json"), window.folder.text("project.json"));
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(path, permissions).unwrap();
    window.fill("Lives", "7");
    window.ctrl(Key::S);
    assert!(window.shows("read-only") && window.editor().document.is_modified());
    assert_eq!(window.folder.text("project.json"), before);
    window.click(&["OK"]);
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.give_path("no folder/copy.json");
    assert!(window.shows("cannot be written"));
    window.give_path("copy.json");
    assert_eq!(window.folder.json("copy.json")["levels"][0]["lives"], 7);
}

#[test]
fn files_open_by_path_by_drop_and_from_the_recent_list() {
    let mut window = Window::on_a_file();
    std::fs::write(
        window.folder.path("other.json"),
        include_str!("../../../presets/classic.json").replace("Three enemies", "Other"),
    )
    .unwrap();
    std::fs::write(window.folder.path("broken.json"), "{\"format\": ").unwrap();
    window.drop_file("other.json");
    assert_eq!(window.level().name, "Other");
    window.click(&["File", "Open Recent*", "project.json*"]);
    assert_eq!(window.level().name, "Three enemies");
    window.ctrl(Key::O);
    window.give_path("broken.json");
    assert!(window.shows("broken JSON"));
    window.give_path("other.json");
    assert_eq!(Window::in_folder(window.folder, None).level().name, "Other");
}

#[test]
fn a_panic_in_a_job_becomes_an_error() {
    let job = Window::on("preset:classic").editor().workers.spawn::<()>(Lane::Search, |_| panic!("on purpose"));
    let result = std::iter::repeat_with(|| job.poll()).flatten().next();
    assert!(matches!(result, Some(Err(JobError::Panicked(text))) if text == "on purpose"));
}

#[test]
fn export_again_never_replaces_the_project() {
    let mut window = Window::on("preset:classic");
    window.ctrl(Key::E);
    window.give_path("same.json");
    window.ctrl(Key::S);
    window.give_path("same.json");
    window.click(&["Replace It"]);
    window.ctrl(Key::E);
    assert!(
        window.shows("the project's own file") && window.folder.json("same.json")["format"] == "wavewright-project"
    );
}

#[test]
fn recovered_work_notices_a_file_that_is_newer() {
    use wavewright::unstable::editor::Document;
    let (path, now) = (crate::support::fixture_path("traps.json"), std::time::SystemTime::now());
    let is_changed = |written| Document::recovered(Default::default(), Some(path.clone()), written).changed_on_disk();
    assert!(is_changed(std::time::UNIX_EPOCH) && !is_changed(now));
}

impl Window {
    fn viewport(&mut self) -> &mut egui::ViewportInfo {
        self.harness.input_mut().viewports.entry(egui::ViewportId::ROOT).or_default()
    }
}

#[test]
fn a_minimised_editor_goes_on_working_and_asks_before_it_closes() {
    let mut window = Window::on_a_file();
    window.viewport().minimized = Some(true);
    window.level().waves[0].target = 3.0;
    window.settle();
    assert_eq!(window.editor().current_reading().unwrap().stage.level.waves[0].target, 3.0);

    window.viewport().events.push(egui::ViewportEvent::Close);
    window.harness.step();
    let commands = &window.harness.output().viewport_output[&egui::ViewportId::ROOT].commands;
    assert!(commands.contains(&ViewportCommand::CancelClose) && commands.contains(&ViewportCommand::Minimized(false)));
    window.viewport().minimized = Some(false);
    window.settle();
    assert!(window.shows("Save your changes?"));
}
