//! Tables that could be misread: nothing is dropped on a guess, and whatever is left out or guessed is named.

use std::io::{Cursor, Write};

use serde_json::{Value, json};

use crate::import_kinds::{assert_each, assert_imports, assert_misreads_are_mended, import};
use crate::support::Folder;

const TOWER: &str = "id,damage,interval,range,cost";

#[test]
fn every_misread_table_is_mended() {
    assert_misreads_are_mended(false, 18);
}

#[test]
fn a_word_alone_drops_no_row() {
    assert_each(
        "enemies",
        &json!({"ids": ["a", "b", "c"], "warns": false}),
        &[
            "id,hp,speed\na,10,1\nb,20,2\nc,30,3",
            "name,id,hp,speed\nSmall,a,4,1\nLarge,b,8,3\nMean,c,6,2",
            "id,name,hp,speed\na,Total,9,1\nb,Moyenne,8,3\nc,Sum,6,2",
        ],
    );
    assert_each(
        "enemies",
        &json!({"ids": ["a", "b", "c"]}),
        &[
            "Rank,id,hp,speed\nTotal,a,1,1\nAvg,b,5,2\nMittelwert,c,3,1.5",
            "tint,id,hp,speed\n#fab,a,1,1\n,b,2,1\nred,c,5,1",
        ],
    );
    let halfway = "id,hp,speed\nlow,10,1\navg,20,2\nhigh,30,3\nMean Orc,20,2";
    assert_each("enemies", &json!({"ids": ["low", "avg", "high", "Mean Orc"], "warns": false}), &[halfway]);
    let stale = "id,hp,speed\na,10,1\nb,25,3\nSomme,90,4";
    assert_each("enemies", &json!({"ids": ["a", "b", "Somme"], "warns": "row 4 (\"Somme\") as data"}), &[stale]);
    assert_each("waves", &json!({"waves": [[], [{"enemy": "N"}]]}), &["S2,N\n-,-\n-,1"]);
    assert_each("waves", &json!({"waves": [[{"enemy": "N"}]]}), &["wave,enemy,count\n-,,-\n1,N,1"]);
    let tiers = "pace,wave,enemy,count\nAverage,1,N,2\nAverage,,B,2";
    assert_each("waves", &json!({"waves": [[{"enemy": "N"}, {"enemy": "B"}]]}), &[tiers]);
    assert_each("enemies", &json!({"refused": "row 2, column B"}), &["id,hp,speed\nimp,TBD,TBD\nogre,9,1"]);
}

#[test]
fn totals_that_their_numbers_bear_out_are_left_out_by_name() {
    assert_each(
        "enemies",
        &json!({"ids": ["a", "b", "c"], "warns": "as totals"}),
        &[
            "id,hp,speed\na,10,1\nb,25,3\nc,7,1\nGrand total:,42,5\nAvg.,14,1.67",
            "id,hp,speed\na,10,1\nb,25,3\nSubtotal,35,4\nc,7,1\nSubtotal,7,1\nTotal (3 enemies),42,5",
            "id;hp;speed\na;850;1,5\nb;1.200;3\nc;7;1\nGesamt;2.057;5,5",
            "id,hp,speed\na,10,1\nb,25,3\nc,7,1\nAverage,14,1.7",
            "id,hp,speed\na,10,1\nb,25,3\nc,7,1\n,42,5",
            "id,hp,speed\nTOTAL,42,5\na,10,1\nb,25,3\nc,7,1",
        ],
    );
}

#[test]
fn a_row_that_may_be_totals_is_refused_and_either_way_out_works() {
    assert_each(
        "enemies",
        &json!({"refused": "could be data, or the totals"}),
        &[
            "id,hp,speed\nmite,18,2.5\nslug,95,0.8\nYhteensä,113,3.3",
            "id,hp,speed\nogre,70,4\nimp,10,1\nelf,60,3",
            "id,hp,speed\nweak,10,1\nstrong,50,3\naverage,30,2",
        ],
    );
    assert_each("enemies", &json!({"ids": ["imp", "ogre", "elf"]}), &["id,hp,speed\nimp,10,1\nogre,70,4\nelf,60,3"]);
    assert_each("enemies", &json!({"ids": ["imp", "elf"]}), &["id,hp,speed\nimp,10,1\nelf,60,3\n//ogre,70,4"]);
}

#[test]
fn whatever_is_left_out_or_guessed_is_named() {
    for (flag, text, named) in [
        ("enemies", "id,hp,speed\nimp,1,1\n// ogre,9,1", "row 3 (\"// ogre\")"),
        ("enemies", "id,hp,speed\nimp,1,1\nDark Knight,,", "Dark Knight"),
        ("enemies", "ogre,9,1\nid,hp,speed\nimp,1,1", "(\"ogre\"), above the header"),
        ("enemies", "id,hp,,speed\nimp,1,44,1", "column C, which starts with \"44\""),
        ("enemies", "id,hp,speed,Lore\nimp,1,1,old", "\"Lore\""),
        ("enemies", "prefab,hp,speed\nimp,1,1", "\"prefab\" for id"),
        ("enemies", r#"[{"id": "imp", "shell": {"hp": 4}, "speed": 1}]"#, "\"shell.hp\" for hp"),
        (
            "enemies",
            r#"{"a": [{"id": "x", "hp": 4, "speed": 1}], "b": [{"id": "y", "hp": 4, "speed": 1}]}"#,
            "not \"b\"",
        ),
        ("towers", "id,damage,interval,range,cost\nt,4-8,1,2,5", "damage_spread"),
        ("towers", "id,damage,interval,range,cost,슬로우\nt,4,1,2,5,1\nu,5,1,2,5,0", "only whether a tower slows"),
        ("waves", "wave,enemy,count,Offset\n1,N,2,3", "\"Offset\" for start"),
        ("waves", "wave,enemy,count,time\n1,N,2,3", "\"time\" for start"),
        ("waves", "Level ID,wave,groups\nFIVE,1,N(2)", "\"FIVE\", but its waves went into \"three\""),
        ("waves", "level,wave,groups\nswamp,1,N(2)", "swamp"),
        ("curve", "wave,target\n1,-\n2,3", "target of wave 1"),
        ("curve", "level,wave,target\nthree,1,2\nfive,1,3", "other levels: \"five\""),
        ("waves", r#"{"five": {"waves": [[{"enemy": "N", "count": 1}]]}}"#, "of level \"five\""),
    ] {
        assert_each(flag, &json!({"warns": named}), &[text]);
    }
    assert_each(
        "enemies",
        &json!({"ids": ["imp"], "warns": false}),
        &[
            "Enemies, draft 3\n\nid,hp,speed,notes,\nimp,1,1,,",
            "ID,Max HP,base_speed\n---,---,---\nimp,1,1",
            r#"{"version": 2, "//": "a", "//": "b", "enemies": {"imp": {"stats": {"hp": 1, "speed": 1}}}}"#,
        ],
    );
}

#[test]
fn json_in_a_fence_reads_like_json() {
    let folder = Folder::with("t.json", "```json\n[{\"id\": \"imp\", \"hp\": 1, \"speed\": 1}]\n```\n");
    assert_imports(&folder, "enemies", "t.json", &[], &json!({"ids": ["imp"], "warns": false}));
}

/// Imports a table, and again with the flag of the message that has `about` in it, split as a shell would.
fn with_its_own_advice(flag: &str, text: &str, about: &str) -> Value {
    let name = if text.starts_with('{') { "table.json" } else { "table.csv" };
    let folder = Folder::with(name, text);
    let first = import(&folder, flag, name, &[]).0.stderr;
    let line = first.lines().find(|line| line.contains(about)).unwrap_or_else(|| panic!("{text}\n{first}"));
    let words = shlex::split(line.split_once("[with ").unwrap().1.rsplit_once(']').unwrap().0).unwrap();
    let into = if words[0] == "--level" { vec!["preset:classic"] } else { Vec::new() };
    let (ran, project) =
        import(&folder, flag, name, &Vec::from_iter(into.into_iter().chain(words.iter().map(String::as_str))));
    assert!(ran.status == 0 && (!ran.stderr.contains(about) || words[0] == "--sheet"), "{line}\n{}", ran.stderr);
    project
}

#[test]
fn the_flag_in_a_message_works_as_typed() {
    let (enemy, tower, group) = ("/enemies/0/", "/towers/0/", "/levels/0/waves/0/groups/0/");
    for (flag, text, about, (row, field), expected) in [
        ("enemies", "id,hp,speed,Sheild\na,1,1,7", "Sheild", (enemy, "shield"), json!(7)),
        ("enemies", "id,hp,speed,base_dogde (%)\na,1,1,7", "dogde", (enemy, "dodge"), json!(0.07)),
        ("enemies", "id,hp,speed,Amour (%)\na,1,1,7", "Amour", (enemy, "resist"), json!(0.07)),
        ("enemies", "id,hp,speed,resist,Armor (%)\na,1,1,0.5,7", "Armor", (enemy, "resist"), json!(0.5)),
        ("enemies", "id,Lore,Helth,speed\na,x,9,1", "Helth", (enemy, "hp"), json!(9)),
        ("enemies", "id,hp,speed,\"Price $ \"\"old\"\"\"\na,3,1,7", "Price", (enemy, "hp"), json!(3)),
        ("enemies", "id,hp,speed,-note\na,3,1,7", "-note", (enemy, "hp"), json!(3)),
        ("enemies", "id,hp,speed,\"Our\nnote\"\na,3,1,7", "Our note", (enemy, "hp"), json!(3)),
        ("enemies", "id,hp,speed,Moves by\na,3,1,Air", "Moves by", (enemy, "flying"), json!(true)),
        ("enemies", "id,health,life,speed\na,3,5,1", "both give", (enemy, "hp"), json!(3)),
        ("enemies", "id,hp,speed,acid res\na,3,1,25\nb,3,1,0", "acid res", (enemy, "multipliers/acid"), json!(0.75)),
        ("enemies", "id,hp,speed,attack_range\na,3,1,2\nb,3,1,far", "far", (enemy, "hp"), json!(3)),
        (
            "enemies",
            r#"{"a": {"x": {"hp": 4, "speed": 1}}, "b": {"y": {"hp": 6, "speed": 1}}}"#,
            "not \"b\"",
            (enemy, "hp"),
            json!(6),
        ),
        ("towers", "id,damage,attack speed,range,cost\nt,1,4,2,5", "attack speed", (tower, "interval"), json!(0.25)),
        ("towers", "id,damage,cooldown,range,cost\nt,1,500,2,5", "looks like", (tower, "interval"), json!(0.5)),
        ("towers", "id,power,cooldown,range,cost\nt,6,1,2,5", "guess", (tower, "damage"), json!(6)),
        ("waves", "wave,S22,N\n1,4,2", "S22", (group, "enemy"), json!("S2")),
        ("waves", "wave,enemy,Anzahl\n1,N,8", "no column of counts", (group, "count"), json!(8)),
        ("waves", "wave,enemy,count,delay\n1,N,1,2\n1,B,1,9", "Groups differ", (group, "start"), json!(2)),
        ("waves", "wave,enemy,level,count\n1,N,7,8", "rank", (group, "count"), json!(8)),
        ("waves", "level,wave,groups\nfive,1,N(33)", "five", ("/levels/1/waves/0/groups/0/", "count"), json!(33)),
    ] {
        let project = with_its_own_advice(flag, text, about);
        assert_eq!(project.pointer(&format!("{row}{field}")), Some(&expected), "{text}");
    }
}

#[test]
fn a_cell_that_cannot_be_read_is_an_error_at_its_place() {
    for (flag, text, cause) in [
        ("enemies", "id,hp,speed,base armour\na,1,1,2\nb,1,1,tw0", "row 3, column D (\"base armour\")"),
        ("enemies", "id,hp,speed,attack_pause\na,1,1,2O", "row 2, column D (\"attack_pause\")"),
        ("enemies", "id,hp,speed,#wavewright 0f3a\na,1,1,\nb,5,1,5", "row 3: has more cells"),
        ("enemies", "id,hp,speed\na,none,1", "row 2, column B (\"hp\")"),
        ("towers", "id,damage,interval,range,cost,Can hit\na,1,1,1,1,air\nb,1,1,1,1,gruond", "mean \"ground\"?"),
        ("towers", "id,damage,interval,range,cost\na,1,0,1,1", "row 2, column C (\"interval\")"),
        ("waves", "wave,enemy,count\n1,S22,1", "mean \"S2\"?"),
        ("waves", "wave,enemy,count\n1,N,n/a", "\"N\" has no count"),
        ("curve", "wave,target\n1,1\n1,2", "wave 1 has another target in row 2"),
        ("enemies", r#"{"all": [{"id": "imp", "hp": 1, "speed": 1, "hp": 2}]}"#, "all[0]: \"hp\" is there twice"),
        ("enemies", "{\"id\": \"a\", \"hp\": 1}\n{\"id\": \"b\", \"id\": \"c\"}", "entry 2: \"id\" is there twice"),
    ] {
        assert_each(flag, &json!({"refused": cause}), &[text]);
    }
}

#[test]
fn none_takes_a_value_away_and_an_empty_cell_says_that_it_does_not() {
    let into_outpost = |text: &str, expect: Value| {
        assert_imports(&Folder::with("t.csv", text), "enemies", "t.csv", &["preset:outpost"], &expect);
    };
    for none in ["-", "—", "N/A", "None", "keine", "FALSE"] {
        let rows =
            json!([{"id": "knight", "armour": null, "multipliers": null, "reward": 0}, {"id": "hawk", "flying": null}]);
        let text = format!("id,armor,air,multipliers,gold\nknight,{none},{none},{none},{none}\nhawk,0,{none},{none},7");
        into_outpost(&text, json!({"some_rows": rows, "warns": false}));
    }
    into_outpost(
        "id,hp,armor\nknight,9,",
        json!({"some_rows": [{"id": "knight", "armour": 6}], "warns": "armour of knight"}),
    );
    let text = format!("{TOWER},upgrades from,damage type,homing\nt,1,1,1,1,-,none,none");
    assert_each("towers", &json!({"rows": [{"upgrades_from": null, "damage_type": null, "homing": false}]}), &[&text]);
    assert_each("waves", &json!({"delays": [0]}), &["wave,enemy,count,path,delay\n1,N,1,-,none"]);
}

#[test]
fn what_never_attacks_needs_no_pace() {
    assert_each(
        "towers",
        &json!({"rows": [{"id": "farm", "damage": 0, "interval": 1, "cost": 9}], "warns": false}),
        &[
            "id,damage,shots per second,range,cost\nfarm,0,0,0,9",
            "id,damage,cooldown (ms),range,cost\nfarm,0,0,0,9",
            "id,damage,cooldown,range,cost\nfarm,-,-,-,9",
        ],
    );
    let idle = json!({"rows": [{"damage": 5, "interval": 3600}], "warns": "\"mine\" has damage but never uses it"});
    assert_each("towers", &idle, &["id,damage,rpm,range,cost\nmine,5,0,1,9"]);
    let rows = json!({"rows": [{"attack_interval": null}, {"attack_interval": 2}], "warns": false});
    assert_each("enemies", &rows, &["id,hp,speed,attack_damage,attack_interval\na,1,1,0,0\nb,1,1,3,2"]);
}

#[test]
fn a_damage_type_can_have_a_column_and_armour_can_be_a_share() {
    assert_each(
        "enemies",
        &json!({"rows": [{"multipliers": {"acid": 0.75}}]}),
        &[
            "id,hp,speed,AcidMult\na,1,1,0.75",
            "id,hp,speed,vs. acid\na,1,1,x0.75",
            "id,hp,speed,Damage taken (acid)\na,1,1,-25%",
            "id,hp,speed,Acid resistance %\na,1,1,25",
            r#"[{"id": "a", "hp": 1, "speed": 1, "damageMultipliers": {"acid": 0.75}}]"#,
            r#"[{"id": "a", "hp": 1, "speed": 1, "resistances": {"acid": 0.25}}]"#,
        ],
    );
    let others = "id,hp,speed,speed multiplier,score_mult,slow resist\na,1,1,2,2,0.5";
    assert_each("enemies", &json!({"rows": [{"speed": 1, "multipliers": null}], "warns": "score_mult"}), &[others]);
    let folder = Folder::with("t.csv", "id,Magic factor,Feuer\nhawk,2,3");
    let expect = json!({"some_rows": [{"id": "hawk", "multipliers": {"magic": 2, "fire": 3}}], "warns": false});
    assert_imports(&folder, "enemies", "t.csv", &["preset:outpost", "--column", "Feuer=multipliers.fire"], &expect);

    assert_each(
        "enemies",
        &json!({"rows": [{"resist": 0.2, "armour": null}, {"resist": null}], "warns": false}),
        &[
            "id,hp,speed,Defence (percent)\na,1,1,20\nb,1,1,0",
            "id,hp,speed,armour\na,1,1,20 %\nb,1,1,0",
            "id,hp,speed,armour\n,,,%\na,1,1,20\nb,1,1,0",
        ],
    );
    assert_each(
        "enemies",
        &json!({"rows": [{"resist": 0.2, "armour": 3}]}),
        &["id,hp,speed,armor,armor_pct\na,1,1,3,20"],
    );
}

#[test]
fn words_say_what_a_tower_hits_and_whether_an_enemy_flies() {
    for (header, [a, b, c]) in [
        ("Target", ["Air only", "Land", "Ground & Air"]),
        ("can_attack", ["flyers", "GROUND", "all"]),
        ("hits", ["anti-air", "ground units", "air/ground"]),
        ("canTargetAir,canTargetGround", ["yes,no", "no,yes", "yes,yes"]),
    ] {
        let text = format!("{TOWER},{header}\na,1,1,1,1,{a}\nb,1,1,1,1,{b}\nc,1,1,1,1,{c}");
        assert_each(
            "towers",
            &json!({"rows": [{"hits": "air"}, {"hits": "ground"}, {"hits": null}], "warns": false}),
            &[&text],
        );
    }
    let placed = format!("{TOWER},Built on\na,1,1,1,1,ground");
    assert_each("towers", &json!({"rows": [{"hits": null}], "warns": "Built on"}), &[&placed]);
    for (yes, no) in [
        ("VRAI", "FAUX"),
        ("VERDADERO", "FALSO"),
        ("ИСТИНА", "ЛОЖЬ"),
        ("DOĞRU", "YANLIŞ"),
        ("Ja", "Nein"),
        ("O", "X"),
        ("x", ""),
    ] {
        let text = format!("id;hp;speed;flying\na;1;1;{yes}\nb;1;1;{no}");
        assert_each("enemies", &json!({"rows": [{"flying": true}, {"flying": null}], "warns": false}), &[&text]);
    }
}

#[test]
fn groups_come_in_though_they_differ_in_what_their_wave_has_one_of() {
    let waves = json!([[{"enemy": "N", "count": 3}, {"enemy": "N", "count": 1}]]);
    assert_each(
        "waves",
        &json!({"waves": [[{"enemy": "N", "count": 3}, {"enemy": "N", "count": 1, "hp_scale": 3}]], "hp_scales": [1], "warns": false}),
        &[
            "wave,enemy,count,health factor\n1,N,3,1\n1,N,1,3",
            r#"[[{"enemy": "N", "count": 3}, {"enemy": "N", "count": 1, "hpMult": 3}]]"#,
        ],
    );
    assert_each("waves", &json!({"waves": waves, "warns": "Bonus"}), &["wave,enemy,count,Bonus\n1,N,3,5\n1,N,1,9"]);
    assert_each(
        "waves",
        &json!({"waves": waves, "hp_scales": [2], "warns": false}),
        &[
            "wave,enemy,count,hp_scale\n1,N,3,2\n,N,1,",
            r#"[{"hp_scale": 2, "squads": [{"enemy": "N", "count": 3}, {"enemy": "N", "count": 1}]}]"#,
        ],
    );
}

fn archive(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// One wave, whose delay is stored as `value` and has this number format.
fn xlsx(code: &str, value: f64) -> Vec<u8> {
    let texts =
        |all: &[&str]| String::from_iter(all.iter().map(|own| format!("<c t='inlineStr'><is><t>{own}</t></is></c>")));
    let (header, row) = (texts(&["wave", "groups", "delay"]), texts(&["1", "N(1)"]));
    let link = |kind: &str, to: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!("<Relationships><Relationship Id='a' Type='{kind}' Target='{to}'/></Relationships>")
    };
    archive(&[
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/one.xml")),
        ("xl/workbook.xml", "<workbook xmlns:r='r'><sheets><sheet name='One' r:id='a'/></sheets></workbook>"),
        (
            "xl/styles.xml",
            &format!(
                "<styleSheet><numFmts><numFmt numFmtId='170' formatCode='{code}'/></numFmts>\
                 <cellXfs><xf numFmtId='0'/><xf numFmtId='170'/></cellXfs></styleSheet>"
            ),
        ),
        (
            "xl/worksheets/one.xml",
            &format!(
                "<worksheet><sheetData><row>{header}</row><row>{row}<c s='1'><v>{value}</v></c></row></sheetData></worksheet>"
            ),
        ),
    ])
}

#[test]
fn a_workbooks_cell_means_what_it_shows() {
    let days = |seconds: f64| seconds / 86_400.0;
    for (code, stored, expect) in [
        (r#"[Blue]#,##0.0,\ \s"#, 2_500.0, json!({"delays": [2.5], "warns": false})),
        (r#"0,,"ms""#, 4e9, json!({"delays": [4], "warns": false})),
        (r#"0.0,"k""#, 500.0, json!({"delays": [500], "warns": false})),
        ("#,##0", 500.0, json!({"delays": [500], "warns": false})),
        ("0.0,", 2_500.0, json!({"delays": [2.5], "warns": "hides thousands"})),
        ("[m]:ss.0", days(90.5), json!({"delays": [90.5], "warns": false})),
        ("hh:mm:ss", days(130.0), json!({"delays": [130], "warns": false})),
        ("h:mm", days(7_800.0), json!({"delays": [130], "warns": false})),
        ("hh:mm:ss", days(300.0), json!({"delays": [300], "warns": "if minutes and seconds were meant"})),
        ("[h]:mm:ss", days(7_800.0), json!({"refused": "if minutes and seconds were meant"})),
        ("d-mmm h:mm", 45_000.5, json!({"refused": "holds a date"})),
    ] {
        assert_imports(&Folder::with("t.xlsx", xlsx(code, stored)), "waves", "t.xlsx", &[], &expect);
    }
    let texts =
        |all: &[&str]| String::from_iter(all.iter().map(|own| format!("<table-cell><p>{own}</p></table-cell>")));
    for cell in [
        "value-type='time' time-value='PT00H01M30S'><p>01:30",
        "value-type='time' time-value='PT01H30M00S'><p>1:30",
        "value-type='float' value='90000' style-name='ce1'><p>90 s",
    ] {
        let content = format!(
            "<document><number-style name='N1'><number display-factor='1000'/></number-style>\
             <style name='ce1' data-style-name='N1'/><table name='a'><table-row>{}</table-row>\
             <table-row>{}<table-cell {cell}</p></table-cell></table-row></table></document>",
            texts(&["wave", "groups", "delay"]),
            texts(&["1", "N(1)"])
        );
        let folder = Folder::with("t.ods", archive(&[("content.xml", &content)]));
        assert_imports(&folder, "waves", "t.ods", &[], &json!({"delays": [90], "warns": false}));
    }
}

#[test]
fn our_own_tables_give_no_warning() {
    let folder = Folder::new();
    for preset in ["classic", "outpost", "garrison"] {
        for table in ["enemies", "towers", "waves", "curve"] {
            let file = format!("{preset}-{table}.csv");
            assert_eq!(folder.run(&format!("export preset:{preset} --table {table} --out {file}")).status, 0);
            assert_imports(
                &folder,
                table,
                &file,
                &[&format!("preset:{preset}")],
                &json!({"status": 0, "warns": false}),
            );
        }
    }
    assert_each(
        "enemies",
        &json!({"ids": ["imp", "elf", "ogre"], "warns": false}),
        &[
            "\u{feff}id,hp,speed (tiles/s),#wavewright 0f3a.hp\nimp,10,1,\nelf,60,3,\nogre,70,4,\n",
            "id;hp;speed (tiles/s);\"'#wavewright:0f3a\"\r\nimp;10;1,5\r\nelf;60;3\r\nogre;70;4,5\r\n",
            "id,hp,speed,#wavewright 0f3a,reward\nimp,10,1,,1\nelf,60,3,,1\nogre,70,4,,2\n",
        ],
    );
    let emptied = Folder::with("t.csv", "id,hp,armour,#wavewright 0f3a\nknight,9,,");
    let expect = json!({"some_rows": [{"id": "knight", "armour": null}], "warns": false});
    assert_imports(&emptied, "enemies", "t.csv", &["preset:outpost"], &expect);
}

#[test]
fn what_a_tower_hits_is_not_turned_round_or_lost_in_a_blank() {
    let hits = |columns: &str, first: &str, second: &str| {
        let folder = Folder::with("t.csv", format!("{TOWER},{columns}\na,5,1,3,50,{first}\nb,5,1,3,50,{second}"));
        let ran = folder.run("import preset:blank --towers t.csv --out out.json");
        let towers = &folder.json("out.json")["towers"];
        json!([towers[0]["hits"], towers[1]["hits"], ran.stderr.contains(columns)])
    };
    for header in ["Cannot hit", "Bonus vs", "Immune targets"] {
        assert_eq!(hits(header, "air", "ground"), json!([null, null, true]), "{header}");
    }
    assert_eq!(hits("Valid targets", "air", "ground"), json!(["air", "ground", false]));
    assert_eq!(hits("Can target air,Can target ground", "✓,", ",✓"), json!(["air", "ground", false]));
    assert_eq!(hits("Anti-air", "x", ""), json!([null, "ground", false]));
}

#[test]
fn a_typo_among_zeros_is_an_error_and_json_of_another_level_is_named() {
    assert_each("enemies", &json!({"refused": "row 3"}), &["id,hp,speed,fire_resist\na,5,1,0\nb,5,1,O.25"]);
    let folder = Folder::with("w.json", r#"{"level": "five", "waves": [{"groups": [{"enemy": "N", "count": 3}]}]}"#);
    let ran = folder.run("import preset:classic --waves w.json --level three --out out.json");
    assert!(ran.stderr.contains("is of level \"five\""), "{}", ran.stderr);
}

#[test]
fn a_common_word_is_not_taken_for_a_typo() {
    let folder = Folder::with("e.csv", "id,hp,speed,Sprite\na,5,1,a.png");
    let ran = folder.run("import preset:classic --enemies e.csv --out out.json");
    assert!(ran.stderr.contains("\"Sprite\"") && !ran.stderr.contains("splits"), "{}", ran.stderr);
}

#[test]
fn targeting_is_suggested_only_for_a_column_that_holds_its_words() {
    let suggests = |cell: &str| {
        let folder = Folder::with("t.csv", format!("{TOWER},Targets\na,5,1,3,50,{cell}"));
        let ran = folder.run("import preset:classic --towers t.csv --out out.json");
        assert!(ran.status == 0 && ran.stderr.contains("\"Targets\""), "{}", ran.stderr);
        ran.stderr.contains("Targets=targeting")
    };
    assert_eq!(["no air", "Strongest"].map(suggests), [false, true]);
}
