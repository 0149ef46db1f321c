//! Which of a rig's joints are its limbs, spine and head, and how it stands. Retargeting, feet, ragdolls and checks
//! all start from this.

mod body;
#[cfg(feature = "json")]
pub(crate) mod bone_map;
pub(crate) mod bones;
pub(crate) mod creature;
mod detect;
mod doubt;
pub(crate) mod figure;
pub(crate) mod followers;
pub(crate) mod geometry;
pub(crate) mod hull;
mod humanoid;
mod kind;
pub(crate) mod name_hints;
mod node_names;
pub(crate) mod offsets;
pub(crate) mod palm;
pub(crate) mod poses;
pub(crate) mod posture;
mod review;
pub(crate) mod rig;
pub(crate) mod sole;
pub(crate) mod stance;
pub(crate) mod surface;
pub(crate) mod survey;

pub(crate) use body::{Standing, owners};
pub use creature::Creature;
pub use doubt::Doubt;
pub use humanoid::Humanoid;
pub(crate) use humanoid::limb_ending_at;
pub use kind::Anatomy;
#[cfg(feature = "gltf")]
pub(crate) use name_hints::is_control;
pub(crate) use name_hints::{is_twist_joint, opposite_name, side_of, words_of};
pub(crate) use node_names::{Declared, NodeNames};
