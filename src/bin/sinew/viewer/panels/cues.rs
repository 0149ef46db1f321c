//! A clip's events and windows: a lane of the timeline to place them in, and a list to name them in.

use egui::{Align2, Color32, FontId, Rect, Sense, Stroke, TextEdit, Ui, pos2, vec2};
use sinew::import::printable;

use super::ruler::Ruler;
use super::theme;
use crate::sources::Cue;
use crate::viewer::state::State;

const ROW: f32 = 18.0;
/// How near the pointer must be to an event or a window's end, in points.
const REACH: f32 = 6.0;
const WINDOW: Color32 = Color32::from_rgb(125, 205, 115);

/// What a drag holds. Times are the edited clip's.
#[derive(Clone, Copy)]
enum Grip {
    /// A whole cue, this long after its start.
    Whole(usize, f32),
    /// One end of a window, whose other end stays here.
    End(usize, f32),
    /// The start of a window that has no length yet.
    Nothing(f32),
}

#[derive(Default)]
pub struct Lane {
    grip: Option<Grip>,
}

/// A cue where it is drawn.
struct Mark {
    index: usize,
    cue: Cue,
    span: [f32; 2],
    rect: Rect,
}

impl Lane {
    /// It shows if the clip has cues, and can be changed if `is_editable`.
    pub fn show(&mut self, ui: &mut Ui, state: &mut State, ruler: Ruler, is_editable: bool) {
        let Some(clip) = state.clip.filter(|_| state.duration() > 0.0) else {
            return;
        };
        let corner = ui.cursor().min;
        let marks = lay_out(state, clip, ruler, corner.y);
        if marks.is_empty() && !is_editable {
            return;
        }
        let height = marks
            .iter()
            .map(|mark| mark.rect.bottom() - corner.y + 2.0)
            .fold(ROW + 2.0, f32::max);
        let sense = if is_editable {
            Sense::CLICK | Sense::DRAG
        } else {
            Sense::hover()
        };
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), sense);
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Canvas, is_editable, "Events lane")
        });
        paint(&ui.painter_at(rect), rect, &marks, state.cue);

        let Some(pointer) = response.interact_pointer_pos() else {
            return;
        };
        let length = state.model.clips()[clip].duration();
        let frames = state.motion.frames.clone();
        let time_at = |x: f32| frames.snap(ruler.time(x)).min(length);
        let pressed = ui
            .input(|input| input.pointer.press_origin())
            .unwrap_or(pointer);
        // Events come last, and so lie over windows.
        let under = marks
            .iter()
            .rfind(|mark| mark.rect.expand2(vec2(REACH, 1.0)).contains(pressed));
        if response.clicked() || response.drag_started() {
            state.cue = under.map(|mark| mark.index);
        }
        if response.double_clicked() && under.is_none() {
            state.add_cue(clip, time_at(pointer.x), None);
            state.playhead.hold(time_at(pointer.x));
        } else if let Some(mark) = under.filter(|_| response.clicked()) {
            state.playhead.hold(mark.span[0]);
        }
        if response.drag_started() {
            self.grip = Some(match under {
                Some(mark) if mark.cue.end.is_none() => Grip::Whole(mark.index, 0.0),
                Some(mark) if pressed.x > mark.rect.right() - REACH => {
                    Grip::End(mark.index, mark.span[0])
                }
                Some(mark) if pressed.x < mark.rect.left() + REACH => {
                    Grip::End(mark.index, mark.span[1])
                }
                Some(mark) => Grip::Whole(mark.index, time_at(pressed.x) - mark.span[0]),
                None => Grip::Nothing(time_at(pressed.x)),
            });
        }
        if response.dragged() || response.drag_stopped() {
            self.drag_to(state, clip, time_at(pointer.x));
        }
    }

    /// The character takes the pose under the pointer.
    fn drag_to(&mut self, state: &mut State, clip: usize, time: f32) {
        let edit = state.document.shown_edit(clip);
        let mut cues = state.cues(clip);
        state.playhead.hold(time);
        match self.grip {
            Some(Grip::Nothing(anchor)) if anchor != time => {
                self.grip = Some(Grip::End(cues.len(), anchor));
                return state.add_cue(clip, anchor.min(time), Some(anchor.max(time)));
            }
            Some(Grip::End(index, anchor)) if anchor != time && index < cues.len() => {
                cues[index].start = edit.original_time(anchor.min(time));
                cues[index].end = Some(edit.original_time(anchor.max(time)));
            }
            Some(Grip::Whole(index, lead)) if index < cues.len() => {
                let cue = &mut cues[index];
                let length = cue.end.map_or(0.0, |end| end - cue.start);
                let latest = state.model.clips()[clip].duration() - length / edit.speed;
                let start =
                    edit.original_time(state.motion.frames.snap(time - lead).min(latest).max(0.0));
                (cue.start, cue.end) = (start, cue.end.map(|_| start + length));
            }
            _ => return,
        }
        state.set_cues(clip, cues);
    }
}

/// Events share the top row. Windows go in the rows under them, where they have room.
fn lay_out(state: &State, clip: usize, ruler: Ruler, top: f32) -> Vec<Mark> {
    const MOST_ROWS: u8 = 4;
    let edit = state.document.shown_edit(clip);
    let original = &state.document.original.model.clips()[clip];
    let mut marks: Vec<Mark> = Vec::new();
    for (index, cue) in state.cues(clip).into_iter().enumerate() {
        let Some(span) = edit.place(&cue, original) else {
            continue;
        };
        let [left, right] = span.map(|time| ruler.x(time));
        let in_row = |row: u8| {
            Rect::from_min_size(
                pos2(left, top + 2.0 + ROW * f32::from(row)),
                vec2(right - left, ROW - 2.0),
            )
        };
        let is_free = |rect: &Rect| {
            marks
                .iter()
                .all(|mark| !mark.rect.intersects(rect.shrink(0.5)))
        };
        let rect = cue.end.map_or(in_row(0), |_| {
            (1..MOST_ROWS)
                .map(in_row)
                .find(is_free)
                .unwrap_or(in_row(MOST_ROWS))
        });
        marks.push(Mark {
            index,
            cue,
            span,
            rect,
        });
    }
    marks.sort_by_key(|mark| mark.cue.end.is_none());
    marks
}

fn paint(painter: &egui::Painter, rect: Rect, marks: &[Mark], selected: Option<usize>) {
    let font = FontId::proportional(11.0);
    painter.rect_filled(rect, 3.0, theme::WELL);
    if marks.is_empty() {
        let hint = "Double-click here for an event, or drag for a window";
        painter.text(
            rect.center(),
            Align2::CENTER_CENTER,
            hint,
            font.clone(),
            theme::FAINT,
        );
    }
    for Mark {
        index,
        cue,
        rect: own,
        ..
    } in marks
    {
        let kind_color = if cue.end.is_some() {
            WINDOW
        } else {
            theme::KEY
        };
        let color = if Some(*index) == selected {
            Color32::WHITE
        } else {
            kind_color
        };
        if cue.end.is_some() {
            painter.rect(
                *own,
                3.0,
                WINDOW.gamma_multiply(0.25),
                Stroke::new(1.0, color),
                egui::StrokeKind::Inside,
            );
        } else {
            painter.vline(own.left(), own.y_range(), Stroke::new(3.0, color));
        }
        let text = painter.layout_no_wrap(printable(cue.label()), font.clone(), color);
        let fits = own.left() + 6.0 + text.size().x < rect.right();
        let left = if fits {
            own.left() + 6.0
        } else {
            own.left() - 6.0 - text.size().x
        };
        painter.galley(
            pos2(left, own.center().y - text.size().y / 2.0),
            text,
            color,
        );
    }
}

pub fn list(ui: &mut Ui, state: &mut State, clip: usize) {
    let edit = state.document.shown_edit(clip);
    let before = state.cues(clip);
    let length = state.model.clips()[clip].duration();
    let mut cues = before.clone();
    let mut removed = None;
    let frame = state.motion.frames.per_second.recip();
    for (index, cue) in cues.iter_mut().enumerate() {
        ui.horizontal(|ui| {
            let kind = cue.kind();
            let frames = &state.motion.frames;
            let color = (state.cue == Some(index)).then_some(theme::LIVE);
            let field = TextEdit::singleline(&mut cue.name)
                .hint_text(kind)
                .char_limit(64)
                .desired_width(150.0);
            let field = ui.add(field.background_color(color.unwrap_or(theme::WELL)));
            let is_new = state.wants_cue_name && state.cue == Some(index);
            if is_new && !ui.input(|input| input.pointer.any_down() || input.pointer.any_released())
            {
                field.request_focus();
                state.wants_cue_name = false;
            } else if is_new {
                ui.ctx().request_repaint();
            }
            if theme::named(field, &format!("Name of {kind} {}", index + 1)).gained_focus() {
                state.cue = Some(index);
            }
            match edit.place(cue, &state.document.original.model.clips()[clip]) {
                Some([mut start, mut end]) => {
                    let latest = if cue.end.is_some() {
                        (end - frame).max(0.0)
                    } else {
                        length
                    };
                    if theme::frame_field(ui, "Frame", &mut start, frames, [0.0, latest]) {
                        cue.start = edit.original_time(start);
                    }
                    if cue.end.is_some()
                        && theme::frame_field(
                            ui,
                            "End frame",
                            &mut end,
                            frames,
                            [(start + frame).min(length), length],
                        )
                    {
                        cue.end = Some(edit.original_time(end));
                    }
                }
                None => _ = ui.weak("trimmed off"),
            }
            if theme::named(
                ui.small_button("×"),
                &format!("Remove {kind} {}", index + 1),
            )
            .on_hover_text("Remove")
            .clicked()
            {
                removed = Some(index);
            }
        });
    }
    if removed.is_some() {
        state.cue = removed;
        state.remove_selected_cue();
    } else if cues != before {
        state.set_cues(clip, cues);
    }
    ui.horizontal(|ui| {
        let now = state.motion.frames.snap(state.playhead.time).min(length);
        if ui
            .button("Add an event")
            .on_hover_text("At the playhead")
            .clicked()
        {
            state.add_cue(clip, now, None);
        }
        if length > 0.0
            && ui
                .button("Add a window")
                .on_hover_text("Over the range, or from the playhead")
                .clicked()
        {
            let start = now.min(length - frame).max(0.0);
            let range = state
                .playhead
                .range
                .map(|_| state.playhead.span(length))
                .filter(|[start, end]| start < end);
            let [start, end] = range.unwrap_or([start, (start + 6.0 * frame).min(length)]);
            state.add_cue(clip, start, Some(end));
        }
    });
}
