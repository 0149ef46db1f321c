//! Making the edits that flags ask for, in a fixed order.

use std::ops::Range;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};
use sinew::import::Import;
use sinew::locomotion::{Loop, propose_cuts, straightened};
use sinew::retarget::{Anatomy, Humanoid};
use sinew::{Clip, Model, Pose, Property, inspect};

use super::flags::{Editing, ForClip};
use crate::inputs::clip_choice::Numbered;
use crate::inputs::subject::Subject;

/// The clip's length for an end that was left out, or that is the length rounded as `info` prints it.
fn within(clip: &Clip, time: f32) -> f32 {
    let is_end = time.is_infinite() || (0.0..0.001).contains(&(time - clip.duration()));
    if is_end { clip.duration() } else { time }
}

fn up_to_the_end(seconds: &Range<f32>, clip: &Clip) -> Range<f32> {
    seconds.start..within(clip, seconds.end)
}

pub fn loop_in_words(found: &Loop) -> String {
    let (Range { start, end }, seam) = (&found.seconds, found.seam.to_degrees());
    format!("is {start:.3}..{end:.3} s, with a seam of {seam:.0}°")
}

/// Closing a wide gap is a visible lurch, which a better trim would avoid.
fn wide_gap(clip: &Clip) -> Option<String> {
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
    let node = widest.filter(|&node| gap(node) > 45.0)?;
    let name = clip.name();
    let joint = clip.skeleton().name(node);
    Some(format!(
        "--close-loop turns {joint:?} by {:.0}° at the end of {name:?}; trim to frames that are more alike",
        gap(node)
    ))
}

/// What `check` would still call a slide.
fn remaining_slide(model: &Model, humanoid: &Humanoid, clip: &Clip) -> Result<Option<String>> {
    let alone = model.clone().without_clips().with_clips([clip.clone()])?;
    Ok(inspect::visible_foot_slide(&alone, Some(humanoid), 0).map(|finding| {
        format!("--lock-feet cannot hold a foot that is dragged farther than its leg reaches: {finding}")
    }))
}

pub struct ClipEditor<'a> {
    flags: &'a Editing,
    model: &'a Model,
    humanoid: Result<Humanoid, sinew::Error>,
    travel_node: Option<usize>,
    import: &'a Import,
    anatomy: OnceLock<Result<Anatomy, sinew::Error>>,
}

impl<'a> ClipEditor<'a> {
    pub fn new(flags: &'a Editing, character: &'a Subject) -> Result<Self> {
        let travel_node = flags
            .travel_node
            .as_ref()
            .map(|name| character.model.skeleton().find(name));
        Ok(Self {
            flags,
            model: &character.model,
            import: &character.import,
            anatomy: OnceLock::new(),
            humanoid: character.import.humanoid(),
            travel_node: travel_node.transpose().context("--travel-node")?,
        })
    }

    pub fn apply(&self, original: &Numbered, warnings: &mut Vec<String>) -> Result<Clip> {
        let retimed = self.retime(original, warnings)?;
        self.mark(self.reshape(retimed, original, warnings)?, original)
    }

    fn is_on(&self, switch: &[ForClip<()>], original: &Numbered) -> bool {
        self.flags.of(switch, original).next().is_some()
    }

    fn retime(&self, original: &Numbered, warnings: &mut Vec<String>) -> Result<Clip> {
        let flags = self.flags;
        let mut clip = original.clip.clone();
        for seconds in flags.of(&flags.trim, original) {
            clip = clip
                .trimmed(up_to_the_end(seconds, &clip))
                .context("--trim")?;
        }
        if self.is_on(&flags.start_at_first_key, original) {
            clip = clip.starting_at_first_key()?;
        }
        if self.is_on(&flags.best_loop, original) {
            let cuts = propose_cuts(self.anatomy("--best-loop")?, &clip)?;
            let seconds_at = |pace| {
                let stretches = cuts.stretches.iter().filter(|own| own.pace == pace);
                stretches
                    .map(|own| own.seconds.end - own.seconds.start)
                    .sum::<f32>()
            };
            let best = (cuts.loops.iter())
                .min_by(|a, b| seconds_at(b.pace).total_cmp(&seconds_at(a.pace)));
            let best =
                best.context("--best-loop: it has no stride, and does not stand for a second")?;
            warnings.push(format!(
                "--best-loop: {:?} {}",
                clip.name(),
                loop_in_words(best)
            ));
            clip = clip.trimmed(best.seconds.clone())?;
        }
        for &speed in flags.of(&flags.speed, original) {
            clip = clip.at_speed(speed).context("--speed")?;
        }
        Ok(clip)
    }

    fn reshape(
        &self,
        mut clip: Clip,
        original: &Numbered,
        warnings: &mut Vec<String>,
    ) -> Result<Clip> {
        let flags = self.flags;
        if let Some(&seconds) = flags.of(&flags.smooth, original).last() {
            clip = clip.smoothed(seconds).context("--smooth")?;
        }
        if self.is_on(&flags.straighten, original) {
            clip = straightened(self.anatomy("--straighten")?, &clip)?;
        }
        if self.is_on(&flags.zero_heading, original) {
            clip = self.humanoid("--zero-heading")?.facing_forward(&clip)?;
        }
        if let Some(&seconds) = flags.of(&flags.close_loop, original).last() {
            warnings.extend(wide_gap(&clip));
            clip = clip
                .closed_loop(seconds, self.traveller(&clip).map(Into::into))
                .context("--close-loop")?;
        }
        if self.is_on(&flags.lock_feet, original) {
            let humanoid = self.humanoid("--lock-feet")?;
            clip = humanoid.with_locked_feet(&clip)?;
            warnings.extend(remaining_slide(self.model, humanoid, &clip)?);
        }
        let [stays, roots] =
            [&flags.in_place, &flags.travel_to_root].map(|switch| self.is_on(switch, original));
        ensure!(
            !(stays && roots),
            "both --in-place and --travel-to-root name it"
        );
        match self.traveller(&clip) {
            Some(node) if stays => clip = clip.in_place(node)?,
            Some(node) if roots => clip = self.with_travel_on_root(clip, node)?,
            _ => {}
        }
        match flags.of(&flags.resample, original).last() {
            Some(&rate) => clip.resampled(rate).context("--resample"),
            None => Ok(clip),
        }
    }

    /// The node that travels in a clip whose travel is to go to a root, if nothing is above it.
    pub fn rootless_traveller(&self, original: &Numbered) -> Option<usize> {
        let is_wanted = self.is_on(&self.flags.travel_to_root, original);
        let node = is_wanted.then(|| self.traveller(&original.clip))??;
        self.root_for(&original.clip, node)
            .is_none()
            .then_some(node)
    }

    fn root_for(&self, clip: &Clip, node: usize) -> Option<usize> {
        let root = self.humanoid.as_ref().ok().and_then(Humanoid::root);
        root.or(clip.skeleton().parent(node))
    }

    /// Without a root it stays as it is, and looks the same: one is added only to a file that is written.
    fn with_travel_on_root(&self, clip: Clip, node: usize) -> Result<Clip> {
        Ok(match self.root_for(&clip, node) {
            Some(root) if root != node => clip.with_travel_on_root(node, root)?,
            _ => clip,
        })
    }

    fn mark(&self, mut clip: Clip, original: &Numbered) -> Result<Clip> {
        let flags = self.flags;
        let [loops, plays_once] =
            [&flags.looping, &flags.once].map(|patterns| original.fits_any(patterns));
        ensure!(!(loops && plays_once), "both --loop and --once name it");
        if loops || plays_once {
            clip = clip.with_looping(loops);
        }
        if self.is_on(&flags.clear_cues, original) {
            clip = clip.without_cues();
        }
        for (time, name) in flags.of(&flags.event, original) {
            let time = within(&clip, *time);
            if clip.events().all(|own| own != (time, name)) {
                clip = clip.with_event(time, name).context("--event")?;
            }
        }
        for (seconds, name) in flags.of(&flags.window, original) {
            let seconds = up_to_the_end(seconds, &clip);
            clip = clip.with_window(seconds, name).context("--window")?;
        }
        for (keys, name) in flags.of(&flags.curve, original) {
            let keys = Vec::from_iter(
                keys.iter()
                    .map(|&(time, value)| (within(&clip, time), value)),
            );
            clip = clip.with_curve(name, keys).context("--curve")?;
        }
        Ok(clip)
    }

    pub fn anatomy(&self, option: &str) -> Result<Anatomy> {
        let anatomy = self.anatomy.get_or_init(|| self.import.anatomy()).clone();
        anatomy.map_err(|error| anyhow!("{option}: the character is {error}"))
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
