//! Running the animator's tasks for one character.

use super::operand::Operand;
use super::region::Region;
use super::task::{RegionId, Register, Space, Task};
use crate::clip::Clip;
use crate::pose::locals::{Locals, ROTATION};
use crate::simd::Quad;

/// The seconds over which an inertia's velocity is measured.
pub(crate) const INSTANT: f32 = 1.0 / 1024.0;

/// What the indices in tasks stand for.
pub(crate) trait Tables<'a>: Copy {
    fn rest(self) -> &'a Locals;

    fn clip(self, state: u32, clip: u16) -> &'a Clip;

    fn sample_take(self, state: u32, clip: u16, time: f32, pose: &mut Locals);

    fn region(self, region: RegionId) -> &'a Region;

    fn offsets(self, inertia: u16) -> &'a Offsets;
}

/// The poses of an inertia. They are the old ones while it is held, and differences while it decays.
#[derive(Clone)]
pub(crate) struct Offsets {
    /// At the transition, and an [`INSTANT`] later.
    pub poses: [Locals; 2],
    /// While held: the old pose's without any inertia, which tell how far round it had gone.
    pub plain_rotations: Vec<Quad>,
}

pub(crate) struct Runner<'p, T> {
    tables: T,
    result: Operand<'p>,
    layer: Operand<'p>,
    scratch: Operand<'p>,
}

impl<'a, 'p, T: Tables<'a>> Runner<'p, T> {
    #[inline(always)]
    pub fn new(tables: T, result: Operand<'p>, spare: &'p mut [Locals; 4]) -> Self {
        let [layer, scratch, plain_layer, plain_scratch] = spare;
        let has_plain = result.plain.is_some();
        let operand = |pose, plain| Operand {
            pose,
            plain: has_plain.then_some(plain),
        };
        Self {
            tables,
            result,
            layer: operand(layer, plain_layer),
            scratch: operand(scratch, plain_scratch),
        }
    }

    #[inline(never)]
    pub fn run(&mut self, task: Task) {
        let Self {
            tables,
            result,
            layer,
            scratch,
        } = self;
        let region_of = |region: Option<RegionId>| region.map(|region| tables.region(region));
        match task {
            Task::Rest => result.copy_from(tables.rest()),
            Task::Sample {
                into,
                state,
                clip,
                time,
                share,
            } => {
                let clip = tables.clip(state, clip);
                let (pose, below) = match into {
                    Register::Result => (result, None),
                    Register::Layer => (layer, None),
                    Register::LayerOverResult => (layer, Some(&*result)),
                };
                if share == 1.0 {
                    pose.sample(clip, time, below);
                } else {
                    scratch.sample(clip, time, below);
                    pose.blend(scratch, share, None);
                }
            }
            Task::Take {
                into,
                state,
                clip,
                time,
                share,
            } => {
                let pose = if into == Register::Result {
                    result
                } else {
                    layer
                };
                let sample = |pose: &mut Locals| tables.sample_take(state, clip, time, pose);
                if share == 1.0 {
                    pose.fill(sample);
                } else {
                    scratch.fill(sample);
                    pose.blend(scratch, share, None);
                }
            }
            Task::Blend {
                space,
                region,
                weight,
            } => match (space, region_of(region)) {
                (Space::Model, Some(region)) => {
                    result.blend_in_model_space(layer, weight, region, scratch.pose)
                }
                (_, region) => result.blend(layer, weight, region.map(|region| &region.mask)),
            },
            Task::Add {
                space,
                region,
                weight,
            } => match (space, region_of(region)) {
                (Space::Model, Some(region)) => {
                    result.add_in_model_space(layer.pose, weight, region, scratch.pose)
                }
                (_, region) => result.add(layer.pose, weight, region.map(|region| &region.mask)),
            },
            Task::Hold {
                inertia,
                region,
                ahead,
            } => {
                hold(
                    result,
                    tables.offsets(inertia),
                    region_of(region),
                    ahead,
                    scratch.pose,
                );
            }
            Task::Decay {
                inertia,
                region,
                of_offset,
                of_velocity,
            } => {
                let shares = [of_offset, of_velocity];
                decay(
                    result.pose,
                    tables.offsets(inertia),
                    region_of(region),
                    shares,
                    scratch.pose,
                );
            }
        }
    }
}

#[inline(never)]
fn hold(
    result: &mut Operand<'_>,
    offsets: &Offsets,
    region: Option<&Region>,
    ahead: f32,
    scratch: &mut Locals,
) {
    extrapolate(offsets, [1.0, ahead], scratch);
    if let Some(plain) = &result.plain {
        scratch.negate_rotations_if_opposed(&offsets.plain_rotations, plain);
    }
    result
        .pose
        .blend_as_signed(scratch, 1.0, region.map(|region| &region.reach));
}

#[inline(never)]
fn decay(
    result: &mut Locals,
    offsets: &Offsets,
    region: Option<&Region>,
    shares: [f32; 2],
    scratch: &mut Locals,
) {
    extrapolate(offsets, shares, scratch);
    // What is faded out of a rotation is made up with the identity.
    for rotation in scratch.parts_mut()[ROTATION].iter_mut() {
        rotation[3] += 1.0 - shares[0];
    }
    // Visibility has no speed to carry on, so it switches at the transition.
    scratch.visibility.clear();
    result.add_as_signed(scratch, region.map(|region| &region.reach));
}

fn extrapolate(offsets: &Offsets, [of_offset, of_velocity]: [f32; 2], pose: &mut Locals) {
    let [now, next] = &offsets.poses;
    pose.copy_from(now);
    pose.combine(next, |now, next| {
        now * of_offset + (next - now) * (of_velocity / INSTANT)
    });
}
