//! Simple shapes to furnish a scene.

use std::sync::Arc;

use sinew::glam::Vec3;
use sinew::mesh::MeshData;
use sinew::{Mesh, Model, Node, Part, Skeleton};

use super::Result;

pub fn rigid_model(meshes: impl IntoIterator<Item = MeshData>) -> Result<Model> {
    let parts = meshes
        .into_iter()
        .map(|mesh| Ok(Part::rigid(0, Mesh::new(mesh)?)))
        .collect::<Result<_>>()?;
    Ok(Model::new(
        &Skeleton::new([Node::default()])?,
        Vec::new(),
        parts,
    )?)
}

/// Flat-shaded boxes of one colour, each given by its centre and size.
pub fn boxes(color: [f32; 3], boxes: impl IntoIterator<Item = (Vec3, Vec3)>) -> MeshData {
    const FACES: [[u32; 4]; 6] = [
        [0, 4, 6, 2],
        [1, 3, 7, 5],
        [0, 1, 5, 4],
        [2, 6, 7, 3],
        [0, 2, 3, 1],
        [4, 5, 7, 6],
    ];
    let mut mesh = MeshData::default();
    for (center, size) in boxes {
        let first = mesh.positions.len() as u32;
        let corner =
            |bits: u8| Vec3::from([1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 }));
        mesh.positions
            .extend((0..8).map(|bits| center + size * corner(bits)));
        mesh.indices.extend(
            FACES
                .iter()
                .flat_map(|&[a, b, c, d]| [a, b, c, a, c, d].map(|index| first + index)),
        );
    }
    let material = Arc::make_mut(&mut mesh.material);
    material.base_color = Vec3::from(color).extend(1.0);
    material.roughness = 0.7;
    mesh
}

/// A chequered floor of 1 m tiles, whose top is at height 0.
pub fn floor(reach: i8) -> [MeshData; 2] {
    [(0, [0.2, 0.23, 0.27]), (1, [0.25, 0.28, 0.32])].map(|(parity, color)| {
        let squares = (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |z| (x, z)));
        let tile = |(x, z): (i8, i8)| {
            (
                Vec3::new(x.into(), -0.05, z.into()),
                Vec3::new(1.0, 0.1, 1.0),
            )
        };
        boxes(
            color,
            squares.filter(|(x, z)| (x ^ z) & 1 == parity).map(tile),
        )
    })
}
