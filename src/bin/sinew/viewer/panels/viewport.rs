//! The picture of the character, and what the pointer does in it.

use egui::emath::GuiRounding;
use egui::{Align2, Color32, Event, FontId, PointerButton, Pos2, Rect, Stroke, Ui, pos2, vec2};
use sinew::glam::{Affine3A, Vec2, Vec3};
use sinew::rigging::TwoBone;

use super::gizmo::{Gizmo, Part};
use super::{labels, theme};
use crate::viewer::graph::Picking;
use crate::viewer::rigging::RigPart;
use crate::viewer::state::State;

/// The ring about the selected joint that rotates it, in points.
const RING_RADIUS: f32 = 44.0;
const RING_REACH: f32 = 7.0;
/// A press that moves less than this is a click.
const CLICK_SLOP: f32 = 4.0;

#[derive(Clone, Copy, PartialEq)]
enum Gesture {
    Orbit,
    Pan,
    Rotate,
    Reach,
    Gizmo(Part),
}

#[derive(Clone, Copy)]
struct Drag {
    gesture: Gesture,
    pointer: Vec2,
    has_moved: bool,
    /// Where it began, and the gizmo as it was then.
    start: (Vec2, Option<Gizmo>),
}

#[derive(Default)]
pub struct Viewport {
    drag: Option<Drag>,
}

impl Viewport {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        state: &mut State,
        picture: egui::TextureId,
        picks_vertices: bool,
    ) {
        // On whole pixels, so that the picture is not resampled.
        let rect = ui
            .available_rect_before_wrap()
            .round_to_pixels(ui.pixels_per_point());
        state.viewport_size = Vec2::new(rect.width(), rect.height()).max(Vec2::ONE);
        let context = ui.ctx().clone();
        let layer = ui.layer_id();
        let is_over =
            |at: Pos2| rect.contains(at) && context.layer_id_at(at).is_none_or(|top| top == layer);
        let local = |at: Pos2| Vec2::new(at.x - rect.left(), at.y - rect.top());

        // Each move of the gizmo builds the rig anew, so only a frame's last counts.
        let mut placed = None;
        // Event by event, since a whole drag can fall within one slow frame.
        for event in ui.input(|input| input.events.clone()) {
            match event {
                Event::PointerButton {
                    pos,
                    button,
                    pressed: true,
                    ..
                } if is_over(pos) => {
                    let gesture = if button == PointerButton::Primary {
                        gesture_at(state, local(pos))
                    } else {
                        Gesture::Pan
                    };
                    self.drag = Some(Drag {
                        gesture,
                        pointer: local(pos),
                        has_moved: false,
                        start: (local(pos), Gizmo::of(state)),
                    });
                }
                Event::PointerButton {
                    pressed: false,
                    button,
                    ..
                } => {
                    if let Some(drag) = self
                        .drag
                        .take()
                        .filter(|drag| !drag.has_moved && button == PointerButton::Primary)
                    {
                        pick(state, drag.pointer, picks_vertices);
                        context.request_repaint();
                    }
                }
                Event::PointerMoved(pos) => self
                    .drag
                    .iter_mut()
                    .for_each(|drag| placed = drag.move_to(state, local(pos))),
                _ => {}
            }
        }
        placed
            .into_iter()
            .for_each(|frame| state.move_handle(frame));
        let fingers = context
            .multi_touch()
            .filter(|touch| is_over(touch.start_pos));
        if let Some(touch) = fingers {
            self.drag = None;
            state.orbit.zoom(touch.zoom_delta);
            state.orbit.pan(
                Vec2::new(touch.translation_delta.x, touch.translation_delta.y)
                    / state.viewport_size.y,
            );
        }
        let hover = context
            .pointer_hover_pos()
            .filter(|&at| is_over(at))
            .map(local);
        if hover.is_some() && fingers.is_none() {
            state.orbit.zoom(
                ui.input(|input| {
                    input.zoom_delta() * (input.smooth_scroll_delta().y / 350.0).exp()
                }),
            );
        }
        state.settle();

        let painter = ui.painter_at(rect);
        painter.image(
            picture,
            rect,
            Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        if state.crowd.is_none() {
            let gesture = self
                .drag
                .map(|drag| drag.gesture)
                .or(hover.map(|at| gesture_at(state, at)));
            if matches!(
                gesture,
                Some(Gesture::Rotate | Gesture::Reach | Gesture::Gizmo(_))
            ) {
                context.set_cursor_icon(egui::CursorIcon::Grab);
            }
            if let Some(center) = selected_at(state) {
                let width = if gesture == Some(Gesture::Rotate) {
                    3.0
                } else {
                    1.2
                };
                painter.circle_stroke(
                    rect.min + vec2(center.x, center.y),
                    RING_RADIUS,
                    Stroke::new(width, theme::KEY.gamma_multiply(0.8)),
                );
            }
            labels::show(&painter, rect, state, hover);
            if let Some(gizmo) = Gizmo::of(state) {
                let lit = if let Some(Gesture::Gizmo(part)) = gesture {
                    Some(part)
                } else {
                    None
                };
                gizmo.paint(&painter, rect.min, state, lit);
            }
        }
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            painter.rect_filled(rect, 0.0, Color32::from_black_alpha(150));
            painter.text(
                rect.center(),
                Align2::CENTER_CENTER,
                if state.rigging.is_shown && state.rigging.socket().is_some() {
                    "Drop a model to put it on the socket"
                } else {
                    "Drop a character to open it, or an animation to add its clips"
                },
                FontId::proportional(18.0),
                Color32::WHITE,
            );
        }
    }
}

fn selected_at(state: &State) -> Option<Vec2> {
    state.project(state.position(state.joint.filter(|_| {
        state.crowd.is_none()
            && state.mapping.choosing.is_none()
            && state.picking == Picking::Nothing
            && !state.rigging.is_shown
    })?))
}

fn gesture_at(state: &State, at: Vec2) -> Gesture {
    if let Some(part) = Gizmo::of(state).and_then(|gizmo| gizmo.part_at(state, at)) {
        return Gesture::Gizmo(part);
    }
    let ends_a_limb = || {
        state
            .joint
            .is_some_and(|joint| TwoBone::ending_at(state.model.skeleton(), joint).is_ok())
    };
    match selected_at(state).map(|center| center.distance(at)) {
        Some(distance) if (distance - RING_RADIUS).abs() < RING_REACH => Gesture::Rotate,
        Some(distance) if distance < 2.0 * RING_REACH && ends_a_limb() => Gesture::Reach,
        _ => Gesture::Orbit,
    }
}

impl Drag {
    /// Gives where the gizmo goes, if it holds that.
    fn move_to(&mut self, state: &mut State, to: Vec2) -> Option<Affine3A> {
        self.has_moved |= self.pointer.distance(to) > CLICK_SLOP;
        self.has_moved.then_some(())?;
        let from = std::mem::replace(&mut self.pointer, to);
        let step = (to - from) / state.viewport_size.y;
        let towards_camera = state.orbit.direction();
        match (self.gesture, state.joint.zip(selected_at(state))) {
            (Gesture::Gizmo(part), _) => {
                state.playhead.playing = false;
                return Some(self.start.1?.dragged(state, part, [self.start.0, to]));
            }
            (Gesture::Orbit, _) => state.orbit.turn(step),
            (Gesture::Pan, _) => state.orbit.pan(step),
            (Gesture::Rotate, Some((joint, center))) => {
                // The viewport's y runs down, so its angles are clockwise.
                let from = from - center;
                let to = to - center;
                state.work.pose.turn(
                    &state.pose,
                    joint,
                    towards_camera,
                    -from.perp_dot(to).atan2(from.dot(to)),
                );
                state.playhead.playing = false;
            }
            (Gesture::Reach, Some((joint, _))) => {
                let sinew::Ray {
                    origin, direction, ..
                } = state.ray(to);
                let held = state
                    .work
                    .pose
                    .reaches
                    .get(&joint)
                    .copied()
                    .unwrap_or(state.position(joint));
                let distance = (held - origin).dot(towards_camera) / direction.dot(towards_camera);
                state
                    .work
                    .pose
                    .reaches
                    .insert(joint, origin + direction * distance);
                state.playhead.playing = false;
            }
            (_, None) => {}
        }
        None
    }
}

/// A click on the mesh selects the vertex there, or else the joint that moves it most.
fn pick(state: &mut State, at: Vec2, picks_vertices: bool) {
    if state.crowd.is_some() {
        return;
    }
    if state.mapping.choosing.is_some() {
        return state
            .candidate_at(at)
            .into_iter()
            .for_each(|(node, _)| state.correct(Some(Some(node))));
    }
    if let Some(part) = collider_at(state, at) {
        return state.rigging.selected = Some(part);
    }
    match (state.node_at(at), state.vertex_at(at)) {
        (_, Some(vertex)) if picks_vertices && state.joint_at(at).is_none() => {
            state.vertex = Some(vertex)
        }
        (Some(node), _) => state.take_pick(node),
        (None, _) => (state.joint, state.vertex) = (None, None),
    }
}

/// An end of one of the selected spring's.
fn collider_at(state: &State, at: Vec2) -> Option<RigPart> {
    let spring = state
        .rigging
        .spring()
        .filter(|_| state.rigging.is_shown && state.picking == Picking::Nothing)?;
    let colliders = &state
        .work
        .graph
        .rig
        .as_ref()?
        .springs
        .get(spring)?
        .colliders;
    colliders.iter().enumerate().find_map(|(index, collider)| {
        let (frame, ends) = state.collider_ends(collider)?;
        let is_near = |&end: &Vec3| {
            state
                .project(frame.transform_point3(end))
                .is_some_and(|own| own.distance(at) < 2.0 * CLICK_SLOP)
        };
        Some(RigPart::Collider(
            spring,
            index,
            ends.iter().position(is_near)? == 1,
        ))
    })
}
