//! Names that compare without reading their text.

/// The name of an event, a window, a state or an action, from
/// [`Graph::event_id`](crate::Graph::event_id) or [`Action::event_id`](crate::animator::Action::event_id).
/// One name has one id, whichever graph or action it is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EventId(u64);

impl EventId {
    pub(in crate::animator) fn of(name: &str) -> Self {
        Self(fingerprint([name]))
    }
}

#[derive(Clone, Debug)]
pub(in crate::animator) struct Name {
    pub text: String,
    pub id: EventId,
}

impl Name {
    pub fn new(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            id: EventId::of(text),
        }
    }
}

/// 64-bit FNV-1a, which unlike the standard hasher is the same in every build. A byte that UTF-8
/// never has ends each text.
pub(in crate::animator) fn fingerprint<'a>(texts: impl IntoIterator<Item = &'a str>) -> u64 {
    let bytes = texts
        .into_iter()
        .flat_map(|text| text.bytes().chain([0xff]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}
