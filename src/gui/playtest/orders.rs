//! The heroes, spells and abilities that a playtest can use.

use egui::{Button, Key, RichText, Ui};

use super::controls::{is_pressed, key_ui};
use super::game::GameView;
use crate::editor::{Hand, Playtest};
use crate::gui::theme::palette;
use crate::gui::widgets::layout;
use crate::sim::{Command, HeroKind, SpellKind, Ticks};

const HERO_KEYS: [Key; 2] = [Key::H, Key::J];
const SPELL_KEYS: [Key; 4] = [Key::Q, Key::W, Key::E, Key::T];
const USE_KEYS: [Key; 3] = [Key::Z, Key::X, Key::V];

impl GameView {
    pub fn orders_ui(&mut self, ui: &mut Ui, game: &mut Playtest) {
        let stage = game.stage.clone();
        if !stage.has_orders {
            return;
        }
        ui.separator();
        layout::heading(ui, "Command");
        let now = game.world().now();
        for (place, hero) in stage.level.heroes.iter().enumerate() {
            let (hand, wait) = (Hand::Hero(HeroKind(place)), game.world().hero(HeroKind(place)).back_at - now);
            let label = format!("Move {}", hero.title());
            if order_ui(ui, HERO_KEYS.get(place), &label, wait, self.hand == Some(hand)) {
                self.hand = Some(hand);
            }
        }
        for (place, (spell, hero)) in stage.level.all_spells().enumerate() {
            let (kind, hand) = (SpellKind(place), Hand::Spell(SpellKind(place)));
            let wait = game.world().spell_ready_at(kind) - now;
            match order_ui(ui, SPELL_KEYS.get(place), spell.title(), wait, self.hand == Some(hand)) {
                true if hero.is_some() => _ = game.act(Command::Cast(kind, None)),
                true => self.hand = Some(hand),
                false => {}
            }
        }
        for (place, source) in game.world().users(&stage.compiled).into_iter().enumerate() {
            let Some(first) =
                game.world().usable(&stage.compiled, source).into_iter().min_by_key(|usable| usable.ready_at)
            else {
                continue;
            };
            let label = format!(
                "Use {} ({})",
                stage.compiled[first.ability].title,
                stage.compiled.tower_rows[first.weapon.0].title()
            );
            if order_ui(ui, USE_KEYS.get(place), &label, first.ready_at - now, false) {
                _ = game.act(Command::Use(source, None));
            }
        }
    }
}

/// Says whether it was chosen.
fn order_ui(ui: &mut Ui, key: Option<&Key>, label: &str, wait: Ticks, is_held: bool) -> bool {
    let state = match wait > Ticks::ZERO {
        true => RichText::new(format!("in {} s", wait.seconds().ceil())).weak(),
        false => RichText::new("ready").color(palette(ui).good),
    };
    let row = ui.horizontal(|ui| {
        key_ui(ui, key.copied());
        ui.add(
            Button::selectable(is_held, label)
                .right_text(state)
                .truncate()
                .min_size([ui.available_width(), 0.0].into()),
        )
    });
    row.inner.clicked() || key.is_some_and(|&key| is_pressed(ui, key))
}
