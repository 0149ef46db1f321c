//! Walking sideways and backwards while facing +Z.
//!
//! As in the walk, the left foot lands at phase 0 and the right at 0.5, and each stays down for
//! about 0.6 of the cycle. The feet never cross, so any two neighbouring directions blend.

use crate::clips::RATE;
use crate::curve::cycle;
use crate::pose::{Arm, Controls, Foot, turn};
use crate::skeleton::Side;
use crate::step::{Footprint, Step};
use glam::{Vec3, vec3};

/// A cycle of one step of each foot.
pub struct Stride {
    pub frames: usize,
    /// Metres a second.
    pub velocity: Vec3,
    /// For each foot, where it lands and its step, timed from that landing.
    pub steps: [(Footprint, Step); 2],
}

/// The left foot reaches out and the right closes up, a little in front of it.
#[rustfmt::skip]
pub const LEFT: Stride = Stride {
    frames: 22,
    velocity: Vec3::X,
    steps: [
        (Footprint { spot: vec3(0.45, 0.0, -0.085), yaw: 33.0 }, Step {
            swing: (13.0, 22.0),
            roll: &[(0.0, 9.0), (3.0, 0.0), (9.0, 0.0), (14.5, 24.0), (22.0, 9.0)],
            arc: vec3(0.0, 0.06, 0.01),
            haste: [0.1, 0.25],
        }),
        (Footprint { spot: vec3(0.035, 0.0, 0.04), yaw: -10.0 }, Step {
            swing: (13.0, 22.0),
            roll: &[(0.0, 10.0), (3.0, 0.0), (7.0, 0.0), (14.5, 38.0), (22.0, 10.0)],
            arc: vec3(0.0, 0.065, 0.0),
            haste: [0.25, 0.1],
        }),
    ],
};

/// The toes reach back for the ground, and the heel leaves it last.
#[rustfmt::skip]
const BACK_STEP: (Footprint, Step) = (Footprint { spot: vec3(0.105, 0.0, -0.37), yaw: 7.0 }, Step {
    swing: (18.0, 30.0),
    roll: &[(0.0, 32.0), (7.0, 0.0), (13.0, 0.0), (18.5, -13.0), (24.0, 16.0), (30.0, 32.0)],
    arc: vec3(0.008, 0.055, 0.0),
    haste: [0.15, 0.2],
});

pub const BACK: Stride = Stride {
    frames: 30,
    velocity: Vec3::NEG_Z,
    steps: [BACK_STEP; 2],
};

impl Stride {
    fn feet(&self, phase: f32) -> [Foot; 2] {
        Side::BOTH.map(|side| {
            let (landing, step) = &self.steps[side as usize];
            let frames = self.frames as f32;
            let frame = (phase + 0.5 * side as usize as f32).fract() * frames;
            let travel = |frames: f32| side.point(self.velocity) * frames / RATE;
            step.foot(*landing, landing.moved(travel(frames)), frame)
                .relative_to(travel(frame), 0.0)
        })
    }
}

pub fn left(phase: f32) -> Controls {
    // The arms open with the legs, and swing a little against them.
    let arm = |sign: f32| Arm {
        swing: 1.0 - sign * (3.0 + 8.0 * cycle(phase, 0.04)),
        spread: 16.0 + 3.5 * cycle(phase, 0.12),
        twist: -4.0,
        elbow: 32.0 - sign * 7.0 * cycle(phase, 0.12),
        pronation: 12.0,
        wrist: 5.0 + 4.0 * cycle(phase, 0.0),
        wrist_side: -sign * 4.0 * cycle(phase, 0.2),
        ..Arm::default()
    };
    // Lowest with the feet apart, and dipping again as they meet.
    let apart = cycle(phase, 0.05);
    let bob = cycle(2.0 * phase, 0.6);
    Controls {
        shift: vec3(
            0.03 * cycle(phase, 0.3),
            -0.068 - 0.026 * apart + 0.007 * bob,
            -0.015,
        ),
        hips: turn(6.0, 24.0 - 5.0 * apart, 3.0 * cycle(phase, 0.2)),
        chest: turn(
            6.0 + 1.2 * cycle(phase, 0.15),
            11.0 + 2.5 * cycle(phase, 0.08),
            -2.5 - 1.8 * cycle(phase, 0.28),
        ),
        head: turn(2.0 + cycle(phase, 0.25), 2.0, -0.8 * cycle(phase, 0.38)),
        arms: [arm(1.0), arm(-1.0)],
        feet: LEFT.feet(phase),
        breath: 0.0,
    }
}

/// Half a cycle on, so that it is still the left foot that lands first.
pub fn right(phase: f32) -> Controls {
    left(phase + 0.5).mirrored()
}

pub fn back(phase: f32) -> Controls {
    let arm = |phase: f32| Arm {
        swing: 1.0 + 13.0 * cycle(phase, 0.04),
        spread: 13.0 - 1.2 * cycle(phase, 0.04),
        twist: -4.0,
        elbow: 29.0 + 9.0 * cycle(phase, 0.11),
        pronation: 12.0,
        wrist: 5.0,
        wrist_side: 5.0 * cycle(phase, 0.19),
        ..Arm::default()
    };
    let bob = cycle(2.0 * phase, 0.58);
    Controls {
        shift: vec3(0.024 * cycle(phase, 0.32), -0.036 + 0.013 * bob, -0.015),
        hips: turn(5.0, 6.0 * cycle(phase, 0.0), 2.5 * cycle(phase, 0.22)),
        chest: turn(
            5.0 + 0.8 * cycle(2.0 * phase, 0.2),
            -4.0 * cycle(phase, 0.04),
            -1.4 * cycle(phase, 0.28),
        ),
        head: turn(
            2.0 - 0.7 * cycle(2.0 * phase, 0.8),
            -cycle(phase, 0.08),
            0.0,
        ),
        arms: [arm(phase), arm(phase + 0.5)],
        feet: BACK.feet(phase),
        breath: 0.0,
    }
}
