//! Timing some work again and again.

use std::time::{Duration, Instant};

use serde::Serialize;

pub const WARM_UP_FRAMES: usize = 3;
const MEASURED_FRAMES: std::ops::Range<usize> = 10..100_000;
const MEASURED_TIME: Duration = Duration::from_secs(1);
/// Frames of fewer characters than this are timed several at once, to outlast the clock's cost.
const CHARACTERS_PER_TIMING: usize = 200;

#[derive(Serialize)]
pub struct Timing {
    pub min: f64,
    pub median: f64,
}

/// As [`time`], for a frame that may be too short to time alone.
pub fn time_frames(characters: usize, mut frame: impl FnMut()) -> Timing {
    let repeats = CHARACTERS_PER_TIMING.div_ceil(characters);
    time(repeats * characters, || (0..repeats).for_each(|_| frame()))
}

/// The nanoseconds that `work` takes for each of its `characters`.
pub fn time(characters: usize, mut work: impl FnMut()) -> Timing {
    (0..WARM_UP_FRAMES).for_each(|_| work());
    let mut times = Vec::with_capacity(MEASURED_FRAMES.end);
    let began = Instant::now();
    while times.len() < MEASURED_FRAMES.start
        || (times.len() < MEASURED_FRAMES.end && began.elapsed() < MEASURED_TIME)
    {
        let start = Instant::now();
        work();
        times.push(start.elapsed().as_secs_f64() * 1e9 / characters as f64);
    }
    times.sort_by(f64::total_cmp);
    Timing {
        min: times[0],
        median: times[times.len() / 2],
    }
}
