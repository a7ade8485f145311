//! A tower's upgrade tracks.

use crate::editor::abilities::Names;
use crate::gui::widgets::{Form, inputs, layout, sentence};
use crate::model::{Owner, Tower, Track, TrackStep, unused_id};

pub fn ui(form: &mut Form, tower: &mut Tower, names: &mut Names) {
    if tower.tracks.is_empty() {
        layout::hint(form.ui, "Tracks are upgrades that are bought apart from each other, such as power and range.");
    }
    let (usual, mut index) = (TrackStep { damage: 1.25, ..TrackStep::new((tower.cost / 2.0).round()) }, 0);
    let mut renamed = None;
    tower.tracks.retain_mut(|track| {
        index += 1;
        let had_steps = !track.steps.is_empty();
        form.group(&format!("track {index}"), &format!("Track: {}", track.id), |form| {
            let help = "It is part of the ids of the upgrades, so no two tracks can share one. Builds follow a change.";
            let id = form.text(("tracks", &format!("Track {index} id"), help), &track.id);
            renamed = id.map(|id| (track.id.clone(), id)).or(renamed.take());
            steps_ui(form, track, names);
            if form.ui.button("Add Step").clicked() {
                track.steps.push(
                    track
                        .steps
                        .last()
                        .map_or_else(|| usual.clone(), |last| TrackStep { abilities: Vec::new(), ..*last }),
                );
            }
        });
        !had_steps || !track.steps.is_empty()
    });
    renamed.into_iter().for_each(|(old, new)| tower.rename_track(&old, new));
    if form.ui.button("Add Track").clicked() {
        let id = unused_id("track", tower.tracks.iter().map(|track| track.id.as_str()));
        tower.tracks.push(Track { id, steps: vec![usual] });
    }
}

fn steps_ui(form: &mut Form, track: &mut Track, names: &mut Names) {
    let mut number = 0;
    track.steps.retain_mut(|step| {
        number += 1;
        let name = format!("step {number} of {}", track.id);
        let remove = form.row((&name, &format!("Step {number}"), "A track goes with its last step."), |ui| {
            inputs::icon(ui, "🗑", &format!("Remove {name}"))
        });
        form.fields_in(&name, step, TrackStep::FIELDS);
        form.ui.push_id(&name, |ui| {
            Form::new(ui, crate::model::Section::Project).flags(step, TrackStep::FLAGS);
            sentence::list_ui(ui, &format!("{name}, ability"), Owner::Tower, &mut step.abilities, names);
            sentence::add_ui(ui, "Add to the Step", Owner::Tower, &mut step.abilities);
        });
        !remove.clicked()
    });
}
