//! The clip edits that mend findings.

use sinew::inspect::Finding;
use sinew::{Clip, Pose};

use crate::sources::{ClipEdit, JITTER_SECONDS, SEAM_SECONDS, TravelEdit};
use crate::stage::frames::Frames;

#[derive(Clone, Copy)]
pub enum Fix {
    StartThere,
    CutFrame,
    CutPause,
    CloseLoop,
    LockFeet,
    StayInPlace,
    Smooth,
}

impl Fix {
    /// None where no edit helps, or the one that would has been made.
    pub fn of(finding: &Finding, edit: &ClipEdit, is_humanoid: bool) -> Option<Self> {
        match finding.kind() {
            "late-start" => Some(Self::StartThere),
            "stray-rest-frame" => Some(Self::CutFrame),
            "loop-hitch" => Some(Self::CutPause),
            "open-loop" if edit.close_loop.is_none() => Some(Self::CloseLoop),
            "foot-slide" if is_humanoid && !edit.lock_feet => Some(Self::LockFeet),
            "drift" if edit.travel_edit != TravelEdit::InPlace => Some(Self::StayInPlace),
            "jitter" if edit.smooth.is_none() => Some(Self::Smooth),
            _ => None,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::StartThere => "Start at the first key",
            Self::CutFrame => "Cut that frame",
            Self::CutPause => "Cut the pause",
            Self::CloseLoop => "Close the loop",
            Self::LockFeet => "Lock the feet",
            Self::StayInPlace => "Keep it in place",
            Self::Smooth => "Smooth it",
        }
    }

    /// `clip` is what `edit` has made so far, and the finding is at its second `time`.
    pub fn apply(self, edit: &mut ClipEdit, clip: &Clip, time: f32) {
        let keys = Frames::of(clip).keys;
        // Keys a rounding error apart are one.
        let after = keys.iter().copied().find(|&key| key > time + 1e-3);
        let before = keys.iter().copied().rfind(|&key| key < time - 1e-3);
        let is_at_start =
            before.is_none_or(|before| before <= keys[0] && time < clip.duration() / 2.0);
        let (start, end) = match self {
            Self::StartThere => (Some(time), None),
            Self::CutFrame if is_at_start => (after, None),
            Self::CutFrame => (None, before),
            Self::CutPause => (
                last_still_key(clip, &keys),
                Some(time).filter(|_| !is_at_start),
            ),
            Self::CloseLoop => {
                return edit.close_loop = Some(SEAM_SECONDS.min(clip.duration() / 2.0));
            }
            Self::Smooth => return edit.smooth = Some(JITTER_SECONDS),
            Self::LockFeet => return edit.lock_feet = true,
            Self::StayInPlace => return edit.travel_edit = TravelEdit::InPlace,
        };
        let [start, end] = [start, end].map(|time| time.map(|time| edit.original_time(time)));
        (edit.start, edit.end) = (start.unwrap_or(edit.start), end.or(edit.end));
    }
}

/// The last key at which every joint is still turned as at the start.
fn last_still_key(clip: &Clip, keys: &[f32]) -> Option<f32> {
    let [mut first, mut pose] = [(); 2].map(|()| Pose::new(clip.skeleton()));
    clip.sample(0.0, &mut first);
    let is_still = |&key: &f32| {
        clip.sample(key, &mut pose);
        clip.skeleton().depth_first().all(|node| {
            (first.local(node).rotation.inverse() * pose.local(node).rotation)
                .xyz()
                .length()
                < 2e-5
        })
    };
    keys.iter().copied().take_while(is_still).last()
}
