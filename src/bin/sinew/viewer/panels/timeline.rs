//! The transport controls and the scrubber.

use egui::{Align2, Color32, DragValue, FontId, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};

use sinew::locomotion::Cuts;

use super::curves::Curves;
use super::ruler::Ruler;
use super::theme;
use crate::viewer::playhead::Looping;
use crate::viewer::state::{Base, State};

/// A symbol's convex pieces, pointing right, about its middle.
type Icon = &'static [&'static [[f32; 2]]];

const PLAY: Icon = &[&[[-4.0, -6.0], [6.0, 0.0], [-4.0, 6.0]]];
const PAUSE: Icon = &[
    &[[-4.0, -5.0], [-1.0, -5.0], [-1.0, 5.0], [-4.0, 5.0]],
    &[[1.0, -5.0], [4.0, -5.0], [4.0, 5.0], [1.0, 5.0]],
];
const FRAME: Icon = &[
    &[[-4.0, -4.0], [2.0, 0.0], [-4.0, 4.0]],
    &[[2.0, -4.0], [4.0, -4.0], [4.0, 4.0], [2.0, 4.0]],
];
const KEY: Icon = &[
    &[[-7.0, -4.0], [-1.0, 0.0], [-7.0, 4.0]],
    &[[0.0, 0.0], [4.0, -4.0], [8.0, 0.0], [4.0, 4.0]],
];

/// `lane` goes above the scrubber, on which `cuts` are marked. Its height does not depend on what is selected.
pub fn show(
    ui: &mut Ui,
    state: &mut State,
    curves: &mut Curves,
    cuts: Option<&Cuts>,
    lane: impl FnOnce(&mut Ui, &mut State, Ruler),
) {
    let keys = state.motion.keys_of(state.joint);
    ui.add_enabled_ui(state.base == Base::Animated, |ui| {
        ui.horizontal_wrapped(|ui| {
            transport(ui, state, &keys);
            ui.separator();
            playback(ui, state);
            ui.separator();
            curves.chooser(ui, state);
        });
        let ruler = Ruler::new(ui, state);
        lane(ui, state, ruler);
        scrubber(ui, state, ruler, &keys, cuts);
        curves.show(ui, state, ruler);
    });
}

/// `direction` is -1 to mirror the icon.
fn icon_button(ui: &mut Ui, label: &str, icon: Icon, direction: f32) -> bool {
    let button = ui.add(egui::Button::new("").min_size(vec2(28.0, 22.0)));
    let button = theme::named(button.on_hover_text(label), label);
    let color = ui.style().interact(&button).text_color();
    for piece in icon {
        let mut points: Vec<_> = piece
            .iter()
            .map(|&[x, y]| button.rect.center() + vec2(x * direction, y))
            .collect();
        if direction < 0.0 {
            points.reverse();
        }
        ui.painter()
            .add(Shape::convex_polygon(points, color, Stroke::NONE));
    }
    button.clicked()
}

fn transport(ui: &mut Ui, state: &mut State, keys: &[f32]) {
    if icon_button(ui, "Previous key", KEY, -1.0) {
        state.playhead.step_key(keys, false);
    }
    play_and_step(ui, state);
    if icon_button(ui, "Next key", KEY, 1.0) {
        state.playhead.step_key(keys, true);
    }
    let duration = state.duration();
    let playhead = &state.playhead;
    let frames = &state.motion.frames;
    let digits = frames.at(duration).to_string().len();
    ui.monospace(format!(
        "{:5.2} / {duration:.2} s  frame {:<digits$.0}",
        playhead.time,
        frames.at(playhead.time)
    ));
    let (mark, why) = if frames.is_assumed {
        (
            "?",
            "The clip's keys lie on no rate's frames, so this one is assumed",
        )
    } else {
        ("", "The rate that the clip's keys lie on")
    };
    ui.weak(frames.label() + mark).on_hover_text(why);
}

pub fn play_and_step(ui: &mut Ui, state: &mut State) {
    if icon_button(ui, "Previous frame", FRAME, -1.0) {
        state.step_frame(false);
    }
    let (label, icon) = if state.playhead.playing {
        ("Pause", PAUSE)
    } else {
        ("Play", PLAY)
    };
    if icon_button(ui, label, icon, 1.0) {
        state.playhead.toggle(state.duration());
    }
    if icon_button(ui, "Next frame", FRAME, 1.0) {
        state.step_frame(true);
    }
}

pub fn speed(ui: &mut Ui, speed: &mut f32) {
    let label = ui.weak("Speed");
    let field = DragValue::new(speed).range(0.05..=4.0).speed(0.01);
    ui.add(field.fixed_decimals(2).suffix("×"))
        .labelled_by(label.id);
}

fn playback(ui: &mut Ui, state: &mut State) {
    let duration = state.duration();
    let playhead = &mut state.playhead;
    speed(ui, &mut playhead.speed);
    ui.toggle_value(&mut playhead.reverse, "Reverse");
    ui.separator();
    theme::choice(
        ui,
        &mut playhead.looping,
        &[
            (Looping::Loop, "Loop"),
            (Looping::Once, "Once"),
            (Looping::Bounce, "Bounce"),
        ],
    );
    ui.separator();
    let mut limited = playhead.range.is_some();
    let toggle = ui.toggle_value(&mut limited, "Range");
    if toggle.changed() {
        playhead.range = limited.then_some([0.25 * duration, 0.75 * duration]);
    }
    for end in playhead.range.iter_mut().flatten() {
        ui.add(
            DragValue::new(end)
                .range(0.0..=duration)
                .speed(0.005)
                .fixed_decimals(2)
                .suffix(" s"),
        )
        .labelled_by(toggle.id);
    }
}

fn scrubber(ui: &mut Ui, state: &mut State, ruler: Ruler, keys: &[f32], cuts: Option<&Cuts>) {
    let duration = state.duration();
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), 34.0), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| {
        egui::WidgetInfo::slider(ui.is_enabled(), state.playhead.time.into(), "Timeline")
    });
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 3.0, theme::WELL);
    let Ruler { track, seconds } = ruler;
    if duration <= 0.0 || track.span() <= 0.0 {
        return;
    }
    if let Some(pointer) = response.interact_pointer_pos() {
        let time = ruler.time(pointer.x);
        let is_free = ui.input(|input| input.modifiers.shift) || time == duration;
        state.playhead.hold(if is_free {
            time
        } else {
            state.motion.frames.snap(time).min(duration)
        });
    }
    let x = |time: f32| ruler.x(time);
    let shade = |[start, end]: [f32; 2], color: Color32| {
        painter.rect_filled(
            Rect::from_x_y_ranges(x(start)..=x(end), rect.y_range()),
            0.0,
            color.gamma_multiply(0.16),
        )
    };
    if state.playhead.range.is_some() {
        shade(state.playhead.span(duration), theme::ACCENT);
    }
    if let Some(span) = state
        .current_clip()
        .and_then(|clip| state.mix.transition(clip))
    {
        shade(span, theme::COMPONENTS[1]);
    }

    let edit = state
        .clip
        .map(|clip| state.document.shown_edit(clip))
        .unwrap_or_default();
    for stretch in cuts.iter().flat_map(|own| &own.stretches) {
        let [start, end] =
            [stretch.seconds.start, stretch.seconds.end].map(|time| x(edit.edited_time(time)));
        let color = [theme::FAINT, theme::COMPONENTS[1], theme::KEY][stretch.pace as usize];
        painter.hline(
            start..=end - 1.0,
            rect.bottom() - 2.0,
            Stroke::new(3.0, color),
        );
    }
    if seconds.span() < duration {
        let shown = [seconds.min, seconds.max].map(|time| egui::lerp(track, time / duration));
        painter.hline(
            shown[0]..=shown[1].max(shown[0] + 4.0),
            rect.top() + 1.0,
            Stroke::new(2.0, theme::FAINT),
        );
    }

    let least = seconds.span() * 70.0 / track.span();
    let power = 10_f32.powf(least.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .map(|factor| factor * power)
        .into_iter()
        .find(|step| *step >= least)
        .unwrap_or(10.0 * power);
    let decimals = (-step.log10().floor()).clamp(0.0, 6.0) as usize;
    for time in (0..200_u8)
        .map(|tick| (f32::from(tick) + (seconds.min / step).floor()) * step)
        .take_while(|time| *time <= seconds.max)
    {
        painter.vline(
            x(time),
            rect.top()..=rect.top() + 14.0,
            Stroke::new(1.0, Color32::from_gray(70)),
        );
        painter.text(
            pos2(x(time) + 4.0, rect.top() + 2.0),
            Align2::LEFT_TOP,
            format!("{time:.decimals$}"),
            FontId::proportional(10.0),
            theme::FAINT,
        );
    }

    let color = if state.joint.is_some() {
        theme::KEY
    } else {
        theme::FAINT
    };
    let mut marks: Vec<f32> = keys
        .iter()
        .map(|&key| x(key))
        .filter(|&mark| rect.x_range().contains(mark))
        .collect();
    marks.dedup_by(|next, last| *next - *last < 5.0);
    for mark in marks {
        let corners = [
            vec2(0.0, -3.5),
            vec2(3.0, 0.0),
            vec2(0.0, 3.5),
            vec2(-3.0, 0.0),
        ];
        painter.add(Shape::convex_polygon(
            corners
                .map(|corner| pos2(mark, rect.bottom() - 9.0) + corner)
                .to_vec(),
            color,
            Stroke::NONE,
        ));
    }
    painter.vline(
        x(state.playhead.time),
        rect.y_range(),
        Stroke::new(2.0, theme::ACCENT),
    );
    findings(&painter, response, state, x);
}

/// A red mark for each, which says what it is under the pointer.
fn findings(
    painter: &egui::Painter,
    scrubber: egui::Response,
    state: &State,
    x: impl Fn(f32) -> f32,
) {
    let mut messages = Vec::new();
    for finding in state
        .document
        .findings
        .iter()
        .filter(|finding| finding.clip() == state.clip)
    {
        let tip = pos2(x(finding.time().unwrap_or(0.0)), scrubber.rect.top() + 12.0);
        let corners = vec![tip + vec2(-6.0, -11.0), tip + vec2(6.0, -11.0), tip];
        painter.add(Shape::convex_polygon(corners, theme::ERROR, Stroke::NONE));
        if scrubber
            .hover_pos()
            .is_some_and(|pointer| (pointer.x - tip.x).abs() < 8.0)
        {
            messages.push(format!("{}: {finding}", finding.kind()));
        }
    }
    if !messages.is_empty() {
        scrubber.on_hover_text_at_pointer(messages.join("\n"));
    }
}
