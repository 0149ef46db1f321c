//! The options that build a database for motion matching.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use sinew::import::printable;
use sinew::locomotion::Database;
use sinew::{Asset, Clip};

use super::clip_choice::{Numbered, numbered, require_matches};
use super::input::finite;
use super::subject::Subject;
use crate::host::output;
use crate::host::progress::Progress;

#[derive(clap::Args)]
pub struct Matching {
    /// Match motion among the clips of --animations, or else among the file's own; or only among those that --match=CLIP names
    #[arg(long = "match", id = "match", value_name = "CLIP", num_args = 0..=1, require_equals = true, default_missing_value = "")]
    takes: Vec<String>,
    /// Set takes apart, for a state that names their tag, as in 'Crouch*=crouch'; may be repeated
    #[arg(long, value_name = "CLIP=TAG", requires = "match", value_parser = tagged)]
    match_tag: Vec<(String, String)>,
    /// Scale the cost of feet, hips, path or facing, or match a bone too, as in leftHand=0.5; may be repeated
    #[arg(long, value_name = "NAME=WEIGHT", requires = "match", value_parser = weighted)]
    match_weight: Vec<(String, f32)>,
    /// Play no take mirrored
    #[arg(long, requires = "match")]
    match_unmirrored: bool,
}

fn tagged(text: &str) -> Result<(String, String), &'static str> {
    let parts = text
        .rsplit_once('=')
        .filter(|(_, tag)| !tag.trim().is_empty());
    let (clip, tag) = parts.ok_or("expected clips and a tag, as in 'Crouch*=crouch'")?;
    Ok((clip.to_owned(), tag.trim().to_owned()))
}

fn weighted(text: &str) -> Result<(String, f32), String> {
    let (name, weight) =
        (text.split_once('=')).ok_or("expected a name and a weight, as in path=2")?;
    Ok((name.trim().to_owned(), finite(weight.trim())?))
}

impl Matching {
    /// `--match` alone.
    pub fn plain() -> Self {
        Self {
            takes: vec![String::new()],
            match_tag: Vec::new(),
            match_weight: Vec::new(),
            match_unmirrored: false,
        }
    }

    pub fn is_wanted(&self) -> bool {
        !self.takes.is_empty()
    }

    /// The asset, which has these `clips` of a `subject`, with the database that it is to have. One that it has is kept if nothing
    /// would change it, and otherwise lends the new one its takes, its tags and its weights.
    pub fn applied_to(
        &self,
        asset: Asset,
        (subject, clips): (&Subject, &[Numbered]),
        progress: &Progress,
        warnings: &mut Vec<String>,
    ) -> Result<Asset> {
        let (old, read) = (asset.database(), subject.import.model().clips());
        let own = read.len();
        let old_tags = HashMap::<_, _>::from_iter(
            old.iter()
                .flat_map(|old| old.takes())
                .map(|take| (take.name, take.tag)),
        );
        let old_tag = |clip: &Numbered| old_tags.get(read.get(clip.index)?.name()).copied();
        let has_added = self.is_wanted() && clips.iter().any(|clip| clip.index >= own);
        let unchanged = clips
            .iter()
            .filter(|clip| old_tag(clip).is_some() && is_same(&clip.clip, &read[clip.index]));
        let is_kept = match old {
            Some(_) => self.is_plain() && !has_added && unchanged.count() == old_tags.len(),
            None => !self.is_wanted(),
        };
        if is_kept {
            return Ok(asset);
        }
        let patterns = Vec::from_iter(self.takes.iter().filter(|own| !own.is_empty()).cloned());
        require_matches("--match", &patterns, clips)?;
        require_matches(
            "--match-tag",
            self.match_tag.iter().map(|own| &own.0),
            clips,
        )?;
        let humanoid = (asset.humanoid()).context("--match needs a humanoid")?;
        let mut builder = Database::builder(&humanoid).progress(|take, done, all| {
            progress.step(format!("measuring {}", printable(take)), done, all)
        });
        for take in clips {
            let mut tags = self.match_tag.iter().filter(|own| take.fits(&own.0));
            let (tag, clip): (_, &Clip) = (tags.next().map(|own| &own.1), &take.clip);
            ensure!(
                tags.all(|other| Some(&other.1) == tag),
                "--match-tag: {:?} is given two tags",
                clip.name()
            );
            let is_take = match old {
                _ if !patterns.is_empty() => take.fits_any(&patterns),
                _ if take.index >= own => has_added,
                Some(_) => old_tag(take).is_some(),
                None => !has_added,
            };
            builder = match tag
                .map(String::as_str)
                .or(old_tag(take).flatten().filter(|_| is_take))
            {
                Some(tag) => builder.tagged(tag, [clip]),
                None if is_take => builder.takes([clip]),
                None => builder,
            };
        }
        for (feature, weight) in old.iter().flat_map(|old| old.weights()) {
            builder = builder.weight(feature, weight);
        }
        for (feature, weight) in &self.match_weight {
            builder = builder.weight(feature, *weight);
        }
        let is_unmirrored = self.match_unmirrored || old.is_some_and(|old| !old.is_mirrored());
        if is_unmirrored {
            builder = builder.unmirrored();
        }
        let origin = if old.is_some() {
            "the file's own database, which --no-match leaves out"
        } else {
            "--match"
        };
        let database = builder.build().context(origin)?;
        if !database.is_mirrored() && !is_unmirrored {
            warnings.push("--match: the rig's two sides differ, so no take is mirrored".to_owned());
        }
        warnings.extend(database.gaps().iter().map(|gap| format!("--match: {gap}")));
        Ok(asset.with_database(database))
    }

    /// The character with a database: its file's own, unless it has none, or an option or an added clip would change that.
    pub fn asset_of(
        &self,
        subject: &Subject,
        stem: &str,
        progress: &Progress,
        warnings: &mut Vec<String>,
    ) -> Result<Asset> {
        let clips = numbered(subject, stem, &mut Vec::new());
        let model = subject.model.clone().without_clips();
        let model = model.with_clips(clips.iter().map(|own| own.clip.clone()))?;
        let asset = subject
            .import
            .asset()
            .clone()
            .with_model(model)?
            .with_graph_file(None);
        self.applied_to(asset, (subject, &clips), progress, warnings)
    }

    fn is_plain(&self) -> bool {
        self.takes.iter().all(String::is_empty)
            && self.match_tag.is_empty()
            && self.match_weight.is_empty()
            && !self.match_unmirrored
    }

    /// As [`asset_of`](Self::asset_of), with its progress and its warnings on standard error.
    pub fn reported_asset_of(&self, subject: &Subject, stem: &str) -> Result<Asset> {
        let mut warnings = Vec::new();
        let asset = self.asset_of(subject, stem, &Progress::in_terminal(), &mut warnings)?;
        (warnings.iter()).for_each(|own| output::report("warning", printable(own)));
        Ok(asset)
    }
}

fn is_same(one: &Clip, other: &Clip) -> bool {
    (one.name(), one.duration(), one.is_looping())
        == (other.name(), other.duration(), other.is_looping())
        && one.channels() == other.channels()
}
