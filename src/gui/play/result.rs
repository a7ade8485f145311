//! How a game ended and, in a comparison, the questions about it.

use egui::{Atom, Button, Context, RichText, Ui, vec2};

use super::parts;
use crate::comparison::Question;
use crate::gui::theme::palette;
use crate::gui::widgets::layout;
use crate::model::{Answers, Ending};
use crate::play::briefing::counted;
use crate::play::{Attempt, Visit};

/// Seconds for which the buttons are off, so that a click meant for the game is not taken for an answer.
const GUARD: f64 = 0.4;

pub enum Choice {
    Continue,
    PlayAgain,
}

/// `age` is the seconds since it came up.
pub fn ui(ctx: &Context, visit: &mut Visit, age: f64) -> Option<Choice> {
    let (is_blind, title) = (visit.list.is_blind(), visit.title_of(visit.attempt.as_ref()?.entry));
    let attempt = visit.attempt.as_mut()?;
    parts::modal(ctx, "result", if is_blind { 580.0 } else { 380.0 }, |ui| {
        outcome_ui(ui, attempt, &title);
        if age < GUARD {
            ui.disable();
            ctx.request_repaint();
        }
        if is_blind {
            ui.separator();
            for question in Question::ALL {
                question_ui(ui, question, question.answer_in(&mut attempt.answers));
            }
        }
        ui.add_space(4.0);
        let buttons = ui.horizontal(|ui| {
            let goes_on = parts::large_button(ui, "Continue").clicked() || parts::is_entered(ui);
            if is_blind && attempt.answers == Answers::default() {
                ui.weak("You may skip either question.");
            }
            let repeats = !is_blind && ui.add(Button::new("Play Again").min_size(vec2(0.0, 34.0))).clicked();
            goes_on.then_some(Choice::Continue).or(repeats.then_some(Choice::PlayAgain))
        });
        buttons.inner
    })
}

fn outcome_ui(ui: &mut Ui, attempt: &Attempt, title: &str) {
    let (stage, world) = (&attempt.game.stage, attempt.game.world());
    let (waves, reached) = (stage.level.waves.len(), world.wave() + 1);
    let lives = counted(stage.lives_left(world) as usize, "life", "lives");
    let (heading, colour, text) = match attempt.ending() {
        Some(Ending::Won) => ("Victory", palette(ui).good, format!("you held every wave, with {lives} left")),
        Some(Ending::Lost) => ("Defeat", palette(ui).bad, format!("your lives ran out at wave {reached} of {waves}")),
        _ => ("Game left", ui.visuals().text_color(), format!("you stopped at wave {reached} of {waves}")),
    };
    ui.label(RichText::new(heading).size(30.0).color(colour));
    layout::hint(ui, format!("{title}: {text}."));
}

/// A second click takes an answer back.
fn question_ui(ui: &mut Ui, question: Question, answer: &mut Option<u32>) {
    ui.heading(question.wording());
    ui.columns(Answers::TOP as usize, |columns| {
        for ((ui, words), value) in columns.iter_mut().zip(question.scale()).zip(1..) {
            ui.spacing_mut().button_padding.x = 0.0;
            let button = Button::new((Atom::grow(), words, Atom::grow())).selected(*answer == Some(value));
            if ui.add(button.min_size(vec2(ui.available_width(), 36.0))).clicked() {
                *answer = Some(value).filter(|_| *answer != Some(value));
            }
        }
    });
}
