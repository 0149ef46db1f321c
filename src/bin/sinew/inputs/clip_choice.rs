//! Which clips are written, and under what names.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use sinew::Clip;
use sinew::import::Format;

use super::subject::Subject;

#[derive(clap::Args, Default, PartialEq)]
pub struct ClipChoice {
    /// Write only these clips, by name, where * stands for anything, or as #INDEX; may be repeated
    #[arg(long, value_name = "CLIP")]
    keep: Vec<String>,
    /// Leave these clips out; may be repeated
    #[arg(long, value_name = "CLIP")]
    drop: Vec<String>,
    /// Rename a clip; the edits below use the new name, and --keep and --drop the old; may be repeated
    #[arg(long, value_name = "OLD=NEW")]
    rename: Vec<String>,
    /// Add a copy of a clip, also of one that is left out; may be repeated
    #[arg(long, value_name = "OLD=NEW")]
    copy: Vec<String>,
}

/// A clip, and the index that it had before any was left out.
#[derive(Clone)]
pub struct Numbered {
    pub index: usize,
    pub clip: Clip,
}

impl Numbered {
    /// A pattern is `#` and an index, or a name in which `*` stands for anything.
    pub fn fits(&self, pattern: &str) -> bool {
        match pattern.strip_prefix('#').map(str::parse::<usize>) {
            Some(Ok(index)) => index == self.index,
            _ => matches(pattern, self.clip.name()),
        }
    }

    /// As [`fits`](Self::fits), where `*` is only itself.
    fn is(&self, name: &str) -> bool {
        if name.contains('*') {
            self.clip.name() == name
        } else {
            self.fits(name)
        }
    }

    pub fn fits_any(&self, patterns: &[String]) -> bool {
        patterns.iter().any(|pattern| self.fits(pattern))
    }
}

/// The character's clips, under the names that the flags know them by.
/// `stem` names the motion of a BVH file, which has no name of its own.
pub fn numbered(character: &Subject, stem: &str, warnings: &mut Vec<String>) -> Vec<Numbered> {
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
    let mut unused_numbers = HashMap::new();
    for clip in &mut clips[own..] {
        let numbers = unused_numbers
            .entry(clip.name().to_owned())
            .or_insert(2_u32..);
        let numbered = numbers.map(|number| format!("{} {number}", clip.name()));
        let free = [clip.name().to_owned()]
            .into_iter()
            .chain(numbered)
            .find(|name| names.insert(name.clone()));
        if let Some(name) = free.filter(|name| name != clip.name()) {
            warnings.push(format!(
                "two clips are named {:?}; the added one is written as {name:?}",
                clip.name()
            ));
            *clip = clip.clone().with_name(&name);
        }
    }
    clips
        .into_iter()
        .enumerate()
        .map(|(index, clip)| Numbered { index, clip })
        .collect()
}

impl ClipChoice {
    pub fn apply(&self, mut clips: Vec<Numbered>) -> Result<Vec<Numbered>> {
        require_matches("--keep", &self.keep, &clips)?;
        require_matches("--drop", &self.drop, &clips)?;
        let mut copies = Vec::new();
        for pair in &self.copy {
            let (old, new) = old_and_new("--copy", pair)?;
            let own = clips.iter().find(|own| own.is(old));
            let clip = own
                .with_context(|| unknown("--copy", old, &clips))?
                .clip
                .clone();
            copies.push(Numbered {
                index: clips.len() + copies.len(),
                clip: clip.with_name(new),
            });
        }
        clips.retain(|own| {
            (self.keep.is_empty() || own.fits_any(&self.keep)) && !own.fits_any(&self.drop)
        });
        // Each OLD is first a name from before any renaming, so two clips can swap theirs.
        let before = clips.clone();
        let mut renamed = Vec::new();
        for pair in &self.rename {
            let (old, new) = old_and_new("--rename", pair)?;
            let is_old = |own: &Numbered| own.is(old);
            let at = before
                .iter()
                .position(is_old)
                .or_else(|| clips.iter().position(is_old));
            let at = at.with_context(|| unknown("--rename", old, &clips))?;
            clips[at].clip = clips[at].clip.clone().with_name(new);
            renamed.push(at);
        }
        for at in renamed {
            let name = clips[at].clip.name();
            let bearers = clips.iter().filter(|own| own.clip.name() == name).count();
            ensure!(
                bearers == 1 || before[at].clip.name() == name,
                "--rename: a clip is named {name:?} already"
            );
        }
        for copy in copies {
            let name = copy.clip.name();
            ensure!(
                !has_name(&clips, name),
                "--copy: a clip is named {name:?} already"
            );
            clips.push(copy);
        }
        Ok(clips)
    }
}

fn old_and_new<'a>(option: &str, pair: &'a str) -> Result<(&'a str, &'a str)> {
    let parts = pair.rsplit_once('=').filter(|(_, new)| !new.is_empty());
    parts.with_context(|| format!("{option} {pair:?} is not OLD=NEW"))
}

pub fn has_name(clips: &[Numbered], name: &str) -> bool {
    clips.iter().any(|own| own.clip.name() == name)
}

/// `wanted`, or else that with the least number that is free.
pub fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2_u32..).map(|number| format!("{wanted} {number}"));
    let mut names = [wanted.to_owned()].into_iter().chain(numbered);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}

/// Each pattern must match a clip, so that a slip of the hand is no silent no-op.
pub fn require_matches<'a>(
    option: &str,
    patterns: impl IntoIterator<Item = &'a String>,
    clips: &[Numbered],
) -> Result<()> {
    for pattern in patterns {
        ensure!(
            clips.iter().any(|own| own.fits(pattern)),
            unknown(option, pattern, clips)
        );
    }
    Ok(())
}

fn matches(pattern: &str, name: &str) -> bool {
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

fn unknown(option: &str, name: &str, clips: &[Numbered]) -> String {
    format!(
        "{option}: no clip is named {name:?}. The clips are {:?}",
        Vec::from_iter(clips.iter().map(|own| own.clip.name()))
    )
}
