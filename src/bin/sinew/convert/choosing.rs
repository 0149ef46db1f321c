//! Which clips are written, and under what names.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use sinew::Clip;
use sinew::import::Format;

use crate::character::Character;
use crate::output;

#[derive(clap::Args)]
pub struct Choosing {
    /// Write only these clips, by name, where * stands for anything; may be repeated
    #[arg(long, value_name = "CLIP")]
    keep: Vec<String>,
    /// Leave these clips out; may be repeated
    #[arg(long, value_name = "CLIP")]
    drop: Vec<String>,
    /// Rename a clip; the edits below use the new name; may be repeated
    #[arg(long, value_name = "OLD=NEW")]
    rename: Vec<String>,
}

impl Choosing {
    /// `stem` names the motion of a BVH file, which has no name of its own.
    pub fn apply(&self, character: &Character, stem: &str) -> Result<Vec<Clip>> {
        let mut clips = character.model.clips().to_vec();
        if let Some(motion) = clips
            .first_mut()
            .filter(|clip| character.import.format() == Format::Bvh && clip.name().is_empty())
        {
            *motion = motion.clone().with_name(stem);
        }
        let own = character.import.model().clips().len();
        let mut names: HashSet<String> = clips[..own]
            .iter()
            .map(|clip| clip.name().to_owned())
            .collect();
        for clip in &mut clips[own..] {
            let numbered = (2_u32..).map(|number| format!("{} {number}", clip.name()));
            let free = [clip.name().to_owned()]
                .into_iter()
                .chain(numbered)
                .find(|name| names.insert(name.clone()));
            if let Some(name) = free.filter(|name| name != clip.name()) {
                output::report(
                    "warning",
                    format_args!(
                        "two clips are named {:?}; the added one is written as {name:?}",
                        clip.name()
                    ),
                );
                *clip = clip.clone().with_name(&name);
            }
        }
        let kept = Patterns::new("--keep", &self.keep, &clips)?;
        let dropped = Patterns::new("--drop", &self.drop, &clips)?;
        clips.retain(|clip| {
            (self.keep.is_empty() || kept.match_any(clip)) && !dropped.match_any(clip)
        });
        for pair in &self.rename {
            let (old, new) = pair
                .rsplit_once('=')
                .filter(|(_, new)| !new.is_empty())
                .with_context(|| format!("--rename {pair:?} is not OLD=NEW"))?;
            ensure!(
                old == new || clips.iter().all(|clip| clip.name() != new),
                "--rename: a clip is named {new:?} already"
            );
            let index = clips
                .iter()
                .position(|clip| clip.name() == old)
                .with_context(|| unknown("--rename", old, &clips))?;
            clips[index] = clips[index].clone().with_name(new);
        }
        Ok(clips)
    }
}

/// Names of clips, in which `*` stands for anything.
pub struct Patterns<'a>(&'a [String]);

impl<'a> Patterns<'a> {
    /// Each must match a clip, so that a slip of the hand is no silent no-op.
    pub fn new(option: &str, patterns: &'a [String], clips: &[Clip]) -> Result<Self> {
        for pattern in patterns {
            require_match(option, pattern, clips)?;
        }
        Ok(Self(patterns))
    }

    pub fn match_any(&self, clip: &Clip) -> bool {
        self.0.iter().any(|pattern| matches(pattern, clip.name()))
    }
}

pub fn require_match(option: &str, pattern: &str, clips: &[Clip]) -> Result<()> {
    ensure!(
        clips.iter().any(|clip| matches(pattern, clip.name())),
        unknown(option, pattern, clips)
    );
    Ok(())
}

pub fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inside = name
        .strip_prefix(start)
        .and_then(|name| name.strip_suffix(end));
    let after = |name: &'_ str, piece: &str| name.find(piece).map(|at| at + piece.len());
    inside.is_some_and(|inside| {
        middle
            .split('*')
            .try_fold(0, |at, piece| Some(at + after(&inside[at..], piece)?))
            .is_some()
    })
}

fn unknown(option: &str, name: &str, clips: &[Clip]) -> String {
    format!(
        "{option}: no clip is named {name:?}. The clips are {:?}",
        Vec::from_iter(clips.iter().map(Clip::name))
    )
}
