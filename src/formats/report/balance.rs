//! The report's part about a level's towers.

use crate::balance::{Balance, Branch, Family, Matchups, Shares};
use crate::formats::xml::escape;
use crate::model::{Project, look};

pub fn section(project: &Project, balance: &Balance) -> String {
    let colours = Vec::from_iter(look::glyphs(&project.towers).into_iter().map(|glyph| String::from(glyph.colour)));
    let compiled = &balance.stage.compiled;
    let findings =
        balance.findings.iter().map(|own| format!("<li><b>{}.</b> {}", escape(&own.title), escape(&own.reason)));
    let list =
        Some(String::from_iter(findings)).filter(|items| !items.is_empty()).map(|items| format!("<ul>{items}</ul>"));
    let findings = String::from_iter(
        balance.all_is_well().map(|text| format!("<p>{}</p>", escape(&text))).into_iter().chain(list),
    );
    let families = balance.families.iter().map(|Family { tower, alone, without, gold, damage, .. }| {
        format!(
            "<tr><td><span class=\"group\" style=\"background:{}aa\">{}</span><td>{:.0}%<td>{:.0}%<td>{alone}<td>{without}\n",
            colours[tower.0],
            escape(balance.name(*tower)),
            100.0 * gold.overall,
            100.0 * damage.overall,
        )
    });
    let enemies = balance.matchups.enemies.iter().map(|&enemy| format!("<th>{}", escape(compiled[enemy].id.as_ref())));
    let matchups = balance.matchups.rows().into_iter().map(|(tower, shares)| {
        let cell =
            |share: f64| format!("<td style=\"background:#1667d1{:02x}\">{:.0}%", (share * 90.0) as u8, 100.0 * share);
        format!("<tr><td>{}{}\n", escape(balance.name(tower)), String::from_iter(shares.into_iter().map(cell)))
    });
    format!(
        "<h3>Balance: headroom {}</h3>\n<p class=\"weak\">{}</p>\n{findings}\n\
         <table><tr><th>Family<th>Gold<th>Damage<th>Headroom alone<th>Headroom without\n{}</table>\n{}\n{}\n{}\
         <p class=\"weak\">{}</p>\n<table><tr><th>Tower{}\n{}</table>\n",
        balance.best,
        Balance::CAVEAT,
        String::from_iter(families),
        stacked(balance, &colours, "Share of the gold spent so far, by wave", |family| &family.gold),
        stacked(balance, &colours, "Share of the damage, by wave", |family| &family.damage),
        branches(balance),
        Matchups::MEANING,
        String::from_iter(enemies),
        String::from_iter(matchups),
    )
}

fn branches(balance: &Balance) -> String {
    if balance.branches.is_empty() {
        return String::new();
    }
    let rows = balance.branches.iter().map(|Branch { tower, base, only, gold, .. }| {
        let [name, base] = [tower, base].map(|&kind| escape(balance.name(kind)));
        format!("<tr><td>{name}<td>{base}<td>{:.0}%<td>{only}\n", 100.0 * gold)
    });
    format!(
        "<p class=\"weak\">{}</p>\n<table><tr><th>Upgrade<th>Of<th>Gold<th>Headroom with only it\n{}</table>\n",
        Branch::MEANING,
        String::from_iter(rows)
    )
}

fn stacked(balance: &Balance, colours: &[String], title: &str, shares: fn(&Family) -> &Shares) -> String {
    let (waves, mut shapes) = (balance.stage.level.waves.len(), String::new());
    let width = 900.0 / waves as f64;
    for wave in 0..waves {
        let (left, mut top) = (width * wave as f64, 120.0);
        for family in &balance.families {
            let height = 100.0 * shares(family).by_wave[wave];
            top -= height;
            let (bar, colour) = (0.85 * width, &colours[family.tower.0]);
            shapes += &format!("<path d=\"M{left:.1} {top:.1}h{bar:.1}v{height:.1}h-{bar:.1}z\" fill=\"{colour}\"/>");
        }
        if wave % (waves / 25 + 1) == 0 {
            shapes +=
                &format!("<text x=\"{:.1}\" y=\"135\" text-anchor=\"middle\">{}</text>", left + 0.42 * width, wave + 1);
        }
    }
    format!(
        "<svg viewBox=\"0 0 900 140\" role=\"img\" aria-label=\"{title}\"><text y=\"12\">{title}</text>{shapes}</svg>"
    )
}
