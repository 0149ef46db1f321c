//! A character's frame, as `shaders/crowd/animator.wgsl` reads it.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};

use crate::animator::Graph;
use crate::character::{Character, PartLook};
use crate::clip::Clip;
use crate::gpu::skinner::records::tint_bits;
use crate::tasks::{RegionId, Register, Space, Task};

/// For a character that shows no motion since the last frame.
pub(super) const NEW: u32 = u32::MAX;

/// The kinds of task, as `shaders/crowd/tasks.wgsl` has them.
const SAMPLE: u32 = 1;
const SAMPLE_LAYER: u32 = 2;
const SAMPLE_LAYER_OVER_RESULT: u32 = 3;
const BLEND: u32 = 4;
const ADD: u32 = 5;
/// What a blend's or an addition's kind is more in model space.
const IN_MODEL_SPACE: u32 = 2;
const MOST_INDICES: usize = 1 << 13;
/// Each costs the shader a stack of rotations.
const MOST_TASKS_IN_MODEL_SPACE: usize = 4;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Record {
    translation: [f32; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
    /// Its index in the last frame, or [`NEW`].
    previous: u32,
    /// A sample's time follows it. A 0 ends them, and a character that has none is not drawn.
    ///
    /// ```text
    /// 31     16 15                    3 2    0
    /// | weight | its clip's or mask's index | kind |
    /// ```
    tasks: [u32; 19],
}

/// Knows the indices that a graph's clips have on the GPU.
#[derive(Debug)]
pub(super) struct Encoder {
    /// By state, and then by its clip.
    of_states: Vec<Box<[u32]>>,
    /// By [`Clip::keys_address`], for actions.
    of_keys: HashMap<usize, u32>,
    pub tasks_in_model_space: usize,
}

impl Encoder {
    /// Also gives the clips, by index. None if there are too many of those, or of masks.
    pub fn new(graph: &Graph) -> Option<(Self, Vec<&Clip>)> {
        let (mut clips, mut of_keys) = (Vec::new(), HashMap::new());
        for clip in graph.clips() {
            of_keys.entry(clip.keys_address()).or_insert_with(|| {
                clips.push(clip);
                clips.len() as u32 - 1
            });
        }
        let of_states = graph
            .clips_by_state()
            .map(|clips| {
                let index = |clip: &Clip| of_keys.get(&clip.keys_address()).copied();
                clips.map(|clip| index(clip).unwrap_or(0)).collect()
            })
            .collect();
        let tasks_in_model_space = graph.layers_in_model_space().min(MOST_TASKS_IN_MODEL_SPACE);
        (clips.len().max(graph.masks().len()) < MOST_INDICES).then_some((
            Self {
                of_states,
                of_keys,
                tasks_in_model_space,
            },
            clips,
        ))
    }

    /// Gives false, and a record that is not drawn, if only the CPU can show the character as it is now.
    #[inline]
    pub fn encode(&self, character: &Character, previous: u32, record: &mut Record) -> bool {
        let (placement, animator) = (character.placement(), character.animator());
        *record = Record {
            translation: placement.translation.into(),
            rotation: placement.rotation.into(),
            scale: placement.scale.into(),
            previous: if character.shows_cut() { NEW } else { previous },
            tasks: [0; _],
        };
        let mut fits = placement.scale.element_product() > 0.0
            && animator.graph().is(character.definition().graph());
        let (mut length, mut in_model_space) = (0, 0);
        if fits {
            animator.plan(
                #[inline(always)]
                |task| {
                    let numbers = self.numbers(character, task, &mut in_model_space);
                    fits &= numbers.is_some();
                    let (bits, time) = numbers.unwrap_or_default();
                    for number in [Some(bits), time.map(f32::to_bits)].into_iter().flatten() {
                        match record.tasks.get_mut(length) {
                            Some(place) => (*place, length) = (number, length + 1),
                            None => fits = false,
                        }
                    }
                },
            );
        }
        fits &= in_model_space <= self.tasks_in_model_space;
        record.tasks[0] *= u32::from(fits);
        fits
    }

    /// A task's bits, and a sample's time.
    #[inline(always)]
    fn numbers(
        &self,
        character: &Character,
        task: Task,
        in_model_space: &mut usize,
    ) -> Option<(u32, Option<f32>)> {
        let bits = |kind: u32, index: u32, weight: f32| {
            ((weight * 65535.0 + 0.5) as u32) << 16 | index << 3 | kind
        };
        let mut mix = |kind: u32, space: Space, region: Option<RegionId>, weight: f32| {
            let is_in_model_space = space == Space::Model && region.is_some();
            *in_model_space += usize::from(is_in_model_space);
            (
                bits(
                    kind + IN_MODEL_SPACE * u32::from(is_in_model_space),
                    region.map_or(0, RegionId::get),
                    weight,
                ),
                None,
            )
        };
        Some(match task {
            Task::Rest => (bits(SAMPLE, self.of_keys.len() as u32, 1.0), Some(0.0)),
            Task::Sample {
                into,
                state,
                clip,
                time,
                share,
            } => {
                let index = match self.of_states.get(state as usize) {
                    Some(clips) => clips[usize::from(clip)],
                    None => *self
                        .of_keys
                        .get(&character.animator().clip_of(state, clip).keys_address())?,
                };
                let kind = match into {
                    Register::Result => SAMPLE,
                    Register::Layer => SAMPLE_LAYER,
                    Register::LayerOverResult => SAMPLE_LAYER_OVER_RESULT,
                };
                (bits(kind, index, share), Some(time))
            }
            Task::Blend {
                space,
                region,
                weight,
            } => mix(BLEND, space, region, weight),
            Task::Add {
                space,
                region,
                weight,
            } => mix(ADD, space, region, weight),
            // An inertia is two whole poses, which would be most of what the tier saves.
            Task::Take { .. } | Task::Hold { .. } | Task::Decay { .. } => return None,
        })
    }
}

/// As `shaders/crowd/cull.wgsl` reads it. A plain one is 0.
pub(super) fn look_bits(look: &PartLook) -> u32 {
    look.is_hidden
        .map_or(0, |is_hidden| if is_hidden { 1 << 30 } else { 1 << 31 })
        | tint_bits(look.tint)
}
