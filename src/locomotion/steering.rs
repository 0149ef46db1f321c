//! From a wanted velocity and facing to a smooth path, whose future is known.

use glam::Vec3;

use crate::error::{Error, require};
use crate::math::easing::{Damped, decay, wrapped};
use crate::math::level::Shift;
use crate::rigging::options::setters;
use crate::snapshot::{Fields, Plain};

/// A critically damped spring makes 70% of a change in this many of its time constants.
const RESPONSE: f32 = 2.44;

/// How a character follows what it is [steered](crate::Character::steer) to do.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SteeringOptions {
    /// The seconds in which it makes 70% of a change of velocity. The default is 0.4.
    pub response: f32,
    /// The same for a change of facing. The default is 0.4.
    pub turn_response: f32,
    /// Scales how far it leans into a change of velocity, or an animal bends into a turn. The default is 1.
    pub lean: f32,
    /// How far it may be from a capsule that it [follows](crate::Character::follow), in the world. The default is 0.3.
    pub leash: f32,
}

impl Default for SteeringOptions {
    fn default() -> Self {
        Self {
            response: 0.4,
            turn_response: 0.4,
            lean: 1.0,
            leash: 0.3,
        }
    }
}

setters!(SteeringOptions {
    with_response => response: f32,
    with_turn_response => turn_response: f32,
    with_lean => lean: f32,
    with_leash => leash: f32,
});

impl SteeringOptions {
    /// How far a heading trails a goal that turns at this rate.
    pub(super) fn lag_at(&self, rate: f32) -> f32 {
        2.0 * rate * self.turn_response / RESPONSE
    }

    pub(crate) fn check(self) -> Result<Self, Error> {
        let is_time = |seconds: f32| (0.02..=5.0).contains(&seconds);
        require!(
            is_time(self.response) && is_time(self.turn_response),
            "steering",
            "a response must be from 0.02 to 5 seconds"
        );
        require!(
            (0.0..=3.0).contains(&self.lean),
            "steering",
            "the lean must be from 0 to 3"
        );
        require!(
            (0.0..=100.0).contains(&self.leash),
            "steering",
            "the leash must be from 0 to 100"
        );
        Ok(self)
    }
}

/// What the game wants, in model space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wish {
    pub velocity: Vec3,
    /// From the way that the character faces now. None goes on to the last.
    pub turn: Option<f32>,
    /// Of the velocity, from the wanted facing.
    pub bearing: f32,
}

/// It is in model space as that was at the start of the step, so within a step the character is not at the origin.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Steering {
    pub position: Vec3,
    pub velocity: Damped<Vec3>,
    pub heading: Damped<f32>,
    pub wanted_velocity: Vec3,
    pub wanted_heading: f32,
}

impl Steering {
    pub fn aim(&mut self, wish: &Wish) {
        self.wanted_velocity = wish.velocity;
        if let Some(turn) = wish.turn {
            // Of two ways round that are about as long, it keeps to the one that it is on.
            let ahead = self.heading.value + 0.1 * self.heading.rate + 0.01;
            self.wanted_heading = ahead + wrapped(turn - ahead);
        }
    }

    /// As it will be after `seconds`, if nothing else is asked of it.
    #[inline(always)]
    pub fn after(&self, seconds: f32, options: &SteeringOptions) -> Self {
        let (frequency, turn_frequency) = (
            RESPONSE / options.response,
            RESPONSE / options.turn_response,
        );
        let kept = decay(frequency * seconds);
        let turn_kept = if turn_frequency == frequency {
            kept
        } else {
            decay(turn_frequency * seconds)
        };
        let velocity = self
            .velocity
            .after_decay(seconds, self.wanted_velocity, frequency, kept);
        Self {
            position: self.position
                + self
                    .velocity
                    .integral_to(velocity, seconds, self.wanted_velocity, frequency),
            heading: self.heading.after_decay(
                seconds,
                self.wanted_heading,
                turn_frequency,
                turn_kept,
            ),
            velocity,
            ..*self
        }
    }

    /// How far it goes from here before it stands, if it is to stop.
    pub fn way_to_stop(&self, options: &SteeringOptions) -> Vec3 {
        self.velocity.integral_to(
            Damped::default(),
            0.0,
            Vec3::ZERO,
            RESPONSE / options.response,
        )
    }

    pub fn turn_left(&self) -> f32 {
        self.wanted_heading - self.heading.value
    }

    /// Ends what would otherwise die away for ever.
    pub fn settle(&mut self, least: f32) {
        if self.wanted_velocity == Vec3::ZERO
            && self.velocity.value.length() + self.velocity.rate.length() < least
        {
            self.velocity = Damped::default();
        }
        if self.turn_left().abs() + self.heading.rate.abs() < 1e-4 {
            (self.wanted_heading, self.heading.rate) = (self.heading.value, 0.0);
        }
    }

    /// Into the model space in which it stands at the origin.
    pub fn recentre(&mut self, shift: &Shift) {
        for vector in [
            &mut self.velocity.value,
            &mut self.velocity.rate,
            &mut self.wanted_velocity,
        ] {
            *vector = shift.matrix.transform_vector3(*vector).with_y(0.0);
        }
        self.wanted_heading -= self.heading.value;
        (self.position, self.heading.value) = (Vec3::ZERO, 0.0);
    }
}

impl Plain for Steering {
    fn list(&mut self, fields: &mut impl Fields) {
        fields.vectors([
            &mut self.velocity.value,
            &mut self.velocity.rate,
            &mut self.wanted_velocity,
        ]);
        fields.numbers([&mut self.heading.rate, &mut self.wanted_heading]);
    }
}
