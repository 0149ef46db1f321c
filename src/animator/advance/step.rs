//! One voice's movement through a piece of a step.

use super::events::Sweep;
use super::graph::Compiled;
use super::root_motion::Stride;
use super::state::{Clock, Shares, State};
use super::voices::Voice;
use super::{EventKind, Repeat};

/// Phases and lengths that differ by less than this are the same but for rounding.
pub(super) const ROUNDING: f64 = 1e-9;

pub(super) struct Step<'a> {
    pub state: &'a State,
    shares: Shares,
    clock: Clock<'a>,
    /// The lengths that it plays.
    pub lengths: f64,
    /// The phase that they reach, if nothing wraps or stops it.
    pub reached: f64,
}

impl<'a> Step<'a> {
    /// `seconds` is negative for backwards.
    #[inline(always)]
    pub fn new(graph: &'a Compiled, voice: &Voice, parameters: &[f32], seconds: f64) -> Self {
        let state = &graph.states[voice.state as usize];
        let shares = state.shares(parameters);
        let clock = state.clock(shares);
        let lengths = voice.lengths(state, &clock, seconds);
        let mut reached = clock.advance(voice.phase, lengths);
        // A step that was cut at an exit time of 1 must find the state at its very end.
        let end = f64::from(lengths > 0.0);
        if (reached - end).abs() < ROUNDING && voice.phase != end && lengths != 0.0 {
            reached = end;
        }
        Self {
            state,
            shares,
            clock,
            lengths,
            reached,
        }
    }

    pub fn travel(&self, voice: &Voice) -> Stride {
        let (from, to) = match voice.repeat {
            Repeat::Loop => (voice.phase, self.reached),
            _ => (voice.shown(voice.phase), voice.shown(self.reached)),
        };
        let members = self
            .shares
            .iter()
            .map(|(member, share)| (&self.state.members[member], share));
        let moving = members.filter(|(member, _)| !member.path.is_empty());
        moving.fold(Stride::default(), |sum, (member, share)| {
            sum.plus(member.travel(from, to), share.into())
        })
    }

    /// Gives `report` each event's kind and index, its source's share of the voice, and the share
    /// of the step's time before it.
    #[inline]
    pub fn report(&self, voice: &Voice, mut report: impl FnMut(EventKind, u32, f32, f64)) {
        let members = &self.state.members;
        if self
            .shares
            .iter()
            .any(|(member, _)| !members[member].marks.is_empty())
        {
            self.report_marks(voice, &mut report);
        }
        if voice.repeat == Repeat::Once && self.lengths != 0.0 {
            let end = f64::from(self.lengths > 0.0);
            if voice.wrapped(self.reached) == end && voice.phase != end {
                report(
                    EventKind::Finished,
                    voice.state,
                    1.0,
                    self.time_at(voice, end),
                );
            }
        }
    }

    /// Kept apart, since most steps need none of what this prepares.
    #[inline(never)]
    fn report_marks(&self, voice: &Voice, report: &mut impl FnMut(EventKind, u32, f32, f64)) {
        let sweep = Sweep {
            from: voice.phase,
            to: self.reached,
            repeat: voice.repeat,
            fresh: voice.fresh,
        };
        for (member, share) in self.shares.iter() {
            let marks = &self.state.members[member].marks;
            if !marks.is_empty() {
                sweep.for_each_mark(marks, |name, phase| {
                    report(EventKind::Custom, name, share, self.time_at(voice, phase))
                });
            }
        }
    }

    fn time_at(&self, voice: &Voice, phase: f64) -> f64 {
        match self.clock.lengths_at(phase) - self.clock.lengths_at(voice.phase) {
            0.0 => 0.0,
            lengths => (lengths / self.lengths).min(1.0),
        }
    }

    /// Moves the voice.
    #[inline]
    pub fn finish(&self, voice: &mut Voice) {
        (voice.phase, voice.fresh) = (voice.wrapped(self.reached), false);
        if voice.repeat == Repeat::Once && self.lengths != 0.0 {
            voice.held = voice.phase != self.reached;
        }
    }
}
