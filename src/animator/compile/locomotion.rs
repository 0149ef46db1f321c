//! Checking a state of gaits or of matching.

use std::collections::HashMap;

use super::clip::{Draft, Inherited, draft};
use super::settings::check_settings;
use crate::anatomy::Anatomy;
use crate::animator::describe::description::Description;
use crate::animator::describe::motion::{Motion, Source};
use crate::animator::graph::CurveId;
use crate::error::{Error, require};
use crate::locomotion::matching::Matching;
use crate::locomotion::{AnimalGaits, Gaits, Locomotion};
use crate::retarget::Mirror;
use crate::snapshot::Fingerprint;

const PLAIN: Inherited = Inherited {
    speed: 1.0,
    feet: Vec::new(),
    adds_in_model_space: false,
    extractor: None,
};

/// If the motion is steered: a draft of each clip as it is played, and a last one of the idle without its events.
pub(super) fn draft_locomotion(
    description: &Description,
    place: &str,
    motion: &Motion,
) -> Result<Option<(Locomotion, Vec<Draft>)>, Error> {
    let (locomotion, mut drafts) = match &motion.source {
        Source::Gaits(motions) => draft_gaits(description, place, motions)?,
        Source::Matching(tag) => {
            require!(
                !motion.is_mirrored,
                place,
                "`mirrored` does not apply to matching, which mirrors takes by itself"
            );
            draft_matching(description, place, tag.as_deref())?
        }
        _ => return Ok(None),
    };
    drafts.iter_mut().for_each(|own| own.windows.clear());
    Ok(Some((locomotion, drafts)))
}

fn draft_matching(
    description: &Description,
    place: &str,
    tag: Option<&str>,
) -> Result<(Locomotion, Vec<Draft>), Error> {
    let database = description.database.as_ref().ok_or_else(|| {
        Error::invalid(
            place,
            "matching needs a character whose file has a database; `sinew convert --match` builds one, and so does `Database::builder`",
        )
    })?;
    // The first clip of a name is the one that counts.
    let clips = description.model.clips().iter().rev();
    let clips = HashMap::<_, _>::from_iter(clips.map(|clip| (clip.name(), clip)));
    let matching = Matching::new(description.names.humanoid(place)?, database, tag, |name| {
        Some(description.replacement(clips.get(name)?).clone())
    })?;
    let mut played = Vec::new();
    for take in matching.clips() {
        played.extend([take.clone(), Mirror::with_opposite_cues(take)?]);
    }
    played.push(matching.idle_clip()?);
    let drafts = (played.iter()).map(|clip| draft(description, place, &clip.into(), &PLAIN));
    let drafts = drafts.collect::<Result<_, Error>>()?;
    Ok((Locomotion::Matching(matching), drafts))
}

fn draft_gaits(
    description: &Description,
    place: &str,
    motions: &[Motion],
) -> Result<(Locomotion, Vec<Draft>), Error> {
    let (mut drafts, mut clips) = (Vec::new(), Vec::new());
    for motion in motions {
        let mut add = || {
            require!(
                matches!(motion.source, Source::Named(_) | Source::Clip(_)),
                place,
                "each of its gaits must be a clip"
            );
            check_settings(place, motion, "a gait", &[&["range", "event", "curve"]])?;
            let own = draft(description, place, motion, &PLAIN)?;
            let [start, end] =
                [own.node.start, own.node.start + own.node.length].map(|time| time as f32);
            clips.push(if motion.range.is_some() {
                own.node.clip.trimmed(start..end)?
            } else {
                own.node.clip.clone()
            });
            drafts.push(own);
            Ok(())
        };
        add().map_err(|error| motion.origin.locate(error))?;
    }
    let key = Fingerprint::new().text(place).finish() as u16;
    let (idle, locomotion, played) = match description.names.anatomy(place)? {
        Anatomy::Humanoid(own) => Gaits::new(own, &clips, key.into())
            .map(|(own, played)| (own.idle, Locomotion::Gaits(own), played))?,
        Anatomy::Creature(own) => AnimalGaits::new(own, &clips)
            .map(|(own, played)| (own.idle, Locomotion::Animal(own), played))?,
    };
    drafts.push(draft(description, place, &motions[idle], &PLAIN)?);
    drafts[motions.len()].events.clear();
    for (own, clip) in drafts.iter_mut().zip(played.iter().chain([&played[idle]])) {
        own.node.curves = clip
            .curves()
            .map(|(name, curve)| (CurveId::of(name), curve.clone()))
            .collect();
        own.node.curves.sort_by_key(|&(id, _)| id);
        (own.node.clip, own.node.start, own.node.length) =
            (clip.clone(), 0.0, clip.duration().into());
    }
    Ok((locomotion, drafts))
}
