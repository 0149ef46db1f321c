//! A quarter turn on the spot. Times are in frames.

use crate::action::Moment;
use crate::clips::{STANDING, stance};
use crate::curve::{Key, ease, ramp};
use crate::pose::turn;
use crate::skeleton::Side;
use crate::step::Step;
use glam::{Vec3, vec3};

pub const FRAMES: usize = 27;

/// The foot on the side of the turn opens the way.
#[rustfmt::skip]
pub const LEAD: Step = Step {
    swing: (4.0, 12.0),
    roll: &[(1.0, 0.0), (6.0, 18.0), (12.0, 9.0), (15.0, 0.0)],
    arc: vec3(0.035, 0.045, 0.0),
    haste: [0.0; 2],
};

/// The other swings round to join it.
#[rustfmt::skip]
pub const TRAIL: Step = Step {
    swing: (14.0, 22.0),
    roll: &[(9.0, 0.0), (15.5, 24.0), (22.0, 6.0), (25.0, 0.0)],
    arc: vec3(0.04, 0.05, 0.025),
    haste: [0.0; 2],
};

/// The eyes lead, then the chest, then the hips; the arms trail and catch up.
#[rustfmt::skip]
pub fn towards(side: Side, frame: f32) -> Moment {
    let sign = side.point(Vec3::X).x;
    let track = |keys: &[Key]| ease(keys, frame);
    let head = track(&[(0.0, 0.0), (6.0, 44.0), (13.0, 84.0), (20.0, 92.0), (27.0, 90.0)]);
    let chest = track(&[(0.0, 0.0), (5.0, 13.0), (13.0, 62.0), (22.0, 91.5), (27.0, 90.0)]);
    let hips = track(&[(0.0, 0.0), (4.0, 4.0), (13.0, 48.0), (21.0, 86.0), (26.0, 90.0)]);
    // Towards the foot that bears the weight.
    let on_trail = track(&[(0.0, 0.0), (6.0, 1.0), (15.0, 0.0)]);
    let on_lead = track(&[(8.0, 0.0), (17.0, 1.0), (27.0, 0.0)]);
    let sink = track(&[(0.0, 0.0), (6.0, 0.016), (13.0, 0.03), (19.0, 0.018), (27.0, 0.0)]);
    let tilt = sign * (on_lead - on_trail);

    let mut body = stance();
    body.shift += vec3(-0.06 * sign * on_trail, -sink, -0.06 * on_lead);
    body.hips = turn(90.0 * sink, sign * hips, 2.5 * tilt);
    body.chest = turn(110.0 * sink, sign * chest, -1.5 * tilt);
    body.head = turn(track(&[(0.0, 0.0), (8.0, 4.0), (27.0, 0.0)]), sign * head, 0.0);

    let lag = |delay: f32| {
        ease(&[(0.0, 0.0), (8.0 + delay, 1.0), (19.0 + delay, -0.6), (27.0, 0.0)], frame)
    };
    let open = track(&[(0.0, 0.0), (13.0, 1.0), (27.0, 0.0)]);
    for limb in Side::BOTH {
        let (step, outwards) = if limb == side { (&LEAD, 1.0) } else { (&TRAIL, -1.0) };
        let start = STANDING[limb as usize];
        body.feet[limb as usize] = step.foot(start, start.turned(90.0 * outwards), frame);
        let arm = &mut body.arms[limb as usize];
        arm.swing += 9.0 * outwards * lag(0.0);
        arm.spread += 7.0 * open;
        arm.elbow += 11.0 * open + 5.0 * outwards * lag(2.0);
        arm.wrist_side += 5.0 * outwards * lag(3.0);
    }
    Moment { root: Vec3::ZERO, heading: sign * 90.0 * ramp(0.0, 25.0, frame), body }
}
