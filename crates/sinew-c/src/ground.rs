//! Asking the game for the ground.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use sinew::Ray;
use sinew::rigging::GroundHit;

use crate::arguments::required;
use crate::math::SinewVec3;
use crate::status::Result;

/// A ray in the world, which points down a character's own y axis.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewRay {
    pub origin: SinewVec3,
    /// Of unit length.
    pub direction: SinewVec3,
    /// What lies further away than this is not met.
    pub length: f32,
}

/// The answer to a ray, in the world. Set its `point` and its `normal`, or leave it as it is if the ray meets nothing. A foot then
/// stays as its clip has it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewHit {
    pub point: SinewVec3,
    /// These let Sinew read the answers where they lie.
    padding_0: MaybeUninit<f32>,
    /// Of any length.
    pub normal: SinewVec3,
    padding_1: MaybeUninit<f32>,
}

const _: () = assert!(
    size_of::<SinewRay>() == size_of::<Ray>() && size_of::<SinewHit>() == size_of::<GroundHit>()
);

/// The game's ground.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SinewGround {
    /// Answers each of `count` rays in the hit of the same index, and should leave out the characters' own colliders. Later rays
    /// depend on those answers, so a frame calls it many times. The two lists last only for the call. It must return, with no
    /// exception and no `longjmp`, and the set is busy meanwhile.
    pub cast: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            rays: *const SinewRay,
            hits: *mut SinewHit,
            count: usize,
        ),
    >,
    /// It is passed to `cast`.
    pub user: *mut c_void,
}

// SAFETY: the header says when `cast` is called on several threads.
unsafe impl Sync for SinewGround {}

/// Without a ground, no ray meets anything.
pub(crate) fn caster(
    ground: Option<&SinewGround>,
) -> Result<impl Fn(&[Ray], &mut [GroundHit]) + Sync> {
    let game = ground
        .map(|ground| required(ground.cast, "ground.cast").map(|cast| (cast, ground)))
        .transpose()?;
    Ok(move |rays: &[Ray], hits: &mut [GroundHit]| {
        if let Some((cast, ground)) = game {
            // SAFETY: both are `repr(C)`, with the fields of their twins here, and there is a hit for each ray.
            unsafe {
                cast(
                    ground.user,
                    rays.as_ptr().cast(),
                    hits.as_mut_ptr().cast(),
                    rays.len(),
                )
            };
        }
    })
}
