//! A blend space, with the point that its parameters are at.

use egui::emath::RectTransform;
use egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Stroke, Ui, pos2, vec2};
use sinew::animator::trace::SpaceTrace;
use sinew::glam::Vec2;
use sinew::import::printable;

use crate::viewer::panels::theme;
use crate::viewer::state::State;

const LINE: Stroke = Stroke {
    width: 1.0,
    color: Color32::from_gray(75),
};

/// Dragging in it sets the parameters.
pub fn show(ui: &mut Ui, state: &mut State, owner: &str, space: &SpaceTrace) {
    let title = printable(format!("{owner}, by {}", space.parameters.join(" and ")));
    theme::section(ui, &title);
    let is_plane = space.parameters.len() == 2;
    let size = vec2(ui.available_width(), if is_plane { 130.0 } else { 42.0 });
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| {
        egui::WidgetInfo::labeled(egui::Role::Canvas, true, format!("Blend {title}"))
    });
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 3.0, theme::WELL);

    // Up on the screen is up in the space.
    let flipped = |point: Vec2| pos2(point.x, -point.y);
    let points: Vec<Pos2> = space
        .places
        .iter()
        .map(|place| flipped(place.point))
        .collect();
    let extent = Rect::from_points(&points);
    let margin = vec2(
        (extent.width() == 0.0).into(),
        (extent.height() == 0.0).into(),
    );
    let inner = rect.shrink2(vec2(48.0, 18.0)).translate(vec2(0.0, -6.0));
    let to_screen = RectTransform::from_to(extent.expand2(margin), inner);
    for corners in &space.triangles {
        let corners = corners.map(|corner| to_screen * points[corner as usize]);
        painter.add(egui::Shape::closed_line(corners.to_vec(), LINE));
    }
    if space.triangles.is_empty() {
        painter.line(
            points.iter().map(|&point| to_screen * point).collect(),
            LINE,
        );
    }
    for (place, &point) in space.places.iter().zip(&points) {
        let at = to_screen * point;
        let has_weight = place.weight >= 0.005;
        painter.circle_filled(
            at,
            3.0 + 5.0 * place.weight,
            if has_weight {
                theme::ACCENT
            } else {
                theme::FAINT
            },
        );
        let name = printable(place.clip.as_deref().unwrap_or("a blend"));
        let (text, color) = if has_weight {
            (
                format!("{name} {:.0}%", 100.0 * place.weight),
                Color32::WHITE,
            )
        } else {
            (name, theme::FAINT)
        };
        painter.text(
            at + vec2(0.0, 9.0),
            Align2::CENTER_TOP,
            text,
            FontId::proportional(11.0),
            color,
        );
    }
    let point = rect.shrink(6.0).clamp(to_screen * flipped(space.point));
    painter.circle(point, 4.0, theme::KEY, Stroke::new(1.0, Color32::BLACK));

    if let Some(pointer) = response.interact_pointer_pos() {
        let point = to_screen.inverse() * rect.clamp(pointer);
        state.steer(|animator| {
            for (name, value) in space.parameters.iter().zip([point.x, -point.y]) {
                animator
                    .set_float(name, value)
                    .or_else(|_| animator.set_int(name, value.round() as i32))?;
            }
            Ok(())
        });
    }
}
