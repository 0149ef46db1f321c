//! What a clip is among a character's gaits.

use std::fmt;

use glam::Vec3;

use super::analysis::{Analysis, analyse};
use super::body::Body;
use super::maneuver::Kind;
use crate::anatomy::Anatomy;
use crate::clip::Clip;
use crate::error::{Error, require};
use crate::math::level::{direction_of, heading_of, yaw};

/// What [gaits](crate::animator::Motion::gaits) take a clip for. A velocity has +z to the front, and +x to the left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Role {
    /// It stands still.
    Idle,
    /// It loops at this velocity.
    Gait(Vec3),
    /// It starts, and reaches this velocity.
    Start(Vec3),
    /// It stops from this velocity.
    Stop(Vec3),
    /// It turns on the spot by so many radians, to the left if above 0.
    Turn(f32),
}

impl Role {
    /// Measures a clip of a humanoid or a creature.
    ///
    /// # Errors
    /// If it can be none of these, or is for another skeleton.
    pub fn of(anatomy: impl Into<Anatomy>, clip: &Clip) -> Result<Self, Error> {
        let anatomy = anatomy.into();
        require!(
            clip.skeleton().fits(anatomy.skeleton()),
            format!("clip {:?}", clip.name()),
            "it is for another skeleton"
        );
        let body = Body::of(&anatomy);
        Ok(match analyse(&body, clip, 0)?.1 {
            Analysis::Idle(_) => Self::Idle,
            Analysis::Gait(gait) => Self::Gait(direction_of(gait.bearing) * gait.speed),
            Analysis::Stride(own) => Self::Gait(Vec3::Z * own.speed),
            Analysis::Maneuver(own) => {
                let way = yaw(-body.front) * own.travel.normalize_or_zero();
                match own.kind {
                    Kind::Start => Self::Start(way * own.speed_at(own.duration)),
                    Kind::Stop => Self::Stop(way * own.speed_at(0.0)),
                    Kind::Turn => Self::Turn(own.turn),
                }
            }
        })
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |angle: f32| {
            format!(
                "{:.0}° to the {}",
                angle.abs().to_degrees(),
                if angle > 0.0 { "left" } else { "right" }
            )
        };
        let (kind, velocity) = match *self {
            Self::Idle => return write!(f, "the idle"),
            Self::Turn(angle) => return write!(f, "a turn of {}", side(angle)),
            Self::Gait(velocity) => ("a gait at", velocity),
            Self::Start(velocity) => ("a start to", velocity),
            Self::Stop(velocity) => ("a stop from", velocity),
        };
        let way = match heading_of(velocity) {
            -0.05..0.05 => "forwards".to_owned(),
            angle if angle.abs() > 3.09 => "backwards".to_owned(),
            angle => side(angle),
        };
        write!(f, "{kind} {:.2} m/s, {way}", velocity.length())
    }
}
