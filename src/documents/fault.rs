//! What serde finds wrong with a file, in a designer's words.

use std::fmt;

use serde::de::{self, Expected, Unexpected};

use crate::error::{Error, find_name};

/// Its place is still to be given.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub(super) struct Fault(pub Error);

/// `kind` is what the names are, such as `key`.
pub(super) fn unknown(kind: &'static str, name: &str, known: &[&str]) -> Option<Error> {
    find_name(kind, name, known.iter().copied()).err()
}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(Error::invalid("", message))
    }

    fn invalid_type(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        let wanted = wanted.to_string();
        let wanted = match wanted.as_str() {
            "f32" => "a number",
            "i32" => "a whole number of 32 bits",
            "u8" => "a whole number from 0 to 255",
            "u32" => "a whole number that is not negative",
            "a boolean" => "true or false",
            "a string" => "a name in quotes",
            "a sequence" => "a list",
            other => other,
        };
        let found = match found {
            Unexpected::Unit => "null".to_owned(),
            Unexpected::Bool(flag) => flag.to_string(),
            Unexpected::Signed(number) => format!("the number {number}"),
            Unexpected::Float(number) => format!("the number {number}"),
            Unexpected::Str(_) => "text in quotes".to_owned(),
            Unexpected::Seq => "a list".to_owned(),
            Unexpected::Map => "an object".to_owned(),
            other => other.to_string(),
        };
        Self::custom(format_args!("expected {wanted}, and found {found}"))
    }

    fn invalid_value(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        Self::invalid_type(found, wanted)
    }

    fn invalid_length(found: usize, wanted: &dyn Expected) -> Self {
        let count = String::from_iter(wanted.to_string().matches(char::is_numeric));
        Self::custom(format_args!(
            "expected a list of {count}, and found one of {found}"
        ))
    }

    fn unknown_variant(name: &str, known: &'static [&'static str]) -> Self {
        Self(unknown("value", name, known).expect("serde has looked for it"))
    }

    fn unknown_field(name: &str, known: &'static [&'static str]) -> Self {
        let error = unknown("key", name, known).expect("serde has looked for it");
        Self::custom(format_args!(
            "{error}. The keys here are {}",
            known.join(", ")
        ))
    }

    fn missing_field(name: &'static str) -> Self {
        Self::custom(format_args!("it needs {name:?}"))
    }
}
