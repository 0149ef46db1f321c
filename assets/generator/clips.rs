//! The list of clips, and the three that are played standing on the spot.

use crate::curve::{Key, cycle, ease, ramp, spline};
use crate::gait;
use crate::pose::{Arm, Controls, Foot, Pose, turn};
use crate::skeleton::Side;
use crate::step::Footprint;
use crate::strafe::{self, BACK, LEFT};
use crate::{action, attack, defence, turning};
use glam::{Vec3, vec3};
use std::f32::consts::TAU;

/// Keys a second.
pub const RATE: f32 = 30.0;

pub struct Clip {
    pub name: &'static str,
    pub keys: Vec<Pose>,
}

pub fn all() -> Vec<Clip> {
    let walk = bake("Walk", gait::WALK.frames, gait::walk);
    let run = bake("Run", gait::RUN.frames, gait::run);
    let walk_travel = travel("WalkTravel", &walk, Vec3::Z * gait::WALK.speed);
    let run_travel = travel("RunTravel", &run, Vec3::Z * gait::RUN.speed);
    let stride =
        |name, frames, motion, velocity| travel(name, &bake(name, frames, motion), velocity);
    let quarter_turn =
        |name, side| action::bake(name, turning::FRAMES, |frame| turning::towards(side, frame));
    vec![
        bake("Idle", 120, idle),
        walk,
        run,
        bake("Jump", 54, |phase| jump(phase * 1.8)),
        bake("Wave", 78, |phase| wave(phase * 2.6)),
        walk_travel,
        run_travel,
        stride("StrafeLeft", LEFT.frames, strafe::left, LEFT.velocity),
        stride("StrafeRight", LEFT.frames, strafe::right, -LEFT.velocity),
        stride("WalkBack", BACK.frames, strafe::back, BACK.velocity),
        quarter_turn("TurnLeft", Side::Left),
        quarter_turn("TurnRight", Side::Right),
        attack::SLASH.bake("Slash"),
        attack::THRUST.bake("Thrust"),
        defence::DODGE.bake("Dodge"),
        defence::HIT.bake("Hit"),
    ]
}

/// Samples `motion` from phase 0 to phase 1.
fn bake(name: &'static str, frames: usize, motion: fn(f32) -> Controls) -> Clip {
    let key = |frame| motion(frame as f32 / frames as f32).solve();
    Clip {
        name,
        keys: (0..=frames).map(key).collect(),
    }
}

fn travel(name: &'static str, in_place: &Clip, velocity: Vec3) -> Clip {
    let mut keys = in_place.keys.clone();
    for (frame, key) in keys.iter_mut().enumerate() {
        key.root = velocity * frame as f32 / RATE;
    }
    Clip { name, keys }
}

/// Where the feet are in the stance.
#[rustfmt::skip]
pub const STANDING: [Footprint; 2] = [
    Footprint { spot: vec3(0.128, 0.0, 0.005), yaw: 9.0 },
    Footprint { spot: vec3(0.128, 0.0, -0.035), yaw: 9.0 },
];

fn standing_feet(pitch: f32) -> [Foot; 2] {
    STANDING.map(|print| Foot::planted(print.spot, print.yaw, pitch))
}

/// Where Idle, and every clip that plays once, starts and ends.
pub fn stance() -> Controls {
    let arm = Arm {
        swing: -4.0,
        spread: 11.0,
        twist: -10.0,
        elbow: 18.0,
        pronation: 14.0,
        wrist: 6.0,
        ..Arm::default()
    };
    Controls {
        shift: vec3(0.0, -0.006, 0.0),
        hips: turn(0.0, 0.0, 0.0),
        chest: turn(0.0, 0.0, 0.0),
        head: turn(0.0, 0.0, 0.0),
        arms: [arm; 2],
        feet: standing_feet(0.0),
        breath: 0.0,
    }
}

/// One breath and one shift of weight to each side, with a glance around.
fn idle(phase: f32) -> Controls {
    let breath = ease(&[(0.0, 0.0), (0.42, 1.0), (1.0, 0.0)], phase);
    let sway = (phase * TAU).sin();
    let trailing = cycle(phase, 0.35) - cycle(0.0, 0.35);
    let glance = [
        (0.05, 0.0),
        (0.25, 9.0),
        (0.45, 10.0),
        (0.68, -6.0),
        (0.8, -6.5),
        (1.0, 0.0),
    ];
    let mut body = stance();
    body.shift += vec3(0.018 * sway, -0.002 * sway * sway, 0.004 * breath);
    body.hips = turn(0.0, 1.5 * sway, 1.8 * sway);
    body.chest = turn(-1.8 * breath, 1.5 * trailing, -1.2 * sway);
    body.head = turn(-1.5 * breath, ease(&glance, phase), 0.6 * trailing);
    for (arm, sign) in body.arms.iter_mut().zip([1.0, -1.0]) {
        arm.shrug += 2.0 * breath;
        arm.spread += breath + sign * 1.4 * sway;
        arm.swing += sign * trailing - breath;
        arm.elbow += 3.0 * breath;
    }
    body.breath = breath;
    body
}

/// The times at which Jump leaves and meets the ground.
pub const FLIGHT: (f32, f32) = (16.0 / RATE, 33.0 / RATE);

/// The hips' height above the stance: a crouch, a ballistic arc, and a cushioned landing.
fn jump_height(t: f32) -> f32 {
    const GRAVITY: f32 = 9.81;
    const ON_TIPTOE: f32 = 0.068;
    let (off, on) = FLIGHT;
    let launch = 0.5 * GRAVITY * (on - off);
    if t < 0.34 {
        ease(&[(0.0, 0.0), (0.34, -0.26)], t)
    } else if t < off {
        spline(&[(0.34, -0.26), (off, ON_TIPTOE)], [0.0, launch], t)
    } else if t < on {
        ON_TIPTOE + (t - off) * (launch - 0.5 * GRAVITY * (t - off))
    } else if t < on + 0.18 {
        spline(&[(on, ON_TIPTOE), (on + 0.18, -0.22)], [-launch, 0.0], t)
    } else {
        ease(&[(on + 0.18, -0.22), (1.72, 0.0)], t)
    }
}

// Each track reads best as one row of keys.
#[rustfmt::skip]
fn jump(t: f32) -> Controls {
    let (off, on) = FLIGHT;
    let track = |keys: &[Key]| ease(keys, t);
    let height = jump_height(t);
    let lean = track(&[
        (0.0, 0.0), (0.33, 38.0), (0.58, -3.0), (0.85, 6.0), (on, 9.0), (1.32, 32.0), (1.8, 0.0),
    ]);
    let sit = track(&[
        (0.0, 0.0), (0.32, -0.095), (off, 0.025), (on, 0.005), (1.29, -0.075), (1.76, 0.0),
    ]);
    let pitch = track(&[
        (0.43, 0.0), (off, 42.0), (0.63, 54.0), (0.85, 30.0), (on, 40.0), (on + 0.09, 0.0),
    ]);
    let tuck = track(&[(0.58, 0.0), (0.83, 1.0), (on, 0.0)]);

    let mut body = stance();
    body.shift += vec3(0.0, height, sit);
    body.hips = turn(0.65 * lean, 0.0, 0.0);
    body.chest = turn(lean, 0.0, 0.0);
    let nod = track(&[(0.0, 0.0), (0.3, 14.0), (0.6, -10.0), (on, 8.0), (1.36, 18.0), (1.8, 0.0)]);
    body.head = turn(nod, 0.0, 0.0);
    body.feet = standing_feet(pitch);
    if t > off && t < on {
        for (foot, lift) in body.feet.iter_mut().zip([0.25, 0.18]) {
            foot.ankle.y += height - jump_height(off) + lift * tuck;
            foot.ankle.z += (lift - 0.28) * tuck;
            foot.toe *= ramp(off + 0.12, off, t).max(ramp(on - 0.12, on, t));
        }
    }
    for arm in &mut body.arms {
        arm.swing += track(&[
            (0.0, 0.0), (0.3, -48.0), (0.6, 72.0), (0.8, 52.0), (on, 16.0), (1.32, 42.0),
            (1.68, -3.0), (1.8, 0.0),
        ]);
        arm.spread += track(&[(0.0, 0.0), (0.45, 4.0), (0.95, 32.0), (1.3, 12.0), (1.8, 0.0)]);
        arm.elbow += track(&[
            (0.0, 0.0), (0.2, 8.0), (0.4, 0.0), (0.64, 68.0), (0.85, 58.0), (on, 26.0),
            (1.36, 36.0), (1.8, 0.0),
        ]);
    }
    body
}

/// The gesture is all above the hips, which like the legs hold the stance.
fn wave(t: f32) -> Controls {
    let raised = ramp(0.0, 0.55, t) * ramp(2.6, 2.0, t);
    let bent = ramp(0.0, 0.42, t) * ramp(2.6, 2.12, t);
    let waving = ramp(0.3, 0.6, t) * ramp(2.2, 1.85, t);
    let beat = |delay: f32| waving * cycle((t - delay) / 0.5, 0.25);

    let mut body = stance();
    body.chest = turn(
        -2.0 * raised,
        -5.0 * raised,
        -3.5 * raised + 0.4 * beat(0.0),
    );
    body.head = turn(-2.0 * raised, -3.0 * raised, 5.0 * raised);
    body.arms[0].spread += 3.0 * raised;
    body.arms[0].elbow += 5.0 * raised;
    let arm = &mut body.arms[1];
    arm.shrug += 5.0 * raised;
    arm.swing += 62.0 * raised;
    arm.spread += 44.0 * raised + 2.0 * beat(-0.04);
    arm.twist += 30.0 * raised + 7.0 * beat(0.0);
    arm.elbow += 73.0 * bent - 14.0 * beat(0.0);
    arm.pronation += 62.0 * raised;
    arm.wrist -= 20.0 * raised;
    arm.wrist_side -= 15.0 * beat(0.07);
    body
}
