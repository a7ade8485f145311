//! The playtest's map: what a click there would do, and doing it.

use egui::{Align2, Color32, FontId, Key, PointerButton, Ui};

use super::game::GameView;
use super::shop;
use crate::editor::{Hand, Intent, Playtest};
use crate::gui::board::Board;
use crate::model::{Ending, Spot};
use crate::sim::Command;

impl GameView {
    pub fn board_ui(&mut self, ui: &mut Ui, game: &mut Playtest) {
        let stage = game.stage.clone();
        let board = Board::show(ui, "Playtest map", ui.available_size(), &stage.level.map, Some(&mut self.camera));
        board.fight(&stage, &game.scene());
        if let Some(tower) = self.standing(game) {
            board.outline(tower.at.into(), Color32::WHITE);
        }
        match game.ending() {
            Some(Ending::Won) => return banner(&board, "Level cleared"),
            Some(Ending::Lost) => return banner(&board, "No lives left"),
            None if self.is_paused && !game.is_waiting() => banner(&board, "Paused"),
            Some(Ending::Left) | None => {}
        }

        let Some(pointer) = board.pointer() else { return };
        let hand = self.hand.or(shop::stock(&stage).nth(self.tower).map(Hand::Tower));
        let intent = hand.and_then(|hand| game.intent(hand, pointer));
        if let Some(intent) = intent.as_ref().filter(|_| self.hand.is_some() || game.may_build()) {
            preview(&board, game, intent);
        }
        if let Some(from) = drag_start(ui, &board).filter(|_| self.hand.is_none()) {
            hand.into_iter().for_each(|hand| game.build_along(hand, from, pointer));
        } else if board.response.secondary_clicked() {
            self.hand = None;
        } else if board.response.clicked() {
            let is_done = intent.is_some_and(|intent| game.act(intent.command).is_ok());
            if self.hand.is_none() {
                self.selected = game.tower_near(pointer).map(|tower| tower.at);
            }
            self.hand.take_if(|_| is_done);
        }
    }
}

/// Where the pointer was before this frame's part of a drag, unless that pans.
fn drag_start(ui: &Ui, board: &Board) -> Option<Spot> {
    let response = &board.response;
    let from = match response.drag_started() {
        true => ui.input(|input| input.pointer.press_origin())?,
        false => response.interact_pointer_pos()? - response.drag_delta(),
    };
    (response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.key_down(Key::Space)))
        .then(|| board.spot(from))
}

fn preview(board: &Board, game: &Playtest, Intent { command, outcome }: &Intent) {
    let (compiled, world) = (&game.stage.compiled, game.world());
    let at = match *command {
        Command::Tower(_, tower) => {
            let is_possible = outcome.is_ok() && world.price(compiled, tower) <= world.gold();
            board.preview(tower.kind.0, &compiled.tower_rows[tower.kind.0], tower.at.into(), is_possible);
            tower.at
        }
        Command::Rally(tower, to) => {
            board.range(tower.at.into(), compiled[tower.kind].range.tiles());
            board.rally_point(tower.at.into(), to.into());
            to
        }
        Command::Move(hero, to) => {
            board.rally_point(world.hero(hero).position(world.now()).into(), to.into());
            to
        }
        Command::Cast(spell, Some(at)) => {
            let weapon = compiled[spell].troop.map_or(compiled[spell].weapon, |troop| compiled[troop].weapon);
            board.range(at.into(), compiled[weapon].range.tiles());
            at
        }
        Command::Cast(_, None) | Command::Use(..) | Command::CallWave => return,
    };
    match outcome {
        Ok(None) => {}
        Ok(Some(routes)) => {
            routes.maze_paths().for_each(|path| board.coming_route(&routes.corners(path)));
            board.route_change(at.into(), world.routes().maze_length(), routes.maze_length());
        }
        Err(refusal) => board.refusal(at.into(), *refusal),
    }
}

fn banner(board: &Board, text: &str) {
    let galley = board.painter.layout_no_wrap(text.to_owned(), FontId::proportional(20.0), Color32::WHITE);
    let top = board.response.rect.center_top() + egui::vec2(0.0, 18.0);
    let rect = Align2::CENTER_TOP.anchor_size(top, galley.size());
    board.painter.rect_filled(rect.expand2(egui::vec2(16.0, 7.0)), 8, Color32::from_black_alpha(190));
    board.painter.galley(rect.min, galley, Color32::WHITE);
}
