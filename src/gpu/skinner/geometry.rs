//! A mesh's buffers, laid out as `shaders/skinning.wgsl` reads them.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::gpu::{GpuError, buffer};
use crate::mesh::{MeshData, MorphDelta, SkinningMethod};

/// The vertices that one entry of the morph index covers.
const MORPH_GROUP: usize = 64;

/// `sinew_private_Part`. Places count 16-byte words from the start of the mesh's buffer.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(in crate::gpu) struct PartLayout {
    pub palette: u32,
    pub vertex_count: u32,
    influence_sets: u32,
    influences: u32,
    tangents: u32,
    colors: u32,
    second_uvs: u32,
    morph_index: u32,
    delta_stride: u32,
    dual_quaternion: u32,
    pub first_instance: u32,
    pub morphs: [u32; 2],
    padding: [u32; 3],
}

#[derive(Clone, Debug)]
pub(in crate::gpu) struct Geometry {
    pub words: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
    pub layout: PartLayout,
}

impl Geometry {
    pub fn new(device: &wgpu::Device, mesh: &MeshData, part: usize) -> Result<Self, GpuError> {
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
        let (words, layout) = pack(mesh);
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
            layout,
        })
    }
}

pub(in crate::gpu) type Word = [u32; 4];

pub(in crate::gpu) fn word(numbers: impl Into<[f32; 4]>) -> Word {
    numbers.into().map(f32::to_bits)
}

/// Appends a list and gives its place, or 0 if it is empty.
fn append(words: &mut Vec<Word>, list: impl Iterator<Item = Word>) -> u32 {
    let start = words.len();
    words.extend(list);
    if words.len() > start { start as u32 } else { 0 }
}

fn pack(mesh: &MeshData) -> (Vec<Word>, PartLayout) {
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
    let influences = mesh
        .influences
        .iter()
        .flatten()
        .flat_map(|four| [four.joints, word(four.weights)]);
    let mut layout = PartLayout {
        vertex_count: mesh.positions.len() as u32,
        influence_sets: mesh.influences.len() as u32,
        influences: append(&mut words, influences),
        tangents: append(&mut words, mesh.tangents.iter().copied().map(word)),
        colors: append(&mut words, mesh.colors.iter().copied().map(word)),
        second_uvs: append(
            &mut words,
            mesh.uvs[1].iter().map(|uv| word([uv.x, uv.y, 0.0, 0.0])),
        ),
        dual_quaternion: (mesh.skinning == SkinningMethod::DualQuaternion).into(),
        ..PartLayout::default()
    };
    pack_morphs(mesh, &mut words, &mut layout);
    (words, layout)
}

/// Stores only the vertices that move, and of those only the attributes that some target moves.
fn pack_morphs(mesh: &MeshData, words: &mut Vec<Word>, layout: &mut PartLayout) {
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
    let (index, groups) = (words.len(), mesh.positions.len().div_ceil(MORPH_GROUP));
    (layout.morph_index, layout.delta_stride) = (index as u32, stride as u32);
    words.resize(index + mesh.morph_targets.len() * groups, [0; 4]);
    for (target, morph) in mesh.morph_targets.iter().enumerate() {
        for delta in &morph.deltas {
            let (vertex, place) = (delta.vertex as usize, words.len() as u32);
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
