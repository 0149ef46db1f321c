//! Motion matching: playing whichever moment of some takes best suits the pose and the steered path.
//!
//! The idea is Simon Clavet's and Michael Büttner's (GDC 2016). `builder` measures takes into a `database`; `motion` binds one
//! of its tags to a character's clips; and `matcher` is one character's playback of that.

mod axes;
mod builder;
mod carrier;
mod coverage;
mod cutting;
mod database;
mod features;
mod footwork;
mod index;
mod matcher;
mod measuring;
mod motion;
mod oddness;
mod reversal;
mod samples;
mod segment;
mod situation;
mod stack;
mod steps;
mod store;
mod subset;
mod swings;
mod trace;

pub use builder::DatabaseBuilder;
pub use database::{Database, TakeSummary};
pub(crate) use features::{Bone, Weights};
pub(super) use matcher::Matcher;
pub(crate) use motion::Matching;
pub(crate) use segment::Segment;
pub(super) use situation::Situation;
pub(crate) use stack::Stack;
pub(crate) use store::{Store, Take};
pub use trace::{Candidate, MatchTrace, PathPoint};
