//! Finding walks that pass for a walk backwards when they are played so, for takes that have none.

use super::coverage::{Coverage, SECTORS};
use super::oddness::Measured;
use super::samples::runs;
use super::segment::Segment;

const MOST_WALKS: usize = 8;
/// In seconds.
const LENGTHS: [f32; 2] = [1.5, 8.0];
/// In leg lengths a second.
const SPEEDS: std::ops::Range<f32> = 0.4..1.8;

/// Among one tag's segments: each walk's take, and the clip's times at its end and at its start.
pub(super) fn walks_to_reverse(measured: &[Measured], leg: f32) -> Vec<(usize, [f32; 2])> {
    let segments = Vec::from_iter(measured.iter().map(|(segment, _)| segment).enumerate());
    if segments.is_empty() || Coverage::new(&segments, false, leg).speeds[SECTORS / 2].is_some() {
        return Vec::new();
    }
    let mut walks = Vec::new();
    for (_, segment) in segments {
        let count = segment.period.map_or(segment.frames.len(), |own| own + 1);
        for run in runs(count, |frame| is_walking(segment, frame, leg)) {
            let [start, end] =
                [run.start, run.end - 1].map(|frame| frame as f32 / segment.frames_per_second);
            if segment.period.is_some() && run.len() == count {
                walks.push((f32::INFINITY, segment.take, [f32::INFINITY, 0.0]));
            } else if end - start >= LENGTHS[0] {
                let span = [end.min(start + LENGTHS[1]), start];
                walks.push((
                    end - start,
                    segment.take,
                    span.map(|time| segment.clip_time(time)),
                ));
            }
        }
    }
    walks.sort_by(|a, b| b.0.total_cmp(&a.0));
    let longest = walks.into_iter().take(MOST_WALKS);
    longest.map(|(_, take, span)| (take, span)).collect()
}

/// Plainly, forwards, and about straight.
fn is_walking(segment: &Segment, frame: usize, leg: f32) -> bool {
    let (own, seconds) = (&segment.frames[frame], 0.2);
    let (way, turn) = segment.travel(frame as f32 / segment.frames_per_second, seconds);
    own.oddness < 1.0
        && own.running < 0.5
        && SPEEDS.contains(&(way.z / (seconds * leg)))
        && way.x.abs() < 0.4 * way.z
        && turn.abs() < 0.8 * seconds
}
