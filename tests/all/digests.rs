//! Which edits put saved figures out of date.

use serde_json::{Value, json};
use wavewright::unstable::formats::{presets, project_file};

use crate::support::fixture_json;

/// Whether the digests of the candidates, of play and of the variants change when a field of that object is set.
fn changes(object: &str, field: &str, value: Value) -> [bool; 3] {
    let digests = |stored: &Value| {
        let project = project_file::parse(&stored.to_string()).unwrap();
        let level = &project.levels[0];
        [project.basis(level), project.basis_of_play(level), project.basis_of_variants(level)]
    };
    let mut stored = fixture_json("released/keep.json");
    let before = digests(&stored);
    stored.pointer_mut(object).unwrap()[field] = value;
    let after = digests(&stored);
    std::array::from_fn(|at| before[at] != after[at])
}

#[test]
fn all_that_bears_on_play_changes_every_digest() {
    for (object, field, value) in [
        ("/enemies/0", "hp", json!(1)),
        ("/towers/0", "cost", json!(1)),
        ("/levels/0", "lives", json!(1)),
        ("/levels/0", "time_limit", json!(600)),
        ("/levels/0", "interest", json!(0.1)),
        ("/levels/0", "rolls", json!(2)),
        ("/levels/0", "metric", json!("lives")),
        ("/levels/0", "enemy_pool", json!(["rat"])),
        ("/levels/0", "heroes", json!([{"id": "ada", "at": [9, 0]}])),
        ("/levels/0/player", "skill", json!(0.1)),
        ("/levels/0/map", "free_placement", json!(true)),
        ("/levels/0/waves/0", "delay", json!(1)),
    ] {
        assert_eq!(changes(object, field, value), [true; 3], "{field}");
    }
}

#[test]
fn aims_and_groups_change_only_the_digests_that_rest_on_them() {
    assert_eq!(changes("/levels/0/waves/0", "target", json!(3)), [true, false, true]);
    assert_eq!(changes("/levels/0/waves/0", "groups", json!([])), [false, true, true]);
    assert_eq!(changes("/levels/0", "pool_size", json!(3)), [false, false, true]);
}

#[test]
fn labels_scenery_and_results_change_no_digest() {
    for (object, field, value) in [
        ("/levels/0", "id", json!("other")),
        ("/levels/0", "name", json!("Other")),
        ("/levels/0", "candidates", json!([])),
        ("/levels/0", "variants_basis", json!(1)),
        ("/levels/0/search", "seed", json!(9)),
        ("/levels/0/map", "terrain", json!(["", "", "tt"])),
        ("/levels/0/map", "pinned", json!([[0, 2]])),
        ("/levels/0/waves/0", "locked", json!(true)),
    ] {
        assert_eq!(changes(object, field, value), [false; 3], "{field}");
    }
}

#[test]
fn the_digests_in_the_presets_are_current() {
    for preset in presets::ALL {
        let project = project_file::load(format!("preset:{}", preset.name).as_ref()).unwrap();
        for level in &project.levels {
            for candidate in &level.candidates {
                assert_eq!(candidate.basis, project.basis(level), "{} / {}", preset.name, level.id);
            }
            assert!(!project.variants_are_stale(level), "{} / {}", preset.name, level.id);
        }
    }
}
