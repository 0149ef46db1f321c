//! A blend space whose points are dragged.

use egui::emath::RectTransform;
use egui::{Align2, Color32, FontId, Pos2, Rect, Sense, Stroke, Ui, Vec2, pos2, vec2};
use sinew::documents::{MotionSettings, Place};
use sinew::import::printable;

use super::selection::DraggedClip;
use crate::viewer::graph::motions::{self, MotionKind};
use crate::viewer::panels::theme;

pub fn show(ui: &mut Ui, own: &mut MotionSettings) {
    let is_plane = own.blend_2d.is_some();
    let Some(entries) = own
        .motions
        .clone()
        .filter(|_| is_plane || own.blend_1d.is_some())
    else {
        return;
    };
    let mut all = Vec::from_iter(entries.iter().map(motions::full));
    let (rect, area) = ui.allocate_exact_size(
        vec2(ui.available_width(), if is_plane { 150.0 } else { 52.0 }),
        Sense::HOVER,
    );
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 3.0, theme::WELL);
    // Up on the screen is up in the space.
    let point_of = |own: &MotionSettings| {
        own.at
            .as_ref()
            .map(motions::point_of)
            .map_or(Pos2::ZERO, |[x, y]| pos2(x, -y))
    };
    let least = if is_plane {
        [pos2(-1.0, -1.0), pos2(1.0, 1.0)]
    } else {
        [Pos2::ZERO, pos2(1.0, 0.0)]
    };
    let points = Vec::from_iter(all.iter().map(point_of).chain(least));
    let around = Rect::from_points(&points);
    // It stands still while a point is held.
    let is_held = ui.input(|input| input.pointer.any_down() || input.pointer.any_released());
    let extent = ui.data_mut(|data| {
        let fresh = around.expand2(
            (0.15 * around.size()).max(Vec2::splat(0.15 * around.size().max_elem().max(1.0))),
        );
        let kept = data.get_temp_mut_or(area.id, fresh);
        *kept = if is_held { *kept } else { fresh };
        *kept
    });
    let to_screen = RectTransform::from_to(
        extent,
        rect.shrink2(vec2(20.0, 10.0)).translate(vec2(0.0, -6.0)),
    );
    let (origin, line) = (
        to_screen * Pos2::ZERO,
        Stroke::new(1.0, Color32::from_gray(60)),
    );
    painter.hline(rect.x_range(), origin.y, line);
    painter.vline(origin.x, rect.y_range(), line);
    let step = 10_f32
        .powf((extent.size().max_elem() / 25.0).log10().floor())
        .min(1.0);
    let place_at = |pointer: Pos2| {
        let point = to_screen.inverse() * rect.clamp(pointer);
        let [x, y] =
            [point.x, -point.y].map(|own| (own / step).round() / step.recip().round() + 0.0);
        if is_plane {
            Place::Point([x, y])
        } else {
            Place::Along(x)
        }
    };
    for (index, inner) in all.iter_mut().enumerate() {
        let (at, name) = (
            to_screen * point_of(inner),
            printable(
                inner
                    .clip
                    .as_deref()
                    .unwrap_or(MotionKind::of(inner).label()),
            ),
        );
        let knob = ui.interact(
            Rect::from_center_size(at, Vec2::splat(18.0)),
            area.id.with(index),
            Sense::DRAG,
        );
        knob.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, true, format!("Point {name}"))
        });
        painter.circle_filled(
            at,
            5.0,
            if knob.hovered() || knob.dragged() {
                theme::KEY
            } else {
                theme::ACCENT
            },
        );
        painter.text(
            at + vec2(0.0, 7.0),
            Align2::CENTER_TOP,
            name,
            FontId::proportional(11.0),
            Color32::from_gray(210),
        );
        if let Some(pointer) = knob
            .interact_pointer_pos()
            .filter(|_| knob.dragged() && knob.drag_delta() != Vec2::ZERO)
        {
            inner.at = Some(place_at(pointer));
            own.motions.get_or_insert_default()[index] = motions::short(inner.clone());
        }
    }
    if let Some((clip, pointer)) = area
        .dnd_release_payload::<DraggedClip>()
        .zip(ui.ctx().pointer_latest_pos())
    {
        let mut new = MotionSettings::new();
        (new.clip, new.at) = (Some(clip.0.clone()), Some(place_at(pointer)));
        own.motions
            .get_or_insert_default()
            .push(motions::short(new));
    }
}
