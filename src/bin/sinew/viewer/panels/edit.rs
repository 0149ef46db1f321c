//! The edits to the current clip.

use egui::{Button, Checkbox, DragValue, TextEdit, Ui};

use super::{cues, theme};
use crate::viewer::document::Remark;
use crate::viewer::state::{ExportOptions, Saving, State};
use crate::viewer::work::{ClipEdit, TravelEdit};

pub fn show(ui: &mut Ui, state: &mut State) {
    actions(ui, state);
    if let Some(word) = state.orphaned_edits_message() {
        ui.colored_label(theme::KEY, format!("Some {word}."));
        if ui.button("Forget those edits").clicked() {
            state.forget_orphans();
        }
    }
    let Some(clip) = state.clip else {
        ui.weak("No clip is playing, so there is nothing to edit.");
        return;
    };
    let mut edit = state.edit_of(clip);
    ui.add_space(4.0);
    naming(ui, &state.document.original.clip_label(clip), &mut edit);
    theme::section(ui, "Timing");
    timing(ui, state, clip, &mut edit);
    theme::section(ui, "Motion");
    motion(ui, state, &mut edit);
    if edit != state.edit_of(clip) {
        state.set_edit(clip, edit);
    }
    if let Some(obstacle) = state.obstacle(clip) {
        ui.colored_label(theme::ERROR, obstacle);
    } else if let Some(Remark::Warning(text)) = state.document.remarks.get(&clip) {
        ui.colored_label(theme::KEY, text);
    }
    theme::section(ui, "Events and windows");
    cues::list(ui, state, clip);
}

fn actions(ui: &mut Ui, state: &mut State) {
    ui.horizontal(|ui| {
        if ui
            .add_enabled(state.history.can_undo(), Button::new("Undo"))
            .clicked()
        {
            state.undo();
        }
        if ui
            .add_enabled(state.history.can_redo(), Button::new("Redo"))
            .clicked()
        {
            state.redo();
        }
        let edited = state
            .clip
            .filter(|&clip| state.edit_of(clip) != ClipEdit::default());
        let revert = ui.add_enabled(edited.is_some(), Button::new("Revert the clip"));
        if let Some(clip) = edited.filter(|_| revert.clicked()) {
            state.set_edit(clip, ClipEdit::default());
        }
        if ui.button("Export…").clicked() {
            state.ask_to_save(Saving::Export(ExportOptions::default()));
        }
    });
}

fn naming(ui: &mut Ui, own_name: &str, edit: &mut ClipEdit) {
    ui.horizontal(|ui| {
        ui.weak("Name");
        let field = TextEdit::singleline(&mut edit.name)
            .hint_text(own_name)
            .char_limit(200);
        theme::named(ui.add(field.desired_width(170.0)), "New name")
            .on_hover_text("Any name without = in it");
        // `--rename` could not say it.
        edit.name.retain(|letter| letter != '=');
        ui.checkbox(&mut edit.is_dropped, "Leave out")
            .on_hover_text("Do not export this clip");
    });
}

/// Its frames are those of the clip as it came.
fn timing(ui: &mut Ui, state: &mut State, clip: usize, edit: &mut ClipEdit) {
    let range = state.playhead.span(state.duration());
    let frames = &state.motion.original_frames;
    let shown = state.document.shown_edit(clip);
    let length = state.document.original.model.clips()[clip].duration();
    let frame = frames.per_second.recip();
    let now = frames.snap(state.original_time());
    let before = [edit.start, edit.end.unwrap_or(length)];
    let [mut start, mut end] = before;
    ui.horizontal(|ui| {
        ui.weak("Keep frames");
        theme::frame_field(
            ui,
            "First frame",
            &mut start,
            frames,
            [0.0, (end - frame).max(0.0)],
        );
        ui.weak("to");
        theme::frame_field(
            ui,
            "Last frame",
            &mut end,
            frames,
            [(start + frame).min(length), length],
        );
        ui.weak(format!("of {:.0}", frames.at(length)));
    });
    ui.horizontal(|ui| {
        if ui
            .add_enabled(now < end - frame / 2.0, Button::new("Start here"))
            .clicked()
        {
            start = now;
        }
        if ui
            .add_enabled(now > start + frame / 2.0, Button::new("End here"))
            .clicked()
        {
            end = now;
        }
        let range = range.map(|time| frames.snap(shown.original_time(time)));
        if state.playhead.range.is_some()
            && range[0] < range[1]
            && ui.button("Keep the range").clicked()
        {
            [start, end] = range;
            state.playhead.range = None;
        }
    });
    if [start, end] != before {
        // The playhead stays on its pose.
        state.playhead.time = (state.playhead.time - (start - before[0]) / edit.speed).max(0.0);
        edit.start = start;
        edit.end = (end < length).then_some(end);
    }
    ui.horizontal(|ui| {
        ui.weak("Speed");
        let field = DragValue::new(&mut edit.speed)
            .range(0.05..=20.0)
            .speed(0.01)
            .max_decimals(3);
        theme::named(
            ui.add(field.suffix("×").update_while_editing(false)),
            "Clip speed",
        );
        ui.add_space(8.0);
        optional(ui, "Resample", &mut edit.resample, 30.0, |field| {
            field.range(1.0..=240.0).max_decimals(2).suffix(" fps")
        });
    });
    ui.horizontal(|ui| {
        ui.weak("Plays");
        theme::choice(
            ui,
            &mut edit.looping,
            &[
                (None, "As it says"),
                (Some(true), "In a loop"),
                (Some(false), "One time"),
            ],
        );
    });
}

fn motion(ui: &mut Ui, state: &State, edit: &mut ClipEdit) {
    ui.horizontal(|ui| {
        optional(ui, "Close the loop", &mut edit.close_loop, 0.25, |field| {
            field
                .range(0.01..=10.0)
                .speed(0.005)
                .max_decimals(2)
                .prefix("over ")
                .suffix(" s")
        });
    });
    ui.horizontal(|ui| {
        for (is_on, label) in [
            (&mut edit.lock_feet, "Lock the feet"),
            (&mut edit.zero_heading, "Start facing forward"),
        ] {
            ui.add_enabled(
                *is_on || state.document.humanoid().is_some(),
                Checkbox::new(is_on, label),
            )
            .on_disabled_hover_text("The rig is not a humanoid");
        }
    });
    ui.horizontal(|ui| {
        ui.weak("Travel");
        theme::choice(
            ui,
            &mut edit.travel_edit,
            &[
                (TravelEdit::AsMade, "Keep"),
                (TravelEdit::InPlace, "Remove"),
                (TravelEdit::OnRoot, "Move to the root"),
            ],
        );
    });
}

/// A switch, and while it is on, its number.
fn optional(
    ui: &mut Ui,
    label: &str,
    value: &mut Option<f32>,
    first: f32,
    style: fn(DragValue<'_>) -> DragValue<'_>,
) {
    let mut is_on = value.is_some();
    if ui.checkbox(&mut is_on, label).changed() {
        *value = is_on.then_some(first);
    }
    if let Some(number) = value {
        ui.add(style(
            DragValue::new(number)
                .clamp_existing_to_range(false)
                .update_while_editing(false),
        ));
    }
}
