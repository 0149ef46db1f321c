//! Where a body goes in a take.

use glam::Vec3;

use crate::anatomy::Anatomy;
use crate::clip::Clip;
use crate::error::{Error, require};
use crate::locomotion::body::Body;
use crate::math::easing::wrapped;
use crate::pose::Pose;

/// About so many samples are taken in a second, on the take's frames.
const RATE: f32 = 30.0;
const LONGEST_SECONDS: f32 = 3600.0;

pub(super) struct Path {
    pub body: Body,
    /// Between two samples.
    pub seconds: f32,
    pub times: Vec<f32>,
    pub middles: Vec<Vec3>,
    /// They are not wrapped.
    pub headings: Vec<f32>,
}

impl Path {
    /// `visit` sees each sample's pose and heading. The last sample is the take's end, which may come early.
    pub fn of(
        anatomy: &Anatomy,
        take: &Clip,
        mut visit: impl FnMut(&Body, &Pose, f32),
    ) -> Result<Self, Error> {
        let place = &format!("clip {:?}", take.name());
        require!(
            take.skeleton().fits(anatomy.skeleton()),
            place,
            "it is for another skeleton"
        );
        require!(
            take.duration() <= LONGEST_SECONDS,
            place,
            "it is longer than the limit of an hour"
        );
        take.require_not_additive()?;
        let rate = take
            .frame_rate()
            .filter(|&rate| rate >= 10.0)
            .unwrap_or(RATE);
        let rate = rate / (rate / RATE).round().max(1.0);
        let mut path = Self {
            body: Body::of(anatomy),
            seconds: rate.recip(),
            times: Vec::new(),
            middles: Vec::new(),
            headings: Vec::new(),
        };
        for sample in 0..=(take.duration() * rate - 0.01).ceil().max(1.0) as u32 {
            let time = (sample as f32 / rate).min(take.duration());
            let pose = take.pose_at(time);
            let (middle, heading) = (path.body.middle(&pose), path.body.heading(&pose));
            require!(
                middle.extend(heading).is_finite(),
                place,
                "its poses are not finite"
            );
            let heading =
                (path.headings.last()).map_or(heading, |last| last + wrapped(heading - last));
            visit(&path.body, &pose, heading);
            path.times.push(time);
            path.middles.push(middle);
            path.headings.push(heading);
        }
        Ok(path)
    }

    pub fn samples_in(&self, seconds: f32) -> usize {
        (seconds / self.seconds).round() as usize
    }

    /// Along the floor, between two samples.
    pub fn velocity(&self, from: usize, to: usize) -> Vec3 {
        (self.middles[to] - self.middles[from]).with_y(0.0)
            / (self.times[to] - self.times[from]).max(1e-6)
    }
}
