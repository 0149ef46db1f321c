//! An animal's idle and gaits, and which of them suits a speed.

use super::spine::Spine;
use super::stride::Stride;
use crate::anatomy::Creature;
use crate::clip::Clip;
use crate::error::{Error, require};
use crate::locomotion::analysis::{Analysis, sort};
use crate::locomotion::body::Body;
use crate::locomotion::drive::Drive;
use crate::locomotion::gait::within;
use crate::math::easing::smoothstep;

/// A faster gait takes over at this share of the geometric mean of the two speeds, since a hurried walk looks worse than a lazy run.
const CHANGE: f32 = 0.85;
/// The factor by which the speed must pass that.
const HYSTERESIS: f32 = 1.08;

#[derive(Debug)]
pub(crate) struct AnimalGaits {
    pub body: Body,
    pub spine: Spine,
    pub idle: usize,
    pub(super) idle_duration: f32,
    /// By rising speed. The first goes backwards, and the last forwards.
    strides: Vec<Stride>,
}

impl AnimalGaits {
    /// Gives the clips too, as they are played.
    pub fn new(creature: &Creature, clips: &[Clip]) -> Result<(Self, Vec<Clip>), Error> {
        let (body, mut strides) = (Body::of_creature(creature), Vec::new());
        let (played, idle, _) = sort(&body, clips, |role| {
            if let Analysis::Stride(stride) = role {
                strides.push(stride);
            }
            Ok(())
        })?;
        strides.sort_by(|a: &Stride, b| a.speed.total_cmp(&b.speed));
        require!(
            strides.last().is_some_and(|own| own.speed > 0.0),
            "the gaits",
            "none of the clips is a loop that walks or runs forwards"
        );
        if let Some(twins) = strides
            .array_windows()
            .find(|[a, b]| b.speed - a.speed < 0.02 * a.speed.abs())
        {
            let [first, second] = twins.each_ref().map(|own| clips[own.clip].name());
            let reason = format_args!(
                "{first:?} and {second:?} go the same way at the same speed, {:.2}; keep one",
                twins[0].speed.abs()
            );
            return Err(Error::invalid("the gaits", reason));
        }
        if strides[0].speed > 0.0 {
            strides.insert(0, strides[0].reversed());
        }
        Ok((
            Self {
                spine: Spine::new(creature),
                idle_duration: clips[idle].duration(),
                body,
                idle,
                strides,
            },
            played,
        ))
    }

    /// The fastest that it backs.
    pub(super) fn backing_speed(&self) -> f32 {
        -1.5 * self.strides[0].speed
    }

    /// A gait is known by its speed, which tells it in any set.
    pub(super) fn stride(&self, speed: f32) -> &Stride {
        &self.strides[self
            .strides
            .partition_point(|own| own.speed < speed)
            .min(self.strides.len() - 1)]
    }

    /// The gait for a speed. The `present` one is kept unless another is clearly better.
    pub(super) fn best(&self, speed: f32, present: f32) -> f32 {
        let (sign, present) = (speed.signum(), self.stride(present).speed);
        let alike = || {
            self.strides
                .iter()
                .map(|own| own.speed * sign)
                .filter(|&own| own > 0.0)
        };
        let takes_over = |own: &f32| {
            let slower = alike().filter(|other| other < own).fold(0.0, f32::max);
            let change =
                (CHANGE * (slower * own).sqrt()).max(slower.midpoint(*own).min(1.1 * slower));
            speed.abs()
                >= change
                    * if present * sign >= *own {
                        HYSTERESIS.recip()
                    } else {
                        HYSTERESIS
                    }
        };
        sign * alike().filter(takes_over).fold(0.0, f32::max)
    }

    /// The one that is being left and the present one, with their weights.
    pub(super) fn weighted(&self, drive: &Drive) -> [(&Stride, f32); 2] {
        let share = smoothstep(0.0, 1.0, drive.changed);
        [
            (self.stride(drive.choices[0]), 1.0 - share),
            (self.stride(drive.choices[1]), share),
        ]
    }

    /// Lists each clip that shows, with its time and its weight.
    pub fn for_each_sample(&self, drive: &Drive, visit: &mut dyn FnMut(usize, f32, f32)) {
        let vigour = drive.vigour.clamp(0.0, 1.0);
        if vigour < 1.0 {
            visit(
                self.idle,
                within(drive.idle_time, self.idle_duration.max(f32::MIN_POSITIVE)),
                1.0 - vigour,
            );
        }
        for (stride, weight) in self
            .weighted(drive)
            .into_iter()
            .filter(|own| vigour * own.1 > 0.0)
        {
            visit(
                stride.clip,
                stride.time(drive.cycle, drive.phase),
                vigour * weight,
            );
        }
    }
}
