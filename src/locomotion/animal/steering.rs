//! An animal's path: it goes where it faces, and turns widely at speed.

use std::f32::consts::PI;

use glam::FloatExt;

use super::gaits::AnimalGaits;
use crate::locomotion::steering::{Steering, SteeringOptions, Wish};
use crate::math::easing::{smoothstep, wrapped};
use crate::math::level::{direction_of, heading_of};

/// In radians a second, the fastest that it turns. That halves at so many leg lengths a second.
const TURNING: [f32; 2] = [2.2, 10.0];
/// The share of its speed that it keeps while it has most of a half turn to make.
const WHEELING: f32 = 0.3;
/// It backs if it is to go further than this many radians from the way that it is to face.
const BACKING: f32 = 2.2;

/// Moves on by some seconds, along the way that it faces.
pub(in crate::locomotion) fn steer(
    steering: &mut Steering,
    gaits: &AnimalGaits,
    options: &SteeringOptions,
    wish: &Wish,
    seconds: f32,
) {
    let (front, leg, asked) = (gaits.body.front, gaits.body.leg_length, *steering);
    let is_backing = wish.bearing.abs() > BACKING;
    let mut speed = asked.wanted_velocity.length();
    if speed > 0.0 && wish.turn.is_some() {
        let turn =
            wrapped(heading_of(asked.wanted_velocity) - front + if is_backing { PI } else { 0.0 });
        steering.aim(&Wish {
            turn: Some(turn),
            ..*wish
        });
    }
    let (goal, left) = (steering.wanted_heading, steering.turn_left());
    speed *= 1.0_f32.lerp(WHEELING, smoothstep(0.6, 2.2, left.abs()));
    speed = if is_backing {
        -speed.min(gaits.backing_speed())
    } else {
        speed
    };
    let widest =
        options.lag_at(TURNING[0] / (1.0 + asked.velocity.value.length() / (TURNING[1] * leg)));
    steering.wanted_heading = asked.heading.value + left.clamp(-widest, widest);
    let before = direction_of(front + asked.heading.value);
    steering.wanted_velocity = before * speed;

    *steering = steering.after(seconds, options);
    let now = direction_of(front + steering.heading.value);
    for own in [&mut steering.velocity.value, &mut steering.velocity.rate] {
        *own = now * own.dot(before);
    }
    steering.position =
        asked.position + before.midpoint(now) * (steering.position - asked.position).dot(before);
    (steering.wanted_velocity, steering.wanted_heading) = (asked.wanted_velocity, goal);
}
