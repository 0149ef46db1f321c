//! The edits to the current clip.

use egui::{Button, Checkbox, DragValue, Ui};

use super::fields::{self, optional};
use super::{cues, theme};
use crate::sources::{ClipEdit, JITTER_SECONDS, SEAM_SECONDS, TravelEdit};
use crate::viewer::revision::Remark;
use crate::viewer::saving::{ExportOptions, Saving};
use crate::viewer::state::State;

/// Gives whether the Loops tab is asked for.
pub fn show(ui: &mut Ui, state: &mut State) -> bool {
    actions(ui, state);
    if let Some(word) = state.orphaned_edits_message() {
        ui.colored_label(theme::KEY, format!("Some {word}."));
        if ui.button("Forget those edits").clicked() {
            state.forget_orphans();
        }
    }
    let Some(clip) = state.clip else {
        ui.weak("No clip is playing, so there is nothing to edit.");
        return false;
    };
    let mut edit = state.edit_of(clip);
    ui.add_space(4.0);
    naming(
        ui,
        &state.document.original.clip_label(clip),
        state.document.key(clip).copy > 0,
        &mut edit,
    );
    theme::section(ui, "Timing");
    timing(ui, state, clip, &mut edit);
    theme::section(ui, "Motion");
    motion(ui, state, &mut edit);
    if edit != state.edit_of(clip) {
        state.set_edit(clip, edit);
    }
    if let Some(obstacle) = state.obstacle(clip) {
        ui.colored_label(theme::ERROR, obstacle);
    } else if let Some(Remark::Warning(text)) = state.document.revision.remarks.get(&clip) {
        ui.colored_label(theme::KEY, text);
    }
    theme::section(ui, "More clips from this one");
    let wants_loops = ui.horizontal(|ui| cutting(ui, state, clip)).inner;
    if state.clip == Some(clip) {
        theme::section(ui, "Events and windows");
        cues::list(ui, state, clip);
    }
    wants_loops
}

fn cutting(ui: &mut Ui, state: &mut State, clip: usize) -> bool {
    let (name, frame) = (
        state.document.names[clip].clone(),
        state.motion.frames.per_second.recip(),
    );
    let is_within = (0.5 * frame..state.duration() - 0.5 * frame).contains(&state.playhead.time);
    if ui.button("Duplicate").clicked() {
        state.add_copy(clip, &name, state.edit_of(clip));
    }
    let split = ui.add_enabled(is_within, Button::new("Split here"));
    if split.on_hover_text("At the playhead").clicked() {
        state.split_clip(clip);
    }
    ui.button("Find loops")
        .on_hover_text("The best idles, walks and runs of a long take")
        .clicked()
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
        let is_copy = edited.is_some_and(|clip| state.document.key(clip).copy > 0);
        let revert = ui.add_enabled(
            edited.is_some(),
            Button::new(if is_copy {
                "Remove the clip"
            } else {
                "Revert the clip"
            }),
        );
        if let Some(clip) = edited.filter(|_| revert.clicked()) {
            state.set_edit(clip, ClipEdit::default());
        }
        if ui.button("Export…").clicked() {
            state.ask_to_save(Saving::Export(ExportOptions::default()));
        }
    });
}

fn naming(ui: &mut Ui, own_name: &str, is_copy: bool, edit: &mut ClipEdit) {
    ui.horizontal(|ui| {
        ui.weak("Name");
        // `--rename` could not say one with = in it.
        let typed = fields::text(ui, "New name", &edit.name, own_name, 170.0)
            .map(|name| name.replace('=', ""));
        typed
            .filter(|name| !(is_copy && name.is_empty()))
            .into_iter()
            .for_each(|name| edit.name = name);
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
        optional(
            ui,
            "Close the loop",
            &mut edit.close_loop,
            SEAM_SECONDS,
            |field| {
                field
                    .range(0.01..=10.0)
                    .speed(0.005)
                    .max_decimals(2)
                    .prefix("over ")
                    .suffix(" s")
            },
        );
    });
    ui.horizontal(|ui| {
        let has_legs = edit.straighten || state.document.rigs[0].anatomy().is_ok();
        ui.add_enabled(has_legs, Checkbox::new(&mut edit.straighten, "Straighten"))
            .on_hover_text("Take out the curve that it was cut from");
        optional(ui, "Smooth", &mut edit.smooth, JITTER_SECONDS, |field| {
            field
                .range(0.01..=2.0)
                .speed(0.002)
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
