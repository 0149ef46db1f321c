//! One clip of a state's blend tree.

use super::name::Name;
use super::signal::CurveId;
use crate::clip::root_path::{Displacement, RootPath};
use crate::clip::{Clip, Curve};

/// All of a state's clips share one *phase*, which runs from 0 to 1 over a cycle of the state.
#[derive(Debug)]
pub(in crate::animator) struct ClipNode {
    pub clip: Clip,
    /// The part of the clip that is played. The length is negative if it is played backwards.
    pub start: f64,
    pub length: f64,
    /// How many times that part goes round in one cycle of the state, and how long they all take.
    pub loops: u16,
    pub seconds: f64,
    /// Times its weight, this is the say that the clip has in how long a cycle takes.
    pub timing_weight: f64,
    /// How far it goes over the ground in a cycle, where a directional space needs that.
    pub stride: f64,
    /// The share of those loops that is reached at evenly spaced phases, from 0 to 1. The last is 1
    /// more than the first; without sync markers they are just 0 and 1.
    pub sync_points: Vec<f64>,
    /// By rising phase.
    pub events: Vec<EventMark>,
    pub windows: Vec<Window>,
    /// By rising id, in the seconds of `clip`.
    pub curves: Vec<(CurveId, Curve)>,
    pub path: RootPath,
    /// Whether its root motion takes it anywhere, beyond a sway.
    pub travels: bool,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::animator) struct EventMark {
    pub phase: f64,
    /// Among the state's names.
    pub name: u16,
    /// Its [label](super::state::State::label).
    pub label: u16,
    /// Among the state's [`EventGroups`](super::event_groups::EventGroups).
    pub group: u32,
}

/// A span of phases, which in a looping state may run past 1 and into the next cycle.
#[derive(Clone, Copy, Debug)]
pub(in crate::animator) struct Window {
    pub start: f64,
    pub length: f64,
    /// Among the state's names, and in a set of open windows.
    pub bit: u8,
}

/// A sync marker of a whole state.
#[derive(Clone, Debug)]
pub(in crate::animator) struct Marker {
    pub phase: f64,
    pub name: Name,
}

impl ClipNode {
    pub fn curve(&self, id: CurveId) -> Option<&Curve> {
        let found = self.curves.binary_search_by_key(&id, |&(own, _)| own);
        Some(&self.curves[found.ok()?].1)
    }

    /// The share of the part that is reached at a phase, counting whole loops.
    #[inline]
    fn share_at(&self, phase: f64) -> f64 {
        let share = match self.sync_points[..] {
            [first, _] => first + phase,
            _ => interpolate(
                self.sync_points.len() - 1,
                |point| self.sync_points[point],
                phase,
            ),
        };
        share * f64::from(self.loops)
    }

    /// The phase at which a share of the cycle's loops is reached.
    pub fn phase_of(&self, share: f64) -> f64 {
        let share = if share < self.sync_points[0] {
            share + 1.0
        } else {
            share
        };
        invert(
            self.sync_points.len() - 1,
            |point| self.sync_points[point],
            share,
        )
    }

    /// The clip's time at a phase from 0 to 1.
    #[inline]
    pub fn time_at(&self, phase: f64) -> f32 {
        let share = self.share_at(phase);
        // The end of a loop counts as its end, not as the next one's start.
        let whole_loops = if share > 1.0 {
            f64::from(share.next_down() as u16)
        } else {
            0.0
        };
        (self.start + self.length * (share - whole_loops)) as f32
    }

    /// The root motion from one phase to another, either of which may be any number of loops on.
    pub fn travel(&self, from: f64, to: f64) -> Displacement {
        let at = |share: f64| self.path.at(self.start + self.length * share);
        let [from, to] = [from, to].map(|phase| self.share_at(phase));
        let mut travel = at(from - floor(from)).inverse();
        if floor(to) != floor(from) {
            // Each loop sets the path's start down where its end was.
            travel = travel.then(
                at(1.0)
                    .then(at(0.0).inverse())
                    .repeated(floor(to) - floor(from)),
            );
        }
        travel.then(at(to - floor(to)))
    }
}

/// The line through `segments + 1` evenly spaced values, which repeats 1 higher at each whole `x`.
#[inline]
pub(super) fn interpolate(segments: usize, value: impl Fn(usize) -> f64, x: f64) -> f64 {
    let along = (x - floor(x)) * segments as f64;
    let segment = (along as u32 as usize).min(segments - 1);
    let from = value(segment);
    let to = value(segment + 1);
    floor(x) + from + (to - from) * (along - segment as f64)
}

/// Where, from 0 to 1, that line reaches `y`.
#[inline]
pub(super) fn invert(segments: usize, value: impl Fn(usize) -> f64, y: f64) -> f64 {
    let segment = (1..segments).take_while(|&point| value(point) <= y).count();
    let from = value(segment);
    let to = value(segment + 1);
    (segment as f64 + (y - from) / (to - from)) / segments as f64
}

/// Without SSE4.1, `f64::floor` is a call. Most phases lie within their first cycle.
#[inline(always)]
pub(super) fn floor(x: f64) -> f64 {
    if (0.0..1.0).contains(&x) {
        0.0
    } else {
        x.floor()
    }
}
