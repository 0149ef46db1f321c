//! What a clip says of itself beside its keys: events, windows, curves, its frame rate, and whether it loops.

use std::ops::Range;

use super::curve::Curve;
use crate::error::{Error, require};

/// The most events, the most windows and the most curves of one clip.
const MOST_CUES: usize = 256;
/// As many as a state can keep open.
const MOST_WINDOW_NAMES: usize = 32;
const LONGEST_NAME: usize = 256;

#[derive(Clone, Debug, Default)]
pub(super) struct Cues {
    pub events: Vec<(f32, String)>,
    pub windows: Vec<(Range<f32>, String)>,
    /// In order of name.
    pub curves: Vec<(String, Curve)>,
    pub loops: Option<bool>,
    pub frame_rate: Option<f32>,
    pub lineage: Option<Lineage>,
}

/// Which of a file's animations a clip was read from. It lasts through every edit.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lineage {
    /// No other animation of any file that was loaded has it.
    pub id: usize,
    /// Where the whole of that animation lies in the clip's seconds.
    pub span: Range<f32>,
}

impl Cues {
    pub fn add_event(&mut self, time: f32, name: &str, duration: f32) -> Result<(), Error> {
        check(time..time, name, duration, self.events.len())?;
        let place = self.events.partition_point(|&(own, _)| own <= time);
        self.events.insert(place, (time, name.to_owned()));
        Ok(())
    }

    pub fn add_window(
        &mut self,
        seconds: Range<f32>,
        name: &str,
        duration: f32,
    ) -> Result<(), Error> {
        check(seconds.clone(), name, duration, self.windows.len())?;
        require!(
            !seconds.is_empty(),
            format!("{name:?}"),
            "the window is empty"
        );
        let mut names = Vec::from_iter(
            self.windows
                .iter()
                .map(|(_, own)| own.as_str())
                .chain([name]),
        );
        names.sort_unstable();
        names.dedup();
        require!(
            names.len() <= MOST_WINDOW_NAMES,
            format!("{name:?}"),
            "a clip's windows may have {MOST_WINDOW_NAMES} names"
        );
        self.windows.push((seconds, name.to_owned()));
        Ok(())
    }

    /// In place of any of this name.
    pub fn set_curve(
        &mut self,
        name: &str,
        keys: Vec<(f32, f32)>,
        duration: f32,
    ) -> Result<(), Error> {
        self.curves.retain(|(own, _)| own != name);
        if !keys.is_empty() {
            check(0.0..0.0, name, duration, self.curves.len())?;
            let place = self.curves.partition_point(|(own, _)| own.as_str() < name);
            self.curves
                .insert(place, (name.to_owned(), Curve::new(name, keys, duration)?));
        }
        Ok(())
    }

    /// At their new times, as far as those lie in a clip of this length.
    pub fn moved(&self, new_time: impl Fn(f32) -> f32, duration: f32) -> Self {
        let is_inside = |time: f32| (0.0..=duration * (1.0 + 1e-6)).contains(&time);
        let events = self
            .events
            .iter()
            .map(|(time, name)| (new_time(*time), name.clone()));
        let windows = self.windows.iter().map(|(seconds, name)| {
            (
                new_time(seconds.start).max(0.0)..new_time(seconds.end).min(duration),
                name.clone(),
            )
        });
        Self {
            events: events
                .filter(|&(time, _)| is_inside(time))
                .map(|(time, name)| (time.min(duration), name))
                .collect(),
            windows: windows.filter(|(seconds, _)| !seconds.is_empty()).collect(),
            curves: (self.curves.iter())
                .map(|(name, curve)| (name.clone(), curve.moved(&new_time, duration)))
                .collect(),
            loops: self.loops,
            frame_rate: self.frame_rate,
            lineage: self.lineage.as_ref().map(|Lineage { id, span }| Lineage {
                id: *id,
                span: new_time(span.start)..new_time(span.end),
            }),
        }
    }
}

fn check(seconds: Range<f32>, name: &str, duration: f32, so_far: usize) -> Result<(), Error> {
    require!(
        (1..=LONGEST_NAME).contains(&name.len()),
        "the name",
        "it must have 1 to {LONGEST_NAME} bytes"
    );
    let is_inside = 0.0 <= seconds.start && seconds.end <= duration;
    require!(
        is_inside,
        format!("{name:?}"),
        "it is not within the clip's {duration} seconds"
    );
    require!(
        so_far < MOST_CUES,
        format!("{name:?}"),
        "a clip may have {MOST_CUES} events, and as many windows and curves"
    );
    Ok(())
}
