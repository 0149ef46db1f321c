//! Refusing a setting on a motion that it does not apply to.

use crate::animator::describe::motion::Motion;
use crate::error::{Error, require};

pub(super) fn check_settings(
    place: &str,
    motion: &Motion,
    kind: &str,
    allowed: &[&[&str]],
) -> Result<(), Error> {
    for setting in motion.settings() {
        require!(
            allowed.iter().any(|list| list.contains(&setting)),
            place,
            "`{setting}` does not apply to {kind}"
        );
    }
    Ok(())
}
