//! What a set of takes can do: how fast it goes each way, where it stands, and what it lacks.

use std::f32::consts::TAU;
use std::ops::Range;

use super::samples::{quantile, runs};
use super::segment::{Frame, Segment};
use crate::math::easing::wrapped;
use crate::math::level::heading_of;

/// Ways of going, from straight ahead round to the left.
pub(super) const SECTORS: usize = 8;
/// A way counts if so many frames keep it up for so many seconds.
const LEAST_FRAMES: usize = 15;
const KEPT_UP: f32 = 0.5;
/// In leg lengths and radians a second, the most that a standing body moves and turns, and that its hands move.
const STILL: [f32; 3] = [0.12, 0.25, 0.3];
const PLAIN: f32 = 0.5;
/// In seconds: the shortest stand, and the length from which a longer is no better.
const STANDS: Range<f32> = 0.3..5.0;
/// In leg lengths a second, what games commonly ask for forwards, and any other way.
const WANTED: [f32; 2] = [2.5, 0.9];

#[derive(Debug)]
pub(super) struct Coverage {
    /// For each sector, the slowest and the fastest speed that is kept up.
    pub speeds: [Option<[f32; 2]>; SECTORS],
    /// In order.
    pub stands: Vec<Stand>,
    /// The best of those. Without any, it is the stillest frame, and has no length.
    pub idle: Stand,
    /// Whether anything starts, stops, turns on the spot, and turns as it goes.
    maneuvers: [bool; 4],
    has_reversed_walks: bool,
}

/// A time in which a body stands plainly.
#[derive(Clone, Debug)]
pub(super) struct Stand {
    pub segment: usize,
    pub seconds: Range<f32>,
}

impl Coverage {
    /// Of at least one segment, each with its index.
    pub fn new(segments: &[(usize, &Segment)], mirrors: bool, leg: f32) -> Self {
        let mut speeds: [Vec<f32>; SECTORS] = Default::default();
        let (mut stands, mut maneuvers) = (Vec::new(), [false; 4]);
        let (mut idle, mut stillest) = (None, (f32::MAX, 0, 0.0));
        for &(index, segment) in segments {
            let time = |frame: usize| frame as f32 / segment.frames_per_second;
            let count = segment.period.map_or(segment.frames.len(), |own| own + 1);
            let mut unrest = Vec::new();
            for (frame, own) in segment.frames[..count].iter().enumerate() {
                let time = time(frame);
                let [(now, turn), (later, later_turn)] = [0.1, KEPT_UP].map(|seconds| {
                    let (way, turn) = segment.travel(time, seconds);
                    (way / seconds, turn.abs() / seconds)
                });
                let (speed, is_plain) = (later.length(), own.oddness < 2.0 * PLAIN);
                let is_seen = segment.period.is_some() || time + KEPT_UP <= segment.seconds();
                let is_steady = now.distance(later) < 0.2 * speed && later_turn < 0.7;
                if is_plain && is_seen && is_steady && speed > 0.35 * leg {
                    let bearing = heading_of(later);
                    speeds[sector_of(bearing)].push(speed);
                    speeds[sector_of(-bearing)].extend(mirrors.then_some(speed));
                }
                let soon = segment.travel(time + 1.0, 0.1).0.length() / 0.1;
                let [is_slow, will_be_slow] = [now.length(), soon].map(|own| own < 0.25 * leg);
                let is_plain = is_plain && !segment.is_reversed;
                let found = [
                    is_slow && soon > 0.8 * leg,
                    will_be_slow && now.length() > 0.8 * leg,
                    is_slow && will_be_slow && later_turn > 0.7,
                    !is_slow && later_turn > 0.7,
                ];
                (maneuvers.iter_mut().zip(found)).for_each(|(own, is)| *own |= is && is_plain);
                let is_stepping = (0..2).any(|foot| segment.swung_share(foot, time).is_some());
                unrest.push(unrest_of(own, [now.length() / leg, turn], is_stepping, leg));
                if unrest[frame] < stillest.0 {
                    stillest = (unrest[frame], index, time);
                }
            }
            for run in runs(count, |frame| unrest[frame] < 1.0) {
                let seconds = time(run.start)..time(run.end - 1);
                let length = seconds.end - seconds.start;
                let mean = unrest[run.clone()].iter().sum::<f32>() / run.len() as f32;
                let is_loop = segment.period.is_some() && run.len() == count;
                let merit = (if is_loop {
                    STANDS.end
                } else {
                    length.min(STANDS.end)
                }) * (1.2 - mean);
                if length >= STANDS.start {
                    idle = idle.filter(|&(best, _)| best >= merit);
                    idle.get_or_insert((merit, stands.len()));
                    stands.push(Stand {
                        segment: index,
                        seconds,
                    });
                }
            }
        }
        let (_, segment, time) = stillest;
        Self {
            speeds: speeds.map(|mut own| {
                let range = [quantile(&mut own, 0.05)?, quantile(&mut own, 0.98)?];
                (own.len() >= LEAST_FRAMES).then_some(range)
            }),
            idle: idle.map_or(
                Stand {
                    segment,
                    seconds: time..time,
                },
                |(_, stand)| stands[stand].clone(),
            ),
            has_reversed_walks: segments.iter().any(|(_, own)| own.is_reversed),
            stands,
            maneuvers,
        }
    }

    /// The stand that a segment is in at a time, or else its next.
    pub fn stand_from(&self, segment: usize, time: f32) -> Option<&Stand> {
        let passed =
            (self.stands).partition_point(|own| (own.segment, own.seconds.end) < (segment, time));
        self.stands.get(passed).filter(|own| own.segment == segment)
    }

    /// The sector that suits a way of going best. The `present` one is kept unless another is clearly better.
    pub fn best_sector(&self, bearing: f32, speed: f32, present: usize) -> usize {
        let cost = |sector: usize| {
            let [_, fastest] = self.speeds[sector]?;
            let bias = if sector == present { 0.15 } else { 0.0 };
            let haste = (speed / fastest - 1.3).clamp(0.0, 1.1);
            Some(wrapped(bearing - bearing_of(sector)).abs() + 1.5 * haste - bias)
        };
        let costs = (0..SECTORS).filter_map(|sector| Some((sector, cost(sector)?)));
        let best = costs.min_by(|a, b| a.1.total_cmp(&b.1));
        best.map_or(0, |(sector, _)| sector)
    }

    /// Each is a sentence without its capital and its stop.
    pub fn gaps(&self, leg: f32) -> Vec<String> {
        let ways = ["forwards", "left", "backwards", "right"];
        let mut gaps = Vec::new();
        for (sector, way) in (0..).step_by(2).zip(ways) {
            match self.speeds[sector] {
                _ if way == "backwards" && self.has_reversed_walks => gaps.push(
                    "nothing keeps moving backwards, so walks are played in reverse".to_owned(),
                ),
                None => gaps.push(format!("nothing keeps moving {way}")),
                Some([_, fastest]) if fastest < WANTED[sector.min(1)] * leg => {
                    // Down, since the body's sway is in it.
                    let fastest = (10.0 * fastest).floor().max(1.0) / 10.0;
                    gaps.push(format!("nothing moves {way} faster than {fastest:.1} m/s"))
                }
                _ => {}
            }
        }
        let deeds = ["starts", "stops", "turns on the spot", "turns as it goes"];
        let found = self.maneuvers.into_iter().zip(deeds);
        let found = found.chain([(!self.stands.is_empty(), "stands still")]);
        gaps.extend(
            found
                .filter(|own| !own.0)
                .map(|(_, deed)| format!("nothing {deed}")),
        );
        gaps
    }
}

/// Below 1 for a frame that stands plainly.
fn unrest_of(frame: &Frame, [speed, turn]: [f32; 2], is_stepping: bool, leg: f32) -> f32 {
    let shares = [
        speed / STILL[0],
        turn / STILL[1],
        frame.restlessness / (STILL[2] * leg),
        frame.oddness / PLAIN,
    ];
    shares.into_iter().fold(0.0, f32::max) + if is_stepping { 1e3 } else { 0.0 }
}

pub(super) fn bearing_of(sector: usize) -> f32 {
    wrapped(sector as f32 * TAU / SECTORS as f32)
}

fn sector_of(bearing: f32) -> usize {
    ((bearing / TAU + 1.0) * SECTORS as f32).round() as usize % SECTORS
}
