//! Each layer's machine as boxes and arrows, with what is playing lit.

use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Color32, FontId, Painter, Pos2, Rect, RichText, ScrollArea, Sense, Shape, Stroke, StrokeKind,
    Ui, Vec2, vec2,
};
use sinew::animator::trace::{LayerOutline, LayerTrace, MotionTrace};
use sinew::import::printable;

use super::event_log::words;
use crate::viewer::graph::{Diagram, GraphPlayer, LogEntry, Role};
use crate::viewer::panels::theme;
use crate::viewer::state::State;

const CELL: Vec2 = vec2(146.0, 68.0);
const BOX: Vec2 = vec2(104.0, 30.0);
const MARGIN: f32 = 8.0;
/// A transition stays lit this long, so that a cut can be seen too.
const GLOW_SECONDS: f64 = 1.5;
/// The cross-fade when a state is clicked.
const FADE_SECONDS: f32 = 0.2;

pub fn diagrams(ui: &mut Ui, state: &mut State) {
    let Some(player) = state.player() else { return };
    let graph = player.shown.clone();
    let trace = player.animator().trace();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for ((outline, diagram), layer) in graph
            .outline
            .layers
            .iter()
            .zip(&graph.diagrams)
            .zip(&trace.layers)
        {
            heading(ui, state, layer);
            let Some(player) = state.player() else { return };
            let view = LayerView {
                player,
                outline,
                diagram,
                layer,
            };
            let mut clicked = None;
            if diagram.nodes.len() > 1 {
                ScrollArea::horizontal()
                    .id_salt(&layer.name)
                    .show(ui, |ui| clicked = view.machine(ui));
            }
            view.summary(ui);
            if let Some(name) = clicked {
                state.steer(|animator| {
                    animator
                        .layer_mut(&layer.name)?
                        .cross_fade(name, FADE_SECONDS)
                });
            }
            ui.add_space(4.0);
        }
    });
}

fn heading(ui: &mut Ui, state: &mut State, layer: &LayerTrace) {
    ui.horizontal(|ui| {
        ui.strong(printable(&layer.name));
        let mut weight = layer.weight;
        let field = egui::DragValue::new(&mut weight)
            .range(0.0..=1.0)
            .speed(0.01);
        if ui.add(field.fixed_decimals(2).prefix("weight ")).changed() {
            state.steer(|animator| {
                animator
                    .layer_mut(&layer.name)
                    .map(|mut layer| layer.set_weight(weight))
            });
        }
        if let Some(action) = layer.actions.last() {
            ui.add(egui::Label::new(RichText::new(progress(action)).color(theme::KEY)).truncate());
        }
    });
}

fn progress(motion: &MotionTrace) -> String {
    let MotionTrace {
        name,
        time,
        duration,
        weight,
        ..
    } = motion;
    printable(format!(
        "{name}  {time:.2} of {duration:.2} s  {:.0}%",
        100.0 * weight
    ))
}

struct LayerView<'a, 'g> {
    player: &'a GraphPlayer,
    outline: &'g LayerOutline,
    diagram: &'g Diagram,
    layer: &'a LayerTrace,
}

impl<'g> LayerView<'_, 'g> {
    /// Gives the state that was clicked.
    fn machine(&self, ui: &mut Ui) -> Option<&'g str> {
        let cells = Vec2::from(self.diagram.size().to_array());
        let size = (cells - Vec2::ONE) * CELL + BOX + Vec2::splat(2.0 * MARGIN);
        let (rect, background) =
            ui.allocate_exact_size(size.max(vec2(ui.available_width(), 0.0)), Sense::HOVER);
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 3.0, theme::WELL);
        let box_of = |node: usize| {
            let cell = Vec2::from(self.diagram.nodes[node].cell.to_array());
            Rect::from_min_size(
                rect.center() - size / 2.0 + Vec2::splat(MARGIN) + cell * CELL,
                BOX,
            )
        };

        let glows = self.glows();
        let mut hints = Vec::new();
        for arrow in &self.diagram.arrows {
            let path = path_between(arrow.ends.map(box_of));
            let is_hovered = background
                .hover_pos()
                .is_some_and(|pointer| is_near(pointer, &path));
            let glow = arrow
                .transitions
                .iter()
                .map(|&transition| glows[transition])
                .fold(0.0, f32::max);
            let idle = if is_hovered {
                Color32::WHITE
            } else {
                Color32::from_gray(105)
            };
            paint_arrow(
                &painter,
                path,
                Stroke::new(1.2 + 1.6 * glow, idle.lerp_to_gamma(theme::KEY, glow)),
            );
            for transition in arrow.transitions.iter().filter(|_| is_hovered) {
                let transition = &self.outline.transitions[*transition];
                hints.push(printable(format!(
                    "to {}: {}; {}",
                    transition.to, transition.when, transition.how
                )));
            }
        }
        if !hints.is_empty() {
            background.on_hover_text_at_pointer(hints.join("\n"));
        }

        let mut clicked = None;
        for (index, node) in self.diagram.nodes.iter().enumerate() {
            let place = box_of(index);
            match node.role {
                _ if !ui.is_rect_visible(place) => {}
                Role::State(state) => clicked = self.state(ui, &painter, place, state).or(clicked),
                Role::Any => {
                    painter.rect(
                        place,
                        15.0,
                        theme::WELL,
                        Stroke::new(1.0, theme::FAINT),
                        StrokeKind::Inside,
                    );
                    let owner = if node.name.is_empty() {
                        "state".to_owned()
                    } else {
                        format!("of {}", node.name)
                    };
                    paint_label(&painter, place, &format!("any {owner}"), theme::FAINT);
                }
            }
        }
        clicked
    }

    /// Gives its name if it was clicked.
    fn state(&self, ui: &mut Ui, painter: &Painter, place: Rect, index: usize) -> Option<&'g str> {
        let outline = &self.outline.states[index];
        let playing = self
            .layer
            .states
            .iter()
            .filter(|motion| motion.name == outline.name);
        let weight: f32 = playing.clone().map(|motion| motion.weight).sum();
        let is_current = self
            .layer
            .states
            .last()
            .is_some_and(|motion| motion.name == outline.name);
        let response = ui.interact(
            place,
            ui.scope_id().with((&self.layer.name, index)),
            Sense::CLICK,
        );
        let label = printable(format!("State {}", outline.name));
        response.widget_info(|| {
            egui::WidgetInfo::selected(egui::Role::Button, true, is_current, &label)
        });

        let fill = Color32::from_rgb(48, 51, 60).lerp_to_gamma(theme::LIVE, weight.clamp(0.0, 1.0));
        let edge = match (is_current, response.hovered()) {
            (true, _) => Stroke::new(1.5, theme::ACCENT),
            (false, true) => Stroke::new(1.0, Color32::WHITE),
            (false, false) => Stroke::NONE,
        };
        painter.rect(place, 4.0, fill, edge, StrokeKind::Inside);
        for motion in playing.filter(|motion| motion.duration > 0.0) {
            let track = place.x_range().shrink(5.0);
            let reached = egui::lerp(track, motion.time / motion.duration);
            painter.hline(
                track.min..=reached,
                place.bottom() - 5.0,
                Stroke::new(2.0, theme::ACCENT),
            );
        }
        paint_label(painter, place, &outline.name, Color32::from_gray(230));

        let lists = [
            ("Clips", &outline.clips),
            ("Events", &outline.events),
            ("Windows", &outline.windows),
        ];
        let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
        let lines = lists.map(|(kind, names)| printable(format!("{kind}: {}", names.join(", "))));
        let hint: Vec<String> = [label]
            .into_iter()
            .chain(lines)
            .chain(["Click to fade to it.".to_owned()])
            .collect();
        response
            .on_hover_text(hint.join("\n"))
            .clicked()
            .then_some(&outline.name)
    }

    /// How lit each transition is, from 0 to 1.
    fn glows(&self) -> Vec<f32> {
        let mut glows = vec![0.0; self.outline.transitions.len()];
        let mut is_blending = self.layer.states.len() > 1 || self.layer.inertia_left > 0.0;
        // An earlier graph numbered its transitions in its own way.
        for entry in self
            .player
            .past()
            .take_while(|entry| !matches!(entry.what, LogEntry::Reload))
        {
            if let LogEntry::Change(change) = &entry.what
                && entry.layer == self.layer.name
            {
                let fading = 1.0 - (self.player.time - entry.time) / GLOW_SECONDS;
                if let Some(glow) = change.transition.and_then(|index| glows.get_mut(index)) {
                    *glow = if is_blending {
                        1.0
                    } else {
                        (fading as f32).max(*glow)
                    };
                }
                is_blending = false;
            }
        }
        glows
    }

    /// The clips that the layer samples, and why it is in its state.
    fn summary(&self, ui: &mut Ui) {
        let mut clips = Vec::new();
        for motion in self
            .layer
            .states
            .iter()
            .filter(|motion| motion.weight > 0.0)
        {
            clips.extend(motion.clips.iter().map(|clip| {
                format!(
                    "{} {:.0}% at {:.2} s",
                    clip.name,
                    100.0 * motion.weight * clip.weight,
                    clip.time
                )
            }));
        }
        let line = |ui: &mut Ui, text: String| {
            ui.add(egui::Label::new(RichText::new(printable(text)).weak()).truncate())
        };
        // Each line keeps its place while it is empty, so that the diagrams below stand still.
        if self
            .outline
            .states
            .iter()
            .any(|state| !state.clips.is_empty())
        {
            line(
                ui,
                if clips.is_empty() {
                    "No clip shows.".to_owned()
                } else {
                    clips.join(",  ")
                },
            );
        }
        if self.diagram.nodes.len() > 1 {
            let mut changes = self
                .player
                .past()
                .filter(|entry| entry.layer == self.layer.name);
            let last = changes.find(|entry| matches!(entry.what, LogEntry::Change(_)));
            line(
                ui,
                last.map_or("No change is recorded.".to_owned(), |entry| {
                    words(&entry.what)
                }),
            );
        }
    }
}

fn paint_label(painter: &Painter, place: Rect, text: &str, color: Color32) {
    let mut job = LayoutJob::simple_singleline(printable(text), FontId::proportional(12.5), color);
    job.wrap = TextWrapping::truncate_at_width(place.width() - 8.0);
    let galley = painter.layout_job(job);
    painter.galley(place.center() - galley.size() / 2.0, galley, color);
}

/// From edge to edge, a little to the right of the middles, so that the way back has room.
fn path_between([from, to]: [Rect; 2]) -> Vec<Pos2> {
    if from == to {
        let corner = from.right_top();
        let turns = [
            (-14.0, 0.0),
            (-14.0, -7.0),
            (12.0, -7.0),
            (12.0, 12.0),
            (1.0, 12.0),
        ];
        return turns.map(|(x, y)| corner + vec2(x, y)).to_vec();
    }
    let direction = (to.center() - from.center()).normalized();
    let aside = direction.rot90() * -5.0;
    let edge = |place: Rect, outwards: Vec2| {
        let room = place.size() / 2.0 + Vec2::splat(2.0)
            - aside * vec2(outwards.x.signum(), outwards.y.signum());
        place.center()
            + aside
            + outwards * (room.x / outwards.x.abs()).min(room.y / outwards.y.abs())
    };
    vec![edge(from, direction), edge(to, -direction)]
}

fn is_near(pointer: Pos2, path: &[Pos2]) -> bool {
    path.windows(2).any(|ends| {
        let along = (pointer - ends[0]).dot(ends[1] - ends[0]) / ends[0].distance_sq(ends[1]);
        pointer.distance(ends[0].lerp(ends[1], along.clamp(0.0, 1.0))) < 5.0
    })
}

fn paint_arrow(painter: &Painter, mut path: Vec<Pos2>, stroke: Stroke) {
    let [.., before, end] = &mut path[..] else {
        return;
    };
    let tip = *end;
    let direction = (*end - *before).normalized();
    *end = tip - direction * 8.0;
    let side = direction.rot90() * (3.0 + stroke.width / 2.0);
    painter.add(Shape::convex_polygon(
        vec![tip, *end - side, *end + side],
        stroke.color,
        Stroke::NONE,
    ));
    painter.line(path, stroke);
}
