use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use wavewright::unstable::editor::{Document, curve, map_edit, rows};
use wavewright::unstable::model::{Enemy, Level, Project, Terrain, Tower, Wave};

use crate::support::Folder;

fn edit(project: &mut Project, (kind, pick, value, text): &(u8, usize, f64, String)) {
    let (enemies, towers, levels) = (project.enemies.len(), project.towers.len(), project.levels.len());
    let level = &mut project.levels[pick % levels];
    let tile = [(pick % 20) as f64, (pick / 20 % 13) as f64].into();
    match kind {
        0 => curve::sweep(level, [1.0, *value], [(pick % 30) as f64, 0.5]),
        1 => level.waves.push(Wave::new(*value)),
        2 => level.name.clone_from(text),
        3 => map_edit::paint(&mut level.map, tile, Terrain::ALL[pick % 6]),
        4 => map_edit::add_slot(&mut level.map, tile),
        5 => map_edit::resize(&mut level.map, 1 + *pick as u32 % 40, 9),
        6 => drop(rows::insert(project, 0, vec![Level::new(text)])),
        7 if enemies > 1 => project.delete_enemy(pick % enemies),
        8 if towers > 1 => project.delete_tower(pick % towers),
        9 => drop(rows::rename::<Enemy>(project, pick % enemies, text)),
        10 => *(Tower::FIELDS[pick % Tower::FIELDS.len()].get_mut)(&mut project.towers[pick % towers]) = *value,
        _ => *(Enemy::FIELDS[pick % Enemy::FIELDS.len()].get_mut)(&mut project.enemies[pick % enemies]) = *value,
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_edits_undo_redo_and_survive_a_save(edits in prop::collection::vec((0..12_u8, 0..10_000_usize, -1e6..1e6, "\\PC{0,6}"), 1..25)) {
        let (mut document, folder) = (Document::open(Path::new("preset:outpost")).unwrap(), Folder::new());
        let original = document.project.clone();
        for step in &edits {
            edit(&mut document.project, step);
            document.settle();
        }
        let edited = document.project.clone();
        document.save_to(&folder.path("프로젝트.json"), Default::default()).unwrap();
        prop_assert_eq!(&Document::open(&folder.path("프로젝트.json")).unwrap().project, &edited);
        edits.iter().for_each(|_| document.undo());
        prop_assert_eq!(&document.project, &original);
        edits.iter().for_each(|_| document.redo());
        prop_assert_eq!(&document.project, &edited);
    }
}
