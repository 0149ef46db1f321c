//! Where a character is, and steering it.

use std::mem::MaybeUninit;

use sinew::Character;
use sinew::glam::Affine3A;

use crate::arguments::finite;
use crate::math::{SinewMatrix, SinewPosition, SinewTransform, SinewVec3, optional};
use crate::set::SinewCharacter;
use crate::status::{Failure, Result, SinewStatus, guard};

/// Where a character is, and how it moves.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewMotion {
    /// From model space to the world.
    pub placement: SinewTransform,
    /// The same, for a shader.
    pub matrix: SinewMatrix,
    /// The placement's translation in full.
    pub position: SinewPosition,
    /// The velocity over the ground that steering has come to, in the world.
    pub velocity: SinewVec3,
    /// The last step's root motion and steering, in model space as it was before that step. The placement has it already.
    pub root_translation: SinewVec3,
    /// The last step's turn about y.
    pub root_turn: f32,
}

/// Gives its placement and its root motion.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_get_motion(
    character: SinewCharacter,
    motion: Option<&mut MaybeUninit<SinewMotion>>,
) -> SinewStatus {
    guard(|| {
        character.get(motion, "motion", |own| {
            Ok(SinewMotion {
                placement: own.placement().into(),
                matrix: Affine3A::from(own.placement()).into(),
                position: bytemuck::cast(own.position()),
                velocity: own.velocity().into(),
                root_translation: own.root_motion().translation.into(),
                root_turn: own.root_motion().turn,
            })
        })
    })
}

/// Moves it as a game does in each frame, before it is evaluated: its planted feet stay, and its springs swing. A coordinate that
/// is given back unchanged keeps its full precision.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_set_placement(
    character: SinewCharacter,
    placement: SinewTransform,
) -> SinewStatus {
    guard(|| {
        let placement = placement.checked("placement")?;
        character.change(|own| own.set_placement(placement))
    })
}

/// As `sinew_character_set_placement`, for the position alone.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_set_position(
    character: SinewCharacter,
    position: SinewPosition,
) -> SinewStatus {
    guard(|| {
        let position = position.checked("position")?;
        character.change(|own| own.set_position(position))
    })
}

/// Puts it elsewhere, and starts its feet, springs and look afresh there.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_teleport(
    character: SinewCharacter,
    placement: SinewTransform,
) -> SinewStatus {
    guard(|| {
        let placement = placement.checked("placement")?;
        character.change(|own| own.teleport(placement))
    })
}

#[inline]
fn steer(character: SinewCharacter, steer: impl FnOnce(&mut Character)) -> Result {
    let steered = character.change(|own| own.definition().is_steered().then(|| steer(own)))?;
    steered.ok_or_else(|| {
        Failure::new(
            SinewStatus::SinewErrorData,
            "the character cannot be steered, since its graph has no `gaits` and no `matching`",
        )
    })
}

/// Has it make for a velocity over the ground and a facing, both in the world, until it is told otherwise. With a null `facing`,
/// it faces where it goes. Its graph must have gaits or motion matching.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_steer(
    character: SinewCharacter,
    velocity: SinewVec3,
    facing: Option<&SinewVec3>,
) -> SinewStatus {
    guard(|| {
        let (velocity, facing) = (velocity.checked("velocity")?, optional(facing, "facing")?);
        steer(character, |own| own.steer(velocity, facing))
    })
}

/// As `sinew_character_steer`, where the game's own capsule leads. Call it before each step, with where the capsule's bottom is at
/// the end of that step.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_follow(
    character: SinewCharacter,
    position: SinewPosition,
    velocity: SinewVec3,
    facing: Option<&SinewVec3>,
) -> SinewStatus {
    guard(|| {
        let position = position.checked("position")?;
        let (velocity, facing) = (velocity.checked("velocity")?, optional(facing, "facing")?);
        steer(character, |own| own.follow(position, velocity, facing))
    })
}

/// Moves it with a cart, a lift or a turntable that it stands on. `motion` is that ground's transform now, times the inverse of
/// what it was at the last call.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_carry(
    character: SinewCharacter,
    motion: SinewTransform,
) -> SinewStatus {
    guard(|| {
        let motion = motion.checked("motion")?;
        character.change(|own| own.carry(motion))
    })
}

/// Sets how much its feet follow the ground and are held, from 0 to 1. Under a half, its height is the game's, as in a jump.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_character_set_foot_weight(
    character: SinewCharacter,
    weight: f32,
) -> SinewStatus {
    guard(|| {
        let weight = finite(weight, "weight")?;
        character.change(|own| own.set_foot_weight(weight))
    })
}
