//! Plots under the timeline: of the selected joint, of the whole character, or of a clip's curve, which is drawn there.

use egui::emath::RectTransform;
use egui::{
    Align2, Color32, FontId, Painter, Pos2, Rangef, Rect, Response, Sense, Stroke, Ui, pos2, vec2,
};
use sinew::glam::Vec3;
use sinew::import::printable;
use sinew::{Pose, Property};

use super::joints::degrees;
use super::ruler::Ruler;
use super::{fields, theme};
use crate::inputs::clip_choice::free_name;
use crate::viewer::state::State;

const STEPS: u16 = 240;
/// How near the pointer must be to a key, in points.
const REACH: f32 = 8.0;

#[derive(Clone, Default, PartialEq)]
enum Plot {
    #[default]
    Nothing,
    Joint(Property),
    /// Its speed, and the height of each foot.
    Body,
    Curve(String),
}

#[derive(Default)]
pub struct Curves {
    plot: Plot,
    /// The key that is being dragged.
    held: Option<usize>,
}

/// Each has a name, and its values over what the timeline shows.
type Lines = Vec<(String, Vec<f32>)>;

/// In the seconds of the clip as it came.
fn keys_of(state: &State, clip: usize, name: &str) -> Vec<[f32; 2]> {
    state.edit_of(clip).curves.remove(name).unwrap_or_else(|| {
        let own = state.document.original.model.clips()[clip]
            .curves()
            .filter(|own| own.0 == name);
        own.flat_map(|own| own.1.keys())
            .map(|&key| key.into())
            .collect()
    })
}

fn set_keys(state: &mut State, clip: usize, name: &str, keys: Vec<[f32; 2]>) {
    let mut edit = state.edit_of(clip);
    let is_own = state.document.original.model.clips()[clip]
        .curves()
        .any(|own| own.0 == name);
    edit.curves.insert(name.to_owned(), keys);
    edit.curves
        .retain(|own, keys| own != name || is_own || !keys.is_empty());
    state.set_edit(clip, edit);
}

impl Curves {
    pub fn chooser(&mut self, ui: &mut Ui, state: &mut State) {
        let all = state
            .model
            .clips()
            .iter()
            .flat_map(|clip| clip.curves().map(|own| own.0.to_owned()));
        let drawn = if let Plot::Curve(name) = &self.plot {
            Some(name.clone())
        } else {
            None
        };
        let names = std::collections::BTreeSet::from_iter(all.chain(drawn.clone()));
        let new = Plot::Curve(free_name("curve", |name| names.contains(name)));
        let mut options = vec![
            (Plot::Nothing, "No curves"),
            (Plot::Joint(Property::Translation), "The joint's position"),
            (Plot::Joint(Property::Rotation), "The joint's rotation"),
            (Plot::Joint(Property::Scale), "The joint's scale"),
            (Plot::Body, "Speed and feet"),
        ];
        options.extend(
            names
                .iter()
                .map(|name| (Plot::Curve(name.clone()), name.as_str())),
        );
        options.push((new, "Draw a new curve"));
        fields::among(ui, "Curves", &mut self.plot, &options);
        if let Some((old, clip)) = drawn.zip(state.clip)
            && let Some(new) = fields::text(ui, "Name of the curve", &old, "", 80.0)
                .filter(|own| !own.is_empty() && own != "note")
        {
            let keys = keys_of(state, clip, &old);
            set_keys(state, clip, &old, Vec::new());
            set_keys(state, clip, &new, keys);
            self.plot = Plot::Curve(new);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, state: &mut State, ruler: Ruler) {
        let Some(clip) = state.clip.filter(|_| self.plot != Plot::Nothing) else {
            return;
        };
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), 84.0), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Plot"));
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 3.0, theme::WELL);
        match (self.plot.clone(), state.joint) {
            (Plot::Joint(property), Some(joint)) => {
                paint(&painter, ruler, &of_joint(state, ruler, property, joint))
            }
            (Plot::Body, _) => paint(&painter, ruler, &of_body(state, ruler)),
            (Plot::Curve(name), _) => self.draw(&painter, &response, state, (clip, &name), ruler),
            _ => write(&painter, Align2::CENTER_CENTER, "Select a joint"),
        }
        painter.vline(
            ruler.x(state.playhead.time),
            rect.y_range(),
            Stroke::new(1.0, theme::ACCENT),
        );
    }

    /// A press adds a key or takes one, a drag moves it, and a right click removes it.
    fn draw(
        &mut self,
        painter: &Painter,
        response: &Response,
        state: &mut State,
        (clip, name): (usize, &str),
        ruler: Ruler,
    ) {
        let (edit, before) = (state.document.shown_edit(clip), keys_of(state, clip, name));
        let mut keys = before.clone();
        let values = keys.iter().fold(Rangef::new(0.0, 1.0), |own, key| {
            Rangef::new(own.min.min(key[1]), own.max.max(key[1]))
        });
        let plot = Rect::from_x_y_ranges(ruler.track, response.rect.y_range().shrink(10.0));
        let to_screen = RectTransform::from_to(
            Rect::from_x_y_ranges(ruler.seconds, Rangef::new(values.max, values.min)),
            plot,
        );
        let place = |key: &[f32; 2]| to_screen * pos2(edit.edited_time(key[0]), key[1]);
        let key_at = |at: Pos2| {
            let point = to_screen.inverse() * plot.clamp(at);
            [
                edit.original_time(state.motion.frames.snap(point.x).min(ruler.seconds.max)),
                (point.y * 100.0).round() / 100.0,
            ]
        };
        if let Some(pointer) = response.interact_pointer_pos() {
            let pressed = response
                .ctx
                .input(|input| input.pointer.press_origin())
                .unwrap_or(pointer);
            let near = keys.iter().position(|key| {
                place(key).distance(pressed) < REACH || key[0] == key_at(pressed)[0]
            });
            if response.secondary_clicked() {
                near.into_iter().for_each(|index| _ = keys.remove(index));
            } else if response.clicked() || response.drag_started() {
                let index = keys.partition_point(|key| key[0] < key_at(pressed)[0]);
                near.is_none().then(|| keys.insert(index, key_at(pressed)));
                self.held = near.or(Some(index));
            }
            if let Some(index) = self
                .held
                .filter(|&index| response.dragged() && index < keys.len())
            {
                let [time, value] = key_at(pointer);
                let is_between = keys[..index].iter().all(|key| key[0] < time)
                    && keys[index + 1..].iter().all(|key| key[0] > time);
                keys[index] = [if is_between { time } else { keys[index][0] }, value];
            }
        }
        let points = Vec::from_iter(keys.iter().map(place));
        if let Some((first, last)) = points.first().zip(points.last()) {
            let ends = [
                pos2(plot.left().min(first.x), first.y),
                pos2(plot.right().max(last.x), last.y),
            ];
            painter.line(
                [&ends[..1], &points, &ends[1..]].concat(),
                Stroke::new(1.5, theme::KEY),
            );
        } else {
            write(
                painter,
                Align2::CENTER_CENTER,
                "Click to add a key, drag to move it, and right-click to remove it",
            );
        }
        points
            .iter()
            .for_each(|&point| _ = painter.circle_filled(point, 4.0, theme::KEY));
        write(painter, Align2::LEFT_TOP, &values.max.to_string());
        write(painter, Align2::LEFT_BOTTOM, &values.min.to_string());
        if keys != before {
            set_keys(state, clip, name, keys);
        }
    }
}

fn write(painter: &Painter, corner: Align2, text: &str) {
    let at = corner.pos_in_rect(&painter.clip_rect().shrink2(vec2(10.0, 2.0)));
    painter.text(at, corner, text, FontId::proportional(10.0), theme::FAINT);
}

fn samples<T>(state: &State, ruler: Ruler, mut measure: impl FnMut(&Pose) -> T) -> Vec<T> {
    let (Some(clip), mut pose) = (state.current_clip(), Pose::new(state.model.skeleton())) else {
        return Vec::new();
    };
    let sample = |step: u16| {
        let time = egui::lerp(ruler.seconds, f32::from(step) / f32::from(STEPS));
        state
            .mix
            .sample(&state.model, clip, state.joint, time, &mut pose);
        measure(&pose)
    };
    (0..=STEPS).map(sample).collect()
}

fn of_joint(state: &State, ruler: Ruler, property: Property, joint: usize) -> Lines {
    let mut previous = Vec3::ZERO;
    let values = samples(state, ruler, |pose| match property {
        Property::Translation => pose.local(joint).translation,
        Property::Scale => pose.local(joint).scale,
        _ => {
            // Passing 180 degrees is no jump.
            let angles = degrees(pose.local(joint).rotation);
            previous = angles + 360.0 * ((previous - angles) / 360.0).round();
            previous
        }
    });
    let line = |axis: usize| {
        (
            ["x", "y", "z"][axis].to_owned(),
            values.iter().map(|own| own[axis]).collect(),
        )
    };
    (0..3).map(line).collect()
}

fn of_body(state: &State, ruler: Ruler) -> Lines {
    let bone = |name: &str| state.document.humanoid()?.node(name);
    let top = state
        .motion
        .travel
        .map(|own| own.root)
        .or(state.document.joints.first().copied());
    let places = samples(state, ruler, |pose| {
        top.map_or(Vec3::ZERO, |own| pose.model_position(own).with_y(0.0))
    });
    let per_step = f32::from(STEPS) / ruler.seconds.span();
    let speeds = places
        .array_windows()
        .map(|[a, b]| a.distance(*b) * per_step);
    let feet = ["leftFoot", "rightFoot"].into_iter().filter_map(bone);
    let feet = Some(Vec::from_iter(feet)).filter(|own| !own.is_empty());
    let feet = feet.unwrap_or(
        state
            .motion
            .slides
            .iter()
            .map(|own| own.0)
            .take(2)
            .collect(),
    );
    let heights = feet.into_iter().map(|foot| {
        let name = format!("{}, in decimetres", state.document.node_label(foot));
        (
            name,
            samples(state, ruler, |pose| 10.0 * pose.model_position(foot).y),
        )
    });
    [("speed".to_owned(), speeds.collect())]
        .into_iter()
        .chain(heights)
        .collect()
}

fn paint(painter: &Painter, ruler: Ruler, lines: &Lines) {
    let values = lines.iter().flat_map(|own| &own.1);
    let (low, high) = values.fold((f32::MAX, f32::MIN), |(low, high), &own| {
        (low.min(own), high.max(own))
    });
    let plot = painter.clip_rect().shrink2(vec2(6.0, 16.0));
    let mut legend = painter.clip_rect().right_top() + vec2(-6.0, 2.0);
    for ((name, values), color) in lines.iter().zip::<[Color32; 3]>(theme::COMPONENTS).rev() {
        let point = |(step, value): (usize, &f32)| {
            let height = (value - low.midpoint(high)) / (high - low).max(1e-4);
            pos2(
                egui::lerp(ruler.track, step as f32 / (values.len() - 1) as f32),
                plot.center().y - height * plot.height(),
            )
        };
        painter.line(
            values
                .iter()
                .enumerate()
                .map(point)
                .filter(|own| own.is_finite())
                .collect(),
            Stroke::new(1.3, color),
        );
        legend.x = painter
            .text(
                legend,
                Align2::RIGHT_TOP,
                printable(name),
                FontId::proportional(10.0),
                color,
            )
            .left()
            - 8.0;
    }
    write(painter, Align2::LEFT_TOP, &format!("{high:.3}"));
    write(painter, Align2::LEFT_BOTTOM, &format!("{low:.3}"));
}
