//! A set's characters that have one body and are posed on the CPU: culling them, choosing levels, and writing palettes in batches.

use super::frame::{Frame, Identity, Posed};
use super::instance::Instance;
use super::model::{GpuModel, Uploaded};
use crate::character::{Character, CharacterDef, CharacterId, Characters};
use crate::gpu::extent::SetExtent;
use crate::gpu::levels::{DETAIL_ERROR, SHADOW_LEVELS, Thresholds, coarser_geometries};
use crate::gpu::view::View;
use crate::math::Matrix3x4;
use crate::pose::ModelPose;
use crate::skin::Batch;

/// From this level on, a character is under a quarter of the picture's height.
const FIRST_SMALL_LEVEL: usize = 2;

#[derive(Debug)]
pub(super) struct Cast {
    pub model: GpuModel,
    thresholds: Thresholds,
    batch: Batch,
    /// The first `in_view` are this set's. The others only keep their memory.
    members: Vec<Member>,
    in_view: usize,
}

/// A character in view, and what is kept of its pose beside its palette.
#[derive(Debug)]
struct Member {
    id: CharacterId,
    level: usize,
    weights: Vec<f32>,
    /// By node; empty if all are visible.
    invisible: Vec<bool>,
}

impl Cast {
    /// Simplifies the meshes of a definition's upload.
    pub fn new(
        device: &wgpu::Device,
        definition: &CharacterDef,
        model: GpuModel,
        uploaded: &mut Uploaded,
    ) -> Self {
        let size = definition.extent().size;
        let palette = uploaded
            .joints
            .skin
            .palette(&ModelPose::new(&uploaded.rest_pose));
        for (part, own) in definition.model().parts().iter().zip(&mut uploaded.parts) {
            if let Some(own) = own {
                let geometries = coarser_geometries(
                    device,
                    &part.mesh,
                    own,
                    palette[own.leading_place].into(),
                    size,
                );
                own.levels = geometries.map(Into::into).into();
            }
        }
        Self {
            model,
            thresholds: Thresholds::new(size, DETAIL_ERROR, 0.0),
            batch: Batch::new(&uploaded.joints.skin),
            members: Vec::new(),
            in_view: 0,
        }
    }

    /// Starts to list a set's characters.
    pub fn begin(&mut self) {
        self.in_view = 0;
    }

    /// Lists one if it is in view.
    pub fn list(
        &mut self,
        id: CharacterId,
        character: &Character,
        view: &View,
        extent: &mut SetExtent,
    ) {
        let placement = View::relative(character.placement().into(), view.origin);
        let Some((sphere, span)) = character
            .spheres()
            .find_map(|sphere| Some((sphere, view.span_at(placement, sphere)?)))
        else {
            return;
        };
        let level = self.thresholds.level(span);
        if level >= FIRST_SMALL_LEVEL {
            extent.small.include(placement, sphere);
        }
        if (FIRST_SMALL_LEVEL..SHADOW_LEVELS).contains(&level) {
            extent.shadowing.include(placement, sphere);
        }
        match self.members.get_mut(self.in_view) {
            Some(member) => (member.id, member.level) = (id, level),
            None => self.members.push(Member {
                id,
                level,
                weights: Vec::new(),
                invisible: Vec::new(),
            }),
        }
        self.in_view += 1;
    }

    /// Adds those that are listed to the frame. `set` counts its sets from 1.
    pub fn add(
        &mut self,
        characters: &Characters,
        set: u32,
        frame: &mut Frame,
        uploaded: &mut Uploaded,
    ) {
        let members = &mut self.members[..self.in_view];
        let (start, length) = (frame.palettes.len(), uploaded.joints.skin.joints().len());
        frame
            .palettes
            .resize(start + members.len() * length, Matrix3x4::IDENTITY);
        self.batch.run_shared(
            members,
            &mut frame.palettes[start..],
            |group, lent, kept| {
                Character::pose_or_sample(
                    group
                        .iter()
                        .map(|member| characters.fetching_poses(member.id)),
                    lent,
                    kept,
                );
                for ((member, lent), kept) in group.iter_mut().zip(&*lent).zip(kept) {
                    let pose = kept.unwrap_or(lent);
                    member.weights.clone_from(&pose.locals.weights);
                    pose.list_invisible(&mut member.invisible);
                }
            },
        );
        for (index, member) in members.iter().enumerate() {
            let posed = Posed {
                instance: Instance::unposed(&characters[member.id]),
                identity: Some(Identity {
                    model: uploaded.id.0,
                    set,
                    character: member.id.into(),
                }),
                palette: start + index * length..start + (index + 1) * length,
                weights: &member.weights,
                is_visible: |node: usize| member.invisible.get(node) != Some(&true),
                level: member.level,
                is_small: member.level >= FIRST_SMALL_LEVEL,
            };
            frame.add_posed(
                self.model.slot(),
                &uploaded.model,
                &mut uploaded.parts,
                posed,
            );
        }
    }
}
