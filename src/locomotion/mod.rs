//! Following a wanted velocity and facing, over any ground, with gaits or by motion matching.
//!
#![cfg_attr(feature = "gltf", doc = include_str!("../../docs/locomotion.md"))]
#![cfg_attr(feature = "gltf", doc = include_str!("../../docs/matching.md"))]
#![cfg_attr(feature = "gltf", doc = include_str!("../../docs/animals.md"))]

mod analysis;
mod animal;
mod body;
mod cadence;
mod contacts;
mod distance_matching;
mod drive;
mod gait;
mod gaits;
mod maneuver;
pub(crate) mod matching;
mod obstacle;
mod proposal;
mod role;
mod source;
mod steering;
mod stepper;
mod takes;
mod terrain;
mod walker;

pub(crate) use animal::AnimalGaits;
pub(crate) use drive::Drive;
pub(crate) use gaits::Gaits;
pub use matching::{Candidate, Database, DatabaseBuilder, MatchTrace, PathPoint, TakeSummary};
pub use proposal::propose_gaits;
pub use role::Role;
pub(crate) use source::Locomotion;
pub use steering::SteeringOptions;
pub(crate) use steering::Wish;
pub(crate) use stepper::Landings;
pub use takes::{Cuts, Loop, Pace, Stretch, propose_cuts, straightened};
pub(crate) use walker::Walker;
