//! Timing a blend of gaits, so that the character moves at the speed that is asked for.

use super::clip::Draft;
use super::sync::require_room;
use crate::error::Error;

/// The most times that a clip goes round to fit beside a standing one.
const MOST_LOOPS: u16 = 16;
/// The weight in timing that a standing clip keeps, as a share of the fastest gait's.
const LEAST_TIMING_WEIGHT: f64 = 1e-4;

/// All clips of a blend space take one cycle, so a long standing clip would slow the gaits that it
/// is blended with, and their feet would skate. This puts enough loops of the shorter clips in a
/// cycle that all keep about their own pace.
pub(super) fn fit_to_standing(place: &str, drafts: &mut [Draft]) -> Result<(), Error> {
    let longest = |stands: bool| {
        let alike = drafts
            .iter()
            .filter(|draft| draft.markers.is_empty() == stands);
        alike.map(|draft| draft.node.seconds).fold(0.0, f64::max)
    };
    let standing = longest(true);
    let gait = longest(false);
    if gait == 0.0 {
        return Ok(());
    }
    let loops_in =
        |cycle: f64, seconds: f64| ((cycle / seconds).round() as u16).clamp(1, MOST_LOOPS);
    let gait_loops = loops_in(standing, gait);
    let markers: usize = drafts.iter().map(|draft| draft.markers.len()).sum();
    require_room(place, markers * usize::from(gait_loops))?;
    for draft in drafts.iter_mut().filter(|draft| draft.node.seconds > 0.0) {
        if draft.markers.is_empty() {
            draft.repeat(loops_in(gait * f64::from(gait_loops), draft.node.seconds));
        } else {
            draft.repeat(gait_loops);
        }
    }
    Ok(())
}

/// A blended cycle covers Σ w·v·T, for clips of weight w, speed v and length T. Taking the plain mean
/// Σ w·T for it would be too slow wherever the faster clip is the shorter. Weighting that mean by
/// speed gives Σ w·v·T / Σ w·v, and so exactly the speed Σ w·v.
pub(super) fn time_by_speed(drafts: &mut [Draft]) {
    let speed = |draft: &Draft| draft.ground_speed.unwrap_or(0.0);
    let fastest = drafts.iter().map(speed).fold(0.0, f64::max);
    if fastest.is_normal() {
        for draft in drafts {
            draft.node.timing_weight = (speed(draft) / fastest).max(LEAST_TIMING_WEIGHT);
        }
    }
}
