//! Whether a rig is taken for a person or for an animal.

use glam::Vec3;

use super::bones::{ARMS, LEGS};
use super::creature::{Chains, Creature};
use super::geometry::degrees_between;
use super::humanoid::Humanoid;
use crate::error::Error;

/// What a rig has been understood as.
#[derive(Clone, Debug)]
pub enum Anatomy {
    /// It stands upright on two legs, and has two arms.
    Humanoid(Humanoid),
    /// Any other that stands on legs.
    Creature(Creature),
}

impl Anatomy {
    /// An animal's forelegs, or its neck and its tail, pass for arms, so a humanoid that does not stand upright gives way to a creature.
    pub(crate) fn choose(
        given: &Chains,
        humanoid: impl FnOnce() -> Result<Humanoid, Error>,
        creature: impl FnOnce() -> Result<Creature, Error>,
    ) -> Result<Self, Error> {
        if !given.is_empty() {
            return creature().map(Self::Creature);
        }
        match humanoid() {
            Ok(own) if own.standing_fault().is_none() && has_arms_at_its_sides(&own) => {
                Ok(Self::Humanoid(own))
            }
            Ok(own) => Ok(match creature() {
                Ok(other) if other.legs().len() > 2 || !is_hunched_person(&own) => {
                    Self::Creature(other)
                }
                _ => Self::Humanoid(own),
            }),
            Err(first) => creature()
                .map(Self::Creature)
                .map_err(|second| match &first {
                    Error::Invalid { place, message } if first != second => {
                        Error::invalid(place, format_args!("{message}. And {second}"))
                    }
                    _ => first,
                }),
        }
    }

    pub(crate) fn skeleton(&self) -> &crate::skeleton::Skeleton {
        match self {
            Self::Humanoid(own) => own.skeleton(),
            Self::Creature(own) => own.skeleton(),
        }
    }

    /// The bone map that names all of its parts.
    #[cfg(feature = "json")]
    pub fn to_json(&self) -> String {
        match self {
            Self::Humanoid(own) => own.to_json(),
            Self::Creature(own) => own.to_json(),
        }
    }

    /// That of the [humanoid](Humanoid::leg_length) or the [creature](Creature::leg_length).
    pub fn leg_length(&self) -> f32 {
        match self {
            Self::Humanoid(own) => own.leg_length(),
            Self::Creature(own) => own.leg_length(),
        }
    }

    /// The direction in model space that it faces.
    pub fn forward(&self) -> Vec3 {
        match self {
            Self::Humanoid(own) => own.forward(),
            Self::Creature(own) => own.forward(),
        }
    }
}

fn has_arms_at_its_sides(humanoid: &Humanoid) -> bool {
    let (figure, stance) = (&humanoid.rig.figure, &humanoid.rig.stance);
    let [arms, legs] = [ARMS, LEGS].map(|[left, right]| {
        stance.at(figure.required(left[0])) - stance.at(figure.required(right[0]))
    });
    degrees_between(arms, legs) < 60.0
}

/// Its trunk is nearer to upright than a bird's is.
fn is_hunched_person(humanoid: &Humanoid) -> bool {
    let [arms, legs] = [ARMS, LEGS].map(|limbs| {
        humanoid
            .rig
            .figure
            .between(&humanoid.rig.stance.pose, limbs)
    });
    has_arms_at_its_sides(humanoid) && degrees_between(arms - legs, Vec3::Y) < 55.0
}

impl From<&Humanoid> for Anatomy {
    fn from(humanoid: &Humanoid) -> Self {
        Self::Humanoid(humanoid.clone())
    }
}

impl From<&Creature> for Anatomy {
    fn from(creature: &Creature) -> Self {
        Self::Creature(creature.clone())
    }
}

impl From<&Self> for Anatomy {
    fn from(anatomy: &Self) -> Self {
        anatomy.clone()
    }
}
