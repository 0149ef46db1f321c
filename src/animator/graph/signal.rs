//! Curves and parameters, as the numbers that weights follow.

use super::name::EventId;

/// A curve or a parameter, from [`Graph::curve_id`](crate::Graph::curve_id). One name has one id, in every graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CurveId(pub(crate) u64);

impl CurveId {
    pub(in crate::animator) fn of(name: &str) -> Self {
        Self(EventId::of(name).0)
    }
}

/// A name that a parameter has, or a curve of any of the graph's clips, or both.
#[derive(Clone, Debug)]
pub(in crate::animator) struct Signal {
    pub name: String,
    pub id: CurveId,
    /// It gives the value wherever no clip does.
    pub parameter: Option<usize>,
    pub is_keyed: bool,
}
