/// What an event [carries](crate::animator::Motion::event_with), such as a blow's damage or a sound's name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventValue {
    /// A finite number.
    Number(f32),
    /// Any text.
    Text(String),
}

impl EventValue {
    /// The number, if it is one.
    pub fn number(&self) -> Option<f32> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Text(_) => None,
        }
    }

    /// The text, if it is that.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Number(_) => None,
            Self::Text(text) => Some(text),
        }
    }
}

impl From<f32> for EventValue {
    fn from(number: f32) -> Self {
        Self::Number(number)
    }
}

impl From<&str> for EventValue {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}
