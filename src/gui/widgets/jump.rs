//! Takes the designer from a problem to its field. The field finds out when it is next drawn.

use egui::{Align, Context, Id, Response};

use crate::model::{Problem, Section};

/// A section may need a few frames to open and scroll.
const PATIENCE: u64 = 30;

#[derive(Clone)]
struct Jump {
    section: Section,
    key: String,
    frame: u64,
}

fn slot() -> Id {
    Id::unique("jump")
}

pub fn request(ctx: &Context, problem: &Problem) {
    let key = problem.field.split('[').next().unwrap_or_default().to_owned();
    let jump = Jump { section: problem.section, key, frame: ctx.cumulative_frame_nr() };
    ctx.data_mut(|data| data.insert_temp(slot(), jump));
}

fn pending(ctx: &Context, section: Section) -> Option<Jump> {
    let jump: Jump = ctx.data(|data| data.get_temp(slot()))?;
    (jump.section == section && ctx.cumulative_frame_nr() < jump.frame + PATIENCE).then_some(jump)
}

/// Whether whatever hides this section's fields should open.
pub fn is_heading_for(ctx: &Context, section: Section) -> bool {
    pending(ctx, section).is_some()
}

/// Marks a widget as the place of one field.
pub fn anchor(response: &Response, section: Section, key: &str) {
    if pending(&response.ctx, section).is_some_and(|jump| jump.key == key) {
        response.request_focus();
        response.scroll_to_me(Some(Align::Center));
        response.ctx.data_mut(|data| data.remove::<Jump>(slot()));
        response.ctx.request_repaint();
    }
}
