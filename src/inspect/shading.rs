//! Parts that are lit from the wrong side, or that cannot be seen.

use std::collections::HashMap;
use std::sync::Arc;

use super::body::{Body, label};
use super::finding::{Finding, INVISIBLE_PART, PartVertex, WRONG_NORMALS};
use super::islands::triangles;
use crate::mesh::{AlphaMode, MeshData};

/// A face whose normals are further from it than this cosine is lit as another face would be.
const ASTRAY: f32 = 0.25;
/// The least share of a part's area that counts. Smoothing a thin edge turns some normals that far.
const LEAST_SHARE: f32 = 0.25;
/// Any less cannot be seen.
const LEAST_ALPHA: f32 = 0.01;

/// One wrong export spoils every part, and is one mistake.
pub(super) fn wrong_normals(body: &Body<'_>) -> Option<Finding> {
    let parts = body.model.parts().iter().enumerate();
    let wrong =
        Vec::from_iter(parts.filter_map(|(index, part)| Some((index, astray(part.mesh.data())?))));
    let (worst, (share, _)) = wrong
        .iter()
        .max_by_key(|(_, (_, vertices))| vertices.len())?;
    let node = body.model.parts()[*worst].node;
    let mut message = format!(
        "on {:.0}% of a part of the mesh {}, the normals disagree with the faces",
        100.0 * share,
        body.name(node)
    );
    if wrong.len() > 1 {
        message += &format!(", and so do those of {} more", wrong.len() - 1);
    }
    let vertices = wrong.iter().flat_map(|(part, (_, own))| {
        own.iter().map(|&vertex| PartVertex {
            part: *part,
            vertex,
        })
    });
    Some(Finding {
        vertices: vertices.collect(),
        ..Finding::new(&WRONG_NORMALS, *share, message).at_node(node)
    })
}

/// The share of the area that is at fault, and its vertices. Hair cards and toon shading have normals of their own on purpose.
fn astray(data: &MeshData) -> Option<(f32, Vec<usize>)> {
    let material = &data.material;
    let is_outline = material.name.to_lowercase().contains("outline");
    if data.normals.is_empty()
        || material.unlit
        || material.mtoon.is_some()
        || material.alpha_mode != AlphaMode::Opaque
        || is_outline
    {
        return None;
    }
    let (mut area, mut wrong_area) = (0.0, 0.0);
    let mut is_wrong = vec![false; data.positions.len()];
    for corners in triangles(data) {
        let [a, b, c] = corners.map(|corner| data.positions[corner]);
        let (face, twice_area) = (b - a).cross(c - a).normalize_and_length();
        area += twice_area;
        // One smoothed corner that agrees clears a face.
        if corners
            .iter()
            .all(|&corner| data.normals[corner].dot(face) < ASTRAY)
            && twice_area > 0.0
        {
            wrong_area += twice_area;
            corners
                .into_iter()
                .for_each(|corner| is_wrong[corner] = true);
        }
    }
    let vertices = (0..is_wrong.len()).filter(|&vertex| is_wrong[vertex]);
    (wrong_area > LEAST_SHARE * area).then(|| (wrong_area / area, vertices.collect()))
}

/// A part that an expression fades in, or that is hidden, is meant so.
pub(super) fn invisible_parts(body: &Body<'_>) -> Vec<Finding> {
    let mut most_alphas = HashMap::new();
    let mut findings = Vec::new();
    for (index, part) in body.model.parts().iter().enumerate() {
        let data = part.mesh.data();
        let material = &data.material;
        let least = match material.alpha_mode {
            AlphaMode::Blend => LEAST_ALPHA,
            AlphaMode::Mask(cutoff) => cutoff,
            AlphaMode::Opaque => continue,
        };
        let of_image = material.base_color_texture.as_ref().map_or(1.0, |texture| {
            let alphas = || {
                texture
                    .image
                    .rgba()
                    .iter()
                    .skip(3)
                    .step_by(4)
                    .max()
                    .map_or(1.0, |&alpha| f32::from(alpha) / 255.0)
            };
            *most_alphas
                .entry(Arc::as_ptr(&texture.image))
                .or_insert_with(alphas)
        });
        let of_vertices = data
            .colors
            .iter()
            .map(|color| color.w)
            .reduce(f32::max)
            .unwrap_or(1.0);
        let causes = [
            ("its colour", material.base_color.w),
            ("its texture", of_image),
            ("its vertex colours", of_vertices),
        ];
        let alpha: f32 = causes.iter().map(|&(_, alpha)| alpha).product();
        if alpha >= least || !material.binds.is_empty() || !body.rest.is_visible(part.node) {
            continue;
        }
        let (cause, _) = causes
            .into_iter()
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .unwrap_or_default();
        let message = format!(
            "the mesh {} cannot be seen where it has the material {}: its alpha is at most {alpha:.2}, by {cause}",
            body.name(part.node),
            label("of part", index, &material.name)
        );
        findings.push(Finding {
            vertices: (0..data.positions.len())
                .map(|vertex| PartVertex {
                    part: index,
                    vertex,
                })
                .collect(),
            ..Finding::new(&INVISIBLE_PART, data.positions.len() as f32, message).at_node(part.node)
        });
    }
    findings
}
