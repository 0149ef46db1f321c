//! JSON files that people write by hand, read with errors that give their place.

#[cfg(feature = "json")]
mod format;
mod origin;
#[cfg(feature = "json")]
mod tree;
#[cfg(feature = "json")]
mod value;

pub(crate) use origin::Origin;
#[cfg(all(feature = "json", test))]
pub(crate) use value::NOTE;
#[cfg(feature = "json")]
pub(crate) use {
    format::Format,
    tree::Json,
    value::{Object, Value},
};
