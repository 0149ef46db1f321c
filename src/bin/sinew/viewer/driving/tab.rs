//! The driver, and what it is chosen from.

use sinew::CharacterDef;

use super::driver::Driver;
use crate::viewer::job::Job;

/// What the Drive tab has, while it is open.
pub struct Driving {
    /// Or why there is none.
    pub driver: Result<Driver, String>,
    /// None while it plays the open graph.
    pub is_matching: Option<bool>,
    /// Makes the definition for matching, and gives it with its source.
    pub job: Option<Job<(CharacterDef, &'static str)>>,
    /// It plays again afterwards.
    pub clip: Option<usize>,
}
