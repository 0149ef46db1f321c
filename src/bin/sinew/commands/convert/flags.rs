//! The flags that edit clips, and their syntax.

use std::ops::Range;

use anyhow::Result;

use crate::inputs::clip_choice::{Numbered, require_matches};
use crate::inputs::input::{finite, span};

/// Times and values.
type Keys = Vec<(f32, f32)>;

#[derive(clap::Args, Default, PartialEq)]
pub struct Editing {
    /// Make the edits that name no clip to these only; may be repeated [default: every clip]
    #[arg(long, value_name = "CLIP")]
    pub edit: Vec<String>,
    /// Keep only these seconds, as in 0.5..2 or Walk=1..; may be repeated, like all edits
    #[arg(long, value_name = "[CLIP=]START..END", value_parser = |text: &str| ForClip::parse(text, span))]
    pub trim: Vec<ForClip<Range<f32>>>,
    /// Cut off the time before the first key
    #[arg(long, value_name = "CLIP", num_args = 0..=1, require_equals = true, default_missing_value = "", value_parser = switch)]
    pub start_at_first_key: Vec<ForClip<()>>,
    /// Play this many times as fast
    #[arg(long, value_name = "[CLIP=]FACTOR", value_parser = number)]
    pub speed: Vec<ForClip<f32>>,
    /// Trim to the loop with the best seam (anything on legs)
    #[arg(long, value_name = "CLIP", num_args = 0..=1, require_equals = true, default_missing_value = "", value_parser = switch)]
    pub best_loop: Vec<ForClip<()>>,
    /// Take out jitter that is briefer than this
    #[arg(long, value_name = "[CLIP=]SECONDS", num_args = 0..=1, default_missing_value = "0.1", value_parser = number)]
    pub smooth: Vec<ForClip<f32>>,
    /// Make a curved path straight (anything on legs)
    #[arg(long, value_name = "CLIP", num_args = 0..=1, require_equals = true, default_missing_value = "", value_parser = switch)]
    pub straighten: Vec<ForClip<()>>,
    /// Start at the origin, facing forward (humanoids)
    #[arg(long, value_name = "CLIP", num_args = 0..=1, require_equals = true, default_missing_value = "", value_parser = switch)]
    pub zero_heading: Vec<ForClip<()>>,
    /// Bend the last seconds so that the end meets the start, and mark the clip as a loop
    #[arg(long, value_name = "[CLIP=]SECONDS", num_args = 0..=1, default_missing_value = "0.25", value_parser = number)]
    pub close_loop: Vec<ForClip<f32>>,
    /// Hold planted feet still (humanoids)
    #[arg(long, value_name = "CLIP", num_args = 0..=1, require_equals = true, default_missing_value = "", value_parser = switch)]
    pub lock_feet: Vec<ForClip<()>>,
    /// Take the travel along the floor out
    #[arg(long, value_name = "CLIP", num_args = 0..=1, require_equals = true, default_missing_value = "", value_parser = switch)]
    pub in_place: Vec<ForClip<()>>,
    /// Move the hips' travel along the floor to the root above them
    #[arg(long, value_name = "CLIP", num_args = 0..=1, require_equals = true, default_missing_value = "", value_parser = switch)]
    pub travel_to_root: Vec<ForClip<()>>,
    /// The node that travels [default: a humanoid's root or hips, or the highest node that moves]
    #[arg(long, value_name = "NODE")]
    pub travel_node: Option<String>,
    /// Give the clips linear keys at this rate
    #[arg(long, value_name = "[CLIP=]KEYS_PER_SECOND", value_parser = number)]
    pub resample: Vec<ForClip<f32>>,
    /// Mark these clips as loops
    #[arg(long = "loop", value_name = "CLIP")]
    pub looping: Vec<String>,
    /// Mark these clips as playing once
    #[arg(long, value_name = "CLIP")]
    pub once: Vec<String>,
    /// Remove the events and windows that the clips came with
    #[arg(long, value_name = "CLIP", num_args = 0..=1, require_equals = true, default_missing_value = "", value_parser = switch)]
    pub clear_cues: Vec<ForClip<()>>,
    /// Add an event, as in Walk=0.4:step, in the edited clip's seconds
    #[arg(long, value_name = "[CLIP=]TIME:NAME", value_parser = |text: &str| ForClip::parse(text, |text| named(text, finite)))]
    pub event: Vec<ForClip<(f32, String)>>,
    /// Add a window, as in Slash=0.2..0.4:hit
    #[arg(long, value_name = "[CLIP=]START..END:NAME", value_parser = |text: &str| ForClip::parse(text, |text| named(text, span)))]
    pub window: Vec<ForClip<(Range<f32>, String)>>,
    /// Set a curve, as in Jump=1@0,0@0.3:feet; without keys, remove it
    #[arg(long, value_name = "[CLIP=]VALUE@TIME,...:NAME", value_parser = |text: &str| ForClip::parse(text, |text| named(text, keys)))]
    pub curve: Vec<ForClip<(Keys, String)>>,
}

impl Editing {
    pub fn require_matches(&self, clips: &[Numbered]) -> Result<()> {
        fn patterns<T>(values: &[ForClip<T>]) -> Vec<&String> {
            values.iter().flat_map(|own| &own.pattern).collect()
        }
        let named = [
            ("--edit", self.edit.iter().collect()),
            ("--trim", patterns(&self.trim)),
            ("--start-at-first-key", patterns(&self.start_at_first_key)),
            ("--speed", patterns(&self.speed)),
            ("--best-loop", patterns(&self.best_loop)),
            ("--smooth", patterns(&self.smooth)),
            ("--straighten", patterns(&self.straighten)),
            ("--zero-heading", patterns(&self.zero_heading)),
            ("--close-loop", patterns(&self.close_loop)),
            ("--lock-feet", patterns(&self.lock_feet)),
            ("--in-place", patterns(&self.in_place)),
            ("--travel-to-root", patterns(&self.travel_to_root)),
            ("--resample", patterns(&self.resample)),
            ("--loop", self.looping.iter().collect()),
            ("--once", self.once.iter().collect()),
            ("--clear-cues", patterns(&self.clear_cues)),
            ("--event", patterns(&self.event)),
            ("--window", patterns(&self.window)),
            ("--curve", patterns(&self.curve)),
        ];
        named
            .into_iter()
            .try_for_each(|(option, patterns)| require_matches(option, patterns, clips))
    }

    /// Those of a flag's values that are for this clip, in the order that they were given.
    pub fn of<'a, T>(
        &'a self,
        values: &'a [ForClip<T>],
        clip: &'a Numbered,
    ) -> impl Iterator<Item = &'a T> {
        let is_edited = self.edit.is_empty() || clip.fits_any(&self.edit);
        values
            .iter()
            .filter(move |own| {
                own.pattern
                    .as_ref()
                    .map_or(is_edited, |pattern| clip.fits(pattern))
            })
            .map(|own| &own.value)
    }
}

/// A value, and the clips that it is for if it names any.
#[derive(Clone, PartialEq)]
pub struct ForClip<T> {
    pattern: Option<String>,
    value: T,
}

impl<T> ForClip<T> {
    /// The names of clips and of events may both hold `=`, so each is tried, from the first.
    fn parse(text: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<Self, String> {
        let splits = text
            .match_indices('=')
            .map(|(at, _)| (Some(&text[..at]), &text[at + 1..]));
        let readings = splits.chain([(None, text)]).map(|(pattern, value)| {
            Ok(Self {
                pattern: pattern.map(str::to_owned),
                value: parse(value)?,
            })
        });
        let best = readings.min_by_key(Result::is_err);
        best.expect("the whole text is one reading")
    }
}

fn number(text: &str) -> Result<ForClip<f32>, String> {
    ForClip::parse(text, finite)
}

fn switch(text: &str) -> Result<ForClip<()>, String> {
    Ok(ForClip {
        pattern: (!text.is_empty()).then(|| text.to_owned()),
        value: (),
    })
}

fn keys(text: &str) -> Result<Keys, String> {
    let key = |text: &str| {
        let (value, time) = text
            .split_once('@')
            .ok_or("expected keys such as 1@0,0@0.3")?;
        Ok((finite(time)?, finite(value)?))
    };
    text.split_terminator(',').map(key).collect()
}

fn named<T>(text: &str, parse: fn(&str) -> Result<T, String>) -> Result<(T, String), String> {
    let (when, name) = text
        .split_once(':')
        .ok_or("expected a colon and then a name")?;
    Ok((parse(when)?, name.to_owned()))
}
