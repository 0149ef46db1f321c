use std::fmt;

/// Something that may make retargeted clips wrong, and what to do about it.
///
/// Its text has names from the file, in quotes and with control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubt {
    bone: Option<&'static str>,
    message: String,
    remedy: &'static str,
}

impl Doubt {
    pub(crate) fn new(bone: Option<usize>, message: impl ToString, remedy: &'static str) -> Self {
        Self {
            bone: bone.map(super::bones::name),
            message: message.to_string(),
            remedy,
        }
    }

    /// The bone that it concerns, such as `"leftHand"`, unless it concerns the whole rig.
    pub fn bone(&self) -> Option<&str> {
        self.bone
    }

    /// What was noticed.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it.
    pub fn remedy(&self) -> &str {
        self.remedy
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(bone) = self.bone {
            write!(f, "{bone}: ")?;
        }
        write!(f, "{}; {}", self.message, self.remedy)
    }
}
