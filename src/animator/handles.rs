//! What a frame uses in place of names.
//!
//! A handle serves every graph that has the same names as the one that it came from, such as one with
//! other clips. Events and windows do not count. With any other graph, it is a caller's bug.

use std::marker::PhantomData;

use super::graph::compiled::CompiledGraph;
use super::graph::parameter::{Kind, Value};

/// A parameter, from [`Graph::parameter_id`](super::Graph::parameter_id).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParameterId<T>(pub(super) Handle, pub(super) PhantomData<T>);

/// A layer, from [`Graph::layer_id`](super::Graph::layer_id).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LayerId(pub(super) Handle);

/// A state or a machine of one layer, from [`Graph::state_id`](super::Graph::state_id).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StateId {
    pub(super) scope: Handle,
    pub(super) layer: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Handle {
    interface: u64,
    index: u32,
}

impl Handle {
    pub fn new(graph: &CompiledGraph, index: usize) -> Self {
        Self {
            interface: graph.interface,
            index: index as u32,
        }
    }

    #[inline]
    #[track_caller]
    pub fn index_in(self, graph: &CompiledGraph) -> usize {
        assert!(
            self.interface == graph.interface,
            "the id is from a graph with other names"
        );
        self.index as usize
    }
}

/// What a parameter holds: `f32`, `i32` or `bool`. A trigger is a `bool` that is true while it is set.
pub trait ParameterValue: sealed::Convert {}

impl ParameterValue for f32 {}
impl ParameterValue for i32 {}
impl ParameterValue for bool {}

pub(super) mod sealed {
    use super::{Kind, Value};

    pub trait Convert: Copy {
        const KINDS: &[Kind];

        /// None for a number that is not finite.
        fn into_value(self) -> Option<Value>;

        fn from_value(value: Value) -> Self;
    }

    impl Convert for f32 {
        const KINDS: &[Kind] = &[Kind::Float];

        fn into_value(self) -> Option<Value> {
            self.is_finite().then(|| Value::float(self))
        }

        fn from_value(value: Value) -> Self {
            value.number() as f32
        }
    }

    impl Convert for i32 {
        const KINDS: &[Kind] = &[Kind::Int];

        fn into_value(self) -> Option<Value> {
            Some(Value::Int(self))
        }

        fn from_value(value: Value) -> Self {
            value.number() as i32
        }
    }

    impl Convert for bool {
        const KINDS: &[Kind] = &[Kind::Bool, Kind::Trigger];

        fn into_value(self) -> Option<Value> {
            Some(Value::Bool(self))
        }

        fn from_value(value: Value) -> Self {
            value.number() != 0.0
        }
    }
}
