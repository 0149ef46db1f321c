//! The span of a take, its frames, and the moments at which curves are sampled.

use std::ops::Range;
use std::sync::Arc;

use ufbx::{AnimCurve, ExtrapolationMode, Interpolation};

use crate::clip::rate_of_keys;
use crate::import::error::Result;
use crate::import::limits::Allowance;

/// A scene's rate outside these is no rate that anything was animated at.
const RATES: Range<f64> = 1.0..241.0;
const USUAL_RATE: f64 = 30.0;
/// How far from a frame a key may be and still be on it, in frames.
const SLACK: f64 = 0.01;
/// The most degrees between two samples. At half a turn, they would be joined the wrong way round.
const WIDEST_TURN: f64 = 90.0;
const MOST_SAMPLES_A_FRAME: f64 = 32.0;

pub(super) struct Frames {
    /// In the file's seconds.
    span: Range<f64>,
    pub per_second: f64,
    /// Whether the take's own span was set aside, since it holds no key.
    pub has_moved: bool,
}

pub(super) struct Moments {
    /// In the file's seconds.
    pub in_file: Vec<f64>,
    /// The same in the clip's.
    pub times: Arc<[f32]>,
}

impl Frames {
    /// `curves` are all of the take's that change.
    pub fn new(take: &ufbx::AnimStack, scene_rate: f64, curves: &[&AnimCurve]) -> Self {
        let first = curves
            .iter()
            .map(|curve| curve.min_time)
            .fold(f64::INFINITY, f64::min);
        let last = curves
            .iter()
            .map(|curve| curve.max_time)
            .fold(f64::NEG_INFINITY, f64::max);
        let declared = take.time_begin..take.time_end;
        let holds_keys = (first < declared.end && declared.start < last)
            || curves.iter().any(|curve| goes_on(curve));
        let span = match (declared.is_empty(), first < last) {
            (false, true) if !holds_keys => first..last,
            (false, _) => declared.clone(),
            (true, true) => first..last,
            (true, false) => 0.0..0.0,
        };
        Self {
            has_moved: !declared.is_empty() && span != declared,
            per_second: rate(scene_rate, curves),
            span,
        }
    }

    pub fn seconds(&self) -> f32 {
        (self.span.end - self.span.start) as f32
    }

    /// Each frame, the curves' keys between frames, and the moments on both sides of a step. For curves that do not
    /// change, only the start. `turns` are those of them that are Euler angles.
    pub fn moments(
        &self,
        curves: &[&AnimCurve],
        turns: &[&AnimCurve],
        bytes: &Allowance,
    ) -> Result<Moments> {
        let Range { start, end } = self.span;
        let mut moments = vec![(0.0, start)];
        if !curves.is_empty() {
            let rate = self.per_second * self.samples_a_frame(turns);
            let first = (start * rate - SLACK).ceil();
            let count = ((end * rate + SLACK).floor() - first + 1.0).max(0.0);
            bytes.spend((16.0 * count) as u64)?;
            moments = (0..count as u64)
                .map(|frame| (first + frame as f64) / rate)
                .map(|time| (self.in_clip(time), time))
                .collect();
            let mut between = Vec::new();
            let keys = curves.iter().flat_map(|curve| {
                let from = curve.keyframes.partition_point(|key| key.time < start);
                curve
                    .keyframes
                    .iter()
                    .skip(from)
                    .take_while(move |key| key.time <= end)
            });
            // A key is sampled at its own time, which a frame's misses by rounding.
            for time in keys.map(|key| key.time).chain([start, end]) {
                let frame = time * rate - first;
                let own = moments
                    .get_mut(frame.round() as usize)
                    .filter(|_| (frame - frame.round()).abs() < SLACK && frame > -0.5);
                match own {
                    Some(own) if time == start || time == end => *own = (self.in_clip(time), time),
                    Some(own) => own.1 = time,
                    None => between.push((self.in_clip(time), time)),
                }
            }
            moments.append(&mut between);
            moments.sort_by(|a, b| a.1.total_cmp(&b.1));
            let steps = Vec::from_iter(
                curves
                    .iter()
                    .flat_map(|curve| beside_steps(curve, &moments)),
            );
            moments.extend(steps);
            moments.sort_by(|a, b| a.0.total_cmp(&b.0));
            moments.dedup_by_key(|moment| moment.0);
        }
        Ok(Moments {
            times: moments.iter().map(|moment| moment.0).collect(),
            in_file: moments.into_iter().map(|moment| moment.1).collect(),
        })
    }

    fn in_clip(&self, time: f64) -> f32 {
        ((time - self.span.start) as f32).clamp(0.0, self.seconds())
    }

    /// More than one where sparse keys spin. Baked keys leap by whole turns that are no motion.
    fn samples_a_frame(&self, turns: &[&AnimCurve]) -> f64 {
        let segments = turns.iter().flat_map(|curve| curve.keyframes.windows(2));
        let speeds = segments.filter_map(|pair| {
            let frames = (pair[1].time - pair[0].time) * self.per_second;
            let is_eased = pair[0].interpolation == Interpolation::Cubic;
            let glides =
                frames > 1.5 && (is_eased || pair[0].interpolation == Interpolation::Linear);
            glides.then(|| {
                (pair[1].value - pair[0].value).abs() / frames * if is_eased { 1.5 } else { 1.0 }
            })
        });
        (speeds.fold(0.0, f64::max) / WIDEST_TURN)
            .ceil()
            .clamp(1.0, MOST_SAMPLES_A_FRAME)
    }
}

/// Whether it cycles, or keeps its slope, beyond its keys.
fn goes_on(curve: &AnimCurve) -> bool {
    [&curve.pre_extrapolation, &curve.post_extrapolation]
        .iter()
        .any(|own| own.mode != ExtrapolationMode::Constant)
}

pub(super) fn changes(curve: &AnimCurve) -> bool {
    let differ = |pair: &[ufbx::Keyframe]| {
        pair[0].value != pair[1].value
            || (pair[0].interpolation == Interpolation::Cubic
                && (pair[0].right.dy != 0.0 || pair[1].left.dy != 0.0))
    };
    curve.keyframes.windows(2).any(differ)
}

/// The scene's, unless the densest curve is baked at another, as when an exporter does not say its rate.
fn rate(scene_rate: f64, curves: &[&AnimCurve]) -> f64 {
    let densest = curves.iter().max_by_key(|curve| curve.keyframes.len());
    let keys = densest.map_or(&[][..], |curve| &*curve.keyframes);
    let is_off = |key: &&ufbx::Keyframe| {
        let frame = (key.time - keys[0].time) * scene_rate;
        (frame - frame.round()).abs() > 0.05
    };
    let is_known = RATES.contains(&scene_rate);
    if is_known && (keys.len() < 8 || 4 * keys.iter().filter(is_off).count() < keys.len()) {
        return scene_rate;
    }
    let times = keys.iter().map(|key| (key.time - keys[0].time) as f32);
    let of_keys = rate_of_keys(times.collect())
        .map(f64::from)
        .filter(|rate| RATES.contains(rate));
    // Sparse keys that were scaled in time fit some fine rate by chance.
    let is_baked = |&rate: &f64| {
        !is_known || (keys[keys.len() - 1].time - keys[0].time) * rate < 1.5 * keys.len() as f64
    };
    of_keys
        .filter(is_baked)
        .unwrap_or(if is_known { scene_rate } else { USUAL_RATE })
}

/// For each step of a curve, the moment just on its other side. `moments` have every key within the span.
fn beside_steps<'a>(
    curve: &'a AnimCurve,
    moments: &'a [(f32, f64)],
) -> impl Iterator<Item = (f32, f64)> + 'a {
    const INSTANT: f64 = 1e-7;
    let moment = |time: f64| {
        let place = moments.partition_point(|moment| moment.1 < time - INSTANT);
        Some((
            place,
            *moments
                .get(place)
                .filter(|moment| moment.1 < time + INSTANT)?,
        ))
    };
    let jumps = curve
        .keyframes
        .windows(2)
        .filter(|pair| pair[0].value != pair[1].value);
    jumps.filter_map(move |pair| match pair[0].interpolation {
        Interpolation::ConstantPrev => {
            let (_, (time, in_file)) = moment(pair[1].time).filter(|&(place, _)| place > 0)?;
            Some((time.next_down().max(0.0), in_file - INSTANT))
        }
        Interpolation::ConstantNext => {
            let (_, (time, in_file)) =
                moment(pair[0].time).filter(|&(place, _)| place + 1 < moments.len())?;
            Some((time.next_up(), in_file + INSTANT))
        }
        _ => None,
    })
}
