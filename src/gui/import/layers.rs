//! A map as it is drawn in its file, beside what each of its layers is taken for.

use egui::{Color32, Id, Label, Mesh, Pos2, Rect, RichText, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};

use crate::formats::colours;
use crate::formats::drawing::{Drawing, Form, Part};
use crate::gui::theme::rgb;
use crate::gui::widgets::{inputs, layout};
use crate::model::{Choices, Map, Role, Spot, Terrain};

const PICTURE_WIDTH: f32 = 450.0;
const LABEL_WIDTH: f32 = 190.0;
/// Past these, a frame would take long. What has a role is drawn first.
const MOST_DRAWN: usize = 60_000;
const MOST_LISTED: usize = 200;
const POINTED_AT: Color32 = rgb(0x4fe3ff);
const ROLES: [(Role, &str, u32); 7] = [
    (Role::Road, "Road", colours::ROAD),
    (Role::Slots, "Slots", 0xf4f7fb),
    (Role::Walls, "Walls", colours::WALL),
    (Role::Spawn, "Spawn", 0xd6453d),
    (Role::Base, "Base", 0x3b7ddd),
    (Role::NoSlots, "No slots here", 0x8a5a9e),
    (Role::Nothing, "(left out)", 0x000000),
];

/// `map` is what the roles make of the drawing, if they make anything.
pub fn ui(ui: &mut Ui, drawing: &Drawing, roles: &[Role], map: Option<&Map>, choices: &mut Choices) {
    let key = Id::unique("parts under the pointer");
    let lit: Vec<usize> = ui.data_mut(|data| data.remove_temp(key)).unwrap_or_default();
    let mut hovered = Vec::new();
    ui.horizontal_top(|ui| {
        picture_ui(ui, drawing, roles, map, &lit);
        ui.vertical(|ui| {
            layout::hint(ui, "Point at a layer to see it. Open one to choose for each kind of tile or object.");
            ScrollArea::vertical().id_salt("layers").auto_shrink(false).show(ui, |ui| {
                let all = Vec::from_iter(0..drawing.parts.len());
                for parts in all
                    .chunk_by(|&a, &b| drawing.parts[a].likeness.layer == drawing.parts[b].likeness.layer)
                    .take(MOST_LISTED)
                {
                    layer_ui(ui, drawing, roles, parts, choices, &mut hovered);
                }
            });
        });
    });
    if hovered != lit {
        ui.ctx().request_repaint();
    }
    ui.data_mut(|data| data.insert_temp(key, hovered));
}

fn layer_ui(
    ui: &mut Ui,
    drawing: &Drawing,
    roles: &[Role],
    parts: &[usize],
    choices: &mut Choices,
    hovered: &mut Vec<usize>,
) {
    let layer = drawing.parts[parts[0]].likeness.layer;
    let (name, key) = (&drawing.layers[layer].name, ui.make_persistent_id((layer, parts.len())));
    let is_mixed = parts.iter().any(|&part| roles[part] != roles[parts[0]]);
    let mut is_open = ui.data(|data| data.get_temp(key)).unwrap_or(is_mixed && parts.len() <= 6);
    let mut row = |ui: &mut Ui, label: &str, name: &str, parts: &[usize], opener: Option<&mut bool>| {
        let shown = ui.horizontal(|ui| {
            ui.allocate_ui_with_layout(
                vec2(LABEL_WIDTH, 20.0),
                egui::Layout::left_to_right(egui::Align::Center),
                |ui| {
                    ui.set_width(LABEL_WIDTH);
                    match opener {
                        Some(is_open) if parts.len() > 1 => {
                            *is_open ^= inputs::icon(ui, if *is_open { "⏷" } else { "⏵" }, &format!("Parts of {name}"))
                                .clicked()
                        }
                        Some(_) => ui.add_space(34.0),
                        None => ui.add_space(50.0),
                    }
                    ui.add(Label::new(if label.is_empty() { "(no name)" } else { label }).truncate());
                },
            );
            let now = Some(roles[parts[0]]).filter(|&first| parts.iter().all(|&part| roles[part] == first));
            let (mut role, options) = (now, ROLES.map(|own| (Some(own.0), own.1)));
            inputs::choice(
                ui,
                &format!("Role of {name}"),
                &mut role,
                options.into_iter().chain(now.is_none().then_some((None, "(several)"))),
            );
            let count: usize =
                parts.iter().map(|&part| drawing.parts[part].cells.len() + drawing.parts[part].shapes.len()).sum();
            ui.label(RichText::new(count.to_string()).weak()).on_hover_text("Tiles or objects");
            role.filter(|_| role != now).into_iter().for_each(|role| choices.set_layer(name, role));
        });
        if ui.rect_contains_pointer(shown.response.rect) {
            parts.clone_into(hovered);
        }
    };
    row(ui, name, name, parts, Some(&mut is_open));
    ui.data_mut(|data| data.insert_temp(key, is_open));
    for &part in parts.iter().filter(|_| is_open && parts.len() > 1).take(MOST_LISTED) {
        ui.push_id(part, |ui| {
            row(ui, &drawing.parts[part].label(), &drawing.full_label(&drawing.parts[part]), &[part], None)
        });
    }
}

fn picture_ui(ui: &mut Ui, drawing: &Drawing, roles: &[Role], map: Option<&Map>, lit: &[usize]) {
    let (response, painter) = ui.allocate_painter(vec2(PICTURE_WIDTH, ui.available_height()), Sense::hover());
    response
        .widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Canvas, true, "The map as it will be read"));
    let tiles = vec2(drawing.ground.width as f32, drawing.ground.height as f32);
    let side = (response.rect.size() / tiles).min_elem();
    let ground = Rect::from_center_size(response.rect.center(), tiles * side);
    let screen = |spot: Spot| ground.min + vec2(spot.x as f32 + 0.5, spot.y as f32 + 0.5) * side;
    let square = |spot: Spot, share: f32| Rect::from_center_size(screen(spot), Vec2::splat((side * share).max(1.0)));
    painter.rect_filled(ground, 0, rgb(colours::terrain(Terrain::Grass)));

    let mut order = Vec::from_iter(0..drawing.parts.len());
    order.sort_by_key(|part| {
        (lit.binary_search(part).is_ok(), roles[*part] != Role::Nothing, roles[*part] != Role::Road)
    });
    let size = |part: &Part| part.cells.len() + part.shapes.len();
    let mut room = MOST_DRAWN;
    let skipped =
        order.iter().rposition(|&part| room.checked_sub(size(&drawing.parts[part])).map(|left| room = left).is_none());
    for &index in &order[skipped.map_or(0, |at| at + 1)..] {
        let (part, role) = (&drawing.parts[index], roles[index]);
        let colour = match role {
            _ if lit.binary_search(&index).is_ok() => POINTED_AT,
            // Each kind of tile has a shade of its own, so that a road shows before it is chosen.
            Role::Nothing if part.likeness.form == Form::Tiles => {
                Color32::from_black_alpha((index * 37 % 5 * 14) as u8)
            }
            Role::Nothing => Color32::from_black_alpha(70),
            _ => rgb(ROLES.iter().find(|own| own.0 == role).map_or(0, |own| own.2)),
        };
        let (mut mesh, share) =
            (Mesh::default(), if matches!(role, Role::Road | Role::Walls | Role::Nothing) { 1.0 } else { 0.7 });
        drawing.spots(part).for_each(|spot| mesh.add_colored_rect(square(spot, share), colour));
        painter.add(mesh);
        for shape in &part.shapes {
            let points = Vec::from_iter(shape.points.iter().map(|&point| screen(point)));
            match part.likeness.form {
                Form::Line | Form::Maze => {
                    painter.line(points, Stroke::new(if role == Role::Road { side * 0.7 } else { 2.0 }, colour))
                }
                Form::Polygon => painter.add(egui::Shape::closed_line(points, Stroke::new(2.0, colour))),
                _ => painter.rect_filled(
                    Rect::from_points(&points).shrink(side * (1.0 - share) / 2.0).union(square(shape.centre(), 0.5)),
                    2,
                    colour,
                ),
            };
        }
    }
    let ink = Stroke::new((side * 0.1).clamp(1.0, 2.5), rgb(0x3a2f1d));
    for slot in map.iter().flat_map(|map| &map.slots).filter(|_| side > 6.0) {
        painter.rect_stroke(square(*slot, 0.7), 2, Stroke::new(1.0, ink.color), StrokeKind::Inside);
    }
    for path in map.iter().flat_map(|map| &map.paths) {
        let points: Vec<Pos2> = path.points.iter().map(|&point| screen(point)).collect();
        painter.line(points.clone(), ink);
        for leg in points.windows(2).filter(|leg| leg[0].distance(leg[1]) > 24.0) {
            let (middle, along) = (leg[0].lerp(leg[1], 0.5), (leg[1] - leg[0]).normalized() * 5.0);
            painter
                .line(vec![middle - along + along.rot90(), middle + along * 0.5, middle - along - along.rot90()], ink);
        }
        for (end, role) in points.first().into_iter().chain(points.last()).zip(&ROLES[3..]) {
            painter.circle(*end, (side * 0.3).clamp(4.0, 8.0), rgb(role.2), Stroke::new(1.5, Color32::WHITE));
        }
    }
}
