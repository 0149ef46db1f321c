//! The lists that a frame's characters are gathered into before they are uploaded.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3, Vec3A};

use super::Instance;
use super::model::Uploaded;
use crate::math::{Bounds, Matrix3x4};
use crate::mesh::AlphaMode;

/// `sinew_private_Character`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CharacterRecord {
    placement: Matrix3x4,
    palette: u32,
    padding: [u32; 3],
}

/// `sinew_private_Instance`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct InstanceRecord {
    character: u32,
    first_morph: u32,
    morph_count: u32,
}

/// `sinew_private_Morph`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MorphRecord {
    index: u32,
    weight: f32,
}

/// What the instances of one draw call share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct DrawKey {
    pub slot: usize,
    pub part: usize,
    pub mirrored: bool,
}

#[derive(Debug, Default)]
pub(super) struct Frame {
    pub origin: Vec3,
    /// Around everything added, relative to the origin.
    pub bounds: Bounds,
    pub palettes: Vec<Matrix3x4>,
    pub characters: Vec<CharacterRecord>,
    pub morphs: Vec<MorphRecord>,
    /// Blended instances, each with its distance from the origin.
    blended: Vec<(f32, DrawKey, InstanceRecord)>,
    pub instances: Vec<InstanceRecord>,
    pub draws: Vec<(DrawKey, Range<u32>)>,
}

impl Frame {
    pub fn clear(&mut self, origin: Vec3) {
        (self.origin, self.bounds) = (origin, Bounds::EMPTY);
        self.palettes.clear();
        self.characters.clear();
        self.morphs.clear();
        self.blended.clear();
        self.draws.clear();
    }

    pub fn add(&mut self, slot: usize, uploaded: &mut Uploaded, instance: Instance<'_>) {
        let Uploaded {
            model,
            model_pose,
            parts,
            ..
        } = uploaded;
        let start = self.palettes.len();
        self.palettes.resize(
            start + model.whole_skin().joints().len(),
            Matrix3x4::IDENTITY,
        );
        model_pose.update(instance.pose);
        model
            .whole_skin()
            .write_palette(model_pose, &mut self.palettes[start..]);

        let mut placement = instance.placement;
        placement.translation -= Vec3A::from(self.origin);
        let character = self.characters.len() as u32;
        self.characters.push(CharacterRecord {
            placement: placement.into(),
            palette: start as u32,
            padding: [0; 3],
        });

        for (index, (part, uploaded)) in model.parts().iter().zip(parts).enumerate() {
            let Some(uploaded) = uploaded
                .as_mut()
                .filter(|_| !instance.hidden.contains(&part.node))
            else {
                continue;
            };
            let mesh = part.mesh.data();
            let weights = &instance.pose.morph_weights(part.node)[..mesh.morph_targets.len()];
            let first_morph = self.morphs.len() as u32;
            let active = (0..).zip(weights).filter(|&(_, &weight)| weight != 0.0);
            self.morphs
                .extend(active.map(|(index, &weight)| MorphRecord { index, weight }));
            let record = InstanceRecord {
                character,
                first_morph,
                morph_count: self.morphs.len() as u32 - first_morph,
            };

            let palette = &self.palettes[start..][model.palette_range(index)];
            let bounds = part.mesh.bounds(palette, weights).transformed(placement);
            self.bounds = self.bounds.union(bounds);
            let mirrored = mirrors(placement) != mirrors(palette[uploaded.leading_joint].into());
            if mesh.material.alpha_mode == AlphaMode::Blend {
                self.blended.push((
                    bounds.center().length(),
                    DrawKey {
                        slot,
                        part: index,
                        mirrored,
                    },
                    record,
                ));
            } else {
                uploaded.instances[usize::from(mirrored)].push(record);
            }
        }
    }

    /// Lists the opaque instances part by part, and then the blended ones from far to near.
    pub fn list_draws(&mut self, models: &[Option<Uploaded>]) {
        let Self {
            instances,
            draws,
            blended,
            ..
        } = self;
        instances.clear();
        draws.clear();
        let mut list = |key: DrawKey, records: &[InstanceRecord]| {
            let start = instances.len() as u32;
            instances.extend(records);
            match draws.last_mut() {
                _ if records.is_empty() => {}
                Some((last, range)) if *last == key => range.end = instances.len() as u32,
                _ => draws.push((key, start..instances.len() as u32)),
            }
        };
        for (slot, uploaded) in present(models) {
            for (part, uploaded) in present(&uploaded.parts) {
                list(
                    DrawKey {
                        slot,
                        part,
                        mirrored: false,
                    },
                    &uploaded.instances[0],
                );
                list(
                    DrawKey {
                        slot,
                        part,
                        mirrored: true,
                    },
                    &uploaded.instances[1],
                );
            }
        }
        blended.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        for &(_, key, record) in &*blended {
            list(key, &[record]);
        }
    }
}

fn present<T>(slots: &[Option<T>]) -> impl Iterator<Item = (usize, &T)> {
    slots
        .iter()
        .enumerate()
        .filter_map(|(index, slot)| Some((index, slot.as_ref()?)))
}

fn mirrors(transform: Affine3A) -> bool {
    transform.matrix3.determinant() < 0.0
}
