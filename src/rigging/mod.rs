//! What a game does to a pose after sampling: IK, constraints and spring bones.
//!
//! A solver is built once against a [`Skeleton`](crate::Skeleton), and edits a
//! [`Pose`](crate::Pose) without allocating. Targets are in model space, and one that is not finite
//! changes nothing. Weights are held between 0 and 1. A solver panics on a pose for a skeleton of
//! another shape.
//!
#![cfg_attr(feature = "gltf", doc = include_str!("../../docs/rigging.md"))]

mod aim;
mod ancestry;
mod chain;
pub(crate) mod constraints;
pub(crate) mod feet;
pub(crate) mod full_body;
pub(crate) mod kernels;
mod limb;
mod limit;
mod limited_chain;
pub(crate) mod options;
mod plane;
pub(crate) mod range;
pub(crate) mod space;
pub(crate) mod springs;
mod two_bone;

pub(crate) use aim::Gaze;
pub use aim::{Aim, AimOptions};
pub use chain::{Chain, ChainOptions};
pub use constraints::{Constraint, Constraints};
pub use feet::{FootLock, FootLockOptions, FootOptions, FootPlacement, GroundHit};
pub use full_body::{FullBody, Goal};
pub use limit::JointLimit;
pub use plane::{PlaneConstraint, PlaneRotation};
pub use springs::{Collider, SpringChain, SpringOptions, Springs};
pub use two_bone::{TwoBone, TwoBoneOptions};
