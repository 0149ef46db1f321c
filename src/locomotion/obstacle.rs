//! A wall, as it shows when the game moves a character back from where it was steered to.

use glam::Vec3;

use super::steering::{Steering, Wish};
use crate::math::easing::closed_share;
use crate::snapshot::{Fields, Plain};

/// The share of its wanted velocity with which a character presses on, so that it finds when the wall has gone.
const PRESSING: f32 = 0.02;
/// The seconds in which 63% of a wall is forgotten.
const MEMORY: f32 = 0.15;

/// It is in model space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Obstacle {
    /// Away from it. Its length is the share of the way into it that is taken back.
    pub normal: Vec3,
    /// Of the last step.
    pub way: Vec3,
}

impl Obstacle {
    /// The game has moved the character by `push` since the last step. What that took back is taken out of its velocity too.
    pub fn feel(&mut self, push: Vec3, steering: &mut Steering, dt: f32) {
        self.normal *= 1.0 - closed_share(dt, MEMORY);
        let (away, length) = push.normalize_and_length();
        let into = -self.way.dot(away);
        if length > 0.2 * into && into > 0.0 {
            let felt = away * (length / into).min(1.0);
            self.normal = if felt.length() > self.normal.length() {
                felt
            } else {
                self.normal
            };
            steering.velocity.value = slowed(steering.velocity.value, felt);
            steering.velocity.rate = slowed(steering.velocity.rate, felt);
        } else if self.normal.length() < 1e-3 {
            self.normal = Vec3::ZERO;
        }
    }

    /// What is left of a wish: to slide along the wall.
    pub fn allow(&self, wish: &Wish) -> Wish {
        Wish {
            velocity: slowed(wish.velocity, self.normal * (1.0 - PRESSING)),
            ..*wish
        }
    }
}

fn slowed(velocity: Vec3, normal: Vec3) -> Vec3 {
    velocity - normal * velocity.dot(normal.normalize_or_zero()).min(0.0)
}

impl Plain for Obstacle {
    fn list(&mut self, fields: &mut impl Fields) {
        fields.vectors([&mut self.normal, &mut self.way]);
    }
}
