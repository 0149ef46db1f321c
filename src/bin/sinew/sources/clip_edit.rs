//! The edits to one clip, and the flags of `sinew convert` that make them.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use sinew::Clip;
use sinew::glam::FloatExt;
use sinew::locomotion::{Loop, Pace};

use crate::inputs::subject::Subject;

/// In seconds, what a loop is closed over and what jitter is smoothed over, unless the user says.
pub const SEAM_SECONDS: f32 = 0.25;
pub const JITTER_SECONDS: f32 = 0.1;

/// Only of clips that are edited, and of copies.
pub type ClipEdits = BTreeMap<ClipKey, ClipEdit>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClipKey {
    /// 0 for the clip itself. Copies count from 1, among those of all clips.
    pub copy: usize,
    /// The file that it was added from.
    pub file: Option<PathBuf>,
    pub name: String,
    /// How many clips before it have the same file and name.
    pub namesakes: usize,
}

impl ClipKey {
    /// One for each of a character's clips.
    pub fn all_of(character: &Subject) -> Vec<Self> {
        let mut seen = HashMap::new();
        let key = |(index, clip): (usize, &Clip)| {
            let (file, name) = (
                character.origin(index).map(|(path, _)| path.to_owned()),
                clip.name().to_owned(),
            );
            let count = seen.entry((file.clone(), name.clone())).or_insert(0);
            *count += 1;
            Self {
                copy: 0,
                namesakes: *count - 1,
                file,
                name,
            }
        };
        character
            .model
            .clips()
            .iter()
            .enumerate()
            .map(key)
            .collect()
    }

    /// That of the clip that it is, or is a copy of.
    pub fn original(&self) -> Self {
        Self {
            copy: 0,
            ..self.clone()
        }
    }
}

pub fn pace_name(pace: Pace) -> &'static str {
    match pace {
        Pace::Idle => "Idle",
        Pace::Walk => "Walk",
        Pace::Run => "Run",
    }
}

/// Its times are in the seconds of the clip as it came, so cues stay with their poses.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipEdit {
    /// Empty for the clip's own.
    pub name: String,
    pub is_dropped: bool,
    pub start: f32,
    pub end: Option<f32>,
    pub speed: f32,
    pub smooth: Option<f32>,
    pub straighten: bool,
    pub zero_heading: bool,
    /// Over this many seconds of the edited clip.
    pub close_loop: Option<f32>,
    pub lock_feet: bool,
    pub travel_edit: TravelEdit,
    pub resample: Option<f32>,
    pub looping: Option<bool>,
    /// In place of the clip's own.
    pub cues: Option<Vec<Cue>>,
    /// Times and values, in place of the clip's own curves of these names. Without any keys, that is removed.
    pub curves: BTreeMap<String, Vec<[f32; 2]>>,
}

/// What becomes of a clip's travel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TravelEdit {
    AsMade,
    InPlace,
    OnRoot,
}

/// An event, or with an end, a window.
#[derive(Clone, Debug, PartialEq)]
pub struct Cue {
    pub name: String,
    pub start: f32,
    pub end: Option<f32>,
}

impl Cue {
    pub fn all_of(clip: &Clip) -> Vec<Self> {
        let events = clip.events().map(|(start, name)| (name, start, None));
        let windows = clip
            .windows()
            .map(|(seconds, name)| (name, seconds.start, Some(seconds.end)));
        events
            .chain(windows)
            .map(|(name, start, end)| Self {
                name: name.to_owned(),
                start,
                end,
            })
            .collect()
    }

    pub fn kind(&self) -> &'static str {
        if self.end.is_some() {
            "window"
        } else {
            "event"
        }
    }

    /// Its kind stands in until a name is typed.
    pub fn label(&self) -> &str {
        if self.name.is_empty() {
            self.kind()
        } else {
            &self.name
        }
    }
}

impl Default for ClipEdit {
    fn default() -> Self {
        Self {
            name: String::new(),
            is_dropped: false,
            start: 0.0,
            end: None,
            speed: 1.0,
            smooth: None,
            straighten: false,
            zero_heading: false,
            close_loop: None,
            lock_feet: false,
            travel_edit: TravelEdit::AsMade,
            resample: None,
            looping: None,
            cues: None,
            curves: BTreeMap::new(),
        }
    }
}

impl ClipEdit {
    /// What makes a game's clip of a loop that was found.
    pub fn of_loop(found: &Loop, is_humanoid: bool) -> Self {
        Self {
            start: found.seconds.start,
            end: Some(found.seconds.end),
            straighten: true,
            zero_heading: is_humanoid,
            close_loop: Some(SEAM_SECONDS),
            lock_feet: is_humanoid,
            ..Self::default()
        }
    }

    /// A curve's keys in the edited clip. A trim leaves one where it cuts the curve.
    pub fn place_keys(&self, keys: &[[f32; 2]], original: &Clip) -> Vec<[f32; 2]> {
        let (first, last) = (
            self.start,
            self.end.unwrap_or(original.duration()).max(self.start),
        );
        let value_at = |time: f32| {
            let next = keys.partition_point(|key| key[0] <= time);
            let [before, after] =
                [next.saturating_sub(1), next.min(keys.len() - 1)].map(|key| keys[key]);
            before[1].lerp(
                after[1],
                ((time - before[0]) / (after[0] - before[0]).max(1e-6)).min(1.0),
            )
        };
        let mut placed =
            Vec::from_iter(
                keys.iter()
                    .map(|&[time, value]| match time.clamp(first, last) {
                        same if same == time => [self.edited_time(time), value],
                        cut => [self.edited_time(cut), value_at(cut)],
                    }),
            );
        placed.dedup();
        placed
    }

    pub fn edited_time(&self, original_time: f32) -> f32 {
        (original_time - self.start) / self.speed
    }

    pub fn original_time(&self, edited_time: f32) -> f32 {
        self.start + edited_time * self.speed
    }

    /// The start and end of a cue in the edited clip, unless the trim cuts it off.
    pub fn place(&self, cue: &Cue, original: &Clip) -> Option<[f32; 2]> {
        const ROUNDING: f32 = 1e-5;
        let last = self.end.unwrap_or(original.duration());
        let [start, end] = [
            cue.start.max(self.start),
            cue.end.unwrap_or(cue.start).min(last),
        ];
        let is_kept = if cue.end.is_some() {
            start + ROUNDING < end
        } else {
            start <= end + ROUNDING
        };
        // To the microsecond, or the command would show the arithmetic's rounding.
        let tidy = |time: f32| match self.edited_time(time).max(0.0) {
            same if same == time => same,
            moved => ((1e6 * f64::from(moved)).round() / 1e6) as f32,
        };
        is_kept.then(|| [start, end].map(tidy))
    }

    /// For the clip that the pattern `clip` names. Renaming and dropping are not among them.
    pub fn flags(&self, clip: &str, original: &Clip) -> Vec<String> {
        let valued = |flag: &str, value: String| vec![flag.to_owned(), format!("{clip}={value}")];
        let numeric =
            |flag: &str, value: Option<f32>| value.map(|value| valued(flag, value.to_string()));
        let switch = |flag: &str, is_on: bool| is_on.then(|| vec![format!("{flag}={clip}")]);
        let end = self.end.map(|end| end.to_string()).unwrap_or_default();
        let edits = [
            (self.start > 0.0 || self.end.is_some())
                .then(|| valued("--trim", format!("{}..{end}", self.start))),
            numeric("--speed", Some(self.speed).filter(|&speed| speed != 1.0)),
            numeric("--smooth", self.smooth),
            switch("--straighten", self.straighten),
            switch("--zero-heading", self.zero_heading),
            numeric("--close-loop", self.close_loop),
            switch("--lock-feet", self.lock_feet),
            switch("--in-place", self.travel_edit == TravelEdit::InPlace),
            switch("--travel-to-root", self.travel_edit == TravelEdit::OnRoot),
            numeric("--resample", self.resample),
            self.looping.map(|loops| {
                vec![
                    if loops { "--loop" } else { "--once" }.to_owned(),
                    clip.to_owned(),
                ]
            }),
            switch(
                "--clear-cues",
                self.cues.is_some() && !Cue::all_of(original).is_empty(),
            ),
        ];
        let cues = self.cues.iter().flatten().filter_map(|cue| {
            let [start, end] = self.place(cue, original)?;
            Some(match cue.end {
                Some(_) => valued("--window", format!("{start}..{end}:{}", cue.label())),
                None => valued("--event", format!("{start}:{}", cue.label())),
            })
        });
        let curves = self.curves.iter().map(|(name, keys)| {
            let keys = self.place_keys(keys, original).into_iter();
            let keys = Vec::from_iter(keys.map(|[time, value]| format!("{value}@{time}")));
            valued("--curve", format!("{}:{name}", keys.join(",")))
        });
        let all = edits.into_iter().flatten().chain(cues).chain(curves);
        all.flatten().collect()
    }
}
