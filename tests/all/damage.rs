//! Every reader meets damaged and oversized input, and answers with a result or an error.

use std::io::Write;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use wavewright::unstable::formats::sheets::{self, Kind, Table};
use wavewright::unstable::formats::{maps, project_file, tile_file};
use wavewright::unstable::wfc::{Request, Rules, Size, solve};

use crate::support::{Folder, fixture};

type Random = rand::rngs::Xoshiro256PlusPlus;

fn damaged(bytes: &[u8], random: &mut Random) -> Vec<u8> {
    let scraps = [
        "",
        "0",
        "-",
        "99999999999",
        "1e308",
        "\"",
        ",",
        ";",
        "\n",
        "\r",
        "<",
        "/>",
        "[",
        "(",
        "é",
        "한",
        " ",
        "4294967295",
        "NaN",
    ];
    let mut bytes = bytes.to_vec();
    for _ in 0..random.random_range(1..4) {
        // Damage to a number leaves the syntax whole, and so gets further.
        let first = random.random_range(0..bytes.len());
        let at =
            (first..bytes.len()).find(|&at| bytes[at].is_ascii_digit()).filter(|_| random.random()).unwrap_or(first);
        let end = (at + random.random_range(0..3)).min(bytes.len());
        bytes.splice(at..end, scraps.choose(random).unwrap().bytes());
    }
    bytes
}

/// The archive with each of its members changed.
fn repacked(archive: &[u8], mut change: impl FnMut(&str, Vec<u8>) -> Vec<u8>) -> Vec<u8> {
    let (mut old, mut new) = (
        zip::ZipArchive::new(std::io::Cursor::new(archive)).unwrap(),
        zip::ZipWriter::new(std::io::Cursor::new(Vec::new())),
    );
    for index in 0..old.len() {
        let (mut member, mut bytes) = (old.by_index(index).unwrap(), Vec::new());
        std::io::copy(&mut member, &mut bytes).unwrap();
        let name = member.name().unwrap().to_string();
        new.start_file(
            &name,
            zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
        )
        .unwrap();
        new.write_all(&change(&name, bytes)).unwrap();
    }
    new.finish().unwrap().into_inner()
}

/// Says whether the file was accepted.
fn read(folder: &Folder, name: &str, project: &wavewright::unstable::model::Project) -> bool {
    let (path, none) = (folder.path(name), Default::default());
    match name.rsplit_once('.').unwrap() {
        ("project", _) => project_file::load(&path).is_ok_and(|project| project.problems().is_empty()),
        ("tiles", _) => tile_file::load(&path, None).ok().and_then(|set| Rules::new(&set).ok()).is_some_and(|rules| {
            solve(&Request { rules: &rules, size: Size::flat(5, 5), seed: 1, pins: Vec::new() }, &false.into()).is_ok()
        }),
        (_, "tmx" | "tmj" | "ldtk") => maps::load(&path, &none, &[]).is_ok_and(|own| own.roles(&none).map().is_ok()),
        _ => sheets::load(&path, None).is_ok_and(|sheets| {
            let apply = |kind| {
                Table::find(&sheets, kind, project, None, &none)
                    .and_then(|table| table.apply(&mut project.clone(), Some(0)))
                    .is_ok()
            };
            Kind::ALL.map(apply).contains(&true)
        }),
    }
}

#[test]
fn damaged_files_never_panic() {
    let (folder, mut random, mut project) =
        (Folder::with_samples(), Random::seed_from_u64(8), fixture("published.json"));
    project.units.tile_size = Some(32.0);
    folder.run("export preset:outpost --out map.tmj");
    folder.put("waves.csv", "wave,groups,spacing\n1,S2(12) N(2),0.5-1\n2,3x B,");
    folder.put("project.json", include_str!("../fixtures/every-rule.json"));
    folder.put("tiles.json", include_str!("../../presets/tiles/terrain.json"));
    for entry in std::fs::read_dir(crate::support::fixture_path("imports")).unwrap().map(Result::unwrap) {
        folder.put(
            &entry.file_name().to_string_lossy().replace("merged_cells", "game merged"),
            std::fs::read(entry.path()).unwrap(),
        );
    }
    folder.put("tiles.xml", crate::collapse::PIPES);
    for name in [
        "enemies.csv",
        "towers.csv",
        "waves.csv",
        "game.xlsx",
        "game.ods",
        "forest.tmx",
        "map.tmj",
        "road_tiles.tmx",
        "road_rectangles.tmx",
        "waypoints_numbered.tmx",
        "ldtk.ldtk",
        "json_towers.json",
        "json_waves.json",
        "comment_rows.txt",
        "game merged.xlsx",
        "project.json",
        "tiles.json",
        "tiles.xml",
    ] {
        let (original, is_archive) = (std::fs::read(folder.path(name)).unwrap(), name.starts_with("game"));
        let verdicts = Vec::from_iter((0..if is_archive { 60 } else { 200 }).map(|case| {
            let inside = |member: &str, bytes: Vec<u8>| {
                if member.contains("sheet1") || member == "content.xml" { damaged(&bytes, &mut random) } else { bytes }
            };
            folder.put(
                name,
                if is_archive && case % 4 > 0 { repacked(&original, inside) } else { damaged(&original, &mut random) },
            );
            read(&folder, name, &project)
        }));
        assert!(verdicts.contains(&true) && verdicts.contains(&false), "{name} was always or never accepted");
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let folder = Folder::with_samples();
    let swap = |name: &str, from: &str, to: &str| {
        repacked(&std::fs::read(folder.path(name)).unwrap(), |_, bytes| {
            String::from_utf8(bytes).unwrap().replace(from, to).into()
        })
    };
    let many_enemies = (0..1_001).fold("id,hp,speed\n".to_owned(), |text, number| format!("{text}e{number},1,1\n"));
    for (flag, name, contents) in [
        ("enemies", "big.csv", vec![b'a'; 17 << 20]),
        ("enemies", "wide.csv", "a,".repeat(2_000).into()),
        ("enemies", "many.csv", many_enemies.into()),
        ("curve", "long.csv", format!("target\n{}", "1\n".repeat(1_001)).into()),
        ("enemies", "far.xlsx", swap("game.xlsx", "r=\"J8\"", "r=\"XFD1048576\"")),
        (
            "enemies",
            "repeats.ods",
            swap(
                "game.ods",
                "table:number-columns-repeated=\"16384\"",
                "table:number-columns-repeated=\"1000\" office:value-type=\"float\" office:value=\"1\"",
            ),
        ),
        ("map", "huge.tmx", folder.text("forest.tmx").replace("width=\"16\"", "width=\"99999\"").into()),
        ("map", "deep.tmx", "<group name='/>'><!-- </group> -->".repeat(100_000).into()),
    ] {
        folder.put(name, contents);
        let ran = folder.run(&format!("import preset:blank --{flag} {name} --out out.json"));
        assert!(
            ran.status == 2 && (ran.stderr.contains("limit") || ran.stderr.contains("at most")),
            "{name}: {}",
            ran.stderr
        );
    }
}
