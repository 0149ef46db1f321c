//! Checking a state of gaits.

use super::clip::{Draft, Inherited, draft};
use super::settings::check_settings;
use crate::animator::describe::description::Description;
use crate::animator::describe::motion::{Motion, Source};
use crate::animator::graph::CurveId;
use crate::error::{Error, require};
use crate::locomotion::Gaits;
use crate::snapshot::Fingerprint;

/// Gives a draft of each clip as it is played, and a last one of the idle without its events.
pub(super) fn draft_gaits(
    description: &Description,
    place: &str,
    motions: &[Motion],
) -> Result<(Gaits, Vec<Draft>), Error> {
    let inherited = Inherited {
        speed: 1.0,
        feet: Vec::new(),
        adds_in_model_space: false,
        extractor: None,
    };
    let (mut drafts, mut clips) = (Vec::new(), Vec::new());
    for motion in motions {
        let mut add = || {
            require!(
                matches!(motion.source, Source::Named(_) | Source::Clip(_)),
                place,
                "each of its gaits must be a clip"
            );
            check_settings(place, motion, "a gait", &[&["range", "event", "curve"]])?;
            let own = draft(description, place, motion, &inherited)?;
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
    let (gaits, played) = Gaits::new(description.names.humanoid(place)?, &clips, key.into())?;
    drafts.push(draft(description, place, &motions[gaits.idle], &inherited)?);
    drafts[motions.len()].events.clear();
    for (own, clip) in drafts
        .iter_mut()
        .zip(played.iter().chain([&played[gaits.idle]]))
    {
        own.node.curves = clip
            .curves()
            .map(|(name, curve)| (CurveId::of(name), curve.clone()))
            .collect();
        own.node.curves.sort_by_key(|&(id, _)| id);
        (own.node.clip, own.node.start, own.node.length) =
            (clip.clone(), 0.0, clip.duration().into());
        own.windows.clear();
    }
    Ok((gaits, drafts))
}
