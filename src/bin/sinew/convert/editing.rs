//! The edits that are made to clips, in the order of their flags here.

use std::ops::Range;

use anyhow::{Context, Result, anyhow, ensure};
use sinew::retarget::Humanoid;
use sinew::{Clip, Pose, Property};

use super::choosing::{Patterns, matches, require_match};
use crate::character::Character;
use crate::input::finite;
use crate::output;

#[derive(clap::Args)]
pub struct Editing {
    /// Make the edits that name no clip to these only; may be repeated [default: every clip]
    #[arg(long, value_name = "CLIP")]
    edit: Vec<String>,
    /// Keep only these seconds, as in 0.5..2 or Walk=1..; may be repeated
    #[arg(long, value_name = "[CLIP=]START..END", value_parser = |text: &str| ForClip::parse(text, span))]
    trim: Vec<ForClip<Range<f32>>>,
    /// Cut off the time before the first key
    #[arg(long)]
    start_at_first_key: bool,
    /// Play this many times as fast; may be repeated
    #[arg(long, value_name = "[CLIP=]FACTOR", value_parser = |text: &str| ForClip::parse(text, finite))]
    speed: Vec<ForClip<f32>>,
    /// Start at the origin, facing forward (humanoids)
    #[arg(long)]
    zero_heading: bool,
    /// Bend the last seconds so that the end meets the start, and mark the clip as a loop
    #[arg(long, value_name = "SECONDS", num_args = 0..=1, default_missing_value = "0.25")]
    close_loop: Option<f32>,
    /// Hold planted feet still (humanoids)
    #[arg(long)]
    lock_feet: bool,
    /// Take the travel along the floor out
    #[arg(long, conflicts_with = "travel_to_root")]
    in_place: bool,
    /// Move the hips' travel along the floor to the root above them
    #[arg(long)]
    travel_to_root: bool,
    /// The node that travels [default: a humanoid's root or hips, or the highest node that moves]
    #[arg(long, value_name = "NODE")]
    travel_node: Option<String>,
    /// Give the clips linear keys at this rate
    #[arg(long, value_name = "KEYS_PER_SECOND")]
    resample: Option<f32>,
    /// Mark these clips as loops; may be repeated
    #[arg(long = "loop", value_name = "CLIP")]
    looping: Vec<String>,
    /// Mark these clips as playing once; may be repeated
    #[arg(long, value_name = "CLIP")]
    once: Vec<String>,
    /// Add an event, as in Walk=0.4:step, in the edited clip's seconds; may be repeated
    #[arg(long, value_name = "[CLIP=]TIME:NAME", value_parser = |text: &str| ForClip::parse(text, |text| named(text, finite)))]
    event: Vec<ForClip<(f32, String)>>,
    /// Add a window, as in Slash=0.2..0.4:hit; may be repeated
    #[arg(long, value_name = "[CLIP=]START..END:NAME", value_parser = |text: &str| ForClip::parse(text, |text| named(text, span)))]
    window: Vec<ForClip<(Range<f32>, String)>>,
}

/// A value, and the clips that it is for if it names any.
#[derive(Clone)]
struct ForClip<T> {
    pattern: Option<String>,
    value: T,
}

impl<T> ForClip<T> {
    fn parse(text: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<Self, String> {
        let (pattern, value) = text
            .rsplit_once('=')
            .map_or((None, text), |(clip, value)| (Some(clip.to_owned()), value));
        Ok(Self {
            pattern,
            value: parse(value)?,
        })
    }
}

/// An end that is left out is the clip's own.
fn span(text: &str) -> Result<Range<f32>, String> {
    let (start, end) = text
        .split_once("..")
        .ok_or("expected START..END, in seconds")?;
    let or = |text: &str, default: f32| {
        if text.is_empty() {
            Ok(default)
        } else {
            finite(text)
        }
    };
    let seconds = or(start, 0.0)?..or(end, f32::INFINITY)?;
    if seconds.is_empty() {
        return Err("the end must come after the start".to_owned());
    }
    Ok(seconds)
}

/// The clip's length for an end that was left out, or that is the length rounded as `info` prints it.
fn within(clip: &Clip, time: f32) -> f32 {
    let is_end = time.is_infinite() || (0.0..0.001).contains(&(time - clip.duration()));
    if is_end { clip.duration() } else { time }
}

/// Closing a wide gap is a visible lurch, which a better trim would avoid.
fn warn_of_wide_gap(clip: &Clip) {
    let [first, last] = [0.0, clip.duration()].map(|time| {
        let mut pose = Pose::new(clip.skeleton());
        clip.sample(time, &mut pose);
        pose
    });
    let gap = |node: usize| {
        first
            .local(node)
            .rotation
            .angle_between(last.local(node).rotation)
            .to_degrees()
    };
    let widest = (0..clip.skeleton().node_count()).max_by(|&a, &b| gap(a).total_cmp(&gap(b)));
    if let Some(node) = widest.filter(|&node| gap(node) > 45.0) {
        let (name, joint) = (clip.name(), clip.skeleton().name(node));
        let message = format!(
            "--close-loop turns {joint:?} by {:.0}° at the end of {name:?}; trim to frames that are more alike",
            gap(node)
        );
        output::report("warning", message);
    }
}

fn named<T>(text: &str, parse: fn(&str) -> Result<T, String>) -> Result<(T, String), String> {
    let (when, name) = text
        .split_once(':')
        .ok_or("expected a colon and then a name")?;
    Ok((parse(when)?, name.to_owned()))
}

pub struct Editor<'a> {
    flags: &'a Editing,
    edited: Patterns<'a>,
    looping: Patterns<'a>,
    once: Patterns<'a>,
    humanoid: Result<Humanoid, sinew::Error>,
    travel_node: Option<usize>,
}

impl Editing {
    pub fn editor(&self, character: &Character, clips: &[Clip]) -> Result<Editor<'_>> {
        let named = [
            (
                "--trim",
                Vec::from_iter(self.trim.iter().map(|own| &own.pattern)),
            ),
            (
                "--speed",
                self.speed.iter().map(|own| &own.pattern).collect(),
            ),
            (
                "--event",
                self.event.iter().map(|own| &own.pattern).collect(),
            ),
            (
                "--window",
                self.window.iter().map(|own| &own.pattern).collect(),
            ),
        ];
        for (option, patterns) in named {
            patterns
                .into_iter()
                .flatten()
                .try_for_each(|pattern| require_match(option, pattern, clips))?;
        }
        let travel_node = self
            .travel_node
            .as_ref()
            .map(|name| character.model.skeleton().find(name));
        Ok(Editor {
            flags: self,
            edited: Patterns::new("--edit", &self.edit, clips)?,
            looping: Patterns::new("--loop", &self.looping, clips)?,
            once: Patterns::new("--once", &self.once, clips)?,
            humanoid: character.import.humanoid(),
            travel_node: travel_node.transpose().context("--travel-node")?,
        })
    }
}

impl Editor<'_> {
    pub fn apply(&self, original: &Clip) -> Result<Clip> {
        let (flags, mut clip) = (self.flags, original.clone());
        let is_edited = flags.edit.is_empty() || self.edited.match_any(original);
        let applies = |pattern: &Option<String>| {
            pattern
                .as_ref()
                .map_or(is_edited, |pattern| matches(pattern, original.name()))
        };
        let up_to_the_end =
            |seconds: &Range<f32>, clip: &Clip| seconds.start..within(clip, seconds.end);
        for trim in flags.trim.iter().filter(|own| applies(&own.pattern)) {
            clip = clip
                .trimmed(up_to_the_end(&trim.value, &clip))
                .context("--trim")?;
        }
        if flags.start_at_first_key && is_edited {
            clip = clip.starting_at_first_key()?;
        }
        for speed in flags.speed.iter().filter(|own| applies(&own.pattern)) {
            clip = clip.at_speed(speed.value).context("--speed")?;
        }
        if is_edited {
            clip = self.reshape(clip)?;
        }
        let (loops, plays_once) = (
            self.looping.match_any(original),
            self.once.match_any(original),
        );
        ensure!(!(loops && plays_once), "both --loop and --once name it");
        if loops || plays_once {
            clip = clip.with_looping(loops);
        }
        for (time, name) in flags
            .event
            .iter()
            .filter(|own| applies(&own.pattern))
            .map(|own| &own.value)
        {
            let time = within(&clip, *time);
            clip = clip.with_event(time, name).context("--event")?;
        }
        for (seconds, name) in flags
            .window
            .iter()
            .filter(|own| applies(&own.pattern))
            .map(|own| &own.value)
        {
            let seconds = up_to_the_end(seconds, &clip);
            clip = clip.with_window(seconds, name).context("--window")?;
        }
        Ok(clip)
    }

    fn reshape(&self, mut clip: Clip) -> Result<Clip> {
        let flags = self.flags;
        if flags.zero_heading {
            clip = self.humanoid("--zero-heading")?.facing_forward(&clip)?;
        }
        if let Some(seconds) = flags.close_loop {
            warn_of_wide_gap(&clip);
            clip = clip
                .closed_loop(seconds, self.traveller(&clip).map(Into::into))
                .context("--close-loop")?;
        }
        if flags.lock_feet {
            clip = self.humanoid("--lock-feet")?.with_locked_feet(&clip)?;
        }
        if let Some(node) = self.traveller(&clip).filter(|_| flags.in_place) {
            clip = clip.in_place(node)?;
        }
        if let Some(node) = self.traveller(&clip).filter(|_| flags.travel_to_root) {
            let root = self.humanoid.as_ref().ok().and_then(Humanoid::root);
            let root = root.or(clip.skeleton().parent(node)).with_context(|| {
                format!(
                    "--travel-to-root: no node is above {:?}; add a root bone, or name this node for root motion",
                    clip.skeleton().name(node)
                )
            })?;
            if root != node {
                clip = clip.with_travel_on_root(node, root)?;
            }
        }
        match flags.resample {
            Some(rate) => clip.resampled(rate).context("--resample"),
            None => Ok(clip),
        }
    }

    fn humanoid(&self, option: &str) -> Result<&Humanoid> {
        self.humanoid
            .as_ref()
            .map_err(|error| anyhow!("{option}: the character is {error}"))
    }

    fn traveller(&self, clip: &Clip) -> Option<usize> {
        let of_humanoid = || {
            self.humanoid
                .as_ref()
                .ok()
                .map(|humanoid| humanoid.traveller(clip))
        };
        let highest = || {
            let moving = clip.channels().into_iter().filter(|channel| {
                channel.property == Property::Translation && channel.times.len() > 1
            });
            moving
                .map(|channel| channel.node)
                .max_by_key(|&node| clip.skeleton().subtree(node).size_hint().0)
        };
        self.travel_node.or_else(of_humanoid).or_else(highest)
    }
}
