//! The lists that a frame's characters are gathered into before they are uploaded.

use std::collections::HashMap;
use std::ops::Range;

use glam::Affine3A;

use super::call::{Change, DrawKey};
use super::instance::Instance;
use super::model::{Uploaded, UploadedPart};
use super::records::{CharacterRecord, InstanceRecord, MorphRecord, Records, tint_bits};
use crate::gpu::view::View;
use crate::math::{Bounds, Matrix3x4};
use crate::mesh::AlphaMode;
use crate::model::Model;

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
    /// A character's placement, and where its palette and its morph weights start.
    characters: HashMap<Identity, (Affine3A, usize, usize)>,
    palettes: Vec<Matrix3x4>,
    weights: Vec<f32>,
}

/// Which character of which upload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Identity {
    pub model: u64,
    /// Counts the frame's sets from 1; 0 for a character that is added alone.
    pub set: u32,
    pub character: u64,
}

/// A character whose palette is in the frame's list.
pub(super) struct Posed<'a, V> {
    pub instance: Instance<'a>,
    pub identity: Option<Identity>,
    pub palette: Range<usize>,
    pub weights: &'a [f32],
    /// Whether the pose shows a node.
    pub is_visible: V,
    pub level: usize,
    /// Whether it is known to be in view, and too small to be worth culling or bounding part by part.
    pub is_small: bool,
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
        self.palettes
            .resize(start + joints.skin.joints().len(), Matrix3x4::IDENTITY);
        model_pose.update(pose);
        joints
            .skin
            .write_palette(model_pose, &mut self.palettes[start..]);
        let posed = Posed {
            instance,
            identity: instance.id.map(|character| Identity {
                model: id.0,
                set: 0,
                character,
            }),
            palette: start..self.palettes.len(),
            weights: &pose.locals.weights,
            is_visible: |node| model_pose.is_visible(node),
            level: 0,
            is_small: false,
        };
        if !self.add_posed(slot, model, parts, posed) {
            self.palettes.truncate(start);
        }
    }

    /// Lists its parts, and says whether any is drawn.
    pub fn add_posed(
        &mut self,
        slot: usize,
        model: &Model,
        parts: &mut [Option<UploadedPart>],
        posed: Posed<'_, impl Fn(usize) -> bool>,
    ) -> bool {
        let Posed {
            instance,
            weights,
            level,
            ..
        } = posed;
        let mut last_placement = instance.placement;
        let mut last_start = posed.palette.start;
        let mut last_weights = weights;
        if let Some(key) = posed.identity {
            let [now, last] = &mut self.histories;
            now.characters.insert(
                key,
                (instance.placement, now.palettes.len(), now.weights.len()),
            );
            now.palettes.extend(&self.palettes[posed.palette.clone()]);
            now.weights.extend(weights);
            if let Some(&(placement, palette, first_weight)) =
                last.characters.get(&key).filter(|_| !instance.teleported)
            {
                last_placement = placement;
                last_start = self.palettes.len();
                last_weights = &last.weights[first_weight..];
                self.palettes
                    .extend(&last.palettes[palette..][..posed.palette.len()]);
            }
        }
        let placement = View::relative(instance.placement, self.view.origin);
        let character = CharacterRecord {
            palette: posed.palette.start as u32,
            previous_palette: last_start as u32,
            user_data: instance.user_data,
            ..CharacterRecord::placed(
                placement,
                View::relative(last_placement, self.view.previous_origin),
            )
        };
        let palette = &self.palettes[posed.palette];
        let mut is_recorded = false;

        for (index, (part, uploaded)) in model.parts().iter().zip(parts).enumerate() {
            let tint = instance.tint_of(index, part.node, (posed.is_visible)(part.node));
            let Some((uploaded, tint)) = uploaded.as_mut().zip(tint) else {
                continue;
            };
            let mesh = part.mesh.data();
            let is_blended = mesh.material.alpha_mode == AlphaMode::Blend;
            let targets = model.skeleton().morph_range(part.node).start..;
            let [own_weights, last_weights] = [weights, last_weights]
                .map(|all| &all[targets.clone()][..mesh.morph_targets.len()]);
            let mut distance = 0.0;
            if is_blended || !posed.is_small {
                let matrices = uploaded.places.iter().map(|&place| palette[place as usize]);
                let blended_bounds = part.mesh.linear_bounds_of(matrices, own_weights);
                let bounds = part.mesh.widened(blended_bounds).transformed(placement);
                if !self
                    .view
                    .sees(bounds.center(), 0.5 * bounds.size().length())
                {
                    continue;
                }
                if !posed.is_small {
                    self.bounds = self.bounds.union(blended_bounds.transformed(placement));
                }
                distance = bounds.center().length();
            }
            if !std::mem::replace(&mut is_recorded, true) {
                self.records.characters.push(character);
            }

            let morphs = &mut self.records.morphs;
            let record = InstanceRecord {
                character: self.records.characters.len() as u32 - 1,
                first_morph: morphs.len() as u32,
                morph_count: list_morphs(morphs, own_weights),
                previous_morph_count: if last_weights == own_weights {
                    InstanceRecord::SAME_MORPHS
                } else {
                    list_morphs(morphs, last_weights)
                },
                tint: tint_bits(tint),
            };
            let mirrored = mirrors(placement) != mirrors(palette[uploaded.leading_place].into());
            let change = mesh
                .material
                .changed_by(model.skeleton(), weights)
                .map(|appearance| {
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
                level,
                mirrored,
                change,
            };
            if is_blended {
                self.blended.push((distance, key, record));
            } else if change.is_some() {
                self.changed.push((key, record));
            } else {
                uploaded.levels[level].instances[usize::from(mirrored)].push(record);
            }
        }
        is_recorded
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
                for (level, own) in uploaded.levels.iter().enumerate() {
                    for (mirrored, records) in [false, true].into_iter().zip(&own.instances) {
                        list(
                            DrawKey {
                                slot,
                                part,
                                level,
                                mirrored,
                                change: None,
                            },
                            records,
                        );
                    }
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
fn list_morphs(morphs: &mut Vec<MorphRecord>, weights: &[f32]) -> u16 {
    let first = morphs.len();
    let active = (0..).zip(weights).filter(|&(_, &weight)| weight != 0.0);
    morphs.extend(active.map(|(index, &weight)| MorphRecord { index, weight }));
    (morphs.len() - first) as u16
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
