//! Drawing a set of characters: culling, choosing levels, and writing palettes in batches.

use std::sync::{Arc, Weak};

use super::frame::{Frame, Identity, Posed};
use super::instance::Instance;
use super::model::{GpuModel, Uploaded};
use crate::character::{CharacterDef, CharacterId, Characters, Definition};
use crate::gpu::extent::CrowdExtent;
use crate::gpu::levels::{DETAIL_ERROR, SHADOW_LEVELS, Thresholds, coarser_geometries};
use crate::gpu::view::View;
use crate::math::Matrix3x4;
use crate::pose::{ModelPose, Pose};
use crate::skin::Batch;

/// From this level on, a character is under a quarter of the picture's height.
const FIRST_SMALL_LEVEL: usize = 2;

/// What a skinner keeps for the definitions that it has drawn.
#[derive(Debug, Default)]
pub(super) struct Sets {
    casts: Vec<Cast>,
    /// How many sets this frame has.
    count: u32,
}

/// The characters of all definitions that have one body.
#[derive(Debug)]
struct Cast {
    definitions: Vec<Weak<Definition>>,
    model: GpuModel,
    thresholds: Thresholds,
    batch: Batch,
    /// The first `in_view` are this frame's. The others only keep their memory.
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

impl Sets {
    pub fn begin(&mut self) {
        self.count = 0;
        self.casts.retain_mut(|cast| {
            cast.definitions
                .retain(|definition| definition.strong_count() > 0);
            !cast.definitions.is_empty()
        });
    }

    /// The upload for a definition, or for another with the same body.
    pub fn model_of(&mut self, definition: &CharacterDef) -> Option<&GpuModel> {
        self.cast_of(definition).map(|cast| &cast.model)
    }

    fn cast_of(&mut self, definition: &CharacterDef) -> Option<&mut Cast> {
        let cast = self
            .casts
            .iter_mut()
            .find(|cast| cast.model.model().shares_body_with(definition.model()))?;
        if cast
            .definitions
            .iter()
            .all(|known| known.as_ptr() != Arc::as_ptr(&definition.0))
        {
            cast.definitions.push(Arc::downgrade(&definition.0));
        }
        Some(cast)
    }

    /// Simplifies the meshes of a definition's upload.
    pub fn insert(
        &mut self,
        device: &wgpu::Device,
        definition: &CharacterDef,
        model: GpuModel,
        uploaded: &mut Uploaded,
    ) {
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
        self.casts.push(Cast {
            definitions: vec![Arc::downgrade(&definition.0)],
            model,
            thresholds: Thresholds::new(size, DETAIL_ERROR, 0.0),
            batch: Batch::new(&uploaded.joints.skin),
            members: Vec::new(),
            in_view: 0,
        });
    }

    /// Every character's definition has been inserted. Gives where those are that the frame's bounds leave out: all of them,
    /// and those that cast shadows.
    pub fn add(
        &mut self,
        characters: &Characters,
        frame: &mut Frame,
        models: &mut [Option<Uploaded>],
    ) -> [CrowdExtent; 2] {
        self.count += 1;
        let extents = self.cull(characters, &frame.view);
        for cast in self.casts.iter_mut().filter(|cast| cast.in_view > 0) {
            if let Some(uploaded) = &mut models[cast.model.slot()] {
                cast.add(characters, self.count, frame, uploaded);
            }
        }
        extents
    }

    fn cull(&mut self, characters: &Characters, view: &View) -> [CrowdExtent; 2] {
        self.casts.iter_mut().for_each(|cast| cast.in_view = 0);
        let [mut small, mut shadowing] = [CrowdExtent::EMPTY; 2];
        for (id, character) in characters.iter() {
            let placement = View::relative(character.placement().into(), view.origin);
            let seen = character
                .spheres()
                .find_map(|sphere| Some((sphere, view.span_at(placement, sphere)?)));
            let Some(((sphere, span), cast)) = seen.zip(self.cast_of(character.definition()))
            else {
                continue;
            };
            let level = cast.thresholds.level(span);
            if level >= FIRST_SMALL_LEVEL {
                small.include(placement, sphere);
            }
            if (FIRST_SMALL_LEVEL..SHADOW_LEVELS).contains(&level) {
                shadowing.include(placement, sphere);
            }
            match cast.members.get_mut(cast.in_view) {
                Some(member) => (member.id, member.level) = (id, level),
                None => cast.members.push(Member {
                    id,
                    level,
                    weights: Vec::new(),
                    invisible: Vec::new(),
                }),
            }
            cast.in_view += 1;
        }
        [small, shadowing]
    }
}

impl Cast {
    fn add(
        &mut self,
        characters: &Characters,
        set: u32,
        frame: &mut Frame,
        uploaded: &mut Uploaded,
    ) {
        let members = &mut self.members[..self.in_view];
        let (start, length) = (frame.palettes.len(), uploaded.joints.palette_length());
        frame
            .palettes
            .resize(start + members.len() * length, Matrix3x4::IDENTITY);
        self.batch
            .run_shared(members, &mut frame.palettes[start..], |member, lent| {
                let own = characters[member.id].pose_or_sample(lent);
                member.keep(own.unwrap_or(lent));
                own
            });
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

impl Member {
    fn keep(&mut self, pose: &Pose) {
        self.weights.clone_from(&pose.locals.weights);
        pose.list_invisible(&mut self.invisible);
    }
}
