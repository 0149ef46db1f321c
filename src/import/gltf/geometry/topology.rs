//! Turns strips, fans and loops into lists.

use gltf::json::mesh::Mode;

use crate::mesh::Topology;

/// The list that draws what `indices` draw in `mode`. If they are too few to draw anything, they
/// come back as they are.
pub(super) fn as_list(mode: Mode, indices: Vec<u32>) -> (Topology, Vec<u32>) {
    let topology = match mode {
        Mode::Points => Topology::Points,
        Mode::Lines | Mode::LineStrip | Mode::LineLoop => Topology::Lines,
        Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan => Topology::Triangles,
    };
    let runs = indices.windows(topology.corners());
    let list = match mode {
        _ if runs.len() == 0 => indices,
        Mode::Points | Mode::Lines | Mode::Triangles => indices,
        Mode::LineStrip => runs.flatten().copied().collect(),
        Mode::LineLoop => {
            let closing = [indices[indices.len() - 1], indices[0]];
            runs.flatten().copied().chain(closing).collect()
        }
        Mode::TriangleStrip => runs
            .enumerate()
            .flat_map(|(at, run)| [run[0], run[1 + at % 2], run[2 - at % 2]])
            .collect(),
        Mode::TriangleFan => runs.flat_map(|run| [run[1], run[2], indices[0]]).collect(),
    };
    (topology, list)
}
