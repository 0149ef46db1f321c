//! Measuring a clip: whether it stands, loops, starts, stops or turns, and how its feet move.

use std::ops::Range;

use glam::{Affine3A, FloatExt, Vec3};

use super::animal::Stride;
use super::body::Body;
use super::contacts::Track;
use super::gait::{FootCycle, Gait, MOST_CYCLES, PIECES};
use super::maneuver::{Kind, Maneuver};
use crate::clip::Clip;
use crate::error::{Error, require};
use crate::math::easing::wrapped;
use crate::math::level::{heading_of, yaw};
use crate::pose::Pose;

const MOST_CLIPS: usize = 64;
const SAMPLES_PER_SECOND: f32 = 120.0;
const SAMPLE_COUNTS: [f32; 2] = [48.0, 2048.0];
/// In leg lengths: how far a standing clip's feet may stray, and from how far a clip counts as travelling.
const STANDING: f32 = 0.1;
const TRAVELLING: f32 = 0.3;
/// In radians: from how far a clip counts as turning, and how far from the front it may face.
const TURNING: f32 = 0.5;
const ASKEW: f32 = 1.1;
/// In seconds.
const LONGEST_MANEUVER: f32 = 8.0;

pub(super) enum Analysis {
    Idle(Stance),
    Gait(Box<Gait>),
    Maneuver(Maneuver),
    /// An animal's gait.
    Stride(Stride),
}

/// Each foot's base and heading.
pub(super) type Stance = [(Vec3, f32); 2];

/// Gives a set's clips as they are played, and the idle's index and stance. `add` is handed each of the others.
pub(super) fn sort(
    body: &Body,
    clips: &[Clip],
    mut add: impl FnMut(Analysis) -> Result<(), Error>,
) -> Result<(Vec<Clip>, usize, Stance), Error> {
    require!(
        clips.len() <= MOST_CLIPS,
        "the gaits",
        "there are over {MOST_CLIPS}"
    );
    let (mut played, mut idle) = (Vec::new(), None);
    for (index, clip) in clips.iter().enumerate() {
        let (own, role) = analyse(body, clip, index)?;
        played.push(own);
        let Analysis::Idle(stance) = role else {
            add(role)?;
            continue;
        };
        if let Some((other, _)) = idle.replace((index, stance)) {
            let reason = format_args!(
                "{:?} and {:?} both stand still, and only one can be the idle",
                clips[other].name(),
                clip.name()
            );
            return Err(Error::invalid("the gaits", reason));
        }
    }
    let (idle, stance) = idle.ok_or_else(|| {
        Error::invalid("the gaits", "none of the clips stands still; add an idle")
    })?;
    Ok((played, idle, stance))
}

/// Gives the clip as it is played, in place and on the floor, and what it is. `index` is its place in the set.
pub(super) fn analyse(body: &Body, clip: &Clip, index: usize) -> Result<(Clip, Analysis), Error> {
    clip.require_not_additive()?;
    let samples = Samples::new(body, clip, false);
    let (place, leg) = (&format!("clip {:?}", clip.name()), body.leg_length);
    require!(
        samples
            .middles
            .iter()
            .chain(samples.feet.iter().flat_map(|foot| &foot.bases))
            .all(|point| point.is_finite()),
        place,
        "its poses are not finite"
    );
    let (last, duration) = (samples.middles.len() - 1, clip.duration());
    let (travel, turn) = (
        samples.middles[last] - samples.middles[0],
        samples.headings[last] - samples.headings[0],
    );
    let speed_from = |first: usize| {
        (samples.middles[first + last / 10] - samples.middles[first])
            .dot(travel.normalize_or_zero())
    };
    let [at_start, at_end] = [0, last - last / 10].map(speed_from);
    // A start or a stop may stand askew at its still end.
    let changes_speed = travel.length() > leg && at_start.min(at_end) < 0.35 * at_start.max(at_end);
    let straightest = if changes_speed { ASKEW } else { TURNING };
    let kind = match (turn.abs() > straightest, travel.length() > TRAVELLING * leg) {
        (true, _) => {
            require!(
                travel.length() < leg,
                place,
                "it turns by {:.0}° as it travels, and may by {:.0}°; trim it to a straight part",
                turn.to_degrees().abs(),
                straightest.to_degrees()
            );
            Some(Kind::Turn)
        }
        (false, true) if at_start.max(at_end) < 0.03 * travel.length() => {
            return Err(Error::invalid(
                place,
                "it travels, but stands at both of its ends, so it is neither a loop, a start nor a stop",
            ));
        }
        (false, true) if at_start < 0.35 * at_end => Some(Kind::Start),
        (false, true) if at_end < 0.35 * at_start => Some(Kind::Stop),
        _ => None,
    };
    require!(
        kind.is_none() || !body.is_animal,
        place,
        "it starts, stops or turns, and an animal's gaits are only an idle and loops"
    );
    require!(
        kind.is_none() || duration <= LONGEST_MANEUVER,
        place,
        "it is no loop, and lasts {duration:.0} s, where a start, a stop or a turn may last {LONGEST_MANEUVER}; trim it"
    );
    let facing = if kind == Some(Kind::Turn) {
        samples.headings[0]
    } else {
        samples.headings.iter().sum::<f32>() / (last + 1) as f32
    };
    let askew = wrapped(facing - body.front).abs();
    require!(
        askew < ASKEW,
        place,
        "it faces {:.0}° away from the character's front; `sinew convert --zero-heading` turns it",
        askew.to_degrees()
    );

    let ground = Track::ground_velocity(&samples.feet);
    let floor = Vec3::Y
        * (samples
            .feet
            .iter()
            .map(|foot| foot.floor(ground))
            .sum::<f32>()
            / samples.feet.len() as f32);
    let moved = |path: &dyn Fn(f32) -> Affine3A| {
        let motion = |time: f32| {
            Affine3A::from_translation(-floor)
                * path(if duration > 0.0 { time / duration } else { 0.0 }).inverse()
        };
        clip.carried(&clip.body_tops(body.hips), motion)
    };
    // A clip that was made about the origin keeps its own place there.
    let centred = |offset: Vec3| {
        if offset.length() > 0.25 * leg {
            offset
        } else {
            Vec3::ZERO
        }
    };
    if let Some(kind) = kind {
        let maneuver = samples.maneuver(kind, index, travel, turn);
        let start = centred(samples.middles[0]);
        let played = moved(&|share| {
            let done = maneuver.progress_at(share * duration) / maneuver.total();
            Affine3A::from_rotation_translation(
                yaw(if kind == Kind::Turn { turn * done } else { 0.0 }),
                start + travel * done,
            )
        })?;
        return Ok((played, Analysis::Maneuver(maneuver)));
    }
    let offset = centred(samples.middles.iter().sum::<Vec3>() / (last + 1) as f32 - 0.5 * travel);
    let is_as_made = travel.length().max(floor.length()) < 1e-3 * leg && offset == Vec3::ZERO;
    let played = if is_as_made {
        clip.clone()
    } else {
        moved(&|share| Affine3A::from_translation(offset + travel * share))?
    };
    let samples = Samples::new(body, &played, false);
    let stands = |foot: &Track| {
        foot.bases
            .iter()
            .all(|base| base.distance(foot.bases[0]) < STANDING * leg)
    };
    let role = if samples.feet.iter().all(stands) {
        let pose = played.pose_at(0.0);
        Analysis::Idle([0, samples.feet.len() - 1].map(|foot| {
            (
                samples.feet[foot].bases[0].with_y(0.0),
                body.soles[foot].read(&pose).heading(),
            )
        }))
    } else {
        let known = Some(travel / duration).filter(|_| travel.length() > TRAVELLING * leg);
        let role = if body.is_animal {
            Stride::new(body, &played, index, &samples.feet, known).map(Analysis::Stride)
        } else {
            samples
                .gait(index, known)
                .map(|gait| Analysis::Gait(Box::new(gait)))
        };
        role.map_err(|reason| Error::invalid(place, reason))?
    };
    Ok((played, role))
}

/// A gait that [`analyse`] gave, played backwards.
pub(super) fn reversed(body: &Body, played: &Clip, index: usize) -> Option<Gait> {
    Samples::new(body, played, true).gait(index, None).ok()
}

/// A clip at even moments, the first and the last included.
struct Samples<'a> {
    body: &'a Body,
    clip: &'a Clip,
    is_reversed: bool,
    /// Between the hips, on the floor.
    middles: Vec<Vec3>,
    /// They are not wrapped.
    headings: Vec<f32>,
    feet: Vec<Track>,
}

impl<'a> Samples<'a> {
    fn new(body: &'a Body, clip: &'a Clip, is_reversed: bool) -> Self {
        let count = (clip.duration() * SAMPLES_PER_SECOND)
            .clamp(SAMPLE_COUNTS[0], SAMPLE_COUNTS[1])
            .round();
        let seconds = clip.duration() / count;
        let feet = Vec::from_iter((0..body.soles.len()).map(|foot| Track {
            size: body.foot_size(foot),
            bases: Vec::new(),
            seconds,
        }));
        let mut own = Self {
            body,
            clip,
            is_reversed,
            middles: Vec::new(),
            headings: Vec::new(),
            feet,
        };
        for sample in 0..=count as usize {
            let pose = own.pose_at(seconds * sample as f32);
            let heading = body.heading(&pose);
            own.middles.push(body.middle(&pose).with_y(0.0));
            own.headings.push(
                own.headings
                    .last()
                    .map_or(heading, |last| last + wrapped(heading - last)),
            );
            for (foot, sole) in own.feet.iter_mut().zip(&body.soles) {
                foot.bases.push(sole.base(&sole.read(&pose), 0.0));
            }
        }
        own
    }

    fn pose_at(&self, time: f32) -> Pose {
        self.clip.pose_at(if self.is_reversed {
            self.clip.duration() - time
        } else {
            time
        })
    }

    fn maneuver(&self, kind: Kind, clip: usize, travel: Vec3, turn: f32) -> Maneuver {
        let raw = |sample: usize| match kind {
            Kind::Turn => (self.headings[sample] - self.headings[0]) * turn.signum(),
            _ => (self.middles[sample] - self.middles[0]).dot(travel.normalize()),
        };
        let total = raw(self.middles.len() - 1);
        let mut furthest = 0.0_f32;
        let progress = (0..self.middles.len()).map(|sample| {
            furthest = furthest.max(raw(sample)).min(total);
            furthest
        });
        let mut landings = Vec::new();
        for (index, foot) in self.feet.iter().enumerate() {
            let spans = foot.contacts(Vec3::ZERO, false).into_iter();
            landings.extend(
                spans
                    .filter(|span| span.start > 0)
                    .map(|span| (span.start as f32 * foot.seconds, index)),
            );
        }
        landings.sort_by(|a, b| a.0.total_cmp(&b.0));
        Maneuver {
            clip,
            kind,
            duration: self.clip.duration(),
            progress: progress.collect(),
            travel,
            turn,
            landings,
        }
    }

    /// `known` is its velocity, if it travelled.
    fn gait(&self, clip: usize, known: Option<Vec3>) -> Result<Gait, String> {
        let (leg, seconds, duration) = (
            self.body.leg_length,
            self.feet[0].seconds,
            self.clip.duration(),
        );
        let contacts_at = |ground: Vec3| [0, 1].map(|foot| self.feet[foot].contacts(ground, true));
        let ground_over = |spans: &[Vec<Range<usize>>; 2]| {
            self.feet[0]
                .velocity_over(&spans[0])
                .midpoint(self.feet[1].velocity_over(&spans[1]))
        };
        let guess = known.map_or_else(|| Track::ground_velocity(&self.feet), |own| -own);
        let spans = contacts_at(ground_over(&contacts_at(guess)));
        let [left, right] = &spans;
        if left.is_empty() || right.is_empty() {
            return Err("its feet move, but are not found to step on the ground; a gait needs a step of each foot, which `convert --best-loop` can cut".to_owned());
        }
        let velocity = -ground_over(&spans);
        if velocity.length() < 0.1 * leg {
            return Err(
                "its feet move but do not carry it anywhere, so it is neither an idle nor a gait"
                    .to_owned(),
            );
        }
        let first = right.partition_point(|span| span.start < left[0].start);
        let count = self.middles.len() - 1;
        let later = |span: &Range<usize>| span.start + count..span.end + count;
        let right = Vec::from_iter(
            right[first..]
                .iter()
                .cloned()
                .chain(right[..first].iter().map(later)),
        );
        let steps = Vec::from_iter(
            left.iter()
                .zip(&right)
                .flat_map(|(left, right)| [left.clone(), right.clone()]),
        );
        let landings = Vec::from_iter(
            steps
                .iter()
                .chain([&later(&steps[0])])
                .map(|span| span.start as f32 * seconds),
        );
        let mean = duration / steps.len() as f32;
        if left.len() != right.len() {
            let (left, right) = (left.len(), right.len());
            return Err(format!(
                "its left foot lands {left} times and its right {right}; a gait is a loop of whole strides"
            ));
        }
        if landings
            .windows(2)
            .any(|pair| pair[1] - pair[0] < 0.3 * mean)
        {
            return Err(
                "its feet land together, and not in turn as a person's do in a walk or a run"
                    .to_owned(),
            );
        }
        if left.len() > MOST_CYCLES {
            return Err(format!(
                "it has {} strides, and may have {MOST_CYCLES}; trim it",
                left.len()
            ));
        }
        let mut gait = Gait {
            clip,
            duration,
            is_reversed: self.is_reversed,
            landings,
            speed: velocity.length(),
            bearing: wrapped(heading_of(velocity) - self.body.front),
            frequency: left.len() as f32 / duration,
            duty: (steps.iter().map(Range::len).sum::<usize>() as f32 / (2 * count) as f32)
                .clamp(0.05, 0.8),
            feet: Default::default(),
        };
        gait.feet = [0, 1].map(|foot| self.foot_cycle(&gait, foot, velocity));
        Ok(gait)
    }

    /// The mean over the gait's cycles.
    fn foot_cycle(&self, gait: &Gait, foot: usize, velocity: Vec3) -> FootCycle {
        let (sole, steps, duty) = (&self.body.soles[foot], gait.landings.len() - 1, gait.duty);
        let (mut mean, share) = (FootCycle::default(), 2.0 / steps as f32);
        let landing =
            |step: usize| gait.landings[step % steps] + gait.duration * (step / steps) as f32;
        for step in (foot..steps).step_by(2) {
            // From its landing, as phases go: evenly between one foot's landing and the other's.
            let [first, second, third] = [step, step + 1, step + 2].map(landing);
            let time_at = |phase: f32| {
                if phase < 0.5 {
                    first.lerp(second, 2.0 * phase)
                } else {
                    second.lerp(third, 2.0 * phase - 1.0)
                }
            };
            let read =
                |phase: f32| sole.read(&self.pose_at(time_at(phase).rem_euclid(gait.duration)));
            let standing = read(0.5 * duty);
            mean.stance += share * sole.base(&standing, 0.0).with_y(0.0);
            mean.heading += share * wrapped(standing.heading() - self.body.front);

            let over_ground = |time: f32| {
                sole.base(&read(duty.lerp(1.0, time)), time)
                    + velocity * time_at(duty.lerp(1.0, time))
            };
            let [from, to] = [0.0, 1.0].map(over_ground);
            for piece in 0..=PIECES {
                let time = piece as f32 / PIECES as f32;
                let base = over_ground(time);
                mean.ways[piece] +=
                    share * (base - from).dot(velocity) / (to - from).dot(velocity).max(1e-6);
                mean.lifts[piece] += share * (base.y - from.y.lerp(to.y, time)).max(0.0);
            }
        }
        mean.heading += self.body.front;
        mean
    }
}
