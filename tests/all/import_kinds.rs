//! Each kind of table and map that games keep, through the command.

use serde_json::{Value, json};

use crate::support::{Folder, Ran, fixture_json, fixture_path};

/// Whether `found` has all that `expected` names, and lists of the same length.
fn holds(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (_, Value::Object(fields)) => fields.iter().all(|(key, own)| holds(&found[key], own)),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| holds(a, b)),
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        _ => found == expected,
    }
}

/// Tables go into `preset:blank`, and waves and curves into the level `three` of `preset:classic`, unless `more` starts
/// with a preset.
pub fn import(folder: &Folder, flag: &str, file: &str, more: &[&str]) -> (Ran, Value) {
    let into: &[_] = match more.first() {
        Some(project) if project.starts_with("preset:") => &[],
        _ if ["waves", "curve"].contains(&flag) => &["preset:classic", "--level", "three"],
        _ => &["preset:blank"],
    };
    let _ = std::fs::remove_file(folder.path("out.json"));
    let ran =
        folder.run_words(&[&["import"], into, &[&format!("--{flag}"), file, "--out", "out.json"], more].concat(), 1);
    let project = if ran.status == 0 { folder.json("out.json") } else { Value::Null };
    (ran, project)
}

/// `expect` is as in `expected.json`, but its `rows` are all that there may be.
pub fn assert_imports(folder: &Folder, flag: &str, file: &str, more: &[&str], expect: &Value) {
    let (ran, project) = import(folder, flag, file, more);
    let (level, said) = (&project["levels"][0], format!("{}{}", ran.stdout, ran.stderr));
    let each = |list: &Value, key: &str, usual: Value| {
        Value::from_iter(list.as_array().into_iter().flatten().map(|own| own.get(key).unwrap_or(&usual).clone()))
    };
    for (key, expected) in expect.as_object().unwrap() {
        let first = |list: Value| {
            Value::from_iter(list.as_array().unwrap().iter().take(expected.as_array().unwrap().len()).cloned())
        };
        let found = match key.as_str() {
            "or_refusal" => continue,
            "message_mentions" => json!(expected.as_str().filter(|text| said.contains(text))),
            "status" => json!(ran.status),
            "refused" => json!(expected.as_str().filter(|text| ran.status == 2 && ran.stderr.contains(text))),
            "warns" if expected.is_string() => {
                let warnings = || ran.stderr.lines().filter(|line| line.starts_with("warning: "));
                json!(expected.as_str().filter(|text| ran.status == 0 && warnings().any(|line| line.contains(text))))
            }
            "warns" => json!(ran.stderr.contains(&format!("warning: {file}"))),
            "some_rows" => {
                let row = |own: &Value| project[flag].as_array()?.iter().find(|row| row["id"] == own["id"]).cloned();
                expected.as_array().unwrap().iter().filter_map(row).collect()
            }
            "rows" => project[flag].clone(),
            "ids" => each(&project[flag], "id", Value::Null),
            "waves" => first(each(&level["waves"], "groups", json!([]))),
            "targets" => first(each(&level["waves"], "target", Value::Null)),
            "hp_scales" => first(each(&level["waves"], "hp_scale", json!(1))),
            "delays" => first(each(&level["waves"], "delay", Value::Null)),
            "path_count" => json!(level["map"]["paths"].as_array().map(Vec::len)),
            "paths" => each(&level["map"]["paths"], "points", Value::Null),
            "slots" if expected.is_number() => json!(level["map"]["slots"].as_array().map(Vec::len)),
            other => level["map"][other].clone(),
        };
        let text = std::fs::read_to_string(folder.path(file)).unwrap_or_default();
        assert!(holds(&found, expected), "{file}: {key} is {found}, not {expected}\n{text:.1500}\n{said}");
    }
}

#[test]
fn every_kind_of_file_gives_what_is_expected() {
    let (rows, folder) = (fixture_json("imports/expected.json"), Folder::new());
    assert_eq!(rows.as_array().unwrap().len(), 43);
    for row in rows.as_array().unwrap() {
        let file = fixture_path(&format!("imports/{}", row["file"].as_str().unwrap()));
        let more = Vec::from_iter(row["flags"].as_array().into_iter().flatten().filter_map(Value::as_str));
        let expect = serde_json::from_str(&row["expect"].to_string().replace("\"rows\"", "\"some_rows\"")).unwrap();
        // This is the only one that is refused where that would do: nothing in it settles its number.
        let expect = if row["file"] == "one_stray_comma.csv" && row["expect"]["or_refusal"] == true {
            json!({"status": 2, "message_mentions": "\"25,000\" could have decimals or thousands"})
        } else {
            expect
        };
        assert_imports(&folder, row["flag"].as_str().unwrap(), file.to_str().unwrap(), &more, &expect);
    }
}

/// Every row of `misreads/expected.json` that is of a map, or every row that is not.
pub fn assert_misreads_are_mended(of_maps: bool, count: usize) {
    let (rows, folder) = (fixture_json("misreads/expected.json"), Folder::new());
    let rows = Vec::from_iter(rows.as_array().unwrap().iter().filter(|row| (row["flag"] == "map") == of_maps));
    assert_eq!(rows.len(), count);
    for row in rows {
        let file = fixture_path(&format!("misreads/{}", row["file"].as_str().unwrap()));
        let expect = serde_json::from_str(&row["expect"].to_string().replace("\"rows\"", "\"some_rows\"")).unwrap();
        // Its last row could as well be totals under a word that we do not know.
        let expect = if row["file"] == "row_like_sum.csv" && row["expect"]["or_refusal"] == true {
            json!({"refused": "row 4 (\"troll\") could be data"})
        } else {
            expect
        };
        let into = Vec::from_iter(row["into"].as_str());
        assert_imports(&folder, row["flag"].as_str().unwrap(), file.to_str().unwrap(), &into, &expect);
    }
}

pub fn assert_each(flag: &str, expect: &Value, texts: &[&str]) {
    for text in texts {
        let name = if text.starts_with(['{', '[']) { "table.json" } else { "table.csv" };
        assert_imports(&Folder::with(name, text), flag, name, &[], expect);
    }
}

#[test]
fn rows_around_the_data_and_json_in_any_shape_give_the_same_enemies() {
    let rows = json!({"rows": [{"id": "mite", "hp": 18, "speed": 2.5}, {"id": "slug", "hp": 95, "speed": 0.8}]});
    assert_each(
        "enemies",
        &rows,
        &[
            "id,hp,speed\nstr,int32,f64\nName,Lebenspunkte,Tempo\nmite,18,2.5\nslug,95,0.8",
            "##var,id,hp,speed\n##type,string,int,float\n##,key,health at level 1,a second\n,mite,18,2.5\n,slug,95,0.8",
            "// id;hp;speed\nmite;18;2,5\n//grub;40;1\nslug;95;0,8",
            "id,hp,speed\nGround enemies\nmite,18,2.5\n#grub,40,1\nslug,95,0.8\nNote: all values are for easy",
            "id,hp,speed\nAll,113,3.3\nmite,18,2.5\nslug,95,0.8",
            "id,hp,speed\nmite,18,2.5\nslug,95,0.8\n,113,",
            "notes,Class,BaseHealthPoints,baseMoveSpeed\n,mite,18,2.5\n,slug,95,0.8",
            "```csv\nid,hp,speed\n-,HP,-\nmite,18,2.5\nslug,95,0.8\n```",
            "[ // pests\n{\"id\": \"mite\", \"hp\": 18, \"speed\": 2.5,}, {\"id\": \"slug\", \"hp\": 95, \"speed\": 0.8},]",
            r#"{"columns": ["id", "hp", "speed"], "data": [["mite", 18, 2.5], ["slug", 95, 0.8]]}"#,
            r#"{"data": {"monsters": {"mite": {"stats": {"hp": 18, "speed": 2.5}, "loot": {"gold": 1}}, "slug": {"stats": {"hp": 95, "speed": 0.8}, "loot": {"gold": 1}}}}}"#,
            "id,Min HP,Max HP,speed (min),speed (max)\nmite,16,20,2,3\nslug,90,100,0.7,0.9",
            r#"[{"id": "mite", "hp": 18, "speed": "2.5"}, {"id": "slug", "hp": [90, 100], "speed": 0.8}]"#,
            r#"{"mite": {"health": 18, "moveSpeed": 2.5}, "version": 3, "slug": {"health": 95, "moveSpeed": 0.8}}"#,
            r#"{"data": {"towers": [{"id": "t", "name": "T", "gold": 5, "interval": 1, "range": 2}], "enemies": {"mite": {"stats": {"hp": 18, "speed": 2.5}}, "slug": {"stats": {"hp": 95, "speed": 0.8}}}}}"#,
            r#"[["id", "hp", "speed"], ["mite", 18, 2.5], ["slug", 95, 0.8]]"#,
            r#"{"id": ["mite", "slug"], "hp": [18, 95], "speed": [2.5, 0.8]}"#,
            "{\"id\": \"mite\", \"hp\": 18, \"speed\": 2.5}\n{\"id\": \"slug\", \"hp\": 95, \"speed\": 0.8}\n",
        ],
    );
    let three = json!({"ids": ["a", "b", "c"], "warns": false});
    assert_each("enemies", &three, &["id,hp,speed\na,10,1\nb,20,1\nc,30,1", "id,hp,speed\na,10,1\nb,20,2\nc,30,3"]);
    assert_each(
        "enemies",
        &json!({"ids": ["a", "b", "c"], "warns": "these columns: \"tint\""}),
        &["tint,id,hp,speed\n#fa0,a,1,1\n#fb0,b,1,1\n#fc0,c,1,1"],
    );
}

#[test]
fn compound_headers_rolls_and_levels_give_towers() {
    assert_each(
        "towers",
        &json!({"rows": [{"id": "sling", "damage": 7, "interval": 0.6, "range": 2.5, "cost": 40}]}),
        &[
            "TowerID,attackDamage,fireCooldownMs,maxRange,goldCost\nsling,7,600,2.5,40",
            "id,mindamage,maxdamage,basecooldown,baserange,cost,splash\nsling,5,9,0.6,2.5,40,false",
            "id,damage,RPM,range,cost\nsling,7,100,2.5,40",
            "id,Damage,,cooldown,range,cost\n,Min,Max,,,\nsling,5,9,0.6,2.5,40",
            "id:string,damage_per_shot:int,cooldown:float,range:float,cost:int\nsling,7,0.6,2.5,40",
            "id,dmgMin,dmgMax,reload min (ms),reload max (ms),attack_radius,purchase price\nsling,5,9,500,700,2.5,40",
            "id,damage,base damage,attack type,cooldown,min range,max range,cost\nsling,7,1,melee,0.6,1,2.5,40",
            r#"{"sling": {"damage": {"min": 5, "max": 9}, "weapon": {"cooldown": 0.6}, "range": 2.5, "price": 40}}"#,
        ],
    );
    let tiers = json!({"rows": [{"id": "bow", "damage": 5, "cost": 40}, {"id": "bow 2", "damage": 9, "range": 3, "upgrades_from": "bow"}]});
    assert_each(
        "towers",
        &tiers,
        &[
            r#"[{"id": "bow", "range": 3, "cooldown": 1, "levels": [{"damage": 5, "cost": 40}, {"damage": 9, "cost": 30}]}]"#,
        ],
    );
}

#[test]
fn waves_in_any_shape_give_the_same_groups() {
    let waves =
        json!({"waves": [[{"enemy": "S2", "count": 2}], [{"enemy": "N", "count": 2}, {"enemy": "H1", "count": 1}]]});
    assert_each(
        "waves",
        &waves,
        &[
            r#"{"waves": [[["S2", 2]], [["N", 2], ["H1", 1]]]}"#,
            r#"{"wave_1": [{"enemy": "S2", "count": 2}], "wave_2": [{"enemy": "N", "count": 2}, {"enemy": "H1", "count": 1}]}"#,
            "wave,enemy\n1,S2\n1,S2\n2,N\n2,N\n2,H1",
            "Wave,Monster,Level,Amount\n0,S2,elite,2\n1,N,normal,2\n1,H1,elite,1",
            "wave,S2,N,H1\nint,int,int,int\n1,2,0,0\n2,0,2,1\nGesamtzahl,2,2,1",
            "wave,enemy,count\n1,S2,2\n2,N,2\n2,H1,1\n,,5",
            r#"[[{"enemy": "S2", "count": 2}], [{"enemy": "N", "count": 2}, {"enemy": "H1", "count": 1}]]"#,
            r#"{"waves": [{"enemies": {"S2": 2}}, {"enemies": {"N": 2, "H1": 1}}]}"#,
            r#"{"waves": [{"enemies": [["S2", 2]]}, {"enemies": [["N", 2], ["H1", 1]]}]}"#,
            r#"{"waves": [["S2", "S2"], ["N", "N", "H1"]]}"#,
            r#"{"wave1": [{"id": "S2", "amount": 2}], "wave2": [{"id": "N", "amount": 2}, {"id": "H1", "amount": 1}]}"#,
            r#"{"levels": [{"id": "other", "waves": [{"spawns": [{"type": "B", "count": 9}]}]}, {"id": "three", "waves": [
            {"number": 1, "type": "easy", "spawns": [{"type": "S2", "count": 2, "delay": 1}]},
            {"number": 2, "spawns": [{"type": "N", "count": 2, "delay": 1}, {"type": "H1", "count": 1, "delay": 4}]}]}]}"#,
        ],
    );
    assert_each(
        "waves",
        &json!({"waves": [[], [{"enemy": "N"}]]}),
        &[
            "wave,enemy,count\n1,S2,0\n2,N,1",
            "wave,S2,N\n1,-,-\n2,-,1",
            "wave,groups\n1,none\n2,N(1)",
            r#"[{"groups": []}, {"groups": [{"type": "N", "count": 1}]}]"#,
        ],
    );
    assert_each(
        "curve",
        &json!({"targets": [1, 1, 2, 3, 3]}),
        &[
            "waves;difficulty\nWaves 1–2;1\n3;2\n4 to 5;3",
            "wave from,wave to,target\n1,2,1\n3,3,2\n4,5,3",
            r#"{"targets": [1, 1, 2, 3, 3]}"#,
        ],
    );
    assert_each(
        "waves",
        &json!({"hp_scales": [1, 1.3, 0.8]}),
        &[
            "wave,groups,healthMult\n1,N(1),1\n2,N(1),x1.3\n3,N(1),80%",
            "wave,groups,hp_scale\n1,N(1),0%\n2,N(1),+30 %\n3,N(1),-20%",
            "wave,groups,hp multiplier (%)\n1,N(1),100\n2,N(1),130\n3,N(1),80",
        ],
    );
    let as_the_rest = json!({"waves": [[{"count": 2}, {"count": 2}, {"count": 4}]], "warns": false});
    assert_each("waves", &as_the_rest, &["wave,enemy,count\n1,n,2\n,b,2\n,s2,4"]);
    assert_each("waves", &json!({"message_mentions": "holds totals"}), &["wave,S2,N\n1,5,3\n2,6,4\n,10,7"]);
    assert_each("waves", &json!({"waves": [[{"start": 65}]]}), &["wave,enemy,spawn time\n1,N,1:05"]);
    // Two levels' waves are not poured into one.
    assert_each(
        "waves",
        &json!({"status": 2, "message_mentions": "no level"}),
        &["level,wave,groups\n1,1,N(1)\n1,2,N(1)\n2,1,B(1)"],
    );
}

#[test]
fn a_mark_is_for_thousands_or_decimals_or_is_named() {
    let hp = |hp: f64| json!({"rows": [{"hp": 850}, {"hp": hp}]});
    assert_each(
        "enemies",
        &hp(25_000.0),
        &[
            "id;hp;speed\na;850;2\nb;25.000;1",
            "id\thp\tspeed\na\t850\t2\nb\t25,000\t1",
            "id,hp,speed\na,850,2.5\nb,\"25,000\",1",
            "id\thp\tspeed\na\t850\t2,5\nb\t25.000\t1",
        ],
    );
    assert_each(
        "enemies",
        &hp(12.125),
        &["id,hp,speed\na,850,2\nb,12.125,1", "id\thp\tspeed\na\t850\t2.5\nb\t12.125\t1"],
    );
    assert_each(
        "enemies",
        &json!({"status": 2, "message_mentions": "decimals or thousands"}),
        &[
            "id;hp;speed\na;850;2,5\nb;25,000;1",
            "id\thp\tspeed\na\t1.200\t2\nb\t25.000\t1",
            "id\thp\tspeed\na\t850\t2.5\nb\t25.000\t1",
        ],
    );
}

#[test]
fn an_implausible_value_names_its_likely_unit_and_a_plausible_one_none() {
    for (column, value, unit) in [
        ("range", "96", "(px)"),
        ("range", "2500", "(px)"),
        ("cooldown", "750", "(ms)"),
        ("cooldown", "45", "(ticks)"),
        ("slow", "30", "(%)"),
    ] {
        let others = Vec::from_iter(["damage", "cooldown", "range", "cost"].into_iter().filter(|own| *own != column));
        let text = format!("id,{column},{}\nt,{value}{}", others.join(","), ",2".repeat(others.len()));
        assert_each("towers", &json!({"message_mentions": unit}), &[&text]);
    }
    assert_each(
        "towers",
        &json!({"status": 0, "warns": false}),
        &[
            "id,damage,cooldown,range,cost\na,1,1,3,5\nb,9,2,4,5\nsniper,99,5,999,5",
            "id,damage,fire rate,range,cost\na,1,4,3,5\nb,50,0.5,4,9",
        ],
    );
}

#[test]
fn errors_percentages_and_splits_are_read_as_meant() {
    for error in ["#N/A", "#REF!", "#NAME?", "#WERT!"] {
        let text = format!("id,hp,speed\nmite,1,1\n{error},2,2");
        assert_each(
            "enemies",
            &json!({"status": 2, "message_mentions": format!("row 3, column A (\"id\"): holds the spreadsheet's error {error}")}),
            &[&text],
        );
    }
    let rows = json!({"rows": [{"resist": 0.55, "dodge": 0.011, "speed": 0.15, "splits": [{"enemy": "slime", "count": 2}]}, {"id": "slime"}]});
    assert_each(
        "enemies",
        &rows,
        &[
            "id,hp,speed,resist,dodge,splits\nblob,9,0.1-0.2,55%,1.1%,slime(2)\nslime,1,1,,,",
            "id,hp,speed,resist (%),dodge (%),splits\nblob,9,0.15,55,1.1,2x slime\nslime,1,1,,,-",
        ],
    );
}

#[test]
fn choices_are_remembered_for_the_next_import_of_that_file() {
    let text = |damage| {
        encoding_rs::WINDOWS_1252.encode(&format!("id,ouch,cooldown,range,cost\népée,{damage},1,64,5")).0.into_owned()
    };
    let folder = Folder::with("towers.csv", text(7));
    assert_imports(&folder, "towers", "towers.csv", &[], &json!({"status": 2, "message_mentions": "--encoding"}));
    assert_imports(
        &folder,
        "towers",
        "towers.csv",
        &["--encoding", "klingon"],
        &json!({"status": 2, "message_mentions": "euc-kr"}),
    );
    let flags = ["--encoding", "latin1", "--column", "OUCH=damage", "--column", "range=range:px", "--tile-size", "32"];
    assert_imports(
        &folder,
        "towers",
        "towers.csv",
        &[&flags[..], &["--column", "nope=cost"]].concat(),
        &json!({"status": 2, "message_mentions": "nope"}),
    );
    assert_imports(
        &folder,
        "towers",
        "towers.csv",
        &flags,
        &json!({"rows": [{"id": "épée", "damage": 7, "range": 2}]}),
    );
    folder.put("towers.csv", text(9));
    assert_eq!(folder.run("import out.json --towers towers.csv --out out.json").status, 0);
    assert!(holds(&folder.json("out.json")["towers"], &json!([{"id": "épée", "damage": 9, "range": 2}])));
    assert_eq!(folder.run("import out.json --towers towers.csv --afresh --out out.json").status, 2);
}

#[test]
fn a_hidden_sheet_can_be_asked_for_and_an_open_document_workbook_reads_like_excels() {
    let hidden = fixture_path("imports/hidden_sheet.xlsx");
    assert_imports(
        &Folder::new(),
        "enemies",
        hidden.to_str().unwrap(),
        &["--sheet", "OLD"],
        &json!({"rows": [{"hp": 1}], "warns": true}),
    );

    let row = |cells: &[&str]| {
        let cell = |own: &&str| {
            if own.starts_with('<') { (*own).to_owned() } else { format!("<table-cell><p>{own}</p></table-cell>") }
        };
        format!("<table-row>{}</table-row>", String::from_iter(cells.iter().map(cell)))
    };
    let header = row(&["id", "hp", "speed", "spacing"]);
    let merged = r#"<table-cell value-type="float" value="750" number-rows-spanned="2"><p>750 ms</p></table-cell>"#;
    let content = format!(
        r#"<document><style name="h"><table-properties display="false"/></style><table name="a" style-name="h">{header}{}</table><table name="b">{header}{}{}</table></document>"#,
        row(&["old", "1", "1", "1"]),
        row(&["mite", "2", "1", merged]),
        row(&["slug", "3", "1", "<covered-table-cell/>"])
    );
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    archive.start_file("content.xml", zip::write::SimpleFileOptions::default()).unwrap();
    std::io::Write::write_all(&mut archive, content.as_bytes()).unwrap();
    let folder = Folder::with("game.ods", archive.finish().unwrap().into_inner());
    assert_imports(
        &folder,
        "enemies",
        "game.ods",
        &[],
        &json!({"rows": [{"id": "mite", "spacing": 0.75}, {"id": "slug", "spacing": 0.75}]}),
    );
}
