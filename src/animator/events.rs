//! What happened during a step, and finding the marks that playback crossed.

use super::Repeat;
use super::graph::Compiled;

/// The most passes through one clip that one step reports events for: the last ones.
const MOST_PASSES: f64 = 1000.0;

/// Something that happened during the last [`Animator::advance`](crate::Animator::advance).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event<'a> {
    /// What happened.
    pub kind: EventKind,
    /// The name that was given to [`Motion::event`](super::Motion::event), or the state's.
    pub name: &'a str,
    /// The layer that it happened in.
    pub layer: &'a str,
    /// How much of the layer's pose its source gave at that moment, times the layer's weight. In
    /// a blend, two clips may fire the same footstep; take the heavier.
    pub weight: f32,
    /// How far into the step it happened, in the seconds that `advance` was given.
    pub time: f32,
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// Playback crossed a [`Motion::event`](super::Motion::event).
    Custom,
    /// A state that plays once reached its end.
    Finished,
    /// The layer entered a state.
    StateChanged,
}

/// An event as an animator stores it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Record {
    pub kind: EventKind,
    pub layer: u16,
    /// The index of the event's name, or of the state.
    pub index: u32,
    pub weight: f32,
    pub time: f32,
}

impl Record {
    pub fn named(self, graph: &Compiled) -> Event<'_> {
        let Self {
            kind,
            layer,
            index,
            weight,
            time,
        } = self;
        let name = match kind {
            EventKind::Custom => &graph.event_names[index as usize],
            EventKind::Finished | EventKind::StateChanged => &graph.states[index as usize].name,
        };
        Event {
            kind,
            name,
            layer: &graph.layers[usize::from(layer)].name,
            weight,
            time,
        }
    }
}

/// A voice's movement in one step. `to` is not wrapped, and may be below `from`.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub from: f64,
    pub to: f64,
    pub repeat: Repeat,
    /// Whether marks at `from` itself count, as they do for a voice that has just started.
    pub fresh: bool,
}

impl Sweep {
    /// Calls `fire` in order with each mark that is reached, and its unwrapped phase.
    ///
    /// A mark fires on arriving and not on leaving, so that a step that ends on one, and the step
    /// after it, fire it once between them.
    pub fn for_each_mark(self, marks: &[(f64, u32)], mut fire: impl FnMut(u32, f64)) {
        let Self {
            from,
            to,
            repeat,
            fresh,
        } = self;
        let backwards = to < from;
        // A loop's end and the next one's start are one moment, so passes that only touch count.
        let (first, last) = match repeat {
            Repeat::Once => (0.0, 0.0),
            _ if backwards => (from.floor().min(to.floor() + MOST_PASSES), to.ceil() - 1.0),
            _ => (
                (from.ceil() - 1.0).max(to.floor() - MOST_PASSES),
                to.floor(),
            ),
        };
        for step in 0..=(last - first).abs() as u32 {
            let pass = if backwards {
                first - f64::from(step)
            } else {
                first + f64::from(step)
            };
            let returning = repeat == Repeat::PingPong && pass.rem_euclid(2.0) == 1.0;
            // These are the phases as the voice will store them, so no rounding differs between steps.
            let (start, end) = (from - pass, to - pass);
            for index in 0..marks.len() {
                let (mark, name) = marks[if backwards != returning {
                    marks.len() - 1 - index
                } else {
                    index
                }];
                // A bounce is one moment, which the outward pass reports.
                if returning && (mark == 0.0 || mark == 1.0) {
                    continue;
                }
                let at = if returning { 1.0 - mark } else { mark };
                let crossed = if backwards {
                    end <= at && at < start
                } else {
                    start < at && at <= end
                };
                if crossed || (fresh && pass == 0.0 && at == start) {
                    fire(name, pass + at);
                }
            }
        }
    }
}
