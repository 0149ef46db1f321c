//! Reads morph targets, keeping only the vertices that move.

use glam::Vec3;
use gltf::json::accessor::Type;

use super::primitive::Primitive;
use crate::import::error::{Result, quoted};
use crate::import::fault;
use crate::import::gltf::accessor::Accessor;
use crate::import::gltf::json::Json;
use crate::import::problem::Subject;
use crate::mesh::{MeshData, MorphDelta, MorphTarget};

/// Each primitive holds its own copy of the names, so their bytes must be bounded.
const LONGEST_NAME: usize = 200;

impl Primitive<'_, '_, '_> {
    pub fn read_morphs(&self, data: &MeshData) -> Result<Vec<MorphTarget>> {
        // Early VRM exporters put the names on the primitive.
        let lists = [self.mesh, self.json].map(|json| json.get("extras").get("targetNames"));
        let list = lists.into_iter().find(|list| list.exists());
        let mut names = list
            .and_then(|list| list.items().ok())
            .into_iter()
            .flatten();
        let targets = self.json.get("targets").items()?.map(|target| {
            let name = names.next().and_then(Json::text).unwrap_or_default();
            self.warn_of_ignored_attributes(target);
            Ok(MorphTarget {
                name: name[..name.floor_char_boundary(LONGEST_NAME)].to_owned(),
                deltas: self.read_deltas(target, data)?,
            })
        });
        targets.collect()
    }

    fn warn_of_ignored_attributes(&self, target: Json) {
        for attribute in target.members().filter_map(Json::set) {
            let name = attribute.key();
            if name.starts_with("COLOR_") || name.starts_with("TEXCOORD_") {
                let message = format_args!(
                    "the morph of {} is not drawn: colours and texture coordinates (UVs) stay as they are at rest",
                    quoted(name)
                );
                let subject = Subject::Part(self.part);
                self.document
                    .warn_about(subject, 1, &fault::IGNORED_MORPH, attribute, message);
            }
        }
    }

    fn read_deltas(&self, target: Json, data: &MeshData) -> Result<Vec<MorphDelta>> {
        type Field = fn(&mut MorphDelta) -> &mut Vec3;
        let attributes: [(_, _, Field); 3] = [
            ("POSITION", true, |delta| &mut delta.position),
            ("NORMAL", !data.normals.is_empty(), |delta| {
                &mut delta.normal
            }),
            ("TANGENT", !data.tangents.is_empty(), |delta| {
                &mut delta.tangent
            }),
        ];
        let mut deltas = Vec::new();
        for (name, _, field) in attributes.into_iter().filter(|&(_, applies, _)| applies) {
            let Some(reference) = target.get(name).set() else {
                continue;
            };
            let accessor = Accessor::follow(self.document, reference, &[Type::Vec3])?;
            if accessor.count != data.positions.len() {
                return Err(accessor.wrong_count(reference, data.positions.len(), "vertices"));
            }
            let (vertices, numbers) = accessor.stored_floats()?;
            for (at, &offset) in numbers.as_chunks::<3>().0.iter().enumerate() {
                if offset != [0.0; 3] {
                    let vertex = vertices.map_or(at as u32, |vertices| vertices[at]);
                    let mut delta = MorphDelta::new(vertex, Vec3::ZERO);
                    *field(&mut delta) = offset.into();
                    deltas.push(delta);
                }
            }
        }
        deltas.sort_by_key(|delta| delta.vertex);
        deltas.dedup_by(|later, kept| {
            let same_vertex = later.vertex == kept.vertex;
            for (.., field) in attributes {
                if same_vertex && *field(later) != Vec3::ZERO {
                    *field(kept) = *field(later);
                }
            }
            same_vertex
        });
        deltas.shrink_to_fit();
        Ok(deltas)
    }
}
