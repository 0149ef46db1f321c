//! A glTF file in the middle of being written.

use std::collections::{BTreeMap, BTreeSet};

use bytemuck::Pod;
use serde_json::{Value, json};

/// What a buffer view is bound as.
#[derive(Clone, Copy)]
pub(super) enum Usage {
    Vertices = 34962,
    Indices = 34963,
}

/// A number type that an accessor can hold.
pub(super) trait Component: Pod {
    const CODE: u32;
}

impl Component for u8 {
    const CODE: u32 = 5121;
}

impl Component for u16 {
    const CODE: u32 = 5123;
}

impl Component for u32 {
    const CODE: u32 = 5125;
}

impl Component for f32 {
    const CODE: u32 = 5126;
}

#[derive(Default)]
pub(super) struct Document {
    /// The top-level lists that have anything.
    pub tables: BTreeMap<&'static str, Vec<Value>>,
    pub binary: Vec<u8>,
    pub extensions: BTreeSet<&'static str>,
    pub required: BTreeSet<&'static str>,
    pub warnings: Vec<String>,
}

impl Document {
    /// Gives its index.
    pub fn add(&mut self, table: &'static str, item: Value) -> usize {
        let items = self.tables.entry(table).or_default();
        items.push(item);
        items.len() - 1
    }

    pub fn item(&mut self, table: &'static str, index: usize) -> &mut Value {
        &mut self.tables.entry(table).or_default()[index]
    }

    pub fn extend(&mut self, owner: &mut Value, extension: &'static str, value: Value) {
        self.extensions.insert(extension);
        owner["extensions"][extension] = value;
    }

    pub fn warn(&mut self, warning: impl ToString) {
        let warning = warning.to_string();
        if !self
            .warnings
            .iter()
            .rev()
            .take(64)
            .any(|known| *known == warning)
        {
            self.warnings.push(warning);
        }
    }

    pub fn view(&mut self, bytes: &[u8], usage: Option<Usage>) -> usize {
        let mut view =
            json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        if let Some(usage) = usage {
            view["target"] = json!(usage as u32);
        }
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    /// `numbers` has `width` for each element.
    pub fn accessor<T: Component>(
        &mut self,
        numbers: &[T],
        width: usize,
        usage: Option<Usage>,
    ) -> usize {
        let view = self.view(bytemuck::cast_slice(numbers), usage);
        let mut accessor = bare_accessor::<T>(numbers.len() / width, width);
        accessor["bufferView"] = json!(view);
        self.add("accessors", accessor)
    }

    /// Gives an accessor the least and the greatest of these numbers, as positions and times need.
    pub fn bound(&mut self, accessor: usize, numbers: &[f32], width: usize) {
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let extreme = |axis: usize| numbers[axis..].iter().copied().step_by(width).reduce(pick);
            self.item("accessors", accessor)[key] = Value::from_iter((0..width).map(extreme));
        }
    }
}

/// One without data, which stands for zeros.
pub(super) fn bare_accessor<T: Component>(count: usize, width: usize) -> Value {
    let shape = match width {
        1 => "SCALAR".to_owned(),
        16 => "MAT4".to_owned(),
        _ => format!("VEC{width}"),
    };
    json!({"componentType": T::CODE, "count": count, "type": shape})
}

/// An object with this name, unless that is empty.
pub(super) fn named(name: &str) -> Value {
    if name.is_empty() {
        json!({})
    } else {
        json!({"name": name})
    }
}

/// Appends to a list, or starts one where there is none, since glTF allows no empty list.
pub(super) fn push(list: &mut Value, item: Value) {
    match list.as_array_mut() {
        Some(items) => items.push(item),
        None => *list = json!([item]),
    }
}
