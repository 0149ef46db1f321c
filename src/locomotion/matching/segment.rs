//! A usable part of a take, as it was measured.
//!
//! All here is in *body space*: model space, turned so that the character faces +z. So it holds whichever way the model faces.

use bytemuck::{Pod, Zeroable};
use glam::{FloatExt, Vec3};

use crate::locomotion::gait::PIECES;
use crate::math::easing::wrapped;
use crate::math::level::{direction_of, turned};

#[derive(Clone, Debug)]
pub(crate) struct Segment {
    /// Among the database's.
    pub take: usize,
    /// The clip's time at its first frame.
    pub start: f32,
    /// Whether the clip is played backwards, to stand in for a walk backwards.
    pub is_reversed: bool,
    pub frames_per_second: f32,
    /// In frames, if it loops. Its frames and steps then go on into the next loops, for the sake of their future.
    pub period: Option<usize>,
    /// The velocity that is added to a clip that was made in place.
    pub drift: Vec3,
    /// There are at least two.
    pub frames: Vec<Frame>,
    /// For each frame, the place of each further bone, from the root.
    pub bones: Vec<Vec3>,
    /// Of the left foot and of the right, in order.
    pub steps: [Vec<Step>; 2],
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Frame {
    /// The smooth path of the hips, on the floor, and their smooth heading, which is not wrapped.
    pub root: Vec3,
    pub heading: f32,
    /// These are from the root.
    pub ankles: [Vec3; 2],
    pub foot_headings: [f32; 2],
    pub hips: Vec3,
    /// How far the posture around it is from what is usual for a walk or a run; mostly 0.
    pub oddness: f32,
    /// From 0 to 1: whether both feet leave the floor in the strides around it.
    pub running: f32,
    /// How fast the hands and the head move about the root.
    pub restlessness: f32,
}

/// One foot's way from one contact to the next.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Step {
    /// In the segment's seconds. They may lie beyond its ends.
    pub lift: f32,
    pub landing: f32,
    /// The seconds of the whole stride that it is part of.
    pub cycle: f32,
    /// So many seconds after it lands, the foot's base has this place and heading from the root.
    pub settling: f32,
    pub place: Vec3,
    pub heading: f32,
    pub length: f32,
    /// How far from the root it lifts.
    pub trailing: f32,
    /// At even moments of the swing: the share of the way that it has come, its height, and as a share of its length how far
    /// it is to the outside of the straight way.
    pub ways: [f32; PIECES + 1],
    pub lifts: [f32; PIECES + 1],
    pub detours: [f32; PIECES + 1],
}

impl Segment {
    /// Of one loop, if it loops.
    #[inline]
    pub fn seconds(&self) -> f32 {
        self.period.unwrap_or(self.frames.len() - 1) as f32 / self.frames_per_second
    }

    /// The clip's time at one of its own.
    #[inline]
    pub fn clip_time(&self, time: f32) -> f32 {
        self.start + if self.is_reversed { -time } else { time }
    }

    /// Brings any time within it.
    #[inline]
    pub fn within(&self, time: f32) -> f32 {
        match self.period {
            Some(_) => crate::locomotion::gait::within(time, self.seconds()),
            None => time.clamp(0.0, self.seconds()),
        }
    }

    /// The frame before a time, and how far that is on the way to the next. Beyond the ends, the share is beyond 0 and 1.
    #[inline]
    pub fn place_of(&self, time: f32) -> (usize, f32) {
        let frames = time * self.frames_per_second;
        let index = (frames as usize).min(self.frames.len() - 2);
        (index, frames - index as f32)
    }

    /// The root and its heading. Beyond the ends it goes straight on.
    #[inline]
    pub fn root(&self, time: f32) -> (Vec3, f32) {
        let (index, share) = self.place_of(time);
        let [from, to] = [&self.frames[index], &self.frames[index + 1]];
        (
            from.root + (to.root - from.root) * share,
            from.heading.lerp(to.heading, share.clamp(0.0, 1.0)),
        )
    }

    /// From the root at `time`: how far it goes and turns in the next `seconds`.
    #[inline]
    pub fn travel(&self, time: f32, seconds: f32) -> (Vec3, f32) {
        let [(from, heading), (to, later)] = [self.root(time), self.root(time + seconds)];
        (
            turned((to - from).with_y(0.0), direction_of(-heading)),
            later - heading,
        )
    }

    /// From the root. It is a smooth curve near the frames' values, since a jolt of the hips grows with the square of the rate
    /// of playback, and retargeting and noisy captures both leave some.
    #[inline]
    pub fn hips(&self, time: f32) -> Vec3 {
        let frames = time * self.frames_per_second;
        let middle = ((frames + 0.5) as usize).min(self.frames.len() - 1);
        let before = (middle.checked_sub(1)).unwrap_or(self.period.map_or(0, |period| period - 1));
        let after = (middle + 1).min(self.frames.len() - 1);
        let [a, b, c] = [before, middle, after].map(|frame| self.frames[frame].hips);
        let share = (frames - middle as f32 + 0.5).clamp(0.0, 1.0);
        a.midpoint(b)
            .lerp(b, share)
            .lerp(b.lerp(b.midpoint(c), share), share)
    }

    /// A foot's ankle and heading, from the root.
    #[inline]
    pub fn foot(&self, foot: usize, time: f32) -> (Vec3, f32) {
        let (index, share) = self.place_of(time);
        let ([from, to], share) = (
            [&self.frames[index], &self.frames[index + 1]],
            share.clamp(0.0, 1.0),
        );
        let heading = from.foot_headings[foot];
        (
            from.ankles[foot].lerp(to.ankles[foot], share),
            heading + wrapped(to.foot_headings[foot] - heading) * share,
        )
    }

    /// How many steps a foot has finished.
    #[inline]
    pub fn steps_landed(&self, foot: usize, time: f32) -> usize {
        self.steps[foot].partition_point(|step| step.landing <= time)
    }

    /// The share of a foot's swing that has passed, if it is in one.
    pub fn swung_share(&self, foot: usize, time: f32) -> Option<f32> {
        let step = self.steps[foot].get(self.steps_landed(foot, time))?;
        (step.lift <= time).then(|| (time - step.lift) / (step.landing - step.lift))
    }
}

/// A place or a heading as the mirror image has it, if it `is_mirrored`.
#[inline]
pub(super) fn sided((place, heading): (Vec3, f32), is_mirrored: bool) -> (Vec3, f32) {
    if is_mirrored {
        (place.with_x(-place.x), -heading)
    } else {
        (place, heading)
    }
}
