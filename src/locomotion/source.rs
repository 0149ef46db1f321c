//! The kinds of state that a character is steered with.

use super::animal::AnimalGaits;
use super::body::Body;
use super::drive::Drive;
use super::gaits::Gaits;
use super::matching::Matching;

#[derive(Debug)]
pub(crate) enum Locomotion {
    Gaits(Gaits),
    Animal(AnimalGaits),
    Matching(Matching),
}

impl Locomotion {
    #[inline]
    pub fn body(&self) -> &Body {
        match self {
            Self::Gaits(gaits) => &gaits.body,
            Self::Animal(gaits) => &gaits.body,
            Self::Matching(matching) => &matching.body,
        }
    }

    #[inline]
    pub fn matching(&self) -> Option<&Matching> {
        match self {
            Self::Matching(matching) => Some(matching),
            _ => None,
        }
    }

    /// Lists each of its state's clips that shows, with its time and its weight.
    #[inline]
    pub fn for_each_sample(&self, drive: &Drive, visit: &mut dyn FnMut(usize, f32, f32)) {
        match self {
            Self::Gaits(gaits) => gaits.for_each_sample(drive, visit),
            Self::Animal(gaits) => gaits.for_each_sample(drive, visit),
            Self::Matching(matching) => matching.for_each_sample(drive.stack.as_ref(), visit),
        }
    }

    /// The clip that has most weight now, with its time before and now.
    pub fn heaviest_span(&self, before: &Drive, now: &Drive) -> Option<(usize, f32, f32)> {
        if let Self::Matching(own) = self {
            return own.heaviest_span(before.stack.as_ref()?, now.stack.as_ref()?);
        }
        let (mut heaviest, mut from) = ((0, 0.0, 0.0), None);
        self.for_each_sample(now, &mut |clip, time, weight| {
            heaviest = if weight > heaviest.2 {
                (clip, time, weight)
            } else {
                heaviest
            }
        });
        self.for_each_sample(before, &mut |clip, time, _| {
            from = from.or((clip == heaviest.0).then_some(time))
        });
        Some((heaviest.0, from?, heaviest.1))
    }
}
