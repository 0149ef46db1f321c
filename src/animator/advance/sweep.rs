//! Finding the events that playback has crossed.

use crate::animator::graph::Repeat;
use crate::animator::graph::clip_node::EventMark;

/// The most passes through one clip that one step reports events for: the last ones.
const MOST_PASSES: f64 = 1000.0;

/// A playhead's movement in one step. `to` is not wrapped, and may be below `from`.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub from: f64,
    pub to: f64,
    pub repeat: Repeat,
    /// Whether marks at `from` itself count, as they do for a playhead that has just started.
    pub fresh: bool,
}

impl Sweep {
    /// Calls `fire` in order with each mark that is reached, and its unwrapped phase.
    ///
    /// A mark fires on arriving and not on leaving, so that a step that ends on one, and the step
    /// after it, fire it once between them.
    pub fn for_each_mark(self, marks: &[EventMark], mut fire: impl FnMut(EventMark, f64)) {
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
            // These are the phases as the playhead will store them, so no rounding differs between steps.
            let start = from - pass;
            let end = to - pass;
            for index in 0..marks.len() {
                let event = marks[if backwards != returning {
                    marks.len() - 1 - index
                } else {
                    index
                }];
                let mark = event.phase;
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
                    fire(event, pass + at);
                }
            }
        }
    }
}
