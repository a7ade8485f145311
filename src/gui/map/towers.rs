//! The fixed player's towers on the map, the routes that they leave, and the tool that places them.

use egui::PointerButton;

use super::{MapTab, Tool};
use crate::editor::placing::{self, Due, Standing};
use crate::editor::{Editor, Notice};
use crate::gui::board::Board;
use crate::model::{Level, Player, Spot, Tower};

impl MapTab {
    fn due(&self) -> Due {
        if self.tool == Tool::Towers {
            Due { wave: self.waves_before_build + 1, time: self.build_time }
        } else {
            Due::LAST
        }
    }

    pub(super) fn standing(&self, level: &Level) -> Vec<Standing> {
        match &level.player {
            Player::Fixed(layout) => placing::standing(&layout.builds, self.due()),
            _ => Vec::new(),
        }
    }

    pub(super) fn paint_towers(&self, board: &Board, editor: &Editor) {
        let (project, plain) = (&editor.document.project, Tower::new("?"));
        let level = &project.levels[editor.level];
        for own in self.standing(level) {
            let row = project.tower_or_mix(&own.tower).map(|(row, _)| row);
            board.tower(row.unwrap_or(0), row.map_or(&plain, |row| &project.towers[row]), own.at);
            own.rally.into_iter().for_each(|post| board.rally_point(own.at, post));
        }
        level.heroes.iter().for_each(|hero| _ = board.hero(board.screen(hero.at)));
    }

    /// A click builds, a right click removes, and a drag from a tower moves its rally point.
    pub(super) fn place_towers(&mut self, board: &Board, editor: &mut Editor, pointer: Spot) {
        let (project, due, response) = (&editor.document.project, self.due(), &board.response);
        let level = &project.levels[editor.level];
        let (Player::Fixed(layout), Some(tower)) = (&level.player, project.towers.get(self.tower)) else { return };
        let (mut builds, standing) = (layout.builds.clone(), self.standing(level));
        if response.drag_started_by(PointerButton::Primary) {
            let origin = response.ctx.input(|input| input.pointer.press_origin()).map(|origin| board.spot(origin));
            let is_held = |site: &Spot| origin.is_some_and(|origin| site.distance(origin) < placing::TOWER_REACH);
            self.brush = standing.iter().map(|own| own.at).find(is_held);
        }
        let done = if let Some(site) = self.brush {
            let rallied = placing::rally(project, &mut builds, site, pointer.rounded(), due);
            board.rally_point(site, pointer.rounded());
            if let Err(refusal) = rallied {
                board.refusal(pointer, refusal);
            }
            if response.dragged() {
                return;
            }
            self.brush = None;
            rallied.map_err(Into::into)
        } else {
            let proposal = placing::propose(project, &level.map, &builds, tower, pointer, due);
            match &proposal {
                Ok(build) => preview(board, level, &standing, (self.tower, tower), build.at),
                Err(placing::Misplaced::Refused(refusal)) => board.refusal(pointer, *refusal),
                Err(_) => {}
            }
            if response.secondary_clicked() {
                placing::remove(&mut builds, pointer);
                Ok(())
            } else if response.clicked() {
                proposal.map(|build| placing::add(&mut builds, build))
            } else {
                return;
            }
        };
        editor.notice = done.err().map(|cause| Notice::error(format_args!("Not done: {cause}.")));
        editor.document.project.levels[editor.level].player.layouts_mut()[0].builds = builds;
    }
}

fn preview(board: &Board, level: &Level, standing: &[Standing], (row, tower): (usize, &Tower), at: Spot) {
    let (map, cells) = (&level.map, || standing.iter().map(|own| own.at.tile()));
    board.preview(row, tower, at, true);
    let [before, after] = [map.walks(cells()), map.walks(cells().chain([at.tile()]))];
    if before != after {
        after
            .iter()
            .zip(&before)
            .filter(|own| own.0 != own.1)
            .flat_map(|own| own.0)
            .for_each(|walk| board.coming_route(walk));
        board.route_change(at, map.maze_length(&before).unwrap_or(0.0), map.maze_length(&after).unwrap_or(0.0));
    }
}
