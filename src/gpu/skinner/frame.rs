//! The lists that a frame's characters are gathered into before they are uploaded.

use std::collections::HashMap;
use std::ops::Range;

use glam::Affine3A;

use super::call::{Change, DrawKey};
use super::instance::Instance;
use super::model::Uploaded;
use super::records::{CharacterRecord, InstanceRecord, MorphRecord, Records};
use crate::gpu::view::View;
use crate::math::{Bounds, Matrix3x4};
use crate::mesh::AlphaMode;

#[derive(Debug, Default)]
pub(super) struct Frame {
    pub view: View,
    /// Around everything in view, relative to the origin.
    pub bounds: Bounds,
    pub palettes: Vec<Matrix3x4>,
    pub records: Records,
    /// Blended instances, each with its distance from the origin.
    blended: Vec<(f32, DrawKey, InstanceRecord)>,
    /// Opaque instances whose materials are changed, and so are drawn singly.
    changed: Vec<(DrawKey, InstanceRecord)>,
    pub changes: Vec<Change>,
    pub draws: Vec<(DrawKey, Range<u32>)>,
    /// This frame's, then last frame's.
    histories: [History; 2],
}

/// How the characters that have an id were posed in one frame.
#[derive(Debug, Default)]
struct History {
    /// By the model's serial number and the character's id: its placement, and where its palette
    /// and its morph weights start.
    characters: HashMap<(u64, u64), (Affine3A, usize, usize)>,
    palettes: Vec<Matrix3x4>,
    weights: Vec<f32>,
}

impl Frame {
    pub fn clear(&mut self, view: View) {
        self.view = view.after(&self.view);
        self.bounds = Bounds::EMPTY;
        self.palettes.clear();
        self.records.clear();
        self.blended.clear();
        self.changed.clear();
        self.changes.clear();
        self.draws.clear();
        self.histories.swap(0, 1);
        let History {
            characters,
            palettes,
            weights,
        } = &mut self.histories[0];
        characters.clear();
        palettes.clear();
        weights.clear();
    }

    pub fn add(&mut self, slot: usize, uploaded: &mut Uploaded, instance: Instance<'_>) {
        let Uploaded {
            model,
            joints,
            model_pose,
            parts,
            id,
            rest_pose,
            ..
        } = uploaded;
        let pose = instance.pose.unwrap_or(rest_pose);
        let start = self.palettes.len();
        let length = joints.palette_length();
        self.palettes.resize(start + length, Matrix3x4::IDENTITY);
        model_pose.update(pose);
        joints
            .skin
            .write_palette(model_pose, &mut self.palettes[start..]);

        let weights = &pose.locals.weights[..];
        let mut last_placement = instance.placement;
        let mut last_start = start;
        let mut last_weights = weights;
        if let Some(key) = instance.id.map(|character| (id.0, character)) {
            let [now, last] = &mut self.histories;
            now.characters.insert(
                key,
                (instance.placement, now.palettes.len(), now.weights.len()),
            );
            now.palettes.extend(&self.palettes[start..]);
            now.weights.extend(weights);
            if let Some(&(placement, palette, first_weight)) =
                last.characters.get(&key).filter(|_| !instance.teleported)
            {
                last_placement = placement;
                last_start = start + length;
                last_weights = &last.weights[first_weight..];
                self.palettes.extend(&last.palettes[palette..][..length]);
            }
        }
        let placement = View::relative(instance.placement, self.view.origin);
        let character = self.records.characters.len() as u32;
        let mut is_drawn = false;

        for (index, (part, uploaded)) in model.parts().iter().zip(parts).enumerate() {
            let Some(uploaded) = uploaded.as_mut().filter(|_| {
                model_pose.is_visible(part.node)
                    && !instance.hidden.contains(&part.node)
                    && !instance.hidden_parts.contains(&index)
            }) else {
                continue;
            };
            let mesh = part.mesh.data();
            let palette = &self.palettes[start..];
            let targets = model.skeleton().morph_range(part.node).start..;
            let [weights, last_weights] = [weights, last_weights]
                .map(|all| &all[targets.clone()][..mesh.morph_targets.len()]);
            let matrices = uploaded.places.iter().map(|&place| palette[place as usize]);
            let blended_bounds = part.mesh.linear_bounds_of(matrices, weights);
            let bounds = part.mesh.widened(blended_bounds).transformed(placement);
            if !self
                .view
                .sees(bounds.center(), 0.5 * bounds.size().length())
            {
                continue;
            }
            self.bounds = self.bounds.union(blended_bounds.transformed(placement));
            is_drawn = true;

            let morphs = &mut self.records.morphs;
            let record = InstanceRecord {
                character,
                first_morph: morphs.len() as u32,
                morph_count: list_morphs(morphs, weights),
                previous_morph_count: if last_weights == weights {
                    InstanceRecord::SAME_MORPHS
                } else {
                    list_morphs(morphs, last_weights)
                },
            };
            let mirrored = mirrors(placement) != mirrors(palette[uploaded.leading_place].into());
            let change = mesh.material.changed_by(pose).map(|appearance| {
                self.changes.push(Change {
                    slot,
                    part: index,
                    appearance,
                });
                self.changes.len() as u32 - 1
            });
            let key = DrawKey {
                slot,
                part: index,
                mirrored,
                change,
            };
            if mesh.material.alpha_mode == AlphaMode::Blend {
                self.blended.push((bounds.center().length(), key, record));
            } else if change.is_some() {
                self.changed.push((key, record));
            } else {
                uploaded.instances[usize::from(mirrored)].push(record);
            }
        }
        if is_drawn {
            let last_placement = View::relative(last_placement, self.view.previous_origin);
            self.records.characters.push(CharacterRecord {
                palette: start as u32,
                previous_palette: last_start as u32,
                user_data: instance.user_data,
                ..CharacterRecord::placed(placement, last_placement)
            });
        } else {
            self.palettes.truncate(start);
        }
    }

    /// Lists the opaque instances part by part, and then the blended ones from far to near.
    pub fn list_draws(&mut self, models: &[Option<Uploaded>]) {
        let Self {
            records: Records { instances, .. },
            draws,
            blended,
            changed,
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
                for (mirrored, records) in [false, true].into_iter().zip(&uploaded.instances) {
                    list(
                        DrawKey {
                            slot,
                            part,
                            mirrored,
                            change: None,
                        },
                        records,
                    );
                }
            }
        }
        for &(key, record) in &*changed {
            list(key, &[record]);
        }
        blended.sort_unstable_by(
            |(distance, key, record), (other_distance, other_key, other)| {
                let tie = (key, record.character).cmp(&(other_key, other.character));
                other_distance.total_cmp(distance).then(tie)
            },
        );
        for &(_, key, record) in &*blended {
            list(key, &[record]);
        }
    }
}

/// Appends the targets that have weight, and gives their count.
fn list_morphs(morphs: &mut Vec<MorphRecord>, weights: &[f32]) -> u32 {
    let first = morphs.len();
    let active = (0..).zip(weights).filter(|&(_, &weight)| weight != 0.0);
    morphs.extend(active.map(|(index, &weight)| MorphRecord { index, weight }));
    (morphs.len() - first) as u32
}

pub(in crate::gpu) fn present<T>(slots: &[Option<T>]) -> impl Iterator<Item = (usize, &T)> {
    slots
        .iter()
        .enumerate()
        .filter_map(|(index, slot)| Some((index, slot.as_ref()?)))
}

pub(in crate::gpu) fn mirrors(transform: Affine3A) -> bool {
    transform.matrix3.determinant() < 0.0
}
