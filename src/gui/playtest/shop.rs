//! The towers that a playtest can build, upgrade and sell.

use egui::{Button, Key, Response, RichText, Ui};

use super::controls::{is_pressed, is_used, key_ui};
use super::game::GameView;
use crate::editor::{Hand, Playtest};
use crate::gui::theme::palette;
use crate::gui::widgets::{card, glyph, layout};
use crate::model::{Action, Spot};
use crate::player::Stage;
use crate::sim::{Command, Placed, Point, TowerKind};

const TOWER_KEYS: [Key; 9] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9];
/// For the first and the second branch.
const UPGRADE_KEYS: [Key; 2] = [Key::U, Key::I];

/// The towers that go on a free slot.
pub fn stock(stage: &Stage) -> impl Iterator<Item = TowerKind> {
    stage.compiled.tower_pool().filter(|&kind| stage.compiled[kind].upgrades_from.is_none())
}

impl GameView {
    pub fn shop_ui(&mut self, ui: &mut Ui, game: &mut Playtest) {
        let stage = game.stage.clone();
        ui.separator();
        layout::heading(ui, "Build");
        for (place, kind) in stock(&stage).enumerate() {
            let key = TOWER_KEYS.get(place).copied();
            let offer = offer_ui(
                ui,
                game,
                Placed { kind, at: Point::default() },
                key,
                "",
                self.tower == place && self.hand.is_none(),
            );
            if offer.clicked() || key.is_some_and(|key| is_pressed(ui, key)) {
                (self.tower, self.hand) = (place, None);
            }
        }
        ui.separator();
        let Some(tower @ Placed { kind, at }) = self.standing(game) else {
            let when = if stage.level.is_turn_based() || !game.may_build() { " as a wave starts" } else { "" };
            let site = if stage.level.map.is_open() { "the ground" } else { "a slot" };
            return layout::hint(ui, format!("Click {site} to build{when}, or a tower to upgrade or sell it."));
        };
        let place = if self.hides_coordinates { String::new() } else { format!(" at {}", Spot::from(at)) };
        layout::heading(ui, &format!("{}{place}", stage.compiled.tower_rows[kind.0].title()));
        ui.add_enabled_ui(game.may_build(), |ui| {
            for (place, kind) in stage.compiled.upgrades_of(kind).enumerate() {
                let key = UPGRADE_KEYS.get(place).copied();
                let offer = offer_ui(ui, game, Placed { kind, at }, key, "Upgrade to ", false);
                if offer.clicked() || key.is_some_and(|key| is_pressed(ui, key)) {
                    _ = game.act(Command::Tower(Action::Upgrade, Placed { kind, at }));
                    return;
                }
            }
            if stage.compiled[kind].troop.is_some() {
                let rally = ui.add(Button::new("Move the Rally Point").selected(self.hand == Some(Hand::Rally(tower))));
                if is_used(ui, rally, "Then click where its soldiers should stand.", Key::G) {
                    self.hand = Some(Hand::Rally(tower));
                }
            }
            let sell = ui.button(format!("Sell for {} gold", game.world().refund(&stage.compiled, tower).coins()));
            if is_used(ui, sell, "Take it down for part of all that it cost.", Key::S) {
                _ = game.act(Command::Tower(Action::Sell, tower));
            }
        });
    }
}

fn offer_ui(ui: &mut Ui, game: &Playtest, tower: Placed, key: Option<Key>, verb: &str, is_held: bool) -> Response {
    let (kind, cost) = (tower.kind, game.world().price(&game.stage.compiled, tower));
    let (row, is_affordable) = (&game.stage.compiled.tower_rows[kind.0], cost <= game.world().gold());
    let price = RichText::new(format!("{} gold", cost.coins()));
    let price = if is_affordable { price.color(palette(ui).warning) } else { price.weak() };
    let offer = ui.horizontal(|ui| {
        key_ui(ui, key);
        glyph::tower_ui(ui, kind.0, &row.id.0);
        let button = Button::selectable(is_held, format!("{verb}{}", row.title())).right_text(price).truncate();
        ui.add(button.min_size([ui.available_width(), 0.0].into()))
    });
    offer.inner.on_hover_ui(|ui| card::tower_ui(ui, row)).on_disabled_hover_ui(|ui| card::tower_ui(ui, row))
}
