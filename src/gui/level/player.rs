//! Who builds the towers.

use crate::gui::view::{Tab, View};
use crate::gui::widgets::{Form, inputs, layout};
use crate::model::{Bounds, Crowd, Layout, Level, Player, Tower, TowerId, limits};

pub fn ui(form: &mut Form, level: &mut Level, towers: &[Tower], view: &mut View) {
    let before = match level.player {
        Player::Crowd(_) => "crowd",
        Player::Corners { .. } => "corners",
        Player::Fixed(_) => "fixed",
    };
    let mut kind = before;
    let help = "Crowd: many simulated players of mixed skill and taste.\nCorners: one who buys in a set order and builds at the bends.\n\
                Fixed: a layout of your own.";
    form.choice(("kind", "Player kind", help), &mut kind, ["crowd", "corners", "fixed"].map(|kind| (kind, kind)));
    if kind != before {
        // A layout that took work to make moves with the player.
        let own = level.player.layouts().last().cloned().filter(|own| !own.builds.is_empty() || !own.orders.is_empty());
        let bases = towers.iter().filter(|tower| tower.upgrades_from.is_none() && tower.weapon_of.is_empty());
        level.player = match kind {
            "corners" => Player::Corners { order: bases.map(|tower| tower.id.clone()).collect() },
            "fixed" => Player::Fixed(Layout { name: String::new(), ..own.unwrap_or_default() }),
            _ => {
                let layouts = own.map(|own| Layout { name: "My layout".to_owned(), ..own }).into_iter().collect();
                Player::Crowd(Crowd { layouts, ..Crowd::default() })
            }
        };
    }
    let can_give_orders = level.has_orders() || towers.iter().any(|tower| tower.soldiers.is_some());
    match &mut level.player {
        Player::Crowd(crowd) => crowd_ui(form, crowd),
        Player::Corners { order } => order_ui(form, order, towers),
        Player::Fixed(Layout { builds, calls, orders, borrowed_orders, .. }) => {
            let help = "Place them with the Map tab's Towers tool, or keep a playtest.";
            if form.row(("builds", "Builds", help), |ui| ui.button(format!("{} on the map", builds.len()))).clicked() {
                view.tab = Tab::Map;
            }
            let help = "Moves of heroes and casts of spells, from a playtest. Click to remove them.";
            if !orders.is_empty()
                && form.row(("orders", "Orders", help), |ui| ui.button(format!("🗑 {}", orders.len()))).clicked()
            {
                orders.clear();
            }
            if borrowed_orders.is_some() || (can_give_orders && orders.is_empty()) {
                let help = "A simulated player of this skill, from 0 to 1, moves the heroes, casts the spells and sets \
                            the rally points that your builds do not give.";
                let words = ("borrowed_orders", "Borrows orders", help);
                form.optional(words, borrowed_orders, Crowd::default().skill, Bounds::SHARE);
            }
            calls.retain(|call| {
                let help = format!("It calls wave {} early, by {} s.", call.wave, call.early);
                let remove = format!("Remove the call of wave {}", call.wave);
                !form
                    .row(("calls", &format!("Calls wave {}", call.wave), &help), |ui| inputs::icon(ui, "🗑", &remove))
                    .clicked()
            });
        }
    }
}

fn crowd_ui(form: &mut Form, crowd: &mut Crowd) {
    form.number(
        ("skill", "Skill", "The median simulated player's skill, from 0 to 1."),
        &mut crowd.skill,
        Bounds::SHARE,
        "",
    );
    form.number(
        ("spread", "Spread", "How far skill reaches to either side of the median."),
        &mut crowd.spread,
        Bounds::SHARE,
        "",
    );
    let help = "What they buy and where was fitted to recorded runs. Click to go back to the usual mix of tastes.";
    crowd.taste.take_if(|_| form.row(("taste", "Taste", help), |ui| ui.button("🗑 Fitted")).clicked());
    let help = "Simulated players behind each figure. More give steadier figures, and take longer.";
    form.number(("size", "Crowd size", help), &mut crowd.size, Bounds(3.0, limits::CROWD.into()), "players");
    form.number(
        ("seed", "Crowd seed", "Another seed draws other players."),
        &mut crowd.seed,
        Bounds(0.0, u32::MAX.into()),
        "",
    );
    crowd.layouts.retain(|own| {
        let help = format!("A layout of yours with {} builds, which plays as one of the crowd.", own.builds.len());
        !form.row(("layouts", &own.name, &help), |ui| inputs::icon(ui, "🗑", &format!("Remove {}", own.name))).clicked()
    });
}

fn order_ui(form: &mut Form, order: &mut Vec<TowerId>, towers: &[Tower]) {
    form.row(("order", "Buys in turn", "The towers that it buys, in a cycle. Click one to remove it."), |ui| {
        let menu = ui.menu_button("Add Tower", |ui| {
            layout::short_list(ui, |ui| {
                order.extend(
                    towers
                        .iter()
                        .filter(|own| own.weapon_of.is_empty() && ui.button(&own.id.0).clicked())
                        .map(|own| own.id.clone()),
                )
            });
        });
        menu.response
    });
    form.ui.horizontal_wrapped(|ui| {
        order.retain(|id| !ui.small_button(&id.0).on_hover_text("Click to remove it.").clicked())
    });
}
