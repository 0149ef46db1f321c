//! What is drawn for a mesh that is only some pixels large.
//!
//! Simplifying that far loses the limbs, and stretches the texture across its whole image. So the surface
//! is gathered into a few clusters, mostly by joint, and each is drawn as a tetrahedron of the cluster's spread.
//! A corner moves as the surface nearest to it does, and has its mean colour.

use std::collections::BTreeMap;

use glam::{Mat3, UVec2, Vec2, Vec3, Vec4};

use crate::math::Bounds;
use crate::mesh::{AlphaMode, MeshData, Texture, Topology};

/// In errors. A cluster with less area than a square of this side joins the nearest, if that is within reach.
const SMALLEST_CLUSTER: f32 = 1.4;
const REACH: f32 = 1.1;
/// In errors, about the most that a cluster starts out long.
const LONGEST_CLUSTER: f32 = 4.0;
/// A cluster with less area than a square of this many errors is left out.
const SPECK: f32 = 0.5;
/// A mesh that starts with more clusters than this has no stand-in, since merging them is quadratic.
const MOST_CLUSTERS: usize = 4096;
/// A tetrahedron has at most this many times its cluster's area, or scattered trimmings would swell into one block.
const MOST_GROWTH: f32 = 1.5;
/// A tetrahedron's normals face the viewer less than a ball's, and catch less light. Measured on pictures of four characters.
const LIGHT_MADE_UP: f32 = 1.17;
/// Keeps a corner's colour finite where the texture is black.
const DARKEST: f32 = 0.004;

/// A tetrahedron in standard deviations, which covers as much on average as a ball of that spread.
const CORNERS: [Vec3; 4] = [
    Vec3::new(1.65, 1.65, 1.65),
    Vec3::new(1.65, -1.65, -1.65),
    Vec3::new(-1.65, 1.65, -1.65),
    Vec3::new(-1.65, -1.65, 1.65),
];
const FACES: [[usize; 3]; 4] = [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]];

fn area([a, b, c]: [Vec3; 3]) -> f32 {
    0.5 * (b - a).cross(c - a).length()
}

/// One triangle of the mesh.
struct Patch {
    corners: [usize; 3],
    center: Vec3,
    /// Less what is transparent.
    area: f32,
    uv: Vec2,
    color: Vec3,
}

#[derive(Default)]
struct Cluster {
    patches: Vec<Patch>,
    area: f32,
    center: Vec3,
}

/// The mesh with other indices, and with its first vertices as the clusters' corners, so that it keeps its
/// number of them. `error` is in the mesh's own units.
pub(super) fn stand_in(mesh: &MeshData, error: f32) -> Option<MeshData> {
    if mesh.topology != Topology::Triangles || !error.is_normal() {
        return None;
    }
    let mut clusters = clusters(mesh, error)?;
    clusters.retain(|cluster| cluster.area >= SPECK * SPECK * error * error);
    let count = clusters.len() * CORNERS.len();
    if count > mesh.positions.len() {
        return None;
    }
    let mut own = MeshData {
        indices: Vec::new(),
        ..mesh.clone()
    };
    own.normals.resize(own.positions.len(), Vec3::Y);
    own.colors.resize(own.positions.len(), Vec4::ONE);
    for target in &mut own.morph_targets {
        target.deltas.retain(|delta| delta.vertex as usize >= count);
    }
    for (index, cluster) in clusters.iter().enumerate() {
        cluster.write(mesh, index * CORNERS.len(), &mut own)?;
    }
    Some(own)
}

fn clusters(mesh: &MeshData, error: f32) -> Option<Vec<Cluster>> {
    let bounds: Bounds = mesh.positions.iter().copied().collect();
    let cells = (bounds.size() / (LONGEST_CLUSTER * error))
        .round()
        .max(Vec3::ONE);
    let mut by_place = BTreeMap::<_, Cluster>::new();
    for patch in patches(mesh).filter(|patch| patch.area > 0.0) {
        let joint = mesh
            .influences
            .first()
            .map(|set| set[patch.corners[0]].joints[0]);
        let cell = ((patch.center - bounds.min) / bounds.size() * cells)
            .min(cells - 1.0)
            .as_uvec3();
        let cluster = by_place.entry((joint, cell.to_array())).or_default();
        cluster.weigh_in(patch.center, patch.area);
        cluster.patches.push(patch);
    }
    let mut clusters = Vec::from_iter(by_place.into_values());
    if clusters.len() > MOST_CLUSTERS {
        return None;
    }
    let mut finished = Vec::new();
    while let Some(smallest) = least(&clusters, |cluster| cluster.area) {
        let mut small = clusters.swap_remove(smallest);
        let distance = |cluster: &Cluster| cluster.center.distance(small.center);
        let is_small = small.area < SMALLEST_CLUSTER * SMALLEST_CLUSTER * error * error;
        match least(&clusters, distance)
            .filter(|&nearest| is_small && distance(&clusters[nearest]) < REACH * error)
        {
            Some(nearest) => {
                clusters[nearest].weigh_in(small.center, small.area);
                clusters[nearest].patches.append(&mut small.patches);
            }
            None => finished.push(small),
        }
    }
    Some(finished)
}

impl Cluster {
    fn weigh_in(&mut self, center: Vec3, area: f32) {
        self.area += area;
        self.center = self.center.lerp(center, area / self.area);
    }

    /// Writes its tetrahedron into `own`, from the vertex `first` on.
    fn write(&self, mesh: &MeshData, first: usize, own: &mut MeshData) -> Option<()> {
        own.indices.extend(
            FACES
                .as_flattened()
                .iter()
                .map(|corner| (first + corner) as u32),
        );
        let mut spread = self.spread(mesh);
        let own_area: f32 = FACES
            .iter()
            .map(|face| area(face.map(|corner| spread * CORNERS[corner])))
            .sum();
        spread *= (MOST_GROWTH * self.area / own_area).min(1.0).sqrt();
        let unspread = Some(spread.inverse()).filter(Mat3::is_finite)?;
        // All corners get one place in the texture, so a shader that ignores their colours shows a likely one.
        let mean = self.mean_color(|_| 1.0);
        let typical =
            &self.patches[least(&self.patches, |patch| patch.color.distance_squared(mean))?];
        let base = texel(mesh.material.base_color_texture.as_ref(), typical.uv).truncate();
        let is_shaded_smooth = !mesh.material.unlit && !mesh.normals.is_empty();
        let gain = if is_shaded_smooth { LIGHT_MADE_UP } else { 1.0 };
        for (vertex, corner) in (first..).zip(CORNERS) {
            let position = self.center + spread * corner;
            let normal = (unspread.transpose() * corner).normalize_or(Vec3::Y);
            let nearness = |patch: &Patch| {
                libm::expf(
                    3.0 * normal.dot(patch.center - self.center)
                        / normal.dot(position - self.center),
                )
            };
            let nearest = self.patches[least(&self.patches, |patch| {
                patch.center.distance_squared(position)
            })?]
            .corners[0];
            let color = self.mean_color(nearness) * gain / base.max(Vec3::splat(DARKEST));
            own.positions[vertex] = position;
            own.colors[vertex] =
                color.extend(mesh.colors.get(nearest).map_or(1.0, |color| color.w));
            own.normals[vertex] = normal;
            own.uvs
                .iter_mut()
                .filter_map(|uvs| uvs.get_mut(vertex))
                .for_each(|uv| *uv = typical.uv);
            for (own, full) in own.influences.iter_mut().zip(&mesh.influences) {
                own[vertex] = full[nearest];
            }
        }
        Some(())
    }

    /// The Cholesky factor of the surface's covariance. Clusters that lie within one another get factors that
    /// are turned alike, so a head stays inside its helmet.
    fn spread(&self, mesh: &MeshData) -> Mat3 {
        let square = |way: Vec3| Mat3::from_cols(way * way.x, way * way.y, way * way.z);
        let mut covariance = Mat3::ZERO;
        for patch in &self.patches {
            let corners: Mat3 = patch
                .corners
                .iter()
                .map(|&corner| square(mesh.positions[corner] - self.center))
                .sum();
            // A triangle's second moment is (the sum of its corners' squares + 9 × its centre's) / 12.
            covariance += (corners + square(patch.center - self.center) * 9.0)
                * (patch.area / self.area / 12.0);
        }
        // Nothing is quite flat.
        let trace = covariance.x_axis.x + covariance.y_axis.y + covariance.z_axis.z;
        covariance += Mat3::from_diagonal(Vec3::splat(1e-3 * trace));
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let column = covariance.col(axis) / covariance.col(axis)[axis].sqrt();
            covariance -= square(column);
            column
        });
        Mat3::from_cols(x, y, z)
    }

    fn mean_color(&self, weight_of: impl Fn(&Patch) -> f32) -> Vec3 {
        let weighted =
            |patch: &Patch| patch.color.extend(1.0) * patch.area * weight_of(patch).min(1e3);
        let sum: Vec4 = self.patches.iter().map(weighted).sum();
        sum.truncate() / sum.w
    }
}

fn patches(mesh: &MeshData) -> impl Iterator<Item = Patch> {
    let texture = mesh.material.base_color_texture.as_ref();
    let uvs = &mesh.uvs[texture.map_or(0, |texture| usize::from(texture.uv_set != 0))];
    mesh.indices.as_chunks::<3>().0.iter().map(move |corners| {
        let corners = corners.map(|corner| corner as usize);
        let [a, b, c] = corners.map(|corner| mesh.positions[corner]);
        let uv = corners
            .iter()
            .filter_map(|&corner| uvs.get(corner))
            .sum::<Vec2>()
            / 3.0;
        let color = texel(texture, uv) * mesh.colors.get(corners[0]).unwrap_or(&Vec4::ONE);
        let opacity = if mesh.material.alpha_mode == AlphaMode::Opaque {
            1.0
        } else {
            color.w
        };
        Patch {
            corners,
            center: (a + b + c) / 3.0,
            area: area([a, b, c]) * opacity,
            uv,
            color: color.truncate(),
        }
    })
}

/// In linear light, and near enough for a mean.
fn texel(texture: Option<&Texture>, uv: Vec2) -> Vec4 {
    let Some(Texture {
        image, transform, ..
    }) = texture
    else {
        return Vec4::ONE;
    };
    let size = UVec2::from(image.size());
    let place = (transform.transform_point(uv).fract_gl() * size.as_vec2())
        .as_uvec2()
        .min(size - 1);
    let pixel = image.rgba().as_chunks::<4>().0[(place.y * size.x + place.x) as usize];
    let [red, green, blue, alpha] = pixel.map(|byte| f32::from(byte) / 255.0);
    Vec3::from([red, green, blue].map(|value| libm::powf(value, 2.2))).extend(alpha)
}

/// The index of the item with the least measure.
fn least<T>(items: &[T], measure: impl Fn(&T) -> f32) -> Option<usize> {
    let measured = items.iter().map(measure).enumerate();
    Some(measured.min_by(|a, b| a.1.total_cmp(&b.1))?.0)
}
