//! A state as it is played: clips that share one *phase*, which runs from 0 to 1 over its length.

mod space;

pub(super) use space::{Shares, Space};

use super::Repeat;
use super::root_motion::{Path, Stride};
use crate::clip::Clip;

#[derive(Debug)]
pub(super) struct State {
    pub name: String,
    /// None for an empty state, one for a clip, and any number for a blend space.
    pub members: Vec<Member>,
    pub space: Option<Space>,
    pub repeat: Repeat,
    pub speed: f32,
    /// Whether any member goes round more than once in a cycle.
    pub has_inner_loops: bool,
}

#[derive(Debug)]
pub(super) struct Member {
    pub clip: Clip,
    /// The part of the clip that is played. The length is negative if it is played backwards.
    pub start: f64,
    pub length: f64,
    /// How many times that part goes round in one cycle of the state, and how long they all take.
    pub loops: u8,
    pub seconds: f64,
    /// The share of those loops that is reached at evenly spaced phases, from 0 to 1. The last is 1
    /// more than the first; without sync markers they are just 0 and 1.
    pub knots: Vec<f64>,
    /// Each event's phase, rising, and the index of its name.
    pub marks: Vec<(f64, u32)>,
    pub path: Path,
}

impl Member {
    pub fn whole(clip: Clip) -> Self {
        let length = f64::from(clip.duration());
        Self {
            clip,
            start: 0.0,
            length,
            loops: 1,
            seconds: length,
            knots: vec![0.0, 1.0],
            marks: Vec::new(),
            path: Path::default(),
        }
    }

    /// The share of the part that is reached at a phase, counting whole loops.
    #[inline]
    fn share_at(&self, phase: f64) -> f64 {
        let share = match self.knots[..] {
            [first, _] => first + phase,
            _ => interpolate(self.knots.len() - 1, |knot| self.knots[knot], phase),
        };
        share * f64::from(self.loops)
    }

    /// The phase at which a share of the cycle's loops is reached.
    pub fn phase_of(&self, share: f64) -> f64 {
        let share = if share < self.knots[0] {
            share + 1.0
        } else {
            share
        };
        invert(self.knots.len() - 1, |knot| self.knots[knot], share)
    }

    /// The clip's time at a phase from 0 to 1.
    #[inline]
    pub fn time_at(&self, phase: f64) -> f32 {
        let share = self.share_at(phase);
        // The end of a loop counts as its end, not as the next one's start.
        let whole_loops = if share > 1.0 {
            f64::from(share.next_down() as u8)
        } else {
            0.0
        };
        (self.start + self.length * (share - whole_loops)) as f32
    }

    /// The root motion from one phase to another, either of which may be any number of loops on.
    pub fn travel(&self, from: f64, to: f64) -> Stride {
        let at = |share: f64| self.path.at(self.start + self.length * share);
        let [from, to] = [from, to].map(|phase| self.share_at(phase));
        let mut travel = at(from - from.floor()).inverse();
        if to.floor() != from.floor() {
            // Each loop sets the path's start down where its end was.
            travel = travel.then(
                at(1.0)
                    .then(at(0.0).inverse())
                    .repeated(to.floor() - from.floor()),
            );
        }
        travel.then(at(to - to.floor()))
    }
}

impl State {
    pub fn new(name: String, members: Vec<Member>) -> Self {
        Self {
            name,
            has_inner_loops: members.iter().any(|member| member.loops > 1),
            members,
            space: None,
            repeat: Repeat::Loop,
            speed: 1.0,
        }
    }

    /// The members that have weight.
    #[inline]
    pub fn shares(&self, parameters: &[f32]) -> Shares {
        match &self.space {
            Some(space) => space.shares(parameters),
            None => Shares::new([(0, self.members.len() as f32), (0, 0.0), (0, 0.0)]),
        }
    }

    /// How many times its clips go round in a cycle, by weight. Exit times count those, so that they
    /// do not depend on a clip without weight.
    #[inline]
    pub fn loops(&self, parameters: &[f32]) -> f64 {
        if !self.has_inner_loops {
            return 1.0;
        }
        let loops = |(member, share): (usize, f32)| {
            f64::from(self.members[member].loops) * f64::from(share)
        };
        self.shares(parameters).iter().map(loops).sum()
    }

    #[inline]
    pub fn clock(&self, shares: Shares) -> Clock<'_> {
        let mut clock = Clock {
            paces: [(&[], 0.0); 3],
            segments: 1,
            length: 0.0,
            weighted: 0.0,
        };
        let mut total = 0.0;
        for (pace, (member, weight)) in clock.paces.iter_mut().zip(shares.all()) {
            // A still pose has no say in how long a cycle takes.
            if let Some(member) = self
                .members
                .get(member as usize)
                .filter(|member| weight > 0.0 && member.seconds > 0.0)
            {
                *pace = (&member.knots, member.seconds * f64::from(weight));
                (clock.segments, clock.weighted, total) = (
                    member.knots.len() - 1,
                    clock.weighted + pace.1,
                    total + f64::from(weight),
                );
            }
        }
        clock.length = if total == 0.0 || total == 1.0 {
            clock.weighted
        } else {
            clock.weighted / total
        };
        clock
    }
}

/// Converts between a state's phase and its seconds, for one set of weights. Between two sync
/// markers, the state takes the weighted mean of the times that its clips take.
pub(super) struct Clock<'a> {
    /// Each clip's knots, and its seconds times its weight.
    paces: [(&'a [f64], f64); 3],
    /// The sum of those.
    weighted: f64,
    segments: usize,
    /// The seconds of one cycle, which may be 0.
    pub length: f64,
}

impl Clock<'_> {
    /// The share of the length that has passed at a knot.
    fn elapsed(&self, knot: usize) -> f64 {
        let timed = self.paces.iter().filter(|(knots, _)| !knots.is_empty());
        timed
            .map(|(knots, seconds)| (knots[knot] - knots[0]) * seconds)
            .sum::<f64>()
            / self.weighted
    }

    /// The lengths that have passed at a phase.
    #[inline]
    pub fn lengths_at(&self, phase: f64) -> f64 {
        if self.segments == 1 {
            phase
        } else {
            interpolate(self.segments, |knot| self.elapsed(knot), phase)
        }
    }

    /// The phase after `lengths` more, which may be negative.
    #[inline]
    pub fn advance(&self, phase: f64, lengths: f64) -> f64 {
        match self.segments == 1 || lengths == 0.0 {
            true => phase + lengths,
            false => self.advance_over_markers(phase, lengths),
        }
    }

    fn advance_over_markers(&self, phase: f64, lengths: f64) -> f64 {
        let reached = self.lengths_at(phase) + lengths;
        let advanced = reached.floor()
            + invert(
                self.segments,
                |knot| self.elapsed(knot),
                reached - reached.floor(),
            );
        // Rounding must not step back over an event.
        if lengths > 0.0 {
            advanced.max(phase)
        } else {
            advanced.min(phase)
        }
    }
}

/// The line through `segments + 1` evenly spaced values, which repeats 1 higher at each whole `x`.
#[inline]
fn interpolate(segments: usize, value: impl Fn(usize) -> f64, x: f64) -> f64 {
    let along = (x - x.floor()) * segments as f64;
    let segment = (along as usize).min(segments - 1);
    let (from, to) = (value(segment), value(segment + 1));
    x.floor() + from + (to - from) * (along - segment as f64)
}

/// Where, from 0 to 1, that line reaches `y`.
#[inline]
fn invert(segments: usize, value: impl Fn(usize) -> f64, y: f64) -> f64 {
    let segment = (1..segments).take_while(|&knot| value(knot) <= y).count();
    let (from, to) = (value(segment), value(segment + 1));
    (segment as f64 + (y - from) / (to - from)) / segments as f64
}
