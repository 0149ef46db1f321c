//! Asking the game for the ground.

use std::ffi::c_void;

use arrayvec::ArrayVec;
use sinew::Ray;
use sinew::rigging::GroundHit;

use crate::arguments::required;
use crate::math::SinewVec3;
use crate::status::Result;

/// The most rays that the ground is asked at once.
pub const SINEW_MOST_RAYS: usize = 48;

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

/// The answer to a ray, in the world.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
#[expect(missing_docs)]
pub struct SinewHit {
    pub point: SinewVec3,
    /// Of any length.
    pub normal: SinewVec3,
    /// It starts false. Where a ray meets nothing, a foot stays as its clip has it.
    pub is_hit: bool,
}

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
) -> Result<impl Fn(&[Ray], &mut [Option<GroundHit>]) + Sync> {
    let game = ground
        .map(|ground| required(ground.cast, "ground.cast").map(|cast| (cast, ground)))
        .transpose()?;
    Ok(move |rays: &[Ray], hits: &mut [Option<GroundHit>]| {
        let Some((cast, ground)) = game else { return };
        for (rays, hits) in rays
            .chunks(SINEW_MOST_RAYS)
            .zip(hits.chunks_mut(SINEW_MOST_RAYS))
        {
            let mut questions = ArrayVec::<SinewRay, SINEW_MOST_RAYS>::new();
            let mut answers = ArrayVec::<SinewHit, SINEW_MOST_RAYS>::new();
            for ray in rays {
                questions.push(SinewRay {
                    origin: ray.origin.into(),
                    direction: ray.direction.into(),
                    length: ray.length,
                });
                answers.push(SinewHit::default());
            }
            // SAFETY: both lists have that many.
            unsafe {
                cast(
                    ground.user,
                    questions.as_ptr(),
                    answers.as_mut_ptr(),
                    rays.len(),
                )
            };
            for (hit, answer) in hits.iter_mut().zip(&answers) {
                *hit = answer
                    .is_hit
                    .then(|| GroundHit::new(answer.point.into(), answer.normal.into()));
            }
        }
    })
}
