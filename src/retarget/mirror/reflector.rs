//! Mirroring poses in every frame, where only some parts of some nodes need it.

use glam::{Mat4, Quat, Vec3, Vec4};

use super::reflection::Reflection;
use crate::pose::locals::{Locals, ROTATION, TRANSLATION};

#[derive(Debug)]
pub(crate) struct Reflector {
    pub(super) swaps: Vec<Swap>,
    /// Pairs of morph weights.
    pub(super) morphs: Vec<[usize; 2]>,
}

/// One part of two partners, or of a central node twice.
#[derive(Debug)]
pub(super) struct Swap {
    nodes: [usize; 2],
    part: usize,
    /// From each node's to the other's: a matrix, and what is then added.
    maps: [(Mat4, Vec4); 2],
}

impl Swap {
    pub fn new(nodes: [usize; 2], part: usize, reflections: [&Reflection; 2]) -> Self {
        let map = |reflection: &Reflection| {
            let image = |quad: Vec4| match part {
                TRANSLATION => reflection.translation_slope(quad.truncate()).extend(0.0),
                ROTATION => reflection.rotation(Quat::from_vec4(quad)).into(),
                _ => reflection.scale(quad.truncate()).extend(quad.w),
            };
            let [x, y, z, w] = Vec4::AXES.map(image);
            let offset = reflection.translation(Vec3::ZERO) * f32::from(part == TRANSLATION);
            (Mat4::from_cols(x, y, z, w), offset.extend(0.0))
        };
        Self {
            maps: reflections.map(map),
            nodes,
            part,
        }
    }

    /// What each node gives the other.
    #[inline(always)]
    fn images(&self, locals: &Locals) -> [Vec4; 2] {
        let quads = locals.quads();
        [0, 1].map(|side| {
            let (matrix, offset) = &self.maps[side];
            *matrix * Vec4::from(quads[locals.slot(self.nodes[side], self.part)]) + *offset
        })
    }

    /// Whether it changes this pose.
    pub fn changes(&self, locals: &Locals) -> bool {
        let mut images = self.images(locals).into_iter().rev().zip(self.nodes);
        images.any(|(image, node)| {
            let own = Vec4::from(locals.parts()[self.part][node]);
            let opposite = if self.part == ROTATION { -own } else { own };
            image.distance(own).min(image.distance(opposite)) > 1e-5 * own.length()
        })
    }
}

impl Reflector {
    pub fn reflect(&self, locals: &mut Locals) {
        for swap in &self.swaps {
            let [first, second] = swap.images(locals);
            locals.set_part(swap.nodes[1], swap.part, first.into());
            locals.set_part(swap.nodes[0], swap.part, second.into());
        }
        for &[one, other] in &self.morphs {
            locals.weights.swap(one, other);
        }
    }
}
