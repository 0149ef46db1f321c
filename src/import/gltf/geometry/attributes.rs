//! Finds a primitive's vertex attributes and indices, in buffers or in a Draco stream.

use gltf::json::accessor::Type;

use crate::import::error::Result;
use crate::import::gltf::accessor::Accessor;
use crate::import::gltf::codec::draco::Draco;
use crate::import::gltf::document::Document;
use crate::import::gltf::json::Json;

pub(super) struct Attributes<'d, 'a, 'f> {
    document: &'d Document<'a, 'f>,
    primitive: Json<'a>,
    draco: Option<Draco<'a>>,
    pub vertex_count: usize,
}

impl<'d, 'a, 'f> Attributes<'d, 'a, 'f> {
    /// The attributes, and among them the positions, unless the primitive has no vertices.
    pub fn open(
        document: &'d Document<'a, 'f>,
        primitive: Json<'a>,
    ) -> Result<Option<(Self, Accessor<'d>)>> {
        let Some(reference) = primitive.get("attributes").get("POSITION").set() else {
            return Ok(None);
        };
        let mut attributes = Self {
            document,
            primitive,
            draco: Draco::decode(document, primitive)?,
            vertex_count: 0,
        };
        let positions = attributes.follow(reference, &[Type::Vec3])?;
        attributes.vertex_count = positions.count;
        Ok((positions.count > 0).then_some((attributes, positions)))
    }

    /// The attribute with this name, which has one element for each vertex.
    pub fn get(&self, name: &str, types: &[Type]) -> Result<Option<Accessor<'d>>> {
        let Some(reference) = self.reference(name) else {
            return Ok(None);
        };
        let accessor = self.follow(reference, types)?;
        if accessor.count != self.vertex_count {
            return Err(accessor.wrong_count(reference, self.vertex_count, "vertices"));
        }
        Ok(Some(accessor))
    }

    pub fn reference(&self, name: &str) -> Option<Json<'a>> {
        self.primitive.get("attributes").find(name)?.set()
    }

    /// The indices, which are all in range, and whether they are a list whatever the mode says.
    pub fn indices(&self) -> Result<(Vec<u32>, bool)> {
        let reference = self.primitive.get("indices");
        let count = self.vertex_count;
        let faces = self.draco.as_ref().and_then(Draco::faces);
        let is_list = faces.is_some();
        let indices = match (faces, reference.set()) {
            (Some(faces), _) => faces,
            (_, Some(_)) => Accessor::follow(self.document, reference, &[Type::Scalar])?.integers(),
            _ => (0..count as u32).collect(),
        };
        match indices.iter().position(|&index| index as usize >= count) {
            None => Ok((indices, is_list)),
            Some(at) => Err(reference.invalid(format_args!(
                "index {at} is out of range: there is no vertex {} among {count}",
                indices[at]
            ))),
        }
    }

    fn follow(&self, reference: Json, types: &[Type]) -> Result<Accessor<'d>> {
        let packed = self
            .draco
            .as_ref()
            .and_then(|draco| draco.attribute(self.document, reference, types));
        packed.unwrap_or_else(|| Accessor::follow(self.document, reference, types))
    }
}
