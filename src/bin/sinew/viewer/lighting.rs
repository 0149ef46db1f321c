//! The light that the character is seen in, and what is behind it.

use sinew::Model;
use sinew::glam::{Vec2, Vec3};
use sinew::gpu::{Environment, Studio};
use sinew::mesh::MeshData;

use crate::stage::framing::BACKDROP;

pub const ENVIRONMENTS: [(Environment, &str); 3] = [
    (Environment::DAYLIGHT, "Daylight"),
    (Environment::STUDIO, "Studio"),
    (Environment::DUSK, "Dusk"),
];
/// Of each mesh, about so many triangles tell its colour.
const SAMPLES: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Backdrop {
    Dark,
    Grey,
    Light,
}

impl Backdrop {
    /// In the middle and at the edge.
    fn colors(self) -> [Vec3; 2] {
        match self {
            Self::Dark => [Vec3::new(0.03, 0.04, 0.068), Vec3::new(0.012, 0.016, 0.028)],
            Self::Grey => BACKDROP,
            Self::Light => [Vec3::new(0.62, 0.64, 0.68), Vec3::new(0.4, 0.42, 0.47)],
        }
    }

    /// Grey, unless much of the surface is a grey like it.
    pub fn for_model(model: &Model) -> Self {
        let samples = Vec::from_iter(
            model
                .parts()
                .iter()
                .flat_map(|part| surface(part.mesh.data())),
        );
        let total = samples.iter().map(|(area, _)| area).sum::<f32>();
        let lost_in = |backdrop: Self| {
            let behind = backdrop.colors()[0].map(f32::sqrt);
            // A lit surface shows about two thirds of its colour.
            let alike = samples
                .iter()
                .filter(|(_, color)| (*color * 0.65).map(f32::sqrt).distance(behind) < 0.28);
            alike.map(|(area, _)| area).sum::<f32>() / total
        };
        let others = [Self::Dark, Self::Light].into_iter();
        let best = others.min_by(|&a, &b| lost_in(a).total_cmp(&lost_in(b)));
        best.filter(|_| lost_in(Self::Grey) > 0.45)
            .unwrap_or(Self::Grey)
    }
}

/// Areas, each with its linear colour.
fn surface(mesh: &MeshData) -> impl Iterator<Item = (f32, Vec3)> {
    let triangles = mesh.indices.as_chunks::<3>().0;
    let step = triangles.len().div_ceil(SAMPLES).max(1);
    triangles.iter().step_by(step).map(move |corners| {
        let [a, b, c] = corners.map(|corner| mesh.positions[corner as usize]);
        let texel = mesh
            .material
            .base_color_texture
            .as_ref()
            .and_then(|texture| {
                let uvs = corners
                    .iter()
                    .map(|&corner| mesh.uvs[texture.uv_set].get(corner as usize));
                let [width, height] = texture.image.size().map(|side| side as usize);
                let at = (uvs.sum::<Option<Vec2>>()? / 3.0).fract_gl()
                    * Vec2::new(width as f32, height as f32);
                let pixel = texture
                    .image
                    .rgba()
                    .as_chunks::<4>()
                    .0
                    .get(at.y as usize * width + at.x as usize)?;
                Some(
                    (Vec3::from([0, 1, 2].map(|channel| f32::from(pixel[channel]))) / 255.0)
                        .powf(2.2),
                )
            });
        let tint = mesh
            .colors
            .get(corners[0] as usize)
            .map_or(Vec3::ONE, |own| own.truncate());
        let color = mesh.material.base_color.truncate() * tint * texel.unwrap_or(Vec3::ONE);
        ((b - a).cross(c - a).length() * step as f32, color)
    })
}

#[derive(Clone, Copy)]
pub struct Lighting {
    pub environment: Environment,
    /// Each doubles the light.
    pub stops: f32,
    /// The user's choice, and that which suits the character.
    pub chosen: Option<Backdrop>,
    pub suited: Backdrop,
}

impl Default for Lighting {
    fn default() -> Self {
        Self {
            environment: ENVIRONMENTS[0].0,
            stops: 0.0,
            chosen: None,
            suited: Backdrop::Grey,
        }
    }
}

impl Lighting {
    pub fn backdrop(&self) -> Backdrop {
        self.chosen.unwrap_or(self.suited)
    }

    pub fn apply(&self, studio: &mut Studio) {
        (studio.environment, studio.exposure) = (self.environment, self.stops.exp2());
        studio.backdrop = Some(self.backdrop().colors());
    }
}
