use super::likeness::likeness;

/// Why something built in code, or looked up by name, was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing has the name that was asked for.
    #[error("{}no {kind} is named {name:?}{}", prefix(.place), suggestion(.nearest))]
    #[non_exhaustive]
    UnknownName {
        /// What was looked for, such as `"clip"` or `"node"`.
        kind: &'static str,
        /// The name that was asked for.
        name: String,
        /// The most similar name that exists, if any is at all alike.
        nearest: Option<String>,
        /// The JSON path of the name, if a file has it.
        place: Option<String>,
    },
    /// The data breaks a rule.
    #[error("{place}: {message}")]
    #[non_exhaustive]
    Invalid {
        /// The value at fault, such as `joints[3]`.
        place: String,
        /// The rule it breaks.
        message: String,
    },
}

fn prefix(place: &Option<String>) -> String {
    place
        .as_ref()
        .map_or_else(String::new, |place| format!("{place}: "))
}

fn suggestion(nearest: &Option<String>) -> String {
    nearest
        .as_ref()
        .map_or_else(String::new, |name| format!("; the nearest is {name:?}"))
}

impl Error {
    pub(crate) fn invalid(place: impl ToString, reason: impl ToString) -> Self {
        Self::Invalid {
            place: place.to_string(),
            message: reason.to_string(),
        }
    }
}

/// The position of the first of `names` that equals `name`, or an error with the nearest.
pub(crate) fn find_name<'a>(
    kind: &'static str,
    name: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, Error> {
    names.clone().position(|n| n == name).ok_or_else(|| {
        let nearest = names
            .map(|candidate| (likeness(name, candidate), candidate))
            .filter(|&(likeness, candidate)| likeness > 0.0 && !candidate.is_empty())
            .reduce(|best, next| if next.0 > best.0 { next } else { best });
        Error::UnknownName {
            kind,
            name: name.to_owned(),
            nearest: nearest.map(|(_, n)| n.to_owned()),
            place: None,
        }
    })
}

/// Passes if `holds`; otherwise fails at `place` for `reason`, which are formatted only then.
macro_rules! require {
    ($holds:expr, $place:expr, $($reason:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::Error::invalid($place, format!($($reason)+)));
        }
    };
}
pub(crate) use require;
