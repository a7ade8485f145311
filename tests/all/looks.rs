//! The looks of enemies and towers, and the images of tiles.

use std::collections::{BTreeMap, BTreeSet};

use image::{Rgba, RgbaImage};
use serde_json::json;
use wavewright::unstable::editor::ImageOwner;
use wavewright::unstable::editor::rows::{self, Row, RowEdit};
use wavewright::unstable::formats::{images, project_file, tile_file};
use wavewright::unstable::model::look::{self, Drawn, Glyph, Look, Shape};
use wavewright::unstable::model::{Enemy, Project, Tower};

use crate::collapse::PIPES;
use crate::support::{Folder, fixture, straight};

pub const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];

fn save(folder: &Folder, name: &str, image: &RgbaImage) {
    std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
    image.save(folder.path(name)).unwrap();
}

pub fn save_image(folder: &Folder, name: &str, side: u32, colour: [u8; 4]) {
    save(folder, name, &RgbaImage::from_pixel(side, side, Rgba(colour)));
}

fn by_id<R: Row + Drawn>(project: &mut Project) -> BTreeMap<String, Glyph> {
    let table = R::table(project);
    table.iter().map(|row| row.id().to_owned()).zip(look::glyphs(table)).collect()
}

fn all_differ<'a>(glyphs: impl ExactSizeIterator<Item = &'a Glyph>) -> bool {
    glyphs.len() == glyphs.map(|glyph| (glyph.shape, glyph.colour)).collect::<BTreeSet<_>>().len()
}

fn looks_outlast_edits<R: Row + Drawn>() {
    let mut project = fixture("released/siege.json");
    let edits = [RowEdit::Move { later: true }, RowEdit::Add, RowEdit::Duplicate, RowEdit::Delete, RowEdit::Add];
    for (step, edit) in edits.iter().cycle().take(60).enumerate() {
        let before = by_id::<R>(&mut project);
        let row = step * 7 % before.len();
        rows::edit::<R>(&mut project, row..row + 1, edit).unwrap();
        project = project_file::parse(&project_file::to_text(&project)).unwrap();
        let after = by_id::<R>(&mut project);
        assert!(before.iter().all(|(id, glyph)| after.get(id).is_none_or(|own| own == glyph)), "step {step}");
        assert!(all_differ(after.values()), "step {step}");
    }
}

#[test]
fn looks_stay_and_differ_as_rows_are_moved_added_and_deleted() {
    looks_outlast_edits::<Enemy>();
    looks_outlast_edits::<Tower>();
}

#[test]
fn the_longest_tables_have_no_two_looks_alike() {
    assert!(all_differ(look::glyphs(&vec![Enemy::new("e"); Enemy::LIMIT]).iter()));
    assert!(all_differ(look::glyphs(&vec![Tower::new("t"); Tower::LIMIT]).iter()));
}

#[test]
fn choosing_one_look_changes_no_other() {
    let mut enemies = vec![Enemy::new("e"); 4];
    let before = look::glyphs(&enemies);
    look::choose(&mut enemies, 0, Look { shape: Some(before[2].shape), colour: Some(before[2].colour), image: None });
    assert_eq!(look::glyphs(&enemies), [2, 1, 2, 3].map(|row| before[row].clone()));
    assert_eq!(enemies[3].look, Look::default());
}

fn plain() -> Project {
    straight(json!([{}, {"id": "other"}]), json!([{}]), json!({}))
}

/// With a look on an enemy and on a tower.
fn dressed() -> Project {
    let (folder, mut project) = (Folder::new(), plain());
    save_image(&folder, "orc.png", 16, RED);
    ImageOwner::Enemy(0).give_image(&mut project, &folder.path("orc.png")).unwrap();
    project.enemies[0].look.colour = Some(0x123456.into());
    project.towers[0].look.shape = Some(Shape::Diamond);
    project
}

#[test]
fn looks_change_no_figure_and_no_export_but_show_in_the_report() {
    let (plain, mut dressed) = (plain(), dressed());
    assert_eq!(plain.basis(&plain.levels[0]), dressed.basis(&dressed.levels[0]));
    let [without, with] = [&plain, &dressed].map(|project| {
        let folder = Folder::saved(project);
        folder.run("export in.json --out out.json");
        (folder.run("simulate in.json --json").json(), folder.text("out.json"))
    });
    assert!(without == with);
    dressed.enemies[0].name = "Marsh Troll".to_owned();
    let folder = Folder::saved(&dressed);
    folder.run("export in.json --out report.html");
    assert!(folder.text("report.html").contains("#12345655\">Marsh Troll ×"));
}

#[test]
fn looks_go_through_csv_into_another_project() {
    let (dressed, folder) = (dressed(), Folder::saved(&dressed()));
    folder.put("plain.json", project_file::to_text(&plain()));
    for table in ["enemies", "towers"] {
        assert_eq!(folder.run(&format!("export in.json --table {table} --out {table}.csv")).status, 0);
        let ran = folder.run(&format!("import plain.json --{table} {table}.csv --out plain.json"));
        assert_eq!(ran.status, 0, "{}", ran.stderr);
    }
    let imported = project_file::load(&folder.path("plain.json")).unwrap();
    assert!(imported.enemies == dressed.enemies && imported.towers == dressed.towers);
}

#[test]
fn a_large_image_is_scaled_down_and_a_bad_one_is_refused_by_its_place() {
    let folder = Folder::new();
    image::RgbImage::from_pixel(300, 150, image::Rgb([0, 0, 255])).save(folder.path("wide.jpg")).unwrap();
    let kept = images::picture(&images::embed(&images::load(&folder.path("wide.jpg")).unwrap())).unwrap();
    assert!((kept.width, kept.height) == (64, 32) && kept.pixels[0][2] > 240);

    save(&folder, "long.png", &RgbaImage::new(9_000, 1));
    let refusal = images::load(&folder.path("long.png")).err().unwrap().to_string();
    assert!(refusal.contains("long.png: the image is larger than the limit of 8192 pixels"), "{refusal}");

    for (text, said) in [("orc.png", "kept in the file itself"), ("data:image/png;base64,AAAA", "not a whole PNG")] {
        let mut project = json!(dressed());
        project["enemies"][0]["look"]["image"] = text.into();
        let refusal = project_file::parse(&project.to_string()).unwrap_err();
        assert!(refusal.starts_with("enemies[0].look.image") && refusal.contains(said), "{refusal}");
    }
}

/// The grid's names, its picture, and what the command said.
fn drawn(folder: &Folder, set: &str) -> (Vec<Vec<String>>, RgbaImage, String) {
    assert!(!folder.run(&format!("wfc {set} --size 12x12 --out grid.json")).stderr.contains("note"));
    let ran = folder.run(&format!("wfc {set} --size 12x12 --out grid.png"));
    let names = serde_json::from_value(folder.json("grid.json")["tiles"].take()).unwrap();
    (names, image::open(folder.path("grid.png")).unwrap().into_rgba8(), ran.stderr)
}

/// Three pixels a side: blue, with red at these places.
fn marked(places: &[(u32, u32)]) -> RgbaImage {
    RgbaImage::from_fn(3, 3, |x, y| Rgba(if places.contains(&(x, y)) { RED } else { BLUE }))
}

#[test]
fn the_images_of_an_xml_set_are_turned_so_that_its_pipes_join() {
    let folder = Folder::with("pipes.xml", PIPES);
    assert!(drawn(&folder, "pipes.xml").2.contains("note: There is no folder pipes"));
    save(&folder, "pipes/bend.png", &marked(&[(1, 0), (1, 1), (2, 1)]));
    save(&folder, "pipes/pipe.png", &marked(&[(0, 1), (1, 1), (2, 1)]));
    save(&folder, "pipes/blank.png", &marked(&[]));
    let (names, picture, said) = drawn(&folder, "pipes.xml");
    assert!(picture.dimensions() == (36, 36) && !said.contains("note"));
    for (a, b) in (1..12).flat_map(|a| (0..12).map(move |b| (a, b))) {
        assert_eq!(picture[(a * 3 - 1, b * 3 + 1)], picture[(a * 3, b * 3 + 1)]);
        assert_eq!(picture[(b * 3 + 1, a * 3 - 1)], picture[(b * 3 + 1, a * 3)]);
        assert_eq!(picture[(a * 3 + 1, b * 3 + 1)].0 == BLUE, names[b as usize][a as usize] == "blank");
    }
}

#[test]
fn a_unique_set_has_an_image_for_each_turn_and_a_missing_one_is_noted() {
    let folder = Folder::with("pipes.xml", PIPES.replace("<set>", "<set unique=\"True\">"));
    let stems = ["bend 0", "bend 1", "bend 2", "bend 3", "pipe 0", "blank 0"];
    stems
        .iter()
        .zip(1..)
        .for_each(|(stem, red)| save_image(&folder, &format!("pipes/{stem}.png"), 2, [red, 0, 0, 255]));
    let (names, picture, said) = drawn(&folder, "pipes.xml");
    assert!(said.contains("pipe 1.png is missing"), "{said}");
    for (x, y, Rgba([red, green, ..])) in picture.enumerate_pixels() {
        let name = &names[y as usize / 2][x as usize / 2];
        match stems.iter().position(|stem| stem.trim_end_matches(" 0") == name) {
            Some(index) => assert_eq!(usize::from(*red), index + 1),
            None => assert!(*green > 0, "{name} is not in a colour"),
        }
    }
}

#[test]
fn a_tile_with_no_symmetry_is_mirrored_and_no_name_leads_out_of_the_folder() {
    let folder =
        Folder::with("set.xml", r#"<set><tiles><tile name="f" symmetry="F"/><tile name="../own"/></tiles></set>"#);
    save(&folder, "set/f.png", &marked(&[(1, 0), (2, 0)]));
    save_image(&folder, "own.png", 3, RED);
    let (set, note) = tile_file::load_with_note(&folder.path("set.xml"), None).unwrap();
    let reds = |tile: usize| {
        let pixels = images::picture(set.tiles[tile].image.as_ref().unwrap()).unwrap().pixels;
        Vec::from_iter((0..9).filter(|&at| pixels[at] == RED))
    };
    assert_eq!([0, 1, 4, 5].map(reds), [[1, 2], [0, 3], [0, 1], [2, 5]]);
    assert!(set.tiles[8].image.is_none() && note.unwrap().contains("outside"));
}

#[test]
fn a_set_of_ours_takes_images_from_its_folder_and_keeps_them_when_saved() {
    let folder = Folder::with("land.json", tile_file::to_text(&tile_file::built_in()[0]));
    save_image(&folder, "land/grass.png", 2, RED);
    let set = tile_file::load(&folder.path("land.json"), None).unwrap();
    let (names, picture, _) = drawn(&Folder::with("sent.json", tile_file::to_text(&set)), "sent.json");
    assert!(picture.pixels().any(|pixel| pixel.0 == RED));
    assert!(
        picture
            .enumerate_pixels()
            .all(|(x, y, own)| (own.0 == RED) == (names[y as usize / 2][x as usize / 2] == "grass"))
    );
}
