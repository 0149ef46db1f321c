//! A part for each material of each mesh, with its polygons cut into triangles.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec4};

use super::context::{Context, place, vector};
use super::materials::Materials;
use super::nodes::Nodes;
use super::{morphs, skins};
use crate::import::error::{ImportError, Result};
use crate::import::fault;
use crate::import::limits::allowance;
use crate::import::problem::Subject;
use crate::import::repair::tangents::generate_tangents;
use crate::import::repair::weights::weight_faults;
use crate::mesh::{Influences, Mesh, MeshData, SkinningMethod};
use crate::model::Part;
use crate::skin::Skin;

/// FBX weights are normalised when they are used, and exporters round them coarsely.
const SUM_SLACK: f32 = 0.02;

/// Counts every mesh against the limits, again for each node that has it, before any is built.
pub(super) fn weigh(context: &Context<'_>) -> Result<()> {
    let parts = allowance!(context.limits, parts);
    let vertices = allowance!(context.limits, vertices);
    for mesh in context
        .scene
        .nodes
        .iter()
        .filter_map(|node| node.mesh.as_deref())
    {
        let spend = || {
            let skin = mesh.skin_deformers.first();
            let influences = skin.map_or(0, |skin| {
                skin.max_weights_per_vertex.max(1).next_multiple_of(4)
            });
            let joints = skin.map_or(0, |skin| skin.clusters.len());
            parts.spend(mesh.material_parts.len() as u64)?;
            vertices.spend(mesh.num_vertices as u64)?;
            let for_each_part = morphs::weight(mesh) + mesh.num_vertices as u64 / 16;
            let numbers =
                mesh.num_indices as u64 * (16 + 2 * influences as u64) + 12 * joints as u64;
            context.decoded_bytes.spend(
                4 * (numbers
                    + for_each_part
                        .saturating_mul(mesh.material_parts.len() as u64)
                        .min(1 << 60)),
            )
        };
        spend().map_err(|error| error.at(place("mesh", &mesh.element)))?;
    }
    Ok(())
}

pub(super) fn read_parts(
    context: &mut Context<'_>,
    nodes: &Nodes<'_>,
    materials: &mut Materials<'_, '_>,
) -> Result<(Vec<Skin>, Vec<Part>)> {
    let mut skins = Vec::new();
    let mut parts = Vec::new();
    for own in &context.scene.nodes {
        let Some((node, mesh)) = nodes.visibility.holder(own).zip(own.mesh.as_deref()) else {
            continue;
        };
        let place = place("mesh", &own.element);
        let located = |error: crate::Error| ImportError::from(error).within(&place);
        if mesh.num_triangles == 0 || mesh.num_point_faces + mesh.num_line_faces > 0 {
            context.problems.add(
                &fault::EMPTY_PRIMITIVE,
                &place,
                "it has points, lines or nothing in place of faces, which are left out",
            );
        }
        if mesh.skin_deformers.len() > 1 {
            context.problems.add(
                &fault::IGNORED_DEFORMER,
                &place,
                "it has several skins, and only the first counts",
            );
        }
        let deformer = skins::deformer(mesh);
        let first_part = parts.len();
        let mut needs_own_node = false;
        for faces in mesh
            .material_parts
            .iter()
            .filter(|faces| faces.num_triangles > 0)
        {
            let (mut data, points) = surface(mesh, faces);
            data.material = materials.get(
                context,
                own.materials
                    .get(faces.index as usize)
                    .map(|material| &**material),
                mesh,
            )?;
            data.morph_targets = morphs::targets(context, mesh, &points, !data.normals.is_empty())?;
            if let Some(deformer) = deformer {
                needs_own_node |=
                    add_influences(context, deformer, &points, &mut data, (parts.len(), &place));
            }
            data.tangents = generate_tangents(&data);
            parts.push(Part {
                node,
                primitive: parts.len() - first_part,
                mesh: Mesh::new(data).map_err(located)?,
                skin: deformer.map(|_| skins.len()),
            });
        }
        if let Some(deformer) = deformer.filter(|_| parts.len() > first_part) {
            let skin = nodes
                .carried
                .skin(own, deformer, (node, needs_own_node), &nodes.skeleton);
            skins.push(skin.map_err(located)?);
        }
    }
    Ok((skins, parts))
}

/// The triangles of some faces, and for each vertex its control point. Corners that are alike in
/// every way share a vertex.
fn surface(mesh: &ufbx::Mesh, faces: &ufbx::MeshPart) -> (MeshData, Vec<u32>) {
    let mut data = MeshData::default();
    let mut points = Vec::new();
    let mut known: HashMap<(u32, [u32; 11]), u32> = HashMap::new();
    let mut corners = vec![0; 3 * mesh.max_face_triangles];
    let sets = [0, 1].map(|set| {
        mesh.uv_sets
            .get(set)
            .map(|set| &set.vertex_uv)
            .filter(|uvs| uvs.exists)
    });
    for &face in faces.face_indices.iter() {
        let count = ufbx::triangulate_face(&mut corners, mesh, mesh.faces[face as usize]) as usize;
        for &corner in &corners[..3 * count] {
            let corner = corner as usize;
            let normals = &mesh.vertex_normal;
            let normal = normals.exists.then(|| {
                let of_face = || {
                    ufbx::get_weighted_face_normal(&mesh.vertex_position, mesh.faces[face as usize])
                };
                vector(at(&normals.values, &normals.indices, corner).unwrap_or_else(of_face))
                    .normalize_or_zero()
            });
            // FBX counts v from the bottom of an image.
            let uvs = sets.map(|set| {
                set.map(|set| {
                    let uv = at(&set.values, &set.indices, corner)
                        .map(|uv| Vec2::new(uv.x as f32, 1.0 - uv.y as f32));
                    uv.filter(|uv| uv.is_finite()).unwrap_or(Vec2::ZERO)
                })
            });
            let colors = &mesh.vertex_color;
            let color = colors.exists.then(|| {
                let Some(ufbx::Vec4 { x, y, z, w }) = at(&colors.values, &colors.indices, corner)
                else {
                    return Vec4::ONE;
                };
                Vec4::from([x, y, z, w].map(|number| {
                    if number.is_nan() {
                        1.0
                    } else {
                        number.clamp(0.0, 1.0) as f32
                    }
                }))
            });
            let mut shading = [0.0; 11];
            normal.unwrap_or(Vec3::ZERO).write_to_slice(&mut shading);
            uvs[0].unwrap_or_default().write_to_slice(&mut shading[3..]);
            uvs[1].unwrap_or_default().write_to_slice(&mut shading[5..]);
            color.unwrap_or_default().write_to_slice(&mut shading[7..]);
            let point = mesh.vertex_indices[corner];
            let vertex = *known
                .entry((point, shading.map(f32::to_bits)))
                .or_insert_with(|| {
                    points.push(point);
                    data.positions.push(vector(mesh.vertex_position[corner]));
                    data.normals.extend(normal);
                    data.uvs[0].extend(uvs[0]);
                    data.uvs[1].extend(uvs[1]);
                    data.colors.extend(color);
                    points.len() as u32 - 1
                });
            data.indices.push(vertex);
        }
    }
    (data, points)
}

/// None for a corner of a face that was left without this attribute.
fn at<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
    values.get(*indices.get(corner)? as usize).copied()
}

/// A vertex without weight stays with its mesh's node, which is the joint after the clusters.
/// Gives whether there is such a vertex.
fn add_influences(
    context: &mut Context<'_>,
    deformer: &ufbx::SkinDeformer,
    points: &[u32],
    data: &mut MeshData,
    (part, place): (usize, &str),
) -> bool {
    let own_node = Influences {
        joints: [deformer.clusters.len() as u32; 4],
        weights: [0.0; 4],
    };
    data.influences =
        vec![vec![own_node; points.len()]; deformer.max_weights_per_vertex.div_ceil(4).max(1)];
    let mut has_unweighted = false;
    for (vertex, &point) in points.iter().enumerate() {
        let run = deformer.vertices.get(point as usize).map_or(0..0, |own| {
            own.weight_begin as usize..own.weight_begin as usize + own.num_weights as usize
        });
        let weights = deformer.weights.get(run).unwrap_or_default();
        for (place, own) in weights.iter().enumerate() {
            let four = &mut data.influences[place / 4][vertex];
            four.joints[place % 4] = own.cluster_index;
            four.weights[place % 4] = if (own.weight as f32).is_finite() {
                own.weight as f32
            } else {
                0.0
            };
        }
        if data
            .influences
            .iter()
            .all(|set| set[vertex].weights.iter().all(|&weight| weight <= 0.0))
        {
            data.influences[0][vertex] = own_node;
            has_unweighted = true;
        }
    }
    for found in weight_faults(&data.influences, "its mesh's node", SUM_SLACK) {
        let subject = Subject::Vertex {
            part,
            vertex: found.first,
        };
        context
            .problems
            .add_about(subject, found.count, found.fault, place, found.message);
    }
    let dual_share = |&point: &u32| {
        deformer
            .vertices
            .get(point as usize)
            .map_or(0.0, |own| own.dq_weight)
    };
    let shares = Vec::from_iter(points.iter().map(dual_share));
    if 2.0 * shares.iter().sum::<f64>() > shares.len() as f64 {
        data.skinning = SkinningMethod::MayaDualQuaternion;
    }
    if shares.iter().any(|&share| share > 0.0) && shares.iter().any(|&share| share < 1.0) {
        context.problems.add(
            &fault::IGNORED_DEFORMER,
            place,
            "its blend of linear and dual-quaternion skinning is played as whichever it has more of",
        );
    }
    has_unweighted
}
