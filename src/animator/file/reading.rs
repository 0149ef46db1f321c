//! What the parts of a file share while it is read.

use crate::animator::graph::parameter::Parameter;
use crate::error::Error;
use crate::json::Value;
use crate::model::Model;

/// The most motions and the most transitions in a file. Each clip may have its root motion taken
/// out, and its footfalls found, which costs far more than its few bytes.
pub(super) const MOST_PARTS: usize = 4096;

pub(super) struct Reading<'a> {
    pub model: &'a Model,
    pub parameters: Vec<Parameter>,
    motions: usize,
    transitions: usize,
}

impl<'a> Reading<'a> {
    pub fn new(model: &'a Model, parameters: Vec<Parameter>) -> Self {
        Self {
            model,
            parameters,
            motions: 0,
            transitions: 0,
        }
    }

    pub fn count_motion(&mut self, value: &Value<'_>) -> Result<(), Error> {
        count(&mut self.motions, value, "motions")
    }

    pub fn count_transition(&mut self, value: &Value<'_>) -> Result<(), Error> {
        count(&mut self.transitions, value, "transitions")
    }
}

fn count(so_far: &mut usize, value: &Value<'_>, kind: &str) -> Result<(), Error> {
    *so_far += 1;
    if *so_far > MOST_PARTS {
        return Err(value.fault(format_args!(
            "the file has more than {MOST_PARTS} {kind}, which is the limit"
        )));
    }
    Ok(())
}
