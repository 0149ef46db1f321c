//! One looping clip of an animal, as it was measured.

use std::ops::Range;

use glam::Vec3;

use crate::clip::Clip;
use crate::locomotion::body::Body;
use crate::locomotion::contacts::Track;
use crate::locomotion::gait::{MOST_CYCLES, within};
use crate::math::easing::wrapped;
use crate::math::level::{direction_of, heading_of};

/// In radians, how far from straight ahead or straight back it may go.
const ASKEW: f32 = 0.6;

/// A *phase* runs from 0 to 1 between two landings of the first leg.
#[derive(Clone, Debug)]
pub(crate) struct Stride {
    /// Among the set's.
    pub clip: usize,
    /// Below 0 it goes backwards.
    pub speed: f32,
    /// Cycles a second.
    pub frequency: f32,
    duration: f32,
    cycles: usize,
    /// The time of the first landing.
    start: f32,
    is_reversed: bool,
    /// The phase at which each foot lands, with its side.
    pub landings: Vec<(f32, usize)>,
}

impl Stride {
    /// From each of its `feet`. `known` is its velocity, if it travelled.
    pub(in crate::locomotion) fn new(
        body: &Body,
        clip: &Clip,
        index: usize,
        feet: &[Track],
        known: Option<Vec3>,
    ) -> Result<Self, String> {
        let contacts_at =
            |ground: Vec3| Vec::from_iter(feet.iter().map(|foot| foot.contacts(ground, true)));
        let ground_over = |spans: &[Vec<Range<usize>>]| {
            // A paw that is landing or lifting is not yet with the ground.
            let middle =
                |span: &Range<usize>| span.start + span.len() / 5..span.end - span.len() / 5;
            let spans = Vec::from_iter(
                spans
                    .iter()
                    .map(|own| Vec::from_iter(own.iter().map(middle))),
            );
            let counts = spans
                .iter()
                .map(|own| own.iter().map(Range::len).sum::<usize>() as f32);
            let each = feet
                .iter()
                .zip(&spans)
                .zip(counts.clone())
                .map(|((foot, spans), count)| foot.velocity_over(spans) * count);
            each.sum::<Vec3>() / counts.sum::<f32>().max(1.0)
        };
        let guess = known.map_or_else(|| Track::ground_velocity(feet), |own| -own);
        let spans = contacts_at(ground_over(&contacts_at(guess)));
        let velocity = known.unwrap_or_else(|| -ground_over(&spans));
        let stepping = Vec::from_iter(spans.iter().filter(|own| !own.is_empty()));
        if velocity.length() < 0.1 * body.leg_length || 2 * stepping.len() < feet.len() {
            return Err(
                "its feet move but do not carry it anywhere, so it is neither an idle nor a gait"
                    .to_owned(),
            );
        }
        let bearing = wrapped(heading_of(velocity) - body.front).abs();
        if bearing.min(std::f32::consts::PI - bearing) > ASKEW {
            return Err(
                "it goes sideways, and an animal's gaits go forwards or backwards".to_owned(),
            );
        }
        let cycles = stepping.iter().map(|own| own.len()).min().unwrap_or(1);
        if cycles > MOST_CYCLES {
            return Err(format!(
                "it has {cycles} strides, and may have {MOST_CYCLES}; trim it"
            ));
        }
        let (seconds, frequency) = (feet[0].seconds, cycles as f32 / clip.duration());
        let start = stepping[0][0].start as f32 * seconds;
        let landing = |(own, &side): (&Vec<Range<usize>>, &usize)| {
            Some((
                ((own.first()?.start as f32 * seconds - start) * frequency).rem_euclid(1.0),
                side,
            ))
        };
        Ok(Self {
            clip: index,
            speed: velocity.dot(direction_of(body.front)),
            duration: clip.duration(),
            is_reversed: false,
            landings: spans.iter().zip(&body.sides).filter_map(landing).collect(),
            frequency,
            cycles,
            start,
        })
    }

    /// Played backwards, to stand in for a gait that is missing. Its feet land about where they lifted.
    pub(super) fn reversed(&self) -> Self {
        Self {
            speed: -self.speed,
            is_reversed: true,
            landings: self
                .landings
                .iter()
                .map(|&(phase, side)| ((0.4 - phase).rem_euclid(1.0), side))
                .collect(),
            ..self.clone()
        }
    }

    /// The clip's time at a phase of one of its cycles.
    pub(super) fn time(&self, cycle: usize, phase: f32) -> f32 {
        let seconds = ((cycle % self.cycles) as f32 + phase) / self.frequency;
        within(
            self.start + if self.is_reversed { -seconds } else { seconds },
            self.duration,
        )
    }
}
