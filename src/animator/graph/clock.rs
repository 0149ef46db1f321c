//! Between a state's phase and its seconds.

use super::clip_node::{ClipNode, Marker, floor, interpolate, invert};
use super::state::Weights;

/// For one set of weights. Between two sync markers, the state takes the weighted mean of the times
/// that its clips take.
#[derive(Clone, Copy)]
pub(in crate::animator) struct Clock<'a> {
    pub weights: Weights<'a>,
    /// The sum of each clip's seconds times its say.
    weighted: f64,
    segments: usize,
    /// The seconds of one cycle, which may be 0.
    pub length: f64,
}

/// A still pose has no say in how long a cycle takes.
#[inline]
fn say(node: &ClipNode, weight: f32) -> f64 {
    if node.seconds > 0.0 {
        node.timing_weight * f64::from(weight)
    } else {
        0.0
    }
}

impl<'a> Clock<'a> {
    #[inline(always)]
    pub fn new(weights: Weights<'a>) -> Self {
        if let Some(only) = weights.state.only_clip() {
            return Self {
                weights,
                weighted: only.seconds,
                segments: 1,
                length: if weights.state.spaces.is_empty() {
                    only.seconds
                } else {
                    only.seconds / weights.haste()
                },
            };
        }
        let mut weighted = 0.0;
        let mut total = 0.0;
        weights.for_each(|node, weight| {
            weighted += node.seconds * say(node, weight);
            total += say(node, weight);
        });
        if total == 0.0 {
            return Self {
                weights,
                weighted,
                segments: 1,
                length: 0.0,
            };
        }
        Self {
            weights,
            weighted,
            segments: weights.state.clips[0].sync_points.len() - 1,
            length: weighted / (total * weights.haste()),
        }
    }

    /// What has [elapsed](Self::elapsed) at each sync point; nothing if the phase is even in time.
    pub fn sync_shares(&self) -> impl ExactSizeIterator<Item = f64> {
        (0..if self.segments == 1 {
            0
        } else {
            self.segments + 1
        })
            .map(|point| self.elapsed(point))
    }

    /// The share of the length that has passed at a sync point.
    fn elapsed(&self, point: usize) -> f64 {
        let mut seconds = 0.0;
        self.weights.for_each(|node, weight| {
            seconds += (node.sync_points[point] - node.sync_points[0])
                * (node.seconds * say(node, weight));
        });
        seconds / self.weighted
    }

    /// The lengths that have passed at a phase.
    #[inline]
    pub fn lengths_at(&self, phase: f64) -> f64 {
        if self.segments == 1 {
            phase
        } else {
            interpolate(self.segments, |point| self.elapsed(point), phase)
        }
    }

    /// The phase after `lengths` more, which may be negative.
    #[inline]
    pub fn advance(&self, phase: f64, lengths: f64) -> f64 {
        if self.segments == 1 || lengths == 0.0 {
            phase + lengths
        } else {
            self.advance_unevenly(phase, lengths)
        }
    }

    #[cold]
    fn advance_unevenly(self, phase: f64, lengths: f64) -> f64 {
        advance_over_markers(self.segments, |point| self.elapsed(point), phase, lengths)
    }

    /// The phase of this state that is in step with `phase` of another: as far past a marker of the
    /// same name, or else as far through a loop.
    pub fn phase_in_step_with(&self, other: &Clock<'_>, phase: f64) -> f64 {
        let own = &self.weights.state.markers[..];
        let others = &other.weights.state.markers[..];
        let by_markers = || {
            let passed = others.partition_point(|marker| marker.phase <= phase);
            let last = (passed + others.len()).checked_sub(1)? % others.len();
            let progress = (phase - others[last].phase).rem_euclid(1.0) / gap_after(others, last);
            // The same marker if the two states have the same cycle of them.
            let mut candidates = std::iter::once(last).chain(0..own.len());
            let same = candidates.find(|&at| {
                own.get(at)
                    .is_some_and(|marker| marker.name.id == others[last].name.id)
            })?;
            Some((own[same].phase + progress * gap_after(own, same)).fract())
        };
        by_markers().unwrap_or_else(|| {
            let share = (other.lengths_at(phase) * other.weights.loops()).fract();
            self.advance(0.0, share / self.weights.loops())
        })
    }
}

/// As [`Clock::advance`], by lengths that are not 0, given the share that has `elapsed` at each sync point.
#[inline(always)]
pub(in crate::animator) fn advance_over_markers(
    segments: usize,
    elapsed: impl Fn(usize) -> f64 + Copy,
    phase: f64,
    lengths: f64,
) -> f64 {
    let reached = interpolate(segments, elapsed, phase) + lengths;
    let advanced = floor(reached) + invert(segments, elapsed, reached - floor(reached));
    // Rounding must not step back over an event.
    if lengths > 0.0 {
        advanced.max(phase)
    } else {
        advanced.min(phase)
    }
}

/// The phase from a marker to the next, round the end of the cycle if need be.
fn gap_after(markers: &[Marker], index: usize) -> f64 {
    let next = markers
        .get(index + 1)
        .map_or(markers[0].phase + 1.0, |next| next.phase);
    (next - markers[index].phase).max(f64::MIN_POSITIVE)
}
