use std::io::Write;

use base64::Engine;
use serde_json::{Value, json};
use wavewright::unstable::formats::Notes;
use wavewright::unstable::formats::sheets::{self, Kind, Table};
use wavewright::unstable::model::{Project, Spot, describe_groups};

use crate::support::{Folder, fixture, tiled_map};

fn import(text: &str, kind: Kind, project: &mut Project) -> Result<Notes, String> {
    Table::find(&sheets::from_text(text)?, kind, project, Some(0), &Default::default())?.apply(project, Some(0))
}

fn rows(text: &str, kind: Kind) -> Result<Value, String> {
    let mut project = Project::default();
    project.units.tile_size = Some(32.0);
    import(text, kind, &mut project).map(|_| json!(project)[kind.name()].take())
}

#[test]
fn a_table_as_people_save_it_reads_like_a_clean_one() {
    let clean = rows("id,hp,speed,reward,spacing\norc,1200,1.5,10,0.5\nbat,30,3,2,1\n", Kind::Enemies).unwrap();
    assert_eq!(clean[0], json!({"id": "orc", "hp": 1200.0, "speed": 1.5, "reward": 10.0, "spacing": 0.5}));
    for text in [
        "\u{feff}ID;Health;Move Speed;BOUNTY;Spawn_Interval\r\norc;1.200;1,5;10;0,5\r\nbat;30;3;2;1\r\n",
        "Enemies, draft 3\n\nsep=\t\n id \tHP\tspeed\treward\tspacing\tSprite\n\t\t\norc\t1 200\t1.5\t$10\t.5\ta.png\n\nbat\t30\t3\t2\t1\nTotal\t1230\n",
        "Type,MaxHP,speed_px_per_s,Gold,Gap (ms)\norc,\"1,200\",48,10,500\n# flyers\nbat,20-40,96.0,2,1000\n",
        "id,hp,speed,reward,spacing\n,HP,px/s,$,(ms)\norc,１２００,48,10,500\nbat,30,96,2,1000\n",
        "id|hp|speed [px/tick]|reward|spacing ticks\norc|1.2e3|0.8|10|30\nbat|30|3 tiles/s|2|1 s\n",
    ] {
        assert_eq!(rows(text, Kind::Enemies), Ok(clean.clone()), "{text}");
    }
}

#[test]
fn the_papers_korean_tables_are_read() {
    let mut project = fixture("published.json");
    let before = project.clone();
    import("NPC,HP,이동 속도,보상 금액,등장 간격\n일반형 (N),100,2,15,1.5", Kind::Enemies, &mut project).unwrap();
    import("등장 순서,목표 난이도,조합된 공격대\n1,1,S2(12) N(2)", Kind::Waves, &mut project).unwrap();
    let normal = project.enemy_index(&"N".into()).unwrap();
    assert_eq!(std::mem::replace(&mut project.enemies[normal].name, before.enemies[normal].name.clone()), "일반형");
    assert_eq!(project, before);
    let towers =
        rows("타워 이름,데미지,공격속도,공격거리,범위공격,배치가격\n화력 타워,40,1.5,2,0,60", Kind::Towers).unwrap();
    assert_eq!(towers[0], json!({"id": "화력 타워", "damage": 40.0, "interval": 1.5, "range": 2.0, "cost": 60.0}));
}

#[test]
fn rates_ticks_and_percentages_are_converted() {
    for (header, cell, interval) in [
        ("Fire rate", "4", 0.25),
        ("cooldown_ticks", "8-22", 0.25),
        ("Attack speed (shots a second)", "2", 0.5),
        ("reload", "750ms", 0.75),
    ] {
        let towers =
            rows(&format!("id,damage,{header},range px,cost,slow\nt,5,{cell},80,9,35%"), Kind::Towers).unwrap();
        assert_eq!([&towers[0]["interval"], &towers[0]["range"], &towers[0]["slow"]], [interval, 2.5, 0.35]);
    }
}

#[test]
fn what_cannot_be_read_is_named_by_row_and_column() {
    for (text, expected) in [
        ("Title\r\n\r\nid,hp,speed\r\n\r\norc,lots,1", "row 5, column B (\"hp\"): \"lots\" is not a number"),
        ("id,hp,speed (furlongs)\norc,5,1", "row 2, column C (\"speed (furlongs)\"): the unit \"furlongs\" is unknown"),
        ("id,hp,speed (ms)\norc,5,1", "cannot be turned into tiles/s"),
        ("id;hp;speed\norc;1.200;1", "could have decimals or thousands"),
        ("id,hp,speed\norc,5,1,5", "row 2: has more cells than the header"),
        ("id,hp,speed\norc,5,0", "column C (\"speed\"): it is 0, but must be at least"),
        ("id,hp,speed\norc,5,1\norc,6,1", "\"orc\" is already in row 2"),
        ("id,hp,speed\norc,,1", "the new \"orc\" has no hp"),
        ("id,health,life,speed\norc,5,5,1", "both give hp"),
        ("id,hp,speed,notes\norc,1,500,2,\nbat,3,1,", "row 2: has more cells than the header"),
        ("id,hp,speed,name\norc,5,1,\"Big orc\nbat,2,2,Bat\n", "row 2: a quote is never closed"),
        ("id,hp,speed,lives\norc,5,1,1.000", "could have decimals or thousands"),
        ("orc,5,1\nbat,2,2", "found no header"),
    ] {
        let message = rows(text, Kind::Enemies).unwrap_err();
        assert!(message.contains(expected), "{text}: {message}");
    }
    assert!(
        rows("id,damage,attack speed,range,cost\nt,1,2,3,4", Kind::Towers)
            .unwrap_err()
            .contains("add (s) or (shots/s)")
    );
    assert!(
        import("id,hp,speed px/s\norc,5,64", Kind::Enemies, &mut Project::default()).unwrap_err().contains("tile size")
    );
}

#[test]
fn importing_again_updates_by_id_and_removes_nothing() {
    let mut project = fixture("published.json");
    let mut expected = project.clone();
    let notes = import("Name,HP,Type\nn,111,Ground", Kind::Enemies, &mut project).unwrap();
    let normal = project.enemy_index(&"N".into()).unwrap();
    expected.enemies[normal].hp = 111.0;
    assert_eq!(project, expected);
    assert_eq!(notes.facts, ["Added 0 and updated 1 enemies."]);
    assert_eq!(
        notes.warnings,
        ["Left out the column \"Type\". If it gives flying, say so [with --column \"Type=flying\"]."]
    );
}

#[test]
fn waves_come_as_rows_as_lists_or_as_columns() {
    for text in [
        "Wave,Enemy,Count\nWave 1,s2,12\n,N,2\nWave 2,B,1",
        "round;enemies\n1;12x S2, 2 N\n2;B ×1",
        "S2\tN\tB\n12\t2\t\n0\t-\t1",
    ] {
        let mut project = fixture("published.json");
        import(text, Kind::Waves, &mut project).unwrap();
        let waves = &project.levels[0].waves;
        assert_eq!(
            (describe_groups(&waves[0].groups), describe_groups(&waves[1].groups), waves.len()),
            ("S2×12 N×2".into(), "B×1".into(), 10),
            "{text}"
        );
    }
    let mut project = fixture("published.json");
    import("Difficulty\n\ntarget\n0,5\n2", Kind::Curve, &mut project).unwrap();
    assert_eq!([0, 1, 2].map(|wave| project.levels[0].waves[wave].target), [0.5, 2.0, 1.0]);
    assert!(
        import("wave,enemy,count\n1,dragon,1", Kind::Waves, &mut project)
            .unwrap_err()
            .contains("row 2, column B (\"enemy\"): there is no enemy")
    );
    assert!(import("wave,target\n12,1", Kind::Curve, &mut project).unwrap_err().contains("follows no wave 11"));
}

#[test]
fn csv_and_both_workbooks_give_one_project_that_generates() {
    let folder = Folder::with_samples();
    let run = |[enemies, towers, curve]: [&str; 3], out: &str| {
        let ran = folder.run(&format!(
            "import preset:blank --enemies {enemies} --towers {towers} --curve {curve} --map forest.tmx --out {out}"
        ));
        assert!(ran.status == 0 && ran.stderr.contains("\"Sprite\""), "{}", ran.stderr);
        folder.project_json(out)
    };
    let project = run(["enemies.csv", "towers.csv", "curve.csv"], "csv.json");
    assert_eq!(
        project["towers"][0],
        json!({"id": "bow", "name": "Bow", "damage": 13, "interval": 0.5, "range": 2.75, "cost": 60})
    );
    assert_eq!([run(["game.xlsx"; 3], "xlsx.json"), run(["game.ods"; 3], "ods.json")], [project.clone(), project]);
    assert_eq!(folder.run("generate csv.json --candidates 1 --export waves.json").status, 0);

    folder.put("bad.csv", "id,upgrades from\nbow,sling");
    let ran = folder.run("import csv.json --towers bad.csv --out never.json");
    assert!(
        ran.status == 2
            && ran.stderr.contains("bad.csv")
            && ran.stderr.contains("sling")
            && !folder.path("never.json").exists()
    );
}

#[test]
fn tiled_offsets_turns_anchors_and_packed_layers_are_honoured() {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    [0, 0, 0, 0, 0x8000_0007_u32, 0].iter().for_each(|id| packer.write_all(&id.to_le_bytes()).unwrap());
    let packed = base64::prelude::BASE64_STANDARD.encode(packer.finish().unwrap());
    let tmx = format!(
        r#"<map width="3" height="2" tilewidth="10" tileheight="10"><layer name="Buildable"><data encoding="base64" compression="zlib"> {packed} </data></layer>
        <group offsetx="10"><objectgroup offsety="5"><object x="-5" y="0" rotation="90"><polyline points="0,0 10,0"/></object>
        <object class="Tower" gid="1" x="10" y="5" width="10" height="10"/><object name="tree" x="0" y="0"/></objectgroup></group></map>"#
    );
    let objects = json!([{"x": -5, "y": 0, "rotation": 90, "polyline": [{"x": 0, "y": 0}, {"x": 10, "y": 0}]},
        {"type": "Tower", "gid": 1, "x": 10, "y": 5, "width": 10, "height": 10}, {"name": "tree", "x": 0, "y": 0}]);
    let tmj = json!({"width": 3, "height": 2, "tilewidth": 10, "tileheight": 10, "layers": [
        {"name": "Buildable", "data": [0, 0, 0, 0, 7, 0]}, {"offsetx": 10, "layers": [{"offsety": 5, "objects": objects}]}]});
    for read in [tiled_map(&tmx).unwrap(), tiled_map(&tmj.to_string()).unwrap()] {
        assert_eq!(read.0.paths[0].points, [[0.0, 0.0], [0.0, 1.0]].map(Spot::from));
        assert_eq!(read.0.slots, [[1.0, 1.0], [2.0, 0.0]].map(Spot::from));
        assert!(read.1.warnings.iter().any(|own| own.starts_with("Left out 1 object of \"/tree\"")), "{:?}", read.1);
    }
    for (from, to, expected) in [
        ("polyline", "polygon", "no polyline"),
        ("<map ", "<map orientation='isometric' ", "orthogonal"),
        ("x=\"-5\"", "x=\"west\"", "line 2"),
    ] {
        assert!(tiled_map(&tmx.replace(from, to)).err().unwrap().contains(expected));
    }
}

#[test]
fn a_count_column_goes_to_its_own_enemy_and_an_empty_cell_keeps_the_groups() {
    let mut project = fixture("published.json");
    import("id,name,hp,speed\nN+,Orc (elite),1,1", Kind::Enemies, &mut project).unwrap();
    let second = project.levels[0].waves[1].groups.clone();
    for header in ["N+", "orc (Elite)"] {
        import(&format!("wave,{header}\n1,4\n2,"), Kind::Waves, &mut project).unwrap();
        assert_eq!(
            (describe_groups(&project.levels[0].waves[0].groups).as_str(), &project.levels[0].waves[1].groups),
            ("N+×4", &second)
        );
    }
}

#[test]
fn workbooks_give_percentages_once_and_each_level_its_own_sheet() {
    for name in ["percent.xlsx", "percent.ods"] {
        let (sheets, mut project) =
            (sheets::load(&crate::support::fixture_path(name), None).unwrap(), fixture("published.json"));
        Table::find(&sheets, Kind::Towers, &project, None, &Default::default())
            .unwrap()
            .apply(&mut project, None)
            .unwrap();
        assert_eq!([project.towers[0].slow, project.towers[1].slow], [0.3, 0.45]);
        let notes = Table::find(&sheets, Kind::Curve, &project, Some(1), &Default::default())
            .unwrap()
            .apply(&mut project, Some(1))
            .unwrap()
            .facts;
        assert!(project.levels[1].waves[0].target == 5.0 && notes[1].contains("and not \"three\""), "{notes:?}");
    }
}

#[test]
fn a_hidden_polyline_comes_last_and_a_tile_sets_alignment_counts() {
    let line = |name| format!(r#"<object name="{name}"><polyline points="0,0 9,9"/></object>"#);
    let tmx = format!(
        r#"<map width="3" height="3" tilewidth="10" tileheight="10"><tileset firstgid="1" objectalignment="center"/>
        <objectgroup visible="0">{}</objectgroup><objectgroup>{}<object class="slot" gid="1" x="25" y="25" width="10" height="10"/></objectgroup></map>"#,
        line("old"),
        line("new")
    );
    let map = tiled_map(&tmx).unwrap().0;
    assert_eq!((map.paths[0].id.as_ref(), map.slots), ("new", vec![Spot::from([2.0, 2.0])]));
}
