//! A material as an avatar's expressions have changed it.

use glam::{Vec2, Vec3, Vec4};

use super::binds::{ColorSlot, Goal};
use super::material::Material;
use super::mtoon::MToon;
use super::texture::Texture;
use crate::math::Transform2D;
use crate::pose::Pose;
use crate::skeleton::Skeleton;

/// The values of a material that [expressions](crate::avatar) can change, for one character in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Appearance {
    /// In place of [`Material::base_color`].
    pub base_color: Vec4,
    /// In place of [`Material::emissive`].
    pub emissive: Vec3,
    /// In place of [`MToon::shade_color`].
    pub shade_color: Vec3,
    /// In place of [`MToon::matcap_color`].
    pub matcap_color: Vec3,
    /// In place of [`MToon::rim_color`].
    pub rim_color: Vec3,
    /// In place of [`MToon::outline_color`].
    pub outline_color: Vec3,
    /// The sum of the weights that move the textures, and of their goals times those weights.
    mapping_weight: f32,
    scale: Vec2,
    offset: Vec2,
}

impl Appearance {
    /// The material's own values.
    pub(crate) fn of(material: &Material) -> Self {
        let plain = MToon::default();
        let toon = material.mtoon.as_deref().unwrap_or(&plain);
        Self {
            base_color: material.base_color,
            emissive: material.emissive,
            shade_color: toon.shade_color,
            matcap_color: toon.matcap_color,
            rim_color: toon.rim_color,
            outline_color: toon.outline_color,
            mapping_weight: 0.0,
            scale: Vec2::ZERO,
            offset: Vec2::ZERO,
        }
    }

    /// In place of the [`transform`](Texture::transform) of any of the material's textures but the matcap.
    pub fn transform(&self, texture: &Texture) -> Transform2D {
        if self.mapping_weight == 0.0 {
            return texture.transform;
        }
        let (offset, rotation, scale) = texture.transform.parts();
        let kept = 1.0 - self.mapping_weight;
        Transform2D::new(
            offset * kept + self.offset,
            rotation,
            scale * kept + self.scale,
        )
    }

    /// Moves by `weight` of the way from `own` to a goal.
    fn add(&mut self, own: &Self, goal: Goal, weight: f32) {
        match goal {
            Goal::Mapping { scale, offset } => {
                self.mapping_weight += weight;
                self.scale += scale * weight;
                self.offset += offset * weight;
            }
            Goal::Color(slot, goal) => {
                let change = |own: Vec3| (goal.truncate() - own) * weight;
                match slot {
                    ColorSlot::Base => self.base_color += (goal - own.base_color) * weight,
                    ColorSlot::Emissive => self.emissive += change(own.emissive),
                    ColorSlot::Shade => self.shade_color += change(own.shade_color),
                    ColorSlot::Matcap => self.matcap_color += change(own.matcap_color),
                    ColorSlot::Rim => self.rim_color += change(own.rim_color),
                    ColorSlot::Outline => self.outline_color += change(own.outline_color),
                }
            }
        }
    }
}

impl Material {
    /// How it looks under the expressions that an [`Avatar`](crate::avatar::Avatar) has applied to
    /// `pose`: for a renderer of your own.
    pub fn appearance(&self, pose: &Pose) -> Appearance {
        self.changed_by(pose.skeleton(), &pose.locals.weights)
            .unwrap_or_else(|| Appearance::of(self))
    }

    /// None if no expression changes it.
    #[inline]
    pub(crate) fn changed_by(&self, skeleton: &Skeleton, weights: &[f32]) -> Option<Appearance> {
        let controls = skeleton.controls().filter(|_| !self.binds.is_empty())?;
        let shown = skeleton
            .expression_names()
            .zip(&weights[skeleton.morph_range(controls.shown)]);
        let own = Appearance::of(self);
        let mut changed = None;
        for (name, &weight) in shown.filter(|&(_, &weight)| weight != 0.0) {
            for bind in self.binds.iter().filter(|bind| &*bind.expression == name) {
                changed.get_or_insert(own).add(&own, bind.goal, weight);
            }
        }
        changed
    }
}
