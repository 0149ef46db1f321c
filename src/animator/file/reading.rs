//! What the parts of a file share while it is read.

use crate::animator::describe::description::Description;
use crate::clip::Clip;
use crate::documents::{Merged, NodeEntry, Scope};
use crate::error::{Error, Origin};
use crate::skeleton::NodeRef;

/// The most motions and the most transitions in a file. Each clip may have its root motion taken
/// out, and its footfalls found, which costs far more than its few bytes.
const MOST_PARTS: usize = 4096;

pub(super) struct Reading<'a> {
    pub description: Description,
    /// What the file has, with what the motions that have been read so far include.
    pub file: Merged<'a>,
    /// Parameters that motions or transitions name, to be checked once all are known.
    pub uses: Vec<ParameterUse<'a>>,
    pub motions: Count,
    pub transitions: Count,
}

pub(super) struct ParameterUse<'a> {
    pub name: &'a str,
    pub origin: Origin,
    pub way: Way,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    Blended,
    Compared,
    /// With a bare value in place of a comparison.
    Matched,
}

#[derive(Default)]
pub(super) struct Count(usize);

impl Count {
    pub fn add(&mut self, more: usize, kind: &str, origin: &Origin) -> Result<(), Error> {
        self.0 += more;
        if self.0 > MOST_PARTS {
            return Err(origin.fault(format_args!(
                "the file has more than {MOST_PARTS} {kind}, which is the limit"
            )));
        }
        Ok(())
    }
}

impl<'a> Reading<'a> {
    pub fn clip(&self, scope: &Scope<'a>, name: &'a str, origin: &Origin) -> Result<&Clip, Error> {
        let (meant, alias) = scope.clip(name);
        self.description
            .model
            .clip(meant)
            .map_err(|error| match alias {
                None if scope.is_included() => origin.fault(format_args!(
                    r#"{error}. The including file's "clips" can say which is meant"#
                )),
                alias => alias.as_ref().unwrap_or(origin).locate(error),
            })
    }

    /// It is looked up here for the error's sake, and again when the graph is built.
    pub fn node(&self, entry: &NodeEntry, origin: &Origin) -> Result<NodeRef, Error> {
        let node = entry.into();
        self.description
            .names
            .node(&node, "")
            .map_err(|error| origin.locate(error))?;
        Ok(node)
    }

    pub fn parameter(&mut self, name: &'a str, origin: Origin, way: Way) -> &'a str {
        self.uses.push(ParameterUse { name, origin, way });
        name
    }
}

pub(super) fn at_most(count: usize, most: usize, origin: &Origin) -> Result<(), Error> {
    if count > most {
        return Err(origin.fault(format_args!(
            "it has {count} entries, and the limit is {most}"
        )));
    }
    Ok(())
}

/// Fails if an object has a key that does not apply to it.
pub(super) fn refuse(
    is_wrong: bool,
    origin: &Origin,
    key: &str,
    only_to: &str,
) -> Result<(), Error> {
    if is_wrong {
        return Err(origin
            .key(key)
            .fault(format_args!("it applies only to {only_to}")));
    }
    Ok(())
}

pub(super) fn required<'e, T>(
    value: &'e Option<T>,
    key: &str,
    origin: &Origin,
) -> Result<&'e T, Error> {
    value
        .as_ref()
        .ok_or_else(|| origin.fault(format_args!("it needs {key:?}")))
}

pub(super) fn both(first: &str, second: &str, origin: &Origin) -> Error {
    origin.fault(format_args!("it cannot have both {first:?} and {second:?}"))
}

pub(super) fn whole_number(number: f64, origin: &Origin) -> Result<i32, Error> {
    let whole = Some(number as i32).filter(|&whole| f64::from(whole) == number);
    whole.ok_or_else(|| {
        origin.fault(format_args!(
            "expected a whole number of 32 bits, and found the number {number}"
        ))
    })
}
