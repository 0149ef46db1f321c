//! Where in a file something was written.

use std::fmt::Display;
use std::sync::Arc;

use super::kinds::Error;

/// What every JSON path starts with, and no other place in an error does.
const ROOT: &str = "$";

/// A JSON path, or nothing for what was described in code. It is a chain, so that long names near the
/// root are not copied into every value below them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin(Option<Arc<Step>>);

#[derive(Debug)]
struct Step {
    before: Origin,
    text: String,
}

impl Origin {
    #[cfg(feature = "json")]
    pub fn root() -> Self {
        Self(Some(Arc::new(Step {
            before: Self::default(),
            text: ROOT.to_owned(),
        })))
    }

    pub fn key(&self, key: &str) -> Self {
        let is_word = key
            .chars()
            .all(|letter| letter.is_alphanumeric() || letter == '_');
        if is_word && !key.is_empty() {
            self.then(format_args!(".{key}"))
        } else {
            self.then(format_args!("[{key:?}]"))
        }
    }

    #[cfg(feature = "json")]
    pub fn index(&self, index: usize) -> Self {
        self.then(format_args!("[{index}]"))
    }

    /// Gives an error this place, unless it has a path already, which is the more exact.
    pub fn locate(&self, mut error: Error) -> Error {
        let Some(path) = self.path() else {
            return error;
        };
        match &mut error {
            Error::UnknownName { place, .. } => {
                place.get_or_insert(path);
            }
            Error::Invalid { place, .. } if place.starts_with(ROOT) => {}
            Error::Invalid { place, .. } if place.is_empty() => *place = path,
            Error::Invalid { place, message } => {
                *message = format!("{place}: {message}");
                *place = path;
            }
        }
        error
    }

    #[cfg(feature = "json")]
    pub fn fault(&self, reason: impl ToString) -> Error {
        self.locate(Error::invalid("", reason))
    }

    /// [`locate`](Self::locate) at one of its keys, for `map_err`.
    pub fn at(&self, key: &str) -> impl Fn(Error) -> Error {
        move |error| self.key(key).locate(error)
    }

    fn then(&self, text: impl Display) -> Self {
        Self(self.0.as_ref().map(|_| {
            Arc::new(Step {
                before: self.clone(),
                text: text.to_string(),
            })
        }))
    }

    fn path(&self) -> Option<String> {
        let step = self.0.as_ref()?;
        Some(step.before.path().unwrap_or_default() + &step.text)
    }
}
