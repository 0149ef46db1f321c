//! A glTF file in the middle of being written.
//!
//! What Sinew adds is built from the `gltf` crate's types. The document itself is plain JSON, since those types
//! cannot hold all that an original file may have.

use std::borrow::Cow;

use bytemuck::Pod;
use gltf::binary::{Glb, Header};
use gltf::json::accessor::{ComponentType, GenericComponentType, Type};
use gltf::json::buffer::{Target, View};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self as schema, Accessor, Index};
use serde::Serialize;
use serde_json::{Value, json};

use super::paths::{items, member, push, retain};
use crate::error::{Error, require};

/// What one of the top-level lists holds.
pub(super) trait Item: Serialize {
    const LIST: &str;
}

macro_rules! lists {
    ($($list:literal: $item:ty),+) => {
        $(impl Item for $item {
            const LIST: &str = $list;
        })+
    };
}

lists!(
    "accessors": Accessor,
    "bufferViews": View,
    "images": schema::Image,
    "materials": schema::Material,
    "meshes": schema::Mesh,
    "nodes": schema::Node,
    "samplers": schema::texture::Sampler,
    "scenes": schema::Scene,
    "skins": schema::Skin,
    "textures": schema::Texture
);

/// A number type that an accessor can hold.
pub(super) trait Component: Pod {
    const TYPE: ComponentType;
}

impl Component for u8 {
    const TYPE: ComponentType = ComponentType::U8;
}

impl Component for u16 {
    const TYPE: ComponentType = ComponentType::U16;
}

impl Component for u32 {
    const TYPE: ComponentType = ComponentType::U32;
}

impl Component for f32 {
    const TYPE: ComponentType = ComponentType::F32;
}

pub(super) struct Output {
    /// An object. Buffer 0 stands for `binary`, and gets its length last.
    pub root: Value,
    pub binary: Vec<u8>,
    pub warnings: Vec<String>,
}

impl Output {
    pub fn empty() -> Self {
        let asset = schema::Asset {
            generator: Some("Sinew".to_owned()),
            ..Default::default()
        };
        Self {
            root: json!({"asset": asset, "buffers": [{}]}),
            binary: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn add<T: Item>(&mut self, item: T) -> Index<T> {
        index(push(&mut self.root[T::LIST], json!(item)))
    }

    pub fn node(&mut self, node: usize) -> &mut Value {
        &mut self.root["nodes"][node]
    }

    /// Lists an extension as used, and gives its name.
    pub fn declare(&mut self, extension: &str) -> String {
        let used = &mut self.root["extensionsUsed"];
        if !items(used).iter().any(|name| name == extension) {
            push(used, json!(extension));
        }
        extension.to_owned()
    }

    /// For an extension that nothing uses any more.
    pub fn retire(&mut self, extension: &str) {
        for list in ["extensionsUsed", "extensionsRequired"] {
            retain(&mut self.root, list, |name| name != extension);
        }
    }

    pub fn extend(&mut self, owner: &mut Value, extension: &str, value: Value) {
        *member(member(owner, "extensions"), &self.declare(extension)) = value;
    }

    /// Where an extension of the whole file goes.
    pub fn root_extension(&mut self, extension: &str) -> &mut Value {
        self.declare(extension);
        member(&mut self.root["extensions"], extension)
    }

    pub fn node_extension(&mut self, node: usize, extension: &str) -> &mut Value {
        self.declare(extension);
        member(&mut self.node(node)["extensions"], extension)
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

    /// Gives where they start.
    pub fn append(&mut self, bytes: &[u8]) -> usize {
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.binary.extend(bytes);
        self.binary.len() - bytes.len()
    }

    pub fn view(&mut self, bytes: &[u8], target: Option<Target>) -> Index<View> {
        let start = self.append(bytes);
        self.add(View {
            buffer: Index::new(0),
            byte_offset: Some(start.into()),
            byte_length: bytes.len().into(),
            byte_stride: None,
            target: target.map(Valid),
            name: None,
            extensions: None,
            extras: None,
        })
    }

    /// `numbers` has `width` for each element.
    pub fn accessor<T: Component>(
        &mut self,
        numbers: &[T],
        width: usize,
        target: Option<Target>,
    ) -> Index<Accessor> {
        let view = self.view(bytemuck::cast_slice(numbers), target);
        self.add(Accessor {
            buffer_view: Some(view),
            ..bare_accessor::<T>(numbers.len() / width, width)
        })
    }

    /// Gives an accessor the least and the greatest of these numbers, as positions and times need.
    pub fn bound(&mut self, accessor: Index<Accessor>, numbers: &[f32], width: usize) {
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let extreme = |axis: usize| numbers[axis..].iter().copied().step_by(width).reduce(pick);
            self.root["accessors"][accessor.value()][key] =
                Value::from_iter((0..width).map(extreme));
        }
    }

    /// The JSON as it is written.
    pub fn finish_json(&mut self) -> String {
        self.root["buffers"][0]["byteLength"] = json!(self.binary.len());
        if self.binary.is_empty() && items(&self.root["buffers"]).len() == 1 {
            retain(&mut self.root, "buffers", |_| false);
        }
        self.root.to_string()
    }

    pub fn container(&self, json: &str) -> Result<Vec<u8>, Error> {
        const HEADERS_AND_PADDING: u64 = 34;
        let place = "the .glb file";
        let length = json.len() as u64 + self.binary.len() as u64 + HEADERS_AND_PADDING;
        require!(
            length <= u32::MAX.into(),
            place,
            "it would be larger than 4 GiB"
        );
        let glb = Glb {
            // The writer works the length out.
            header: Header {
                magic: *b"glTF",
                version: 2,
                length: 0,
            },
            json: json.as_bytes().into(),
            bin: (!self.binary.is_empty()).then_some(Cow::Borrowed(&self.binary)),
        };
        glb.to_vec().map_err(|error| Error::invalid(place, error))
    }
}

pub(super) fn index<T>(place: usize) -> Index<T> {
    Index::new(place as u32)
}

/// One that has yet to be given its data.
pub(super) fn bare_accessor<T: Component>(count: usize, width: usize) -> Accessor {
    let shape = match width {
        1 => Type::Scalar,
        2 => Type::Vec2,
        3 => Type::Vec3,
        4 => Type::Vec4,
        _ => Type::Mat4,
    };
    Accessor {
        count: count.into(),
        component_type: Valid(GenericComponentType(T::TYPE)),
        type_: Valid(shape),
        normalized: false,
        buffer_view: None,
        byte_offset: None,
        sparse: None,
        min: None,
        max: None,
        name: None,
        extensions: None,
        extras: None,
    }
}

/// None for an empty one.
pub(super) fn name(name: &str) -> Option<String> {
    (!name.is_empty()).then(|| name.to_owned())
}
