//! A mesh's buffers, laid out as `shaders/skinning.wgsl` reads them.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::records::{Word, word};
use crate::gpu::{GpuError, buffer};
use crate::mesh::{Mesh, MeshData, MorphDelta, SkinningMethod};

/// The vertices that one entry of the morph index covers.
const MORPH_GROUP: usize = 64;

/// The start of `sinew_private_Mesh`. Places count the words after it.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
struct Header {
    vertex_count: u32,
    influence_sets: u32,
    influences: u32,
    dual_quaternion: u32,
    tangents: u32,
    colors: u32,
    second_uvs: u32,
    morph_index: u32,
    delta_stride: u32,
    joint_table: u32,
    joint_count: u32,
    /// MToon shows no vertex colours.
    hides_colors: u32,
}

#[derive(Clone, Debug)]
pub(in crate::gpu) struct Geometry {
    pub words: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
    pub vertex_count: usize,
}

impl Geometry {
    /// `places` says where in the part's run of the palette each joint is that the mesh uses.
    pub fn new(
        device: &wgpu::Device,
        mesh: &Mesh,
        places: &[u32],
        part: usize,
    ) -> Result<Self, GpuError> {
        Self::of_edited(device, mesh, mesh.data(), places, part)
    }

    /// The same vertices with other indices.
    pub fn with_indices(&self, device: &wgpu::Device, indices: &[u32]) -> Self {
        Self {
            words: self.words.clone(),
            indices: buffer::filled(
                device,
                "sinew level of detail",
                wgpu::BufferUsages::INDEX,
                indices,
            ),
            index_count: indices.len() as u32,
            vertex_count: self.vertex_count,
        }
    }

    /// As [`new`](Self::new), for a copy of the mesh's data that uses no other joints.
    pub fn of_edited(
        device: &wgpu::Device,
        mesh: &Mesh,
        edited: &MeshData,
        places: &[u32],
        part: usize,
    ) -> Result<Self, GpuError> {
        let joints = mesh.joints().zip(places).map(|(joint, &place)| JointPlace {
            joint: joint as u32,
            place,
        });
        let joints: Vec<JointPlace> = joints.collect();
        let mesh = edited;
        let upload = |what: &str, usage: wgpu::BufferUsages, bytes: &[u8]| {
            let what = format!("the {what} of part {part}");
            buffer::check_size(&what, bytes.len() as u64, buffer::size_limit(device, usage))?;
            Ok(buffer::filled(device, &what, usage, bytes))
        };
        // The index alone can be far larger than the mesh, so it is checked before it is built.
        let index_words =
            mesh.morph_targets.len() as u64 * mesh.positions.len().div_ceil(MORPH_GROUP) as u64;
        let limit = buffer::size_limit(device, wgpu::BufferUsages::STORAGE);
        buffer::check_size(
            format_args!("the morph index of part {part}"),
            16 * index_words,
            limit,
        )?;
        let words = pack(mesh, joints);
        Ok(Self {
            words: upload(
                "mesh",
                wgpu::BufferUsages::STORAGE,
                bytemuck::cast_slice(&words),
            )?,
            indices: upload(
                "index list",
                wgpu::BufferUsages::INDEX,
                bytemuck::cast_slice(&mesh.indices),
            )?,
            index_count: mesh.indices.len() as u32,
            vertex_count: mesh.positions.len(),
        })
    }
}

/// One of the skin's joints, and its place in the part's run of the palette.
#[derive(Clone, Copy)]
struct JointPlace {
    joint: u32,
    place: u32,
}

/// Appends a list and gives its place, or 0 if it is empty.
fn append(words: &mut Vec<Word>, list: impl Iterator<Item = Word>) -> u32 {
    let start = words.len();
    words.extend(list);
    if words.len() > start { start as u32 } else { 0 }
}

/// `joints` are in rising order.
fn pack(mesh: &MeshData, mut joints: Vec<JointPlace>) -> Vec<Word> {
    let mut words = Vec::new();
    for (vertex, position) in mesh.positions.iter().enumerate() {
        // The shader takes a zero normal for an absent one.
        let normal = mesh
            .normals
            .get(vertex)
            .map_or(Vec3::ZERO, |&n| if n == Vec3::ZERO { Vec3::Y } else { n });
        let uv = mesh.uvs[0].get(vertex).copied().unwrap_or_default();
        words.extend([word(position.extend(uv.x)), word(normal.extend(uv.y))]);
    }
    // A joint that is not listed has no weight, so any place serves.
    let place_of = |joint: u32| {
        joints[joints
            .binary_search_by_key(&joint, |known| known.joint)
            .unwrap_or(0)]
        .place
    };
    let influences = mesh
        .influences
        .iter()
        .flatten()
        .flat_map(|four| [four.joints.map(place_of), word(four.weights)]);
    let mut header = Header {
        vertex_count: mesh.positions.len() as u32,
        hides_colors: mesh.material.mtoon.is_some().into(),
        influence_sets: mesh.influences.len() as u32,
        influences: append(&mut words, influences),
        tangents: append(&mut words, mesh.tangents.iter().copied().map(word)),
        colors: append(&mut words, mesh.colors.iter().copied().map(word)),
        second_uvs: append(
            &mut words,
            mesh.uvs[1].iter().map(|uv| word([uv.x, uv.y, 0.0, 0.0])),
        ),
        dual_quaternion: match mesh.skinning {
            SkinningMethod::Linear => 0,
            SkinningMethod::DualQuaternion => 1,
            SkinningMethod::MayaDualQuaternion => 2,
        },
        ..Header::default()
    };
    if !mesh.influences.is_empty() {
        joints.sort_unstable_by_key(|known| known.place);
        let table = joints.iter().map(|known| [known.place, known.joint, 0, 0]);
        header.joint_table = append(&mut words, table);
        header.joint_count = joints.len() as u32;
    }
    pack_morphs(mesh, &mut words, &mut header);
    words.splice(..0, bytemuck::cast::<Header, [Word; 3]>(header));
    words
}

/// Stores only the vertices that move, and of those only the attributes that some target moves.
fn pack_morphs(mesh: &MeshData, words: &mut Vec<Word>, header: &mut Header) {
    let any_moves = |attribute: fn(&MorphDelta) -> Vec3| {
        mesh.morph_targets
            .iter()
            .flat_map(|target| &target.deltas)
            .any(|delta| attribute(delta) != Vec3::ZERO)
    };
    let normals = !mesh.normals.is_empty() && any_moves(|delta| delta.normal);
    let tangents = !mesh.tangents.is_empty() && any_moves(|delta| delta.tangent);
    let stride = if tangents {
        3
    } else {
        1 + usize::from(normals)
    };
    let index = words.len();
    let groups = mesh.positions.len().div_ceil(MORPH_GROUP);
    header.morph_index = index as u32;
    header.delta_stride = stride as u32;
    words.resize(index + mesh.morph_targets.len() * groups, [0; 4]);
    for (target, morph) in mesh.morph_targets.iter().enumerate() {
        for delta in &morph.deltas {
            let vertex = delta.vertex as usize;
            let place = words.len() as u32;
            let entry = &mut words[index + target * groups + vertex / MORPH_GROUP];
            entry[vertex % MORPH_GROUP / 32] |= 1 << (vertex % 32);
            if entry[2] == 0 {
                entry[2] = place;
            }
            let attributes = [
                delta.position,
                if normals { delta.normal } else { Vec3::ZERO },
                delta.tangent,
            ];
            words.extend(
                attributes[..stride]
                    .iter()
                    .map(|delta| word(delta.extend(0.0))),
            );
        }
    }
}
