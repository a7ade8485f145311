use egui::{Key, Modifiers};

use super::Window;

#[test]
fn intent_is_set_for_the_selected_waves_marked_refitted_and_taken_back() {
    let mut window = Window::on("preset:classic");
    window.click(&["Point 5"]);
    window.press(Modifiers::SHIFT, Key::ArrowDown);
    let (before, banned) = (window.level().waves.clone(), window.level().waves[4].groups[0].enemy.clone());
    window.click(&["Intent", &format!("Ban {banned}")]);
    window.press(Modifiers::NONE, Key::Escape);
    let bans = Vec::from_iter(window.level().waves.iter().map(|wave| wave.ban.len()));
    assert_eq!(bans, [0, 0, 0, 0, 1, 1, 0, 0, 0, 0]);
    assert_eq!(window.count(&format!("ban {banned}")), 2);

    window.click(&["Refit"]);
    assert!(window.shows("Refit changed"));
    assert!(window.level().waves[4].groups.iter().all(|group| group.enemy != banned));
    assert_eq!(window.level().waves[..4], before[..4]);
    window.click(&["Take back wave 5"]);
    assert_eq!(window.level().waves[4].groups, before[4].groups);
}

#[test]
fn a_debut_stays_with_its_wave_when_another_is_deleted() {
    let mut window = Window::on("preset:classic");
    window.click(&["Point 5", "Intent", "Debut H1"]);
    window.press(Modifiers::NONE, Key::Escape);
    window.click(&["Point 2", "Delete"]);
    assert_eq!(window.level().rules.enemies[0].debut, Some(4));
}

#[test]
fn pacing_gives_the_length_and_variants_are_found_and_go_stale() {
    let mut window = Window::on("preset:classic");
    window.click(&["Pacing"]);
    let minutes = window.editor().reading().unwrap().assessment.report.minutes();
    assert!(minutes > 2.0 && window.shows(&format!("{minutes:.1} minutes")));

    window.click(&["Variants", "Endless"]);
    window.fill("Pool", "2");
    window.click(&["Find Variants"]);
    assert!(window.level().waves[1..].iter().all(|wave| wave.alternatives.len() == 1));
    assert!(window.shows("the player falls at wave") && !window.shows("not up to date"));
    window.level().gold = 400.0;
    window.settle();
    assert!(window.shows("not up to date"));
}

#[test]
fn the_inspector_sets_every_selected_wave() {
    let mut window = Window::on_changed("preset:classic", |level| {
        (level.waves[4].bonus, level.waves[5].ban) = (9.0, vec!["H1".into()]);
    });
    let before = window.level().waves.clone();
    window.click(&["Point 5"]);
    window.press(Modifiers::SHIFT, Key::ArrowDown);
    window.click(&["Edit 5–6", "Rules for these waves"]);
    for clicks in [["Ban", "H1"], ["Require", "S2"]] {
        window.click(&clicks);
        window.press(Modifiers::NONE, Key::Escape);
    }
    window.fill("Delay", "3");
    window.click(&["Set Wave size"]);
    let waves = window.level().waves.clone();
    for wave in &waves[4..6] {
        assert!(wave.ban == ["H1".into()] && wave.require == ["S2".into()] && wave.delay == 3.0 && wave.size.is_some());
    }
    assert!(waves[..4] == before[..4] && waves[6..] == before[6..]);

    // What was not touched stays each wave's own, until it is asked for.
    assert!(waves[4].bonus == 9.0 && window.shows("They differ in: Bonus."));
    window.click(&["Set All as Wave 6"]);
    assert_eq!(window.level().waves[4].bonus, 0.0);
}
