//! What a frame uses in place of names.
//!
//! A handle stands for its name, so it serves every graph that has that name, such as a reloaded one.

use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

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
    pub(super) layer: Handle,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Handle {
    pub key: u64,
    /// Where the key is in the graph that the handle came from.
    index: u32,
}

impl Handle {
    /// `keys` are those of a graph's parameters, layers or scopes.
    #[inline]
    pub fn new(keys: &[u64], index: usize) -> Self {
        Self {
            key: keys[index],
            index: index as u32,
        }
    }

    #[inline]
    pub fn index_in(self, keys: &[u64]) -> Option<usize> {
        if keys.get(self.index as usize) == Some(&self.key) {
            Some(self.index as usize)
        } else {
            keys.iter().position(|&key| key == self.key)
        }
    }
}

impl PartialEq for Handle {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Handle {}

impl Hash for Handle {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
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
