//! Meshes, and the parts that put them on nodes.

use std::sync::Arc;

use glam::Vec3;

use super::bytes::{Sink, Source};
use crate::error::Error;
use crate::mesh::{
    Influences, Material, Mesh, MeshData, MorphDelta, MorphTarget, SkinningMethod, Topology,
};
use crate::model::{Distinct, Model, Part};

const TOPOLOGIES: [Topology; 3] = [Topology::Points, Topology::Lines, Topology::Triangles];
const METHODS: [SkinningMethod; 3] = [
    SkinningMethod::Linear,
    SkinningMethod::DualQuaternion,
    SkinningMethod::MayaDualQuaternion,
];

pub(super) fn write(sink: &mut Sink, model: &Model, materials: &Distinct<'_, Material>) {
    let meshes = model.distinct_meshes();
    sink.list(&meshes.items, |sink, data| {
        sink.index(materials.index(&data.material));
        sink.choice(&TOPOLOGIES, data.topology)
            .choice(&METHODS, data.skinning);
        sink.array(&data.indices)
            .array(&data.positions)
            .array(&data.normals)
            .array(&data.tangents);
        sink.array(&data.uvs[0])
            .array(&data.uvs[1])
            .array(&data.colors);
        sink.list(&data.influences, |sink, set| {
            sink.list(set, |sink, four| {
                _ = sink.plain(four.joints).plain(four.weights)
            });
        });
        sink.list(&data.morph_targets, |sink, target| {
            sink.text(&target.name).list(&target.deltas, |sink, delta| {
                sink.plain(delta.vertex)
                    .plain([delta.position, delta.normal, delta.tangent]);
            });
        });
    });
    sink.list(model.parts(), |sink, part| {
        sink.index(part.node)
            .index(part.primitive)
            .index(meshes.index(part.mesh.data()))
            .optional_index(part.skin);
    });
}

pub(super) fn read(
    source: &mut Source<'_>,
    materials: &[Arc<Material>],
) -> Result<Vec<Part>, Error> {
    let meshes = source.list(|source| {
        Mesh::new(MeshData {
            material: source.pick(materials)?.clone(),
            topology: source.choice(&TOPOLOGIES)?,
            skinning: source.choice(&METHODS)?,
            indices: source.array()?,
            positions: source.array()?,
            normals: source.array()?,
            tangents: source.array()?,
            uvs: [source.array()?, source.array()?],
            colors: source.array()?,
            influences: source.list(|source| {
                source.list(|source| {
                    Ok(Influences {
                        joints: source.plain()?,
                        weights: source.plain()?,
                    })
                })
            })?,
            morph_targets: source
                .list(|source| Ok(MorphTarget::new(source.text()?, source.list(read_delta)?)))?,
        })
    })?;
    source.list(|source| {
        Ok(Part {
            node: source.index()?,
            primitive: source.index()?,
            mesh: source.pick(&meshes)?.clone(),
            skin: source.optional_index()?,
        })
    })
}

fn read_delta(source: &mut Source<'_>) -> Result<MorphDelta, Error> {
    let vertex = source.plain()?;
    let [position, normal, tangent]: [Vec3; 3] = source.plain()?;
    Ok(MorphDelta {
        vertex,
        position,
        normal,
        tangent,
    })
}
