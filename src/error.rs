/// Why something built in code, or looked up by name, was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Nothing has the name that was asked for.
    #[error("no {kind} is named {name:?}{}", suggestion(.nearest))]
    #[non_exhaustive]
    UnknownName {
        /// What was looked for, such as `"clip"` or `"node"`.
        kind: &'static str,
        /// The name that was asked for.
        name: String,
        /// The most similar name that exists, if any is at all alike.
        nearest: Option<String>,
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
        }
    })
}

/// How likely `candidate` is the name that was meant, from 0. A name that an exporter has only put
/// a prefix on (`Armature|Walk`, `mixamorig:LeftArm`, `DEF-spine`) beats any that is spelled alike.
fn likeness(wanted: &str, candidate: &str) -> f64 {
    const NAMESPACE_MARKS: [char; 2] = [':', '|'];
    let (lower_wanted, lower) = (wanted.to_lowercase(), candidate.to_lowercase());
    let bare_wanted = lower_wanted
        .rsplit(NAMESPACE_MARKS)
        .next()
        .unwrap_or_default();
    let spelling = strsim::jaro_winkler(&lower_wanted, &lower);
    let best_piece = lower
        .split(NAMESPACE_MARKS)
        .map(|piece| strsim::jaro_winkler(bare_wanted, piece))
        .fold(0.0, f64::max);
    let ends_with_it = |(at, first): (usize, char)| {
        let starts_word = first.is_uppercase() || !candidate[..at].ends_with(char::is_alphanumeric);
        starts_word && candidate[at..].eq_ignore_ascii_case(wanted)
    };
    if best_piece == 1.0 {
        2.0 + spelling
    } else if candidate.char_indices().any(ends_with_it) {
        // The shorter the prefix, the better.
        1.0 + wanted.len() as f64 / candidate.len() as f64
    } else {
        spelling.max(best_piece)
    }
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
