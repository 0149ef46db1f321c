//! Walking and running. A cycle's phase goes from 0 to 1 and starts at the left foot's contact.

use crate::curve::{Key, cycle, ease, spline};
use crate::pose::{Arm, Controls, Foot, turn};
use glam::vec3;

/// The path of the feet.
pub struct Gait {
    /// Intervals between keys in one cycle.
    pub frames: usize,
    /// Metres a second.
    pub speed: f32,
    /// How many of `frames` each foot is on the ground for.
    pub stance_frames: usize,
    /// The ankle's X and Z at contact, were the foot flat.
    landing: (f32, f32),
    toe_out: f32,
    /// The foot's pitch over the stance, from 0 to 1.
    roll: &'static [Key],
    /// The pitch's slope at lift-off, in degrees a stance.
    push: f32,
    /// The swing, from 0 to 1: time, then the ankle's Y and Z, and the pitch.
    swing: &'static [[f32; 4]],
    /// The share of the ground's speed that the foot has matched as it lands.
    pull_back: f32,
}

pub const WALK: Gait = Gait {
    frames: 32,
    speed: 1.25,
    stance_frames: 19,
    landing: (0.082, 0.308),
    toe_out: 5.0,
    roll: &[
        (0.0, -19.0),
        (0.19, 0.0),
        (0.58, 0.0),
        (0.83, 13.0),
        (1.0, 54.0),
    ],
    push: 260.0,
    swing: &[
        [0.2, 0.232, -0.295, 57.0],
        [0.5, 0.165, -0.01, 16.0],
        [0.8, 0.118, 0.255, -12.0],
    ],
    pull_back: 0.45,
};

pub const RUN: Gait = Gait {
    frames: 22,
    speed: 3.5,
    stance_frames: 7,
    landing: (0.066, 0.285),
    toe_out: 3.0,
    roll: &[
        (0.0, -9.0),
        (0.14, 0.0),
        (0.43, 0.0),
        (0.72, 15.0),
        (1.0, 58.0),
    ],
    push: 170.0,
    swing: &[
        [0.16, 0.34, -0.51, 90.0],
        [0.36, 0.47, -0.39, 102.0],
        [0.58, 0.37, -0.03, 52.0],
        [0.82, 0.2, 0.3, 4.0],
    ],
    pull_back: 0.35,
};

impl Gait {
    fn stance(&self) -> f32 {
        self.stance_frames as f32 / self.frames as f32
    }

    /// Metres covered in one cycle.
    pub fn stride(&self) -> f32 {
        self.speed * self.frames as f32 / crate::clips::RATE
    }

    fn on_ground(&self, phase: f32) -> Foot {
        let t = phase / self.stance();
        let pitch = match self.roll {
            [.., before, last] if t > before.0 => {
                let entry = self.roll[self.roll.len() - 3];
                let slope = (last.1 - entry.1) / (last.0 - entry.0);
                spline(&[*before, *last], [slope, self.push], t)
            }
            keys => ease(keys, t),
        };
        let spot = vec3(self.landing.0, 0.0, self.landing.1 - self.stride() * phase);
        Foot::planted(spot, self.toe_out, pitch)
    }

    /// The swing takes over the stance's velocity at lift-off, and slows into the next contact.
    fn in_air(&self, phase: f32) -> Foot {
        const STEP: f32 = 0.002;
        let span = 1.0 - self.stance();
        let t = (phase - self.stance()) / span;
        let [before, lift, land] =
            [self.stance() - STEP, self.stance(), 0.0].map(|phase| self.on_ground(phase));
        let path = |column: usize, value: fn(&Foot) -> f32, arrival: f32| {
            let mut keys = vec![(0.0, value(&lift))];
            keys.extend(self.swing.iter().map(|key| (key[0], key[column])));
            keys.push((1.0, value(&land)));
            let departure = (value(&lift) - value(&before)) / STEP * span;
            spline(&keys, [departure, arrival], t)
        };
        let x = [(0.0, lift.ankle.x), (0.5, 0.1), (1.0, land.ankle.x)];
        Foot {
            ankle: vec3(
                ease(&x, t),
                path(1, |foot| foot.ankle.y, -0.08),
                path(
                    2,
                    |foot| foot.ankle.z,
                    -self.pull_back * self.stride() * span,
                ),
            ),
            pitch: path(3, |foot| foot.pitch, 0.0),
            yaw: self.toe_out,
            toe: ease(
                &[
                    (0.0, lift.toe),
                    (0.08, 0.9 * lift.toe),
                    (0.4, 4.0),
                    (0.8, 6.0),
                    (1.0, 0.0),
                ],
                t,
            ),
        }
    }

    fn feet(&self, phase: f32) -> [Foot; 2] {
        [phase.fract(), (phase + 0.5).fract()].map(|phase| {
            if phase <= self.stance() {
                self.on_ground(phase)
            } else {
                self.in_air(phase)
            }
        })
    }
}

pub fn walk(phase: f32) -> Controls {
    let arm = |phase: f32| Arm {
        swing: -3.0 + 21.0 * cycle(phase, 0.52),
        spread: 10.0 - 1.5 * cycle(phase, 0.52),
        twist: -6.0,
        elbow: 23.0 + 13.0 * cycle(phase, 0.58),
        pronation: 14.0,
        wrist: 5.0,
        wrist_side: 6.0 * cycle(phase, 0.66),
        ..Arm::default()
    };
    let bob = cycle(2.0 * phase, 0.54);
    Controls {
        shift: vec3(0.02 * cycle(phase, 0.3), -0.0225 + 0.0145 * bob, 0.0),
        hips: turn(2.0, -6.5 * cycle(phase, 0.0), 3.0 * cycle(phase, 0.14)),
        chest: turn(
            3.0 - 0.7 * bob,
            6.0 * cycle(phase, 0.02),
            -1.4 * cycle(phase, 0.2),
        ),
        head: turn(1.0 - 0.7 * cycle(2.0 * phase, 0.7), cycle(phase, 0.05), 0.0),
        arms: [arm(phase), arm(phase + 0.5)],
        feet: WALK.feet(phase),
        breath: 0.0,
    }
}

pub fn run(phase: f32) -> Controls {
    let arm = |phase: f32| Arm {
        swing: -9.0 + 38.0 * cycle(phase, 0.4),
        spread: 16.0 - 3.0 * cycle(phase, 0.4),
        twist: -7.0 - 5.0 * cycle(phase, 0.4),
        elbow: 92.0 + 15.0 * cycle(phase, 0.45),
        pronation: 10.0,
        wrist: 12.0,
        wrist_side: 7.0 * cycle(phase, 0.55),
        ..Arm::default()
    };
    let bob = cycle(2.0 * phase, 0.78);
    Controls {
        shift: vec3(0.011 * cycle(phase, 0.18), -0.053 + 0.036 * bob, 0.0),
        hips: turn(9.0, -8.0 * cycle(phase, 0.88), 3.5 * cycle(phase, 0.14)),
        chest: turn(
            12.0 - 1.5 * bob,
            13.0 * cycle(phase, 0.9),
            -1.8 * cycle(phase, 0.16),
        ),
        head: turn(
            4.0 - 1.2 * cycle(2.0 * phase, 0.9),
            2.0 * cycle(phase, 0.92),
            0.0,
        ),
        arms: [arm(phase), arm(phase + 0.5)],
        feet: RUN.feet(phase),
        breath: 0.0,
    }
}
