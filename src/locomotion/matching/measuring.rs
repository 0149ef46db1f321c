//! From a raw take to its segments.

use std::ops::Range;

use glam::{Affine3A, Vec3};

use super::cutting::{loops, sound_runs, unrolled};
use super::oddness::{Measured, Posture};
use super::samples::{SAMPLES_PER_SECOND, Sample, around, sample, samples_in, smoothed};
use super::segment::{Frame, Segment, Step};
use super::steps::Walk;
use super::swings::{drift, floor, grounded_runs, running, swings};
use crate::anatomy::Humanoid;
use crate::clip::Clip;
use crate::locomotion::body::Body;
use crate::math::easing::wrapped;
use crate::math::level::{direction_of, turned};

/// In seconds: the shortest part that is kept, the shortest and the longest loop, and how far a loop is unrolled on each side.
pub(super) const SHORTEST: f32 = 0.7;
const LOOPS: Range<f32> = 0.25..30.0;
const UNROLLED: f32 = 2.5;
/// The deviation in seconds by which the root is smoothed. It takes out most of a walk's sway, and cuts few corners.
const SMOOTHING: f32 = 0.18;
/// Every so many samples are a frame.
const STRIDE: usize = 2;

pub(super) struct Measurer<'a> {
    pub humanoid: &'a Humanoid,
    pub body: Body,
    pub bones: Vec<usize>,
}

/// A sound run of samples, and what has been found in it.
struct Passage {
    samples: Vec<Sample>,
    seconds: f32,
    drift: Vec3,
    roots: Vec<(Vec3, f32)>,
    hips: Vec<Vec3>,
    running: Vec<f32>,
    steps: [Vec<Step>; 2],
    grounded: Vec<Range<usize>>,
}

impl Measurer<'_> {
    /// Each segment between two of a clip's times. The second time may be the earlier.
    pub fn segments(&self, take: usize, clip: &Clip, span: [f32; 2]) -> Vec<Measured> {
        let mut all = self.forwards(take, clip, span);
        for (segment, _) in &mut all {
            (segment.is_reversed, segment.start) = (
                span[1] < span[0],
                span[0] + segment.start.copysign(span[1] - span[0]),
            );
            segment.start = segment.start.max(0.0);
        }
        all
    }

    /// Their starts count from that of the `span`.
    fn forwards(&self, take: usize, clip: &Clip, span: [f32; 2]) -> Vec<Measured> {
        let (leg, duration) = (self.body.leg_length, (span[1] - span[0]).abs());
        let says_it_loops = if duration == clip.duration() {
            clip.is_looping()
        } else {
            Some(false)
        };
        // A single pose is held.
        let duration = if duration < 0.05 { 1.0 } else { duration };
        let frames = (duration * SAMPLES_PER_SECOND / STRIDE as f32).round();
        let intervals = STRIDE * frames.max(1.0) as usize;
        let seconds = duration / intervals as f32;
        let samples = sample(
            self.humanoid,
            &self.body,
            &self.bones,
            clip,
            (span, intervals),
        );
        let sound = sound_runs(&samples, leg);
        if sound.first() == Some(&(0..samples.len()))
            && LOOPS.contains(&duration)
            && loops(&samples, says_it_loops, leg)
        {
            let laps = (UNROLLED / duration).ceil() as usize;
            let drift = drift(&self.body, &samples, seconds);
            let passage = self.passage(unrolled(&samples, [laps; 2]), seconds, drift);
            let first = laps * intervals;
            let kept = first..first + intervals + samples_in(0.6 * UNROLLED);
            let is_within = |run: &Range<usize>| run.start <= first && run.end >= kept.end;
            if passage.grounded.iter().any(is_within) {
                let (mut segment, postures) = passage.segment(take, 0.0, kept, leg);
                // Its root is the clip's own at the start of the loop.
                let lead = drift * (first as f32 * seconds);
                segment.frames.iter_mut().for_each(|own| own.root -= lead);
                segment.period = Some(intervals / STRIDE);
                return vec![(segment, postures)];
            }
        }
        let is_long = |run: &Range<usize>| run.len() > samples_in(SHORTEST);
        let mut segments = Vec::new();
        for run in sound.into_iter().filter(is_long) {
            let own = &samples[run.clone()];
            let passage = self.passage(own.to_vec(), seconds, drift(&self.body, own, seconds));
            for kept in passage.grounded.iter().filter(|run| is_long(run)).cloned() {
                let start = (run.start + kept.start) as f32 * seconds;
                let lead = passage.drift * (kept.start as f32 * seconds);
                let (mut segment, postures) = passage.segment(take, start, kept, leg);
                segment.frames.iter_mut().for_each(|own| own.root -= lead);
                segments.push((segment, postures));
            }
        }
        segments
    }

    fn passage(&self, samples: Vec<Sample>, seconds: f32, drift: Vec3) -> Passage {
        let drifted = |(index, sample): (usize, Sample)| {
            let way = drift * (index as f32 * seconds);
            sample.moved(Affine3A::from_translation(way), 0.0)
        };
        let samples = Vec::from_iter(samples.into_iter().enumerate().map(drifted));
        let deviation = SMOOTHING / seconds;
        let path = Vec::from_iter(samples.iter().map(|sample| sample.middle.with_y(0.0)));
        let path = smoothed(&path, deviation);
        let headings = Vec::from_iter(samples.iter().map(|sample| sample.heading));
        let swings = swings(&self.body, &samples, &path);
        let places = (path.iter().zip(floor(&samples, &swings))).map(|(at, y)| at.with_y(y));
        let roots = Vec::from_iter(places.zip(smoothed(&headings, deviation)));
        let walk = Walk {
            body: &self.body,
            samples: &samples,
            roots: &roots,
            seconds,
        };
        let hips = Vec::from_iter(samples.iter().map(|sample| sample.hips));
        Passage {
            hips: smoothed(&hips, 1.0),
            running: running(&swings, samples.len()),
            steps: walk.steps(&swings),
            grounded: grounded_runs(&swings, samples.len()),
            samples,
            seconds,
            drift,
            roots,
        }
    }
}

impl Passage {
    /// `start` is the clip's time at the first sample that is `kept`.
    fn segment(&self, take: usize, start: f32, kept: Range<usize>, leg: f32) -> Measured {
        let (mut frames, mut bones, mut postures) = (Vec::new(), Vec::new(), Vec::new());
        for index in kept.clone().step_by(STRIDE) {
            let (sample, (root, heading)) = (&self.samples[index], self.roots[index]);
            let near = around(index, 3, self.samples.len());
            let [before, after] = [near.start, near.end - 1].map(|index| self.upper_body(index));
            let moves = before.into_iter().zip(after).map(|(a, b)| a.distance(b));
            frames.push(Frame {
                ankles: sample.ankles.map(|ankle| self.seen_from_root(index, ankle)),
                foot_headings: sample.soles.map(|sole| wrapped(sole.heading() - heading)),
                hips: self.seen_from_root(index, self.hips[index]),
                restlessness: moves.fold(0.0, f32::max) / ((near.len() - 1) as f32 * self.seconds),
                running: self.running[index],
                oddness: 0.0,
                root,
                heading,
            });
            bones.extend(
                sample
                    .bones
                    .iter()
                    .map(|&bone| self.seen_from_root(index, bone)),
            );
            postures.push(Posture::new(
                sample.middle.y - root.y,
                self.upper_body(index),
                leg,
            ));
        }
        let [first, last] = [kept.start, kept.end].map(|index| index as f32 * self.seconds);
        let steps = self.steps.each_ref().map(|steps| {
            let from = steps.partition_point(|step| step.landing < first - 0.5);
            let own = steps[from..].iter().take_while(|step| step.lift < last);
            Vec::from_iter(own.map(|&step| Step {
                lift: step.lift - first,
                landing: step.landing - first,
                ..step
            }))
        });
        let segment = Segment {
            frames_per_second: (STRIDE as f32 * self.seconds).recip(),
            period: None,
            is_reversed: false,
            drift: self.drift,
            take,
            start,
            frames,
            bones,
            steps,
        };
        (segment, postures)
    }

    fn seen_from_root(&self, index: usize, point: Vec3) -> Vec3 {
        let (root, heading) = self.roots[index];
        turned(point - root, direction_of(-heading))
    }

    /// The head and the hands, from the root.
    fn upper_body(&self, index: usize) -> [Vec3; 3] {
        let Sample { head, hands, .. } = self.samples[index];
        [head, hands[0], hands[1]].map(|point| self.seen_from_root(index, point))
    }
}
