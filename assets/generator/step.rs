//! One step of one foot over the ground. Times are in frames, and a right foot is mirrored.

use crate::curve::{Key, ease, ramp, spline};
use crate::pose::{Foot, turn};
use glam::Vec3;
use std::f32::consts::PI;

/// Where a foot lies flat.
#[derive(Clone, Copy)]
pub struct Footprint {
    /// The ground under the ankle.
    pub spot: Vec3,
    /// Degrees the toes point outwards.
    pub yaw: f32,
}

impl Footprint {
    pub fn moved(self, by: Vec3) -> Footprint {
        Footprint {
            spot: self.spot + by,
            ..self
        }
    }

    /// Swung outwards about the origin.
    pub fn turned(self, degrees: f32) -> Footprint {
        Footprint {
            spot: turn(0.0, degrees, 0.0) * self.spot,
            yaw: self.yaw + degrees,
        }
    }
}

pub struct Step {
    /// The last frame on the old footprint, and the first on the new.
    pub swing: (f32, f32),
    /// The foot's pitch, before, during and after the swing.
    pub roll: &'static [Key],
    /// How far the middle of the swing bows from the direct path: outwards, up and forwards.
    pub arc: Vec3,
    /// The speed at which the foot leaves and arrives, as shares of its mean speed.
    pub haste: [f32; 2],
}

impl Step {
    pub fn foot(&self, from: Footprint, to: Footprint, frame: f32) -> Foot {
        let on =
            |print: Footprint, frame| Foot::planted(print.spot, print.yaw, ease(self.roll, frame));
        let (lift, land) = self.swing;
        if frame <= lift {
            return on(from, frame);
        } else if frame >= land {
            return on(to, frame);
        }

        // The swing takes over the ankle's velocity from one roll, and hands it to the next.
        const MOMENT: f32 = 0.05;
        let t = (frame - lift) / (land - lift);
        let start = on(from, lift);
        let end = on(to, land);
        let rolling = [
            start.ankle - on(from, lift - MOMENT).ankle,
            on(to, land + MOMENT).ankle - end.ankle,
        ];
        let slopes = [0, 1]
            .map(|i| rolling[i] * (land - lift) / MOMENT + (to.spot - from.spot) * self.haste[i]);
        let path = Vec3::from_array(std::array::from_fn(|axis| {
            let keys = [(0.0, start.ankle[axis]), (1.0, end.ankle[axis])];
            spline(&keys, slopes.map(|slope| slope[axis]), t)
        }));
        let pitch = ease(self.roll, frame);
        Foot {
            ankle: path + self.arc * (t * PI).sin().powf(1.5),
            pitch,
            yaw: from.yaw + (to.yaw - from.yaw) * ramp(0.0, 1.0, t),
            // The toes straighten in the air, as far as the ground lets them.
            toe: pitch.max(0.0) * ramp(0.6, 0.0, t).max(ramp(0.4, 1.0, t)),
        }
    }
}
