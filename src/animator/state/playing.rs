//! A playhead with its state, its weights and its speed: where it is going, and when it gets there.

use super::playhead::Playhead;
use crate::animator::graph::Repeat;
use crate::animator::graph::clock::Clock;
use crate::animator::graph::state::State;
use crate::animator::graph::transition::Cue;
use crate::clip::root_path::Displacement;

/// Phases and lengths that differ by less than this are the same but for rounding.
pub(in crate::animator) const ROUNDING: f64 = 1e-9;
/// More lengths than this in one step would leave an `f64` phase no fraction.
const MOST_LENGTHS: f64 = 1e12;

/// A *distance* here is a span of phase from the playhead on, in the direction that it plays.
#[derive(Clone, Copy)]
pub(in crate::animator) struct Playing<'a> {
    pub playhead: &'a Playhead,
    pub clock: Clock<'a>,
    /// The state's seconds in a second of playback; negative for backwards.
    pub rate: f64,
}

/// A playhead's movement over some seconds.
#[derive(Clone, Copy)]
pub(in crate::animator) struct Step {
    /// The lengths that it plays.
    pub lengths: f64,
    /// The phase that they reach, if nothing wraps or stops it.
    pub reached: f64,
}

impl Step {
    /// Over so many of a state's own seconds. `advance` is as its [clock](Clock::advance)'s.
    #[inline(always)]
    pub fn new(
        playhead: &Playhead,
        own_seconds: f64,
        length: f64,
        advance: impl FnOnce(f64, f64) -> f64,
    ) -> Self {
        let lengths = if length > 0.0 {
            (own_seconds / length).clamp(-MOST_LENGTHS, MOST_LENGTHS)
        } else if playhead.repeat() == Repeat::Once && own_seconds != 0.0 {
            own_seconds.signum()
        } else {
            0.0
        };
        let mut reached = advance(playhead.phase, lengths);
        // A step that was cut at an exit time of 1 must find the state at its very end.
        if !(ROUNDING..=1.0 - 2.0 * ROUNDING).contains(&reached) {
            std::hint::cold_path();
            let end = f64::from(lengths > 0.0);
            if (reached - end).abs() < ROUNDING && playhead.phase != end && lengths != 0.0 {
                reached = end;
            }
        }
        Self { lengths, reached }
    }
}

impl<'a> Playing<'a> {
    #[inline]
    pub fn state(&self) -> &'a State {
        self.clock.weights.state
    }

    #[inline]
    pub fn is_backwards(&self) -> bool {
        self.rate.is_sign_negative()
    }

    /// The phase at which a state that plays once stops.
    pub fn end(&self) -> f64 {
        f64::from(!self.is_backwards())
    }

    pub fn is_finished(&self) -> bool {
        self.playhead.repeat() == Repeat::Once && self.playhead.phase == self.end()
    }

    /// How many of the state's seconds it is into the state.
    pub fn time(&self) -> f32 {
        (self
            .clock
            .lengths_at(self.playhead.shown(self.playhead.phase))
            * self.clock.length) as f32
    }

    /// What counts as played, for exit times, after a jump to this many lengths from the start.
    pub fn played_at(&self, lengths: f64) -> f64 {
        let played = if self.is_backwards() {
            1.0 - lengths
        } else {
            lengths
        };
        self.clock.weights.loops() * played.max(0.0)
    }

    /// `seconds` may be negative. A state of no length passes in any time. One whose time comes from a parameter
    /// goes there in a step of no time.
    #[inline(always)]
    pub fn step(&self, seconds: f64) -> Step {
        if seconds == 0.0
            && let Some(reached) = self.clock.weights.given_phase()
        {
            return Step {
                lengths: reached - self.playhead.phase,
                reached,
            };
        }
        Step::new(
            self.playhead,
            seconds * self.rate,
            self.clock.length,
            |phase, lengths| self.clock.advance(phase, lengths),
        )
    }

    /// The root motion between two phases that are not wrapped.
    pub fn travel(&self, from: f64, to: f64) -> Displacement {
        let [from, to] = [from, to].map(|phase| self.playhead.on_path(phase));
        let mut travel = Displacement::default();
        self.clock.weights.for_each(|node, weight| {
            if !node.path.is_empty() {
                travel = travel.plus(node.travel(from, to), weight.into());
            }
        });
        travel
    }

    pub fn phase_after(&self, distance: f64) -> f64 {
        self.playhead.phase + distance * self.rate.signum()
    }

    /// The seconds of playback that a distance takes, which may be infinite.
    pub fn seconds_over(&self, distance: f64) -> f64 {
        if distance.is_infinite() {
            return distance;
        }
        if distance <= ROUNDING || self.clock.length == 0.0 {
            return 0.0;
        }
        let lengths = self.clock.lengths_at(self.phase_after(distance))
            - self.clock.lengths_at(self.playhead.phase);
        (lengths * self.clock.length / self.rate).abs()
    }

    /// The least distance, from `least` on, at which the playhead shows a phase; infinite if none.
    pub fn distance_to(&self, mark: f64, least: f64) -> f64 {
        let ahead = |mark: f64| (mark - self.playhead.phase) * self.rate.signum();
        let next_time = |mark: f64, period: f64| {
            // The remainder is a call, which few marks need.
            least
                + match ahead(mark) - least {
                    way if (0.0..period).contains(&way) => way,
                    way if -period < way && way < 0.0 => way + period,
                    way => way.rem_euclid(period),
                }
        };
        match self.playhead.repeat() {
            Repeat::Loop => next_time(mark, 1.0),
            Repeat::PingPong => next_time(mark, 2.0).min(next_time(2.0 - mark, 2.0)),
            Repeat::Once if ahead(mark) >= least => ahead(mark),
            Repeat::Once => f64::INFINITY,
        }
    }

    /// The seconds until a cue comes, or a state that plays once ends; 0 if that is now.
    pub fn until_cue(&self, cue: &Cue) -> f64 {
        let distance_to = |mark: f64| self.distance_to(mark, -ROUNDING);
        let mut distance = match cue {
            Cue::Phase(share) => distance_to(self.clock.advance(0.0, (*share).into())),
            Cue::Marker(name) => {
                let markers = self
                    .state()
                    .markers
                    .iter()
                    .filter(|marker| marker.name.id == name.id);
                markers
                    .map(|marker| distance_to(marker.phase))
                    .fold(f64::INFINITY, f64::min)
            }
        };
        if self.playhead.repeat() == Repeat::Once {
            distance = distance.min(distance_to(self.end()));
        }
        self.seconds_over(distance)
    }

    /// The set of windows that any clip with weight has open just past a distance.
    pub fn open_windows(&self, distance: f64) -> u32 {
        let phase = self.phase_after(distance + 2.0 * ROUNDING);
        if self.playhead.repeat() == Repeat::Once && !(0.0..=1.0).contains(&phase) {
            return 0;
        }
        let shown = self.playhead.shown(phase);
        let mut open = 0;
        self.clock.weights.for_each(|node, _| {
            for window in &node.windows {
                open |= u32::from((shown - window.start).rem_euclid(1.0) <= window.length)
                    << window.bit;
            }
        });
        open
    }

    /// The next distance past `after` at which any of these windows starts or ends.
    pub fn next_window_edge(&self, bits: u32, after: f64) -> f64 {
        let mut nearest = f64::INFINITY;
        self.clock.weights.for_each(|node, _| {
            for window in node
                .windows
                .iter()
                .filter(|window| bits >> window.bit & 1 == 1)
            {
                let end = window.start + window.length;
                for edge in [
                    window.start,
                    if end > 1.0 + ROUNDING { end - 1.0 } else { end },
                ] {
                    nearest = nearest.min(self.distance_to(edge, after + 1.5 * ROUNDING));
                }
            }
        });
        nearest
    }
}
