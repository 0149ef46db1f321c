use std::fmt;

/// Why a file cannot be used. It displays as one line: the place, if there is one, and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ImportError(Box<Details>);

/// Boxed, which keeps the results of the many small reads small.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    place: String,
    message: String,
}

/// The sorts of [`ImportError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The file, or one that it needs, could not be read.
    Io(std::io::ErrorKind),
    /// The file is empty, or in a format that Sinew does not read.
    NotGltf,
    /// The file, or one that it needs, ends early.
    Truncated,
    /// The JSON or the text is not well formed.
    Syntax,
    /// The file breaks a rule of its format, and what was meant cannot be told.
    Invalid,
    /// The file needs a version of glTF, or an extension, that Sinew does not read.
    Unsupported,
    /// The file needs the cargo feature with this name, which is off.
    MissingFeature(&'static str),
    /// The file is past one of the loader's [`Limits`](super::Limits).
    Limit,
    /// A path leads to the network, out of the permitted folder, or to what is not a regular file.
    Forbidden,
}

impl ImportError {
    #[cold]
    pub(super) fn new(kind: ErrorKind, message: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            kind,
            place: String::new(),
            message: printable(message),
        }))
    }

    /// Gives the error a place, unless it has one.
    #[cold]
    pub(super) fn at(mut self, place: impl fmt::Display) -> Self {
        if self.0.place.is_empty() {
            self.0.place = printable(place);
        }
        self
    }

    /// Puts a place before the one that it has.
    #[cfg(feature = "fbx")]
    pub(super) fn within(mut self, place: &str) -> Self {
        self.0.place = printable([place, &self.0.place].join(" ").trim_end());
        self
    }

    /// The sort of fault.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Where the fault is, such as `skins[0].joints[3]` or `line 12`, unless it is the file as a whole.
    pub fn place(&self) -> Option<&str> {
        Some(self.0.place.as_str()).filter(|place| !place.is_empty())
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = self.place() {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for ImportError {}

impl From<crate::Error> for ImportError {
    fn from(error: crate::Error) -> Self {
        match error {
            crate::Error::Invalid {
                place,
                message: reason,
            } => Self::new(ErrorKind::Invalid, reason).at(place),
            other => Self::new(ErrorKind::Invalid, other),
        }
    }
}

pub(super) type Result<T, E = ImportError> = std::result::Result<T, E>;

/// Escapes whatever a terminal would act on instead of show: control codes, line and paragraph
/// separators, and the marks that reorder text. Use it on names from a file; errors and problems
/// have been through it already, and doing it twice changes nothing.
///
/// ```
/// assert_eq!(sinew::import::printable("Épée\u{1b}[2J"), r"Épée\u{1b}[2J");
/// ```
pub fn printable(text: impl fmt::Display) -> String {
    let mut escaped = String::new();
    for character in text.to_string().chars() {
        let reorders = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Text from a file, in quotes and cut to a length that fits a message.
pub(super) fn quoted(text: &str) -> String {
    const LONGEST: usize = 160;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("\"{}...\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

pub(super) fn needs_feature(what: &str, feature: &'static str) -> ImportError {
    let message = format!("{what} needs Sinew's cargo feature `{feature}`, which is off");
    ImportError::new(ErrorKind::MissingFeature(feature), message)
}
