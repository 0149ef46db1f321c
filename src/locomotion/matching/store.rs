//! All that a database stores, and the checks that let the rest trust it.

use glam::Vec3;

use super::features::{Features, MOST_BONES, Weights};
use super::segment::Segment;
use super::stack::{Cursor, MOST_SEGMENTS};
use crate::error::{Error, require};
use crate::snapshot::Fingerprint;

pub(super) const PLACE: &str = "the matching database";
/// The most seconds of takes, and the most tags.
pub(super) const LONGEST: f32 = 6.0 * 3600.0;
pub(super) const MOST_TAGS: usize = 64;
pub(super) const HEAVIEST: f32 = 1000.0;

#[derive(Clone, Debug)]
pub(crate) struct Store {
    pub leg_length: f32,
    pub mirrors: bool,
    pub weights: Weights,
    pub takes: Vec<Take>,
    /// By rising take.
    pub segments: Vec<Segment>,
}

#[derive(Clone, Debug)]
pub(crate) struct Take {
    /// Of the model's clip.
    pub name: String,
    pub duration: f32,
    pub tag: Option<String>,
}

impl Store {
    pub(super) fn features(&self, cursor: Cursor) -> Features {
        let segment = &self.segments[cursor.segment];
        (self.weights).features(segment, cursor.time, cursor.is_mirrored, self.leg_length)
    }

    /// Each once, in order. None stands for the takes that have no tag.
    pub(super) fn tags(&self) -> Vec<Option<&str>> {
        let mut tags = Vec::from_iter(self.takes.iter().map(|take| take.tag.as_deref()));
        tags.sort_unstable();
        tags.dedup();
        tags
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        let Weights { groups, bones } = &self.weights;
        let mut weights = groups.iter().chain(bones.iter().map(|bone| &bone.weight));
        let frames = self.segments.iter().map(|segment| segment.frames.len());
        let is_sound = (1e-4..1e4).contains(&self.leg_length)
            && weights.all(|weight| (0.0..=HEAVIEST).contains(weight))
            && bones.len() <= MOST_BONES
            && bones.iter().all(|bone| bone.opposite < bones.len())
            && (1..=MOST_SEGMENTS).contains(&self.segments.len())
            && self.takes.len() <= MOST_SEGMENTS
            && frames.sum::<usize>() <= (100.0 * LONGEST) as usize
            && self.segments.is_sorted_by_key(|segment| segment.take)
            && self.tags().len() <= MOST_TAGS + 1;
        require!(is_sound, PLACE, "it is damaged; build it again");
        for (index, segment) in self.segments.iter().enumerate() {
            require!(
                self.is_sound(segment),
                PLACE,
                "its segment {index} is damaged; build it again"
            );
        }
        Ok(())
    }

    fn is_sound(&self, segment: &Segment) -> bool {
        let largest = 1e6 * self.leg_length.max(1.0);
        let count = segment.frames.len();
        self.takes.get(segment.take).is_some_and(|take| {
            (0.0..=LONGEST).contains(&take.duration) && (0.0..=LONGEST).contains(&segment.start)
        }) && (10.0..=100.0).contains(&segment.frames_per_second)
            && count >= 2
            && segment.period.is_none_or(|own| (1..count).contains(&own))
            && segment.bones.len() == count * self.weights.bones.len()
            && (numbers_of(segment).into_iter().flatten()).all(|number| number.abs() < largest)
            && segment.steps.iter().all(|steps| {
                steps.is_sorted_by(|a, b| a.landing <= b.landing)
                    && (steps.iter()).all(|step| step.lift < step.landing && step.cycle > 0.1)
            })
    }

    pub(super) fn fingerprint(&self) -> u64 {
        let mut hash = Fingerprint::new();
        hash.number(self.leg_length).flag(self.mirrors);
        hash.numbers(&self.weights.groups);
        for bone in &self.weights.bones {
            hash.text(&bone.name).number(bone.weight);
        }
        for take in &self.takes {
            hash.text(&take.name)
                .text(take.tag.as_deref().unwrap_or(""));
        }
        for segment in &self.segments {
            hash.index(segment.take)
                .flag(segment.is_reversed)
                .optional_index(segment.period);
            hash.numbers(&[segment.start, segment.frames_per_second]);
            for numbers in numbers_of(segment) {
                hash.whole(crc32fast::hash(bytemuck::cast_slice(numbers)).into());
            }
        }
        hash.finish()
    }
}

fn numbers_of(segment: &Segment) -> [&[f32]; 5] {
    [
        bytemuck::cast_slice::<Vec3, _>(std::slice::from_ref(&segment.drift)),
        bytemuck::cast_slice(&segment.frames),
        bytemuck::cast_slice(&segment.bones),
        bytemuck::cast_slice(&segment.steps[0]),
        bytemuck::cast_slice(&segment.steps[1]),
    ]
}
