//! Choosing a character's gaits from all of its clips.

use super::analysis::{Analysis, analyse};
use super::body::Body;
use super::gaits::ALIKE;
use crate::anatomy::Anatomy;
use crate::anatomy::name_hints::words_of;
use crate::clip::Clip;
use crate::math::easing::wrapped;

const IDLE_WORDS: [&str; 3] = ["idle", "stand", "standing"];
const GAIT_WORDS: [&str; 13] = [
    "trot",
    "canter",
    "gallop",
    "walk",
    "walking",
    "jog",
    "jogging",
    "run",
    "running",
    "sprint",
    "sprinting",
    "strafe",
    "strafing",
];
/// They say nothing of a style, as `crouch` or `injured` would.
const PLAIN_WORDS: [&str; 13] = [
    "forward",
    "forwards",
    "fwd",
    "back",
    "backward",
    "backwards",
    "bwd",
    "loop",
    "cycle",
    "travel",
    "anim",
    "in",
    "place",
];
/// Two gaits that go the same way are both taken only if one is this many times as fast.
const DISTINCT: f32 = 1.25;
const MOST_MEASURED: usize = 128;
const MOST_GAITS: usize = 16;

struct Going {
    bearing: f32,
    speed: f32,
}

impl Going {
    fn of(role: Analysis) -> Option<Self> {
        match role {
            Analysis::Gait(own) => Some(Self {
                bearing: own.bearing,
                speed: own.speed,
            }),
            Analysis::Stride(own) => Some(Self {
                bearing: std::f32::consts::PI * f32::from(own.speed < 0.0),
                speed: own.speed.abs(),
            }),
            _ => None,
        }
    }
}

/// An idle and the gaits to go with it, for [`Motion::gaits`](crate::animator::Motion::gaits), or none if either is lacking.
///
/// Clips with plain names, such as `Idle` or `Jog_Fwd_Loop`, come first, and each is measured to be what it is called. Others are
/// measured only to fill a gap. Clips for another skeleton are passed over.
pub fn propose_gaits(anatomy: impl Into<Anatomy>, clips: &[Clip]) -> Vec<&Clip> {
    let anatomy = anatomy.into();
    let body = Body::of(&anatomy);
    let fitting = clips
        .iter()
        .filter(|clip| clip.skeleton().fits(anatomy.skeleton()));
    let ranked = |words: &[&str]| {
        let mut ranked = Vec::from_iter(
            fitting
                .clone()
                .map(|clip| (strangeness(clip.name(), words), clip)),
        );
        ranked.sort_by_key(|&(strangeness, _)| strangeness);
        ranked.truncate(MOST_MEASURED);
        ranked
    };
    let role = |clip: &Clip| analyse(&body, clip, 0).ok().map(|(_, role)| role);
    let idle = ranked(&IDLE_WORDS)
        .into_iter()
        .find(|(_, clip)| matches!(role(clip), Some(Analysis::Idle(_))));

    let (mut gaits, mut style) = (Vec::<(&Clip, Going)>::new(), None);
    for (strangeness, clip) in ranked(&GAIT_WORDS) {
        if style.is_some_and(|first| strangeness > first) || gaits.len() == MOST_GAITS {
            break;
        }
        if let Some(gait) = role(clip).and_then(Going::of)
            && !gaits.iter().any(|(_, other)| are_alike(&gait, other))
        {
            style = Some(strangeness);
            gaits.push((clip, gait));
        }
    }
    let idle = idle.filter(|_| !gaits.is_empty());
    idle.map_or(Vec::new(), |(_, idle)| {
        [idle]
            .into_iter()
            .chain(gaits.iter().map(|&(clip, _)| clip))
            .collect()
    })
}

/// How many of a name's words tell of a style. It is highest for a name that has none of `wanted`.
fn strangeness(name: &str, wanted: &[&str]) -> usize {
    let words = words_of(name);
    let is_among = |word: &String, list: &[&str]| list.contains(&word.as_str());
    if !words.iter().any(|word| is_among(word, wanted)) {
        return usize::MAX;
    }
    words
        .iter()
        .filter(|word| word.len() > 1 && !is_among(word, wanted) && !is_among(word, &PLAIN_WORDS))
        .count()
}

fn are_alike(a: &Going, b: &Going) -> bool {
    wrapped(a.bearing - b.bearing).abs() < 2.0 * ALIKE
        && a.speed.max(b.speed) < DISTINCT * a.speed.min(b.speed)
}
