//! The plots' common look.

use egui::{Rect, Sense, Shape, Stroke, Ui, Vec2, vec2};
use egui_plot::{GridInput, GridMark, Plot};

use crate::gui::theme::palette;

/// A plot that does not pan or zoom.
pub fn still_plot<'a>(id: &str) -> Plot<'a> {
    let plot = Plot::new(id).allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
    let plot = plot.allow_axis_zoom_drag(false).allow_double_click_reset(false).show_x(false).show_y(false);
    let plot = plot.grid_color(egui::Color32::GRAY.gamma_multiply(0.3));
    let plot = plot.y_axis_formatter(|mark, _| ((mark.value * 1e6).round() / 1e6 + 0.0).to_string());
    plot.show_background(false)
        .min_size(Vec2::splat(20.0))
        .grid_spacing(12.0..=500.0)
        .y_grid_spacer(|input| marks(&input, 2.0, 0.0))
}

/// A plot with the waves along it.
pub fn wave_plot<'a>(id: &str, unit: &str) -> Plot<'a> {
    whole_numbers_along(still_plot(id)).y_axis_label(unit).y_axis_min_width(28.0)
}

pub fn whole_numbers_along(plot: Plot) -> Plot {
    plot.x_grid_spacer(|input| marks(&input, 3.0, 1.0))
}

/// A line or two along the top of a plot, where a boxed legend would cover the curve.
pub fn legend(ui: &Ui, frame: &Rect, entries: &[(&str, egui::Color32)]) {
    let mut corner = frame.left_top() + vec2(6.0, 1.0);
    for &(text, colour) in entries {
        let galley = ui.painter().layout_no_wrap(text.to_owned(), egui::FontId::proportional(12.0), colour);
        let size = galley.size();
        if corner.x + size.x > frame.right() {
            corner = egui::pos2(frame.left() + 6.0, corner.y + size.y);
        }
        ui.painter_at(*frame).galley(corner, galley, colour);
        corner.x += size.x + 14.0;
    }
}

/// Evenly spaced round values, at least `room` grid steps and `finest` apart.
fn marks(input: &GridInput, room: f64, finest: f64) -> Vec<GridMark> {
    let least = (input.base_step_size * room).max(finest).max(1e-9);
    let decade = 10_f64.powf(least.log10().floor());
    let step =
        [1.0, 2.0, 5.0].map(|factor| factor * decade).into_iter().find(|&step| step >= least).unwrap_or(10.0 * decade);
    let (first, last) = ((input.bounds.0 / step).ceil() as i64, (input.bounds.1 / step).floor() as i64);
    // The plot fades the label of a mark whose step is small on screen.
    (first..=last).take(200).map(|index| GridMark { value: index as f64 * step, step_size: step * 2.5 }).collect()
}

/// Pairs each value with its wave's number.
pub fn by_wave(values: impl Iterator<Item = f64>) -> Vec<[f64; 2]> {
    values.zip(1..).map(|(value, number)| [f64::from(number), value]).collect()
}

/// A measured curve over its target, with no axes.
pub fn sparkline_ui(ui: &mut Ui, size: Vec2, targets: &[f64], measured: &[f64]) {
    let (rect, _) = ui.allocate_exact_size(size, Sense::hover());
    let (rect, colours): (Rect, _) = (rect.shrink(2.0), palette(ui));
    let top = targets.iter().chain(measured).copied().fold(1e-9, f64::max);
    for (values, stroke) in [
        (targets, Stroke::new(3.0, colours.accent.gamma_multiply(0.55))),
        (measured, Stroke::new(1.3, colours.measured)),
    ] {
        let point = |(index, value): (usize, &f64)| {
            rect.lerp_inside(vec2(index as f32 / (values.len().max(2) - 1) as f32, 1.0 - (value / top) as f32))
        };
        ui.painter().add(Shape::line(values.iter().enumerate().map(point).collect(), stroke));
    }
}
