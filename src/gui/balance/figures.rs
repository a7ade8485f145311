//! The figures behind the findings: the families, their shares wave by wave, and towers against enemies.

use egui::{Align2, FontId, Grid, ScrollArea, Sense, Ui, vec2};
use egui_plot::{Bar, BarChart};

use crate::balance::{Balance, Branch, Family, Matchups, Shares};
use crate::expert::BestPlay;
use crate::gui::theme::palette;
use crate::gui::widgets::plot::wave_plot;
use crate::gui::widgets::{glyph, layout};
use crate::sim::TowerKind;

const COLUMNS: [(&str, &str); 5] = [
    ("Family", "A tower with all its upgrades."),
    ("Gold spent", "Its share of what the best play spends."),
    ("Damage done", "Its share of the damage that towers deal in the best play."),
    ("Headroom alone", "With only this family, and any plain walls in a maze. A full bar is the best play's."),
    ("Headroom without", "With all the other families. A full bar is the best play's."),
];
const BRANCH_COLUMNS: [(&str, &str); 4] = [
    ("Upgrade", "With all that it leads to."),
    ("Upgrade of", "The tower whose upgrades are compared."),
    ("Gold spent", "Its share of what the best play spends."),
    ("Headroom with only it", "With no other upgrade of that tower. A full bar is the best play's."),
];

pub fn ui(ui: &mut Ui, balance: &Balance) {
    header_ui(ui, &COLUMNS);
    balance.families.iter().for_each(|family| family_ui(ui, balance, family));
    ui.add_space(4.0);
    ui.columns_const(|[left, right]| {
        stacked_ui(left, balance, "Gold spent so far, by wave", |family| &family.gold);
        stacked_ui(right, balance, "Damage done, by wave", |family| &family.damage);
    });
    if !balance.branches.is_empty() {
        layout::heading(ui, "Upgrade branches");
        layout::hint(ui, Branch::MEANING);
        header_ui(ui, &BRANCH_COLUMNS);
        balance.branches.iter().for_each(|branch| branch_ui(ui, balance, branch));
    }
    layout::heading(ui, "Towers against enemies");
    layout::hint(ui, Matchups::MEANING);
    ScrollArea::horizontal().show(ui, |ui| matchups_ui(ui, balance));
}

fn header_ui(ui: &mut Ui, titles: &[(&str, &str)]) {
    ui.columns(titles.len(), |columns| {
        columns.iter_mut().zip(titles).for_each(|(ui, &(label, help))| drop(ui.weak(label).on_hover_text(help)));
    });
}

fn name_ui(ui: &mut Ui, balance: &Balance, tower: TowerKind) {
    ui.horizontal(|ui| {
        glyph::tower_ui(ui, tower.0, balance.stage.compiled[tower].id.as_ref());
        ui.label(balance.name(tower));
    });
}

fn family_ui(ui: &mut Ui, balance: &Balance, family: &Family) {
    ui.columns_const(|[name, gold, damage, alone, without]| {
        name_ui(name, balance, family.tower);
        share_ui(gold, family.tower, family.gold.overall);
        share_ui(damage, family.tower, family.damage.overall);
        headroom_ui(alone, balance, &family.alone);
        headroom_ui(without, balance, &family.without);
    });
}

fn branch_ui(ui: &mut Ui, balance: &Balance, branch: &Branch) {
    ui.columns_const(|[name, base, gold, only]| {
        name_ui(name, balance, branch.tower);
        name_ui(base, balance, branch.base);
        share_ui(gold, branch.tower, branch.gold);
        headroom_ui(only, balance, &branch.only);
    });
}

fn share_ui(ui: &mut Ui, tower: TowerKind, share: f64) {
    layout::meter(ui, share, glyph::tower_colour(ui.ctx(), tower.0), "", &format!("{:.0}%", 100.0 * share));
}

fn headroom_ui(ui: &mut Ui, balance: &Balance, play: &BestPlay) {
    let (colour, note) = if play.headroom < 1.0 { (palette(ui).bad, "loses") } else { (palette(ui).accent, "") };
    layout::meter(ui, play.headroom / balance.best.multiplier_shown(), colour, note, &play.to_string());
}

fn stacked_ui(ui: &mut Ui, balance: &Balance, title: &str, shares: fn(&Family) -> &Shares) {
    ui.strong(title);
    wave_plot(title, "%").height(120.0).include_y(0.0).include_y(100.0).show(ui, |plot| {
        let mut below = vec![0.0; balance.stage.level.waves.len()];
        for family in &balance.families {
            let colour = glyph::tower_colour(plot.ctx(), family.tower.0);
            let bars = shares(family).by_wave.iter().zip(&mut below).zip(1..).map(|((share, below), number)| {
                *below += 100.0 * share;
                let bar = Bar::new(number.into(), 100.0 * share).base_offset(*below - 100.0 * share);
                bar.width(0.8).fill(colour.gamma_multiply(0.8)).stroke(egui::Stroke::NONE)
            });
            plot.bar_chart(BarChart::new(balance.name(family.tower), bars.collect()));
        }
    });
}

fn matchups_ui(ui: &mut Ui, balance: &Balance) {
    let (enemies, compiled) = (&balance.matchups.enemies, &balance.stage.compiled);
    let width = ((ui.available_width() - 130.0) / enemies.len() as f32 - 2.0).clamp(54.0, 90.0);
    Grid::new("matchups").spacing([2.0, 2.0]).min_row_height(18.0).show(ui, |ui| {
        ui.allocate_space(vec2(124.0, 1.0));
        for &enemy in enemies {
            let name = egui::RichText::new(compiled[enemy].id.as_ref()).size(12.0).weak();
            ui.add_sized([width, 18.0], egui::Label::new(name).truncate());
        }
        ui.end_row();
        for (tower, shares) in balance.matchups.rows() {
            name_ui(ui, balance, tower);
            for share in shares {
                let (cell, _) = ui.allocate_exact_size(vec2(width, 19.0), Sense::hover());
                ui.painter().rect_filled(
                    cell,
                    3,
                    palette(ui).accent.gamma_multiply(0.04 + 0.5 * (share * share) as f32),
                );
                let text = if share > 0.0 { format!("{:.0}%", 100.0 * share) } else { "–".to_owned() };
                let ink = ui.visuals().text_color();
                ui.painter().text(cell.center(), Align2::CENTER_CENTER, text, FontId::proportional(12.0), ink);
            }
            ui.end_row();
        }
    });
}
