//! The options that build a database for motion matching.

use anyhow::{Context, Result, ensure};
use sinew::import::printable;
use sinew::locomotion::Database;
use sinew::{Asset, Clip};

use super::choosing::{Numbered, numbered, require_matches};
use super::input::finite;
use super::subject::Subject;
use crate::host::output;
use crate::host::progress::Progress;

#[derive(clap::Args, Default)]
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
    pub fn is_wanted(&self) -> bool {
        !self.takes.is_empty()
    }

    /// The asset with a new database among its `clips`, of which the first `own` indices are its own file's.
    pub fn add_to(
        &self,
        asset: Asset,
        (clips, own): (&[Numbered], usize),
        progress: &Progress,
        warnings: &mut Vec<String>,
    ) -> Result<Asset> {
        let patterns = Vec::from_iter(self.takes.iter().filter(|own| !own.is_empty()).cloned());
        require_matches("--match", &patterns, clips)?;
        require_matches(
            "--match-tag",
            self.match_tag.iter().map(|own| &own.0),
            clips,
        )?;
        let humanoid = (asset.humanoid()).context("--match needs a humanoid")?;
        let has_added = clips.iter().any(|clip| clip.index >= own);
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
            let is_usual = patterns.is_empty() && (take.index >= own || !has_added);
            builder = match tag {
                Some(tag) => builder.tagged(tag, [clip]),
                None if is_usual || take.fits_any(&patterns) => builder.takes([clip]),
                None => builder,
            };
        }
        for (feature, weight) in &self.match_weight {
            builder = builder.weight(feature, *weight);
        }
        if self.match_unmirrored {
            builder = builder.unmirrored();
        }
        let database = builder.build().context("--match")?;
        if !database.is_mirrored() && !self.match_unmirrored {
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
        let is_plain = self.takes.iter().all(String::is_empty)
            && self.match_tag.is_empty()
            && self.match_weight.is_empty()
            && !self.match_unmirrored;
        let own = subject.import.model().clips().len();
        if asset.database().is_some() && is_plain && own == clips.len() {
            return Ok(asset);
        }
        self.add_to(asset, (&clips, own), progress, warnings)
    }

    /// As [`asset_of`](Self::asset_of), with its progress and its warnings on standard error.
    pub fn reported_asset_of(&self, subject: &Subject, stem: &str) -> Result<Asset> {
        let mut warnings = Vec::new();
        let asset = self.asset_of(subject, stem, &Progress::in_terminal(), &mut warnings)?;
        (warnings.iter()).for_each(|own| output::report("warning", printable(own)));
        Ok(asset)
    }
}
