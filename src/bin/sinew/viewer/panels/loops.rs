//! The loops that a long take has, and its stretches at one pace.

use std::ops::Range;
use std::time::Duration;

use egui::Ui;
use sinew::import::printable;
use sinew::locomotion::{Cuts, Loop, propose_cuts};

use super::{menu, theme};
use crate::sources::{ClipEdit, ClipKey, pace_name};
use crate::viewer::job::Job;
use crate::viewer::state::State;

#[derive(Default)]
pub struct Loops {
    /// The take, and the revision of the model that it was searched in.
    take: Option<(ClipKey, u64)>,
    job: Option<Job<Cuts>>,
    cuts: Option<Result<Cuts, String>>,
}

impl Loops {
    /// What was found in the clip that plays.
    pub fn cuts(&self, state: &State) -> Option<&Cuts> {
        let is_shown = self.take.as_ref()?.0 == *state.document.key(state.clip?);
        self.cuts.as_ref()?.as_ref().ok().filter(|_| is_shown)
    }

    pub fn show(&mut self, ui: &mut Ui, state: &mut State) {
        let take = state
            .clip
            .map(|clip| (state.document.key(clip).original(), state.model_revision));
        if let Some(take) = take.filter(|own| self.take.as_ref() != Some(own)) {
            self.search(state, take);
        }
        let Some(take) = self
            .take
            .as_ref()
            .and_then(|own| state.document.find(&own.0))
        else {
            ui.weak("Play a long take, and its best loops are listed here.");
            return;
        };
        if let Some(job) = &self.job {
            menu::progress(ui, &job.status(), 200.0);
            self.cuts = (job.finish(Duration::ZERO))
                .map(|own| own.map_err(|error| printable(format!("{error:#}"))));
            self.job.take_if(|_| self.cuts.is_some());
        }
        match &self.cuts {
            Some(Ok(cuts)) => list(ui, state, take, cuts),
            Some(Err(why)) => _ = ui.colored_label(theme::ERROR, why),
            None => {}
        }
    }

    fn search(&mut self, state: &State, take: (ClipKey, u64)) {
        let clip = state
            .document
            .find(&take.0)
            .map(|own| state.document.files.model.clips()[own].clone());
        let anatomy = state.document.rigs[0]
            .anatomy()
            .cloned()
            .map_err(String::clone);
        self.job = clip.map(|clip| {
            Job::start(
                "Finding loops".to_owned(),
                state.files.context(),
                move |_| {
                    let anatomy = anatomy.map_err(|why| {
                        anyhow::anyhow!("Loops are found only for what stands on legs: {why}")
                    })?;
                    Ok(propose_cuts(anatomy, &clip)?)
                },
            )
        });
        (self.take, self.cuts) = (Some(take), None);
    }
}

fn add(state: &mut State, take: usize, found: &Loop) -> String {
    let edit = ClipEdit::of_loop(found, state.document.humanoid().is_some());
    state.add_copy(take, pace_name(found.pace), edit)
}

/// Plays these seconds of the take as it came, over and over.
fn preview(state: &mut State, take: usize, seconds: &Range<f32>) {
    if state.clip != Some(take) {
        state.play_clip(Some(take));
    }
    let edit = state.document.shown_edit(take);
    let [start, end] = [seconds.start, seconds.end].map(|time| edit.edited_time(time).max(0.0));
    (
        state.playhead.range,
        state.playhead.time,
        state.playhead.playing,
    ) = (Some([start, end]), start, true);
    state.playhead.view = Some([start - 3.0, end + 3.0]);
}

fn list(ui: &mut Ui, state: &mut State, take: usize, cuts: &Cuts) {
    ui.strong(state.document.original.clip_label(take));
    if cuts.loops.is_empty() {
        ui.weak("It has no stride, and does not stand for a second.");
    } else if ui
        .button("Cut the best of each, and leave the take out")
        .clicked()
    {
        state.set_edit(
            take,
            ClipEdit {
                is_dropped: true,
                ..state.edit_of(take)
            },
        );
        let best = cuts.loops.chunk_by(|a, b| a.pace == b.pace);
        let names = Vec::from_iter(best.map(|own| add(state, take, &own[0])));
        state.notify(&format!("Added the clips {}", names.join(", ")), false);
    }
    for loops in cuts.loops.chunk_by(|a, b| a.pace == b.pace) {
        let pace = pace_name(loops[0].pace);
        theme::section(ui, &format!("{pace} loops"));
        for (rank, found) in (1..).zip(loops) {
            let detail = format!(
                "seam {:.0}°, turn {:.0}°, {:.1} m/s",
                found.seam.to_degrees(),
                found.turn.to_degrees().abs(),
                found.speed
            );
            if line(
                ui,
                state,
                take,
                (&format!("{pace} loop {rank}"), &detail),
                &found.seconds,
            ) {
                add(state, take, found);
            }
        }
    }
    egui::CollapsingHeader::new(format!("Stretches at one pace ({})", cuts.stretches.len())).show(
        ui,
        |ui| {
            for (number, own) in (1..).zip(&cuts.stretches) {
                if line(
                    ui,
                    state,
                    take,
                    (&format!("stretch {number}"), pace_name(own.pace)),
                    &own.seconds,
                ) {
                    let edit = ClipEdit {
                        start: own.seconds.start,
                        end: Some(own.seconds.end),
                        ..ClipEdit::default()
                    };
                    state.add_copy(take, pace_name(own.pace), edit);
                }
            }
        },
    );
}

/// Gives whether it is to be added as a clip.
fn line(
    ui: &mut Ui,
    state: &mut State,
    take: usize,
    (name, detail): (&str, &str),
    seconds: &Range<f32>,
) -> bool {
    let added = ui.horizontal(|ui| {
        let is_added = theme::named(ui.small_button("Add"), &format!("Add {name}")).clicked();
        let is_shown =
            state.clip == Some(take) && state.playhead.range == Some([seconds.start, seconds.end]);
        let row = theme::row(
            ui,
            is_shown,
            &format!("{:.1}–{:.1} s", seconds.start, seconds.end),
            detail,
        );
        if theme::named(row, &format!("Play {name}")).clicked() {
            preview(state, take, seconds);
        }
        is_added
    });
    added.inner
}
