//! Making the four weights that Bevy skins with sum to 1.

use bevy::mesh::VertexAttributeValues;
use bevy::prelude::*;

/// A sum that is off by less than this moves a vertex by no more than rounding does.
const SLACK: f32 = 1e-5;

/// Bevy reads only four of a vertex's weights, so one that has more is pulled towards the origin. This runs in the frame
/// that a mesh comes, before the renderer takes it.
pub(crate) fn rescale_weights(
    mut events: MessageReader<AssetEvent<Mesh>>,
    mut meshes: ResMut<Assets<Mesh>>,
) {
    for event in events.read() {
        if let AssetEvent::Added { id } | AssetEvent::Modified { id } = *event
            && let Some(mesh) = meshes.get_mut_untracked(id)
            && let Ok(VertexAttributeValues::Float32x4(vertices)) =
                mesh.try_attribute_mut(Mesh::ATTRIBUTE_JOINT_WEIGHT)
        {
            vertices.iter_mut().for_each(rescale);
        }
    }
}

/// A vertex without weight follows its first joint, as it does in Sinew.
fn rescale(weights: &mut [f32; 4]) {
    let sum: f32 = weights.iter().sum();
    if sum <= 0.0 {
        *weights = [1.0, 0.0, 0.0, 0.0];
    } else if (sum - 1.0).abs() > SLACK {
        *weights = weights.map(|weight| weight / sum);
    }
}
