//! Writes glTF files, right or wrong.

use bytemuck::Pod;
use serde_json::{Value, json};

pub const CORNERS: [f32; 9] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    pub fn empty() -> Self {
        Self {
            json: json!({"asset": {"version": "2.0"}}),
            binary: Vec::new(),
        }
    }

    /// Node 0 holds a triangle, whose positions are accessor 0.
    pub fn triangle() -> Self {
        let mut file = Self::empty();
        file.json["meshes"] = json!([{"primitives": [{}]}]);
        file.attribute("POSITION", "VEC3", &CORNERS);
        file.json["nodes"] = json!([{"mesh": 0}]);
        file
    }

    /// The triangle under a skin. Corners 0 and 1 follow node 1, and corner 2 follows its child,
    /// node 2, which one second of clip 0 lifts by 1 along z.
    pub fn rig() -> Self {
        let mut file = Self::triangle();
        file.json["nodes"] = json!([
            {"mesh": 0, "skin": 0},
            {"name": "hip", "children": [2]},
            {"name": "knee"},
        ]);
        file.json["skins"] = json!([{"joints": [1, 2]}]);
        file.json["scenes"] = json!([{"nodes": [0, 1]}]);
        file.attribute("JOINTS_0", "VEC4", &[0_u8, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0]);
        file.attribute(
            "WEIGHTS_0",
            "VEC4",
            [[1.0_f32, 0.0, 0.0, 0.0]; 3].as_flattened(),
        );
        file.animate(
            2,
            "translation",
            &[0.0, 1.0],
            &[0.0, 0.0, 0.0, 0.0, 0.0, 1.0],
        );
        file
    }

    /// Appends to one of the root's lists, and gives the index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        append(&mut self.json[list], item)
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Pod>(&mut self, shape: &str, numbers: &[T]) -> usize {
        let component = match std::any::type_name::<T>() {
            "i8" => 5120,
            "u8" => 5121,
            "i16" => 5122,
            "u16" => 5123,
            "u32" => 5125,
            _ => 5126,
        };
        let width = match shape {
            "SCALAR" => 1,
            "MAT4" => 16,
            vector => vector[3..].parse().unwrap(),
        };
        let (view, count) = (
            self.view(bytemuck::cast_slice(numbers)),
            numbers.len() / width,
        );
        let accessor =
            json!({"bufferView": view, "componentType": component, "type": shape, "count": count});
        self.push("accessors", accessor)
    }

    /// The first primitive of the first mesh.
    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Sets an attribute of the first primitive, and gives its accessor.
    pub fn attribute<T: Pod>(&mut self, name: &str, shape: &str, numbers: &[T]) -> &mut Value {
        let accessor = self.accessor(shape, numbers);
        self.primitive()["attributes"][name] = accessor.into();
        &mut self.json["accessors"][accessor]
    }

    /// Adds a channel to the last clip, or to a first one, and gives its sampler.
    pub fn animate(
        &mut self,
        node: usize,
        path: &str,
        times: &[f32],
        values: &[f32],
    ) -> &mut Value {
        let shape = match path {
            "rotation" => "VEC4",
            "weights" => "SCALAR",
            _ => "VEC3",
        };
        let (input, output) = (self.accessor("SCALAR", times), self.accessor(shape, values));
        self.channel(node, path, input, output)
    }

    /// As [`animate`](Self::animate), with accessors that exist.
    pub fn channel(&mut self, node: usize, path: &str, input: usize, output: usize) -> &mut Value {
        if self.json["animations"].is_null() {
            self.push("animations", json!({}));
        }
        let clip = self.json["animations"]
            .as_array_mut()
            .unwrap()
            .last_mut()
            .unwrap();
        let sampler = append(
            &mut clip["samplers"],
            json!({"input": input, "output": output}),
        );
        let channel = json!({"sampler": sampler, "target": {"node": node, "path": path}});
        append(&mut clip["channels"], channel);
        &mut clip["samplers"][sampler]
    }

    pub fn texture(&mut self, image: &[u8]) -> usize {
        let view = self.view(image);
        let source = self.push("images", json!({"bufferView": view}));
        self.push("textures", json!({"source": source}))
    }

    pub fn glb(&self) -> Vec<u8> {
        let glb = gltf::Glb {
            header: gltf::binary::Header {
                magic: *b"glTF",
                version: 2,
                length: 0,
            },
            json: self.json.to_string().into_bytes().into(),
            bin: Some(self.binary.as_slice().into()),
        };
        glb.to_vec().unwrap()
    }

    /// The file as text, with its buffer at `uri`.
    pub fn text(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"][0]["uri"] = uri.into();
        format!("{json:#}")
    }
}

fn append(list: &mut Value, item: Value) -> usize {
    if list.is_null() {
        *list = json!([]);
    }
    let list = list.as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}
