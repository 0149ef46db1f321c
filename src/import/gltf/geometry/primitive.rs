//! Builds one mesh from one of the file's primitives.

use std::fmt::Display;

use glam::{Vec3, Vec4};
use gltf::json::accessor::Type;
use gltf::json::mesh::Mode;

use super::SmallestSkin;
use super::attributes::Attributes;
use super::topology::as_list;
use crate::import::error::Result;
use crate::import::fault::{self, Fault};
use crate::import::gltf::document::Document;
use crate::import::gltf::json::Json;
use crate::import::gltf::look::{Look, Materials};
use crate::import::problem::Subject;
use crate::import::repair::tangents::generate_tangents;
use crate::mesh::{Mesh, MeshData, Topology};

pub(super) struct Primitive<'d, 'a, 'f> {
    pub document: &'d Document<'a, 'f>,
    pub mesh: Json<'a>,
    pub json: Json<'a>,
    /// The index that the first part to use the primitive will have.
    pub part: usize,
}

impl Primitive<'_, '_, '_> {
    /// The mesh, unless it has no vertices. It has influences only if there is a `skin`.
    pub fn read(&self, skin: Option<SmallestSkin>, materials: &Materials) -> Result<Option<Mesh>> {
        let Some((attributes, positions)) = Attributes::open(self.document, self.json)? else {
            let message = "the primitive has no vertices, and is left out";
            self.document
                .warn(&fault::EMPTY_PRIMITIVE, self.json, message);
            return Ok(None);
        };
        let look = materials.of(self.json)?;
        let mut data = MeshData::new(vectors(&positions.floats()?), Vec::new());
        data.material = look.material.clone();
        self.read_indices(&attributes, &mut data)?;
        self.read_shading(&attributes, look, &mut data)?;
        if let Some(skin) = skin {
            data.influences = self.read_influences(&attributes, skin)?;
        }
        data.morph_targets = self.read_morphs(&data)?;
        if data.tangents.is_empty() {
            data.tangents = generate_tangents(&data);
        }
        let mesh = Mesh::new(data).map_err(|error| self.json.invalid(error))?;
        Ok(Some(mesh))
    }

    fn read_indices(&self, attributes: &Attributes, data: &mut MeshData) -> Result<()> {
        let (indices, is_list) = attributes.indices()?;
        let mode = match self.json.get("mode").constant_or(Mode::Triangles)? {
            _ if is_list => Mode::Triangles,
            mode => mode,
        };
        (data.topology, data.indices) = as_list(mode, indices);
        if data.indices.is_empty() {
            // To a mesh, no indices mean all vertices; one index draws no line.
            (data.topology, data.indices) = (Topology::Lines, vec![0]);
        }
        if !data.indices.len().is_multiple_of(data.topology.corners()) {
            let message = "the last triangle or line is incomplete, and is left out";
            self.warn(&fault::INCOMPLETE_PRIMITIVE, message);
        }
        Ok(())
    }

    fn read_shading(
        &self,
        attributes: &Attributes,
        look: &Look,
        data: &mut MeshData,
    ) -> Result<()> {
        let read = |name: &str, types: &[Type]| self.read_forgiving(attributes, name, types);
        data.normals = vectors(&read("NORMAL", &[Type::Vec3])?);
        // The specification has tangents ignored where there are no normals.
        if !data.normals.is_empty() {
            let tangents = read("TANGENT", &[Type::Vec4, Type::Vec3])?;
            data.tangents = with_fourth(&tangents, attributes.vertex_count);
        }
        data.colors = with_fourth(
            &read("COLOR_0", &[Type::Vec4, Type::Vec3])?,
            attributes.vertex_count,
        );
        for (slot, set) in look.uv_sets.into_iter().enumerate() {
            let name = format!("TEXCOORD_{}", set.unwrap_or(slot));
            data.uvs[slot] = vectors(&read(&name, &[Type::Vec2])?);
            if set.is_some() && data.uvs[slot].is_empty() {
                let message = format_args!("the material's textures need {name}, which is absent");
                self.warn(&fault::MISSING_UVS, message);
            }
        }
        Ok(())
    }

    /// The numbers of an attribute that only affects shading, with zero for any that is not finite.
    fn read_forgiving(
        &self,
        attributes: &Attributes,
        name: &str,
        types: &[Type],
    ) -> Result<Vec<f32>> {
        let Some(mut accessor) = attributes.get(name, types)? else {
            return Ok(Vec::new());
        };
        // Whole-number colours can only be meant as fractions, whatever the flag says.
        accessor.normalized |= name == "COLOR_0";
        let mut numbers = accessor.unchecked_floats();
        let mut broken = Tally::default();
        for (vertex, element) in numbers.chunks_mut(accessor.width).enumerate() {
            if !element.iter().all(|number| number.is_finite()) {
                element.fill(0.0);
                broken.add(vertex);
            }
        }
        let message = format_args!("has a {name} that is not finite; it is set to zero");
        self.warn_vertices(broken, &fault::NOT_FINITE, message);
        Ok(numbers)
    }

    pub fn warn(&self, fault: &'static Fault, message: impl Display) {
        let subject = Subject::Part(self.part);
        self.document
            .warn_about(subject, 1, fault, self.json, message);
    }

    /// `predicate` completes a sentence about the first of the vertices.
    pub fn warn_vertices(&self, tally: Tally, fault: &'static Fault, predicate: impl Display) {
        if let Some(vertex) = tally.first {
            let subject = Subject::Vertex {
                part: self.part,
                vertex,
            };
            let message = format_args!("vertex {vertex} {predicate}");
            self.document
                .warn_about(subject, tally.count, fault, self.json, message);
        }
    }
}

/// The vertices that share a fault.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    first: Option<usize>,
    count: usize,
}

impl Tally {
    pub fn add(&mut self, vertex: usize) {
        self.first.get_or_insert(vertex);
        self.count += 1;
    }
}

fn vectors<const N: usize, V: From<[f32; N]>>(numbers: &[f32]) -> Vec<V> {
    numbers.as_chunks().0.iter().copied().map(V::from).collect()
}

/// `count` vectors of three or four numbers, or none, with 1 for a missing fourth.
fn with_fourth(numbers: &[f32], count: usize) -> Vec<Vec4> {
    if numbers.len() == 4 * count {
        return vectors::<4, _>(numbers);
    }
    let extended = |&three| Vec3::from_array(three).extend(1.0);
    numbers.as_chunks().0.iter().map(extended).collect()
}
