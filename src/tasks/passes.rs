//! Running the tasks of a register of characters, where each is one clip with others blended over it.
//!
//! That is most frames of most characters. Each clip is then sampled straight into the result.

use arrayvec::ArrayVec;

use super::runner::Tables;
use super::task::{Register, Space, Task};
use crate::clip::sampler::{self, Sample};
use crate::pose::locals::Locals;
use crate::simd::MOST_LANES;

const MOST_PASSES: usize = 8;

/// Every pose's first sample, then the second of those that have one, and so on.
#[derive(Default)]
pub(crate) struct Passes<'a>(ArrayVec<ArrayVec<Sample<'a>, MOST_LANES>, MOST_PASSES>);

/// Takes the tasks of one pose.
pub(crate) struct Listing<'p, 'a, T> {
    passes: &'p mut Passes<'a>,
    tables: T,
    pose: usize,
    count: usize,
    /// A layer's sample, until the task that blends it.
    layer: Option<Sample<'a>>,
    /// Whether any further clip can be blended straight in, and whether all so far could.
    takes_more: bool,
    fits: bool,
}

impl<'a> Passes<'a> {
    #[inline(always)]
    pub fn list<T: Tables<'a>>(&mut self, tables: T, pose: usize) -> Listing<'_, 'a, T> {
        Listing {
            passes: self,
            tables,
            pose,
            count: 0,
            layer: None,
            takes_more: false,
            fits: true,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, pass: usize, sample: Sample<'a>) {
        if pass == self.0.len() {
            self.0.push(ArrayVec::new());
        }
        self.0[pass].push(sample);
    }

    #[inline]
    pub fn run(&self, poses: &mut [&mut Locals]) {
        if let Some((first, later)) = self.0.split_first() {
            sampler::overwrite(first, poses);
            later
                .iter()
                .for_each(|samples| sampler::blend(samples, poses));
        }
    }
}

impl<'a, T: Tables<'a>> Listing<'_, 'a, T> {
    #[inline(always)]
    pub fn add(&mut self, task: Task) {
        let sample = match (task, self.layer.take()) {
            (
                Task::Sample {
                    into,
                    state,
                    clip,
                    time,
                    share,
                },
                None,
            ) if (self.count == 0) == (into == Register::Result && share == 1.0) => {
                let clip = self.tables.clip(state, clip);
                let is_direct = clip.blends_directly_over(self.tables.rest());
                self.fits &= self.count == 0 || (self.takes_more && is_direct);
                self.takes_more = is_direct;
                let mut sample = clip.sample_at(time);
                (sample.pose, sample.weight, sample.keyed_only) =
                    (self.pose, share, into == Register::LayerOverResult);
                if into != Register::Result {
                    self.layer = Some(sample);
                    return;
                }
                sample
            }
            (
                Task::Blend {
                    space: Space::Local,
                    region,
                    weight,
                },
                Some(mut sample),
            ) => {
                (sample.weight, sample.mask) = (
                    weight,
                    region.map(|region| &self.tables.region(region).mask),
                );
                sample
            }
            _ => return self.fits = false,
        };
        self.fits &= self.count < MOST_PASSES;
        if self.fits {
            self.passes.push(self.count, sample);
            self.count += 1;
        }
    }

    /// Gives whether the tasks could be listed. If not, none is.
    #[inline(always)]
    pub fn finish(self) -> bool {
        if !self.fits {
            self.passes.0[..self.count]
                .iter_mut()
                .for_each(|samples| _ = samples.pop());
        }
        self.fits
    }
}
